//! What becomes of a message that a receiver cannot put.

use super::checks::{Address, for_each_id, heeds_sender, until_refused};
use super::graph::{Carried, Caveat, Fact, Message, Node, Opener, Step, then};
use super::mover::Mover;
use super::site::{Site, has};
use crate::broker::estate::Standing;
use crate::model::{Name, Request};
use crate::systems::objects::ObjectType;

impl Mover<'_, '_> {
    /// `accepted` tells whether the receiver can put the message.
    pub fn dead_letter(
        &mut self,
        site: &Site<'_>,
        trail: &[Step],
        opener: &Opener,
        ((queue, qmgr), carries): (Address<'_>, &Carried),
        accepted: Standing,
    ) {
        let Opener::Channel(channel, ids) = opener else {
            return;
        };
        let mut states = site.objects().channels.possible(channel).peekable();
        let stops = states.peek().is_some() && states.all(|it| has(it, "USEDLQ", "NO"));
        let is_spoilable = accepted == Standing::Sure
            && !matches!(carries, Carried::Subscriber(_))
            && heeds_sender(site, channel);
        // Where nobody is checked, any message may be one that is refused.
        if stops || (accepted == Standing::Sure && !is_spoilable && self.choices.is_some()) {
            return;
        }
        for name in site.attribute("DEADQ") {
            if !ObjectType::Queue.takes_name(name) {
                let step = site.step(Fact::DeadLetter(name.clone(), queue.map(Name::from)), None);
                let anywhere_here = Message {
                    queue: None,
                    ..Message::to("", "", carries.clone())
                };
                let to = Node::Open(site.at, Opener::Nobody, anywhere_here);
                self.add(then(trail, [step.unless(Caveat::Conditional)]), to);
                continue;
            }
            let is_wanted = |all: &[Name]| all.contains(name);
            let handler = site.triggers.dead_letter_handler;
            if handler.is_none() && self.choices.is_some_and(|it| !is_wanted(it.queues(site))) {
                continue;
            }
            let may_pass = match accepted {
                _ if is_spoilable => Some("only if the sender leaves its id out of the message"),
                Standing::Open => Some("only if the put is refused"),
                _ => None,
            };
            let may_pass = may_pass.map(Caveat::Other);
            let fact = Fact::DeadLetter(name.clone(), queue.map(Name::from));
            let checks = for_each_id(ids, |id| {
                let ask =
                    |action| site.ask_to_open(Fact::Asks, Request::new(id, action, "queue", name));
                vec![until_refused(["put", "setall"].into_iter().map(ask))]
            });
            let trail = then(
                trail,
                [site.step(fact, None).unless(may_pass)]
                    .into_iter()
                    .chain(checks),
            );
            if let (Some(_), Some(queue)) = (handler, queue) {
                let caveat = Caveat::Other("the handler's rules are not in the files");
                let retry = site.step(Fact::Retries, handler).unless(caveat);
                let again = Message::to(queue, qmgr, carries.clone());
                self.add(
                    then(&trail, [retry]),
                    Node::Open(site.at, Opener::Nobody, again),
                );
            }
            let diverted = Message::to(name, "", carries.clone());
            self.add(trail, Node::Open(site.at, Opener::Nobody, diverted));
        }
    }
}
