//! Adds commands to the last file, in that file's own language.

use crate::broker::fix::{Edit, NoFix};
use crate::broker::{Policy, Reading};
use crate::source::{FileId, Span};
use crate::syntax::language::Dialect;
use crate::syntax::recognise;
use crate::syntax::text::{before_any, is_any};
use crate::systems::mq::Mq;
use crate::systems::oam::{Line, batch_word, shell_word};

pub(super) enum Command {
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

pub(super) fn add(policy: &Policy, mq: &Mq, commands: &[Command]) -> Result<Edit, NoFix> {
    let mqsc: Vec<String> = commands.iter().map(Command::mqsc).collect();
    if mqsc.iter().any(|line| line.contains(char::is_control)) {
        let why = "a name holds a control character, which no command can carry";
        return Err(NoFix(why.to_owned()));
    }
    let by_hand = || {
        let commands = mqsc.join("` and `");
        NoFix(format!(
            "commands cannot be added to the last file; what is likely to do it is `{commands}`"
        ))
    };
    let (id, file) = Edit::last_file(policy).ok_or_else(by_hand)?;
    let qmgr = match (mq.qmgr_name(), &mq.expression) {
        (Some(name), _) => Some(shell_word(name).into_owned()),
        (None, expression) => expression.as_ref().map(|text| format!("\"{text}\"")),
    };
    let (qmgr, commands) = (qmgr.as_deref(), commands.iter());
    let is_reply = |line: &str| recognise::runmqsc_reply(line.trim());
    let edit = match file.reading {
        Reading::As(Dialect::Mqsc) if !file.source.text.lines().any(is_reply) => {
            Some(before_first_end(policy, id, &mqsc))
        }
        Reading::As(Dialect::Setmqaut) => {
            let lines: Vec<_> = commands.map(|command| command.shell(qmgr)).collect();
            Some(before_the_end(policy, id, &lines, &["exit"]))
        }
        Reading::As(Dialect::Batch) => {
            let lines: Option<Vec<_>> = commands.map(|command| command.batch(qmgr)).collect();
            lines.map(|lines| before_the_end(policy, id, &lines, &["exit", "pause", "endlocal"]))
        }
        Reading::As(Dialect::Configmap) => in_last_block(policy, id, &mqsc),
        _ => None,
    };
    edit.ok_or_else(by_hand)
}

/// Puts the lines at `at`, which is the start of a line or the end of the file.
fn insert(policy: &Policy, file: FileId, at: usize, lines: &[String]) -> Edit {
    match at == policy.sources.file(file).text.len() {
        true => Edit::append(policy, file, &lines.join("\n")),
        false => Edit::insert_before(policy, Span::new(file, at..at), &lines.join("\n")),
    }
}

/// `runmqsc` reads nothing after `END`.
fn before_first_end(policy: &Policy, file: FileId, lines: &[String]) -> Edit {
    let is_end = |line: &str| is_any(line.trim().trim_end_matches(';'), &["end", "exit", "quit"]);
    let all = policy.sources.file(file).text.split_inclusive('\n');
    let at = all.take_while(|line| !is_end(line)).map(str::len).sum();
    insert(policy, file, at, lines)
}

/// At the end of the file, but above any last lines that start with one of the `closing` words.
fn before_the_end(policy: &Policy, file: FileId, lines: &[String], closing: &[&str]) -> Edit {
    let text = &policy.sources.file(file).text;
    let (mut start, mut at) = (text.len(), text.len());
    for line in text.split_inclusive('\n').rev() {
        start -= line.len();
        if is_any(before_any(line, &[' ', ';', '\r', '\n']), closing) {
            at = start;
        } else if !line.trim().is_empty() && !line.starts_with(['#', '*']) {
            break;
        }
    }
    insert(policy, file, at, lines)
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
    let indented = |line| format!("{:indent$}{line}", "");
    let lines: Vec<_> = lines.iter().map(indented).collect();
    Some(insert(policy, file, end, &lines))
}
