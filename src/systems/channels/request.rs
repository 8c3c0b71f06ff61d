//! What a request says of its connection.

use std::borrow::Cow;

use super::address::Flaw;
use super::distinguished_name::DistinguishedName;
use super::property::{self, HOST_NAME, LOGIN, PEER, PEER_ISSUER};
use crate::model::{Name, Request, RequestError};
use crate::systems::objects::ObjectType;

/// Whether the request is `connect channel NAME`.
pub(crate) fn is_connection(request: &Request) -> bool {
    request.action == "connect" && request.object_type == "channel"
}

/// Whether a partner queue manager connects, which asserts no id.
pub(crate) fn is_partners_call(request: &Request) -> bool {
    is_connection(request) && request.prop(super::property::PARTNER).is_some()
}

/// The channel that the request must be admitted by, if any.
pub(crate) fn channel_of(request: &Request) -> Option<&Name> {
    match is_connection(request) {
        true => Some(&request.name),
        false => request.channel.as_ref(),
    }
}

/// The request with its action and type in normal form, if it is `connect channel`.
pub(crate) fn as_connection(request: &Request) -> Option<Cow<'_, Request>> {
    let connects = request.action.eq_ignore_ascii_case("connect")
        && ObjectType::parse(&request.object_type) == Some(ObjectType::Channel);
    connects.then(|| match is_connection(request) {
        true => Cow::Borrowed(request),
        false => Cow::Owned(Request {
            action: "connect".into(),
            object_type: "channel".into(),
            ..request.clone()
        }),
    })
}

/// Checks what a request says of its connection. Its action and type are in normal form already.
pub(crate) fn normalize(mut request: Cow<'_, Request>) -> Result<Cow<'_, Request>, RequestError> {
    let wrong = |message| Err(RequestError(message));
    if is_connection(&request)
        && let Some(channel) = request.channel.clone()
    {
        let name = &request.name;
        if !name.is_empty() && *name != channel {
            return wrong(format!("two channels are named, `{name}` and `{channel}`"));
        }
        let request = request.to_mut();
        (request.name, request.channel) = (channel, None);
    }
    let Some(channel) = channel_of(&request) else {
        let is_given = |key: &&str| request.prop(key).is_some_and(|value| !value.is_empty());
        return match property::ALL.into_iter().find(is_given) {
            Some(key) => wrong(format!(
                "`{key}` describes a connection; name its channel with `--channel`"
            )),
            None => Ok(request),
        };
    };
    if channel.is_empty() {
        return wrong("name the channel, as in `connect channel APP.SVRCONN`".into());
    }
    if !ObjectType::Channel.takes_name(channel) {
        let longest = ObjectType::Channel.longest_name();
        return wrong(format!(
            "`{channel}` is no channel name, which has at most {longest} letters, digits, `.`, `/`, `_` or `%`"
        ));
    }
    // The other properties mean something when they are empty.
    let is_blank = |(key, value): &(Name, Name)| {
        [LOGIN, HOST_NAME, PEER, PEER_ISSUER].contains(&key.as_str()) && value.trim().is_empty()
    };
    if request.props.iter().any(is_blank) {
        request.to_mut().props.retain(|prop| !is_blank(prop));
    }
    for key in [PEER, PEER_ISSUER] {
        let name = request.prop(key).map(DistinguishedName::of_certificate);
        if let Some(Err(Flaw(problem, cure))) = name {
            return wrong(format!(
                "`{key}` is no distinguished name: {problem}; {cure}"
            ));
        }
    }
    if let Some(name) = request.prop(HOST_NAME)
        && name.contains(char::is_uppercase)
    {
        let lower = name.to_lowercase();
        request.to_mut().set_prop(HOST_NAME, &lower);
    }
    Ok(request)
}
