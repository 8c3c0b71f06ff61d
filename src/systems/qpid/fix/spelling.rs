//! A request in the words of a rule. The language has no quoting, so not every request has any.

use crate::broker::fix::NoFix;
use crate::model::{Field, Key, Request, Row, Value};
use crate::systems::qpid::groups::Groups;
use crate::systems::qpid::lookup::{self, Form};
use crate::systems::qpid::patterns::has_keyword;
use crate::systems::qpid::question::Question;
use crate::systems::qpid::rules::{Bound, Effect, LARGEST_LIMIT, Limit};

/// Whether a property says what is acted on. The others are settings, which a rule may leave open.
fn is_identifying(key: &str) -> bool {
    matches!(
        key,
        "queuename" | "exchangename" | "routingkey" | "schemapackage" | "schemaclass"
    )
}

fn word<'a>(what: &str, text: &'a str) -> Result<&'a str, NoFix> {
    if text.contains(|c: char| c.is_whitespace() || c.is_control() || c == '\\') {
        let why = format!("no rule can spell the {what} `{text}`, as there is no quoting");
        return Err(NoFix(why));
    }
    Ok(text)
}

pub(super) fn subject<'a>(groups: &Groups, request: &'a Request) -> Result<&'a str, NoFix> {
    match (request.user.as_str(), Key::groups(request)) {
        ("", [group, ..]) => Ok(group),
        ("", []) => Err(NoFix("the request names no user".into())),
        (user @ "anonymous", _) if groups.definition(user).is_none() => Ok(user),
        (user, _) if user.contains('@') => word("user", user),
        (user, _) => Err(NoFix(format!(
            "a login yields an id with a realm, so ask about `{user}@QPID` or the like"
        ))),
    }
}

/// `ACTION OBJECT PROPERTY=VALUE...`, at least as narrow as `first`, to which it is an exception.
pub(super) fn target(question: &Question, first: Option<&Row<Effect>>) -> Result<String, NoFix> {
    let (request, lookup) = (question.request, question.lookup);
    let mut text = lookup.to_string();
    match (lookup.action, request.name.as_str()) {
        _ if !lookup.has_name() => {}
        ("publish", "") => text += " name=amq.default",
        ("publish", "amq.default") => {
            let why = "the default exchange has no name, so ask without one";
            return Err(NoFix(why.into()));
        }
        (_, "") => return Err(NoFix(format!("the request names no {}", lookup.object))),
        (_, name) => text += &format!(" name={}", word("name", name)?),
    }
    let is_tested = |key| first.is_some_and(|row| row.reads(Field::Property(key)));
    let fits = |form: &Form| {
        let mut keys = request.props.iter().map(|(key, _)| key.as_str());
        keys.all(|key| !lookup.presents(key) || form.contains(&key))
    };
    for &key in lookup
        .forms
        .iter()
        .copied()
        .find(fits)
        .into_iter()
        .flatten()
    {
        let is_wanted = is_identifying(key) || (is_tested(key) && !lookup::is_number(key));
        let value = match (key, question.text(key)) {
            _ if !is_wanted => continue,
            ("routingkey", Some(value)) if has_keyword(value) => continue,
            ("routingkey", Some(value)) => &narrowest_pattern(value),
            (_, None | Some("")) => continue,
            (_, Some(value)) => value,
        };
        text += &format!(" {key}={}", word(key, value)?);
    }
    Ok(text)
}

/// A pattern cannot hold the word `#` as it stands, nor be empty. `*` takes one word in their place.
fn narrowest_pattern(key: &str) -> String {
    let widen = |word| {
        if word == "#" || key.is_empty() {
            "*"
        } else {
            word
        }
    };
    key.split('.').map(widen).collect::<Vec<_>>().join(".")
}

/// The limits of `row`, each with a blank before it, made just wide enough for the request. One
/// that would be wider than the broker takes is left out.
pub(super) fn widened_limits(question: &Question<'_>, row: &Row<Effect>) -> String {
    let widened = |&Limit { property, bound }| {
        let (side, number) = match (bound, question.value(Field::Property(property))) {
            (Bound::AtLeast(least), Value::Number(number)) => ("lower", least.min(number)),
            (Bound::AtMost(most), Value::Number(number)) => ("upper", most.max(number)),
            _ => return None,
        };
        let stem = lookup::limit_stem(property);
        (number <= LARGEST_LIMIT).then(|| format!(" {stem}{side}limit={number}"))
    };
    row.value.limits.iter().filter_map(widened).collect()
}
