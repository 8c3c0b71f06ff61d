//! The keys of `--set` for MQ on distributed platforms.

use crate::model::{Name, Setting, Settings};
use crate::systems::channels;
use crate::systems::oam::settings::{PLATFORM, PRIMARY_GROUP, SECURITY_POLICY};
use crate::systems::objects::resolve::Routing;
use crate::systems::objects::{Platform, topics};

pub(super) const CLUSTER_CONTROL: Setting = Setting {
    key: "mq.cluster-queue-access-control",
    choices: &["xmitq", "rqmname"],
};
pub(crate) const CLUSTER_MEMBERS: Setting = Setting {
    key: "mq.cluster-members",
    choices: &[],
};
/// Whether a partner is taken to show an address and a certificate that its receiver admits.
pub(crate) const PARTNERS: Setting = Setting {
    key: "mq.partners",
    choices: &["unknown", "admitted"],
};
pub(crate) const REMOTE_CLUSTER_QUEUES: Setting = Setting {
    key: "mq.remote-cluster-queues",
    choices: &[],
};

pub(super) const SETTINGS: &[Setting] = &[
    SECURITY_POLICY,
    PRIMARY_GROUP,
    PLATFORM,
    CLUSTER_CONTROL,
    REMOTE_CLUSTER_QUEUES,
    CLUSTER_MEMBERS,
    PARTNERS,
    topics::TRAILING_SLASH,
    channels::EARLY_ADOPT,
    channels::IGNORE_USER_CASE,
    channels::STOCK_RECORDS,
    channels::UNDEFINED_CHANNEL,
];

pub(super) fn routing(settings: &Settings, qmgr: Option<Name>) -> Routing {
    let remote = settings.list(REMOTE_CLUSTER_QUEUES.key);
    Routing {
        platform: Platform::Multiplatforms,
        qmgr,
        remote_cluster_queues: remote.map(Name::from).collect(),
        cluster_members: settings.list(CLUSTER_MEMBERS.key).map(Name::from).collect(),
        checks_cluster_xmitq: settings.get(CLUSTER_CONTROL.key) != Some("rqmname"),
    }
}
