//! The answer of `grant` and `revoke`: as text, as a script with comments, and as JSON.

mod json;
mod sections;

use std::collections::BTreeSet;

use super::fix;
use super::layout::{self, Markup};
use super::script::Script;
use crate::broker::Policy;
use crate::broker::change::{Fate, Proposal, Standing, Subject};
use crate::broker::fix::{Fix, Medium};
use crate::model::Decision;
use crate::syntax::language::Dialect;

pub(crate) struct Report<'a> {
    pub policy: &'a Policy,
    pub proposal: &'a Proposal,
    /// Allow for a grant, and deny for a revocation.
    pub wanted: Decision,
    pub verbose: bool,
}

impl Report<'_> {
    pub fn text(&self) -> String {
        let change = self.proposal.fix.as_ref().map(|made| match made.medium {
            Medium::Files => {
                let lines = fix::edits(self.policy, &made.after);
                format!("\n{}", fix::block(&lines, "diff", Markup::Text))
            }
            Medium::Commands => format!("\n{}", fix::commands(self.policy, made, Markup::Text)),
        });
        self.around(&change.unwrap_or_default())
    }

    pub fn beside_patch(&self) -> String {
        self.around("")
    }

    fn around(&self, change: &str) -> String {
        let lists = |sections: Vec<sections::Section>| {
            let each = sections.into_iter();
            String::from_iter(each.map(|(title, items)| Markup::Text.list(&title, &items)))
        };
        let (word, summary) = self.headline();
        let activation = self.proposal.fix.as_ref().map(Fix::activation);
        layout::answer(word, &summary)
            + &lists(self.above())
            + change
            + &Markup::Text.list(fix::ONLY_AFTER, &activation.unwrap_or_default())
            + &lists(self.below())
    }

    pub fn script(&self, dialect: Dialect) -> String {
        let mut script = Script::new(dialect);
        let (word, summary) = self.headline();
        script.comment(&format!("{word}: {summary}"));
        for (title, items) in self.above().into_iter().chain(self.below()) {
            script.list(&title, &items);
        }
        if let Some(Fix { change, .. }) = &self.proposal.fix {
            script.gap();
            let steps = change.activation.iter();
            let refreshes = steps
                .clone()
                .filter_map(|it| Some((dialect, it.command.as_ref()?)));
            let commands = change
                .commands
                .iter()
                .map(|(dialect, text)| (*dialect, text));
            for (dialect, text) in commands.chain(refreshes) {
                script.command(dialect, text);
            }
            let by_hand = steps.filter(|step| step.command.is_none());
            script.list(
                fix::ONLY_AFTER,
                &Vec::from_iter(by_hand.map(|it| it.words.clone())),
            );
        }
        script.finish()
    }

    fn headline(&self) -> (&'static str, String) {
        let (items, standing) = (&self.proposal.items, self.proposal.standing());
        let count = |is_it: fn(&Fate) -> bool| items.iter().filter(|it| is_it(&it.fate)).count();
        let changed = count(|fate| *fate == Fate::Changed);
        let (word, failed) = match standing {
            Standing::Refused => ("NO SAFE CHANGE", count(|it| matches!(it, Fate::Refused(_)))),
            Standing::NotProven => ("NOT PROVEN", count(|it| matches!(it, Fate::Open(_)))),
            Standing::Proven => ("PROVEN", 0),
            Standing::NotNeeded => ("NO CHANGE", 0),
        };
        let (does, done) = match self.wanted {
            Decision::Allow => ("allows", "allowed"),
            _ => ("denies", "denied"),
        };
        let change = format!("the change {does} {}", layout::count(changed, "request"));
        let summary = match (standing, items.as_slice()) {
            (Standing::NotProven, _) if failed == 0 => {
                "not all that the change does could be compared".to_owned()
            }
            (_, [only]) if let Subject::Holdings(holder) = &only.subject => match standing {
                Standing::Proven => {
                    format!("the change takes away all that is granted to {holder} by name")
                }
                Standing::NotNeeded => format!("nothing is granted to {holder} by name"),
                _ => format!("for what is granted to {holder} by name"),
            },
            (Standing::Proven, _) => change,
            (Standing::NotNeeded, []) => "nothing is missing".to_owned(),
            (Standing::NotNeeded, [_]) => format!("it is {done} already"),
            (Standing::NotNeeded, [_, _]) => format!("both requests are {done} already"),
            (Standing::NotNeeded, all) => format!("all {} requests are {done} already", all.len()),
            (_, [_]) => "for this request".to_owned(),
            (_, all) if changed == 0 => format!("for {failed} of {} requests", all.len()),
            (_, all) => format!("for {failed} of {} requests; {change}", all.len()),
        };
        (word, summary + &self.reach())
    }

    /// The end of the first line, if more is touched or less is shut than was asked.
    fn reach(&self) -> String {
        let Proposal {
            bystanders,
            items,
            kept,
            ..
        } = self.proposal;
        let users = BTreeSet::from_iter(bystanders.iter().flat_map(|group| &group.touched));
        let mut askers = items.iter().filter_map(|it| it.subject.request());
        let mut words = match (askers.any(|request| !request.user.is_empty()), users.len()) {
            (true, 0) if bystanders.iter().any(|it| it.is_unlisted) => {
                ", for a whole group".to_owned()
            }
            (true, count @ 1..) => format!(", and touches {}", layout::count(count, "other user")),
            _ => String::new(),
        };
        if kept.requests.iter().any(|(_, via, _)| via.is_some()) {
            words += "; another way stays open";
        }
        words
    }
}
