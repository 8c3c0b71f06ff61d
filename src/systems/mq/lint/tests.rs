//! The near misses of each rule. Its own two examples are run with those of all other rules.

use super::*;
use crate::broker::lint::Severity;
use crate::broker::lint::testing::{findings, lines};
use crate::load::Options;
use crate::systems::mq::tests::script;

#[track_caller]
fn found(rule: &Rule, commands: &[&str]) -> Vec<(usize, Severity)> {
    let all = findings(rule, &[("a.sh", &script(commands))], &Options::default());
    let level = |(line, finding): (usize, crate::broker::lint::Finding)| {
        (line, finding.severity.unwrap_or(rule.severity))
    };
    all.into_iter().map(level).collect()
}

#[test]
fn a_topic_denial_is_overridden_only_from_above() {
    let rule = &overridden_topic_deny::rule::<Mq>();
    let denial = "-t topic -n a/b -g apps +none";
    assert_eq!(
        found(rule, &["-t topic -n a/ -g apps +sub", denial]),
        [(2, Severity::Error)]
    );
    assert_eq!(
        found(rule, &["-t topic -n '**' -g apps +pub", denial]),
        [(2, Severity::Error)]
    );
    assert_eq!(found(rule, &["-t topic -n a/c -g apps +sub", denial]), []);
    assert_eq!(
        found(
            rule,
            &[
                "-t topic -n a -g apps +sub",
                "-t topic -n a/b -g apps -all +pub"
            ]
        ),
        []
    );
}

#[test]
fn a_root_grant_that_overrides_a_denial_is_one_finding() {
    let commands = [
        "-t topic -n SYSTEM.BASE.TOPIC -g apps +sub",
        "-t topic -n a -g apps +none",
    ];
    assert_eq!(found(&topic_root_grant::rule::<Mq>(), &commands), []);
}

#[test]
fn narrowing_on_purpose_hides_no_grant() {
    let rule = &hidden_generic_grant::HIDDEN_GENERIC_GRANT;
    let after = |specific| found(rule, &["-t q -n '**' -g a +put +get +inq", specific]);
    assert_eq!(after("-t q -n 'SYSTEM.**' -g a +inq"), []);
    assert_eq!(after("-t q -n X -g a +none"), []);
    assert_eq!(after("-t q -n X -g a -all +browse"), []);
    assert_eq!(after("-t q -n X -g b +browse"), []);
    assert_eq!(after("-t q -n X -g a +browse"), [(2, Severity::Warning)]);
    assert_eq!(after("-t q -n X -g a -get"), [(2, Severity::Warning)]);
    assert_eq!(after("-t q -n X -g a +browse +inq"), [(2, Severity::Note)]);
}

#[test]
fn clearing_a_record_is_no_denial() {
    let rule = &ineffective_denial::INEFFECTIVE_DENIAL;
    let after = |other| found(rule, &["-t q -n '**' -g staff +put", other]);
    assert_eq!(after("-t q -n X -g temps -all"), []);
    assert_eq!(after("-t q -n X -g temps -get"), []);
    assert_eq!(after("-t q -n X -p bob -put"), [(2, Severity::Warning)]);
}

#[test]
fn an_administrator_is_told_so_once() {
    let rule = &administrative_authority::ADMINISTRATIVE_AUTHORITY;
    let all = |group| {
        [
            format!("-t q -n '**' -g {group} +all"),
            format!("-t qmgr -g {group} +all"),
        ]
    };
    let of = |group| found(rule, &all(group).each_ref().map(String::as_str));
    assert_eq!(of("apps"), [(2, Severity::Warning)]);
    assert_eq!(of("mqadmin"), [(2, Severity::Note)]);
    assert_eq!(of("mqm"), []);
    assert_eq!(
        found(rule, &["-t q -n '**' -g a +put"]),
        [(1, Severity::Warning)]
    );
    assert_eq!(
        found(
            rule,
            &["-t q -n '**' -g a +put", "-t q -n 'SYSTEM.**' -g a +none"]
        ),
        []
    );
}

#[test]
fn connect_may_come_from_another_group() {
    let rule = &missing_connect::MISSING_CONNECT;
    let grant = "-t q -n X -g a +put";
    assert_eq!(
        found(rule, &[grant, "-t qmgr -g clients +connect"]),
        [(1, Severity::Note)]
    );
    assert_eq!(found(rule, &[grant, "-t qmgr -g nobody +connect"]), []);
    let fragment = Options {
        fragment: true,
        ..Options::default()
    };
    assert!(findings(rule, &[("a.sh", &script(&[grant]))], &fragment).is_empty());
}

#[test]
fn a_star_that_matches_a_defined_queue_is_meant() {
    let rule = &single_star_profile::SINGLE_STAR_PROFILE;
    let with = |queue| {
        let text = format!(
            "DEFINE QLOCAL({queue})\nSET AUTHREC PROFILE('APP.*') OBJTYPE(QUEUE) GROUP('a') AUTHADD(PUT)\n"
        );
        lines(rule, "a.mqsc", &text)
    };
    assert_eq!(with("APP.IN.EU"), [2]);
    assert!(with("APP.IN").is_empty());
    assert!(with("PAY.IN.EU").is_empty());
}

#[test]
fn none_is_idle_only_on_a_record_that_holds_something() {
    let rule = &idle_authority::IDLE_AUTHORITY;
    assert_eq!(
        found(rule, &["-t q -n X -g a +put", "-t q -n X -g a +none"]),
        [(2, Severity::Warning)]
    );
    assert_eq!(
        found(
            rule,
            &["-t q -n X -g a +none", "-t q -n Y -g a +allmqi -set"]
        ),
        []
    );
}
