//! The words of a request.

use std::borrow::Cow;

use super::Zos;
use super::checks::{ALTERNATE_USER, FAMILIES};
use super::manager::{Ask, Level, Purpose};
use super::names::type_code;
use super::site::Naming;
use crate::model::{Name, Request, RequestError};
use crate::systems::objects::resolve::OBJECT;
use crate::systems::objects::{Authorities, ObjectType};

/// The type of a request that is put straight to the security manager.
pub(crate) const RESOURCE: &str = "resource";

pub(super) fn normalize<'r>(
    zos: &Zos,
    request: &'r Request,
) -> Result<Cow<'r, Request>, RequestError> {
    let mut normal = Cow::Borrowed(request);
    let known = zos.manager.vocabulary().properties;
    for (at, (key, value)) in request.props.iter().enumerate() {
        let canonical = known.iter().find(|known| known.eq_ignore_ascii_case(key));
        let canonical =
            *canonical.ok_or_else(|| RequestError::unknown_word("property", key, known))?;
        let folds = canonical != OBJECT && has_lower_case(value);
        if (canonical != key || folds)
            && let Some(property) = normal.to_mut().props.get_mut(at)
        {
            *property = (
                canonical.into(),
                if folds {
                    value.to_ascii_uppercase()
                } else {
                    value.clone()
                },
            );
        }
    }
    if request.ids().any(|id| has_lower_case(id)) {
        let Request {
            user, uid, groups, ..
        } = normal.to_mut();
        let ids = groups.iter_mut().flatten().chain(uid).chain([user]);
        ids.for_each(|id| id.make_ascii_uppercase());
    }
    if request.channel.is_some() {
        return Err(channels_not_modelled());
    }
    let (action, object_type) = match request.object_type.eq_ignore_ascii_case(RESOURCE) {
        true => (resource(zos, &mut normal)?, RESOURCE),
        false => operation(zos, &normal)?,
    };
    if request.action != action || request.object_type != object_type {
        let normal = normal.to_mut();
        (normal.action, normal.object_type) = (action.into(), object_type.into());
    }
    Ok(normal)
}

fn has_lower_case(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_lowercase())
}

fn channels_not_modelled() -> RequestError {
    RequestError(
        "channel admission is not modelled on z/OS; ask about the id that the channel runs as"
            .to_owned(),
    )
}

fn resource(zos: &Zos, request: &mut Cow<'_, Request>) -> Result<&'static str, RequestError> {
    let vocabulary = zos.manager.vocabulary();
    let (key, example) = vocabulary.space;
    if request.prop(key).is_none() {
        let missing = || {
            RequestError(format!(
                "a `resource` request needs its {key}, as in `{key}={example}`"
            ))
        };
        let space = Name::from(
            zos.manager
                .space(request.prop("class").ok_or_else(missing)?),
        );
        request.to_mut().props.retain(|(key, _)| key != "class");
        request.to_mut().set_prop(key, &space);
    }
    if let Some(written) = request.prop("type")
        && type_code(written) != written
    {
        let code = Name::from(type_code(written));
        request.to_mut().set_prop("type", &code);
    }
    if request.name.is_empty() {
        return Err(RequestError(
            "a `resource` request needs the resource's full name".to_owned(),
        ));
    }
    let mut words = vocabulary.levels.into_iter();
    let word = words.find(|word| word.eq_ignore_ascii_case(&request.action));
    word.ok_or_else(|| RequestError::unknown_word("action", &request.action, &vocabulary.levels))
}

fn operation(zos: &Zos, request: &Request) -> Result<(&'static str, &'static str), RequestError> {
    let parsed = ObjectType::parse(&request.object_type);
    let families = || {
        FAMILIES
            .iter()
            .filter(|family| Some(family.object_type) == parsed)
    };
    let Some(object_type) = families().map(|family| family.object_type).next() else {
        let mut known: Vec<&str> = FAMILIES
            .iter()
            .map(|family| family.object_type.word())
            .collect();
        known.dedup();
        known.push(RESOURCE);
        return Err(RequestError::unknown_word(
            "type",
            &request.object_type,
            &known,
        ));
    };
    let actions = || families().flat_map(|family| family.actions).copied();
    let word = Authorities::action(&request.action).map(|(word, _)| word);
    let action = match actions().find(|action| Some(*action) == word) {
        Some(action) => action,
        None if object_type == ObjectType::Channel && word == Some("connect") => {
            return Err(channels_not_modelled());
        }
        None => {
            let what = format!("{object_type} action");
            return Err(RequestError::unknown_word(
                &what,
                &request.action,
                &actions().collect::<Vec<_>>(),
            ));
        }
    };
    match fault(zos, request, object_type, action) {
        Some(fault) => Err(RequestError(fault)),
        None => Ok((action, object_type.word())),
    }
}

fn fault(zos: &Zos, request: &Request, object_type: ObjectType, action: &str) -> Option<String> {
    let Request { name, .. } = request;

    match (&zos.site.naming, object_type, action) {
        (Naming::Open(names), ..) if names.is_empty() => {
            Some("the rules mask the queue manager's name; give it with `--qmgr`".to_owned())
        }
        (Naming::Open(names), ..) => Some(format!(
            "the files hold several queue managers ({}); choose one with `--qmgr`, and name a queue sharing group with `--set zos.qsg=NAME`",
            names.join(", ")
        )),
        (_, _, "altusr") if request.prop(ALTERNATE_USER).is_none() => {
            Some("`altusr` needs the other id, as in `altuser=PAYB01`".to_owned())
        }
        (_, ObjectType::Qmgr, _) => {
            let is_other = !name.is_empty() && !zos.site.is_named(&name.to_ascii_uppercase());
            let qmgr = zos.site.known_qmgr()?;
            is_other.then(|| {
                format!(
                    "the rules are read for queue manager {qmgr}; for another, give `--qmgr {name}`"
                )
            })
        }
        (_, _, "pub" | "sub" | "resume") => match request.prop(OBJECT) {
            Some(object) if !zos.tree().knows(object) => {
                Some(format!("no file defines topic object `{object}`"))
            }
            None if name.is_empty() => {
                Some("give a topic string, or a topic object with `object=NAME`".to_owned())
            }
            _ => None,
        },
        _ if name.is_empty() => Some(format!("give the name of the {object_type}")),
        _ => (!object_type.takes_name(name))
            .then(|| format!("`{name}` cannot be the name of a {object_type}")),
    }
}

impl Zos {
    /// The question that a normalized `resource` request is.
    pub fn resource_ask<'r>(&self, request: &'r Request) -> Ask<'r> {
        let vocabulary = self.manager.vocabulary();
        let need = vocabulary.needs().find(|(word, _)| *word == request.action);
        Ask {
            asker: request,
            space: request.prop(vocabulary.space.0).unwrap_or_default(),
            resource: &request.name,
            level: need.map_or(Level::Alter, |(_, level)| level),
            purpose: Purpose::Direct,
        }
    }
}

pub(super) fn describe(zos: &Zos, request: &Request) -> String {
    let Request {
        action,
        object_type,
        name,
        ..
    } = request;
    let object = match (object_type.as_str(), request.prop(OBJECT)) {
        (RESOURCE, _) => {
            return format!(
                "use resource {name} with {}",
                zos.manager.need(&zos.resource_ask(request))
            );
        }
        ("qmgr", _) => match zos.site.known_qmgr() {
            Some(qmgr) => format!("queue manager {qmgr}"),
            None => "the queue manager".to_owned(),
        },
        ("topic", Some(object)) if name.is_empty() => format!("topic object {object}"),
        ("topic", Some(object)) => format!("topic {name} below topic object {object}"),
        ("topic", None) if !matches!(action.as_str(), "pub" | "sub" | "resume") => {
            format!("topic object {name}")
        }
        _ => format!("{object_type} {name}"),
    };
    let verb = match action.as_str() {
        "altusr" if let Some(other) = request.prop(ALTERNATE_USER) => {
            return format!("act as {} on {object}", other);
        }
        "connect" => "connect to",
        "put" => "put to",
        "get" => "get from",
        "inq" => "inquire on",
        "set" => "set attributes of",
        "passid" => "pass identity context to",
        "passall" => "pass all context to",
        "setid" => "set identity context on",
        "setall" => "set all context on",
        "pub" => "publish to",
        "sub" => "subscribe to",
        "resume" => "resume a subscription to",
        "dsp" => "display",
        "crt" => "define",
        "chg" => "alter",
        "dlt" => "delete",
        "clr" => "clear",
        "ctrl" => "start",
        "ctrlx" => "reset",
        other => other,
    };
    format!("{verb} {object}")
}
