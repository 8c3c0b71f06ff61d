use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::inlet::Inlet;
use super::journey::{Journey, Shortfall};
use super::origins::{Origin, origins, senders, users};
use crate::broker::estate::{Cited, Standing};
use crate::broker::lint::{Example, Finding, Rule, Severity};
use crate::model::{Decision, Request};
use crate::systems::estate::graph::{Fact, standing};
use crate::systems::estate::site::{Site, has};
use crate::systems::estate::topology::Topology;
use crate::systems::objects::{Authorities, ObjectType};

const SENDER: (&str, &str) = (
    "estate/SHOP.mqsc",
    "DEFINE QLOCAL(HUB) USAGE(XMITQ)\n\
     DEFINE CHANNEL(SHOP.HUB) CHLTYPE(SDR) CONNAME('hub.example') XMITQ(HUB)\n\
     DEFINE QREMOTE(PAY.OUT) RNAME(PAY.IN) RQMNAME(HUB)\n\
     SET AUTHREC OBJTYPE(QMGR) GROUP('tills') AUTHADD(CONNECT,INQ)\n\
     SET AUTHREC PROFILE(PAY.OUT) OBJTYPE(QUEUE) GROUP('tills') AUTHADD(PUT)\n",
);

pub(super) const RULE: Rule = Rule {
    name: "undeliverable-route",
    severity: Severity::Warning,
    summary: "a route on which a receiver may not put the message",
    reason: "A put to a remote queue succeeds as soon as the message is on the transmission queue. If a \
        receiver on the way then lacks `put` or `setall`, the message goes to the dead-letter queue, \
        and if the receiver cannot put it there either, the channel stops for everybody. The rule \
        follows each remote queue, alias, streaming queue and subscription that somebody other than an \
        administrator may use. It reports each missing grant once, on the queue manager that lacks it. \
        Grant the authority, or remove the definitions that lead there.",
    bad: Example::new(&[
        SENDER,
        (
            "estate/HUB.mqsc",
            "DEFINE CHANNEL(SHOP.HUB) CHLTYPE(RCVR) MCAUSER('shop')\n\
             DEFINE QLOCAL(PAY.IN)\n\
             SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('shop') AUTHADD(CONNECT,INQ,SETALL)\n\
             SET AUTHREC PROFILE(PAY.IN) OBJTYPE(QUEUE) PRINCIPAL('shop') AUTHADD(PUT)\n",
        ),
    ])
    .options(&["--estate", "estate"]),
    good: Example::new(&[
        SENDER,
        (
            "estate/HUB.mqsc",
            "DEFINE CHANNEL(SHOP.HUB) CHLTYPE(RCVR) MCAUSER('shop')\n\
             DEFINE QLOCAL(PAY.IN)\n\
             SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('shop') AUTHADD(CONNECT,INQ,SETALL)\n\
             SET AUTHREC PROFILE(PAY.IN) OBJTYPE(QUEUE) PRINCIPAL('shop') AUTHADD(PUT,SETALL)\n",
        ),
    ])
    .options(&["--estate", "estate"]),
    check: |_, _| {},
};

/// A definition that is in use, and one thing that its messages lack.
struct Loss<'a> {
    origin: String,
    label: Option<(Cited, String)>,
    shortfall: Shortfall<'a>,
}

pub(super) fn check(topology: &Topology<'_>) -> Vec<(usize, Finding)> {
    let sites = Vec::from_iter(topology.sites());
    let losses = sites.into_par_iter().flat_map_iter(|site| {
        let origins = origins(site).into_iter();
        origins.flat_map(move |origin| losses(topology, site, origin))
    });
    let mut by_grant: BTreeMap<_, Vec<Loss<'_>>> = BTreeMap::new();
    let mut losses: Vec<_> = losses.collect();
    losses.sort_by_key(|it| it.shortfall.is_ungrouped);
    for loss in losses {
        let it = &loss.shortfall;
        // One record can serve all senders.
        let holder = (!it.is_senders).then(|| it.id.clone());
        let mut grant = (it.inlet.site.at, holder, Some(it.object.clone()));
        // Without its groups every delivery of an id is open, and that is told once.
        if it.is_ungrouped && !by_grant.contains_key(&grant) {
            grant.2 = None;
        }
        by_grant.entry(grant).or_default().push(loss);
    }
    let each = by_grant.into_par_iter();
    each.filter_map(|((at, ..), losses)| Some((at, finding(losses)?)))
        .collect()
}

fn losses<'a>(topology: &'a Topology<'a>, site: &Site<'_>, origin: Origin) -> Vec<Loss<'a>> {
    let (holders, askers) = (OnceCell::new(), OnceCell::new());
    let users = || holders.get_or_init(|| users(site, &origin.entrance));
    let senders = || askers.get_or_init(|| senders(site, users())).as_slice();
    let journey = Journey {
        topology,
        senders: &senders,
    };
    let shortfalls = journey.shortfalls(origin.first.clone(), origin.caveat.clone());
    let each = shortfalls.into_iter().filter_map(|mut shortfall| {
        let (entity, caveat) = users().iter().min_by_key(|(_, it)| it.is_some())?;
        shortfall.caveat = shortfall.caveat.or(caveat.clone());
        let who = match shortfall.is_senders && origin.entrance.0 == ObjectType::Queue {
            true => shortfall.put.who(),
            false => entity.to_string(),
        };
        Some(Loss {
            origin: origin.name.clone(),
            label: (origin.cited).map(|it| (it, format!("{who} can send messages this way"))),
            shortfall,
        })
    });
    each.collect()
}

/// The one finding for all that a single grant would mend.
fn finding(mut losses: Vec<Loss<'_>>) -> Option<Finding> {
    const MOST_LABELS: usize = 3;
    if losses.iter().any(|it| it.shortfall.caveat.is_none()) {
        losses.retain(|it| it.shortfall.caveat.is_none());
    }
    let object = losses.iter().map(|it| &it.shortfall.object);
    let object = object
        .min_by_key(|(of, _)| *of == ObjectType::Qmgr)?
        .clone();
    losses.retain(|it| it.shortfall.object == object);
    let authorities: Authorities = losses.iter().map(|it| it.shortfall.authority).collect();
    let Loss {
        origin, shortfall, ..
    } = losses.first()?;
    let Shortfall { inlet, id, put, .. } = shortfall;
    let (site, channel, (object_type, name)) = (inlet.site, inlet.channel(), &shortfall.object);

    let words = Vec::from_iter(authorities.words().map(|word| format!("`{word}`"))).join(" and ");
    let (object, definition) = match object_type {
        ObjectType::Qmgr => ("the queue manager".to_owned(), None),
        ObjectType::Queue => {
            let definition = site.objects().queues.possible(name).find_map(|it| it.span);
            (format!("queue `{name}`"), definition)
        }
        _ => (format!("{object_type} `{name}`"), None),
    };
    let lacks = if shortfall.caveat.is_some() {
        "may lack"
    } else {
        "lacks"
    };
    let (who, holder) = match shortfall.is_senders {
        true => (
            format!("checks the sender, and {} {lacks}", put.who()),
            "the senders".to_owned(),
        ),
        false => (format!("runs as `{id}`, which {lacks}"), format!("`{id}`")),
    };
    let mut origins = BTreeSet::new();
    let labels = losses.iter().filter(|it| origins.insert(&it.origin));
    let labels = Vec::from_iter(labels.filter_map(|it| it.label.clone()));
    let more = match origins.len() - 1 {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let (case, fate) = fate(*inlet, id);
    let message = format!(
        "channel `{channel}` {who} {words} on {object}, so a message from {origin}{more} {fate}"
    );
    let mut finding = Finding::new(definition.or(inlet.definition())?, message)
        .case(case)
        .help(format!(
            "on {}, grant {words} on {object} to {holder}, or remove what leads there",
            site.name
        ))
        .witness(inlet.witness(id, put, Decision::Deny)?)
        .claiming_absence();
    finding.about = Some(format!("{holder} on {object}").replace('`', ""));
    (finding.labels_elsewhere).extend(labels.into_iter().take(MOST_LABELS));
    Some(match &shortfall.caveat {
        Some(caveat) => finding.undecided(caveat),
        None => finding,
    })
}

/// What the channel does with a message that it cannot put: a name for that case, and a clause.
fn fate(inlet: Inlet<'_>, id: &str) -> (&'static str, String) {
    let stops = |why: &str| ("stops", format!("stops the channel, {why}"));
    let either = || {
        let clause = "goes to the dead-letter queue or stops the channel";
        ("either", clause.to_owned())
    };
    let (site, objects) = (inlet.site, inlet.site.objects());
    let (Some(channel), Some(_)) = (
        objects.channels.known(inlet.channel()),
        objects.known_qmgr(),
    ) else {
        return either();
    };
    if has(channel, "USEDLQ", "NO") {
        return stops("which has USEDLQ(NO)");
    }
    let Some(queue) = site.attribute("DEADQ").next() else {
        // `crtmqm` can name one too.
        return match site.is_whole() {
            true => stops("since there is no DEADQ"),
            false => either(),
        };
    };
    if !ObjectType::Queue.takes_name(queue) {
        return either();
    }
    if site.is_whole() && !objects.queues.may_exist(queue) {
        return stops(&format!("since DEADQ `{queue}` does not exist"));
    }
    let ask = |action| site.ask(Fact::Asks, Request::new(id, action, "queue", queue));
    match standing(&["put", "setall"].map(ask)) {
        Standing::Sure => ("dead letter", format!("goes to `{queue}`")),
        Standing::Open => either(),
        Standing::Refused => stops(&format!("which may not put to `{queue}` either")),
    }
}
