//! The objects of a queue manager, as `DEFINE`, `ALTER` and `DELETE` leave them.

mod authority;
mod change;
mod definition;
pub(crate) mod lint;
mod reading;
pub(crate) mod topic_object;
pub(crate) mod topics;

use std::collections::BTreeMap;

use foldhash::HashMap;

pub(crate) use self::authority::{Authorities, ObjectType, is_name_char};
use self::change::Change;
pub(crate) use self::definition::{Attribute, Definition};
pub(crate) use self::reading::{each_command, read_mqsc};

use crate::model::{Conditions, Doubt, Name, Run, Varying};
use crate::source::{Diagnostic, Diagnostics, Kind, Span};
use crate::syntax::mq::{Command, Unknown, Verb};

/// Each independent condition can double the states of an object.
const MOST_STATES: usize = 256;

/// An object, which is `None` where it does not exist.
pub(crate) type Object = Varying<Option<Definition>>;

/// A command about an object whose name the files do not give.
#[derive(Debug)]
pub(crate) struct Unnamed {
    pub object_type: ObjectType,
    pub expression: Name,
    pub name: Unknown,
    pub span: Span,
    /// What the command would make of an object that did not exist.
    pub object: Object,
}

impl Unnamed {
    pub fn doubt(&self, name: &str) -> Doubt {
        let whether = format!("`{}` is `{name}`", self.expression);
        Doubt::new(whether, self.name.remedy(), Some(self.span))
    }
}

/// What a command came to.
pub(crate) enum Applied {
    /// It is about no object: `SET AUTHREC`, `DISPLAY`.
    NotMine,
    Done,
    /// A queue or topic is gone, and the authority records for its name go with it.
    Deleted(ObjectType, Name),
}

#[derive(Debug)]
pub(crate) struct Objects {
    objects: BTreeMap<ObjectType, HashMap<Name, Object>>,
    unnamed: Vec<Unnamed>,
    /// The types of which the files define an object.
    defined: Vec<ObjectType>,
    topics_by_string: HashMap<Name, Name>,
    /// Each `REFRESH SECURITY`, with its TYPE (empty if it has none).
    pub refreshes: Vec<(Name, Span)>,
    /// A change to CONNAUTH or an AUTHINFO that no `REFRESH SECURITY TYPE(CONNAUTH)` follows.
    pub unrefreshed: Option<Span>,
    /// In a dump an attribute that is left out has its built-in value, whatever the default object says.
    pub reading_dump: bool,
    /// The files are a part of a policy, so what they lack is no cause for a warning.
    pub is_fragment: bool,
}

/// The objects of a new queue manager.
impl Default for Objects {
    fn default() -> Self {
        let mut objects: BTreeMap<ObjectType, HashMap<Name, Object>> = BTreeMap::new();
        for (name, stock) in definition::STOCK.iter() {
            if let Some((_, object_type)) = change::object_type(stock.noun, stock.text("CHLTYPE")) {
                let object = Varying::Known(Some(stock.clone()));
                let of_type = objects.entry(object_type).or_default();
                of_type.insert((*name).into(), object);
            }
        }
        Self {
            objects,
            unnamed: Vec::new(),
            defined: Vec::new(),
            topics_by_string: HashMap::default(),
            refreshes: Vec::new(),
            unrefreshed: None,
            reading_dump: false,
            is_fragment: false,
        }
    }
}

impl Objects {
    /// The queue manager itself has the empty name.
    pub fn object(&self, object_type: ObjectType, name: &str) -> Option<&Object> {
        self.objects.get(&object_type)?.get(name)
    }

    /// The object as it is in this run, or else one with an unknown name that is supposed to be it.
    pub fn get(
        &self,
        object_type: ObjectType,
        name: &str,
        run: &mut Run<'_>,
    ) -> Option<&Definition> {
        let mut unnamed = self.unnamed(object_type).rev();
        let supposed = unnamed.find(|own| own.name.could_be(name) && run.suppose(&own.doubt(name)));
        let object = supposed.map(|own| &own.object);
        let object = object.or_else(|| self.object(object_type, name))?;
        object.get(run).as_ref()
    }

    /// The object, if it exists whatever a script's conditions.
    pub fn known(&self, object_type: ObjectType, name: &str) -> Option<&Definition> {
        self.object(object_type, name)?.known()?.as_ref()
    }

    /// Every state in which the object may exist.
    pub fn possible(
        &self,
        object_type: ObjectType,
        name: &str,
    ) -> impl Iterator<Item = &Definition> + use<'_> {
        let object = self.object(object_type, name);
        object.into_iter().flat_map(Varying::possible).flatten()
    }

    /// Stock objects too, in order of name.
    pub fn of_type(&self, object_type: ObjectType) -> Vec<(&Name, &Object)> {
        let mut all: Vec<_> = self
            .objects
            .get(&object_type)
            .into_iter()
            .flatten()
            .collect();
        all.sort_unstable_by_key(|(name, _)| *name);
        all
    }

    pub fn unnamed(&self, object_type: ObjectType) -> impl DoubleEndedIterator<Item = &Unnamed> {
        let all = self.unnamed.iter();
        all.filter(move |own| own.object_type == object_type)
    }

    /// Whether the files define any object of this type.
    pub fn defines_any(&self, object_type: ObjectType) -> bool {
        self.defined.contains(&object_type)
    }

    /// Carries out a command about an object. One that MQ would refuse is reported and has no effect.
    pub fn apply(
        &mut self,
        command: &Command,
        conditions: Conditions<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Applied {
        if command.is(Verb::Refresh, "SECURITY") {
            let kind = command.value("TYPE").ok().flatten();
            let kind = kind.map(|kind| kind.text.clone()).unwrap_or_default();
            self.unrefreshed = self.unrefreshed.filter(|_| kind != "CONNAUTH");
            self.refreshes.push((kind, command.span));
            return Applied::Done;
        }
        match Change::of(command, diagnostics) {
            Ok(Some(change)) => self.change(&change, conditions, diagnostics),
            Ok(None) => Applied::NotMine,
            Err(error) => {
                diagnostics.push(error);
                Applied::Done
            }
        }
    }

    fn change(
        &mut self,
        change: &Change<'_>,
        conditions: Conditions<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Applied {
        let Change {
            command,
            object_type,
            ..
        } = *change;
        let absent = Object::default();
        let old = self.object(object_type, &change.name).unwrap_or(&absent);
        let mut warning = None;
        let mut new = old.after(conditions, &mut |old| {
            self.next_state(change, old.as_ref(), &mut warning)
        });
        let hole = command.name.as_ref().and_then(|name| name.hole.as_deref());
        // Under a condition, a command that would be turned down is usually the one that is skipped.
        if old.known().is_some() && hole.is_none() {
            diagnostics.list.extend(warning);
        }
        if new.possible().nth(MOST_STATES).is_some() {
            let message = "conditions leave this object in over 256 possible states";
            diagnostics.push(Diagnostic::new(Kind::Unsupported, command.span, message));
            new = old.clone();
        }
        self.take_note(change, &new);
        if let Some(name) = hole {
            let value = command.name.as_ref();
            diagnostics
                .list
                .extend(value.and_then(|name| name.not_knowable()));
            self.unnamed.push(Unnamed {
                object_type,
                expression: change.name.clone(),
                name: name.clone(),
                span: change.name_span(),
                object: new,
            });
            return Applied::Done;
        }
        let is_gone = new.possible().any(Option::is_none);
        let of_type = self.objects.entry(object_type).or_default();
        of_type.insert(change.name.clone(), new);
        let records = command.value("AUTHREC").ok().flatten();
        let takes_records = matches!(object_type, ObjectType::Queue | ObjectType::Topic)
            && records.is_none_or(|records| records.text != "NO");
        match command.verb {
            Verb::Delete if is_gone && takes_records => {
                Applied::Deleted(object_type, change.name.clone())
            }
            _ => Applied::Done,
        }
    }

    fn take_note(&mut self, change: &Change<'_>, new: &Object) {
        let Change { command, .. } = change;
        if command.verb == Verb::Define && !self.defines_any(change.object_type) {
            self.defined.push(change.object_type);
        }
        let is_about_passwords =
            change.noun == "AUTHINFO" || command.parameter("CONNAUTH").is_some();
        if is_about_passwords && !self.reading_dump && !command.displayed {
            self.unrefreshed = Some(command.span);
        }
        if let Some(Some(topic)) = new.known().filter(|_| change.noun == "TOPIC") {
            let string = topic.text("TOPICSTR").into();
            self.topics_by_string.insert(string, change.name.clone());
        }
    }

    fn next_state(
        &self,
        change: &Change<'_>,
        old: Option<&Definition>,
        warning: &mut Option<Diagnostic>,
    ) -> Object {
        let Change { noun, name, .. } = change;
        let mut warn = |message: String, other: Option<Span>| {
            let mut diagnostic = Diagnostic::new(Kind::Warning, change.name_span(), message);
            let label = other.map(|span| (span, "defined here".to_owned()));
            diagnostic.labels.extend(label);
            *warning = Some(diagnostic);
        };
        if let Some((reason, other)) = self.turned_down(change, old) {
            warn(format!("MQ turns this command down: {reason}"), other);
            return Varying::Known(old.cloned());
        }
        let is_missed = |name: &str| !self.is_fragment && !name.starts_with("SYSTEM.");
        let afresh = |template: Option<&Definition>| {
            let template = template.filter(|template| template.noun == *noun).cloned();
            let mut object = template.unwrap_or(Definition::plain(noun));
            object.span = Some(change.command.span);
            Some(object.with(&change.attributes))
        };
        match (change.command.verb, old) {
            (Verb::Delete, _) => return Varying::Known(None),
            _ if self.reading_dump => return Varying::Known(afresh(None)),
            (Verb::Alter, Some(old)) => {
                return Varying::Known(Some(old.clone().with(&change.attributes)));
            }
            // DISPLAY without ALL is silent about most attributes.
            (_, Some(old)) if change.command.displayed && old.noun == *noun => {
                let mut shown = old.clone().with(&change.attributes);
                shown.span = shown.span.or(Some(change.command.span));
                return Varying::Known(Some(shown));
            }
            (Verb::Alter, None) if is_missed(name) => {
                let message = format!("no file defines `{name}`; it is taken to exist already");
                warn(message, None);
            }
            _ => {}
        }
        let default = definition::default_object(noun, &change.variety);
        let like = change.like.map(|like| like.text.trim_end());
        let model = like.and_then(|like| self.object(change.object_type, like));
        if let Some(like) = like.filter(|like| model.is_none() && is_missed(like)) {
            let message = format!("no file defines `{like}`; the defaults are copied instead");
            warn(message, None);
        }
        match model.or_else(|| self.object(change.object_type, default)) {
            Some(template) => template.map(&mut |template| afresh(template.as_ref())),
            None => Varying::Known(afresh(None)),
        }
    }

    /// Why MQ would refuse the command in this state, and the definition that is in its way.
    fn turned_down(
        &self,
        change: &Change<'_>,
        old: Option<&Definition>,
    ) -> Option<(String, Option<Span>)> {
        let Change { command, name, .. } = change;
        let given = |keyword| {
            let found = change.attributes.iter().find(|(own, _)| *own == keyword);
            let known = found.filter(|(_, attribute)| attribute.unknown.is_none());
            known.map(|(_, attribute)| attribute.text.as_str())
        };
        if command.displayed || self.reading_dump {
            return None;
        }
        let Some(old) = old else {
            let string = given("TOPICSTR").filter(|string| !string.is_empty())?;
            let other = self.topics_by_string.get(string)?;
            let holder = self.known(ObjectType::Topic, other)?;
            let reason = format!("topic object `{other}` has this topic string already");
            return (holder.text("TOPICSTR") == string).then_some((reason, holder.span));
        };
        let differs = |keyword| {
            let is_known = old.attribute(keyword).is_some() && !old.is_unknown(keyword);
            given(keyword).is_some_and(|new| is_known && new != old.text(keyword))
        };
        let mut fixed = ["CHLTYPE", "AUTHTYPE", "TOPICSTR"].into_iter();
        let reason = if old.noun != change.noun {
            format!("`{name}` is a {}", old.noun)
        } else if command.verb == Verb::Define && !change.replaces() {
            format!("`{name}` exists, and there is no REPLACE")
        } else {
            format!("{} cannot be changed", fixed.find(|own| differs(*own))?)
        };
        Some((reason, old.span))
    }
}
