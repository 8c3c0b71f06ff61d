//! The words of a request: how they are checked, told and asked of a live queue manager.

use std::borrow::Cow;

use super::Mq;
use crate::model::{Request, RequestError, Run};
use crate::systems::oam::accounts::{Entity, EntityKind};
use crate::systems::oam::edit::spell::shell_word;
use crate::systems::oam::profile;
use crate::systems::objects::resolve::{AT_QMGR, Check, OBJECT, Operation};
use crate::systems::objects::{Authorities, ObjectType};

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
        if takes_name && !authority.any(Authorities::WALKED) && profile::is_generic(&request.name) {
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
        if self.oam.accounts.folds() && request.channel.is_none() {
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
            *name = self.oam.accounts.canonical(kind, name);
            if self
                .oam
                .accounts
                .is_ambiguous(&Entity::new(kind, name.clone()))
            {
                return Err(RequestError(format!(
                    "the files have several accounts named `{name}`; give its long form"
                )));
            }
        }
        Ok(())
    }

    /// The `dspmqaut` commands that show what the live queue manager holds for this request.
    pub fn dspmqaut(&self, request: &Request) -> Option<String> {
        let operation = Operation::of(request)?;
        let object_type = operation.object_type;
        let who = match request.user.as_str() {
            "" => format!("-g {}", shell_word(request.groups.as_ref()?.first()?)),
            user => format!("-p {}", shell_word(user)),
        };
        let qmgr = self
            .qmgr_name()
            .map_or(String::new(), |name| format!(" -m {}", shell_word(name)));
        let command = |name: &str| match object_type {
            ObjectType::Qmgr => format!("dspmqaut{qmgr} -t qmgr {who}"),
            _ => format!(
                "dspmqaut{qmgr} -t {object_type} -n {} {who}",
                shell_word(name)
            ),
        };
        Some(
            match self.resolve(operation, &mut Run::quiet()).checks.first() {
                _ if operation.authority == Authorities::CRT => command(profile::CLASS),
                Some(Check::Topic(walk)) => {
                    let string = self.oam.topics.whole_string(*walk);
                    let commands = self
                        .oam
                        .topics
                        .path(&string)
                        .map(|node| command(&node.name));
                    commands.collect::<Vec<_>>().join("\n")
                }
                _ => command(&request.name),
            },
        )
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
