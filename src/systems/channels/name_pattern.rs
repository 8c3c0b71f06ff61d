//! Patterns for channel, queue manager and host names, where `*` is any run of characters.

use crate::model::{Atom, Chars, Glob, Pattern};
use crate::syntax::mq::Unknown;

/// Of two patterns that match, the one with the greater specificity decides.
pub(super) type Specificity = Vec<u32>;

pub(super) fn compile(text: &str) -> Pattern {
    let atoms = text
        .split('*')
        .flat_map(|literal| [Atom::Run(Chars::Any), Atom::Text(literal.into())]);
    Glob::new(atoms.skip(1)).into()
}

/// The pattern for all that a name which is partly known could be.
pub(super) fn reach(name: &Unknown) -> String {
    format!("{}*{}", name.before, name.after)
}

/// A name that the pattern matches.
pub(super) fn example(text: &str) -> String {
    text.replace('*', if text == "*" { "ANY" } else { "X" })
}

/// At the first difference a literal beats `*`, and anything after a `*` beats nothing.
pub(super) fn specificity(text: &str) -> Specificity {
    let end = if text.contains('*') { 0 } else { 3 };
    let weights = text.chars().map(|c| if c == '*' { 1 } else { 2 });
    weights.chain([end]).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::{Field, Value};

    fn slowly(pattern: &[u8], name: &[u8]) -> bool {
        match pattern.split_first() {
            None => name.is_empty(),
            Some((b'*', rest)) => (0..=name.len()).any(|taken| slowly(rest, &name[taken..])),
            Some((first, rest)) => name.first() == Some(first) && slowly(rest, &name[1..]),
        }
    }

    #[test]
    fn patterns_rank_from_the_left() {
        let falling = ["A.B.C", "A.B.C*", "A.B.*", "A.*.C", "A.*", "*.B.C", "*"];
        assert!(falling.is_sorted_by(|a, b| specificity(a) > specificity(b)));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]
        #[test]
        fn matches_as_backtracking_does(pattern in "[AB.*]{0,6}", name in "[AB.]{0,6}") {
            let found = compile(&pattern).matches(Field::Name, &[(Field::Name, Value::Text(&name))]);
            prop_assert_eq!(found, Some(slowly(pattern.as_bytes(), name.as_bytes())));
        }
    }
}
