//! `$NAME`, `${NAME}`, `{{ NAME }}` and `{{ .NAME }}` in files that no shell reads.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{Mapped, Span, substring};

/// The values of `--var`.
pub(crate) type Variables = BTreeMap<String, String>;

/// Fills the placeholders that `variables` names, but for those that `is_reserved` claims by name.
///
/// An unfilled one with braces becomes a hole. A bare `$NAME` stays text, as in `$SYS/MQ`.
pub(crate) fn fill<'a>(
    text: &'a Mapped,
    variables: &Variables,
    is_reserved: impl Fn(&str) -> bool,
) -> Cow<'a, Mapped> {
    fill_from(b"${", text, variables, is_reserved)
}

/// As [`fill`], and also `%NAME%` and `__NAME__`, which pipelines replace in MQSC with `sed`.
pub(crate) fn fill_mqsc<'a>(text: &'a Mapped, variables: &Variables) -> Cow<'a, Mapped> {
    fill_from(b"${%_", text, variables, |_| false)
}

impl Mapped {
    /// The placeholders that are given a blank value, and so leave nothing for a reader to account for.
    pub fn left_blank(&self, variables: &Variables) -> Vec<Span> {
        let is_blank = |value: &String| value.trim().is_empty();
        if !variables.values().any(is_blank) {
            return Vec::new();
        }
        let starts = self.as_str().match_indices(['$', '{', '%', '_']);
        let blank = starts.filter_map(|(at, _)| {
            let (expression, name) = placeholder(substring(self.as_str(), at..))?;
            is_blank(variables.get(name)?).then(|| self.span_of(expression))
        });
        blank.collect()
    }
}

/// Fills only `{{ NAME }}`, for a language that gives `$` a meaning of its own.
pub(crate) fn fill_templates<'a>(text: &'a Mapped, variables: &Variables) -> Cow<'a, Mapped> {
    fill_from(b"{", text, variables, |_| false)
}

fn fill_from<'a>(
    openers: &[u8],
    text: &'a Mapped,
    variables: &Variables,
    is_reserved: impl Fn(&str) -> bool,
) -> Cow<'a, Mapped> {
    let whole = text.as_str();
    let mut filled = Mapped::default();
    let mut copied = 0;
    let places = |opener: &u8| memchr::memchr_iter(*opener, whole.as_bytes());
    let mut starts = Vec::from_iter(openers.iter().flat_map(places));
    starts.sort();
    for at in starts {
        if at < copied {
            continue;
        }
        let Some((expression, name)) = placeholder(substring(whole, at..)) else {
            continue;
        };
        let range = at..at + expression.len();
        let value = variables.get(name);
        let is_inside_word = || substring(whole, ..at).ends_with(char::is_alphanumeric);
        let stays_text = value.is_none()
            && !expression.ends_with('}')
            && (expression.starts_with('$') || is_inside_word());
        if stays_text || is_reserved(name) || !text.holes_in(range.clone()).is_empty() {
            continue;
        }
        filled.push_from(text, copied..at);
        copied = range.end;
        match value {
            Some(value) => filled.push(value, text.span(range)),
            None => filled.push_hole(expression, Some(name), text.span(range)),
        }
    }
    if copied == 0 {
        return Cow::Borrowed(text);
    }
    filled.push_from(text, copied..whole.len());
    Cow::Owned(filled)
}

/// The placeholder that `text` starts with, and its name.
fn placeholder(text: &str) -> Option<(&str, &str)> {
    fn name(text: &str, dots: bool) -> Option<(&str, &str)> {
        let ends = |c: char| !(c.is_ascii_alphanumeric() || c == '_' || (dots && c == '.'));
        let length = text.find(ends).unwrap_or(text.len());
        (length > 0).then(|| text.split_at(length))
    }
    let (name, rest) = if let Some(inside) = text.strip_prefix("{{") {
        let inside = inside.trim_start_matches(' ');
        let (name, rest) = name(inside.strip_prefix('.').unwrap_or(inside), true)?;
        (name, rest.trim_start_matches(' ').strip_prefix("}}")?)
    } else if let Some(inside) = text.strip_prefix("${") {
        let (name, rest) = name(inside, false)?;
        (name, rest.strip_prefix('}')?)
    } else if let Some(mark) = ["%", "__"].into_iter().find(|mark| text.starts_with(mark)) {
        let inside = text.strip_prefix(mark)?;
        let near = substring(inside, ..inside.floor_char_boundary(64));
        let (word, rest) = inside.split_at(near.find(mark)?);
        let is_name =
            word.starts_with(|c: char| c.is_ascii_uppercase()) && name(word, false)?.1.is_empty();
        is_name.then_some((word, rest.strip_prefix(mark)?))?
    } else {
        name(text.strip_prefix('$')?, false)?
    };
    Some((text.get(..text.len() - rest.len())?, name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::FileId;

    #[test]
    fn only_given_names_are_filled() {
        let text = Mapped::of_file(FileId(0), "$A ${A} {{ .A }} $AB $SYS ${user} {{B}}");
        let given = [("A", "1"), ("user", "2")].map(|(k, v)| (k.to_owned(), v.to_owned()));
        let filled = fill(&text, &given.into(), |name| name == "user");
        assert_eq!(filled.as_str(), "1 1 1 $AB $SYS ${user} {{B}}");
        assert_eq!(filled.holes().len(), 1);
        assert_eq!(filled.holes()[0].variable.as_deref(), Some("B"));
    }
}
