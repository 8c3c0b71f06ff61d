//! A record that lets a blocked caller in, as an id that is its own.

use super::caller::NamedCaller;
use super::identity::Login;
use super::{NewRecord, refuse};
use crate::broker::fix::NoFix;
use crate::model::{Request, Run};
use crate::source::Span;
use crate::systems::channels::Platform;
use crate::systems::channels::admission::{Chlauth, quietly};
use crate::systems::channels::identity::locks_channel;
use crate::systems::channels::record::{Demand, Selector, Source};

/// `block` is the record that refuses the caller today.
pub(super) fn record(
    platform: &impl Platform,
    channel: &str,
    request: &Request,
    block: Option<Span>,
) -> Result<NewRecord, NoFix> {
    let caller = NamedCaller::of(platform, channel, request)?;
    let mut siblings = Vec::new();
    for (key, mapping) in platform.channels().records.known_mappings() {
        let admits = mapping.source.admits();
        if admits && key.profile == channel {
            siblings.push((&key.selector, &mapping.source));
        }
        if !admits && mapping.origin == block && !key.is_back_stop() {
            return refuse(
                "a record blocks this caller by its name or its address, on purpose; only the owner of that record should remove it",
            );
        }
    }
    let is_certified = |(selector, _): &(_, _)| matches!(selector, &&Selector::Certificate { .. });
    if !siblings.is_empty() && siblings.iter().all(is_certified) && caller.subject.is_none() {
        return refuse(
            "this channel admits callers only by their certificates, and this one brings none; give the client one, and ask again with `sslpeer=DN`",
        );
    }
    let Ok(unmapped) = quietly(platform, channel, request, Chlauth::LeftOut) else {
        return refuse(
            "a new record would not be enough, since the client must also send a password; have it send one, and ask again with `authuser=ID`",
        );
    };
    let demands = siblings.iter().map(|(_, source)| source.demand());
    let demand = demands.max().unwrap_or(Demand::Nobody);
    let id = unmapped.user.as_str();
    let is_login = Login::of(platform, request).is_some_and(|login| login.is_adopted);
    match objection(platform, channel, request, &caller, &unmapped, is_login) {
        // A record that does not test the id must not leave the choice of it to the client.
        None => {
            let demand = if is_login { Demand::Everyone } else { demand };
            Ok(caller.admit(caller.subject.as_ref().map(|_| id), demand))
        }
        Some(objection) => {
            let is_proven = caller.subject.is_some() || caller.is_partner;
            let demand = if is_proven { demand } else { Demand::Everyone };
            let command = caller.admit(Some("<id>"), demand).mqsc;
            Err(NoFix(format!(
                "{objection}. If it should get in, give it an id of its own with `{command}`, and grant that id only what it needs"
            )))
        }
    }
}

/// Why the caller must not run as the id that `unmapped` has.
fn objection(
    platform: &impl Platform,
    channel: &str,
    request: &Request,
    caller: &NamedCaller,
    unmapped: &Request,
    is_login: bool,
) -> Option<String> {
    let id = unmapped.user.as_str();
    let account = platform.account(id, unmapped.groups.as_deref());
    if platform.is_privileged(&account, &mut Run::quiet()) {
        return Some("the channel would run this caller as an administrator".to_owned());
    }
    if id.is_empty() || locks_channel(id) {
        return Some("the channel has no id for this caller".to_owned());
    }
    if is_login {
        return None;
    }
    let definition = platform.objects().channels.known(channel);
    let is_of_channel = definition.is_some_and(|channel| channel.mca_user.text() == id);
    let is_id = |other: &str| other.eq_ignore_ascii_case(id);
    let mut mappings = platform.channels().records.known_mappings();
    let is_taken = mappings.any(|(key, mapping)| match (&mapping.source, &key.selector) {
        (Source::Map(other, _), _) => is_id(&other.text),
        (Source::Channel(_), Selector::ClientUser(other)) if is_id(other) => true,
        (Source::Channel(_), _) => is_of_channel && key.profile == channel,
        (Source::NoAccess | Source::Warn, _) => false,
    });
    if is_taken {
        return Some(format!(
            "{id} is the id of other callers, and this one would get all of their access"
        ));
    }
    let is_own = match &caller.subject {
        Some(subject) => subject.holders().any(is_id),
        None => !is_of_channel && request.host.is_some(),
    };
    (!is_own).then(|| format!("nothing proves that this caller is {id}, as whom it would run"))
}
