//! What follows for objects from the way in which the files speak of them.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::model::{Doubt, Guard};
use crate::source::{Mapped, Span};
use crate::syntax::mq::listing::{Listed, Listings};
use crate::syntax::mq::{Command, Parameter, Value, Verb, setmqaut};
use crate::systems::channels::OutlastsListing;
use crate::systems::oam::{Change, Queued};
use crate::systems::objects::Objects;

const AMQP_CHANNEL: &str = "SYSTEM.DEF.AMQP";
const AMQP_SERVICE: &str = "SYSTEM.AMQP.SERVICE";

/// The attributes that say what an object is for, and so have no value that could be assumed.
fn deciding_attributes(command: &Command) -> &'static [&'static str] {
    let variety = |keyword| Some(command.value(keyword).ok()??.text.as_str());
    match command.noun.as_str() {
        "CHANNEL" => match variety("CHLTYPE") {
            Some("SVRCONN" | "RCVR" | "RQSTR" | "CLUSRCVR") => &["MCAUSER"],
            _ => &[],
        },
        "AUTHINFO" => match variety("AUTHTYPE") {
            Some("IDPWOS") => &["ADOPTCTX", "CHCKCLNT"],
            Some("IDPWLDAP") => &["ADOPTCTX", "CHCKCLNT", "AUTHORMD"],
            _ => &[],
        },
        "QALIAS" => &["TARGET"],
        "QREMOTE" => &["RQMNAME", "RNAME"],
        "TOPIC" => &["TOPICSTR"],
        _ => &[],
    }
}

/// Whether the command alters or displays an object that no file has defined.
pub(super) fn is_defined_elsewhere(command: &Command, objects: &Objects) -> bool {
    let Some(name) = command.name.as_ref().filter(|name| name.hole.is_none()) else {
        return false;
    };
    let name = name.text.trim_end();
    (command.verb == Verb::Alter || command.displayed)
        && match command.noun.as_str() {
            "CHANNEL" => objects.channels.object(name).is_none(),
            "AUTHINFO" => objects.authinfos.object(name).is_none(),
            "QALIAS" | "QREMOTE" => objects.queues.object(name).is_none(),
            "TOPIC" => objects.topics.object(name).is_none(),
            _ => false,
        }
}

/// The command for such an object, with a hole for each deciding attribute that it does not give.
pub(super) fn with_holes(command: &Command) -> Cow<'_, Command> {
    let mut completed = Cow::Borrowed(command);
    let (Some(name), None) = (&command.name, command.parameter("LIKE")) else {
        return completed;
    };
    for &keyword in deciding_attributes(command) {
        if command.parameter(keyword).is_none() {
            let value = hole(&format!("{keyword} of {}", name.text), name.span);
            completed
                .to_mut()
                .parameters
                .push(parameter(keyword, value));
        }
    }
    completed
}

/// A new queue manager does not run its AMQP channel. If `command` shows that this one does, the
/// `ALTER` that says so.
pub(super) fn amqp_in_use(command: &Command, objects: &Objects) -> Option<Command> {
    let name = command.name.as_ref()?;
    let is_about_it = match command.noun.as_str() {
        "CHANNEL" | "CHLAUTH" => name.text == AMQP_CHANNEL,
        "SERVICE" => name.text == AMQP_SERVICE,
        _ => false,
    };
    let uses = matches!(command.verb, Verb::Start | Verb::Alter | Verb::Set);
    (is_about_it && uses && objects.channels.may_exist(AMQP_CHANNEL)).then(|| Command {
        parameters: vec![parameter("CHLTYPE", Value::verbatim("AMQP", command.span))],
        ..about_channel(Verb::Alter, AMQP_CHANNEL, command.span)
    })
}

/// A `DELETE` for each stock channel that a listing would show, and does not.
pub(super) fn unlisted_stock_channels(objects: &Objects, listings: &Listings) -> Vec<Command> {
    let untouched = objects.channels.states().filter(|(name, channel)| {
        channel.span.is_none()
            && channel.channel_type.command().is_none()
            && objects.channels.known(name).is_some()
    });
    let deletions = untouched.filter_map(|(name, channel)| {
        let start = listings.covering(Listed::Channel, name, Some(channel.channel_type.text()))?;
        Some(about_channel(Verb::Delete, name, start))
    });
    deletions.collect()
}

/// Puts in doubt each command whose authority record a listing below it would show, and does not.
pub(super) fn doubt_unlisted_records(queued: &mut [(Queued, Guard)], listings: &Listings) {
    if !listings
        .iter()
        .any(|it| it.listed == Listed::AuthorityRecord)
    {
        return;
    }
    let mut last_edits = HashMap::default();
    for (command, guard) in queued.iter_mut().rev() {
        let Queued::Edit(edit) = command else {
            continue;
        };
        let Some(object_type) = edit.object_type else {
            continue;
        };
        let is_unlisted = |(kind, entity): &&(_, Value)| {
            let key = (
                object_type,
                edit.profile.text.clone(),
                *kind,
                entity.text.clone(),
            );
            let last: Span = *last_edits.entry(key).or_insert(edit.span);
            let record = (
                edit.profile.text.as_str(),
                object_type.word(),
                entity.text.as_str(),
            );
            let listing = listings.after(edit.span, Listed::AuthorityRecord, record);
            listing.is_some_and(|listing| last < listing)
        };
        if edit.entities.iter().filter(is_unlisted).count() > 0 && edit.change != Change::Remove {
            *guard = guard.and(Doubt::new(OutlastsListing, Some(edit.span)), true);
        }
    }
}

fn about_channel(verb: Verb, name: &str, span: Span) -> Command {
    Command {
        name: Some(Value::verbatim(name, span)),
        ..command(verb, "CHANNEL", span)
    }
}

pub(super) fn command(verb: Verb, noun: &str, span: Span) -> Command {
    Command {
        verb,
        noun: noun.into(),
        name: None,
        parameters: Vec::new(),
        unknown_words: Vec::new(),
        span,
        displayed: false,
    }
}

pub(super) fn parameter(keyword: &str, value: Value) -> Parameter {
    Parameter {
        keyword: keyword.into(),
        span: value.span,
        values: [value].into(),
    }
}

pub(super) fn hole(text: &str, span: Span) -> Value {
    setmqaut::whole(&Mapped::hole(text, None, span))
}
