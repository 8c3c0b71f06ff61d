//! From a log to a patch.

use serde_json::Value;

use crate::support::{Folder, authz, extents, list, repository, run_in};

/// Each sample policy, with its other flags and its log.
const TICKETS: [(&str, &str, &str); 4] = [
    ("mq/qm1", "--members members.txt", "AMQERR01.LOG"),
    ("acf2/mqp1", "", "acf2.log"),
    ("racf/mqp1", "", "racf.log"),
    ("qpid/broker.acl", "", "qpidd.log"),
];

/// A sample twice, as `old` and `new`, with the files that go with it.
fn copies(sample: &str, log: &str) -> Folder {
    let (samples, folder) = (repository().join("samples"), Folder::with(&[]));
    for entry in ignore::Walk::new(samples.join(sample))
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file())
    {
        for side in ["old", "new"] {
            folder.write(
                &format!("{side}/{}", entry.file_name().display()),
                std::fs::read(entry.path()).unwrap(),
            );
        }
    }
    folder.write(
        "log",
        std::fs::read(samples.join("logs").join(log)).unwrap(),
    );
    folder.write(
        "members.txt",
        std::fs::read(samples.join("mq/members.txt")).unwrap(),
    );
    folder
}

#[test]
fn one_patch_mends_every_refusal_in_a_log() {
    for (sample, flags, log) in TICKETS {
        let folder = copies(sample, log);
        let replay = |command| folder.authz(&format!("{command} -f new {flags} --log log"));
        replay("simulate").exits(0);
        let patch = replay("explain --format patch").exits(1).stdout;
        folder.git_apply(&patch).exits(0);
        replay("simulate --expect allow").exits(0);
        replay("explain")
            .exits(0)
            .prints("The log says deny, but the files say allow");
    }
}

#[test]
fn a_patch_flips_its_request_and_changes_only_what_it_reports() {
    let requests = [
        vec![
            "-u dave get queue ORDERS.NEW",
            "-u carol pub topic shop/orders/eu",
            "-u carol sub topic shop/orders",
            "-u paysvc get queue PAY.IN",
        ],
        vec![
            "--uid OPSMQAX put queue PAY.REQUEST",
            "--uid OPSMQAX sub topic rates/bonds",
            "--uid FINBATX sub topic rates/fx",
            "--uid OPSX crt queue A",
        ],
        vec![
            "-u AUDIT1 put queue LEDGER.POST",
            "-u PAYB01 sub topic rates",
            "-u PAYB01 put queue PAY.REQUEST",
            "-u AUDIT1 setall queue A",
        ],
        vec![
            "-u web1@SHOP consume queue billing.x",
            "-u invoicer@SHOP consume queue billing.x",
            "-u web1@SHOP --host 10.9.9.9 create connection",
        ],
    ];
    for ((sample, flags, log), requests) in TICKETS.into_iter().zip(requests) {
        for request in requests {
            let folder = copies(sample, log);
            let check = || {
                folder
                    .authz(&format!("check --strict -f new {flags} {request}"))
                    .code
            };
            let before = check();
            let wanted = ["deny", "allow"][usize::try_from(before).unwrap()];
            let answer = folder
                .authz(&format!(
                    "explain -f new {flags} {request} --expect {wanted} --format json"
                ))
                .json();
            let patch = answer["fix"]["patch"]
                .as_str()
                .unwrap_or_else(|| panic!("{request}: {}", answer["no_fix"]));
            folder.git_apply(patch).exits(0);
            assert_eq!(check(), 1 - before, "{request}");
            let diff = folder
                .authz(&format!("diff old new {flags} --format json"))
                .exits(1)
                .json();
            assert_eq!(extents(&diff), extents(&answer["fix"]), "{request}");
        }
    }
}

#[test]
fn equal_refusals_count_once_and_the_most_frequent_comes_first() {
    let record = |queue| {
        format!(
            "> AMQ8077W: Entity 'bob' has insufficient authority to access object {queue}\n> [queue]. The following requested permissions are unauthorized: get\n"
        )
    };
    let log = ["SYSTEM.A", "SYSTEM.B", "SYSTEM.B"].map(record).concat();
    let entries = run_in(
        repository(),
        "explain -f samples/mq/queues.sh -g apps --log - --format json",
        &log,
    )
    .exits(1)
    .json();
    let counts: Vec<_> = list(&entries)
        .map(|entry| format!("{} {}", entry["request"]["name"], entry["count"]))
        .collect();
    assert_eq!(counts, ["\"SYSTEM.B\" 2", "\"SYSTEM.A\" 1"]);
}

#[test]
fn a_log_without_records_or_of_another_product_says_so() {
    let explain = |log| {
        authz(&format!("explain -f samples/mq/queues.sh --log {log}"))
            .exits(2)
            .stderr
    };
    assert!(explain("Cargo.toml").contains("holds no record of a refusal"));
    assert!(explain("samples/logs/racf.log").contains("holds records of RACF"));
}

#[test]
fn the_next_failures_are_named_and_leave_the_exit_code_alone() {
    let folder = Folder::with(&[("a.sh", "setmqaut -t q -n A -g apps +put\n")]);
    let answer = folder
        .authz("explain -f a.sh -g apps put queue A --format json")
        .exits(0)
        .json();
    let next: Vec<_> = list(&answer["related"])
        .map(|related| {
            format!(
                "{} {}",
                related["request"]["action"], related["request"]["type"]
            )
        })
        .collect();
    assert!(
        next.contains(&"\"connect\" \"qmgr\"".to_owned())
            && next.contains(&"\"inq\" \"queue\"".to_owned()),
        "{next:?}"
    );
}

/// The entries that `explain --log` makes of a log.
fn replayed(files: &[(&str, &str)], log: &str, flags: &str) -> Vec<Value> {
    let names: Vec<String> = files.iter().map(|(name, _)| format!("-f {name}")).collect();
    let line = format!("explain {} --log - --format json {flags}", names.join(" "));
    run_in(Folder::with(files).path(), &line, log)
        .json()
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn a_violation_that_a_parent_topic_overcomes_gets_no_fix() {
    let racf = "RDEFINE MXTOPIC MQP1.SUBSCRIBE.PRICE UACC(ALTER)\nRDEFINE MXTOPIC MQP1.SUBSCRIBE.FRUIT UACC(NONE)\n";
    let log = "ICH408I USER(PAYB01  ) GROUP(PAYGRP  )\n  MQP1.SUBSCRIBE.FRUIT CL(MXTOPIC )\n  INSUFFICIENT ACCESS AUTHORITY\n  ACCESS INTENT(ALTER )  ACCESS ALLOWED(NONE   )\n";
    for (string, is_harmless) in [("Price/Fruit", true), ("Fruit", false)] {
        let topics = format!(
            "DEFINE TOPIC(PRICE) TOPICSTR('Price')\nDEFINE TOPIC(FRUIT) TOPICSTR('{string}')\n"
        );
        let entry = &replayed(&[("t.mqsc", &topics), ("a.racf", racf)], log, "")[0];
        assert_eq!(
            entry["remarks"].to_string().contains("further up"),
            is_harmless,
            "{entry}"
        );
        assert_eq!(entry["fix"].is_null(), is_harmless, "{entry}");
    }
}

#[test]
fn a_qpid_record_is_not_completed_by_guessing() {
    let by_properties = [(
        "a.acl",
        "acl deny-log all create queue durable=true\nacl allow all all\n",
    )];
    let entry = &replayed(
        &by_properties,
        "ACL Deny id:ana@QPID action:create ObjectType:queue Name:pay\n",
        "",
    )[0];
    assert_eq!(entry["decision"], "unknown");
    assert!(entry["reason"].to_string().contains("a.acl:1"));
    let (closed, log) = (
        [("a.acl", "acl deny all all\n")],
        "Error on attach: ana@QPID cannot publish to queue jobs (/a.cpp:1)\n",
    );
    assert_eq!(replayed(&closed, log, "")[0]["decision"], "unknown");
    assert_eq!(
        replayed(&closed, log, "--set amqp=1.0")[0]["decision"],
        "deny"
    );
}

#[test]
fn a_channel_record_is_answered_by_its_own_gate() {
    let files = [(
        "a.mqsc",
        "DEFINE CHANNEL(A) CHLTYPE(SVRCONN)\nSET CHLAUTH('*') TYPE(BLOCKADDR) ADDRLIST('192.0.2.*')\n",
    )];
    let by_address = "AMQ9782E: Remote connection blocked.\nEXPLANATION:\nA connection from IP address '192.0.2.10' was blocked because it matched the blocking rule '192.0.2.*'.\n";
    let entry = &replayed(&files, by_address, "")[0];
    assert_eq!(
        (&entry["decision"], &entry["rule"]["line"]),
        (&"deny".into(), &2.into())
    );
    let by_user = "AMQ9776E: Channel was blocked by userid\nEXPLANATION:\nThe inbound channel 'A' was blocked from address '10.0.0.1' because the active values of the channel were mapped to a userid which should be blocked. The active values of the channel were 'MCAUSER(ann) CLNTUSER(ann)'.\n";
    let entry = &replayed(&files, by_user, "")[0];
    assert!(
        entry["reason"].to_string().contains("BLOCKUSER") && entry["fix"].is_null(),
        "{entry}"
    );
}

#[test]
fn interleaved_pairs_count_once_and_an_apostrophe_is_part_of_a_name() {
    let files = [("a.mqsc", "DEFINE QLOCAL(Q)\n")];
    let refused = |user| {
        format!(
            "AMQ8077W: Entity '{user}' has insufficient authority to access object QM1 [qmgr].\nEXPLANATION:\nThe following requested permissions are unauthorized: connect\n"
        )
    };
    let failed =
        |user| format!("AMQ9557E: Queue Manager User ID initialization failed for '{user}'.\n");
    let log = refused("bob") + &refused("al") + &failed("bob") + &failed("al");
    let counts: Vec<_> = replayed(&files, &log, "")
        .iter()
        .map(|entry| entry["count"].clone())
        .collect();
    assert_eq!(counts, [1, 1]);
    let log = "AMQ8009W: Entity 'bob' has insufficient authority to access topic string 'Price/Men's wear'.\n";
    assert_eq!(
        replayed(&files, log, "")[0]["request"]["name"],
        "Price/Men's wear"
    );
}

#[test]
fn a_fix_says_what_a_live_queue_manager_adds_to_it() {
    let folder = Folder::with(&[(
        "a.mqsc",
        "SET AUTHREC PROFILE('Q') OBJTYPE(QUEUE) GROUP('a') AUTHADD(PUT)\n",
    )]);
    let fix = |line| {
        folder
            .authz(&format!("explain -f a.mqsc --format json {line}"))
            .json()["fix"]
            .clone()
    };
    assert!(
        fix("-u ann --no-groups get queue Q")["caveats"]
            .to_string()
            .contains("primary group of ann")
    );
    assert_eq!(fix("-g a get queue Q")["caveats"].to_string(), "[]");
    assert!(
        fix("-g a put queue Q --expect deny")["summary"]
            .to_string()
            .contains("DELETE AUTHREC PROFILE('Q')")
    );
}
