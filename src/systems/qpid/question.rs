//! A request as the broker would put it to its ACL.

use std::cell::OnceCell;

use super::lookup::{self, Lookup};
use super::options::Options;
use super::patterns::{self, REWRITTEN_KEY, ROUTING_KEY};
use crate::model::{Field, Key, Name, Request, Value};

pub(super) struct Question<'a> {
    pub request: &'a Request,
    pub lookup: &'static Lookup,
    options: &'a Options,
    /// An AMQP 0-10 query has no list of properties, and then a rule's are not looked at.
    pub skips_properties: bool,
    rewritten_key: OnceCell<String>,
}

impl<'a> Question<'a> {
    pub fn new(request: &'a Request, lookup: &'static Lookup, options: &'a Options) -> Self {
        let is_bare = || !request.props.iter().any(|(key, _)| lookup.presents(key));
        Self {
            request,
            lookup,
            options,
            skips_properties: lookup.may_be_bare() && !options.is_amqp_1_0 && is_bare(),
            rewritten_key: OnceCell::new(),
        }
    }

    /// The value that the broker fills in where a client that declares or deletes gives none.
    pub fn default_of(&self, property: &str) -> Option<&'a str> {
        if !self.lookup.has_defaults() {
            return None;
        }
        let is_set = |flag| self.request.prop(flag) == Some("true");
        match property {
            "maxqueuesize" => Some(&self.options.default_queue_limit),
            _ if !lookup::prerequisite(property).is_none_or(is_set) => None,
            _ => lookup::fixed_default(property),
        }
    }

    /// What the request gives, or else the default.
    pub fn text(&self, property: &str) -> Option<&'a str> {
        match self.request.prop(property) {
            None => self.default_of(property),
            given => given,
        }
    }

    /// A number of the request. The inner `None` is text that is no number.
    pub fn number(&self, property: &str) -> Option<Option<u64>> {
        let Some(text) = self.request.prop(property) else {
            return self.default_of(property).map(|text| text.parse().ok());
        };
        Some(match text.parse().ok() {
            Some(0) if self.lookup.zero_is_unlimited(property) => Some(u64::MAX),
            number => number,
        })
    }

    /// A published key that spells a keyword makes the broker skip every rule about keys.
    pub fn hides_key(&self, key: &str) -> bool {
        self.lookup.action == "publish" && patterns::has_keyword(key)
    }

    fn property(&self, property: &str) -> Value<'_> {
        if self.skips_properties {
            return Value::Unchecked;
        }
        if lookup::is_number(property) {
            let number = self.number(property);
            return number.map_or(Value::Absent, |number| Value::Number(number.unwrap_or(0)));
        }
        match self.text(property) {
            Some(key) if property == "routingkey" && self.hides_key(key) => Value::Absent,
            Some(text) => Value::Text(text),
            None if self.lookup.may_be_bare() => Value::Absent,
            // The broker always has this one, but the asker did not say what it is.
            None => Value::Unknown,
        }
    }
}

impl Key for Question<'_> {
    fn value(&self, field: Field) -> Value<'_> {
        match field {
            REWRITTEN_KEY => match self.value(ROUTING_KEY) {
                Value::Text(key) => {
                    let rewrite = || patterns::rewritten_key(key, &self.request.user);
                    Value::Text(self.rewritten_key.get_or_init(rewrite))
                }
                other => other,
            },
            Field::Property(property) => self.property(property),
            _ => self.request.value(field),
        }
    }

    fn groups(&self) -> &[Name] {
        Key::groups(self.request)
    }
}
