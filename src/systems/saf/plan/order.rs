//! The order of the changes across spaces, and the commands that put them into effect.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use super::reach;
use crate::broker::plan::{Step, Ties};
use crate::model::{Name, Run};
use crate::syntax::language::Dialect;
use crate::systems::saf::Zos;
use crate::systems::saf::cards::cards;
use crate::systems::saf::classes::Protects;
use crate::systems::saf::planning::{Change, Phase, Stage};

const USERS_ON_A_CARD: usize = 3;

type Commands = Vec<(Dialect, String)>;

/// The steps with their ties, and the commands that follow them all.
pub(super) fn steps(
    sides: [&Zos; 2],
    dialect: Dialect,
    mut changes: Vec<Change>,
) -> (Vec<(Step, Ties)>, Commands) {
    sort(sides, &mut changes);
    let [live, _] = sides;
    let is_in = |what, change: &Change| change.space.as_deref() == Some(live.space(what));
    // RACF reads a command's profile at once, and that of its resource only at the refresh.
    let has_commands =
        dialect == Dialect::Racf && changes.iter().any(|it| is_in(Protects::Commands, it));
    let is_one_round = |a: &Change, b: &Change| {
        let is_admin = |change| is_in(Protects::Administration, change);
        // MQ reads its switches last in any case.
        (b.stage == Stage::ChecksOn && a.stage != Stage::Groundwork)
            || (discriminant(&a.stage) == discriminant(&b.stage)
                && !(has_commands && is_admin(a) && !is_admin(b)))
    };
    let (mut steps, mut pending) = (Vec::new(), Commands::new());
    let mut latest: BTreeMap<&str, usize> = BTreeMap::new();
    for round in changes.chunk_by(is_one_round) {
        // Without it, a later round could take effect before an earlier one.
        if !pending.is_empty() {
            let (summary, commands) = ("put the changes so far into effect".to_owned(), pending);
            let needs = Vec::from_iter(0..steps.len());
            steps.push((
                Step { summary, commands },
                Ties {
                    needs,
                    ..Ties::default()
                },
            ));
        }
        let barrier = steps.len().checked_sub(1);
        for change in round {
            let at = steps.len();
            let earlier = change
                .subjects
                .iter()
                .filter_map(|it| latest.insert(it, at));
            let mut needs = Vec::from_iter(earlier.chain(barrier));
            // Each piece of groundwork waits for the one before, so the last stands for them all.
            needs.extend(
                at.checked_sub(1)
                    .filter(|_| change.stage == Stage::Groundwork),
            );
            let ties = Ties {
                needs,
                reach: reach::of(live, change),
                may_be_idle: matches!(change.stage, Stage::Rules(_)) && !change.is_unmodelled,
            };
            steps.push((step(dialect, change), ties));
        }
        pending = activation(live, dialect, round);
    }
    (steps, pending)
}

fn step(dialect: Dialect, change: &Change) -> Step {
    let on_cards = |command: &String| {
        let lines = command.lines().map(|line| {
            let statement = line.trim_start();
            cards(line.len() - statement.len(), statement)
        });
        (dialect, Vec::from_iter(lines).join("\n"))
    };
    Step {
        summary: change.summary.clone(),
        commands: change.commands.iter().map(on_cards).collect(),
    }
}

/// RESLEVEL stands in for all other grants, so it is given before they go and taken after they come.
/// The other profiles of its class are needed on top of a grant, so they go first and come last.
fn sort([live, wanted]: [&Zos; 2], changes: &mut [Change]) {
    let space = live.space(Protects::Administration);
    let is_admin = |change: &Change| change.space.as_deref() == Some(space);
    let gives = |change: &Change| matches!(change.stage, Stage::Rules(Phase::Define | Phase::Open));
    let only_takes = !changes.iter().any(|it| is_admin(it) && gives(it));
    let exemption = (exempts_more(wanted, live), exempts_more(live, wanted));
    let is_early = |change: &Change| match exemption {
        (true, true) => gives(change),
        (false, false) => only_takes,
        (is_gained, _) => is_gained,
    };
    changes.sort_by_cached_key(|change| match change.stage {
        Stage::Rules(phase) => {
            let turn = match is_admin(change) {
                true if is_early(change) => 0,
                false => 1,
                true => 2,
            };
            (
                Stage::Rules(Phase::Define),
                Some((turn, change.space.clone(), phase)),
            )
        }
        other => (other, None),
    });
}

/// Whether RESLEVEL exempts someone whom the other side does not.
fn exempts_more(zos: &Zos, other: &Zos) -> bool {
    let (run, grants) = (Run::quiet(), zos.reslevel_grants());
    let mut askers = grants.iter().map(|clause| clause.asker());
    askers.any(|asker| zos.bypass(&asker, &run).is_some() && other.bypass(&asker, &run).is_none())
}

/// The manager reads its database again, and then MQ forgets what it was told.
fn activation(zos: &Zos, dialect: Dialect, changes: &[Change]) -> Commands {
    let mut seen = BTreeSet::new();
    let refreshes = changes.iter().flat_map(|change| &change.refresh);
    let refreshes = refreshes.filter(|command| seen.insert(*command));
    let mut commands = Vec::from_iter(refreshes.map(|command| (dialect, command.clone())));
    let scope = if zos.site.group.is_some() {
        " CMDSCOPE(*)"
    } else {
        ""
    };
    let mut to_mq = |command: String| commands.push((Dialect::Mqsc, command + scope));
    let users = changes.iter().flat_map(|change| &change.users);
    for some in Vec::from_iter(BTreeSet::from_iter(users.map(Name::as_str))).chunks(USERS_ON_A_CARD)
    {
        to_mq(format!("RVERIFY SECURITY({})", some.join(",")));
    }
    // MQ remembers what it was told about each class but those of connections and commands.
    let is_stale = |what: &Protects| {
        let is_changed = |change: &Change| change.space.as_deref() == Some(zos.space(*what));
        !matches!(what, Protects::Connections | Protects::Commands)
            && changes.iter().any(is_changed)
    };
    let stale = Vec::from_iter(Protects::ALL.into_iter().filter(is_stale));
    let is_switch = |change: &Change| matches!(change.stage, Stage::ChecksOff | Stage::ChecksOn);
    match (stale.as_slice(), changes.iter().any(is_switch)) {
        ([], false) => {}
        ([only], false) => to_mq(format!("REFRESH SECURITY({})", zos.site.class(*only).0)),
        _ => to_mq("REFRESH SECURITY(*)".to_owned()),
    }
    commands
}
