//! Applies `SET CHLAUTH` commands in order, and ranks the records that are left.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::address::Address;
use super::history::{Content, Edit, History, TurnedDown};
use super::record::{
    ADMINISTRATORS, Demand, Entry, Given, List, Mapping, Precedence, RecordKey, RecordType, Source,
};
use super::set_chlauth::{self, Change, Statement};
use crate::model::{Doubt, Guard, Name, Row, Settings, Table};
use crate::source::{Diagnostic, Diagnostics, Kind, Span};
use crate::syntax::mq::Command;

/// The `SET CHLAUTH` commands of a policy.
#[derive(Debug, Default)]
pub(crate) struct Script {
    statements: Vec<(Statement, Guard)>,
    has_full_dump: bool,
}

impl Script {
    pub fn push(&mut self, command: &Command, guard: &Guard, diagnostics: &mut Diagnostics) {
        match set_chlauth::read(command, diagnostics) {
            Ok(statement) => self.statements.push((statement, guard.clone())),
            Err(error) => diagnostics.push(error),
        }
    }

    /// Takes a command whose verb the files do not give: it may be a `SET CHLAUTH` of any kind.
    pub fn push_unknown(&mut self, command: &Command, guard: &Guard) {
        let statement = Statement {
            key: RecordKey::new("*", RecordType::AddressMap),
            change: Change::NotKnowable,
            unknown: command.gaps.first().cloned(),
            profile_is_known: false,
            span: command.span,
        };
        self.statements.push((statement, guard.clone()));
    }

    /// A dump that lists every record follows, so a stock record that it lacks is gone.
    pub fn start_dump(&mut self) {
        self.has_full_dump = true;
    }

    pub(super) fn apply(
        self,
        settings: &Settings,
        ignore_user_case: bool,
        diagnostics: &mut Diagnostics,
    ) -> Records {
        let mut state = State::default();
        let stock = match settings.get(super::STOCK_RECORDS.key) {
            Some("yes") => true,
            Some("no") => false,
            _ => !self.has_full_dump,
        };
        if stock {
            state.add_stock_records();
        }
        let general_list = RecordKey::new("*", RecordType::BlockUser);
        let mut removal = None;
        for (statement, guard) in self.statements {
            let (span, key) = (statement.span, statement.key.clone());
            match state.apply(statement, guard) {
                Err(Refusal::NotFound) if settings.fragment || state.has_unknown_keys() => {}
                Err(refusal) => diagnostics.push(refusal.warning(span, &key)),
                Ok(()) if key == general_list => {
                    removal = state.lists.settled(&key).is_none().then_some(span);
                }
                Ok(()) => {}
            }
        }
        state.rank(ignore_user_case, removal)
    }
}

#[derive(Debug)]
pub(super) struct Record<T> {
    pub key: RecordKey,
    pub precedence: Precedence,
    pub history: History<T>,
}

#[derive(Debug, Default)]
pub(super) struct Records {
    pub blocked_addresses: History<List>,
    pub blocked_users: Table<Record<List>>,
    /// The command that left no BLOCKUSER record on `*`.
    pub general_list_removal: Option<Span>,
    pub mappings: Table<Record<Mapping>>,
    /// Commands of which only the reach is known. Each may turn any verdict within it.
    pub unsettled: Table<Guard>,
}

enum Refusal {
    /// With the command that made the record; `None` for a stock one.
    Exists(Option<Span>),
    NotFound,
    Overlap(Option<Span>),
    ListFull,
}

impl Refusal {
    fn warning(self, span: Span, key: &RecordKey) -> Diagnostic {
        let (problem, help, other) = match self {
            Self::Exists(other) => (
                "the record exists already, and stays as it is".to_owned(),
                "add `ACTION(REPLACE)` to overwrite it",
                other,
            ),
            Self::NotFound => (
                format!("there is no such {} record to remove", key.kind.word()),
                "give the profile and every value that selects the record, ADDRESS included, as they were set",
                None,
            ),
            Self::Overlap(other) => (
                "its address range partly overlaps another".to_owned(),
                "the ranges on one profile must nest or be apart",
                other,
            ),
            Self::ListFull => (
                format!("the list would pass {} entries", key.kind.longest_list()),
                "use mapping records with `USERSRC(NOACCESS)` for the rest",
                None,
            ),
        };
        let message = format!("MQ turns this down: {problem}");
        let mut warning = Diagnostic::new(Kind::Warning, span, message).help(help);
        warning
            .labels
            .extend(other.map(|other| (other, "set here".to_owned())));
        warning
    }
}

/// The records of one kind.
struct Shelf<T> {
    known: BTreeMap<RecordKey, History<T>>,
    /// Those with an unknown part in their key, ranked as high as they could be.
    unknown: Vec<Record<T>>,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self {
            known: BTreeMap::new(),
            unknown: Vec::new(),
        }
    }
}

impl<T: Content> Shelf<T> {
    fn settled(&self, key: &RecordKey) -> Option<&T> {
        self.known.get(key)?.settled()
    }

    fn edit(&mut self, key: &RecordKey, guard: Guard, edit: Edit<T>) -> Result<(), TurnedDown> {
        let history = self.known.entry(key.clone()).or_default();
        let result = history.push(guard, edit);
        if history.versions().next().is_none() {
            self.known.remove(key);
        }
        result
    }

    fn remove_all(&mut self, least: &RecordKey, guard: &Guard) {
        let keys = self.known.range(least..).map(|(key, _)| key);
        let keys = keys.take_while(|key| key.profile == least.profile && key.kind == least.kind);
        for key in keys.cloned().collect::<Vec<_>>() {
            self.edit(&key, guard.clone(), Edit::Delete).ok();
        }
    }

    fn add_unknown(&mut self, key: RecordKey, profile_is_known: bool, guard: Guard, content: T) {
        let mut precedence = key.precedence();
        precedence.selector = vec![u32::MAX];
        if !profile_is_known {
            precedence.profile = vec![u32::MAX];
        }
        let mut history = History::default();
        history.push(guard, Edit::Replace(content)).ok();
        self.unknown.push(Record {
            key,
            precedence,
            history,
        });
    }

    fn rank(self, ignore_user_case: bool) -> Table<Record<T>> {
        let known = self.known.into_iter().map(|(key, history)| Record {
            precedence: key.precedence(),
            key,
            history,
        });
        let mut records: Vec<_> = known.chain(self.unknown).collect();
        // The sort is stable and the keys came in order, so the order of commands breaks no tie.
        records.sort_by(|a, b| b.precedence.cmp(&a.precedence));
        let row = |record: Record<T>| Row::new(record.key.tests(ignore_user_case), record, None);
        Table::new(records.into_iter().map(row).collect())
    }
}

/// The records that were given each range, by profile and the pattern that leads up to the range.
type Ranges = HashMap<(Name, Address), BTreeMap<(u16, u16), Vec<RecordKey>>>;

#[derive(Default)]
struct State {
    mappings: Shelf<Mapping>,
    lists: Shelf<List>,
    unsettled: Vec<(RecordKey, Guard, Span)>,
    ranges: Ranges,
}

impl State {
    fn add_stock_records(&mut self) {
        for (profile, source) in [
            ("SYSTEM.ADMIN.SVRCONN", Source::Channel(Demand::Nobody)),
            ("SYSTEM.*", Source::NoAccess),
        ] {
            let key = RecordKey {
                address: Some(Address::Any),
                ..RecordKey::new(profile, RecordType::AddressMap)
            };
            let mapping = Mapping {
                source,
                origin: None,
            };
            self.mappings
                .edit(&key, Guard::default(), Edit::Add(mapping))
                .ok();
        }
        let given = Given {
            text: ADMINISTRATORS.into(),
            origin: None,
            remedy: None,
        };
        let list = List {
            entries: vec![Entry { given, test: None }],
            ..List::default()
        };
        let key = RecordKey::new("*", RecordType::BlockUser);
        self.lists
            .edit(&key, Guard::default(), Edit::Add(list))
            .ok();
    }

    fn has_unknown_keys(&self) -> bool {
        !(self.mappings.unknown.is_empty()
            && self.lists.unknown.is_empty()
            && self.unsettled.is_empty())
    }

    fn apply(&mut self, statement: Statement, mut guard: Guard) -> Result<(), Refusal> {
        let Statement {
            key,
            change,
            unknown,
            profile_is_known,
            span,
        } = statement;
        let Some(unknown) = unknown else {
            return self.apply_known(&key, change, guard);
        };
        let whether = format!(
            "the command with `{}` decides this connection",
            unknown.text
        );
        let remedy = unknown.hole.map(|hole| hole.remedy()).unwrap_or_default();
        let instance =
            self.mappings.unknown.len() + self.lists.unknown.len() + self.unsettled.len();
        guard = guard.and(
            Doubt::new(whether, remedy, Some(span)).instance(instance),
            true,
        );
        match change {
            // A record that only warns decides nothing, but it may have replaced one that did.
            Change::Mapping(Edit::Add(mapping) | Edit::Replace(mapping))
                if mapping.source != Source::Warn =>
            {
                self.mappings
                    .add_unknown(key, profile_is_known, guard, mapping);
            }
            Change::List(Edit::Add(list) | Edit::Replace(list)) if !list.is_empty() => {
                self.lists.add_unknown(key, profile_is_known, guard, list);
            }
            _ => self.unsettled.push((key, guard, span)),
        }
        Ok(())
    }

    fn apply_known(
        &mut self,
        key: &RecordKey,
        change: Change,
        guard: Guard,
    ) -> Result<(), Refusal> {
        let result = match change {
            Change::Mapping(edit) => {
                if !matches!(edit, Edit::Delete) {
                    self.claim_ranges(key)?;
                }
                self.mappings.edit(key, guard, edit)
            }
            Change::List(edit) => {
                if let (Edit::Add(more), Some(old)) = (&edit, self.lists.settled(key)) {
                    let new = more
                        .entries
                        .iter()
                        .filter(|entry| !old.has(&entry.given.text));
                    if old.entries.len() + new.count() > key.kind.longest_list() {
                        return Err(Refusal::ListFull);
                    }
                }
                self.lists.edit(key, guard, edit)
            }
            Change::RemoveAll | Change::NotKnowable => {
                self.mappings.remove_all(key, &guard);
                self.lists.remove_all(key, &guard);
                Ok(())
            }
        };
        result.map_err(|turned_down| match turned_down {
            TurnedDown::Exists => {
                Refusal::Exists(self.mappings.settled(key).and_then(|old| old.origin))
            }
            TurnedDown::NotFound => Refusal::NotFound,
        })
    }

    fn claim_ranges(&mut self, key: &RecordKey) -> Result<(), Refusal> {
        for (lead, (low, high)) in key.address.iter().flat_map(Address::ranges) {
            let claimed = self.ranges.entry((key.profile.clone(), lead)).or_default();
            let crosses = |&(start, end): &(u16, u16)| {
                (start < low && low <= end && end < high)
                    || (low < start && start <= high && high < end)
            };
            let rivals = claimed.iter().filter(|(range, _)| crosses(range));
            let mut rivals = rivals.flat_map(|(_, keys)| keys);
            if let Some(rival) = rivals.find_map(|rival| self.mappings.settled(rival)) {
                return Err(Refusal::Overlap(rival.origin));
            }
            claimed.entry((low, high)).or_default().push(key.clone());
        }
        Ok(())
    }

    fn rank(mut self, ignore_user_case: bool, general_list_removal: Option<Span>) -> Records {
        let addresses = self
            .lists
            .known
            .remove(&RecordKey::new("*", RecordType::BlockAddr));
        let row = |(key, guard, span): (RecordKey, Guard, Span)| {
            Row::new(key.tests(ignore_user_case), guard, Some(span))
        };
        Records {
            general_list_removal,
            blocked_addresses: addresses.unwrap_or_default(),
            blocked_users: self.lists.rank(ignore_user_case),
            mappings: self.mappings.rank(ignore_user_case),
            unsettled: Table::new(self.unsettled.into_iter().map(row).collect()),
        }
    }
}
