//! What `grant` and `revoke` need to know of an ACL file.

use std::collections::BTreeSet;

use crate::broker::Policy;
use crate::broker::change::{Changes, Client, Holder, Holdings};
use crate::broker::fix::{Candidate, Edit, NoFix};
use crate::model::{Field, Name, Pattern, Related, Request, System, Test};
use crate::source::{Span, substring};
use crate::syntax::language::Dialect;
use crate::systems::qpid::Qpid;

impl Changes for Qpid {
    fn command_language(&self, _: &Policy) -> Option<Dialect> {
        None
    }

    fn implied(&self, request: &Request, client: Client) -> Result<Vec<Related>, NoFix> {
        match client {
            Client::Plain => Ok(self.related(request)),
            Client::Jms => Err(NoFix("`--client jms` is for IBM MQ".to_owned())),
        }
    }

    fn groups_of(&self, asker: &Request) -> Vec<Name> {
        let given = asker.groups.iter().flatten().cloned();
        let listed = self.groups.holding(&asker.user).into_iter();
        Vec::from_iter(BTreeSet::from_iter(
            given.chain(listed.map(|(_, it)| it.clone())),
        ))
    }

    fn holdings(&self, policy: &Policy, holder: &Holder) -> Result<Holdings, NoFix> {
        let name = holder.name();
        let is_own = |subject: &Pattern| match (subject, holder) {
            (Pattern::Exact(user), Holder::User(_)) => user == name,
            (Pattern::Member(group), Holder::Group(_)) => {
                group.name.split('+').next() == Some(name)
            }
            _ => false,
        };
        let own = self.grants().filter(|(subject, _)| is_own(subject));
        let rules = BTreeSet::from_iter(own.map(|(_, rule)| rule));
        let mut holdings = Holdings::default();
        // Without the rule, a later one may decide, or publishing may go unchecked.
        for denies in [false, true] {
            let change = |rule: &Span| {
                let place = policy.sources.place(*rule);
                match denies {
                    true => Candidate::editing(
                        format!("turn the rule at {place} into a deny"),
                        vec![denial(policy, *rule)],
                    ),
                    false => Candidate::editing(
                        format!("remove the rule at {place}"),
                        vec![Edit::remove(policy, *rule)],
                    ),
                }
            };
            let all = rules.iter().map(change).reduce(Candidate::and);
            (holdings.ways)
                .extend(all.map(|all| all.activated_by(self.refresh_advice().to_owned())));
        }
        let named = self.grants().filter_map(|(subject, _)| match subject {
            Pattern::Exact(user) => Some(user.as_str()),
            Pattern::Member(group) => Some(group.name.as_str()),
            _ => None,
        });
        let named = BTreeSet::from_iter(named.chain(self.groups.users().map(Name::as_str)));
        holdings.suggest(name, named.iter().copied());
        Ok(holdings)
    }
}

impl Qpid {
    /// The subject and the place of each rule that allows something to a user or a group.
    fn grants(&self) -> impl Iterator<Item = (&Pattern, Span)> {
        fn subject(tests: &[Test], rule: Option<Span>) -> Option<(&Pattern, Span)> {
            let (_, subject) = tests.iter().find(|(field, _)| *field == Field::User)?;
            Some((subject, rule?))
        }
        let ordinary = self.rules.rows().filter(|row| row.allows());
        let connections = self.connections.rows().filter(|row| row.allows());
        (ordinary.filter_map(|row| subject(&row.tests, row.origin)))
            .chain(connections.filter_map(|row| subject(&row.tests, row.origin)))
    }

    /// The user's smallest group, if no fewer rules are for groups than for users.
    pub(super) fn customary_group(&self, user: &str) -> Option<&Name> {
        let count = |is_group: bool| {
            let of_kind =
                |(subject, _): &(&Pattern, _)| matches!(subject, Pattern::Member(_)) == is_group;
            BTreeSet::from_iter(self.grants().filter(of_kind).map(|(_, rule)| rule)).len()
        };
        let (_, smallest) = self.groups.holding(user).into_iter().min()?;
        (count(true) >= count(false)).then_some(smallest)
    }
}

/// The permission is the second word, and comes before any name.
fn denial(policy: &Policy, rule: Span) -> Edit {
    let text = substring(&policy.sources.file(rule.file).text, rule.range());
    let start = rule.range().start + text.to_ascii_lowercase().find("allow").unwrap_or_default();
    Edit {
        span: Span::new(rule.file, start..start + "allow".len()),
        text: "deny".to_owned(),
    }
}
