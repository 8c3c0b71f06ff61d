use crate::support::{Folder, authz, list, repository, text_of};

const SAMPLES: &str =
    "samples/plan/live.mqsc samples/plan/wanted.mqsc --members samples/plan/group";

fn sample(name: &str) -> String {
    text_of(&repository().join("samples/plan").join(name))
}

#[test]
fn live_with_the_printed_plan_is_the_same_and_needs_no_second_one() {
    let plan = authz(&format!("plan {SAMPLES}")).exits(1).stdout;
    let folder = Folder::with(&[
        ("after/1.mqsc", &sample("live.mqsc")),
        ("after/2.mqsc", &plan),
        ("wanted.mqsc", &sample("wanted.mqsc")),
    ]);
    folder.authz("diff after wanted.mqsc").exits(0);
    let second = folder.authz("plan after wanted.mqsc").exits(0).stdout;
    assert!(
        second
            .lines()
            .all(|it| it.is_empty() || it.starts_with("* ")),
        "{second}"
    );
    folder.write("after/3.mqsc", &second);
    folder.authz("diff after wanted.mqsc").exits(0);
}

#[test]
fn a_plan_of_comments_is_no_unread_text_whatever_its_name() {
    let folder = Folder::with(&[
        (
            "live.mqsc",
            "SET AUTHREC PROFILE(A) OBJTYPE(QUEUE) GROUP('a') AUTHADD(PUT)\n",
        ),
        ("wanted.sh", "setmqaut -t q -n A -g $GROUP +put\n"),
    ]);
    let plan = folder
        .authz("plan live.mqsc wanted.sh")
        .exits(3)
        .tells("not proven");
    assert!(plan.stdout.contains("setmqaut"), "{}", plan.stdout);
    for name in ["plan.mqsc", "plan.txt", "plan"] {
        folder.write(name, &plan.stdout);
        let line = format!("check -f live.mqsc -f {name} -u ann -g a put queue A --format json");
        assert_eq!(
            list(&folder.authz(&line).exits(0).json()["unread"]).count(),
            0
        );
    }
}

#[test]
fn json_has_the_steps_and_what_is_left() {
    let report = authz(&format!("plan {SAMPLES} --format json"))
        .exits(1)
        .json();
    assert_eq!(report["proven"], true);
    assert_eq!(list(&report["steps"]).count(), 5);
    assert_eq!(report["steps"][0]["summary"], "define the queue PAY.AUDIT");
    assert_eq!(list(&report["left"]).count(), 1);
}

#[test]
fn the_two_must_be_for_one_system_and_should_be_for_one_queue_manager() {
    let folder = Folder::with(&[
        ("a.sh", "setmqaut -m QM1 -t q -n A -g a +put\n"),
        ("b.sh", "setmqaut -m QM2 -t q -n A -g a +get\n"),
        ("c.acl", "acl allow all all\n"),
    ]);
    folder
        .authz("plan a.sh b.sh")
        .exits(1)
        .prints("WANTED is written for QM2");
    folder
        .authz("plan a.sh b.sh -m QM1")
        .exits(2)
        .tells("WANTED holds nothing");
    folder.authz("plan a.sh c.acl").exits(2).tells("one system");
    folder
        .authz("plan c.acl c.acl")
        .exits(2)
        .tells("authz diff");
}

#[test]
fn racf_profiles_alone_are_judged_with_the_users_of_live() {
    let profile =
        "RDEFINE MQQUEUE MQP1.A UACC(NONE)\nPERMIT MQP1.A CLASS(MQQUEUE) ID(PAY) ACCESS(READ)\n";
    let people = "ADDGROUP (STAFF PAY OLD)\nADDUSER BOB DFLTGRP(STAFF)\nCONNECT BOB GROUP(PAY)\n";
    let stale = "PERMIT MQP1.A CLASS(MQQUEUE) ID(OLD) ACCESS(READ)\n";
    let folder = Folder::with(&[
        ("live.racf", &format!("{people}{profile}{stale}")),
        ("wanted.racf", profile),
    ]);
    for flag in ["", " --no-groups"] {
        let report = folder.authz(&format!("plan live.racf wanted.racf --format json{flag}"));
        let report = report.exits(1).prints("silent on users").json();
        assert_eq!(list(&report["steps"]).count(), 1);
        assert_eq!(
            report["steps"][0]["commands"][0],
            "PERMIT MQP1.A CLASS(MQQUEUE) ID(OLD) DELETE"
        );
    }
}
