//! `audit`, on each system and in each format.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{Folder, authz, list, run_in};

const SENDER: &str = "ALTER QMGR CHLAUTH(DISABLED) CONNAUTH(' ')\n\
    DEFINE QLOCAL(QMB) USAGE(XMITQ)\n\
    DEFINE QREMOTE(COMMANDS) RNAME(SYSTEM.ADMIN.COMMAND.QUEUE) RQMNAME(QMB)\n\
    DEFINE CHANNEL(QMA.QMB) CHLTYPE(SDR) CONNAME('b') XMITQ(QMB)\n\
    SET AUTHREC OBJTYPE(QMGR) GROUP('bridge') AUTHADD(CONNECT,SETID)\n\
    SET AUTHREC PROFILE(COMMANDS) OBJTYPE(QUEUE) GROUP('bridge') AUTHADD(PUT,SETID)\n\
    SET AUTHREC PROFILE('PAY.**') OBJTYPE(QUEUE) GROUP('apps') AUTHADD(PUT)\n";
const RECEIVER: &str = "DEFINE CHANNEL(QMA.QMB) CHLTYPE(RCVR)\n\
    SET AUTHREC PROFILE('PAY.**') OBJTYPE(QUEUE) GROUP('apps') AUTHADD(PUT)\n";
const ESTATE: &str = "audit --estate dumps --members members.txt --date 2026-03-31";

fn estate() -> Folder {
    Folder::with(&[
        ("dumps/QMA.mqsc", SENDER),
        ("dumps/QMB.mqsc", RECEIVER),
        (
            "members.txt",
            "mqm:x:1:mqm\nbridge:x:2:alice\napps:x:3:bob\n",
        ),
    ])
}

fn review(name: &str, text: &str, flags: &str) -> Value {
    let ran =
        Folder::with(&[(name, text)]).authz(&format!("audit -f {name} {flags} --format json"));
    ran.exits(0).json()
}

#[track_caller]
fn rows_of<'a>(rows: &'a Value, subject: &str) -> Vec<&'a Value> {
    list(rows).filter(|row| row["subject"] == subject).collect()
}

fn administrators(review: &Value) -> Vec<String> {
    let words = |it: &Value| format!("{} {}", it["standing"], it["subject"]).replace('"', "");
    list(&review["administrators"]).map(words).collect()
}

#[test]
fn an_estate_has_its_indirect_administrators_and_its_dangerous_channel() {
    let review = estate().authz(&format!("{ESTATE} --format json")).json();
    let alice = rows_of(&review["administrators"], "alice")[0];
    assert_eq!(
        json!([alice["standing"], alice["from"], alice["qmgrs"]]),
        json!(["indirect", ["QMA"], ["QMB"]])
    );
    assert_eq!(alice["steps"][0]["rule"]["line"], 6);
    assert!(rows_of(&review["administrators"], "bob").is_empty());
    let link = list(&review["links"])
        .find(|it| it["from"] == "QMA")
        .unwrap();
    assert_eq!(
        json!([link["to"], link["runs_as"], link["administers"]]),
        json!(["QMB", ["mqm"], "allow"])
    );
    // What is the same on both is one row.
    let apps = rows_of(&review["access"], "apps");
    assert_eq!(apps.len(), 1);
    assert_eq!(list(&apps[0]["on"]).count(), 2);

    let one = estate()
        .authz(&format!("{ESTATE} -m QMB --format json"))
        .json();
    assert_eq!(one["qmgrs"], json!(["QMB"]));
    assert!(rows_of(&one["access"], "bridge").is_empty());
    assert_eq!(rows_of(&one["administrators"], "alice").len(), 1);
}

#[test]
fn what_was_not_read_is_named_and_makes_the_review_incomplete() {
    let folder = estate();
    folder.write("dumps/QMC.mqsc", "DEFINE QLOCAL(A) NOSUCH(1)\n");
    folder.write("dumps/README.md", "Dumps of March.\n");
    let ran = folder.authz(&format!("{ESTATE} --format json"));
    let review = ran.exits(3).tells("the review is incomplete").json();
    assert_eq!(review["complete"], false);
    assert_eq!(review["unusable"][0]["qmgr"], "QMC");
    assert_eq!(review["passed_over"], json!(["dumps/README.md"]));

    let review = authz("audit -f samples/deployed --format json")
        .exits(3)
        .json();
    assert_eq!(review["unread"][0]["file"], "samples/deployed/support.tf");
    let ran = folder.authz("audit -f dumps/QMC.mqsc").exits(2);
    assert_eq!(ran.stdout, "");
}

#[test]
fn a_digest_is_that_of_the_bytes_that_were_read() {
    let folder = Folder::with(&[("a.acl", "\u{feff}acl allow all all\n")]);
    let line = "audit -f a.acl --members - --format json";
    let review = run_in(folder.path(), line, "apps:x:1:bob\n")
        .exits(0)
        .json();
    // As `sha256sum` gives them.
    let expected = json!([
        {"file": "a.acl", "role": "policy", "bytes": 21, "sha256": "a4f72c3673302172780ea31cbdd1b702691c22d18e554aa55f6e9f7c4c519f7e"},
        {"file": "<stdin>", "role": "members", "bytes": 13, "sha256": "9b982fb8d6b4f8f2bd07ae145963173481f8a401259e2a500d4c32354df7209f"},
    ]);
    assert_eq!(review["files"], expected);
    assert_eq!(
        review["sha256"],
        "c0366d3b38881ced94b35a1def5e648ae3230d2d5cf48ea8ed580ab5c92be19c"
    );
}

#[test]
fn each_channel_says_what_a_caller_must_show_and_whom_it_runs_as() {
    let review = authz("audit -f samples/mq/channels.mqsc --format json").json();
    let way = |channel| list(&review["entrances"]).find(|it| it["names"] == json!([channel]));
    let web = way("WEB.SVRCONN").unwrap();
    assert_eq!(web["subjects"][0]["kind"], "everyone");
    assert_eq!(
        json!([web["conditions"], web["runs_as"]]),
        json!([["from 192.0.2.1-8"], "web"])
    );
    let operations = way("OPS.SVRCONN").unwrap();
    let subjects = Vec::from_iter(list(&operations["subjects"]).map(|it| &it["subject"]));
    assert_eq!(subjects, ["support", "depot", "till", "web"]);
    assert_eq!(operations["runs_as"], Value::Null);
}

#[test]
fn a_user_has_rows_where_two_groups_give_more_or_an_own_entry_gives_less() {
    let script = "setmqaut -m QM1 -t qmgr -g context +setall\n\
        setmqaut -m QM1 -t queue -n PAY.IN -g apps +put +setall\n";
    let members = "context:x:1:ann,cy\napps:x:2:ann,bob,cy\n";
    let folder = Folder::with(&[("qm1.sh", script), ("members.txt", members)]);
    let review = folder
        .authz("audit -f qm1.sh --members members.txt --format json")
        .json();
    assert_eq!(
        rows_of(&review["access"], "apps")[0]["actions"],
        json!(["put"])
    );
    assert!(rows_of(&review["access"], "bob").is_empty());
    for user in ["ann", "cy"] {
        assert!(list(&rows_of(&review["access"], user)[0]["actions"]).any(|it| it == "setall"));
    }

    let review = authz("audit -f samples/racf/mqp1 --format json")
        .exits(0)
        .json();
    let own = rows_of(&review["access"], "PAYB02")[0];
    assert_eq!(
        json!([own["allowed"], own["names"], own["actions"]]),
        json!([false, ["PAY.**"], ["get", "put"]])
    );
}

#[test]
fn a_dated_rule_counts_on_the_day_of_the_review() {
    let rules = "$KEY(MQP1) TYPE(MQQ)\n PAY.- UID(TEMP) UNTIL(03/31/26) ALLOW\n";
    let rows = |day| {
        let review = review("a.acf2", rules, &format!("--date {day}"));
        rows_of(&review["access"], "UID TEMP-").len()
    };
    assert_eq!([rows("2026-03-31"), rows("2026-04-01")], [1, 0]);
}

#[test]
fn each_system_names_its_administrators() {
    let of = |path| {
        administrators(
            &authz(&format!("audit -f samples/{path} --format json"))
                .exits(0)
                .json(),
        )
    };
    assert_eq!(of("racf/mqp1"), ["direct MQOPS", "direct OPER1"]);
    assert_eq!(
        of("acf2/mqp1"),
        ["direct UID OPSMQA-", "indirect UID STCMQ MQP1CHIN-"]
    );
    assert_eq!(
        of("qpid/broker.acl"),
        ["direct admins", "direct ines@SHOP", "direct tomas@SHOP"]
    );

    let reslevel = "ADDGROUP BATCH\nRDEFINE MQADMIN MQP1.RESLEVEL UACC(NONE)\n\
        PERMIT MQP1.RESLEVEL CLASS(MQADMIN) ID(BATCH) ACCESS(CONTROL)\n";
    let racf = review("a.racf", reslevel, "");
    assert_eq!(administrators(&racf), ["indirect BATCH"]);
    assert!(racf["unseen"].to_string().contains("SPECIAL"));
    let switched = review("a.racf", reslevel, "--set zos.switches=MQP1.NO.CMD.CHECKS");
    assert_eq!(administrators(&switched)[0], "direct everyone");
    let acf2 = review(
        "a.acf2",
        "$KEY(MQP1) TYPE(MQQ)\n - UID(*) PREVENT\n",
        "--set acf2.noncncl=STC1",
    );
    assert_eq!(administrators(&acf2), ["direct STC1"]);
}

#[test]
fn findings_are_those_of_lint_and_accepted_ones_stay_in_sight() {
    let old = "setmqaut -m QM1 -t qmgr -g ops +connect +altusr\n";
    let config = "version = 1\n[lint]\nbaseline = 'baseline.json'\n[lint.levels]\npublic-grant = 'error'\nidle-authority = 'off'\n";
    let folder = Folder::with(&[("qm1.sh", old), ("authz.toml", config)]);
    folder.authz("lint -f qm1.sh --write-baseline").exits(0);
    folder.write(
        "qm1.sh",
        format!("{old}setmqaut -m QM1 -t queue -n PAY.IN -g nobody +get\n"),
    );
    let review = folder
        .authz("audit -f qm1.sh --no-groups --format json")
        .json();
    let key =
        |it: &Value| json!([it["rule"], it["severity"], it["line"], it["message"]]).to_string();
    let with = |accepted: bool| {
        let found = list(&review["findings"]).filter(|it| it["accepted"] == accepted);
        BTreeMap::from_iter(found.map(|it| (key(it), it["rule"].clone())))
    };
    let linted = folder
        .authz("lint -f qm1.sh --no-groups --format json")
        .exits(1)
        .json();
    let linted =
        BTreeMap::from_iter(list(&linted["findings"]).map(|it| (key(it), it["rule"].clone())));
    assert_eq!(with(false), linted);
    assert_eq!(review["findings"][0]["severity"], "error");
    assert_eq!(
        Vec::from_iter(with(true).into_values()),
        ["administrative-authority"]
    );
    assert!(
        review["settings"]
            .to_string()
            .contains("idle-authority is switched off")
    );
}

fn texts<'a>(value: &'a Value, all: &mut Vec<&'a str>) {
    match value {
        Value::String(text) => all.push(text),
        Value::Array(items) => items.iter().for_each(|it| texts(it, all)),
        // Each format has words of its own for these.
        Value::Object(fields) => (fields.iter())
            .filter(|(key, _)| {
                !["kind", "standing", "administers", "severity"].contains(&key.as_str())
            })
            .for_each(|(_, it)| texts(it, all)),
        _ => {}
    }
}

#[test]
fn every_format_holds_the_facts_of_json() {
    let folder = estate();
    folder.write("dumps/QMC.mqsc", "DEFINE QLOCAL(A) NOSUCH(1)\n");
    let written = |format| {
        folder
            .authz(&format!("{ESTATE} --format {format}"))
            .exits(3)
    };
    let (review, mut facts) = (written("json").json(), Vec::new());
    texts(&review, &mut facts);
    assert!(facts.len() > 200, "{}", facts.len());
    let html = written("html")
        .stdout
        .replace("&#39;", "'")
        .replace("&#34;", "\"");
    let markdown = written("markdown").stdout.replace('\\', "");
    let csv = written("csv").stdout.replace("\"\"", "\"");
    for (format, text) in [("html", html), ("markdown", markdown), ("csv", csv)] {
        let missing = Vec::from_iter(facts.iter().filter(|fact| !text.contains(**fact)));
        assert!(missing.is_empty(), "{format} lacks {missing:?}");
    }
}

#[test]
fn names_stay_text_and_passwords_stay_out() {
    let acl = "acl allow -cmd@QPID consume queue name=<script>alert(1)</script>|[x](y)\nacl deny all all\n";
    let folder = Folder::with(&[("a.acl", acl)]);
    let written = |format| {
        folder
            .authz(&format!("audit -f a.acl --format {format}"))
            .exits(0)
    };
    let html = written("html").prints("&#60;script&#62;alert(1)").stdout;
    assert_eq!(html.matches("<script").count(), 1);
    assert!(
        html.contains("default-src 'none'") && !html.contains("http:") && !html.contains("https:")
    );
    written("markdown").prints(r"\<script\>alert(1)\</script\>\|\[x\](y)");
    written("csv").prints(",'-cmd@QPID,");

    let login = |password| {
        format!("DEFINE AUTHINFO(L) AUTHTYPE(IDPWLDAP) CONNAME(l) LDAPPWD('{password}') REPLACE")
    };
    folder.write(
        "a.mqsc",
        format!(
            "{}\nALTER QMGR CONNAUTH(L)\n{}\n",
            login("hunter1"),
            login("${KEY}")
        ),
    );
    for format in ["html", "markdown", "csv", "json"] {
        let line = format!(
            "audit -f a.mqsc --var KEY=hunter2 --with \"{}\" --format {format}",
            login("hunter3")
        );
        let ran = folder
            .authz(&line)
            .prints("password-in-file")
            .prints("--with DEFINE AUTHINFO");
        assert!(!ran.stdout.contains("hunter"), "{format}");
    }
}
