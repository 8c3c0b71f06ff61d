//! `%NAME%`, `%1`, `%%i`, `!NAME!`, carets and double quotes.

use super::Batch;
use super::parse::Range;
use crate::source::{Mapped, Span, limits, substring};
use crate::syntax::script::Word;
use crate::syntax::script::walker::{Walked, past_limit};

impl Batch<'_> {
    /// The text with its variables filled and its carets taken out. Quotes stay.
    pub(super) fn expand(&mut self, range: &Range) -> Walked<Mapped> {
        let source = std::rc::Rc::clone(&self.source);
        let written = source.substring(range.clone());
        let mut text = source.slice(range.start..range.start);
        let (mut copied, mut quoted) = (0, false);
        for (at, sign) in written.match_indices(['%', '!', '^', '"']) {
            if at < copied {
                continue;
            }
            let rest = substring(written, at + 1..);
            let place = |length: usize| range.start + at..range.start + at + 1 + length;
            let (length, value) = match sign {
                "\"" => {
                    quoted = !quoted;
                    continue;
                }
                "^" if quoted => continue,
                "^" => {
                    let length = rest.chars().next().map_or(0, char::len_utf8);
                    let kept = if rest.starts_with('\n') { 0 } else { length };
                    (length, source.slice(place(0).end..place(kept).end))
                }
                _ => match self.reference(sign, rest, |length| source.span(place(length))) {
                    Some(found) => found,
                    None => continue,
                },
            };
            let span = source.span(place(length));
            self.spend_on(&value, span)?;
            text.push_from(&source, range.start + copied..range.start + at);
            text.push_moved(&value, 0..value.len(), span);
            copied = at + 1 + length;
            if text.len() > limits::STATEMENT_BYTES {
                return past_limit(span, limits::STATEMENT_TOO_LONG);
            }
        }
        text.push_from(&source, range.start + copied..range.end);
        Ok(text)
    }

    /// How much of `rest` belongs to the reference that `sign` starts, and its value.
    fn reference(
        &self,
        sign: &str,
        rest: &str,
        span: impl Fn(usize) -> Span,
    ) -> Option<(usize, Mapped)> {
        const LONGEST_NAME: usize = 256;
        let hole = |length: usize| {
            let expression = format!("{sign}{}", substring(rest, ..length));
            Mapped::hole(&expression, None, span(length))
        };
        let mut near = rest.bytes().take(LONGEST_NAME);
        if sign == "%" {
            let is_doubled = rest.starts_with('%');
            let after = rest.strip_prefix('%').unwrap_or(rest);
            let name = after.strip_prefix('~').unwrap_or(after);
            let skipped = rest.len() - name.len();
            let as_asked = |value: &Mapped| match after.starts_with('~') {
                true => unquoted(value),
                false => value.clone(),
            };
            match name.chars().next() {
                Some(letter) if is_doubled && let Some(value) = self.state.letters.get(&letter) => {
                    return Some((skipped + letter.len_utf8(), as_asked(value)));
                }
                _ if is_doubled && after.starts_with('~') => {
                    let length = skipped + name.bytes().take_while(u8::is_ascii_alphabetic).count();
                    return Some((length, hole(length)));
                }
                _ if is_doubled => return Some((1, Mapped::standing_for("%", span(1)))),
                Some(digit @ ('1'..='9' | '*')) => {
                    let argument = self.argument(digit, span(skipped + 1));
                    return Some((skipped + 1, as_asked(&argument)));
                }
                _ if after.starts_with(['~', '0']) => {
                    let length = 1 + near.position(|byte| byte.is_ascii_digit())?;
                    return Some((length, hole(length)));
                }
                _ => {}
            }
        } else if !self.state.delays_expansion {
            return None;
        }
        let length = near.position(|byte| sign.as_bytes() == [byte])?;
        let (name, place) = (substring(rest, ..length), span(length + 1));
        // `%X:a=b%` and `%X:~0,3%` are not worked out.
        let value = if name.contains([':', '%']) {
            hole(length + 1)
        } else {
            self.variable(name, sign == "%", place)
        };
        Some((length + 1, value))
    }

    /// `%X%` is filled when a block is read, so it does not see what the block itself sets.
    pub(super) fn variable(&self, name: &str, as_block_began: bool, span: Span) -> Mapped {
        let key = name.to_ascii_uppercase();
        let value = match self.state.before_block.get(&key) {
            Some(older) if as_block_began => older.as_ref(),
            _ => self.state.variables.get(&key),
        };
        match (value, self.given(name)) {
            (Some(value), given) if value.holes().is_empty() || given.is_none() => value.clone(),
            (_, Some(given)) => Mapped::standing_for(given, span),
            _ => Mapped::hole(&format!("%{key}%"), Some(name), span),
        }
    }

    fn given(&self, name: &str) -> Option<&String> {
        self.supplied
            .iter()
            .find_map(|(given, value)| given.eq_ignore_ascii_case(name).then_some(value))
    }

    fn argument(&self, digit: char, span: Span) -> Mapped {
        let name = digit.to_string();
        match (&self.state.arguments, digit.to_digit(10), self.given(&name)) {
            (Some(arguments), Some(position), _) => {
                let argument = arguments.get(position as usize - 1);
                argument.cloned().unwrap_or_default()
            }
            (Some(arguments), None, _) => {
                let mut all = Mapped::default();
                for argument in arguments {
                    all.append(argument);
                    all.push(" ", span);
                }
                all
            }
            (None, _, Some(given)) if !self.state.has_shifted => Mapped::standing_for(given, span),
            (None, position, _) => {
                Mapped::hole(&format!("%{name}"), position.map(|_| name.as_str()), span)
            }
        }
    }
}

pub(super) fn unquoted(text: &Mapped) -> Mapped {
    let mut plain = text.slice(0..0);
    for part in text.as_str().split('"') {
        plain.push_from(text, text.range_of(part));
    }
    plain
}

/// The items between `separators`, with their quotes.
pub(super) fn items(text: &Mapped, separators: &str) -> Vec<Mapped> {
    let mut quoted = false;
    let mut items = Vec::new();
    let mut start = 0;
    let is_separator = |c: char| {
        quoted ^= c == '"';
        !quoted && separators.contains(c)
    };
    for piece in text.with_holes_as('_').split(is_separator) {
        if !piece.is_empty() {
            items.push(text.slice(start..start + piece.len()));
        }
        start += piece.len() + 1;
    }
    items
}

/// The words that a program gets. Windows expands no wildcards.
pub(super) fn words(text: &Mapped) -> Vec<Word> {
    let word = |written: Mapped| match written.as_str().contains('"') {
        true => Word::plain(unquoted(&written)),
        false => Word::plain(written),
    };
    items(text, " \t").into_iter().map(word).collect()
}
