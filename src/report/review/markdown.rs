//! `audit --format markdown`.

use super::facts::Review;
use super::sections;
use super::summary::{ATTESTATION, COUNTED, SIGNATURE, Summary};
use super::table::{Cell, Table};
use crate::report::escape::markdown;
use crate::report::layout::joined;

pub(crate) fn document(review: &Review) -> String {
    let summary = Summary::of(review);
    let (title, verdict) = (markdown(&summary.title), summary.verdict);
    let mut text = format!("# {title}\n\n**{verdict}.** {}\n\n", summary.meaning);
    for (key, value) in &summary.scope {
        text += &format!("- {key}: {}\n", markdown(value));
    }
    text += &header(&["What", "How many"]);
    for count in &summary.counts {
        text += &line([count.label.to_owned(), count.number.to_string()]);
    }
    text += &format!("\n{COUNTED}\n\n{ATTESTATION}\n{}", header(&SIGNATURE));
    text += &line(SIGNATURE.map(|_| " ".to_owned()));
    for section in sections::all(review) {
        text += &format!("\n## {}\n", section.title);
        let if_empty = section.tables.is_empty().then_some(&section.if_empty);
        for paragraph in section.paragraphs.iter().chain(if_empty) {
            text += &format!("\n{paragraph}\n");
        }
        text.extend(section.tables.iter().map(table));
    }
    text
}

fn line(cells: impl IntoIterator<Item = String>) -> String {
    format!("| {} |\n", joined(cells, " | "))
}

fn header(titles: &[&str]) -> String {
    format!(
        "\n| {} |\n|{}\n",
        titles.join(" | "),
        "---|".repeat(titles.len())
    )
}

fn table(table: &Table) -> String {
    let mut text = String::new();
    for (mark, words) in [("### ", &table.title), ("", &table.note)] {
        if !words.is_empty() {
            text += &format!("\n{mark}{}\n", markdown(words));
        }
    }
    let cell = |cell: &Cell| {
        let lines = [&cell.text].into_iter().chain(&cell.lines);
        joined(
            lines
                .filter(|line| !line.is_empty())
                .map(|line| markdown(line)),
            "<br>",
        )
    };
    text += &header(&table.header);
    text.extend(
        table
            .rows
            .iter()
            .map(|row| line(row.cells.iter().map(cell))),
    );
    text
}
