//! Status displays to the uses that they show at one instant.
//!
//! One block may say who another is about, in any order and in any file, so uses wait for the end.

mod block;
mod handle;

use std::collections::BTreeSet;
use std::net::IpAddr;

use foldhash::{HashMap, HashSet};

use self::block::{Attributes, CHANNEL, CONNECTION, QUEUE};
pub(super) use self::block::{Block, Blocks};
use self::handle::{OTHER_USER, Use};
use super::caller::{CUT_SHORT, Caller, peer};
use super::clues::{MAY_BE_DYNAMIC, RESOLVED};
use super::options::Target;
use crate::broker::log::{Event, Evidence, Others, Record, Seen, Unreadable};
use crate::model::Name;
use crate::systems::objects::Authorities;

/// The size at which a table is worked off with what is known by then.
const MOST_HELD: usize = 20_000;

const NO_USER: &str = "the display names no user; ask for ALL";
const NO_CONNECTION: &str = "a handle's user is not shown; add DISPLAY CONN(*) TYPE(CONN) ALL";
const SEVERAL_IDS: &str =
    "its channel runs as several ids from that address, and none is the one shown";

/// A queue manager, and the id of a connection or the name of a queue.
type Within = (Option<Name>, Name);
/// A queue manager, a channel and a client's address.
type Instance = (Option<Name>, (Name, Option<IpAddr>));

#[derive(Default)]
pub(super) struct Displays {
    /// The first line and the number of each use.
    uses: HashMap<(&'static str, Caller, Use), (usize, usize)>,
    /// The ids that channels run as.
    running: HashMap<Instance, BTreeSet<Name>>,
    /// Of `TYPE(CONN)`, with its line. `None` is one of the queue manager's own.
    connections: HashMap<Within, (Option<Caller>, usize)>,
    /// Of `TYPE(HANDLE)`, while their connection is not known.
    orphans: Vec<(Within, usize, Use)>,
    /// Queues that `TYPE(QUEUE)` shows to be open, with the line.
    busy: HashMap<Within, usize>,
    /// Queues whose handles are shown.
    shown: HashSet<Name>,
    shows_handles: bool,
    /// Where the last block starts.
    pub last_line: usize,
}

impl Displays {
    pub fn read(&mut self, block: &Block, records: &mut Vec<Record>) {
        let own = &block.own;
        self.last_line = own.line;
        let address = own.get("CONNAME").and_then(|name| peer(name).0);
        let name = |key| own.get(key).map(Name::from);
        let caller = Caller {
            qmgr: block.qmgr.clone(),
            user: name("USERID"),
            program: name("APPLTAG").or(name("RAPPLTAG")),
            over: name("CHANNEL").map(|channel| (channel, address)),
        };
        let is_own = caller.over.is_none() && own.is("APPLTYPE", &["SYSTEM", "QMGR"]);
        let passed_over = match block.id {
            _ if block.is_cut => {
                self.add(
                    block.id,
                    own.line,
                    &Caller {
                        user: None,
                        ..caller
                    },
                    Err(CUT_SHORT),
                );
                None
            }
            CHANNEL => self.channel(own, caller),
            QUEUE if !own.is("TYPE", &["HANDLE"]) && !own.has("USERID") => self.queue(block),
            QUEUE => self.queue_handle(own, (!is_own).then_some(caller)),
            _ => self.connection(block, (!is_own).then_some(caller)),
        };
        records
            .extend(passed_over.map(|about| Record::new(own.line, block.id, Event::Other(about))));
        if self.connections.len().max(self.orphans.len()) >= MOST_HELD {
            self.join_handles(false);
        }
        if self.uses.len().max(self.running.len()) >= MOST_HELD {
            self.give_uses(records);
        }
        if self.busy.len().max(self.shown.len()) >= MOST_HELD {
            self.join_queues();
        }
    }

    fn add(&mut self, id: &'static str, line: usize, caller: &Caller, used: Use) {
        if let Ok(requests) = &used {
            self.shown
                .extend(requests.first().map(|request| request.name.clone()));
        }
        self.uses
            .entry((id, caller.clone(), used))
            .or_insert((line, 0))
            .1 += 1;
    }

    fn connect(&mut self, id: &'static str, line: usize, caller: &Caller) {
        self.add(
            id,
            line,
            caller,
            Ok(vec![Target::QMGR.request(Authorities::CONNECT)]),
        );
    }

    /// Each of these gives what the block is about, if that is no use.
    fn channel(&mut self, own: &Attributes, caller: Caller) -> Option<&'static str> {
        let is_idle = own.has("STATUS") && !own.is("STATUS", &["RUNNING", "PAUSED", "STOPPING"]);
        if is_idle || own.is("CHLTYPE", &["SDR", "SVR", "CLUSSDR"]) {
            return Some("a channel that only sends, or is not running");
        }
        let user = own.get("MCAUSER").map(Name::from);
        if let Some((user, over)) = user.clone().zip(caller.over) {
            let ids = self.running.entry((caller.qmgr.clone(), over)).or_default();
            ids.extend((ids.len() < MOST_HELD).then_some(user));
        }
        self.connect(
            CHANNEL,
            own.line,
            &Caller {
                user,
                over: None,
                ..caller
            },
        );
        None
    }

    fn queue(&mut self, block: &Block) -> Option<&'static str> {
        let own = &block.own;
        let is_open = ["IPPROCS", "OPPROCS"]
            .iter()
            .any(|key| own.get(key).is_some_and(|count| count != "0"));
        match own.get("QUEUE") {
            Some(queue) if is_open && !queue.starts_with("SYSTEM.") => {
                self.busy
                    .entry((block.qmgr.clone(), queue.into()))
                    .or_insert(own.line);
            }
            _ if !own.has("TYPE") => self.add(QUEUE, own.line, &Caller::default(), Err(CUT_SHORT)),
            _ => return Some("the status of a queue, which names nobody"),
        }
        None
    }

    fn queue_handle(&mut self, own: &Attributes, caller: Option<Caller>) -> Option<&'static str> {
        self.shows_handles = true;
        self.shown.extend(own.get("QUEUE").map(Name::from));
        let Some(caller) = caller else {
            return Some(OWN);
        };
        self.connect(QUEUE, own.line, &caller);
        for used in handle::of_queue(own) {
            self.add(QUEUE, own.line, &caller, used);
        }
        None
    }

    fn connection(&mut self, block: &Block, caller: Option<Caller>) -> Option<&'static str> {
        let own = &block.own;
        let key = (
            block.qmgr.clone(),
            own.get("CONN").unwrap_or_default().into(),
        );
        let uses = block.handles.iter().flat_map(|handle| {
            handle::of_connection(handle)
                .into_iter()
                .map(|used| (handle.line, used))
        });
        self.shows_handles |= !own.is("TYPE", &["CONN"]);
        if own.is("TYPE", &["HANDLE"]) && !own.has("USERID") {
            self.orphans
                .extend(uses.map(|(line, used)| (key.clone(), line, used)));
            return None;
        }
        if own.has("CONN") && block.handles.is_empty() {
            self.connections.insert(key, (caller.clone(), own.line));
        }
        let Some(caller) = caller else {
            return Some(OWN);
        };
        self.connect(CONNECTION, own.line, &caller);
        uses.for_each(|(line, used)| self.add(CONNECTION, line, &caller, used));
        None
    }

    /// Unless this is the end, the later half of each table stays, since its other part may be still to come.
    fn join_handles(&mut self, is_end: bool) {
        let kept = if is_end { 0 } else { MOST_HELD / 2 };
        let connections = std::mem::take(&mut self.connections);
        let mut unjoined = Vec::new();
        for (key, line, used) in std::mem::take(&mut self.orphans) {
            match connections.get(&key) {
                Some((Some(caller), _)) => self.add(CONNECTION, line, caller, used),
                Some((None, _)) => {}
                None => unjoined.push((key, line, used)),
            }
        }
        self.orphans = unjoined.split_off(unjoined.len().saturating_sub(kept));
        for ((qmgr, _), line, _) in unjoined {
            self.add(
                CONNECTION,
                line,
                &Caller {
                    qmgr,
                    ..Caller::default()
                },
                Err(NO_CONNECTION),
            );
        }
        let mut old = Vec::from_iter(connections);
        old.sort_by_key(|(_, (_, line))| *line);
        self.connections
            .extend(old.split_off(old.len().saturating_sub(kept)));
        for (_, (caller, line)) in old {
            // Where no handle is shown at all, each connection may have anything open.
            if let Some(caller) = caller.filter(|_| !self.shows_handles) {
                self.add(CONNECTION, line, &caller, Ok(Vec::new()));
            }
        }
    }

    fn join_queues(&mut self) {
        let shown = std::mem::take(&mut self.shown);
        let mut busy = Vec::from_iter(std::mem::take(&mut self.busy));
        busy.sort_by_key(|(_, line)| *line);
        for ((qmgr, _), line) in busy
            .into_iter()
            .filter(|((_, queue), _)| !shown.contains(queue))
        {
            let why = "a queue is open, but not by whom; ask for TYPE(HANDLE) ALL";
            self.add(
                QUEUE,
                line,
                &Caller {
                    qmgr,
                    ..Caller::default()
                },
                Err(why),
            );
        }
    }

    fn give_uses(&mut self, records: &mut Vec<Record>) {
        let mut uses = Vec::from_iter(self.uses.drain());
        uses.sort_by_cached_key(|((.., used), (line, _))| {
            (
                *line,
                used.as_ref()
                    .map(|all| all.first().map(|it| it.action.clone()))
                    .map_err(|why| *why),
            )
        });
        for ((id, mut caller, mut used), (line, count)) in uses {
            // `USERID` may be only the id that the client asserted.
            let instance = caller.over.clone().map(|over| (caller.qmgr.clone(), over));
            if let Some(ids) = instance.and_then(|instance| self.running.get(&instance)) {
                caller.over = None;
                if caller.user.as_ref().is_none_or(|user| !ids.contains(user)) {
                    caller.user = ids.first().filter(|_| ids.len() == 1).cloned();
                    used =
                        used.and_then(|used| caller.user.as_ref().map(|_| used).ok_or(SEVERAL_IDS));
                }
            }
            records.push(Record {
                seen: Seen {
                    evidence: Evidence::Snapshot,
                    period: None,
                    program: caller.program.clone(),
                    repeats: count - 1,
                },
                ..Record::new(line, id, event(&caller, used))
            });
        }
        if self.running.len() >= MOST_HELD {
            self.running.clear();
        }
    }

    pub fn finish(&mut self, records: &mut Vec<Record>) {
        self.join_handles(true);
        self.join_queues();
        self.give_uses(records);
    }
}

const OWN: &str = "a connection of the queue manager's own";

fn event(caller: &Caller, used: Use) -> Event {
    match used {
        Err(OTHER_USER) => Unreadable {
            user: None,
            ..caller.unread(OTHER_USER)
        }
        .into(),
        Err(why) => caller.unread(why).into(),
        Ok(_) if caller.user.is_none() => caller.unread(NO_USER).into(),
        Ok(requests) => {
            let mut check = caller.check(Some(true), requests, Others::Instead);
            let is_queue =
                check.object_type.as_deref() == Some("queue") && check.properties.is_empty();
            check.flag(RESOLVED, is_queue);
            check.flag(MAY_BE_DYNAMIC, is_queue);
            check.into()
        }
    }
}
