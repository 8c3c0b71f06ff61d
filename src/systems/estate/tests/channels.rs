//! Which receiver a sender leads to, and whether it is let in.

use super::{Example, PAYS, RECEIVING, SENDING, STRAYS, receiver, sender};

const ADMITTED: (&str, &str) = ("mq.partners", "admitted");
const BACK_STOP: &str = "SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)";
const TLS: &str = "SSLCIPH(ANY_TLS12)";

#[test]
fn a_remote_queue_gives_one_address() {
    Example::pair("", "")
        .gives("allow", PAYS)
        .gives("deny", STRAYS);
}

#[test]
fn an_exit_at_either_end_leaves_the_route_open() {
    for exit in ["SCYEXIT", "MSGEXIT", "RCVEXIT", "SENDEXIT"] {
        let exit = format!("{exit}('lib(Entry)')");
        Example::pair(&sender(&exit), "").gives("unknown", PAYS);
        Example::pair("", &receiver("mca", &exit)).gives("unknown", PAYS);
    }
}

#[test]
fn an_exit_may_change_the_address_or_the_id() {
    let may_put = "SET AUTHREC PROFILE('OTHER') OBJTYPE(QUEUE) GROUP('movers') AUTHADD(PUT,SETALL)";
    let readdresses = &sender("MSGEXIT('lib(Entry)')");
    Example::pair("", may_put).gives("deny", STRAYS);
    Example::pair(readdresses, may_put).gives("unknown", STRAYS);

    Example::pair("", &receiver("bob", "")).gives("deny", PAYS);
    Example::pair("", &receiver("bob", "SCYEXIT('lib(Entry)')")).gives("unknown", PAYS);
}

#[test]
fn tls_at_one_end_stops_the_channel() {
    Example::pair(&sender(TLS), "").gives("deny", PAYS);
    Example::pair("", &receiver("mca", TLS)).gives("deny", PAYS);
    let optional = receiver("mca", &format!("{TLS} SSLCAUTH(OPTIONAL)"));
    Example::pair(&sender(TLS), &optional).gives("allow", PAYS);
    Example::pair(&sender(TLS), &receiver("mca", TLS)).gives("allow", PAYS);
}

#[test]
fn a_test_of_address_or_certificate_is_open_unless_partners_are_admitted() {
    let record = |rest| format!("{BACK_STOP}\nSET CHLAUTH('A.B') {rest} MCAUSER('mca')");
    for test in [
        record("TYPE(ADDRESSMAP) ADDRESS('10.0.0.*')"),
        record("TYPE(QMGRMAP) QMNAME('QMA') ADDRESS('10.0.0.1')"),
        record("TYPE(SSLPEERMAP) SSLPEER('CN=QMA')"),
        "SET CHLAUTH('*') TYPE(BLOCKADDR) ADDRLIST('10.9.*')".to_owned(),
        receiver("mca", &format!("{TLS} SSLPEER('CN=QMA')")),
    ] {
        let example = Example::pair(&sender(TLS), &[receiver("mca", TLS), test].join("\n"));
        example.gives("unknown", PAYS).gives("deny", STRAYS);
        let admitted = example.set(ADMITTED.0, ADMITTED.1);
        admitted.gives("allow", PAYS).gives("deny", STRAYS);
    }
}

#[test]
fn admitted_partners_keep_their_names_and_every_id_that_they_may_get() {
    let for_another = "SET CHLAUTH('A.B') TYPE(QMGRMAP) QMNAME('QMX') MCAUSER('mca')";
    let refused = Example::pair("", &format!("{BACK_STOP}\n{for_another}"));
    refused.set(ADMITTED.0, ADMITTED.1).gives("deny", PAYS);

    let record = "SET CHLAUTH('A.B') TYPE(ADDRESSMAP) ADDRESS('10.*') MCAUSER('mqm')";
    let stray = "DEFINE QREMOTE('PAY.OUT') RNAME('OTHER') RQMNAME('QMB') REPLACE";
    Example::pair("", record).gives("allow", PAYS);
    let either = Example::pair(stray, record);
    either.set(ADMITTED.0, ADMITTED.1).gives("unknown", STRAYS);
}

#[test]
fn conname_picks_among_several_receivers() {
    let on_c = PAYS.replace("QMB", "QMC");
    // The far end must take the address for its own.
    let alias = "DEFINE QREMOTE('QMB') RQMNAME('QMC')";
    let listener = |port| format!("DEFINE LISTENER('L') TRPTYPE(TCP) PORT({port})");
    let calling = |address: &str| {
        let sender = sender("").replace("qmb", address);
        Example::pair(&sender, &listener(1414)).qmgr("QMC", &[RECEIVING, alias, &listener(1415)])
    };
    for (address, b, c) in [
        ("qmb.example.net", "allow", "deny"),
        ("QMC(1415)", "deny", "allow"),
        ("10.0.0.1(1415)", "deny", "allow"),
        ("10.0.0.1(9999)", "unknown", "unknown"),
        (
            "qmb.example.net,qmc.example.net(1415)",
            "unknown",
            "unknown",
        ),
    ] {
        calling(address).gives(b, PAYS).gives(c, &on_c);
    }
}

#[test]
fn a_server_needs_an_address_to_call_a_receiver_and_none_for_a_requester() {
    let sender = "CHLTYPE(SDR) CONNAME('qmb.example.net')";
    let requester = "CHLTYPE(RQSTR) CONNAME('qma.example.net')";
    for (ours, theirs, decision) in [
        ("CHLTYPE(SVR)", "CHLTYPE(RCVR)", "deny"),
        ("CHLTYPE(SVR) CONNAME('qmb')", "CHLTYPE(RCVR)", "allow"),
        ("CHLTYPE(SVR)", requester, "allow"),
        (sender, requester, "allow"),
        (sender, "CHLTYPE(SVRCONN)", "deny"),
    ] {
        Example::new()
            .qmgr("QMA", &[&SENDING.replace(sender, ours)])
            .qmgr("QMB", &[&RECEIVING.replace("CHLTYPE(RCVR)", theirs)])
            .gives(decision, PAYS);
    }
}

#[test]
fn records_may_not_apply_to_a_requester() {
    let requester = RECEIVING.replace("CHLTYPE(RCVR)", "CHLTYPE(RQSTR) CONNAME('qma')");
    let example = Example::pair("", BACK_STOP);
    example.gives("deny", PAYS);
    example
        .qmgr("QMB", &[&requester, BACK_STOP])
        .gives("unknown", PAYS);
}

#[test]
fn a_receiver_may_be_defined_on_demand() {
    let lacking = "DEFINE QLOCAL('PAY.IN')
        DEFINE CHANNEL('SYSTEM.AUTO.RECEIVER') CHLTYPE(RCVR)";
    let with = |setting| Example::pair("", "").qmgr("QMB", &[lacking, setting]);
    with("ALTER QMGR CHAD(DISABLED)").gives("deny", PAYS);
    with("ALTER QMGR CHAD(ENABLED)").gives("unknown", PAYS);
}

/// QMA is in cluster WEST and may use it. QMB joins, and advertises PAY.IN, with these words.
fn cluster(joins: &str, advertises: &str, on_a: &str) -> Example {
    let sending = "
        DEFINE QLOCAL('SYSTEM.CLUSTER.TRANSMIT.QUEUE') USAGE(XMITQ)
        DEFINE CHANNEL('TO.A') CHLTYPE(CLUSRCVR) CONNAME('qma') CLUSTER('WEST') MCAUSER('mca')
        DEFINE QALIAS('PAY.OUT') TARGET('PAY.IN')
        SET AUTHREC PROFILE('PAY.OUT') OBJTYPE(QUEUE) GROUP('apps') AUTHADD(PUT)";
    let receiving = format!(
        "DEFINE NAMELIST('BOTH') NAMES('EAST','WEST')
         DEFINE NAMELIST('ONE') NAMES('EAST')
         DEFINE CHANNEL('TO.B') CHLTYPE(CLUSRCVR) CONNAME('qmb') MCAUSER('mca') {joins}
         DEFINE QLOCAL('PAY.IN') {advertises} REPLACE"
    );
    Example::pair("", &receiving).qmgr("QMA", &[sending, on_a])
}

#[test]
fn a_namelist_stands_for_its_clusters() {
    cluster("CLUSNL('BOTH')", "CLUSTER('WEST')", "").gives("allow", PAYS);
    cluster("CLUSTER('WEST')", "CLUSNL('BOTH')", "").gives("allow", PAYS);
    cluster("CLUSNL('ONE')", "CLUSNL('BOTH')", "").gives("deny", PAYS);
    cluster("CLUSNL('BOTH')", "CLUSNL('ONE')", "").gives("deny", PAYS);
}

#[test]
fn a_cluster_exit_leaves_the_route_open() {
    for exit in ["CHADEXIT", "CLWLEXIT"] {
        let exit = format!("ALTER QMGR {exit}('lib(Entry)')");
        cluster("CLUSTER('WEST')", "CLUSTER('WEST')", &exit).gives("unknown", PAYS);
    }
}

#[test]
fn a_put_to_a_cluster_queue_by_its_name_lands_on_the_transmission_queue() {
    let by_name = "
        DEFINE QALIAS('PAY.OUT') REPLACE
        SET AUTHREC PROFILE('PAY.IN') OBJTYPE(QUEUE) GROUP('ops') AUTHADD(PUT)";
    let line = "-u bob -m QMA reach queue SYSTEM.CLUSTER.TRANSMIT.QUEUE";
    let example = cluster("CLUSTER('WEST')", "CLUSTER('WEST')", by_name);
    example.gives("deny", line);
    example
        .set("mq.cluster-queue-access-control", "rqmname")
        .gives("allow", line);
}

#[test]
fn only_a_local_queue_shares_its_messages_with_other_instances() {
    for (definition, decision) in [
        ("QLOCAL('PAY.IN')", "unknown"),
        ("QLOCAL('PAY.IN') CLWLUSEQ(ANY)", "allow"),
        ("QLOCAL('PAY.IN') PUT(DISABLED)", "allow"),
        ("QREMOTE('PAY.IN') RNAME('X') RQMNAME('QMX')", "deny"),
    ] {
        let own = format!("DEFINE {definition} CLUSTER('WEST')");
        cluster("CLUSTER('WEST')", "CLUSTER('WEST')", &own).gives(decision, PAYS);
    }
}

#[test]
fn an_alias_of_the_queue_manager_is_no_way_round_setall_for_a_header() {
    let on_a = "
        DEFINE QREMOTE('HERE') RQMNAME('QMA')
        SET AUTHREC PROFILE('QMB') OBJTYPE(QUEUE) GROUP('apps') AUTHADD(PUT)";
    Example::pair(on_a, &receiver(" ", ""))
        .gives("allow", STRAYS)
        .gives("deny", "-u alice --from QMA -m QMB administer qmgr");
}

#[test]
fn an_alias_of_the_own_queue_manager_ignores_its_transmission_queue() {
    let on_b = "
        DEFINE QLOCAL('AWAY') USAGE(XMITQ)
        DEFINE QREMOTE('HERE') RQMNAME('QMB') XMITQ('AWAY')";
    let on_a = "DEFINE QREMOTE('PAY.OUT') RNAME('PAY.IN') RQMNAME('HERE') XMITQ('QMB') REPLACE";
    Example::pair(on_a, on_b).gives("allow", PAYS);
}
