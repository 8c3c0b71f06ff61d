//! How ACF2 validates access to a resource.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::{Acf2, RuleSet, RuleSets, VOCABULARY, story};
use crate::model::{Field, Key, Name, Request, Run, Value, Verdict, date_number};
use crate::syntax::zos::acf2::{Permission, RuleEntry, Who};
use crate::systems::saf::manager::{Answer, Ask, Manager, Purpose};

/// The most rule sets that one validation may go through.
pub(super) const LONGEST_CHAIN: usize = 25;

/// What the entries of one set are matched against.
#[derive(Clone, Copy)]
pub(super) struct Environment<'a> {
    pub acf2: &'a Acf2,
    pub asker: &'a Request,
    /// What the key leaves of the name, from its period on.
    pub rest: &'a str,
    pub service: &'static str,
    /// The one role of this pass, or none.
    pub role: &'a [Name],
    /// Fields that an explanation sets aside, to find the entries that nearly match.
    pub ignored: &'a [Field],
}

impl Key for Environment<'_> {
    fn value(&self, field: Field) -> Value<'_> {
        match field {
            _ if self.ignored.contains(&field) => Value::Unchecked,
            Field::Name => Value::Text(self.rest),
            Field::Action => Value::Text(self.service),
            Field::Date => Value::Number(date_number(
                self.asker.date.unwrap_or_else(|| self.acf2.today()),
            )),
            _ => self.asker.value(field),
        }
    }

    fn groups(&self) -> &[Name] {
        self.role
    }
}

/// How one pass through the rule sets ends.
#[derive(Clone, Copy)]
pub(super) enum Ending<'a> {
    NoSet,
    NoEntry(&'a RuleSet),
    Entry(&'a RuleEntry),
    /// This entry's `NEXTKEY` names no set.
    MissingKey(&'a RuleEntry),
    /// This entry's `NEXTKEY` names a set a second time, or one too many.
    Endless(&'a RuleEntry),
}

impl<'a> Ending<'a> {
    pub fn entry(self) -> Option<&'a RuleEntry> {
        match self {
            Self::NoSet | Self::NoEntry(_) => None,
            Self::Entry(entry) | Self::MissingKey(entry) | Self::Endless(entry) => Some(entry),
        }
    }

    /// Whether no further role is tried.
    fn is_final(self) -> bool {
        matches!(self, Self::Entry(entry) if entry.allows() || matches!(entry.who, Who::User(_)))
    }
}

impl Acf2 {
    pub(super) fn decide(&self, ask: &Ask<'_>, run: &mut Run<'_>) -> Answer {
        let has_lower_case = ask.resource.bytes().any(|byte| byte.is_ascii_lowercase());
        let name = match has_lower_case && self.folds(ask.space) {
            true => Cow::Owned(ask.resource.to_ascii_uppercase()),
            false => Cow::Borrowed(ask.resource),
        };
        let ending = match self.sets(ask.space, ask.purpose) {
            Some(sets) => self.each_role(sets, &name, ask, run),
            None => Ending::NoSet,
        };
        story::ending(self, ending, ask, &name, run);
        let entry = ending.entry();
        let mut verdict = Verdict {
            logged: entry.is_none_or(|entry| entry.permission != Some(Permission::Allow)),
            ..Verdict::new(
                entry.is_some_and(RuleEntry::allows),
                entry.map(|entry| entry.span),
            )
        };
        // Each API check lets a privileged logonid through anyway, and says so more plainly.
        if let Some(privilege) = self.options.privileged.get(&ask.asker.user)
            && !verdict.allow
            && ask.purpose != Purpose::Reslevel
        {
            story::privilege(privilege, ask.asker, run);
            (verdict.allow, verdict.rule) = (true, privilege.origin);
        }
        Answer {
            verdict,
            found: entry.is_some(),
        }
    }

    fn each_role<'a>(
        &'a self,
        sets: &'a RuleSets,
        name: &str,
        ask: &Ask<'_>,
        run: &mut Run<'_>,
    ) -> Ending<'a> {
        let roles = self.roles.of(ask.asker);
        let mut passes = roles.chunks(1);
        let (mut ending, mut met_role_set) =
            self.chain(sets, name, passes.next().unwrap_or_default(), ask, run);
        if met_role_set && roles.is_empty() && ask.asker.groups.is_none() {
            run.assume(|_| format!("{} has no role (give roles with `-g`)", ask.asker.who()));
        }
        while met_role_set
            && !ending.is_final()
            && let Some(role) = passes.next()
        {
            let next;
            (next, met_role_set) = self.chain(sets, name, role, ask, run);
            if next.is_final() || ending.entry().is_none() {
                story::overruled_role(ending, next, run);
                ending = next;
            }
        }
        ending
    }

    /// Follows `NEXTKEY` for one role. Also says whether any set on the way looks at roles.
    fn chain<'a>(
        &'a self,
        sets: &'a RuleSets,
        name: &str,
        role: &[Name],
        ask: &Ask<'_>,
        run: &mut Run<'_>,
    ) -> (Ending<'a>, bool) {
        let Some((mut set, mut after_key)) = sets.select(name) else {
            return (Ending::NoSet, false);
        };
        story::selection(sets, set, name, after_key, run);
        let mut visited: SmallVec<[&RuleSet; 4]> = SmallVec::new();
        let ending = loop {
            visited.push(set);
            let Some(rest) = set.rest(name, after_key) else {
                story::wrong_prefix(set, run);
                break Ending::NoEntry(set);
            };
            let service = VOCABULARY.word(ask.level);
            let environment = Environment {
                acf2: self,
                asker: ask.asker,
                rest,
                service,
                role,
                ignored: &[],
            };
            let winner = set.table.first(&environment, run);
            story::search(set, environment, winner, ask, run);
            let Some(entry) = winner.map(|row| &row.value.entry) else {
                break Ending::NoEntry(set);
            };
            let Some(key) = entry.nextkey.as_ref().filter(|_| !entry.allows()) else {
                break Ending::Entry(entry);
            };
            let Some(next) = sets.with_key(key) else {
                break Ending::MissingKey(entry);
            };
            if visited.len() == LONGEST_CHAIN
                || visited.iter().any(|seen| std::ptr::eq(*seen, next))
            {
                break Ending::Endless(entry);
            }
            (set, after_key) = (next, "");
        };
        (ending, visited.iter().any(|set| set.head.roleset))
    }
}
