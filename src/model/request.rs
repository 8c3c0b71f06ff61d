use std::net::IpAddr;

use jiff::civil::Date;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::Name;
use crate::source::closest;

/// One question: may this user do this to that object?
///
/// Actions, types and properties are the words of the system that is asked, as on the command line.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct Request {
    /// Empty for "a member of these groups".
    pub(crate) user: Name,
    /// `None` if nobody said; an empty list says that there are none.
    pub(crate) groups: Option<Vec<Name>>,
    pub(crate) uid: Option<Name>,
    pub(crate) host: Option<IpAddr>,
    pub(crate) date: Option<Date>,
    pub(crate) channel: Option<Name>,
    /// The member of an estate that is asked about. The property `qmgr` is another thing: a name in an open.
    pub(crate) qmgr: Option<Name>,
    /// The member that the user is connected to, for `reach` and `administer`.
    pub(crate) from: Option<Name>,
    pub(crate) action: Name,
    pub(crate) object_type: Name,
    pub(crate) name: Name,
    pub(crate) props: Vec<(Name, Name)>,
}

impl Request {
    /// Asks whether `user` may do `action` to the object of this type and name.
    pub fn new(user: &str, action: &str, object_type: &str, name: &str) -> Self {
        Self {
            user: user.into(),
            action: action.into(),
            object_type: object_type.into(),
            name: name.into(),
            ..Self::default()
        }
    }

    /// States all of the user's groups. Without this, a verdict that rests on them is unknown.
    #[must_use]
    pub fn groups(mut self, groups: &[&str]) -> Self {
        self.groups = Some(groups.iter().copied().map(Name::from).collect());
        self
    }

    /// States the address that the client connects from.
    #[must_use]
    pub fn host(mut self, host: IpAddr) -> Self {
        self.host = Some(host);
        self
    }

    /// States the ACF2 UID string, if it is not the logonid.
    #[must_use]
    pub fn uid(mut self, uid: &str) -> Self {
        self.uid = Some(uid.into());
        self
    }

    /// Admits the client on this MQ channel first, and asks about the id that it runs as.
    #[must_use]
    pub fn channel(mut self, channel: &str) -> Self {
        self.channel = Some(channel.into());
        self
    }

    /// Sets a property, such as Qpid's `routingkey`.
    #[must_use]
    pub fn property(mut self, key: &str, value: &str) -> Self {
        self.set_prop(key, value);
        self
    }

    /// An empty name states that the user has no groups.
    pub(crate) fn add_group(&mut self, group: &str) {
        let groups = self.groups.get_or_insert_default();
        groups.extend((!group.is_empty()).then(|| Name::from(group)));
    }

    pub(crate) fn prop(&self, key: &str) -> Option<&str> {
        let found = self.props.iter().find(|(name, _)| name == key);
        found.map(|(_, value)| value.as_str())
    }

    pub(crate) fn set_prop(&mut self, key: &str, value: &str) {
        match self.props.iter_mut().find(|(name, _)| name == key) {
            Some((_, old)) => *old = value.into(),
            None => self.props.push((key.into(), value.into())),
        }
    }

    /// The same request without this property, if it has that.
    pub(crate) fn without(&self, key: &str) -> Option<Self> {
        self.prop(key)?;
        let mut rest = self.clone();
        rest.props.retain(|(name, _)| name != key);
        Some(rest)
    }

    pub(crate) fn named(self, name: &str) -> Self {
        let name = name.into();
        Self { name, ..self }
    }

    /// The same asker, with another question.
    pub(crate) fn asking(&self, action: &str, object_type: &str, name: &str) -> Self {
        Self {
            action: action.into(),
            object_type: object_type.into(),
            name: name.into(),
            props: Vec::new(),
            ..self.clone()
        }
    }

    /// The user, the UID string and each group.
    pub(crate) fn ids(&self) -> impl Iterator<Item = &Name> {
        self.groups
            .iter()
            .flatten()
            .chain(&self.uid)
            .chain([&self.user])
    }

    /// The asker, as the subject of a sentence.
    pub(crate) fn who(&self) -> String {
        match (&self.groups, &self.uid) {
            _ if !self.user.is_empty() => self.user.to_string(),
            (Some(groups), _) if !groups.is_empty() => {
                let mut groups = groups.clone();
                groups.dedup();
                format!("a member of {}", groups.join(" and "))
            }
            (_, Some(uid)) => format!("UID {uid}"),
            (Some(_), None) => "a user with no groups".to_owned(),
            (None, None) => "a caller".to_owned(),
        }
    }
}

impl Serialize for Request {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("user", self.user.as_str())?;
        if let Some(groups) = &self.groups {
            map.serialize_entry(
                "groups",
                &groups.iter().map(Name::as_str).collect::<Vec<_>>(),
            )?;
        }
        let optional = [
            ("uid", self.uid.as_ref().map(Name::to_string)),
            ("host", self.host.map(|host| host.to_string())),
            ("date", self.date.map(|date| date.to_string())),
            ("channel", self.channel.as_ref().map(Name::to_string)),
            ("qmgr", self.qmgr.as_ref().map(Name::to_string)),
            ("from", self.from.as_ref().map(Name::to_string)),
        ];
        for (key, value) in optional {
            if let Some(value) = value {
                map.serialize_entry(key, &value)?;
            }
        }
        map.serialize_entry("action", self.action.as_str())?;
        map.serialize_entry("type", self.object_type.as_str())?;
        map.serialize_entry("name", self.name.as_str())?;
        if !self.props.is_empty() {
            let pairs = self
                .props
                .iter()
                .map(|(key, value)| (key.as_str(), value.as_str()));
            map.serialize_entry(
                "props",
                &pairs.collect::<std::collections::BTreeMap<_, _>>(),
            )?;
        }
        map.end()
    }
}

/// Why a system cannot be asked this.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct RequestError(pub String);

impl RequestError {
    /// "unknown `what` `word`", with the right words.
    pub fn unknown_word(what: &str, word: &str, known: &[&str]) -> Self {
        let near = closest(word, known.iter().copied());
        let hint = near
            .map(|near| format!(" (did you mean `{near}`?)"))
            .unwrap_or_default();
        Self(format!(
            "unknown {what} `{word}`{hint}; expected one of: {}",
            known.join(", ")
        ))
    }
}
