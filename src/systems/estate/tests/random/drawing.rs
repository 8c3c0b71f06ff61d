//! Draws an estate, one feature for each seed, so that a failure shrinks by leaving features out.
//!
//! The names are few, and a feature mostly brings the authority to use it, so routes do join up.

use fastrand::Rng;

use super::dice::{Dice, QMGRS, QUEUES};
use super::model::{
    AUTHORITY_STORE, CLASS, CLUSTER_XMITQ, COMMANDS, INITQ, Kind, Model, Qmgr, Queue, Receiver,
    SELF, Subscription, TOPICS, Word,
};

const CLUSTERS: [Word; 2] = ["EAST", "WEST"];
/// What each queue manager starts with.
const STOCK: [(Word, Kind); 6] = [
    ("Q1", Kind::Local),
    (COMMANDS, Kind::Local),
    (CLUSTER_XMITQ, Kind::Transmission),
    ("SYSTEM.DEFAULT.LOCAL.QUEUE", Kind::Local),
    ("SYSTEM.DEFAULT.ALIAS.QUEUE", Kind::Alias("")),
    (
        "SYSTEM.DEFAULT.REMOTE.QUEUE",
        Kind::Remote {
            queue: "",
            qmgr: "",
            xmitq: "",
        },
    ),
];

pub fn draw(size: usize, checks_cluster_names: bool, features: &[u64]) -> Model {
    let qmgrs = QMGRS[..size].iter().map(|name| {
        let mut qmgr = Qmgr {
            name,
            ..Qmgr::default()
        };
        qmgr.queues
            .extend(STOCK.map(|(name, kind)| (name, plain(kind))));
        qmgr
    });
    let mut model = Model {
        qmgrs: qmgrs.collect(),
        checks_cluster_names,
    };
    for &seed in features {
        let mut dice = Dice(Rng::with_seed(seed), size);
        let at = dice.0.usize(..size);
        let qmgr = &mut model.qmgrs[at];
        match dice.0.u8(..40) {
            0..6 => add_link(&mut model, at, &mut dice),
            6..9 => add_cluster(&mut model, &mut dice),
            9..21 => add_queue(qmgr, &mut dice),
            21..25 => add_qmgr_alias(qmgr, &mut dice),
            25..28 => add_subscription(qmgr, &mut dice),
            28..33 => add_grant(qmgr, &mut dice),
            33..35 => add_power(qmgr, &mut dice),
            _ => add_setting(qmgr, &mut dice),
        }
    }
    model
}

fn plain(kind: Kind) -> Queue {
    Queue {
        kind,
        ..Queue::default()
    }
}

fn grant(qmgr: &mut Qmgr, group: Word, (kind, profile): (Word, Word), authorities: &[Word]) {
    let record = qmgr.records.entry((group, kind, profile));
    record.or_default().extend(authorities);
}

/// Lets a group put to an object, and now and then choose the id or change the object.
fn let_put(qmgr: &mut Qmgr, object: (Word, Word), dice: &mut Dice) {
    let group = dice.group();
    grant(qmgr, group, object, &["PUT"]);
    if dice.one_in(4) || group == "movers" {
        let context = dice.pick(&["SETID", "SETALL", "SETALL"]);
        grant(qmgr, group, object, &[context]);
        if !dice.one_in(4) {
            grant(qmgr, group, ("QMGR", SELF), &[context]);
        }
    }
    if dice.one_in(12) && object.0 == "QUEUE" {
        grant(qmgr, group, object, &["CHG"]);
        let_command(qmgr, group, dice);
    }
}

fn let_command(qmgr: &mut Qmgr, group: Word, dice: &mut Dice) {
    for authority in ["CONNECT", "DSP"] {
        if !dice.one_in(5) {
            grant(qmgr, group, ("QMGR", SELF), &[authority]);
        }
    }
}

fn add_receiver(qmgr: &mut Qmgr, name: String, cluster: Word, dice: &mut Dice) {
    let mut receiver = Receiver {
        cluster,
        mcauser: dice.pick(&["", "mca", "mca"]),
        checks_carried_id: dice.one_in(4),
        uses_dead_letters: !dice.one_in(5),
        ..Receiver::default()
    };
    while dice.one_in(4) {
        let partner = if dice.one_in(3) { "*" } else { dice.member() };
        let id = dice.pick(&["mca", "mca", "mqm", "bob", ""]);
        receiver.maps.insert(partner, id);
    }
    let own = ["CONNECT", "SETALL", "ALTUSR"];
    for authority in &own[..2 + usize::from(receiver.checks_carried_id)] {
        if !dice.one_in(8) {
            grant(qmgr, "movers", ("QMGR", SELF), &[authority]);
        }
    }
    for _ in 0..3 {
        let object = match dice.0.u8(..8) {
            0 => ("QUEUE", "**"),
            1 => ("QUEUE", dice.xmitq()),
            2 => dice.pick(&[("QUEUE", CLUSTER_XMITQ), ("RQMNAME", "**")]),
            _ => ("QUEUE", dice.queue()),
        };
        let held: [&[Word]; 2] = [&["PUT"], &["SETALL"]];
        let held = if dice.one_in(6) {
            dice.pick(&held)
        } else {
            &["PUT", "SETALL"]
        };
        grant(qmgr, "movers", object, held);
    }
    qmgr.receivers.insert(name, receiver);
}

fn add_link(model: &mut Model, from: usize, dice: &mut Dice) {
    let size = model.qmgrs.len();
    let to = (from + dice.0.usize(1..size)) % size;
    let name = format!("{}.{}", QMGRS[from], QMGRS[to]);
    let xmitq = if dice.one_in(3) {
        dice.xmitq()
    } else {
        QMGRS[to]
    };
    if !dice.one_in(12) {
        add_receiver(&mut model.qmgrs[to], name.clone(), "", dice);
    }
    let qmgr = &mut model.qmgrs[from];
    let mut queue = plain(Kind::Transmission);
    queue.is_disabled = dice.one_in(12);
    qmgr.queues.insert(xmitq, queue);
    if !dice.one_in(12) {
        qmgr.senders.insert(name, xmitq);
    }
    if dice.one_in(3) {
        let_put(qmgr, ("QUEUE", xmitq), dice);
    }
    if dice.one_in(2) {
        let (name, queue) = (dice.pick(&QUEUES), dice.queue());
        let remote = Kind::Remote {
            queue,
            qmgr: if dice.one_in(3) {
                dice.qmgr()
            } else {
                QMGRS[to]
            },
            xmitq: dice.pick(&["", xmitq]),
        };
        qmgr.queues.insert(name, plain(remote));
        let_put(qmgr, ("QUEUE", name), dice);
    }
}

fn add_cluster(model: &mut Model, dice: &mut Dice) {
    let (cluster, first) = (dice.pick(&CLUSTERS), dice.0.usize(..4));
    for at in [first, first + 1] {
        let qmgr = &mut model.qmgrs[at % dice.1];
        add_receiver(qmgr, format!("{cluster}.{}", qmgr.name), cluster, dice);
        let name = dice.pick(&QUEUES);
        qmgr.queues.entry(name).or_default().cluster = cluster;
        let object = match dice.0.u8(..4) {
            0 => ("QUEUE", CLUSTER_XMITQ),
            1 => ("RQMNAME", dice.pick(&QMGRS)),
            _ => ("QUEUE", dice.pick(&QUEUES)),
        };
        let_put(qmgr, object, dice);
    }
}

fn define(qmgr: &mut Qmgr, name: Word, kind: Kind, dice: &mut Dice) {
    let queue = Queue {
        kind,
        cluster: dice.seldom(3, |dice| dice.pick(&CLUSTERS)),
        is_disabled: dice.one_in(10),
    };
    qmgr.queues.insert(name, queue);
    if !dice.one_in(3) {
        let_put(qmgr, ("QUEUE", name), dice);
    }
}

fn add_queue(qmgr: &mut Qmgr, dice: &mut Dice) {
    let kind = match dice.0.u8(..12) {
        0..3 => Kind::Local,
        3..5 => Kind::Streaming(dice.queue()),
        5..8 => Kind::Alias(dice.queue()),
        8 => Kind::TopicAlias(dice.pick(&TOPICS[1..]).0),
        _ => Kind::Remote {
            queue: dice.queue(),
            qmgr: dice.qmgr(),
            xmitq: dice.seldom(3, Dice::xmitq),
        },
    };
    define(qmgr, dice.pick(&QUEUES), kind, dice);
}

fn add_qmgr_alias(qmgr: &mut Qmgr, dice: &mut Dice) {
    let name = if dice.one_in(2) { "VIA" } else { dice.member() };
    let kind = Kind::Remote {
        queue: "",
        qmgr: dice.qmgr(),
        xmitq: dice.seldom(3, Dice::xmitq),
    };
    define(qmgr, name, kind, dice);
}

fn add_subscription(qmgr: &mut Qmgr, dice: &mut Dice) {
    qmgr.subscriptions.push(Subscription {
        filter: dice.pick(&["a", "a/#", "a/x", "b", "#"]),
        queue: dice.queue(),
        qmgr: dice.seldom(3, Dice::qmgr),
        user: dice.pick(&["", "mqm", "alice", "bob"]),
        has_selector: dice.one_in(6),
    });
    grant(
        qmgr,
        dice.group(),
        ("TOPIC", dice.pick(&TOPICS).0),
        &["PUB"],
    );
}

fn add_grant(qmgr: &mut Qmgr, dice: &mut Dice) {
    match dice.0.u8(..8) {
        0 => let_put(qmgr, ("QUEUE", "**"), dice),
        1 => let_put(qmgr, ("RQMNAME", dice.pick(&["**", "VIA"])), dice),
        2 => let_put(qmgr, ("QUEUE", dice.xmitq()), dice),
        // It hides what `**` gives.
        3 => grant(qmgr, dice.group(), ("QUEUE", dice.queue()), &["INQ"]),
        _ => let_put(qmgr, ("QUEUE", dice.queue()), dice),
    }
}

fn add_power(qmgr: &mut Qmgr, dice: &mut Dice) {
    let group = dice.group();
    let kind = dice.pick(&["QUEUE", "SERVICE", "CHANNEL", "PROCESS"]);
    match dice.0.u8(..5) {
        0 | 1 => {
            let authority = dice.pick(&["CHG", "CHG", "SET", "ALTUSR", "SYSTEM", "CTRL"]);
            grant(qmgr, group, ("QMGR", SELF), &[authority]);
        }
        2 | 3 => grant(qmgr, group, (kind, "**"), &["CHG"]),
        _ => {
            grant(qmgr, group, (kind, CLASS), &["CRT"]);
            grant(qmgr, group, (kind, "**"), &[dice.pick(&["DSP", "DLT"])]);
        }
    }
    let_command(qmgr, group, dice);
}

fn add_setting(qmgr: &mut Qmgr, dice: &mut Dice) {
    let mut add_local = |name| qmgr.queues.insert(name, Queue::default());
    match dice.0.u8(..12) {
        0..3 => qmgr.default_xmitq = dice.xmitq(),
        3..6 => {
            add_local("DLQ");
            qmgr.dead_letters = if dice.one_in(5) {
                dice.pick(&QUEUES)
            } else {
                "DLQ"
            };
            if !dice.one_in(3) {
                grant(
                    qmgr,
                    "movers",
                    ("QUEUE", qmgr.dead_letters),
                    &["PUT", "SETALL"],
                );
            }
        }
        6 => qmgr.uses_any_instance = true,
        7 => qmgr.has_back_stop = true,
        8 => {
            let name = dice.pick(&[CLUSTER_XMITQ, COMMANDS]);
            qmgr.queues.entry(name).or_default().is_disabled = true;
        }
        9 => drop(add_local(AUTHORITY_STORE)),
        _ => {
            add_local(INITQ);
            (qmgr.has_trigger, qmgr.has_monitor) = (dice.0.bool(), dice.0.bool());
            match qmgr.has_trigger {
                true => qmgr.queues.insert("TRIGGERED", Queue::default()),
                false => qmgr.queues.remove("TRIGGERED"),
            };
        }
    }
}
