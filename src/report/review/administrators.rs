//! The section on administrators.

use foldhash::HashMap;

use super::facts::{Administrator, Kind, Review, Standing, Step};
use super::table::{Cell, Row, Section, Table, cell, subjects};
use super::words::qmgrs;

#[rustfmt::skip]
const TABLES: [(Standing, &str, &str); 3] = [
    (Standing::Direct, "Direct", "They are administrators as things stand."),
    (Standing::Indirect, "Indirect", "They can become administrators, or get around the checks."),
    (Standing::Perhaps, "Possible", "Each of their routes has a step that the files do not settle."),
];

pub(super) fn section(review: &Review) -> Section {
    let all = || review.administrators.iter();
    let key = |it: &'_ Administrator, condition| {
        (condition, it.standing, it.from.clone(), it.qmgrs.clone())
    };
    let groups = all().filter(|it| it.who.kind == Kind::Group);
    let groups = groups.map(|it| (key(it, Some(format!("in {}", it.who.phrase()))), it));
    let groups = HashMap::from_iter(groups);
    let row = |it: &Administrator| {
        let group = groups.get(&key(it, it.condition.clone()));
        let how = match group.filter(|group| takes_the_steps_of(it, group)) {
            Some(group) => cell(format!("As {}.", group.who.phrase())),
            None => how(it),
        };
        let who = cell(it.who.phrase()).with(it.condition.clone());
        Row {
            subjects: subjects([&it.who]),
            ..Row::of([who, qmgrs(&it.from), qmgrs(&it.qmgrs), how])
        }
    };
    let table = |(standing, title, note)| {
        let rows = all().filter(|it| it.standing == standing).map(row);
        let table = Table::new(
            title,
            "administrators",
            &["Who", "From", "Of", "How"],
            rows.collect(),
        );
        table.without_empty("From").without_empty("Of").noting(note)
    };
    Section {
        id: "administrators",
        title: "Administrators",
        paragraphs: Vec::new(),
        if_empty: "The files show none.",
        tables: TABLES.map(table).into(),
    }
}

/// A step of a route names who takes it in its reason too, and a power has its limits there.
fn takes_the_steps_of(member: &Administrator, group: &Administrator) -> bool {
    let is_same = |(ours, theirs): (&Step, &Step)| {
        (&ours.step, &ours.rule) == (&theirs.step, &theirs.rule)
            && (!ours.id.is_empty() || ours.because == theirs.because)
    };
    member.steps.len() == group.steps.len() && member.steps.iter().zip(&group.steps).all(is_same)
}

fn how(it: &Administrator) -> Cell {
    let has_places = it.steps.iter().any(|step| step.rule.is_some());
    let lead = match (it.qmgrs.as_slice(), it.from.as_slice()) {
        ([first, _, ..], []) if has_places => format!("On {first}, as an example:"),
        ([to, _, ..], [from, ..]) | ([to], [from, _, ..]) => {
            format!("From {from} to {to}, as an example:")
        }
        _ => String::new(),
    };
    let travels = it
        .steps
        .iter()
        .any(|step| Some(&step.qmgr) != it.qmgrs.first() && !it.qmgrs.is_empty());
    cell(lead).with(it.steps.iter().map(|step| step.line(travels)))
}
