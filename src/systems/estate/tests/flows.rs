//! Where a message may go after its put.

use super::{Example, PAYS, STRAYS, receiver};

const DEAD_LETTERS: &str = "
    ALTER QMGR DEADQ('DLQ')
    DEFINE QLOCAL('DLQ')
    SET AUTHREC PROFILE('DLQ') OBJTYPE(QUEUE) GROUP('movers') AUTHADD(PUT,SETALL)";
const DIES: &str = "-u alice --from QMA -m QMB reach queue DLQ";
const PUBLISHES: &str = "SET AUTHREC PROFILE('NEWS') OBJTYPE(TOPIC) GROUP('apps') AUTHADD(PUB)";

fn joins(name: &str) -> String {
    format!("DEFINE CHANNEL('TO.{name}') CHLTYPE(CLUSRCVR) CONNAME('x') CLUSTER('WEST')")
}

#[test]
fn backing_out_is_open_if_there_is_a_threshold() {
    let backout =
        |times| format!("DEFINE QLOCAL('PAY.IN') BOQNAME('OTHER') BOTHRESH({times}) REPLACE");
    Example::pair("", &backout(3)).gives("unknown", STRAYS);
    Example::pair("", &backout(0)).gives("deny", STRAYS);
}

#[test]
fn a_dead_letter_handler_may_deliver_what_the_channel_could_not() {
    let refused = "DEFINE QREMOTE('PAY.OUT') RNAME('OTHER') RQMNAME('QMB') REPLACE";
    let handler = "DEFINE SERVICE('DLH') STARTCMD('/opt/mqm/bin/runmqdlq')";
    let no_letters = &receiver("mca", "USEDLQ(NO)");
    let with = |more: &[&str]| Example::pair(refused, &more.join("\n"));
    with(&[DEAD_LETTERS])
        .gives("allow", DIES)
        .gives("deny", STRAYS);
    with(&[DEAD_LETTERS, handler])
        .gives("unknown", STRAYS)
        .gives("deny", PAYS);
    with(&[DEAD_LETTERS, handler, no_letters]).gives("deny", STRAYS);
    with(&[handler]).gives("deny", STRAYS);
}

#[test]
fn a_message_that_cannot_enter_the_cluster_is_a_dead_letter() {
    for (put, decision) in [("ENABLED", "deny"), ("DISABLED", "allow")] {
        let forwards = format!(
            "DEFINE QLOCAL('SYSTEM.CLUSTER.TRANSMIT.QUEUE') USAGE(XMITQ) PUT({put})
             DEFINE QREMOTE('PAY.IN') RNAME('Q') RQMNAME('QMC') REPLACE"
        );
        Example::pair("", &[DEAD_LETTERS, &joins("B"), &forwards].join("\n"))
            .qmgr("QMC", &[&joins("C"), "DEFINE QLOCAL('Q')"])
            .gives(decision, DIES);
    }
}

#[test]
fn a_sender_may_leave_out_the_id_that_a_receiver_checks() {
    let checks_id = "
        DEFINE CHANNEL('A.B') CHLTYPE(RCVR) MCAUSER('mca') PUTAUT(CTX) REPLACE
        SET AUTHREC OBJTYPE(QMGR) GROUP('movers') AUTHADD(ALTUSR)
        SET AUTHREC PROFILE('PAY.IN') OBJTYPE(QUEUE) GROUP('apps') AUTHADD(PUT)";
    Example::pair("", DEAD_LETTERS).gives("deny", DIES);
    Example::pair("", &[DEAD_LETTERS, checks_id].concat())
        .gives("allow", PAYS)
        .gives("unknown", DIES);
}

#[test]
fn a_protection_policy_on_the_target_leaves_the_route_open() {
    let policy = |queue| format!("SET POLICY('{queue}') SIGNALG(SHA256) SIGNER('CN=pay')");
    Example::pair("", &policy("PAY.IN")).gives("unknown", PAYS);
    Example::pair("", &policy("OTHER"))
        .gives("allow", PAYS)
        .gives("deny", STRAYS);
}

#[test]
fn a_publication_may_cross_a_cluster_or_a_hierarchy() {
    let with = |topic: &str, on_a: &str, on_b: &str| {
        let topic = format!("DEFINE TOPIC('NEWS') TOPICSTR('news') {topic}");
        let subscription = "DEFINE SUB('S') TOPICSTR('news/#') DEST('OTHER')";
        Example::pair(
            &[&topic, PUBLISHES, on_a].join("\n"),
            &[subscription, on_b].join("\n"),
        )
    };
    with("", &joins("A"), &joins("B")).gives("deny", STRAYS);
    with("CLUSTER('WEST')", &joins("A"), "").gives("deny", STRAYS);
    with("CLUSTER('WEST')", &joins("A"), &joins("B"))
        .gives("unknown", STRAYS)
        .gives("unknown", "-u alice --from QMA -m QMB reach topic news/eu")
        .gives("deny", "-u alice --from QMA -m QMB reach topic sport")
        .gives("deny", "-u bob --from QMA -m QMB reach queue OTHER");
    with("", "ALTER QMGR PARENT('QMB')", "").gives("unknown", STRAYS);
    with("", "", "ALTER QMGR PARENT('QMA')").gives("unknown", STRAYS);
    with("", "ALTER QMGR PARENT('QMX')", "").gives("deny", STRAYS);
}

#[test]
fn a_blocking_topic_hides_publications_from_wider_wildcards() {
    for (wildcard, filter, decision) in [
        ("PASSTHRU", "#", "allow"),
        ("BLOCK", "#", "deny"),
        ("BLOCK", "all/#", "deny"),
        ("BLOCK", "all/news/#", "allow"),
        ("BLOCK", "all/news/eu", "allow"),
    ] {
        let topic = format!("DEFINE TOPIC('NEWS') TOPICSTR('all/news') WILDCARD({wildcard})");
        let subscription = format!("DEFINE SUB('S') TOPICSTR('{filter}') DEST('COPY')");
        Example::new()
            .qmgr(
                "QMA",
                &["DEFINE QLOCAL('COPY')", &topic, &subscription, PUBLISHES],
            )
            .gives(decision, "-u alice reach queue COPY");
    }
}
