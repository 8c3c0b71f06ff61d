//! What a search found on one queue manager, as the rows of a review.

use std::collections::BTreeSet;

use super::facts::{Access, Basis, Kind, Who};
use crate::analysis::{Entry, Extent, Subject, grouped};
use crate::report::{layout, scope};
use crate::source::Sources;

pub(crate) fn who(subject: &Subject, extent: &Extent) -> Who {
    let (kind, subject) = match subject {
        Subject::Everyone => (Kind::Everyone, "everyone".to_owned()),
        Subject::Group(name) => (Kind::Group, name.to_string()),
        Subject::User(name) => (Kind::User, name.to_string()),
        Subject::Matching(masks) => {
            let phrase = scope::subject(&extent.scope.within);
            (Kind::Pattern, phrase.unwrap_or_else(|| masks.join(" and ")))
        }
    };
    Who { kind, subject }
}

/// "crt, chg on any channel but not X", for extents that differ only in their actions.
pub(crate) fn requests(extents: &[&Extent]) -> Vec<String> {
    let alike = grouped(extents, |extent| scope::objects(extent, true));
    Vec::from_iter(alike.iter().map(|(first, same)| {
        let actions = scope::actions(same.iter().map(|extent| **extent));
        format!("{actions} on {}", scope::objects(first, true))
    }))
}

/// A partner differs from a client by giving a name at all, which no auditor would read from its mask.
fn in_words(conditions: Vec<String>) -> Vec<String> {
    let word = |word| match word {
        "qmname=?*" => "any queue manager's name",
        other => other,
    };
    let worded = conditions.iter();
    Vec::from_iter(worded.map(|it| layout::joined(it.split(' ').map(word), " ")))
}

/// Who, what, and by which rule.
pub(crate) type Row<W> = (W, Access, Basis);

/// One row for all the actions that a rule gives on a name, and then for all the names that have these.
pub(crate) fn rows(entries: &[Entry], sources: &Sources, qmgr: &str) -> Vec<Row<Who>> {
    let key = |entry: &Entry| (entry.subject.clone(), entry.allows, entry.grant.rule);
    let shown = scope::folded(entries, |entry| &entry.grant.extent, key);
    let worded = Vec::from_iter(shown.into_iter().map(|entry| {
        let extent = &entry.grant.extent;
        let access = Access {
            allowed: entry.allows,
            r#type: extent.witness.object_type.to_string(),
            names: Vec::new(),
            actions: Vec::new(),
            conditions: in_words(scope::conditions(&extent.scope)),
            except: in_words(scope::exceptions(extent)),
            runs_as: entry.runs_as.as_ref().map(ToString::to_string),
        };
        let alike = (who(&entry.subject, extent), access, entry.grant.rule);
        (alike, scope::name(&extent.scope.within), &entry.grant)
    }));
    let by_name = grouped(&worded, |&(alike, name, _)| (alike, name));
    let by_name = Vec::from_iter(by_name.into_iter().map(|(first, same)| {
        let actions = same.iter().map(|(.., grant)| &grant.extent.witness.action);
        (first, BTreeSet::from_iter(actions))
    }));
    let by_actions = grouped(&by_name, |&((alike, name, _), actions)| {
        (alike, actions, name.is_some())
    });
    let rows = by_actions.into_iter().map(|(first, same)| {
        let (((who, access, rule), _, grant), actions) = first;
        let names = same.iter().filter_map(|((_, name, _), _)| name.clone());
        let mut access = Access {
            names: names.collect(),
            actions: actions.iter().map(ToString::to_string).collect(),
            ..access.clone()
        };
        access.names.sort();
        let basis = Basis {
            qmgr: qmgr.to_owned(),
            rule: rule.map(|rule| sources.place(rule)),
            reason: grant.reason.clone(),
        };
        (who.clone(), access, basis)
    });
    rows.collect()
}

/// One row for all the subjects to whom a rule gives the same.
pub(crate) fn shared(rows: &[Row<Who>]) -> Vec<Row<Vec<Who>>> {
    let alike = grouped(rows, |&(_, access, basis)| {
        let line = basis.rule.as_ref().map(|place| (&place.file, place.line));
        (access, line, &basis.reason)
    });
    Vec::from_iter(alike.into_iter().map(|((_, access, basis), same)| {
        let subjects = same.iter().map(|(who, ..)| who.clone());
        (subjects.collect(), access.clone(), basis.clone())
    }))
}
