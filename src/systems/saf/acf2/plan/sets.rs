//! The rule sets to store, edit and delete.

use std::collections::BTreeSet;

use super::entries::{Edits, compile, text};
use super::{Planner, key, qualifier};
use crate::model::Name;
use crate::syntax::zos::acf2::{RuleEntry, Who};
use crate::syntax::zos::is_open;
use crate::systems::saf::acf2::masks;
use crate::systems::saf::acf2::rule_set::{RuleSet, RuleSets};
use crate::systems::saf::classes::Class;
use crate::systems::saf::planning::{Change, Phase, Stage, is_writable, why};

/// Past this many `RECKEY` commands, a set that they mostly rewrite is easier to review as a whole.
const MOST_EDITS: usize = 8;

/// One rule set, as LIVE and WANTED have it.
#[derive(Clone, Copy)]
struct Pair<'a> {
    code: &'a str,
    key: &'a str,
    old: Option<&'a RuleSet>,
    new: Option<&'a RuleSet>,
    /// A `NEXTKEY` leads to it, on either side.
    is_target: bool,
}

impl<'a> Pair<'a> {
    fn sides(self) -> impl Iterator<Item = &'a RuleSet> {
        self.old.into_iter().chain(self.new)
    }

    fn differs(self) -> bool {
        self.old.zip(self.new).is_none_or(|(old, new)| {
            let edits = Edits::between(old, new);
            edits.count() > 0 || edits.is_out_of_order || !have_one_head(old, new)
        })
    }

    fn is_writable(self) -> bool {
        let is_plain = |entry: &RuleEntry| {
            !entry.has_open_operand()
                && entry
                    .mask()
                    .is_none_or(|it| !is_open(it) && !it.starts_with("/*"))
                && !text(entry).contains(char::is_control)
        };
        let mut prefixes = self.sides().filter_map(|set| set.head.prefix.as_ref());
        // To `DELETE` and `RECKEY`, a lone `*` is the last set that was named.
        is_writable(self.code)
            && is_writable(self.key)
            && self.key != "*"
            && prefixes.all(|prefix| !is_open(prefix))
            && self.sides().flat_map(RuleSet::entries).all(is_plain)
    }
}

impl<'a> Planner<'a> {
    pub(super) fn rule_sets(&mut self) {
        let codes = self.live.types.keys().chain(self.wanted.types.keys());
        for code in BTreeSet::from_iter(codes) {
            let mut planned = self.planned(code);
            // A set is there before an entry leads to it, and whole names go before first qualifiers.
            planned.sort_by_cached_key(|pair| {
                let ranks = Vec::from_iter(masks::key_ranks(pair.key));
                (!pair.is_target, !pair.key.contains('.'), ranks)
            });
            let mut later = Vec::new();
            for pair in &planned {
                match (pair.old, pair.new) {
                    (None, Some(new)) => self.store(*pair, new, Phase::Define),
                    (Some(old), Some(new)) => later.push((*pair, self.edit(*pair, old, new))),
                    (_, None) => {}
                }
            }
            for (pair, stale) in later.into_iter().rev() {
                self.trim(pair, &stale);
            }
            for pair in planned.iter().rev().filter(|pair| pair.new.is_none()) {
                self.delete(*pair);
            }
        }
    }

    /// The sets of a type that differ and may be touched. Any other difference is told.
    fn planned(&mut self, code: &'a Name) -> Vec<Pair<'a>> {
        let sides = [self.live, self.wanted].map(|side| side.types.get(code));
        let all = || sides.into_iter().flatten();
        let is_ours = |set: &RuleSet| self.remit.holds(qualifier(set));
        let ours = BTreeSet::from_iter(all().flat_map(|sets| reached(sets, is_ours)));
        let [old, new] = sides;
        let theirs = old.map(|sets| reached(sets, |set| !ours.contains(key(set))));
        let is_for_mq = Class::all().any(|class| {
            [self.live, self.wanted]
                .iter()
                .all(|it| it.options.type_code(class.0) == code)
        });
        let mut planned = Vec::new();
        for key in BTreeSet::from_iter(all().flat_map(RuleSets::iter).map(key)) {
            let [old, new] = [old, new].map(|sets| sets?.with_key(key));
            let is_target = all().any(|sets| sets.targets.contains_key(key));
            let pair = Pair {
                code,
                key,
                old,
                new,
                is_target,
            };
            for (handled, set) in self.work.handled.iter_mut().zip([old, new]) {
                let entries = set.into_iter().flat_map(RuleSet::entries);
                let unmodelled = entries.filter(|it| is_unmodelled(it));
                handled.extend(unmodelled.map(|entry| entry.span));
            }
            let is_shared = theirs.as_ref().is_some_and(|keys| keys.contains(key))
                || old.is_some_and(|set| self.remit.is_shared(qualifier(set)));
            let why = if !pair.differs() {
                continue;
            } else if !is_for_mq && new.is_none_or(|set| set.head.text.is_none()) {
                "Rule sets outside MQ's types stay as they are, unless WANTED gives their whole text"
            } else if is_for_mq && !ours.contains(key) {
                why::OUTSIDE
            } else if new.is_none() && is_shared {
                why::SHARED
            } else if !pair.is_writable() {
                why::UNWRITABLE
            } else {
                if old.is_some_and(|set| set.head.text.is_none()) {
                    let why =
                        "LIVE shows these rule sets only by RECKEY commands, so they may hold more";
                    self.work.leave(why, format!("{code} {key}"));
                }
                planned.push(pair);
                continue;
            };
            self.work.leave(why, format!("{code} {key}"));
        }
        planned
    }

    fn store(&mut self, pair: Pair<'a>, new: &'a RuleSet, phase: Phase) {
        // Who may edit a set is no part of the question.
        let others = &pair.old.unwrap_or(new).head.others;
        let mut commands = Vec::from_iter((!self.live.is_forcing).then(|| "SET FORCE".to_owned()));
        commands.push(compile(pair.code, new, others));
        let Some(old) = pair.old else {
            self.note(new.entries(), true);
            let change = change(pair, phase, "store the rule set", commands);
            return self.work.changes.push(change);
        };
        let summary = match old.head.text {
            Some(_) => "replace the rule set",
            None => "replace the rule set, with any entries that LIVE does not show",
        };
        let is_sure = self.is_all_read(pair) || Edits::between(old, new).deleted.is_empty();
        self.work
            .remove(change(pair, phase, summary, commands), is_sure);
    }

    /// Returns the entries that are yet to be deleted.
    fn edit(&mut self, pair: Pair<'a>, old: &'a RuleSet, new: &'a RuleSet) -> Vec<&'a RuleEntry> {
        let edits = Edits::between(old, new);
        let (replaced, replacing): (Vec<_>, Vec<_>) = edits.replaced.iter().copied().unzip();
        let going = || edits.deleted.iter().chain(&replaced).copied();
        self.note(edits.added.iter().chain(&replacing).copied(), true);
        self.note(going(), false);
        let is_rewritten = edits.count() > MOST_EDITS.max(new.entries().count())
            && old.head.text.is_some()
            && self.is_all_read(pair);
        // ACF2 stores `FOR` as a date, which LIVE does not give.
        let is_unnamable = going().any(|entry| entry.days.is_some());
        if edits.is_out_of_order || !have_one_head(old, new) || is_rewritten || is_unnamable {
            self.store(pair, new, Phase::Alter);
            return Vec::new();
        }
        if !edits.added.is_empty() {
            let commands = edits.added.iter().map(|entry| reckey(pair, "ADD", entry));
            let summary = format!("add {}", entries(edits.added.len()));
            self.work
                .changes
                .push(change(pair, Phase::Open, &summary, commands.collect()));
        }
        if !replaced.is_empty() {
            let both = |&(old, new)| [reckey(pair, "DEL", old), reckey(pair, "ADD", new)];
            let commands = edits.replaced.iter().flat_map(both).collect();
            let summary = format!("change {}", entries(replaced.len()));
            self.work
                .changes
                .push(change(pair, Phase::Alter, &summary, commands));
        }
        edits.deleted
    }

    fn trim(&mut self, pair: Pair<'a>, stale: &[&RuleEntry]) {
        if stale.is_empty() {
            return;
        }
        let mut summary = format!("delete {}", entries(stale.len()));
        if pair.new.is_some_and(|set| set.head.text.is_none()) {
            summary += "; the RECKEY commands of WANTED are taken for the whole set";
        }
        let commands = stale.iter().map(|entry| reckey(pair, "DEL", entry));
        let change = change(pair, Phase::Alter, &summary, commands.collect());
        self.work.remove(change, self.is_all_read(pair));
    }

    fn delete(&mut self, pair: Pair<'a>) {
        self.note(pair.sides().flat_map(RuleSet::entries), false);
        let mut summary = "delete the rule set".to_owned();
        if !self.wanted.types.contains_key(pair.code) {
            summary += &format!("; WANTED has none at all of type {}", pair.code);
        }
        summary.extend(pair.sides().map(|set| self.remit.caution(qualifier(set))));
        let change = change(
            pair,
            Phase::Delete,
            &summary,
            vec![format!("DELETE {}", pair.key)],
        );
        self.work.remove(change, self.is_all_read(pair));
    }

    fn is_all_read(&self, pair: Pair<'_>) -> bool {
        let mut unread = self.wanted.unread_sets.iter();
        self.remit.is_whole && !unread.any(|set| set.may_be(pair.code, pair.key))
    }

    /// Notes what entries that come, or go, do for roles.
    fn note(&mut self, entries: impl Iterator<Item = &'a RuleEntry>, come: bool) {
        for entry in entries {
            match &entry.who {
                Who::Role(role) if entry.allows() == come => _ = self.shifts.gaining.insert(role),
                Who::Role(role) => _ = self.shifts.losing.insert(role),
                _ => {}
            }
        }
    }
}

fn is_unmodelled(entry: &RuleEntry) -> bool {
    entry.verify || entry.reccheck.is_some()
}

fn have_one_head(old: &RuleSet, new: &RuleSet) -> bool {
    old.head.prefix == new.head.prefix && old.head.roleset == new.head.roleset
}

/// The keys of the sets that pass a test, and of those that `NEXTKEY` leads to from them.
fn reached(sets: &RuleSets, is_start: impl Fn(&RuleSet) -> bool) -> BTreeSet<&str> {
    let mut waiting = Vec::from_iter(sets.iter().filter(|set| is_start(set)));
    let mut keys = BTreeSet::new();
    while let Some(set) = waiting.pop() {
        if keys.insert(key(set)) {
            let targets = set.entries().filter_map(RuleEntry::passes_to);
            waiting.extend(targets.filter_map(|key| sets.with_key(key)));
        }
    }
    keys
}

fn change(pair: Pair<'_>, phase: Phase, summary: &str, mut commands: Vec<String>) -> Change {
    let Pair { code, key, .. } = pair;
    commands.insert(0, format!("SET RESOURCE({code})"));
    Change {
        is_unmodelled: pair.sides().flat_map(RuleSet::entries).any(is_unmodelled),
        space: Some(code.into()),
        resources: (!pair.is_target).then(|| masks::under_key(key)),
        refresh: vec![format!("F ACF2,REBUILD({code})")],
        ..Change::new(
            Stage::Rules(phase),
            format!("{code} {key}: {summary}"),
            commands,
        )
    }
}

fn reckey(pair: Pair<'_>, verb: &str, entry: &RuleEntry) -> String {
    format!("RECKEY {} {verb}({})", pair.key, text(entry))
}

fn entries(count: usize) -> String {
    match count {
        1 => "an entry".to_owned(),
        _ => format!("{count} entries"),
    }
}
