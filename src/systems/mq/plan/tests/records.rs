use super::{assert_says, dump, on_queues, planned, planned_with, proven};
use crate::analysis::Straying;
use crate::broker::plan::Flaw;
use crate::load::testing::setting;

#[test]
fn a_record_without_effect_needs_no_command() {
    let live = on_queues(&[
        "A.** a PUT",
        "A.B a PUT",
        "A.B mqm ALL",
        "@class a NONE",
        "@class mqm CRT",
        "X b NONE",
        "C.** b GET",
    ]);
    let wanted = on_queues(&["A.** a PUT", "C b GET", "C.*.** b GET", "Y a GET"]);
    assert_eq!(
        proven(&live, &wanted),
        on_queues(&["Y a GET"]).lines().collect::<Vec<_>>()
    );
}

#[test]
fn create_is_taken_from_the_class() {
    assert_eq!(
        proven(&on_queues(&["A a PUT,CRT"]), &on_queues(&["A a PUT"])),
        ["SET AUTHREC PROFILE('@class') OBJTYPE(QUEUE) GROUP('a') AUTHRMV(CRT)"]
    );
}

#[test]
fn a_hiding_record_comes_before_the_grant_that_it_hides_and_goes_after_it() {
    let (narrow, wide) = (
        on_queues(&["B a GET"]),
        on_queues(&["** a GET", "A a NONE"]),
    );
    let places = |commands: Vec<String>| {
        Vec::from_iter(
            commands
                .iter()
                .map(|it| it.split('\'').nth(1).unwrap().to_owned()),
        )
    };
    assert_eq!(places(proven(&narrow, &wide)), ["A", "**"]);
    assert_eq!(places(proven(&wide, &narrow)), ["B", "**"]);
}

#[test]
fn where_two_groups_swap_rights_one_record_changes_in_halves() {
    let commands = proven(
        &on_queues(&["A a PUT", "A b GET"]),
        &on_queues(&["A a GET", "A b PUT"]),
    );
    let lists = Vec::from_iter(commands.iter().map(|it| it.split_once("GROUP").unwrap().1));
    assert_eq!(
        lists,
        [
            "('a') AUTHADD(GET)",
            "('b') AUTHRMV(GET) AUTHADD(PUT)",
            "('a') AUTHRMV(PUT)"
        ]
    );
}

#[test]
fn where_two_checks_must_pass_a_loss_goes_first() {
    let on_qmgr = "SET AUTHREC OBJTYPE(QMGR) GROUP('b') AUTHADD(SETALL)";
    let commands = proven(
        &on_queues(&["A a SETALL"]),
        &format!("{on_qmgr}\n{}", on_queues(&["B a SETALL"])),
    );
    let position = |part| commands.iter().position(|it| it.contains(part)).unwrap();
    assert!(position("DELETE") < position("QMGR"), "{commands:#?}");
}

#[test]
fn where_no_order_is_safe_the_plan_says_so() {
    let topic = |string: &str| {
        format!(
            "DEFINE TOPIC(T) TOPICSTR('{string}')\nSET AUTHREC PROFILE(T) OBJTYPE(TOPIC) GROUP('a') AUTHADD(PUB)\n"
        )
    };
    // A topic object moves only by being deleted and defined again.
    let plan = planned(&topic("a/b"), &topic("a"));
    assert!(plan.arrives());
    assert!(
        matches!(plan.flaw, Some(Flaw::Unsafe { step: 1, stray }) if stray.how == Straying::Denied)
    );
}

#[test]
fn names_keep_their_domain_and_their_directory_entry() {
    let records = on_queues(&["A Apps@CORP PUT", "A mqm@HOST ALL", "B Ops@CORP GET"]);
    let (live, options) = (
        dump("-x authrec", "Windows", &records),
        setting(&[("mq.platform", "windows")]),
    );
    let plan = planned_with(&live, ("w.mqsc", &on_queues(&["A apps PUT,GET"])), &options);
    assert!(plan.is_proven());
    assert_eq!(
        plan.commands(),
        [
            "SET AUTHREC PROFILE('A') OBJTYPE(QUEUE) GROUP('Apps@CORP') AUTHADD(GET)",
            "DELETE AUTHREC PROFILE('B') OBJTYPE(QUEUE) GROUP('Ops@CORP')"
        ]
    );
    let ldap = "DEFINE AUTHINFO(L) AUTHTYPE(IDPWLDAP) AUTHORMD(SEARCHGRP) GRPFIELD('cn') SHORTUSR('uid')\nALTER QMGR CONNAUTH(L)\n";
    let live = ldap.to_owned() + &on_queues(&["A cn=Apps,o=Firm PUT", "A cn=mqm,o=Firm PUT"]);
    let plan = planned(&live, ldap);
    assert_eq!(
        plan.commands(),
        ["DELETE AUTHREC PROFILE('A') OBJTYPE(QUEUE) GROUP('cn=Apps,o=Firm')"]
    );
    assert_says(&plan.left, "takes nothing from mqm");
}

#[test]
fn a_grant_to_a_user_may_be_the_record_of_a_group() {
    let live = dump("-x authrec", "UNIX", &on_queues(&["A staff PUT"]));
    let wanted = ("w.sh", "setmqaut -m QM1 -t q -n A -p ann +put");
    let plan = planned_with(&live, wanted, &setting(&[]));
    assert_says(&plan.unsure, "primary group");
    let known = setting(&[
        ("mq.security-policy", "group"),
        ("mq.primary-group.ann", "staff"),
    ]);
    let plan = planned_with(&live, wanted, &known);
    assert!(plan.is_proven() && plan.steps.is_empty());
    let plan = planned_with(&live, wanted, &setting(&[("mq.security-policy", "group")]));
    assert!(!plan.is_proven() && plan.steps.is_empty());
}

#[test]
fn exchanges_that_cannot_clash_stand_together() {
    let side = |list: [&str; 2]| {
        let records = [("A", "a", 0), ("A", "b", 1), ("B", "c", 0), ("B", "d", 1)];
        let lines = records.map(|(queue, group, at)| format!("{queue} {group} {}", list[at]));
        on_queues(&lines.each_ref().map(String::as_str))
    };
    let commands = proven(&side(["GET", "INQ"]), &side(["PUT", "GET"]));
    let groups = Vec::from_iter(commands.iter().filter_map(|it| it.split('\'').nth(3)));
    assert_eq!(groups, ["b", "d", "a", "c"]);
}
