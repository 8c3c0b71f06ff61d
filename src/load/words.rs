//! `WHO ACTION TYPE [NAME] [KEY=VALUE]...`, as typed after `check` or on a line of a request file.

use std::net::IpAddr;

use jiff::civil::Date;

use crate::model::{Request, RequestError, System, parse_address};
use crate::systems::is_partners_call;

/// Reads a whole line of words, the WHO flags among them.
pub(crate) fn parse(words: &[String], properties: &[&str]) -> Result<Request, RequestError> {
    let mut request = Request::default();
    let mut plain = Vec::new();
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        if word == "--" {
            plain.extend(words.by_ref());
        } else if word.starts_with('-') && word.len() > 1 {
            let (flag, value) = match word.split_once('=') {
                Some((flag, value)) => (flag, Some(value)),
                None => (word, words.next()),
            };
            let value = value.ok_or_else(|| RequestError(format!("`{flag}` needs a value")))?;
            set_who(&mut request, flag, value)?;
        } else {
            plain.push(word);
        }
    }
    let request = with_question(request, &plain, properties)?;
    if !may_be_anonymous(&request) {
        require_asker(&request)?;
    }
    Ok(request)
}

fn set_who(request: &mut Request, flag: &str, value: &str) -> Result<(), RequestError> {
    match flag {
        "-u" | "--user" => request.user = value.into(),
        "-g" | "--group" => request.add_group(value),
        "--uid" => request.uid = Some(value.into()),
        "--host" => request.host = Some(address(value)?),
        "--date" => request.date = Some(date(value)?),
        "--channel" => request.channel = Some(value.into()),
        "-m" | "--qmgr" => request.qmgr = Some(value.into()),
        "--from" => request.from = Some(value.into()),
        _ => {
            let known = "-u --user -g --group --uid --host --date --channel -m --qmgr --from";
            let known: Vec<&str> = known.split(' ').collect();
            return Err(RequestError::unknown_word("flag", flag, &known));
        }
    }
    Ok(())
}

pub(super) fn has_asker(request: &Request) -> bool {
    !request.user.is_empty() || request.groups.is_some() || request.uid.is_some()
}

/// A client need not assert an id, and one that has only just connected has none yet. Nor has a partner.
pub(super) fn may_be_anonymous(request: &Request) -> bool {
    request.host.is_some() || request.channel.is_some() || is_partners_call(request)
}

pub(crate) fn require_asker(request: &Request) -> Result<(), RequestError> {
    if !has_asker(request) {
        return Err(RequestError(
            "say who asks, with `-u USER` or `-g GROUP`".to_owned(),
        ));
    }
    Ok(())
}

/// Completes `who` with `ACTION TYPE [NAME] [KEY=VALUE]...`.
pub(crate) fn with_question(
    mut who: Request,
    words: &[impl AsRef<str>],
    properties: &[&str],
) -> Result<Request, RequestError> {
    let [action, object_type, rest @ ..] = words else {
        return Err(RequestError(
            "a request needs an action and a type, as in `put queue`".into(),
        ));
    };
    who.action = action.as_ref().into();
    who.object_type = object_type.as_ref().into();
    let property = |key: &str| {
        properties
            .iter()
            .find(|known| known.eq_ignore_ascii_case(key))
    };
    let mut name = None;
    for word in rest.iter().map(AsRef::as_ref) {
        let named = match word.split_once('=') {
            Some(("name", value)) => value,
            Some(("host", value)) => {
                who.host = Some(address(value)?);
                continue;
            }
            Some((key, value)) if let Some(property) = property(key) => {
                who.set_prop(property, value);
                continue;
            }
            _ => word,
        };
        if let Some(first) = name.replace(named) {
            let mut pairs = [word, first]
                .into_iter()
                .filter_map(|word| word.split_once('='));
            return Err(match pairs.find(|(key, _)| !["", "name"].contains(key)) {
                Some((key, _)) => RequestError::unknown_word("property", key, properties),
                None => RequestError(format!("two names, `{first}` and `{named}`; give one")),
            });
        }
    }
    who.name = name.unwrap_or_default().into();
    Ok(who)
}

/// Cuts `ACTION TYPE [NAME]... ACTION TYPE [NAME]...` apart. An action is known by the type after it.
pub(crate) fn each_question<'w>(words: &'w [String], system: &dyn System) -> Vec<&'w [String]> {
    let shapes = system.shapes();
    let starts_one = |rest: &[String]| {
        let [action, object_type, ..] = rest else {
            return false;
        };
        let action = action.split(',').next().unwrap_or_default();
        (shapes.iter()).any(|shape| shape.object_type.eq_ignore_ascii_case(object_type))
            || (system.normalize(&Request::new("U", action, object_type, "N"))).is_ok()
    };
    let (mut questions, mut rest) = (Vec::new(), words);
    while !rest.is_empty() {
        let next = (2..rest.len()).find(|at| rest.get(*at..).is_some_and(starts_one));
        let (question, after) = rest.split_at(next.unwrap_or(rest.len()));
        questions.push(question);
        rest = after;
    }
    questions
}

/// A request for each action in `put,get`.
pub(crate) fn each_action(request: &Request) -> impl Iterator<Item = Request> {
    request.action.split(',').map(|action| Request {
        action: action.trim().into(),
        ..request.clone()
    })
}

pub(crate) fn address(text: &str) -> Result<IpAddr, RequestError> {
    parse_address(text).ok_or_else(|| {
        RequestError(format!(
            "`{text}` is not an IP address, and names are never resolved"
        ))
    })
}

pub(crate) fn date(text: &str) -> Result<Date, RequestError> {
    text.parse()
        .map_err(|_| RequestError(format!("`{text}` is not a date; write it as YYYY-MM-DD")))
}

pub(crate) fn today() -> Date {
    jiff::ZonedDateTime::now().date()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Result<Request, RequestError> {
        parse(&shlex::split(line).unwrap(), &["routingkey"])
    }

    #[test]
    fn a_word_is_a_property_only_if_the_system_has_it() {
        let request = read("-u a publish exchange x=y RoutingKey=k=1 -g ''").unwrap();
        let expected = Request::new("a", "publish", "exchange", "x=y").groups(&[]);
        assert_eq!(request, expected.property("routingkey", "k=1"));
        assert_eq!(
            read("-u a get queue name=routingkey=1").unwrap().name,
            "routingkey=1"
        );
        let typo = read("-u a publish exchange x routinkey=k").unwrap_err();
        assert!(typo.0.contains("did you mean `routingkey`"), "{typo}");
    }

    #[test]
    fn a_request_needs_an_asker_and_a_question() {
        assert!(
            read("put queue A")
                .unwrap_err()
                .0
                .starts_with("say who asks")
        );
        assert!(
            read("-u a put")
                .unwrap_err()
                .0
                .contains("an action and a type")
        );
        assert!(
            read("-u a --host gw put queue A")
                .unwrap_err()
                .0
                .contains("not an IP address")
        );
    }
}
