use std::collections::BTreeSet;

use super::{Grants, Kind, Later, Line, Row};
use crate::analysis::{Access, Admission, Branch, Tree, grouped};
use crate::model::Request;
use crate::report::layout::{self, Markup, joined};
use crate::report::{gaps, scope};
use crate::source::Sources;

pub(crate) struct WhatCan<'a> {
    pub sources: &'a Sources,
    pub asker: &'a Request,
    pub access: &'a Access,
}

impl<'a> WhatCan<'a> {
    pub fn grants(&self) -> Grants<'a> {
        let (subject, kind) = match self.asker.groups.as_deref() {
            Some(groups) if self.asker.user.is_empty() && !groups.is_empty() => {
                (groups.join(" and "), Kind::Group)
            }
            _ => (self.asker.who(), Kind::User),
        };
        let row = |grant| Row {
            subject: subject.clone(),
            kind,
            through: None,
            approach: None,
            permitted: None,
            grant,
        };
        Grants {
            sources: self.sources,
            rows: self.access.grants.iter().map(row).collect(),
            gaps: &self.access.gaps,
            later: self.later(),
        }
    }

    fn later(&self) -> Later<'a> {
        Later {
            sources: self.sources,
            outlook: &self.access.outlook,
            asker: Some(self.asker),
        }
    }

    /// What became of the asker on the way in, if a channel was named.
    pub fn admission(&self) -> Option<String> {
        let (channel, who) = (self.asker.channel.as_ref()?, self.asker.who());
        Some(match self.access.admission.as_ref()? {
            Admission::Refused => format!("channel {channel} does not admit {who}"),
            Admission::RunsAs(id) => format!("on channel {channel}, {who} runs as {id}"),
        })
    }

    /// A line for each grant that none of `trees` shows.
    pub(super) fn lines(&self, trees: &[Tree], verbose: bool) -> Vec<Line> {
        let shown = scope::folded(
            &self.access.grants,
            |grant| &grant.extent,
            |grant| grant.rule,
        );
        let by_type = grouped(shown, |grant| &grant.extent.witness.object_type);
        let mut shown = Vec::from_iter(by_type.into_iter().flat_map(|(_, same)| same));
        shown.retain(|grant| !trees.iter().any(|tree| tree.shows(&grant.extent.witness)));
        let alike = grouped(shown, |grant| {
            (scope::objects(&grant.extent, true), grant.rule)
        });
        Vec::from_iter(alike.iter().map(|(first, same)| Line {
            cells: vec![
                scope::objects(&first.extent, verbose),
                scope::actions(same.iter().map(|grant| &grant.extent)),
            ],
            by: super::source(self.sources, first, verbose),
            member: None,
            is_stranger: false,
        }))
    }

    pub fn text(&self, verbose: bool) -> String {
        let (grants, gaps, trees) = (&self.access.grants, &self.access.gaps, &self.access.trees);
        let rows = self.lines(trees, verbose).into_iter().map(Line::into_cells);
        let rules = BTreeSet::from_iter(grants.iter().filter_map(|grant| grant.rule)).len();
        let who = self.asker.who();
        let summary = match (grants.is_empty(), rules) {
            (true, _) if gaps.is_empty() => format!("{who} may do nothing"),
            (true, _) => format!("{who} may do nothing that the files settle"),
            (false, 0) => format!("{who} has access that needs no rule"),
            (false, _) => format!("{who} has access through {}", layout::count(rules, "rule")),
        };
        let word = if gaps.is_empty() { "" } else { "INCOMPLETE" };
        let mut text = super::headline(gaps, word, &(summary + &self.later().caveat()));
        text += &super::table(&["on", "may", "by"], rows.collect(), verbose);
        text.extend(trees.iter().map(|tree| self.tree(tree, verbose)));
        text += &self.later().text(verbose);
        text + &Markup::Text.list("There may be more", &gaps::reasons(gaps))
    }

    fn tree(&self, tree: &Tree, verbose: bool) -> String {
        let row = |branch: &Branch| {
            let name = match branch.depth.checked_sub(1) {
                None => "(root)".to_owned(),
                Some(depth) => format!("{}+- {}", "   ".repeat(depth), branch.name),
            };
            let by_rule = grouped(&branch.granted, |(_, rule)| *rule);
            let granted = by_rule.iter().map(|((_, rule), same)| {
                let actions = joined(same.iter().map(|(action, _)| *action), ", ");
                match *rule {
                    Some(rule) => {
                        format!("{actions} ({})", layout::short_place(self.sources, rule))
                    }
                    None => actions,
                }
            });
            vec![name, joined(granted, "; "), branch.inherited.join(", ")]
        };
        let title = format!("{} tree", tree.object_type);
        let rows = tree.branches.iter().map(row).collect();
        super::table(&[&title, "granted here", "inherited"], rows, verbose)
    }
}
