//! Statements that may change a security manager's answers, and whose effect is not worked out.
//!
//! Each is a doubt on just the questions that it could answer otherwise, and only in its direction.

mod matter;
#[cfg(test)]
mod tests;

pub(crate) use self::matter::Matter;
use self::matter::Turns;
use super::manager::{Ask, Clause, Doubts, Level, Survey};
use super::names::matches;
use crate::model::{
    Atom, Chars, Doubt, Field, Glob, Key, Name, Pattern, Row, Table, Test, Value, fingerprint,
};
use crate::source::{Diagnostics, Span};

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) enum Effect {
    /// It may allow up to this level.
    Grants(Level),
    Denies,
    Either,
}

impl Effect {
    pub const GRANTS: Self = Self::Grants(Level::Alter);

    fn may_grant(self, level: Level) -> bool {
        match self {
            Self::Grants(most) => level <= most,
            Self::Denies => false,
            Self::Either => true,
        }
    }

    fn may_deny(self) -> bool {
        !matches!(self, Self::Grants(_))
    }
}

/// A part of its scope that is `None` is not limited.
#[derive(Clone, Debug)]
pub(crate) struct Unread {
    pub matter: Matter,
    pub effect: Effect,
    pub origin: Span,
    pub space: Option<Name>,
    pub resources: Option<Pattern>,
    pub askers: Option<Test>,
    /// It counts only where the RACF profile of this name decides.
    pub profile: Option<Name>,
}

impl Unread {
    pub fn new(matter: Matter, effect: Effect, origin: Span) -> Self {
        Self {
            matter,
            effect,
            origin,
            space: None,
            resources: None,
            askers: None,
            profile: None,
        }
    }

    pub fn within(self, space: &str, resources: Option<Pattern>) -> Self {
        Self {
            space: Some(space.into()),
            resources,
            ..self
        }
    }

    pub fn for_users(self, users: Pattern) -> Self {
        Self {
            askers: Some((Field::User, users)),
            ..self
        }
    }

    fn doubt(&self, grants: bool) -> Doubt {
        let matter = self.matter;
        Doubt::new(Turns { matter, grants }, Some(self.origin))
    }
}

#[derive(Debug, Default)]
pub(super) struct Backlog(Table<Unread>);

impl Backlog {
    /// Reports each piece, and has `diff` compare its text.
    pub fn new(pieces: Vec<Unread>, diagnostics: &mut Diagnostics) -> Self {
        let row = |piece: Unread| {
            diagnostics
                .list
                .extend(piece.matter.diagnostic(piece.origin));
            diagnostics.compared.push(piece.origin);
            let names = piece.resources.clone().map(|names| (Field::Name, names));
            // The asker's groups may not be known, so a group is tested apart.
            let askers = piece.askers.clone();
            let askers = askers.filter(|(_, askers)| !matches!(askers, Pattern::Member(_)));
            Row::new(Vec::from_iter(names.into_iter().chain(askers)), piece, None)
        };
        Self(Table::new(pieces.into_iter().map(row).collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.rows().is_empty()
    }

    pub fn spaces(&self) -> impl Iterator<Item = &str> {
        let rows = self.0.rows().iter();
        rows.filter_map(|row| row.value.space.as_deref())
    }

    /// Whether a piece may be the very rule that seems to be missing from a space, or for a name in it.
    pub fn may_hold_rule(&self, space: &str, name: Option<&str>) -> bool {
        let may_hold = |piece: &Unread| match piece.matter {
            // Files that change a profile which they do not define are not all that there is.
            Matter::MissingDefinition => piece.space.is_some(),
            Matter::Reported | Matter::OpenName | Matter::Variable => {
                let is_on_rules = piece.space.is_some() || piece.askers.is_none();
                let names = piece.resources.as_ref().zip(name);
                is_on_rules
                    && piece.space.as_ref().is_none_or(|own| own == space)
                    && names.is_none_or(|(names, name)| matches(names, name))
            }
            _ => false,
        };
        self.0.rows().iter().any(|row| may_hold(&row.value))
    }

    /// The doubts on one question. `resource` is its name as the manager matches it.
    pub fn doubts(
        &self,
        ask: &Ask<'_>,
        resource: &str,
        profile: Option<&Name>,
        doubts_groups: bool,
    ) -> Doubts {
        let key = [
            (Field::Name, Value::Text(resource)),
            (Field::User, ask.asker.value(Field::User)),
            (Field::Uid, ask.asker.value(Field::Uid)),
        ];
        let bears = |piece: &&Unread| {
            let is_for_asker = |(field, askers): &Test| {
                doubts_groups || askers.matches(*field, ask.asker) == Some(true)
            };
            piece.space.as_ref().is_none_or(|space| space == ask.space)
                && (piece.profile.is_none() || piece.profile.as_ref() == profile)
                && piece.askers.as_ref().is_none_or(is_for_asker)
        };
        let pieces = || self.0.matching(&key).map(|row| &row.value).filter(bears);
        let granting = pieces().find(|piece| piece.effect.may_grant(ask.level));
        let denying = pieces().find(|piece| piece.effect.may_deny());
        Doubts {
            grant: granting.map(|piece| piece.doubt(true)),
            denial: denying.map(|piece| piece.doubt(false)),
        }
    }

    pub fn clauses(&self, survey: Survey<'_>, each: &mut dyn FnMut(Clause)) {
        for piece in self.0.rows().iter().map(|row| &row.value) {
            let grants = |(_, level): &(&str, Level)| piece.effect.may_grant(*level);
            let may_allow = survey.needs.iter().any(grants);
            let is_here = piece.space.as_ref().is_none_or(|it| it == survey.space);
            if is_here && (may_allow || piece.effect.may_deny()) {
                let meaning = fingerprint((piece.matter, piece.effect, &piece.profile));
                let tests = Vec::from_iter(piece.askers.clone());
                each(Clause {
                    may_allow,
                    ..Clause::new(piece.resources.clone(), tests, meaning, Some(piece.origin))
                });
            }
        }
    }
}

/// All that a name with symbols, variables or placeholders may stand for, and a little more.
pub(super) fn loosely(name: &str) -> Pattern {
    let (mut atoms, mut rest) = (Vec::new(), name);
    while let Some(at) = rest.find(['&', '$', '{', '<', '+', '*', '%']) {
        let (text, open) = rest.split_at(at);
        // A wildcard may stand for no qualifier at all, and a period may end a symbol.
        atoms.extend([
            Atom::Text(text.trim_end_matches('.').into()),
            Atom::Run(Chars::Any),
        ]);
        let end = match open.as_bytes() {
            [b'{', ..] | [b'$', b'{', ..] => open.find('}'),
            [b'<', ..] => open.find('>'),
            _ => open.find('.'),
        };
        rest = end.map_or("", |end| {
            open.split_at(end).1.trim_start_matches(['}', '>', '.'])
        });
    }
    atoms.push(Atom::Text(rest.into()));
    Glob::new(atoms).into()
}
