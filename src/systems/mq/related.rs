//! The other checks that one operation of a client meets, one reason code 2035 at a time.

use super::Mq;
use crate::model::{Need, Related, Request, Run};
use crate::systems::oam::Shelf;
use crate::systems::objects::queue::{COMMAND_QUEUE, DEFAULT_MODEL, EXPLORER_MODEL};
use crate::systems::objects::resolve::{Check, OBJECT, Operation};
use crate::systems::objects::{Authorities, ObjectType};

/// The prefixes that dynamic queues get unless the application chooses one, and their usual models.
const DYNAMIC: [(&str, &str); 2] = [("AMQ.MQEXPLORER.", EXPLORER_MODEL), ("AMQ.", DEFAULT_MODEL)];

impl Mq {
    /// Files that say nothing of the queue manager are a part of a policy, so its `inq` is no news.
    pub(super) fn likely_checks(&self, request: &Request) -> Vec<Related> {
        let qmgr = Shelf::objects(ObjectType::Qmgr);
        let covers_qmgr = self.oam.records.profiles(qmgr).next().is_some();
        let mut all = self.related_checks(request);
        all.retain(|it| covers_qmgr || it.need != Need::OfJms || it.request.object_type != "qmgr");
        all
    }

    /// What only some consumers need, or what lies on a queue that all share.
    pub(super) fn checks_of_some_jms_clients(&self, request: &Request) -> Vec<Related> {
        if (&*request.action, &*request.object_type) != ("get", "queue") {
            return Vec::new();
        }
        let perhaps = |action, name: &str, why| Related {
            request: request.asking(action, "queue", name),
            why,
            need: Need::Perhaps,
        };
        let why = "a listener in an application server browses before it gets";
        let mut checks = vec![perhaps("browse", &request.name, why)];
        let (queues, qmgr) = (&self.objects.queues, self.objects.queue_managers.known(""));
        let queue = queues.known(&request.name);
        let base = queue.and_then(|queue| queues.known(queue.target_queue()?));
        if base.or(queue).is_some_and(|queue| queue.backs_out())
            && let Some(dead_letter) = qmgr.and_then(|qmgr| qmgr.unmodelled.get("DEADQ"))
            && !dead_letter.value.trim().is_empty()
        {
            let why = "JMS falls back on the dead-letter queue, which all programs share";
            checks.push(perhaps("put", dead_letter.value.trim(), why));
        }
        checks
    }

    pub(super) fn related_checks(&self, request: &Request) -> Vec<Related> {
        let Some(operation) = Operation::of(request) else {
            return Vec::new();
        };
        if self.is_received(request) {
            let request = request.asking("inq", "qmgr", "");
            let why = "a receiving channel inquires on the queue manager";
            let need = Need::Always;
            return vec![Related { request, why, need }];
        }
        let (object_type, authority) = (operation.object_type, operation.authority);
        let name = operation.name;
        let mut related = Vec::new();
        let mut add = |need, request, why| related.push(Related { request, why, need });
        let on_qmgr = |action| request.asking(action, "qmgr", "");
        let on_queue = |action, name| request.asking(action, "queue", name);

        if authority != Authorities::CONNECT && request.channel.is_none() {
            add(
                Need::Always,
                on_qmgr("connect"),
                "every application connects first",
            );
        }
        if authority.any(Authorities::ALLADM | Authorities::CRT) {
            let why = "a remote command is a message to this queue";
            add(Need::Perhaps, on_queue("put", COMMAND_QUEUE), why);
            if object_type != ObjectType::Qmgr {
                let why = "remote administration tools display the queue manager";
                add(Need::Perhaps, on_qmgr("dsp"), why);
            }
        } else if (object_type, authority) != (ObjectType::Qmgr, Authorities::INQ) {
            let why = "JMS inquires on the queue manager as it connects";
            add(Need::OfJms, on_qmgr("inq"), why);
        }
        if object_type != ObjectType::Queue {
            return related;
        }
        let queue = self.objects.queues.known(name);
        // A queue at another queue manager cannot be inquired on.
        if self.routing.platform.transfer(authority).is_some() && operation.at_qmgr.is_none() {
            let why = "JMS inquires on the queues that it opens";
            add(Need::OfJms, on_queue("inq", name), why);
            if queue.is_some_and(|queue| queue.is_model()) {
                let why = "a dynamic queue copies the attributes of its model";
                add(Need::Always, on_queue("dsp", name), why);
            }
        }
        // A consumer of an alias takes its backout settings from the target.
        let consumes = authority.any(Authorities::GET | Authorities::BROWSE);
        let target = queue
            .and_then(|queue| queue.target_queue())
            .filter(|_| consumes);
        if let Some(target) = target {
            let why = "a JMS consumer inquires on the target of an alias too";
            add(Need::OfJms, on_queue("inq", target), why);
        }
        if authority == Authorities::PUT
            && operation.at_qmgr.is_none()
            && queue.is_some_and(|queue| queue.may_transmit())
        {
            let why = "a program that opens a transmission queue by its own name sets all context";
            add(Need::Perhaps, on_queue("setall", name), why);
        }
        if authority == Authorities::GET {
            let dynamic = DYNAMIC.iter().find(|(prefix, _)| name.starts_with(prefix));
            if let (None, Some((_, model))) = (queue, dynamic) {
                let why = "a dynamic queue is made by opening its model";
                add(Need::Perhaps, on_queue("get", model), why);
            }
            let base = target.and_then(|target| self.objects.queues.known(target));
            if let Some(backout) = base.or(queue).and_then(|queue| queue.backout_queue()) {
                let need = match base.or(queue).is_some_and(|queue| queue.backs_out()) {
                    true => Need::OfJms,
                    false => Need::Perhaps,
                };
                let why = "JMS moves a message that keeps failing to the backout queue";
                add(need, on_queue("put", backout), why);
                let why = "a message keeps its context on the backout queue";
                add(need, on_queue("passall", backout), why);
            }
        }
        for check in self.resolver().resolve(operation, &mut Run::quiet()).checks {
            match check {
                Check::Context => {
                    let why = "setting context needs the authority on the queue manager too";
                    add(Need::Always, on_qmgr(&request.action), why);
                }
                Check::AliasTopic(object) => {
                    let publication = request.asking("pub", "topic", "").property(OBJECT, object);
                    add(
                        Need::Always,
                        publication,
                        "the queue is an alias for this topic",
                    );
                }
                Check::Object(..) | Check::Topic(_) | Check::UnknownAliasTopic(..) => {}
            }
        }
        related
    }
}
