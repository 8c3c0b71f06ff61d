use crate::support::{Folder, authz, list};

const BOB: &str = "-u bob@QPID --host 10.0.0.5 create connection";

#[test]
fn an_allow_for_all_lets_a_denied_user_in() {
    let ran = authz(&format!("explain -f samples/qpid/connections.acl {BOB}")).exits(0);
    insta::assert_snapshot!(ran.stdout);
    let report = authz("lint -f samples/qpid/connections.acl --format json")
        .exits(1)
        .json();
    let [finding] = report["findings"].as_array().unwrap().as_slice() else {
        panic!("one cause should give one finding: {report}");
    };
    assert_eq!(finding["rule"], "connection-deny-bypassed");
    assert_eq!(finding["witness"]["host"], "10.0.0.5");
}

#[test]
fn two_phases_keep_that_user_out() {
    let line = format!("explain -f samples/qpid/phased.acl {BOB}");
    insta::assert_snapshot!(authz(&line).exits(1).stdout);
    let steps = authz(&format!("{line} --format json")).json()["steps"].take();
    let stages: Vec<_> = list(&steps).map(|step| &step["stage"]).collect();
    assert_eq!(stages, ["preconnection", "connection"]);
    authz(&format!("{line} --connection-model classic")).exits(2);
    authz("lint -f samples/qpid/phased.acl").exits(1);
    authz("lint -f samples/qpid/phased.acl --connection-model phased").exits(0);
}

#[test]
fn the_realistic_sample_is_quiet_and_does_what_its_requests_expect() {
    authz("lint -f samples/qpid/broker.acl --fail-on note").exits(0);
    authz("simulate -f samples/qpid/broker.acl samples/qpid/requests.csv").exits(0);
}

#[test]
fn a_what_if_ranks_first_and_knows_every_group() {
    let folder = Folder::with(&[("a.acl", "acl deny a@Q all\ngroup g a@Q\nacl deny all all\n")]);
    let check = |with: &str| folder.authz(&format!("check -f a.acl -u a@Q purge queue q {with}"));
    check("").exits(1);
    check("--with 'acl allow g purge queue'").exits(0);
    check("--with 'acl allow all all'").exits(0);
}

#[test]
fn pasted_rules_load_with_a_warning_unless_strict() {
    let pasted = "\u{feff}> acl allow-log all create connection host=10.0.0.5\u{a0}\
        acl deny-log bob@QPID create connection host=all\r\n";
    let folder = Folder::with(&[("mail.txt", pasted)]);
    let ran = folder.authz(&format!("check -f mail.txt {BOB}")).exits(0);
    assert!(ran.stderr.contains("mail quoting") && ran.stderr.contains("byte order mark"));
    folder
        .authz(&format!("check -f mail.txt --strict {BOB}"))
        .exits(2);
}

#[test]
fn a_broker_j_file_is_refused_by_name() {
    let folder = Folder::with(&[("j.acl", "ACL ALLOW-LOG admin ALL ALL\nACL DENY ALL ALL\n")]);
    let ran = folder
        .authz("check -f j.acl -u admin purge queue q")
        .exits(2);
    insta::assert_snapshot!(ran.stderr);
}

#[test]
fn the_first_phase_is_asked_with_an_address_alone() {
    let ask = |file: &str, request: &str| authz(&format!("check -f samples/qpid/{file} {request}"));
    ask("phased.acl", "--host 10.0.0.5 CREATE Preconnection").exits(0);
    ask(
        "phased.acl",
        "-u bob@QPID --host 10.0.0.5 create preconnection",
    )
    .exits(0);
    ask("phased.acl", "create preconnection host=10.0.0.6").exits(1);
    ask("phased.acl", "create preconnection")
        .exits(3)
        .prints("`--host`");
    ask("phased.acl", "--host 10.0.0.5 create connection")
        .exits(2)
        .tells("say who asks");
    ask("broker.acl", "--host 10.0.0.6 create preconnection")
        .exits(0)
        .prints("no such phase");
}

#[test]
fn one_file_is_compared_under_both_models() {
    let rules = "acl deny bob@Q create connection host=all\nacl allow all create connection host=10.0.0.5\n";
    let folder = Folder::with(&[("a.acl", rules), ("a.mqsc", "DEFINE QLOCAL(A)\n")]);
    let diff = |line: &str| folder.authz(&format!("diff {line}"));
    diff("a.acl --new-model phased")
        .exits(1)
        .prints("- bob@Q loses create on connection from 10.0.0.5");
    diff("a.acl --new-model classic")
        .exits(1)
        .prints("+ bob@Q gains");
    diff("a.acl a.acl --new-model classic").exits(0);
    diff("a.acl").exits(2);
    diff("a.acl --new-model auto").exits(2);
    diff("a.acl --new-model phased --connection-model phased").exits(2);
    diff("a.mqsc --new-model phased")
        .exits(2)
        .tells("is for Qpid");
    // The classic model refuses this file, which is not the same as agreeing with it.
    authz("diff samples/qpid/phased.acl --new-model phased").exits(2);
}
