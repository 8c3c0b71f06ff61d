use super::{Grants, Kind, Later, Line, Row};
use crate::analysis::{Holder, Holders, Subject, grouped};
use crate::report::layout::{self, Markup};
use crate::report::{gaps, scope};
use crate::source::Sources;

pub(crate) struct WhoCan<'a> {
    pub sources: &'a Sources,
    pub found: &'a Holders,
    /// For each holder, whether `--only` permits it. Empty without that flag.
    pub permitted: &'a [bool],
    pub has_only: bool,
}

impl<'a> WhoCan<'a> {
    pub fn grants(&self) -> Grants<'a> {
        let row = |(at, holder): (usize, &'a Holder)| {
            let (subject, kind) = match &holder.subject {
                Subject::Everyone => ("everyone".to_owned(), Kind::Everyone),
                Subject::Group(name) => (name.to_string(), Kind::Group),
                Subject::Matching(masks) => (masks.join(" and "), Kind::Pattern),
                Subject::User(name) => (name.to_string(), Kind::User),
            };
            Row {
                subject,
                kind,
                through: holder.through.as_deref(),
                approach: holder.approach.as_ref(),
                permitted: self.permitted.get(at).copied(),
                grant: &holder.grant,
            }
        };
        Grants {
            sources: self.sources,
            rows: self.found.holders.iter().enumerate().map(row).collect(),
            gaps: &self.found.gaps,
            later: self.later(),
        }
    }

    fn later(&self) -> Later<'a> {
        Later {
            sources: self.sources,
            outlook: &self.found.outlook,
            asker: None,
        }
    }

    /// The lines of each subject.
    pub(super) fn families(&self, verbose: bool) -> Vec<((String, Kind), Vec<Line>)> {
        let all = self.grants().rows;
        let key = |row: &Row<'_>| (row.subject.clone(), row.grant.rule);
        let shown = scope::folded(&all, |row| &row.grant.extent, key);
        let head = |row: &&Row<'_>| match row.through {
            Some(group) => (group.to_owned(), Kind::Group),
            None => (row.subject.clone(), row.kind),
        };
        let families = grouped(shown, head).into_iter();
        Vec::from_iter(
            families.map(|(first, family)| (head(&first), self.family(&family, verbose))),
        )
    }

    pub fn text(&self, verbose: bool) -> String {
        let lines = self.families(verbose).into_iter().flat_map(|(_, it)| it);
        let rows = lines.map(Line::into_cells);
        self.headline(&Vec::from_iter(&self.grants().rows), verbose)
            + &super::table(&["who", "may", "on", "by"], rows.collect(), verbose)
            + &self.later().text(verbose)
            + &Markup::Text.list("There may be others", &gaps::reasons(&self.found.gaps))
    }

    /// The rows of one subject. A group's members follow it, in one row each if they have all that it has.
    fn family(&self, rows: &[&Row<'_>], verbose: bool) -> Vec<Line> {
        let objects = |row: &Row<'_>| {
            let via = row
                .approach
                .map(|approach| super::via_words(approach.via).1);
            scope::objects(&row.grant.extent, verbose) + via.unwrap_or_default()
        };
        let who = |row: &Row<'_>| {
            let mark = if row.is_stranger() { "! " } else { "" };
            match (row.through, scope::subject(&row.grant.extent.scope.within)) {
                (Some(_), _) => format!("  {mark}{}", row.subject),
                (None, subject) => format!("{mark}{}", subject.unwrap_or(row.subject.clone())),
            }
        };
        let line = |row: &Row<'_>, may, on, by| Line {
            cells: vec![who(row), may, on],
            by,
            member: row.through.map(|_| row.subject.clone()),
            is_stranger: row.is_stranger(),
        };
        let in_full = |rows: &[&Row<'_>]| {
            let alike = grouped(rows, |row| (objects(row), row.grant.rule));
            Vec::from_iter(alike.iter().map(|(first, same)| {
                let actions = scope::actions(same.iter().map(|row| &row.grant.extent));
                let source = super::source(self.sources, first.grant, verbose);
                line(first, actions, objects(first), source)
            }))
        };
        let (mut members, direct): (Vec<&Row<'_>>, Vec<_>) =
            rows.iter().partition(|row| row.through.is_some());
        members.sort_by_key(|row| &row.subject);
        let extent_of_rights = |rows: &[&Row<'_>]| {
            let exceptions = rows.iter().flat_map(|row| &row.grant.extent.scope.except);
            let general = exceptions.filter(|exception| scope::subject(exception).is_none());
            (rows.len(), general.count())
        };
        let (mut cells, of_group) = (in_full(&direct), extent_of_rights(&direct));
        for (first, rows) in grouped(members, |row| &row.subject) {
            match extent_of_rights(&rows) == of_group {
                true => cells.push(line(
                    first,
                    String::new(),
                    "as the group".to_owned(),
                    String::new(),
                )),
                false => cells.extend(in_full(&rows)),
            }
        }
        cells
    }

    fn headline(&self, rows: &[&Row<'_>], verbose: bool) -> String {
        let is_complete = self.found.gaps.is_empty();
        let who = summary(rows, is_complete);
        let others = subjects(rows, &|row| row.is_stranger());
        let (word, claim) = match (others.is_empty(), is_complete, self.permitted.is_empty()) {
            (false, ..) => ("BROKEN", layout::some_of(&others, verbose) + " may also"),
            (true, false, _) => ("INCOMPLETE", who + " may"),
            (true, true, false) => ("HOLDS", "nobody else may".to_owned()),
            (true, true, true) => ("", who + " may"),
        };
        let question = self.found.questions.join(" or ");
        let claim = format!("{claim} {question}{}", self.later().caveat());
        super::headline(&self.found.gaps, word, &claim)
    }
}

/// Those of the rows that count, each once.
pub(super) fn subjects(rows: &[&Row<'_>], counts: &dyn Fn(&Row<'_>) -> bool) -> Vec<String> {
    let rows = rows.iter().filter(|row| counts(row));
    let alike = grouped(rows, |row| (&row.subject, row.kind));
    Vec::from_iter(alike.iter().map(|(row, _)| match row.kind {
        Kind::Group => format!("group {}", row.subject),
        _ => row.subject.clone(),
    }))
}

/// "2 groups and 5 users", to stand before "may".
pub(super) fn summary(rows: &[&Row<'_>], is_complete: bool) -> String {
    let counts = [Kind::Group, Kind::Pattern, Kind::User]
        .into_iter()
        .filter_map(|kind| {
            let number = subjects(rows, &|row| row.kind == kind).len();
            (number > 0).then(|| layout::count(number, kind.word()))
        });
    let for_all = || rows.iter().filter(|row| row.kind == Kind::Everyone);
    match rows {
        [] if is_complete => "nobody".to_owned(),
        [] => "nobody that the files settle".to_owned(),
        _ if for_all().any(|row| row.grant.extent.scope.is_plain()) => "everyone".to_owned(),
        _ if for_all().next().is_some() => "everyone, within the limits below,".to_owned(),
        _ => layout::some_of(&counts.collect::<Vec<_>>(), true),
    }
}

impl Row<'_> {
    /// Whether `--only` was given, and does not permit it.
    pub(super) fn is_stranger(&self) -> bool {
        self.permitted == Some(false)
    }
}
