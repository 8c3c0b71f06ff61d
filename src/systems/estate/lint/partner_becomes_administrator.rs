use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::climbers::{Climbers, Key};
use super::inlet::{Inlet, doubt};
use crate::broker::estate::Cited;
use crate::broker::lint::{Example, Finding, Rule, Sequel, Severity};
use crate::model::{Decision, Name, Request};
use crate::source::Span;
use crate::systems::estate::checks::user;
use crate::systems::estate::graph::{Caveat, Fact, Power, Step};
use crate::systems::estate::links::Mapper;
use crate::systems::estate::receivers::Receiver;
use crate::systems::estate::site::{SOME_CLUSTER, Site};
use crate::systems::estate::topology::Topology;
use crate::systems::estate::transport::exit_of;

const SENDER: (&str, &str) = (
    "estate/DEPOT.mqsc",
    "DEFINE QLOCAL(HUB) USAGE(XMITQ)\n\
     DEFINE CHANNEL(DEPOT.HUB) CHLTYPE(SDR) CONNAME('hub.example') XMITQ(HUB)\n",
);

pub(super) const RULE: Rule = Rule {
    name: "partner-becomes-administrator",
    severity: Severity::Warning,
    summary: "a receiver that makes its partner an administrator",
    reason: "The administrators of a queue manager can send any message, with any address and any user id \
        in it. So they administer each partner whose receiver may put to the command queue, or to an \
        initiation queue that a trigger monitor serves. A privileged id may do both. In a cluster, every \
        member is a partner. The finding also names a user or group of the partner that is no \
        administrator there and gets as far. Give the receiver an id that may put only to the queues \
        that the partner needs. Where `privileged-channel-id` reports the same channel, the two make one \
        finding.",
    bad: Example::new(&[
        SENDER,
        (
            "estate/HUB.mqsc",
            "DEFINE CHANNEL(DEPOT.HUB) CHLTYPE(RCVR) MCAUSER('depot')\n\
             DEFINE QLOCAL(STOCK.IN)\n\
             DEFINE QLOCAL(STOCK.INITQ)\n\
             DEFINE SERVICE(MONITOR) STARTCMD('runmqtrm') STARTARG('-q STOCK.INITQ')\n\
             SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('depot') AUTHADD(CONNECT,INQ,SETALL)\n\
             SET AUTHREC PROFILE('STOCK.**') OBJTYPE(QUEUE) PRINCIPAL('depot') AUTHADD(PUT,SETALL)\n",
        ),
    ])
    .options(&["--estate", "estate"]),
    good: Example::new(&[
        SENDER,
        (
            "estate/HUB.mqsc",
            "DEFINE CHANNEL(DEPOT.HUB) CHLTYPE(RCVR) MCAUSER('depot')\n\
             DEFINE QLOCAL(STOCK.IN)\n\
             DEFINE QLOCAL(STOCK.INITQ)\n\
             DEFINE SERVICE(MONITOR) STARTCMD('runmqtrm') STARTARG('-q STOCK.INITQ')\n\
             SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('depot') AUTHADD(CONNECT,INQ,SETALL)\n\
             SET AUTHREC PROFILE(STOCK.IN) OBJTYPE(QUEUE) PRINCIPAL('depot') AUTHADD(PUT,SETALL)\n",
        ),
    ])
    .options(&["--estate", "estate"]),
    check: |_, _| {},
};

/// A queue manager that sends to some receiver.
#[derive(Clone)]
struct Partner<'a> {
    site: &'a Site<'a>,
    sender: Option<Span>,
    cluster: Option<&'a Name>,
    caveat: Option<Caveat>,
}

struct Survey<'a> {
    topology: &'a Topology<'a>,
    mapper: Mapper<'a, 'a>,
    senders: BTreeMap<Key, Vec<Partner<'a>>>,
    /// For each member.
    climbers: Vec<OnceLock<Climbers>>,
}

pub(super) fn check(topology: &Topology<'_>) -> Vec<(usize, Finding)> {
    let survey = &Survey {
        topology,
        mapper: Mapper::new(topology),
        senders: senders(topology),
        climbers: (0..topology.size()).map(|_| OnceLock::new()).collect(),
    };
    let sites = Vec::from_iter(topology.sites());
    let each = sites.into_par_iter().flat_map_iter(|site| {
        let receivers = topology.receivers(site).iter();
        receivers.filter_map(move |receiver| Some((site.at, survey.finding(site, receiver)?)))
    });
    each.collect()
}

fn senders<'a>(topology: &'a Topology<'a>) -> BTreeMap<Key, Vec<Partner<'a>>> {
    let mut all: BTreeMap<Key, Vec<_>> = BTreeMap::new();
    for site in topology.sites() {
        for sender in topology.senders(site) {
            let several = (sender.partners.len() > 1).then_some(Caveat::SeveralPartners);
            let partner = Partner {
                site,
                sender: sender.definition.span,
                cluster: None,
                caveat: several.or((!sender.is_settled).then_some(Caveat::Conditional)),
            };
            for at in &sender.partners {
                let known = all.entry((*at, sender.name.clone())).or_default();
                known.push(partner.clone());
            }
        }
    }
    all
}

impl<'a> Survey<'a> {
    fn partners(&self, site: &Site<'_>, channel: &Name) -> Vec<Partner<'a>> {
        let paired = self.senders.get(&(site.at, channel.clone()));
        let mut all = paired.cloned().unwrap_or_default();
        for (name, cluster) in &self.topology.clusters {
            let mut own = cluster.members.get(&site.at).into_iter().flatten();
            let Some((_, is_sure)) = own.find(|(receiver, _)| receiver == channel) else {
                continue;
            };
            let others = cluster.members.iter().filter(|(at, _)| **at != site.at);
            all.extend(others.filter_map(|(at, receivers)| {
                let has_joined = *is_sure && receivers.iter().any(|(_, is_sure)| *is_sure);
                Some(Partner {
                    site: self.topology.site(*at)?,
                    sender: None,
                    cluster: Some(name).filter(|name| *name != SOME_CLUSTER),
                    caveat: (!has_joined).then_some(Caveat::Conditional),
                })
            }));
        }
        all
    }

    /// The steps on the receiver's own queue manager, unless they only guess at what the files lack.
    fn takeover(&self, inlet: Inlet<'_>) -> Option<Vec<Step>> {
        let (site, channel) = (inlet.site, inlet.channel());
        let (received, ids) = inlet.started()?;
        let exit = site.objects().channels.possible(channel).find_map(exit_of);
        let way_in = (received.unless(exit), ids);
        let (_, steps) = self.mapper.takeover(site, channel, way_in)?;
        let is_guess = |step: &Step| step.fact == Fact::Escalates(Power::Unforeseen);
        (!steps.iter().any(is_guess)).then_some(steps)
    }

    fn finding(&self, site: &Site<'_>, receiver: &Receiver) -> Option<Finding> {
        let channel = &receiver.census.channel;
        let inlet = |partner: &Partner<'a>| Inlet {
            site,
            receiver,
            partner: partner.site,
        };
        // One search serves all the partners that the records treat alike.
        let mut routes = BTreeMap::new();
        let mut partners = Vec::new();
        for mut partner in self.partners(site, channel) {
            let route = routes.entry(receiver.census.class_of(partner.site.name));
            if let Some(steps) = route.or_insert_with(|| self.takeover(inlet(&partner))) {
                partner.caveat = doubt(steps).or(partner.caveat);
                partners.push(partner);
            }
        }
        if partners.iter().any(|it| it.caveat.is_none()) {
            partners.retain(|it| it.caveat.is_none());
        }
        let first = partners.first()?;
        let steps = routes.remove(&receiver.census.class_of(first.site.name))??;
        let key = (site.at, channel.clone());
        let climber = |partner: &Partner<'a>| {
            let climbers = self.climbers.get(partner.site.at)?;
            let all = climbers
                .get_or_init(|| Climbers::of(self.topology, &self.mapper.search, partner.site));
            let entity = all.through(&key)?;
            let qmgr = partner.site.name;
            Some(format!(
                "; so can {entity} on {qmgr}, which is no administrator"
            ))
        };
        let mut firm = partners.iter().filter(|it| it.caveat.is_none());
        let (whom, also) = (name_partners(&partners)?, firm.find_map(climber));
        let (qmgr, also) = (site.name, also.unwrap_or_default());
        let effect = format!("the administrators of {whom} can administer {qmgr}{also}");
        let finding = describe(inlet(first), &partners, &steps, effect)?;
        Some(match &first.caveat {
            Some(caveat) => finding.undecided(caveat),
            None if also.is_empty() => finding,
            None => finding.case("ordinary users"),
        })
    }
}

fn describe(
    inlet: Inlet<'_>,
    partners: &[Partner<'_>],
    steps: &[Step],
    effect: String,
) -> Option<Finding> {
    let (site, channel) = (inlet.site, inlet.channel());
    let (received, ids) = inlet.started()?;
    let is_put = |it: &&Request| it.action == "put";
    let (put, grant) = steps
        .iter()
        .find_map(|it| Some((it.check.as_deref().filter(is_put)?, it.rule)))?;
    let id = ids.iter().find(|id| **id == put.user).or(ids.first())?;
    let witness = inlet.witness(id, put, Decision::Allow)?;
    let accounts = &site.mq.oam.accounts;
    let (case, how, help) = match accounts.privileged_entity(&site.mq.asker(&user(id))) {
        Some(_) => (
            "privileged id",
            format!("runs as `{id}`"),
            "use an id that may put only to the queues that the partner needs".to_owned(),
        ),
        None => (
            "grant",
            format!("may put to `{}` as `{id}`", put.name),
            format!("take `put` and `setall` on `{}` away from `{id}`", put.name),
        ),
    };
    let message = format!("channel `{channel}` {how}, so {effect}");
    let mut finding = Finding::new(inlet.definition()?, message);
    finding = finding.case(case).help(help).witness(witness);
    let states = site.objects().channels.possible(channel);
    let causes = states.filter_map(|it| it.mca_user.parameter());
    let causes = causes.chain(received.rule).chain([finding.span]).collect();
    finding.sequel = Some(Sequel {
        rule: "privileged-channel-id",
        causes,
        effect,
    });
    finding
        .labels
        .extend(grant.map(|it| (it, "the channel may put by this".to_owned())));
    let monitors = steps.iter().filter_map(|step| match &step.fact {
        Fact::Escalates(Power::Triggers(queue)) => Some((
            step.rule?,
            format!("a monitor of `{queue}` runs whatever a message names"),
        )),
        _ => None,
    });
    finding.labels.extend(monitors);
    let senders = partners.iter().filter_map(|it| {
        let (member, span) = (it.site.at, it.sender?);
        Some((
            Cited { member, span },
            format!("{} sends over it", it.site.name),
        ))
    });
    finding.labels_elsewhere.extend(senders);
    Some(finding)
}

fn name_partners(partners: &[Partner<'_>]) -> Option<String> {
    let first = partners.first()?;
    let count = BTreeSet::from_iter(partners.iter().map(|it| it.site.at)).len();
    let cluster = (first.cluster).filter(|_| partners.iter().all(|it| it.cluster == first.cluster));
    let name = first.site.name;
    Some(match (count - 1, cluster) {
        (0, None) => name.to_owned(),
        (0, Some(cluster)) => format!("{name} in cluster {cluster}"),
        (more, None) => format!("{name} and {more} more"),
        (more, Some(cluster)) => format!("{name} and {more} more in cluster {cluster}"),
    })
}
