//! Where the files cast doubt on what a record seems to say, or would answer another question.

use super::clues::{
    ADDRESS, ADDRESS_EVENT, CHANNEL, CLOSE_EVENT, EITHER_ID, FINAL_ID, NO_ACCESS_EVENT, UNNAMED,
    USER_EVENT, WALKED, gate_of,
};
use crate::broker::Policy;
use crate::broker::log::{Check, Evidence, Lack, LoggedRequest, Unreadable};
use crate::model::{Decision, Detail, Outcome, Request, parse_address};
use crate::systems::channels::fix::is_assigned;
use crate::systems::channels::property::LOGIN;
use crate::systems::channels::{Gate, as_admitted, refusing_gate};
use crate::systems::mq::Mq;
use crate::systems::objects::topics::before_wildcard;

/// `MQ_USER_ID_LENGTH`: what events, traces and displays keep of an id.
const LONGEST_ID: usize = 12;

/// No source says that the id in a trace or a display is always the one after mapping.
pub(super) fn other_id(mq: &Mq, policy: &Policy, check: &Check) -> Option<Unreadable> {
    let (user, channel) = (check.user.as_deref()?, check.clue(CHANNEL)?);
    let mut bare = Request::new(user, "connect", "channel", channel);
    bare.host = check.clue(ADDRESS).and_then(parse_address);
    let with_password = bare.clone().property(LOGIN, user);
    let id = [bare, with_password].into_iter().find_map(|request| {
        let id = as_admitted(mq, &request)?.user;
        // An id that only locks the channel is not what a working connection ran as.
        let decision = policy
            .decide_as_read(&request, Detail::Verdict)
            .ok()?
            .decision;
        (decision != Decision::Deny).then_some(id)
    })?;
    let shown = String::from_iter(id.chars().take(LONGEST_ID));
    let is_same = id.eq_ignore_ascii_case(user) || shown.eq_ignore_ascii_case(user);
    (!is_same && is_assigned(mq, &id) && !is_assigned(mq, user)).then(|| Unreadable {
        detail: Some(format!(
            "the record names {user}, but the files run channel {channel} as {id}"
        )),
        may_be_use: check.allowed != Some(false),
        ..Unreadable::new("which id was checked is not known")
    })
}

/// An event does not say that a password was sent, but the id that was blocked may show it.
pub(super) fn infer_adoption(mq: &Mq, check: &mut Check) {
    let (Some(user), Some(channel), Some(id)) = (&check.user, &check.name, check.clue(FINAL_ID))
    else {
        return;
    };
    let mut request = Request::new(user, "connect", "channel", channel);
    request.host = check.address.as_deref().and_then(parse_address);
    check
        .properties
        .iter()
        .for_each(|(key, value)| request.set_prop(key, value));
    let is_blocked = |request: &Request| refusing_gate(mq, request) == Some(Gate::UserList);
    if id != user && !is_blocked(&request) && is_blocked(&request.property(LOGIN, id)) {
        let id = id.to_owned();
        check.set(LOGIN, Some(&id));
    }
}

/// The listener looks at the address before it knows a user or a channel.
pub(super) fn blocked_address(mq: &Mq, policy: &Policy, logged: &LoggedRequest) -> Option<Outcome> {
    let anyone = Request::new("anyone", "connect", "channel", "ANY").host(logged.request.host?);
    let outcome = policy.decide(&anyone, Detail::Trace).ok()?;
    match refusing_gate(mq, &anyone) {
        Some(Gate::AddressList) => (outcome.decision == Decision::Deny).then_some(outcome),
        _ => (logged.id == ADDRESS_EVENT).then(|| {
            let why = "a BLOCKADDR record blocked the address, but none in the files is known to; they may be out of date";
            Outcome::unasked(why.to_owned())
        }),
    }
}

/// Why the verdicts would not be about what the record is.
pub(super) fn mismatch(
    mq: &Mq,
    logged: &LoggedRequest,
    tried: &[(Request, Decision)],
) -> Option<&'static str> {
    if logged.clue(UNNAMED).is_some() && tried.iter().all(|(_, it)| *it == Decision::Allow) {
        return Some(
            "the files allow all that the record names, but the call also needed authority on a queue or a topic object that it does not name",
        );
    }
    let gate = gate_of(logged.id)?;
    let cause = match gate {
        Gate::UserList => {
            "a BLOCKUSER record blocked the id, but none in the files does; `--members` would tell if it is in group mqm"
        }
        Gate::Mapping => {
            "a CHLAUTH record blocked the channel, but none in the files does; they may be out of date"
        }
        _ => return None,
    };
    let (request, _) = tried.first().filter(|(_, it)| *it == Decision::Deny)?;
    let is_event = [USER_EVENT, NO_ACCESS_EVENT].contains(&logged.id);
    match refusing_gate(mq, request) {
        // No record says whether a password was sent, and that gate stands behind the one that it names.
        Some(Gate::Password) => Some(cause),
        Some(Gate::UserList) if is_event && gate == Gate::Mapping => Some(cause),
        Some(other) if is_event && other != gate => Some(
            "the files refuse this connection before it comes to the record that blocked it; they may be out of date",
        ),
        Some(_) => None,
        None => as_admitted(mq, request).map(|_| cause),
    }
}

/// What a reader should know of the record before trusting the verdict, as clauses.
pub(super) fn remarks(mq: &Mq, logged: &LoggedRequest) -> Vec<String> {
    let user = &logged.request.user;
    let is_message = logged.evidence == Evidence::Log;
    let mut remarks = Vec::new();
    if !is_message
        && !logged.is_failed_login
        && gate_of(logged.id).is_none()
        && user.chars().count() == LONGEST_ID
    {
        remarks.push(format!("the record keeps {LONGEST_ID} characters of an id, so {user} may be the start of a longer one"));
    }
    if logged.clue(EITHER_ID).is_some() {
        remarks.push(format!(
            "the call acted for an alternate user, and {user} may be either id: the caller needs `altusr`, and the other id the rest"
        ));
    }
    if logged.id == CLOSE_EVENT && logged.request.object_type == "topic" {
        remarks.push(
            "a subscription also cannot be removed by another user than its creator".to_owned(),
        );
    }
    if logged.lacks(Lack::NAME) {
        match logged.evidence {
            Evidence::TraceSummary => {
                remarks.push("`amqsact -v` shows what a summary leaves out".to_owned())
            }
            Evidence::Snapshot if logged.lacks(Lack::TYPE) => {
                remarks.push("`DISPLAY CONN(*) TYPE(ALL) ALL` shows the handles".to_owned())
            }
            _ => {}
        }
    }
    remarks.extend(other_walk(mq, logged));
    remarks
}

fn other_walk(mq: &Mq, logged: &LoggedRequest) -> Option<String> {
    let live = Vec::from_iter(logged.aside(WALKED)?.split(' '));
    let request = Some(&logged.request).filter(|request| request.props.is_empty())?;
    let start = match request.action.as_str() {
        "pub" => &request.name,
        _ => before_wildcard(&request.name),
    };
    let ours = Vec::from_iter(mq.oam.topics.path(start).map(|node| node.name.as_str()));
    let is_same = live.len() == ours.len() && live.iter().all(|name| ours.contains(name));
    (!is_same).then(|| {
        format!(
            "the queue manager tried the topic objects {}, but the files have {} on that way, so their topics differ from the live ones",
            live.join(", "),
            ours.join(", ")
        )
    })
}
