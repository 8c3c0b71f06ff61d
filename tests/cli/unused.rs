//! `authz unused`.

mod brute_force;

use crate::support::{Folder, Ran, authz, list};

const DEPOT: &str =
    "unused -f samples/evidence/policy.mqsc --members samples/evidence/members.ldif";
const MEMBERS: &str = "pay:x:1:ann,bob\nops:x:2:ann\nlink:x:3:agent\n";
const HEADER: &str = "MonitoringType: MQI Activity Trace\nQueueManager: 'QM1'\n\
    IntervalStartDate: '2026-04-07'\nIntervalStartTime: '09:00:00'\n\
    IntervalEndDate: '2026-04-07'\nIntervalEndTime: '09:00:09'\nApplicationName: 'till'\n";
const GET: u32 = 0x1;
const PUT: u32 = 0x10;
const SET_ALL: u32 = 0x800;

/// One record of `amqsact -v`. Each call is its name and its own lines.
fn trace(user: &str, calls: &[(&str, String)]) -> String {
    let call = |(number, (id, lines)): (usize, &(&str, String))| {
        format!(
            "MQI Operation: {number}\n  Operation Id: MQXF_{id}\n{lines}  Hobj: {}\n  \
             Completion Code: MQCC_OK\n  Reason Code: 0\n",
            number + 1
        )
    };
    let calls: String = calls.iter().enumerate().map(call).collect();
    format!("{HEADER}UserId: '{user}'\n{calls}==========\n")
}

fn open(queue: &str, options: u32) -> (&'static str, String) {
    let lines =
        format!("  Object_type: MQOT_Q\n  Object_name: '{queue}'\n  Open_options: {options}\n");
    ("OPEN", lines)
}

fn subscribe(string: &str, options: u32) -> (&'static str, String) {
    let lines = format!("  Resolved_object_string: '{string}'\n  MQIACF_SUB_OPTIONS: {options}\n");
    ("SUB", lines)
}

/// Each grant is `GROUP TYPE PROFILE AUTHORITIES`. The group pay may connect.
fn site(definitions: &str, grants: &[&str], log: &str) -> Folder {
    let record = |grant: &&str| {
        let [group, kind, profile, held] = Vec::from_iter(grant.split(' '))[..] else {
            panic!("{grant}")
        };
        format!(
            "SET AUTHREC PROFILE('{profile}') OBJTYPE({kind}) GROUP('{group}') AUTHADD({held})\n"
        )
    };
    let records: String = ["pay QMGR self CONNECT"]
        .iter()
        .chain(grants)
        .map(record)
        .collect();
    let policy = format!("{definitions}\n{records}");
    Folder::with(&[("qm.mqsc", &policy), ("group", MEMBERS), ("log", log)])
}

fn ask(folder: &Folder, rest: &str) -> Ran {
    folder.authz(&format!(
        "unused -f qm.mqsc --members group --log log {rest}"
    ))
}

/// Each grant that is not used, after its standing.
fn standings(ran: &Ran) -> Vec<String> {
    let json = ran.json();
    let grants = list(&json["grants"]).filter(|grant| grant["standing"] != "used");
    let words = grants.map(|grant| {
        let words =
            ["standing", "holder", "authority", "object"].map(|key| grant[key].as_str().unwrap());
        words.join(" ")
    });
    let mut all = Vec::from_iter(words);
    all.sort();
    all
}

#[track_caller]
fn finds(folder: &Folder, code: i32, expected: &[&str]) {
    assert_eq!(
        standings(&ask(folder, "--format json").exits(code)),
        expected
    );
}

#[test]
fn the_samples_leave_seven_grants_unused() {
    let logs = "--log samples/evidence/activity-verbose.txt samples/evidence/display-conn.txt";
    let ran = authz(&format!("{DEPOT} {logs} --format json")).exits(1);
    let expected = [
        "holder-not-seen group legacy connect the queue manager",
        "holder-not-seen group legacy put queue LEGACY.FEED",
        "unused group pickers browse queue PICK.**",
        "unused group pickers put queue PICK.**",
        "unused group shippers inq the queue manager",
        "unused group shippers set queue SHIP.LABELS",
        "unused user shipsvc sub topic RATES",
    ];
    assert_eq!(standings(&ran), expected);
    assert_eq!(ran.json()["evidence"]["first"], "2026-03-12T06:00:01");
    authz(&format!(
        "{DEPOT} --log samples/evidence/activity-summary.txt"
    ))
    .exits(3);
    (authz(&format!("{DEPOT} --log samples/evidence/amqsevt.txt")).exits(2)).tells("amqsact -v");
}

#[test]
fn a_hidden_record_gets_no_credit_and_an_emptied_one_stays() {
    let grants = [
        "pay QUEUE A.** GET,PUT",
        "pay QUEUE A.IN PUT",
        "pay QUEUE A.OLD PUT",
        "ops QUEUE ** PUT,DSP",
    ];
    let log = trace("ann", &[open("A.IN", PUT), open("A.NEW", GET)]);
    let folder = site("DEFINE QLOCAL('A.IN')", &grants, &log);
    let left = [
        "not-observable group ops dsp queue **",
        "unused group pay put queue A.**",
        "unused group pay put queue A.OLD",
    ];
    finds(&folder, 1, &left);
    let commands = ask(&folder, "--format commands")
        .exits(1)
        .prints("not seen at work: bob");
    folder.write("more.mqsc", commands.stdout);
    ask(&folder, "-f more.mqsc").exits(0);
    folder
        .git_apply(&ask(&folder, "--format patch").stdout)
        .exits(0);
    ask(&folder, "").exits(0).prints("ALL USED");
    folder
        .authz("check -f qm.mqsc -g pay get queue A.OLD")
        .exits(1);
}

#[test]
fn a_use_needs_more_than_the_record_on_its_own_name() {
    let objects = "DEFINE TOPIC('TOP') TOPICSTR('a')\nDEFINE TOPIC('LOW') TOPICSTR('a/b')\n\
        DEFINE TOPIC('SIDE') TOPICSTR('c')\nDEFINE QALIAS('NEWS') TARGTYPE(TOPIC) TARGET('LOW')\nDEFINE QLOCAL('Q')";
    let grants = [
        "pay QUEUE NEWS PUT",
        "pay TOPIC TOP PUB,SUB",
        "ops TOPIC LOW RESUME",
        "pay TOPIC SIDE PUB,SUB",
        "pay QUEUE Q PUT,SETALL",
        "pay QMGR self SETALL,SETID",
    ];
    let calls = [
        open("NEWS", PUT),
        open("Q", PUT | SET_ALL),
        subscribe("a/b/c", 0x24),
    ];
    let left = [
        "undecided group pay setid the queue manager",
        "unused group pay pub topic SIDE",
        "unused group pay sub topic SIDE",
    ];
    finds(&site(objects, &grants, &trace("ann", &calls)), 3, &left);
}

#[test]
fn a_dynamic_queue_leaves_its_model_undecided() {
    let grants = ["pay QUEUE MODEL GET", "pay QUEUE Q GET"];
    let log = trace("bob", &[open("AMQ.65F1A2B304C5D6E7", GET)]);
    let folder = site("DEFINE QMODEL('MODEL')\nDEFINE QLOCAL('Q')", &grants, &log);
    finds(
        &folder,
        3,
        &[
            "undecided group pay get queue MODEL",
            "unused group pay get queue Q",
        ],
    );
}

#[test]
fn a_queue_that_no_file_defines_may_be_checked_elsewhere() {
    let grants = [
        "pay QUEUE APP.** PUT,GET",
        "pay QUEUE SYSTEM.CLUSTER.TRANSMIT.QUEUE PUT",
        "pay TOPIC T PUB",
        "pay QUEUE OTHER PUT,GET",
    ];
    let open_ones = |definitions, call| {
        let folder = site(definitions, &grants, &trace("ann", &[call]));
        let all = standings(&ask(&folder, "--format json"));
        let open = all
            .iter()
            .filter_map(|it| it.strip_prefix("undecided group pay "));
        Vec::from_iter(open).join("; ")
    };
    let cluster = "pub topic T; put queue SYSTEM.CLUSTER.TRANSMIT.QUEUE";
    assert_eq!(open_ones("", open("APP.X", PUT)), cluster);
    assert_eq!(open_ones("DEFINE QLOCAL(APP.X)", open("APP.X", PUT)), "");
    assert_eq!(open_ones("", open("APP.X", GET)), "");
    let dynamic = open("APP.65F1A2B304C5D6E7", GET);
    assert_eq!(open_ones("", dynamic), "get queue OTHER");
    let (id, lines) = open("X", PUT);
    let routed = (id, lines + "  Object_Q_mgr_name: 'OTHER'\n");
    assert!(open_ones("", routed).contains("put queue OTHER"));
}

#[test]
fn a_handle_from_before_the_trace_leaves_its_whole_open_undecided() {
    let objects = "DEFINE TOPIC(T) TOPICSTR('a')\nDEFINE QLOCAL(Q)\nDEFINE QLOCAL(R)";
    let on = |call, queue: &str, qmgr: &str, grants: &[&str]| {
        let lines = format!("  Resolved_Q_Name: '{queue}'\n  Resolved_Q_mgr: '{qmgr}'\n");
        site(objects, grants, &trace("ann", &[(call, lines)]))
    };
    let managed = on(
        "GET",
        "SYSTEM.MANAGED.DURABLE.1",
        "QM1",
        &["pay TOPIC T SUB"],
    );
    finds(&managed, 3, &["undecided group pay sub topic T"]);
    assert_eq!(
        list(&ask(&managed, "--format json").json()["denied"]).len(),
        0
    );
    let status = "AMQ8450I: Display queue status details.\n   QUEUE(SYSTEM.MANAGED.DURABLE.1) TYPE(HANDLE)\n   \
        BROWSE(NO) INPUT(SHARED) INQUIRE(NO) OUTPUT(NO) SET(NO) USERID(ann)\n";
    let displayed = site(objects, &["pay TOPIC T SUB"], status);
    finds(&displayed, 3, &["undecided group pay sub topic T"]);
    let remote = on("PUT", "X", "QM2", &["pay QUEUE Q PUT,PASSALL"]);
    let left = [
        "undecided group pay passall queue Q",
        "undecided group pay put queue Q",
    ];
    finds(&remote, 3, &left);
    let grants = [
        "pay QUEUE Q GET",
        "pay QUEUE ALIAS GET",
        "pay QUEUE R GET",
        "pay QMGR self ALTUSR",
        "link QUEUE Q GET",
    ];
    let left = [
        "undecided group link get queue Q",
        "undecided group pay altusr the queue manager",
        "undecided group pay get queue ALIAS",
        "unused group pay get queue R",
    ];
    let local = on("GET", "Q", "QM1", &grants);
    finds(&local, 3, &left);
    ask(&local, "").prints("began before the trace");
}

#[test]
fn an_id_may_be_cut_short_or_in_another_case() {
    let grants = ["pay QUEUE Q GET", "ops QUEUE Q GET", "ops QUEUE Q BROWSE"];
    for (shown, other) in [("paymentservi", "paymentservice"), ("ANN", "ann")] {
        let log = trace(shown, &[open("Q", GET)]) + &trace("bob", &[("CONNX", String::new())]);
        let folder = site("DEFINE QLOCAL(Q)", &grants, &log);
        folder.write(
            "group",
            format!("pay:x:1:paymentservi,bob,ann\nops:x:2:{other},bob\n"),
        );
        let found = standings(&ask(&folder, "--no-groups --format json").exits(3));
        let of_ops = Vec::from_iter(found.iter().filter(|it| it.contains("ops")));
        let left = [
            "undecided group ops get queue Q",
            "unused group ops browse queue Q",
        ];
        assert_eq!(of_ops, left);
    }
}

#[test]
fn an_alias_that_a_script_may_define_leaves_its_topic_undecided() {
    let script = "setmqaut -m QM1 -t qmgr -g pay +connect\nsetmqaut -m QM1 -t q -n N -g pay +put\n\
        setmqaut -m QM1 -t topic -n T -g pay +pub\necho 'DEFINE TOPIC(T) TOPICSTR(A)' | runmqsc QM1\n\
        echo 'DEFINE QALIAS(N) TARGET(Q)' | runmqsc QM1\nif [ -n \"$X\" ]; then\n\
        echo 'ALTER QALIAS(N) TARGTYPE(TOPIC) TARGET(T)' | runmqsc QM1\nfi\n";
    let log = trace("ann", &[open("N", PUT)]);
    let folder = Folder::with(&[("a.sh", script), ("group", MEMBERS), ("log", &log)]);
    let ran = folder.authz("unused -f a.sh --members group --log log --format json");
    assert_eq!(
        standings(&ran.exits(3)),
        ["undecided group pay pub topic T"]
    );
}

#[test]
fn a_grant_on_a_backout_queue_is_unused_with_a_warning() {
    let objects = "DEFINE QLOCAL(Q) BOQNAME(BACK) BOTHRESH(3)\nDEFINE QALIAS(A) TARGET(Q)";
    let grants = ["pay QUEUE A GET", "pay QUEUE BACK PUT"];
    let folder = site(objects, &grants, &trace("ann", &[open("A", GET)]));
    finds(&folder, 1, &["unused group pay put queue BACK"]);
    ask(&folder, "").prints("group pay reads A, and loses");
}

#[test]
fn what_a_channel_or_a_subscription_runs_under_is_kept() {
    let objects = "DEFINE CHANNEL('IN') CHLTYPE(RCVR) MCAUSER('agent')\nDEFINE QLOCAL('Q')\n\
        DEFINE SUB('S') TOPICSTR('a') DEST('COPY') SUBUSER('bob')";
    let grants = [
        "link QMGR self CONNECT,SETALL",
        "link QUEUE Q PUT,GET",
        "pay QUEUE COPY PUT",
    ];
    let log =
        trace("agent", &[("CONNX", String::new())]) + &trace("bob", &[("CONNX", String::new())]);
    let left = [
        "not-observable group link put queue Q",
        "not-observable group link setall the queue manager",
        "not-observable group pay put queue COPY",
        "unused group link get queue Q",
    ];
    finds(&site(objects, &grants, &log), 1, &left);
}

#[test]
fn unknown_groups_denied_uses_and_unread_text_make_it_incomplete() {
    let grants = ["ops QUEUE Q GET,PUT", "pay QUEUE Q BROWSE"];
    let with = |definitions, log: &str| {
        site(
            definitions,
            &grants,
            &(trace("ann", &[open("Q", GET)]) + log),
        )
    };
    let (open_put, browse) = (
        "undecided group ops put queue Q",
        "unused group pay browse queue Q",
    );
    finds(
        &with("", &trace("eve", &[open("Q", PUT)])),
        3,
        &[open_put, browse],
    );
    let denied = with("", &trace("bob", &[open("Q", PUT)]));
    finds(&denied, 3, &[open_put, browse]);
    ask(&denied, "").prints("bob could put to queue Q (log:");
    let cut = with(
        "",
        &format!("{HEADER}UserId: 'bob'\nMQI Operation: 0\n  Operation Id: MQXF_OPEN\n"),
    );
    finds(
        &cut,
        3,
        &[
            "undecided group pay browse queue Q",
            "unused group ops put queue Q",
        ],
    );
    let unlisted = with(
        "SET AUTHREC PROFILE('R') OBJTYPE(QUEUE) GROUP('${WHO}') AUTHADD(GET)",
        "",
    );
    ask(&unlisted, "").exits(3).prints("it is not listed");
}

#[test]
fn under_acf2_only_an_entry_with_log_can_be_unused() {
    let rules = "$KEY(MQP1) TYPE(MQQ)\n PAY.IN UID(FIN) LOG\n PAY.OLD UID(FIN) LOG\n PAY.OUT UID(FIN) ALLOW\n HR.- UID(HR) LOG\n";
    let report = "RMQQ-MQP1.PAY.IN                              LOG  RMQQ-MQP1\n\
        FINKIM                   TERM1    SYS1 ACF9CAUT RULE     -        DIRECTRY UPDT\n\
        26.100 04/10 09.30 JOB1     KIM      KIM                    0   0   4   0   0\n";
    let folder = Folder::with(&[
        ("a.acf2", rules),
        ("log", report),
        ("a.racf", "RDEFINE MQQUEUE MQP1.** UACC(READ)\n"),
    ]);
    let ran = folder
        .authz("unused -f a.acf2 --log log --format json")
        .exits(1);
    let left = [
        "holder-not-seen UID(HR) every service MQQ MQP1.HR.-",
        "not-observable UID(FIN) every service MQQ MQP1.PAY.OUT",
        "unused UID(FIN) every service MQQ MQP1.PAY.OLD",
    ];
    assert_eq!(standings(&ran), left);
    let commands = folder.authz("unused -f a.acf2 --log log --format commands");
    commands
        .exits(1)
        .prints("RECKEY MQP1 DEL(PAY.OLD UID(FIN) LOG)");
    folder
        .git_apply(
            &folder
                .authz("unused -f a.acf2 --log log --format patch")
                .stdout,
        )
        .exits(0);
    assert_eq!(
        folder.read("a.acf2"),
        rules.replace(" PAY.OLD UID(FIN) LOG\n", "")
    );
    folder
        .authz("unused -f a.racf --log log")
        .exits(2)
        .tells("SMF");
}

#[test]
fn under_qpid_only_an_allow_log_rule_can_be_unused() {
    let rules = "acl allow-log bob@QPID consume queue name=in\nacl allow-log bob@QPID purge queue\n\
        acl allow bob@QPID access queue\nacl allow-log bob@QPID create queue durable=true\n\
        acl allow-log bob@QPID create queue name=tmp*\nacl deny all all\n";
    let line = |action, name| {
        format!(
            "[Security] info ACL Allow id:bob@QPID action:{action} ObjectType:queue Name:{name}\n"
        )
    };
    let folder = Folder::with(&[
        ("a.acl", rules),
        ("log", &(line("consume", "in") + &line("create", "tmp1"))),
    ]);
    let ran = folder
        .authz("unused -f a.acl --log log --format json")
        .exits(3);
    let left = [
        "not-observable bob@QPID access queue",
        "undecided bob@QPID create queue durable=true",
        "undecided bob@QPID create queue name=tmp*",
        "unused bob@QPID purge queue",
    ];
    assert_eq!(standings(&ran), left);
    assert!(
        ran.json()["change"]["patch"]
            .as_str()
            .unwrap()
            .contains("\n-acl allow-log bob@QPID purge")
    );
}

#[test]
fn a_record_that_the_qpid_rules_would_not_write_settles_nothing() {
    let rules = "acl allow bob@QPID consume queue\nacl allow-log bob@QPID consume all\n";
    let log = "ACL Allow id:bob@QPID action:consume ObjectType:queue Name:in\n";
    let folder = Folder::with(&[("a.acl", rules), ("log", log)]);
    let ran = folder.authz("unused -f a.acl --log log --format json");
    assert!(standings(&ran.exits(3)).contains(&"undecided bob@QPID consume all".to_owned()));
}

#[test]
fn no_change_is_offered_that_would_open_something() {
    // With its last rule for publishing gone, qpidd would check no message at all.
    let rules =
        "acl allow-log bob@QPID consume queue\nacl allow-log bob@QPID publish exchange name=x\n";
    let log = "ACL Allow id:bob@QPID action:consume ObjectType:queue Name:in\n";
    let folder = Folder::with(&[("a.acl", rules), ("log", log)]);
    let ran = folder
        .authz("unused -f a.acl --log log --format patch")
        .exits(3);
    assert_eq!(ran.tells("No tighter policy is offered").stdout, "");
}
