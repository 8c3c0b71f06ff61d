//! The other checks of one operation, and the commands that put a question to the live system.

use std::iter::repeat;

use super::checks::{Check, Subject};
use super::classes::Protects;
use super::names::has_plain_ids;
use super::{Zos, is_plain_operand, resource_name};
use crate::model::{Name, Need, Related, Request, Run};
use crate::systems::objects::resolve::{OBJECT, Operation};
use crate::systems::objects::topics::Walk;
use crate::systems::objects::{Authorities, ObjectType};

/// Most topic objects to give a command for.
const MOST_LEVELS: usize = 8;

pub(super) fn of(zos: &Zos, request: &Request) -> Vec<Related> {
    let Some(operation) = Operation::of(request) else {
        return Vec::new();
    };
    let (object_type, authority) = (operation.object_type, operation.authority);
    let mut related = Vec::new();
    let mut add = |need, request, why| related.push(Related { request, why, need });
    let on_queue = |action, name| request.asking(action, "queue", name);
    // For any other connection it is the region's id that connects.
    let connections = zos.space(Protects::Connections);
    let can_tell = zos.site.is_batch() && zos.manager.spaces().contains(&connections);
    let checks = zos.checks(object_type, &request.action);
    let is_for_api = |check: &Check| check.switch.is_for_api();
    if can_tell && checks.first().is_some_and(is_for_api) {
        let why = "a batch job connects first";
        add(Need::Always, request.asking("connect", "qmgr", ""), why);
    }
    let moving = Authorities::PUT | Authorities::GET | Authorities::BROWSE;
    if object_type != ObjectType::Queue || !authority.any(moving) {
        return related;
    }
    let why = "JMS inquires on every queue that it opens";
    add(Need::OfJms, on_queue("inq", &request.name), why);
    let Some(queue) = zos.objects.queues.known(&request.name) else {
        return related;
    };
    if queue.is_model() {
        let why = "the dynamic queue is checked too, under a name like this by default";
        add(
            Need::Perhaps,
            on_queue(&request.action, "CSQ.0123456789ABCDEF"),
            why,
        );
    }
    if let (Authorities::GET, Some(backout)) = (authority, queue.backout_queue()) {
        let why = "JMS moves a message that keeps failing to the backout queue";
        add(Need::OfJms, on_queue("passall", backout), why);
    }
    related
}

impl Zos {
    /// Each check of a normalized MQ request, if no doubt holds.
    fn checks_needed<'a>(&'a self, request: &'a Request) -> Vec<(Check, Subject<'a>)> {
        let Some(operation) = Operation::of(request) else {
            return Vec::new();
        };
        let run = &mut Run::quiet();
        let mut needed = Vec::new();
        for check in self.resolver().resolve(operation, run).checks {
            if let Ok((checks, subject)) = self.translate(&check, operation, request, run) {
                needed.extend(checks.into_iter().zip(repeat(subject)));
            }
        }
        needed
    }

    /// Each check of a normalized MQ request that is switched on, with the name that it is made
    /// for. The topic objects of a walk come deepest first.
    pub fn checks_made(&self, request: &Request) -> Vec<(Check, Name)> {
        let mut made = Vec::new();
        for (check, subject) in self.checks_needed(request) {
            match subject {
                _ if self.switches.off(check.switch).is_some() => {}
                Subject::Name(name) => made.push((check, name.into())),
                Subject::Topic(walk) => made.extend(repeat(check).zip(self.topic_objects(walk))),
            }
        }
        made
    }

    /// The topic string at which the walk of a request starts, if it makes one.
    pub fn walk_start(&self, request: &Request) -> Option<String> {
        let (_, Subject::Topic(walk)) = self.checks_needed(request).pop()? else {
            return None;
        };
        Some(walk.start(&self.tree().whole_string(walk)).to_owned())
    }

    fn topic_objects(&self, walk: Walk<'_>) -> Vec<Name> {
        let unplaced = walk.object.filter(|name| self.tree().node(name).is_none());
        let string = self.tree().whole_string(walk);
        let path = self.tree().path(&string).map(|node| node.name.clone());
        unplaced.map(Name::from).into_iter().chain(path).collect()
    }

    /// What MQ tries next when the check of this `resource` request fails, and what to call it.
    pub fn next_try(&self, request: &Request, has_rule: bool) -> Option<(Request, &'static str)> {
        let (qualifier, rest) = request.name.split_once('.')?;
        let space = request.prop(self.manager.vocabulary().space.0)?;
        if let [qmgr, group] = self.qualifiers()
            && qmgr == qualifier
            && !has_rule
        {
            let mut next = request.clone();
            next.name = format!("{group}.{rest}").into();
            return Some((next, "the queue sharing group's rules"));
        }
        if space != self.space(Protects::Topics) {
            return None;
        }
        let (stem, object) = rest.split_once('.')?;
        let action = match (stem, request.action.as_str()) {
            ("PUBLISH", _) => "pub",
            ("SUBSCRIBE", "read") => "resume",
            ("SUBSCRIBE", _) => "sub",
            _ => return None,
        };
        let walk = request.asking(action, "topic", "").property(OBJECT, object);
        Some((walk, "the topic objects further up"))
    }
}

pub(super) fn confirmation(zos: &Zos, request: &Request) -> Option<String> {
    let mut commands: Vec<String> = Vec::new();
    if ObjectType::parse(&request.object_type).is_none() {
        let ask = zos.resource_ask(request);
        if is_plain_operand(ask.resource) && is_plain_operand(ask.space) {
            commands.push(zos.manager.confirmation(&ask));
        }
    }
    for (check, name) in zos.checks_made(request).iter().take(MOST_LEVELS) {
        if !is_plain_operand(name) {
            continue;
        }
        for qualifier in zos.qualifiers() {
            let resource = resource_name(qualifier, check, name);
            let ask = zos.ask_for(check, request, &resource);
            commands.push(zos.manager.confirmation(&ask));
        }
    }
    (has_plain_ids(request) && !commands.is_empty()).then(|| commands.join("\n"))
}
