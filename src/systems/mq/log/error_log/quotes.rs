//! The values that a message has in quotes, of which a ticket may have lost one.

use crate::broker::log::fields::after;
use crate::syntax::text::before_any;
use crate::systems::objects::is_name_char;

/// Words of the messages that follow a value, and are never within one.
const SEQUELS: [&str; 13] = [
    " has insufficient authority",
    " was blocked from",
    " because the active",
    " failed with CompCode",
    " authentication failed",
    " EXPLANATION",
    " ACTION:",
    " The specified entity",
    " The following ",
    " If an MQCSP",
    " [CommentInsert",
    " [ArithInsert",
    " -----",
];

/// An apostrophe in a word opens and closes no quotation. Old releases pad what they quote.
pub(super) fn quoted(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let inside = after(rest, " '")?;
        let mut quotes = inside.match_indices('\'').map(|(at, _)| at);
        let closes = |at: &usize| {
            let after = inside.get(at + 1..).unwrap_or_default();
            !after.starts_with(|c: char| c.is_ascii_alphabetic())
        };
        let close = quotes.find(closes);
        let open = inside.get(..close.unwrap_or(inside.len()))?;
        let sequel = SEQUELS.iter().filter_map(|words| open.find(words)).min();
        let end = sequel.unwrap_or(open.len());
        let (value, is_closed) = (open.get(..end)?.trim(), sequel.is_none() && close.is_some());
        rest = inside.get(end + usize::from(is_closed)..)?;
        Some(match is_closed {
            true => value,
            false => value.strip_suffix('.').unwrap_or(value),
        })
    })
}

/// The name of an object or a channel holds no blank, quote or `*` of bold type, so it ends at the first.
pub(super) fn name(text: &str) -> &str {
    let text = text.trim_start_matches(['\'', '"', '*']);
    let word = before_any(text, &[' ', '\'', '"', '*']);
    match text
        .get(word.len()..)
        .is_some_and(|rest| rest.starts_with(' '))
    {
        true => word.strip_suffix(['.', ',']).unwrap_or(word),
        false => word,
    }
}

/// The name in the next quotes, if a mail has broken the line within it.
pub(super) fn broken_name(text: &str) -> Option<String> {
    let (inside, after) = text.strip_prefix(" '")?.split_once('\'')?;
    let (start, end) = inside.split_once(' ')?;
    let is_part = |part: &str| !part.is_empty() && part.chars().all(is_name_char);
    let is_closed = !after.starts_with(char::is_alphabetic);
    (is_part(start) && is_part(end) && is_closed).then(|| [start, end].concat())
}
