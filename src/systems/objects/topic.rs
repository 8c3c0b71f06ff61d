//! Topic objects.

use super::attribute::{Attribute, Content, words};
use super::attributes::{Attributes, Slots};
use super::authority::ObjectType;
use super::inhibition::Stop;
use crate::model::Name;
use crate::source::Diagnostic;
use crate::syntax::mq::{Command, Value};

pub(crate) const ROOT: &str = "SYSTEM.BASE.TOPIC";
/// What a new topic object copies its attributes from.
pub(crate) const TEMPLATE: &str = "SYSTEM.DEFAULT.TOPIC";
pub(crate) const ADMIN: &str = "SYSTEM.ADMIN.TOPIC";
pub(super) const ADMIN_STRING: &str = "$SYS/MQ";

pub(super) const NOUN: &str = "TOPIC";
pub(super) const STRING: &str = "TOPICSTR";

pub(super) const PUB_DISABLED: Stop = Stop::new("topic object", "PUB(DISABLED)", 2051);
pub(super) const SUB_DISABLED: Stop = Stop::new("topic object", "SUB(DISABLED)", 2503);

words!(Inherited { AsParent = "ASPARENT", Enabled = "ENABLED", Disabled = "DISABLED" });
words!(Wildcard { PassThrough = "PASSTHRU", Block = "BLOCK" });

/// Every character counts, trailing blanks too.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TopicString(Name);

impl Content for TopicString {
    const MINDS_CASE: bool = true;

    fn parse(_: &str, value: &Value) -> Result<Self, Diagnostic> {
        Ok(Self(value.text.clone()))
    }

    fn text(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Topic {
    pub string: Attribute<TopicString>,
    pub(super) publishing: Attribute<Inherited>,
    pub(super) subscribing: Attribute<Inherited>,
    pub wildcard: Attribute<Wildcard>,
    pub cluster: Attribute<Name>,
}

impl Attributes for Topic {
    fn noun(&self) -> &'static str {
        NOUN
    }

    fn object_type(&self, _: &Command) -> Result<Option<ObjectType>, Diagnostic> {
        Ok(Some(ObjectType::Topic))
    }

    fn slots<'a>(&'a mut self, slots: &mut Slots<'a>) {
        slots.keep(STRING, &mut self.string);
        slots.keep("PUB", &mut self.publishing);
        slots.keep("SUB", &mut self.subscribing);
        slots.keep("WILDCARD", &mut self.wildcard);
        slots.keep("CLUSTER", &mut self.cluster);
    }

    fn stock() -> Vec<(&'static str, Self)> {
        const STREAM: &str = "SYSTEM.BROKER.ADMIN.STREAM";
        let at = |string: &str| Self {
            string: Attribute::stock(TopicString(string.into())),
            ..Self::default()
        };
        let open = |string| Self {
            publishing: Attribute::stock(Inherited::Enabled),
            subscribing: Attribute::stock(Inherited::Enabled),
            ..at(string)
        };
        vec![
            (ROOT, open("")),
            (STREAM, open(STREAM)),
            (
                ADMIN,
                Self {
                    wildcard: Attribute::stock(Wildcard::Block),
                    ..at(ADMIN_STRING)
                },
            ),
            (TEMPLATE, Self::default()),
            ("SYSTEM.BROKER.DEFAULT.STREAM", Self::default()),
            ("SYSTEM.BROKER.DEFAULT.SUBPOINT", Self::default()),
        ]
    }

    fn template(&self) -> Option<&'static str> {
        Some(TEMPLATE)
    }

    fn fixed(&self) -> Option<(&'static str, &str)> {
        Some((STRING, self.string.stated()?.text()))
    }

    fn topic_string(&self) -> Option<&str> {
        self.string.stated().map(Content::text)
    }
}
