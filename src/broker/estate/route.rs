//! Routes between queue managers and ways to become administrator, in words that any report can lay out.

use crate::broker::fix::Fix;
use crate::model::{Decision, Name, Outcome, Request, Step};
use crate::source::Span;

/// The action of `reach queue NAME` and `reach topic STRING`.
pub(crate) const REACH: &str = "reach";
/// The action of `administer qmgr`.
pub(crate) const ADMINISTER: &str = "administer";

/// Whether a search over routes answers the request, and not one policy's evaluator.
pub(crate) fn is_derived(request: &Request) -> bool {
    let is = |action: &&str| request.action.eq_ignore_ascii_case(action);
    [REACH, ADMINISTER].iter().any(is)
}

/// Such a request with its action in lower case, and the name after `administer qmgr` as its `qmgr`.
pub(crate) fn normalized(request: &Request) -> Request {
    let mut request = request.clone();
    request.action.make_ascii_lowercase();
    if request.action == ADMINISTER && !request.name.is_empty() {
        request.qmgr = Some(std::mem::take(&mut request.name));
    }
    request
}

/// A statement of one member of the estate.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) struct Cited {
    /// Its position among the members.
    pub member: usize,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Standing {
    Sure,
    /// The files do not settle it.
    Open,
    Refused,
}

/// One step of a route.
#[derive(Clone, Debug)]
pub(crate) struct Leg {
    /// `hop` or `escalation`.
    pub stage: &'static str,
    /// The queue manager that it takes place on.
    pub on: Name,
    /// Who takes it. Empty if the queue manager does.
    pub id: String,
    /// Such as "put to queue TO.QMB".
    pub step: String,
    /// Why it passes, why that is open, or why it is refused.
    pub because: String,
    pub standing: Standing,
    pub rule: Option<Cited>,
    /// The plain request that the evaluator decided, with its `qmgr`. `None` where MQ checks nothing.
    pub witness: Option<Request>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    pub legs: Vec<Leg>,
    /// The id whose `put` is checked last, or as which commands run.
    pub runs_as: Option<Name>,
    /// The id in the message when it arrives.
    pub carries: Option<Name>,
    /// The route in a few words, such as "queue PAY.OUT, channel QMA.QMB".
    pub summary: String,
}

impl Route {
    /// The statement that lets the first check pass for which one is needed.
    pub fn first_rule(&self) -> Option<Cited> {
        let mut checked = self.legs.iter().filter(|leg| leg.witness.is_some());
        checked.find_map(|leg| leg.rule)
    }
}

/// The verdict on `reach` or `administer`.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    /// Normalized, with `qmgr` and `from`.
    pub request: Request,
    pub decision: Decision,
    /// "alice on QMA can get a message onto PAY.IN on QMB, as mqm".
    pub claim: String,
    pub reason: String,
    /// For a denial, the way that comes nearest, with the steps that are refused.
    pub route: Route,
    pub assumptions: Vec<String>,
    /// Advice in whole sentences.
    pub notes: Vec<String>,
}

impl Answer {
    /// The statement that gives the first step, or that refuses the first refused one.
    pub fn rule(&self) -> Option<Cited> {
        let mut legs = self.route.legs.iter();
        match self.decision {
            Decision::Allow => self.route.first_rule(),
            Decision::Deny => legs.find(|leg| leg.standing == Standing::Refused)?.rule,
            Decision::Unknown => None,
        }
    }

    /// As one policy would give it. Its rule stands in the member that [`Self::rule`] names.
    pub fn into_outcome(self) -> Outcome {
        let is_allowed = self.decision == Decision::Allow;
        let mut outcome = Outcome::unasked(self.reason.clone());
        (outcome.decision, outcome.rule) = (self.decision, self.rule().map(|rule| rule.span));
        outcome.runs_as = self.route.runs_as.filter(|_| is_allowed);
        outcome.story.assumptions = self.assumptions;
        let step = |leg: Leg| {
            Step::new(
                leg.stage,
                leg.step,
                leg.because,
                leg.rule.map(|rule| rule.span),
            )
        };
        outcome.story.steps = self.route.legs.into_iter().map(step).collect();
        outcome
    }
}

/// A proven change that refuses one step of a route.
pub(crate) struct Cut {
    /// The position of the step among the legs.
    pub leg: usize,
    /// The position of the queue manager whose policy it changes.
    pub member: usize,
    pub fix: Fix,
    /// The answer with the change made, in which another route may be left.
    pub after: Answer,
}

/// Who sets out on a route.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) enum Subject {
    Everyone,
    /// Whoever is in all of these groups, which is mostly one.
    Groups(Vec<Name>),
    /// With the groups that take part, if the user has the route through groups.
    User(Name, Vec<Name>),
    /// A client of a channel, with what it must show and the id that it then runs as.
    Client {
        channel: Name,
        shows: String,
        id: Name,
    },
    /// A queue manager outside the estate that calls a channel, with the same.
    Stranger {
        channel: Name,
        shows: String,
        id: Name,
    },
}

impl Subject {
    /// `everyone`, `group`, `user`, `client` or `sender`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Everyone => "everyone",
            Self::Groups(_) => "group",
            Self::User(..) => "user",
            Self::Client { .. } => "client",
            Self::Stranger { .. } => "sender",
        }
    }

    /// The name of the user, the groups or the channel.
    pub fn name(&self) -> String {
        match self {
            Self::Everyone => "everyone".to_owned(),
            Self::Groups(groups) => groups.join(" and "),
            Self::User(name, _)
            | Self::Client { channel: name, .. }
            | Self::Stranger { channel: name, .. } => name.to_string(),
        }
    }

    /// For people: "group apps", "a client of channel APP.SVRCONN from 10.0.0.1".
    pub fn phrase(&self) -> String {
        let phrase = match self {
            Self::Everyone | Self::User(..) => self.name(),
            Self::Groups(groups) if groups.len() == 1 => format!("group {}", self.name()),
            Self::Groups(_) => format!("a member of {}", self.name()),
            Self::Client { channel, shows, .. } => format!("a client of channel {channel} {shows}"),
            Self::Stranger { channel, shows, .. } => {
                format!("any queue manager that reaches channel {channel} {shows}")
            }
        };
        phrase.trim_end().to_owned()
    }
}

/// One subject that gets to one target.
#[derive(Clone, Debug)]
pub(crate) struct Holder {
    pub subject: Subject,
    /// The queue manager that the subject is connected to.
    pub from: Name,
    /// The request that it passes, with its `qmgr`, `from` and asker.
    pub request: Request,
    /// Allow, or unknown if every route has a step that is open.
    pub decision: Decision,
    /// It is an administrator of the target as it stands, and need become none.
    pub is_privileged: bool,
    /// The target is a transmission queue, on which a message only waits.
    pub is_on_the_way: bool,
    pub route: Route,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Holders {
    /// By target, and then by `from` and subject.
    pub holders: Vec<Holder>,
    /// Why others may be missing from the list, each as a clause.
    pub gaps: Vec<String>,
    pub assumptions: Vec<String>,
}

#[derive(Debug, Default)]
pub(crate) struct RouteChanges {
    /// Their rules stand in the new version.
    pub opened: Vec<Holder>,
    /// Their rules stand in the old version.
    pub closed: Vec<Holder>,
}

/// A channel over which messages go from one queue manager to another.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    /// `None` for senders that are not in the estate. For a cluster, all of its members send too.
    pub from: Option<Name>,
    /// `None` if it leaves the estate.
    pub to: Option<Name>,
    pub channel: Name,
    /// The clusters that the channel receives for.
    pub clusters: Vec<Name>,
    /// The ids that the receiver may run as. Empty if it refuses the sender, or is not in the estate.
    pub runs_as: Vec<Name>,
    /// Whether an administrator of the sender is thereby one of the receiver.
    pub administers: Decision,
    /// The definition of the receiver, or else of the sender.
    pub rule: Option<Cited>,
}
