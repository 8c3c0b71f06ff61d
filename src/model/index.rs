//! Finds the few rows of a table that a key can match.
//!
//! Each row is filed once, under the rarest of its *anchors*: something that any matching value
//! must have. Anchors are kept as hashes, since the table tests every candidate anyway.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::{Atom, Field, Group, Key, Name, Pattern, Test, Value, address_parts};

/// Below this many rows, trying each is quicker than hashing.
const FEWEST_INDEXED_ROWS: usize = 8;

/// A way to cut a piece out of a field's value.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
enum Cut {
    Whole,
    Prefix(usize),
    Suffix(usize),
    /// So many bytes, after so many characters. This sees the logonid at the end of a UID mask.
    Slice(usize, usize),
    /// Each piece between periods. This sees past a keyword or a leading wildcard.
    Qualifier,
    /// Each group of the user.
    Group,
    /// The leading parts of an address.
    Network(usize),
}

impl Cut {
    /// `None` if the text is too short, or this cut does not give one piece of a text.
    fn piece_of(self, text: &str) -> Option<&[u8]> {
        let (start, length) = match self {
            Self::Whole => (0, text.len()),
            Self::Prefix(length) => (0, length),
            Self::Suffix(length) => (text.len().checked_sub(length)?, length),
            Self::Slice(skipped, length) => (text.char_indices().nth(skipped)?.0, length),
            Self::Qualifier | Self::Group | Self::Network(_) => return None,
        };
        text.as_bytes().get(start..start + length)
    }
}

#[derive(Clone, Copy)]
struct Anchor {
    field: Field,
    cut: Cut,
    hash: u64,
}

#[derive(Debug, Default)]
pub(super) struct Index {
    row_count: usize,
    cuts: Vec<(Field, Vec<Cut>)>,
    filed: HashMap<u64, SmallVec<[u32; 4]>>,
    unfiled: Vec<u32>,
    groups_by_member: HashMap<Name, SmallVec<[u64; 2]>>,
}

impl Index {
    pub fn new<'a>(rows: impl ExactSizeIterator<Item = &'a [Test]> + Clone) -> Self {
        let mut index = Self {
            row_count: rows.len(),
            ..Self::default()
        };
        if index.row_count < FEWEST_INDEXED_ROWS {
            return index;
        }
        // Anchors that share a slot only look more common than they are.
        let mut uses = vec![0_u16; (4 * index.row_count).next_power_of_two()];
        let mask = uses.len() - 1;
        let slot = |anchor: Anchor| anchor.hash as usize & mask;
        for tests in rows.clone() {
            anchors(tests, |anchor| {
                if let Some(count) = uses.get_mut(slot(anchor)) {
                    *count = count.saturating_add(1);
                }
            });
        }
        index.filed.reserve(index.row_count);
        let mut cuts = BTreeSet::new();
        let mut listed: HashSet<*const Group> = HashSet::default();
        for (position, tests) in (0..).zip(rows) {
            let mut best: Option<(u16, Anchor)> = None;
            anchors(tests, |anchor| {
                let count = match uses.get(slot(anchor)).copied().unwrap_or(0) {
                    // Every further cut costs each look-up a probe, so a whole value may do.
                    few if anchor.cut == Cut::Whole && usize::from(few) < FEWEST_INDEXED_ROWS => 0,
                    count => count,
                };
                if best.is_none_or(|(least, _)| count < least) {
                    best = Some((count, anchor));
                }
            });
            let Some((_, anchor)) = best else {
                index.unfiled.push(position);
                continue;
            };
            cuts.insert((anchor.field, anchor.cut));
            index.filed.entry(anchor.hash).or_default().push(position);
            for (_, pattern) in tests {
                if anchor.cut == Cut::Group
                    && let Pattern::Member(group) = pattern
                    && listed.insert(Arc::as_ptr(group))
                {
                    index.list_members(group);
                }
            }
        }
        for (field, cut) in cuts {
            match index.cuts.last_mut() {
                Some((last, cuts)) if *last == field => cuts.push(cut),
                _ => index.cuts.push((field, vec![cut])),
            }
        }
        index
    }

    fn list_members(&mut self, group: &Group) {
        let hash = hash(Field::User, Cut::Group, group.name.as_bytes());
        for member in &group.members {
            let groups = self.groups_by_member.entry(member.clone()).or_default();
            groups.push(hash);
        }
    }

    /// The positions of all rows that `key` can match, and some more, in rising order.
    pub fn candidates(&self, key: &impl Key) -> Candidates<'_> {
        if self.row_count < FEWEST_INDEXED_ROWS {
            return Candidates::All(0..self.row_count);
        }
        let mut lists: SmallVec<[&[u32]; 8]> = SmallVec::new();
        lists.push(&self.unfiled);
        let mut probe = |hash: u64| lists.extend(self.filed.get(&hash).map(|rows| &**rows));
        for (field, cuts) in &self.cuts {
            let value = key.value(*field);
            for &cut in cuts {
                let mut piece = |piece: &[u8]| probe(hash(*field, cut, piece));
                match (value, cut) {
                    (Value::Unchecked | Value::Unknown, _) => {
                        return Candidates::All(0..self.row_count);
                    }
                    (Value::Text(text), Cut::Qualifier) => {
                        text.as_bytes().split(|&byte| byte == b'.').for_each(piece);
                    }
                    (Value::Text(user), Cut::Group) => {
                        for group in key.groups() {
                            piece(group.as_bytes());
                        }
                        let listed = self.groups_by_member.get(user).into_iter().flatten();
                        listed.copied().for_each(&mut probe);
                    }
                    (Value::Text(text), _) => cut.piece_of(text).into_iter().for_each(piece),
                    (Value::Address(address), Cut::Network(length)) => {
                        piece(&network(address_parts(address).into_iter().take(length)));
                    }
                    _ => {}
                }
            }
        }
        Candidates::Merged(lists)
    }
}

pub(super) enum Candidates<'a> {
    All(std::ops::Range<usize>),
    Merged(SmallVec<[&'a [u32]; 8]>),
}

impl Iterator for Candidates<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let lists = match self {
            Self::All(range) => return range.next(),
            Self::Merged(lists) => lists,
        };
        let least = *lists.iter().filter_map(|list| list.first()).min()?;
        for list in lists {
            *list = list.strip_prefix(&[least]).unwrap_or(list);
        }
        Some(least as usize)
    }
}

fn anchors(tests: &[Test], mut found: impl FnMut(Anchor)) {
    for &(field, ref pattern) in tests {
        let mut anchor = |cut: Cut, piece: &[u8]| {
            let hash = hash(field, cut, piece);
            found(Anchor { field, cut, hash });
        };
        match pattern {
            Pattern::Exact(text) => anchor(Cut::Whole, text.as_bytes()),
            Pattern::Member(group) => anchor(Cut::Group, group.name.as_bytes()),
            Pattern::Glob(glob) if !glob.ignores_case() => {
                let (prefix, suffix) = (pattern.prefix(), pattern.suffix());
                if !prefix.is_empty() {
                    anchor(Cut::Prefix(prefix.len()), prefix.as_bytes());
                }
                if !suffix.is_empty() {
                    anchor(Cut::Suffix(suffix.len()), suffix.as_bytes());
                }
                placed_literals(glob.atoms(), |skipped, text| {
                    anchor(Cut::Slice(skipped, text.len()), text.as_bytes());
                });
                inner_qualifiers(glob.atoms(), |word| anchor(Cut::Qualifier, word.as_bytes()));
            }
            Pattern::Address(addresses) => {
                let parts = network(addresses.network());
                anchor(Cut::Network(parts.len() / 2), &parts);
            }
            _ => {}
        }
    }
}

/// Each later literal that has a fixed number of characters before it, with that number.
fn placed_literals(atoms: &[Atom], mut found: impl FnMut(usize, &str)) {
    let mut skipped = 0;
    for atom in atoms {
        match atom {
            Atom::One(_) => skipped += 1,
            Atom::Text(text) => {
                if skipped > 0 {
                    found(skipped, text);
                }
                skipped += text.chars().count();
            }
            _ => break,
        }
    }
}

/// The qualifiers that stand whole in the literals after a wildcard.
fn inner_qualifiers(atoms: &[Atom], mut found: impl FnMut(&str)) {
    let required = atoms.iter().take_while(|atom| **atom != Atom::MayEnd);
    for (at, atom) in required.enumerate().skip(1) {
        let Atom::Text(text) = atom else { continue };
        let opens = atoms.first() == Some(&Atom::WordsBefore('.')) && at == 1;
        let closes = atoms.get(at + 1..) == Some(&[Atom::WordsAfter('.')]);
        let mut words = text.split('.');
        if !opens {
            words.next();
        }
        if !closes {
            words.next_back();
        }
        words.for_each(&mut found);
    }
}

fn network(parts: impl Iterator<Item = u16>) -> SmallVec<[u8; 16]> {
    parts.flat_map(u16::to_be_bytes).collect()
}

fn hash(field: Field, cut: Cut, piece: &[u8]) -> u64 {
    let kind: u64 = match cut {
        Cut::Whole => 0,
        Cut::Prefix(_) => 1,
        Cut::Suffix(_) => 2,
        Cut::Qualifier => 3,
        Cut::Group => 4,
        Cut::Network(_) => 5,
        Cut::Slice(skipped, _) => 6 + skipped as u64,
    };
    // Two fields that look alike here only add candidates.
    let label = field.label().as_bytes();
    let field = (label.len() as u64) << 8 | label.first().copied().map_or(0, u64::from);
    FixedState::with_seed(kind << 16 | field).hash_one(piece)
}
