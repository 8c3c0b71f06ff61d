//! The words for what is found, and what is left open, about objects.

use super::inhibition::{Inhibited, Inhibition, Stop};
use super::queue::CLUSTER_XMITQ;
use super::resolve;
use super::topic::{ADMIN, ROOT};
use super::topics::{Node, WalkFact, without_trailing_slash};
use super::unsettled::Unsettled;
use crate::model::{Aim, Claim, Narrator, RESULT, Step, Tell};
use crate::source::{Sources, Span};

impl Claim for Unsettled {
    fn whether(&self) -> String {
        match self {
            Self::Is(expression, word) => format!("`{expression}` is {word}"),
            Self::Names(expression, name) => format!("`{expression}` is `{name}`"),
            Self::Publishable(expression) => {
                format!("`{expression}` is a topic that may be published to")
            }
            Self::UnderGrant { object, .. } => {
                format!("topic object {object} lies under one that grants this")
            }
            Self::GrantsAbove { object, string, .. } => {
                format!("topic object {object} grants this and lies at or above `{string}`")
            }
            Self::CoversAbove { profile, string } => {
                format!("the grant on `{profile}` covers a topic object at or above `{string}`")
            }
        }
    }

    fn remedy(&self) -> String {
        match self {
            Self::Is(expression, _)
            | Self::Names(expression, _)
            | Self::Publishable(expression) => expression.hole.remedy(),
            Self::UnderGrant { hole, .. } | Self::GrantsAbove { hole, .. } => match hole {
                Some(hole) => hole.remedy(),
                None => "give the file that defines it".to_owned(),
            },
            Self::CoversAbove { .. } => "give the `DEFINE TOPIC` commands too".to_owned(),
        }
    }
}

impl Tell for Inhibited<'_> {
    fn tell(self, to: &mut Narrator<'_>) {
        let Self(Inhibition { stop, object, rule }, is_authorized) = self;
        let Stop {
            noun,
            setting,
            reason_code,
        } = stop;
        to.refuses(rule, Aim::Particular, setting);
        to.reason(|all| {
            let (by, authority) = match is_authorized {
                Some(true) => (by(all, rule), ", although the authority is there"),
                Some(false) => (by(all, rule), ", and the authority is missing too"),
                None => (String::new(), ""),
            };
            let on = format!("{noun} {object}");
            let on = on.trim_end();
            format!("inhibited for everybody with {setting} on {on}{by} (reason {reason_code}){authority}")
        });
    }
}

impl Tell for resolve::Fact<'_> {
    fn tell(self, to: &mut Narrator<'_>) {
        match self {
            Self::RemoteClusterQueue(name) => to.note(|_| {
                format!(
                    "{name} is a cluster queue on another queue manager, so {CLUSTER_XMITQ} is checked \
                     in its place. Only ClusterQueueAccessControl=RQMName makes its own name count."
                )
            }),
            Self::NotOnThisMember(name) => {
                to.assume(|_| format!("{name}, which this member of a cluster lacks, is on another member and no dynamic queue, so {CLUSTER_XMITQ} is checked"));
                Self::RemoteClusterQueue(name).tell(to);
            }
            Self::TakenAsLocal(name) => to.assume(|_| {
                format!(
                    "{name} is on this queue manager, and not only elsewhere in its cluster (else \
                     `--set mq.remote-cluster-queues={name}`)"
                )
            }),
            Self::TopicString(name) => to.assume(|_| {
                format!("`{name}` is a topic string, as in CLEAR TOPICSTR and DISPLAY TPSTATUS, so the topic objects above it decide")
            }),
            Self::NoRoute(name) => to.assume(|_| {
                format!(
                    "queue {name}, which is neither a transmission queue nor a queue manager alias, \
                     does not make the open fail"
                )
            }),
            Self::UnknownRoute(expression) => to.assume(|_| format!("`{expression}` is the name of a transmission queue")),
            Self::ByDefaultRoute { qmgr, transmission_queue } => to.assume(|_| {
                format!(
                    "{qmgr} shares no cluster with this queue manager, so \
                     DEFXMITQ({transmission_queue}) is used"
                )
            }),
            Self::ByCluster { qmgr } => to.assume(|_| {
                format!(
                    "{qmgr} is reached through a cluster: no file defines a transmission queue \
                     for it"
                )
            }),
        }
    }
}

const WALK: &str = "topic-walk";
const TOPIC: &str = "topic";
/// The header of the column that names what the walk checks at a level.
pub(crate) const CHECKED_AS: &str = "checked as";

impl Tell for WalkFact<'_> {
    fn tell(self, to: &mut Narrator<'_>) {
        match self {
            Self::Walked { is_granted, rule } => to.record(|| {
                let heading = "Topic walk: upwards, until one topic object grants";
                Step::new(WALK, heading, if is_granted { "grants" } else { "no grant" }, rule)
            }),
            Self::Checked { node, is_granted, rule } => to.record(|| level_step(node, is_granted, rule)),
            Self::EmptyLevel(level) => to.record(|| {
                let step = Step::new(WALK, level, "no topic object; go up", None);
                step.row([(TOPIC, level), (CHECKED_AS, "(no topic object)")]).with(RESULT, "go up")
            }),
            Self::Assumed(Node { name, string, .. }) => to.assume(|_| {
                format!(
                    "topic object {name} has the topic string `{string}` (no topic definitions \
                     were given)"
                )
            }),
            Self::Granted { string, node, rule } => to.reason(|all| {
                let position = match node.string.as_str() {
                    "" => ", the root of the topic tree,".to_owned(),
                    higher if higher != string => format!(", higher up at `{higher}`,"),
                    _ => String::new(),
                };
                format!("granted on topic object {}{position}{}", node.name, by(all, Some(rule)))
            }),
            Self::GrantedWithoutString { object, rule } => to.reason(|all| format!("granted on topic object {object}{}", by(all, rule))),
            Self::Overridden { denial, grant } => {
                let on = |all: &Sources, (node, rule): (&Node, Span)| format!("{} ({})", node.name, all.place(rule));
                to.note(|all| {
                    format!(
                        "The rule on {} has no effect here: a grant on a parent topic cannot be \
                         taken away below it.",
                        on(all, denial)
                    )
                });
                to.note(|all| {
                    format!(
                        "To deny this, remove the grant on {} and grant only the topics that are \
                         needed.",
                        on(all, grant)
                    )
                });
            }
            Self::NotGranted { string, refusal } => to.reason(|all| match refusal {
                Some((node, rule)) if node.name == ROOT => format!("the rule on {ROOT} ({}) does not grant it", all.place(rule)),
                Some((node, rule)) => format!(
                    "the rule on topic object {} ({}) does not grant it, and no other object at or \
                     above the topic does",
                    node.name,
                    all.place(rule)
                ),
                None if string.is_empty() => format!("never granted on {ROOT}, the root"),
                None => format!("never granted on a topic object at or above `{string}`"),
            }),
            Self::WildcardBelow(string) => to.note(|_| {
                let place = if string.is_empty() { "the root".to_owned() } else { format!("`{string}`") };
                format!(
                    "A subscription with a wildcard needs a grant at or above {place}; grants on \
                     the topics below do not add up to it."
                )
            }),
            Self::CutOffFromRoot => to.note(|_| format!("`$SYS/MQ` inherits nothing from the root: grant on {ADMIN}.")),
            Self::EndsInSlash(Node { name, string, .. }) => to.note(|_| {
                format!(
                    "Topic object {name} is not on the way: its string `{string}` ends in `/`, which \
                     makes it an empty level below `{}`. Define it without the slash, or say \
                     `--set mq.trailing-slash=ignore` to read it so.",
                    without_trailing_slash(string)
                )
            }),
            Self::Undefined(object) => to.reason(|_| format!("no file defines topic object {object} (reason 2085)")),
            Self::Reserved => to.reason(|_| "no application may publish below `$SYS/MQ` (reason 2598)".to_owned()),
        }
    }
}

fn level_step(node: &Node, is_granted: bool, rule: Option<Span>) -> Step {
    let target = match node.string.as_str() {
        "" => format!("(root) {}", node.name),
        string if string == node.name => string.to_owned(),
        string => format!("{string} ({})", node.name),
    };
    let is_top = node.name == ROOT || node.name == ADMIN;
    let outcome = match (is_granted, rule.is_some(), is_top) {
        (true, ..) => "grants",
        (false, true, false) => "refuses; go up",
        (false, true, true) => "refuses",
        (false, false, false) => "no grant; go up",
        (false, false, true) => "no grant",
    };
    let topic = if node.string.is_empty() {
        "(root)"
    } else {
        &node.string
    };
    Step::new(WALK, target, outcome, rule).row([(TOPIC, topic), (CHECKED_AS, &node.name)])
}

fn by(sources: &Sources, rule: Option<Span>) -> String {
    rule.map_or(String::new(), |rule| format!(" by {}", sources.place(rule)))
}
