//! The records of a log in a string, for tests.

use super::{Event, Format, Record};

pub(crate) fn records(format: &Format, text: &str) -> Vec<Record> {
    let (mut reader, mut records) = ((format.reader)(), Vec::new());
    for (index, line) in text.lines().enumerate() {
        reader.line(index + 1, line, &mut records);
    }
    if !text.ends_with('\n') {
        reader.cut();
    }
    reader.end(&mut records);
    reader.finish(&mut records);
    records
}

/// `SIGN USER ACTIONS TYPE NAME MORE...`, with `?` for what a record lacks.
pub(crate) fn read(format: &Format, text: &str) -> Vec<String> {
    let shown = |record: Record| {
        let check = match record.event {
            Event::Check(check) => *check,
            Event::Other(about) => return about.to_owned(),
            Event::Change(change) => return format!("change of {}", change.name),
            Event::Unread(unread) => return format!("unread: {}", unread.why),
        };
        let sign = check
            .allowed
            .map_or("?", |allowed| if allowed { "+" } else { "-" });
        let actions = Some(check.actions.join("/")).filter(|all| !all.is_empty());
        let fields = [check.user, actions, check.object_type, check.name]
            .map(|field| field.unwrap_or("?".into()));
        let more = [check.group, check.uid, check.address, check.qmgr]
            .into_iter()
            .flatten();
        let properties = check
            .properties
            .iter()
            .map(|(key, value)| format!("{key}={value}"));
        std::iter::once(sign.to_owned())
            .chain(fields)
            .chain(more)
            .chain(properties)
            .collect::<Vec<_>>()
            .join(" ")
    };
    records(format, text).into_iter().map(shown).collect()
}

/// The records are the same however a mail or a ticket wraps and quotes the text.
#[track_caller]
pub(crate) fn gives(format: &Format, text: &str, expected: &[&str]) {
    assert_eq!(read(format, text), expected);
    let wrapped: Vec<_> = text
        .split_whitespace()
        .map(|word| format!("> > {}", word.replace('\'', "’")))
        .collect();
    assert_eq!(
        read(format, &wrapped.join("\r\n")),
        expected,
        "when wrapped"
    );
    for (open, close) in [
        ("`", "  `"),
        ("```", "```"),
        ("```text\n", "\n```"),
        ("> `", "`"),
        ("- ``", "``"),
        ("**", "**"),
        ("{{", "}}"),
        ("| ", " |"),
        ("<code>", "</code><br>"),
        ("mq-1  | ", ""),
    ] {
        let framed = text.lines().map(|line| format!("{open}{line}{close}\n"));
        let framed: String = framed.collect();
        assert_eq!(read(format, &framed), expected, "in {open}");
    }
}
