//! A proven fix: the patch, and all that it changes.

use std::path::Path;

use serde::Serialize;
use similar::TextDiff;

use super::diff::{self, ChangeJson};
use super::layout::{self, Markup};
use super::{escape, gaps};
use crate::broker::Policy;
use crate::broker::fix::{Fix, NoFix};
use crate::lint::paths;
use crate::load::files::{STANDARD_INPUT, display_name};
use crate::source::SourceFile;

/// A unified diff for `patch -p1` and `git apply`.
///
/// Fails if it could not be shown without a password, or would not fit the bytes of the file.
pub(crate) fn patch(before: &Policy, after: &Policy) -> Result<String, NoFix> {
    let mut patch = String::new();
    for (old, new) in changed_files(before, after) {
        if old.name == display_name(Path::new(STANDARD_INPUT)) {
            return Err(NoFix("standard input cannot be patched".to_owned()));
        }
        let path = path_in_patch(&old.name);
        // Both programs pass over text that stands above a file's header.
        if paths::relative(Path::new(""), Path::new(&old.name)).starts_with("../") {
            patch += "Apply this in the root folder.\n";
        }
        let mark = if old.had_byte_order_mark {
            "\u{feff}"
        } else {
            ""
        };
        let with_mark = |text: &str| format!("{mark}{text}");
        let fits_bytes = |hunks: &str| match old.decoded_from {
            _ if old.had_bare_returns => false,
            Some(encoding) => encoding.is_ascii_compatible() && hunks.is_ascii(),
            None => true,
        };
        // Less context keeps a neighbouring line out of it.
        let hunks = (0..=3).rev().find_map(|context| {
            let real = hunks(&with_mark(&old.text), &with_mark(&new.text), context);
            let shown = hunks(&with_mark(old.shown()), &with_mark(new.shown()), context);
            let is_inert = |c: char| !escape::is_unsafe(c) || "\t\r\n\u{feff}".contains(c);
            (real == shown && fits_bytes(&real) && real.chars().all(is_inert))
                .then_some((real, context))
        });
        let (hunks, context) = hunks.ok_or_else(|| {
            let cause = "they hold a password or a control character, or the file is not UTF-8 with LF or CRLF";
            let name = &old.name;
            NoFix(format!("the lines of `{name}` cannot go in a patch: {cause}"))
        })?;
        if context == 0 {
            patch += "For `git apply`, add `--unidiff-zero`.\n";
        }
        // A tab ends the name, which may hold spaces.
        let end = if path.contains(' ') { "\t" } else { "" };
        patch += &format!("--- a/{path}{end}\n+++ b/{path}{end}\n{hunks}");
    }
    Ok(patch)
}

/// From the working directory or, for a file that is not below it, from the root.
fn path_in_patch(name: &str) -> String {
    let relative = paths::relative(Path::new(""), Path::new(name));
    let absolute = paths::absolute(Path::new(name));
    let path = match absolute.ancestors().last() {
        Some(root) if relative.starts_with("../") => paths::relative(root, &absolute),
        _ => relative,
    };
    escape::terminal(&path).into_owned()
}

fn changed_files<'a>(
    before: &'a Policy,
    after: &'a Policy,
) -> impl Iterator<Item = (&'a SourceFile, &'a SourceFile)> {
    let pairs = before.files.iter().zip(&after.files);
    let pairs = pairs.map(|(old, new)| (&*old.source, &*new.source));
    pairs.filter(|(old, new)| old.text != new.text)
}

fn hunks(old: &str, new: &str, context: usize) -> String {
    let diff = TextDiff::from_lines(old, new);
    diff.unified_diff().context_radius(context).to_string()
}

/// For each file, where the change goes, and the lines that it takes out and puts in.
fn edits(before: &Policy, fix: &Fix) -> Vec<String> {
    let mut lines = Vec::new();
    for (old, new) in changed_files(before, &fix.after) {
        let diff = TextDiff::from_lines(old.shown(), new.shown());
        for hunk in diff.grouped_ops(0) {
            let Some(start) = hunk.first().map(|first| first.old_range().start) else {
                continue;
            };
            let changes: Vec<_> = hunk.iter().flat_map(|op| diff.iter_changes(op)).collect();
            let only_adds = changes.iter().all(|change| change.old_index().is_none());
            lines.push(match only_adds {
                true if start >= old.text.lines().count() => format!("{}, at the end", old.name),
                true => format!("{}, above line {}", old.name, start + 1),
                false => format!("{}, line {}", old.name, start + 1),
            });
            for change in changes {
                lines.push(format!("{} {}", change.tag(), change.value().trim_end()));
            }
        }
    }
    lines
}

/// All that a fix changes.
pub(crate) fn effects(fix: &Fix, markup: Markup, verbose: bool) -> String {
    const MOST_SHOWN: usize = 10;
    let changes = diff::lines(&fix.diff, verbose);
    let mut lines: Vec<String> = changes.into_iter().map(|line| line.words).collect();
    if let Some(more) = layout::cut(&mut lines, MOST_SHOWN, verbose) {
        lines.push(format!("{more} more, which `-v` shows"));
    }
    let gaps = gaps::reasons(&fix.diff.gaps);
    lines.extend(gaps.iter().map(|reason| format!("not compared: {reason}")));
    lines.extend_from_slice(&fix.caveats);
    match gaps.is_empty() && fix.caveats.is_empty() {
        true => markup.list("This changes the following, and nothing else", &lines),
        false => markup.list("This changes the following, and perhaps more", &lines),
    }
}

pub(crate) fn heading(fix: &Fix) -> String {
    layout::heading(&format!("Fix: {}", fix.summary))
}

pub(super) fn render(before: &Policy, fix: &Fix, markup: Markup, verbose: bool) -> String {
    let indent = if markup == Markup::Text { "  " } else { "" };
    let line = |edit: String| format!("{indent}{}\n", escape::terminal(&edit));
    let edits: String = edits(before, fix).into_iter().map(line).collect();
    let change = match markup {
        Markup::Text => heading(fix) + &edits,
        Markup::Markdown => {
            let block = escape::markdown_block("diff", &edits);
            format!("\n**Fix:** {}\n\n{block}", escape::markdown(&fix.summary))
        }
    };
    change + &effects(fix, markup, verbose)
}

pub(super) fn refusal(NoFix(reason): &NoFix, markup: Markup) -> String {
    match markup {
        Markup::Text => {
            "\n".to_owned() + &layout::paragraph("No safe fix: ", &format!("{reason}."))
        }
        Markup::Markdown => format!("\n**No safe fix:** {}.\n", escape::markdown(reason)),
    }
}

#[derive(Serialize)]
pub(super) struct FixJson<'a> {
    summary: &'a str,
    patch: Option<String>,
    changes: Vec<ChangeJson<'a>>,
    complete: bool,
    caveats: &'a [String],
}

impl<'a> FixJson<'a> {
    pub fn new(before: &Policy, fix: &'a Fix) -> Self {
        let change = |change| ChangeJson::new(&before.sources, &fix.after.sources, change);
        Self {
            summary: &fix.summary,
            patch: patch(before, &fix.after).ok(),
            changes: fix.diff.changes.iter().map(change).collect(),
            complete: fix.diff.gaps.is_empty(),
            caveats: &fix.caveats,
        }
    }
}
