//! Baselines and ignore comments go by the statements that the readers found.

use serde_json::Value;

use crate::support::{Folder, list, repository, run_in};

/// The texts under which a new baseline holds the findings of `rule`.
fn accepted(name: &str, text: &str, rule: &str) -> Vec<String> {
    let folder = Folder::with(&[(name, text)]);
    folder
        .authz(&format!(
            "lint -f {name} --baseline b.json --write-baseline"
        ))
        .exits(0);
    let saved = std::fs::read(folder.path().join("b.json")).unwrap();
    let saved: Value = serde_json::from_slice(&saved).unwrap();
    let findings = list(&saved["findings"]);
    findings
        .filter(|finding| finding["rule"] == rule)
        .map(|finding| finding["statement"].as_str().unwrap().to_owned())
        .collect()
}

/// The lines on which `rule` is reported. No comment may be idle.
fn reported(name: &str, text: &str, rule: &str) -> Vec<u64> {
    let ran = Folder::with(&[(name, text)]).authz(&format!("lint -f {name} --format json"));
    assert!(!ran.stdout.contains("unused-ignore"), "{ran:?}");
    let report = ran.json();
    let findings = list(&report["findings"]);
    findings
        .filter(|finding| finding["rule"] == rule)
        .map(|finding| finding["line"].as_u64().unwrap())
        .collect()
}

#[test]
fn a_refused_statement_is_known_by_all_its_lines_in_every_language() {
    for (name, before, statement, after) in [
        (
            "a.mqsc",
            "",
            "SET AUTHREC PROFILE('A') OBJ-\nTYPE(QUEUE) GROUP('a') AUTHADD(GTE)",
            "",
        ),
        (
            "a.sh",
            "runmqsc QM1 <<EOF\n",
            "DEFINE QLOCAL(A) DESCR('a-\nb') PUT(",
            "EOF\n",
        ),
        ("a.sh", "cd /tmp\n", "setmqaut -t qmgr -g 'a\nb' (", ""),
        (
            "a.bat",
            "@echo off\nif 1==1 (\n",
            "setmqaut -t q -n A -g a +pt",
            ")\n",
        ),
        (
            "a.txt",
            "",
            "profile: A\nobject type: queue\nentity: a\nentity type: group\nauthority: put\n gte",
            "",
        ),
        (
            "a.acf2",
            "SET RESOURCE(MQQ)\n",
            "RECKEY MQP1 ADD(A UID(X)-\n SERVICE(REED) ALLOW)",
            "",
        ),
        (
            "a.racf",
            "",
            "PERMIT MQP1.A CLASS(MQQUEUE)-\n ID(A) ACCESS(WRITE)",
            "",
        ),
        ("a.acl", "", "group g a@Q\\\n\n b@Q,", "acl deny all all\n"),
    ] {
        let text = format!("{before}{statement}\n{after}");
        let words: Vec<_> = statement.split_whitespace().collect();
        assert_eq!(
            accepted(name, &text, "refused-statement"),
            [words.join(" ")]
        );
    }
}

#[test]
fn a_baseline_leaves_out_the_comments_within_a_command() {
    let dump = "DEFINE TOPIC(T) +\n*  ALTTIME(10.00.00) +\n   TOPICSTR(price)\n";
    assert_eq!(
        accepted("a.mqsc", dump, "unquoted-lower-case"),
        ["DEFINE TOPIC(T) TOPICSTR(price)"]
    );
}

#[test]
fn a_stored_baseline_that_went_by_continuation_marks_still_matches() {
    let folder = repository().join("tests/formats/v1-continued");
    let lint = "lint grants.mqsc setup.sh --baseline baseline.json --format json";
    let report = run_in(&folder, lint, "").exits(0).json();
    assert_eq!(report["findings"], serde_json::json!([]));
    assert_eq!(report["in_baseline"], 5);

    let read = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    for (name, rule) in [
        ("grants.mqsc", "unquoted-lower-case"),
        ("setup.sh", "public-grant"),
    ] {
        for text in accepted(name, &read(name), rule) {
            assert!(!read("baseline.json").contains(&format!("\"{text}\"")));
        }
    }
}

#[test]
fn a_comment_above_a_statement_reaches_its_last_line_and_no_further() {
    let text = "runmqsc QM1 <<EOF\n* authz: ignore unquoted-lower-case it is meant\n\
        DEFINE TOPIC(A) +\n* why\n TOPICSTR(a)\nDEFINE TOPIC(B) TOPICSTR(b)\nEOF\n";
    assert_eq!(reported("a.sh", text, "unquoted-lower-case"), [6]);
    let nested = "# authz: ignore unquoted-lower-case it is meant\n\
        echo 'DEFINE TOPIC(A) TOPICSTR(a)\nDEFINE TOPIC(B) TOPICSTR(b)' | runmqsc QM1\n";
    assert_eq!(reported("a.sh", nested, "unquoted-lower-case"), [3]);
}

#[test]
fn a_comment_reaches_every_line_that_continuation_marks_join() {
    let grant = |queue| format!("setmqaut -m QM1 -t queue -n {queue} -g nobody +put");
    let (a, b, c) = (grant("A"), grant("B"), grant("C"));
    let chain = format!("# authz: ignore public-grant a demo\n{a} && \\\n{b}\n{c}\n");
    assert_eq!(reported("a.sh", &chain, "public-grant"), [4]);
    let within =
        "DEFINE TOPIC(A) +\n* authz: ignore unquoted-lower-case it is meant\n TOPICSTR(a)\n";
    assert!(reported("a.mqsc", within, "unquoted-lower-case").is_empty());
}
