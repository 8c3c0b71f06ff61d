//! Members that are not whole dumps. What their files do not show is never taken to be absent.

use super::{Example, PAYS, RECEIVING, SENDING, STRAYS, dump};

const TO_HUB: &str = "
    DEFINE QREMOTE('PAY.OUT') RNAME('PAY.IN') RQMNAME('QMB') XMITQ('HUB') REPLACE
    DEFINE QLOCAL('HUB') USAGE(XMITQ)
    DEFINE CHANNEL('A.HUB') CHLTYPE(SDR) CONNAME('hub') XMITQ('HUB')";

/// A queue manager HUB of which no route is known: wrong MQSC, a dump from z/OS, and RACF rules.
fn opaque_hubs() -> [String; 3] {
    let on_zos = dump("HUB", "DEFINE QLOCAL('Q')").replace("platform: UNIX", "platform: z/OS");
    let rules = "RDEFINE MQQUEUE HUB.** UACC(UPDATE)";
    [
        "DEFINE QLOCAL('Q') PUT(NEVER)".to_owned(),
        on_zos,
        rules.to_owned(),
    ]
}

#[test]
fn an_opaque_member_off_the_route_changes_nothing() {
    for hub in opaque_hubs() {
        Example::pair("", "")
            .file("HUB.txt", &hub)
            .gives("allow", PAYS)
            .gives("deny", STRAYS)
            .gives("deny", "-u bob --from QMA -m QMB reach queue PAY.IN");
    }
}

#[test]
fn an_opaque_member_on_the_route_leaves_it_open() {
    Example::pair(TO_HUB, "").gives("deny", PAYS);
    for hub in opaque_hubs() {
        Example::pair(TO_HUB, "")
            .file("HUB.txt", &hub)
            .gives("unknown", PAYS)
            .gives("unknown", "-u alice --from QMA -m HUB reach queue Q")
            .gives("unknown", "-u alice --from HUB -m QMB reach queue PAY.IN")
            .gives("deny", "-u bob --from QMA -m QMB reach queue PAY.IN");
    }
}

#[test]
fn scripts_show_a_route_as_dumps_do() {
    Example::new()
        .file("QMA.mqsc", SENDING)
        .file("QMB.mqsc", RECEIVING)
        .gives("allow", PAYS)
        .gives("deny", "-u bob --from QMA -m QMB reach queue PAY.IN");
}

#[test]
fn a_script_may_lack_the_sender_or_the_receiver() {
    let without_channel = |text: &str| {
        let lines = text.lines().filter(|line| !line.contains("CHANNEL"));
        Vec::from_iter(lines).join("\n")
    };
    let (sending, receiving) = (without_channel(SENDING), without_channel(RECEIVING));
    let whole = Example::pair("", "");
    whole.clone().qmgr("QMA", &[&sending]).gives("deny", PAYS);
    whole.clone().qmgr("QMB", &[&receiving]).gives("deny", PAYS);
    whole
        .clone()
        .file("QMA.mqsc", &sending)
        .gives("unknown", PAYS);
    whole.file("QMB.mqsc", &receiving).gives("unknown", PAYS);
}

#[test]
fn authority_alone_does_not_show_where_a_queue_leads() {
    let sending = "setmqaut -m QMA -t queue -n PAY.OUT -g apps +put";
    Example::pair("", "")
        .without("QMA.mqsc")
        .file("QMA.sh", sending)
        .gives("unknown", PAYS)
        .gives("allow", "-u alice -m QMA reach queue PAY.OUT")
        .gives("deny", "-u bob --from QMA -m QMB reach queue PAY.IN");

    let receiving = "setmqaut -m QMB -t qmgr -g movers +connect +setall
        setmqaut -m QMB -t queue -n PAY.IN -g movers +put +setall";
    Example::pair("", "")
        .without("QMB.mqsc")
        .file("QMB.sh", receiving)
        .gives("unknown", PAYS);
}

#[test]
fn a_variable_in_a_definition_may_stand_for_any_name() {
    let with = |qmgr: &str, statements: &str, (known, variable)| {
        let statements = statements.replace(known, variable);
        let script = format!("#!/bin/sh\nrunmqsc {qmgr} <<EOF\n{statements}\nEOF");
        let rest = Example::pair("", "").without(&format!("{qmgr}.mqsc"));
        rest.file(&format!("{qmgr}.sh"), &script)
    };
    let bob = "-u bob --from QMA -m QMB reach queue PAY.IN";
    with("QMA", SENDING, ("qmb.example.net", "${HOST}")).gives("allow", PAYS);
    for hole in [
        ("RNAME('PAY.IN')", "RNAME('${QUEUE}')"),
        ("RQMNAME('QMB')", "RQMNAME('${PARTNER}')"),
        ("XMITQ('QMB')", "XMITQ('${PARTNER}')"),
        ("CHANNEL('A.B')", "CHANNEL('A.${PARTNER}')"),
        ("QREMOTE('PAY.OUT')", "QREMOTE('${APP}.OUT')"),
    ] {
        with("QMA", SENDING, hole)
            .gives("unknown", PAYS)
            .gives("deny", bob);
    }
    for hole in [
        ("MCAUSER('mca')", "MCAUSER('${ID}')"),
        ("CHANNEL('A.B')", "CHANNEL('${PARTNER}.B')"),
    ] {
        with("QMB", RECEIVING, hole)
            .gives("unknown", PAYS)
            .gives("deny", bob);
    }
}

/// A dump that was taken with these flags, and holds the lines with this word.
fn filtered(qmgr: &str, statements: &str, flags: &str, word: &str) -> String {
    let kept = Vec::from_iter(statements.lines().filter(|line| line.contains(word)));
    dump(qmgr, &kept.join("\n")).replace("-o 1line", &format!("{flags} -o 1line"))
}

#[test]
fn a_dump_that_was_taken_with_a_filter_is_not_whole() {
    let bob = "-u bob --from QMA -m QMB reach queue PAY.IN";
    for (flags, word) in [
        ("-x object", "DEFINE"),
        ("-x authrec", "AUTHREC"),
        ("-t queue", "PAY."),
        ("-n PAY.*", "PAY."),
    ] {
        let with = |qmgr, statements| {
            let text = filtered(qmgr, statements, flags, word);
            Example::pair("", "").file(&format!("{qmgr}.mqsc"), &text)
        };
        with("QMA", SENDING).gives("unknown", PAYS);
        with("QMB", RECEIVING)
            .gives("unknown", PAYS)
            .gives("deny", bob);
    }
}

#[test]
fn a_cluster_may_have_a_member_whose_receiver_has_no_sure_name() {
    let joins = |channel: &str, cluster: &str| {
        format!(
            "DEFINE CHANNEL('{channel}') CHLTYPE(CLUSRCVR) CONNAME('x') CLUSTER('{cluster}')
             DEFINE QLOCAL('SYSTEM.CLUSTER.TRANSMIT.QUEUE') USAGE(XMITQ)"
        )
    };
    let puts = "
        DEFINE QALIAS('DESK') TARGET('PAY.IN')
        SET AUTHREC PROFILE('DESK') OBJTYPE(QUEUE) GROUP('apps') AUTHADD(PUT)";
    for (channel, cluster, decision) in [
        ("TO.B", "WEST", "allow"),
        ("TO.B", "EAST", "deny"),
        ("TO.${QM}", "WEST", "unknown"),
        ("TO.B", "+AUTOCL+", "unknown"),
    ] {
        let shares = format!("DEFINE QLOCAL('PAY.IN') CLUSTER('{cluster}')");
        let on_b = [joins(channel, cluster), shares].join("\n");
        Example::new()
            .qmgr("QMA", &[&joins("TO.A", "WEST"), puts])
            .file(
                "QMB.sh",
                &format!("#!/bin/sh\nrunmqsc QMB <<EOF\n{on_b}\nEOF"),
            )
            .gives(decision, PAYS);
    }
}

#[test]
fn a_sender_that_calls_another_host_may_lead_to_a_member_that_is_not_read() {
    let elsewhere = "DEFINE CHANNEL('A.B') CHLTYPE(SDR) CONNAME('hub') XMITQ('QMB') REPLACE";
    for hub in opaque_hubs() {
        Example::pair(elsewhere, "")
            .file("HUB.txt", &hub)
            .gives("unknown", PAYS);
    }
}

#[test]
fn a_variable_may_name_the_dead_letter_queue() {
    let with = |name: &str| {
        let script = format!(
            "#!/bin/sh\nrunmqsc QMB <<EOF\n{RECEIVING}\nALTER QMGR DEADQ('{name}')
             DEFINE QLOCAL('DLQ')
             SET AUTHREC PROFILE('DLQ') OBJTYPE(QUEUE) GROUP('movers') AUTHADD(PUT,SETALL)\nEOF"
        );
        let strays = "DEFINE QREMOTE('PAY.OUT') RNAME('OTHER') RQMNAME('QMB') REPLACE";
        let rest = Example::pair(strays, "").without("QMB.mqsc");
        rest.file("QMB.sh", &script)
    };
    let dies = "-u alice --from QMA -m QMB reach queue DLQ";
    with("DLQ").gives("allow", dies);
    with("${DLQ}").gives("unknown", dies);
}
