//! Made-up connections that aim at one channel or one record, as witnesses.

use std::net::{IpAddr, Ipv4Addr};

use crate::model::{Field, Name, Pattern, Request, Run};
use crate::systems::channels::address::Address;
use crate::systems::channels::definition::{Caller, Inbound};
use crate::systems::channels::distinguished_name::DistinguishedName;
use crate::systems::channels::property::{HOST_NAME, PARTNER, PEER, PEER_ISSUER};
use crate::systems::channels::record::{RecordKey, Selector};
use crate::systems::channels::{Platform, name_pattern};
use crate::systems::objects::channel::CertificateDemand;

/// From a block that is set aside for documentation, so that no real rule names it.
const STRANGE_ADDRESS: IpAddr = IpAddr::V4(Ipv4Addr::new(203, 0, 113, 99));
const STRANGER: &str = "anyone";
/// These bounds keep the work for one record constant.
const MOST_CHANNELS: usize = 200;
const MOST_USERS: usize = 4;
/// How many of the channels under one profile are tried for a witness.
pub(super) const CHANNELS_TRIED: usize = 12;

pub(super) struct Callers<'m> {
    /// In order of name.
    pub channels: Vec<Inbound<'m>>,
    assumes_undefined: bool,
    /// A stranger, and some users, each with a group or none, who hold a right on the queue manager.
    users: Vec<(Name, Option<Name>)>,
}

impl<'m> Callers<'m> {
    pub fn new<P: Platform>(platform: &'m P) -> Self {
        let all = platform.objects().channels.all().into_iter();
        let channels = all.filter_map(|(name, object)| {
            let definition = object.known()?.as_ref()?;
            let caller = Caller::of(definition);
            matches!(caller, Caller::Client | Caller::QueueManager)
                .then(|| Inbound::new(name, Some(definition), caller == Caller::Client))
        });
        let rights = platform.connect_rights();
        let granted = rights.iter().filter(|right| right.rule.is_some());
        let holders = granted.filter_map(|right| match right.tests.first()? {
            (_, Pattern::Exact(user)) if user != P::LISTENER => Some((user.clone(), None)),
            (_, Pattern::Member(group)) if group.name != P::LISTENER => {
                Some((STRANGER.into(), Some(group.name.clone())))
            }
            _ => None,
        });
        let mut users = vec![(STRANGER.into(), None)];
        users.extend(holders.take(MOST_USERS));
        Self {
            channels: channels.collect(),
            assumes_undefined: platform.channels().assumes_undefined,
            users,
        }
    }

    /// The channels that a profile fits, and whether these are all that the files define.
    pub fn under(&self, profile: &str) -> (Vec<Inbound<'m>>, bool) {
        let (pattern, all) = (name_pattern::compile(profile), &self.channels);
        let first = all.partition_point(|channel| *channel.name < *pattern.prefix());
        let is_near = |channel: &&Inbound<'_>| channel.name.starts_with(pattern.prefix());
        let near = all.iter().skip(first).take_while(is_near);
        let mut found: Vec<_> = near.take(MOST_CHANNELS).cloned().collect();
        let is_whole = found.len() < MOST_CHANNELS;
        found.retain(|channel| pattern.matches_text(Field::Name, &channel.name));
        if self.assumes_undefined && (found.is_empty() || profile.contains('*')) {
            found.insert(0, Inbound::new(&name_pattern::example(profile), None, true));
        }
        (found, is_whole)
    }

    /// The first few of the channels that a profile fits, and that are `wanted`.
    pub fn tried<F: FnMut(&Inbound<'m>) -> bool>(
        &self,
        profile: &str,
        wanted: F,
    ) -> impl Iterator<Item = Inbound<'m>> + use<'m, F> {
        let (channels, _) = self.under(profile);
        channels.into_iter().filter(wanted).take(CHANNELS_TRIED)
    }

    /// A connection that `key` is written for, over each of a few channels where it can match.
    pub fn matching(&self, key: &RecordKey) -> impl Iterator<Item = Request> {
        let channels = self.tried(&key.profile, |channel| channel.can_match(key));
        channels.map(|channel| channel.caller_for(key))
    }

    /// Whether the files give anybody a right on the queue manager.
    pub fn has_users(&self) -> bool {
        self.users.len() > 1
    }

    /// The same user's connection, as it is and in each of a few groups.
    pub fn in_each_group(&self, request: &Request) -> impl Iterator<Item = Request> {
        let groups = self.users.iter().filter_map(|(_, group)| group.as_ref());
        std::iter::once(request.clone()).chain(groups.map(|group| request.clone().groups(&[group])))
    }

    /// The same connection by each of a few ordinary users, in case one of them may connect.
    pub fn by_each_user(&self, request: &Request) -> impl Iterator<Item = Request> {
        self.users.iter().map(move |(user, group)| Request {
            user: user.clone(),
            groups: group.clone().map(|group| vec![group]),
            ..request.clone()
        })
    }
}

impl Inbound<'_> {
    /// Whether connections to this channel have what `key` selects by.
    pub fn can_match(&self, key: &RecordKey) -> bool {
        match key.selector {
            Selector::None => true,
            Selector::ClientUser(_) => self.is_client,
            Selector::Partner(_) => !self.is_client,
            Selector::Certificate { .. } => self.tls(&mut Run::quiet()).is_some(),
        }
    }

    fn filter(&self) -> Option<DistinguishedName> {
        DistinguishedName::pattern(self.definition?.peer.text()).ok()
    }

    /// A connection that brings no password, and a certificate only if the channel insists.
    pub fn stranger(&self) -> Request {
        self.asserting(STRANGER)
    }

    /// The same, by a client that says that it is `user`.
    pub fn asserting(&self, user: &str) -> Request {
        let mut request =
            Request::new(user, "connect", "channel", &self.name).host(STRANGE_ADDRESS);
        if !self.is_client {
            request.set_prop(PARTNER, "ANY.QMGR");
        }
        if let Some(channel) = self.tls(&mut Run::quiet()) {
            let demand = &channel.certificate_demand;
            if let Some(filter) = self.filter() {
                request.set_prop(PEER, &filter.example(None));
            } else if demand.is_surely(CertificateDemand::Required) {
                request.set_prop(PEER, "CN=anyone");
            }
        }
        request
    }

    /// A connection that `key` is written for.
    pub fn caller_for(&self, key: &RecordKey) -> Request {
        let mut request = self.stranger();
        match &key.selector {
            Selector::None => {}
            Selector::ClientUser(user) => request.user = user.clone(),
            Selector::Partner(name) => request.set_prop(PARTNER, &name_pattern::example(name)),
            Selector::Certificate { subject, issuer } => {
                request.set_prop(PEER, &subject.example(self.filter().as_ref()));
                if let Some(issuer) = issuer {
                    request.set_prop(PEER_ISSUER, &issuer.example(None));
                }
            }
        }
        match &key.address {
            Some(Address::HostName(name)) => request.set_prop(HOST_NAME, &name.replace('*', "any")),
            Some(address) => request.host = address.example().or(request.host),
            None => {}
        }
        request
    }
}
