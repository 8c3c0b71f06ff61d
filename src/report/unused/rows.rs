//! The grants that are not known to be used, in one table for each reason.

use crate::analysis::grouped;
use crate::broker::Policy;
use crate::broker::usage::{Grant, Standing, Survey};
use crate::load::logs::Log;
use crate::report::layout;

pub(super) const HEADER: [&str; 4] = ["who", "holds", "on", layout::RULE];

pub(super) struct Section {
    pub title: String,
    pub rows: Vec<[String; 4]>,
}

pub(super) fn sections(policy: &Policy, log: &Log, survey: &Survey<'_>) -> Vec<Section> {
    let kind = |standing: Standing| match standing {
        Standing::Used => (0, ""),
        Standing::Unused => (1, ""),
        Standing::Unseen => (2, ""),
        Standing::Undecided(why, _) => (3, why),
        Standing::Unobservable(why) => (4, why),
    };
    let mut alike = grouped(&survey.grants, |(_, standing)| kind(*standing));
    alike.sort_by_key(|((_, standing), _)| kind(*standing).0);
    let section = |((_, standing), grants): (&(Grant, Standing), Vec<&(Grant, Standing)>)| {
        let title = match *standing {
            Standing::Used => return None,
            Standing::Unused => "Not used in this evidence".to_owned(),
            Standing::Unseen => {
                "Not used either, but kept, since nobody who holds them was seen at work".to_owned()
            }
            Standing::Undecided(why, Some((file, line))) => {
                format!("Undecided, since {why} (as at {}:{line})", log.file(file))
            }
            Standing::Undecided(why, None) => format!("Undecided, since {why}"),
            Standing::Unobservable(why) => format!("Not observable, since {why}"),
        };
        let rows = rows(policy, grants.into_iter().map(|(grant, _)| grant));
        Some(Section { title, rows })
    };
    alike.into_iter().filter_map(section).collect()
}

/// The authorities that one rule gives share a row.
fn rows<'g>(policy: &Policy, grants: impl Iterator<Item = &'g Grant>) -> Vec<[String; 4]> {
    let row = |(first, all): (&Grant, Vec<&Grant>)| {
        [
            first.holder.clone(),
            layout::joined(all.iter().map(|it| it.authority.as_str()), ", "),
            first.object.clone(),
            layout::short_place(&policy.sources, first.rule),
        ]
    };
    let by_rule = grouped(grants, |it| (&it.holder, &it.object, it.rule));
    by_rule.into_iter().map(row).collect()
}
