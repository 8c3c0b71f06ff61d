//! RACF as the security manager: the most specific profile is chosen, and its access list decides.

mod database;
mod decide;
mod generic;
mod people;
mod profile;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(super) use self::database::read;
use self::database::{Database, Features, is_mq, member_class};
pub(crate) use self::generic::is_generic;
use self::people::People;
pub(crate) use self::profile::{EVERYONE, Profile};
use super::Draft;
use super::classes::Class;
use super::manager::{Answer, Ask, Guard, Level, Manager, Purpose, Survey, Vocabulary};
use super::site::Site;
use crate::model::{Field, Name, Pattern, Request, Row, Run, Table, Value, fingerprint};
use crate::source::{Diagnostics, Span};
use crate::syntax::zos::racf::{Access, Feature};

static VOCABULARY: Vocabulary = Vocabulary {
    system: "MQ for z/OS under RACF",
    space: ("class", "MQQUEUE"),
    closed_spaces: &[
        "MQQUEUE", "MXQUEUE", "MXTOPIC", "MQCONN", "MQCMDS", "MQADMIN", "MXADMIN", "MQPROC",
        "MXPROC", "MQNLIST", "MXNLIST",
    ],
    levels: ["read", "update", "control", "alter", "execute"],
    dimensions: &[],
    wildcards: &generic::WILDCARDS,
    properties: &["object", "altuser", "class"],
    refresh_advice: "`SETROPTS GENERIC(class) REFRESH` (and `RACLIST(class)` if it has that) for each changed class, then `REFRESH SECURITY(*)` on the queue manager",
};

pub(crate) struct Racf {
    /// The profiles in use, the most specific first.
    classes: BTreeMap<Name, Table<Profile>>,
    pub people: People,
    features: Features,
    pub last_command: Option<Span>,
}

pub(crate) fn access_for(level: Level) -> Access {
    match level {
        Level::Execute => Access::Execute,
        Level::Read => Access::Read,
        Level::Update => Access::Update,
        Level::Control => Access::Control,
        Level::Alter => Access::Alter,
    }
}

impl Draft for Database {
    fn qualifiers(&self) -> BTreeSet<Name> {
        let definitions = self.classes.values().flat_map(BTreeMap::values);
        let names = definitions.flat_map(|own| {
            let members = own
                .members
                .iter()
                .filter(|_| member_class(&own.class).is_some());
            members.chain(is_mq(&own.class).then_some(&own.name))
        });
        names
            .filter_map(|name| name.split('.').next())
            .map(Name::from)
            .collect()
    }

    fn finish(self: Box<Self>, _: &Site, _: &mut Diagnostics) -> Box<dyn Manager> {
        let Self {
            classes,
            people,
            features,
            last_command,
            ..
        } = *self;
        let mut merged: BTreeMap<Name, BTreeMap<Name, Profile>> = BTreeMap::new();
        let (grouping, plain): (Vec<_>, Vec<_>) = classes
            .into_iter()
            .partition(|(class, _)| member_class(class).is_some());
        for (class, definitions) in plain.into_iter().chain(grouping) {
            let profiles = merged
                .entry(member_class(&class).unwrap_or(&class).into())
                .or_default();
            for definition in definitions.into_values().map(Arc::new) {
                let members = definition
                    .members
                    .iter()
                    .filter(|_| member_class(&class).is_some());
                for name in
                    members.chain(member_class(&class).is_none().then_some(&definition.name))
                {
                    let new = || Profile {
                        name: name.clone(),
                        parts: Default::default(),
                    };
                    profiles
                        .entry(name.clone())
                        .or_insert_with(new)
                        .parts
                        .push(Arc::clone(&definition));
                }
            }
        }
        merged.retain(|class, _| features.turned_off(Feature::Active, class).is_none());
        let table = |(class, profiles): (Name, BTreeMap<Name, Profile>)| {
            let takes_generic = features.turned_off(Feature::Generic, &class).is_none();
            let profiles = profiles
                .into_values()
                .filter(|profile| takes_generic || !is_generic(&profile.name));
            let row = |profile: Profile| {
                let origin = profile.span();
                Row::new(
                    [(Field::Name, generic::pattern(&profile.name))],
                    profile,
                    origin,
                )
            };
            let mut rows: Vec<Row<Profile>> = profiles.map(row).collect();
            rows.sort_by_cached_key(|row| generic::specificity(&row.value.name));
            (class, Table::new(rows))
        };
        Box::new(Racf {
            classes: merged.into_iter().map(table).collect(),
            people,
            features,
            last_command,
        })
    }
}

impl Racf {
    /// The profiles that cover a resource. Only the first counts.
    pub fn profiles<'r>(
        &'r self,
        class: &str,
        resource: &str,
    ) -> impl Iterator<Item = &'r Profile> + use<'r> {
        let key = [(Field::Name, Value::Text(resource))];
        let rows = self
            .classes
            .get(class)
            .into_iter()
            .flat_map(|table| table.matching(&key));
        rows.map(|row| &row.value)
            .collect::<smallvec::SmallVec<[_; 4]>>()
            .into_iter()
    }

    /// Each profile in use, with its class and the names that it covers.
    pub fn all_profiles(&self) -> impl Iterator<Item = (&Name, &Profile, &Pattern)> {
        self.classes.iter().flat_map(|(class, table)| {
            table
                .rows()
                .iter()
                .filter_map(move |row| Some((class, &row.value, &row.tests.first()?.1)))
        })
    }
}

impl Manager for Racf {
    fn vocabulary(&self) -> &'static Vocabulary {
        &VOCABULARY
    }

    fn space<'a>(&'a self, class: &'a str) -> &'a str {
        class
    }

    fn spaces(&self) -> Vec<&str> {
        self.classes.keys().map(Name::as_str).collect()
    }

    fn folds(&self, _: &str) -> bool {
        false
    }

    fn minds_case(&self) -> bool {
        true
    }

    fn check(&self, ask: &Ask<'_>, run: &mut Run<'_>) -> Answer {
        self.decide(ask, run)
    }

    fn doubts_groups(&self, asker: &Request) -> bool {
        self.people.doubts_groups(asker)
    }

    fn guards(&self, survey: Survey<'_>, each: &mut dyn FnMut(Guard)) {
        let user = |id: &Name| vec![(Field::User, Pattern::Exact(id.clone()))];
        let rows = self.classes.get(survey.space).map_or(&[][..], Table::rows);
        for (id, origin) in self.people.restricted().filter(|_| !rows.is_empty()) {
            each(Guard::new(
                None,
                user(id),
                fingerprint("restricted"),
                Some(origin),
            ));
        }
        for Row {
            value: profile,
            tests,
            ..
        } in rows
        {
            // Two levels that pass the same checks are the same here.
            let mut add = |step: &str, askers, access: Access, span| {
                let passed: Vec<_> = survey
                    .needs
                    .iter()
                    .filter(|(_, level)| access >= access_for(*level))
                    .collect();
                let meaning =
                    fingerprint((&profile.name, step, &passed, self.people.counts_one_group));
                let names = tests.first().map(|(_, names)| names.clone());
                each(Guard {
                    may_allow: !passed.is_empty(),
                    ..Guard::new(names, askers, meaning, Some(span))
                });
            };
            for (id, entry) in profile.entries() {
                if id == EVERYONE {
                    add("everyone", Vec::new(), entry.access, entry.span);
                    continue;
                }
                if self.people.may_be_user(id) {
                    add("user", user(id), entry.access, entry.span);
                }
                if self.people.may_be_group(id) {
                    add(
                        "group",
                        vec![(Field::User, Pattern::Member(self.people.group(id)))],
                        entry.access,
                        entry.span,
                    );
                }
            }
            if let Some(uacc) = profile.uacc() {
                add("uacc", Vec::new(), uacc.access, uacc.span);
            }
            if let Some(warning) = profile
                .warning()
                .filter(|_| survey.purpose != Purpose::Reslevel)
            {
                add("warning", Vec::new(), Access::Alter, warning);
            }
        }
    }

    /// Neither a generic profile nor a member of a grouping profile is a switch.
    fn switch_profile(&self, class: Class, name: &str) -> Option<Span> {
        let profile = self
            .profiles(class.0, name)
            .next()
            .filter(|profile| profile.name == name)?;
        profile
            .parts
            .first()
            .filter(|part| part.class == class.0)
            .map(|part| part.span)
    }

    fn deactivation(&self, class: Class) -> Option<Span> {
        self.features.turned_off(Feature::Active, class.0)
    }

    fn need(&self, ask: &Ask<'_>) -> String {
        let access = access_for(ask.level).word();
        if ask.purpose == Purpose::Topic {
            access.to_owned()
        } else {
            format!("{access} in class {}", ask.space)
        }
    }

    /// Given a resource's name, `RLIST` shows the profile that covers it.
    fn confirmation(&self, ask: &Ask<'_>) -> String {
        let parts = self
            .profiles(ask.space, ask.resource)
            .take(1)
            .flat_map(|profile| &profile.parts);
        let mut commands: Vec<String> = parts
            .filter(|part| part.class != ask.space)
            .map(|part| format!("RLIST {} {} AUTHUSER", part.class, part.name))
            .collect();
        commands.insert(0, format!("RLIST {} {} AUTHUSER", ask.space, ask.resource));
        commands.join("\n")
    }
}
