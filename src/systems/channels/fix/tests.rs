use crate::broker::fix::testing::{appended, refusal};

const POLICY: &str = "DEFINE CHANNEL(WEB) CHLTYPE(SVRCONN)\n\
    SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)\n\
    SET CHLAUTH('*') TYPE(BLOCKADDR) ADDRLIST('198.51.100.*')\n\
    SET CHLAUTH(WEB) TYPE(ADDRESSMAP) ADDRESS('192.0.2.1') MCAUSER('web')\n\
    SET CHLAUTH(WEB) TYPE(ADDRESSMAP) ADDRESS('192.0.2.2') MCAUSER('idle')\n\
    SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('web') AUTHADD(CONNECT)\n";

#[test]
fn a_new_caller_is_mapped_as_the_channel_maps_its_others() {
    assert_eq!(
        appended(
            "a.mqsc",
            POLICY,
            "-u ann -g '' --host 192.0.2.9 connect channel WEB"
        ),
        "SET CHLAUTH('WEB') TYPE(USERMAP) CLNTUSER('ann') ADDRESS('192.0.2.9') MCAUSER('web') ACTION(REPLACE)\n"
    );
}

#[test]
fn a_stranger_gets_no_administrator_s_id_and_none_by_assertion_alone() {
    let with = |more: &str| format!("{POLICY}{more}\n");
    let ann = "-u ann -g '' --host 192.0.2.9 connect channel WEB";
    let powerful = with("SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('web') AUTHADD(ALL)");
    assert!(refusal("a.mqsc", &powerful, ann).contains("not be enough"));
    let blocked = with("SET CHLAUTH(WEB) TYPE(USERMAP) CLNTUSER('ann') USERSRC(NOACCESS)");
    assert!(refusal("a.mqsc", &blocked, ann).contains("on purpose"));
    let by_user = "DEFINE CHANNEL(WEB) CHLTYPE(SVRCONN)\n\
        SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)\n\
        SET CHLAUTH(WEB) TYPE(USERMAP) CLNTUSER('bob') MCAUSER('web')\n\
        SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('web') AUTHADD(CONNECT)\n";
    assert!(
        refusal("a.mqsc", by_user, "-u ann -g '' connect channel WEB").contains("not be enough")
    );
}

#[test]
fn one_caller_is_blocked_and_no_other() {
    assert_eq!(
        appended(
            "a.mqsc",
            POLICY,
            "-u ann -g '' --host 192.0.2.1 connect channel WEB"
        ),
        "SET CHLAUTH('WEB') TYPE(USERMAP) CLNTUSER('ann') ADDRESS('192.0.2.1') USERSRC(NOACCESS) ACTION(REPLACE)\n"
    );
}

#[test]
fn the_id_that_runs_gets_all_that_it_lacks() {
    assert_eq!(
        appended(
            "a.mqsc",
            POLICY,
            "-u ann -g '' --host 192.0.2.2 --channel WEB put queue Q"
        ),
        "SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('idle') AUTHADD(CONNECT)\n\
        SET AUTHREC PROFILE('Q') OBJTYPE(QUEUE) PRINCIPAL('idle') AUTHADD(PUT)\n"
    );
}

#[test]
fn a_block_that_is_there_on_purpose_stays() {
    let why = |line| refusal("a.mqsc", POLICY, line);
    assert!(why("-u ann -g '' --host 198.51.100.1 connect channel WEB").contains("BLOCKADDR"));
    assert!(
        why("-u ann -g '' --host 192.0.2.1 connect channel SYSTEM.DEF.SVRCONN")
            .contains("stay shut")
    );
    assert!(why("-u ann -g '' --host 192.0.2.1 connect channel OTHER").contains("defined"));
}
