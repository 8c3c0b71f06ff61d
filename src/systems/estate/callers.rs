//! The subjects that have no account: the clients of a channel, and senders outside the estate.

use std::collections::BTreeSet;

use super::answer::departures;
use super::goal::Aim;
use super::graph::{Edge, Node, standing};
use super::mover::Traveller;
use super::phrases::shows;
use super::receivers::{Admission, ids_of, unseen};
use super::subjects::{Canvass, Found, is_as_good, reached};
use crate::broker::estate::{Standing, Subject};
use crate::model::{Name, Request};
use crate::systems::channels::as_admitted;
use crate::systems::channels::census::{self, Census};
use crate::systems::channels::property::{LOGIN, PARTNER};

/// An id that stands for any member of some groups.
const SOMEONE: &str = "someone";

impl Canvass<'_> {
    /// A client runs as an id that the channel fixes, or else as any of `locals` that it may assert unproven.
    pub fn clients(&self, locals: &[Found]) -> Vec<Found> {
        let holders = Vec::from_iter(locals.iter().filter(|found| !found.reached.is_empty()));
        let is_taken = |connection: &Request| {
            let admitted = as_admitted(self.site.mq, connection);
            admitted.is_some_and(|it| it.user.eq_ignore_ascii_case(&connection.user))
        };
        let of_channel = |census: Census| {
            let (asserting, mut all): (Vec<_>, Vec<_>) = census
                .connections
                .iter()
                .flatten()
                .cloned()
                .partition(is_taken);
            for connection in asserting {
                let posing = holders.iter().map(|Found { asker, .. }| Request {
                    user: Some(asker.user.clone())
                        .filter(|it| !it.is_empty())
                        .unwrap_or(SOMEONE.into()),
                    groups: asker.groups.clone(),
                    ..connection.clone()
                });
                // With one's own password one is that user, who is listed already.
                let is_unproven = |it: &Request| {
                    it.prop(LOGIN)
                        .is_none_or(|own| own != it.user && is_taken(it))
                };
                all.extend(posing.filter(is_unproven));
            }
            if census.connections.is_none() {
                all.push(Request::new(SOMEONE, "connect", "channel", &census.channel));
            }
            self.callers(&census, all, |channel, shows, id| Subject::Client {
                channel,
                shows,
                id,
            })
        };
        let all = census::of_clients(self.site.policy, self.site.mq);
        all.into_iter().flat_map(of_channel).collect()
    }

    /// The callers of receivers that have no known partner, and those of clusters that are no known member.
    ///
    /// A partner's name is only asserted, so to administer, a receiver that asks for no more counts too.
    pub fn strangers(&self) -> Vec<Found> {
        let (topology, site) = (self.topology, self.site);
        let is_member = |it: &Request| {
            let partner = it.prop(PARTNER).filter(|name| !name.is_empty());
            partner.is_some_and(|name| topology.named(name).is_some())
        };
        let subject = |channel, shows, id| Subject::Stranger { channel, shows, id };
        let mut all = Vec::new();
        for receiver in topology.receivers(site) {
            let channel = &receiver.census.channel;
            let is_paired = topology.is_paired(site, channel);
            if is_paired && self.search.goal().aim != Aim::Administration {
                continue;
            }
            let mut states = site.objects().channels.possible(channel);
            let is_for_cluster = states.any(|it| it.membership.clusters().is_some());
            let mut connections = Vec::new();
            for Admission { id, step } in receiver.admissions(site) {
                match &step.check {
                    Some(check) if is_paired && !shows(&site.essence(check)).is_empty() => {}
                    Some(check) if is_for_cluster && is_member(check) => {}
                    Some(check) => connections.push(Request::clone(check)),
                    None if is_paired => {}
                    None => {
                        let first = Edge {
                            steps: vec![step],
                            to: Node::calling(site.at, channel, id.clone()),
                        };
                        all.push(Found {
                            subject: subject(channel.clone(), String::new(), id),
                            asker: Request::default().channel(channel),
                            reached: reached(topology, self.search, (Traveller::default(), first)),
                        });
                    }
                }
            }
            all.extend(self.callers(&receiver.census, connections, subject));
        }
        all
    }

    /// Each target once, for the first of the connections that gets there best.
    fn callers(
        &self,
        census: &Census,
        connections: Vec<Request>,
        subject: fn(Name, String, Name) -> Subject,
    ) -> Vec<Found> {
        let (mut all, mut tried) = (Vec::<Found>::new(), BTreeSet::new());
        let unseen = (!census.is_defined || census.connections.is_none()).then(unseen);
        for connection in connections {
            let asker = Request {
                channel: Some(census.channel.clone()),
                ..connection.clone().named("")
            };
            for (traveller, mut first) in departures(self.site, &asker).unwrap_or_default() {
                first.steps =
                    Vec::from_iter(first.steps.into_iter().map(|it| it.unless(unseen.clone())));
                let (id, standing) = (traveller.asker.user.clone(), standing(&first.steps));
                let key = (id.clone(), traveller.asker.groups.clone(), standing);
                if standing == Standing::Refused || !tried.insert(key) {
                    continue;
                }
                let mut reached = reached(self.topology, self.search, (traveller, first));
                reached.retain(|target, (standing, _)| {
                    !all.iter()
                        .any(|it| is_as_good(&it.reached, target, *standing))
                });
                if reached.is_empty() {
                    continue;
                }
                for earlier in &mut all {
                    earlier
                        .reached
                        .retain(|target, _| !reached.contains_key(target));
                }
                all.push(Found {
                    subject: subject(
                        census.channel.clone(),
                        self.conditions(&connection, &id),
                        id,
                    ),
                    asker: asker.clone(),
                    reached,
                });
            }
        }
        all
    }

    /// What the caller must bring to run as `id`, in words.
    fn conditions(&self, connection: &Request, id: &Name) -> String {
        let nameless = Request {
            user: "nobody-in-particular".into(),
            groups: Some(Vec::new()),
            ..connection.clone()
        };
        let name = match connection.groups.as_deref() {
            _ if ids_of(self.site, &nameless).contains(id) || connection.user.is_empty() => {
                String::new()
            }
            Some(groups @ [_, ..]) if connection.user == SOMEONE => {
                format!("that asserts a member of {} ", groups.join(" and "))
            }
            _ => format!("that asserts {} ", connection.user),
        };
        name + &shows(&self.site.essence(connection))
    }
}
