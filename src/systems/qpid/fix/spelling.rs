//! A request in the words of a rule. The language has no quoting, so not every request has any.

use crate::broker::fix::NoFix;
use crate::model::{Field, Key, Request, Row, Value};
use crate::systems::qpid::groups::Groups;
use crate::systems::qpid::lookup::{self, Form};
use crate::systems::qpid::patterns::{has_keyword, takes_keywords};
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
        let why = format!(
            "no rule can spell the {what} `{text}`, as there is no quoting; rename it, or allow it by a pattern"
        );
        return Err(NoFix(why));
    }
    Ok(text)
}

/// A value that a rule would match as it stands.
fn literal<'a>(key: &str, text: &'a str) -> Result<&'a str, NoFix> {
    let has_wildcard = match key {
        "routingkey" => text.split('.').any(|word| word == "*" || word == "#"),
        _ => text.ends_with('*'),
    };
    if has_wildcard || (takes_keywords(key) && has_keyword(text)) {
        return Err(NoFix::wildcard(text, &format!("a rule's `{key}`")));
    }
    word(key, text)
}

pub(super) fn subject<'a>(groups: &Groups, request: &'a Request) -> Result<&'a str, NoFix> {
    match (request.user.as_str(), Key::groups(request)) {
        ("", [group, ..]) if group == "all" => Err(NoFix::wildcard(group, "a rule")),
        ("", [group, ..]) => word("group", group),
        ("", []) => Err(NoFix("the request names no user; give `-u`".into())),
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
        (_, "") => {
            return Err(NoFix(format!(
                "the request names no {}; ask again with its name",
                lookup.object
            )));
        }
        (_, name) => text += &format!(" name={}", literal("name", name)?),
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
            // No pattern is empty. This one is the narrowest that takes the empty key.
            ("routingkey", Some("")) => "*",
            (_, None | Some("")) => continue,
            (_, Some(value)) => literal(key, value)?,
        };
        text += &format!(" {key}={value}");
    }
    Ok(text)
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
