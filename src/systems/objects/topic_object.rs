//! The topic object that a grant on one topic string, and on nothing above it, needs.

use crate::broker::fix::NoFix;
use crate::systems::mq::edit::spell::mqsc_value;
use crate::systems::mq::profile;
use crate::systems::objects::Objects;
use crate::systems::objects::topics::{ADMIN, TopicTree};
use crate::systems::objects::{ObjectType, is_name_char};

pub(crate) struct TopicObject {
    pub name: String,
    /// The MQSC command that makes it, if there is none yet.
    pub definition: Option<String>,
}

pub(crate) fn at(string: &str, tree: &TopicTree, objects: &Objects) -> Result<TopicObject, NoFix> {
    let existing = |name: &str| {
        Ok(TopicObject {
            name: name.to_owned(),
            definition: None,
        })
    };
    if string.is_empty() {
        let why = "only a grant on the topic root would do, and that opens every topic; use a narrower topic string";
        return Err(NoFix(why.to_owned()));
    }
    if let Some(node) = tree
        .path(string)
        .find(|node| node.string == string || node.name == ADMIN)
    {
        return existing(&node.name);
    }
    // One definition would end the reading of names as strings, which the other rules rest on.
    if tree.nodes().iter().any(|node| node.assumed) {
        return match profile::check(ObjectType::Topic, string).is_ok()
            && !profile::is_generic(string)
        {
            true => existing(string),
            false => Err(NoFix(
                "a new topic object is needed; give the `DEFINE TOPIC` commands too".to_owned(),
            )),
        };
    }
    let spelt = |c: char| match c {
        '/' => '.',
        c if is_name_char(c) && c != '%' => c.to_ascii_uppercase(),
        _ => '_',
    };
    let stem: String = string
        .trim_matches('/')
        .chars()
        .map(spelt)
        .take(40)
        .collect();
    let numbered = (1..).map(|number| format!("{stem}.T{number}"));
    let is_free =
        |name: &String| !name.is_empty() && objects.object(ObjectType::Topic, name).is_none();
    let name = [stem.clone()]
        .into_iter()
        .chain(numbered)
        .find(is_free)
        .unwrap_or_default();
    let definition = format!(
        "DEFINE TOPIC({}) TOPICSTR({})",
        mqsc_value(&name),
        mqsc_value(string)
    );
    Ok(TopicObject {
        name,
        definition: Some(definition),
    })
}
