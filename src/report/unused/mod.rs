//! The answer of `unused`: as text, as a script with comments, and as JSON.

mod coverage;
mod json;
mod rows;

use self::coverage::Coverage;
use self::rows::{Section, sections};
use super::layout::{self, Markup};
use super::script::Script;
use super::{diff, fix, gaps};
use crate::analysis::grouped;
use crate::broker::Policy;
use crate::broker::fix::{Fix, Medium, NoFix};
use crate::broker::log::LoggedRequest;
use crate::broker::usage::{Standing, Survey};
use crate::load::logs::Log;
use crate::model::Unread;
use crate::syntax::language::Dialect;

/// Past these, the rest of a list or a table waits for `-v`.
const MOST_LISTED: usize = 40;

type List = (&'static str, Vec<String>);

pub(crate) struct Report<'a> {
    pub policy: &'a Policy,
    pub log: &'a Log,
    pub survey: &'a Survey<'a>,
    /// `None` if nothing is to be taken away.
    pub tighter: Option<&'a Result<Fix, NoFix>>,
    pub verbose: bool,
}

impl Report<'_> {
    pub fn text(&self) -> String {
        let change = self.fix().map(|made| match made.medium {
            Medium::Files => {
                let lines = self.cut(fix::edits(self.policy, &made.after));
                fix::block(&lines, "diff", Markup::Text)
            }
            Medium::Commands => fix::block(&self.cut(made.commands()), "text", Markup::Text),
        });
        self.around(&change.unwrap_or_default())
    }

    pub fn beside_patch(&self) -> String {
        self.around("")
    }

    fn around(&self, change: &str) -> String {
        let lists = |lists: Vec<List>| {
            let each = lists.into_iter();
            String::from_iter(each.map(|(title, items)| Markup::Text.list(title, &self.cut(items))))
        };
        let (word, summary) = self.headline();
        let mut text = layout::answer(word, &summary) + &lists(self.above());
        for Section { title, mut rows } in sections(self.policy, self.log, self.survey) {
            let hidden = layout::cut(&mut rows, MOST_LISTED, self.verbose);
            text += &layout::heading(&title);
            text += &layout::table(&rows::HEADER, rows.into_iter().map(Vec::from));
            text.extend(hidden.map(|hidden| format!("  {}\n", layout::more(hidden))));
        }
        text.extend(self.verdict_on_change().as_deref().map(layout::heading));
        let activation = self.fix().map(Fix::activation).unwrap_or_default();
        text + change + &Markup::Text.list(fix::ONLY_AFTER, &activation) + &lists(self.below())
    }

    pub fn script(&self, dialect: Dialect) -> String {
        let mut script = Script::new(dialect);
        let (word, summary) = self.headline();
        script.comment(&format!("{word}: {summary}"));
        for (title, items) in self.above() {
            script.list(title, &self.cut(items));
        }
        for Section { title, rows } in sections(self.policy, self.log, self.survey) {
            let line = |[who, what, on, _]: [String; 4]| format!("{who}: {what} on {on}");
            script.list(&title, &self.cut(rows.into_iter().map(line).collect()));
        }
        for (title, items) in self.below() {
            script.list(title, &self.cut(items));
        }
        if let Some(verdict) = self.verdict_on_change() {
            script.gap();
            script.comment(&verdict);
        }
        if let Some(made) = self.fix() {
            for (dialect, text) in &made.change.commands {
                script.command(*dialect, text);
            }
            script.list(fix::ONLY_AFTER, &made.activation());
        }
        script.finish()
    }

    fn fix(&self) -> Option<&Fix> {
        self.tighter?.as_ref().ok()
    }

    fn cut(&self, items: Vec<String>) -> Vec<String> {
        layout::first_lines(items, MOST_LISTED, self.verbose)
    }

    fn headline(&self) -> (&'static str, String) {
        let (survey, all) = (self.survey, self.survey.grants.len());
        let (idle, grants) = (survey.idle(), layout::count(all, "grant"));
        let found = match idle {
            0 => format!("none of {grants} is shown to be unused"),
            1 => format!("1 of {grants} is not used in this evidence"),
            _ => format!("{idle} of {grants} are not used in this evidence"),
        };
        let hidden = survey.count(|it| matches!(it, Standing::Unobservable(_)));
        match (survey.undecided(), idle) {
            (0, 0) if survey.is_complete() && hidden == 0 => (
                "ALL USED",
                format!("this evidence uses every grant ({all})"),
            ),
            (0, 0) if survey.is_complete() => {
                let shown = all - hidden;
                let summary = format!(
                    "this evidence uses every grant that it could show in use ({shown} of {all})"
                );
                ("ALL USED", summary)
            }
            _ if survey.is_complete() => ("UNUSED", found),
            (0, _) if survey.is_beside_the_point() => (
                "INCOMPLETE",
                "this evidence shows nobody at work who holds a grant".to_owned(),
            ),
            (0, _) => (
                "INCOMPLETE",
                format!("{found}, and the list may not be whole"),
            ),
            (open, _) => ("INCOMPLETE", format!("{found}; undecided: {open}")),
        }
    }

    fn above(&self) -> Vec<List> {
        let coverage = Coverage::of(self.log, self.survey);
        let records = self.log.unread.iter().filter(|it| it.what.may_be_use);
        let records = grouped(records, |it| it.reason())
            .into_iter()
            .map(|(first, all)| {
                let Unread { place, reason } = self.log.listed(first);
                match all.iter().map(|it| it.count).sum() {
                    1 => format!("{place}: {reason}"),
                    count => format!("{count} records from {place} on: {reason}"),
                }
            });
        let pieces = self
            .survey
            .unread
            .iter()
            .map(|it| format!("{}: {}", it.place, it.reason));
        vec![
            ("The evidence", coverage.clauses(self.verbose)),
            ("Not read", pieces.chain(records).collect()),
            (
                "The files deny these uses, so they or the members are not those in force",
                self.denied(),
            ),
        ]
    }

    fn denied(&self) -> Vec<String> {
        let clause = |entry: &&LoggedRequest| {
            let (file, line) = (self.log.file(entry.file), entry.line);
            let what = self.policy.system().describe(&entry.request);
            format!("{} could {what} ({file}:{line})", entry.request.who())
        };
        self.survey.denied.iter().map(clause).collect()
    }

    fn verdict_on_change(&self) -> Option<String> {
        let grants = layout::count(self.survey.count(|it| it == Standing::Unused), "grant");
        Some(match self.tighter? {
            Ok(made) if made.diff.gaps.is_empty() => format!(
                "The policy without {grants}, proven: every use stays allowed, and nobody gains"
            ),
            Ok(_) => format!(
                "The policy without {grants}, not proven: every use stays allowed, but not all was compared"
            ),
            Err(NoFix(why)) => format!("No tighter policy is offered, since {why}"),
        })
    }

    fn below(&self) -> Vec<List> {
        let Some(made) = self.fix() else {
            return Vec::new();
        };
        let mut losses = diff::clauses(&made.diff, self.verbose);
        if losses.is_empty() && made.diff.gaps.is_empty() {
            losses.push("nothing, since other rules decide the same".to_owned());
        }
        vec![
            ("What is lost", losses),
            ("Not compared", gaps::reasons(&made.diff.gaps)),
            ("Beware", made.caveats.clone()),
        ]
    }
}
