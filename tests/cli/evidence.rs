//! Events, traces, status displays and failed passwords, through `explain --log` and `simulate --log`.

use serde_json::Value;

use crate::support::{Folder, Ran, authz, list, repository, run_in, text_of};

const DEPOT: &str = "-f samples/evidence/policy.mqsc --members samples/evidence/members.ldif";

const SHOP: &str = "\
DEFINE QLOCAL(SALES)
DEFINE QALIAS(ENTRY) TARGET(SALES)
DEFINE QLOCAL(OUT) USAGE(XMITQ)
DEFINE QREMOTE(FAR) RNAME(X) RQMNAME(QB) XMITQ(OUT)
DEFINE QMODEL(REPLY)
DEFINE TOPIC(OFFERS) TOPICSTR('shop')
DEFINE CHANNEL(APP) CHLTYPE(SVRCONN)
DEFINE CHANNEL(FIXED) CHLTYPE(SVRCONN) MCAUSER('till')
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('till') AUTHADD(CONNECT)
SET AUTHREC PROFILE(ENTRY) OBJTYPE(QUEUE) PRINCIPAL('till') AUTHADD(PUT)
SET AUTHREC PROFILE(FAR) OBJTYPE(QUEUE) PRINCIPAL('till') AUTHADD(PUT)
SET AUTHREC PROFILE(REPLY) OBJTYPE(QUEUE) PRINCIPAL('till') AUTHADD(GET,DSP)
SET AUTHREC PROFILE(OFFERS) OBJTYPE(TOPIC) PRINCIPAL('till') AUTHADD(SUB)
";

fn shop(command: &str, more: &str, log: &str) -> Ran {
    let folder = Folder::with(&[("a.mqsc", &format!("{SHOP}{more}"))]);
    let line = format!("{command} -f a.mqsc --qmgr QA --no-groups --log -");
    run_in(folder.path(), &line, log)
}

/// `DECISION USER ACTION NAME xCOUNT` for each answer, in order of the alphabet.
fn rows(answers: &Value) -> Vec<String> {
    let row = |answer: &Value| {
        let request = ["user", "action", "name"].map(|key| &answer["request"][key]);
        let words = [&answer["decision"]].into_iter().chain(request);
        let words = Vec::from_iter(words.filter_map(Value::as_str).filter(|it| !it.is_empty()));
        format!("{} x{}", words.join(" "), answer["count"])
    };
    let mut rows = Vec::from_iter(list(answers).map(row));
    rows.sort();
    rows
}

fn explained(log: &str) -> Vec<String> {
    rows(&shop("explain --format json", "", log).json())
}

fn simulated(log: &str) -> Vec<String> {
    rows(&shop("simulate --format json", "", log).json()["results"])
}

fn event(reason: u32, qualifier: &str, fields: &[(&str, &str)]) -> String {
    let fields = fields
        .iter()
        .map(|(label, value)| format!("  {label} : {value}\n"));
    format!(
        "Event Type : Queue Mgr Event [44]\nReason : Any [{reason}]\n  Queue Mgr Name : QA\n  \
         Reason Qualifier : {qualifier}\n{}  Appl Name : counter\n\n",
        String::from_iter(fields)
    )
}

fn open_event(queue: &str, options: &str) -> String {
    let fields = [
        ("Open Options", options),
        ("Queue Name", queue),
        ("User Identifier", "till"),
    ];
    event(2035, "Open Not Authorized", &fields)
}

/// Each call is its operation and then its fields, with `|` between them.
fn trace(header: &str, calls: &[&str]) -> String {
    let call = |call: &&str| {
        let result = match call.contains("Reason Code") {
            true => "MQCC_FAILED",
            false => "MQCC_OK",
        };
        let fields = call.replace('|', "\n  ");
        format!("MQI Operation: 0\n  Completion Code: {result}\n  Operation Id: MQXF_{fields}\n")
    };
    let (header, calls) = (
        header.replace('|', "\n"),
        String::from_iter(calls.iter().map(call)),
    );
    format!("MonitoringType: MQI Activity Trace\nQueueManager: 'QA'\n{header}\n{calls}=========\n")
}

#[test]
fn the_samples_read_as_they_are_meant() {
    let explain = |file| {
        rows(
            &authz(&format!(
                "explain {DEPOT} --log samples/evidence/{file} --format json"
            ))
            .exits(1)
            .json(),
        )
    };
    assert_eq!(
        explain("amqsevt.txt"),
        [
            "deny auditsvc get PICK.IN x2",
            "deny picksvc connect DEPOT.APP x1",
            "deny picksvc sub depot/stock/# x1",
            "deny tempsvc connect QMDEPOT x1",
            "unknown shipsvc x1",
        ]
    );
    assert_eq!(
        explain("amqsevt.json"),
        [
            "allow shipsvc put SHIP.LABELS x1",
            "deny auditsvc inq QMDEPOT x1",
            "deny connect x1",
            "deny oldsvc connect DEPOT.APP x1",
            "deny picksvc put SHIP.IN x1",
            "deny shipsvc connect QMDEPOT x1",
            "deny shipsvc pub depot/stock/low x1",
        ]
    );
    for file in ["activity-verbose.txt", "activity.json"] {
        assert_eq!(explain(file), ["deny picksvc put SHIP.LABELS x1"]);
    }
    for (file, exit, text) in [
        ("activity-verbose.txt", 0, "9 allow, 1 deny"),
        ("activity.json", 0, "9 allow, 1 deny"),
        ("activity-summary.txt", 3, "6 allow, 0 deny, 5 unknown"),
        ("display-conn.txt", 0, "7 allow"),
        ("display-status.txt", 0, "put queue SHIP.SUBMIT"),
    ] {
        authz(&format!("simulate {DEPOT} --log samples/evidence/{file}"))
            .exits(exit)
            .prints(text);
    }
    authz(&format!(
        "explain {DEPOT} --log samples/evidence/amqsevt.json"
    ))
    .prints("changed after the refusal, at 2026-03-11 10:45:12");
}

#[test]
fn a_failed_password_is_one_refusal_that_no_grant_cures() {
    for file in ["passwords.LOG", "passwords.json"] {
        let line = format!("explain {DEPOT} --log samples/evidence/{file} --format json");
        let ran = authz(&line).exits(1);
        let answers = ran.json();
        assert_eq!(list(&answers).count(), 3);
        let causes = [
            "that shipper sent for shipsvc was not accepted",
            "picker, running as picksvc, sent no password",
            "as pickscv, but the LDAP directory has no such entry",
        ];
        for (answer, cause) in list(&answers).zip(causes) {
            let told = answer["causes"].to_string();
            let parts = [
                cause,
                "CHCKCLNT(REQUIRED) of AUTHINFO DEPOT.LDAP",
                "No grant helps",
            ];
            assert!(parts.iter().all(|part| told.contains(part)), "{told}");
            assert!(answer["fix"].is_null());
        }
        assert!(!ran.stdout.contains("appuser"));
    }
}

#[test]
fn a_failed_password_does_not_hide_a_later_refusal() {
    let log = |time| {
        format!(
            "Process(1.1) Time(2026-03-13T07:00:00.000Z)\nAMQ5534E: User ID 'ann' authentication failed\n\
             Process(2.1) Time(2026-03-13T{time}.000Z)\nAMQ9557E: Queue Manager User ID initialization failed for 'ann'.\n"
        )
    };
    assert_eq!(explained(&log("07:00:01")).len(), 1);
    assert_eq!(explained(&log("09:00:00")).len(), 2);
}

#[test]
fn an_event_is_one_refusal_and_its_patch_adds_what_is_denied() {
    let log = open_event("ENTRY", "0x00002032 [ fiq out inq in_shared ]");
    shop("explain", "", &log)
        .exits(1)
        .prints("1 refusal.")
        .prints("deny get, inq; they allow put");
    let folder = Folder::with(&[("a.mqsc", SHOP), ("log", &log)]);
    let run = |command| folder.authz(&format!("{command} -f a.mqsc --no-groups --log log"));
    run("simulate").exits(0);
    folder
        .git_apply(&run("explain --format patch").stdout)
        .exits(0);
    run("simulate --expect allow").exits(0);
}

#[test]
fn constants_and_words_are_read_like_numbers() {
    let constants = "**** Message #1 (9 Bytes) on Topic T ****\nEvent Type : MQCMD_Q_MGR_EVENT [44]\n\
        Reason : MQRC_NOT_AUTHORIZED [2035]\n  MQCA_Q_MGR_NAME : QA\n  \
        MQIACF_REASON_QUALIFIER : MQRQ_OPEN_NOT_AUTHORIZED\n  MQIACF_OPEN_OPTIONS : 0x00000008\n  \
        MQIACF_OBJECT_TYPE : MQOT_Q\n  MQCA_Q_NAME : SALES\n  MQCACF_USER_IDENTIFIER : till\n";
    let log = constants.to_owned() + &open_event("SALES", "[ brw fiq ]");
    assert_eq!(explained(&log), ["deny till browse SALES x2"]);
}

#[test]
fn a_wrapped_event_is_read_and_an_edited_one_is_not() {
    let log = open_event("SALES", "0x00000008 [ brw ]");
    let wrapped = log.replace(": ", ":\n").replace("Not Auth", "Not\nAuth");
    assert_eq!(explained(&wrapped), ["deny till browse SALES x1"]);
    for word in ["SALES", "till"] {
        let edited = log.replace(word, &format!("{word}\n[snip]"));
        assert_eq!(explained(&edited), ["unknown till x1"]);
    }
}

#[test]
fn each_qualifier_asks_its_own_request() {
    let user = ("User Identifier", "till");
    let (queue, sub) = (("Queue Name", "SALES"), ("Sub Options", "0x00000002"));
    let elsewhere = [
        user,
        ("Open Options", "0x00000010"),
        ("Queue Name", "ENTRY"),
        ("Object Queue Mgr Name", "QB"),
    ];
    let wild = [
        user,
        ("Sub Options", "0x00100022"),
        ("Topic String", "shop/*"),
    ];
    for (qualifier, fields, row) in [
        (
            "Sys Conn Not Authorized",
            &[user][..],
            "deny till system x1",
        ),
        (
            "Close Not Authorized",
            &[user, queue],
            "deny till dlt SALES x1",
        ),
        (
            "Close Not Authorized",
            &[user, ("Sub Name", "S")],
            "unknown till x1",
        ),
        (
            "Sub Dest Not Authorized",
            &[user, sub, queue, ("Topic String", "shop")],
            "deny till put SALES x1",
        ),
        ("Open Not Authorized", &elsewhere, "deny till put ENTRY x1"),
        (
            "Open Not Authorized",
            &[user, ("Open Options", "0x00000010")],
            "unknown till x1",
        ),
        ("Sub Not Authorized", &wild, "unknown till x1"),
        ("Unknown [77]", &[user], "unknown till x1"),
    ] {
        assert_eq!(
            explained(&event(2035, qualifier, fields)),
            [row],
            "{qualifier}"
        );
    }
}

#[test]
fn an_unread_record_keeps_the_exit_code_from_zero() {
    let command = event(
        2035,
        "Cmd Not Authorized",
        &[("Command", "Clear Queue"), ("User Identifier", "till")],
    );
    let allowed = open_event("ENTRY", "0x00000010");
    shop("explain", "", &allowed).exits(0);
    let log = allowed + &command;
    shop("explain", "", &log)
        .exits(3)
        .prints("line 10, of till: the command `Clear Queue`");
    shop("explain --format patch", "", &log)
        .exits(3)
        .tells("line 10");
    shop("explain", "", &command).exits(3);
    let answer = shop("simulate --expect allow --format json", "", &log)
        .exits(3)
        .json();
    assert_eq!(answer["unread"][0]["line"], 10);
}

#[test]
fn a_blocked_channel_is_not_judged_at_the_password_gate() {
    let fields = [
        ("Connection Name", "192.0.2.1(4711)"),
        ("Channel Name", "APP"),
        ("Client User Id", "till"),
    ];
    let log = event(2577, "Channel Blocked Noaccess", &fields);
    let required = "ALTER AUTHINFO(SYSTEM.DEFAULT.AUTHINFO.IDPWOS) AUTHTYPE(IDPWOS) CHCKCLNT(REQUIRED)\nREFRESH SECURITY\n";
    shop("explain", required, &log)
        .exits(3)
        .prints("none in the files does");
    let blocked =
        format!("{required}SET CHLAUTH(APP) TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)\n");
    shop("explain", &blocked, &log).exits(1);
}

#[test]
fn a_record_of_another_queue_manager_is_set_aside() {
    let log = open_event("SALES", "0x00000010").replace(": QA", ": QB");
    shop("explain", "", &log)
        .exits(2)
        .tells("1 record about another queue manager");
}

#[test]
fn a_handle_is_known_in_later_records_of_its_own_connection() {
    let open = "OPEN|Object_type: MQOT_Q|Object_name: 'ENTRY'|Hobj: 2|Open_options: 16|Resolved_Q_Name: 'SALES'";
    let put = "PUT|Hobj: 2|Resolved_Q_Name: 'SALES'";
    let of = |pid: u32, call| trace(&format!("UserId: 'till'|ApplicationPid: {pid}"), &[call]);
    let connect = "allow till connect QA x2";
    assert_eq!(
        simulated(&(of(1, open) + &of(1, put))),
        [connect, "allow till put ENTRY x1"]
    );
    assert_eq!(
        simulated(&(of(1, open) + &of(2, "PUT|Hobj: 2"))),
        [connect, "allow till put ENTRY x1", "unknown till put x1"]
    );
}

#[test]
fn dynamic_queues_count_as_one_use_of_the_model() {
    let open = |number| {
        format!(
            "OPEN|Object_type: MQOT_Q|Object_name: 'AMQ.{number:016X}'|Open_options: 4|Dynamic_Q_name: 'AMQ.*'"
        )
    };
    let log = trace("UserId: 'till'", &[&open(1), &open(2)]);
    assert_eq!(
        simulated(&log),
        ["allow till connect QA x1", "allow till get REPLY x2"]
    );
}

#[test]
fn a_call_may_need_more_than_its_own_object() {
    let calls = [
        "OPEN|Object_type: MQOT_Q|Object_name: 'SALES'|Hobj: 2|Open_options: 1",
        "SUB|Hobj: 2|MQIACF_SUB_OPTIONS: 2|Object_name: 'OFFERS'|Object_string: 'a'|Reason Code: 2035",
        "PUT1|Object_type: MQOT_Q|Object_name: 'ENTRY'|Put Options: 4096|Alternate_userid: 'ann'|Reason Code: 2035",
    ];
    let ran = shop("explain", "", &trace("UserId: 'till'", &calls)).exits(1);
    ran.prints("till may not put to queue SALES")
        .prints("ENTRY for ann");
}

#[test]
fn an_id_that_the_files_would_replace_is_not_trusted() {
    let of = |channel| {
        trace(
            &format!("UserId: 'desk'|Channel Name: '{channel}'"),
            &["CONNX"],
        )
    };
    shop("simulate", "", &of("APP")).exits(1);
    shop("simulate", "", &of("FIXED"))
        .exits(3)
        .prints("run channel FIXED as till");
}

#[test]
fn displays_are_joined_in_any_order() {
    let handle = "AMQ8276I: Display Connection details.\n CONN(A1) TYPE(HANDLE)\n\n OBJNAME(OUT) OBJTYPE(QUEUE)\n OPENOPTS(MQOO_OUT\nPUT)\n";
    let conn = "AMQ8276I: Display Connection details.\n CONN(A1) TYPE(CONN) USERID(desk) CHANNEL(APP) CONNAME(192.0.2.1)\n";
    let status = "AMQ8417I: Display Channel Status details.\n CHANNEL(APP) CONNAME(192.0.2.1(99)) CURRENT MCAUSER(till)\n";
    for log in [[handle, conn, status], [status, conn, handle]] {
        assert_eq!(
            simulated(&log.concat()),
            ["allow till connect QA x2", "allow till put FAR x1"]
        );
    }
    assert_eq!(simulated(handle), ["unknown x1"]);
}

#[test]
fn an_array_on_one_line_may_be_of_any_length() {
    let text = text_of(&repository().join("samples/evidence/amqsevt.json"));
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
    let log = serde_json::to_string(&vec![values.next().unwrap().unwrap(); 3000]).unwrap();
    assert!(log.len() > 1 << 20);
    let line = format!("explain {DEPOT} --log - --format json");
    assert_eq!(
        rows(&run_in(repository(), &line, &log).json()),
        ["deny picksvc put SHIP.IN x3000"]
    );
}

#[test]
fn a_redacted_answer_holds_no_name_or_program_of_the_evidence() {
    let policy = "-f samples/evidence/policy.mqsc --no-groups";
    let names = [
        "svc",
        "picker",
        "shipper",
        "qscan",
        "loader",
        "depot",
        "stock",
        "pick.",
        "ship.",
        "ops7",
        "198.51.100.7",
        "amqsevt.",
    ];
    for file in [
        "amqsevt.txt",
        "amqsevt.json",
        "activity-verbose.txt",
        "passwords.LOG",
    ] {
        for format in ["text", "json"] {
            let line = format!(
                "explain {policy} --log samples/evidence/{file} --redact=all --format {format}"
            );
            let ran = authz(&line).exits(1);
            let all = (ran.stdout + &ran.stderr).to_lowercase();
            assert_eq!(
                names.iter().find(|name| all.contains(**name)),
                None,
                "{all}"
            );
        }
    }
}

#[test]
fn a_log_record_of_acf2_is_a_use() {
    let record = text_of(&repository().join("samples/logs/acf2.log"));
    let folder = Folder::with(&[(
        "a.acf2",
        "$KEY(MQP1) TYPE(MQQ)\n LEDGER.- UID(FINBAT) LOG\n",
    )]);
    let line = "simulate -f a.acf2 --log - --format json";
    let ran = run_in(
        folder.path(),
        line,
        &record.replace("*VIO", " LOG").repeat(2),
    );
    let results = &ran.exits(0).json()["results"];
    assert_eq!(
        rows(results),
        ["allow PAYB01 update MQP1.LEDGER.ARCHIVE x2"]
    );
    assert_eq!(results[0]["request"]["uid"], "FINBATPAYB01");
    // The time and the job are read alike for both kinds of record.
    let refusal = &run_in(folder.path(), &line.replace("simulate", "explain"), &record).json()[0];
    assert_eq!(refusal["first"], "2026-03-16T02:10:00");
    assert_eq!(refusal["programs"][0], "LEDGER1");
}

fn sample(name: &str) -> String {
    std::fs::read_to_string(repository().join("samples/evidence").join(name)).unwrap()
}

fn depot(command: &str, log: &str) -> Ran {
    run_in(repository(), &format!("{command} {DEPOT} --log -"), log)
}

fn prefixed(prefix: &str, text: &str) -> String {
    String::from_iter(text.lines().map(|line| format!("{prefix}{line}\n")))
}

#[test]
fn the_way_that_evidence_was_saved_makes_no_difference() {
    let read = |log: &str| rows(&depot("simulate --format json", log).json()["results"]);
    for name in [
        "amqsevt.txt",
        "amqsevt.json",
        "activity-verbose.txt",
        "activity-summary.txt",
        "display-conn.txt",
        "passwords.LOG",
    ] {
        let text = sample(name);
        let meant = read(&text);
        for saved in [
            prefixed("2026-03-02T10:00:00.123456789Z ", &text),
            prefixed("mq-1  | 2026-03-02T10:00:00Z ", &text),
            prefixed("Mar  2 10:00:00 host1 mq[12]: ", &text),
            format!("From Monday\n\u{feff}{text}"),
            text.replace("  ", "\t"),
            text.replace("(PICK.IN)", "(PICK.IN      )"),
            text.replace("details.\n", "details. "),
        ] {
            assert_eq!(read(&saved), meant, "{saved}");
        }
    }
    let joined = "2026-03-02T10:00:00Z\tEntity 'till' has insufficient authority to access object A [queue].";
    assert!(shop("explain", "", joined).stdout.contains("till"));
    let passwords = sample("passwords.LOG");
    assert_eq!(read(&prefixed("a.LOG: ", &passwords)), read(&passwords));
}

#[test]
fn a_piece_of_a_record_is_unread() {
    for piece in [
        "x: Reason : Not Authorized [2035]\n",
        "  Queue Name : SALES\n  User Identifier : till\n",
        "x: MonitoringType: MQI Activity Trace\n",
        "   MCAUSER(till) STATUS(RUNNING)\n   SUBSTATE(RECEIVE)\n",
        "   EXTCONN(414D) TYPE(CONN) USERID(till)\n",
        "AMQ8276I: Display Connection details.\n CONN(1) TYPE(*) USERID(till)\n\n OBJN",
    ] {
        assert_eq!(simulated(piece), ["unknown x1"], "{piece}");
    }
}

#[test]
fn a_file_in_two_encodings_is_an_error() {
    let event = open_event("SALES", "0x00000010");
    let wide = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let (marked, narrow) = (wide(&format!("\u{feff}{event}")), event.as_bytes());
    let folder = Folder::with(&[("a.mqsc", SHOP)]);
    for (log, exit) in [
        ([narrow, &marked].concat(), 2),
        ([&marked, narrow].concat(), 2),
        (wide(&event), 2),
        (
            [&marked[..], &marked, &wide(&"\u{2550}".repeat(80))].concat(),
            1,
        ),
        ([&[0; 99], &b"\n"[..], narrow].concat(), 1),
    ] {
        std::fs::write(folder.path().join("log"), log).unwrap();
        let ran = run_in(folder.path(), "explain -f a.mqsc --no-groups --log log", "");
        assert_eq!(ran.stderr.contains("in one encoding"), exit == 2);
        ran.exits(exit);
    }
}

#[test]
fn a_file_without_a_record_is_named_among_several() {
    let display = "AMQ8276I: Display Connection details.\n CONN(1) TYPE(*) USERID(till)\n";
    let files = [
        ("a.mqsc", SHOP),
        ("a", display),
        ("b", display),
        ("c", "Hello\n"),
    ];
    let line = "unused -f a.mqsc --no-groups --log a --log b --log c";
    let notes = run_in(Folder::with(&files).path(), line, "").stderr;
    assert!(
        notes.contains("found in `c`") && !notes.contains("`b`"),
        "{notes}"
    );
}

#[test]
fn a_traced_connect_may_have_failed_for_its_password() {
    let calls = ["CONNX|Reason Code: 2035", "CONNX|Reason Code: 2063"];
    let log = trace("UserId: 'desk'", &calls);
    let ran = shop("explain --format patch", "", &log);
    assert_eq!(ran.stdout, "");
    assert!(
        ran.stderr
            .contains("a failed password gives MQCONN the same 2035")
    );
    assert!(ran.stderr.contains("1 record about a call that failed"));
}

#[test]
fn a_piece_of_an_acf2_record_is_unread_and_renames_no_other() {
    let log = "RMQQ-MQP1.I *VIO RMQQ-MQP1\nFINKIM TERM1 SYSA ACF9CAUT NO-RULE - DIRECTRY UPDT\n\
        24.074 03/14 09.30 JOB1 KIM\nRESOURCE NAME: MQP1.IN\nRESOURCE NAME: MQP1.OUT\n\
        ACF04056 ACCESS TO RESOURCE MQP1.PA";
    let line = "explain -f samples/acf2/mqp1 --format json --log -";
    let answers = run_in(repository(), line, log).json();
    let names = Vec::from_iter(list(&answers).map(|it| it["request"]["name"].as_str()));
    assert_eq!(names, [Some("MQP1.IN"), None, None]);
}
