//! IBM MQ on Linux, Unix and Windows: the object authority manager, and what it protects.

pub(crate) mod accounts;
pub(crate) mod administration;
mod authorize;
pub(crate) mod edit;
pub(crate) mod fix;
pub(crate) mod inquiry;
mod lint;
mod log;
pub(crate) mod profile;
pub(crate) mod queue_access;
mod reading;
pub(crate) mod records;
pub(crate) mod regions;
mod related;
pub(crate) mod requests;
pub(crate) mod settings;
#[cfg(test)]
mod tests;
pub(crate) mod topic_access;

use std::borrow::Cow;
use std::collections::BTreeSet;

use self::accounts::{Accounts, Asker};
use self::records::{Records, Shelf};
use crate::broker::Product;
use crate::syntax::language::Dialect;
use crate::systems::channels;
use crate::systems::channels::Channels;
use crate::systems::objects::Objects;
use crate::systems::objects::{Authorities, ObjectType};

use self::topic_access::{LooseGrants, WALKED};
use crate::model::{
    Name, Region, Related, Request, RequestError, Run, Settings, Shape, System, Verdict,
};
use crate::systems::objects::topics::TopicTree;

pub(super) const MQ: Product = Product {
    dialects: &[
        Dialect::Mqsc,
        Dialect::Dmpmqaut,
        Dialect::Batch,
        Dialect::Setmqaut,
        Dialect::Configmap,
    ],
    settings: settings::SETTINGS,
    rules: &[
        ("IBM MQ authority records", lint::RULES),
        ("IBM MQ channels", channels::lint::RULES),
    ],
    log: log::FORMAT,
    build: |inputs, sources, settings, diagnostics| {
        Ok(Box::new(reading::build(
            inputs,
            sources,
            settings,
            diagnostics,
        )?))
    },
};

/// One queue manager.
pub(crate) struct Mq {
    /// `None` if neither the files nor `--qmgr` give it.
    pub name: Option<Name>,
    /// What a script writes in place of the name, such as `$1`.
    pub expression: Option<Name>,
    /// `--qmgr` names it, and all of the files are for others.
    pub is_absent_from_files: bool,
    /// Those that were given, and those that the files themselves state.
    pub settings: Settings,
    pub accounts: Accounts,
    pub objects: Objects,
    pub records: Records,
    pub topics: TopicTree,
    pub channels: Channels,
    remote_cluster_queues: BTreeSet<Name>,
    loose_topic_grants: LooseGrants,
}

impl Mq {
    /// Decides a request about an object for `asker`, who need not be the request's own user.
    pub fn decide_as(&self, asker: &Asker, request: &Request, run: &mut Run<'_>) -> Verdict {
        let Some((object_type, authority)) = requests::question(request) else {
            return Verdict::default();
        };
        let (name, object) = (request.name.as_str(), request.prop(requests::OBJECT));
        match object_type {
            _ if authority == Authorities::CRT => self.create(asker, object_type, run),
            ObjectType::Queue => {
                let at = request.prop(requests::AT_QMGR);
                if at.is_none() {
                    self.note_undefined_queue(name, run);
                }
                self.open_queue(asker, name, at, authority, run)
            }
            ObjectType::Topic if WALKED.contains(&authority) => {
                self.walk_topics(asker, authority, object, name, run)
            }
            ObjectType::Topic => {
                self.authorize(asker, object_type, object.unwrap_or(name), authority, run)
            }
            ObjectType::Qmgr => {
                if let Some(own) = self
                    .name
                    .as_ref()
                    .filter(|own| !name.is_empty() && *own != name)
                {
                    run.assume(|_| {
                        format!("the files, which are for queue manager {own}, hold for {name} too")
                    });
                }
                self.authorize(asker, object_type, "", authority, run)
            }
            _ => self.authorize(asker, object_type, name, authority, run),
        }
    }

    /// `crt` is held for a whole type, or for all types through the queue manager's class.
    fn create(&self, asker: &Asker, object_type: ObjectType, run: &mut Run<'_>) -> Verdict {
        let verdict = self.authorize(asker, object_type, "", Authorities::CRT, run);
        let shelf = Shelf::class(ObjectType::Qmgr);
        let is_offered = !self.records.open(shelf).is_empty()
            || self
                .records
                .rows(shelf)
                .iter()
                .any(|row| row.value.may_grant(Authorities::CRT));
        if verdict.allow || object_type == ObjectType::Qmgr || !is_offered {
            return verdict;
        }
        let for_all = self.authorize(asker, ObjectType::Qmgr, "", Authorities::CRT, run);
        match for_all.allow {
            true => run.assume(|_| "crt on the queue manager covers every type of object; IBM's pages differ on this".to_owned()),
            false => run.reason(|_| format!("never granted: crt is held neither for type {object_type} nor for the queue manager")),
        }
        for_all
    }
}

impl System for Mq {
    fn name(&self) -> &'static str {
        "IBM MQ"
    }

    fn properties(&self) -> &[&'static str] {
        requests::PROPERTIES
    }

    fn normalize<'r>(&self, request: &'r Request) -> Result<Cow<'r, Request>, RequestError> {
        match channels::as_connection(request) {
            Some(connection) => channels::normalize(connection),
            None => channels::normalize(self.normalize_object_request(request)?),
        }
    }

    fn decide(&self, request: &Request, run: &mut Run<'_>) -> Verdict {
        if let Some(channel) = channels::channel_of(request) {
            return channels::decide(self, channel, request, run);
        }
        let asker = self
            .accounts
            .asker(&request.user, request.groups.as_deref());
        self.decide_as(&asker, request, run)
    }

    fn describe(&self, request: &Request) -> String {
        match channels::is_connection(request) {
            true => format!("connect{}", channels::describe(request)),
            false => requests::describe(request) + &channels::describe(request),
        }
    }

    fn shapes(&self) -> Vec<Shape> {
        let mut shapes = self.object_shapes();
        shapes.push(channels::shape(self));
        shapes
    }

    fn regions(&self, shape: &Shape) -> Vec<Region<'_>> {
        match shape.label {
            channels::SHAPE => channels::regions(self),
            _ => self.object_regions(shape),
        }
    }

    fn aliases(&self, object_type: &str) -> Vec<(Name, Name)> {
        match object_type {
            "queue" => self.alias_queues(),
            _ => Vec::new(),
        }
    }

    fn related(&self, request: &Request) -> Vec<Related> {
        match channels::channel_of(request) {
            Some(_) => channels::related(self, request),
            None => self.related_checks(request),
        }
    }

    fn confirmation(&self, request: &Request) -> Option<String> {
        match channels::channel_of(request) {
            Some(_) => channels::confirmation(self, request),
            None => self.dspmqaut(request),
        }
    }

    fn refresh_advice(&self) -> &'static str {
        "REFRESH SECURITY TYPE(AUTHSERV)"
    }
}
