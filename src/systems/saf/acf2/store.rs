//! The rule database, as `COMPILE`, `RECKEY` and `DELETE` leave it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use jiff::ToSpan;

use super::masks;
use super::rule_set::{Head, RuleSet, RuleSets};
use crate::model::{Name, fingerprint};
use crate::source::{Diagnostic, Diagnostics, Kind, Span};
use crate::syntax::zos::Word;
use crate::syntax::zos::acf2::{
    Controls, Form, Permission, Reckey, RuleEntry, RuleLine, RuleText, Services, Who,
};
use crate::systems::saf::names::split_first;

/// A rule set that can still be edited.
#[derive(Clone)]
struct Stored {
    head: Head,
    /// `None` where an entry has been deleted.
    entries: Vec<Option<RuleEntry>>,
    by_environment: HashMap<u64, usize>,
}

/// The sets of one type.
#[derive(Clone)]
pub(super) struct Store {
    sets: BTreeMap<Option<Name>, Stored>,
    folds: bool,
}

impl Store {
    pub fn new(folds: bool) -> Self {
        let sets = BTreeMap::new();
        Self { sets, folds }
    }

    fn folded(&self, word: &Word) -> Name {
        match self.folds {
            true => word.text.to_ascii_uppercase(),
            false => word.text.clone(),
        }
    }

    fn fold(&self, mut entry: RuleEntry) -> RuleEntry {
        if self.folds {
            let mask = entry.mask.iter_mut().map(|mask| &mut mask.text);
            let names = mask.chain(&mut entry.nextkey);
            names.for_each(|name| name.make_ascii_uppercase());
        }
        entry
    }

    /// Stores a whole set, unless the compiler would refuse any part of it.
    pub fn replace(&mut self, text: RuleText, key: &Word, diagnostics: &mut Diagnostics) {
        let name = Some(self.folded(key));
        let mut set = Stored::new(name.clone(), key.span, Some((text.form, text.span)));
        self.control(&mut set.head, &text.controls);
        let mut is_refused = false;
        set.entries.reserve_exact(text.entries.len());
        for mut entry in text.entries {
            if let (Some(days), Some(stored)) = (entry.days, text.stored_on) {
                entry.until = stored.checked_add(i32::from(days).days()).ok();
                entry.days = None;
            }
            is_refused |= !set.add(self.fold(entry), diagnostics);
        }
        let old = self.sets.get(&name);
        if is_refused || (old.is_some() && !text.replaces) {
            return;
        }
        // A listing only repeats what is stored.
        if let Some(old) = old
            && ![old.head.form(), set.head.form()].contains(&Some(Form::Listing))
            && let Some(lost) = old.live().find(|entry| set.position_of(entry).is_none())
        {
            let written = &key.text;
            let message = format!("this replaces the whole of the earlier rule set `{written}`");
            let remark = Diagnostic::new(Kind::Remark("replaced-rule-set"), key.span, message)
                .label(lost.span, "this entry is lost")
                .help("put all entries of one key and type in one set");
            diagnostics.push(remark);
        }
        self.sets.insert(name, set);
    }

    pub fn delete(&mut self, key: &Word) {
        self.sets.remove(&Some(self.folded(key)));
    }

    pub fn reckey(&mut self, command: Reckey, diagnostics: &mut Diagnostics) {
        let key = Some(self.folded(&command.key));
        let (mut set, is_new) = match self.sets.remove(&key) {
            Some(set) => (set, false),
            None => (Stored::new(key.clone(), command.key.span, None), true),
        };
        match command.line {
            RuleLine::Controls(controls) if command.adds => self.control(&mut set.head, &controls),
            RuleLine::Controls(controls) => {
                if controls.prefix.is_some() {
                    set.head.prefix = None;
                }
                set.head.nosort &= !controls.nosort;
                set.head.others.retain(|it| !controls.others.contains(it));
            }
            RuleLine::Entry(entry) if command.adds => _ = set.add(self.fold(entry), diagnostics),
            RuleLine::Entry(entry) => set.remove(&self.fold(entry), diagnostics),
        }
        if command.adds || !is_new {
            self.sets.insert(key, set);
        }
    }

    /// Adds entries that came without a `$KEY` to the set for `key`.
    pub fn add_bare(&mut self, key: Option<Name>, text: &RuleText, diagnostics: &mut Diagnostics) {
        let new = || Stored::new(key.clone(), text.span, Some((Form::Bare, text.span)));
        let mut set = self.sets.remove(&key).unwrap_or_else(new);
        for entry in &text.entries {
            set.add(self.fold(entry.clone()), diagnostics);
        }
        self.sets.insert(key, set);
    }

    fn control(&self, head: &mut Head, controls: &Controls) {
        if let Some(prefix) = &controls.prefix {
            head.prefix = Some(self.folded(prefix));
        }
        head.nosort |= controls.nosort;
        head.roleset |= controls.roleset;
        head.others.extend(controls.others.iter().cloned());
    }

    /// The first qualifier of the names that each set is for.
    pub fn qualifiers(&self) -> impl Iterator<Item = Name> {
        let entries = self.sets.values().flat_map(Stored::live);
        let targets: foldhash::HashSet<&Name> =
            entries.filter_map(|entry| entry.nextkey.as_ref()).collect();
        self.sets.values().filter_map(move |Stored { head, .. }| {
            let key = head.key.as_ref().filter(|key| !targets.contains(key));
            Some(split_first(head.prefix.as_ref().or(key)?).0.into())
        })
    }

    pub fn compile(self, honors_nosort: bool) -> RuleSets {
        let compile = |mut set: Stored| {
            set.head.nosort &= honors_nosort;
            #[expect(
                clippy::filter_map_identity,
                reason = "unlike `flatten`, it keeps the allocation"
            )]
            let entries = set.entries.into_iter().filter_map(|entry| entry).collect();
            RuleSet::new(set.head, entries)
        };
        RuleSets::new(self.sets.into_values().map(compile).collect())
    }
}

impl Stored {
    fn new(key: Option<Name>, span: Span, text: Option<(Form, Span)>) -> Self {
        Self {
            head: Head {
                key,
                prefix: None,
                nosort: false,
                roleset: false,
                others: Vec::new(),
                span,
                text,
            },
            entries: Vec::new(),
            by_environment: HashMap::default(),
        }
    }

    fn live(&self) -> impl Iterator<Item = &RuleEntry> {
        self.entries.iter().flatten()
    }

    fn position_of(&self, entry: &RuleEntry) -> Option<(usize, &RuleEntry)> {
        let position = *self.by_environment.get(&fingerprint(environment(entry)))?;
        let other = self.entries.get(position)?.as_ref()?;
        (environment(other) == environment(entry)).then_some((position, other))
    }

    /// False if the compiler refuses the entry.
    fn add(&mut self, entry: RuleEntry, diagnostics: &mut Diagnostics) -> bool {
        let declares_kind = self.head.form().is_some_and(|form| form != Form::Bare);
        if !declares_kind && self.by_environment.is_empty() {
            self.head.roleset |= matches!(entry.who, Who::Role(_) | Who::User(_));
        }
        if let Some(error) = self.refusal(&entry) {
            diagnostics.push(error);
            return false;
        }
        if let Some((_, other)) = self.position_of(&entry) {
            let warning = Diagnostic::warning(entry.span, "this entry repeats an earlier one");
            diagnostics.push(warning.label(other.span, "the same entry"));
        } else {
            self.by_environment
                .insert(fingerprint(environment(&entry)), self.entries.len());
            self.entries.push(Some(entry));
        }
        true
    }

    fn refusal(&self, entry: &RuleEntry) -> Option<Diagnostic> {
        let head = &self.head;
        if let (Some(mask), Some(key), None) = (&entry.mask, &head.key, &head.prefix)
            && let Some((first, _)) = key.split_once('.')
        {
            let message =
                "an entry cannot have a mask when the key has more than one qualifier (ACF70041)";
            let help = format!(
                "leave the mask out, or use `$KEY({first})` and move the other qualifiers into the masks"
            );
            let error = Diagnostic::wrong(mask.span, message).label(head.span, "the key");
            return Some(error.help(help));
        }
        let wrong = |message| Diagnostic::wrong(entry.span, message);
        Some(match (&entry.who, head.roleset) {
            (Who::Uid(_), true) => {
                wrong("a role set cannot have a `UID` entry").help("use `ROLE` or `USER`")
            }
            (Who::Role(_) | Who::User(_), false) => {
                wrong("`ROLE` and `USER` are only for role sets")
                    .help("add `$ROLESET` to the set, or use `UID`")
            }
            _ => match self.position_of(entry)? {
                (_, other) if effect(other) == effect(entry) => return None,
                (_, other) => wrong("this entry conflicts with another for the same requests")
                    .label(other.span, "the other entry")
                    .help("keep one of them"),
            },
        })
    }

    fn remove(&mut self, entry: &RuleEntry, diagnostics: &mut Diagnostics) {
        let slot = match self.position_of(entry) {
            Some((at, other)) if effect(other) == effect(entry) => self.entries.get_mut(at),
            _ => None,
        };
        // A set that is known only from commands may hold more.
        if slot.and_then(Option::take).is_none() && self.head.text.is_some() {
            let message = "the rule set has no such entry, so nothing is deleted";
            diagnostics.push(Diagnostic::warning(entry.span, message));
        }
    }
}

/// All that a request is matched against.
pub(super) fn environment(entry: &RuleEntry) -> impl std::hash::Hash + Eq {
    let services = entry.services.unwrap_or(Services::ALL);
    let access = (entry.mask(), masks::subject(&entry.who), services);
    let conditions = [&entry.source, &entry.shift, &entry.reccheck];
    (access, conditions, entry.active, entry.until, entry.days)
}

pub(super) fn effect(entry: &RuleEntry) -> (Permission, Option<&Name>) {
    let permission = entry.permission.unwrap_or(Permission::Prevent);
    (permission, entry.nextkey.as_ref())
}
