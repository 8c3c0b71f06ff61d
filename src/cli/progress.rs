//! A sign of life during a long search. indicatif draws it only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::broker::Policy;
use crate::broker::estate::Estate;

/// On less text, a search is over before anyone could read the message.
const FEWEST_BYTES: usize = 1 << 20;

pub(super) fn during<T>(doing: &'static str, policy: &Policy, work: impl FnOnce() -> T) -> T {
    spinning(doing, size(policy), work)
}

pub(super) fn in_estate<T>(doing: &'static str, estate: &Estate, work: impl FnOnce() -> T) -> T {
    spinning(
        doing,
        estate.members.iter().map(|it| size(&it.policy)).sum(),
        work,
    )
}

fn size(policy: &Policy) -> usize {
    policy.files.iter().map(|file| file.source.text.len()).sum()
}

fn spinning<T>(doing: &'static str, bytes: usize, work: impl FnOnce() -> T) -> T {
    let _spinner = (bytes >= FEWEST_BYTES).then(|| {
        let spinner = ProgressBar::new_spinner()
            .with_message(doing)
            .with_finish(ProgressFinish::AndClear);
        spinner.enable_steady_tick(Duration::from_millis(120));
        spinner
    });
    work()
}

/// A bar that counts queue managers.
pub(super) fn over(doing: &'static str, count: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:40} {pos} of {len}");
    ProgressBar::new(count as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear)
}
