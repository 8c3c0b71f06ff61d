use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::RangeInclusive;

use super::{connection, qpid};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::{Decision, Field, Pattern, Row};
use crate::source::Span;
use crate::systems::qpid::{Connections, HostRule, Hosts, SOMEONE};

pub(super) const CONNECTION_DENY_BYPASSED: Rule = Rule {
    name: "connection-deny-bypassed",
    severity: Severity::Error,
    summary: "a denied user who gets in through a connection rule for `all`",
    reason: "The broker reads the connection rules for `all` before those for users and groups, \
        wherever they stand, and an allow among them is final. Rules for users and groups do keep \
        their order, so give the allow to a group and put it below the deny. In the phased model \
        the same happens when the allow stands first.",
    bad: Example::new(&[(
        "broker.acl",
        "acl allow all create connection host=10.0.0.5\n\
         acl deny bob@QPID create connection host=all\n\
         acl allow all all\n",
    )]),
    good: Example::new(&[(
        "broker.acl",
        "group staff ana@QPID bob@QPID\n\
         acl deny bob@QPID create connection host=all\n\
         acl allow staff create connection host=10.0.0.5\n\
         acl allow all all\n",
    )]),
    check,
};

/// How many addresses, and how many members of a group, are tried for one rule.
const MOST_TRIED: usize = 16;

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(connections) = qpid(context).map(|qpid| &qpid.connections) else {
        return;
    };
    let (open, allows) = open_to_everyone(context, connections);
    let denials = connections.own.rows().iter();
    for denial in denials.filter(|row| !row.value.permission.allows) {
        let ranges = ranges_of(&denial.value.hosts);
        let inside = ranges
            .iter()
            .flat_map(|range| open.range(range.clone()).take(MOST_TRIED));
        let hosts = inside.chain(ranges.iter().map(RangeInclusive::start));
        let users = users_of(denial);
        let requests = hosts.flat_map(|host| users.iter().map(|user| connection(user, *host)));
        let bypass = requests
            .filter(|request| {
                let own = connections.own.matching(request).next();
                own.is_some_and(|own| own.origin == denial.origin)
            })
            .filter_map(|request| context.witness(request, Decision::Allow))
            .find_map(|witness| {
                let allow = witness
                    .outcome()
                    .rule
                    .filter(|rule| allows.contains(rule))?;
                Some((allow, witness))
            });
        let (Some((allow, witness)), Some(span)) = (bypass, denial.origin) else {
            continue;
        };
        let (label, help) = match connections.is_phased {
            true => (
                "this stands first",
                "move the deny up, or make the allow a `preconnection` rule",
            ),
            false => (
                "rules for `all` are read first, and their allow is final",
                "give the allow to a group of the known users, and put it below the deny",
            ),
        };
        let message = format!("this rule does not keep `{}` out", witness.request().user);
        let finding = Finding::new(span, message).label(allow, label).help(help);
        findings.push(finding.witness(witness).explains(span));
    }
}

/// The start of each stretch of addresses that a rule for `all` admits, and the rules that allow.
fn open_to_everyone(
    context: &Context<'_>,
    connections: &Connections,
) -> (BTreeSet<IpAddr>, BTreeSet<Span>) {
    let rows = connections
        .in_order
        .rows()
        .iter()
        .filter(|row| row.value.for_everyone);
    let allows = rows.clone().filter(|row| row.value.permission.allows);
    let allows: BTreeSet<Span> = allows.filter_map(|row| row.origin).collect();
    let ranges = rows
        .chain(connections.socket.rows())
        .flat_map(|row| ranges_of(&row.value.hosts));
    let edges = ranges.flat_map(|range| [Some(*range.start()), successor(*range.end())]);
    let is_open = |host: &IpAddr| {
        let witness = context.witness(connection(SOMEONE, *host), Decision::Allow);
        witness
            .and_then(|witness| witness.outcome().rule)
            .is_some_and(|rule| allows.contains(&rule))
    };
    (edges.flatten().filter(is_open).collect(), allows)
}

fn ranges_of(hosts: &Hosts) -> Vec<RangeInclusive<IpAddr>> {
    match hosts {
        Hosts::All => vec![Ipv4Addr::UNSPECIFIED.into()..=Ipv6Addr::from(u128::MAX).into()],
        Hosts::Ranges(ranges) => ranges.clone(),
        Hosts::Unknown(_) => Vec::new(),
    }
}

fn successor(address: IpAddr) -> Option<IpAddr> {
    match address {
        IpAddr::V4(v4) => Some(Ipv4Addr::from(v4.to_bits().checked_add(1)?).into()),
        IpAddr::V6(v6) => Some(Ipv6Addr::from(v6.to_bits().checked_add(1)?).into()),
    }
}

fn users_of(row: &Row<HostRule>) -> Vec<&str> {
    match row.tests.first() {
        Some((Field::User, Pattern::Member(group))) => group
            .members
            .iter()
            .take(MOST_TRIED)
            .map(|user| user.as_str())
            .collect(),
        Some((Field::User, user)) => vec![user.prefix()],
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::broker::lint::testing::lines;

    fn found(rules: &[&str]) -> Vec<usize> {
        let line = |rule: &&str| {
            let (head, host) = rule.rsplit_once(' ').unwrap();
            format!("acl {head} create connection host={host}\n")
        };
        lines(
            &CONNECTION_DENY_BYPASSED,
            "a.acl",
            &rules.iter().map(line).collect::<String>(),
        )
    }

    #[test]
    fn order_does_not_help_and_a_partial_overlap_is_enough() {
        assert_eq!(found(&["deny bob@Q all", "allow all 10.0.0.5"]), [1]);
        assert_eq!(
            found(&[
                "allow all 10.0.0.0,10.0.0.9",
                "deny bob@Q 10.0.0.7,10.0.0.20"
            ]),
            [2]
        );
        let fenced = [
            "deny all 10.0.0.0,10.0.0.3",
            "allow all 10.0.0.0,10.0.0.9",
            "deny bob@Q all",
        ];
        assert_eq!(found(&fenced), [3]);
    }

    #[test]
    fn a_deny_that_holds_or_that_has_its_own_exception_is_not_reported() {
        assert_eq!(
            found(&["allow all 10.0.0.5", "deny bob@Q 10.0.0.6"]),
            [0; 0]
        );
        assert_eq!(found(&["allow all all", "deny bob@Q all"]), [0; 0]);
        assert_eq!(
            found(&[
                "allow all 10.0.0.5",
                "allow bob@Q 10.0.0.5",
                "deny bob@Q all"
            ]),
            [0; 0]
        );
    }
}
