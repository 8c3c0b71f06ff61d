//! Keeps text from a policy or a log as text, whoever reads the output.

use std::borrow::Cow;

/// A character that could move the cursor, or reorder or hide what is shown.
pub(crate) fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(
            c,
            '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// One line that is safe on a terminal.
pub(crate) fn terminal(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let spell = |c: char| match is_unsafe(c) {
        true => c.escape_default().to_string(),
        false => c.to_string(),
    };
    Cow::Owned(text.chars().map(spell).collect())
}

/// Prose for Markdown, also within a table cell. Words in backticks stay code, and all else is inert.
pub(crate) fn markdown(text: &str) -> String {
    let text = terminal(text);
    let paired = text.matches('`').count().is_multiple_of(2);
    let mut escaped = String::new();
    for (index, part) in text.split('`').enumerate() {
        let is_quoted = index % 2 == 1;
        if paired && is_quoted && !part.is_empty() && !part.contains('|') {
            escaped.push_str(&format!("`{part}`"));
            continue;
        }
        if index > 0 && (!paired || is_quoted) {
            escaped.push_str("\\`");
        }
        for c in part.chars() {
            match c {
                '\\' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '~' | '&' | '#' | '$' => {
                    escaped.extend(['\\', c]);
                }
                // A forge would notify the account of that name.
                '@' => escaped.push_str("@<!-- -->"),
                _ => escaped.push(c),
            }
        }
        if paired && is_quoted {
            escaped.push_str("\\`");
        }
    }
    escaped
}

/// A fenced block that no line of `text` can close.
pub(crate) fn markdown_block(language: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let lines: Vec<_> = text.lines().map(terminal).collect();
    format!("{fence}{language}\n{}\n{fence}\n", lines.join("\n"))
}

/// A cell that a spreadsheet will not run as a formula.
pub(crate) fn spreadsheet(text: &str) -> String {
    let text = terminal(text);
    match text.trim_start().starts_with(['=', '+', '-', '@']) {
        true => format!("'{text}"),
        false => text.into_owned(),
    }
}

/// One word of a shell command, on one line.
pub(crate) fn shell(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "@%+=:,./-_".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return Cow::Borrowed(word);
    }
    if !word.contains(is_unsafe)
        && let Ok(quoted) = shlex::try_quote(word)
    {
        return quoted;
    }
    let spell = |byte: u8| match char::from(byte) {
        c if is_plain(c) => c.to_string(),
        _ => format!("\\x{byte:02x}"),
    };
    let spelt: String = word.bytes().map(spell).collect();
    Cow::Owned(format!("$'{spelt}'"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_and_direction_marks_are_spelt_out() {
        assert_eq!(
            terminal("a\u{1b}[2J\u{202e}b\n"),
            "a\\u{1b}[2J\\u{202e}b\\n"
        );
    }

    #[test]
    fn markdown_keeps_code_and_disarms_the_rest() {
        assert_eq!(
            markdown("`A.**` to <b>[x](y)"),
            "`A.**` to \\<b\\>\\[x\\](y)"
        );
        assert_eq!(markdown("`a|b` c"), "\\`a\\|b\\` c");
        assert_eq!(markdown("a`<i>"), "a\\`\\<i\\>");
        assert_eq!(markdown_block("", "```\n# x"), "````\n```\n# x\n````\n");
    }

    #[test]
    fn cells_and_words_cannot_run() {
        assert_eq!(spreadsheet("=cmd()"), "'=cmd()");
        assert_eq!(shell("$(id);x"), "'$(id);x'");
        assert_eq!(shell("bob@QPID"), "bob@QPID");
        assert_eq!(shell("a\n'"), "$'a\\x0a\\x27'");
    }
}
