//! Made-up connections that aim at one channel or one record, as witnesses for lint.

use std::net::{IpAddr, Ipv4Addr};

use super::address::Address;
use super::definition::Caller;
use super::definition::Definition;
use super::distinguished_name::{DistinguishedName, ISSUER, SUBJECT};
use super::name_pattern;
use super::record::{RecordKey, Selector};
use crate::model::{Field, Name, Pattern, Request, Value};
use crate::systems::mq::Mq;
use crate::systems::objects::channel::CertificateDemand;

/// From a block that is set aside for documentation, so that no real rule names it.
const STRANGE_ADDRESS: IpAddr = IpAddr::V4(Ipv4Addr::new(203, 0, 113, 99));
/// These bounds keep the work for one record constant.
const MOST_CHANNELS: usize = 200;
const MOST_USERS: usize = 4;

/// A channel that can be started from outside.
#[derive(Clone)]
pub(crate) struct Inbound<'m> {
    pub name: Name,
    /// `None` if it is only assumed to exist.
    pub definition: Option<&'m Definition>,
    pub is_client: bool,
}

pub(crate) struct Callers<'m> {
    mq: &'m Mq,
    /// In order of name.
    pub channels: Vec<Inbound<'m>>,
    /// Some users, each with a group or none, who hold a right on the queue manager.
    users: Vec<(Name, Option<Name>)>,
}

impl<'m> Callers<'m> {
    pub fn new(mq: &'m Mq) -> Self {
        let all = mq.objects.channels.all().into_iter();
        let channels = all.filter_map(|(name, object)| {
            let definition = object.known()?.as_ref()?;
            let caller = Caller::of(definition);
            matches!(caller, Caller::Client | Caller::QueueManager).then(|| Inbound {
                name: name.clone(),
                definition: Some(definition),
                is_client: caller == Caller::Client,
            })
        });
        let rights = super::regions::connect_rights(mq);
        let holders = rights.iter().filter(|right| right.rule.is_some());
        let users = holders.filter_map(|right| match right.tests.first() {
            Some((_, Pattern::Exact(user))) => Some((user.clone(), None)),
            Some((_, Pattern::Member(group))) => Some(("anyone".into(), Some(group.name.clone()))),
            _ => None,
        });
        let is_ordinary =
            |(user, group): &(Name, Option<Name>)| group.as_ref().unwrap_or(user) != "mqm";
        let users = users.filter(is_ordinary).take(MOST_USERS);
        Self {
            mq,
            channels: channels.collect(),
            users: std::iter::once(("anyone".into(), None))
                .chain(users)
                .collect(),
        }
    }

    /// The channels that a profile fits, and whether these are all that the files define.
    pub fn under(&self, profile: &str) -> (Vec<Inbound<'m>>, bool) {
        let pattern = name_pattern::compile(profile);
        let first = self
            .channels
            .partition_point(|own| *own.name < *pattern.prefix());
        let near = self
            .channels
            .iter()
            .skip(first)
            .take_while(|own| own.name.starts_with(pattern.prefix()));
        let near: Vec<_> = near.take(MOST_CHANNELS).collect();
        let is_whole = near.len() < MOST_CHANNELS;
        let fits = |own: &&Inbound<'_>| {
            pattern.matches(Field::Name, &[(Field::Name, Value::Text(&own.name))]) == Some(true)
        };
        let mut found: Vec<_> = near.into_iter().filter(fits).cloned().collect();
        if self.mq.assumes_undefined_channels() && (found.is_empty() || profile.contains('*')) {
            let name = name_pattern::example(profile).into();
            found.insert(
                0,
                Inbound {
                    name,
                    definition: None,
                    is_client: true,
                },
            );
        }
        (found, is_whole)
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
            Selector::Certificate { .. } => self.has_tls(),
        }
    }

    fn has_tls(&self) -> bool {
        self.definition
            .is_some_and(|own| !own.cipher.text().is_empty())
    }

    fn filter(&self) -> Option<DistinguishedName> {
        DistinguishedName::pattern(self.definition?.peer.text()).ok()
    }

    /// A connection that brings no password, and a certificate only if the channel insists.
    pub fn stranger(&self) -> Request {
        let mut request =
            Request::new("anyone", "connect", "channel", &self.name).host(STRANGE_ADDRESS);
        if !self.is_client {
            request.set_prop("qmname", "ANY.QMGR");
        }
        let insists = self.definition.is_some_and(|own| {
            own.certificate_demand
                .is_surely(CertificateDemand::Required)
        });
        let subject = self.filter().map(|filter| filter.example(None));
        if let Some(subject) = subject
            .or_else(|| insists.then(|| "CN=anyone".into()))
            .filter(|_| self.has_tls())
        {
            request.set_prop(SUBJECT.property, &subject);
        }
        request
    }

    /// A connection that `key` is written for.
    pub fn caller_for(&self, key: &RecordKey) -> Request {
        let mut request = self.stranger();
        match &key.selector {
            Selector::None => {}
            Selector::ClientUser(user) => request.user = user.clone(),
            Selector::Partner(name) => request.set_prop("qmname", &name_pattern::example(name)),
            Selector::Certificate { subject, issuer } => {
                request.set_prop(SUBJECT.property, &subject.example(self.filter().as_ref()));
                if let Some(issuer) = issuer {
                    request.set_prop(ISSUER.property, &issuer.example(None));
                }
            }
        }
        match &key.address {
            Some(Address::HostName(name)) => {
                request.set_prop("hostname", &name.replace('*', "any"))
            }
            Some(address) => request.host = address.example().or(request.host),
            None => {}
        }
        request
    }
}
