//! What to check next about a request over a channel, here and on the live queue manager.

use super::Platform;
use super::admission::as_admitted;
use super::credential::Credential;
use super::definition::Caller;
use super::property::{self, PARTNER, PEER, PEER_ISSUER};
use super::request::{channel_of, is_connection};
use crate::model::{Name, Need, Related, Request};
use crate::syntax::mq::mqsc_value;

/// The other checks of the same operation, over the same connection.
///
/// `of_object` gives those of a request about an object.
pub(crate) fn related(
    platform: &impl Platform,
    request: &Request,
    of_object: impl FnOnce(&Request) -> Vec<Related>,
) -> Vec<Related> {
    // Where the channel is refused, all else fails for that one reason.
    if as_admitted(platform, request).is_none() {
        return Vec::new();
    }
    over_the_same_connection(platform, request, of_object)
}

/// The checks that follow `request`, once its channel admits the client.
pub(crate) fn over_the_same_connection(
    platform: &impl Platform,
    request: &Request,
    of_object: impl FnOnce(&Request) -> Vec<Related>,
) -> Vec<Related> {
    let definition = platform.objects().channels.known(&request.name);
    let mut related = match definition.map(Caller::of) {
        _ if !is_connection(request) => of_object(request),
        Some(Caller::QueueManager) => vec![Related {
            request: request.asking("setall", "qmgr", ""),
            why: "a receiving channel keeps the context of each message",
            need: Need::Always,
        }],
        _ => of_object(&request.asking("connect", "qmgr", "")),
    };
    for Related { request: other, .. } in &mut related {
        other.channel = channel_of(request).cloned();
        other.props.extend(connection_properties(request).cloned());
    }
    related
}

/// Those that tell of the caller, and not of the object.
pub(crate) fn connection_properties(request: &Request) -> impl Iterator<Item = &(Name, Name)> {
    let props = request.props.iter();
    props.filter(|(key, _)| property::ALL.contains(&key.as_str()))
}

/// One command for the records, and one from `of_object` for the id that the channel runs as.
pub(crate) fn confirmation(
    platform: &impl Platform,
    channel: &str,
    request: &Request,
    of_object: impl FnOnce(&Request) -> Option<String>,
) -> String {
    let runcheck = runcheck(platform, channel, request);
    let authority = as_admitted(platform, request).and_then(|asked| match is_connection(request) {
        true => of_object(&asked.asking("connect", "qmgr", "")),
        false => of_object(&asked),
    });
    match authority {
        Some(authority) => format!("{runcheck}\n{authority}"),
        None => runcheck,
    }
}

/// The MQSC command that shows which record the live queue manager would choose.
fn runcheck(platform: &impl Platform, channel: &str, request: &Request) -> String {
    let profile = mqsc_value(channel);
    let mut command = format!("DISPLAY CHLAUTH({profile}) MATCH(RUNCHECK) ALL");
    let mut add = |keyword, value: &str| command += &format!(" {keyword}({})", mqsc_value(value));
    match request.host {
        Some(host) => add("ADDRESS", &host.to_canonical().to_string()),
        None => add("ADDRESS", "<address>"),
    }
    let credential = Credential::of(platform, channel, request);
    match (request.prop(PARTNER), credential) {
        (Some(partner), _) if !partner.is_empty() => add("QMNAME", partner),
        (_, Some(Credential::ClientUser(tested))) => add("CLNTUSER", &tested),
        _ if request.user.is_empty() => add("CLNTUSER", "<user>"),
        _ => add("CLNTUSER", &request.user),
    }
    if let Some(subject) = request.prop(PEER) {
        add("SSLPEER", subject);
        if let Some(issuer) = request.prop(PEER_ISSUER) {
            add("SSLCERTI", issuer);
        }
    }
    command
}
