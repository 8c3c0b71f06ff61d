//! All attributes of an object as its commands give them, so that it can be defined elsewhere.

use super::unmodelled::COMMAND_LINES;
use crate::model::Name;
use crate::source::mask_secrets;
use crate::syntax::mq::{Command, Parameter, Value, mqsc_value};

/// They say how a command is carried out, and nothing of its object.
const OF_THE_COMMAND: [&str; 4] = ["REPLACE", "NOREPLACE", "FORCE", "IGNSTATE"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Spelt {
    /// As MQSC takes it: `MAXDEPTH(5000)`.
    Plain(String),
    Password,
    /// A command line, which may hold a password in any form.
    Program,
    /// The files do not give its value.
    Unknown,
}

/// By keyword, in the order in which they were last given.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spelling(Vec<(Name, Spelt)>);

impl Spelling {
    pub(super) fn of(command: &Command) -> Self {
        let parameters = command.parameters.iter();
        let given = parameters.filter(|it| !OF_THE_COMMAND.contains(&it.keyword.as_str()));
        let unknown = command.unknown_words.iter();
        let unknown = unknown.map(|word| (word.text.clone(), Spelt::Unknown));
        Self(given.map(spell).chain(unknown).collect())
    }

    /// `base`, with these in place of its own.
    pub(super) fn onto(&self, base: &Self) -> Self {
        let is_left = |(keyword, _): &&(Name, Spelt)| self.0.iter().all(|new| new.0 != keyword);
        let all = base.0.iter().filter(is_left).chain(&self.0);
        Self(all.cloned().collect())
    }

    /// For an object whose model the files define, and which has taken that model's attributes.
    pub(super) fn without_like(&self) -> Self {
        let others = self.0.iter().filter(|(keyword, _)| keyword != "LIKE");
        Self(others.cloned().collect())
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, &Spelt)> {
        (self.0.iter()).map(|(keyword, spelt)| (keyword.as_str(), spelt))
    }
}

fn spell(parameter: &Parameter) -> (Name, Spelt) {
    let Parameter {
        keyword, values, ..
    } = parameter;
    if values.is_empty() {
        // `SHARE` and `NOSHARE` are one attribute.
        let attribute = keyword.strip_prefix("NO").unwrap_or(keyword);
        return (attribute.into(), Spelt::Plain(keyword.to_string()));
    }
    let text = Vec::from_iter(values.iter().map(value)).join(",");
    let text = format!("{keyword}({text})");
    let spelt = if values.iter().all(|value| value.text.trim().is_empty()) {
        Spelt::Plain(text)
    } else if mask_secrets(&text).is_some() {
        Spelt::Password
    } else if values.iter().any(|value| value.hole.is_some()) {
        Spelt::Unknown
    } else if COMMAND_LINES.contains(&keyword.as_str()) {
        Spelt::Program
    } else {
        Spelt::Plain(text)
    };
    (keyword.clone(), spelt)
}

fn value(value: &Value) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || "._/%-".contains(c);
    match !value.quoted && !value.text.is_empty() && value.text.chars().all(is_bare) {
        true => value.text.to_string(),
        false => mqsc_value(&value.text),
    }
}
