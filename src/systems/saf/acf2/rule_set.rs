//! Compiled rule sets, and the choice of one for a resource name.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::masks;
use crate::model::{Field, Group, Name, Pattern, Row, Table, Test, Value, date_number};
use crate::source::Span;
use crate::syntax::zos::acf2::{Form, RuleEntry, Services, Who};

pub(crate) const LONGEST_KEY: usize = 40;
pub(super) const SOURCE: Field = Field::Property("source");
pub(super) const SHIFT: Field = Field::Property("shift");
/// No request has it, since a record expression cannot be evaluated.
pub(super) const RECORD: Field = Field::Property("reccheck");

/// What a set says of itself.
#[derive(Clone, Debug)]
pub(crate) struct Head {
    /// `None` for bare entries that hold under any first qualifier.
    pub key: Option<Name>,
    pub prefix: Option<Name>,
    pub nosort: bool,
    pub roleset: bool,
    /// Its `$KEY`, or else the first statement that made it.
    pub span: Span,
    /// The form and place of its text. `None` if only `RECKEY` commands are known.
    pub text: Option<(Form, Span)>,
}

#[derive(Debug)]
pub(crate) struct Compiled {
    pub entry: RuleEntry,
    /// Its place in the order that is not used: as written, or as sorted if `$NOSORT` holds.
    pub other_position: usize,
}

#[derive(Debug)]
pub(crate) struct RuleSet {
    pub head: Head,
    pub table: Table<Compiled>,
    /// Some entry depends on the date, the source, the shift or a record.
    pub(super) is_conditional: bool,
    pub(super) minds_uid: bool,
    /// The order of its text differs from the compiler's.
    pub(super) is_reordered: bool,
    leading: Option<Pattern>,
}

impl RuleSet {
    pub(super) fn new(head: Head, entries: Vec<RuleEntry>) -> Self {
        let mut order: Vec<(usize, &RuleEntry)> = entries.iter().enumerate().collect();
        order.sort_by(|(_, a), (_, b)| masks::compare(a, b));
        let mut sorted_positions = vec![0; entries.len()];
        for (position, (written, _)) in order.into_iter().enumerate() {
            sorted_positions
                .get_mut(written)
                .into_iter()
                .for_each(|own| *own = position);
        }
        let is_reordered = !sorted_positions.is_sorted();
        let is_conditional = entries.iter().any(|entry| {
            let names = [&entry.source, &entry.shift, &entry.reccheck];
            names.iter().any(|name| name.is_some())
                || entry.until.or(entry.active).is_some()
                || entry.days.is_some()
        });
        let row = |(written, entry): (usize, RuleEntry)| {
            let sorted = sorted_positions.get(written).copied().unwrap_or(written);
            let (tests, origin) = (tests(&entry), Some(entry.span));
            Row::new(
                tests,
                Compiled {
                    entry,
                    other_position: if head.nosort { sorted } else { written },
                },
                origin,
            )
        };
        let mut rows: Vec<Row<Compiled>> = entries.into_iter().enumerate().map(row).collect();
        if !head.nosort {
            rows.sort_by_cached_key(|row| sorted_positions.get(row.value.other_position).copied());
        }
        let leading = head
            .prefix
            .as_deref()
            .map(|prefix| masks::leading(prefix).into());
        let minds_uid = rows
            .iter()
            .flat_map(|row| &row.tests)
            .any(|(field, _)| *field == Field::Uid);
        Self {
            head,
            table: Table::new(rows),
            minds_uid,
            is_conditional,
            is_reordered,
            leading,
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
        let (start, rest) = name.split_at_checked(end.map_or(name.len(), |(at, _)| at))?;
        crate::systems::saf::matches(leading, start).then_some(rest)
    }

    pub fn title(&self) -> String {
        match (&self.head.key, self.head.text) {
            (None, _) | (_, Some((Form::Bare, _))) => "the entries".to_owned(),
            (Some(key), _) => format!("rule set {key}"),
        }
    }
}

fn tests(entry: &RuleEntry) -> Vec<Test> {
    let mut tests = Vec::with_capacity(3);
    tests.push((Field::Name, masks::rest(entry.mask()).into()));
    tests.extend(match &entry.who {
        Who::Uid(mask) => masks::uid(mask).map(|uids| (Field::Uid, uids)),
        Who::User(user) if user != "-" => Some((Field::User, Pattern::Exact(user.clone()))),
        Who::Role(role) if role != "-" => {
            let role = Group {
                name: role.clone(),
                ..Group::default()
            };
            Some((Field::User, Pattern::Member(Arc::new(role))))
        }
        _ => None,
    });
    if let Some(services) = entry.services.filter(|services| *services != Services::ALL) {
        tests.push((
            Field::Action,
            Pattern::OneOf(services.names().map(Name::const_new).collect()),
        ));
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
pub(crate) struct RuleSets {
    /// The most specific key first.
    keyed: Table<RuleSet>,
    positions: HashMap<Name, usize>,
    keyless: Option<RuleSet>,
    /// The keys that some `NEXTKEY` names, each with the first entry that does.
    pub targets: BTreeMap<Name, Span>,
}

impl RuleSets {
    pub(super) fn new(sets: Vec<RuleSet>) -> Self {
        let mut targets = BTreeMap::new();
        for entry in sets
            .iter()
            .flat_map(RuleSet::entries)
            .filter(|entry| !entry.allows())
        {
            entry
                .nextkey
                .iter()
                .for_each(|key| _ = targets.entry(key.clone()).or_insert(entry.span));
        }
        let (mut keyed, mut keyless): (Vec<_>, Vec<_>) =
            sets.into_iter().partition(|set| set.head.key.is_some());
        let key = |set: &RuleSet| set.head.key.clone().unwrap_or_default();
        keyed.sort_by_cached_key(|set| masks::key_ranks(&key(set)).collect::<Vec<_>>());
        let positions = keyed.iter().map(key).zip(0..).collect();
        let row = |set: RuleSet| {
            let origin = Some(set.head.span);
            Row::new([(Field::Name, masks::key(&key(&set)))], set, origin)
        };
        Self {
            keyed: Table::new(keyed.into_iter().map(row).collect()),
            positions,
            keyless: keyless.pop(),
            targets,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &RuleSet> {
        self.keyed
            .rows()
            .iter()
            .map(|row| &row.value)
            .chain(&self.keyless)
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
        let whole = (name.chars().count() <= LONGEST_KEY)
            .then(|| self.matching(name))
            .flatten();
        whole.map(|set| (set, "")).or_else(|| {
            let (first, rest) = name.split_at_checked(name.find('.').unwrap_or(name.len()))?;
            Some((self.matching(first).or(self.keyless.as_ref())?, rest))
        })
    }
}
