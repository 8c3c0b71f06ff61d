//! Event and trace messages, as IBM's sample programs print them: each form to the same fields.
//!
//! The layouts are those of `amqsevta.c` and `amqsact0.c`.

pub(super) mod amqsact;
pub(super) mod amqsevt;
pub(super) mod json;
mod label;
mod object;

use jiff::civil::DateTime;

pub(super) use self::label::{Folded, Key};
use crate::broker::log::fields::moment;
use crate::model::Name;

pub(super) const NOT_AUTHORIZED: (i64, &str) = (2035, "notauthorized");

/// The fields that bear on access, of a message or of one call in it.
#[derive(Default)]
pub(super) struct Fields {
    pub line: usize,
    values: Vec<(Key, Name)>,
}

impl Fields {
    pub fn at(line: usize) -> Self {
        Self {
            line,
            values: Vec::with_capacity(12),
        }
    }

    pub fn has(&self, key: Key) -> bool {
        self.values.iter().any(|(known, _)| *known == key)
    }

    /// `None` also if it is blank.
    pub fn get(&self, key: Key) -> Option<&str> {
        let (_, value) = self.values.iter().find(|(known, _)| *known == key)?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    pub fn owned(&self, key: Key) -> Option<String> {
        self.get(key).map(str::to_owned)
    }

    /// Of `2035`, `0x00002010 [ fiq out ]` or `Not Authorized [2035]`.
    pub fn number(&self, key: Key) -> Option<i64> {
        let value = self.get(key)?;
        let first = value.split(' ').next()?;
        match first.strip_prefix("0x").or(first.strip_prefix("0X")) {
            Some(digits) if digits.len() == 8 => i64::from_str_radix(digits, 16).ok(),
            Some(_) => None,
            None => first.parse().ok().or_else(|| {
                let (_, digits) = value.strip_suffix(']')?.rsplit_once('[')?;
                digits.parse().ok()
            }),
        }
    }

    /// The name of a constant, in its one spelling.
    pub fn word(&self, key: Key) -> Folded {
        let value = self.get(key).unwrap_or_default();
        Folded::new(value.split('[').next().unwrap_or_default())
    }

    /// Whether it is this constant, by its number or else by its name.
    pub fn is(&self, key: Key, (number, word): (i64, &str)) -> bool {
        match self.number(key) {
            Some(given) => given == number,
            None => self.word(key).as_str() == word,
        }
    }

    pub fn time(&self, date: Key, time: Key) -> Option<DateTime> {
        moment(&[self.get(date)?, self.get(time)?])
    }

    /// The first value of a key stands. False if this is another.
    fn set(&mut self, key: Key, value: &str) -> bool {
        let is_new = !self.has(key);
        if is_new {
            self.values.push((key, value.trim().into()));
        }
        is_new
    }

    /// Adds to a list, or to a value that a mail has wrapped.
    fn append(&mut self, key: Key, more: &str) {
        const LONGEST: usize = 16 << 10;
        match self.values.iter_mut().find(|(known, _)| *known == key) {
            Some((_, value)) if value.is_empty() => *value = more.trim().into(),
            Some((_, value)) if value.len() < LONGEST && !more.trim().is_empty() => {
                value.extend([" ", more.trim()])
            }
            Some(_) => {}
            None => drop(self.set(key, more)),
        }
    }

    fn remove(&mut self, key: Key) {
        self.values.retain(|(known, _)| *known != key);
    }
}

#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub(super) enum Form {
    #[default]
    Event,
    Trace,
    Summary,
}

/// One event, or some calls of one connection.
#[derive(Default)]
pub(super) struct Message {
    pub form: Form,
    pub header: Fields,
    pub calls: Vec<Fields>,
    /// Some of it is missing, or it runs into another.
    pub is_cut: bool,
}

impl Message {
    /// How many calls are held, of a trace message that may be of any length.
    const MOST_CALLS: usize = 4096;

    fn at(line: usize, form: Form) -> Self {
        Self {
            form,
            header: Fields::at(line),
            ..Self::default()
        }
    }

    /// Gives the calls so far as a message of their own, if they are many.
    fn start_call(&mut self, line: usize) -> Option<Self> {
        let part = (self.calls.len() >= Self::MOST_CALLS).then(|| Self {
            form: self.form,
            header: Fields {
                line: self.header.line,
                values: self.header.values.clone(),
            },
            calls: std::mem::take(&mut self.calls),
            is_cut: false,
        });
        self.calls.push(Fields::at(line));
        part
    }

    /// Where a field of a text belongs. The order of fields is not promised, so the header may go on after a call.
    fn fields_for(&mut self, key: Key) -> &mut Fields {
        match self.calls.last_mut() {
            Some(call) if !key.is_of_connection() => call,
            _ => &mut self.header,
        }
    }
}
