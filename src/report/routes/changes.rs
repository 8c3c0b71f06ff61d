//! The routes that a change opens and closes.

use serde::Serialize;

use super::holders::HolderJson;
use super::rows::table;
use crate::broker::estate::{Estate, Holder, RouteChanges};
use crate::model::Decision;
use crate::report::layout::{self, Markup};

pub(crate) struct Routes<'a> {
    pub old: &'a Estate,
    pub new: &'a Estate,
    pub changes: &'a RouteChanges,
}

#[derive(Serialize)]
pub(crate) struct RoutesJson<'a> {
    opened: Vec<HolderJson<'a>>,
    closed: Vec<HolderJson<'a>>,
}

fn with(holders: &[Holder], decision: Decision) -> Vec<&Holder> {
    holders
        .iter()
        .filter(|it| it.decision == decision)
        .collect()
}

impl<'a> Routes<'a> {
    pub fn count(&self, decision: Decision) -> usize {
        with(&self.changes.opened, decision).len() + with(&self.changes.closed, decision).len()
    }

    pub fn is_settled(&self) -> bool {
        self.count(Decision::Unknown) == 0
    }

    /// To follow the first line's counts of queue managers.
    pub fn tally(&self) -> String {
        let RouteChanges { opened, closed } = self.changes;
        let verbs = [
            (!with(opened, Decision::Allow).is_empty(), "open"),
            (!with(closed, Decision::Allow).is_empty(), "close"),
            (!self.is_settled(), "may change"),
        ];
        let verbs = verbs
            .iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, verb)| (*verb).to_owned());
        match Vec::from_iter(verbs).as_slice() {
            [] => String::new(),
            verbs => format!("; routes {}", layout::some_of(verbs, true)),
        }
    }

    pub fn render(&self, markup: Markup, verbose: bool) -> String {
        let RouteChanges { opened, closed } = self.changes;
        let sections = [
            ("Routes that open", self.new, with(opened, Decision::Allow)),
            (
                "Routes that may open",
                self.new,
                with(opened, Decision::Unknown),
            ),
            ("Routes that close", self.old, with(closed, Decision::Allow)),
            (
                "Routes that may close",
                self.old,
                with(closed, Decision::Unknown),
            ),
        ];
        let filled = sections.iter().filter(|(.., holders)| !holders.is_empty());
        let each = filled.map(|(title, estate, holders)| {
            let heading = match markup {
                Markup::Text => layout::heading(title),
                Markup::Markdown => format!("\n#### {title}\n"),
            };
            heading + &markup.tables(&table(estate, holders, true, verbose))
        });
        layout::joined(each, "")
    }

    pub fn json(&self) -> RoutesJson<'a> {
        let all = |estate, holders: &'a [Holder]| {
            Vec::from_iter(holders.iter().map(|it| HolderJson::new(estate, it, None)))
        };
        RoutesJson {
            opened: all(self.new, &self.changes.opened),
            closed: all(self.old, &self.changes.closed),
        }
    }
}
