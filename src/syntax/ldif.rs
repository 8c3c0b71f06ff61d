//! LDIF (RFC 2849), with what `ldapsearch` prints around it.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use nom::bytes::complete::take_while1;
use nom::character::complete::{char, one_of, space0};
use nom::combinator::opt;
use nom::{IResult, Parser};

/// How `ldapsearch` starts if it will end with a `result:`.
const HEADER: &str = "# extended LDIF";
/// What a terminal shows of the command and its login.
const BANNERS: [&str; 4] = ["$ ", "SASL", "Enter LDAP Password", "ldap_initialize("];

/// A line with its continuations.
pub(crate) struct Line<'t> {
    pub number: usize,
    text: Cow<'t, str>,
}

pub(crate) enum Content<'l> {
    /// It ends an entry.
    Blank,
    /// The header that promises a `result:`.
    Header,
    /// A comment or a banner.
    Remark(&'l str),
    Attribute(Attribute<'l>),
    Unknown,
}

pub(crate) struct Attribute<'l> {
    /// The name and its options, as in `member;range=0-1499`.
    pub description: &'l str,
    pub value: Value<'l>,
}

pub(crate) enum Value<'l> {
    Text(Cow<'l, str>),
    /// Base64 that is damaged, or bytes that are no text.
    Undecodable,
    /// It is in another file.
    Url,
}

/// Whether some line starts an entry, or the output of a search. `dn:x:7:` is a line of `/etc/group`.
pub(crate) fn holds_entry(text: &str) -> bool {
    let starts_entry = |line: &str| {
        let (key, value) = line.split_at_checked(3).unwrap_or_default();
        let is_encoded = value.rfind(':') == Some(0);
        key.eq_ignore_ascii_case("dn:") && (value.contains('=') || is_encoded)
    };
    (text.lines()).any(|line| starts_entry(line) || line.starts_with(HEADER))
}

/// Whether it is LDIF from its start, unlike a script that holds some.
pub(crate) fn is_ldif(text: &str) -> bool {
    let is_lead = |line: &Line<'_>| match line.content() {
        Content::Attribute(it) => it.description.eq_ignore_ascii_case("version"),
        content => !matches!(content, Content::Unknown),
    };
    let first = lines(text).find(|line| !is_lead(line));
    first.is_some_and(|line| holds_entry(&line.text))
}

pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut physical = text.lines().zip(1..).peekable();
    std::iter::from_fn(move || {
        let (first, number) = physical.next()?;
        let mut text = Cow::Borrowed(first);
        // An editor may leave blanks on the line between two entries.
        let goes_on = |(next, _): &(&str, _)| next.starts_with(' ') && !next.trim().is_empty();
        while !first.trim().is_empty()
            && let Some((next, _)) = physical.next_if(goes_on)
        {
            text.to_mut().push_str(next.get(1..).unwrap_or_default());
        }
        Some(Line { number, text })
    })
}

impl Line<'_> {
    pub fn content(&self) -> Content<'_> {
        let text = self.text.trim_end();
        if text.is_empty() {
            return Content::Blank;
        }
        if text.starts_with(HEADER) {
            return Content::Header;
        }
        if text.starts_with('#') || BANNERS.iter().any(|start| text.starts_with(start)) {
            return Content::Remark(text);
        }
        let Ok((rest, (description, mark))) = head(text) else {
            return Content::Unknown;
        };
        let value = match mark {
            Some('<') => Value::Url,
            Some(_) => decoded(rest).map_or(Value::Undecodable, |it| Value::Text(it.into())),
            None if rest.contains(char::REPLACEMENT_CHARACTER) => Value::Undecodable,
            None => Value::Text(rest.into()),
        };
        Content::Attribute(Attribute { description, value })
    }
}

/// All before the value: the description, and the mark of base64 or of a URL.
fn head(line: &str) -> IResult<&str, (&str, Option<char>)> {
    let description = take_while1(|c: char| c.is_ascii_alphanumeric() || "-_.;=*".contains(c));
    (description, char(':'), opt(one_of(":<")), space0)
        .map(|(description, _, mark, _)| (description, mark))
        .parse(line)
}

fn decoded(base64: &str) -> Option<String> {
    String::from_utf8(STANDARD_PAD_INDIFFERENT.decode(base64).ok()?).ok()
}
