//! What one handle in a status display shows to be in use.

use super::block::Attributes;
use crate::model::Request;
use crate::systems::mq::log::options::{Options, Target, is_managed, some_subscription};
use crate::systems::objects::{Authorities, ObjectType};

const NO_OPTIONS: &str = "the display does not say what a handle is open for; ask for ALL";
pub(super) const OTHER_USER: &str =
    "a handle is open for an alternate user, whom the display does not name";

/// The requests of which at least one worked, or why they are not known.
pub(super) type Use = Result<Vec<Request>, &'static str>;

/// A handle of `DISPLAY CONN`.
pub(super) fn of_connection(handle: &Attributes) -> Vec<Use> {
    let name = handle.get("OBJNAME").unwrap_or_default();
    let target = match handle.get("OBJTYPE").and_then(ObjectType::parse) {
        Some(ObjectType::Qmgr) => Target::QMGR,
        // The subscription has a handle of its own.
        Some(ObjectType::Queue) if is_managed(name) => return Vec::new(),
        // Without its string, a topic may be any below the object.
        Some(ObjectType::Topic) => Target::new(
            ObjectType::Topic,
            handle.get("TOPICSTR").unwrap_or_default(),
        ),
        Some(object_type) if !name.is_empty() => Target::new(object_type, name),
        _ => return vec![Err(NO_OPTIONS)],
    };
    let options = Options::Words(handle.get("OPENOPTS").unwrap_or_default());
    let is_subscription = target.object_type == ObjectType::Topic
        && options.to_open().is_empty()
        && (handle.get("DEST").or(handle.get("SUBID")).is_some()
            || !options.to_subscribe().is_empty());
    if !is_subscription {
        return opened(target, options.to_open());
    }
    let asked = match options.to_subscribe() & Authorities::WALKED {
        Authorities::NONE => Authorities::SUB | Authorities::RESUME,
        told => told,
    };
    let mut uses = vec![Ok(asked.each().map(|it| target.request(it)).collect())];
    if let Some(queue) = handle.get("DEST").filter(|queue| !is_managed(queue)) {
        let queue = Target {
            qualifier: handle.get("DESTQMGR"),
            ..Target::new(ObjectType::Queue, queue)
        };
        uses.push(Ok(vec![queue.request(Authorities::PUT)]));
    }
    uses
}

/// A block of `DISPLAY QSTATUS TYPE(HANDLE)`.
pub(super) fn of_queue(block: &Attributes) -> Vec<Use> {
    let columns = [
        ("INPUT", Authorities::GET),
        ("BROWSE", Authorities::BROWSE),
        ("OUTPUT", Authorities::PUT),
        ("INQUIRE", Authorities::INQ),
        ("SET", Authorities::SET),
    ];
    let Some(queue) = block.get("QUEUE") else {
        return vec![Err(NO_OPTIONS)];
    };
    if is_managed(queue) {
        return vec![Ok(some_subscription())];
    }
    let target = Target::new(ObjectType::Queue, queue);
    let open = columns
        .iter()
        .filter(|(key, _)| block.get(key).is_some() && !block.is(key, &["NO"]));
    let mut uses = Vec::from_iter(open.map(|(_, authority)| Ok(vec![target.request(*authority)])));
    if !columns.iter().all(|(key, _)| block.has(key)) {
        uses.push(Err(NO_OPTIONS));
    }
    uses
}

fn opened(target: Target<'_>, asked: Authorities) -> Vec<Use> {
    match target.needs(asked) {
        None => vec![Err(NO_OPTIONS)],
        Some(needs) if needs.as_other => {
            vec![
                Ok(vec![Target::QMGR.request(Authorities::ALTUSR)]),
                Err(OTHER_USER),
            ]
        }
        Some(needs) => needs
            .named
            .into_iter()
            .chain(needs.unnamed)
            .map(|it| Ok(vec![it]))
            .collect(),
    }
}
