//! Adds commands to the last file that can take them, in that file's own language.

use crate::broker::fix::{Candidate, Edit, Manner, NoFix};
use crate::broker::{Policy, PolicyFile, Reading};
use crate::source::{FileId, Span};
use crate::syntax::language::Dialect;
use crate::syntax::text::{before_any, is_any};
use crate::systems::mq::Mq;
use crate::systems::oam::{Line, batch_word, shell_word};

#[derive(Clone)]
pub(in crate::systems::mq) enum Command {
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

pub(in crate::systems::mq) fn candidate(
    policy: &Policy,
    mq: &Mq,
    clauses: Vec<String>,
    commands: &[Command],
    manner: Manner,
) -> Result<Candidate, NoFix> {
    if commands
        .iter()
        .any(|command| command.mqsc().contains(char::is_control))
    {
        let why = "a name holds a control character, which no command can carry";
        return Err(NoFix(why.to_owned()));
    }
    let (dialect, qmgr) = (language(policy, mq, manner), mq.qmgr_name().map(shell_word));
    let live = |command: &Command| match (dialect, command.batch(qmgr.as_deref())) {
        (Dialect::Setmqaut, _) => (dialect, command.shell(qmgr.as_deref())),
        (Dialect::Batch, Some(line)) => (dialect, line),
        _ => (Dialect::Mqsc, command.mqsc()),
    };
    Ok(Candidate {
        clauses,
        edits: add(policy, mq, commands).map(|edit| vec![edit]),
        commands: commands.iter().map(live).collect(),
        activation: Vec::new(),
    })
}

/// That of the commands for the live queue manager.
pub(in crate::systems::mq) fn language(policy: &Policy, mq: &Mq, manner: Manner) -> Dialect {
    // Whoever has only `dmpmqaut` output works with `setmqaut`.
    let is_dmpmqaut = |file: &PolicyFile| file.reading == Reading::As(Dialect::Dmpmqaut);
    if policy.files.iter().any(is_dmpmqaut) {
        return Dialect::Setmqaut;
    }
    // Without `-m`, `setmqaut` would change whichever queue manager is the default.
    if manner == Manner::Narrowest || (mq.qmgr_name().is_none() && mq.expression.is_some()) {
        return Dialect::Mqsc;
    }
    let mut own = (0..)
        .map(FileId)
        .zip(&policy.files)
        .filter(|(_, file)| !file.what_if);
    let has_records = |id| mq.oam.records.iter().any(|(.., it)| it.span.file == id);
    match own
        .find(|(id, _)| has_records(*id))
        .map(|(_, file)| file.reading)
    {
        Some(Reading::As(dialect @ (Dialect::Setmqaut | Dialect::Batch))) => dialect,
        _ => Dialect::Mqsc,
    }
}

pub(super) fn add(policy: &Policy, mq: &Mq, commands: &[Command]) -> Option<Edit> {
    let mqsc: Vec<String> = commands.iter().map(Command::mqsc).collect();
    if mqsc.iter().any(|line| line.contains(char::is_control)) {
        return None;
    }
    let qmgr = match (mq.qmgr_name(), &mq.expression) {
        (Some(name), _) => Some(shell_word(name).into_owned()),
        (None, expression) => expression.as_ref().map(|text| format!("\"{text}\"")),
    };
    let qmgr = qmgr.as_deref();
    Edit::targets(policy).find_map(|(id, file)| match file.reading {
        Reading::As(Dialect::Mqsc) => Some(before_first_end(policy, id, &mqsc)),
        Reading::As(Dialect::Configmap) => in_last_block(policy, id, &mqsc),
        _ if works_elsewhere(&file.source.text) => None,
        Reading::As(Dialect::Setmqaut) => {
            let lines = Vec::from_iter(commands.iter().map(|command| command.shell(qmgr)));
            Some(before_the_end(policy, id, &lines, &["exit", "endmqm"]))
        }
        Reading::As(Dialect::Batch) => {
            let lines: Option<Vec<_>> = commands.iter().map(|it| it.batch(qmgr)).collect();
            lines.map(|lines| {
                before_the_end(policy, id, &lines, &["exit", "pause", "endlocal", "endmqm"])
            })
        }
        _ => None,
    })
}

/// Whether a script reaches another host or a container, so that a bare command would run in the wrong place.
fn works_elsewhere(script: &str) -> bool {
    const PROGRAMS: [&str; 7] = [
        "ssh",
        "kubectl",
        "oc",
        "docker",
        "docker-compose",
        "podman",
        "helm",
    ];
    let is_break = |c: char| c.is_whitespace() || "|;&(${}`=\"'".contains(c);
    let is_program = |word: &str| {
        word.rsplit('/')
            .next()
            .is_some_and(|name| is_any(name, &PROGRAMS))
    };
    let mut code = script
        .lines()
        .filter(|line| !line.trim_start().starts_with(['#', '*']));
    code.any(|line| before_any(line, &['#']).split(is_break).any(is_program))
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
            // A Secret may hold base64 under such a key.
            Some(_) if indent.is_none() && !line.trim().contains([' ', '*']) => key = None,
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
