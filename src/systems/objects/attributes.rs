//! What every type of object has in common: a list of keywords, and the attribute that each sets.

use smallvec::SmallVec;

use super::attribute::{Origin, Slot};
use super::authority::ObjectType;
use super::setting::Setting;
use crate::source::Diagnostic;
use crate::syntax::mq::{Command, Verb};

/// Each modelled keyword of an object, with its attribute.
#[derive(Default)]
pub(super) struct Slots<'a>(SmallVec<[(&'static str, &'a mut dyn Slot); 8]>);

impl<'a> Slots<'a> {
    pub fn keep(&mut self, keyword: &'static str, attribute: &'a mut dyn Slot) {
        self.0.push((keyword, attribute));
    }

    pub fn settings(&self) -> impl Iterator<Item = Setting> {
        self.0.iter().map(|(keyword, slot)| slot.setting(keyword))
    }

    #[cfg(test)]
    pub fn keywords(&self) -> Vec<&'static str> {
        self.0.iter().map(|(keyword, _)| *keyword).collect()
    }
}

/// The attributes of one type of object. Only those that are modelled are here.
pub(super) trait Attributes: Clone + PartialEq {
    /// The noun of the commands that define it.
    fn noun(&self) -> &'static str;

    /// The type of the object that `command` is about, where these are the attributes that it gives.
    /// `None` for a subscription, which has no authority records.
    fn object_type(&self, command: &Command) -> Result<Option<ObjectType>, Diagnostic>;

    /// Lists the keywords that are modelled.
    fn slots<'a>(&'a mut self, slots: &mut Slots<'a>);

    /// The objects that a new queue manager has, by name.
    fn stock() -> Vec<(&'static str, Self)> {
        Vec::new()
    }

    /// The object that a `DEFINE` of these attributes copies, unless it says `LIKE`.
    fn template(&self) -> Option<&'static str> {
        None
    }

    /// The keyword that no command can change, and its value if that was stated.
    fn fixed(&self) -> Option<(&'static str, &str)> {
        None
    }

    /// The topic string, which no two objects may share.
    fn topic_string(&self) -> Option<&str> {
        None
    }

    /// Whether a faulty value of this keyword leaves it unknown, and the rest of the command stands.
    fn tolerates(_keyword: &str) -> bool {
        false
    }

    /// Sets what the command names, and gives what there is to remark on the values.
    fn read(&mut self, command: &Command) -> Result<Vec<Diagnostic>, Diagnostic> {
        let given = |parameter| Origin::Given {
            parameter,
            command: command.span,
        };
        let (mut slots, mut remarks) = (Slots::default(), Vec::new());
        self.slots(&mut slots);
        let Slots(mut slots) = slots;
        for parameter in &command.parameters {
            let Some((keyword, slot)) = slots
                .iter_mut()
                .find(|(keyword, _)| parameter.keyword == *keyword)
            else {
                continue;
            };
            let origin = given(parameter.span);
            let set = |value| slot.set(keyword, value, origin).map(|()| value);
            let value = match parameter.single().and_then(set) {
                Err(_) if Self::tolerates(keyword) => {
                    slot.blur(keyword, origin);
                    continue;
                }
                other => other?,
            };
            if slot.minds_case() {
                remarks.extend(value.lost_its_case());
            }
            remarks.extend(value.not_knowable());
        }
        // An unknown word among the parameters may set any attribute that is not named.
        if let Some(unknown_word) = command.unknown_words.first() {
            for (keyword, slot) in slots {
                if command.parameter(keyword).is_none() {
                    slot.set(keyword, unknown_word, given(unknown_word.span))?;
                }
            }
            remarks.extend(unknown_word.not_knowable());
        }
        Ok(remarks)
    }
}

/// Refuses a command that does not say which variety of its noun it is about, although it must.
pub(super) fn require(command: &Command, keyword: &str) -> Result<(), Diagnostic> {
    let may_say = command.parameter(keyword).is_some() || !command.unknown_words.is_empty();
    if may_say || command.verb == Verb::Delete || command.displayed {
        return Ok(());
    }
    Err(Diagnostic::wrong(
        command.span,
        format!("this command needs `{keyword}` after the name"),
    ))
}

/// An object of which only the name matters, such as a listener.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Plain(pub &'static str, pub ObjectType);

impl Attributes for Plain {
    fn noun(&self) -> &'static str {
        self.0
    }

    fn object_type(&self, _: &Command) -> Result<Option<ObjectType>, Diagnostic> {
        Ok(Some(self.1))
    }

    fn slots<'a>(&'a mut self, _: &mut Slots<'a>) {}
}
