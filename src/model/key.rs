//! What a table is asked with.

use std::net::IpAddr;

use jiff::civil::Date;

use super::{Name, Request};

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) enum Field {
    User,
    Uid,
    Action,
    Name,
    Host,
    Date,
    /// A property of the request, or a value that a system derives from it.
    Property(&'static str),
}

impl Field {
    pub fn label(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Uid => "uid",
            Self::Action => "action",
            Self::Name => "name",
            Self::Host => "host",
            Self::Date => "date",
            Self::Property(name) => name,
        }
    }

    /// `sslpeer` for `sslpeer.CN`, which is a part of that property. Any other field is whole.
    pub fn whole(self) -> &'static str {
        let label = self.label();
        label.split_once('.').map_or(label, |(whole, _)| whole)
    }

    /// `CN` for `sslpeer.CN`.
    pub fn part(self) -> Option<&'static str> {
        self.label().split_once('.').map(|(_, part)| part)
    }

    pub fn is_subject(self) -> bool {
        matches!(self, Self::User | Self::Uid)
    }
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Value<'a> {
    Text(&'a str),
    Number(u64),
    Address(IpAddr),
    /// The request has no such field, so no pattern matches.
    Absent,
    /// The real system does not look, so every pattern matches.
    Unchecked,
    /// There is a value, but nobody gave it. A row that turns on it is a doubt.
    Unknown,
}

pub(crate) trait Key {
    fn value(&self, field: Field) -> Value<'_>;

    /// The groups that the user is in, beside those that list the user as a member.
    fn groups(&self) -> &[Name] {
        &[]
    }

    fn user(&self) -> &str {
        match self.value(Field::User) {
            Value::Text(user) => user,
            _ => "",
        }
    }
}

impl Key for Request {
    fn value(&self, field: Field) -> Value<'_> {
        match field {
            Field::User => Value::Text(&self.user),
            Field::Uid => Value::Text(self.uid.as_ref().unwrap_or(&self.user)),
            Field::Action => Value::Text(&self.action),
            Field::Name => Value::Text(&self.name),
            Field::Host => self.host.map_or(Value::Unknown, Value::Address),
            Field::Date => self
                .date
                .map_or(Value::Unknown, |day| Value::Number(date_number(day))),
            Field::Property(name) => self.prop(name).map_or(Value::Absent, Value::Text),
        }
    }

    fn groups(&self) -> &[Name] {
        self.groups.as_deref().unwrap_or_default()
    }
}

/// A key of a few fields, such as `&[(Field::Name, Value::Text(name))]`.
impl<const N: usize> Key for [(Field, Value<'_>); N] {
    fn value(&self, field: Field) -> Value<'_> {
        let found = self.iter().find(|(given, _)| *given == field);
        found.map_or(Value::Absent, |(_, value)| *value)
    }
}

/// A date as the number `yyyymmdd`, so that a period is a range.
pub(crate) fn date_number(date: Date) -> u64 {
    let number = i32::from(date.year()) * 10_000 + i32::from(date.month()) * 100;
    u64::try_from(number + i32::from(date.day())).unwrap_or(0)
}
