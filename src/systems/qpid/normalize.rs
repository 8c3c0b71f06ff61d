//! Checks the words of a request, and puts them as the broker would.

use std::borrow::Cow;

use super::Qpid;
use super::lookup::{self, PRESENTED};
use crate::model::{Key, Name, Request, RequestError};
use crate::syntax::qpid::ACTIONS;

pub(super) fn normalize<'r>(
    qpid: &Qpid,
    request: &'r Request,
) -> Result<Cow<'r, Request>, RequestError> {
    let is_asked = |request: &Request| {
        qpid.rules.of(request).is_some()
            || lookup::is_connection(request)
            || lookup::is_preconnection(request)
    };
    let mut request = Cow::Borrowed(request);
    if !is_asked(&request) {
        request.to_mut().action.make_ascii_lowercase();
        request.to_mut().object_type.make_ascii_lowercase();
        if !is_asked(&request) {
            return Err(never_asked(&request));
        }
    }
    if !request.props.iter().all(is_plain) {
        request.to_mut().props.iter_mut().try_for_each(make_plain)?;
    }
    if request.channel.is_some() {
        let message = "a Qpid broker has no channels; leave out `--channel`";
        return Err(RequestError(message.into()));
    }
    if let given @ [first, ..] = Key::groups(&*request) {
        if request.user.is_empty() && qpid.groups.definition(first).is_none() {
            let message = format!("the policy defines no group `{first}`");
            return Err(RequestError(match qpid.groups.nearest(first) {
                Some(near) => format!("{message}; did you mean `{near}`?"),
                None => message,
            }));
        }
        for group in qpid.groups.implied_by(given) {
            request.to_mut().add_group(&group);
        }
    }
    Ok(request)
}

fn is_plain((key, value): &(Name, Name)) -> bool {
    match lookup::is_flag(key) {
        true => value == "false" || value == "true",
        false => PRESENTED.contains(&key.as_str()),
    }
}

fn make_plain(property: &mut (Name, Name)) -> Result<(), RequestError> {
    property.0.make_ascii_lowercase();
    if lookup::is_flag(&property.0) {
        property.1.make_ascii_lowercase();
    }
    match property {
        _ if is_plain(property) => Ok(()),
        (key, value) if lookup::is_flag(key) => {
            let what = format!("value of `{key}`,");
            Err(RequestError::unknown_word(&what, value, &["true", "false"]))
        }
        (key, _) => Err(RequestError::unknown_word("property", key, PRESENTED)),
    }
}

fn never_asked(request: &Request) -> RequestError {
    let (action, object, name) = (&*request.action, &*request.object_type, &request.name);
    let actions = ACTIONS.strip_suffix(&["all"]).unwrap_or(ACTIONS);
    if !actions.contains(&action) {
        return RequestError::unknown_word("action", action, actions);
    }
    let hint = match (action, object) {
        ("publish", "queue") => {
            format!("sending to a queue is `publish exchange routingkey={name}`")
        }
        _ => lookup::goes_with(action),
    };
    let message = format!("the broker never checks `{action} {object}`; {hint}");
    RequestError(message)
}
