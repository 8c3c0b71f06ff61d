//! Everyone who has a route, or all the routes of one subject.

use std::collections::BTreeSet;

use serde::Serialize;

use super::rows::{some_of, table, target, through};
use super::{LegJson, place};
use crate::analysis::grouped;
use crate::broker::estate::{ADMINISTER, Estate, Holder, Holders, Standing};
use crate::model::{Decision, Request};
use crate::report::layout::{self, Markup};
use crate::report::{across, command, escape};
use crate::source::Place;

pub(crate) struct Listing<'a> {
    pub estate: &'a Estate,
    /// What was asked. It has an asker if it is about one subject.
    pub asked: &'a [Request],
    pub found: &'a Holders,
    /// For each holder, whether `--only` permits it. Empty without that flag.
    pub permitted: Vec<bool>,
    pub has_only: bool,
}

#[derive(Serialize)]
pub(crate) struct ListingJson<'a> {
    grants: Vec<HolderJson<'a>>,
    /// Those of which every route has a step that the files do not settle.
    undecided: Vec<HolderJson<'a>>,
    complete: bool,
    gaps: &'a [String],
    assumptions: &'a [String],
}

#[derive(Serialize)]
pub(crate) struct HolderJson<'a> {
    qmgr: Option<&'a str>,
    from: Option<&'a str>,
    subject: String,
    kind: &'static str,
    through: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    permitted: Option<bool>,
    decision: Decision,
    rule: Option<Place>,
    reason: &'a str,
    runs_as: Option<&'a str>,
    carries: Option<&'a str>,
    action: &'a str,
    #[serde(rename = "type")]
    object_type: &'a str,
    name: &'a str,
    witness: &'a Request,
    steps: Vec<LegJson<'a>>,
}

impl<'a> HolderJson<'a> {
    pub fn new(estate: &Estate, holder: &'a Holder, permitted: Option<bool>) -> Self {
        let (request, route) = (&holder.request, &holder.route);
        Self {
            qmgr: request.qmgr.as_deref(),
            from: request.from.as_deref(),
            subject: holder.subject.name(),
            kind: holder.subject.kind(),
            through: through(holder),
            permitted,
            decision: holder.decision,
            rule: route.first_rule().and_then(|rule| place(estate, rule)),
            reason: &route.summary,
            runs_as: route.runs_as.as_deref(),
            carries: route.carries.as_deref(),
            action: &request.action,
            object_type: &request.object_type,
            name: &request.name,
            witness: request,
            steps: LegJson::all(estate, route),
        }
    }
}

/// "2 groups, 3 users and the clients of 1 channel".
fn census(holders: &[&Holder]) -> String {
    let subjects = BTreeSet::from_iter(holders.iter().map(|it| &it.subject));
    let parts = grouped(subjects, |it| it.kind())
        .into_iter()
        .map(|(first, all)| {
            let count = BTreeSet::from_iter(all.iter().map(|it| it.name())).len();
            match first.kind() {
                kind @ "everyone" => kind.to_owned(),
                kind @ ("client" | "sender") => {
                    format!("the {kind}s of {}", layout::count(count, "channel"))
                }
                kind => layout::count(count, kind),
            }
        });
    match Vec::from_iter(parts).as_slice() {
        [] => "nobody".to_owned(),
        parts => layout::some_of(parts, true),
    }
}

impl<'a> Listing<'a> {
    /// Each with whether it is permitted, if `--only` was given.
    fn each(&self, decision: Decision) -> impl Iterator<Item = (&'a Holder, Option<bool>)> {
        let all = self.found.holders.iter().enumerate();
        all.filter(move |(_, it)| it.decision == decision)
            .map(|(at, it)| (it, self.permitted.get(at).copied()))
    }

    /// Those that `--only` does not permit, which without it is all.
    fn others(&self, decision: Decision) -> Vec<&'a Holder> {
        self.each(decision)
            .filter(|(_, permitted)| *permitted != Some(true))
            .map(|(it, _)| it)
            .collect()
    }

    pub fn is_broken(&self) -> bool {
        self.has_only && !self.others(Decision::Allow).is_empty()
    }

    /// What is open only for those who are permitted leaves the answer complete.
    pub fn is_complete(&self) -> bool {
        self.found.gaps.is_empty() && self.others(Decision::Unknown).is_empty()
    }

    fn question(&self) -> String {
        let on = self.asked.first().and_then(|it| it.qmgr.as_deref());
        let lone = (self.estate.members.len() == 1).then_some("the queue manager");
        let each = self
            .asked
            .iter()
            .map(|request| match (request.action == ADMINISTER, on) {
                (true, _) => format!("administer {}", on.or(lone).unwrap_or("a queue manager")),
                (false, Some(on)) => format!("reach {} on {on}", target(request)),
                (false, None) => format!("reach {}", target(request)),
            });
        layout::any_of(&Vec::from_iter(each), true)
    }

    fn headline(&self) -> String {
        let (sure, open) = (self.others(Decision::Allow), self.others(Decision::Unknown));
        let (question, is_complete) = (self.question(), self.is_complete());
        let asker = self
            .asked
            .first()
            .filter(|it| !it.user.is_empty() || it.groups.is_some());
        let word = if is_complete { "" } else { "INCOMPLETE" };
        match (asker, self.has_only) {
            (Some(asker), _) => {
                let (who, routes) = (asker.who(), layout::count(sure.len(), "route"));
                let perhaps =
                    (!open.is_empty()).then(|| format!(", and perhaps {} more", open.len()));
                layout::answer(
                    word,
                    &format!("{who} has {routes}{}", perhaps.unwrap_or_default()),
                )
            }
            (None, false) => layout::answer(word, &format!("{} can {question}", census(&sure))),
            _ if self.is_broken() => {
                layout::answer("BROKEN", &format!("{} can also {question}", census(&sure)))
            }
            _ if is_complete => layout::answer("HOLDS", &format!("nobody else can {question}")),
            _ => layout::answer(
                word,
                &format!("the files do not settle whether anybody else can {question}"),
            ),
        }
    }

    pub fn text(&self, verbose: bool) -> String {
        let mut text = self.headline();
        let (sure, open) = (self.others(Decision::Allow), self.others(Decision::Unknown));
        let permitted = self
            .each(Decision::Allow)
            .filter(|(_, permitted)| *permitted == Some(true));
        let sections = [
            (if self.has_only { "Not permitted" } else { "" }, sure),
            (
                "Perhaps, by a step that the files do not settle",
                open.clone(),
            ),
            ("Permitted", permitted.map(|(it, _)| it).collect()),
        ];
        let is_asked = |it: &Holder| matches!(self.asked, [only] if only.name == it.request.name);
        let names_targets = !self.found.holders.iter().all(is_asked);
        for (title, holders) in sections.iter().filter(|(_, holders)| !holders.is_empty()) {
            text += &if title.is_empty() {
                "\n".to_owned()
            } else {
                layout::heading(title)
            };
            text += &table(self.estate, holders, names_targets, verbose);
        }
        let legs = open.iter().filter_map(|it| {
            it.route
                .legs
                .iter()
                .find(|leg| leg.standing == Standing::Open)
        });
        let causes = grouped(legs, |leg| (leg.step.clone(), leg.because.clone()));
        let causes = causes.iter().map(|(leg, all)| {
            let on = some_of(all.iter().map(|leg| leg.on.as_str()), verbose);
            format!("{on}: {}: {}", leg.step, leg.because)
                .trim_start_matches(": ")
                .to_owned()
        });
        text += &across::list("Not settled", causes.collect(), verbose);
        text += &across::list(
            "The list may be incomplete",
            self.found.gaps.clone(),
            verbose,
        );
        if self.asked.len() > 1
            && self
                .found
                .holders
                .iter()
                .any(|it| it.request.action == ADMINISTER)
        {
            let note = "An administrator also reaches all queues and topics there, which `--format csv` lists.";
            text += &Markup::Text.section(&[note.to_owned()]);
        }
        // A gate that holds says what it takes for granted.
        if verbose || (self.has_only && !self.is_broken()) {
            text += &Markup::Text.list("Assumed", &self.found.assumptions);
        }
        text
    }

    pub fn json(&self) -> ListingJson<'a> {
        let all = |decision| {
            Vec::from_iter(
                self.each(decision)
                    .map(|(it, permitted)| HolderJson::new(self.estate, it, permitted)),
            )
        };
        ListingJson {
            grants: all(Decision::Allow),
            undecided: all(Decision::Unknown),
            complete: self.is_complete(),
            gaps: &self.found.gaps,
            assumptions: &self.found.assumptions,
        }
    }

    pub fn csv(&self, output: impl std::io::Write) -> csv::Result<()> {
        let mut writer = csv::Writer::from_writer(output);
        writer.write_record(
            "qmgr,from,subject,kind,through,action,type,name,decision,runs_as,route,rule,witness"
                .split(','),
        )?;
        for holder in &self.found.holders {
            let (request, route) = (&holder.request, &holder.route);
            let rule = route.first_rule().and_then(|rule| place(self.estate, rule));
            let cells: [&str; 13] = [
                request.qmgr.as_deref().unwrap_or_default(),
                &holder.from,
                &holder.subject.name(),
                holder.subject.kind(),
                &through(holder).unwrap_or_default(),
                &request.action,
                &request.object_type,
                &request.name,
                &holder.decision.to_string(),
                route.runs_as.as_deref().unwrap_or_default(),
                &route.summary,
                &rule.map(|rule| rule.to_string()).unwrap_or_default(),
                &format!("check {}", command::request(request)),
            ];
            writer.write_record(cells.map(escape::spreadsheet))?;
        }
        Ok(writer.flush()?)
    }
}
