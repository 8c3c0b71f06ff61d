//! Counts equal records as one, in bounded memory.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::{Log, UnreadRecords};
use crate::broker::Policy;
use crate::broker::log::{
    Change, Changed, Check, Event, Evidence, Lack, LoggedRequest, Others, Period, Record, Seen,
    Unreadable,
};
use crate::model::{Decision, Name, Request};

/// Past this many distinct requests, further ones are unread.
const MOST_REQUESTS: usize = 100_000;
const TOO_MANY: &str = "the log holds more than 100,000 different requests; split it";
/// The same for the aliases, models and further authorities of them all, which the files can multiply.
const MOST_OTHERS: usize = 400_000;
const TOO_MANY_OTHERS: &str =
    "the log's requests have more than 400,000 alternatives between them; split it";
/// Past this many, further unread records are counted without their users.
const MOST_UNREAD: usize = 1_000;
/// Changes only add a remark, so those past this many are just counted.
const MOST_CHANGES: usize = 10_000;
const OTHER_QMGR: &str = "another queue manager";
/// How many ways to write a record are remembered at a time.
const MOST_SPELLINGS: usize = 20_000;

/// What records must share to count as one.
#[derive(Eq, Hash, PartialEq)]
struct Sameness {
    request: Request,
    others: Others,
    decision: Option<Decision>,
    evidence: Evidence,
    missing: Vec<Lack>,
    other_qmgr: Option<String>,
    clues: Vec<(&'static str, String)>,
}

pub(super) struct Tally<'a> {
    policy: &'a Policy,
    asker: &'a Request,
    /// How many lines stand before each file.
    starts: Vec<usize>,
    places: HashMap<Sameness, usize>,
    /// Where records that are written alike were counted, which spares making their requests again.
    spellings: HashMap<(&'static str, Evidence, Check), Slot>,
    unread: HashMap<Unreadable, usize>,
    /// The latest change of each rule, by its type and its name.
    changes: HashMap<(Name, Name), Changed>,
    /// How many requests the entries have besides their own.
    others: usize,
    pub log: Log,
}

#[derive(Clone, Copy)]
enum Slot {
    Entry(usize),
    OtherQmgr,
    Unread(usize),
}

impl<'a> Tally<'a> {
    pub fn new(policy: &'a Policy, asker: &'a Request) -> Self {
        Self {
            policy,
            asker,
            starts: Vec::new(),
            places: HashMap::default(),
            spellings: HashMap::default(),
            unread: HashMap::default(),
            changes: HashMap::default(),
            others: 0,
            log: Log {
                format: &policy.product.log,
                files: Vec::new(),
                blank_files: Vec::new(),
                entries: Vec::new(),
                unread: Vec::new(),
                passed_over: BTreeMap::new(),
                period: None,
                kinds: BTreeSet::new(),
                assumptions: Vec::new(),
                foreign: None,
            },
        }
    }

    pub fn start_file(&mut self, name: &str, lines_before: usize) {
        self.log.files.push(name.to_owned());
        self.starts.push(lines_before);
    }

    pub fn add(&mut self, record: Record) {
        let (line, id, seen) = (record.line, record.id, &record.seen);
        let wanted = self.asker.user.as_str();
        let is_other = |user: &String| !wanted.is_empty() && !user.eq_ignore_ascii_case(wanted);
        match record.event {
            Event::Other(about) => self.pass_over(about, seen),
            Event::Change(change) => self.note_change(line, *change, seen),
            Event::Unread(what) if !what.user.as_ref().is_some_and(is_other) => {
                let slot = self.unread_slot(line, id, *what);
                self.add_to(slot, seen);
            }
            Event::Check(mut check) if !check.user.as_ref().is_some_and(is_other) => {
                // A record of several actions counts once for each.
                if check.actions.len() < 2 {
                    return self.count(line, id, *check, seen);
                }
                for action in std::mem::take(&mut check.actions) {
                    let mut single = Check::clone(&check);
                    single.actions.push(action);
                    self.count(line, id, single, seen);
                }
            }
            Event::Unread(_) | Event::Check(_) => self.pass_over("another user", seen),
        }
    }

    fn count(&mut self, line: usize, id: &'static str, check: Check, seen: &Seen) {
        let spelling = (id, seen.evidence, check);
        let slot = self.spellings.get(&spelling).copied().unwrap_or_else(|| {
            let slot = self.slot(line, (id, seen.evidence), &spelling.2);
            if self.spellings.len() >= MOST_SPELLINGS {
                self.spellings.clear();
            }
            self.spellings.insert(spelling, slot);
            slot
        });
        self.add_to(slot, seen);
    }

    fn add_to(&mut self, slot: Slot, seen: &Seen) {
        let count = 1 + seen.repeats;
        match slot {
            Slot::OtherQmgr => return self.pass_over(OTHER_QMGR, seen),
            Slot::Unread(at) => self
                .log
                .unread
                .get_mut(at)
                .into_iter()
                .for_each(|it| it.count += count),
            Slot::Entry(at) => {
                if let Some(entry) = self.log.entries.get_mut(at) {
                    entry.count += count;
                    entry.period = Period::spanning(entry.period, seen.period);
                    seen.program.iter().for_each(|it| entry.programs.add(it));
                }
            }
        }
        self.log.period = Period::spanning(self.log.period, seen.period);
        self.log.kinds.insert(seen.evidence);
    }

    fn slot(
        &mut self,
        line: usize,
        kind @ (id, evidence): (&'static str, Evidence),
        check: &Check,
    ) -> Slot {
        let policy = self.policy;
        // A message that is pasted in a ticket is still explained, with a remark.
        let is_message = matches!(evidence, Evidence::Log | Evidence::Report);
        if !is_message && policy.is_other_qmgr(check.qmgr.as_deref()) {
            return Slot::OtherQmgr;
        }
        if let Some(doubt) = policy.replay().doubt(policy, check) {
            return self.unread_slot(line, id, doubt);
        }
        let logged = LoggedRequest::new(policy, self.place(line), kind, check.clone(), self.asker);
        // Equal refusals on different days are equal.
        let plain = |request: &Request| Request {
            date: None,
            name: match policy.replay().stem(request) {
                Some(stem) if !is_message => format!("{stem}*").into(),
                _ => request.name.clone(),
            },
            ..request.clone()
        };
        let key = Sameness {
            request: plain(&logged.request),
            others: logged.others.map(plain),
            decision: logged.decision,
            evidence,
            missing: logged.missing.clone(),
            other_qmgr: logged.other_qmgr.clone(),
            clues: [&logged.clues[..], &logged.asides].concat(),
        };
        if let Some(at) = self.places.get(&key) {
            return Slot::Entry(*at);
        }
        let others = self.others + logged.others.requests().len();
        let limits = [
            (self.log.entries.len() >= MOST_REQUESTS, TOO_MANY),
            (others > MOST_OTHERS, TOO_MANY_OTHERS),
        ];
        if let Some((_, why)) = limits.into_iter().find(|(is_past, _)| *is_past) {
            let what = Unreadable {
                user: check.user.clone(),
                may_be_use: check.allowed != Some(false),
                ..Unreadable::new(why)
            };
            return self.unread_slot(line, id, what);
        }
        self.others = others;
        self.places.insert(key, self.log.entries.len());
        self.log.entries.push(logged);
        Slot::Entry(self.log.entries.len() - 1)
    }

    fn unread_slot(&mut self, line: usize, id: &'static str, mut what: Unreadable) -> Slot {
        if self.policy.is_other_qmgr(what.qmgr.take().as_deref()) {
            return Slot::OtherQmgr;
        }
        if self.unread.len() >= MOST_UNREAD && !self.unread.contains_key(&what) {
            (what.user, what.detail) = (None, None);
        }
        let (file, line) = self.place(line);
        let all = &mut self.log.unread;
        Slot::Unread(*self.unread.entry(what).or_insert_with_key(|what| {
            all.push(UnreadRecords {
                file,
                line,
                id,
                count: 0,
                what: what.clone(),
            });
            all.len() - 1
        }))
    }

    fn note_change(&mut self, line: usize, change: Change, seen: &Seen) {
        self.pass_over(Change::ABOUT, seen);
        let (_, line) = self.place(line);
        if let Some(Period { last: time, .. }) = seen.period
            && self.changes.len() < MOST_CHANGES
            && !self.policy.is_other_qmgr(change.qmgr.as_deref())
        {
            let changed = Changed { line, time };
            let latest = self
                .changes
                .entry((change.object_type.into(), change.name))
                .or_insert(changed);
            if time > latest.time {
                *latest = changed;
            }
        }
    }

    fn pass_over(&mut self, about: &'static str, seen: &Seen) {
        *self.log.passed_over.entry(about).or_default() += 1 + seen.repeats;
    }

    /// The file that has this line of them all, and the line in it.
    fn place(&self, line: usize) -> (usize, usize) {
        let file = self
            .starts
            .partition_point(|start| *start < line)
            .saturating_sub(1);
        (
            file,
            line.saturating_sub(self.starts.get(file).copied().unwrap_or(0)),
        )
    }

    pub fn finish(self) -> Log {
        let mut log = self.log;
        // A trace has local time, where events and the error log have GMT.
        let is_timed = |entry: &&mut LoggedRequest| {
            !self.changes.is_empty() && matches!(entry.evidence, Evidence::Event | Evidence::Log)
        };
        for entry in log.entries.iter_mut().filter(is_timed) {
            let rules = self.policy.replay().rules_for(&entry.request).into_iter();
            let changes = rules
                .filter_map(|rule| self.changes.get(&(entry.request.object_type.clone(), rule)));
            let is_later =
                |changed: &&Changed| entry.period.is_some_and(|it| it.last < changed.time);
            entry.changed = changes
                .filter(is_later)
                .min_by_key(|it| (it.time, it.line))
                .copied();
        }
        (log.entries).sort_by_key(|entry| (Reverse(entry.count), entry.file, entry.line));
        log.unread.sort_by_key(|unread| (unread.file, unread.line));
        let assumed = log
            .kinds
            .iter()
            .filter_map(|kind| self.policy.replay().assumption(*kind));
        log.assumptions = assumed.collect();
        log.assumptions.dedup();
        log
    }
}
