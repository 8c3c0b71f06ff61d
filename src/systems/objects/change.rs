//! A `DEFINE`, `ALTER` or `DELETE`, checked for what is wrong in any state.

use super::definition::{Attribute, KEPT, Kept, kept_on};
use crate::model::Name;
use crate::source::{Diagnostic, Diagnostics, Span};
use crate::syntax::mq::{Command, Value, Verb};
use crate::systems::objects::{ObjectType, is_name_char};

const NOUNS: [(&str, ObjectType); 13] = [
    ("QLOCAL", ObjectType::Queue),
    ("QALIAS", ObjectType::Queue),
    ("QREMOTE", ObjectType::Queue),
    ("QMODEL", ObjectType::Queue),
    ("QMGR", ObjectType::Qmgr),
    ("TOPIC", ObjectType::Topic),
    ("CHANNEL", ObjectType::Channel),
    ("AUTHINFO", ObjectType::Authinfo),
    ("LISTENER", ObjectType::Listener),
    ("NAMELIST", ObjectType::Namelist),
    ("PROCESS", ObjectType::Process),
    ("SERVICE", ObjectType::Service),
    ("COMMINFO", ObjectType::Comminfo),
];

pub(super) struct Change<'c> {
    pub command: &'c Command,
    pub noun: &'static str,
    pub object_type: ObjectType,
    pub name: Name,
    /// The CHLTYPE or AUTHTYPE.
    pub variety: Name,
    pub attributes: Vec<(&'static str, Attribute)>,
    pub like: Option<&'c Value>,
}

/// The type of object that `noun` names. `variety` is a channel's CHLTYPE.
pub(super) fn object_type(noun: &str, variety: &str) -> Option<(&'static str, ObjectType)> {
    match NOUNS.into_iter().find(|(own, _)| *own == noun)? {
        (noun, _) if variety == "CLNTCONN" => Some((noun, ObjectType::Clntconn)),
        found => Some(found),
    }
}

impl<'c> Change<'c> {
    /// `None` for a command that is about no object of ours.
    pub fn of(
        command: &'c Command,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<Self>, Diagnostic> {
        if !matches!(command.verb, Verb::Define | Verb::Alter | Verb::Delete) {
            return Ok(None);
        }
        let mut remarks = Vec::new();
        let attributes = attributes(command, &mut remarks)?;
        let variety = variety(command, &attributes)?;
        let Some((noun, object_type)) = object_type(&command.noun, &variety) else {
            return Ok(None);
        };
        let change = Self {
            command,
            noun,
            object_type,
            name: name(command, object_type)?,
            variety,
            attributes,
            like: command.value("LIKE")?,
        };
        diagnostics.list.append(&mut remarks);
        Ok(Some(change))
    }

    pub fn replaces(&self) -> bool {
        self.command.displayed || self.command.parameter("REPLACE").is_some()
    }

    pub fn name_span(&self) -> Span {
        let name = self.command.name.as_ref();
        name.map_or(self.command.span, |name| name.span)
    }
}

fn name(command: &Command, object_type: ObjectType) -> Result<Name, Diagnostic> {
    let noun = &command.noun;
    let name = match (&command.name, object_type) {
        (Some(name), ObjectType::Qmgr) if !command.displayed => {
            return Err(Diagnostic::wrong(name.span, "`QMGR` takes no name"));
        }
        (_, ObjectType::Qmgr) => return Ok(Name::default()),
        (Some(name), _) => name,
        (None, _) => {
            let message = format!("`{noun}` needs a name in parentheses");
            return Err(Diagnostic::wrong(command.span, message));
        }
    };
    let text = name.text.trim_end();
    // MQ fills in its own inserts, such as `+QMNAME+`.
    if name.hole.is_some() || text.matches('+').nth(1).is_some() {
        return Ok(text.into());
    }
    let longest = object_type.longest_name();
    let fault = match text.chars().find(|c| !is_name_char(*c)) {
        Some(c) => format!("the name of an object cannot hold `{c}`"),
        None if text.is_empty() => "the name is blank".to_owned(),
        None if text.len() > longest => format!("this name is over {longest} characters long"),
        None => return Ok(text.into()),
    };
    let error = Diagnostic::wrong(name.span, fault);
    Err(match text.contains('$') {
        true => error.help("if it is a placeholder, fill it with `--var NAME=VALUE`"),
        false => error,
    })
}

fn variety(command: &Command, attributes: &[(&str, Attribute)]) -> Result<Name, Diagnostic> {
    let keyword = match command.noun.as_str() {
        "CHANNEL" => "CHLTYPE",
        "AUTHINFO" => "AUTHTYPE",
        _ => return Ok(Name::default()),
    };
    let table = command.value("CHLTABLE")?;
    match attributes.iter().find(|(own, _)| *own == keyword) {
        Some((_, attribute)) => Ok(attribute.text.clone()),
        None if table.is_some_and(|table| table.text == "CLNTTBL") => Ok("CLNTCONN".into()),
        None if command.verb == Verb::Delete || command.displayed => Ok(Name::default()),
        None => {
            let message = format!("this command needs `{keyword}` after the name");
            Err(Diagnostic::wrong(command.span, message))
        }
    }
}

fn attributes(
    command: &Command,
    remarks: &mut Vec<Diagnostic>,
) -> Result<Vec<(&'static str, Attribute)>, Diagnostic> {
    let attribute = |kept: &Kept, text: &str, value: &Value, span| {
        let attribute = Attribute {
            text: text.into(),
            span: Some(span),
            command: Some(command.span),
            unknown: value.hole.clone(),
        };
        (kept.keyword, attribute)
    };
    let mut attributes = Vec::new();
    for parameter in &command.parameters {
        let Some(kept) = kept_on(&command.noun, &parameter.keyword) else {
            continue;
        };
        let value = parameter.single()?;
        let word = match kept.choices {
            [] => None,
            choices => value.choice(kept.keyword, choices)?,
        };
        let text = match kept.keyword {
            "TOPICSTR" => &value.text,
            _ => word.unwrap_or(value.text.trim_end()),
        };
        if matches!(kept.keyword, "MCAUSER" | "TOPICSTR") {
            remarks.extend(value.lost_its_case());
        }
        remarks.extend(value.not_knowable());
        attributes.push(attribute(kept, text, value, parameter.span));
    }
    // An unknown word among the parameters may set any attribute that is not named.
    if let Some(gap) = command.gaps.first() {
        let open = KEPT.iter().filter(|kept| {
            kept.nouns.contains(&command.noun.as_str()) && command.parameter(kept.keyword).is_none()
        });
        attributes.extend(open.map(|kept| attribute(kept, &gap.text, gap, gap.span)));
        remarks.extend(gap.not_knowable());
    }
    Ok(attributes)
}
