//! The subjects of `who-can` that are no single user or group.

use super::{Example, receiver, request};
use crate::model::{Name, Request};
use crate::systems::estate::Network;

const ADMINISTERS: &str = "-m QMB administer qmgr";
const PAYS: &str = "-m QMB reach queue PAY.IN";

impl Example {
    /// The decision, the queue manager and the name of each listed subject of this kind.
    #[track_caller]
    fn lists(&self, line: &str, kind: &str) -> Vec<String> {
        let question = Request {
            user: Name::default(),
            ..request(&format!("-u anyone {line}"))
        };
        let estate = self.read();
        let all = Network::new(&estate).who_can(&question, &[]).unwrap();
        let rows = all.holders.iter().filter(|it| it.subject.kind() == kind);
        let rows = rows.map(|it| format!("{} {} {}", it.decision, it.from, it.subject.name()));
        let mut rows = Vec::from_iter(rows);
        rows.dedup();
        rows
    }
}

#[test]
fn a_client_is_an_administrator_if_nothing_stops_a_privileged_id() {
    let blocks = "SET CHLAUTH('*') TYPE(BLOCKUSER) USERLIST('*MQADMIN')";
    let demands = |check, adopts| {
        format!(
            "ALTER QMGR CONNAUTH('PW')
             DEFINE AUTHINFO('PW') AUTHTYPE(IDPWOS) CHCKCLNT({check}) ADOPTCTX({adopts})"
        )
    };
    let ops_may_set = "SET AUTHREC OBJTYPE(QMGR) GROUP('ops') AUTHADD(CONNECT,SET)";
    for (channel, more, expected) in [
        ("MCAUSER('mqm')", String::new(), Some("allow")),
        ("MCAUSER('mqm')", blocks.to_owned(), None),
        ("MCAUSER('mqm')", demands("REQDADM", "YES"), None),
        ("MCAUSER('mca')", String::new(), None),
        (
            "MCAUSER('mca') SCYEXIT('lib(Entry)')",
            String::new(),
            Some("unknown"),
        ),
        ("", String::new(), Some("allow")),
        ("", blocks.to_owned(), None),
        ("", format!("{blocks}\n{ops_may_set}"), Some("allow")),
        ("", demands("REQUIRED", "YES"), None),
        ("", demands("REQUIRED", "NO"), Some("allow")),
    ] {
        let on_b = format!("DEFINE CHANNEL('APP') CHLTYPE(SVRCONN) {channel}\n{more}");
        let expected = Vec::from_iter(expected.map(|decision| format!("{decision} QMB APP")));
        let found = Example::pair("", &on_b).lists(ADMINISTERS, "client");
        assert_eq!(found, expected, "{on_b}");
    }
}

#[test]
fn the_commands_of_a_client_need_put_on_the_command_queue() {
    let channel = "
        DEFINE CHANNEL('APP') CHLTYPE(SVRCONN) MCAUSER('bob')
        SET AUTHREC OBJTYPE(QMGR) GROUP('ops') AUTHADD(CONNECT,DSP,CHG)";
    let put = "
        SET AUTHREC PROFILE('SYSTEM.ADMIN.**') OBJTYPE(QUEUE) GROUP('ops') AUTHADD(PUT)";
    let without = Example::pair("", channel);
    without.gives("allow", "-u bob -m QMB administer qmgr");
    assert_eq!(without.lists(ADMINISTERS, "client"), [""; 0]);
    let with = Example::pair("", &[channel, put].concat());
    assert_eq!(with.lists(ADMINISTERS, "client"), ["allow QMB APP"]);
}

#[test]
fn a_client_has_the_routes_of_its_id() {
    let on_a = "
        DEFINE CHANNEL('PAYERS') CHLTYPE(SVRCONN) MCAUSER('alice')
        DEFINE CHANNEL('OTHERS') CHLTYPE(SVRCONN) MCAUSER('bob')
        SET AUTHREC OBJTYPE(QMGR) GROUP('apps') AUTHADD(CONNECT)
        SET AUTHREC OBJTYPE(QMGR) GROUP('ops') AUTHADD(CONNECT)";
    let found = Example::pair(on_a, "").lists(PAYS, "client");
    assert_eq!(found, ["allow QMA PAYERS"]);
}

#[test]
fn a_receiver_without_a_partner_lets_in_a_sender_from_outside() {
    let senders = |on_b: &str, line| Example::pair("", on_b).lists(line, "sender");
    let limited = "DEFINE CHANNEL('X.B') CHLTYPE(RCVR) MCAUSER('mca')";
    let blank = "DEFINE CHANNEL('X.B') CHLTYPE(RCVR)";
    let shut = "SET CHLAUTH('X.B') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)";
    let cluster = "DEFINE CHANNEL('TO.B') CHLTYPE(CLUSRCVR) CONNAME('qmb') CLUSTER('WEST')";
    assert_eq!(senders("", PAYS), [""; 0]);
    assert_eq!(senders(limited, PAYS), ["allow QMB X.B"]);
    assert_eq!(senders(limited, ADMINISTERS), [""; 0]);
    assert_eq!(senders(blank, ADMINISTERS), ["allow QMB X.B"]);
    assert_eq!(senders(&format!("{blank}\n{shut}"), ADMINISTERS), [""; 0]);
    assert_eq!(senders(cluster, ADMINISTERS), ["allow QMB TO.B"]);
}

#[test]
fn groups_whose_members_nobody_gave_are_tried_together() {
    let on_b = "
        SET AUTHREC OBJTYPE(QMGR) GROUP('ops') AUTHADD(CONNECT,DSP)
        SET AUTHREC OBJTYPE(QMGR) GROUP('tuners') AUTHADD(CHG)
        SET AUTHREC OBJTYPE(QMGR) GROUP('readers') AUTHADD(INQ)";
    let line = "--from QMB -m QMB administer qmgr";
    let example = Example::pair("", on_b).without("members.txt");
    let mut found = example.lists(line, "group");
    found.sort();
    assert_eq!(found, ["allow QMB mqm", "allow QMB ops and tuners"]);
    example
        .gives("allow", &format!("-g ops -g tuners {line}"))
        .gives("deny", &format!("-g tuners {line}"))
        .gives("unknown", &format!("-u zoe {line}"));

    let apart = example.file("members.txt", "ops:x:1:bob\ntuners:x:2:tom\nreaders:x:3:\n");
    assert_eq!(apart.lists(line, "group"), ["allow QMB mqm"]);
}

#[test]
fn a_partner_whose_name_is_only_asserted_does_not_keep_strangers_from_administering() {
    let senders = |on_b: &str| Example::pair("", on_b).lists(ADMINISTERS, "sender");
    let blank = receiver("", "");
    let only = |record: &str| {
        format!(
            "{blank}
             SET CHLAUTH('A.B') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)
             SET CHLAUTH('A.B') {record} USERSRC(CHANNEL)"
        )
    };
    let (by_name, by_address) = (
        only("TYPE(QMGRMAP) QMNAME('QMA')"),
        only("TYPE(QMGRMAP) QMNAME('QMA') ADDRESS('192.0.2.1')"),
    );
    assert_eq!(senders(&blank), ["allow QMB A.B"]);
    assert_eq!(senders(&by_name), ["allow QMB A.B"]);
    assert_eq!(senders(&by_address), [""; 0]);
    assert_eq!(Example::pair("", &blank).lists(PAYS, "sender"), [""; 0]);
}

#[test]
fn a_requester_that_calls_out_runs_as_its_own_id_whatever_the_records_say() {
    let with = |id: &str| {
        let on_b = format!(
            "DEFINE CHANNEL('R') CHLTYPE(RQSTR) CONNAME('far') MCAUSER('{id}')
             SET CHLAUTH('R') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)"
        );
        Example::pair("", &on_b).lists(ADMINISTERS, "sender")
    };
    assert_eq!(with(""), ["unknown QMB R"]);
    assert_eq!(with("mca"), [""; 0]);
}
