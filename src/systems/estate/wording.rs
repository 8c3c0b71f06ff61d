//! The steps of a route, in words.

use super::graph::{Carried, Caveat, Fact, MQM, Obstacle, Power, Step};
use super::site::Site;
use super::topology::Topology;
use crate::broker::estate::{Cited, Leg, Route, Standing};
use crate::model::{Detail, Name, Request, System};
use crate::source::Span;
use crate::systems::channels::property::{HOST_NAME, LOGIN, PARTNER, PEER, PEER_ISSUER};
use crate::systems::objects::queue::COMMAND_QUEUE;

const HOP: &str = "hop";
const ESCALATION: &str = "escalation";

/// A route, and what it takes for granted.
pub(super) struct Told {
    pub route: Route,
    pub assumptions: Vec<String>,
    pub notes: Vec<String>,
}

/// Words one path, from its first step to its last.
struct Teller<'t, 'e> {
    topology: &'t Topology<'e>,
    /// Who acts at this point.
    actor: String,
    /// The subject's own id, if it has one.
    own_id: Option<Name>,
    /// The queue manager that the last step was on.
    last_at: Option<usize>,
    summary: Vec<String>,
    told: Told,
}

pub(super) fn tell(topology: &Topology<'_>, asker: &Request, mut steps: Vec<Step>) -> Told {
    // A queue that is chosen late was in the address all along.
    let mut chosen = None;
    for step in steps.iter_mut().rev() {
        match (&step.fact, &mut step.check, &chosen) {
            (Fact::Chooses(name), ..) => chosen = Some(name.clone()),
            (Fact::AsksAhead, Some(check), Some(name)) => {
                *check = Request::clone(check).named(name).into()
            }
            _ => {}
        }
    }
    // The evaluator and the definitions both tell of a queue that is shut.
    steps.dedup_by(|later, first| {
        later.is_refused() && first.is_refused() && later.rule.is_some() && later.rule == first.rule
    });
    let own_id = Some(asker.user.clone()).filter(|user| !user.is_empty());
    let mut teller = Teller {
        topology,
        actor: actor(asker),
        own_id: own_id.clone(),
        last_at: None,
        summary: Vec::new(),
        told: Told {
            route: Route {
                carries: own_id,
                ..Route::default()
            },
            assumptions: Vec::new(),
            notes: Vec::new(),
        },
    };
    for step in &steps {
        if let Some(site) = topology.site(step.at) {
            teller.step(site, step);
        }
    }
    teller.summary.dedup();
    teller.told.route.summary = teller.summary.join(", ");
    teller.told
}

fn actor(asker: &Request) -> String {
    match (asker.user.as_str(), asker.groups.as_deref()) {
        ("", Some(groups @ [_, ..])) => format!("group {}", groups.join("+")),
        ("", _) => "anyone".to_owned(),
        (user, _) => user.to_owned(),
    }
}

fn push_once(list: &mut Vec<String>, text: String) {
    if !list.contains(&text) {
        list.push(text);
    }
}

impl Teller<'_, '_> {
    fn step(&mut self, site: &Site<'_>, step: &Step) {
        let mut witness = step.check.as_deref().cloned();
        let sender = self.last_at.replace(step.at).filter(|at| *at != step.at);
        let sender = sender.and_then(|at| self.topology.site(at));
        if let (Fact::Received(channel, _), Some(witness), Some(sender)) =
            (&step.fact, &mut witness, sender)
        {
            // One witness stands for all the partners that the records treat alike.
            let class = |partner| {
                Some(
                    self.topology
                        .receiver(site, channel)?
                        .census
                        .class_of(partner),
                )
            };
            if class(sender.name) == class(witness.prop(PARTNER).unwrap_or_default()) {
                witness.set_prop(PARTNER, sender.name);
            }
        }
        if let Fact::Received(..) = step.fact {
            witness = witness.map(|connection| site.essence(&connection));
        }
        let Some((id, text, because)) = self.words(site, step, witness.as_ref()) else {
            return;
        };
        let (reason, rule) = match &witness {
            Some(witness) => self.verdict(site, witness, step),
            None => (String::new(), step.rule),
        };
        let because = match (&step.caveat, because) {
            (Some(Caveat::Caller), _) => format!(
                "only {}",
                witness
                    .as_ref()
                    .map(shows)
                    .filter(|it| !it.is_empty())
                    .unwrap_or("for some callers".into())
            ),
            (Some(caveat), _) => caveat.to_string(),
            (None, because) if because.is_empty() || !step.is_sure() && witness.is_some() => reason,
            (None, because) => because,
        };
        self.told.route.legs.push(Leg {
            stage: if let Fact::Escalates(_) = step.fact {
                ESCALATION
            } else {
                HOP
            },
            on: site.name.into(),
            id,
            step: text,
            because,
            standing: step.standing,
            rule: rule.map(|span| Cited {
                member: site.at,
                span,
            }),
            witness: witness.map(|request| Request {
                qmgr: Some(Name::from(site.name)).filter(|name| !name.is_empty()),
                ..request
            }),
        });
    }

    /// The evaluator's reason, without the place that has a column of its own.
    fn verdict(
        &mut self,
        site: &Site<'_>,
        witness: &Request,
        step: &Step,
    ) -> (String, Option<Span>) {
        let Ok(outcome) = site.policy.decide(witness, Detail::Reason) else {
            return ("the files cannot be asked this".to_owned(), None);
        };
        for assumption in outcome.story.assumptions {
            let on = Some(site.name).filter(|_| self.topology.size() > 1);
            push_once(
                &mut self.told.assumptions,
                on.map_or(assumption.clone(), |on| format!("on {on}, {assumption}")),
            );
        }
        let defined = || match &step.fact {
            Fact::Received(channel, _) => site
                .objects()
                .channels
                .possible(channel)
                .find_map(|it| it.span),
            _ => None,
        };
        let rule = step.rule.or_else(defined);
        let place = rule.map(|rule| format!(" ({})", site.policy.sources.place(rule)));
        (
            outcome.story.reason.replace(&place.unwrap_or_default(), ""),
            rule,
        )
    }

    /// Who takes the step, what it is, and why. `None` for one that people need not see.
    fn words(
        &mut self,
        site: &Site<'_>,
        step: &Step,
        witness: Option<&Request>,
    ) -> Option<(String, String, String)> {
        let by_qmgr = |text: String, because: String| Some((String::new(), text, because));
        let route = &mut self.told.route;
        match &step.fact {
            Fact::Chooses(_) => None,
            Fact::Asks | Fact::AsksAhead => self.check(site, step, witness?),
            Fact::GoesOn => by_qmgr("goes on".into(), String::new()),
            Fact::Alias(alias, target) => by_qmgr(
                format!("resolves to {target}"),
                format!("{alias} is an alias"),
            ),
            Fact::AliasForTopic(alias, topic) => by_qmgr(
                format!("published on topic {topic}"),
                format!("{alias} is an alias for a topic"),
            ),
            Fact::Remote(name, queue, qmgr) => {
                let there = if qmgr.is_empty() {
                    String::new()
                } else {
                    format!(" on {qmgr}")
                };
                by_qmgr(
                    format!("resolves to {queue}{there}"),
                    format!("{name} is a remote queue"),
                )
            }
            Fact::QmgrAlias(alias, qmgr) => {
                let to = if qmgr.is_empty() {
                    "this or any member"
                } else {
                    qmgr
                };
                by_qmgr(
                    format!("resolves to {to}"),
                    format!("{alias} is a queue manager alias"),
                )
            }
            Fact::Advertised(queue, host) => by_qmgr(
                format!("offers {queue} to the cluster"),
                format!("{host} hosts that cluster queue"),
            ),
            Fact::TakenAsLocal(queue) => {
                push_once(
                    &mut self.told.assumptions,
                    format!("{queue}, which no file defines, is a local queue"),
                );
                None
            }
            Fact::WritesHeader(queue) => {
                route.carries = Some(MQM.into());
                self.summary.push(format!("own header on {queue}"));
                Some((
                    self.actor.clone(),
                    "writes the routing header".into(),
                    "it names any address and any id".into(),
                ))
            }
            Fact::Sent(queue, channel, is_by_name) => {
                if *is_by_name {
                    push_once(
                        &mut self.told.assumptions,
                        format!(
                            "channel {channel} leads to the one queue manager that has a receiver of that name"
                        ),
                    );
                }
                by_qmgr(
                    format!("sent over channel {channel}"),
                    format!("it takes what is on {queue}"),
                )
            }
            Fact::Received(channel, id) => {
                self.summary.push(format!("channel {channel}"));
                self.actor = id.to_string();
                if !id.is_empty()
                    && site
                        .mq
                        .oam
                        .accounts
                        .privileged_entity(&site.mq.asker(&Request::new(id, "", "", "")))
                        .is_some()
                {
                    push_once(
                        &mut self.told.notes,
                        format!(
                            "Channel {channel} runs as {id}, who is privileged, so it delivers to any queue. Give it an MCAUSER that may put only to the queues that its partner needs."
                        ),
                    );
                }
                Some((
                    id.to_string(),
                    format!("received by channel {channel}"),
                    String::new(),
                ))
            }
            Fact::Connects(channel, id) => {
                self.summary.push(format!("channel {channel}"));
                (self.actor, self.own_id, route.carries) =
                    (id.to_string(), Some(id.clone()), Some(id.clone()));
                Some((
                    id.to_string(),
                    format!("connect over channel {channel}"),
                    String::new(),
                ))
            }
            Fact::Streams(queue, copy) => {
                self.summary.push(format!("stream to {copy}"));
                by_qmgr(
                    format!("copied to {copy}"),
                    format!("it is the STREAMQ of {queue}"),
                )
            }
            Fact::BacksOut(queue, to) => {
                self.summary.push(format!("backout to {to}"));
                by_qmgr(format!("backed out of {queue} to {to}"), String::new())
            }
            Fact::DeadLetter(queue, meant) => {
                self.summary.push("dead letter".into());
                let meant = meant.as_deref().unwrap_or("a queue that does not exist");
                by_qmgr(
                    format!("diverted to {queue}"),
                    format!("the channel cannot put to {meant}"),
                )
            }
            Fact::Retries => {
                route.runs_as = Some(MQM.into());
                Some((
                    MQM.into(),
                    "retried by the dead-letter handler".into(),
                    String::new(),
                ))
            }
            Fact::Delivers(subscription, queue, id) => {
                self.summary.push(format!("subscription {subscription}"));
                (route.runs_as, route.carries) = (id.clone(), id.clone());
                let id = id.as_deref().unwrap_or_default().to_owned();
                Some((
                    id,
                    format!("delivered to {queue}"),
                    format!("subscription {subscription} takes the topic"),
                ))
            }
            Fact::Propagates(qmgr) => by_qmgr(format!("published on {qmgr} too"), String::new()),
            Fact::Escalates(power) => Some(self.escalation(power)),
            Fact::Stops(obstacle) => by_qmgr("stops".into(), obstacle.to_string()),
        }
    }

    fn check(
        &mut self,
        site: &Site<'_>,
        step: &Step,
        witness: &Request,
    ) -> Option<(String, String, String)> {
        let (action, route) = (witness.action.as_str(), &mut self.told.route);
        let is_subject = witness.user == self.own_id.as_deref().unwrap_or_default();
        let is_at_start = self.summary.is_empty();
        if let "put" | "pub" = action {
            route.runs_as = Some(witness.user.clone()).filter(|user| !user.is_empty());
        } else if action.starts_with("set") && witness.object_type == "queue" && is_subject {
            route.carries = Some(MQM.into());
        }
        let named = format!("{action} {} {}", witness.object_type, witness.name);
        if is_at_start && !["connect", "dsp"].contains(&action) {
            self.summary.push(named.trim_end().to_owned());
        }
        // That a privileged id passes need be said only once.
        let is_obvious = step.standing == Standing::Sure
            && step.rule.is_none()
            && !["put", "pub"].contains(&action);
        (!is_obvious).then(|| (actor(witness), site.mq.describe(witness), String::new()))
    }

    fn escalation(&mut self, power: &Power) -> (String, String, String) {
        const BECOMES: &str = "becomes administrator";
        let route = &mut self.told.route;
        let carried = route
            .carries
            .as_deref()
            .map_or(self.actor.clone(), str::to_owned);
        let (step, because, summary): (String, String, &str) = match power {
            Power::Privileged => ("is an administrator".into(), String::new(), "privileged"),
            Power::Authority(effect) => (BECOMES.into(), (*effect).into(), ""),
            Power::Redirects(queue) => (
                format!("points {queue} anywhere"),
                "only its own name is checked".into(),
                "",
            ),
            Power::Commands(carries) => {
                let because = match carries {
                    Carried::Chosen => "the sender chooses the id in the message",
                    _ => "a command runs as the id in the message",
                };
                self.actor = if *carries == Carried::Chosen {
                    MQM.into()
                } else {
                    carried
                };
                (
                    format!("runs a command from {COMMAND_QUEUE}"),
                    because.into(),
                    "command queue",
                )
            }
            Power::Triggers(queue) => {
                self.actor = MQM.into();
                (
                    BECOMES.into(),
                    format!("the monitor of {queue} runs what a message names"),
                    "trigger monitor",
                )
            }
            Power::ForgesRecords => ("writes authority records".into(), String::new(), ""),
            Power::SharesHost(host) => (
                format!("is on the same host, {host}"),
                String::new(),
                "same host",
            ),
            Power::Sends => (
                "sends any address with any id".into(),
                "an administrator can".into(),
                "",
            ),
            Power::DefinesSender => (
                "defines a sender, under any name".into(),
                String::new(),
                "a new sender",
            ),
            Power::Unforeseen => ("may lead anywhere".into(), String::new(), ""),
        };
        let id = self.actor.clone();
        if !matches!(power, Power::Redirects(_)) {
            route.runs_as = Some(Name::from(&id)).filter(|id| !id.contains(' ') && id != "anyone");
        }
        if matches!(power, Power::Sends | Power::DefinesSender) {
            route.carries = Some(MQM.into());
        }
        if !summary.is_empty() && (self.summary.is_empty() || *power != Power::Privileged) {
            self.summary.push(summary.into());
        }
        (id, step, because)
    }
}

/// What a connection brings: "from an address like 10.0.0.1 with a password".
pub(super) fn shows(connection: &Request) -> String {
    let host = connection
        .host
        .map(|host| format!("from an address like {host}"));
    let parts = [
        (HOST_NAME, "from a host like"),
        (PEER, "with a certificate like"),
        (PEER_ISSUER, "issued by"),
    ];
    let parts = parts
        .into_iter()
        .filter_map(|(key, words)| Some(format!("{words} {}", connection.prop(key)?)));
    let login = connection.prop(LOGIN).map(|_| "with a password".to_owned());
    Vec::from_iter(host.into_iter().chain(parts).chain(login)).join(" ")
}

impl std::fmt::Display for Caveat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Conditional => {
                f.write_str("a script's condition or variable bears on the definition")
            }
            Self::SeveralPartners => f.write_str(
                "several queue managers have such a receiver, and CONNAME does not tell which",
            ),
            Self::Exit(keyword) => write!(f, "its {keyword} can change the message or refuse it"),
            Self::Caller => f.write_str("it turns on the sender's address or certificate"),
            Self::SomeIds => f.write_str("the channel may also run as an id that is refused"),
            Self::Unseen(what) => {
                write!(f, "the files are no whole dump, and do not define {what}")
            }
            Self::Opaque(qmgr) => write!(
                f,
                "the message may go to {qmgr}, whose routes are not known"
            ),
            Self::Ungrouped(id) => write!(f, "nobody gave the groups of {id}, which may be in mqm"),
            Self::Other(text) => f.write_str(text),
        }
    }
}

impl std::fmt::Display for Obstacle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NoSuchQueue(name) => write!(f, "there is no queue {name} (reason 2085)"),
            Self::PutDisabled(name) => write!(f, "{name} has PUT(DISABLED)"),
            Self::NoTarget(name) => write!(f, "{name} leads to no queue that holds messages"),
            Self::Loop(name) => write!(f, "{name} leads back to itself"),
            Self::NoRoute(qmgr) => write!(
                f,
                "no transmission queue or cluster leads to {qmgr} (reason 2087)"
            ),
            Self::NoTransmissionQueue(name) => write!(f, "{name} is no transmission queue"),
            Self::Undrained(name) => write!(f, "no channel sends what is on {name}"),
            Self::Leaves(channel) => write!(f, "channel {channel} leaves the estate"),
            Self::LeavesCluster(qmgr) => {
                write!(f, "{qmgr} is no member of its clusters in this estate")
            }
            Self::TlsAtOneEnd(channel) => {
                write!(f, "channel {channel} has SSLCIPH at one end only")
            }
            Self::Harmless => {
                f.write_str("that id holds nothing there that leads to administration")
            }
        }
    }
}
