//! Compiled rule sets, and the choice of one for a resource name.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::masks::{self, Whom};
use crate::model::{Field, Name, Pattern, Row, Table, Test, Value, date_number};
use crate::source::Span;
use crate::syntax::zos::acf2::{Form, RuleEntry, Services};
use crate::systems::saf::names::{group, matches};

const LONGEST_KEY: usize = 40;
pub(super) const SOURCE: Field = Field::Property("source");
pub(super) const SHIFT: Field = Field::Property("shift");
/// No request has it, since a record expression cannot be evaluated.
pub(super) const RECORD: Field = Field::Property("reccheck");

/// What a set says of itself.
#[derive(Clone, Debug)]
pub(super) struct Head {
    /// `None` for bare entries that hold under any first qualifier.
    pub key: Option<Name>,
    pub prefix: Option<Name>,
    pub nosort: bool,
    pub roleset: bool,
    /// Its other control statements, which change no verdict.
    pub others: Vec<String>,
    /// Its `$KEY`, or else the first statement that made it.
    pub span: Span,
    /// The form and place of its text. `None` if only `RECKEY` commands are known.
    pub text: Option<(Form, Span)>,
}

impl Head {
    pub fn form(&self) -> Option<Form> {
        self.text.map(|(form, _)| form)
    }
}

#[derive(Debug)]
pub(super) struct Compiled {
    pub entry: RuleEntry,
    /// Its place in the order of the text.
    pub written: usize,
}

#[derive(Debug)]
pub(super) struct RuleSet {
    pub head: Head,
    pub table: Table<Compiled>,
    /// Some entry depends on the date, the source, the shift or a record.
    pub is_conditional: bool,
    pub minds_uid: bool,
    /// The order of its text differs from the compiler's.
    pub is_reordered: bool,
    leading: Option<Pattern>,
}

impl RuleSet {
    pub fn new(head: Head, entries: Vec<RuleEntry>) -> Self {
        let is_reordered = !entries.is_sorted_by(|a, b| masks::compare(a, b).is_le());
        let row = |(written, entry): (usize, RuleEntry)| {
            let (tests, origin) = (tests(&entry), Some(entry.span));
            Row::new(tests, Compiled { entry, written }, origin)
        };
        let mut rows: Vec<Row<Compiled>> = entries.into_iter().enumerate().map(row).collect();
        if is_reordered && !head.nosort {
            rows.sort_by(|a, b| masks::compare(&a.value.entry, &b.value.entry));
        }
        let fields = || rows.iter().flat_map(|row| &row.tests).map(|test| test.0);
        Self {
            is_conditional: fields()
                .any(|field| [Field::Date, SOURCE, SHIFT, RECORD].contains(&field))
                || rows.iter().any(|row| row.value.entry.days.is_some()),
            minds_uid: fields().any(|field| field == Field::Uid),
            is_reordered,
            leading: head.prefix.as_ref().map(|text| masks::leading(text).into()),
            head,
            table: Table::new(rows),
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = &RuleEntry> {
        self.table.rows().iter().map(|row| &row.value.entry)
    }

    /// What is left of `name` for the entries to match, given what the key left of it.
    pub fn rest<'n>(&self, name: &'n str, after_key: &'n str) -> Option<&'n str> {
        let (Some(prefix), Some(leading)) = (&self.head.prefix, &self.leading) else {
            return Some(after_key);
        };
        let end = name.match_indices('.').nth(prefix.matches('.').count());
        let (start, rest) = name.split_at(end.map_or(name.len(), |(at, _)| at));
        matches(leading, start).then_some(rest)
    }
}

fn tests(entry: &RuleEntry) -> Vec<Test> {
    let mut tests = Vec::with_capacity(3);
    tests.push((Field::Name, masks::rest(entry.mask()).into()));
    tests.extend(match masks::subject(&entry.who) {
        (Whom::User, user) => Some((Field::User, Pattern::Exact(user.into()))),
        (Whom::AnyUser, _) => None,
        (Whom::Role, role) => Some((Field::User, group(role, BTreeSet::new()))),
        (Whom::Uid, mask) => masks::uid(mask).map(|uids| (Field::Uid, uids)),
    });
    if let Some(services) = entry.services.filter(|services| *services != Services::ALL) {
        let names = services.names().map(Name::const_new).collect();
        tests.push((Field::Action, Pattern::OneOf(names)));
    }
    if entry.active.or(entry.until).is_some() {
        let period =
            entry.active.map_or(0, date_number)..=entry.until.map_or(u64::MAX, date_number);
        tests.push((Field::Date, Pattern::Range(period)));
    }
    for (field, name) in [
        (SOURCE, &entry.source),
        (SHIFT, &entry.shift),
        (RECORD, &entry.reccheck),
    ] {
        tests.extend(name.as_ref().map(|name| (field, masks::list_with(name))));
    }
    tests
}

/// The rule sets of one type.
#[derive(Debug, Default)]
pub(super) struct RuleSets {
    /// The most specific key first.
    keyed: Table<RuleSet>,
    positions: HashMap<Name, usize>,
    keyless: Option<RuleSet>,
    /// The keys that some `NEXTKEY` names, each with the first entry that does.
    pub targets: BTreeMap<Name, Span>,
}

impl RuleSets {
    pub fn new(sets: Vec<RuleSet>) -> Self {
        let mut targets = BTreeMap::new();
        for entry in sets.iter().flat_map(RuleSet::entries) {
            if let Some(key) = entry.passes_to() {
                targets.entry(key.clone()).or_insert(entry.span);
            }
        }
        let (mut keyed, mut keyless) = (Vec::with_capacity(sets.len()), None);
        for set in sets {
            match set.head.key.clone() {
                Some(key) => keyed.push((key, set)),
                None => keyless = Some(set),
            }
        }
        keyed.sort_by_cached_key(|(key, _)| masks::key_ranks(key).collect::<Vec<_>>());
        let row = |(key, set): (Name, _)| Row::new([(Field::Name, masks::key(&key))], set, None);
        Self {
            positions: keyed.iter().map(|(key, _)| key.clone()).zip(0..).collect(),
            keyed: Table::new(keyed.into_iter().map(row).collect()),
            keyless,
            targets,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &RuleSet> {
        let keyed = self.keyed.rows().iter().map(|row| &row.value);
        keyed.chain(&self.keyless)
    }

    pub fn entries(&self) -> impl Iterator<Item = &RuleEntry> {
        self.iter().flat_map(RuleSet::entries)
    }

    pub fn with_key(&self, key: &str) -> Option<&RuleSet> {
        Some(&self.keyed.rows().get(*self.positions.get(key)?)?.value)
    }

    pub fn matching(&self, text: &str) -> Option<&RuleSet> {
        let key = [(Field::Name, Value::Text(text))];
        self.keyed.matching(&key).next().map(|row| &row.value)
    }

    /// The one set that is tried, and what its key leaves of the name.
    pub fn select<'n>(&self, name: &'n str) -> Option<(&RuleSet, &'n str)> {
        if name.chars().count() <= LONGEST_KEY
            && let Some(set) = self.matching(name)
        {
            return Some((set, ""));
        }
        let (first, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
        Some((self.matching(first).or(self.keyless.as_ref())?, rest))
    }
}
