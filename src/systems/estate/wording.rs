//! A path as a route for people: who takes each step, why it passes, and which id the message carries.

use super::checks::{ANY_QUEUE, user};
use super::graph::{Carried, Caveat, Fact, MQM, Power, Step};
use super::phrases::{self, Phrase, shows};
use super::site::Site;
use super::topology::Topology;
use crate::broker::estate::{Cited, Leg, Route};
use crate::model::{Detail, Name, Request, System};
use crate::source::Span;
use crate::systems::channels::property::PARTNER;
use crate::systems::channels::source_of_id;
use crate::systems::objects::resolve::AT_QMGR;

/// A route, and what it takes for granted.
#[derive(Default)]
pub(super) struct Told {
    pub route: Route,
    pub assumptions: Vec<String>,
    pub notes: Vec<String>,
}

struct Teller<'t, 'e> {
    topology: &'t Topology<'e>,
    /// Who acts at this point. That may be no single user, but a member of some groups.
    actor: Request,
    /// Whose id the message carries.
    bearer: Request,
    /// The actor is a receiving channel.
    is_receiving: bool,
    /// The queue manager that the last step was on.
    last_at: Option<usize>,
    /// The summary names the first check, and no other.
    has_set_out: bool,
    tags: Vec<String>,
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
    let mut teller = Teller {
        topology,
        actor: asker.clone(),
        bearer: asker.clone(),
        is_receiving: false,
        last_at: None,
        has_set_out: false,
        tags: Vec::new(),
        told: Told::default(),
    };
    for step in &steps {
        if let Some(site) = topology.site(step.at) {
            teller.step(site, step);
        }
    }
    teller.tags.dedup();
    teller.told.route.summary = teller.tags.join(", ");
    teller.told.route.carries = id_of(&teller.bearer);
    teller.told
}

fn id_of(asker: &Request) -> Option<Name> {
    Some(asker.user.clone()).filter(|user| !user.is_empty())
}

fn label(asker: &Request) -> String {
    match (asker.user.as_str(), asker.groups.as_deref()) {
        ("", Some(groups @ [_, ..])) => format!("group {}", groups.join("+")),
        ("", Some(_)) => "anyone".to_owned(),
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
        let witness = self.witness(site, step);
        let id = self.follow(site, step);
        let Some(mut phrase) = phrases::of(&step.fact) else {
            return;
        };
        let mut rule = step.rule;
        if let Some(witness) = &witness {
            let reason = self.reason(site, witness, step.rule);
            if phrase.step.is_empty() && !self.word_check(site, step, witness, &mut phrase) {
                return;
            }
            (phrase.because, rule) = match source_of_id(site.mq, witness) {
                Some((words, origin)) if step.is_sure() => {
                    (words.to_owned(), origin.or(defined(site, witness)))
                }
                _ => (reason, rule.or(defined(site, witness))),
            };
        }
        let shown = witness.as_ref().map(shows).filter(|it| !it.is_empty());
        let because = match (&step.caveat, shown) {
            (Some(Caveat::Caller), Some(shown)) => {
                format!("only if the sender calls {shown}, as `--set mq.partners=admitted` assumes")
            }
            (Some(caveat), _) => caveat.to_string(),
            (None, _) => phrase.because,
        };
        if step.fact == Fact::Escalates(Power::Privileged) && self.tags.is_empty() {
            (phrase.tag, self.has_set_out) = ("being privileged".to_owned(), true);
        }
        self.tags
            .extend(Some(phrase.tag).filter(|tag| !tag.is_empty()));
        let qmgr = Some(Name::from(site.name)).filter(|name| !name.is_empty());
        self.told.route.legs.push(Leg {
            stage: match step.fact {
                Fact::Escalates(_) => "escalation",
                _ => "hop",
            },
            on: site.name.into(),
            id,
            step: phrase.step,
            because,
            standing: step.standing,
            rule: rule.map(|span| Cited {
                member: site.at,
                span,
            }),
            witness: witness.map(|request| Request { qmgr, ..request }),
        });
    }

    /// The step's check. For a receiver, it stands for all partners that the records treat alike.
    fn witness(&mut self, site: &Site<'_>, step: &Step) -> Option<Request> {
        let sender = self.last_at.replace(step.at).filter(|at| *at != step.at);
        let mut witness = Request::clone(step.check.as_ref()?);
        let Fact::Received(channel, _) = &step.fact else {
            return Some(witness);
        };
        let sender = sender.and_then(|at| self.topology.site(at));
        if let Some((sender, receiver)) = sender.zip(self.topology.receiver(site, channel)) {
            let class = |partner| receiver.census.class_of(partner);
            if class(sender.name) == class(witness.prop(PARTNER).unwrap_or_default()) {
                witness.set_prop(PARTNER, sender.name);
            }
        }
        Some(site.essence(&witness))
    }

    /// Keeps track of who acts and what is assumed. Gives the id for the step's row.
    fn follow(&mut self, site: &Site<'_>, step: &Step) -> String {
        let Told {
            route,
            assumptions,
            notes,
        } = &mut self.told;
        match (&step.fact, &step.check) {
            (Fact::Asks | Fact::AsksAhead, Some(check)) => {
                match check.action.as_str() {
                    "put" | "pub" => route.runs_as = id_of(check),
                    "setid" | "setall" if !self.is_receiving => self.bearer = user(MQM),
                    _ => {}
                }
                if !self.is_receiving {
                    self.actor = Request::clone(check);
                }
                return label(check);
            }
            (Fact::HoldsPut(put), _) => {
                (route.runs_as, self.has_set_out) = (id_of(put), true);
                return label(put);
            }
            (Fact::Received(channel, id), _) => {
                (self.actor, self.is_receiving) = (user(id), true);
                if route.legs.is_empty() {
                    self.bearer = user(MQM);
                }
                if site
                    .mq
                    .oam
                    .accounts
                    .privileged_entity(&site.mq.asker(&self.actor))
                    .is_some()
                {
                    push_once(
                        notes,
                        format!(
                            "Channel {channel} runs as {id}, who is privileged, so it delivers to any queue. Give it an \
                         MCAUSER that may put only to the queues that its partner needs."
                        ),
                    );
                }
            }
            (Fact::Connects(_, id), _) => (self.actor, self.bearer) = (user(id), user(id)),
            (Fact::WritesHeader(_), _) => self.bearer = user(MQM),
            (Fact::Retries, _) => (self.actor, route.runs_as) = (user(MQM), Some(MQM.into())),
            (Fact::Delivers(.., id), _) => {
                self.bearer = user(id.as_deref().unwrap_or_default());
                (self.actor, route.runs_as) = (self.bearer.clone(), id.clone());
            }
            (Fact::Escalates(Power::Unforeseen), _) => return String::new(),
            (Fact::Escalates(power), _) => {
                match power {
                    Power::Commands(Carried::Chosen)
                    | Power::Triggers(_)
                    | Power::SharesHost(_) => self.actor = user(MQM),
                    Power::Commands(_) => self.actor = self.bearer.clone(),
                    Power::Sends | Power::DefinesSender => self.bearer = user(MQM),
                    _ => {}
                }
                (route.runs_as, self.is_receiving) = (id_of(&self.actor), false);
            }
            (Fact::TakenAsLocal(queue), _) => {
                push_once(
                    assumptions,
                    format!("{queue}, which no file defines, is a local queue"),
                );
            }
            (Fact::Sent(.., true), _) => {
                let text =
                    "a sender leads to the one queue manager that has a receiver of its name";
                push_once(assumptions, text.to_owned());
                return String::new();
            }
            _ => return String::new(),
        }
        label(&self.actor)
    }

    /// The evaluator's reason, without the place that has a column of its own.
    fn reason(&mut self, site: &Site<'_>, witness: &Request, rule: Option<Span>) -> String {
        let Ok(outcome) = site.policy.decide(witness, Detail::Reason) else {
            return "the files cannot be asked this".to_owned();
        };
        for mut assumption in outcome.story.assumptions {
            if self.topology.size() > 1 {
                assumption = format!("on {}, {assumption}", site.name);
            }
            push_once(&mut self.told.assumptions, assumption);
        }
        match rule.map(|rule| format!(" ({})", site.policy.sources.place(rule))) {
            Some(place) => outcome.story.reason.replace(&place, ""),
            None => outcome.story.reason,
        }
    }

    /// Words a step that is only its check. False if it goes without saying.
    fn word_check(
        &mut self,
        site: &Site<'_>,
        step: &Step,
        witness: &Request,
        phrase: &mut Phrase,
    ) -> bool {
        let action = witness.action.as_str();
        phrase.step = match action {
            "setall" if self.is_receiving => "keep the context (setall)".to_owned(),
            "altusr" if self.is_receiving => "act as the sender (altusr)".to_owned(),
            "setid" | "setall" => format!("choose the message's id ({action})"),
            _ => site
                .mq
                .describe(witness)
                .replace(&format!("queue {ANY_QUEUE}"), "any queue"),
        };
        if !["connect", "dsp"].contains(&action) && !std::mem::replace(&mut self.has_set_out, true)
        {
            let at = witness
                .prop(AT_QMGR)
                .map(|qmgr| format!(" at {qmgr}"))
                .unwrap_or_default();
            phrase.tag = match (witness.object_type.as_str(), witness.name.as_str()) {
                ("queue", ANY_QUEUE) => format!("{action} on any queue{at}"),
                ("queue", name) if !name.is_empty() => format!("{action} on {name}{at}"),
                (object_type, name) => format!("{action} on {object_type} {name}")
                    .trim_end()
                    .to_owned(),
            };
        }
        // That a privileged id passes need be said only once.
        !step.is_sure() || step.rule.is_some() || ["put", "pub"].contains(&action)
    }
}

/// The definition of the channel that a request connects over.
fn defined(site: &Site<'_>, witness: &Request) -> Option<Span> {
    let is_connection = witness.action == "connect" && witness.object_type == "channel";
    let mut states = site
        .objects()
        .channels
        .possible(&witness.name)
        .filter(|_| is_connection);
    states.find_map(|channel| channel.span)
}
