//! Subscriptions that an administrator defines.

use super::attribute::{Attribute, Content, words};
use super::attributes::{Attributes, Slots};
use super::authority::ObjectType;
use super::channel::UserId;
use super::topic::{STRING, TopicString};
use crate::model::Name;
use crate::source::Diagnostic;
use crate::syntax::mq::Command;

pub(super) const NOUN: &str = "SUB";
pub(super) const TEMPLATE: &str = "SYSTEM.DEFAULT.SUB";

words!(DestinationClass { Provided = "PROVIDED", Managed = "MANAGED" });
words!(
    /// Which characters of its topic string are wildcards: `#` and `+`, or `*` and `?`.
    WildcardSchema { Levels = "TOPIC", Characters = "CHAR" }
);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Subscription {
    pub(super) topic_object: Attribute<Name>,
    /// It continues the string of the object.
    pub(super) topic_string: Attribute<TopicString>,
    pub(super) schema: Attribute<WildcardSchema>,
    pub destination_class: Attribute<DestinationClass>,
    pub destination: Attribute<Name>,
    pub destination_qmgr: Attribute<Name>,
    /// The id that its messages carry.
    pub user: Attribute<UserId>,
}

impl Attributes for Subscription {
    fn noun(&self) -> &'static str {
        NOUN
    }

    fn object_type(&self, _: &Command) -> Result<Option<ObjectType>, Diagnostic> {
        Ok(None)
    }

    fn slots<'a>(&'a mut self, slots: &mut Slots<'a>) {
        slots.keep("TOPICOBJ", &mut self.topic_object);
        slots.keep(STRING, &mut self.topic_string);
        slots.keep("WSCHEMA", &mut self.schema);
        slots.keep("DESTCLAS", &mut self.destination_class);
        slots.keep("DEST", &mut self.destination);
        slots.keep("DESTQMGR", &mut self.destination_qmgr);
        slots.keep("SUBUSER", &mut self.user);
    }

    fn stock() -> Vec<(&'static str, Self)> {
        vec![(TEMPLATE, Self::default())]
    }

    fn template(&self) -> Option<&'static str> {
        Some(TEMPLATE)
    }

    fn fixed(&self) -> Option<(&'static str, &str)> {
        Some((STRING, self.topic_string.stated()?.text()))
    }
}
