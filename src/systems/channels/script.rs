//! Applies `SET CHLAUTH` commands in order, and ranks the records that are left.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::address::Address;
use super::edit::{Content, Edit, States, TurnedDown};
use super::knowledge::OutlastsListing;
use super::record::{
    ADMINISTRATORS, Demand, Given, List, Listed, Mapping, Precedence, RecordKey, RecordType, Source,
};
use super::set_chlauth::{self, Change, Statement};
use super::unsettled::Unsettled;
use super::{IGNORE_USER_CASE, STOCK_RECORDS};
use crate::model::{Doubt, Guard, Name, Row, Settings, Table};
use crate::source::{Diagnostic, Diagnostics, Span};
use crate::syntax::mq::Command;
use crate::syntax::mq::listing::{self, Listings};
use crate::systems::objects::Expression;

const SYSTEM_CHANNELS: &str = "SYSTEM.*";

/// The `SET CHLAUTH` commands of a policy.
#[derive(Debug, Default)]
pub(crate) struct Script {
    statements: Vec<(Statement, Guard)>,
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
        if let Some(verb) = command.unknown_words.iter().find_map(Expression::of) {
            let statement = Statement {
                key: RecordKey::new("*", RecordType::AddressMap),
                change: Change::NotKnowable(verb),
                unknown_part: None,
                profile_is_known: false,
                span: command.span,
            };
            self.statements.push((statement, guard.clone()));
        }
    }

    /// A stock record that one of the `listings` would show, and does not, is gone.
    pub(super) fn apply(
        self,
        listings: &Listings,
        settings: &Settings,
        diagnostics: &mut Diagnostics,
    ) -> Records {
        let mut builder = Builder::default();
        let listed_at = |key: &RecordKey| {
            let kind = Some(key.kind.word());
            listings.covering(listing::Listed::ChannelRecord, &key.profile, kind)
        };
        builder.add_stock_records(|key| match settings.get(STOCK_RECORDS.key) {
            None | Some("auto") => listed_at(key).is_none(),
            Some(choice) => choice == "yes",
        });
        let system_block = stock_mapping(SYSTEM_CHANNELS);
        let mut system_block_loss = listed_at(&system_block);
        let general_list = RecordKey::new("*", RecordType::BlockUser);
        let mut removal = None;
        for (statement, mut guard) in self.statements {
            let (span, kind) = (statement.span, statement.key.kind);
            // If the listing shows the record, it settles it again.
            let record = (statement.key.profile.as_str(), kind.word(), "");
            if listings
                .after(span, listing::Listed::ChannelRecord, record)
                .is_some()
            {
                guard = guard.and(Doubt::new(OutlastsListing, Some(span)), true);
            }
            let is_general_list = statement.key == general_list;
            let removes = matches!(
                statement.change,
                Change::RemoveAll | Change::List(Edit::Subtract(_) | Edit::Delete)
            );
            let had_system_block = builder.mappings.keyed.contains_key(&system_block);
            match builder.apply(statement, &guard) {
                Err(TurnedDown::NotFound) if settings.fragment || builder.partly_known() > 0 => {}
                Err(turned_down) => diagnostics.push(warning(turned_down, span, kind)),
                Ok(()) if builder.lists.known(&general_list).is_some() => removal = None,
                Ok(()) if is_general_list && removes => removal = Some(span),
                Ok(()) => {}
            }
            if had_system_block && !builder.mappings.keyed.contains_key(&system_block) {
                system_block_loss = Some(span);
            }
        }
        let mut missing_stock = Vec::new();
        if !builder.mappings.keyed.contains_key(&system_block) {
            missing_stock.extend(system_block_loss.map(|span| (system_block, span)));
        }
        let lists = builder.lists.keyed.get(&general_list).into_iter();
        if !(lists.flat_map(States::versions)).any(|list| list.has(ADMINISTRATORS)) {
            missing_stock.extend(listed_at(&general_list).map(|span| (general_list, span)));
        }
        let ignore_user_case = settings.get(IGNORE_USER_CASE.key) == Some("yes");
        let address_list = RecordKey::new("*", RecordType::BlockAddr);
        let blocked_addresses = builder.lists.keyed.remove(&address_list);
        let row = |(key, command, span): (RecordKey, _, _)| {
            Row::new(key.tests(ignore_user_case), command, Some(span))
        };
        Records {
            blocked_addresses: blocked_addresses.unwrap_or_default(),
            blocked_users: builder.lists.rank(ignore_user_case),
            general_list_removal: removal,
            missing_stock,
            mappings: builder.mappings.rank(ignore_user_case),
            unsettled: Table::new(builder.unsettled.into_iter().map(row).collect()),
        }
    }
}

#[derive(Debug)]
pub(super) struct Record<T> {
    pub key: RecordKey,
    /// If not, a part of the key is not known, and it matches all that the real one could.
    pub is_keyed: bool,
    pub precedence: Precedence,
    pub states: States<T>,
}

#[derive(Debug)]
pub(super) struct Records {
    pub blocked_addresses: States<List>,
    pub blocked_users: Table<Record<List>>,
    /// The command that left no BLOCKUSER record on `*`.
    pub general_list_removal: Option<Span>,
    /// The stock blocks that are gone, each with the complete listing that lacks it or the command that removed it.
    pub missing_stock: Vec<(RecordKey, Span)>,
    pub mappings: Table<Record<Mapping>>,
    /// Commands of which only the reach is known, with what is not. Each may turn any verdict within it.
    pub unsettled: Table<(Guard, Expression)>,
}

impl Records {
    pub fn known_mappings(&self) -> impl Iterator<Item = (&RecordKey, &Mapping)> {
        known(&self.mappings)
    }

    /// Whether the files add a record that maps or blocks by who calls, or from where.
    pub fn sort_callers(&self) -> bool {
        let mut mappings = self.mappings.rows().iter();
        mappings.any(|row| row.value.states.versions().any(|it| it.origin.is_some()))
            || self.blocked_addresses.versions().next().is_some()
    }

    pub fn known_user_lists(&self) -> impl Iterator<Item = (&RecordKey, &List)> {
        known(&self.blocked_users)
    }
}

/// The records that rest on no doubt, the most specific first.
fn known<T: Content>(table: &Table<Record<T>>) -> impl Iterator<Item = (&RecordKey, &T)> {
    let rows = table.rows().iter();
    rows.filter_map(|row| Some((&row.value.key, row.value.states.known()?)))
}

fn warning(turned_down: TurnedDown, span: Span, kind: RecordType) -> Diagnostic {
    let warn = |problem: &str| Diagnostic::warning(span, format!("MQ turns this down: {problem}"));
    let mut warning = match turned_down {
        TurnedDown::Exists(_) => warn("the record exists already, and stays as it is")
            .help("add `ACTION(REPLACE)` to overwrite it"),
        TurnedDown::NotFound => warn(&format!("there is no such {} record to remove", kind.word()))
            .help("give the profile and every value that selects the record, ADDRESS included, as they were set"),
        TurnedDown::Overlap(_) => warn("its address range partly overlaps another")
            .help("the ranges on one profile must nest or be apart"),
        TurnedDown::ListFull => warn(&format!("the list would pass {} entries", kind.longest_list()))
            .help("use mapping records with `USERSRC(NOACCESS)` for the rest"),
    };
    if let TurnedDown::Exists(Some(other)) | TurnedDown::Overlap(Some(other)) = turned_down {
        warning = warning.label(other, "set here");
    }
    warning
}

fn stock_mapping(profile: &str) -> RecordKey {
    RecordKey {
        address: Some(Address::Any),
        ..RecordKey::new(profile, RecordType::AddressMap)
    }
}

/// The records of one kind.
struct Shelf<T> {
    keyed: BTreeMap<RecordKey, States<T>>,
    /// Those with an unknown part in their key, ranked as high as they could be.
    unkeyed: Vec<Record<T>>,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self {
            keyed: BTreeMap::new(),
            unkeyed: Vec::new(),
        }
    }
}

impl<T: Content> Shelf<T> {
    fn known(&self, key: &RecordKey) -> Option<&T> {
        self.keyed.get(key)?.known()
    }

    fn edit(&mut self, key: RecordKey, guard: &Guard, edit: Edit<T>) -> Result<(), TurnedDown> {
        let mut states = self.keyed.remove(&key).unwrap_or_default();
        let result = states.edit(guard, edit);
        if states.settled() != Some(None) {
            self.keyed.insert(key, states);
        }
        result
    }

    fn remove_all(&mut self, least: &RecordKey, guard: &Guard) {
        let keys = self.keyed.range(least..).map(|(key, _)| key);
        let keys = keys.take_while(|key| key.profile == least.profile && key.kind == least.kind);
        for key in keys.cloned().collect::<Vec<_>>() {
            self.edit(key, guard, Edit::Delete).ok();
        }
    }

    fn add_unkeyed(&mut self, key: RecordKey, profile_is_known: bool, guard: &Guard, content: T) {
        let (mut precedence, mut states) = (key.precedence(), States::default());
        precedence.selector = vec![u32::MAX];
        if !profile_is_known {
            precedence.profile = vec![u32::MAX];
        }
        states.edit(guard, Edit::Replace(content)).ok();
        self.unkeyed.push(Record {
            key,
            is_keyed: false,
            precedence,
            states,
        });
    }

    fn rank(self, ignore_user_case: bool) -> Table<Record<T>> {
        let keyed = self.keyed.into_iter().map(|(key, states)| Record {
            precedence: key.precedence(),
            is_keyed: true,
            key,
            states,
        });
        let mut records: Vec<_> = keyed.chain(self.unkeyed).collect();
        // The sort is stable and the keys came in order, so the order of commands breaks no tie.
        records.sort_by(|a, b| b.precedence.cmp(&a.precedence));
        let row = |record: Record<T>| Row::new(record.key.tests(ignore_user_case), record, None);
        Table::new(records.into_iter().map(row).collect())
    }
}

/// The records that were given each range, by profile and the pattern that leads up to the range.
type Ranges = HashMap<(Name, Address), BTreeMap<(u16, u16), Vec<RecordKey>>>;

#[derive(Default)]
struct Builder {
    mappings: Shelf<Mapping>,
    lists: Shelf<List>,
    unsettled: Vec<(RecordKey, (Guard, Expression), Span)>,
    ranges: Ranges,
}

impl Builder {
    fn add_stock_records(&mut self, is_there: impl Fn(&RecordKey) -> bool) {
        let (always, origin) = (&Guard::default(), None);
        for (profile, source) in [
            ("SYSTEM.ADMIN.SVRCONN", Source::Channel(Demand::Nobody)),
            (SYSTEM_CHANNELS, Source::NoAccess),
        ] {
            let (key, edit) = (
                stock_mapping(profile),
                Edit::Add(Mapping {
                    source,
                    selectors: vec!["ADDRESS('*')".to_owned()],
                    description: None,
                    origin,
                }),
            );
            if is_there(&key) {
                self.mappings.edit(key, always, edit).ok();
            }
        }
        let (text, hole) = (ADMINISTRATORS.into(), None);
        let given = Given { text, origin, hole };
        let mut list = List::default();
        list.entries.push(Listed { given, test: None });
        let key = RecordKey::new("*", RecordType::BlockUser);
        if is_there(&key) {
            self.lists.edit(key, always, Edit::Add(list)).ok();
        }
    }

    /// How many commands so far may be about any of several records.
    fn partly_known(&self) -> usize {
        self.mappings.unkeyed.len() + self.lists.unkeyed.len() + self.unsettled.len()
    }

    fn apply(&mut self, statement: Statement, guard: &Guard) -> Result<(), TurnedDown> {
        let (key, span, instance) = (statement.key, statement.span, self.partly_known());
        let profile_is_known = statement.profile_is_known;
        let if_it_decides = |part: &Expression| {
            let doubt = Doubt::new(Unsettled::CommandDecides(part.clone()), Some(span));
            guard.and(doubt.instance(instance), true)
        };
        match (statement.change, statement.unknown_part) {
            (Change::Mapping(edit), None) => {
                if !matches!(edit, Edit::Delete) {
                    self.claim_ranges(&key)?;
                }
                self.mappings.edit(key, guard, edit)?;
            }
            (Change::List(edit), None) => {
                if let (Edit::Add(more), Some(old)) = (&edit, self.lists.known(&key)) {
                    let new = more.given().filter(|listed| !old.has(&listed.text));
                    if old.entries.len() + new.count() > key.kind.longest_list() {
                        return Err(TurnedDown::ListFull);
                    }
                }
                self.lists.edit(key, guard, edit)?;
            }
            (Change::RemoveAll, None) => {
                self.mappings.remove_all(&key, guard);
                self.lists.remove_all(&key, guard);
            }
            // A record that only warns decides nothing, but it may have replaced one that did.
            (Change::Mapping(Edit::Add(new) | Edit::Replace(new)), Some(part))
                if new.source != Source::Warn =>
            {
                let guard = if_it_decides(&part);
                self.mappings
                    .add_unkeyed(key, profile_is_known, &guard, new);
            }
            (Change::List(Edit::Add(new) | Edit::Replace(new)), Some(part)) if !new.is_empty() => {
                let guard = if_it_decides(&part);
                self.lists.add_unkeyed(key, profile_is_known, &guard, new);
            }
            (Change::NotKnowable(part), _) | (_, Some(part)) => {
                let command = (if_it_decides(&part), part);
                self.unsettled.push((key, command, span));
            }
        }
        Ok(())
    }

    fn claim_ranges(&mut self, key: &RecordKey) -> Result<(), TurnedDown> {
        for (lead, (low, high)) in key.address.iter().flat_map(Address::ranges) {
            let claimed = self.ranges.entry((key.profile.clone(), lead)).or_default();
            let crosses = |range: &(u16, u16)| Address::cross(*range, (low, high));
            let rivals = claimed.iter().filter(|(range, _)| crosses(range));
            let mut rivals = rivals.flat_map(|(_, keys)| keys);
            if let Some(rival) = rivals.find_map(|rival| self.mappings.known(rival)) {
                return Err(TurnedDown::Overlap(rival.origin));
            }
            claimed.entry((low, high)).or_default().push(key.clone());
        }
        Ok(())
    }
}
