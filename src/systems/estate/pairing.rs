//! Which receiver a sender leads to. No definition names the partner, so this goes by names and addresses.

use super::site::Site;
use crate::model::Name;
use crate::systems::objects::channel::{Channel, ChannelType};
use crate::systems::objects::{Definition, ObjectType};

const DEFAULT_PORT: &str = "1414";

/// Whether `sender` can send to a `receiver` of the same name.
pub(super) fn fits(sender: &Definition<Channel>, receiver: &Channel) -> bool {
    use ChannelType::{Receiver, Requester, Server};
    let can_call =
        !sender.channel_type.is_surely(Server) || sender.unmodelled.get("CONNAME").is_some();
    match receiver.channel_type.known() {
        Some(Requester) => true,
        Some(Receiver) | None => can_call,
        Some(_) => false,
    }
}

/// Those of several `candidates` that the sender's `CONNAME` may mean.
pub(super) fn narrowed<'s, 'e>(
    sender: &Definition<Channel>,
    candidates: Vec<&'s Site<'e>>,
) -> Vec<&'s Site<'e>> {
    let wanted = Vec::from_iter(endpoints(sender));
    // An address may be a load balancer's, so one that fits nobody rules nobody out.
    let keep = |all: Vec<&'s Site<'e>>, test: &dyn Fn(&Site<'_>) -> bool| {
        let kept = Vec::from_iter(all.iter().copied().filter(|site| test(site)));
        if kept.is_empty() { all } else { kept }
    };
    let by_host = keep(candidates.clone(), &|site| {
        let own = hosts(site);
        (wanted.iter()).any(|(host, _)| own.iter().any(|own| is_same_host(own, host)))
    });
    // With a list of addresses, one that fits nobody may be any other candidate's.
    let is_placed = |(host, _): &(&str, &str)| {
        let mut all = by_host.iter().flat_map(|site| hosts(site));
        all.any(|own| is_same_host(&own, host))
    };
    let by_host = match wanted.iter().all(is_placed) {
        true => by_host,
        false => candidates,
    };
    keep(by_host, &|site| {
        let own = ports(site);
        own.is_empty()
            || wanted
                .iter()
                .any(|(_, port)| own.iter().any(|own| own == port))
    })
}

/// Whether the sender calls a host that `partner`, which is known by some, is not known by.
pub(super) fn contradicts(sender: &Definition<Channel>, partner: &Site<'_>) -> bool {
    let (own, mut wanted) = (hosts(partner), endpoints(sender).peekable());
    !own.is_empty()
        && wanted.peek().is_some()
        && !wanted.any(|(host, _)| own.iter().any(|own| is_same_host(own, host)))
}

/// Each host and port of a channel's `CONNAME`.
fn endpoints(channel: &Definition<Channel>) -> impl Iterator<Item = (&str, &str)> {
    let list = channel.unmodelled.get("CONNAME").map_or("", |it| &it.value);
    list.split_terminator(',')
        .map(|endpoint| match endpoint.split_once('(') {
            Some((host, port)) => (host.trim(), port.trim_matches([')', ' '])),
            None => (endpoint.trim(), DEFAULT_PORT),
        })
}

fn own_endpoints<'e>(site: &Site<'e>) -> impl Iterator<Item = (&'e str, &'e str)> + use<'e> {
    let channels = site.objects().channels.states().map(|(_, channel)| channel);
    let own = channels.filter(|it| it.channel_type.is_surely(ChannelType::ClusterReceiver));
    own.flat_map(endpoints)
}

fn hosts(site: &Site<'_>) -> Vec<Name> {
    let advertised = own_endpoints(site).map(|(host, _)| Name::from(host));
    advertised.chain(site.mq.host.clone()).collect()
}

fn ports(site: &Site<'_>) -> Vec<Name> {
    let listeners = site.objects().plain(ObjectType::Listener);
    let ports = listeners.filter(|(name, ..)| !name.starts_with("SYSTEM.DEFAULT."));
    let ports = ports.map(|(_, it, _)| it.get("PORT").map_or(DEFAULT_PORT, |port| &port.value));
    let advertised = own_endpoints(site).map(|(_, port)| port);
    ports.chain(advertised).map(Name::from).collect()
}

/// A host may go by its first label alone.
fn is_same_host(ours: &str, theirs: &str) -> bool {
    let is_short = |short: &str, long: &str| {
        let first = long.split('.').next();
        first.is_some_and(|first| first.eq_ignore_ascii_case(short))
    };
    !ours.is_empty()
        && (ours.eq_ignore_ascii_case(theirs) || is_short(ours, theirs) || is_short(theirs, ours))
}
