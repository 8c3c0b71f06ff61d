//! Changes of access between two versions of an estate.

use serde::Serialize;

use super::diff::{self, Comparison, DiffJson};
use crate::analysis::grouped;
use crate::model::Decision;
use crate::report::across::capped;
use crate::report::escape;
use crate::report::layout::{self, Markup};
use crate::report::routes::changes::{Routes, RoutesJson};

/// Past these, the rest are only named, unless `-v` is given.
const MOST_SHOWN: usize = 10;

pub(crate) struct EstateComparison<'a> {
    /// The queue managers that both versions have, in order of name.
    pub compared: Vec<(&'a str, Comparison<'a>)>,
    pub routes: Routes<'a>,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// Why each of the others was not compared.
    pub left_out: Vec<String>,
    pub verbose: bool,
}

#[derive(Serialize)]
pub(crate) struct EstateDiffJson<'a> {
    added: &'a [String],
    removed: &'a [String],
    same: Vec<&'a str>,
    #[serde(flatten)]
    routes: RoutesJson<'a>,
    #[serde(flatten)]
    diff: DiffJson<'a>,
}

impl EstateComparison<'_> {
    /// Whether all could be compared.
    pub fn is_complete(&self) -> bool {
        self.left_out.is_empty() && self.compared.iter().all(|(_, it)| it.is_complete())
    }

    fn headline(&self) -> (&'static str, String) {
        let all = || self.compared.iter().map(|(_, comparison)| comparison);
        let is_changed = |it: &&Comparison<'_>| it.has_changes() && !it.diff.gaps.is_undermined();
        let changed = all().filter(is_changed).count();
        let same = all().filter(|it| it.is_same()).count();
        let undecided = self.compared.len() - changed - same + self.left_out.len();
        let (added, removed) = (self.added.len(), self.removed.len());
        let total = layout::count(
            changed + added + removed + undecided + same,
            "queue manager",
        );
        let counts = layout::tally(&[
            (changed, "changed"),
            (added, "added"),
            (removed, "removed"),
            (undecided, "undecided"),
            (same, "the same"),
        ]);
        let counts = counts + &self.routes.tally();
        let undecided = undecided + usize::from(!self.routes.is_settled());
        match (
            changed + added + removed + self.routes.count(Decision::Allow),
            undecided,
        ) {
            (0, 0) => (
                "SAME",
                format!("both estates give the same access, on {total}"),
            ),
            (0, _) => ("UNDECIDED", format!("{total}: {counts}")),
            _ => ("CHANGED", format!("{total}: {counts}")),
        }
    }

    pub fn render(&self, markup: Markup) -> String {
        let verbose = self.verbose;
        let (word, summary) = self.headline();
        let mut text = diff::title(markup, word, &summary);
        for (title, names) in [("Added", &self.added), ("Removed", &self.removed)] {
            let names = (!names.is_empty()).then(|| layout::some_of(names, true));
            text += &markup.section(names.map(|names| format!("{title}: {names}")).as_slice());
        }
        text += &self.routes.render(markup, verbose);
        let mut differing = Vec::from_iter(self.compared.iter().filter(|(_, it)| !it.is_same()));
        differing.sort_by_key(|(_, it)| !it.has_changes());
        let mut alike = grouped(differing, |(name, it)| {
            (verbose.then_some(*name), it.gist())
        });
        let names = |same: &[&(&str, _)]| Vec::from_iter(same.iter().map(|it| it.0.to_owned()));
        let hidden = alike.split_off(if verbose {
            alike.len()
        } else {
            MOST_SHOWN.min(alike.len())
        });
        for ((_, first), same) in &alike {
            let (summary, body) = first.parts(markup);
            let title = format!("{}: {}", layout::some_of(&names(same), verbose), summary.1);
            text += &match markup {
                Markup::Text => layout::heading(&title),
                Markup::Markdown => format!("\n#### {}\n", escape::markdown(&title)),
            };
            text += &body;
        }
        if !hidden.is_empty() {
            let rest = Vec::from_iter(hidden.iter().flat_map(|(_, same)| names(same)));
            let rest = layout::some_of(&rest, false);
            text += &markup.section(&[format!("Not shown: {rest}; `-v` shows them all.")]);
        }
        let left_out = capped(self.left_out.clone(), verbose);
        text + &markup.list("Queue managers that were not compared", &left_out)
    }

    pub fn json(&self) -> EstateDiffJson<'_> {
        let mut diff = DiffJson::default();
        diff.gaps.clone_from(&self.left_out);
        // A script that reads only `changes` must not take a new queue manager for no change.
        for (how, names) in [("added", &self.added), ("removed", &self.removed)] {
            let told = names.iter().map(|name| format!("{name} is {how}"));
            diff.gaps.extend(told);
        }
        for (name, comparison) in &self.compared {
            diff.take_in(name, comparison);
        }
        let unsettled =
            (!self.routes.is_settled()).then_some("a route changes that the files do not settle");
        diff.gaps.extend(unsettled.map(str::to_owned));
        diff.complete = diff.gaps.is_empty();
        let same = self.compared.iter().filter(|(_, it)| it.is_same());
        EstateDiffJson {
            added: &self.added,
            removed: &self.removed,
            same: same.map(|(name, _)| *name).collect(),
            routes: self.routes.json(),
            diff,
        }
    }
}
