//! What a mail, a ticket or a console puts around the lines of a log.

use std::borrow::Cow;

use crate::source::paste_damage;

/// Markup that is no part of any message, and what it stands for.
const MARKUP: [(&str, &str); 25] = [
    // The punctuation of a sentence is no part of what it quotes.
    ("`.", " ."),
    ("`,", " ,"),
    ("`?", " ?"),
    ("`", ""),
    ("<br>", " "),
    ("<br/>", " "),
    ("<br />", " "),
    ("<pre>", ""),
    ("</pre>", " "),
    ("<code>", ""),
    ("</code>", " "),
    ("<p>", ""),
    ("</p>", " "),
    ("{code}", " "),
    ("{noformat}", " "),
    ("{quote}", " "),
    ("&#39;", "'"),
    ("&#x27;", "'"),
    ("&apos;", "'"),
    ("&quot;", "\""),
    ("&nbsp;", " "),
    ("&gt;", ">"),
    ("\\[", "["),
    ("\\]", "]"),
    ("\\_", "_"),
];

/// Marks at both ends of a line: Markdown's bold type and tables, and Jira's fixed width.
const FRAMES: [(&str, &str); 3] = [("**", "**"), ("|", "|"), ("{{", "}}")];

/// The line as the broker wrote it. Columns keep their distance, since ACFRPTRV is read by them.
pub(crate) fn unwrapped(line: &str) -> Cow<'_, str> {
    // What follows the marks of a fence is the name of a language.
    let fence = line.trim().strip_prefix("```");
    if fence.is_some_and(|rest| ["text", "log", "console", "shell", "bash", "json"].contains(&rest))
    {
        return "".into();
    }
    let mut line = Cow::Borrowed(line);
    // A backslash in JSON escapes the next character, whatever that is.
    if line
        .bytes()
        .fold(false, |found, byte| found | is_markup(byte))
        && !is_json(&line)
    {
        for (markup, plain) in MARKUP {
            if line.contains(markup) {
                line = line.replace(markup, plain).into();
            }
        }
    }
    match line {
        Cow::Borrowed(line) => unframed(line).into(),
        Cow::Owned(line) => unframed(&line).to_owned().into(),
    }
}

fn is_markup(byte: u8) -> bool {
    matches!(byte, b'`' | b'<' | b'{' | b'&' | b'\\')
}

fn is_json(line: &str) -> bool {
    line.trim_start().starts_with("{\"")
}

fn unframed(line: &str) -> &str {
    let start = line.trim_start();
    let line = match paste_damage::line_prefix(start).0 {
        0 => line,
        prefix => start.get(prefix..).unwrap_or(line),
    };
    let text = line.trim();
    let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    let bare = FRAMES.into_iter().find_map(inside);
    let bare = bare.or_else(|| text.strip_prefix("~~~"));
    let bare = bare.or_else(|| after_label(text)).unwrap_or(line);
    after_stamp(bare.trim_start()).unwrap_or(bare)
}

/// What follows the time of `docker logs -t`, or the time, host and program of syslog.
fn after_stamp(text: &str) -> Option<&str> {
    let has_shape = |text: &str, shape: &str| {
        let fits = |(byte, wanted): (u8, u8)| match wanted {
            b'0' => byte.is_ascii_digit() || byte == b' ',
            b'a' => byte.is_ascii_alphabetic(),
            _ => byte == wanted,
        };
        text.len() >= shape.len() && text.bytes().zip(shape.bytes()).all(fits)
    };
    fn word(text: &str) -> (&str, &str) {
        text.split_once(' ').unwrap_or((text, ""))
    }
    if has_shape(text, "0000-00-00T00:00:00") {
        // A comma or a tab may join the time to the first word of the message.
        let (stamp, rest) = word(text);
        let is_of_time = |c: char| c.is_ascii_digit() || "-T:.,+Z".contains(c);
        return stamp.chars().all(is_of_time).then_some(rest);
    }
    const SYSLOG: &str = "aaa 00 00:00:00 ";
    let (_host, rest) = word(
        text.get(SYSLOG.len()..)
            .filter(|_| has_shape(text, SYSLOG))?,
    );
    let (program, rest) = word(rest);
    program.ends_with("]:").then_some(rest)
}

/// What follows a bullet, the `mq-1 |` of `docker compose logs`, or the `[pod/mq-0/qmgr]` of `kubectl logs`.
fn after_label(text: &str) -> Option<&str> {
    let (label, rest) = text.split_once(' ')?;
    if ["-", "*", "\u{2022}", "|"].contains(&label) || label.starts_with("[pod/") {
        return Some(rest);
    }
    let rest = rest.trim_start().strip_prefix('|')?;
    (rest.is_empty() || rest.starts_with(' ')).then_some(rest)
}
