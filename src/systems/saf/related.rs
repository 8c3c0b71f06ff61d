//! The other checks of one operation, and the commands that put a question to the live system.

use super::checks::{self, Check, QueueKind, Tail};
use super::classes::Protects;
use super::decide::name_of;
use super::{Zos, is_plain_operand, resource_name};
use crate::model::{Name, Related, Request};
use crate::systems::objects::Definition;
use crate::systems::objects::ObjectType;

/// Most topic objects to give a command for.
const MOST_LEVELS: usize = 8;

pub(super) fn of(zos: &Zos, request: &Request) -> Vec<Related> {
    let object_type = ObjectType::parse(&request.object_type);
    let mut related = Vec::new();
    let mut add = |action, object_type, name: &str, why| {
        related.push(Related {
            request: request.asking(action, object_type, name),
            why,
        });
    };
    let action = request.action.as_str();
    let checks = object_type
        .map(|own| zos.checks(own, action))
        .unwrap_or_default();
    // For any other connection it is the region's id that connects.
    let connections = zos.space(Protects::Connections);
    let can_tell = zos.site.is_batch() && zos.manager.spaces().contains(&connections);
    if can_tell
        && checks
            .first()
            .is_some_and(|check| check.switch.is_for_api())
    {
        add("connect", "qmgr", "", "a batch job connects first");
    }
    if object_type != Some(ObjectType::Queue) || !matches!(action, "put" | "get" | "browse") {
        return related;
    }
    add(
        "inq",
        "queue",
        &request.name,
        "JMS inquires on every queue that it opens",
    );
    let Some(queue) = zos.objects.known(ObjectType::Queue, &request.name) else {
        return related;
    };
    if queue.noun == "QMODEL" {
        add(
            action,
            "queue",
            "CSQ.0123456789ABCDEF",
            "the dynamic queue is checked too, under a name like this by default",
        );
    }
    if action == "get" && !queue.text("BOQNAME").is_empty() {
        add(
            "passall",
            "queue",
            queue.text("BOQNAME"),
            "JMS moves a message that keeps failing to the backout queue",
        );
    }
    related
}

impl Zos {
    /// Each check of a normalized MQ request that is switched on, with the name that it is made
    /// for. The topic objects of a walk come deepest first.
    pub fn checks_made(&self, request: &Request) -> Vec<(Check, Name)> {
        let Some(object_type) = ObjectType::parse(&request.object_type) else {
            return Vec::new();
        };
        let queue = self.queue_of(request);
        let kind = queue.map_or(QueueKind::LOCAL, |own| QueueKind {
            noun: own.noun,
            transmits: own.text("USAGE") == "XMITQ",
        });
        let mut checks = checks::of(object_type, &request.action, kind, self.site.connection);
        if self.topic_alias_target(request).is_some() {
            checks.extend(self.checks(ObjectType::Topic, "pub"));
        }
        checks.retain(|check| self.switches.off(check.switch).is_none());
        let names = |check: Check| match check.tail {
            Tail::TopicObject => self
                .topic_objects(request)
                .into_iter()
                .map(|name| (check, name))
                .collect(),
            _ => vec![(check, Name::from(name_of(&check, request)))],
        };
        checks.into_iter().flat_map(names).collect()
    }

    /// What MQ tries next when the check of this `resource` request fails, and what to call it.
    pub fn next_try(&self, request: &Request, has_rule: bool) -> Option<(Request, &'static str)> {
        let (qualifier, rest) = request.name.split_once('.')?;
        let space = request.prop(self.manager.vocabulary().space.0)?;
        if let [own, group] = self.qualifiers()
            && own == qualifier
            && !has_rule
        {
            let name = format!("{group}.{rest}").into();
            return Some((
                Request {
                    name,
                    ..request.clone()
                },
                "the queue sharing group's rules",
            ));
        }
        let (stem, object) = rest
            .split_once('.')
            .filter(|_| space == self.space(Protects::Topics))?;
        let action = match (stem, request.action.as_str()) {
            ("PUBLISH", _) => "pub",
            ("SUBSCRIBE", "read") => "resume",
            ("SUBSCRIBE", _) => "sub",
            _ => return None,
        };
        let walk = request
            .asking(action, "topic", "")
            .property("object", object);
        Some((walk, "the topic objects further up"))
    }

    fn queue_of(&self, request: &Request) -> Option<&Definition> {
        let queue = self.objects.known(ObjectType::Queue, &request.name);
        queue.filter(|_| request.object_type == "queue")
    }

    fn topic_alias_target(&self, request: &Request) -> Option<&str> {
        let is_to_topic =
            |own: &&Definition| checks::puts(&request.action) && own.text("TARGTYPE") == "TOPIC";
        Some(self.queue_of(request).filter(is_to_topic)?.text("TARGET"))
    }

    /// The topic object that a walk starts from, and what is added to its string.
    fn walked<'a>(&'a self, request: &'a Request) -> (Option<&'a str>, &'a str) {
        match self.topic_alias_target(request) {
            Some(target) => (Some(target), ""),
            None => (request.prop("object"), &request.name),
        }
    }

    pub fn topic_string(&self, request: &Request) -> String {
        let (object, string) = self.walked(request);
        let start = object.map(|name| self.tree().node(name).map_or(name, |node| &node.string));
        let parts = start
            .into_iter()
            .chain([string])
            .filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join("/")
    }

    fn topic_objects(&self, request: &Request) -> Vec<Name> {
        let unplaced = self
            .walked(request)
            .0
            .filter(|name| self.tree().node(name).is_none());
        let string = self.topic_string(request);
        let path = self.tree().path(&string).map(|node| node.name.clone());
        unplaced.map(Name::from).into_iter().chain(path).collect()
    }
}

pub(super) fn confirmation(zos: &Zos, request: &Request) -> Option<String> {
    let mut commands: Vec<String> = Vec::new();
    if ObjectType::parse(&request.object_type).is_none() {
        let ask = zos.resource_ask(request);
        commands.extend(
            (is_plain_operand(ask.resource) && is_plain_operand(ask.space))
                .then(|| zos.manager.confirmation(&ask)),
        );
    }
    for (check, name) in zos.checks_made(request).iter().take(MOST_LEVELS) {
        for qualifier in zos.qualifiers().iter().filter(|_| is_plain_operand(name)) {
            let resource = resource_name(qualifier, check, name);
            commands.push(
                zos.manager
                    .confirmation(&zos.ask_for(check, request, &resource)),
            );
        }
    }
    let is_safe = request
        .ids()
        .all(|id| is_plain_operand(&id.replace(' ', "")));
    (is_safe && !commands.is_empty()).then(|| commands.join("\n"))
}
