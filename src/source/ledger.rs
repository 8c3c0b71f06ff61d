//! Accounts for every byte of a policy: it is in a statement, known to be harmless, or unread.
//!
//! Readers say only what they have dealt with. So text that a reader forgets is unread, never absent.

use std::ops::Range;

use super::{Diagnostic, Diagnostics, FileId, Kind, Sources, Span, substring};

/// Reports as unread all text that nothing in `diagnostics` accounts for.
pub(crate) fn close(sources: &Sources, diagnostics: &mut Diagnostics) {
    let unread = (diagnostics.list.iter())
        .filter(|found| matches!(found.kind, Kind::Unread(_)))
        .map(|found| found.span);
    let mut accounted = diagnostics.harmless.clone();
    accounted.extend(diagnostics.statements.iter().copied().chain(unread));
    accounted.sort();
    // A reader may stop at what it does not support. No verdict comes from such a file anyway.
    let given_up: Vec<FileId> = (diagnostics.list.iter())
        .filter(|found| found.kind == Kind::Unsupported)
        .map(|found| found.span.file)
        .collect();
    for (id, file) in sources.iter().filter(|(id, _)| !given_up.contains(id)) {
        let start = accounted.partition_point(|span| span.file < id);
        let spans = accounted.iter().skip(start);
        let ranges = spans.take_while(|span| span.file == id);
        for range in gaps(&file.text, ranges.map(|span| span.range())) {
            let found = Diagnostic::unread(Span::new(id, range), "this text was not read");
            diagnostics.push(found.help("remove it, or make it a comment, if it is no rule"));
        }
    }
}

/// The parts of `text` outside these ranges, which rise by their start, without blanks at either end.
fn gaps(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let trimmed = |part: Range<usize>| {
        let rest = substring(text, part.clone()).trim_start();
        let start = part.end - rest.len();
        (!rest.is_empty()).then(|| start..start + rest.trim_end().len())
    };
    let parts = outside(0..text.len(), ranges);
    parts.into_iter().filter_map(trimmed).collect()
}

/// The parts of `whole` outside these ranges, which rise by their start.
pub(crate) fn outside(
    whole: Range<usize>,
    ranges: impl IntoIterator<Item = Range<usize>>,
) -> Vec<Range<usize>> {
    let (mut parts, mut done) = (Vec::new(), whole.start);
    for range in ranges
        .into_iter()
        .chain(std::iter::once(whole.end..whole.end))
    {
        let part = done..range.start.min(whole.end);
        parts.extend((!part.is_empty()).then_some(part));
        done = done.max(range.end);
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_text_outside_every_range_is_a_gap() {
        let text = "one two\n three \nfour five";
        assert_eq!(
            gaps(text, [0..7, 4..5, 16..20].into_iter()),
            [9..14, 21..25]
        );
        assert!(gaps(text, [0..3, 4..25].into_iter()).is_empty());
    }
}
