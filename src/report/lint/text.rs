//! Findings in the style of rustc.

use annotate_snippets::Level;

use crate::lint::{Report, Reported, Severity};
use crate::report::diagnostic::{self, Annotated};
use crate::report::layout::{self, BOLD};

pub(crate) fn finding(report: &Report, found: &Reported) -> String {
    let annotated = Annotated {
        level: match found.severity {
            Severity::Note => Level::NOTE,
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        },
        code: Some(found.rule.name),
        message: &found.finding.message,
        span: found.finding.span,
        labels: super::labels(found),
        footers: super::footers(found),
    };
    diagnostic::render(&report.sources, annotated)
}

pub(crate) fn summary(report: &Report) -> String {
    let mut counts = Vec::new();
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        let findings = report.findings.iter();
        let count = findings.filter(|found| found.severity == severity).count();
        counts.extend((count > 0).then(|| layout::count(count, &severity.to_string())));
    }
    let found = match counts.join(", ") {
        none if none.is_empty() => "no findings".to_owned(),
        counts => counts,
    };
    let read = layout::count(report.files_read, "file");
    let mut line = format!(
        "{BOLD}{found}{BOLD:#}; read {read}, skipped {}",
        report.files_skipped
    );
    for (count, what) in [
        (report.ignored, "ignored by a comment"),
        (report.in_baseline, "in the baseline"),
        (
            report.mended,
            "in the baseline but no longer found (`--write-baseline` drops them)",
        ),
    ] {
        if count > 0 {
            line += &format!("; {count} {what}");
        }
    }
    line + "\n"
}
