//! A request as words that can be pasted into a shell.

use super::escape;
use crate::broker::Reading;
use crate::load::Options;
use crate::model::{ConnectionModel, Request};

/// `authz check` with all that is needed to ask `request` of the same policy.
pub(crate) fn check(options: &Options, request: &Request) -> String {
    let mut words = policy_words(options);
    words.extend(request_words(request));
    format!("authz check {}", join(&words))
}

/// The `WHO ACTION TYPE ...` part alone.
pub(crate) fn request(request: &Request) -> String {
    join(&request_words(request))
}

fn join(words: &[String]) -> String {
    words
        .iter()
        .map(|word| escape::shell(word))
        .collect::<Vec<_>>()
        .join(" ")
}

/// A value that starts with a dash must be joined to its flag.
fn flag(words: &mut Vec<String>, name: &str, value: impl ToString) {
    let value = value.to_string();
    if value.starts_with('-') && value.len() > 1 {
        words.push(format!("{name}={value}"));
    } else {
        words.extend([name.to_owned(), value]);
    }
}

fn policy_words(options: &Options) -> Vec<String> {
    let mut words = Vec::new();
    options
        .files
        .iter()
        .for_each(|path| flag(&mut words, "-f", path.display()));
    options
        .members
        .iter()
        .for_each(|path| flag(&mut words, "--members", path.display()));
    options
        .with
        .iter()
        .for_each(|statement| flag(&mut words, "--with", statement));
    for (name, pairs) in [("--var", &options.variables), ("--set", &options.set)] {
        pairs
            .iter()
            .for_each(|(key, value)| flag(&mut words, name, format!("{key}={value}")));
    }
    let model = match options.connection_model {
        ConnectionModel::Auto => None,
        ConnectionModel::Classic => Some("classic"),
        ConnectionModel::Phased => Some("phased"),
    };
    for (name, value) in [
        ("--dialect", options.dialect.and_then(Reading::name)),
        ("--qmgr", options.qmgr.as_deref()),
        ("--connection-model", model),
        (
            "--encoding",
            options.encoding.map(|encoding| encoding.name()),
        ),
    ] {
        value
            .into_iter()
            .for_each(|value| flag(&mut words, name, value));
    }
    let switches = [
        ("--no-groups", options.no_groups),
        ("--keep-going", options.keep_going),
    ];
    words.extend(
        switches
            .iter()
            .filter(|(_, on)| *on)
            .map(|(name, _)| (*name).to_owned()),
    );
    words
}

fn request_words(request: &Request) -> Vec<String> {
    let mut words = Vec::new();
    if !request.user.is_empty() {
        flag(&mut words, "-u", &request.user);
    }
    match request.groups.as_deref() {
        Some([]) => flag(&mut words, "-g", ""),
        groups => groups
            .into_iter()
            .flatten()
            .for_each(|group| flag(&mut words, "-g", group)),
    }
    request
        .uid
        .iter()
        .for_each(|uid| flag(&mut words, "--uid", uid));
    request
        .host
        .iter()
        .for_each(|host| flag(&mut words, "--host", host));
    request
        .date
        .iter()
        .for_each(|date| flag(&mut words, "--date", date));
    request
        .channel
        .iter()
        .for_each(|channel| flag(&mut words, "--channel", channel));
    words.extend([request.action.to_string(), request.object_type.to_string()]);
    match request.name.as_str() {
        "" => {}
        name if name.contains('=') || name.starts_with('-') => words.push(format!("name={name}")),
        name => words.push(name.to_owned()),
    }
    words.extend(
        request
            .props
            .iter()
            .map(|(key, value)| format!("{key}={value}")),
    );
    words
}
