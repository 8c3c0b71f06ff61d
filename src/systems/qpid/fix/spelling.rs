//! A request in the words of a rule. The language has no quoting, so not every request has any.

use crate::broker::fix::NoFix;
use crate::model::{Key, Request, Row};
use crate::systems::qpid::{Effect, Qpid, has_keyword};

/// The properties that say what is acted on. The others are settings, and a rule may leave them open.
const IDENTIFYING: [&str; 5] = [
    "queuename",
    "exchangename",
    "routingkey",
    "schemapackage",
    "schemaclass",
];

fn word<'a>(what: &str, text: &'a str) -> Result<&'a str, NoFix> {
    match text.contains(|c: char| c.is_whitespace() || c.is_control() || c == '\\') {
        true => Err(NoFix(format!(
            "no rule can spell the {what} `{text}`, as there is no quoting"
        ))),
        false => Ok(text),
    }
}

pub(super) fn subject<'a>(qpid: &Qpid, request: &'a Request) -> Result<&'a str, NoFix> {
    let user = request.user.as_str();
    if user.is_empty() {
        let group = Key::groups(request).first();
        return group
            .map(|group| group.as_str())
            .ok_or(NoFix("the request names no user".into()));
    }
    if !user.contains('@') && (user != "anonymous" || qpid.groups.definition(user).is_some()) {
        let why =
            format!("a login yields an id with a realm, so ask about `{user}@QPID` or the like");
        return Err(NoFix(why));
    }
    word("user", user)
}

/// `ACTION OBJECT PROPERTY=VALUE...`, at least as narrow as `first`, to which it is an exception.
pub(super) fn target(
    qpid: &Qpid,
    request: &Request,
    first: Option<&Row<Effect>>,
) -> Result<String, NoFix> {
    let (action, object) = (request.action.as_str(), request.object_type.as_str());
    let Some(lookup) = qpid.rules.of(request).map(|filed| filed.lookup) else {
        return Err(NoFix(format!(
            "the broker never checks `{action} {object}`"
        )));
    };
    let mut text = format!("{action} {object}");
    match request.name.as_str() {
        _ if !lookup.has_name() => {}
        "" if action == "publish" => text += " name=amq.default",
        "" => return Err(NoFix(format!("the request names no {object}"))),
        "amq.default" if action == "publish" => {
            return Err(NoFix(
                "the default exchange has no name, so ask without one".into(),
            ));
        }
        name => text += &format!(" name={}", word("name", name)?),
    }
    let is_tested =
        |key: &str| first.is_some_and(|row| row.tests.iter().any(|(own, _)| own.label() == key));
    let fits = |form: &&&[&str]| {
        request
            .props
            .iter()
            .all(|(key, _)| !lookup.presents(key) || form.contains(&key.as_str()))
    };
    for &key in lookup.forms.iter().find(fits).copied().unwrap_or_default() {
        let is_wanted = IDENTIFYING.contains(&key) || (is_tested(key) && !key.starts_with("max"));
        let given = request.prop(key).map(str::to_owned);
        let Some(value) = given
            .or_else(|| qpid.presented(request, key))
            .filter(|_| is_wanted)
        else {
            continue;
        };
        let value = match key {
            "routingkey" if has_keyword(&value) => continue,
            "routingkey" => narrowest_pattern(&value),
            _ if value.is_empty() => continue,
            _ => value,
        };
        text += &format!(" {key}={}", word(key, &value)?);
    }
    Ok(text)
}

/// A pattern cannot hold the word `#` as it stands, nor be empty. `*` takes one word in their place.
fn narrowest_pattern(key: &str) -> String {
    let words = key.split('.').map(|word| {
        if word == "#" || key.is_empty() {
            "*"
        } else {
            word
        }
    });
    words.collect::<Vec<_>>().join(".")
}

/// The limits of `row`, each with a blank before it, made just wide enough for the request.
pub(super) fn widened_limits(qpid: &Qpid, request: &Request, row: &Row<Effect>) -> String {
    let widened = row.value.limits.iter().filter_map(|limit| {
        limit.widened_to(qpid.presented(request, limit.property)?.parse().ok()?)
    });
    widened.map(|limit| format!(" {limit}")).collect()
}
