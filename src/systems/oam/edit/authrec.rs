//! `SET AUTHREC` and `DELETE AUTHREC`.

use smallvec::smallvec;

use super::{Change, Edit, Entities, Unread};
use crate::source::Diagnostic;
use crate::syntax::mq::{Command, Value, Verb};
use crate::systems::oam::accounts::EntityKind;
use crate::systems::objects::{Authorities, ObjectType};

const OF_SET: [&str; 7] = [
    "PROFILE",
    "OBJTYPE",
    "PRINCIPAL",
    "GROUP",
    "AUTHADD",
    "AUTHRMV",
    "SERVCOMP",
];
const OF_DELETE: [&str; 5] = ["PROFILE", "OBJTYPE", "PRINCIPAL", "GROUP", "IGNSTATE"];

/// The edit, and the remarks on it.
pub(crate) fn read(command: &Command) -> Result<(Edit, Vec<Diagnostic>), Diagnostic> {
    if let Some(name) = &command.name {
        let error = Diagnostic::wrong(name.span, "`AUTHREC` takes no name");
        return Err(error.help("name the profile with `PROFILE(...)`"));
    }
    match command.verb {
        Verb::Delete => command.expect_only(&OF_DELETE)?,
        _ => command.expect_only(&OF_SET)?,
    }
    if let Some(state) = command.value("IGNSTATE")? {
        state.choice("IGNSTATE", &["YES", "NO"])?;
    }
    let unknown_word = command.unknown_words.first();
    let lacks = |what: &str| Diagnostic::wrong(command.span, format!("this command needs {what}"));
    let type_word = command.value("OBJTYPE")?.or(unknown_word);
    let (object_type, unknown_type) = match type_word.ok_or_else(|| lacks("`OBJTYPE`"))? {
        word if word.hole.is_some() => (None, Some(word)),
        word => (Some(object_type(word)?), None),
    };
    let written = command.value("PROFILE")?;
    let profile = super::checked_profile(object_type, written, command.span)?
        .or(unknown_word.or(unknown_type).map(super::unbounded))
        .ok_or_else(|| lacks("`PROFILE`").help("only `OBJTYPE(QMGR)` needs none"))?;
    let entities = entities(command)?.ok_or_else(|| lacks("`GROUP` or `PRINCIPAL`"))?;
    let has_list = command.parameter("AUTHADD").is_some() || command.parameter("AUTHRMV").is_some();
    let mut remarks = Vec::new();
    let change = match command.verb {
        Verb::Delete => Change::Remove,
        _ if !has_list && unknown_word.is_none() => return Err(lacks("`AUTHADD` or `AUTHRMV`")),
        _ => change(command, object_type, &profile.text, &mut remarks)?,
    };
    let unknown_in = |keyword| {
        let mut values = command.parameter(keyword)?.values.iter();
        values.find(|value| value.hole.is_some())
    };
    let revoking = unknown_word.or(unknown_in("AUTHRMV"));
    let unread = revoking.or(unknown_in("AUTHADD")).or(unknown_type);
    let unread = unread.map(|value| Unread {
        value: value.clone(),
        may_grant: unknown_word.or(unknown_in("AUTHADD")).is_some(),
        may_revoke: revoking.is_some(),
    });
    remarks.extend(entities.iter().filter_map(|(_, name)| name.lost_its_case()));
    let edit = Edit {
        object_type,
        profile,
        entities,
        change,
        unread: unread.map(Box::new),
        span: command.span,
    };
    remarks.extend(edit.remark_on_create());
    Ok((edit, remarks))
}

/// MQSC has none of `setmqaut`'s short words for types.
fn object_type(word: &Value) -> Result<ObjectType, Diagnostic> {
    let object_type = super::object_type(word)?;
    if object_type.word().eq_ignore_ascii_case(&word.text) {
        return Ok(object_type);
    }
    let error = Diagnostic::wrong(word.span, format!("unknown object type `{}`", word.text));
    let meant = object_type.word().to_uppercase();
    Err(error.help(format!("did you mean `{meant}`?")))
}

fn entities(command: &Command) -> Result<Option<Entities>, Diagnostic> {
    let (kind, name) = match (command.value("GROUP")?, command.value("PRINCIPAL")?) {
        (Some(_), Some(user)) => {
            let error = Diagnostic::wrong(user.span, "one command takes a group or a principal");
            return Err(error.help("write a command for each"));
        }
        (Some(group), None) => (EntityKind::Group, group),
        (None, Some(user)) => (EntityKind::Principal, user),
        (None, None) => return Ok(command.unknown_words.first().map(super::any_entity)),
    };
    super::check_named(name)?;
    Ok(Some(smallvec![(kind, super::trimmed(name))]))
}

/// `ALL` is applied first, whichever list holds it. Apart from that the lists may not overlap.
fn change(
    command: &Command,
    object_type: Option<ObjectType>,
    profile: &str,
    remarks: &mut Vec<Diagnostic>,
) -> Result<Change, Diagnostic> {
    let mut list = |keyword| {
        let (mut all, mut others) = (Authorities::NONE, Authorities::NONE);
        let Some(parameter) = command.parameter(keyword) else {
            return Ok((all, others));
        };
        if parameter.values.is_empty() {
            parameter.single()?;
        }
        for word in parameter.values.iter().filter(|word| word.hole.is_none()) {
            let named = super::fitting(word, object_type, remarks)?;
            match word.text.eq_ignore_ascii_case("ALL") {
                true => all = named,
                false => others = others | named,
            }
        }
        Ok::<_, Diagnostic>((all, others))
    };
    let ((add_all, add), (remove_all, remove)) = (list("AUTHADD")?, list("AUTHRMV")?);
    let both = (add & remove) | (add_all & remove_all);
    if !both.is_empty()
        && let Some(parameter) = command.parameter("AUTHRMV")
    {
        let message = format!("`AUTHADD` and `AUTHRMV` both hold `{both}`");
        let help = "use two commands; only `ALL` may overlap the other list";
        return Err(Diagnostic::wrong(parameter.span, message).help(help));
    }
    if command.displayed {
        return Ok(Change::exactly(add_all | add, profile));
    }
    let first = Change::NOTHING.then(true, add_all).then(false, remove_all);
    Ok(first.then(true, add).then(false, remove))
}
