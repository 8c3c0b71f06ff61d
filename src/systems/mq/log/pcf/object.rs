//! One whole JSON event to its fields.

use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{Fields, Form, Key, Message};

pub(super) fn parse(line: usize, text: &str) -> Option<Message> {
    let mut message = Message::at(line, Form::Event);
    let filler = Filler {
        fields: &mut message.header,
        calls: Some(&mut message.calls),
        key: None,
    };
    filler
        .deserialize(&mut serde_json::Deserializer::from_str(text))
        .ok()?;
    if !message.calls.is_empty() {
        message.form = Form::Trace;
    }
    Some(message)
}

/// Puts a value where its key says, without building a tree.
struct Filler<'m> {
    fields: &'m mut Fields,
    /// `None` within a call.
    calls: Option<&'m mut Vec<Fields>>,
    key: Option<Key>,
}

/// What a key means where it stands.
enum Role {
    Field(Option<Key>),
    /// The number of a constant or of options, which counts before their names.
    Number,
}

struct Label {
    within: Option<Key>,
}

impl<'de> DeserializeSeed<'de> for Label {
    type Value = Role;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Role, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Label {
    type Value = Role;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E>(self, label: &str) -> Result<Role, E> {
        Ok(match (self.within, label) {
            // The rest of it describes the event queue.
            (Some(Key::Source), _) => Role::Field(self.within.filter(|_| label == "queueMgr")),
            (Some(_), "value" | "options") => Role::Number,
            (Some(_), _) => Role::Field(self.within),
            (None, _) => Role::Field(Key::of(label)),
        })
    }
}

impl<'de> DeserializeSeed<'de> for Filler<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl Filler<'_> {
    fn for_key(&mut self, key: Option<Key>) -> Filler<'_> {
        Filler {
            fields: self.fields,
            calls: self.calls.as_deref_mut(),
            key,
        }
    }
}

impl<'de> Visitor<'de> for Filler<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a part of an event")
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.key
            .into_iter()
            .for_each(|key| self.fields.append(key, value));
        Ok(())
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<(), E> {
        self.visit_str(&compact_str::ToCompactString::to_compact_string(&value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<(), E> {
        self.visit_str(&compact_str::ToCompactString::to_compact_string(&value))
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        let (Some(Key::Call), Some(calls)) = (self.key, &mut self.calls) else {
            while items.next_element_seed(self.for_key(self.key))?.is_some() {}
            return Ok(());
        };
        loop {
            let mut call = Fields::at(self.fields.line);
            let filler = Filler {
                fields: &mut call,
                calls: None,
                key: None,
            };
            match items.next_element_seed(filler)? {
                Some(()) => calls.push(call),
                None => return Ok(()),
            }
        }
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some(role) = map.next_key_seed(Label { within: self.key })? {
            let key = match role {
                Role::Field(key) => key,
                Role::Number => self.key.inspect(|key| self.fields.remove(*key)),
            };
            if key.is_some_and(|key| self.fields.has(key)) {
                map.next_value::<IgnoredAny>()?;
            } else {
                map.next_value_seed(self.for_key(key))?;
            }
        }
        Ok(())
    }
}
