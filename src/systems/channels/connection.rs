//! An inbound connection: as a request gives it, and as the records see it.

use std::borrow::Cow;
use std::net::IpAddr;

use super::address::Flaw;
use super::distinguished_name::{DistinguishedName, ISSUER, SUBJECT};
use super::name_pattern::is_name_char;
use super::set_chlauth::LONGEST_CHANNEL_NAME;
use crate::model::{Field, Key, Name, Request, RequestError, Value};
use crate::systems::objects::ObjectType;

/// The id whose password the client sent, and that id's groups with commas between them.
pub(super) const LOGIN: &str = "authuser";
pub(super) const LOGIN_GROUPS: &str = "authgroups";

pub(crate) const PROPERTIES: [&str; 6] = [
    LOGIN,
    LOGIN_GROUPS,
    "hostname",
    "qmname",
    "sslpeer",
    "sslcerti",
];

/// Whether the request is `connect channel NAME`.
pub(crate) fn is_connection(request: &Request) -> bool {
    request.action == "connect" && request.object_type == "channel"
}

/// The channel that the request must be admitted by, if any.
pub(crate) fn channel_of(request: &Request) -> Option<&Name> {
    let own = is_connection(request).then_some(&request.name);
    own.or(request.channel.as_ref())
}

/// The request with its action and type in normal form, if it is `connect channel`.
pub(crate) fn as_connection(request: &Request) -> Option<Cow<'_, Request>> {
    let is_one = request.action.eq_ignore_ascii_case("connect")
        && ObjectType::parse(&request.object_type) == Some(ObjectType::Channel);
    is_one.then(|| match is_connection(request) {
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
    if is_connection(&request)
        && let Some(channel) = request.channel.clone()
    {
        if !request.name.is_empty() && request.name != channel {
            let name = &request.name;
            return Err(RequestError(format!(
                "two channels are named, `{name}` and `{channel}`"
            )));
        }
        let request = request.to_mut();
        (request.name, request.channel) = (channel, None);
    }
    let Some(channel) = channel_of(&request) else {
        return match PROPERTIES
            .iter()
            .find(|key| request.prop(key).is_some_and(|value| !value.is_empty()))
        {
            Some(key) => Err(RequestError(format!(
                "`{key}` describes a connection; name its channel with `--channel`"
            ))),
            None => Ok(request),
        };
    };
    if channel.is_empty() {
        return Err(RequestError(
            "name the channel, as in `connect channel APP.SVRCONN`".into(),
        ));
    }
    if channel.len() > LONGEST_CHANNEL_NAME || !channel.chars().all(is_name_char) {
        return Err(RequestError(format!(
            "`{channel}` is no channel name, which has at most {LONGEST_CHANNEL_NAME} letters, digits, `.`, `/`, `_` or `%`"
        )));
    }
    // An empty `qmname` says that a client calls, and empty `authgroups` that there are none.
    let is_blank = |(key, value): &(Name, Name)| {
        matches!(
            key.as_str(),
            "authuser" | "hostname" | "sslpeer" | "sslcerti"
        ) && value.trim().is_empty()
    };
    if request.props.iter().any(is_blank) {
        request
            .to_mut()
            .props
            .retain(|property| !is_blank(property));
    }
    for key in [SUBJECT.property, ISSUER.property] {
        if let Some(Err(Flaw(problem, cure))) =
            request.prop(key).map(DistinguishedName::of_certificate)
        {
            return Err(RequestError(format!(
                "`{key}` is no distinguished name: {problem}; {cure}"
            )));
        }
    }
    if let Some(name) = request
        .prop("hostname")
        .filter(|name| name.contains(char::is_uppercase))
    {
        let lower = name.to_lowercase();
        request.to_mut().set_prop("hostname", &lower);
    }
    Ok(request)
}

/// The words that a channel adds to what is asked.
pub(crate) fn describe(request: &Request) -> String {
    let Some(channel) = channel_of(request) else {
        return String::new();
    };
    let from = request.host.map(|host| format!(" from {host}"));
    format!(" over channel {channel}{}", from.unwrap_or_default())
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

    pub fn take_certificate(&mut self, request: &Request) {
        let name = |key| DistinguishedName::of_certificate(request.prop(key)?).ok();
        (self.subject, self.issuer) = (name(SUBJECT.property), name(ISSUER.property));
    }
}

impl Key for Connection<'_> {
    fn value(&self, field: Field) -> Value<'_> {
        match field {
            Field::Name => Value::Text(self.channel),
            Field::Host => self.address,
            Field::User => self.client_user,
            Field::Property("hostname") => self.host_name,
            Field::Property("qmname") => self.partner,
            Field::Property(key) => [(&self.subject, &SUBJECT), (&self.issuer, &ISSUER)]
                .into_iter()
                .find_map(|(name, side)| name.as_ref()?.value(side, key))
                .unwrap_or(Value::Absent),
            _ => Value::Absent,
        }
    }
}
