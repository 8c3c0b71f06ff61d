//! Every object with its modelled attributes, in one form for all types.

use std::collections::BTreeMap;

use super::attributes::{Attributes, Slots};
use super::catalogue::{Catalogue, Definition};
use super::keywords::{Class, Keywords};
pub(crate) use super::setting::Setting;
use super::spelling::Spelling;
use super::{ObjectType, Objects};
use crate::model::Name;

/// No type for a subscription. The queue manager has the empty name.
pub(crate) type Key = (Option<ObjectType>, Name);

pub(crate) struct Inventory<'a> {
    /// `None` for an object that turns on a script's conditions.
    objects: BTreeMap<Key, Option<Item<'a>>>,
}

pub(crate) struct Item<'a> {
    pub noun: &'static str,
    /// No file defines it: a new queue manager has it.
    pub is_stock: bool,
    /// The files alter or display it, and so need not give all of its attributes.
    pub is_partial: bool,
    /// The object that a `DEFINE` of it copies.
    pub template: Option<&'static str>,
    pub settings: Vec<Setting>,
    /// Empty unless the settings ask for it.
    pub spelling: &'a Spelling,
}

impl Item<'_> {
    pub fn setting(&self, keyword: &str) -> Option<&Setting> {
        self.settings.iter().find(|it| it.keyword == keyword)
    }

    /// Empty if it has no such attribute, or the files do not give the value.
    pub fn text(&self, keyword: &str) -> &str {
        let value = self.setting(keyword).and_then(|it| it.value.as_deref());
        value.unwrap_or_default()
    }
}

impl<'a> Inventory<'a> {
    pub fn of(objects: &'a Objects) -> Self {
        let mut all = Self {
            objects: BTreeMap::new(),
        };
        all.add(Some(ObjectType::Qmgr), &objects.queue_managers);
        all.add(Some(ObjectType::Queue), &objects.queues);
        all.add(Some(ObjectType::Topic), &objects.topics);
        all.add(Some(ObjectType::Channel), &objects.channels);
        all.add(Some(ObjectType::Clntconn), &objects.client_connections);
        all.add(Some(ObjectType::Authinfo), &objects.authinfos);
        all.add(None, &objects.subscriptions);
        for (object_type, catalogue) in &objects.plain {
            all.add(Some(*object_type), catalogue);
        }
        all
    }

    fn add<T: Attributes>(&mut self, object_type: Option<ObjectType>, all: &'a Catalogue<T>) {
        for name in all.names() {
            let known = all.known(name).filter(|_| !all.may_stand_in(name));
            (self.objects).insert((object_type, name.clone()), known.map(item));
        }
    }

    /// Each object that may exist, with its state if that is settled.
    pub fn all(&self) -> impl Iterator<Item = (&Key, Option<&Item<'a>>)> {
        self.objects.iter().map(|(key, item)| (key, item.as_ref()))
    }

    pub fn may_have(&self, key: &Key) -> bool {
        self.objects.contains_key(key)
    }

    pub fn get(&self, key: &Key) -> Option<&Item<'a>> {
        self.objects.get(key)?.as_ref()
    }
}

impl Objects {
    /// Whether a command whose name the files do not give may be about this object.
    pub fn may_be_unnamed(&self, (object_type, name): &Key) -> bool {
        match object_type {
            Some(ObjectType::Queue) => self.queues.may_stand_in(name),
            Some(ObjectType::Topic) => self.topics.may_stand_in(name),
            Some(ObjectType::Channel) => self.channels.may_stand_in(name),
            _ => false,
        }
    }
}

fn item<T: Attributes>(definition: &Definition<T>) -> Item<'_> {
    let (noun, mut attributes) = (definition.noun(), T::clone(definition));
    let mut slots = Slots::default();
    attributes.slots(&mut slots);
    let with_default = |mut setting: Setting| {
        if let Some(Class::Unmodelled(usual)) =
            Keywords::of(noun).and_then(|all| all.class(setting.keyword))
            && setting.value.as_deref() == Some("")
        {
            setting.value = Some(usual.default.into());
        }
        setting
    };
    Item {
        noun,
        is_stock: definition.span.is_none(),
        is_partial: definition.is_partial,
        template: definition.template(),
        settings: slots.settings().map(with_default).collect(),
        spelling: &definition.spelling,
    }
}
