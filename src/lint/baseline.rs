//! The findings that an estate has accepted for now.
//!
//! One is known by its rule, its file and the text of its statement, so that lines may move and
//! messages may be reworded. One that has grown into an error, or is about someone else, is new.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::statement;
use crate::source::{Sources, Span};

const VERSION: u64 = 1;
const LONGEST_STATEMENT: usize = 2000;

#[derive(Clone, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub(crate) struct Identity {
    /// From the baseline's own folder, with `/`.
    pub file: String,
    pub rule: String,
    pub statement: String,
    /// Whom it is about, where the statement leaves that to a variable.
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
        [identity, &worse].into_iter().any(|own| {
            let left = self.counts.get_mut(own).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_some()
        })
    }

    /// How many findings are left in the files that `is_meant` picks.
    pub fn left(&self, is_meant: impl Fn(&str) -> bool) -> usize {
        let meant = self
            .counts
            .iter()
            .filter(|(identity, _)| is_meant(&identity.file));
        meant.fold(0, |sum, (_, count)| sum.saturating_add(*count))
    }

    pub fn retain(&mut self, keep_file: impl Fn(&str) -> bool) {
        self.counts.retain(|identity, _| keep_file(&identity.file));
    }

    pub fn to_json(&self) -> serde_json::Result<String> {
        let entries = self.counts.iter().map(|(identity, &count)| Accepted {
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

/// The statement at `span`, without its layout and without even the length of a password.
///
/// Saved baselines hold this text, so a change to it needs a new [`VERSION`].
pub(crate) fn stable_text(sources: &Sources, span: Span) -> String {
    let file = sources.file(span.file);
    let mut range = statement::around(file, span.range());
    if range.len() > LONGEST_STATEMENT {
        let start = span.range().start;
        range = start
            ..file
                .text
                .floor_char_boundary(span.range().end.min(start + LONGEST_STATEMENT));
    }
    let shown = file.shown().get(range).unwrap_or_default();
    let words = shown
        .split_whitespace()
        .filter(|word| !["+", "\\", "^"].contains(word));
    let mut text = String::new();
    for c in words.collect::<Vec<_>>().join(" ").chars() {
        if c != '*' || !text.ends_with("***") {
            text.push(c);
        }
    }
    text
}
