//! Tables and paragraphs that fit 100 columns and survive a paste into a ticket.

use std::borrow::Borrow;
use std::ffi::OsStr;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use comfy_table::{ColumnConstraint, ContentArrangement, Table, presets};

use super::escape;
use crate::model::Decision;
use crate::source::{Sources, Span};

const WIDTH: u16 = 100;
/// The header of a column of places, which wraps last.
pub(super) const RULE: &str = "rule";
pub(crate) const BOLD: Style = Style::new().bold();

/// The two forms of a report for people.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Markup {
    Text,
    Markdown,
}

impl Markup {
    pub fn paragraph(self, text: &str) -> String {
        match self {
            Self::Text => paragraph("", text),
            Self::Markdown => format!("\n{}\n", escape::markdown(text)),
        }
    }

    /// Tables that are laid out as text, which Markdown keeps as they are.
    pub fn tables(self, tables: &str) -> String {
        if self == Self::Text || tables.is_empty() {
            return tables.to_owned();
        }
        let plain = anstream::adapter::strip_str(tables).to_string();
        "\n".to_owned() + &escape::markdown_block("text", plain.trim_start_matches('\n'))
    }

    /// Paragraphs that stand together, apart from what is above them.
    pub fn section(self, paragraphs: &[String]) -> String {
        let gap = self == Self::Text && !paragraphs.is_empty();
        let gap = if gap { "\n" } else { "" };
        gap.to_owned() + &joined(paragraphs.iter().map(|text| self.paragraph(text)), "")
    }

    /// Nothing, if there are no items.
    pub fn list(self, title: &str, items: &[String]) -> String {
        let (heading, line): (_, fn(&String) -> String) = match self {
            _ if items.is_empty() => return String::new(),
            Self::Text => (heading(title), |item| paragraph("  - ", item)),
            Self::Markdown => (format!("\n**{title}**\n\n"), |item| {
                format!("- {}\n", escape::markdown(item))
            }),
        };
        heading + &joined(items.iter().map(line), "")
    }
}

/// A borderless table, indented by two. Cells are escaped here, and long ones wrap.
pub(crate) fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    const WIDEST_UNWRAPPED: u16 = 16;
    let mut table = Table::new();
    table.load_style(presets::NOTHING).force_no_tty();
    table
        .set_width(WIDTH)
        .set_content_arrangement(ContentArrangement::Dynamic);
    if !header.is_empty() {
        table.set_header(header);
    }
    for row in rows {
        table.add_row(row.iter().map(|cell| escape::terminal(cell)));
    }
    let widths = table.column_max_content_widths();
    let places = header.iter().position(|header| *header == RULE);
    for (column, width) in table.column_iter_mut().zip(widths) {
        column.set_padding((2, 0));
        let holds_places = places == Some(column.index) && width <= WIDTH / 2;
        if width <= WIDEST_UNWRAPPED || holds_places {
            column.set_constraint(ColumnConstraint::ContentWidth);
        }
    }
    table.trim_fmt() + "\n"
}

/// A [`table`] with a line of detail below each row, which would not fit in a column.
pub(crate) fn table_with_details(header: &[&str], rows: Vec<(Vec<String>, String)>) -> String {
    // A row may wrap, so a column that is taken out again marks where each starts.
    const MARK: &str = "  -";
    let (cells, details): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    let marked = cells
        .into_iter()
        .map(|row| [vec![MARK.trim().to_owned()], row].concat());
    let laid_out = table(&[&[""], header].concat(), marked);
    let mut details = [String::new()]
        .into_iter()
        .chain(details.iter().map(|it| paragraph("      ", it)));
    let mut text = String::new();
    for line in laid_out.lines() {
        text.extend(line.starts_with(MARK).then(|| details.next()).flatten());
        text += line.get(MARK.len()..).unwrap_or_default();
        text.push('\n');
    }
    text.extend(details);
    text
}

/// Cuts at the blanks that are outside backticks, so that a quoted command can be copied whole.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let are_paired = text.matches('`').count().is_multiple_of(2);
    let mut is_quoted = false;
    text.split(move |c| {
        is_quoted ^= c == '`' && are_paired;
        c == ' ' && !is_quoted
    })
}

/// Escaped text after `lead`, wrapped so that later lines align under its start.
pub(crate) fn paragraph(lead: &str, text: &str) -> String {
    paragraph_within(WIDTH.into(), lead, text)
}

pub(super) fn paragraph_within(width: usize, lead: &str, text: &str) -> String {
    let indent = lead.chars().count();
    let mut wrapped = lead.to_owned();
    let mut column = indent;
    for word in words(&escape::terminal(text)) {
        let length = word.chars().count();
        if column > indent && column + 1 + length > width {
            wrapped.push('\n');
            wrapped.push_str(&" ".repeat(indent));
            column = indent;
        } else if column > indent {
            wrapped.push(' ');
            column += 1;
        }
        wrapped.push_str(word);
        column += length;
    }
    wrapped + "\n"
}

pub(crate) fn heading(text: &str) -> String {
    format!("\n{BOLD}{}{BOLD:#}\n", paragraph("", text).trim_end())
}

/// The first line of an answer: a word in capitals, if there is one, and a summary.
pub(crate) fn answer(word: &str, summary: &str) -> String {
    match (word, escape::terminal(summary)) {
        ("", summary) => format!("{summary}\n"),
        (_, summary) => format!("{BOLD}{word}{BOLD:#}  {summary}\n"),
    }
}

pub(crate) fn joined(parts: impl IntoIterator<Item = impl Borrow<str>>, between: &str) -> String {
    Vec::from_iter(parts).join(between)
}

/// "2 gained, 1 lost", without what there is none of.
pub(crate) fn tally(counts: &[(usize, &str)]) -> String {
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    joined(counts.map(|(count, what)| format!("{count} {what}")), ", ")
}

/// Cuts `items` down to `most`, and says how many that took off, if any.
pub(crate) fn cut<T>(items: &mut Vec<T>, most: usize, verbose: bool) -> Option<usize> {
    (!verbose && items.len() > most).then(|| items.split_off(most).len())
}

/// The first few of `lines`, and a count of the rest.
pub(crate) fn first_lines(mut lines: Vec<String>, most: usize, verbose: bool) -> Vec<String> {
    let hidden = cut(&mut lines, most, verbose);
    lines.extend(hidden.map(more));
    lines
}

/// What stands for the items that [`cut`] took off.
pub(crate) fn more(hidden: usize) -> String {
    format!("{hidden} more; `-v` shows them all")
}

/// "a, b and c". Unless `all` is set, a long list ends in a count.
pub(crate) fn some_of(items: &[String], all: bool) -> String {
    series(items, "and", all)
}

/// As [`some_of`], after a "not".
pub(crate) fn any_of(items: &[String], all: bool) -> String {
    series(items, "or", all)
}

fn series(items: &[String], conjunction: &str, all: bool) -> String {
    const MOST: usize = 5;
    match (items.split_at_checked(MOST), items) {
        (Some((first, more @ [_, _, ..])), _) if !all => {
            format!("{} {conjunction} {} more", first.join(", "), more.len())
        }
        (_, [rest @ .., last]) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

pub(crate) fn decision_style(decision: Decision) -> Style {
    let color = match decision {
        Decision::Allow => AnsiColor::Green,
        Decision::Deny => AnsiColor::Red,
        Decision::Unknown => AnsiColor::Yellow,
    };
    color.on_default().bold()
}

/// A rule's text, cut short if it is very long.
pub(crate) fn rule_text(sources: &Sources, rule: Span) -> String {
    const LONGEST: usize = 200;
    let text = sources.quote(rule);
    match text.char_indices().nth(LONGEST) {
        Some(_) => format!("{text:.LONGEST$} ..."),
        None => text,
    }
}

/// "1 rule", "2 rules".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A clause as a sentence. A first word that is not plain lower case may be a name, and stays.
pub(crate) fn sentence(clause: &str) -> String {
    const OPENERS: &str = "a allowed an denied every everyone forbidden granted group inhibited it never no on profile the too user";
    let end = clause.find([' ', ',', ':']).unwrap_or(clause.len());
    let (first, _) = clause.split_at(end);
    let mut text = clause.to_owned();
    if OPENERS.split(' ').any(|opener| opener == first)
        && let Some(initial) = text.get_mut(..1)
    {
        initial.make_ascii_uppercase();
    }
    if !text.ends_with('.') {
        text.push('.');
    }
    text
}

/// A place without its folders, unless two files of the policy would then look alike.
pub(crate) fn short_place(sources: &Sources, rule: Span) -> String {
    let base = |name: &str| Path::new(name).file_name().map(OsStr::to_owned);
    let place = sources.place(rule);
    let name = base(&place.file);
    let alike = sources.iter().filter(|(_, file)| base(&file.name) == name);
    match (alike.count(), &name) {
        (1, Some(name)) => format!("{}:{}", name.display(), place.line),
        _ => place.to_string(),
    }
}
