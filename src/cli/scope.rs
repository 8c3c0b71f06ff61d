//! What a command asks: one policy, one queue manager of an estate, or all of them.

use std::mem::ManuallyDrop;

use anyhow::bail;

use super::{Output, policy_args, progress};
use crate::broker::Policy;
use crate::broker::estate::Estate;
use crate::load::Options;
use crate::load::estate::{Entries, Loaded};
use crate::report::{diagnostic, escape, layout};

/// Past these, the rest wait for `-v`.
const MOST_WARNINGS: usize = 5;
const MOST_UNUSABLE: usize = 10;

pub(super) struct Scope {
    /// A lone policy is an estate of one. It is never freed, since the process ends with the command.
    pub estate: ManuallyDrop<Estate>,
    /// For each member, the options that would read it alone.
    pub options: Vec<Options>,
    /// The member of `-m`, or the lone policy.
    pub chosen: Option<usize>,
    /// The flags name an estate, and not a lone policy.
    pub is_estate: bool,
}

impl Scope {
    pub fn of_one(policy: Policy, options: Options) -> Self {
        Self {
            estate: ManuallyDrop::new(Estate::of_one(policy)),
            options: vec![options],
            chosen: Some(0),
            is_estate: false,
        }
    }

    /// Reads an estate, and tells nothing. The notes are for [`Self::tell`].
    pub fn read(entries: Entries, qmgr: Option<&str>) -> anyhow::Result<(Self, Vec<String>)> {
        let Loaded {
            estate,
            options,
            notes,
        } = read(entries)?;
        let scope = Self {
            chosen: qmgr.map(|name| estate.find(name)).transpose()?,
            estate: ManuallyDrop::new(estate),
            options,
            is_estate: true,
        };
        Ok((scope, notes))
    }

    /// Reads an estate, tells what is amiss in it, and fails if nothing can be asked.
    pub fn load(entries: Entries, qmgr: Option<&str>, output: &Output) -> anyhow::Result<Self> {
        let (scope, notes) = Self::read(entries, qmgr)?;
        scope.tell(&notes, output)?;
        match (scope.estate.members.len(), scope.estate.unusable.len()) {
            (0, 0) => bail!("the estate holds no queue manager"),
            (0, _) => bail!("no answer, because no queue manager of the estate can be read"),
            _ => Ok(scope),
        }
    }

    /// The policy that is asked, unless all of an estate are.
    pub fn one(&self) -> Option<(&Policy, &Options)> {
        let at = self.chosen?;
        Some((&self.estate.members.get(at)?.policy, self.options.get(at)?))
    }

    /// With `-m`, the warnings of the others are only counted.
    pub fn tell(&self, notes: &[String], output: &Output) -> anyhow::Result<()> {
        let estate = &*self.estate;
        if let Some((policy, options)) = self.one() {
            policy_args::tell(policy, options, output)?;
        }
        let others = estate.members.iter().enumerate();
        let others = others.filter(|(at, _)| Some(*at) != self.chosen);
        let mut warnings = Vec::from_iter(others.flat_map(|(_, member)| {
            let all = member.policy.diagnostics.list.iter();
            let told = all.filter(|found| policy_args::is_worth_telling(found, output));
            told.map(move |found| (member, found))
        }));
        let (most, whose) = match self.chosen {
            Some(_) => (0, " about the other queue managers"),
            None => (MOST_WARNINGS, ""),
        };
        let hidden = layout::cut(&mut warnings, most, output.verbose);
        for (member, found) in warnings {
            output.tell(&diagnostic::of_load(&member.policy.sources, found, false));
        }
        if let Some(hidden) = hidden {
            let more = layout::count(hidden, "more message");
            output.note(&format!("{more}{whose}; `-v` shows them all"));
        }
        let mut unusable = Vec::from_iter(&estate.unusable);
        let hidden = layout::cut(&mut unusable, MOST_UNUSABLE, output.verbose);
        for fault in unusable {
            output.tell(&format!(
                "warning: {}\n",
                escape::terminal(&fault.to_string())
            ));
        }
        if let Some(hidden) = hidden {
            output.note(&format!("{hidden} more cannot be read; `-v` names them"));
        }
        notes.iter().for_each(|note| output.note(note));
        if output.verbose {
            let read = layout::count(estate.members.len(), "queue manager");
            output.note(&format!("read {read}"));
            let of_members = estate.members.iter().flat_map(|it| &it.policy.passed_over);
            let of_members = of_members.filter(|_| self.chosen.is_none());
            for name in estate.passed_over.iter().chain(of_members) {
                policy_args::tell_passed_over(name, output);
            }
        }
        Ok(())
    }
}

pub(super) fn read(entries: Entries) -> anyhow::Result<Loaded> {
    let bar = progress::over("reading", entries.count());
    Ok(entries.read(|| bar.inc(1))?)
}
