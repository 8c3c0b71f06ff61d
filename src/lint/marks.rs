//! What comment and continuation marks say about lines, in any language and without parsing.
//!
//! This is a guess, and [`super::statement`] has the truth. But users have stored baselines and
//! ignore comments that rest on this very guess, so it must never change.

use std::ops::Range;

use crate::source::{SourceFile, substring};

/// Keeps the work for one finding small, whatever the file holds.
const MOST_LINES: usize = 64;
const COMMENT_MARKS: [&str; 7] = ["#", "*", "/*", "//*", "::", "rem ", "@rem "];

/// The whole lines that `range` touches, and those that marks join to them.
pub(super) fn joined_lines(file: &SourceFile, range: Range<usize>) -> Range<usize> {
    let text = |range: Range<usize>| substring(&file.text, range);
    let Range { mut start, mut end } = file.lines_around(range);
    for _ in 0..MOST_LINES {
        let before = line_at(file, start.saturating_sub(1));
        if start == 0 || !joins(text(before.clone()), text(line_at(file, start))) {
            break;
        }
        start = before.start;
    }
    for _ in 0..MOST_LINES {
        let (last, next) = (line_at(file, end.saturating_sub(1)), line_at(file, end));
        if end >= file.text.len() || !joins(text(last), text(next.clone())) {
            break;
        }
        end = next.end;
    }
    start..end
}

fn line_at(file: &SourceFile, offset: usize) -> Range<usize> {
    file.lines_around(offset..offset)
}

pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    COMMENT_MARKS.iter().any(|mark| starts_with(line, mark))
}

fn joins(line: &str, next: &str) -> bool {
    let line = line.trim_end();
    let is_continued = line.ends_with(['+', '\\', '^']) || line.ends_with(" -");
    // The later lines of a `dmpmqaut` record.
    let labels = [
        "object type:",
        "entity:",
        "entity type:",
        "type:",
        "authority:",
    ];
    (is_continued && !is_comment(line) && !line.ends_with("- -"))
        || labels
            .iter()
            .any(|label| starts_with(next.trim_start(), label))
}

fn starts_with(text: &str, word: &str) -> bool {
    text.get(..word.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(word))
}
