//! What to check next about a request over a channel, here and on the live queue manager.

use super::admission::as_admitted;
use super::connection::{PROPERTIES, channel_of, is_connection};
use super::definition::Caller;
use crate::model::{Related, Request};
use crate::systems::mq::Mq;

/// The other checks of the same operation, over the same connection.
pub(crate) fn related(mq: &Mq, request: &Request) -> Vec<Related> {
    // Where the channel is refused, all else fails for that one reason.
    if as_admitted(mq, request).is_none() {
        return Vec::new();
    }
    let channel = channel_of(request).cloned();
    let definition = mq.objects.channels.known(&request.name);
    let mut related = match definition.map(|own| Caller::of(own)) {
        _ if !is_connection(request) => mq.related_checks(request),
        Some(Caller::QueueManager) => vec![Related {
            request: request.asking("setall", "qmgr", ""),
            why: "a receiving channel keeps the context of each message",
        }],
        _ => mq.related_checks(&request.asking("connect", "qmgr", "")),
    };
    let of_connection = request
        .props
        .iter()
        .filter(|(key, _)| PROPERTIES.contains(&key.as_str()));
    for Related { request, .. } in &mut related {
        request.channel.clone_from(&channel);
        request.props.extend(of_connection.clone().cloned());
    }
    related
}

/// One command for the records, and one for the authority of the id that the channel runs as.
pub(crate) fn confirmation(mq: &Mq, request: &Request) -> Option<String> {
    let asked = as_admitted(mq, request).map(|asked| match is_connection(request) {
        true => asked.asking("connect", "qmgr", ""),
        false => asked,
    });
    let commands = [
        runcheck(mq, request),
        asked.and_then(|asked| mq.dspmqaut(&asked)),
    ];
    Some(
        commands
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

/// The MQSC command that shows which record the live queue manager would choose.
fn runcheck(mq: &Mq, request: &Request) -> Option<String> {
    let quoted = |keyword: &str, value: &str| format!("{keyword}('{}')", value.replace('\'', "''"));
    let given = |keyword, key| {
        request
            .prop(key)
            .filter(|value| !value.is_empty())
            .map(|value| quoted(keyword, value))
    };
    let address = request.host.map_or("<address>".to_owned(), |host| {
        host.to_canonical().to_string()
    });
    let credential = mq.credential(request);
    let user = match &credential {
        Some(super::Credential::ClientUser(tested)) => tested,
        _ if request.user.is_empty() => "<user>",
        _ => &request.user,
    };
    let words = [
        Some(quoted("DISPLAY CHLAUTH", channel_of(request)?)),
        Some("MATCH(RUNCHECK) ALL".to_owned()),
        Some(quoted("ADDRESS", &address)),
        given("QMNAME", "qmname").or_else(|| Some(quoted("CLNTUSER", user))),
        given("SSLPEER", "sslpeer"),
        given("SSLCERTI", "sslcerti").filter(|_| request.prop("sslpeer").is_some()),
    ];
    Some(words.into_iter().flatten().collect::<Vec<_>>().join(" "))
}
