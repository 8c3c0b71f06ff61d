//! What else MQ may have checked, where a record or the files tell only a part.

use super::holdings::Holdings;
use super::sweep::{Sweep, asking, kind};
use crate::broker::log::{Evidence, LoggedRequest};
use crate::model::Request;
use crate::systems::objects::queue::CLUSTER_XMITQ;
use crate::systems::objects::resolve::{AT_QMGR, is_always_local};
use crate::systems::objects::{Authorities as A, ObjectType};

pub(super) const MODEL: &str =
    "a queue that the files do not define may have been made from this model";
pub(super) const ELSEWHERE: &str = "a put to a queue that no file defines may be checked on a transmission queue or a topic; the output of `dmpmqcfg` would tell";
const ALIAS: &str = "a record shows the queue behind any alias, and no file defines this one; the output of `dmpmqcfg` would tell";
const SUBSCRIBED: &str = "a subscription was read that was made before the trace began";
const IMPLIED: &str = "a wider context option was used, which implies this one";
const NO_OPTIONS: &str = "a record does not show all that its object was opened for";

/// The calls on a handle. They are records only where its open was not seen whole.
const CALLS: [&str; 4] = ["MQGET", "MQPUT", "MQINQ", "MQSET"];
/// `DISPLAY QSTATUS`, which has no context options.
const QUEUE_STATUS: &str = "AMQ8450";
/// Each option implies those before it (IBM MQ, "Authorizations for MQI calls").
const CONTEXT: [A; 4] = [A::PASSID, A::PASSALL, A::SETID, A::SETALL];

pub(super) fn missed_its_open(used: &LoggedRequest) -> bool {
    CALLS.contains(&used.id) && used.evidence == Evidence::Trace
}

/// Whether the open may have been for an alternate user without the record saying so.
pub(super) fn may_be_for_another(used: &LoggedRequest) -> bool {
    CALLS.contains(&used.id) || used.id == QUEUE_STATUS
}

/// The further authorities that the same open may have been checked for, and why.
pub(super) fn options(used: &LoggedRequest, request: &Request) -> (A, &'static str) {
    let Some((object_type, asked)) = kind(request) else {
        return (A::NONE, NO_OPTIONS);
    };
    let context = CONTEXT.into_iter();
    let (untold, why) = match used.id {
        id if CALLS.contains(&id) => (A::ALLMQI - A::CONNECT - A::WALKED, NO_OPTIONS),
        QUEUE_STATUS if asked == A::PUT => (context.collect(), NO_OPTIONS),
        _ if CONTEXT.contains(&asked) => (context.take_while(|it| *it != asked).collect(), IMPLIED),
        _ => (A::NONE, NO_OPTIONS),
    };
    ((untold & object_type.authorities()) - asked, why)
}

/// The request, and one for each of its untold [`options`].
pub(super) fn whole_open<'r>(
    used: &LoggedRequest,
    request: &'r Request,
) -> impl Iterator<Item = Request> + use<'r> {
    let further = options(used, request).0.each();
    std::iter::once(request.clone()).chain(further.map(|it| asking(request, it)))
}

/// The grants on other objects that may be behind one of a record's requests, and why.
pub(super) fn objects(
    holdings: &Holdings<'_>,
    used: &LoggedRequest,
    request: &Request,
) -> Vec<(Sweep, &'static str)> {
    let Some((ObjectType::Queue, asked)) = kind(request) else {
        return Vec::new();
    };
    let subscribing = (Sweep::Any(ObjectType::Topic, A::RESUME), SUBSCRIBED);
    let undefined = Sweep::Undefined(asked | options(used, request).0);
    let is_resolved = missed_its_open(used) || used.evidence == Evidence::Snapshot;
    let is_routed_unseen = (request.prop(AT_QMGR)).is_some_and(|to| holdings.lacks_queue(to));
    let altusr = Sweep::Any(ObjectType::Qmgr, A::ALTUSR);
    let is_read_unnamed = missed_its_open(used) && asked == A::GET && request.name.is_empty();
    let may_publish = asked == A::PUT && cluster_route(holdings, request).is_some();
    [
        is_read_unnamed.then_some(subscribing),
        may_be_for_another(used).then_some((altusr, NO_OPTIONS)),
        is_dynamic(holdings, request).then_some((undefined, MODEL)),
        (is_resolved && !request.name.is_empty()).then_some((undefined, ALIAS)),
        is_routed_unseen.then_some((Sweep::like(request), ELSEWHERE)),
        may_publish.then_some((Sweep::Any(ObjectType::Topic, A::PUB), ELSEWHERE)),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The same request on the cluster's transmission queue, if its own may be at another member.
pub(super) fn cluster_route(holdings: &Holdings<'_>, request: &Request) -> Option<Request> {
    let (object_type, asked) = kind(request)?;
    let may_be_away = object_type == ObjectType::Queue
        && asked.any(A::OUTPUT)
        && request.prop(AT_QMGR).is_none()
        && !request.name.is_empty()
        && !is_always_local(&request.name)
        && holdings.lacks_queue(&request.name);
    may_be_away.then(|| request.clone().named(CLUSTER_XMITQ))
}

/// Whether MQ has made up the name.
fn is_dynamic(holdings: &Holdings<'_>, request: &Request) -> bool {
    request.name.starts_with("AMQ.") || holdings.policy.replay().stem(request).is_some()
}
