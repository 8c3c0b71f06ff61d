//! The definitions that send messages on, and who may use them.

use std::collections::BTreeSet;

use super::inlet::doubt;
use crate::broker::estate::Cited;
use crate::model::{Name, Request};
use crate::source::Span;
use crate::systems::estate::graph::{Carried, Caveat, Fact, Message, Node, Opener};
use crate::systems::estate::site::Site;
use crate::systems::estate::worth::instance;
use crate::systems::oam::{Entity, EntityKind, Shelf};
use crate::systems::objects::queue::QueueKind;
use crate::systems::objects::{Authorities, ObjectType};

/// A definition that sends messages somewhere else.
pub(super) struct Origin {
    /// Such as "`PAY.OUT` on QMA".
    pub name: String,
    pub cited: Option<Cited>,
    pub first: Node,
    pub caveat: Option<Caveat>,
    /// A queue to put to, or the topics to publish on.
    pub entrance: (ObjectType, Name),
}

pub(super) fn origins(site: &Site<'_>) -> Vec<Origin> {
    let member = site.at;
    let cite = |span: Option<Span>| span.map(|span| Cited { member, span });
    let open = |queue: &str, qmgr: &str, carries| {
        Node::Open(site.at, Opener::Nobody, Message::to(queue, qmgr, carries))
    };
    let queues = site.objects().queues.states();
    let leading = queues.filter(|(_, queue)| match &queue.kind {
        QueueKind::Local(storage) => !storage.stream_queue.text().is_empty(),
        QueueKind::Alias(alias) => !alias.target.text().is_empty(),
        QueueKind::Remote(_) => queue.as_qmgr_alias().is_none(),
        QueueKind::Model(_) => false,
    });
    let queues = leading.map(|(name, queue)| Origin {
        name: match queue.kind {
            QueueKind::Local(_) => format!("the stream of `{name}` on {}", site.name),
            _ => format!("`{name}` on {}", site.name),
        },
        cited: cite(queue.span),
        first: open(name, "", Carried::Own),
        caveat: None,
        entrance: (ObjectType::Queue, name.clone()),
    });
    let subscriptions = site.deliveries.iter().filter_map(|delivery| {
        let (queue, qmgr) = delivery.address.as_ref()?;
        let carries = (delivery.user.clone()).map_or(Carried::Chosen, Carried::Subscriber);
        let some = Caveat::Other("the subscription may take no message");
        Some(Origin {
            name: format!("subscription `{}` on {}", delivery.subscription, site.name),
            cited: cite(delivery.rule),
            first: open(queue, qmgr, carries),
            caveat: (!delivery.gets_all).then_some(some),
            entrance: (ObjectType::Topic, delivery.topics.clone()),
        })
    });
    queues.chain(subscriptions).collect()
}

/// Those who are not privileged and may use the entrance, each with why that is not sure.
pub(super) fn users(
    site: &Site<'_>,
    entrance: &(ObjectType, Name),
) -> Vec<(Entity, Option<Caveat>)> {
    let ((object_type, name), oam) = (entrance, &site.mq.oam);
    let shelf = Shelf::objects(*object_type);
    let (authority, names, records): (_, BTreeSet<Name>, Vec<_>) = match object_type {
        ObjectType::Topic => {
            let starts = oam.topics.nodes().iter().map(|node| node.string.as_str());
            let strings = starts.chain([""]).filter_map(|start| instance(name, start));
            let records = oam.records.on(shelf).map(|(_, record)| record);
            (Authorities::PUB, strings.collect(), records.collect())
        }
        _ => {
            let records = oam.records.matching(shelf, name).records().collect();
            (Authorities::PUT, [name.clone()].into(), records)
        }
    };
    let granting = records.iter().filter(|it| it.possible().any(authority));
    // The most specific profile comes first, and is likeliest to be the application's.
    let (mut entities, mut seen) = (
        Vec::from_iter(granting.map(|it| &it.entity)),
        BTreeSet::new(),
    );
    entities.retain(|entity| !oam.accounts.is_privileged(entity) && seen.insert(*entity));
    let usage = |entity: &Entity| {
        let ask = |name: &Name| site.ask(Fact::Asks, entity.asking(authority, *object_type, name));
        let best = names.iter().map(ask).min_by_key(|step| step.standing)?;
        (!best.is_refused()).then(|| (entity.clone(), doubt(&[best])))
    };
    entities.into_iter().filter_map(usage).collect()
}

/// The users that these entities stand for. A group whose members nobody gave stands for itself.
pub(super) fn senders(site: &Site<'_>, entities: &[(Entity, Option<Caveat>)]) -> Vec<Request> {
    let (mut all, mut seen) = (Vec::new(), BTreeSet::new());
    for (entity, _) in entities {
        let mut names = Vec::from_iter(site.mq.oam.accounts.members_of(&entity.name));
        match entity.kind {
            EntityKind::Principal => names = vec![&entity.name],
            EntityKind::Group if !names.is_empty() => {}
            EntityKind::Group => all.push(Request::default().groups(&[&entity.name])),
            EntityKind::Everyone => all.push(Request::default().groups(&[])),
        }
        names.retain(|name| seen.insert(*name));
        all.extend(names.iter().map(|name| Request::new(name, "", "", "")));
    }
    all
}
