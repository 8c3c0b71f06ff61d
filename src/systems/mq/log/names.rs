//! The names that a program may have opened, where a record gives another or too little.

use foldhash::HashMap;

use super::caller::set_requests;
use super::clues::{MAY_BE_DYNAMIC, MAY_BE_WHOLE, RESOLVED, UNTYPED};
use crate::broker::log::{Check, Others};
use crate::model::{Name, Request, Run};
use crate::systems::mq::Mq;
use crate::systems::oam::Shelf;
use crate::systems::objects::queue::QueueKind;
use crate::systems::objects::resolve::{OBJECT, Way};
use crate::systems::objects::topics::is_within;
use crate::systems::objects::{Authorities, ObjectType};

/// The definitions through which a program comes to hold a queue of another name.
#[derive(Default)]
pub(in crate::systems::mq) struct Fronts {
    /// For each queue, its aliases and the remote definitions that lead to it.
    of_queue: HashMap<Name, Vec<Front>>,
    models: Vec<Name>,
}

struct Front {
    name: Name,
    is_for_output: bool,
}

impl Fronts {
    fn of(mq: &Mq) -> Self {
        let mut fronts = Self::default();
        for (name, queue) in mq.objects.queues.states() {
            let (behind, is_for_output) = match &queue.kind {
                QueueKind::Local(_) => continue,
                QueueKind::Model(_) => {
                    fronts.models.push(name.clone());
                    continue;
                }
                QueueKind::Alias(alias) => (alias.target.text(), false),
                QueueKind::Remote(remote) => {
                    match mq.resolver().way_of(remote, &mut Run::quiet()) {
                        Way::Here | Way::HereOrCluster => (remote.name.text(), true),
                        Way::Through(transmission_queue) => (transmission_queue, true),
                        Way::Cluster(_) => (crate::systems::objects::queue::CLUSTER_XMITQ, true),
                    }
                }
            };
            let name = name.clone();
            fronts
                .of_queue
                .entry(behind.into())
                .or_default()
                .push(Front {
                    name,
                    is_for_output,
                });
        }
        fronts.models.dedup();
        fronts
    }

    /// An alias may stand for a remote definition, so there are two steps at most.
    fn before<'f>(&'f self, request: &Request) -> Vec<&'f Name> {
        let is_output =
            Authorities::parse(&request.action).is_some_and(|it| it.any(Authorities::OUTPUT));
        let direct = |name: &str| {
            let all = self.of_queue.get(name).into_iter().flatten();
            all.filter(move |front| is_output || !front.is_for_output)
        };
        let mut names = Vec::new();
        for front in direct(&request.name) {
            names.push(&front.name);
            names.extend(
                direct(&front.name)
                    .filter(|_| front.is_for_output)
                    .map(|it| &it.name),
            );
        }
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// Puts in what the files say of the names that a record's clues leave open, and takes those clues out.
pub(super) fn widen(mq: &Mq, check: &mut Check) {
    if check.take_clue(MAY_BE_WHOLE).is_some() {
        keep_whole_string(mq, check);
    }
    let [is_untyped, is_resolved, may_be_dynamic] =
        [UNTYPED, RESOLVED, MAY_BE_DYNAMIC].map(|key| check.take_clue(key).is_some());
    let (Some(name), Some(action), Some(object_type), true) = (
        check.name.clone(),
        check.actions.first(),
        &check.object_type,
        is_untyped || is_resolved || may_be_dynamic,
    ) else {
        return;
    };
    let mut own = Request::new("", action, object_type, &name);
    check
        .properties
        .iter()
        .for_each(|(key, value)| own.set_prop(key, value));
    let mut requests = [&[own], check.others.requests()].concat();
    if is_untyped {
        keep_likely_types(mq, &name, &mut requests);
    }
    let fronts = mq.fronts.get_or_init(|| Fronts::of(mq));
    let is_made = may_be_dynamic && mq.objects.queues.known(&name).is_none();
    // A model that no record covers is worth naming only for a name that MQ seems to have made up.
    let may_have_made = |model: &str| {
        model != name
            && (without_digits(&name).is_some()
                || !profiles(mq, ObjectType::Queue, model).is_empty())
    };
    let mut more = Vec::new();
    for request in requests
        .iter()
        .filter(|it| it.object_type == "queue" && !it.name.is_empty())
    {
        let aliases = if is_resolved {
            fronts.before(request)
        } else {
            Vec::new()
        };
        let models = fronts
            .models
            .iter()
            .filter(|model| is_made && may_have_made(model));
        more.extend(
            aliases
                .into_iter()
                .chain(models)
                .map(|name| request.clone().named(name)),
        );
    }
    set_requests(check, requests.into_iter().chain(more), Others::Instead);
}

fn keep_likely_types(mq: &Mq, name: &str, requests: &mut Vec<Request>) {
    let queues = &mq.objects.queues;
    let exists = |request: &Request| match ObjectType::parse(&request.object_type) {
        Some(ObjectType::Queue) => queues.may_exist(name) || !queues.defines_any(),
        Some(ObjectType::Topic) => mq.oam.topics.node(name).is_some(),
        Some(ObjectType::Qmgr) | None => false,
        Some(other) => mq.objects.plain(other).any(|(known, ..)| known == name),
    };
    if requests.iter().any(exists) {
        requests.retain(|request| request.object_type == "qmgr" || exists(request));
    }
    // Any string may continue that of a topic object, and an unknown name may be a queue's elsewhere.
    if requests
        .iter()
        .any(|request| request.object_type == "topic")
    {
        requests.iter_mut().for_each(|request| request.name.clear());
    }
}

fn keep_whole_string(mq: &Mq, check: &mut Check) {
    let string = check.name.as_deref().unwrap_or_default();
    let repeats = |(key, object): &(String, String)| {
        let start = mq.oam.topics.string_of_object(object);
        key == OBJECT && start.is_some_and(|start| is_within(string, start))
    };
    check.properties.retain(|property| !repeats(property));
}

/// MQ ends the name of a dynamic queue with 16 hexadecimal digits of its own.
fn without_digits(name: &str) -> Option<&str> {
    let (stem, digits) = name.split_at_checked(name.len().checked_sub(16)?)?;
    digits
        .bytes()
        .all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F'))
        .then_some(stem)
}

/// The start of the name of a dynamic queue, if no record tells it from others that start so.
pub(super) fn stem<'r>(mq: &Mq, request: &'r Request) -> Option<&'r str> {
    let name = request.name.as_str();
    let stem = without_digits(name)?;
    let is_made = request.object_type == "queue" && !mq.objects.queues.may_exist(name);
    let profiles = |name: &str| profiles(mq, ObjectType::Queue, name);
    (is_made && profiles(name) == profiles(&format!("{stem}{}", "x".repeat(16)))).then_some(stem)
}

/// The names of the profiles that match this object.
pub(super) fn profiles(mq: &Mq, object_type: ObjectType, name: &str) -> Vec<Name> {
    let matching = mq.oam.records.matching(Shelf::objects(object_type), name);
    matching
        .profiles
        .iter()
        .map(|profile| profile.name.clone())
        .collect()
}
