//! The topic object that a grant on one topic string, and on nothing above it, needs.

use super::Objects;
use super::authority::{ObjectType, is_name_char};
use super::topic::{ADMIN, NOUN, STRING};
use super::topics::{Node, TopicTree};
use crate::broker::fix::NoFix;
use crate::syntax::mq::mqsc_value;

pub(crate) struct TopicObject {
    pub name: String,
    /// The MQSC command that makes it, if there is none yet.
    pub definition: Option<String>,
}

/// `is_taken` tells the names that the same change defines too.
pub(crate) fn at(
    string: &str,
    tree: &TopicTree,
    objects: &Objects,
    is_taken: &dyn Fn(&str) -> bool,
) -> Result<TopicObject, NoFix> {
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
    let is_it = |node: &&Node| node.string == string || node.name == ADMIN;
    if let Some(node) = tree.path(string).find(is_it) {
        return existing(&node.name);
    }
    // One definition would end the reading of names as strings, which the other rules rest on.
    if tree.nodes().iter().any(|node| node.assumed) {
        return match ObjectType::Topic.takes_name(string) {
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
    let stem = String::from_iter(string.trim_matches('/').chars().map(spelt).take(40));
    let (mut name, mut number) = (stem.clone(), 0);
    while name.is_empty() || is_taken(&name) || objects.topics.object(&name).is_some() {
        number += 1;
        name = format!("{stem}.T{number}");
    }
    let (object, string) = (mqsc_value(&name), mqsc_value(string));
    let definition = Some(format!("DEFINE {NOUN}({object}) {STRING}({string})"));
    Ok(TopicObject { name, definition })
}
