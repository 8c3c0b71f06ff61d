//! An estate as plain data, which shares nothing with the readers or the evaluator.

use std::collections::{BTreeMap, BTreeSet};

pub type Word = &'static str;

pub const COMMANDS: Word = "SYSTEM.ADMIN.COMMAND.QUEUE";
pub const CLUSTER_XMITQ: Word = "SYSTEM.CLUSTER.TRANSMIT.QUEUE";
pub const AUTHORITY_STORE: Word = "SYSTEM.AUTH.DATA.QUEUE";
/// The only initiation queue.
pub const INITQ: Word = "INITQ";
/// The profile of the queue manager's own records.
pub const SELF: Word = "self";
/// The profile that holds `crt`.
pub const CLASS: Word = "@class";

/// Every id, with its groups.
pub const USERS: [(Word, &[Word]); 5] = [
    ("alice", &["apps"]),
    ("bob", &["ops"]),
    ("carl", &["apps", "ops"]),
    ("mca", &["movers"]),
    ("mqm", &["mqm"]),
];

/// The topic objects of every queue manager, with their strings.
pub const TOPICS: [(Word, Word); 3] = [("SYSTEM.BASE.TOPIC", ""), ("TA", "a"), ("TB", "b")];

pub struct Model {
    pub qmgrs: Vec<Qmgr>,
    /// `ClusterQueueAccessControl=RQMName`.
    pub checks_cluster_names: bool,
}

#[derive(Default)]
pub struct Qmgr {
    pub name: Word,
    pub default_xmitq: Word,
    pub dead_letters: Word,
    /// `CLWLUSEQ(ANY)`.
    pub uses_any_instance: bool,
    pub queues: BTreeMap<Word, Queue>,
    /// The transmission queue of each sender.
    pub senders: BTreeMap<String, Word>,
    pub receivers: BTreeMap<String, Receiver>,
    /// Whether CHLAUTH refuses whoever no record maps.
    pub has_back_stop: bool,
    pub subscriptions: Vec<Subscription>,
    /// Whether the queue `TRIGGERED` starts the process `PROC` through [`INITQ`].
    pub has_trigger: bool,
    /// Whether the service `SVC` is a trigger monitor on [`INITQ`].
    pub has_monitor: bool,
    /// By group, type and profile.
    pub records: BTreeMap<(Word, Word, Word), BTreeSet<Word>>,
}

#[derive(Clone, Copy, Default)]
pub struct Queue {
    pub kind: Kind,
    pub cluster: Word,
    pub is_disabled: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Local,
    Streaming(Word),
    Transmission,
    Alias(Word),
    TopicAlias(Word),
    /// With a blank `queue`, an alias of a queue manager.
    Remote {
        queue: Word,
        qmgr: Word,
        xmitq: Word,
    },
}

impl Kind {
    pub fn is_local(self) -> bool {
        matches!(self, Self::Local | Self::Streaming(_) | Self::Transmission)
    }

    pub fn is_qmgr_alias(self) -> bool {
        matches!(self, Self::Remote { queue: "", .. })
    }
}

#[derive(Default)]
pub struct Receiver {
    /// Blank for a RCVR.
    pub cluster: Word,
    pub mcauser: Word,
    /// `PUTAUT(CTX)`.
    pub checks_carried_id: bool,
    pub uses_dead_letters: bool,
    /// QMGRMAP records: a partner or `*`, to an id or to a blank for NOACCESS.
    pub maps: BTreeMap<Word, Word>,
}

pub struct Subscription {
    pub filter: Word,
    pub queue: Word,
    pub qmgr: Word,
    pub user: Word,
    pub has_selector: bool,
}

impl Qmgr {
    /// Each group has its exact record or else `**`, and a user has what any of its groups has.
    pub fn holds(&self, id: Word, authority: Word, (kind, name): (Word, Word)) -> bool {
        let groups = USERS.iter().filter(|user| user.0 == id);
        groups.flat_map(|user| user.1).any(|&group| {
            let generic = || self.records.get(&(group, kind, "**"));
            let record = self.records.get(&(group, kind, name));
            let record = record.or_else(|| generic().filter(|_| name != CLASS));
            group == "mqm" || record.is_some_and(|held| held.contains(authority))
        })
    }

    pub fn holds_here(&self, id: Word, authority: Word) -> bool {
        self.holds(id, authority, ("QMGR", SELF))
    }

    /// `setid` and `setall` count only if they are held on the queue manager too.
    pub fn holds_context(&self, id: Word, authority: Word, object: (Word, Word)) -> bool {
        self.holds_here(id, authority) && self.holds(id, authority, object)
    }

    pub fn may_publish(&self, id: Word, string: Word) -> bool {
        let mut above = TOPICS.iter().filter(|topic| string.starts_with(topic.1));
        above.any(|topic| self.holds(id, "PUB", ("TOPIC", topic.0)))
    }

    pub fn is_in(&self, cluster: Word) -> bool {
        !cluster.is_empty() && self.receivers.values().any(|it| it.cluster == cluster)
    }
}
