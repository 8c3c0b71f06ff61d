//! Which of the given files a path in a script stands for.

use crate::broker::Input;
use crate::source::{FileId, Mapped, Sources};
use crate::syntax::language::Dialect;

#[derive(Clone, Copy)]
pub(super) struct Given<'a> {
    pub inputs: &'a [Input],
    pub sources: &'a Sources,
}

/// The files that a path may name.
pub(super) enum Named<'a> {
    One(&'a Input),
    /// It has the file's name, in another folder than the path says.
    Namesake(&'a Input),
    /// All that fit a wildcard.
    Each(Vec<&'a Input>),
    /// Those that fit equally well, if any.
    AnyOf(Vec<&'a Input>),
}

pub(super) fn file_of(text: &Mapped) -> FileId {
    text.whole_span().file
}

fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    path.split(['/', '\\'])
        .filter(|part| !["", "."].contains(part))
}

/// `path` as seen from the folder of `script`.
fn beside<'p>(script: &'p str, path: &'p str) -> Vec<&'p str> {
    let mut joined: Vec<&str> = parts(script).collect();
    joined.pop();
    for part in parts(path) {
        match joined.last() {
            Some(&last) if part == ".." && last != ".." => drop(joined.pop()),
            _ => joined.push(part),
        }
    }
    joined
}

impl<'a> Given<'a> {
    pub fn name(&self, input: &Input) -> &'a str {
        &self.sources.file(file_of(&input.text)).name
    }

    /// The script that `script` starts or sources under this path.
    pub fn script(&self, script: &Input, path: &str) -> Option<&'a Mapped> {
        match self.best(script, path, |own| own.dialect == Dialect::Setmqaut) {
            Named::One(found) | Named::Namesake(found) => Some(&found.text),
            _ => None,
        }
    }

    /// The MQSC that `script` feeds to `runmqsc` under this path.
    pub fn mqsc(&self, script: &Input, path: &Mapped) -> Named<'a> {
        let is_mqsc = |own: &Input| own.dialect == Dialect::Mqsc;
        let known_from = path.holes().last().map_or(0, |hole| hole.range.end);
        let known = path.as_str().get(known_from..).unwrap_or_default();
        let last = parts(known).next_back().unwrap_or_default();
        let fitting = |start: &str, end: &str| -> Vec<&'a Input> {
            let fits = |name: &str| name.starts_with(start) && name.ends_with(end);
            let all = self.inputs.iter().filter(|own| is_mqsc(own));
            all.filter(|own| parts(self.name(own)).next_back().is_some_and(fits))
                .collect()
        };
        if let Some((start, end)) = last.split_once('*') {
            let pattern = beside(self.name(script), known);
            let folder = pattern
                .split_last()
                .map(|(_, folder)| folder)
                .unwrap_or_default();
            let (near, far): (Vec<_>, Vec<_>) = fitting(start, end).into_iter().partition(|own| {
                parts(self.name(own))
                    .rev()
                    .skip(1)
                    .eq(folder.iter().rev().copied())
            });
            return Named::Each(if near.is_empty() { far } else { near });
        }
        match self.best(script, known, is_mqsc) {
            // The unknown value may be the start of the file's name, and not only its folder.
            Named::AnyOf(none) if none.is_empty() && known_from > 0 && last == known => {
                Named::AnyOf(fitting("", last))
            }
            Named::Namesake(found) if known_from > 0 => Named::One(found),
            found => found,
        }
    }

    /// The file beside the script, or else the one that shares the most trailing parts with `path`.
    fn best(&self, script: &Input, path: &str, is_eligible: impl Fn(&Input) -> bool) -> Named<'a> {
        let same = |own: &str, other: &str| match script.dialect {
            Dialect::Batch => own.eq_ignore_ascii_case(other),
            _ => own == other,
        };
        let local = beside(self.name(script), path);
        let rank = |input: &Input| {
            let name = parts(self.name(input));
            let pairs = name.clone().rev().zip(parts(path).rev());
            let shared = pairs.take_while(|(own, other)| same(own, other)).count();
            let is_beside = name.clone().count() == local.len()
                && name
                    .clone()
                    .zip(&local)
                    .all(|(own, other)| same(own, other));
            let folders = name.zip(parts(self.name(script)));
            (
                is_beside,
                shared,
                folders.take_while(|(own, other)| own == other).count(),
            )
        };
        let others = self
            .inputs
            .iter()
            .filter(|own| !std::ptr::eq(*own, script) && is_eligible(own));
        let ranked: Vec<_> = others
            .map(|own| (rank(own), own))
            .filter(|((_, shared, _), _)| *shared > 0)
            .collect();
        let top = ranked.iter().map(|(rank, _)| *rank).max();
        let mut best: Vec<&Input> = ranked
            .iter()
            .filter(|(rank, _)| Some(*rank) == top)
            .map(|(_, own)| *own)
            .collect();
        best.dedup_by_key(|own| self.name(own));
        let (&[found], Some((is_beside, shared, _))) = (best.as_slice(), top) else {
            return Named::AnyOf(best);
        };
        // An absolute path is one on the server, where the file lies in another folder.
        let is_relative = !path.starts_with(['/', '\\', '$', '~']) && !path.contains(':');
        let shorter = parts(path)
            .filter(|part| *part != "..")
            .count()
            .min(parts(self.name(found)).count());
        match is_relative && !is_beside && shared < shorter {
            true => Named::Namesake(found),
            false => Named::One(found),
        }
    }
}

impl<'a> Named<'a> {
    pub fn inputs(&self) -> &[&'a Input] {
        match self {
            Self::One(only) | Self::Namesake(only) => std::slice::from_ref(only),
            Self::Each(all) | Self::AnyOf(all) => all,
        }
    }
}
