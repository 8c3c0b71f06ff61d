//! What MQSC defines, for both MQ platforms, and what a request needs of it.
//!
//! The keywords of each type of object are spelt in its own file, and nowhere else.

mod attribute;
mod attributes;
mod authority;
mod catalogue;
mod change;
pub(crate) mod channel;
mod expression;
mod inhibition;
pub(crate) mod lint;
pub(crate) mod queue;
pub(crate) mod queue_manager;
mod reading;
pub(crate) mod resolve;
#[cfg(test)]
mod tests;
pub(crate) mod topic;
pub(crate) mod topic_object;
pub(crate) mod topics;
mod unsettled;
mod wording;

use std::collections::BTreeMap;

pub(crate) use self::attribute::{Attribute, Content, Switch, Word};
use self::attributes::{Attributes, Plain};
pub(crate) use self::authority::{Authorities, ObjectType, is_name_char};
use self::catalogue::Catalogue;
pub(crate) use self::catalogue::{Definition, Object};
use self::change::Change;
pub(crate) use self::change::Circumstances;
use self::channel::Channel;
pub(crate) use self::expression::Expression;
pub(crate) use self::inhibition::Inhibited;
use self::queue::Queue;
use self::queue_manager::{AuthInfo, QueueManager};
pub(crate) use self::reading::{each_command, read_mqsc};
use self::topic::Topic;
use crate::model::{Name, Run};
use crate::source::Diagnostics;
use crate::syntax::mq::{Command, Verb};

const PLAIN_NOUNS: [(&str, ObjectType); 5] = [
    ("LISTENER", ObjectType::Listener),
    ("NAMELIST", ObjectType::Namelist),
    ("PROCESS", ObjectType::Process),
    ("SERVICE", ObjectType::Service),
    ("COMMINFO", ObjectType::Comminfo),
];

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Platform {
    /// Linux, Unix and Windows.
    Multiplatforms,
    Zos,
}

/// What a command came to.
pub(crate) enum Applied {
    /// It is about no object: `SET AUTHREC`, `DISPLAY`.
    NotMine,
    Done,
    /// A queue or topic is gone, and the authority records for its name go with it.
    Deleted(ObjectType, Name),
}

#[derive(Debug)]
pub(crate) struct Objects {
    /// The one queue manager has the empty name.
    pub queue_managers: Catalogue<QueueManager>,
    pub queues: Catalogue<Queue>,
    pub topics: Catalogue<Topic>,
    pub channels: Catalogue<Channel>,
    client_connections: Catalogue<Channel>,
    pub authinfos: Catalogue<AuthInfo>,
    plain: BTreeMap<ObjectType, Catalogue<Plain>>,
}

/// The objects of a new queue manager.
impl Default for Objects {
    fn default() -> Self {
        let (client_connections, channels): (Vec<_>, Vec<_>) = Channel::stock()
            .into_iter()
            .partition(|(_, channel)| channel.is_client_connection());
        Self {
            queue_managers: Catalogue::new(QueueManager::stock()),
            queues: Catalogue::new(Queue::stock()),
            topics: Catalogue::new(Topic::stock()),
            channels: Catalogue::new(channels),
            client_connections: Catalogue::new(client_connections),
            authinfos: Catalogue::new(AuthInfo::stock()),
            plain: BTreeMap::new(),
        }
    }
}

impl Objects {
    /// The queue manager as it is in this run.
    pub fn qmgr(&self, run: &mut Run<'_>) -> Option<&Definition<QueueManager>> {
        self.queue_managers.get("", run)
    }

    /// The queue manager, if no condition bears on it.
    pub fn known_qmgr(&self) -> Option<&Definition<QueueManager>> {
        self.queue_managers.known("")
    }

    /// Of the objects of this type that may exist, in order.
    pub fn names(&self, object_type: ObjectType) -> Vec<&Name> {
        match object_type {
            ObjectType::Qmgr => self.queue_managers.names(),
            ObjectType::Queue => self.queues.names(),
            ObjectType::Topic => self.topics.names(),
            ObjectType::Channel => self.channels.names(),
            ObjectType::Clntconn => self.client_connections.names(),
            ObjectType::Authinfo => self.authinfos.names(),
            _ => self
                .plain
                .get(&object_type)
                .map_or(Vec::new(), Catalogue::names),
        }
    }

    /// Carries out a command about an object. One that MQ would refuse is reported and has no effect.
    pub fn apply(
        &mut self,
        command: &Command,
        circumstances: Circumstances<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Applied {
        if command.is(Verb::Refresh, "SECURITY") {
            return Applied::Done;
        }
        if !matches!(command.verb, Verb::Define | Verb::Alter | Verb::Delete) {
            return Applied::NotMine;
        }
        let noun = command.noun.as_str();
        let plain = PLAIN_NOUNS.into_iter().find(|(plain, _)| *plain == noun);
        let change = Pending {
            command,
            circumstances,
            diagnostics,
        };
        match noun {
            _ if let Some(blank) = Queue::blank(noun) => change.apply(blank, |_| &mut self.queues),
            topic::NOUN => change.apply(Topic::default(), |_| &mut self.topics),
            channel::NOUN => change.apply(Channel::default(), |object_type| match object_type {
                ObjectType::Clntconn => &mut self.client_connections,
                _ => &mut self.channels,
            }),
            queue_manager::NOUN => {
                change.apply(QueueManager::default(), |_| &mut self.queue_managers)
            }
            queue_manager::AUTHINFO_NOUN => {
                change.apply(AuthInfo::default(), |_| &mut self.authinfos)
            }
            _ if let Some((noun, object_type)) = plain => {
                let catalogue = self.plain.entry(object_type).or_insert(Catalogue::new([]));
                change.apply(Plain(noun, object_type), |_| catalogue)
            }
            _ => Applied::NotMine,
        }
    }
}

/// A `DEFINE`, `ALTER` or `DELETE` on its way to a catalogue.
struct Pending<'a> {
    command: &'a Command,
    circumstances: Circumstances<'a>,
    diagnostics: &'a mut Diagnostics,
}

impl Pending<'_> {
    fn apply<'c, T: Attributes + 'c>(
        self,
        blank: T,
        catalogue_of: impl FnOnce(ObjectType) -> &'c mut Catalogue<T>,
    ) -> Applied {
        match Change::of(self.command, blank, self.diagnostics) {
            Ok(change) => {
                let catalogue = catalogue_of(change.object_type);
                let may_be_gone =
                    catalogue::apply(catalogue, &change, self.circumstances, self.diagnostics);
                if may_be_gone && change.deletes_records() {
                    return Applied::Deleted(change.object_type, change.name);
                }
            }
            Err(error) => self.diagnostics.push(error),
        }
        Applied::Done
    }
}
