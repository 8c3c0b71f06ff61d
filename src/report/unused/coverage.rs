//! Which time, users and programs the records of use cover.

use std::collections::BTreeSet;

use crate::broker::log::{Evidence, Period};
use crate::broker::usage::Survey;
use crate::load::logs::Log;
use crate::report::layout;

const SNAPSHOT: &str = "a status display shows one instant, and misses every short-lived handle";
const RARE: &str =
    "it lacks what runs at other times: a monthly job, a backout, a standby, an earlier start";

/// Refusals are left out: a week of them says nothing about an hour of trace.
pub(super) struct Coverage<'a> {
    log: &'a Log,
    pub records: usize,
    pub kinds: BTreeSet<Evidence>,
    pub period: Option<Period>,
    pub users: BTreeSet<&'a str>,
    pub programs: BTreeSet<&'a str>,
    pub has_more_programs: bool,
}

impl<'a> Coverage<'a> {
    pub fn of(log: &'a Log, survey: &Survey<'a>) -> Self {
        let uses = || survey.uses.iter().copied();
        let users = uses().map(|it| it.request.user.as_str());
        let programs = uses().flat_map(|it| &it.programs.names);
        Self {
            log,
            records: uses().map(|it| it.count).sum(),
            kinds: uses().map(|it| it.evidence).collect(),
            period: uses().fold(None, |all, it| Period::spanning(all, it.period)),
            users: users.filter(|user| !user.is_empty()).collect(),
            programs: programs.map(|name| name.as_str()).collect(),
            has_more_programs: uses().any(|it| it.programs.has_more),
        }
    }

    pub fn clauses(&self, verbose: bool) -> Vec<String> {
        let series = |names: &mut dyn Iterator<Item = &str>| {
            layout::some_of(&Vec::from_iter(names.map(str::to_owned)), verbose)
        };
        let (uses, kinds) = (
            layout::count(self.records, "use"),
            series(&mut self.kinds.iter().map(|it| it.name())),
        );
        let mut clauses = vec![match self.period {
            Some(period) => format!("{uses} in {kinds}, {period}"),
            None => format!("{uses} in {kinds}, with no time"),
        }];
        let others = if self.has_more_programs {
            ", among others"
        } else {
            ""
        };
        for (title, names, rest) in [
            ("users", &self.users, ""),
            ("programs", &self.programs, others),
        ] {
            if !names.is_empty() {
                clauses.push(format!(
                    "{title}: {}{rest}",
                    series(&mut names.iter().copied())
                ));
            }
        }
        clauses.extend(self.limits().into_iter().map(str::to_owned));
        clauses.extend(
            self.log
                .assumptions
                .iter()
                .map(|it| format!("assumed: {it}")),
        );
        clauses
    }

    /// What it cannot show.
    pub fn limits(&self) -> Vec<&'static str> {
        let snapshot = self.kinds.contains(&Evidence::Snapshot).then_some(SNAPSHOT);
        snapshot.into_iter().chain([RARE]).collect()
    }
}
