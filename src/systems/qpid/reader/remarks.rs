//! What is seen while reading, and is of interest to lint alone.

use std::net::IpAddr;
use std::ops::RangeInclusive;

use super::target;
use crate::source::{Diagnostic, Kind};
use crate::syntax::qpid::{Property, Rule};
use crate::systems::qpid::lookup::{self, LOOKUPS, Lookup};
use crate::systems::qpid::patterns;

/// Why a rule that is filed under no lookup has no effect.
pub(super) fn ignored_rule(rule: &Rule<'_>) -> Diagnostic {
    let remark = |span, why: &str, help: &str| {
        let message = format!("this rule has no effect: {why}");
        Diagnostic::new(Kind::Remark("ignored-rule"), span, message).help(help)
    };
    let (action, object) = target(rule);
    let is_named = |lookup: &&Lookup| lookup.is_named_by(action, object);
    let named = || LOOKUPS.iter().filter(is_named);
    let is_connection = action == "create" && object == "connection";
    let foreign = rule.properties.iter().find(|property| match property.key {
        "name" => false,
        "host" => !is_connection,
        key => !named().any(|lookup| lookup.presents(lookup::presented_as(key))),
    });
    let has_host = foreign.is_some_and(|property| property.key == "host");
    if !is_connection && (object == "connection" || has_host) {
        let (permission, subject) = (rule.permission, rule.subject);
        let why = "only `create connection`, spelt out, is a connection rule";
        let help = format!("write `acl {permission} {subject} create connection host=...`");
        remark(rule.span, why, &help)
    } else if !is_connection && named().next().is_none() {
        let why = format!("the broker never checks `{action} {object}`");
        let help = match (action, object) {
            ("publish", "queue") => {
                "sending to a queue is `publish exchange name=amq.default routingkey=QUEUE`"
            }
            _ => &lookup::goes_with(action),
        };
        let span = rule.action.span.to(rule.object.unwrap_or(rule.action).span);
        remark(span, &why, help)
    } else if let Some(&Property { key, span, .. }) = foreign {
        let why = format!("the broker never presents `{key}` with `{action} {object}`");
        remark(span, &why, "remove the property")
    } else {
        let why = "the broker never presents these properties together";
        remark(rule.span, why, "split the rule, or remove a property")
    }
}

/// The subject `*` gets past the check that nothing follows `all all`.
pub(super) fn narrowed_mode(rule: &Rule<'_>) -> Option<Diagnostic> {
    let (object, allows) = (rule.object?, rule.permission.allows);
    if object.text == "all" && rule.properties.is_empty() {
        return None;
    }
    let verb = if allows { "allows" } else { "denies" };
    let message = format!("the broker drops this part, and the rule {verb} everything by default");
    let help = "name each action, and end the file with `acl deny all all`";
    let span = object.span.to(rule.span);
    Some(Diagnostic::new(Kind::Remark("misread-mode"), span, message).help(help))
}

/// A value that reads like a wildcard, a keyword or a truth value, and is compared letter by letter.
pub(super) fn literal_value(rule: &Rule<'_>, property: &Property<'_>) -> Option<Diagnostic> {
    let Property { key, value, span } = *property;
    let is_suspect = |byte: u8| matches!(byte, b'*' | b'#' | b'$' | b'"' | b'\'' | 0x80..);
    let inner = value.strip_suffix('*').unwrap_or(value);
    let is_quote = |c: char| "\"'\u{2018}\u{2019}\u{201c}\u{201d}".contains(c);
    let is_glued = |word: &str| word.len() > 1 && word.contains(['*', '#']);
    let can_match = |truth: &str| truth == value || (inner != value && truth.starts_with(inner));
    let remark = |what: &str, help: &str| {
        Some(Diagnostic::new(Kind::Remark("literal-value"), span, what).help(help))
    };
    if lookup::is_flag(key) && !can_match("true") && !can_match("false") {
        let help = "write `true` or `false`, in lower case";
        remark(&format!("`{key}` is never `{value}`"), help)
    } else if key == "name" && matches!(target(rule), (_, "broker" | "link")) && value != "*" {
        remark("this object has no name to compare", "remove the property")
    } else if key == "name" && value == "all" {
        remark("`name=all` means an object called `all`", "write `name=*`")
    } else if !value.bytes().any(is_suspect) {
        None
    } else if value.starts_with(is_quote) && value.ends_with(is_quote) {
        let help = format!("write `{key}={}`", value.trim_matches(is_quote));
        remark("the quotes are part of the value", &help)
    } else if !patterns::takes_keywords(key) && patterns::has_keyword(value) {
        let help = "they work in `name`, `alternate`, `queuename` and `routingkey` only";
        remark(&format!("keywords are plain text in `{key}`"), help)
    } else if key == "routingkey" {
        let word = value.split('.').find(|word| is_glued(word))?;
        let help = "`*` and `#` are wildcards only as whole words, as in `eu.*` or `eu.#`";
        remark(&format!("`{word}` matches only itself"), help)
    } else if inner.contains('*') || value.split('.').any(|word| word == "#") {
        let help = format!("the only wildcard in `{key}` is a `*` at the very end");
        remark(&format!("`{inner}` matches only itself"), &help)
    } else {
        None
    }
}

/// A `host` that loads, and covers other addresses than it seems to.
pub(super) fn misread_host(
    host: &Property<'_>,
    parts: &[&str],
    ranges: &[RangeInclusive<IpAddr>],
) -> Option<Diagnostic> {
    let (low, high) = ranges.first().map(|range| (*range.start(), *range.end()))?;
    let is_odd = |(part, address): &(&&str, IpAddr)| {
        let is_numeric = part.chars().all(|c| c.is_ascii_digit() || c == '.');
        is_numeric && ***part != address.to_string()
    };
    let is_list = match (low, high) {
        (IpAddr::V4(low), IpAddr::V4(high)) => {
            let ([a, b, _, first], [c, d, _, last]) = (low.octets(), high.octets());
            (a, b) != (c, d) && !(first <= 1 && last >= 254)
        }
        _ => false,
    };
    let remark = |what: &str, help: &str| {
        Some(Diagnostic::new(Kind::Remark("misread-host"), host.span, what).help(help))
    };
    let every_host = "every host is `host=all`";
    if host.value == "*" {
        remark("`*` means the loopback addresses alone", every_host)
    } else if low == high && low.is_unspecified() {
        let what = format!("`{}` is one address, and no client has it", host.value);
        remark(&what, every_host)
    } else if let Some((part, address)) = parts.iter().zip([low, high]).find(is_odd) {
        let help = "write four decimal numbers: a leading zero makes one octal";
        remark(&format!("the broker reads `{part}` as {address}"), help)
    } else if is_list {
        let what = format!("this covers every address from {low} to {high}");
        let help = "a comma makes a range; for two hosts, write two rules";
        remark(&what, help)
    } else {
        None
    }
}
