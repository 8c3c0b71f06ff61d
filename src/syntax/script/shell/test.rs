//! The tests that the text alone settles. `None` is "not known".

use super::tree::{self, PartKind};
use super::{Shell, Walked};
use crate::source::Mapped;
use crate::syntax::script::Word;

/// `test` and `[`, without the closing bracket.
pub(super) fn evaluate(words: &[Word]) -> Option<bool> {
    match words {
        [] => Some(false),
        [only] => only.known().map(|text| !text.is_empty()),
        [left, operator, right]
            if let Some(holds) = compare(left.known(), operator.as_str(), right.known()) =>
        {
            Some(holds)
        }
        [not, rest @ ..] if not.as_str() == "!" && rest.len() <= 3 => {
            evaluate(rest).map(|holds| !holds)
        }
        [operator, operand] => match operator.as_str() {
            "-z" => operand.known().map(str::is_empty),
            "-n" => operand.known().map(|text| !text.is_empty()),
            _ => None,
        },
        _ => None,
    }
}

fn compare(left: Option<&str>, operator: &str, right: Option<&str>) -> Option<bool> {
    let (left, right) = (left?, right?);
    let order = || Some(left.parse::<i64>().ok()?.cmp(&right.parse().ok()?));
    Some(match operator {
        "=" | "==" => left == right,
        "!=" => left != right,
        "-eq" => order()?.is_eq(),
        "-ne" => order()?.is_ne(),
        "-lt" => order()?.is_lt(),
        "-le" => order()?.is_le(),
        "-gt" => order()?.is_gt(),
        "-ge" => order()?.is_ge(),
        _ => return None,
    })
}

impl Shell<'_> {
    /// The inside of `[[ ]]`, where nothing is split and the right side of `==` is a pattern.
    pub(super) fn extended_test(&mut self, words: &[tree::Word]) -> Walked<Option<bool>> {
        if let [subject, operator, pattern] = words
            && let "=" | "==" | "!=" = self.written(&operator.range)
        {
            let negated = self.written(&operator.range) == "!=";
            let subject = self.joined(subject)?;
            let holds = self.matches(&subject, pattern)?;
            return Ok(holds.map(|holds| holds != negated));
        }
        let words = words.iter().map(|word| self.joined(word).map(Word::plain));
        let words = words.collect::<Walked<Vec<_>>>()?;
        let is_simple = words.len() <= 3 && !words.iter().any(|word| word.as_str() == "!=");
        Ok(if is_simple { evaluate(&words) } else { None })
    }

    pub(super) fn matches_any(
        &mut self,
        subject: &Mapped,
        patterns: &[tree::Word],
    ) -> Walked<Option<bool>> {
        let mut answer = Some(false);
        for pattern in patterns {
            match self.matches(subject, pattern)? {
                Some(true) => return Ok(Some(true)),
                Some(false) => {}
                None => answer = None,
            }
        }
        Ok(answer)
    }

    /// Knows patterns of plain text with one `*` at most.
    fn matches(&mut self, subject: &Mapped, pattern: &tree::Word) -> Walked<Option<bool>> {
        let text = self.joined(pattern)?;
        self.spend_on(&text, self.span(&pattern.range))?;
        let is_literal = pattern.parts.iter().all(|part| part.quoted);
        let has_quoted_star = pattern.parts.iter().any(|part| {
            part.quoted
                && (!matches!(part.kind, PartKind::Text) || self.written(&part.range).contains('*'))
        });
        if text.as_str() == "*" && !is_literal {
            return Ok(Some(true));
        }
        let (Some(subject), Some(text)) = (subject.known(), text.known()) else {
            return Ok(None);
        };
        Ok(match text.split_once('*') {
            _ if is_literal => Some(subject == text),
            _ if text.contains(['?', '[', '(']) => None,
            None => Some(subject == text),
            Some((_, end)) if end.contains('*') || has_quoted_star => None,
            Some((start, end)) => {
                let rest = subject.strip_prefix(start);
                Some(rest.is_some_and(|rest| rest.ends_with(end)))
            }
        })
    }
}
