//! An inbound connection, as the records see it.

use std::net::IpAddr;

use super::distinguished_name::{DistinguishedName, ISSUER, SUBJECT};
use super::property::{HOST_NAME, PARTNER};
use crate::model::{Field, Key, Value};

/// What a record can test of a connection.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(super) enum Aspect {
    Channel,
    Address,
    HostName,
    ClientUser,
    Partner,
    Subject,
    Issuer,
}

impl Aspect {
    /// `field` is that of a record's test.
    pub fn of(field: Field) -> Self {
        match field {
            Field::Name => Self::Channel,
            Field::Host => Self::Address,
            Field::Property(HOST_NAME) => Self::HostName,
            Field::User => Self::ClientUser,
            Field::Property(PARTNER) => Self::Partner,
            _ if ISSUER.has(field) => Self::Issuer,
            _ => Self::Subject,
        }
    }
}

/// What the records are matched against. A field that the channel never learns stays absent.
pub(super) struct Connection<'r> {
    pub channel: &'r str,
    pub address: Value<'r>,
    pub host_name: Value<'r>,
    /// The queue manager has REVDNS(ENABLED).
    pub looks_up_names: bool,
    pub client_user: Value<'r>,
    pub partner: Value<'r>,
    pub subject: Option<DistinguishedName>,
    pub issuer: Option<DistinguishedName>,
}

impl<'r> Connection<'r> {
    /// All that the listener knows.
    pub fn new(channel: &'r str, host: Option<IpAddr>) -> Self {
        Self {
            channel,
            address: host.map_or(Value::Unknown, |host| Value::Address(host.to_canonical())),
            host_name: Value::Absent,
            looks_up_names: false,
            client_user: Value::Absent,
            partner: Value::Absent,
            subject: None,
            issuer: None,
        }
    }
}

impl Key for Connection<'_> {
    fn value(&self, field: Field) -> Value<'_> {
        match field {
            Field::Name => Value::Text(self.channel),
            Field::Host => self.address,
            Field::User => self.client_user,
            Field::Property(HOST_NAME) => self.host_name,
            Field::Property(PARTNER) => self.partner,
            Field::Property(key) => [(&self.subject, &SUBJECT), (&self.issuer, &ISSUER)]
                .into_iter()
                .find_map(|(name, side)| name.as_ref()?.value(side, key))
                .unwrap_or(Value::Absent),
            _ => Value::Absent,
        }
    }
}
