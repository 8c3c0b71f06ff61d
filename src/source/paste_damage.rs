//! What mail programs and word processors do to a command.

use super::{Diagnostic, Kind, Mapped, substring};

/// The text with the damage undone and a diagnostic that names the first instance, if it has any.
///
/// Try this only on a statement that the real system refuses: the same characters are legal in a
/// description or a topic string.
pub(crate) fn repair(text: &Mapped) -> Option<(Mapped, Diagnostic)> {
    let mut repaired = Mapped::default();
    let mut first = None;
    let mut copied = 0;
    let mut replace = |at: usize, length: usize, plain: &str, name: &'static str| {
        let span = text.span(at..at + length);
        repaired.push_from(text, copied..at);
        repaired.push(plain, span);
        copied = at + length;
        first.get_or_insert((span, name));
    };
    for (start, line) in text.lines() {
        let (prefix, name) = line_prefix(line);
        if prefix > 0 {
            replace(start, prefix, "", name);
        }
        for (at, c) in line.char_indices() {
            if let Some((plain, name)) = plain_form(c) {
                replace(start + at, c.len_utf8(), plain, name);
            }
        }
    }
    let (span, name) = first?;
    repaired.push_from(text, copied..text.as_str().len());
    let diagnostic = Diagnostic::new(Kind::Shorthand, span, format!("pasted text holds {name}"));
    Some((repaired, diagnostic.help("retype it in plain characters")))
}

/// The length of any mail quoting and prompt at the start of `line`, and what to call it.
pub(crate) fn line_prefix(line: &str) -> (usize, &'static str) {
    let mut rest = line;
    while let Some(inner) = rest.strip_prefix('>') {
        if !inner.trim_end().is_empty() && !inner.starts_with([' ', '>']) {
            break;
        }
        rest = inner.strip_prefix(' ').unwrap_or(inner);
    }
    let name = match rest.len() < line.len() {
        true => "mail quoting (`>`)",
        false => "a `$` prompt",
    };
    let command = rest.strip_prefix("$ ").unwrap_or(rest);
    (line.len() - command.len(), name)
}

/// The line without any mail quoting and prompt.
pub(crate) fn without_prefix(line: &str) -> &str {
    substring(line, line_prefix(line).0..)
}

fn plain_form(c: char) -> Option<(&'static str, &'static str)> {
    match c {
        '\u{2018}' | '\u{2019}' | '\u{201a}' => Some(("'", "a typographic quote")),
        '\u{201c}' | '\u{201d}' | '\u{201e}' => Some(("\"", "a typographic double quote")),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some(("-", "a typographic dash")),
        '\u{a0}' | '\u{2007}' | '\u{202f}' => Some((" ", "a no-break space")),
        '\u{feff}' => Some(("", "a byte order mark")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::FileId;

    #[test]
    fn damage_is_undone_and_named() {
        let text = Mapped::of_file(FileId(0), "> > $ setmqaut\u{a0}–n ‘**’\n>log");
        let (repaired, diagnostic) = repair(&text).unwrap();
        assert_eq!(repaired.as_str(), "setmqaut -n '**'\n>log");
        assert_eq!(diagnostic.message, "pasted text holds mail quoting (`>`)");
        assert!(repair(&repaired).is_none());
    }
}
