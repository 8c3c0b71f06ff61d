use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::twins::{self, Shared};
use crate::analysis::grouped;
use crate::broker::estate::Cited;
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::{Decision, Request};
use crate::systems::estate::graph::{Fact, Step};
use crate::systems::estate::site::Site;
use crate::systems::estate::topology::Topology;
use crate::systems::oam::{Entity, Shelf};
use crate::systems::objects::{Authorities, ObjectType};

const TWIN: &str = "DEFINE QLOCAL(PAY.IN)\n\
    DEFINE QLOCAL(PAY.OUT)\n\
    DEFINE QLOCAL(PAY.ERROR)\n\
    SET AUTHREC OBJTYPE(QMGR) GROUP('pay') AUTHADD(CONNECT,INQ)\n\
    SET AUTHREC PROFILE('PAY.**') OBJTYPE(QUEUE) GROUP('pay') AUTHADD(GET,PUT)\n";

pub(super) const RULE: Rule = Rule {
    name: "twins-granted-differently",
    severity: Severity::Note,
    summary: "one application granted differently on twin queue managers",
    reason: "An application that fails over, or whose messages a cluster shares out, needs the same \
        authority on each queue manager. A grant that was made or revoked on only one shows on the day \
        that the other is used. Twins have at least three queues of applications, and four in five of \
        those in common, by name and kind. They are compared in these queues, their topics and the \
        queue manager. The hosts of a cluster queue are twins for that queue. What counts is the \
        verdict, however the records are written. The finding is on the twin that differs from most, \
        or else on the one that grants more. Where each of two twins has users or groups that the other \
        lacks, these are taken to be its own and are not compared.",
    bad: Example::new(&[
        ("estate/PAY1.mqsc", TWIN),
        (
            "estate/PAY2.mqsc",
            "DEFINE QLOCAL(PAY.IN)\n\
             DEFINE QLOCAL(PAY.OUT)\n\
             DEFINE QLOCAL(PAY.ERROR)\n\
             SET AUTHREC OBJTYPE(QMGR) GROUP('pay') AUTHADD(CONNECT,INQ)\n\
             SET AUTHREC PROFILE('PAY.**') OBJTYPE(QUEUE) GROUP('pay') AUTHADD(GET,PUT)\n\
             SET AUTHREC PROFILE(PAY.IN) OBJTYPE(QUEUE) GROUP('pay') AUTHADD(GET,PUT,CLR)\n",
        ),
    ])
    .options(&["--estate", "estate"]),
    good: Example::new(&[("estate/PAY1.mqsc", TWIN), ("estate/PAY2.mqsc", TWIN)])
        .options(&["--estate", "estate"]),
    check: |_, _| {},
};

/// What one entity may do to one object on `odd`, but not on `twin`, or the other way round.
struct Difference<'a> {
    object: &'a Shared<'a>,
    entity: &'a Entity,
    odd: &'a Site<'a>,
    twin: &'a Site<'a>,
    /// How many are as `twin` is.
    alike: usize,
    is_extra: bool,
    authorities: Authorities,
    /// The verdicts on the first of them, on `odd` and on `twin`.
    steps: [Step; 2],
}

/// For each member, all that hold a record there.
type Known<'a> = BTreeMap<usize, BTreeSet<&'a Entity>>;

pub(super) fn check(topology: &Topology<'_>) -> Vec<(usize, Finding)> {
    let objects = twins::shared(topology);
    let known = Known::from_iter(topology.sites().map(|site| {
        let entities = site.mq.oam.records.iter().map(|(.., it)| &it.entity);
        let own = entities.filter(|it| !site.mq.oam.accounts.is_privileged(it));
        (site.at, own.collect())
    }));
    let found = objects
        .par_iter()
        .flat_map_iter(|it| differences(it, &known));
    let found: Vec<_> = found.collect();
    let by_holder = grouped(&found, |it| (it.odd.at, it.entity)).into_iter();
    let each = by_holder.filter_map(|(first, all)| Some((first.odd.at, finding(&all)?)));
    each.collect()
}

fn ask(site: &Site<'_>, entity: &Entity, authority: Authorities, object: &Shared<'_>) -> Step {
    let mut request = entity.asking(authority, object.object_type, &object.name);
    request.groups.get_or_insert_default();
    site.ask(Fact::Asks, request)
}

/// What each entity that has a record for the object surely holds on it.
fn holdings<'a>(site: &'a Site<'a>, object: &Shared<'_>) -> BTreeMap<&'a Entity, Authorities> {
    let (oam, shelf) = (&site.mq.oam, Shelf::objects(object.object_type));
    let (profiles, compared) = match object.object_type {
        ObjectType::Topic => {
            let above = oam.topics.path(&object.name).map(|node| node.name.as_str());
            (above.collect(), Authorities::WALKED)
        }
        other => (vec![object.name.as_str()], other.authorities()),
    };
    let mut all: BTreeMap<&Entity, Authorities> = BTreeMap::new();
    for name in profiles {
        for record in oam.records.matching(shelf, name).records() {
            let offered = all.entry(&record.entity).or_default();
            *offered = *offered | (record.possible() & compared);
        }
    }
    all.retain(|entity, held| {
        let is_held = |it: &Authorities| ask(site, entity, *it, object).is_sure();
        !oam.accounts.is_privileged(entity) && {
            *held = held.each().filter(is_held).collect();
            !held.is_empty()
        }
    });
    all
}

fn differences<'a>(object: &'a Shared<'a>, known: &Known<'_>) -> Vec<Difference<'a>> {
    let mut by_entity: BTreeMap<&Entity, Vec<(&Site<'_>, Authorities)>> = BTreeMap::new();
    for &site in &object.sites {
        for (entity, held) in holdings(site, object) {
            by_entity.entry(entity).or_default().push((site, held));
        }
    }
    let mut all = Vec::new();
    for (entity, mut holders) in by_entity {
        let at = BTreeSet::from_iter(holders.iter().map(|(site, _)| site.at));
        let others = object.sites.iter().filter(|site| !at.contains(&site.at));
        let (lacking, count) = (object.sites.len() - at.len(), object.sites.len());
        let kinds = grouped(holders.iter(), |(_, held)| *held).into_iter();
        let mut kinds = Vec::from_iter(kinds.map(|(first, all)| (*first, all.len())));
        // One host of a cluster queue may well have an application that the others lack.
        if !object.is_alone {
            kinds.extend((others.clone().next()).map(|it| ((*it, Authorities::NONE), lacking)));
        }
        let Some(((twin, usual), alike)) = (kinds.into_iter())
            .min_by_key(|((_, held), alike)| (Reverse(*alike), held.each().count()))
        else {
            continue;
        };
        if !usual.is_empty() && (!object.is_alone || at.len() * 2 > count) {
            holders.extend(others.map(|site| (*site, Authorities::NONE)));
        }
        for (odd, held) in holders.into_iter().filter(|(_, held)| *held != usual) {
            if is_its_own(entity, [odd, twin], known) {
                continue;
            }
            for (is_extra, authorities) in [(false, usual - held), (true, held - usual)] {
                let without = if is_extra { twin } else { odd };
                let is_missing = |it: &Authorities| is_withheld(without, entity, *it, object);
                let authorities: Authorities = authorities.each().filter(is_missing).collect();
                let first = authorities.each().next();
                all.extend(first.map(|first| Difference {
                    object,
                    entity,
                    odd,
                    twin,
                    alike,
                    is_extra,
                    authorities,
                    steps: [odd, twin].map(|site| ask(site, entity, first, object)),
                }));
            }
        }
    }
    all
}

/// Whether only one of two twins knows the entity, and the other has some of its own too.
fn is_its_own(entity: &Entity, twins: [&Site<'_>; 2], known: &Known<'_>) -> bool {
    let [Some(a), Some(b)] = twins.map(|site| known.get(&site.at)) else {
        return false;
    };
    a.contains(entity) != b.contains(entity) && !a.is_subset(b) && !b.is_subset(a)
}

/// Whether it is surely refused, and not because the object stops everybody, as on a standby.
fn is_withheld(site: &Site<'_>, entity: &Entity, wanted: Authorities, object: &Shared<'_>) -> bool {
    let mut administrators = site.mq.oam.accounts.privileged.iter().peekable();
    ask(site, entity, wanted, object).is_refused()
        && (administrators.peek().is_none()
            || administrators.any(|it| !ask(site, it, wanted, object).is_refused()))
}

/// All differences of one entity on one twin. The first is told in full.
fn finding(differences: &[&Difference<'_>]) -> Option<Finding> {
    // What is amiss on the queue manager, such as `setall`, may be the cause of all the rest.
    let first = (differences.iter()).min_by_key(|it| it.object.object_type != ObjectType::Qmgr)?;
    let Difference {
        object,
        entity,
        odd,
        twin,
        steps: [own, theirs],
        ..
    } = first;
    let words = Vec::from_iter(first.authorities.words()).join(" ");
    let what = match object.object_type {
        ObjectType::Qmgr => "the queue manager".to_owned(),
        other => format!("{other} `{}`", object.name),
    };
    let (qmgr, name) = (odd.name, twin.name);
    let twins = match (first.alike - 1, object.is_alone) {
        (0, false) => format!("its twin {name}"),
        (0, true) => format!("{name}, which hosts it too"),
        (more, false) => format!("{name} and {more} more of its twins"),
        (more, true) => format!("{name} and {more} more of its hosts"),
    };
    let (mut message, decision) = match first.is_extra {
        true => (
            format!("{entity} has `{words}` on {what} on {qmgr}, but not on {twins}"),
            Decision::Allow,
        ),
        false => (
            format!("{entity} lacks `{words}` on {what} on {qmgr}, but has it on {twins}"),
            Decision::Deny,
        ),
    };
    let objects = (differences.iter()).map(|it| (it.object.object_type, &it.object.name));
    match BTreeSet::from_iter(objects).len() - 1 {
        0 => {}
        1 => message += "; 1 more object differs",
        more => message += &format!("; {more} more objects differ"),
    }
    let queues = &odd.objects().queues;
    let span = (own.rule)
        .or_else(|| queues.known(&object.name)?.span)
        .or_else(|| odd.objects().known_qmgr()?.span)
        .or_else(|| odd.policy.diagnostics.statements.first().copied())?;
    let witness =
        Context::new(odd.policy).witness(Request::clone(own.check.as_ref()?), decision)?;
    let mut finding = Finding::new(span, message)
        .case(if first.is_extra { "more" } else { "less" })
        .help("grant the same on each, or say in an ignore comment why they differ")
        .witness(witness);
    (finding.about, finding.claims_absence) = (Some(entity.to_string()), !first.is_extra);
    let member = twin.at;
    let label = |span| (Cited { member, span }, format!("on {name} this decides"));
    finding.labels_elsewhere.extend(theirs.rule.map(label));
    Some(finding)
}
