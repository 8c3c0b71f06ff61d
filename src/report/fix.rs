//! A proven fix: the patch, and all that it changes.

use std::path::Path;

use serde::Serialize;
use similar::TextDiff;

use super::diff::{self, ChangeJson};
use super::{escape, layout};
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
        let with_mark = |text: &str| {
            format!(
                "{}{text}",
                if old.had_byte_order_mark {
                    "\u{feff}"
                } else {
                    ""
                }
            )
        };
        let fits_bytes = |hunks: &str| {
            !old.had_bare_returns
                && old
                    .decoded_from
                    .is_none_or(|own| own.is_ascii_compatible() && hunks.is_ascii())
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
            NoFix(format!(
                "the lines of `{}` cannot go in a patch: {cause}",
                old.name
            ))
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
    let path = match absolute
        .ancestors()
        .last()
        .filter(|_| relative.starts_with("../"))
    {
        Some(root) => paths::relative(root, &absolute),
        None => relative,
    };
    escape::terminal(&path).into_owned()
}

fn changed_files<'a>(
    before: &'a Policy,
    after: &'a Policy,
) -> impl Iterator<Item = (&'a SourceFile, &'a SourceFile)> {
    let pairs = before
        .files
        .iter()
        .zip(&after.files)
        .map(|(old, new)| (&*old.source, &*new.source));
    pairs.filter(|(old, new)| old.text != new.text)
}

fn hunks(old: &str, new: &str, context: usize) -> String {
    TextDiff::from_lines(old, new)
        .unified_diff()
        .context_radius(context)
        .to_string()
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
            lines.extend(
                changes
                    .iter()
                    .map(|change| format!("{} {}", change.tag(), change.value().trim_end())),
            );
        }
    }
    lines
}

pub(crate) fn effects(fix: &Fix, verbose: bool) -> (&'static str, Vec<String>) {
    const MOST_SHOWN: usize = 10;
    let mut lines: Vec<String> = diff::lines(&fix.diff, verbose)
        .into_iter()
        .map(|line| line.words)
        .collect();
    if !verbose && lines.len() > MOST_SHOWN {
        let more = lines.split_off(MOST_SHOWN).len();
        lines.push(format!("{more} more, which `-v` shows"));
    }
    lines.extend(
        fix.diff
            .gaps
            .reasons
            .iter()
            .map(|reason| format!("not compared: {reason}")),
    );
    lines.extend_from_slice(&fix.caveats);
    match fix.diff.gaps.is_empty() && fix.caveats.is_empty() {
        true => ("This changes the following, and nothing else", lines),
        false => ("This changes the following, and perhaps more", lines),
    }
}

pub(super) fn text(before: &Policy, fix: &Result<Fix, NoFix>, verbose: bool) -> String {
    let fix = match fix {
        Ok(fix) => fix,
        Err(NoFix(reason)) => {
            return format!(
                "\n{}",
                layout::paragraph("No safe fix: ", &format!("{reason}."))
            );
        }
    };
    let mut text = layout::heading(&format!("Fix: {}", fix.summary));
    text.extend(
        edits(before, fix)
            .iter()
            .map(|line| format!("  {}\n", escape::terminal(line))),
    );
    let (title, lines) = effects(fix, verbose);
    text + &layout::list(title, &lines)
}

pub(super) fn markdown(before: &Policy, fix: &Result<Fix, NoFix>, verbose: bool) -> String {
    let fix = match fix {
        Ok(fix) => fix,
        Err(NoFix(reason)) => return format!("\n**No safe fix:** {}.\n", escape::markdown(reason)),
    };
    let edits: Vec<_> = edits(before, fix)
        .iter()
        .map(|line| escape::terminal(line).into_owned())
        .collect();
    let (title, lines) = effects(fix, verbose);
    let block = escape::markdown_block("diff", &edits.join("\n"));
    format!(
        "\n**Fix:** {}\n\n{block}{}",
        escape::markdown(&fix.summary),
        layout::markdown_list(title, &lines)
    )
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
