//! The findings that an estate has accepted for now.
//!
//! One is known by its rule, its file and the text of its statement, so that lines may move and
//! messages may be reworded. One that has grown into an error, or is about someone else, is new.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::marks;
use super::statement::Statements;
use crate::source::{SourceFile, Span, substring};

const VERSION: u64 = 1;
const LONGEST_STATEMENT: usize = 2000;

#[derive(Clone, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub(crate) struct Identity {
    /// From the baseline's own folder, with `/`.
    pub file: String,
    pub rule: String,
    pub statement: String,
    /// Whom it is about, where the statement leaves that to a variable or does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    /// It is an error, although its rule is usually less.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub aggravated: bool,
}

#[derive(Deserialize, Serialize)]
struct Accepted {
    #[serde(flatten)]
    identity: Identity,
    count: usize,
}

#[derive(Deserialize, Serialize)]
struct Saved<T> {
    version: u64,
    findings: T,
}

#[derive(Debug, Default)]
pub(crate) struct Baseline {
    counts: BTreeMap<Identity, usize>,
}

impl Baseline {
    pub fn parse(text: &str) -> Result<Self, String> {
        let unreadable = |error| format!("this is not a baseline of `authz lint`: {error}");
        let Saved::<Option<serde::de::IgnoredAny>> { version, .. } =
            serde_json::from_str(text).map_err(unreadable)?;
        if version != VERSION {
            return Err(format!(
                "this baseline has version {version}, and this release reads version {VERSION}"
            ));
        }
        let saved: Saved<Vec<Accepted>> = serde_json::from_str(text).map_err(unreadable)?;
        let mut baseline = Self::default();
        for entry in saved.findings {
            baseline.add(entry.identity, entry.count);
        }
        Ok(baseline)
    }

    pub fn add(&mut self, identity: Identity, count: usize) {
        let total = self.counts.entry(identity).or_default();
        *total = total.saturating_add(count);
    }

    /// Uses up one accepted finding, so that a further copy of its statement is a new one.
    pub fn take(&mut self, identity: &Identity) -> bool {
        let worse = Identity {
            aggravated: true,
            ..identity.clone()
        };
        [identity, &worse].into_iter().any(|accepted| {
            let left = self.counts.get_mut(accepted).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_some()
        })
    }

    /// How many findings are left of those that `is_meant` picks.
    pub fn left(&self, is_meant: impl Fn(&Identity) -> bool) -> usize {
        let meant = self
            .counts
            .iter()
            .filter(|(identity, _)| is_meant(identity));
        meant.fold(0, |sum, (_, count)| sum.saturating_add(*count))
    }

    pub fn retain(&mut self, keep: impl Fn(&Identity) -> bool) {
        self.counts.retain(|identity, _| keep(identity));
    }

    pub fn to_json(&self) -> serde_json::Result<String> {
        let left = self.counts.iter().filter(|(_, count)| **count > 0);
        let entries = left.map(|(identity, &count)| Accepted {
            identity: identity.clone(),
            count,
        });
        let findings: Vec<Accepted> = entries.collect();
        let saved = Saved {
            version: VERSION,
            findings,
        };
        serde_json::to_string_pretty(&saved).map(|json| json + "\n")
    }
}

/// The text that a baseline knows the finding at `span` by.
///
/// Saved baselines hold it, so a change to it needs a new [`VERSION`].
pub(super) fn statement_text(file: &SourceFile, span: Span, statements: &Statements) -> String {
    let mut lines = shown(file, statements.lines_around(file, span), span).lines();
    let first = lines.next();
    // The comments within a command of a dump hold what changes by itself, such as a queue's depth.
    let is_comment = |line: &str| {
        ["* ", "# "]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
    };
    let later = lines.filter(|line| !is_comment(line));
    without_layout(first.into_iter().chain(later))
}

/// The other text that a baseline of version 1 may hold: that of the lines which marks join.
pub(super) fn marked_text(file: &SourceFile, span: Span) -> String {
    without_layout(shown(file, marks::joined_lines(file, span.range()), span).lines())
}

/// The `lines`, or only the start of `span` if they are too long.
fn shown(file: &SourceFile, lines: Range<usize>, span: Span) -> &str {
    if lines.len() <= LONGEST_STATEMENT {
        return substring(file.shown(), lines);
    }
    let Range { start, end } = span.range();
    let end = file
        .text
        .floor_char_boundary(end.min(start + LONGEST_STATEMENT));
    // The span of a syntax error may start inside a character.
    file.shown().get(start..end).unwrap_or_default()
}

/// On one line, and without even the length of a password.
fn without_layout<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let words = lines.flat_map(str::split_whitespace);
    let words = words.filter(|word| !["+", "\\", "^"].contains(word));
    let mut text = String::new();
    for c in words.collect::<Vec<_>>().join(" ").chars() {
        if c != '*' || !text.ends_with("***") {
            text.push(c);
        }
    }
    text
}
