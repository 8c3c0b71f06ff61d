//! Finds the values in the text of a message.

use jiff::civil::DateTime;
use memchr::memmem;

/// The text before and after each place where `mark` stands.
pub(crate) fn around<'a>(text: &'a str, mark: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let places = memmem::find_iter(text.as_bytes(), mark.as_bytes());
    places.filter_map(move |at| Some((text.get(..at)?, text.get(at + mark.len()..)?)))
}

pub(crate) fn after<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    Some(around(text, mark).next()?.1)
}

/// The text up to `mark`, or else all of it.
pub(crate) fn before<'a>(text: &'a str, mark: &str) -> &'a str {
    around(text, mark).next().map_or(text, |(start, _)| start)
}

/// The word that follows `mark`.
pub(crate) fn word_after<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    Some(before(after(text, mark)?, " "))
}

/// The trimmed value of `KEY(value)`, which may hold parentheses or be cut short.
pub(crate) fn bracketed<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let inside = around(text, key).find_map(|(before, rest)| {
        let inside = rest.strip_prefix('(')?;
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
