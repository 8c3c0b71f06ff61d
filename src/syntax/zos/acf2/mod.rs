//! ACF2 resource rules: as source, as listings, and as the commands that store them.

mod commands;
mod control;
mod entry;
mod reader;
mod session;

use compact_str::CompactString;
use jiff::civil::Date;

pub(crate) use control::Controls;
pub(crate) use entry::{DateOrder, Permission, RuleEntry, Services, Who};
pub(crate) use reader::Reader;

use super::Word;
use super::operands::abbreviates;
use crate::source::Span;

pub(crate) enum Statement {
    Rules(Box<RuleText>),
    Reckey(Box<Reckey>),
    DeleteRules { type_code: CompactString, key: Word },
    Record(Record),
}

/// The text of one rule set.
pub(crate) struct RuleText {
    pub form: Form,
    /// The type is that of the current `SET RESOURCE`, where the text names none.
    pub controls: Controls,
    pub entries: Vec<RuleEntry>,
    /// From a listing's `STORED BY` line.
    pub stored_on: Option<Date>,
    /// False under `NOFORCE`.
    pub replaces: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Form {
    /// Outside any command, as in a library member.
    Member,
    Compiled,
    Listing,
    /// Entries without a `$KEY`.
    Bare,
}

pub(crate) struct Reckey {
    pub type_code: Option<CompactString>,
    pub key: Word,
    pub adds: bool,
    pub line: RuleLine,
}

pub(crate) enum RuleLine {
    Entry(RuleEntry),
    Controls(Controls),
}

/// An `INSERT`, `CHANGE` or `DELETE` of something other than a rule set.
pub(crate) struct Record {
    pub kind: RecordKind,
    pub verb: Verb,
    /// In upper case.
    pub name: CompactString,
    /// Each keyword with the items in its parentheses, all in upper case.
    pub fields: Vec<(CompactString, Vec<CompactString>)>,
    pub span: Span,
}

impl Record {
    /// The items of a keyword, which may be cut to four letters.
    pub fn field(&self, keyword: &str) -> Option<&[CompactString]> {
        let is_keyword = |word: &str| abbreviates(word, keyword, keyword.len().min(4));
        let found = self.fields.iter().rfind(|(word, _)| is_keyword(word));
        found.map(|(_, items)| items.as_slice())
    }

    pub fn value(&self, keyword: &str) -> Option<&CompactString> {
        self.field(keyword)?.first()
    }

    /// Whether the record turns `keyword` on, or off with `NO` before it.
    pub fn flag(&self, keyword: &str) -> Option<bool> {
        let is_keyword = |word: &str| abbreviates(word, keyword, keyword.len().min(5));
        self.fields.iter().rev().find_map(|(word, _)| {
            let off = word.strip_prefix("NO").is_some_and(is_keyword);
            (off || is_keyword(word)).then_some(!off)
        })
    }
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum RecordKind {
    Logonid,
    Role,
    Clasmap,
    Safdef,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Verb {
    Insert,
    Change,
    Delete,
}
