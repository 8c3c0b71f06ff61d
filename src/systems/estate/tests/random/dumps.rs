//! A model, as the files that its administrators would hand over.

use super::model::{INITQ, Kind, Model, Qmgr, Queue, Receiver, TOPICS, USERS, Word};
use crate::systems::estate::tests::dump;

pub fn files(model: &Model) -> Vec<(String, String)> {
    let file = |qmgr: &Qmgr| {
        let text = dump(qmgr.name, &statements(qmgr).join("\n"));
        (format!("{}.mqsc", qmgr.name), text)
    };
    let members = USERS.map(|(user, groups)| format!("{user} : {}\n", groups.join(" ")));
    let members = ("members.txt".to_owned(), members.concat());
    model.qmgrs.iter().map(file).chain([members]).collect()
}

/// ` KEYWORD('value')`, or nothing for a blank value.
fn given(keyword: &str, value: &str) -> String {
    match value {
        "" => String::new(),
        _ => format!(" {keyword}('{value}')"),
    }
}

fn when(holds: bool, text: &str) -> &str {
    if holds { text } else { "" }
}

fn statements(qmgr: &Qmgr) -> Vec<String> {
    let mut all = vec![format!(
        "ALTER QMGR CHLAUTH(ENABLED){}{}{}",
        given("DEFXMITQ", qmgr.default_xmitq),
        given("DEADQ", qmgr.dead_letters),
        when(qmgr.uses_any_instance, " CLWLUSEQ(ANY)")
    )];
    all.extend(qmgr.queues.iter().map(|(name, it)| queue(name, it)));
    all.extend(TOPICS.map(|(name, string)| format!("DEFINE TOPIC('{name}') TOPICSTR('{string}')")));
    for (at, it) in qmgr.subscriptions.iter().enumerate() {
        all.push(format!(
            "DEFINE SUB('S{at}') TOPICSTR('{}') DEST('{}'){}{}{}",
            it.filter,
            it.queue,
            given("DESTQMGR", it.qmgr),
            given("SUBUSER", it.user),
            when(it.has_selector, " SELECTOR('size > 1')")
        ));
    }
    all.push("DEFINE PROCESS('PROC') APPLICID('/opt/app/run')".to_owned());
    all.push(match qmgr.has_monitor {
        true => format!("DEFINE SERVICE('SVC') STARTCMD('runmqtrm') STARTARG('-q {INITQ}')"),
        false => "DEFINE SERVICE('SVC') STARTCMD('/opt/app/serve')".to_owned(),
    });
    for (name, xmitq) in &qmgr.senders {
        all.push(format!(
            "DEFINE CHANNEL('{name}') CHLTYPE(SDR) CONNAME('far') XMITQ('{xmitq}')"
        ));
    }
    for (name, it) in &qmgr.receivers {
        all.extend(receiver(name, it));
    }
    if qmgr.has_back_stop {
        all.push("SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)".to_owned());
    }
    for ((group, kind, profile), held) in &qmgr.records {
        let held = Vec::from_iter(held.iter().copied()).join(",");
        all.push(format!(
            "SET AUTHREC PROFILE('{profile}') GROUP('{group}') OBJTYPE({kind}) AUTHADD({held})"
        ));
    }
    all
}

fn queue(name: Word, it: &Queue) -> String {
    let (kind, attributes) = match it.kind {
        Kind::Local if name == "TRIGGERED" => (
            "QLOCAL",
            format!(" TRIGGER PROCESS('PROC') INITQ('{INITQ}')"),
        ),
        Kind::Local => ("QLOCAL", String::new()),
        Kind::Streaming(copy) => ("QLOCAL", given("STREAMQ", copy)),
        Kind::Transmission => ("QLOCAL", " USAGE(XMITQ)".to_owned()),
        Kind::Alias(target) => ("QALIAS", given("TARGET", target)),
        Kind::TopicAlias(topic) => ("QALIAS", given("TARGET", topic) + " TARGTYPE(TOPIC)"),
        Kind::Remote { queue, qmgr, xmitq } => (
            "QREMOTE",
            given("RNAME", queue) + &given("RQMNAME", qmgr) + &given("XMITQ", xmitq),
        ),
    };
    format!(
        "DEFINE {kind}('{name}'){attributes}{}{}",
        given("CLUSTER", it.cluster),
        when(it.is_disabled, " PUT(DISABLED)")
    )
}

fn receiver(name: &str, it: &Receiver) -> Vec<String> {
    let kind = match it.cluster {
        "" => "CHLTYPE(RCVR)".to_owned(),
        cluster => format!("CHLTYPE(CLUSRCVR) CONNAME('here') CLUSTER('{cluster}')"),
    };
    let definition = format!(
        "DEFINE CHANNEL('{name}') {kind}{}{}{}",
        given("MCAUSER", it.mcauser),
        when(it.checks_carried_id, " PUTAUT(CTX)"),
        when(!it.uses_dead_letters, " USEDLQ(NO)")
    );
    let maps = it.maps.iter().map(|(partner, id)| {
        format!(
            "SET CHLAUTH('{name}') TYPE(QMGRMAP) QMNAME('{partner}'){}{}",
            given("MCAUSER", id),
            when(id.is_empty(), " USERSRC(NOACCESS)")
        )
    });
    [definition].into_iter().chain(maps).collect()
}
