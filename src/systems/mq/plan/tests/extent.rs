use super::{assert_says, dump, on_queues, planned, planned_with};
use crate::load::Options;

#[test]
fn what_a_variable_or_a_condition_may_stand_for_stays() {
    let live = on_queues(&["A.IN a PUT", "B a PUT", "C a PUT,GET", "D a PUT"]);
    let script = "setmqaut -t q -n A.IN -g $GROUP +put\n\
        if [ $ENV = test ]; then setmqaut -t q -n B -g a +get; fi\n\
        setmqaut -t q -n C -g a +put\n";
    let plan = planned_with(&live, ("w.sh", script), &Options::default());
    assert!(!plan.is_proven());
    assert_eq!(
        plan.commands(),
        [
            "SET AUTHREC PROFILE('C') OBJTYPE(QUEUE) GROUP('a') AUTHRMV(GET)",
            "DELETE AUTHREC PROFILE('D') OBJTYPE(QUEUE) GROUP('a')"
        ]
    );
    assert_says(&plan.left, "on queue A.IN");
    assert_says(&plan.left, "on queue B,");
}

#[test]
fn unread_text_holds_back_every_removal() {
    let script = "setmqaut -t q -n B -g a +get\nrunmqsc QM1 < more.mqsc\n";
    let plan = planned_with(
        &on_queues(&["A a PUT", "B a PUT"]),
        ("w.sh", script),
        &Options::default(),
    );
    assert!(!plan.is_proven());
    assert_eq!(
        plan.commands(),
        on_queues(&["B a GET"]).lines().collect::<Vec<_>>()
    );
}

#[test]
fn a_filtered_dump_proves_nothing_of_what_it_leaves_out() {
    let records = on_queues(&["A a PUT"]);
    let filtered = dump("-x authrec -n A", "UNIX", &records);
    let plan = planned(
        &filtered,
        &format!("{records}DEFINE QLOCAL(B)\n{}", on_queues(&["B a GET"])),
    );
    assert_eq!(
        plan.commands(),
        ["SET AUTHREC PROFILE('B') OBJTYPE(QUEUE) GROUP('a') AUTHRMV(ALL) AUTHADD(GET)"]
    );
    assert_says(&plan.unsure, "every authority record");
    assert_says(&plan.unsure, "whether it exists");
    let plan = planned(&on_queues(&["A a PUT", "B a GET"]), &filtered);
    assert!(!plan.is_proven() && plan.steps.is_empty());
    assert!(planned(&dump("-x authrec", "UNIX", &records), &records).is_proven());
}

#[test]
fn records_alone_do_not_undo_the_channels() {
    let objects = "ALTER QMGR CONNAUTH(' ')\nDEFINE CHANNEL(A) CHLTYPE(SVRCONN)\n\
        SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)\n\
        SET AUTHREC OBJTYPE(QMGR) GROUP('a') AUTHADD(CONNECT)";
    let wanted = "SET AUTHREC OBJTYPE(QMGR) GROUP('a') AUTHADD(CONNECT)";
    let plan = planned(&dump("-a", "UNIX", objects), wanted);
    assert!(plan.is_proven() && plan.steps.is_empty() && plan.goal.is_some());
    // With a queue it may be meant as the whole queue manager.
    let plan = planned(
        &dump("-a", "UNIX", objects),
        &format!("{wanted}\nDEFINE QLOCAL(Q)"),
    );
    assert!(!plan.is_proven() && plan.steps.len() == 1);
    assert_says(&plan.left, "WANTED is silent");
}

#[test]
fn records_alone_are_judged_with_the_objects_of_live() {
    let objects = "DEFINE CHANNEL(A) CHLTYPE(SVRCONN)\nDEFINE QALIAS(A) TARGET(B)\n";
    let live = |more: &str| {
        let records = on_queues(&["A a PUT,GET", "B b GET"]);
        dump("-a", "UNIX", &format!("{objects}{records}{more}"))
    };
    let script = ("w.sh", "setmqaut -m QM1 -t q -n A -g a +put\n");
    let plan = planned_with(&live(""), script, &Options::default());
    assert!(plan.is_proven() && plan.steps.len() == 2);
    // What LIVE does not show is on neither side of the comparison, and may be a stale record.
    for unread in [
        "* AuthRec count: 3",
        "SET AUTHREC PROFILE('C') OBJTYPE(QUEUE) GROUP('${G}') AUTHADD(PUT)",
    ] {
        assert!(!planned_with(&live(unread), script, &Options::default()).is_proven());
    }
}

#[test]
fn a_dump_keeps_each_kind_of_thing_that_a_script_never_speaks_of() {
    let channel = "DEFINE CHANNEL(R) CHLTYPE(RCVR)\n";
    let live = format!(
        "{channel}DEFINE CHANNEL(A) CHLTYPE(SVRCONN)\n\
         DEFINE AUTHINFO(P) AUTHTYPE(IDPWOS) CHCKCLNT(REQUIRED)\nALTER QMGR CONNAUTH(P)\n\
         SET CHLAUTH('A') TYPE(ADDRESSMAP) ADDRESS('10.*') USERSRC(NOACCESS)\n\
         SET AUTHREC OBJTYPE(QMGR) GROUP('a') AUTHADD(CONNECT)"
    );
    let plan = planned(&dump("-a", "UNIX", &live), channel);
    assert_eq!(plan.commands(), [""; 0]);
    assert!(!plan.is_proven());
    for part in [
        "authority records",
        "CHLAUTH records",
        "passwords",
        "no SVRCONN",
    ] {
        assert_says(&plan.left, part);
    }
}

#[test]
fn an_alter_says_nothing_of_the_attributes_that_it_does_not_name() {
    let connect = "SET AUTHREC OBJTYPE(QMGR) GROUP('nobody') AUTHADD(CONNECT)\n";
    let live = format!("{connect}DEFINE CHANNEL(A) CHLTYPE(SVRCONN) SSLCIPH(ANY) MCAUSER('u')");
    let plan = planned(
        &live,
        &format!("{connect}ALTER CHANNEL(A) CHLTYPE(SVRCONN) MCAUSER('v')"),
    );
    assert_eq!(
        plan.commands(),
        ["ALTER CHANNEL('A') CHLTYPE(SVRCONN) MCAUSER('v')"]
    );
}
