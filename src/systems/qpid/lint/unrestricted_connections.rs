use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::requests::{connection, user_of};
use super::whole;
use crate::analysis::Answer;
use crate::broker::lint::{Asker, Context, Example, Finding, Rule, Severity, Suspect};
use crate::model::Decision;
use crate::systems::qpid::connections::Hosts;

pub(super) const UNRESTRICTED_CONNECTIONS: Rule = Rule {
    name: "unrestricted-connections",
    severity: Severity::Warning,
    summary: "connection rules that leave every other address open",
    reason: "A connection that no connection rule matches is allowed, whatever `acl deny all all` \
        says. So a list of allowed hosts restricts nothing by itself, and a deny of all IPv4 \
        addresses lets every IPv6 client in. End the list with a deny for `host=all`.",
    bad: Example::new(&[(
        "broker.acl",
        "acl allow ana@QPID create connection host=10.0.0.5\nacl allow all all\n",
    )]),
    good: Example::new(&[(
        "broker.acl",
        "acl allow ana@QPID create connection host=10.0.0.5\n\
         acl deny all create connection host=all\n\
         acl allow all all\n",
    )]),
    check,
};

/// From the ranges that are set aside for documentation.
const STRANGE_IPV4: IpAddr = IpAddr::V4(Ipv4Addr::new(203, 0, 113, 1));
const STRANGE_IPV6: IpAddr = IpAddr::V6(Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 0, 1));

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(qpid) = whole(context) else { return };
    let rows = || qpid.connections.rows();
    let mut denials = rows().filter(|row| !row.allows()).peekable();
    let every_ipv4 = [IpAddr::from(Ipv4Addr::UNSPECIFIED)..=Ipv4Addr::BROADCAST.into()];
    let (rows, stranger, message) = if denials.peek().is_none() {
        let message = "no connection rule denies, so this allow restricts nothing";
        (Vec::from_iter(rows().next()), STRANGE_IPV4, message)
    } else {
        let is_ipv4 = |hosts: &Hosts| matches!(hosts, Hosts::Ranges(all) if *all == every_ipv4);
        let message = "this covers IPv4 alone, and IPv6 clients get in";
        (
            denials.filter(|row| is_ipv4(&row.value.hosts)).collect(),
            STRANGE_IPV6,
            message,
        )
    };
    let suspects = rows.into_iter().filter_map(|row| {
        Some(Suspect {
            statement: row.origin?,
            likely: connection(user_of(&row.tests), stranger),
            within: Vec::new(),
        })
    });
    let probe = |_: &_, request| {
        context.possible(request, |it| {
            it.is(Decision::Allow) && it.outcome().rule.is_none()
        })
    };
    let answers = context.search(suspects, Asker::OfLikelyRequest, probe);
    // One rule for everyone mends them all.
    let first = Answer::among(answers, |(span, answer)| {
        let help = "add `acl deny all create connection host=all`, or such a rule for this subject";
        let describe = |witness| {
            Finding::new(span, message)
                .help(help)
                .witness(witness)
                .claiming_absence()
        };
        answer.finding(span, message, describe).into()
    });
    findings.extend(first.found());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::broker::lint::testing::lines;

    #[test]
    fn a_deny_of_all_ipv4_needs_its_twin() {
        let ipv4 = "acl deny all create connection host=0.0.0.0,255.255.255.255\n";
        assert_eq!(lines(&UNRESTRICTED_CONNECTIONS, "a.acl", ipv4), [1]);
        let both = format!("{ipv4}acl deny all create connection host=::,ffff::\n");
        assert_eq!(lines(&UNRESTRICTED_CONNECTIONS, "a.acl", &both), [0; 0]);
    }

    #[test]
    fn an_open_default_that_is_written_down_is_meant() {
        let text = "acl allow-log a@Q create connection host=::1\nacl allow all create connection host=all";
        assert_eq!(lines(&UNRESTRICTED_CONNECTIONS, "a.acl", text), [0; 0]);
    }
}
