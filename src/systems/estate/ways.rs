//! The authorities that make their holder an administrator. `docs/routes.md` gives the sources.

use super::graph::Caveat;
use super::site::Site;
use crate::model::Name;
use crate::systems::objects::ObjectType;
use crate::systems::objects::queue::QueueKind;

/// The queue that holds the authority records.
pub(super) const AUTHORITY_STORE: &str = "SYSTEM.AUTH.DATA.QUEUE";
const DEFAULT_SERVICE: &str = "SYSTEM.DEFAULT.SERVICE";
const DEFAULT_PROCESS: &str = "SYSTEM.DEFAULT.PROCESS";

#[derive(Clone, Copy)]
pub(super) enum Needs {
    Nothing,
    /// The holder must be able to issue commands.
    Commands,
}

/// Names, each with why the authority on it may not be enough.
type Objects = Vec<(Name, Option<Caveat>)>;

pub(super) struct Way {
    pub action: &'static str,
    pub object_type: ObjectType,
    pub objects: fn(&Site<'_>) -> Objects,
    pub needs: Needs,
    /// A clause that says how.
    pub effect: &'static str,
    /// Why it may not work even so.
    pub caveat: Option<&'static str>,
}

impl Way {
    const fn new(
        action: &'static str,
        object_type: ObjectType,
        objects: fn(&Site<'_>) -> Objects,
        effect: &'static str,
    ) -> Self {
        Self {
            action,
            object_type,
            objects,
            needs: Needs::Commands,
            effect,
            caveat: None,
        }
    }

    const fn without_commands(self) -> Self {
        Self {
            needs: Needs::Nothing,
            ..self
        }
    }

    const fn unless(self, caveat: &'static str) -> Self {
        Self {
            caveat: Some(caveat),
            ..self
        }
    }
}

const RUNS_SERVICE: &str = "a service's STARTCMD runs as mqm";
const LOADS_EXIT: &str = "a channel loads any exit, and runs as any MCAUSER";
const RUNS_PROCESS: &str = "a trigger monitor runs the APPLICID of a process";
const HALF_A_TRIGGER: &str = "this is only half of a trigger, of which a monitor runs the rest";
const FORGES_RECORDS: &str = "that queue holds the authority records";
const INTERNAL: &str = "its format is internal, and MQ may refuse it to all but mqm";

#[rustfmt::skip]
pub(super) const WAYS: &[Way] = {
    use ObjectType::{Authinfo, Channel, Process, Qmgr, Queue, Service};
    &[
        Way::new("chg", Qmgr, nameless, "it can set authority records, its own too"),
        Way::new("set", Qmgr, nameless, "IBM says that set there leads to full authority").without_commands(),
        Way::new("altusr", Qmgr, nameless, "it can subscribe the command queue as mqm").without_commands(),
        Way::new("crt", Queue, nameless, "it holds everything on a new alias of any queue"),
        Way::new("crt", Service, nameless, RUNS_SERVICE),
        Way::new("chg", Service, |site| existing(site, Service), RUNS_SERVICE),
        Way::new("crt", Channel, nameless, LOADS_EXIT),
        Way::new("chg", Channel, |site| existing(site, Channel), LOADS_EXIT),
        Way::new("chg", Process, triggered_processes, RUNS_PROCESS),
        Way::new("chg", Authinfo, password_checks, "it can weaken or redirect the password checks")
            .unless("that counts from the next refresh, and needs a client channel too"),
        Way::new("crt", Process, |site| if_monitored(site, nameless), RUNS_PROCESS).unless(HALF_A_TRIGGER),
        Way::new("chg", Queue, |site| if_monitored(site, local_queues), RUNS_PROCESS).unless(HALF_A_TRIGGER),
        Way::new("system", Qmgr, nameless, "system is for MQ's internal operations").without_commands()
            .unless("IBM documents no use of system"),
        Way::new("get", Queue, authority_store, FORGES_RECORDS).without_commands().unless(INTERNAL),
        Way::new("clr", Queue, authority_store, FORGES_RECORDS).without_commands().unless(INTERNAL),
    ]
};

fn nameless(_: &Site<'_>) -> Objects {
    vec![(Name::default(), None)]
}

/// The objects of a type that exist or may exist.
pub(super) fn existing(site: &Site<'_>, object_type: ObjectType) -> Objects {
    let objects = site.objects();
    let is_sure = |name: &Name| match object_type {
        ObjectType::Queue => objects.queues.known(name).is_some(),
        ObjectType::Channel => objects.channels.known(name).is_some(),
        _ => objects
            .plain(object_type)
            .any(|(it, _, exists)| it == name && exists),
    };
    let defined = objects.names(object_type).into_iter();
    let defined = defined.map(|name| {
        (
            name.clone(),
            (!is_sure(name)).then_some(Caveat::Conditional),
        )
    });
    let stock = match object_type {
        ObjectType::Service if !site.is_whole() => Some(DEFAULT_SERVICE),
        ObjectType::Process if !site.is_whole() => Some(DEFAULT_PROCESS),
        _ => None,
    };
    let stock = stock.map(|name| (name.into(), None));
    defined
        .chain(stock)
        .chain(unseen(site, object_type))
        .collect()
}

fn unseen(site: &Site<'_>, object_type: ObjectType) -> Objects {
    let doubted = |name: Name| {
        let caveat = Caveat::Unseen(format!("{object_type} {name}").into());
        (name, Some(caveat))
    };
    site.unseen(object_type).into_iter().map(doubted).collect()
}

fn triggered_processes(site: &Site<'_>) -> Objects {
    let unmonitored = Caveat::Other("no service surely monitors the queue that triggers it");
    let mut all = existing(site, ObjectType::Process);
    all.retain_mut(|(name, caveat)| match site.triggers.processes.get(name) {
        Some(is_monitored) => {
            *caveat = caveat
                .take()
                .or((!is_monitored).then(|| unmonitored.clone()));
            true
        }
        None => matches!(caveat, Some(Caveat::Unseen(_))),
    });
    all
}

fn password_checks(site: &Site<'_>) -> Objects {
    let states = site.objects().queue_managers.possible("");
    let named = states.map(|qmgr| qmgr.connection_authentication.text());
    named
        .filter(|name| !name.is_empty())
        .map(|name| (name.into(), None))
        .collect()
}

fn if_monitored(site: &Site<'_>, objects: fn(&Site<'_>) -> Objects) -> Objects {
    match site.triggers.has_monitor() {
        true => objects(site),
        false => Vec::new(),
    }
}

fn local_queues(site: &Site<'_>) -> Objects {
    let queues = site.objects().queues.states();
    let local = queues.filter(|(_, queue)| matches!(queue.kind, QueueKind::Local(_)));
    local.map(|(name, _)| (name.clone(), None)).collect()
}

fn authority_store(_: &Site<'_>) -> Objects {
    vec![(AUTHORITY_STORE.into(), None)]
}
