//! The ways to become administrator that the files cannot settle, beside those that they can.

use super::{Example, RECEIVING, SENDING, dump_on};

const OBJECTS: &str = "
    ALTER QMGR CONNAUTH('PASSWORDS')
    DEFINE AUTHINFO('PASSWORDS') AUTHTYPE(IDPWOS)
    DEFINE AUTHINFO('SPARE') AUTHTYPE(IDPWOS)
    DEFINE QLOCAL('SYSTEM.ADMIN.COMMAND.QUEUE')
    DEFINE QLOCAL('SYSTEM.AUTH.DATA.QUEUE')
    DEFINE QLOCAL('INITQ')
    DEFINE QLOCAL('WORK') TRIGGER PROCESS('WORKER') INITQ('INITQ')
    DEFINE PROCESS('WORKER') APPLICID('/opt/work')
    DEFINE PROCESS('IDLE') APPLICID('/opt/idle')";
const MONITOR: &str =
    "DEFINE SERVICE('MON') STARTCMD('/opt/mqm/bin/runmqtrm') STARTARG('-m QMA -q INITQ')";
const BOB: &str = "-u bob -m QMA administer qmgr";

/// Each of `grants` is a type, a profile and authorities, for group ops.
fn granting(grants: &[&str], more: &str) -> Example {
    let record = |grant: &&str| {
        let [kind, profile, held] = Vec::from_iter(grant.split(' '))[..] else {
            panic!("{grant}");
        };
        format!("SET AUTHREC OBJTYPE({kind}) PROFILE('{profile}') GROUP('ops') AUTHADD({held})\n")
    };
    Example::new().qmgr(
        "QMA",
        &[OBJECTS, more, &String::from_iter(grants.iter().map(record))],
    )
}

#[test]
fn some_authority_is_open_and_some_is_only_with_a_trigger_monitor() {
    for (grant, alone, monitored) in [
        ("QMGR self SYSTEM", "unknown", "unknown"),
        ("AUTHINFO PASSWORDS CHG", "unknown", "unknown"),
        ("AUTHINFO SPARE CHG", "deny", "deny"),
        ("PROCESS WORKER CHG", "unknown", "allow"),
        ("PROCESS IDLE CHG", "deny", "deny"),
        ("PROCESS @class CRT", "deny", "unknown"),
        ("QUEUE WORK CHG", "deny", "unknown"),
        ("QUEUE WORK PUT", "deny", "deny"),
        ("QUEUE INITQ PUT", "unknown", "allow"),
        ("QUEUE SYSTEM.AUTH.DATA.QUEUE PUT", "unknown", "unknown"),
        ("QUEUE SYSTEM.AUTH.DATA.QUEUE GET", "unknown", "unknown"),
        ("QUEUE SYSTEM.AUTH.DATA.QUEUE CLR", "unknown", "unknown"),
        ("QUEUE SYSTEM.ADMIN.COMMAND.QUEUE PUT", "deny", "deny"),
        ("SERVICE ** CTRL,DLT,DSP", "deny", "deny"),
        ("LISTENER ** ALLADM", "deny", "deny"),
    ] {
        let grants = ["QMGR self CONNECT,DSP", grant];
        granting(&grants, "").gives(alone, BOB);
        granting(&grants, MONITOR).gives(monitored, BOB);
    }
}

#[test]
fn commands_need_connect_and_are_open_without_dsp() {
    granting(&["QMGR self CONNECT,DSP,CHG"], "").gives("allow", BOB);
    granting(&["QMGR self CONNECT,CHG"], "").gives("unknown", BOB);
    granting(&["QMGR self DSP,CHG"], "").gives("deny", BOB);
}

#[test]
fn crt_is_open_without_an_object_to_copy() {
    let creates = [
        "QMGR self CONNECT,DSP",
        "QUEUE @class CRT",
        "QUEUE WORK DSP",
    ];
    granting(&creates, "").gives("allow", BOB);
    granting(&creates[..2], "").gives("unknown", BOB);
}

#[test]
fn queue_managers_on_one_host_may_share_their_administrators() {
    let on = |host| {
        let beside = dump_on(host, "QMB", "DEFINE QLOCAL('Q')");
        Example::new()
            .qmgr("QMA", &[SENDING])
            .file("QMB.mqsc", &beside)
    };
    let asks = |user| format!("-u {user} --from QMA -m QMB administer qmgr");
    on("qma.example.net")
        .gives("unknown", &asks("mqm"))
        .gives("deny", &asks("alice"));
    on("qmb.example.net").gives("deny", &asks("mqm"));
}

#[test]
fn an_administrator_may_pose_at_a_receiver_that_would_admit_it() {
    let with = |records: &str| {
        let spare = "DEFINE CHANNEL('SYSTEM.DEF.RECEIVER') CHLTYPE(RCVR)";
        Example::pair("", "").qmgr("QMB", &[RECEIVING, spare, records])
    };
    let asks = "-u mqm --from QMA -m QMB administer qmgr";
    let shut = "SET CHLAUTH('SYSTEM.*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)";
    let named = "SET CHLAUTH('SYSTEM.*') TYPE(QMGRMAP) QMNAME('QMX') USERSRC(CHANNEL)";
    with("").gives("unknown", asks);
    with(shut).gives("deny", asks);
    with(&format!("{shut}\n{named}")).gives("unknown", asks);
}

#[test]
fn whoever_can_change_an_alias_can_undo_what_stops_a_put_to_it() {
    let holding = |held: &str, alias: &str| {
        let grants = ["QMGR self CONNECT,DSP,SETID", &format!("QUEUE A {held}")];
        granting(&grants, &format!("DEFINE QALIAS('A') {alias}"))
    };
    for alias in [
        "TARGET('WORK') PUT(DISABLED)",
        "TARGET('SYSTEM.BASE.TOPIC') TARGTYPE(TOPIC)",
    ] {
        holding("CHG,PUT,SETID", alias).gives("allow", BOB);
        holding("CHG,SETID", alias).gives("deny", BOB);
        holding("PUT,SETID", alias).gives("deny", BOB);
    }
}

#[test]
fn a_monitor_may_name_its_queue_by_an_insert_or_an_alias() {
    let objects = "
        DEFINE QLOCAL('QMA.INITQ')
        DEFINE QALIAS('STARTS') TARGET('QMA.INITQ')";
    for (queue, decision) in [
        ("+QMNAME+.INITQ", "allow"),
        ("STARTS", "allow"),
        ("+SITE+.INITQ", "unknown"),
        ("INITQ", "deny"),
    ] {
        let monitor = MONITOR.replace("-q INITQ", &format!("-q {queue}"));
        let grants = ["QMGR self CONNECT", "QUEUE QMA.INITQ PUT"];
        granting(&grants, &[objects, &monitor].join("\n")).gives(decision, BOB);
    }
}

#[test]
fn a_variable_may_make_any_queue_an_initiation_queue() {
    for (more, decision) in [
        (String::new(), "deny"),
        (MONITOR.replace("INITQ", "${INITQ}"), "unknown"),
        (MONITOR.replace("'MON'", "'${APP}.MON'"), "unknown"),
        (
            "DEFINE QLOCAL('WORK') TRIGGER PROCESS('P') INITQ('${INITQ}')".to_owned(),
            "unknown",
        ),
    ] {
        let script = format!(
            "#!/bin/sh\nrunmqsc QMA <<EOF\nDEFINE QLOCAL('INITQ')\n{more}
             SET AUTHREC OBJTYPE(QMGR) GROUP('ops') AUTHADD(CONNECT)
             SET AUTHREC PROFILE('INITQ') OBJTYPE(QUEUE) GROUP('ops') AUTHADD(PUT)\nEOF"
        );
        Example::new().file("QMA.sh", &script).gives(decision, BOB);
    }
}

#[test]
fn an_administrator_does_not_publish_to_a_topic_that_is_shut() {
    let grants = ["QMGR self CONNECT,DSP,CHG"];
    let asks = "-u bob -m QMA reach topic news";
    let topic = |state| format!("DEFINE TOPIC('NEWS') TOPICSTR('news') PUB({state})");
    granting(&grants, &topic("ENABLED")).gives("allow", asks);
    granting(&grants, &topic("DISABLED")).gives("deny", asks);
}
