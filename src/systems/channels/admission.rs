//! The gates that an inbound channel passes, in MQ's order.

use super::connection::{Connection, LOGIN, channel_of, is_connection};
use super::definition::Channel;
use super::identity::{Identity, LONGEST_ADOPTED_ID};
use super::passwords::Passwords;
use super::record::{ADMINISTRATORS, Demand, Entry, Mapping, Selector, Source};
use super::selection::{Chosen, fits, label};
use crate::model::{Doubt, Request, Run, Step, Value, Verdict};
use crate::source::{Sources, Span};
use crate::systems::mq::Mq;
use crate::systems::oam::accounts::Asker;
use crate::systems::objects::{Authorities, ObjectType, Switch};

/// What a gate passes on, or else the verdict on the whole request.
pub(super) type Gate<T> = Result<T, Verdict>;

pub(super) fn refuse<T>(
    run: &mut Run<'_>,
    rule: Option<Span>,
    reason: impl FnOnce(&Sources) -> String,
) -> Gate<T> {
    run.reason(reason);
    Err(Verdict::new(false, rule))
}

/// Ends the decision at something that may go either way.
pub(super) fn unsettled<T>(
    run: &mut Run<'_>,
    what: &str,
    remedy: &str,
    origin: Option<Span>,
) -> Gate<T> {
    let allow = run.suppose(&Doubt::new(
        format!("{what} gets the request through"),
        remedy,
        origin,
    ));
    Err(Verdict::new(allow, origin))
}

/// Admits the connection on `channel`, and then asks what the request asks as the id that it runs as.
pub(crate) fn decide(mq: &Mq, channel: &str, request: &Request, run: &mut Run<'_>) -> Verdict {
    let tests_issuer = |selector: &Selector| {
        matches!(
            selector,
            Selector::Certificate {
                issuer: Some(_),
                ..
            }
        )
    };
    if run.wants_reason()
        && request.prop("sslpeer").is_some()
        && request.prop("sslcerti").is_none()
        && mq
            .channels
            .mappings()
            .any(|(key, _)| tests_issuer(&key.selector))
    {
        run.assume(|_| {
            "the certificate's issuer fits no record's SSLCERTI (else give `sslcerti=`)".to_owned()
        });
    }
    let admitted = run.step(
        |run| admit(mq, channel, request, true, run),
        |gate| {
            let outcome = if gate.is_ok() { "passed" } else { "refused" };
            Step::new(
                "channel",
                format!("Channel {channel}: each gate in turn"),
                outcome,
                None,
            )
        },
    );
    let Admitted {
        identity,
        asked,
        asker,
        record,
    } = match admitted {
        Ok(admitted) => admitted,
        Err(verdict) => return verdict,
    };
    let (id, source) = (identity.shown(), identity.source);
    if !asker.groups_known && mq.oam.accounts.privilege(&asker, run).is_none() {
        run.assume(|_| {
            format!("{id} is not in group mqm (nobody gave its groups; `--members` does)")
        });
    }
    let connect = mq
        .oam
        .authorize(&asker, ObjectType::Qmgr, "", Authorities::CONNECT, run);
    let verdict = match connect.allow {
        false => connect.clone(),
        true if is_connection(request) => Verdict::new(true, record.or(connect.rule)),
        true => mq.decide_as(&asker, &asked, run),
    };
    run.amend_reason(|reason| {
        let snag = if connect.allow {
            ""
        } else {
            ", who may not connect"
        };
        format!("the channel runs as {id} ({source}){snag}; {reason}")
    });
    Verdict {
        runs_as: Some(identity.id).filter(|id| !id.is_empty()),
        ..verdict
    }
}

/// The request as the id that its channel runs as makes it, if it gets that far with no doubt true.
pub(crate) fn as_admitted(mq: &Mq, request: &Request) -> Option<Request> {
    quietly(mq, request, true)
}

/// The same, with the records left out.
pub(super) fn past_other_gates(mq: &Mq, request: &Request) -> Option<Request> {
    quietly(mq, request, false)
}

fn quietly(mq: &Mq, request: &Request, heeds_records: bool) -> Option<Request> {
    let admitted = admit(
        mq,
        channel_of(request)?,
        request,
        heeds_records,
        &mut Run::quiet(),
    );
    admitted.ok().map(|admitted| admitted.asked)
}

struct Admitted {
    identity: Identity,
    /// The request, as that id makes it.
    asked: Request,
    asker: Asker,
    /// The mapping record that let it in.
    record: Option<Span>,
}

fn admit(
    mq: &Mq,
    name: &str,
    request: &Request,
    heeds_records: bool,
    run: &mut Run<'_>,
) -> Gate<Admitted> {
    let mut connection = Connection::new(name, request.host);
    let (is_enabled, switch) = mq.switch(|qmgr| &qmgr.channel_records, Switch::Enabled, run);
    let uses_records = is_enabled && heeds_records;
    if uses_records {
        partly_known_command(mq, &connection, run)?;
        block_address(mq, &connection, run)?;
    } else {
        run.record(|| Step::new("mapping", "CHLAUTH records", "switched off", switch));
    }
    let channel = Channel::find(mq, name, request, run)?;
    channel.handshake(request, &mut connection, run)?;

    let mut identity = match channel.is_client {
        true => Identity::asserted(&request.user, mq.oam.accounts.windows).taken(run),
        false => Identity::of_listener().taken(run),
    };
    if let Some(mca_user) = channel.mca_user(run) {
        identity = Identity::of_channel(mca_user).taken(run);
    }
    let passwords = Passwords::of(&mq.objects, run);
    let authenticated = request
        .prop(LOGIN)
        .filter(|_| channel.is_client && passwords.are_checked(run));
    let adopted = authenticated.filter(|_| passwords.adopts(run));
    let adopt = |user: &str, run: &mut Run<'_>| {
        let is_cut = user.chars().count() > LONGEST_ADOPTED_ID
            && !mq.oam.accounts.windows
            && !passwords.is_ldap(run);
        Identity::adopted(
            user,
            is_cut,
            passwords.origin(|authinfo| authinfo.adoption.command()),
        )
        .taken(run)
    };
    let is_early = mq.channels.adopts_early();
    let mut client_user = request.user.as_str();
    if let Some(user) = adopted.filter(|_| is_early) {
        (identity, client_user) = (adopt(user, run), user);
    }

    let mut record = None;
    if uses_records {
        introduce(
            mq,
            request,
            channel.is_client.then_some(client_user),
            &mut connection,
            run,
        );
        record = map(mq, &connection, run)?;
    }
    let mapping = record.as_ref().map(|record| &*record.content);
    if let Some(Mapping {
        source: Source::Map(mca_user, _),
        ..
    }) = mapping
    {
        identity = Identity::mapped(mca_user);
        run.record(|| identity.step(None));
    }
    if let Some(user) = adopted.filter(|_| !is_early) {
        identity = adopt(user, run);
    }
    if adopted.is_some_and(|user| user != request.user || user != identity.id)
        && uses_records
        && mq.channels.early_adopt.is_none()
    {
        run.assume(|_| {
            "qm.ini has ChlauthEarlyAdopt=Yes, as a new one does (else `--set mq.early-adopt=no`)"
                .into()
        });
    }
    channel.foreign_code(run)?;
    identity.must_be_known(run)?;

    let asked = identity.asking(request, channel.is_client, mq.oam.accounts.windows);
    let asker = mq.oam.accounts.asker(&asked.user, asked.groups.as_deref());
    if channel.is_client {
        if uses_records {
            block_user(mq, &connection, &identity, &asker, run)?;
        }
        match authenticated {
            Some(user) => {
                run.record(|| Step::new("password", "password", format!("right for {user}"), None))
            }
            None => demand_password(mq, passwords, mapping, request, &asker, run)?,
        }
    }
    Ok(Admitted {
        identity,
        asked,
        asker,
        record: mapping.and_then(|mapping| mapping.origin),
    })
}

/// Asked before the first gate, and again once the caller is known.
fn partly_known_command(mq: &Mq, connection: &Connection<'_>, run: &mut Run<'_>) -> Gate<()> {
    match mq.channels.records.unsettled_command(connection, run) {
        Some(doubt) => unsettled(run, "it", &doubt.claim().remedy(), None),
        None => Ok(()),
    }
}

/// The listener has read nothing yet, so no record can make an exception.
fn block_address(mq: &Mq, connection: &Connection<'_>, run: &mut Run<'_>) -> Gate<()> {
    let Some(list) = mq.channels.records.blocked_addresses.resolve(run) else {
        return Ok(());
    };
    let step = |outcome: &str, rule| Step::new("blockaddr", "BLOCKADDR list", outcome, rule);
    if list.warn {
        run.record(|| step("only warns", list.origin));
        return Ok(());
    }
    let blocks = |entry: &&Entry| match entry.given.doubt("matches the client's address") {
        Some(doubt) => run.suppose(&doubt),
        None => fits(entry.test.as_slice(), connection, run),
    };
    let Some(Entry { given, .. }) = list.entries.iter().find(blocks) else {
        run.record(|| step("passed", None));
        return Ok(());
    };
    run.record(|| step("BLOCKS", given.origin));
    run.note(|_| "No record can make an exception to BLOCKADDR. The client sees a broken connection (2009), not 2035.".into());
    refuse(run, given.origin, |_| {
        format!("the listener blocks every address in `{}`", given.text)
    })
}

/// Tells the connection who is calling. A message channel has a partner, and no client user.
fn introduce<'r>(
    mq: &Mq,
    request: &'r Request,
    client_user: Option<&'r str>,
    connection: &mut Connection<'r>,
    run: &mut Run<'_>,
) {
    match client_user {
        Some(user) => connection.client_user = Value::Text(user),
        None => connection.partner = request.prop("qmname").map_or(Value::Unknown, Value::Text),
    }
    connection.looks_up_names = mq
        .switch(|qmgr| &qmgr.reverse_lookup, Switch::Enabled, run)
        .0;
    connection.host_name = match request.prop("hostname") {
        _ if !connection.looks_up_names => Value::Absent,
        Some(name) => Value::Text(name),
        None if request.host.is_none() => Value::Unknown,
        None => Value::Absent,
    };
}

fn map<'m>(
    mq: &'m Mq,
    connection: &Connection<'_>,
    run: &mut Run<'_>,
) -> Gate<Option<Chosen<'m, Mapping>>> {
    let records = &mq.channels.records;
    partly_known_command(mq, connection, run)?;
    let Some(chosen) = records.mapping(connection, run) else {
        run.record(|| Step::new("mapping", "mapping record", "none, so go on", None));
        return Ok(None);
    };
    if chosen.content.source != Source::NoAccess {
        return Ok(Some(chosen));
    }
    let origin = chosen.content.origin;
    assume_stock(origin, run);
    refuse(run, origin, |_| {
        format!(
            "the most specific record that matches, the {}, says NOACCESS",
            label(chosen.key, origin)
        )
    })
}

fn assume_stock(origin: Option<Span>, run: &mut Run<'_>) {
    if origin.is_none() {
        run.assume(|_| {
            "the records of a new queue manager are still there (else `--set mq.stock-records=no`)"
                .into()
        });
    }
}

/// Looks at the id that the channel has come to, not the one that was asserted.
fn block_user(
    mq: &Mq,
    connection: &Connection<'_>,
    identity: &Identity,
    asker: &Asker,
    run: &mut Run<'_>,
) -> Gate<()> {
    let records = &mq.channels.records;
    let Some(Chosen { key, content: list }) = records.user_list(connection, run) else {
        return Ok(());
    };
    let id = identity.shown();
    let names_id = |entry: &&Entry| match entry.given.text.as_str() {
        _ if entry.given.remedy.is_some() => {
            let doubt = entry.given.doubt(&format!("stands for {id}"));
            !list.warn && doubt.is_some_and(|doubt| run.suppose(&doubt))
        }
        ADMINISTRATORS => mq.oam.accounts.privilege(asker, run).is_some(),
        listed => {
            listed == identity.id || (mq.oam.accounts.windows && listed.eq_ignore_ascii_case(id))
        }
    };
    let found = list.entries.iter().find(names_id).map(|entry| &entry.given);
    let (outcome, origin) = match found {
        Some(given) if list.warn => ("only warns", given.origin),
        Some(given) => ("BLOCKS", given.origin),
        None => ("passed", list.origin),
    };
    run.record(|| Step::new("blockuser", label(key, origin), outcome, origin));
    records.tell_hidden_lists(connection, key, run);
    let Some(given) = found.filter(|_| !list.warn) else {
        return Ok(());
    };
    assume_stock(origin, run);
    refuse(run, origin, |_| {
        let why = if given.text == ADMINISTRATORS {
            "as a privileged id (`*MQADMIN`)"
        } else {
            "by name"
        };
        format!(
            "the channel would run as {id} ({}), whom the {} blocks {why}",
            identity.source,
            label(key, origin)
        )
    })
}

/// For a client that is not authenticated. A record can ask for more than CONNAUTH, never for less.
fn demand_password(
    mq: &Mq,
    passwords: Passwords<'_>,
    mapping: Option<&Mapping>,
    request: &Request,
    asker: &Asker,
    run: &mut Run<'_>,
) -> Gate<()> {
    let step = |outcome: &str, rule| Step::new("password", "password", outcome, rule);
    let by_record = mapping.map(|mapping| (mapping.source.demand(), mapping.origin, "the record"));
    let by_connauth = (
        passwords.demand(run),
        passwords.origin(|authinfo| authinfo.client_check.command()),
        "CONNAUTH",
    );
    let unmet = by_record
        .into_iter()
        .chain([by_connauth])
        .find(|(demand, ..)| match demand {
            Demand::Nobody => false,
            Demand::Administrators => {
                mq.oam.accounts.privilege(asker, run).is_some() && !passwords.is_ldap(run)
            }
            Demand::Everyone => true,
        });
    let Some((demand, origin, demander)) = unmet else {
        let was_sent = request.prop(LOGIN).is_some();
        run.record(|| {
            step(
                if was_sent {
                    "ignored: not checked"
                } else {
                    "none, and none needed"
                },
                None,
            )
        });
        return Ok(());
    };
    let are_checked = run.aside(|run| passwords.are_checked(run));
    run.record(|| {
        step(
            if are_checked {
                "MISSING"
            } else {
                "CANNOT BE CHECKED"
            },
            origin,
        )
    });
    refuse(run, origin, |_| {
        let whom = if demand == Demand::Everyone {
            ""
        } else {
            " of a privileged id"
        };
        let snag = match are_checked {
            true => "and none was sent (`authuser=ID` says that one was)",
            false => "but CONNAUTH checks none, so no password can help",
        };
        format!("{demander} demands a password{whom}, {snag}")
    })
}
