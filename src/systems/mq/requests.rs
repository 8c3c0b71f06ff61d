//! The words of a request: how they are checked, told and asked of a live queue manager.

use std::borrow::Cow;

use super::accounts::{Entity, EntityKind};
use super::edit::spell::shell_word;
use super::topic_access::WALKED;
use super::{Mq, profile};
use crate::model::{Request, RequestError};
use crate::systems::objects::{Authorities, ObjectType};

/// The topic object that a topic string continues.
pub(crate) const OBJECT: &str = "object";
/// The other queue manager at which a queue is opened.
pub(crate) const AT_QMGR: &str = "qmgr";
pub(super) const PROPERTIES: &[&str] = &[
    OBJECT,
    AT_QMGR,
    "authuser",
    "authgroups",
    "hostname",
    "qmname",
    "sslpeer",
    "sslcerti",
];

/// The type and the authority that a normalized request names.
pub(crate) fn question(request: &Request) -> Option<(ObjectType, Authorities)> {
    let (_, authority) = Authorities::action(&request.action)?;
    Some((ObjectType::parse(&request.object_type)?, authority))
}

impl Mq {
    pub(super) fn normalize_object_request<'r>(
        &self,
        request: &'r Request,
    ) -> Result<Cow<'r, Request>, RequestError> {
        let object_type = ObjectType::parse(&request.object_type).ok_or_else(|| {
            let known = ObjectType::ALL.map(ObjectType::word);
            RequestError::unknown_word("type", &request.object_type, &known)
        })?;
        let action = Authorities::action(&request.action);
        let (word, authority) = action
            .filter(|(_, own)| object_type.authorities().any(*own))
            .ok_or_else(|| {
                let mut known: Vec<_> = object_type.authorities().words().collect();
                known.extend((object_type == ObjectType::Channel).then_some("connect"));
                RequestError::unknown_word(
                    &format!("{object_type} action"),
                    &request.action,
                    &known,
                )
            })?;
        let takes_name = object_type != ObjectType::Qmgr && authority != Authorities::CRT;
        if takes_name && request.name.is_empty() && request.prop(OBJECT).is_none() {
            return Err(RequestError(format!(
                "name the {object_type}, as in `{word} {object_type} NAME`"
            )));
        }
        if takes_name && !WALKED.contains(&authority) && profile::is_generic(&request.name) {
            let name = &request.name;
            return Err(RequestError(format!(
                "`{name}` is a pattern, not the name of one {object_type}; `who-can` takes patterns"
            )));
        }
        let mut request = Cow::Borrowed(request);
        if request.action != word || request.object_type != object_type.word() {
            let request = request.to_mut();
            (request.action, request.object_type) = (word.into(), object_type.word().into());
        }
        // A channel compares the id as the client asserts it.
        if self.accounts.folds() && request.channel.is_none() {
            self.fold_names(request.to_mut())?;
        }
        Ok(request)
    }

    fn fold_names(&self, request: &mut Request) -> Result<(), RequestError> {
        let groups = request
            .groups
            .iter_mut()
            .flatten()
            .map(|name| (EntityKind::Group, name));
        for (kind, name) in groups.chain([(EntityKind::Principal, &mut request.user)]) {
            *name = self.accounts.canonical(kind, name);
            if self.accounts.is_ambiguous(&Entity::new(kind, name.clone())) {
                return Err(RequestError(format!(
                    "the files have several accounts named `{name}`; give its long form"
                )));
            }
        }
        Ok(())
    }

    /// The `dspmqaut` commands that show what the live queue manager holds for this request.
    pub fn dspmqaut(&self, request: &Request) -> Option<String> {
        let (object_type, authority) = question(request)?;
        let who = match request.user.as_str() {
            "" => format!("-g {}", shell_word(request.groups.as_ref()?.first()?)),
            user => format!("-p {}", shell_word(user)),
        };
        let qmgr = self
            .name
            .as_ref()
            .map(|name| format!(" -m {}", shell_word(name)));
        let qmgr = qmgr.unwrap_or_default();
        let command = |name: &str| match object_type {
            ObjectType::Qmgr => format!("dspmqaut{qmgr} -t qmgr {who}"),
            _ => format!(
                "dspmqaut{qmgr} -t {object_type} -n {} {who}",
                shell_word(name)
            ),
        };
        Some(match authority {
            Authorities::CRT => command(profile::CLASS),
            _ if WALKED.contains(&authority) => {
                let string = self.topic_string(request);
                let commands = self.topics.path(&string).map(|node| command(&node.name));
                commands.collect::<Vec<_>>().join("\n")
            }
            _ => command(&request.name),
        })
    }

    /// The whole topic string of a request, with that of its topic object in front.
    pub fn topic_string(&self, request: &Request) -> String {
        let object = request.prop(OBJECT);
        let first = object.map(|name| self.topics.string_of_object(name).unwrap_or(name));
        match (first.unwrap_or_default(), request.name.as_str()) {
            (part, "") | ("", part) => part.to_owned(),
            (first, second) => format!("{first}/{second}"),
        }
    }
}

pub(super) fn describe(request: &Request) -> String {
    let Request {
        action,
        object_type,
        name,
        ..
    } = request;
    let object = match (
        object_type.as_str(),
        request.prop(OBJECT),
        request.prop(AT_QMGR),
    ) {
        ("qmgr", ..) if name.is_empty() => "the queue manager".to_owned(),
        ("qmgr", ..) => format!("queue manager {name}"),
        (_, Some(object), _) if name.is_empty() => format!("topic object {object}"),
        (_, Some(object), _) => format!("topic {name} under topic object {object}"),
        (_, _, Some(qmgr)) => format!("{object_type} {name} at {qmgr}"),
        _ if name.is_empty() => format!("an object of type {object_type}"),
        _ => format!("{object_type} {name}"),
    };
    let verb = match action.as_str() {
        "connect" => "connect to",
        "get" => "get from",
        "browse" => "browse",
        "put" => "put to",
        "pub" => "publish to",
        "sub" => "subscribe to",
        "resume" => "resume a subscription to",
        "inq" => "inquire on",
        "set" => "set attributes of",
        "crt" => "create",
        "dlt" => "delete",
        "chg" => "change",
        "dsp" => "display",
        "clr" => "clear",
        "ctrl" => "control",
        "ctrlx" => "reset or resolve",
        other => return format!("use {other} authority on {object}"),
    };
    format!("{verb} {object}")
}
