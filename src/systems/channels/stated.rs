//! Each channel authentication record, with the commands that set and remove it.

use std::collections::BTreeSet;

use super::address::Address;
use super::edit::Content;
use super::record::{Demand, List, Mapping, RecordKey, RecordType, Source};
use super::script::Record;
use super::{Channels, name_pattern};
use crate::model::{Pattern, Table};
use crate::syntax::mq::mqsc_value;

/// What no two records share.
#[derive(Clone, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct Identity(RecordKey);

pub(crate) struct Stated<'a> {
    pub identity: Identity,
    /// `None` if it turns on a condition, or on a value that the files do not give.
    pub body: Option<Body<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Body<'a>(Kind<'a>);

#[derive(Clone, Copy)]
enum Kind<'a> {
    Mapping(&'a Mapping),
    List(&'a List),
}

impl Channels {
    /// Of each kind, the most specific first.
    pub fn stated(&self) -> Vec<Stated<'_>> {
        let records = &self.records;
        let addresses = &records.blocked_addresses;
        let addresses = (addresses.settled() != Some(None)).then(|| Stated {
            identity: Identity(RecordKey::new("*", RecordType::BlockAddr)),
            body: addresses.known().and_then(list),
        });
        let mapping = |mapping| match &mapping {
            &&Mapping {
                source: Source::Map(ref id, _),
                ..
            } if id.hole.is_some() => None,
            _ => Some(Body(Kind::Mapping(mapping))),
        };
        let lists = addresses
            .into_iter()
            .chain(stated(&records.blocked_users, list));
        lists.chain(stated(&records.mappings, mapping)).collect()
    }

    /// The channels of each command that may be about any of several records.
    pub fn open_profiles(&self) -> Vec<Pattern> {
        let records = &self.records;
        let unsettled = records.unsettled.rows().iter().map(|row| &*row.tests);
        let mappings = records
            .mappings
            .rows()
            .iter()
            .filter(|row| !row.value.is_keyed);
        let lists = records
            .blocked_users
            .rows()
            .iter()
            .filter(|row| !row.value.is_keyed);
        let all = unsettled
            .chain(mappings.map(|row| &*row.tests))
            .chain(lists.map(|row| &*row.tests));
        let profiles = all.filter_map(|tests| Some(tests.first()?.1.clone()));
        profiles.chain(self.knowledge.unread_profiles()).collect()
    }
}

fn list(list: &List) -> Option<Body<'_>> {
    let is_known = list.given().all(|given| given.hole.is_none());
    is_known.then_some(Body(Kind::List(list)))
}

fn stated<'a, T: Content>(
    table: &'a Table<Record<T>>,
    body: impl Fn(&'a T) -> Option<Body<'a>>,
) -> impl Iterator<Item = Stated<'a>> {
    let keyed = table.rows().iter().filter(|row| row.value.is_keyed);
    keyed.map(move |row| Stated {
        identity: Identity(row.value.key.clone()),
        body: row.value.states.known().and_then(&body),
    })
}

impl Identity {
    pub fn profile(&self) -> &str {
        &self.0.profile
    }

    pub fn channels(&self) -> Pattern {
        name_pattern::compile(self.profile())
    }

    /// As `TYPE` spells it.
    pub fn kind(&self) -> &'static str {
        self.0.kind.word()
    }

    /// Whether MQ refuses one of the two while the other exists, since their ranges partly overlap.
    pub fn crosses(&self, other: &Self) -> bool {
        let ranges = |it: &Self| Vec::from_iter(it.0.address.iter().flat_map(Address::ranges));
        self.profile() == other.profile()
            && ranges(self).iter().any(|(lead, ours)| {
                let mut theirs = ranges(other).into_iter();
                theirs.any(|(other, theirs)| other == *lead && Address::cross(*ours, theirs))
            })
    }

    fn command(&self, parameters: impl IntoIterator<Item = String>, action: &str) -> Vec<String> {
        let head = format!("SET CHLAUTH({})", mqsc_value(self.profile()));
        let mut words = vec![head, format!("TYPE({})", self.kind())];
        words.extend(parameters);
        words.push(format!("ACTION({action})"));
        words
    }

    /// The parameters of the command that leaves the record with this body, whatever it was.
    pub fn setting(&self, Body(body): Body<'_>) -> Vec<String> {
        let parameters = match body {
            Kind::Mapping(mapping) => {
                let description = mapping.description.iter().cloned();
                let all = mapping
                    .selectors
                    .iter()
                    .cloned()
                    .chain(outcome(&mapping.source));
                all.chain(description).collect()
            }
            Kind::List(list) => {
                let entries = Vec::from_iter(list.given().map(|it| mqsc_value(&it.text)));
                let keyword = self.0.kind.selectors().0;
                let entries = format!("{keyword}({})", entries.join(","));
                let warn = list.warn.then(|| "WARN(YES)".to_owned());
                Vec::from_iter([entries].into_iter().chain(warn))
            }
        };
        self.command(parameters, "REPLACE")
    }

    /// The same for the command that removes it. `body` is the one that it has.
    pub fn removal(&self, Body(body): Body<'_>) -> Vec<String> {
        match body {
            Kind::Mapping(mapping) => self.command(mapping.selectors.clone(), "REMOVE"),
            Kind::List(_) => self.command([], "REMOVEALL"),
        }
    }
}

impl Body<'_> {
    pub fn is_like(self, other: Self) -> bool {
        match (self.0, other.0) {
            (Kind::Mapping(ours), Kind::Mapping(theirs)) => {
                ours.source.effect() == theirs.source.effect()
            }
            _ => self.only_adds_to(other) && other.only_adds_to(self),
        }
    }

    /// Whether both are lists, and this one blocks all that the other does.
    pub fn only_adds_to(self, other: Self) -> bool {
        let (Kind::List(ours), Kind::List(theirs)) = (self.0, other.0) else {
            return false;
        };
        let entries = |list: &'_ List| BTreeSet::from_iter(list.given().map(|it| it.text.clone()));
        (theirs.warn || !ours.warn) && entries(ours).is_superset(&entries(theirs))
    }

    /// Whether it only logs whom it would block.
    pub fn warns(self) -> bool {
        match self.0 {
            Kind::Mapping(mapping) => mapping.source == super::record::Source::Warn,
            Kind::List(list) => list.warn,
        }
    }

    pub fn is_list(self) -> bool {
        matches!(self.0, Kind::List(_))
    }

    /// Whether a command made it, and not the queue manager.
    pub fn is_given(self) -> bool {
        match self.0 {
            Kind::Mapping(Mapping { origin, .. }) | Kind::List(List { origin, .. }) => {
                origin.is_some()
            }
        }
    }
}

fn outcome(source: &Source) -> Vec<String> {
    let mut words = match source {
        Source::Map(id, _) => vec![
            "USERSRC(MAP)".to_owned(),
            format!("MCAUSER({})", mqsc_value(&id.text)),
        ],
        Source::Channel(_) => vec!["USERSRC(CHANNEL)".to_owned()],
        Source::NoAccess => vec!["USERSRC(NOACCESS)".to_owned()],
        Source::Warn => vec!["USERSRC(NOACCESS)".to_owned(), "WARN(YES)".to_owned()],
    };
    words.extend(match source.demand() {
        Demand::Nobody => None,
        Demand::Administrators => Some("CHCKCLNT(REQDADM)".to_owned()),
        Demand::Everyone => Some("CHCKCLNT(REQUIRED)".to_owned()),
    });
    words
}
