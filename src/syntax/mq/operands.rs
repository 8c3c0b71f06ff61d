//! The text of one MQSC command, cut into keywords and their values.

use std::ops::Range;

use smallvec::SmallVec;

use crate::source::substring;

const USUAL_OPERAND_BYTES: usize = 12;

/// A keyword or a value, with any quotes.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    start: usize,
}

impl Word<'_> {
    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// A keyword and what is in its parentheses.
pub(super) struct Operand<'a> {
    pub whole: Range<usize>,
    pub keyword: Word<'a>,
    pub values: Option<SmallVec<[Word<'a>; 1]>>,
}

/// The operands of a command, or else the offset at which it goes wrong.
pub(super) fn split(text: &str) -> Result<Vec<Operand<'_>>, usize> {
    let mut cursor = Cursor { text, at: 0 };
    let mut operands = Vec::with_capacity(text.len() / USUAL_OPERAND_BYTES);
    cursor.skip_separators();
    while let Some(keyword) = cursor.bare() {
        let mut whole = keyword.range();
        let values = cursor.take(b'(').then(|| cursor.values());
        if values.is_some() {
            whole.end = cursor.at + 1;
            if !cursor.take(b')') {
                return Err(cursor.at);
            }
        }
        operands.push(Operand {
            whole,
            keyword,
            values,
        });
    }
    cursor.take(b';');
    match cursor.rest() {
        [] => Ok(operands),
        _ => Err(cursor.at),
    }
}

/// The length of the quoted string that `text` starts with, if it is closed. In it, `''` is a quote.
pub(super) fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut rest = text;
    while let [b'\'', inside @ ..] = rest {
        rest = inside.get(inside.iter().position(|&byte| byte == b'\'')? + 1..)?;
    }
    (rest.len() < text.len()).then_some(text.len() - rest.len())
}

/// Each step also passes the separators after what it takes.
struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn skip_separators(&mut self) {
        while let Some(b' ' | b'\t' | b',') = self.text.as_bytes().get(self.at) {
            self.at += 1;
        }
    }

    fn take(&mut self, mark: u8) -> bool {
        let is_next = self.rest().first() == Some(&mark);
        if is_next {
            self.at += 1;
            self.skip_separators();
        }
        is_next
    }

    fn word(&mut self, length: usize) -> Word<'a> {
        let start = self.at;
        self.at += length;
        let text = substring(self.text, start..self.at);
        self.skip_separators();
        Word { text, start }
    }

    fn bare(&mut self) -> Option<Word<'a>> {
        let rest = substring(self.text, self.at..);
        let length = rest.find(ends_word).unwrap_or(rest.len());
        (length > 0).then(|| self.word(length))
    }

    fn values(&mut self) -> SmallVec<[Word<'a>; 1]> {
        let mut values = SmallVec::new();
        while let Some(value) = match quoted_length(self.rest()) {
            Some(length) => Some(self.word(length)),
            None => self.bare(),
        } {
            values.push(value);
        }
        values
    }
}

fn ends_word(c: char) -> bool {
    match c {
        'A'..='Z' => false,
        ' ' | '\t' | ',' | '\'' | '(' | ')' | ';' => true,
        // What a word processor makes of blanks, dashes and quotes.
        _ => matches!(c, '\u{a0}' | '\u{2007}'..='\u{202f}' | '\u{feff}'),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_cut_into_keywords_and_values() {
        let text = " A,B ( 'x''y'z,, '' ) C() ; ";
        let spell = |operand: &Operand<'_>| {
            let values = operand.values.iter().flatten().map(|value| value.text);
            (
                text.get(operand.whole.clone()).unwrap(),
                Vec::from_iter(values).join("|"),
            )
        };
        let found = Vec::from_iter(split(text).unwrap().iter().map(spell));
        let list = ("B ( 'x''y'z,, '' )", "'x''y'|z|''".to_owned());
        assert_eq!(found, [("A", String::new()), list, ("C()", String::new())]);
    }

    #[test]
    fn a_fault_is_placed_at_the_first_character_that_does_not_fit() {
        for (text, at) in [
            ("A(b", 3),
            ("A('b'')", 2),
            ("A 'b'", 2),
            ("A; B", 3),
            ("A((", 2),
        ] {
            assert_eq!(split(text).err(), Some(at), "{text}");
        }
    }
}
