use std::io::{self, BufWriter, Stdout, Write};
use std::process::ExitCode;

use anstream::AutoStream;
use anstyle::AnsiColor;
use clap::ColorChoice;
use serde::Serialize;

use crate::analysis::Gaps;
use crate::broker::Policy;
use crate::broker::estate::Estate;
use crate::model::Decision;
use crate::report::across::{self, Across};
use crate::report::audit::Grants;
use crate::report::layout::Markup;
use crate::report::unread::WithUnread;
use crate::report::{escape, gaps};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Exit {
    /// Allowed, or nothing to report.
    Yes,
    /// Denied, or something to report.
    No,
    Unusable,
    Unknown,
    /// A return code of one of IBM's commands.
    Ibm(u8),
}

/// Of the answers to `put,get`, the first with the lowest rank speaks for all.
pub(super) fn rank(decision: Decision) -> u8 {
    match decision {
        Decision::Deny => 0,
        Decision::Unknown => 1,
        Decision::Allow => 2,
    }
}

impl Exit {
    pub fn of_all(decisions: Vec<Decision>) -> Self {
        let weakest = decisions.into_iter().min_by_key(|decision| rank(*decision));
        weakest.map_or(Self::Unusable, Self::from)
    }

    /// What was found stands, even if the search was not complete, unless unread text could undo it.
    pub fn of_search(has_found: bool, gaps: &Gaps) -> Self {
        match (has_found && !gaps.is_undermined(), gaps.is_empty()) {
            (true, _) => Self::No,
            (false, true) => Self::Yes,
            (false, false) => Self::Unknown,
        }
    }

    /// What was surely found on one queue manager stands, whatever is open on the others.
    pub fn of_estate(has_found: bool, is_complete: bool) -> Self {
        match (has_found, is_complete) {
            (true, _) => Self::No,
            (false, true) => Self::Yes,
            (false, false) => Self::Unknown,
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum GrantsFormat {
    Text,
    Json,
    Csv,
}

impl From<Decision> for Exit {
    fn from(decision: Decision) -> Self {
        match decision {
            Decision::Allow => Self::Yes,
            Decision::Deny => Self::No,
            Decision::Unknown => Self::Unknown,
        }
    }
}

/// Results on standard output, and all else on standard error.
///
/// Writing never fails here. A command always runs to its verdict, and [`Self::finish`] then deals
/// with a failed write, so that a closed pipe cannot change an exit code.
pub(super) struct Output {
    stdout: BufWriter<Stdout>,
    color: anstream::ColorChoice,
    failure: Option<io::Error>,
    pub verbose: bool,
}

impl Output {
    pub fn new(color: ColorChoice, verbose: bool) -> Self {
        let color = match color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        };
        Self {
            stdout: BufWriter::new(io::stdout()),
            color,
            failure: None,
            verbose,
        }
    }

    /// Prints a result for people. Its styles are kept only where they are wanted.
    pub fn print(&mut self, styled: &str) {
        let color = self.color;
        self.attempt(|stdout| {
            stdout.flush()?;
            AutoStream::new(io::stdout(), color).write_all(styled.as_bytes())
        });
    }

    pub fn report(&mut self, markup: Markup, report: &str) {
        match markup {
            Markup::Text => self.print(report),
            Markup::Markdown => self.attempt(|stdout| stdout.write_all(report.as_bytes())),
        }
    }

    pub fn json(&mut self, value: &impl Serialize) {
        self.attempt(|stdout| {
            serde_json::to_writer_pretty(&mut *stdout, value)?;
            stdout.write_all(b"\n")
        });
    }

    /// Prints an answer as JSON, with what was not read of the policies that it is about.
    pub fn answer(&mut self, answer: impl Serialize, policies: &[&Policy]) {
        let all = policies.iter().flat_map(|policy| policy.unread.listed());
        let unread = all.collect();
        self.json(&WithUnread { answer, unread });
    }

    /// As [`Self::answer`], for all queue managers of an estate.
    pub fn answer_for_all(&mut self, answer: impl Serialize, estate: &Estate) {
        let unread = estate.unread();
        let unread = unread.iter().collect();
        self.json(&WithUnread { answer, unread });
    }

    pub fn grants_across(
        &mut self,
        format: GrantsFormat,
        grants: &Across<'_, Grants<'_>>,
        text: impl FnOnce(bool) -> String,
    ) -> csv::Result<()> {
        match format {
            GrantsFormat::Text => self.print(&text(self.verbose)),
            GrantsFormat::Json => self.answer_for_all(grants.json(), grants.estate),
            GrantsFormat::Csv => {
                self.notes(grants.later(self.verbose));
                let gaps = grants.gaps(self.verbose).into_iter();
                let gaps = gaps.map(|reason| format!("the list may be incomplete: {reason}"));
                self.notes(gaps.collect());
                grants.csv(self)?;
            }
        }
        Ok(())
    }

    pub fn grants(
        &mut self,
        format: GrantsFormat,
        grants: &Grants<'_>,
        policy: &Policy,
        text: impl FnOnce(bool) -> String,
    ) -> csv::Result<()> {
        match format {
            GrantsFormat::Text => self.print(&text(self.verbose)),
            GrantsFormat::Json => self.answer(grants.json(), &[policy]),
            GrantsFormat::Csv => {
                for line in grants.later.lines(self.verbose) {
                    self.note(&line);
                }
                for reason in gaps::reasons(grants.gaps) {
                    self.note(&format!("the list may be incomplete: {reason}"));
                }
                grants.csv(self)?;
            }
        }
        Ok(())
    }

    /// Prints on standard error. If that fails, there is nowhere left to say so.
    pub fn tell(&self, styled: &str) {
        let _ = AutoStream::new(io::stderr(), self.color).write_all(styled.as_bytes());
    }

    /// Prints one escaped line on standard error.
    pub fn note(&self, text: &str) {
        self.tell(&format!("note: {}\n", escape::terminal(text)));
    }

    /// The first few of many notes.
    pub fn notes(&self, lines: Vec<String>) {
        for line in across::capped(lines, self.verbose) {
            self.note(&line);
        }
    }

    /// Whether a write has failed, so that no more results need to be put into words.
    pub fn is_closed(&self) -> bool {
        self.failure.is_some()
    }

    pub fn finish(mut self, result: anyhow::Result<Exit>) -> ExitCode {
        self.attempt(Write::flush);
        let result = match self.failure.take() {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(anyhow::Error::new(error).context("cannot write the result"))
            }
            _ => result,
        };
        let exit = result.unwrap_or_else(|error| {
            let style = AnsiColor::BrightRed.on_default().bold();
            let message = format!("{error:#}");
            let message = escape::terminal(&message);
            self.tell(&format!("{style}error{style:#}: {message}\n"));
            Exit::Unusable
        });
        ExitCode::from(match exit {
            Exit::Yes => 0,
            Exit::No => 1,
            Exit::Unusable => 2,
            Exit::Unknown => 3,
            Exit::Ibm(code) => code,
        })
    }

    fn attempt(&mut self, write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
        if self.failure.is_none() {
            self.failure = write(&mut self.stdout).err();
        }
    }
}

/// Writes a result as it is, buffered.
impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|stdout| stdout.write_all(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(Write::flush);
        Ok(())
    }
}
