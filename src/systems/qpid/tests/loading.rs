use std::fmt::Write;

use super::{acl, acl_with, decides};
use crate::load::Options;
use crate::load::testing::read;
use crate::source::{Diagnostic, Kind};

fn said(text: &str, kinds: &[Kind]) -> String {
    let policy = read(&[("a.acl", text)], &Options::default()).unwrap();
    let wanted = |found: &&Diagnostic| kinds.contains(&found.kind);
    let show = |found: &Diagnostic| {
        let line = policy.sources.place(found.span).line;
        let help = found.help.as_deref().unwrap_or_default();
        format!("{line}: {}\n   {help}\n", found.message)
    };
    let all = policy.diagnostics.list.iter();
    all.filter(wanted).map(show).collect()
}

#[test]
fn every_refused_statement_is_reported_in_one_run() {
    let text = "acl allow a@Q purge queue \\\nb@Q
        group staff ana@Q ben
        group staff cleo@Q
        group empty empty
        acl allow empty purge
        acl allow staff create queue policytype=rin maxqueuesize=1M
        acl allow staff create connection
        acl allow staff create connection host=all name=x
        acl allow all create connection host=10.0.0.0/22
        acl allow all create connection host=10.0.0.*
        acl allow all create connection host=10.0.0.9,10.0.0.1
        acl allow all create connection host=10.0.0.1,::1
        acl allow all create connection host=localhost,10.0.0.1
        acl allow all create connection host=ALL
        acl allow all create connection host=all
        acl deny all create connection host=all";
    insta::assert_snapshot!(said(text, &[Kind::Wrong]));
}

#[test]
fn values_are_not_checked_in_a_rule_that_is_filed_nowhere() {
    let text = "acl allow a@Q purge queue policytype=odd\nacl allow a@Q all all host=1/2";
    assert_eq!(said(text, &[Kind::Wrong]), "");
}

#[test]
fn a_rule_sees_a_group_as_it_is_at_that_line() {
    let policy = acl("acl allow late purge queue
        group late a@Q
        acl allow late move queue \\
        b@Q
        acl allow late consume queue");
    decides(
        &policy,
        "
        deny -u a@Q purge queue q
        deny -u b@Q move queue q
        allow -u b@Q consume queue q
        allow -g late consume queue q",
    );
}

#[test]
fn variables_never_fill_a_keyword() {
    let variables =
        [("APP", "pay"), ("user", "x")].map(|(name, value)| (name.into(), value.into()));
    let options = Options {
        variables: variables.into(),
        ..Options::default()
    };
    let policy = acl_with(
        "acl allow all purge queue name=${APP}.${user}.${other}",
        &options,
    );
    decides(&policy, "allow -u ana@Q purge queue 'pay.ana.${other}'");
}

#[test]
fn groups_that_double_cost_nothing_and_those_that_square_are_refused() {
    let mut doubling = "group g0 a@Q\n".to_owned();
    let mut squaring = doubling.clone();
    for n in 1..=2500 {
        writeln!(doubling, "group g{n} g{0} g{0}", n - 1).unwrap();
        writeln!(
            squaring,
            "group g{n} g{} u{n}@Q\nacl allow g{n} purge",
            n - 1
        )
        .unwrap();
    }
    decides(
        &acl(&(doubling + "acl allow g2500 purge")),
        "allow -u a@Q purge queue q",
    );
    let refusal = said(&squaring, &[Kind::Wrong, Kind::Unsupported]);
    assert!(
        refusal.contains("limit of two million") && refusal.lines().count() == 2,
        "{refusal}"
    );
}
