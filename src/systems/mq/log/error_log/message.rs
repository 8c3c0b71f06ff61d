//! The id, the inserts and the text of one message, in any of the log's forms.

use std::borrow::Cow;

use jiff::civil::DateTime;

use super::quotes::quoted;
use crate::broker::log::fields::{after, around, before, bracketed, filled, moment};

/// `AMQ8077` of `AMQ8077W:`.
pub(super) fn id_at(text: &str) -> Option<&str> {
    let (id, rest) = text.split_at_checked(7)?;
    let rest = rest.strip_prefix(['I', 'W', 'E', 'S', 'T']).unwrap_or(rest);
    (id.bytes().skip(3).all(|byte| byte.is_ascii_digit()) && rest.trim_start().starts_with(':'))
        .then_some(id)
}

pub(super) struct Fields<'a> {
    pub whole: &'a str,
    /// From the id on, or the `message` of the JSON form.
    pub text: Cow<'a, str>,
}

pub(super) fn json_string(object: &str, key: &str) -> Option<String> {
    let mut found = around(object, key).filter(|(before, _)| before.ends_with('"'));
    let rest = found.find_map(|(_, rest)| rest.strip_prefix('"'))?;
    let value = rest.trim_start().strip_prefix(':')?;
    let mut values = serde_json::Deserializer::from_str(value).into_iter();
    values.next()?.ok()
}

impl<'a> Fields<'a> {
    pub fn new(whole: &'a str) -> Self {
        let id = whole
            .match_indices("AMQ")
            .find_map(|(at, _)| whole.get(at..).filter(|rest| id_at(rest).is_some()));
        let message = json_string(whole, "message").map(Cow::Owned);
        Self {
            whole,
            text: message.unwrap_or(id.unwrap_or(whole).into()),
        }
    }

    pub fn field(&self, key: &str, json_key: &str) -> Option<String> {
        // A ticket may have lost the closing bracket.
        let next = [" CommentInsert", " ArithInsert", " AMQ"];
        let value = bracketed(self.whole, key).map(|value| next.into_iter().fold(value, before));
        filled(value)
            .or_else(|| filled(json_string(self.whole, json_key).as_deref().map(str::trim)))
    }

    pub fn insert(&self, number: usize) -> Option<String> {
        let json_key = format!("ibm_commentInsert{number}");
        self.field(&format!("CommentInsert{number}"), &json_key)
    }

    pub fn value(&self, number: usize) -> Option<String> {
        self.insert(number)
            .or_else(|| filled(quoted(&self.text).nth(number - 1)))
    }

    pub fn qmgr(&self) -> Option<String> {
        self.field("QMgr", "ibm_serverName")
    }

    pub fn time(&self) -> Option<DateTime> {
        moment(&[&self.field("Time", "ibm_datetime")?])
    }

    /// The process and the thread that wrote it.
    pub fn thread(&self) -> Option<String> {
        let in_json = |key| json_string(self.whole, key);
        filled(bracketed(self.whole, "Process")).or_else(|| {
            Some(format!(
                "{}.{}",
                in_json("ibm_processId")?,
                in_json("ibm_threadId")?
            ))
        })
    }

    /// Whether it has this id as an insert, or in quotes.
    pub fn names(&self, user: &str) -> bool {
        (1..=3).any(|at| self.insert(at).as_deref() == Some(user))
            || quoted(&self.text).any(|quoted| quoted == user)
    }

    /// Of an AMQ9557, the id whose password was sent.
    pub fn login(&self) -> Option<String> {
        let told = || filled(quoted(after(&self.text, "in the MQCSP block was")?).next());
        self.insert(2).or_else(told)
    }
}
