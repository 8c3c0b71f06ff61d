//! The keys of `--set` for MQ on distributed platforms, and the lines of `qm.ini` that give them.

use crate::model::{Setting, Settings};
use crate::systems::channels;
use crate::systems::oam::settings::{PLATFORM, PRIMARY_GROUP, SECURITY_POLICY};
use crate::systems::objects::topics;

pub(crate) const CLUSTER_CONTROL: &str = "mq.cluster-queue-access-control";
pub(crate) const REMOTE_CLUSTER_QUEUES: &str = "mq.remote-cluster-queues";

const fn setting(key: &'static str, choices: &'static [&'static str]) -> Setting {
    Setting { key, choices }
}

pub(crate) const SETTINGS: &[Setting] = &[
    SECURITY_POLICY,
    PRIMARY_GROUP,
    PLATFORM,
    setting(CLUSTER_CONTROL, &["xmitq", "rqmname"]),
    setting(REMOTE_CLUSTER_QUEUES, &[]),
    topics::TRAILING_SLASH,
    channels::EARLY_ADOPT,
    channels::IGNORE_USER_CASE,
    channels::STOCK_RECORDS,
    channels::UNDEFINED_CHANNEL,
];

/// The key of `--set` and its value, for an attribute of `qm.ini` in lower case.
fn of_attribute<'v>(attribute: &str, value: &'v str) -> Option<(&'static str, &'v str)> {
    match (attribute, value) {
        ("securitypolicy", "user" | "group" | "userexternal") => Some((SECURITY_POLICY.key, value)),
        ("clusterqueueaccesscontrol", "xmitq" | "rqmname") => Some((CLUSTER_CONTROL, value)),
        ("chlauthearlyadopt", "y" | "yes") => Some((channels::EARLY_ADOPT.key, "yes")),
        ("chlauthearlyadopt", "n" | "no") => Some((channels::EARLY_ADOPT.key, "no")),
        ("chlauthignoreusercase", "y" | "yes") => Some((channels::IGNORE_USER_CASE.key, "yes")),
        _ => None,
    }
}

/// Takes from a `qm.ini` each setting that the command line, `given`, leaves open.
pub(super) fn read_ini(text: &str, given: &Settings, settings: &mut Settings) {
    for line in text.lines().map(str::to_ascii_lowercase) {
        let pair = line.split_once('=');
        let found = pair.and_then(|(key, value)| of_attribute(key.trim(), value.trim()));
        if let Some((key, value)) = found.filter(|(key, _)| given.get(key).is_none()) {
            settings.set.insert(key.to_owned(), value.to_owned());
        }
    }
}
