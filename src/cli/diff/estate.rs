//! `diff --estate`: each queue manager, and the routes between them.

use anyhow::bail;
use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::{Args, Format};
use crate::analysis::{Diff, Direction};
use crate::broker::estate::{Estate, Holder, Member};
use crate::cli::{Exit, Output, progress};
use crate::model::{Decision, Name};
use crate::report::diff::Comparison;
use crate::report::estate_diff::EstateComparison;
use crate::report::layout::Markup;
use crate::report::routes::changes::Routes;
use crate::report::unread::WithUnread;
use crate::systems::estate::Network;

/// With `only`, it is about that queue manager and the routes that touch it.
pub(super) fn run(
    args: &Args,
    old: &Estate,
    new: &Estate,
    only: Option<&Name>,
    output: &mut Output,
) -> anyhow::Result<Exit> {
    let mut members = new.members.iter();
    if args.new_model.is_some() && !members.any(|member| super::has_models(&member.policy)) {
        bail!("`--new-model` is for Qpid, and the estate holds no policy for it");
    }
    let mut left_out = unusable(old, new);
    let mut removed = only_in(old, new, "OLD", &mut left_out);
    let mut added = only_in(new, old, "NEW", &mut left_out);
    let mut pairs = pairs(old, new, &mut left_out);
    let mut changed = changed(args, old, new);
    if let Some(only) = only {
        (left_out, removed, added) = Default::default();
        pairs.retain(|(member, _)| member.name == only);
        changed.retain(|name| name == only);
    }
    let bar = progress::over("comparing", pairs.len());
    let diffs = pairs.par_iter().with_max_len(1).map(compare);
    let diffs: Vec<Diff> = diffs.inspect(|_| bar.inc(1)).collect();
    drop(bar);
    let compared = pairs.iter().zip(&diffs).map(|((before, after), diff)| {
        let comparison = Comparison {
            old: &before.policy.sources,
            new: &after.policy.sources,
            diff,
            verbose: output.verbose,
        };
        (after.name.as_str(), comparison)
    });
    let mut routes = progress::in_estate("comparing routes", new, || {
        Network::new(old).changes(&Network::new(new), &changed)
    });
    if let Some(only) = only {
        let touches = |it: &Holder| it.route.legs.iter().any(|leg| leg.on == only);
        routes.opened.retain(touches);
        routes.closed.retain(touches);
    }
    let report = EstateComparison {
        compared: compared.collect(),
        routes: Routes {
            old,
            new,
            changes: &routes,
        },
        added,
        removed,
        left_out,
        verbose: output.verbose,
    };
    match args.format {
        Format::Text => output.print(&report.render(Markup::Text)),
        Format::Markdown => output.report(Markup::Markdown, &report.render(Markup::Markdown)),
        Format::Json => {
            let unread = [old.unread(), new.unread()].concat();
            output.json(&WithUnread {
                answer: report.json(),
                unread: unread.iter().collect(),
            });
        }
    }
    let fail_on = args.fail_on;
    let has_route = |decision| {
        let sides = [
            (&routes.opened, Direction::Gained),
            (&routes.closed, Direction::Lost),
        ];
        let mut failing = sides
            .into_iter()
            .filter(|(_, direction)| fail_on.fails(*direction));
        failing.any(|(all, _)| all.iter().any(|it| it.decision == decision))
    };
    let fails = (!report.added.is_empty() && fail_on.fails(Direction::Gained))
        || (!report.removed.is_empty() && fail_on.fails(Direction::Lost))
        || has_route(Decision::Allow)
        || diffs.iter().any(|diff| fail_on.exit(diff) == Exit::No);
    Ok(Exit::of_estate(
        fails,
        report.is_complete() && !has_route(Decision::Unknown),
    ))
}

/// The queue managers that may differ in any way, be it one that no verdict of their own shows.
fn changed(args: &Args, old: &Estate, new: &Estate) -> Vec<Name> {
    let has_twin = |member: &Member, other: &Estate| {
        let twin = other
            .position(&member.name)
            .and_then(|at| other.members.get(at));
        twin.is_some_and(|twin| {
            let [ours, theirs] =
                [member, twin].map(|it| it.policy.files.iter().map(|file| &file.source.text));
            ours.eq(theirs)
        })
    };
    let has_same_members = args.old_members.is_empty() && args.new_members.is_empty();
    let each = [(old, new), (new, old)]
        .into_iter()
        .flat_map(|(ours, theirs)| {
            let all = ours.members.iter();
            all.filter(move |member| !has_same_members || !has_twin(member, theirs))
        });
    each.map(|member| member.name.clone()).collect()
}

fn compare((old, new): &(&Member, &Member)) -> Diff {
    let mut diff = old.policy.diff(&new.policy);
    for change in &mut diff.changes {
        change.extent.witness.qmgr = Some(new.name.clone());
    }
    diff
}

fn knows(estate: &Estate, name: &str) -> bool {
    estate.position(name).is_some() || estate.unusable.iter().any(|fault| fault.name == name)
}

/// One line for each queue manager that either side cannot read.
fn unusable(old: &Estate, new: &Estate) -> Vec<String> {
    let in_old = old.unusable.iter();
    let in_old = in_old.filter(|fault| new.unusable.iter().all(|it| it.name != fault.name));
    let in_old = in_old.map(|fault| format!("in OLD, {fault}"));
    let in_new = new.unusable.iter().map(|fault| format!("in NEW, {fault}"));
    in_old.chain(in_new).collect()
}

/// The members that `other` surely lacks. An unusable entry of a name that is new may be any of them.
fn only_in(estate: &Estate, other: &Estate, side: &str, left_out: &mut Vec<String>) -> Vec<String> {
    let names = estate.members.iter().map(|member| member.name.to_string());
    let names = names.filter(|name| !knows(other, name));
    match other.unusable.iter().find(|it| !knows(estate, &it.name)) {
        None => names.collect(),
        Some(fault) => {
            let path = &fault.path;
            left_out.extend(
                names.map(|name| format!("{name} is only in {side}, unless it is `{path}`")),
            );
            Vec::new()
        }
    }
}

/// The members that both have, and that can be compared.
fn pairs<'e>(
    old: &'e Estate,
    new: &'e Estate,
    left_out: &mut Vec<String>,
) -> Vec<(&'e Member, &'e Member)> {
    let mut pairs = Vec::new();
    for before in &old.members {
        let Some(after) = new
            .position(&before.name)
            .and_then(|at| new.members.get(at))
        else {
            continue;
        };
        match [before, after].map(|member| member.policy.system().name()) {
            [ours, theirs] if ours == theirs => pairs.push((before, after)),
            [ours, theirs] => left_out.push(format!(
                "{} has a policy for {ours} in OLD, and one for {theirs} in NEW",
                before.name
            )),
        }
    }
    pairs
}
