use super::{assert_says, on_queues, planned, proven};
use crate::broker::plan::plan;
use crate::load::testing::policy;

const CONNECT: &str = "SET AUTHREC OBJTYPE(QMGR) GROUP('nobody') AUTHADD(CONNECT)\n";

#[test]
fn a_new_object_has_all_that_its_commands_gave_it() {
    let model = "DEFINE QLOCAL(M) MAXDEPTH(9) SHARE DESCR('it''s a model')\n";
    let wanted =
        format!("{model}DEFINE QLOCAL(A) LIKE(M) NOSHARE REPLACE\nALTER QLOCAL(A) MAXDEPTH(10)");
    assert_eq!(
        proven(model, &wanted),
        ["DEFINE QLOCAL('A') DESCR('it''s a model') NOSHARE MAXDEPTH(10)"]
    );
}

#[test]
fn a_new_channel_does_not_take_the_id_of_another_default_object() {
    let old = format!("{CONNECT}DEFINE CHANNEL(A) CHLTYPE(SVRCONN)\n");
    let live = format!("{old}ALTER CHANNEL(SYSTEM.DEF.SVRCONN) CHLTYPE(SVRCONN) MCAUSER('x')");
    let wanted = format!(
        "{old}DEFINE CHANNEL(B) CHLTYPE(SVRCONN)\nSET AUTHREC PROFILE(B) OBJTYPE(CHANNEL) GROUP('a') AUTHADD(DSP)"
    );
    assert_eq!(
        proven(&live, &wanted),
        [
            "DEFINE CHANNEL('B') CHLTYPE(SVRCONN) MCAUSER(' ')",
            "SET AUTHREC PROFILE('B') OBJTYPE(CHANNEL) GROUP('a') AUTHADD(DSP)"
        ]
    );
}

#[test]
fn only_what_holds_no_messages_is_deleted() {
    let wanted = format!(
        "{CONNECT}DEFINE QLOCAL(A)\nDEFINE CHANNEL(A) CHLTYPE(SVRCONN)\nDEFINE TOPIC(A) TOPICSTR('a')\n"
    );
    let live = format!(
        "{wanted}DEFINE QLOCAL(B)\nDEFINE CHANNEL(B) CHLTYPE(SVRCONN)\nDEFINE CHANNEL(R) CHLTYPE(RCVR)\n\
         DEFINE TOPIC(B) TOPICSTR('b') PUB(DISABLED)\nDEFINE SUB(S) TOPICSTR('a') DEST(B)"
    );
    let plan = planned(&live, &wanted);
    assert_eq!(
        plan.commands(),
        ["DELETE CHANNEL('B')", "DELETE TOPIC('B') AUTHREC(NO)"]
    );
    assert!(!plan.is_proven());
    for part in [
        "never deletes a queue",
        "never deletes a subscription",
        "channel R",
    ] {
        assert_says(&plan.left, part);
    }
}

#[test]
fn a_back_stop_follows_its_exceptions_and_a_crossing_range_goes_first() {
    let old = format!("{CONNECT}DEFINE CHANNEL(A) CHLTYPE(SVRCONN)\n");
    let record = |profile, address, source| {
        format!(
            "SET CHLAUTH('{profile}') TYPE(ADDRESSMAP) ADDRESS('{address}') USERSRC({source}) ACTION(REPLACE)"
        )
    };
    let (allow, stop) = (record("A", "10.*", "CHANNEL"), record("*", "*", "NOACCESS"));
    assert_eq!(
        proven(&old, &format!("{old}{stop}\n{allow}")),
        [allow, stop]
    );
    let [first, second] = ["10.0.0.1-8", "10.0.0.5-12"].map(|range| record("A", range, "NOACCESS"));
    let plan = planned(&(old.clone() + &first), &(old + &second));
    assert!(plan.arrives() && plan.commands()[0].ends_with("ACTION(REMOVE)"));
}

#[test]
fn passwords_are_checked_anew_after_a_refresh_and_never_printed() {
    let old = format!("{CONNECT}DEFINE CHANNEL(A) CHLTYPE(SVRCONN)\n");
    let wanted = format!(
        "{old}DEFINE AUTHINFO(P) AUTHTYPE(IDPWOS) CHCKCLNT(REQUIRED)\nALTER QMGR CONNAUTH(P)"
    );
    assert_eq!(
        proven(&old, &wanted)[1..],
        [
            "ALTER QMGR CONNAUTH('P')",
            "REFRESH SECURITY TYPE(CONNAUTH)"
        ]
    );
    let wanted = format!(
        "{old}DEFINE AUTHINFO(L) AUTHTYPE(IDPWLDAP) LDAPPWD('hunter2')\nALTER QMGR CONNAUTH(L)"
    );
    let plan = planned(&old, &wanted);
    assert_eq!(plan.commands(), ["DEFINE AUTHINFO('L') AUTHTYPE(IDPWLDAP)"]);
    assert_says(&plan.cautions, "without its LDAPPWD");
    assert_says(&plan.left, "CONNAUTH");
}

#[test]
fn an_alias_loses_its_old_users_before_it_leads_elsewhere() {
    let side = |target: &str, group: &str| {
        format!("DEFINE QALIAS(A) TARGET({target})\n") + &on_queues(&[&format!("A {group}")])
    };
    let commands = proven(&side("X", "a PUT"), &side("Y", "b GET"));
    let verbs = Vec::from_iter(commands.iter().map(|it| it.split(' ').next().unwrap()));
    assert_eq!(verbs, ["DELETE", "ALTER", "SET"]);
}

#[test]
fn a_long_list_is_cut_into_lines_that_runmqsc_takes() {
    let ids = Vec::from_iter((0..100).map(|n| format!("'a long name with blanks {n}'")));
    let wanted = format!(
        "{CONNECT}SET CHLAUTH('A') TYPE(BLOCKUSER) USERLIST({})",
        ids.join(",+\n")
    );
    let plan = planned(CONNECT, &wanted);
    assert!(plan.is_proven());
    assert!(plan.commands()[0].lines().all(|line| line.len() < 500));
}

#[test]
fn an_order_that_is_proven_is_preferred_to_one_that_turns_on_unknown_groups() {
    let live = "DEFINE CHANNEL(A) CHLTYPE(SVRCONN) MCAUSER('u')";
    let wanted =
        "DEFINE CHANNEL(A) CHLTYPE(SVRCONN)\nSET AUTHREC OBJTYPE(QMGR) GROUP('a') AUTHADD(CONNECT)";
    assert!(proven(live, wanted)[0].starts_with("ALTER CHANNEL"));
}

#[test]
fn among_many_groups_a_record_is_left_out_only_if_it_has_no_effect() {
    let grant = |n| format!("SET AUTHREC OBJTYPE(QMGR) GROUP('g{n}') AUTHADD(CONNECT)\n");
    let old = (0..45).map(grant).collect::<String>() + "DEFINE CHANNEL(A) CHLTYPE(SVRCONN)\n";
    let with = |record| policy("a.mqsc", &format!("{old}SET CHLAUTH(A) {record}"));
    let live = policy("a.mqsc", &old);
    let found = plan(
        &live,
        &with("TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(CHANNEL)"),
    )
    .unwrap();
    assert!(found.is_proven() && found.steps.is_empty());
    // It takes the place of the stock list, and so lets administrators in.
    let found = plan(&live, &with("TYPE(BLOCKUSER) USERLIST('x')")).unwrap();
    assert!(found.is_proven() && found.steps.len() == 1);
}

#[test]
fn what_wanted_names_is_set_although_no_verdict_shows_it() {
    let alias =
        |target| format!("DEFINE QLOCAL(B)\nDEFINE QLOCAL(C)\nDEFINE QALIAS(A) TARGET({target})");
    assert_eq!(
        proven(&alias("B"), &alias("C")),
        ["ALTER QALIAS('A') TARGET('C')"]
    );
    let warning = "SET CHLAUTH('A') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS) WARN(YES) ACTION(REPLACE)";
    for command in ["ALTER QMGR REVDNS(DISABLED)", warning] {
        assert_eq!(proven(CONNECT, &format!("{CONNECT}{command}")), [command]);
    }
}
