//! Counts equal records as one, in bounded memory.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::{Log, UnreadRecords};
use crate::broker::Policy;
use crate::broker::log::{
    Check, Event, Evidence, Lack, LoggedRequest, Others, Period, Record, Seen, Unreadable,
};
use crate::model::{Decision, Request};

/// Past this many distinct entries, further ones are unread.
const MOST_ENTRIES: usize = 100_000;
const TOO_MANY: &str =
    "the log holds more than 100,000 different requests; split it, or choose a user";
/// Past this many, further unread records are counted without their users.
const MOST_UNREAD: usize = 1_000;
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
    pub log: Log,
}

#[derive(Clone, Copy)]
enum Slot {
    Entry(usize),
    OtherQmgr,
    Full,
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
            log: Log {
                format: &policy.product.log,
                files: Vec::new(),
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
            Event::Unread(what) if !what.user.as_ref().is_some_and(is_other) => {
                match self.policy.is_other_qmgr(what.qmgr.as_deref()) {
                    true => self.pass_over(OTHER_QMGR, seen),
                    false => self.leave_unread(line, id, *what, seen),
                }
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
        let slot = match self.spellings.get(&spelling) {
            Some(slot) => *slot,
            None => {
                let (place, kind) = (self.place(line), (id, seen.evidence));
                let check = spelling.2.clone();
                let slot = self.slot(LoggedRequest::new(
                    self.policy,
                    place,
                    kind,
                    check,
                    self.asker,
                ));
                if self.spellings.len() >= MOST_SPELLINGS {
                    self.spellings.clear();
                }
                if let Slot::Full = slot {
                    let what = Unreadable {
                        user: spelling.2.user,
                        may_be_use: spelling.2.allowed != Some(false),
                        ..Unreadable::new(TOO_MANY)
                    };
                    return self.leave_unread(line, id, what, seen);
                }
                self.spellings.insert(spelling, slot);
                slot
            }
        };
        let Slot::Entry(at) = slot else {
            return self.pass_over(OTHER_QMGR, seen);
        };
        if let Some(entry) = self.log.entries.get_mut(at) {
            entry.count += 1 + seen.repeats;
            entry.period = Period::spanning(entry.period, seen.period);
            seen.program.iter().for_each(|it| entry.programs.add(it));
        }
        self.cover(seen);
    }

    fn slot(&mut self, logged: LoggedRequest) -> Slot {
        // A message that is pasted in a ticket is still explained, with a remark.
        let is_message = matches!(logged.evidence, Evidence::Log | Evidence::Report);
        if logged.other_qmgr.is_some() && !is_message {
            return Slot::OtherQmgr;
        }
        // Equal refusals on different days are equal.
        let undated = |request: &Request| Request {
            date: None,
            ..request.clone()
        };
        let key = Sameness {
            request: undated(&logged.request),
            others: logged.others.map(undated),
            decision: logged.decision,
            evidence: logged.evidence,
            missing: logged.missing.clone(),
            other_qmgr: logged.other_qmgr.clone(),
            clues: logged.clues.clone(),
        };
        let entries = &mut self.log.entries;
        if entries.len() >= MOST_ENTRIES && !self.places.contains_key(&key) {
            return Slot::Full;
        }
        Slot::Entry(*self.places.entry(key).or_insert_with(|| {
            entries.push(logged);
            entries.len() - 1
        }))
    }

    fn leave_unread(&mut self, line: usize, id: &'static str, mut what: Unreadable, seen: &Seen) {
        what.qmgr = None;
        if self.unread.len() >= MOST_UNREAD && !self.unread.contains_key(&what) {
            (what.user, what.detail) = (None, None);
        }
        let (file, line) = self.place(line);
        let all = &mut self.log.unread;
        let at = *self.unread.entry(what).or_insert_with_key(|what| {
            all.push(UnreadRecords {
                file,
                line,
                id,
                count: 0,
                what: what.clone(),
            });
            all.len() - 1
        });
        if let Some(unread) = all.get_mut(at) {
            unread.count += 1 + seen.repeats;
        }
        self.cover(seen);
    }

    fn cover(&mut self, seen: &Seen) {
        self.log.period = Period::spanning(self.log.period, seen.period);
        self.log.kinds.insert(seen.evidence);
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
        (log.entries).sort_by_key(|entry| (Reverse(entry.count), entry.file, entry.line));
        log.unread.sort_by_key(|unread| (unread.file, unread.line));
        let assumed = log
            .kinds
            .iter()
            .filter_map(|kind| self.policy.assumption(*kind));
        log.assumptions = assumed.collect();
        log.assumptions.dedup();
        log
    }
}
