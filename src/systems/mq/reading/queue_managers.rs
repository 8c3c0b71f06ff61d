//! Keeps the commands for one queue manager apart from those for the others.

use std::collections::BTreeMap;

use super::task::{Task, Work};
use crate::broker::BuildError;
use crate::model::{Doubt, Name, Settings};
use crate::source::{Diagnostic, Diagnostics, Kind, Mapped, Scope, Span};
use crate::syntax::mq::Value;
use crate::systems::mq::unsettled::Unsettled;
use crate::systems::objects::Expression;

/// Drops the tasks for other queue managers than `wanted`, and gives the name of the one that is left.
///
/// Each distinct expression, such as `$1`, stands for one queue manager.
pub(super) fn choose(
    tasks: &mut Vec<Task<'_>>,
    wanted: Option<&str>,
    diagnostics: &mut Diagnostics,
) -> Result<Option<Value>, BuildError> {
    let mut named: BTreeMap<Name, &Value> = BTreeMap::new();
    for name in followed(tasks).filter_map(|task| task.qmgr.as_ref()) {
        named.entry(name.text.clone()).or_insert(name);
    }
    let names: Vec<String> = named.keys().map(Name::to_string).collect();
    let Some(wanted) = wanted else {
        if names.len() > 1 {
            return Err(BuildError::SeveralQueueManagers(names));
        }
        let only = named.into_values().next().cloned();
        if let Some(only) = only.as_ref().filter(|only| only.hole.is_none()) {
            tasks.retain(|task| {
                task.qmgr
                    .as_ref()
                    .is_none_or(|name| may_be(name, &only.text))
            });
        }
        return Ok(only);
    };
    let chosen = match named.get(wanted) {
        Some(&name) => name.clone(),
        None => Value::verbatim(wanted, Span::default()),
    };
    let is_expression = chosen.hole.is_some();
    let may_be_it = |name: &Value| match &name.hole {
        Some(hole) if !is_expression && hole.could_be(wanted) => true,
        _ => name.text == wanted,
    };
    if !named.values().copied().any(may_be_it)
        && let Some(first) = named.values().next()
    {
        let message = format!("no command names queue manager `{wanted}`");
        let help = format!("those for {} are left out", names.join(", "));
        // The name may be a slip, so a change in the other commands is not "the same".
        diagnostics.compared.extend(tasks.iter().filter_map(place));
        let kind = Kind::Unread(Scope::Surveys);
        diagnostics.push(Diagnostic::new(kind, first.span, message).help(help));
    }
    let is_for_other = |task: &mut Task<'_>| {
        let may_be_anyone = is_expression && task.sighted.is_some();
        !may_be_anyone && !task.qmgr.as_ref().is_none_or(may_be_it)
    };
    for other in tasks.extract_if(.., is_for_other) {
        let text = other.work.text();
        diagnostics.harmless.extend(text.map(Mapped::whole_span));
    }
    // Among several queue managers, an expression may stand for any.
    if names.len() > 1 && !is_expression {
        for task in tasks {
            if let Some(expression) = task.qmgr.as_ref().and_then(Expression::verbatim) {
                let claim = Unsettled::IsQueueManager(expression, wanted.into());
                task.guard = task.guard.and(Doubt::new(claim, None), true);
            }
        }
    }
    Ok(Some(chosen))
}

/// The settings with their default name as the one that is wanted, if the tasks leave the name open.
pub(super) fn by_default(tasks: &[Task<'_>], given: &Settings) -> Option<Settings> {
    let default = given.default_qmgr.as_ref()?;
    let mut names = followed(tasks).filter_map(|task| task.qmgr.as_ref());
    let is_open = names.all(|name| name.hole.is_some() && may_be(name, default));
    (is_open && given.qmgr.is_none()).then(|| Settings {
        qmgr: Some(default.clone()),
        ..given.clone()
    })
}

/// Whether every task is for a queue manager that is plainly not `wanted`.
pub(super) fn is_absent(tasks: &[Task<'_>], wanted: Option<&str>) -> bool {
    let is_for_other = |task: &Task<'_>| match (&task.qmgr, wanted) {
        (Some(name), Some(wanted)) => name.hole.is_none() && name.text != wanted,
        _ => false,
    };
    followed(tasks).next().is_some() && followed(tasks).all(is_for_other)
}

/// What was only made out, and a `qm.ini` that names nobody, do not say whose the files are.
fn followed<'t, 'a>(tasks: &'t [Task<'a>]) -> impl Iterator<Item = &'t Task<'a>> {
    let is_loose = |task: &Task<'_>| matches!(task.work, Work::Ini { .. }) && task.qmgr.is_none();
    tasks
        .iter()
        .filter(move |task| task.sighted.is_none() && !is_loose(task))
}

fn may_be(name: &Value, wanted: &str) -> bool {
    name.text == wanted || name.hole.as_ref().is_some_and(|hole| hole.could_be(wanted))
}

fn place(task: &Task<'_>) -> Option<Span> {
    match &task.work {
        Work::Setmqaut(_, span) => Some(*span),
        work => work.text().map(Mapped::whole_span),
    }
}
