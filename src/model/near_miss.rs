//! Which tests of a row a key fails, and how narrowly. Callers choose what to show, and word it.

use super::glob::Atom;
use super::key::{Field, Key, Value};
use super::pattern::{Pattern, Test};
use crate::source::closest;

/// In a longer name, only the last word is tried for being one too many or too few.
const MOST_WORDS: usize = 16;

/// How a value fails a test, the nearest first.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Miss {
    LetterCase,
    /// The user is named, but with something else after the `@`.
    Realm,
    /// The test is for the parent of this name.
    LastWordTooMany,
    /// The test is for names just below this one.
    LastWordTooFew,
    WordTooMany,
    WordTooFew,
    /// One character differs.
    Spelling,
    /// The key has no such field.
    Absent,
    /// Another property, host, date or action.
    Detail,
    /// The user is not in the group.
    Group,
    OtherUser,
    /// The test is simply about another object.
    OtherName,
}

/// The tests that `key` fails. One that turns on a value that nobody gave has not failed.
pub(crate) fn failing<'t>(tests: &'t [Test], key: &impl Key) -> impl Iterator<Item = &'t Test> {
    let fails = |(field, pattern): &&Test| pattern.matches(*field, key) == Some(false);
    tests.iter().filter(fails)
}

/// The test that `key` fails, if it fails exactly one.
pub(crate) fn sole_failure<'t>(tests: &'t [Test], key: &impl Key) -> Option<&'t Test> {
    let mut failed = failing(tests, key);
    match (failed.next(), failed.next()) {
        (Some(test), None) => Some(test),
        _ => None,
    }
}

/// A user that `pattern` lists, and that differs from `user` only in letter case or in the realm.
pub(crate) fn namesake<'p>(pattern: &'p Pattern, user: &str) -> Option<&'p str> {
    fn without_realm(id: &str) -> &str {
        id.split_once('@').map_or(id, |(local, _)| local)
    }
    let in_other_case = pattern.listed().find(|id| id.eq_ignore_ascii_case(user));
    let in_other_realm = |id: &&str| without_realm(id) == without_realm(user);
    in_other_case.or_else(|| pattern.listed().find(in_other_realm))
}

impl Miss {
    /// How `key` fails `test`, which is one of those that [`failing`] gives.
    pub fn of((field, pattern): &Test, key: &impl Key) -> Self {
        let field = *field;
        let text = match key.value(field) {
            Value::Text(text) => text,
            Value::Absent => return Self::Absent,
            _ => return Self::Detail,
        };
        if fits_in_any_case(pattern, text, key) {
            return Self::LetterCase;
        }
        if !field.is_subject()
            && let Some(miss) = off_by_a_word(field, pattern, text, key.user())
        {
            return miss;
        }
        match pattern {
            _ if field == Field::User && namesake(pattern, text).is_some() => Self::Realm,
            Pattern::Member(_) => Self::Group,
            Pattern::Exact(wanted) if is_slip(text, wanted) => Self::Spelling,
            _ if field.is_subject() => Self::OtherUser,
            _ if field == Field::Name => Self::OtherName,
            _ => Self::Detail,
        }
    }
}

fn fits_in_any_case(pattern: &Pattern, text: &str, key: &impl Key) -> bool {
    let is_in = |group: &str| {
        let mut groups = key.groups().iter();
        groups.any(|given| given.eq_ignore_ascii_case(group))
    };
    match pattern {
        Pattern::Glob(glob) => glob.clone().ignoring_case().matches(text, key.user()),
        Pattern::Member(group) if is_in(&group.name) => true,
        _ => pattern.listed().any(|word| word.eq_ignore_ascii_case(text)),
    }
}

fn off_by_a_word(field: Field, pattern: &Pattern, text: &str, user: &str) -> Option<Miss> {
    fn parent(name: &str) -> Option<&str> {
        name.rsplit_once(['.', '/']).map(|(parent, _)| parent)
    }
    let fits = |text: &str| {
        let key = [(field, Value::Text(text)), (Field::User, Value::Text(user))];
        pattern.matches(field, &key) == Some(true)
    };
    let is_for_children = || match pattern {
        Pattern::Exact(wanted) => parent(wanted) == Some(text),
        Pattern::Glob(glob) => {
            matches!(glob.atoms(), [Atom::Text(start), ..] if text.starts_with(start.trim_end_matches('.')))
                && fits(&format!("{text}.X"))
        }
        _ => false,
    };
    let words: Vec<&str> = text.split('.').collect();
    let fits_spliced = |at: usize, removed: usize, added: Option<&str>| {
        let (before, after) = (words.iter().take(at), words.iter().skip(at + removed));
        let spliced: Vec<&str> = before.chain(&added).chain(after).copied().collect();
        fits(&spliced.join("."))
    };
    if parent(text).is_some_and(fits) {
        Some(Miss::LastWordTooMany)
    } else if is_for_children() {
        Some(Miss::LastWordTooFew)
    } else if words.len() > MOST_WORDS {
        None
    } else if (0..words.len()).any(|at| fits_spliced(at, 1, None)) {
        Some(Miss::WordTooMany)
    } else if (0..=words.len()).any(|at| fits_spliced(at, 0, Some("x"))) {
        Some(Miss::WordTooFew)
    } else {
        None
    }
}

/// Names that differ only in a digit are other things, not slips.
fn is_slip(text: &str, wanted: &str) -> bool {
    let letters = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    text.len().abs_diff(wanted.len()) <= 1
        && closest(text, [wanted]).is_some()
        && strsim::osa_distance(text, wanted) == 1
        && letters(text) != letters(wanted)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::model::{Chars, Glob, Group, Request};

    fn exact(text: &str) -> Pattern {
        Pattern::Exact(text.into())
    }

    #[test]
    fn each_way_of_missing_is_told_apart() {
        let request = Request::new("ana@LAB", "put", "queue", "PAY.EU.IN").groups(&["Ops"]);
        let group = |name: &str, member: &str| {
            let (name, members) = (name.into(), [member.into()].into());
            Pattern::Member(Arc::new(Group { name, members }))
        };
        let any_first_word = [
            Atom::Run(Chars::Except('.')),
            Atom::Text(".PAY.EU.IN".into()),
        ];
        for (field, pattern, miss) in [
            (Field::Name, exact("pay.eu.in"), Miss::LetterCase),
            (Field::User, group("ops", "bob"), Miss::LetterCase),
            (Field::User, exact("ana@QPID"), Miss::Realm),
            (Field::User, group("staff", "ana@QPID"), Miss::Realm),
            (Field::Name, exact("PAY.EU"), Miss::LastWordTooMany),
            (Field::Name, exact("PAY.EU.IN.2"), Miss::LastWordTooFew),
            (Field::Name, exact("PAY.IN"), Miss::WordTooMany),
            (
                Field::Name,
                Glob::new(any_first_word).into(),
                Miss::WordTooFew,
            ),
            (Field::Name, exact("PAY.EU.ON"), Miss::Spelling),
            (Field::Property("durable"), exact("true"), Miss::Absent),
            (Field::Action, exact("browse"), Miss::Detail),
            (Field::User, group("staff", "bob"), Miss::Group),
            (Field::User, exact("bob@LAB"), Miss::OtherUser),
            (Field::Name, exact("PAY.EU.IN2"), Miss::OtherName),
        ] {
            let tests = [(field, pattern)];
            let failed = sole_failure(&tests, &request).unwrap();
            assert_eq!(Miss::of(failed, &request), miss, "{failed:?}");
        }
    }

    #[test]
    fn a_test_of_a_value_that_nobody_gave_has_not_failed() {
        let request = Request::new("ana", "put", "queue", "A");
        let tests = [
            (Field::Date, Pattern::Range(0..=1)),
            (Field::Name, exact("B")),
            (Field::User, exact("bob")),
        ];
        assert_eq!(sole_failure(&tests[..2], &request), Some(&tests[1]));
        assert_eq!(sole_failure(&tests, &request), None);
    }
}
