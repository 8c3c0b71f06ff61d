//! What `explain` shows a person: tables, rule texts, deliberate denials and assumptions.

use crate::support::{Folder, authz, list};

fn explain(file: &str, text: &str, request: &str) -> serde_json::Value {
    let folder = Folder::with(&[(file, text)]);
    (folder.authz(&format!("explain -f {file} {request} --format json"))).json()
}

fn assumes(answer: &serde_json::Value, words: &str) -> bool {
    list(&answer["assumptions"]).any(|text| text.as_str().unwrap().contains(words))
}

#[test]
fn a_rule_stands_once_and_whole_below_tables_that_fit() {
    let rule = format!(
        "SET CHLAUTH('APP') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(CHANNEL) CHCKCLNT(REQUIRED) DESCR('a  b') CUSTOM('{}')",
        " ".repeat(120)
    );
    let continued = rule.replace(" USERSRC", " +\n    USERSRC");
    let name = "A.LONG.NAME.FOR.A.FILE.OF.CHANNEL.RECORDS.mqsc";
    let folder = Folder::with(&[(name, &continued)]);
    let ran = folder.authz(&format!(
        "explain -f {name} -u ann --no-groups --host 10.0.0.1 connect channel APP"
    ));
    let text = ran.exits(1).stdout;
    assert_eq!(text.matches("SET CHLAUTH").count(), 1, "{text}");
    assert!(text.contains(&format!("\n  {name}:1  {rule}\n")), "{text}");
    let (tables, _) = text.split_once("SET CHLAUTH").unwrap();
    assert!(tables.lines().all(|line| line.len() <= 100), "{text}");
    assert_eq!(tables.matches(&format!("{name}:1\n")).count(), 2, "{text}");
}

#[test]
fn a_denial_that_was_written_is_called_that_and_one_that_was_not_is_not() {
    const RACF: &str = "RDEFINE MQQUEUE MQP1.A UACC(NONE)\nPERMIT MQP1.A CLASS(MQQUEUE) ID(ANN) ACCESS(NONE)\n\
        PERMIT MQP1.A CLASS(MQQUEUE) ID(BOB) ACCESS(READ)\n";
    const ACF2: &str =
        "$KEY(MQP1) TYPE(MQQ)\n A UID(ANN) PREVENT\n B UID(ANN)\n - UID(*) PREVENT\n";
    const OAM: &str = "setmqaut -m Q -t queue -n '**' -g apps +put +get\nsetmqaut -m Q -t queue -n A -g apps +none\n\
        setmqaut -m Q -t queue -n B -g apps +get\nsetmqaut -m Q -t queue -n C -g apps +all -put\n";
    const QPID: &str = "acl deny a@Q consume queue name=x\nacl deny a@Q create connection host=all\nacl deny all all\n";
    const CHANNELS: &str = "SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)\n\
        SET CHLAUTH(C) TYPE(USERMAP) CLNTUSER('ann') USERSRC(NOACCESS)\n";
    let (aimed, catch_all) = (Some("Find out why"), Some("catch-all"));
    for (file, text, request, expected) in [
        ("a.racf", RACF, "-u ANN --no-groups put queue A", aimed),
        ("a.racf", RACF, "-u BOB --no-groups put queue A", None),
        ("a.racf", RACF, "-u CID --no-groups put queue A", None),
        ("a.acf2", ACF2, "-u ANN put queue A", aimed),
        ("a.acf2", ACF2, "-u ANN put queue B", None),
        ("a.acf2", ACF2, "-u BOB put queue A", catch_all),
        ("a.sh", OAM, "-g apps put queue A", aimed),
        ("a.sh", OAM, "-g apps put queue B", None),
        ("a.sh", OAM, "-g apps put queue C", aimed),
        ("a.acl", QPID, "-u a@Q consume queue x", aimed),
        (
            "a.acl",
            QPID,
            "-u a@Q --host 10.0.0.1 create connection",
            aimed,
        ),
        ("a.acl", QPID, "-u b@Q consume queue x", None),
        (
            "a.mqsc",
            CHANNELS,
            "-u ann --host 10.0.0.1 connect channel C",
            aimed,
        ),
        (
            "a.mqsc",
            CHANNELS,
            "-u bob --host 10.0.0.1 connect channel C",
            catch_all,
        ),
    ] {
        let answer = explain(file, text, request);
        assert_eq!(answer["decision"], "deny", "{file} {request}");
        match (answer["on_purpose"].as_str(), expected) {
            (Some(said), Some(words)) => assert!(said.contains(words), "{request}: {said}"),
            (said, expected) => assert_eq!(said, expected, "{file} {request}"),
        }
    }
    let overridden = authz("explain -f samples/mq/topics.mqsc -g analysts sub topic Price/Fruit");
    assert!(!overridden.exits(0).stdout.contains("on purpose"));
}

#[test]
fn a_deliberate_denial_is_named_before_its_fix() {
    for format in ["text", "markdown", "patch"] {
        let ran = authz(&format!(
            "explain -f samples/qpid/broker.acl -u invoicer@SHOP consume queue billing.refunds --format {format}"
        ));
        let text = if format == "patch" {
            ran.stderr
        } else {
            ran.stdout
        };
        let (before, _) = text.split_once("Fix:").unwrap();
        assert!(before.contains("Denied on purpose"), "{text}");
    }
}

#[test]
fn an_assumption_is_listed_only_where_it_could_change_the_verdict() {
    const ACF2: &str =
        "$KEY(MQP1) TYPE(MQQ)\n A UID(FIN) ALLOW\n B UID(*) ALLOW\n C UID(FIN) PREVENT\n";
    const QPID: &str = "acl allow ann@QPID consume queue\nacl allow all access queue name=x durable=true\n\
        acl allow all access queue name=y durable=true\nacl allow all access queue name=y\n";
    const OAM: &str = "setmqaut -m Q -t queue -n A -p web +put\n";
    for (file, text, words, bearing, idle) in [
        (
            "a.acf2",
            ACF2,
            "UID string",
            "-u ANN put queue A",
            "-u ANN put queue B",
        ),
        (
            "a.acf2",
            ACF2,
            "UID string",
            "-u FIN1 put queue A",
            "-u ANN put queue C",
        ),
        (
            "a.acf2",
            ACF2,
            "is MQP1",
            "-u ANN put queue B",
            "-u ANN put queue C",
        ),
        (
            "a.acl",
            QPID,
            "as typed",
            "-u ann consume queue q",
            "-u bob consume queue q",
        ),
        (
            "a.acl",
            QPID,
            "0-10",
            "-u a@Q access queue x",
            "-u a@Q access queue y",
        ),
        (
            "a.sh",
            OAM,
            "primary group",
            "-u ann -g apps put queue A",
            "-u ann -g '' put queue A",
        ),
    ] {
        assert!(assumes(&explain(file, text, bearing), words), "{bearing}");
        assert!(!assumes(&explain(file, text, idle), words), "{idle}");
    }
}

#[test]
fn a_rule_is_shown_without_the_sequence_numbers_of_its_cards() {
    let lines = [
        "$KEY(MQP1) TYPE(MQQ)",
        " PAY.- UID(FIN  A) -",
        "   SERVICE(READ) ALLOW",
    ];
    let cards = lines.map(|line| format!("{line:72}00000100\n")).concat();
    Folder::with(&[("a.acf2", &cards)])
        .authz("explain -f a.acf2 -u A --uid 'FIN  A' browse queue PAY.IN")
        .exits(0)
        .prints("  a.acf2:2  PAY.- UID(FIN  A) SERVICE(READ) ALLOW\n");
}

#[test]
fn an_entry_that_a_later_permit_deletes_is_named() {
    let commands = "RDEFINE MQQUEUE MQP1.A\nPERMIT MQP1.A CLASS(MQQUEUE) ID(ANN BOB) ACCESS(UPDATE)\n\
        PERMIT MQP1.A CLASS(MQQUEUE) ID(ANN) DELETE\n";
    let answer = |user| {
        explain(
            "a.racf",
            commands,
            &format!("-u {user} --no-groups put queue A"),
        )
    };
    let reason = |user| answer(user)["reason"].as_str().unwrap().to_owned();
    assert!(
        reason("ANN").contains("until a.racf:3"),
        "{}",
        reason("ANN")
    );
    assert!(
        reason("CID").starts_with("never granted"),
        "{}",
        reason("CID")
    );
}

#[test]
fn continued_lines_are_joined_as_their_reader_joins_them() {
    let mqsc = "SET AUTHREC PROFILE('PAY.IN+\n   BOUND') +\n* old\n  OBJTYPE(QUEUE) GROUP('ap-\nps') AUTH+\n   ADD(GET)\n";
    let shell = "setmqaut -m QM1 -t queue \\\n    -n PAY.IN\\\nBOUND -g apps +get\n";
    for (name, text, joined) in [
        (
            "a.mqsc",
            mqsc,
            "SET AUTHREC PROFILE('PAY.INBOUND') OBJTYPE(QUEUE) GROUP('apps') AUTHADD(GET)",
        ),
        (
            "a.sh",
            shell,
            "setmqaut -m QM1 -t queue -n PAY.INBOUND -g apps +get",
        ),
    ] {
        Folder::with(&[(name, text)])
            .authz(&format!("explain -f {name} -g apps get queue PAY.INBOUND"))
            .exits(0)
            .prints(&format!("  {name}:1  {joined}\n"));
    }
}
