//! Plain questions to several queue managers at once, and the comparison of estates and of members.

use serde_json::Value;

use crate::support::{Folder, authz, list};

const APPS_PUT: &str = "SET AUTHREC PROFILE('PAY.**') OBJTYPE(QUEUE) GROUP('apps') AUTHADD(PUT)\n";
const OPS_PUT: &str = "SET AUTHREC PROFILE('PAY.**') OBJTYPE(QUEUE) GROUP('ops') AUTHADD(PUT)\n";
const BROKEN: &str = "DEFINE QLOCAL(A) BOGUS(1)\n";
const PUT: &str = "-g apps put queue PAY.IN";

fn twins(more: &[(&str, &str)]) -> Folder {
    Folder::with(
        &[
            &[("e/QMA.mqsc", APPS_PUT), ("e/QMB/a.mqsc", APPS_PUT)],
            more,
        ]
        .concat(),
    )
}

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a str> {
    list(rows).map(|row| row[key].as_str().unwrap()).collect()
}

#[test]
fn a_queue_manager_is_named_by_its_files_or_else_by_its_entry() {
    let grant = |qmgr| format!("setmqaut -m {qmgr} -t queue -n PAY.IN -g apps +put\n");
    let folder = twins(&[
        (
            "e/dump.txt",
            &format!("* Queue manager name: QMC\n{APPS_PUT}"),
        ),
        ("e/two.sh", &(grant("QMD") + &grant("QME"))),
        ("e/QMF.sh", &grant("$1")),
        ("e/README.md", "The dumps of last night.\n"),
        ("e/QMA.mqsc.bak", OPS_PUT),
        ("e/.hidden.mqsc", OPS_PUT),
        ("e/group", "apps:x:1:ann\n"),
    ]);
    let ran = folder.authz(&format!("check --estate e {PUT} --format json -v"));
    let ran = ran.exits(0).tells("passed over `e/README.md`");
    let ran = ran.tells("only with `--members e/group`");
    let names = ["QMA", "QMB", "QMC", "QMD", "QME", "QMF"];
    assert_eq!(column(&ran.json()["results"], "qmgr"), names);

    let ran = folder.authz("check --estate ./e --members e/../e/group -u ann put queue PAY.IN");
    assert_eq!(ran.exits(0).prints("each of 6").stderr, "");
}

#[test]
fn a_member_knows_the_name_that_its_entry_gave_it() {
    let folder = twins(&[]);
    let ask = |qmgr| folder.authz(&format!("check --estate e -m QMA {PUT} qmgr={qmgr}"));
    ask("QMA").exits(0);
    ask("QMB").exits(1);
}

#[test]
fn what_cannot_be_read_is_named_and_leaves_the_others_standing() {
    let terraform = "command = \"setmqaut -m QMC -t queue -n X -g all +put\"\n";
    for (name, text) in [
        ("e/QMC.mqsc", BROKEN),
        ("e/QMC.mqsc", ""),
        ("e/QMC.gz", "\0"),
        ("e/QMC.tf", terraform),
    ] {
        let folder = twins(&[(name, text)]);
        let ran = folder.authz(&format!("check --estate e {PUT} --format json"));
        let json = ran.exits(3).tells("QMC cannot be read").json();
        assert_eq!(column(&json["unread"], "file"), [name]);
        assert_eq!(column(&json["results"], "decision"), ["allow", "allow"]);
        let ask = |line: &str| folder.authz(&format!("{line} --estate e"));
        ask(&format!("check -m QMA {PUT}")).exits(0);
        ask(&format!("check -m QMC {PUT}")).exits(2);
        ask("check -g ops put queue PAY.IN").exits(1);
        ask("who-can put queue PAY.IN --only mqm --only apps").exits(3);
        ask("who-can put queue PAY.IN --only mqm").exits(1);
        ask("what-can -g apps").exits(3).prints("INCOMPLETE");
    }
}

#[test]
fn two_entries_of_one_name_are_both_set_aside() {
    let folder = twins(&[("e/QMB.mqsc", OPS_PUT)]);
    let ran = folder.authz(&format!("check --estate e {PUT}")).exits(3);
    ran.tells("`e/QMB` and `e/QMB.mqsc` are each for QMB");
}

#[test]
fn wrong_usage_is_told() {
    let folder = twins(&[("none/README.md", "Nothing yet.\n")]);
    for (flags, message) in [
        ("check --estate e -m qmb", "did you mean `QMB`?"),
        ("check --estate e --from QMBB", "did you mean `QMB`?"),
        (
            "check --estate e -m QMA --from QMB",
            "`--from` is for `reach`",
        ),
        (
            "check --estate e --with 'DEFINE QLOCAL(A)'",
            "name it with `-m`",
        ),
        ("check --estate e/QMA.mqsc", "an estate is a folder"),
        ("check --estate none", "holds no queue manager"),
        ("explain --estate e", "name it with `-m`"),
    ] {
        folder
            .authz(&format!("{flags} {PUT}"))
            .exits(2)
            .tells(message);
    }
}

#[test]
fn with_a_name_the_answer_is_that_of_the_file_alone() {
    let folder = twins(&[]);
    let with = format!("--with \"{}\" -g ops put queue PAY.IN", OPS_PUT.trim());
    for (command, rest) in [
        ("check --format json", PUT),
        ("check", &with),
        ("explain", "-g ops put queue PAY.IN"),
        ("who-can --format csv", "put queue PAY.IN"),
        ("what-can", "-g apps"),
        ("dspmqaut", "-t queue -n PAY.IN -g apps"),
    ] {
        let [alone, within] = ["-f e/QMA.mqsc", "--estate e"]
            .map(|policy| folder.authz(&format!("{command} {policy} -m QMA {rest}")));
        assert!(alone.code < 2, "{alone:?}");
        assert_eq!((within.code, within.stdout), (alone.code, alone.stdout));
    }
    let ran = folder.authz(&format!("explain --estate e -m QMA --redact=all {PUT}"));
    assert!(!ran.exits(0).stdout.contains("PAY"));
}

#[test]
fn who_can_folds_what_is_the_same_and_names_each_for_scripts() {
    let folder = twins(&[("e/QMC.mqsc", &format!("{APPS_PUT}{OPS_PUT}"))]);
    let ask = |flags| folder.authz(&format!("who-can --estate e put queue PAY.IN {flags}"));
    let ran = ask("--only apps --only mqm").exits(1);
    let ran = ran.prints("group ops may also put to queue PAY.IN, on 1 of 3 queue managers");
    assert_eq!(ran.stdout.matches("group apps").count(), 1, "{ran:?}");
    ask("--only apps --only mqm --only ops")
        .exits(0)
        .prints("HOLDS");
    ask("--format csv")
        .prints("qmgr,subject,")
        .prints("\nQMC,ops,group,");
    for grant in list(&ask("--format json").json()["grants"]) {
        folder.write("witness.jsonl", grant["witness"].to_string());
        let ran = folder.authz("simulate --estate e witness.jsonl --expect allow --format json");
        let qmgr = grant["qmgr"].as_str().unwrap();
        assert_eq!(column(&ran.exits(0).json()["results"], "qmgr"), [qmgr]);
    }
}

#[test]
fn a_system_that_cannot_be_asked_is_named() {
    let racf = "RDEFINE MQQUEUE MQP1.PAY.** UACC(UPDATE)\n";
    let folder = twins(&[
        ("e/broker.acl", "acl deny all all\n"),
        ("e/host.racf", racf),
    ]);
    let ran = folder.authz(&format!("check --estate e {PUT}")).exits(3);
    ran.prints("MQP1").prints("broker cannot be asked this");
    folder
        .authz("check --estate e -g apps jump queue A")
        .exits(2);
}

#[test]
fn a_table_with_each_is_an_estate() {
    let config = "version = 1\n[policy.all]\neach = \"qm/*\"\nfiles = [\"base.mqsc\", \"{dir}\"]\n";
    let folder = Folder::with(&[
        ("authz.toml", config),
        ("base.mqsc", APPS_PUT),
        ("qm/QMA/a.mqsc", OPS_PUT),
        ("qm/QMB/a.mqsc", "DEFINE QLOCAL(A)\n"),
    ]);
    let ask = |flags| folder.authz(&format!("check --policy all {flags} put queue PAY.IN"));
    ask("-g apps").exits(0).prints("each of 2 queue managers");
    ask("-g ops").exits(1).prints("only 1 of 2");
    ask("-g ops -m QMA").exits(0);
}

#[test]
fn a_request_names_its_queue_manager_or_is_put_to_all() {
    let table = "qmgr,groups,action,type,name\nQMB,apps,put,queue,PAY.IN\n,apps,put,queue,PAY.IN\n";
    let folder = twins(&[
        ("e/QMC.mqsc", BROKEN),
        ("r.csv", table),
        ("r.txt", &format!("-m QMA {PUT}\n-m QMX {PUT}\n")),
    ]);
    let ran = folder.authz("simulate --estate e r.csv --format json");
    let results = &ran.exits(3).json()["results"];
    assert_eq!(column(results, "qmgr"), ["QMB", "QMA", "QMB", "QMC"]);
    assert_eq!(
        column(results, "decision"),
        ["allow", "allow", "allow", "unknown"]
    );
    let ran = folder.authz("simulate --estate e r.txt").exits(2);
    ran.tells("r.txt:2: unknown queue manager `QMX`");

    let alone = folder
        .authz("simulate -f e/QMA.mqsc r.csv --format json")
        .json();
    assert_eq!(alone["results"][0]["request"]["props"]["qmgr"], "QMB");
    assert_eq!(alone["results"][0]["qmgr"], Value::Null);
}

#[test]
fn lint_takes_each_member_whole_and_its_proofs_can_be_pasted() {
    let public = "SET AUTHREC PROFILE('A') OBJTYPE(QUEUE) GROUP('nobody') AUTHADD(PUT)\n";
    let folder = twins(&[("e/QMC.mqsc", &format!("{public}{BROKEN}"))]);
    let ran = folder.authz("lint --estate e").exits(1);
    let ran = ran.prints("refused-statement").prints("--estate e -m QMC");
    let proofs = ran.stdout.lines();
    for (_, proof) in proofs.filter_map(|line| line.split_once("proof: authz ")) {
        let code = i32::from(proof.contains("# deny"));
        folder.authz(proof).exits(code);
    }
    folder.write("e/QMD.mqsc", "");
    folder
        .authz("lint --estate e")
        .exits(2)
        .tells("QMD cannot be read");
}

#[test]
fn diff_compares_member_by_member() {
    let both = format!("{APPS_PUT}{OPS_PUT}");
    let folder = twins(&[("n/QMA.mqsc", &both), ("n/QMB.mqsc", APPS_PUT)]);
    let diff = |flags| folder.authz(&format!("diff --estate e n {flags}"));
    folder.authz("diff --estate e e").exits(0).prints("SAME");
    diff("").exits(1).prints("1 changed, 1 the same");
    diff("--format markdown").prints("#### QMA: 1 change of access");
    diff("--fail-on lost").exits(0);
    diff("-m QMB").exits(0);
    let json = diff("--format json").json();
    assert_eq!(column(&json["changes"], "qmgr"), ["QMA"]);
    assert_eq!(json["same"][0], "QMB");

    folder.write("e/QMC.mqsc", APPS_PUT);
    diff("--fail-on lost").exits(1).prints("Removed: QMC");
    folder.write("n/QMC.mqsc", BROKEN);
    diff("--fail-on lost")
        .exits(3)
        .prints("in NEW, QMC cannot be read");
    folder.write("n/QMD.mqsc", APPS_PUT);
    assert_eq!(diff("--format json").exits(1).json()["added"][0], "QMD");
}

#[test]
fn diff_compares_two_lists_of_members() {
    let channel = "DEFINE CHANNEL(APP) CHLTYPE(SVRCONN) MCAUSER('svc')\n\
        SET AUTHREC OBJTYPE(QMGR) GROUP('apps') AUTHADD(CONNECT,INQ)\n";
    let folder = twins(&[
        ("e/old", "apps:x:1:svc\nother:x:2:ann,svc\n"),
        ("e/new", "apps:x:1:bob\nother:x:2:svc\nmqm:x:3:ann\n"),
        ("channel.mqsc", channel),
    ]);
    let diff = |old| {
        folder.authz(&format!(
            "diff {old} --old-members e/old --new-members e/new"
        ))
    };
    let ran = diff("--estate e").exits(1).prints("QMA and QMB: ");
    let ran = ran.prints("bob gains put on queue PAY.**");
    let ran = ran.prints("svc loses put on queue PAY.**");
    assert_eq!(ran.prints("ann gains get, browse, put").stderr, "");
    diff("channel.mqsc").prints("everyone loses connect on channel APP");
}

#[test]
fn a_report_for_ci_has_an_error_for_what_could_not_be_linted() {
    let folder = twins(&[("e/QMC.mqsc", "* Queue manager name: QMC\n")]);
    for (input, file) in [
        ("--estate e", "e/QMC.mqsc"),
        ("--estate e -m QMC", "e/QMC.mqsc"),
        ("e/QMA.mqsc gone.mqsc", "gone.mqsc"),
    ] {
        let written = |format| {
            folder
                .authz(&format!("lint {input} --format {format}"))
                .exits(2)
        };
        written("github").prints(&format!("::error file={file},line=1,title=not linted::"));
        written("junit")
            .prints(&format!("name=\"not linted\" classname=\"{file}\""))
            .prints("<error message=");
        let sarif = written("sarif").json();
        let run = &sarif["runs"][0]["invocations"][0];
        let told = &run["toolExecutionNotifications"][0];
        assert_eq!(run["executionSuccessful"], false);
        assert_eq!(told["level"], "error");
        assert_eq!(
            told["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
            file
        );
    }
}

#[test]
fn beside_an_estate_a_table_with_each_gives_the_keys_that_its_policies_share() {
    let table = "version = 1\n[policy.prod]\neach = 'e/*'\nfiles = '{dir}'\nqmgr = '{name}'\nmembers = 'group'\n";
    let folder = Folder::with(&[
        ("e/QMA/a.mqsc", APPS_PUT),
        ("e/QMB/a.mqsc", APPS_PUT),
        ("group", "apps:x:1:ann\n"),
        ("more", "apps:x:1:bob\n"),
        ("authz.toml", table),
    ]);
    let check = "check --estate e --policy prod -u ann put queue PAY.IN";
    folder.authz(check).exits(0).prints("each of 2");
    folder
        .authz("lint --estate e --policy prod --fail-on never")
        .exits(0);
    let diff = folder.authz("diff --estate e --policy prod --new-members more");
    diff.exits(1).prints("bob gains put");

    folder.write("authz.toml", format!("{table}variables.QM = '{{name}}'\n"));
    folder
        .authz(check)
        .exits(2)
        .tells("`variables` differs between prod/QMA and prod/QMB");
}

#[test]
fn a_refusal_names_the_flag_that_would_do() {
    let grant = |qmgr| format!("setmqaut -m {qmgr} -t queue -n PAY.IN -g apps +put\n");
    let folder = twins(&[("two/a.sh", &grant("QMA")), ("two/b.sh", &grant("QMB"))]);
    let ran = folder.authz("setmqaut --estate e -m QMB -t q -n A -g x +put");
    ran.exits(2).tells("`e/QMB` is a folder").tells("`-f FILE`");
    let ran = folder.authz("who-can -f two put queue PAY.IN");
    ran.exits(2).tells("`--qmgr`").tells("`--estate`");
}

const SAMPLE: &str = "--estate samples/estate/dumps --members samples/estate/group";

#[test]
fn a_gate_on_a_queue_where_nothing_can_land_is_wrong_usage() {
    let gate = |queue| authz(&format!("who-can {SAMPLE} reach queue {queue} --only mqm"));
    gate("PAY.IN").exits(1).prints("BROKEN");
    gate("PAY.INN").exits(2).tells("did you mean `PAY.IN`?");
    gate("PAY.OUT").exits(2).tells("a remote definition");
}

#[test]
fn a_route_through_a_member_that_is_no_longer_read_is_not_called_closed() {
    let folder = Folder::with(&[("new/HUB.mqsc", BROKEN)]);
    for (version, names) in [
        ("old", &["BRANCH", "HUB", "PAY"][..]),
        ("new", &["BRANCH", "PAY"]),
    ] {
        for name in names {
            let dump = std::fs::read_to_string(format!("samples/estate/dumps/{name}.mqsc"));
            folder.write(&format!("{version}/{name}.mqsc"), dump.unwrap());
        }
    }
    let ran = folder.authz("diff --estate old new").exits(3);
    let printed = ran.prints("Routes that may close").stdout;
    assert!(!printed.contains("Routes that close"), "{printed}");
}
