//! As whom a receiving channel runs, for a sender whose address and certificate no file gives.

use std::sync::Arc;

use super::graph::{Caveat, Fact, MQM, Step};
use super::site::Site;
use crate::broker::estate::Standing;
use crate::model::{Name, Request, System, Varying};
use crate::systems::channels::census::{self, Census};
use crate::systems::channels::property::PARTNER;
use crate::systems::mq::settings::PARTNERS;
use crate::systems::objects::channel::ChannelType;

/// One kind of connection, and an id that it may run as.
#[derive(Clone)]
pub(super) struct Admission {
    pub id: Name,
    pub step: Step,
}

/// What becomes of the queue managers that the records treat alike.
struct Class {
    key: Vec<bool>,
    /// One for each id.
    admitted: Vec<Admission>,
    refused: Option<Step>,
    /// Some connection is neither admitted nor refused for sure.
    is_open: bool,
}

pub(super) struct Receiver {
    pub census: Census,
    classes: Vec<Class>,
}

/// The ids that a connection may run as. One that the files leave wholly open may be any.
pub(super) fn ids_of(site: &Site<'_>, connection: &Request) -> Vec<Name> {
    let Ok(connection) = site.mq.normalize(connection) else {
        return vec![MQM.into()];
    };
    let Some(cases) = Varying::of(|run| site.mq.decide(&connection, run)) else {
        return vec![MQM.into()];
    };
    let allowed = cases.possible().filter(|verdict| verdict.allow);
    let mut ids = Vec::from_iter(allowed.map(|it| it.runs_as.clone().unwrap_or(MQM.into())));
    if ids.is_empty() && site.is_undermined() {
        ids.push(MQM.into());
    }
    ids.sort();
    ids.dedup();
    ids
}

/// For a name that only stands for channels that no file defines.
pub(super) fn unseen() -> Caveat {
    Caveat::Unseen("every channel that can start".into())
}

impl Receiver {
    pub fn all(site: &Site<'_>) -> Vec<Self> {
        let all = census::of_receivers(site.policy, site.mq).into_iter();
        all.map(|census| Self::new(site, census)).collect()
    }

    fn new(site: &Site<'_>, census: Census) -> Self {
        let (channel, mut classes) = (&census.channel, Vec::<Class>::new());
        for connection in census.connections.iter().flatten() {
            let key = census.class_of(connection.prop(PARTNER).unwrap_or_default());
            if classes.iter().all(|class| class.key != key) {
                classes.push(Class {
                    key: key.clone(),
                    admitted: Vec::new(),
                    refused: None,
                    is_open: false,
                });
            }
            let Some(class) = classes.iter_mut().find(|class| class.key == key) else {
                continue;
            };
            let mut connection = connection.clone();
            (connection.user, connection.groups) = (Name::default(), None);
            let ids = ids_of(site, &connection);
            let unseen = (!census.is_defined).then(unseen);
            let step = site.ask(Fact::Received(channel.clone(), Name::default()), connection);
            let step = step.unless(unseen);
            class.is_open |= step.standing == Standing::Open;
            if step.is_refused() {
                class.refused.get_or_insert(step);
                continue;
            }
            for id in ids {
                let fact = Fact::Received(channel.clone(), id.clone());
                let step = Step {
                    fact,
                    ..step.clone()
                };
                match class.admitted.iter_mut().find(|known| known.id == id) {
                    Some(known) if step.standing < known.step.standing => known.step = step,
                    Some(_) => {}
                    None => class.admitted.push(Admission { id, step }),
                }
            }
        }
        Self { census, classes }
    }

    /// Every way in, under whichever name.
    pub fn admissions(&self, site: &Site<'_>) -> Vec<Admission> {
        let listed = self.classes.iter().flat_map(|class| &class.admitted);
        let unlisted = self
            .census
            .connections
            .is_none()
            .then(|| self.unlisted(site));
        let is_new = |own: &Name| listed.clone().all(|it| it.id != *own);
        let calling = self
            .id_if_it_calls(site)
            .filter(is_new)
            .map(|id| Admission {
                step: self.calling(site, &id),
                id,
            });
        listed
            .clone()
            .cloned()
            .chain(unlisted)
            .chain(calling)
            .collect()
    }

    fn unlisted(&self, site: &Site<'_>) -> Admission {
        let fact = Fact::Received(self.census.channel.clone(), MQM.into());
        let caveat = Caveat::Other("its records tell too many kinds of caller apart to try each");
        Admission {
            id: MQM.into(),
            step: site.step(fact, None).unless(caveat),
        }
    }

    /// The step by which it takes in the messages of `partner`, and the ids that it may then run as.
    pub fn receive(&self, site: &Site<'_>, partner: &str) -> (Step, Arc<[Name]>) {
        let key = self.census.class_of(partner);
        let class = self.classes.iter().find(|class| class.key == key);
        let first = class.and_then(|class| {
            class
                .admitted
                .first()
                .map(|it| &it.step)
                .or(class.refused.as_ref())
        });
        let (Some(class), Some(step)) = (class, first) else {
            let Admission { id, step } = self.unlisted(site);
            return (step, [id].into());
        };
        let mut ids = Vec::from_iter(class.admitted.iter().map(|it| it.id.clone()));
        let trusts = site.policy.settings.get(PARTNERS.key) == Some("admitted");
        let may_fail = class.is_open || (class.refused.is_some() && !trusts);
        let mut step = step.clone().unless(may_fail.then_some(Caveat::Caller));
        if let Some(own) = self.id_if_it_calls(site).filter(|own| !ids.contains(own)) {
            if ids.is_empty() {
                step = self.calling(site, &own);
            }
            ids.push(own);
        }
        (step, ids.into())
    }

    fn calling(&self, site: &Site<'_>, id: &Name) -> Step {
        let channel = &self.census.channel;
        let rule = site
            .objects()
            .channels
            .possible(channel)
            .find_map(|it| it.span);
        let caveat =
            "only if the requester starts the channel itself, since no record applies then";
        site.step(Fact::Received(channel.clone(), id.clone()), rule)
            .unless(Caveat::Other(caveat))
    }

    /// Records govern only the connections that come in, so a requester that can call may run as its own `MCAUSER`.
    fn id_if_it_calls(&self, site: &Site<'_>) -> Option<Name> {
        let mut states = site.objects().channels.possible(&self.census.channel);
        let requester = states.find(|it| {
            it.channel_type.is_surely(ChannelType::Requester)
                && it.unmodelled.get("CONNAME").is_some()
        })?;
        let own = Some(requester.mca_user.text());
        let own = own.filter(|id| !id.is_empty() && requester.mca_user.known().is_some());
        Some(own.unwrap_or(MQM).into())
    }
}
