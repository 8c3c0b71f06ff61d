//! The answers of `who-can` and `what-can`. For scripts and spreadsheets, both are a list of grants.

mod estate;
mod outlook;
pub(crate) mod what_can;
pub(crate) mod who_can;

use serde::Serialize;

use self::outlook::{Later, TurnJson};
use super::across::Named;
use super::scope::{self, ExtentJson};
use super::{command, escape, gaps, layout};
use crate::analysis::{Gaps, Grant};
use crate::model::{Approach, Via};
use crate::source::{Place, Sources};

/// Past these, the rest wait for `-v`.
const MOST_ROWS: usize = 40;
const COLUMNS: &str =
    "subject,kind,through,action,type,name,conditions,except,alias,rule,statement,witness";

/// A row of a table for people.
struct Line {
    cells: Vec<String>,
    /// The last cell: the rule, or the reason.
    by: String,
    /// The person, if the row stands below that of a group.
    member: Option<String>,
    is_stranger: bool,
}

impl Line {
    fn into_cells(mut self) -> Vec<String> {
        self.cells.push(self.by);
        self.cells
    }
}

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
enum Kind {
    User,
    Group,
    Everyone,
    Pattern,
}

impl Kind {
    fn word(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Group => "group",
            Self::Everyone => "everyone",
            Self::Pattern => "pattern",
        }
    }
}

struct Row<'a> {
    subject: String,
    kind: Kind,
    through: Option<&'a str>,
    approach: Option<&'a Approach>,
    /// Whether `--only` permits it, if that was given.
    permitted: Option<bool>,
    grant: &'a Grant,
}

impl Row<'_> {
    fn other_name(&self) -> Option<&str> {
        self.approach.map(|approach| approach.name.as_str())
    }
}

/// For scripts, and for people.
fn via_words(via: Via) -> (&'static str, &'static str) {
    match via {
        Via::Alias => ("alias", " (an alias)"),
        Via::Stream => ("stream", " (streamed there)"),
        Via::Subscription => ("subscription", " (a subscription delivers there)"),
        Via::Copy => ("copy", " (gets a copy)"),
        Via::Ancestor => ("ancestor", " (at or above it)"),
    }
}

pub(crate) struct Grants<'a> {
    sources: &'a Sources,
    rows: Vec<Row<'a>>,
    pub gaps: &'a Gaps,
    pub later: Later<'a>,
}

#[derive(Serialize)]
pub(crate) struct GrantsJson<'a> {
    grants: Vec<Named<'a, GrantJson<'a>>>,
    complete: bool,
    gaps: Vec<String>,
    later: Vec<Named<'a, TurnJson<'a>>>,
}

#[derive(Serialize)]
struct GrantJson<'a> {
    subject: &'a str,
    kind: &'a str,
    through: Option<&'a str>,
    alias: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    via: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    permitted: Option<bool>,
    rule: Option<Place>,
    reason: Option<&'a str>,
    #[serde(flatten)]
    extent: ExtentJson<'a>,
}

impl Grants<'_> {
    pub fn json(&self) -> GrantsJson<'_> {
        self.json_of(None)
    }

    fn json_of<'a>(&'a self, qmgr: Option<&'a str>) -> GrantsJson<'a> {
        let later = self.later.json().into_iter();
        let grants = self.rows.iter().map(|row| GrantJson {
            subject: &row.subject,
            kind: row.kind.word(),
            through: row.through,
            alias: row.other_name(),
            via: row.approach.map(|approach| via_words(approach.via).0),
            permitted: row.permitted,
            rule: row.grant.rule.map(|rule| self.sources.place(rule)),
            reason: row.grant.reason.as_deref(),
            extent: (&row.grant.extent).into(),
        });
        GrantsJson {
            grants: grants.map(|item| Named { qmgr, item }).collect(),
            complete: self.gaps.is_empty(),
            gaps: gaps::reasons(self.gaps),
            later: later.map(|item| Named { qmgr, item }).collect(),
        }
    }

    pub fn csv(&self, output: impl std::io::Write) -> csv::Result<()> {
        let mut writer = csv::Writer::from_writer(output);
        writer.write_record(COLUMNS.split(','))?;
        self.write_rows(None, &mut writer)?;
        Ok(writer.flush()?)
    }

    fn write_rows(
        &self,
        qmgr: Option<&str>,
        writer: &mut csv::Writer<impl std::io::Write>,
    ) -> csv::Result<()> {
        for row in &self.rows {
            let extent = &row.grant.extent;
            let (place, statement) = match row.grant.rule {
                Some(rule) => (
                    self.sources.place(rule).to_string(),
                    self.sources.quote(rule),
                ),
                None => (String::new(), row.grant.reason.clone().unwrap_or_default()),
            };
            let cells: [&str; 12] = [
                &row.subject,
                row.kind.word(),
                row.through.unwrap_or_default(),
                &extent.witness.action,
                &extent.witness.object_type,
                &scope::name(&extent.scope.within).unwrap_or("(any)".to_owned()),
                &scope::conditions(&extent.scope).join(" "),
                &scope::exceptions(extent).join("; "),
                row.other_name().unwrap_or_default(),
                &place,
                &statement,
                &format!("check {}", command::request(&extent.witness)),
            ];
            writer.write_record(qmgr.into_iter().chain(cells).map(escape::spreadsheet))?;
        }
        Ok(())
    }
}

/// The first line of an answer. What was found is not certain if unread text could change it.
fn headline(gaps: &Gaps, word: &str, claim: &str) -> String {
    match gaps.is_undermined() {
        true => layout::answer("UNDECIDED", &format!("by what was read, {claim}")),
        false => layout::answer(word, claim),
    }
}

/// The place of a grant's rule, with its text only on request, so that a row is one line.
fn source(sources: &Sources, grant: &Grant, verbose: bool) -> String {
    match grant.rule {
        Some(rule) if verbose => scope::rule(sources, rule),
        Some(rule) => layout::short_place(sources, rule),
        None => grant.reason.clone().unwrap_or_default(),
    }
}

fn table(header: &[&str], mut rows: Vec<Vec<String>>, verbose: bool) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let hidden = layout::cut(&mut rows, MOST_ROWS, verbose);
    let mut text = format!("\n{}", layout::table(header, rows));
    if let Some(hidden) = hidden {
        text += &format!("  {hidden} more; `-v` and `--format csv` show them all\n");
    }
    text
}
