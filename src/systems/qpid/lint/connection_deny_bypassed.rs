use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::RangeInclusive;

use super::qpid;
use super::requests::{connection, ruled, users_of};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::Decision;
use crate::source::Span;
use crate::systems::qpid::SOMEONE;
use crate::systems::qpid::connections::{Connections, Hosts};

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
    let for_users = &connections.for_users;
    for denial in for_users.rows().iter().filter(|row| !row.allows()) {
        let ranges = ranges_of(&denial.value.hosts);
        let open_in = |range: &RangeInclusive<_>| open.range(range.clone()).take(MOST_TRIED);
        let starts = ranges.iter().map(RangeInclusive::start);
        let hosts = ranges.iter().flat_map(open_in).chain(starts);
        let users = || users_of(&denial.tests).take(MOST_TRIED);
        let bypass = hosts
            .flat_map(|host| users().map(|user| connection(user, *host)))
            .filter(|request| {
                let first = for_users.matching(request).next();
                first.is_some_and(|row| row.origin == denial.origin)
            })
            .filter_map(|request| ruled(context, request, Decision::Allow))
            .find(|(rule, _)| allows.contains(rule));
        let (Some((allow, witness)), Some(span)) = (bypass, denial.origin) else {
            continue;
        };
        let message = format!("this rule does not keep `{}` out", witness.request().user);
        let finding = Finding::new(span, message).witness(witness).explains(span);
        findings.push(match connections.is_phased {
            true => finding
                .label(allow, "this stands first")
                .help("move the deny up, or make the allow a `preconnection` rule"),
            false => finding
                .label(
                    allow,
                    "rules for `all` are read first, and their allow is final",
                )
                .help("give the allow to a group of the known users, and put it below the deny"),
        });
    }
}

/// The start of each stretch of addresses that a rule for `all` admits, and the rules that allow.
fn open_to_everyone(
    context: &Context<'_>,
    connections: &Connections,
) -> (BTreeSet<IpAddr>, BTreeSet<Span>) {
    let in_order = connections.in_order.rows().iter();
    let allows = in_order.filter(|row| row.value.for_everyone && row.allows());
    let allows: BTreeSet<Span> = allows.filter_map(|row| row.origin).collect();
    let for_all = connections.rows().filter(|row| row.value.for_everyone);
    let ranges = for_all.flat_map(|row| ranges_of(&row.value.hosts));
    let edges = ranges.flat_map(|range| [Some(*range.start()), successor(*range.end())]);
    let is_open = |host: &IpAddr| {
        let allowed = ruled(context, connection(SOMEONE, *host), Decision::Allow);
        allowed.is_some_and(|(rule, _)| allows.contains(&rule))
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
