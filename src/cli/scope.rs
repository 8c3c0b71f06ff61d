//! What a command asks: one policy, one queue manager of an estate, or all of them.

use std::collections::BTreeSet;
use std::mem::ManuallyDrop;

use anyhow::bail;
use rayon::iter::{IndexedParallelIterator, IntoParallelRefIterator, ParallelIterator};

use super::{Output, loading, progress};
use crate::broker::Policy;
use crate::broker::estate::{Estate, Member};
use crate::load::estate::{Entries, Loaded};
use crate::load::{Options, words};
use crate::model::{Name, Request, RequestError};
use crate::report::across::Across;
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

    /// Tells nothing. `qmgr` is the name of `-m`.
    pub fn of_estate(loaded: Loaded, qmgr: Option<&str>) -> Result<Self, RequestError> {
        let estate = ManuallyDrop::new(loaded.estate);
        Ok(Self {
            chosen: qmgr.map(|name| estate.find(name)).transpose()?,
            estate,
            options: loaded.options,
            is_estate: true,
        })
    }

    /// Reads an estate, tells what is amiss in it, and fails if nothing can be asked.
    pub fn load(entries: Entries, qmgr: Option<&str>, output: &Output) -> anyhow::Result<Self> {
        let mut loaded = read(entries)?;
        let mut refused = loaded.refused.iter();
        if let Some((member, options)) = refused.find(|(it, _)| Some(it.name.as_str()) == qmgr) {
            loading::tell(&member.policy, options, output)?;
        }
        let notes = std::mem::take(&mut loaded.notes);
        let scope = Self::of_estate(loaded, qmgr)?;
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

    /// For what can be asked of one queue manager only. `what` names that.
    pub fn only_one(&self, what: &str) -> anyhow::Result<(&Policy, &Options)> {
        match (self.one(), &self.estate.members[..], &self.options[..]) {
            (Some(one), ..) => Ok(one),
            (None, [only], [options]) if self.estate.unusable.is_empty() => {
                Ok((&only.policy, options))
            }
            _ => bail!("{what} is for one queue manager of an estate; name it with `-m`"),
        }
    }

    /// The name of `-m`, in an estate.
    pub fn qmgr(&self) -> Option<&Name> {
        let member = self.estate.members.get(self.chosen?);
        member.filter(|_| self.is_estate).map(|member| &member.name)
    }

    /// The properties of all systems of the estate.
    pub fn properties(&self) -> Vec<&'static str> {
        let systems = self.estate.members.iter().map(|it| it.policy.system());
        let all = systems.flat_map(|system| system.properties()).copied();
        let mut seen = BTreeSet::new();
        all.filter(|key| seen.insert(*key)).collect()
    }

    /// `who`, on the queue manager of `-m`.
    pub fn asker(&self, who: Request) -> Result<Request, RequestError> {
        if let Some(from) = &who.from {
            self.estate.find(from)?;
        }
        let qmgr = self.qmgr().cloned();
        Ok(Request { qmgr, ..who })
    }

    /// The request as it was typed, which no system has normalized.
    pub fn request(&self, who: Request, question: &[String]) -> Result<Request, RequestError> {
        words::with_question(self.asker(who)?, question, &self.properties())
    }

    /// Asks every member, on several threads. It fails only if none can be asked.
    pub fn ask_all<T: Send>(
        &self,
        doing: &'static str,
        ask: impl Fn(&Member) -> Result<T, RequestError> + Sync,
    ) -> Result<Across<'_, T>, RequestError> {
        let members = &self.estate.members;
        let bar = progress::over(doing, members.len());
        let results = members.par_iter().with_max_len(1).map(&ask);
        let results: Vec<_> = results.inspect(|_| bar.inc(1)).collect();
        let (mut answers, mut unasked) = (Vec::new(), Vec::new());
        for (member, result) in members.iter().zip(results) {
            match result {
                Ok(answer) => answers.push((member, answer)),
                Err(error) => unasked.push((member, error)),
            }
        }
        match unasked.first() {
            Some((_, error)) if answers.is_empty() => Err(error.clone()),
            _ => Ok(Across {
                estate: &self.estate,
                answers,
                unasked,
            }),
        }
    }

    /// With `-m`, the warnings of the others are only counted.
    fn tell(&self, notes: &[String], output: &Output) -> anyhow::Result<()> {
        let estate = &*self.estate;
        if let Some((policy, options)) = self.one() {
            loading::tell(policy, options, output)?;
        }
        let others = estate.members.iter().enumerate();
        let others = others.filter(|(at, _)| Some(*at) != self.chosen);
        let mut warnings = Vec::from_iter(others.flat_map(|(_, member)| {
            let all = member.policy.diagnostics.list.iter();
            let told = all.filter(|found| loading::is_worth_telling(found, output));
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
                loading::tell_passed_over(name, output);
            }
        }
        Ok(())
    }
}

/// A plain action takes place where the user is connected.
pub(super) fn require_plain(request: &Request) -> Result<(), RequestError> {
    match &request.from {
        Some(from) if request.qmgr.as_ref().is_some_and(|qmgr| qmgr == from) => Ok(()),
        Some(_) => Err(RequestError(
            "`--from` is for `reach` and `administer`; any other action takes place where the user \
             is connected, which `-m` names"
                .to_owned(),
        )),
        None => Ok(()),
    }
}

pub(super) fn read(entries: Entries) -> anyhow::Result<Loaded> {
    let bar = progress::over("reading", entries.count());
    Ok(entries.read(|| bar.inc(1))?)
}
