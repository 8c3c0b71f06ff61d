//! The answers of `who-can` and `what-can` for all queue managers of an estate.

use super::what_can::WhatCan;
use super::who_can::{self, WhoCan};
use super::{Grants, GrantsJson, Kind, Line, Row};
use crate::analysis::grouped;
use crate::report::across::{self, Across};
use crate::report::{gaps, layout};

impl Across<'_, Grants<'_>> {
    pub fn is_complete(&self) -> bool {
        self.is_whole() && self.answers.iter().all(|(_, it)| it.gaps.is_empty())
    }

    pub fn gaps(&self, verbose: bool) -> Vec<String> {
        let mut all = self.missing(verbose);
        all.extend(self.each(|grants| gaps::reasons(grants.gaps), verbose));
        all
    }

    pub fn later(&self, verbose: bool) -> Vec<String> {
        self.each(|grants| grants.later.lines(verbose), verbose)
    }

    pub fn json(&self) -> GrantsJson<'_> {
        let mut all = GrantsJson {
            grants: Vec::new(),
            complete: self.is_complete(),
            gaps: self.gaps(true),
            later: Vec::new(),
        };
        for (member, grants) in &self.answers {
            let own = grants.json_of(Some(&member.name));
            all.grants.extend(own.grants);
            all.later.extend(own.later);
        }
        all
    }

    pub fn csv(&self, output: impl std::io::Write) -> csv::Result<()> {
        let mut writer = csv::Writer::from_writer(output);
        writer.write_record(["qmgr"].into_iter().chain(super::COLUMNS.split(',')))?;
        for (member, grants) in &self.answers {
            grants.write_rows(Some(&member.name), &mut writer)?;
        }
        Ok(writer.flush()?)
    }

    /// One row for the lines that differ only in their queue manager and the place of their rule.
    fn folded<'l>(
        &self,
        lines: impl IntoIterator<Item = &'l (&'l str, Line)>,
        verbose: bool,
    ) -> Vec<Vec<String>> {
        let alike = grouped(lines, |(_, line)| {
            (&line.cells, verbose.then_some(&line.by))
        });
        Vec::from_iter(alike.iter().map(|((_, first), same)| {
            let names = self.names(same.iter().map(|(name, _)| *name), verbose);
            let by = match same.iter().all(|(_, line)| line.by == first.by) {
                true => first.by.clone(),
                false => format!("{}, ...", first.by),
            };
            first.cells.iter().cloned().chain([names, by]).collect()
        }))
    }

    fn ending(&self, title: &str, verbose: bool) -> String {
        across::list("On later days", self.later(verbose), verbose)
            + &across::list(title, self.gaps(verbose), verbose)
    }

    /// The queue managers with such a row. What unread text could undo counts only if `even_unsure`.
    fn having(&self, counts: impl Fn(&Row<'_>) -> bool, even_unsure: bool) -> Vec<&str> {
        let has = |it: &Grants<'_>| {
            (even_unsure || !it.gaps.is_undermined()) && it.rows.iter().any(&counts)
        };
        let found = self.answers.iter().filter(|(_, grants)| has(grants));
        found.map(|(member, _)| member.name.as_str()).collect()
    }

    /// The first line. It is not certain if it rests on rows that unread text could undo.
    fn headline(&self, word: &str, claim: &str) -> String {
        let is_unsure = self.answers.iter().any(|(_, it)| it.gaps.is_undermined());
        match is_unsure && word != "BROKEN" {
            true => layout::answer("UNDECIDED", &format!("by what was read, {claim}")),
            false => layout::answer(word, claim),
        }
    }
}

impl<'e> Across<'e, WhoCan<'_>> {
    pub fn text(&self, verbose: bool) -> String {
        let grants = self.map(|_, report| report.grants());
        let mut lines = Vec::new();
        for (member, report) in &self.answers {
            for (subject, family) in report.families(verbose) {
                let name = member.name.as_str();
                lines.extend(family.into_iter().map(|it| (subject.clone(), (name, it))));
            }
        }
        let mut families = grouped(&lines, |(subject, _)| subject);
        // No cut may hide who breaks `--only`.
        families.sort_by_key(|(_, family)| !family.iter().any(|(_, (_, it))| it.is_stranger));
        let rows = families.into_iter().flat_map(|(_, mut family)| {
            family.sort_by_key(|(_, (_, line))| line.member.as_ref());
            grants.folded(family.into_iter().map(|(_, line)| line), verbose)
        });
        self.first_line(&grants, verbose)
            + &super::table(&["who", "may", "on", "qmgr", "by"], rows.collect(), verbose)
            + &grants.ending("There may be others", verbose)
    }

    fn first_line(&self, grants: &Across<'e, Grants<'_>>, verbose: bool) -> String {
        let Some((_, first)) = self.answers.first() else {
            return String::new();
        };
        let (question, total) = (first.found.questions.join(" or "), self.total());
        let rows = |even_unsure: bool| {
            let all = grants.answers.iter().map(|(_, grants)| grants);
            let all = all.filter(move |it| even_unsure || !it.gaps.is_undermined());
            Vec::from_iter(all.flat_map(|grants| &grants.rows))
        };
        for (even_unsure, word) in [(false, "BROKEN"), (true, "")] {
            let places = grants.having(|row| row.is_stranger(), even_unsure);
            if !places.is_empty() {
                let others = who_can::subjects(&rows(even_unsure), &|row| row.is_stranger());
                let (others, count) = (layout::some_of(&others, verbose), places.len());
                let claim = format!("{others} may also {question}, on {count} of {total}");
                return grants.headline(word, &claim);
            }
        }
        let (rows, is_complete) = (rows(true), grants.is_complete());
        if is_complete && self.answers.iter().any(|(_, it)| it.has_only) {
            let claim = format!("nobody else may {question}, on any of {total}");
            return grants.headline("HOLDS", &claim);
        }
        let for_all = grants.having(|row| row.kind == Kind::Everyone, true).len();
        let places = match (rows.len(), for_all) {
            (0, _) => "any".to_owned(),
            (_, 0) => "one or more".to_owned(),
            _ => for_all.to_string(),
        };
        let who = who_can::summary(&rows, is_complete);
        let word = if is_complete { "" } else { "INCOMPLETE" };
        grants.headline(
            word,
            &format!("{who} may {question}, on {places} of {total}"),
        )
    }
}

impl Across<'_, WhatCan<'_>> {
    pub fn text(&self, verbose: bool) -> String {
        let Some((_, first)) = self.answers.first() else {
            return String::new();
        };
        let grants = self.map(|_, report| report.grants());
        let lines = Vec::from_iter(self.answers.iter().flat_map(|(member, report)| {
            let lines = report.lines(&[], verbose).into_iter();
            lines.map(|line| (member.name.as_str(), line))
        }));
        let (who, total, is_complete) = (first.asker.who(), self.total(), grants.is_complete());
        let claim = match grants.having(|_| true, true).len() {
            0 if is_complete => format!("{who} may do nothing on any of {total}"),
            0 => format!("{who} may do nothing that the files settle, on any of {total}"),
            count => format!("{who} has access on {count} of {total}"),
        };
        let rows = grants.folded(&lines, verbose);
        grants.headline(if is_complete { "" } else { "INCOMPLETE" }, &claim)
            + &super::table(&["on", "may", "qmgr", "by"], rows, verbose)
            + &grants.ending("There may be more", verbose)
    }
}
