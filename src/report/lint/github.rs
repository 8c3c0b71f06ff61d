//! Workflow commands, which GitHub Actions shows as annotations.

use std::path::Path;

use super::Position;
use crate::lint::{Report, Severity, paths};
use crate::report::escape;

pub(crate) fn annotations(report: &Report) -> String {
    let mut text = String::new();
    for found in &report.findings {
        let level = match found.severity {
            Severity::Note => "notice",
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        let at = Position::of(&report.sources, found.finding.span);
        // GitHub takes columns only within one line.
        let end = match at.end_line == at.line {
            true => format!("col={},endColumn={}", at.column, at.end_column),
            false => format!("endLine={}", at.end_line),
        };
        let file = property(&paths::relative(Path::new("."), Path::new(at.file)));
        let message = data(&super::plain_text(report, found));
        let (line, rule) = (at.line, found.rule.name);
        text += &format!("::{level} file={file},line={line},{end},title={rule}::{message}\n");
    }
    text
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&escape::terminal(text))
        .replace(':', "%3A")
        .replace(',', "%2C")
}
