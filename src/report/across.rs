//! One question, put to each queue manager of an estate.

pub(crate) mod check;

use std::collections::BTreeSet;

use serde::Serialize;

use super::layout::{self, Markup};
use crate::analysis::grouped;
use crate::broker::estate::{Estate, Member};
use crate::model::RequestError;

/// Past these, the rest of a list waits for `-v`.
const MOST_LINES: usize = 10;

pub(crate) struct Across<'e, T> {
    pub estate: &'e Estate,
    /// In the order of the members.
    pub answers: Vec<(&'e Member, T)>,
    /// Those whose system cannot be asked this.
    pub unasked: Vec<(&'e Member, RequestError)>,
}

/// Something for scripts, with the key `qmgr` if it is about one of several queue managers.
#[derive(Serialize)]
pub(crate) struct Named<'a, T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub qmgr: Option<&'a str>,
    #[serde(flatten)]
    pub item: T,
}

impl<'e, T> Across<'e, T> {
    /// Whether every queue manager has answered.
    pub fn is_whole(&self) -> bool {
        self.unasked.is_empty() && self.estate.unusable.is_empty()
    }

    /// "40 queue managers", with those that gave no answer.
    pub(super) fn total(&self) -> String {
        let all = self.estate.members.len() + self.estate.unusable.len();
        layout::count(all, "queue manager")
    }

    /// Some of those that have answered, each named once or more, in as few words as will do.
    pub(super) fn names<'n>(&self, names: impl Iterator<Item = &'n str>, verbose: bool) -> String {
        const MOST_SPELT: usize = 3;
        let names = BTreeSet::from_iter(names);
        let all = self.answers.iter().map(|(member, _)| member.name.as_str());
        let rest = Vec::from_iter(all.filter(|name| !names.contains(name)).map(str::to_owned));
        let asked = if self.is_whole() { "" } else { " asked" };
        match rest.len() {
            _ if verbose || names.len() <= MOST_SPELT + 1 => layout::joined(names, ", "),
            0 => format!("all {}{asked}", names.len()),
            1..=MOST_SPELT => format!("all{asked} but {}", layout::some_of(&rest, true)),
            _ => {
                let first = layout::joined(names.iter().copied().take(MOST_SPELT), ", ");
                format!("{first} and {} more", names.len() - MOST_SPELT)
            }
        }
    }

    /// What `lines` says of each answer, after the queue managers of which it says so.
    pub fn each(&self, lines: impl Fn(&T) -> Vec<String>, verbose: bool) -> Vec<String> {
        let all = self.answers.iter().flat_map(|(member, answer)| {
            let lines = lines(answer).into_iter();
            lines.map(move |line| (member.name.as_str(), line))
        });
        let alike = grouped(all, |(_, line)| line.clone());
        Vec::from_iter(alike.iter().map(|((_, line), same)| {
            let names = self.names(same.iter().map(|(name, _)| *name), verbose);
            format!("{names}: {line}")
        }))
    }

    /// Why the others gave no answer.
    pub fn missing(&self, verbose: bool) -> Vec<String> {
        let unusable = self.estate.unusable.iter().map(ToString::to_string);
        let alike = grouped(&self.unasked, |(_, error)| &error.0);
        let unasked = alike.iter().map(|((_, error), same)| {
            let names = Vec::from_iter(same.iter().map(|(member, _)| member.name.to_string()));
            let names = layout::some_of(&names, verbose);
            format!("{names} cannot be asked this: {error}")
        });
        unusable.chain(unasked).collect()
    }

    /// The same queue managers, each with what `view` makes of its answer.
    pub fn map<'a, U>(&'a self, view: impl Fn(&'e Member, &'a T) -> U) -> Across<'e, U> {
        let answers = self.answers.iter();
        Across {
            estate: self.estate,
            answers: Vec::from_iter(answers.map(|(member, it)| (*member, view(member, it)))),
            unasked: self.unasked.clone(),
        }
    }
}

pub(crate) fn capped(lines: Vec<String>, verbose: bool) -> Vec<String> {
    layout::first_lines(lines, MOST_LINES, verbose)
}

pub(super) fn list(title: &str, lines: Vec<String>, verbose: bool) -> String {
    Markup::Text.list(title, &capped(lines, verbose))
}
