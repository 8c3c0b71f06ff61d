//! What a call of an MQ program means, whichever language makes it.

use super::streams::Content;
use super::walker::{Walked, Walker};
use super::{Command, Invocation, Word};
use crate::source::{Diagnostic, Kind, Mapped, Span, limits, substring};
use crate::syntax::recognise;
use crate::syntax::text::{base_name, before_any, contains_any};

/// The program's name without its folder or `.exe`. Empty if the name itself is not known.
pub(super) fn program(word: &Word) -> &str {
    let known_from = word.text.holes().last().map_or(0, |hole| hole.range.end);
    let known = substring(word.as_str(), known_from..);
    if !known.is_empty() {
        return executable_name(known);
    }
    // `$SETMQAUT` and `$(which runmqsc)` can hardly be another program.
    let unknown = word.as_str().to_ascii_lowercase();
    let mut programs = ["setmqaut", "runmqsc"].into_iter();
    match programs.find(|program| unknown.contains(program)) {
        Some(program) if !contains_any(&unknown, &["<", "|", " -m"]) => program,
        _ => "",
    }
}

pub(super) fn executable_name(path: &str) -> &str {
    let name = base_name(path);
    match name.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("exe") => stem,
        _ => name,
    }
}

/// How many commands back a `dltmqm` looks, which keeps a loop linear.
const MOST_LOOKED_AT: usize = 10_000;

impl Invocation {
    /// Each distinct expression stands for one queue manager.
    fn may_be_for(&self, name: &str) -> bool {
        self.is_for(|qmgr| qmgr.is_none_or(|qmgr| qmgr == name))
    }

    /// `is_meant` gets the name of the queue manager, unless the command is for the default one.
    fn is_for(&self, is_meant: impl Fn(Option<&str>) -> bool) -> bool {
        let qmgr = match &self.command {
            Command::Setmqaut(words) => {
                words.iter().skip_while(|word| word.as_str() != "-m").nth(1)
            }
            Command::Mqsc { qmgr, .. } | Command::MqscFile { qmgr, .. } => qmgr.as_ref(),
            Command::Ini { .. } | Command::Generated { .. } | Command::Unfollowed { .. } => {
                return false;
            }
        };
        self.entry.is_none() && is_meant(qmgr.map(Word::as_str))
    }
}

/// The arguments of `runmqsc`.
#[derive(Default)]
struct Runmqsc {
    qmgr: Option<Word>,
    file: Option<Word>,
    only_verifies: bool,
    /// With `-u`, the first line of the input is the password.
    reads_password: bool,
}

impl Runmqsc {
    fn new(arguments: &[Word]) -> Self {
        let mut call = Self::default();
        let mut words = arguments.iter();
        while let Some(word) = words.next() {
            let Some(flag) = word.as_str().strip_prefix('-') else {
                call.qmgr = Some(word.clone());
                continue;
            };
            match flag {
                "f" => call.file = words.next().cloned(),
                "u" => call.reads_password = words.next().is_some(),
                "w" | "m" => drop(words.next()),
                _ => call.only_verifies |= flag.contains('v') && !flag.starts_with(['f', 'm', 'u']),
            }
        }
        call
    }
}

impl<L> Walker<'_, L> {
    pub fn runmqsc(&mut self, arguments: &[Word], span: Span) -> Walked<()> {
        let call = Runmqsc::new(arguments);
        let mut has_password = call.reads_password && call.file.is_none();
        let input = match call.file {
            Some(path) => self.open(path)?,
            None => self.streams.take_input(),
        };
        if call.only_verifies {
            self.diagnostics.skipped += 1;
            let files = input.into_iter().filter_map(|chunk| match chunk.content {
                Content::File(path) => Some(path),
                Content::Text(_) => None,
            });
            self.script.verified.extend(files);
            return Ok(());
        }
        for chunk in input {
            let qmgr = call.qmgr.clone();
            let command = match chunk.content {
                Content::File(path) => Command::MqscFile { qmgr, path },
                Content::Text(mut text) => {
                    if has_password {
                        text = without_password(text);
                    }
                    Command::Mqsc { qmgr, text }
                }
            };
            has_password = false;
            self.issue(command, span, &chunk.conditions);
        }
        Ok(())
    }

    /// Any program but `setmqaut` and `runmqsc`.
    pub fn other(&mut self, name: &str, words: &[Word], span: Span) -> Walked<()> {
        self.diagnostics.skipped += 1;
        match name {
            _ if is_error_message(name) => self.refused_with(name, span),
            "crtmqm" => self.crtmqm(words, span)?,
            "dltmqm" => self.dltmqm(words, span),
            _ => self.unfollowed(name, words, span)?,
        }
        Ok(())
    }

    /// `-oa` is the security policy, and `-ic` and `-ii` name what is applied at each start.
    fn crtmqm(&mut self, words: &[Word], span: Span) -> Walked<()> {
        let qmgr = words.last().cloned();
        let created = words.last().map(Word::as_str);
        if let Some((name, deletion)) = self.deleted.take_if(|(name, _)| created == Some(name)) {
            // `dltmqm` leaves a queue manager that is running alone.
            let is_kept = self.condition(deletion).negated();
            let earlier = self
                .script
                .invocations
                .iter_mut()
                .rev()
                .take(MOST_LOOKED_AT);
            let is_undone = |it: &&mut Invocation| {
                it.may_be_for(&name) && it.conditions.len() < limits::NESTING
            };
            earlier
                .filter(is_undone)
                .for_each(|it| it.conditions.push(is_kept));
        }
        for [flag, value] in words.array_windows() {
            match flag.as_str() {
                "-oa"
                    if value.as_str().chars().all(char::is_alphabetic)
                        || value.known().is_none() =>
                {
                    let mut text = Mapped::standing_for("Service:\nSecurityPolicy=", flag.span());
                    text.append(&value.text);
                    let qmgr = qmgr.clone();
                    self.issue(Command::Ini { qmgr, text }, span, &[]);
                }
                "-ic" if value.as_str().ends_with(".mqsc") => {
                    let input = Some(self.open(value.clone())?);
                    let outer = std::mem::replace(&mut self.streams.input, input);
                    self.runmqsc(qmgr.as_slice(), span)?;
                    self.streams.input = outer;
                }
                "-ic" | "-ii" => self.deploy_folder_or_ini(value),
                _ => {}
            }
        }
        Ok(())
    }

    /// A folder that the script has filled is minded with the files that it leaves.
    fn deploy_folder_or_ini(&mut self, path: &Word) {
        let folder = path.as_str().trim_start_matches("./");
        let is_filled = self
            .streams
            .written
            .keys()
            .any(|file| file.starts_with(folder));
        // IBM's container keeps there what the given files deploy.
        if !is_filled && folder.trim_end_matches('/') != "/etc/mqm" {
            self.deploy(path.clone());
        }
    }

    fn dltmqm(&mut self, words: &[Word], span: Span) {
        let deleted = words.last().map_or("", Word::as_str);
        self.deleted = Some((deleted.to_owned(), span));
        let last_time = self.deletions.insert(span, deleted.to_owned());
        let earlier = || self.script.invocations.iter().rev().take(MOST_LOOKED_AT);
        if !earlier().any(|it| it.may_be_for(deleted)) {
            return;
        }
        // In a loop over queue managers, a command that names none belongs to an earlier pass.
        let is_harmless = last_time.is_some_and(|other| other != deleted)
            && !earlier().any(|it| it.is_for(|qmgr| qmgr == Some(deleted)));
        let kind = match is_harmless {
            true => Kind::Remark("load-warning"),
            false => Kind::Warning,
        };
        let message =
            "this deletes a queue manager, but the commands before it may still count here";
        self.diagnostics.push(Diagnostic::new(kind, span, message));
    }

    /// In a pasted session, MQ's error stands right below the command that it refused.
    fn refused_with(&mut self, id: &str, span: Span) {
        let is_above = |last: &mut Invocation| {
            let gap = span.range().start.checked_sub(last.span.range().end);
            last.span.file == span.file && gap.is_some_and(|gap| gap <= "\r\n\r\n> ".len())
        };
        if let Some(refused) = self.script.invocations.pop_if(is_above) {
            let id = id.trim_end_matches(':');
            let message = format!("MQ answered this with {id}, so it is left out");
            self.diagnostics
                .push(Diagnostic::notice(refused.span, message));
        }
    }
}

fn is_error_message(word: &str) -> bool {
    let number = word
        .strip_prefix("AMQ")
        .and_then(|rest| rest.strip_suffix(':'));
    number.is_some_and(|number| number.trim_end_matches(['E', 'S']).parse::<u16>().is_ok())
}

fn without_password(text: Mapped) -> Mapped {
    let first = before_any(text.as_str(), &['\n']);
    // Without a password there, the author has meant to type one.
    if recognise::mqsc(first.trim()) {
        return text;
    }
    text.slice(text.len().min(first.len() + 1)..text.len())
}
