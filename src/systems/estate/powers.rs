//! The ways to become administrator, and what an administrator can do next.

use super::checks::user;
use super::graph::{
    Carried, Caveat, Fact, MQM, Message, Node, Obstacle, Opener, Power, Step, standing, then,
};
use super::mover::Mover;
use super::site::Site;
use super::ways::{AUTHORITY_STORE, Needs, WAYS, Way, existing};
use crate::broker::estate::Standing;
use crate::model::{Name, Request, Varying};
use crate::systems::objects::ObjectType;
use crate::systems::objects::queue::{COMMAND_QUEUE, QueueKind};

/// How an id's commands get to the queue manager.
#[derive(Clone, Copy, Eq, PartialEq)]
enum Access {
    Local,
    Client,
    /// In a message that has reached the command queue.
    Message,
}

/// Whether a message on this queue may make its sender an administrator.
pub(super) fn is_sensitive(site: &Site<'_>, queue: &str) -> bool {
    [COMMAND_QUEUE, AUTHORITY_STORE].contains(&queue) || site.triggers.initiation(queue).is_some()
}

impl<'m> Mover<'m, '_> {
    pub fn set_out(&mut self, site: &'m Site<'_>) {
        let traveller = self.traveller();
        let access = if traveller.is_client {
            Access::Client
        } else {
            Access::Local
        };
        self.use_authority(site, &[], &traveller.asker, access);
        self.enter_blind_spot(site, &[]);
        self.open(site, &Opener::Subject, &Message::to_anywhere(Carried::Own));
        self.publish(site, &traveller.asker);
    }

    /// A receiver whose id has groups that nobody gave may be privileged.
    pub fn doubt_groups(&mut self, site: &Site<'_>, opener: &Opener, message: &Message) {
        let Opener::Channel(channel, ids) = opener else {
            return;
        };
        let is_ungrouped = |id: &&Name| *id != MQM && !site.mq.asker(&user(id)).groups_known;
        if self.seeks_administration()
            && let Some(id) = ids.iter().find(is_ungrouped)
        {
            let step = site
                .step(Fact::GoesOn, None)
                .unless(Caveat::Ungrouped(id.clone()));
            let privileged = Opener::Channel(channel.clone(), [MQM.into()].into());
            self.add(vec![step], Node::Open(site.at, privileged, message.clone()));
        }
    }

    pub fn administer(&mut self, site: &'m Site<'_>) {
        let topology = self.topology;
        let here = Message {
            qmgr: Some(Name::default()),
            ..Message::to_anywhere(Carried::Chosen)
        };
        self.open(site, &Opener::Administrator, &here);
        self.publish(site, &user(MQM));
        if topology.size() == 1 {
            return;
        }
        topology.prepare_receivers();
        let step = |power| site.step(Fact::Escalates(power), None);
        self.send_everywhere(
            site,
            &[step(Power::Sends)],
            &Message::to_anywhere(Carried::Chosen),
        );
        let caveat = Caveat::Other("the network may forbid that");
        self.add(
            vec![step(Power::DefinesSender).unless(caveat)],
            Node::Stranger,
        );
        let Some(host) = &site.mq.host else { return };
        let is_beside = |other: &&Site<'_>| {
            other
                .mq
                .host
                .as_ref()
                .is_some_and(|it| it.eq_ignore_ascii_case(host))
        };
        for other in topology
            .sites()
            .filter(is_beside)
            .filter(|other| other.at != site.at)
        {
            let caveat = Caveat::Other("queue managers on one host usually share user mqm");
            let step = other.step(Fact::Escalates(Power::SharesHost(host.clone())), None);
            self.add(vec![step.unless(caveat)], Node::Administrator(other.at));
        }
    }

    /// A message has landed on this queue.
    pub fn escalate_by_message(&mut self, site: &Site<'_>, queue: &Name, carries: &Carried) {
        let (step, to) = (
            |power, rule| site.step(Fact::Escalates(power), rule),
            Node::Administrator(site.at),
        );
        if let Some(initiation) = site.triggers.initiation(queue) {
            let unmonitored =
                Caveat::Other("no service surely monitors it, but somebody may start a monitor");
            let step = step(Power::Triggers(queue.clone()), initiation.rule);
            self.add(
                vec![step.unless((!initiation.is_monitored).then_some(unmonitored))],
                to.clone(),
            );
        }
        if queue == AUTHORITY_STORE {
            let caveat =
                Caveat::Other("its format is internal, and MQ may refuse it to all but mqm");
            self.add(vec![step(Power::ForgesRecords, None).unless(caveat)], to);
        } else if queue == COMMAND_QUEUE {
            let command = [step(Power::Commands(carries.clone()), None)];
            if !self.use_authority(site, &command, &self.bearer(carries), Access::Message) {
                self.add(
                    then(&command, [site.step(Fact::Stops(Obstacle::Harmless), None)]),
                    to,
                );
            }
        }
    }

    /// Adds what `asker` gains by the authority that it holds, and tells whether that is anything.
    fn use_authority(
        &mut self,
        site: &Site<'_>,
        trail: &[Step],
        asker: &Request,
        access: Access,
    ) -> bool {
        let (account, to) = (site.mq.asker(asker), Node::Administrator(site.at));
        let ask = |action, object_type, name: &str| {
            site.ask(Fact::Asks, asker.asking(action, object_type, name))
        };
        let privilege = Varying::of(|run| site.mq.oam.accounts.privilege(&account, run).is_some());
        let mut gains = Vec::new();
        if privilege.is_none_or(|cases| cases.possible().any(|is_privileged| *is_privileged)) {
            let step = site.ask(
                Fact::Escalates(Power::Privileged),
                asker.asking("chg", "qmgr", ""),
            );
            if step.is_sure() {
                self.add(then(trail, [step]), to);
                return true;
            }
            gains.push(vec![step]);
        } else if !account.groups_known
            && (access == Access::Message || self.seeks_administration())
        {
            let step = site.step(Fact::Escalates(Power::Privileged), None);
            gains.push(vec![step.unless(Caveat::Ungrouped(asker.user.clone()))]);
        }
        let mut commands = vec![ask("connect", "qmgr", ""), ask("dsp", "qmgr", "")];
        commands.extend((access == Access::Client).then(|| ask("put", "queue", COMMAND_QUEUE)));
        if let (Some(display), true) = (
            commands.get_mut(1).filter(|it| it.is_refused()),
            access != Access::Message,
        ) {
            let caveat =
                Caveat::Other("commands should need dsp on the queue manager, which it lacks");
            *display = site.step(Fact::GoesOn, None).unless(caveat);
        }
        let can_command = standing(&commands) != Standing::Refused;
        for way in WAYS {
            let before = match way.needs {
                Needs::Commands if can_command => commands.as_slice(),
                Needs::Nothing if access != Access::Message => &[],
                _ => continue,
            };
            gains.extend(by_way(site, asker, way).map(|steps| then(before, steps)));
        }
        let mut has_gained = !gains.is_empty();
        for steps in gains {
            self.add(then(trail, steps), to.clone());
        }
        if can_command && site.may_change(&account, ObjectType::Queue) {
            for (steps, carries) in redirections(site, asker) {
                let carries = carries.unwrap_or_else(|| match access {
                    Access::Message if *asker != self.traveller().asker => {
                        Carried::Subscriber(asker.user.clone())
                    }
                    _ => Carried::Own,
                });
                let trail = then(&then(trail, commands.clone()), steps);
                self.redirect(site, &trail, Opener::Redefinition, carries);
                has_gained = true;
            }
        }
        has_gained
    }
}

/// The steps of the surest use of one way, if the asker may have any.
fn by_way(site: &Site<'_>, asker: &Request, way: &Way) -> Option<Vec<Step>> {
    let object_type = way.object_type.word();
    if way.action == "chg"
        && way.object_type != ObjectType::Qmgr
        && !site.may_change(&site.mq.asker(asker), way.object_type)
    {
        return None;
    }
    let first_held = |action, objects: Vec<(Name, Option<Caveat>)>| {
        let mut best: Option<Step> = None;
        for (name, caveat) in objects {
            let step = site.ask(Fact::Asks, asker.asking(action, object_type, &name));
            let step = step.unless(caveat);
            if step.is_sure() {
                return Some(step);
            }
            best = best.or(Some(step).filter(|it| !it.is_refused()));
        }
        best
    };
    let mut steps = vec![first_held(way.action, (way.objects)(site))?];
    if way.action == "crt" {
        let uncopied =
            Caveat::Other("a new object is copied from another, and it may display none");
        let model = first_held("dsp", existing(site, way.object_type));
        steps.push(model.unwrap_or_else(|| site.step(Fact::GoesOn, None).unless(uncopied)));
    }
    let gain = site.step(Fact::Escalates(Power::Authority(way.effect)), None);
    steps.push(gain.unless(way.caveat.map(Caveat::Other)));
    Some(steps)
}

/// The surest way to point an alias or a remote queue elsewhere and put to it, and the same with a chosen id.
fn redirections(site: &Site<'_>, asker: &Request) -> Vec<(Vec<Step>, Option<Carried>)> {
    let queues = &site.objects().queues;
    let pointing = queues
        .states()
        .filter(|(_, it)| matches!(it.kind, QueueKind::Alias(_) | QueueKind::Remote(_)));
    let pointing = pointing.map(|(name, _)| {
        (
            name,
            queues.known(name).is_none().then_some(Caveat::Conditional),
        )
    });
    let mut found = Vec::new();
    for (name, caveat) in pointing {
        let ask = |action| site.ask(Fact::Asks, asker.asking(action, "queue", name));
        let change = ask("chg").unless(caveat);
        if change.is_refused() {
            continue;
        }
        let points = site.step(Fact::Escalates(Power::Redirects(name.clone())), None);
        let steps = vec![change, points, site.by_authority_alone(ask("put"))];
        let context = ["setid", "setall"]
            .map(ask)
            .into_iter()
            .min_by_key(|it| it.standing);
        found.push((then(&steps, context), Some(Carried::Chosen)));
        found.push((steps, None));
    }
    found.retain(|(steps, _)| standing(steps) != Standing::Refused);
    found.sort_by_key(|(steps, carries)| (carries.is_some(), standing(steps)));
    found.dedup_by_key(|(_, carries)| carries.is_some());
    found
}
