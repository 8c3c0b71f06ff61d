//! The statement that a finding is in, among those that the readers recorded.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::source::{FileId, SourceFile, Span};

#[derive(Debug, Default)]
pub(super) struct Statements {
    /// Each file's, by their starts and the outer first.
    by_file: BTreeMap<FileId, Vec<Recorded>>,
}

#[derive(Debug)]
struct Recorded {
    range: Range<usize>,
    /// The furthest end of this statement and all before it, so that a search back can stop.
    furthest: usize,
}

impl Statements {
    /// Adds those of one policy. Another may read other parts of a file, for its own queue manager.
    pub fn add(&mut self, spans: impl Iterator<Item = Span>) {
        let mut added: BTreeMap<FileId, Vec<Range<usize>>> = BTreeMap::new();
        for span in spans {
            added.entry(span.file).or_default().push(span.range());
        }
        for (file, mut ranges) in added {
            let recorded = self.by_file.entry(file).or_default();
            ranges.extend(recorded.drain(..).map(|known| known.range));
            ranges.sort_by_key(|range| (range.start, std::cmp::Reverse(range.end)));
            ranges.dedup();
            let mut furthest = 0;
            for range in ranges {
                furthest = range.end.max(furthest);
                recorded.push(Recorded { range, furthest });
            }
        }
    }

    /// The whole lines of `span`, and of the statements that it starts and ends in.
    pub fn lines_around(&self, file: &SourceFile, span: Span) -> Range<usize> {
        let Range { start, end } = span.range();
        let statement = |at: usize| self.at(span.file, at, file.lines_around(at..at).end);
        let first = statement(start).map_or(start, |first| first.start.min(start));
        let last = statement(end.saturating_sub(1).max(start));
        file.lines_around(first..last.map_or(end, |last| last.end.max(end)))
    }

    /// The innermost statement at `offset`, or else the next on its line, as after mail quoting.
    fn at(&self, file: FileId, offset: usize, line_end: usize) -> Option<&Range<usize>> {
        let all = self.by_file.get(&file)?;
        let (begun, later) = all.split_at(all.partition_point(|next| next.range.start <= offset));
        let reaching = begun
            .iter()
            .rev()
            .take_while(|earlier| earlier.furthest > offset);
        let on_line = later.first().filter(|next| next.range.start < line_end);
        let mut ranges = reaching.chain(on_line).map(|statement| &statement.range);
        ranges.find(|range| range.end > offset)
    }
}
