//! The ordinary rules, which are all but those for connections, filed by lookup.

use super::lookup::Lookup;
use super::question::Question;
use crate::model::{Field, Name, Pattern, Request, Row, Table};
use crate::source::Span;
use crate::syntax::qpid::Permission;

/// The largest number that the broker takes for a limit.
pub(super) const LARGEST_LIMIT: u64 = i64::MAX as u64 - 1;

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(super) enum Bound {
    AtLeast(u64),
    AtMost(u64),
}

/// A limit does not select a rule. A request that breaks it is denied by that rule.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(super) struct Limit {
    /// Of the request.
    pub property: &'static str,
    pub bound: Bound,
}

#[derive(Clone, Debug, Hash)]
pub(super) struct Effect {
    pub permission: Permission,
    /// Without those of 0, which only ask that the request has the property.
    pub limits: Box<[Limit]>,
}

impl Row<Effect> {
    pub(super) fn allows(&self) -> bool {
        self.value.permission.allows
    }

    pub(super) fn reads(&self, field: Field) -> bool {
        self.tests.iter().any(|(tested, _)| *tested == field)
    }

    pub(super) fn reads_properties(&self) -> bool {
        let mut tests = self.tests.iter();
        tests.any(|(field, _)| matches!(field, Field::Property(_)))
    }

    /// The first limit that turns this allow into a denial.
    pub(super) fn broken_limit(&self, question: &Question<'_>) -> Option<&Limit> {
        if !self.allows() || question.skips_properties {
            return None;
        }
        let is_broken = |limit: &&Limit| match (question.number(limit.property), limit.bound) {
            (Some(Some(number)), Bound::AtLeast(least)) => number < least,
            (Some(Some(number)), Bound::AtMost(most)) => number > most,
            _ => true,
        };
        self.value.limits.iter().find(is_broken)
    }
}

/// The last `acl PERMISSION all all`, wherever it stands.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mode {
    pub permission: Permission,
    pub origin: Option<Span>,
}

#[derive(Debug)]
pub(super) struct Filed {
    pub lookup: &'static Lookup,
    pub table: Table<Effect>,
}

/// A rule that the broker loads and never consults.
#[derive(Debug)]
pub(super) struct Ignored {
    pub span: Span,
    pub subject: Option<Pattern>,
    pub action: Name,
    pub allows: bool,
}

impl Ignored {
    pub fn is_meant_for(&self, request: &Request) -> bool {
        let is_asker = |subject: &Pattern| subject.matches(Field::User, request) == Some(true);
        self.action == request.action && self.subject.as_ref().is_none_or(is_asker)
    }
}

#[derive(Debug, Default)]
pub(super) struct Rules {
    pub filed: Vec<Filed>,
    pub mode: Mode,
    /// The earlier rules for everyone and every action. They are ordinary rules.
    pub catch_alls: Vec<Span>,
    /// Some rule, whatever else it says, has the action `publish` or `all`.
    pub checks_publishing: bool,
    pub ignored: Vec<Ignored>,
}

impl Rules {
    pub fn of(&self, request: &Request) -> Option<&Filed> {
        self.filed_under(&request.action, &request.object_type)
    }

    pub fn filed_under(&self, action: &str, object: &str) -> Option<&Filed> {
        let mut all = self.filed.iter();
        all.find(|filed| filed.lookup.is(action, object))
    }

    /// Each rule, once for each lookup that it is filed under.
    pub fn rows(&self) -> impl Iterator<Item = &Row<Effect>> {
        self.filed.iter().flat_map(|filed| filed.table.rows())
    }
}
