//! Keeps the commands for one queue manager apart from those for the others.

use std::collections::BTreeMap;

use super::plan::Task;
use crate::broker::BuildError;
use crate::model::{Doubt, Name};
use crate::source::{Diagnostic, Diagnostics, Kind, Span};
use crate::syntax::mq::Value;

/// Drops the tasks for other queue managers than `wanted`, and gives the name of the one that is left.
///
/// Each distinct expression, such as `$1`, stands for one queue manager.
pub(super) fn choose(
    tasks: &mut Vec<Task<'_>>,
    wanted: Option<&str>,
    diagnostics: &mut Diagnostics,
) -> Result<Option<Value>, BuildError> {
    let mut named: BTreeMap<Name, &Value> = BTreeMap::new();
    for name in tasks.iter().filter_map(|task| task.qmgr.as_ref()) {
        named.entry(name.text.clone()).or_insert(name);
    }
    let names: Vec<String> = named.keys().map(Name::to_string).collect();
    let Some(wanted) = wanted else {
        if names.len() > 1 {
            return Err(BuildError::SeveralQueueManagers(names));
        }
        return Ok(named.into_values().next().cloned());
    };
    let chosen = named
        .get(wanted)
        .map_or(Value::verbatim(wanted, Span::default()), |&own| own.clone());
    let is_expression = chosen.hole.is_some();
    let may_be_it = |name: &Value| {
        let hole = name.hole.as_ref().filter(|_| !is_expression);
        name.text == wanted || hole.is_some_and(|hole| hole.could_be(wanted))
    };
    if let Some(first) = named
        .values()
        .next()
        .filter(|_| !named.values().any(|own| may_be_it(own)))
    {
        let message = format!("no command names queue manager `{wanted}`");
        let help = format!("those for {} are left out", names.join(", "));
        diagnostics.push(Diagnostic::new(Kind::LeftOut, first.span, message).help(help));
    }
    tasks.retain(|task| task.qmgr.as_ref().is_none_or(may_be_it));
    // Among several queue managers, an expression may stand for any.
    for task in tasks
        .iter_mut()
        .filter(|_| names.len() > 1 && !is_expression)
    {
        if let Some((name, hole)) = task
            .qmgr
            .as_ref()
            .and_then(|own| Some((own, own.hole.as_ref()?)))
        {
            let whether = format!("`{}` is {wanted}", name.text);
            task.guard = task
                .guard
                .and(Doubt::new(whether, hole.remedy(), None), true);
        }
    }
    Ok(Some(chosen))
}

/// Whether every task is for a queue manager that is plainly not `wanted`.
pub(super) fn is_absent(tasks: &[Task<'_>], wanted: Option<&str>) -> bool {
    let is_other =
        |name: &Value| name.hole.is_none() && wanted.is_some_and(|wanted| name.text != wanted);
    !tasks.is_empty()
        && tasks
            .iter()
            .all(|task| task.qmgr.as_ref().is_some_and(is_other))
}
