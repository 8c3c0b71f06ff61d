//! The RACF database, as the commands leave it.

use std::collections::{BTreeMap, BTreeSet};

use super::generic;
use super::people::People;
use super::profile::{Definition, Entry};
use crate::broker::Input;
use crate::model::{Name, Settings};
use crate::source::{Diagnostic, Diagnostics, Kind, Span, closest};
use crate::syntax::zos::Word;
use crate::syntax::zos::messages::Message;
use crate::syntax::zos::racf::{
    self, Access, ClassOption, Command, Feature, Model, Permit, Profiles,
};
use crate::systems::saf::classes::Class;

pub(in crate::systems::saf) struct Database {
    pub(super) classes: BTreeMap<Name, BTreeMap<Name, Definition>>,
    pub(super) people: People,
    pub(super) features: Features,
    pub(super) last_command: Option<Span>,
    is_fragment: bool,
}

/// What `SETROPTS` has said. A class of which it says nothing is active, with generic profiles.
#[derive(Debug, Default)]
pub(super) struct Features(BTreeMap<(Feature, Name), Option<Span>>);

impl Features {
    /// The command that turned the feature off for this class.
    pub fn turned_off(&self, feature: Feature, class: &str) -> Option<Span> {
        *[class, "*"]
            .into_iter()
            .find_map(|class| self.0.get(&(feature, class.into())))?
    }

    fn set(
        &mut self,
        ClassOption {
            option,
            on,
            classes,
        }: ClassOption,
        span: Span,
    ) {
        for class in classes {
            if class == "*" {
                self.0.retain(|(feature, _), _| *feature != option);
            }
            self.0.insert((option, class), (!on).then_some(span));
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
        messages.extend(racf::read(
            &input.text,
            &settings.variables,
            diagnostics,
            |command, span, diagnostics| {
                if !input.what_if {
                    database.last_command = Some(span);
                }
                database.apply(command, span, diagnostics);
            },
        ));
    }
    if settings.get("racf.grplist").is_none() {
        database.people.counts_one_group = database
            .features
            .turned_off(Feature::GroupList, "*")
            .is_some();
    }
    database
}

/// The class whose profiles are the members of this grouping class.
pub(crate) fn member_class(class: &str) -> Option<&str> {
    let groups = |member: &&str| is_mq(member) && !matches!(*member, "MQCONN" | "MQCMDS");
    class.strip_prefix('G').filter(groups)
}

pub(super) fn is_mq(class: &str) -> bool {
    Class::all().any(|own| own.0 == class)
}

/// Only the MX classes keep the case of their profiles' names.
fn folded(class: &str, name: &Word) -> Name {
    let keeps_case = member_class(class).unwrap_or(class).starts_with("MX");
    if keeps_case {
        name.text.clone()
    } else {
        name.text.to_ascii_uppercase()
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
            Command::Define(profiles) => profiles
                .names
                .iter()
                .for_each(|name| self.define(&profiles, name, span, diagnostics)),
            Command::Alter(profiles) => {
                for name in &profiles.names {
                    self.existing(&profiles.class, name, diagnostics)
                        .into_iter()
                        .for_each(|own| alter(own, &profiles, span));
                }
            }
            // Scripts often delete first, so that they can be run again.
            Command::Delete(Profiles { class, names, .. }) => {
                let profiles = self.classes.get_mut(&class).into_iter();
                profiles.for_each(|all| {
                    names
                        .iter()
                        .for_each(|name| _ = all.remove(&folded(&class, name)))
                });
            }
            Command::Permit(permit) => self.permit(&permit, span, diagnostics),
            Command::User(users) => self.people.change(&users, span),
            Command::AddGroups(groups) => self.people.add_groups(groups),
            Command::DeleteGroups(groups) => self.people.delete_groups(groups),
            Command::Options(options) => options
                .into_iter()
                .for_each(|option| self.features.set(option, span)),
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
            let warning =
                Diagnostic::new(Kind::Warning, word.span, message).label(old.span, "defined here");
            return diagnostics.push(warning.help("change a profile with `RALTER`"));
        }
        if name.contains('&') {
            let message = "RACF variables are not modelled, so this name is read as text";
            diagnostics.push(Diagnostic::new(Kind::Warning, word.span, message));
        }
        let blank = Definition {
            class: class.clone(),
            name: name.clone(),
            span,
            uacc: Entry {
                access: Access::None,
                span,
            },
            warning: None,
            list: BTreeMap::new(),
            members: BTreeSet::new(),
        };
        let mut definition = match self.model(class, &profiles.model, diagnostics) {
            Some(Definition {
                uacc,
                warning,
                list,
                ..
            }) => Definition {
                uacc,
                warning,
                list,
                ..blank
            },
            None => blank,
        };
        alter(&mut definition, profiles, span);
        self.classes
            .entry(class.clone())
            .or_default()
            .insert(name, definition);
    }

    fn model(
        &mut self,
        class: &Name,
        model: &Model,
        diagnostics: &mut Diagnostics,
    ) -> Option<Definition> {
        self.existing(
            model.class.as_ref().unwrap_or(class),
            model.name.as_ref()?,
            diagnostics,
        )
        .cloned()
    }

    fn existing(
        &mut self,
        class: &str,
        word: &Word,
        diagnostics: &mut Diagnostics,
    ) -> Option<&mut Definition> {
        let name = folded(class, word);
        let found = self
            .classes
            .get_mut(class)
            .and_then(|all| all.get_mut(&name));
        if found.is_none() && !self.is_fragment {
            let message = format!(
                "no file defines profile `{name}` in class {class} before this, so RACF would turn the command down"
            );
            let help = "spell the name as its `RDEFINE` does; a generic profile that covers it is not enough";
            diagnostics.push(Diagnostic::new(Kind::Warning, word.span, message).help(help));
        }
        found
    }

    fn permit(&mut self, permit: &Permit, span: Span, diagnostics: &mut Diagnostics) {
        let Some(class) = &permit.class else {
            let mut classes = self.classes.iter();
            match classes.find(|(class, all)| all.contains_key(&folded(class, &permit.name))) {
                Some((class, _)) => {
                    let warning = Diagnostic::new(
                        Kind::Warning,
                        span,
                        "without `CLASS`, this is about a data set of that name",
                    );
                    diagnostics.push(warning.help(format!("add `CLASS({class})`")));
                }
                None => diagnostics.skipped += 1,
            }
            return;
        };
        let model = self.model(class, &permit.model, diagnostics);
        let Some(Definition { list, .. }) = self.existing(class, &permit.name, diagnostics) else {
            return;
        };
        if permit.resets {
            list.clear();
        }
        for (id, entry) in model.into_iter().flat_map(|model| model.list) {
            list.entry(id).or_insert(Entry { span, ..entry });
        }
        for id in &permit.ids {
            match permit.access {
                Some(access) => list.insert(id.clone(), Entry { access, span }),
                None => list.remove(id),
            };
        }
    }
}

fn alter(definition: &mut Definition, profiles: &Profiles, span: Span) {
    definition.uacc = profiles
        .uacc
        .map_or(definition.uacc, |access| Entry { access, span });
    definition.warning = profiles
        .warning
        .map_or(definition.warning, |warns| warns.then_some(span));
    definition.members.extend(
        profiles
            .added_members
            .iter()
            .map(|name| folded(&profiles.class, name)),
    );
    profiles
        .deleted_members
        .iter()
        .for_each(|name| _ = definition.members.remove(&folded(&profiles.class, name)));
}

fn refusal(profiles: &Profiles, span: Span) -> Option<Diagnostic> {
    let class = profiles.class.as_str();
    let names = match member_class(class) {
        Some(_) => &profiles.added_members,
        None if is_mq(class) => &profiles.names,
        None => {
            let near = closest(class, Class::all().map(|own| own.0))
                .filter(|_| class.starts_with("MQ") || class.starts_with("MX"))?;
            return Some(
                Diagnostic::wrong(span, format!("there is no class `{class}`"))
                    .help(format!("did you mean `{near}`?")),
            );
        }
    };
    names
        .iter()
        .find_map(|name| Some(Diagnostic::wrong(name.span, generic::fault(&name.text)?)))
}
