//! The RACF database, as the commands leave it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::people::People;
use super::profile::{AccessEntry, Definition, Profile, Rights, member_class};
use super::{Racf, generic};
use crate::broker::Input;
use crate::model::{Field, Name, Row, Settings, Table};
use crate::source::{Diagnostic, Diagnostics, Span, closest};
use crate::syntax::zos::Word;
use crate::syntax::zos::messages::Message;
use crate::syntax::zos::racf::{
    self, Access, ClassOption, Command, Feature, Model, Permit, Profiles,
};
use crate::systems::saf::Draft;
use crate::systems::saf::classes::Class;
use crate::systems::saf::manager::Manager;
use crate::systems::saf::names::split_first;
use crate::systems::saf::site::Site;

pub(in crate::systems::saf) struct Database {
    classes: BTreeMap<Name, BTreeMap<Name, Definition>>,
    people: People,
    features: Features,
    last_command: Option<Span>,
    is_fragment: bool,
}

/// What `SETROPTS` has said. A class of which it says nothing is active, with generic profiles.
#[derive(Debug, Default)]
pub(super) struct Features(BTreeMap<(Feature, Name), Option<Span>>);

impl Features {
    /// The command that turned the feature off for this class.
    pub fn turned_off(&self, feature: Feature, class: &str) -> Option<Span> {
        let said = |class: &str| self.0.get(&(feature, class.into()));
        *said(class).or_else(|| said("*"))?
    }

    fn set(&mut self, change: ClassOption, span: Span) {
        let off = (!change.on).then_some(span);
        for class in change.classes {
            if class == "*" {
                self.0.retain(|(feature, _), _| *feature != change.option);
            }
            self.0.insert((change.option, class), off);
        }
    }
}

pub(in crate::systems::saf) fn read<'a>(
    inputs: impl Iterator<Item = &'a Input>,
    settings: &Settings,
    messages: &mut Vec<Message>,
    diagnostics: &mut Diagnostics,
) -> Database {
    let mut database = Database {
        classes: BTreeMap::new(),
        people: People::new(settings),
        features: Features::default(),
        last_command: None,
        is_fragment: settings.fragment,
    };
    for input in inputs {
        let apply = |command, span, diagnostics: &mut Diagnostics| {
            if !input.what_if {
                database.last_command = Some(span);
            }
            database.apply(command, span, diagnostics);
        };
        let variables = &settings.variables;
        messages.extend(racf::read(&input.text, variables, diagnostics, apply));
    }
    if settings.get("racf.grplist").is_none() {
        let off = database.features.turned_off(Feature::GroupList, "*");
        database.people.counts_one_group = off.is_some();
    }
    database
}

impl Draft for Database {
    fn qualifiers(&self) -> BTreeSet<Name> {
        let all = self.classes.values().flat_map(BTreeMap::values);
        all.filter(|definition| Class::is_mq(protected_class(&definition.class)))
            .flat_map(Definition::protected_names)
            .map(|name| split_first(name).0.into())
            .collect()
    }

    fn finish(self: Box<Self>, _: &Site, _: &mut Diagnostics) -> Box<dyn Manager> {
        let mut classes = Vec::from_iter(self.classes);
        // A name's own definition comes before those that have it as a member.
        classes.sort_by_key(|(class, _)| member_class(class).is_some());
        let mut merged: BTreeMap<Name, BTreeMap<Name, Profile>> = BTreeMap::new();
        for (class, definitions) in classes {
            let class = protected_class(&class);
            let is_on = |feature| self.features.turned_off(feature, class).is_none();
            if !is_on(Feature::Active) {
                continue;
            }
            let profiles = merged.entry(class.into()).or_default();
            for definition in definitions.into_values() {
                add_to_profiles(profiles, &Arc::new(definition));
            }
            if !is_on(Feature::Generic) {
                profiles.retain(|name, _| !generic::is_generic(name));
            }
        }
        Box::new(Racf {
            classes: merged.into_iter().map(table).collect(),
            people: self.people,
            features: self.features,
            last_command: self.last_command,
        })
    }
}

fn add_to_profiles(profiles: &mut BTreeMap<Name, Profile>, definition: &Arc<Definition>) {
    for name in definition.protected_names() {
        profiles
            .entry(name.clone())
            .and_modify(|profile| profile.others.push(Arc::clone(definition)))
            .or_insert_with(|| Profile {
                name: name.clone(),
                first: Arc::clone(definition),
                others: Vec::new(),
            });
    }
}

fn table((class, profiles): (Name, BTreeMap<Name, Profile>)) -> (Name, Table<Profile>) {
    let row = |(name, profile): (Name, _)| {
        Row::new([(Field::Name, generic::pattern(&name))], profile, None)
    };
    let mut rows: Vec<Row<Profile>> = profiles.into_iter().map(row).collect();
    rows.sort_by_cached_key(|row| generic::specificity(&row.value.name));
    (class, Table::new(rows))
}

fn protected_class(class: &str) -> &str {
    member_class(class).unwrap_or(class)
}

/// Only the MX classes keep the case of their profiles' names.
fn folded(class: &str, name: &Word) -> Name {
    match protected_class(class).starts_with("MX") {
        true => name.text.clone(),
        false => name.text.to_ascii_uppercase(),
    }
}

impl Database {
    fn apply(&mut self, command: Command, span: Span, diagnostics: &mut Diagnostics) {
        match command {
            Command::Define(profiles) | Command::Alter(profiles)
                if let Some(error) = refusal(&profiles, span) =>
            {
                diagnostics.push(error)
            }
            Command::Define(profiles) => {
                for name in &profiles.names {
                    self.define(&profiles, name, span, diagnostics);
                }
            }
            Command::Alter(profiles) => {
                for name in &profiles.names {
                    if let Some(definition) = self.existing(&profiles.class, name, diagnostics) {
                        alter(definition, &profiles, span);
                    }
                }
            }
            // Scripts often delete first, so that they can be run again.
            Command::Delete(Profiles { class, names, .. }) => {
                if let Some(definitions) = self.classes.get_mut(&class) {
                    for name in &names {
                        definitions.remove(&folded(&class, name));
                    }
                }
            }
            Command::Permit(permit) => self.permit(&permit, span, diagnostics),
            Command::User(users) => self.people.change(&users, span),
            Command::AddGroups(groups) => self.people.set_groups(&groups, true),
            Command::DeleteGroups(groups) => self.people.set_groups(&groups, false),
            Command::Options(options) => {
                for option in options {
                    self.features.set(option, span);
                }
            }
        }
    }

    fn define(
        &mut self,
        profiles: &Profiles,
        word: &Word,
        span: Span,
        diagnostics: &mut Diagnostics,
    ) {
        let (class, name) = (&profiles.class, folded(&profiles.class, word));
        if let Some(old) = self.classes.get(class).and_then(|all| all.get(&name)) {
            let message = format!("RACF turns this command down: `{name}` is defined already");
            let warning = Diagnostic::warning(word.span, message).label(old.span, "defined here");
            return diagnostics.push(warning.help("change a profile with `RALTER`"));
        }
        if name.contains('&') {
            let message = "RACF variables are not modelled, so this name is read as text";
            diagnostics.push(Diagnostic::warning(word.span, message));
        }
        let access = Access::None;
        let model = self.model(class, &profiles.model, diagnostics);
        let mut definition = Definition {
            class: class.clone(),
            name: name.clone(),
            span,
            rights: model.unwrap_or(Rights {
                uacc: AccessEntry { access, span },
                warning: None,
                list: BTreeMap::new(),
            }),
            members: BTreeSet::new(),
        };
        alter(&mut definition, profiles, span);
        let definitions = self.classes.entry(class.clone()).or_default();
        definitions.insert(name, definition);
    }

    fn model(
        &mut self,
        class: &str,
        from: &Model,
        diagnostics: &mut Diagnostics,
    ) -> Option<Rights> {
        let class = from.class.as_deref().unwrap_or(class);
        let model = self.existing(class, from.name.as_ref()?, diagnostics)?;
        Some(model.rights.clone())
    }

    fn existing(
        &mut self,
        class: &str,
        word: &Word,
        diagnostics: &mut Diagnostics,
    ) -> Option<&mut Definition> {
        let name = folded(class, word);
        let definitions = self.classes.get_mut(class);
        let found = definitions.and_then(|all| all.get_mut(&name));
        if found.is_none() && !self.is_fragment {
            let message = format!(
                "no file defines profile `{name}` in class {class} before this, so RACF would turn the command down"
            );
            let help = "spell the name as its `RDEFINE` does; a generic profile that covers it is not enough";
            diagnostics.push(Diagnostic::warning(word.span, message).help(help));
        }
        found
    }

    fn permit(&mut self, permit: &Permit, span: Span, diagnostics: &mut Diagnostics) {
        let Some(class) = &permit.class else {
            let mut classes = self.classes.iter();
            match classes.find(|(class, all)| all.contains_key(&folded(class, &permit.name))) {
                Some((class, _)) => {
                    let message = "without `CLASS`, this is about a data set of that name";
                    let warning = Diagnostic::warning(span, message);
                    diagnostics.push(warning.help(format!("add `CLASS({class})`")));
                }
                None => diagnostics.skipped += 1,
            }
            return;
        };
        let model = self.model(class, &permit.model, diagnostics);
        let Some(definition) = self.existing(class, &permit.name, diagnostics) else {
            return;
        };
        let list = &mut definition.rights.list;
        if permit.resets {
            list.clear();
        }
        for (id, entry) in model.into_iter().flat_map(|model| model.list) {
            list.entry(id).or_insert(AccessEntry { span, ..entry });
        }
        for id in &permit.ids {
            match permit.access {
                Some(access) => list.insert(id.clone(), AccessEntry { access, span }),
                None => list.remove(id),
            };
        }
    }
}

fn alter(definition: &mut Definition, profiles: &Profiles, span: Span) {
    if let Some(access) = profiles.uacc {
        definition.rights.uacc = AccessEntry { access, span };
    }
    if let Some(warns) = profiles.warning {
        definition.rights.warning = warns.then_some(span);
    }
    for name in &profiles.added_members {
        definition.members.insert(folded(&profiles.class, name));
    }
    for name in &profiles.deleted_members {
        definition.members.remove(&folded(&profiles.class, name));
    }
}

fn refusal(profiles: &Profiles, span: Span) -> Option<Diagnostic> {
    let class = profiles.class.as_str();
    let names = match member_class(class) {
        Some(_) => &profiles.added_members,
        None if Class::is_mq(class) => &profiles.names,
        None if class.starts_with("MQ") || class.starts_with("MX") => {
            let near = closest(class, Class::all().map(|known| known.0))?;
            let error = Diagnostic::wrong(span, format!("there is no class `{class}`"));
            return Some(error.help(format!("did you mean `{near}`?")));
        }
        None => return None,
    };
    let fault = |name: &Word| Some(Diagnostic::wrong(name.span, generic::fault(&name.text)?));
    names.iter().find_map(fault)
}
