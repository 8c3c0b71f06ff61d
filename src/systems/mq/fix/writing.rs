//! Adds commands to the last file, in that file's own language.

use crate::broker::fix::{Edit, NoFix};
use crate::broker::{Policy, Reading};
use crate::source::{FileId, Span};
use crate::syntax::language::Dialect;
use crate::syntax::recognise;
use crate::systems::mq::Mq;
use crate::systems::oam::edit::spell::{Line, batch_word, shell_word};

pub(crate) enum Command {
    Authority(Line),
    /// One that `setmqaut` cannot make.
    Mqsc(String),
}

impl Command {
    fn mqsc(&self) -> String {
        match self {
            Self::Authority(line) => line.mqsc(),
            Self::Mqsc(text) => text.clone(),
        }
    }

    fn shell(&self, qmgr: Option<&str>) -> String {
        match self {
            Self::Authority(line) => line.setmqaut(qmgr, shell_word),
            Self::Mqsc(text) => format!("{} <<'EOF'\n{text}\nEOF", runmqsc(qmgr)),
        }
    }

    /// `None` for a command that `cmd` would take apart.
    fn batch(&self, qmgr: Option<&str>) -> Option<String> {
        match self {
            Self::Authority(line) => Some(line.setmqaut(qmgr, batch_word)),
            Self::Mqsc(text) if text.contains(['&', '|', '<', '>', '^', '%', '"', '!']) => None,
            Self::Mqsc(text) => Some(format!("echo {text} | {}", runmqsc(qmgr))),
        }
    }
}

fn runmqsc(qmgr: Option<&str>) -> String {
    qmgr.map_or("runmqsc".to_owned(), |qmgr| format!("runmqsc {qmgr}"))
}

pub(crate) fn add(policy: &Policy, mq: &Mq, commands: &[Command]) -> Result<Edit, NoFix> {
    let mqsc: Vec<String> = commands.iter().map(Command::mqsc).collect();
    if mqsc.iter().any(|line| line.contains(char::is_control)) {
        return Err(NoFix(
            "a name holds a control character, which no command can carry".to_owned(),
        ));
    }
    let by_hand = || {
        let commands = mqsc.join("` and `");
        NoFix(format!(
            "commands cannot be added to the last file; what is likely to do it is `{commands}`"
        ))
    };
    let (id, file) = Edit::last_file(policy).ok_or_else(by_hand)?;
    let expression = mq.expression.as_ref().map(|own| format!("\"{own}\""));
    let qmgr = mq
        .qmgr_name()
        .map(|name| shell_word(name).into_owned())
        .or(expression);
    let is_transcript = || {
        file.source
            .text
            .lines()
            .any(|line| recognise::runmqsc_reply(line.trim()))
    };
    let edit = match file.reading {
        Reading::As(Dialect::Mqsc) if !is_transcript() => Some(before_first_end(policy, id, &mqsc)),
        Reading::As(Dialect::Setmqaut) => {
            let lines: Vec<_> = commands
                .iter()
                .map(|own| own.shell(qmgr.as_deref()))
                .collect();
            Some(before_the_end(policy, id, &lines, &["exit"]))
        }
        Reading::As(Dialect::Batch) => {
            let lines: Option<Vec<_>> = commands
                .iter()
                .map(|own| own.batch(qmgr.as_deref()))
                .collect();
            lines.map(|lines| before_the_end(policy, id, &lines, &["exit", "pause", "endlocal"]))
        }
        Reading::As(Dialect::Configmap) => in_last_block(policy, id, &mqsc),
        _ => None,
    };
    edit.ok_or_else(by_hand)
}

/// `runmqsc` reads nothing after `END`.
fn before_first_end(policy: &Policy, file: FileId, lines: &[String]) -> Edit {
    let mut start = 0;
    for line in policy.sources.file(file).text.split_inclusive('\n') {
        let word = line.trim().trim_end_matches(';');
        if ["end", "exit", "quit"]
            .iter()
            .any(|own| own.eq_ignore_ascii_case(word))
        {
            return Edit::insert_before(policy, Span::new(file, start..start), &lines.join("\n"));
        }
        start += line.len();
    }
    Edit::append(policy, file, &lines.join("\n"))
}

/// At the end of the file, but above any last lines that start with one of the `closing` words.
fn before_the_end(policy: &Policy, file: FileId, lines: &[String], closing: &[&str]) -> Edit {
    let text = &policy.sources.file(file).text;
    let (mut start, mut first_closing) = (text.len(), None);
    for line in text.split_inclusive('\n').rev() {
        start -= line.len();
        let word = line
            .split([' ', ';', '\r', '\n'])
            .next()
            .unwrap_or_default();
        if closing.iter().any(|own| own.eq_ignore_ascii_case(word)) {
            first_closing = Some(Span::new(file, start..start));
        } else if !line.trim().is_empty() && !line.starts_with(['#', '*']) {
            break;
        }
    }
    match first_closing {
        Some(line) => Edit::insert_before(policy, line, &lines.join("\n")),
        None => Edit::append(policy, file, &lines.join("\n")),
    }
}

/// At the end of the ConfigMap's last block of MQSC, with the block's indentation.
fn in_last_block(policy: &Policy, file: FileId, lines: &[String]) -> Option<Edit> {
    let text = &policy.sources.file(file).text;
    let depth = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let (mut key, mut indent, mut last) = (None, None, None);
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        let opens = line.split_once(':').is_some_and(|(name, rest)| {
            name.trim_end_matches(['"', '\'']).ends_with(".mqsc")
                && rest.trim_start().starts_with('|')
        });
        match key {
            _ if line.trim().is_empty() => {}
            Some(key) if depth(line) > key => {
                last = Some((end, *indent.get_or_insert(depth(line))))
            }
            _ => (key, indent) = (opens.then(|| depth(line)), None),
        }
    }
    let (end, indent) = last?;
    let lines: Vec<_> = lines
        .iter()
        .map(|line| format!("{:indent$}{line}", ""))
        .collect();
    Some(match end == text.len() {
        true => Edit::append(policy, file, &lines.join("\n")),
        false => Edit::insert_before(policy, Span::new(file, end..end), &lines.join("\n")),
    })
}
