//! Profile names: which objects they match, and which of two is the more specific.

use smallvec::SmallVec;

use crate::model::{Atom, Chars, Field, Glob, Pattern, Test, Wildcards};
use crate::syntax::mq::Unknown;
use crate::syntax::text::before_any;
use crate::systems::objects::{ObjectType, is_name_char};

/// Holds `crt`, for a whole type of object.
pub(crate) const CLASS: &str = "@class";
/// The one profile of the queue manager.
pub(crate) const QMGR: &str = "self";
const LONGEST_GENERIC: usize = 48;

pub(crate) static WILDCARDS: Wildcards = Wildcards {
    parse: |text| match is_generic(text) {
        true => check(ObjectType::Queue, text).map(|()| pattern(text)),
        false => Ok(pattern(text)),
    },
    one: "?",
    within_word: "*",
    words: "**",
    rest: "*.**",
};

pub(crate) fn is_generic(profile: &str) -> bool {
    profile.bytes().any(|byte| matches!(byte, b'*' | b'?'))
}

/// Says why MQ would refuse this profile, if it would.
pub(crate) fn check(object_type: ObjectType, profile: &str) -> Result<(), String> {
    let longest = match is_generic(profile) {
        true => LONGEST_GENERIC,
        false => object_type.longest_name(),
    };
    let mut doubles = profile.split('.').filter(|word| word.contains("**"));
    let odd = profile
        .chars()
        .find(|&c| !is_name_char(c) && c != '*' && c != '?');
    Err(match odd {
        Some(c) => format!("a profile cannot hold `{c}`"),
        None if profile.is_empty() => "the profile is blank".to_owned(),
        None if profile.len() > longest => {
            format!("this profile is over {longest} characters long")
        }
        None if doubles.clone().any(|word| word != "**") => {
            "`**` must be a whole qualifier, between periods".to_owned()
        }
        None if doubles.nth(1).is_some() => "a profile may hold `**` only once".to_owned(),
        None => return Ok(()),
    })
}

pub(crate) fn pattern(profile: &str) -> Pattern {
    if !is_generic(profile) {
        return Pattern::Exact(profile.into());
    }
    let atoms = |word: &str| -> SmallVec<[Atom; 4]> {
        let mut atoms = SmallVec::new();
        for piece in word.split_inclusive(['*', '?']) {
            atoms.push(Atom::Text(piece.trim_end_matches(['*', '?']).into()));
            if piece.ends_with('*') {
                atoms.push(Atom::Run(Chars::Except('.')));
            } else if piece.ends_with('?') {
                atoms.push(Atom::One(Chars::Except('.')));
            }
        }
        atoms
    };
    let words = profile
        .split('.')
        .map(|word| (word != "**").then(|| atoms(word)));
    Glob::of_words('.', words).into()
}

/// Tests that every name passes which a profile with this hole in it could match.
pub(crate) fn reach(unknown: &Unknown) -> Vec<Test> {
    let start = before_any(&unknown.before, &['*', '?']);
    let after = unknown.after.as_str();
    let end = after.rsplit_once(['*', '?']).map_or(after, |(_, end)| end);
    // The hole may be `**`, which takes the period beside it away.
    let starts = match start.strip_suffix('.') {
        Some(words) => [Atom::Text(words.into()), Atom::WordsAfter('.')],
        None => [Atom::Text(start.into()), Atom::Run(Chars::Any)],
    };
    let ends = match end.strip_prefix('.') {
        Some(words) => [Atom::WordsBefore('.'), Atom::Text(words.into())],
        None => [Atom::Run(Chars::Any), Atom::Text(end.into())],
    };
    let tests = [starts, ends].map(|atoms| (Field::Name, Pattern::from(Glob::new(atoms))));
    let is_telling = |(_, pattern): &Test| !pattern.is_anything();
    tests.into_iter().filter(is_telling).collect()
}

/// A name that the profile matches, with `filler` for what its wildcards leave open.
pub(crate) fn example(profile: &str, filler: &str) -> String {
    profile
        .replace("**", filler)
        .replace('*', filler)
        .replace('?', "X")
}

/// From the most specific to the least.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
enum Token {
    Literal(u8),
    One,
    Star,
    DoubleStar,
}

fn tokens(profile: &str) -> impl Iterator<Item = Token> + Clone {
    let mut bytes = profile.bytes().peekable();
    std::iter::from_fn(move || {
        Some(match bytes.next()? {
            b'?' => Token::One,
            b'*' if bytes.next_if_eq(&b'*').is_some() => Token::DoubleStar,
            b'*' => Token::Star,
            byte => Token::Literal(byte),
        })
    })
}

/// Sorts the more specific profile first wherever IBM says which that is.
pub(crate) fn rank(profile: &str) -> impl Ord + use<> {
    // No text has one of the three highest bytes.
    let byte = |token| match token {
        Token::Literal(byte) => byte,
        Token::One => 0xfd,
        Token::Star => 0xfe,
        Token::DoubleStar => 0xff,
    };
    (
        is_generic(profile),
        tokens(profile).map(byte).collect::<SmallVec<[u8; 16]>>(),
    )
}

/// Whether `first` is the more specific of two profiles that match one name.
pub(crate) fn outranks(first: &str, second: &str) -> bool {
    contest(first, second).first_wins
}

pub(super) struct Contest {
    first_wins: bool,
    /// IBM's rule settles it: from the left, a character beats `?`, which beats `*`, then `**`.
    pub documented: bool,
}

pub(super) fn contest(first: &str, second: &str) -> Contest {
    let outcome = |first_wins, documented| Contest {
        first_wins,
        documented,
    };
    if !is_generic(first) || !is_generic(second) {
        return outcome(is_generic(second), true);
    }
    let is_literal = |token: &Token| matches!(token, Token::Literal(_));
    let tells_more = |token: Token| is_literal(&token) && token != Token::Literal(b'.');
    let (mut ours, mut theirs) = (tokens(first), tokens(second));
    loop {
        return match (ours.next(), theirs.next()) {
            (None, None) => outcome(false, true),
            (a, b) if a == b => continue,
            (Some(Token::Literal(a)), Some(Token::Literal(b))) => {
                let literals = |profile| tokens(profile).filter(is_literal).count();
                outcome((literals(second), a) < (literals(first), b), false)
            }
            (Some(a), Some(b)) => outcome(a < b, true),
            (Some(a), None) => outcome(tells_more(a) || ours.any(tells_more), false),
            (None, Some(b)) => outcome(!(tells_more(b) || theirs.any(tells_more)), false),
        };
    }
}
