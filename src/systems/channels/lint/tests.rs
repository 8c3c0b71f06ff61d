use super::*;
use crate::broker::lint::Severity;
use crate::broker::lint::testing::findings;
use crate::load::Options;
use crate::systems::mq::Mq;

const BASE: &str = "DEFINE CHANNEL(A.IN) CHLTYPE(SVRCONN)
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('app') AUTHADD(CONNECT)
";
const BACK_STOP: &str = "SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)\n";

/// Each finding of every channel rule, as its severity and its rule, but for the one that `BASE` has.
fn found(text: &str) -> Vec<String> {
    let mut all = all_found(text);
    all.retain(|finding| !finding.ends_with("unauthenticated-channel"));
    all
}

fn all_found(text: &str) -> Vec<String> {
    let files = [("base.mqsc", BASE), ("a.mqsc", text)];
    let of_rule = |rule: &&'static Rule| {
        let all = findings(rule, &files, &Options::default()).into_iter();
        let told = all.map(|(_, finding)| {
            format!(
                "{} {}",
                finding.severity.unwrap_or(rule.severity),
                rule.name
            )
        });
        told.collect::<Vec<_>>()
    };
    Mq::CHANNEL_RULES.iter().flat_map(of_rule).collect()
}

#[test]
fn a_switch_that_is_off_is_the_only_finding() {
    let record = "SET CHLAUTH(A.IN) TYPE(BLOCKUSER) USERLIST('*')\n";
    assert_eq!(
        found(&format!(
            "{record}ALTER QMGR CHLAUTH(DISABLED) CONNAUTH('')"
        )),
        ["error channel-checks-off"]
    );
    assert_eq!(
        found("ALTER QMGR CHLAUTH(DISABLED)"),
        ["warning channel-checks-off"]
    );
    assert_eq!(
        found("ALTER QMGR CONNAUTH('')"),
        ["note channel-checks-off"]
    );
}

#[test]
fn a_privileged_id_counts_only_where_a_caller_gets_it() {
    let receiver = "DEFINE CHANNEL(B) CHLTYPE(RCVR)\n";
    assert_eq!(found(receiver), ["warning privileged-channel-id"]);
    assert_eq!(found(&format!("{receiver}{BACK_STOP}")), [""; 0]);
    let map = "SET CHLAUTH(B) TYPE(ADDRESSMAP) ADDRESS('*') MCAUSER('mqm')";
    assert_eq!(
        found(&format!("{receiver}{map}")),
        ["error privileged-channel-id"]
    );
    assert_eq!(
        found("ALTER CHANNEL(A.IN) CHLTYPE(SVRCONN) MCAUSER('mqm')"),
        [""; 0]
    );
}

#[test]
fn administrators_behind_a_password_are_a_note() {
    let list = "SET CHLAUTH(A.IN) TYPE(BLOCKUSER) USERLIST('nobody')\n";
    assert_eq!(found(list), ["note administrators-unblocked"]);
    let optional =
        "ALTER AUTHINFO(SYSTEM.DEFAULT.AUTHINFO.IDPWOS) AUTHTYPE(IDPWOS) CHCKCLNT(OPTIONAL)\n";
    let removal = "SET CHLAUTH('*') TYPE(BLOCKUSER) USERLIST('*MQADMIN') ACTION(REMOVE)";
    assert_eq!(
        found(&format!("{optional}{removal}")),
        ["error administrators-unblocked"]
    );
    assert_eq!(
        found("SET CHLAUTH('*') TYPE(BLOCKUSER) USERLIST('guest')"),
        [""; 0]
    );
}

#[test]
fn a_back_stop_is_meant_to_be_overridden() {
    let open = "SET CHLAUTH(A.IN) TYPE(ADDRESSMAP) ADDRESS('*') MCAUSER('app')\n";
    assert_eq!(found(&format!("{BACK_STOP}{open}")), [""; 0]);
    let block = "SET CHLAUTH('A.*') TYPE(USERMAP) CLNTUSER('guest') USERSRC(NOACCESS)";
    assert_eq!(
        found(&format!("{open}{block}")),
        ["warning overridden-channel-block"]
    );
}

#[test]
fn an_address_or_an_adopted_password_proves_enough() {
    let map = "SET CHLAUTH(A.IN) TYPE(USERMAP) CLNTUSER('ann') ADDRESS('10.*') MCAUSER('app')\n";
    assert_eq!(found(&format!("{BACK_STOP}{map}")), [""; 0]);
    assert_eq!(found(map), ["warning missing-back-stop"]);
    let required =
        "ALTER AUTHINFO(SYSTEM.DEFAULT.AUTHINFO.IDPWOS) AUTHTYPE(IDPWOS) CHCKCLNT(REQUIRED)";
    assert_eq!(found(required), [""; 0]);
    assert_eq!(
        found(&format!("{required} ADOPTCTX(NO)")),
        ["warning unproven-client-id"]
    );
}

#[test]
fn records_without_effect() {
    for text in [
        "SET CHLAUTH(A.IN) TYPE(QMGRMAP) QMNAME(B) USERSRC(NOACCESS)",
        "SET CHLAUTH('*') TYPE(BLOCKUSER) USERLIST('test*')",
        "ALTER QMGR REVDNS(DISABLED)\nSET CHLAUTH(A.IN) TYPE(ADDRESSMAP) ADDRESS('*.example') USERSRC(NOACCESS)",
    ] {
        assert_eq!(found(text), ["warning inert-channel-record"], "{text}");
    }
}

#[test]
fn a_mapped_id_may_connect_through_a_group_that_nobody_gave() {
    let map = "SET CHLAUTH(A.IN) TYPE(ADDRESSMAP) ADDRESS('*') MCAUSER('other')\n";
    assert_eq!(found(map), ["warning channel-admits-nobody"]);
    assert_eq!(
        found(&format!(
            "{map}SET AUTHREC OBJTYPE(QMGR) GROUP('apps') AUTHADD(CONNECT)"
        )),
        [""; 0]
    );
}

const OPTIONAL: &str =
    "ALTER AUTHINFO(SYSTEM.DEFAULT.AUTHINFO.IDPWOS) AUTHTYPE(IDPWOS) CHCKCLNT(OPTIONAL)\n";
const CONNECT: &str = "SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('app') AUTHADD(CONNECT)\n";
const DUMP: &str = "* Queue manager name: QM1\n* Command issued: dmpmqcfg -m QM1 -a\n";
const SYSTEM_BLOCK: &str =
    "SET CHLAUTH('SYSTEM.*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)\n";
const ADMINISTRATOR_BLOCK: &str = "SET CHLAUTH('*') TYPE(BLOCKUSER) USERLIST('*MQADMIN')\n";

/// The severity and the message of each finding of one rule, in a whole policy.
fn told(rule: &str, file: &str, text: &str) -> Vec<(Severity, String)> {
    let rule = Mq::CHANNEL_RULES.iter().find(|it| it.name == rule).unwrap();
    let all = findings(rule, &[(file, text)], &Options::default()).into_iter();
    all.map(|(_, it)| (it.severity.unwrap_or(rule.severity), it.message))
        .collect()
}

fn severities(rule: &str, text: &str) -> Vec<Severity> {
    told(rule, "a.mqsc", text)
        .into_iter()
        .map(|(severity, _)| severity)
        .collect()
}

/// A script that runs `always`, and `maybe` under a condition.
fn script(always: &str, maybe: &str) -> String {
    format!("runmqsc QM1 <<'E'\n{always}E\nif [ -f x ]; then\nrunmqsc QM1 <<'E'\n{maybe}E\nfi\n")
}

#[test]
fn the_culprit_is_found_wherever_it_stands_among_the_channels() {
    let (tls, shut) = ("SSLCIPH(ANY_TLS12) SSLCAUTH(REQUIRED)", "MCAUSER('nobody')");
    let map = |rest| format!("SET CHLAUTH('C.*') {rest}\n");
    let blocked = "SET CHLAUTH('*') TYPE(USERMAP) CLNTUSER('app') USERSRC(NOACCESS)\n";
    let open = "TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(CHANNEL)";
    let system = "ALTER CHANNEL(SYSTEM.DEF.SVRCONN) CHLTYPE(SVRCONN) MCAUSER('nobody')\n\
        ALTER CHANNEL(SYSTEM.AUTO.SVRCONN) CHLTYPE(SVRCONN) MCAUSER('nobody')\n";
    let list = "SET CHLAUTH('*') TYPE(BLOCKUSER) USERLIST('guest') ACTION(REPLACE)\n";
    let adopt = "ALTER AUTHINFO(SYSTEM.DEFAULT.AUTHINFO.IDPWOS) AUTHTYPE(IDPWOS) CHCKCLNT(REQUIRED) ADOPTCTX(NO)\n";
    let cases = [
        (
            "channel-checks-off",
            shut,
            format!("{system}ALTER QMGR CHLAUTH(DISABLED)\n"),
        ),
        ("administrators-unblocked", tls, list.to_owned()),
        (
            "missing-back-stop",
            shut,
            map("TYPE(ADDRESSMAP) ADDRESS('10.*') MCAUSER('app')"),
        ),
        (
            "overridden-channel-block",
            shut,
            format!("{blocked}{}", map(open)),
        ),
        (
            "unproven-client-id",
            tls,
            map("TYPE(USERMAP) CLNTUSER('ann') MCAUSER('app')"),
        ),
        ("unproven-client-id", shut, adopt.to_owned()),
        (
            "privileged-channel-id",
            tls,
            format!(
                "{list}{}",
                map("TYPE(ADDRESSMAP) ADDRESS('*') MCAUSER('mqm')")
            ),
        ),
        ("unauthenticated-channel", tls, map(open)),
    ];
    for (name, sound, rest) in cases {
        let rule = Mq::CHANNEL_RULES.iter().find(|it| it.name == name).unwrap();
        for culprit in [13, 17, 200, 250] {
            let define = |at| {
                let attributes = if at == culprit { "" } else { sound };
                format!("DEFINE CHANNEL(C.{at:03}) CHLTYPE(SVRCONN) {attributes}\n")
            };
            let channels: String = (1..=250).map(define).collect();
            let text = format!("{OPTIONAL}{CONNECT}{channels}{rest}");
            let found = findings(rule, &[("a.mqsc", &text)], &Options::default());
            let witnesses = found.iter().map(|(_, it)| it.witness.as_ref().unwrap());
            let channels = Vec::from_iter(witnesses.map(|it| it.request().name.to_string()));
            assert_eq!(channels, [format!("C.{culprit:03}")], "{name}");
        }
    }
}

#[test]
fn a_record_is_inert_or_admits_nobody_however_many_channels_it_covers() {
    let define = |at| format!("DEFINE CHANNEL(C.{at:03}) CHLTYPE(SVRCONN)\n");
    let channels: String = (1..=250).map(define).collect();
    let record = "SET CHLAUTH('C.*') TYPE(SSLPEERMAP) SSLPEER('CN=a') MCAUSER('other')\n";
    let text = format!("{CONNECT}{channels}{record}");
    assert_eq!(
        severities("inert-channel-record", &text),
        [Severity::Warning]
    );
    let text = format!("{text}ALTER CHANNEL(C.240) CHLTYPE(SVRCONN) SSLCIPH(ANY_TLS12)\n");
    assert_eq!(severities("inert-channel-record", &text), []);
    assert_eq!(
        severities("channel-admits-nobody", &text),
        [Severity::Warning]
    );
}

#[test]
fn the_caller_is_found_whoever_it_is_and_wherever_it_calls_from() {
    let grant = |at| format!("SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('u{at}') AUTHADD(CONNECT)\n");
    let text = format!(
        "DEFINE CHANNEL(A) CHLTYPE(SVRCONN)\n{}\
         SET CHLAUTH(A) TYPE(BLOCKUSER) USERLIST('*MQADMIN','u1','u2','u3','u4','u5','u6')\n\
         SET CHLAUTH('*') TYPE(BLOCKADDR) ADDRLIST('203.*','192.*')\n\
         SET CHLAUTH(A) TYPE(ADDRESSMAP) ADDRESS('10.*') USERSRC(CHANNEL)\n",
        (1..=7).map(grant).collect::<String>()
    );
    assert_eq!(severities("missing-back-stop", &text), [Severity::Warning]);
    let blocked = text.replace("'u6'", "'u6','u7'");
    assert_eq!(severities("missing-back-stop", &blocked), []);
}

#[test]
fn a_list_that_names_mqm_alone_lets_its_group_in() {
    let list = "SET CHLAUTH(A.IN) TYPE(BLOCKUSER) USERLIST('mqm')\n";
    let found = told(
        "administrators-unblocked",
        "a.mqsc",
        &format!("{OPTIONAL}{BASE}{list}"),
    );
    let message =
        "this list lacks `*MQADMIN`, so a member of `mqm` gets in over `A.IN` without a password";
    assert_eq!(found, [(Severity::Error, message.to_owned())]);
}

#[test]
fn a_conditional_list_is_blamed_only_for_what_it_does() {
    let under_condition = |action| {
        let list = format!("SET CHLAUTH('*') TYPE(BLOCKUSER) USERLIST('guest') ACTION({action})\n");
        told(
            "administrators-unblocked",
            "a.sh",
            &script(&format!("{OPTIONAL}{BASE}"), &list),
        )
    };
    assert_eq!(under_condition("ADD"), []);
    let message =
        "undecided: this list lacks `*MQADMIN`, so `mqm` gets in over `A.IN` without a password";
    assert_eq!(
        under_condition("REPLACE"),
        [(Severity::Note, message.to_owned())]
    );
}

#[test]
fn a_conditional_back_stop_leaves_one_note() {
    let map = |at| {
        format!(
            "DEFINE CHANNEL(C{at}) CHLTYPE(SVRCONN)\n\
            SET CHLAUTH(C{at}) TYPE(ADDRESSMAP) ADDRESS('10.*') MCAUSER('app')\n\
            DEFINE CHANNEL(R{at}) CHLTYPE(RCVR)\n"
        )
    };
    let text = script(
        &(CONNECT.to_owned() + &(0..20).map(map).collect::<String>()),
        BACK_STOP,
    );
    for rule in ["missing-back-stop", "privileged-channel-id"] {
        let [(severity, message)] = &told(rule, "a.sh", &text)[..] else {
            panic!("{rule}");
        };
        assert_eq!(*severity, Severity::Note);
        assert!(message.starts_with("undecided: "), "{message}");
    }
}

#[test]
fn an_asserted_id_is_trusted_only_without_any_proof() {
    let record = |rest| format!("{BACK_STOP}SET CHLAUTH(A.IN) TYPE(ADDRESSMAP) {rest}\n");
    let open = record("ADDRESS('*') USERSRC(CHANNEL)");
    let alter = |rest| format!("{open}ALTER CHANNEL(A.IN) CHLTYPE(SVRCONN) {rest}\n");
    for text in [
        String::new(),
        open.clone(),
        record("ADDRESS('0-255.*') USERSRC(CHANNEL)"),
        record("ADDRESS('*') USERSRC(CHANNEL) CHCKCLNT(REQDADM)"),
        alter("SSLCIPH(ANY_TLS12) SSLCAUTH(OPTIONAL)"),
    ] {
        assert_eq!(
            all_found(&text),
            ["warning unauthenticated-channel"],
            "{text}"
        );
    }
    for text in [
        BACK_STOP.to_owned(),
        record("ADDRESS('10.*') MCAUSER('app')"),
        record("ADDRESS('10.*') USERSRC(CHANNEL) CHCKCLNT(REQUIRED)"),
        record("ADDRESS('*') MCAUSER('app')"),
        record("ADDRESS('*') USERSRC(CHANNEL) CHCKCLNT(REQUIRED)"),
        alter("SSLCIPH(ANY_TLS12) SSLCAUTH(REQUIRED)"),
        alter("MCAUSER('app')"),
    ] {
        assert_eq!(all_found(&text), [""; 0], "{text}");
    }
    for text in [
        alter("SCYEXIT('check(in)')"),
        record("ADDRESS('10.*') USERSRC(CHANNEL)"),
    ] {
        assert_eq!(all_found(&text), ["note unauthenticated-channel"], "{text}");
    }
}

#[test]
fn one_way_in_is_one_finding() {
    let by_address = "SET CHLAUTH(A.IN) TYPE(ADDRESSMAP) ADDRESS('10.*') USERSRC(CHANNEL)\n";
    assert_eq!(all_found(by_address), ["warning missing-back-stop"]);
    let by_name = "SET CHLAUTH(A.IN) TYPE(USERMAP) CLNTUSER('app') USERSRC(CHANNEL)\n";
    assert_eq!(
        all_found(&format!("{BACK_STOP}{by_name}")),
        ["warning unproven-client-id"]
    );
    let wide = "DEFINE CHANNEL(A.OUT) CHLTYPE(SVRCONN)\nSET CHLAUTH('A.*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(CHANNEL)\n";
    assert_eq!(all_found(wide), ["warning unauthenticated-channel"]);
}

#[test]
fn a_dump_that_lacks_a_stock_block_is_as_grave_as_who_gets_in() {
    use Severity::{Error, Note, Warning};
    let of_dump = |parts: &[&str]| {
        severities(
            "missing-stock-block",
            &format!("{DUMP}{BASE}{}", parts.concat()),
        )
    };
    assert_eq!(of_dump(&[SYSTEM_BLOCK, ADMINISTRATOR_BLOCK]), []);
    assert_eq!(of_dump(&[SYSTEM_BLOCK, OPTIONAL]), [Error]);
    assert_eq!(of_dump(&[SYSTEM_BLOCK]), [Warning]);
    assert_eq!(of_dump(&[BACK_STOP]), [Note]);
    let stock = "DEFINE CHANNEL(SYSTEM.DEF.SVRCONN) CHLTYPE(SVRCONN) REPLACE\n";
    assert_eq!(of_dump(&[ADMINISTRATOR_BLOCK, stock]), [Warning]);
    assert_eq!(of_dump(&[ADMINISTRATOR_BLOCK]), [Note]);
    assert_eq!(of_dump(&[ADMINISTRATOR_BLOCK, stock, BACK_STOP]), []);
    assert_eq!(severities("missing-stock-block", BASE), []);
}

#[test]
fn a_condition_hides_no_switch_that_is_off() {
    let off = "ALTER QMGR CHLAUTH(DISABLED)\n";
    let found = |always: &str, maybe| {
        let all = told("channel-checks-off", "a.sh", &script(always, maybe)).into_iter();
        Vec::from_iter(all.map(|(severity, message)| (severity, message.starts_with("undecided"))))
    };
    assert_eq!(
        found(off, "ALTER QMGR REVDNS(DISABLED)\n"),
        [(Severity::Warning, false)]
    );
    assert_eq!(found(BASE, off), [(Severity::Note, true)]);
    assert_eq!(found(OPTIONAL, off), [(Severity::Note, true)]);
}
