//! The other checks that one operation of a client meets, one reason code 2035 at a time.

use super::Mq;
use super::administration::COMMAND_QUEUE;
use super::queue_access::sets_context;
use super::records::Shelf;
use super::requests::{self, OBJECT};
use crate::model::{Related, Request, Run};
use crate::source::closest;
use crate::systems::objects::{Authorities, ObjectType};

/// The prefixes that dynamic queues get unless the application chooses one, and their usual models.
const DYNAMIC: [(&str, &str); 2] = [
    ("AMQ.MQEXPLORER.", "SYSTEM.MQEXPLORER.REPLY.MODEL"),
    ("AMQ.", "SYSTEM.DEFAULT.MODEL.QUEUE"),
];

impl Mq {
    pub fn related_checks(&self, request: &Request) -> Vec<Related> {
        let Some((object_type, authority)) = requests::question(request) else {
            return Vec::new();
        };
        let mut related = Vec::new();
        let mut add = |action: &str, object_type: &str, name: &str, why| {
            let request = request.asking(action, object_type, name);
            related.push(Related { request, why });
        };
        let name = request.name.as_str();
        let is_administration = authority.any(Authorities::ALLADM | Authorities::CRT);
        let moves_messages =
            authority.any(Authorities::PUT | Authorities::GET | Authorities::BROWSE);
        // Files that say nothing of the queue manager are a part of a policy, and a channel checks it anyway.
        let covers_qmgr = !self
            .records
            .rows(Shelf::objects(ObjectType::Qmgr))
            .is_empty();
        if authority != Authorities::CONNECT && request.channel.is_none() {
            add("connect", "qmgr", "", "every application connects first");
        }
        if is_administration {
            add(
                "put",
                "queue",
                COMMAND_QUEUE,
                "a remote command is a message to this queue",
            );
            if object_type != ObjectType::Qmgr {
                add(
                    "dsp",
                    "qmgr",
                    "",
                    "remote administration tools display the queue manager",
                );
            }
        } else if covers_qmgr && (object_type, authority) != (ObjectType::Qmgr, Authorities::INQ) {
            add(
                "inq",
                "qmgr",
                "",
                "JMS inquires on the queue manager as it connects",
            );
        }
        if object_type != ObjectType::Queue {
            return related;
        }
        if moves_messages {
            add(
                "inq",
                "queue",
                name,
                "JMS inquires on the queues that it opens",
            );
        }
        if sets_context(authority) {
            add(
                &request.action,
                "qmgr",
                "",
                "setting context needs the authority on the queue manager too",
            );
        }
        let queue = self.objects.known(ObjectType::Queue, name);
        if moves_messages && queue.is_some_and(|queue| queue.noun == "QMODEL") {
            add(
                "dsp",
                "queue",
                name,
                "a dynamic queue copies the attributes of its model",
            );
        }
        let model = DYNAMIC.iter().find(|(prefix, _)| name.starts_with(prefix));
        if let Some((_, model)) = model.filter(|_| queue.is_none() && authority == Authorities::GET)
        {
            add(
                "get",
                "queue",
                model,
                "a dynamic queue is made by opening its model",
            );
        }
        let backout = queue
            .map(|queue| queue.text("BOQNAME"))
            .filter(|own| !own.is_empty());
        if let Some(backout) = backout.filter(|_| authority == Authorities::GET) {
            add(
                "put",
                "queue",
                backout,
                "JMS moves a message that keeps failing to the backout queue",
            );
            add(
                "passall",
                "queue",
                backout,
                "a message keeps its context on the backout queue",
            );
        }
        let alias = queue.filter(|own| own.noun == "QALIAS" && own.text("TARGTYPE") == "TOPIC");
        if let Some(alias) = alias.filter(|_| authority == Authorities::PUT) {
            related.push(Related {
                request: request
                    .asking("pub", "topic", "")
                    .property(OBJECT, alias.text("TARGET")),
                why: "the queue is an alias for this topic",
            });
        }
        related
    }

    /// Notes a queue that the files do not define although they define others: it may be a slip.
    pub(super) fn note_undefined_queue(&self, name: &str, run: &mut Run<'_>) {
        let is_expected = || {
            name.starts_with("SYSTEM.")
                || name.starts_with("AMQ.")
                || self.remote_cluster_queues.contains(name)
                || self
                    .objects
                    .possible(ObjectType::Queue, name)
                    .next()
                    .is_some()
                || self
                    .objects
                    .unnamed(ObjectType::Queue)
                    .any(|own| own.name.could_be(name))
        };
        if !run.is_tracing() || !self.objects.defines_any(ObjectType::Queue) || is_expected() {
            return;
        }
        let defined = self.objects.of_type(ObjectType::Queue);
        let existing = defined
            .iter()
            .filter(|(_, own)| own.possible().any(Option::is_some));
        let hint = match closest(name, existing.map(|(name, _)| name.as_str())) {
            Some(near) => format!(" Did you mean {near}?"),
            None if name.starts_with("DEV.") => {
                " IBM's developer image defines DEV.* queues of its own.".to_owned()
            }
            None => String::new(),
        };
        run.note(|_| format!("The files define other queues but not {name}; if it does not exist, the open fails with reason 2085.{hint}"));
    }
}
