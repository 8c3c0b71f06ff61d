//! The lists that stand above and below a change.

use super::Report;
use crate::analysis::{Direction, distinct, grouped};
use crate::broker::change::{Bystanders, Fate, Item, Subject};
use crate::broker::fix::{Fix, Medium};
use crate::model::{Aim, Decision, Detail, Name, Need, Related, Request, Via};
use crate::report::{diff, fix, gaps, layout, scope, verdict};

/// Past these, the rest of a list waits for `-v`.
const MOST_SHOWN: usize = 25;

pub(super) type Section = (String, Vec<String>);

impl Report<'_> {
    /// What could not be done, and then what is.
    pub(super) fn above(&self) -> Vec<Section> {
        let with_reason = |pick: fn(&Fate) -> Option<&String>| {
            let items = self.proposal.items.iter();
            let reasons = items.filter_map(|item| Some((item, pick(&item.fate)?)));
            let by_reason = grouped(reasons, |(_, why)| *why).into_iter();
            Vec::from_iter(by_reason.map(|((_, why), same)| {
                let subjects = Vec::from_iter(same.iter().map(|(it, _)| self.subject(it)));
                format!("{}: {why}", layout::some_of(&subjects, self.verbose))
            }))
        };
        let refused = with_reason(|fate| match fate {
            Fate::Refused(why) => Some(why),
            _ => None,
        });
        let open = with_reason(|fate| match fate {
            Fate::Open(why) => Some(why),
            _ => None,
        });
        let clauses = self.proposal.fix.iter().flat_map(|it| &it.change.clauses);
        let implied = self.proposal.items.iter().filter_map(|item| match item {
            Item {
                subject: Subject::Implied(request, why),
                fate: Fate::Changed,
            } => Some(format!(
                "{}, since {why}",
                self.policy.system().describe(request)
            )),
            _ => None,
        });
        vec![
            self.section("No safe change", refused),
            self.section("Not proven", open),
            self.section("Added, although not asked for", distinct(implied)),
            self.section("The change", clauses.cloned().collect()),
        ]
    }

    /// All that follows from it.
    pub(super) fn below(&self) -> Vec<Section> {
        let mut sections = Vec::new();
        if let Some(made) = &self.proposal.fix {
            let mut changes = self.section(
                fix::effects_title(made),
                diff::clauses(&made.diff, self.verbose),
            );
            let gaps = gaps::reasons(&made.diff.gaps).into_iter();
            changes
                .1
                .extend(gaps.map(|reason| format!("not compared: {reason}")));
            if changes.1.is_empty() {
                changes
                    .1
                    .push("nobody's access, since other rules give the same".to_owned());
            }
            sections.push(changes);
            sections.push(self.section("Who else", self.bystanders()));
            sections
                .push(self.section("Beware", [self.overruled(), made.caveats.clone()].concat()));
        }
        sections.push(self.section("What stays allowed", self.kept()));
        sections.push(self.section("Not granted, and perhaps needed", self.not_granted()));
        sections.push(self.section("Assumed", self.proposal.assumptions.clone()));
        sections.push(self.section("Notes", self.notes()));
        sections
    }

    fn section(&self, title: &str, mut items: Vec<String>) -> Section {
        if let Some(more) = layout::cut(&mut items, MOST_SHOWN, self.verbose) {
            items.push(format!("{more} more, which `-v` shows"));
        }
        (title.to_owned(), items)
    }

    fn subject(&self, item: &Item) -> String {
        match &item.subject {
            Subject::Asked(request) | Subject::Implied(request, _) => {
                format!(
                    "{} to {}",
                    request.who(),
                    self.policy.system().describe(request)
                )
            }
            Subject::Holdings(holder) => holder.clone(),
            Subject::Other(words) => words.clone(),
        }
    }

    /// The denials that somebody wrote for just these requests.
    fn overruled(&self) -> Vec<String> {
        let changed = self
            .proposal
            .items
            .iter()
            .filter(|it| it.fate == Fate::Changed);
        let overruled = changed.filter_map(|item| {
            let outcome = self
                .policy
                .decide(item.subject.request()?, Detail::Trace)
                .ok()?;
            outcome
                .refusal()
                .filter(|refusal| refusal.aim == Aim::Particular)?;
            let words = verdict::on_purpose(&self.policy.sources, &outcome)?;
            Some(format!("{}: {words}", self.subject(item)))
        });
        overruled.collect()
    }

    fn names<'n>(&self, names: impl IntoIterator<Item = &'n Name>) -> String {
        let names = Vec::from_iter(names.into_iter().map(Name::to_string));
        layout::some_of(&names, self.verbose)
    }

    fn bystanders(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for Bystanders {
            group,
            direction,
            is_unlisted,
            touched,
            perhaps,
        } in &self.proposal.bystanders
        {
            let does = match direction {
                Direction::Gained => "gain",
                Direction::Lost => "lose",
                Direction::RunsAs => "change",
            };
            if *is_unlisted {
                lines.push(format!(
                    "all members of group {group} {does} with it; `--members` would name them"
                ));
            }
            if !touched.is_empty() {
                let ending = if touched.len() == 1 { "s" } else { "" };
                lines.push(format!(
                    "{} {does}{ending} with group {group}",
                    self.names(touched)
                ));
            }
            if !perhaps.is_empty() {
                lines.push(format!(
                    "{} may {does} a part of it with group {group}",
                    self.names(perhaps)
                ));
            }
        }
        let mut askers = self
            .proposal
            .items
            .iter()
            .filter_map(|it| it.subject.request());
        if let Some(asker) =
            askers.find(|request| !request.user.is_empty() && request.channel.is_none())
            && self.wanted == Decision::Deny
            && !lines.is_empty()
        {
            lines.push(format!(
                "to spare them, take {} out of the group instead; `authz diff --old-members A --new-members B` shows what that does",
                asker.user
            ));
        }
        lines
    }

    fn through(&self, groups: &[Name]) -> String {
        match groups {
            [] => String::new(),
            [only] => format!(", through group {only}"),
            _ => format!(", through groups {}", self.names(groups)),
        }
    }

    fn kept(&self) -> Vec<String> {
        let kept = &self.proposal.kept;
        let shown = scope::folded(
            &kept.access,
            |(extent, _)| extent,
            |(_, groups)| groups.clone(),
        );
        let alike = grouped(shown, |(extent, groups)| {
            (scope::objects(extent, true), groups)
        });
        let mut lines = Vec::from_iter(alike.iter().map(|((first, groups), same)| {
            let actions = scope::actions(same.iter().map(|(extent, _)| extent));
            let objects = scope::objects(first, self.verbose);
            format!("{actions} on {objects}{}", self.through(groups))
        }));
        let object = |it: &Request| {
            format!("{} {}", it.object_type, it.name)
                .trim_end()
                .to_owned()
        };
        let alike = grouped(&kept.requests, |(request, via, groups)| {
            (object(request), via, groups)
        });
        lines.extend(alike.iter().map(|((first, via, groups), same)| {
            let actions = layout::joined(same.iter().map(|(it, ..)| it.action.as_str()), ", ");
            let leads = match via {
                None => "",
                Some(Via::Copy) => ", which gets a copy of the same messages",
                Some(_) => ", which leads to the same place",
            };
            format!(
                "{actions} on {}{leads}{}",
                object(first),
                self.through(groups)
            )
        }));
        let gaps = gaps::reasons(&kept.gaps).into_iter();
        lines.extend(gaps.map(|reason| format!("perhaps more: {reason}")));
        lines
    }

    fn not_granted(&self) -> Vec<String> {
        let is_of_jms = |related: &&Related| related.need == Need::OfJms;
        let (of_jms, others): (Vec<_>, Vec<_>) =
            self.proposal.not_granted.iter().partition(is_of_jms);
        let describe = |related: &Related| self.policy.system().describe(&related.request);
        let mut lines = distinct(
            others
                .iter()
                .map(|it| format!("{}: {}", describe(it), it.why)),
        );
        if !of_jms.is_empty() {
            let all = distinct(of_jms.into_iter().map(describe));
            let all = layout::some_of(&all, self.verbose);
            lines.push(format!(
                "{all}: a JMS client needs that, and `--client jms` adds it"
            ));
        }
        lines
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = self.proposal.remarks.clone();
        if self.policy.files.iter().any(|file| file.what_if) {
            notes.push(
                "all this rests on the text of `--with`, which is no part of the change".to_owned(),
            );
        }
        let is_live_too =
            |made: &Fix| made.medium == Medium::Files && !made.change.commands.is_empty();
        if self.wanted == Decision::Deny && self.proposal.fix.as_ref().is_some_and(is_live_too) {
            notes.push("a live system keeps a grant until a command takes it away; `--format commands` prints those".to_owned());
        }
        notes
    }
}
