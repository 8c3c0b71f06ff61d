use super::Rules;
use crate::broker::lint::testing::findings;
use crate::load::Options;
use crate::systems::mq::Mq;

const BASE: &str = "DEFINE CHANNEL(A.IN) CHLTYPE(SVRCONN)
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('app') AUTHADD(CONNECT)
";
const BACK_STOP: &str = "SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)\n";

/// Each finding of every channel rule, as its severity and its rule.
fn found(text: &str) -> Vec<String> {
    let files = [("base.mqsc", BASE), ("a.mqsc", text)];
    let of_rule = |rule: &&'static crate::broker::lint::Rule| {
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
