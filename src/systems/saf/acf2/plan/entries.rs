//! How the entries of one rule set differ, and their text.

use foldhash::HashMap;

use crate::syntax::zos::acf2::{RuleEntry, SERVICES};
use crate::systems::saf::acf2::masks;
use crate::systems::saf::acf2::rule_set::{Head, RuleSet};
use crate::systems::saf::acf2::store::{effect, environment};

/// The first entry that matches decides. So those that come are in that order, and those that go in
/// the reverse: then no request meets an entry that decides it on neither side.
#[derive(Default)]
pub(super) struct Edits<'a> {
    pub added: Vec<&'a RuleEntry>,
    /// The old and the new entry for the same requests. The compiler refuses to hold both.
    pub replaced: Vec<(&'a RuleEntry, &'a RuleEntry)>,
    pub deleted: Vec<&'a RuleEntry>,
    /// Whether the entries would be in another order than the wanted one, where that counts.
    pub is_out_of_order: bool,
}

impl<'a> Edits<'a> {
    pub fn between(old: &'a RuleSet, new: &'a RuleSet) -> Self {
        let mut stale: HashMap<_, _> = (old.entries().enumerate())
            .map(|(at, entry)| (environment(entry), (at, entry)))
            .collect();
        let (mut edits, mut turns) = (Self::default(), Vec::new());
        for entry in new.entries() {
            // Among its equals, an entry that is added stands after those that were there.
            let turn = match stale.remove(&environment(entry)) {
                Some((at, twin))
                    if effect(twin) == effect(entry) && twin.verify == entry.verify =>
                {
                    (0, at)
                }
                Some((_, twin)) => {
                    edits.replaced.push((twin, entry));
                    (2, turns.len())
                }
                None => {
                    edits.added.push(entry);
                    (1, turns.len())
                }
            };
            turns.push((turn, entry));
        }
        let is_stale = |entry: &&'a RuleEntry| stale.contains_key(&environment(entry));
        edits.deleted = old.entries().filter(is_stale).collect();
        edits.deleted.reverse();
        edits.is_out_of_order = match old.head.nosort || new.head.nosort {
            true => edits.count() > 0 || !turns.is_sorted_by_key(|(turn, _)| *turn),
            false => {
                (turns.chunk_by(|a, b| masks::compare(a.1, b.1).is_eq())).any(has_swapped_rivals)
            }
        };
        edits
    }

    /// How many commands they take.
    pub fn count(&self) -> usize {
        self.added.len() + 2 * self.replaced.len() + self.deleted.len()
    }
}

/// Of entries that the compiler does not put in order, whether two that contend change places.
fn has_swapped_rivals(equals: &[((u8, usize), &RuleEntry)]) -> bool {
    equals.iter().enumerate().any(|(at, (turn, entry))| {
        equals.iter().skip(at + 1).any(|(other_turn, other)| {
            other_turn < turn
                && effect(entry) != effect(other)
                && SERVICES
                    .iter()
                    .any(|it| entry.serves(it) && other.serves(it))
        })
    })
}

/// With its `DATA`, as ACF2 lists it.
pub(super) fn text(entry: &RuleEntry) -> String {
    let plain = entry.to_string();
    match (&entry.data, plain.rsplit_once(' ')) {
        (Some(data), Some((operands, permission))) => {
            format!("{operands} DATA({data}) {permission}")
        }
        (Some(data), None) => format!("DATA({data}) {plain}"),
        (None, _) => plain,
    }
}

/// The commands that store a whole set. `others` are its control statements that change no verdict.
pub(super) fn compile(code: &str, set: &RuleSet, others: &[String]) -> String {
    let Head {
        prefix,
        nosort,
        roleset,
        ..
    } = &set.head;
    let kind = if *roleset { " ROLESET" } else { "" };
    let mut lines = vec![
        "COMPILE *".to_owned(),
        format!("$KEY({}) TYPE({code}){kind}", super::key(set)),
    ];
    lines.extend(prefix.iter().map(|prefix| format!("$PREFIX({prefix})")));
    lines.extend(nosort.then(|| "$NOSORT".to_owned()));
    // A last dash would continue the line. A UID mask means the same with `*` in its place.
    let closed = |line: &String| match line.strip_suffix('-') {
        Some(start) => format!("{start}*"),
        None => line.clone(),
    };
    lines.extend(others.iter().map(closed));
    lines.extend(set.entries().map(|entry| format!(" {}", text(entry))));
    // An empty line ends the text.
    lines.extend([String::new(), "STORE".to_owned()]);
    lines.join("\n")
}
