//! The table in which people read who has which route.

use std::collections::BTreeSet;

use super::short_place;
use crate::analysis::grouped;
use crate::broker::estate::{ADMINISTER, Estate, Holder, Subject};
use crate::model::Request;
use crate::report::layout;

/// Past these, the rest wait for `-v`.
const MOST_ROWS: usize = 40;

pub(super) fn through(holder: &Holder) -> Option<String> {
    match &holder.subject {
        Subject::User(_, groups) if !groups.is_empty() => Some(groups.join(",")),
        _ => None,
    }
}

/// "queue PAY.IN", or "administer" for a queue manager.
pub(super) fn target(request: &Request) -> String {
    match request.action == ADMINISTER {
        true => ADMINISTER.to_owned(),
        false => format!("{} {}", request.object_type, request.name),
    }
}

pub(super) fn some_of<'n>(names: impl IntoIterator<Item = &'n str>, verbose: bool) -> String {
    const MOST_SPELT: usize = 3;
    let names = BTreeSet::from_iter(names);
    match names.len() {
        count if verbose || count <= MOST_SPELT + 1 => layout::joined(names, ", "),
        count => format!(
            "{} and {} more",
            layout::joined(names.into_iter().take(MOST_SPELT), ", "),
            count - MOST_SPELT
        ),
    }
}

/// A table of holders. What is alike on many queue managers is one row, and a group's row names its members.
pub(super) fn table(
    estate: &Estate,
    holders: &[&Holder],
    names_targets: bool,
    verbose: bool,
) -> String {
    let place_of = |it: &Holder| {
        (
            it.from.clone(),
            it.request.qmgr.clone(),
            it.request.name.clone(),
        )
    };
    let groups = holders.iter().filter_map(|it| match &it.subject {
        Subject::Groups(groups) if groups.len() == 1 => Some((place_of(it), groups.first()?)),
        _ => None,
    });
    let groups = BTreeSet::from_iter(groups);
    let (mut members, mut shown) = (
        foldhash::HashMap::<_, BTreeSet<&str>>::default(),
        Vec::new(),
    );
    for holder in holders.iter().copied() {
        let own = match &holder.subject {
            Subject::User(user, through) if holder.request.groups.is_none() => through
                .iter()
                .find(|group| groups.contains(&(place_of(holder), *group)))
                .map(|group| (user, group)),
            _ => None,
        };
        match own {
            Some((user, group)) => drop(members.entry(group.to_string()).or_default().insert(user)),
            None => shown.push(holder),
        }
    }
    let is_local = |it: &Holder| it.request.qmgr == it.request.from;
    let alike = |it: &Holder| {
        let first_step = it.route.summary.split(", ").next().map(str::to_owned);
        (
            it.subject.clone(),
            target(&it.request),
            it.route.runs_as.clone(),
            first_step,
            is_local(it),
        )
    };
    let by_origin = grouped(shown, |it| (alike(it), it.from.clone()));
    let rows = grouped(by_origin, |(first, all)| {
        let targets = all
            .iter()
            .filter(|it| !is_local(it))
            .map(|it| it.request.qmgr.clone());
        (alike(first), Vec::from_iter(targets))
    });
    let mut rows = Vec::from_iter(rows.iter().map(|((first, _), origins)| {
        let all = Vec::from_iter(origins.iter().flat_map(|(_, all)| all));
        let mut who = first.subject.phrase();
        if let (Subject::Groups(_), Some(users)) =
            (&first.subject, members.get(&first.subject.name()))
        {
            who += &format!(" ({})", some_of(users.iter().copied(), verbose));
        } else if let (Some(groups), Some(_)) = (through(first), &first.request.groups) {
            who += &format!(", if in {}", groups.replace(',', " and "));
        }
        let on = match is_local(first) && all.len() > 1 {
            true => "the same".to_owned(),
            false => some_of(
                all.iter().filter_map(|it| it.request.qmgr.as_deref()),
                verbose,
            ),
        };
        let mut how = format!("by {}", first.route.summary);
        if all.iter().any(|it| it.route.summary != first.route.summary) {
            how += ", or the like";
        }
        let runs_as = first
            .route
            .runs_as
            .as_deref()
            .filter(|id| *id != first.request.user);
        let rule = first
            .route
            .first_rule()
            .map(|rule| short_place(estate, rule));
        let from = some_of(all.iter().map(|it| it.from.as_str()), verbose);
        let (to, runs_as) = (
            target(&first.request),
            runs_as.unwrap_or_default().to_owned(),
        );
        (
            vec![who, from, on, to, runs_as, rule.unwrap_or_default()],
            how,
        )
    }));
    let hidden = layout::cut(&mut rows, MOST_ROWS, verbose);
    let mut header = vec!["who", "from", "on", "to", "as", layout::RULE];
    for column in (0..header.len()).rev() {
        let is_idle = match header.get(column) {
            Some(&"from" | &"on") => estate.members.len() == 1,
            Some(&"to") => !names_targets,
            _ => rows
                .iter()
                .all(|(row, _)| row.get(column).is_none_or(String::is_empty)),
        };
        if is_idle {
            header.remove(column);
            rows.iter_mut()
                .for_each(|(row, _)| drop(row.remove(column)));
        }
    }
    let mut text = layout::table_with_details(&header, rows);
    text.extend(
        hidden.map(|hidden| format!("  {hidden} more; `-v` and `--format csv` show them all\n")),
    );
    text
}
