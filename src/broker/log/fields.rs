//! Finds the values in the text of a message.

use jiff::civil::DateTime;

pub(crate) fn after<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    Some(text.split_once(mark)?.1)
}

/// The text up to `mark`, or else all of it.
pub(crate) fn before<'a>(text: &'a str, mark: &str) -> &'a str {
    text.split_once(mark).map_or(text, |(start, _)| start)
}

/// The word that follows `mark`.
pub(crate) fn word_after<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    Some(before(after(text, mark)?, " "))
}

/// The trimmed value of `KEY(value)`, which may hold parentheses or be cut short.
pub(crate) fn bracketed<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let inside = text.match_indices(key).find_map(|(at, _)| {
        let (before, rest) = text.split_at_checked(at)?;
        let inside = rest.strip_prefix(key)?.strip_prefix('(')?;
        (!before.ends_with(char::is_alphanumeric)).then_some(inside)
    })?;
    let mut depth = 1;
    let end = inside.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    });
    Some(inside.get(..end.unwrap_or(inside.len()))?.trim())
}

/// The time whose year, month, day, hour, minute and second these give, with any marks between.
pub(crate) fn moment(parts: &[&str]) -> Option<DateTime> {
    let mut numbers = parts
        .iter()
        .flat_map(|part| part.split(|c: char| !c.is_ascii_digit()));
    let year = numbers
        .next()
        .filter(|year| year.len() == 4)?
        .parse()
        .ok()?;
    let mut next = || numbers.next()?.parse().ok();
    DateTime::new(year, next()?, next()?, next()?, next()?, next()?, 0).ok()
}

pub(crate) fn filled(value: Option<&str>) -> Option<String> {
    value.filter(|value| !value.is_empty()).map(str::to_owned)
}
