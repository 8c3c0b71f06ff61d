use std::borrow::Cow;
use std::ops::Range;

use compact_str::CompactString;
use smallvec::SmallVec;

use super::{FileId, Span, lines, range_in, substring};

/// Text that remembers where each part of it stands in the user's file.
///
/// Joining continuation lines, removing quotes and filling variables each make a new `Mapped` from
/// an old one, so a rule keeps its place through any number of layers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mapped {
    text: CompactString,
    pieces: SmallVec<[Piece; 1]>,
    holes: Vec<Hole>,
}

#[derive(Clone, Copy, Debug)]
struct Piece {
    at: usize,
    origin: Span,
    /// The same bytes as in the file, so that offsets inside it carry over.
    verbatim: bool,
}

/// A part of the text whose value the files do not give. The text there is the expression itself.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) struct Hole {
    pub range: Range<usize>,
    /// The name that `--var` would fill; `None` for such things as a command substitution.
    pub variable: Option<String>,
}

impl Mapped {
    pub fn of_file(file: FileId, text: &str) -> Self {
        let mut mapped = Self::default();
        mapped.push_piece(text, Span::new(file, 0..text.len()), true);
        mapped
    }

    /// Text that stands for `origin` but is not spelt like it.
    pub fn standing_for(text: &str, origin: Span) -> Self {
        let mut mapped = Self::default();
        mapped.push(text, origin);
        mapped
    }

    /// An expression whose value is not known.
    pub fn hole(expression: &str, variable: Option<&str>, origin: Span) -> Self {
        let mut mapped = Self::default();
        mapped.push_hole(expression, variable, origin);
        mapped
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    /// The text, if all of it is known.
    pub fn known(&self) -> Option<&str> {
        self.holes.is_empty().then_some(&self.text)
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// See [`substring`].
    #[inline]
    #[track_caller]
    pub fn substring(&self, range: Range<usize>) -> &str {
        substring(&self.text, range)
    }

    /// Each line with its offset, without its LF but with any CR.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        lines::all(&self.text)
    }

    /// Makes it empty, and keeps its room for the next text.
    pub fn clear(&mut self) {
        self.text.clear();
        self.pieces.clear();
        self.holes.clear();
    }

    /// Appends text that stands for `origin` but is not spelt like it.
    pub fn push(&mut self, text: &str, origin: Span) {
        self.push_piece(text, origin, false);
    }

    /// Appends an expression whose value is not known.
    pub fn push_hole(&mut self, expression: &str, variable: Option<&str>, origin: Span) {
        let range = self.text.len()..self.text.len() + expression.len();
        let variable = variable.map(str::to_owned);
        self.holes.push(Hole { range, variable });
        self.push(expression, origin);
    }

    /// Appends a part of `other`, with its places and holes.
    pub fn push_from(&mut self, other: &Mapped, range: Range<usize>) {
        self.push_holes_from(other, &range);
        let mut at = range.start;
        for index in other.piece_index(at)..other.pieces.len() {
            let next = other.pieces.get(index + 1);
            let end = next.map_or(other.text.len(), |next| next.at).min(range.end);
            let (Some(piece), Some(text)) = (other.pieces.get(index), other.text.get(at..end))
            else {
                break;
            };
            self.push_piece(text, piece.span(at..end), piece.verbatim);
            at = end;
            if at >= range.end {
                break;
            }
        }
    }

    pub fn append(&mut self, other: &Mapped) {
        self.push_from(other, 0..other.text.len());
    }

    /// Appends a part of `other` with its holes, as if all of it stood at `origin`.
    pub fn push_moved(&mut self, other: &Mapped, range: Range<usize>, origin: Span) {
        self.push_holes_from(other, &range);
        self.push(other.substring(range), origin);
    }

    fn push_holes_from(&mut self, other: &Mapped, range: &Range<usize>) {
        let base = self.text.len();
        for hole in other.holes_in(range.clone()) {
            let moved = |at: usize| base + at.clamp(range.start, range.end) - range.start;
            self.holes.push(Hole {
                range: moved(hole.range.start)..moved(hole.range.end),
                variable: hole.variable.clone(),
            });
        }
    }

    /// Says that `--var name` settles each hole that no named variable does.
    pub fn name_holes(&mut self, name: &str) {
        let is_named = |variable: &String| !variable.starts_with(|c: char| c.is_ascii_digit());
        for hole in &mut self.holes {
            if !hole.variable.as_ref().is_some_and(is_named) {
                hole.variable = Some(name.to_owned());
            }
        }
    }

    /// The text with each byte of each hole replaced by `filler`, so that a parser sees no syntax there.
    pub fn with_holes_as(&self, filler: char) -> Cow<'_, str> {
        if self.holes.is_empty() {
            return Cow::Borrowed(&self.text);
        }
        let mut masked = String::with_capacity(self.len());
        for hole in &self.holes {
            masked.push_str(self.substring(masked.len()..hole.range.start));
            masked.extend(std::iter::repeat_n(filler, hole.range.len()));
        }
        masked.push_str(self.substring(masked.len()..self.len()));
        Cow::Owned(masked)
    }

    pub fn slice(&self, range: Range<usize>) -> Mapped {
        let mut part = Mapped::default();
        part.push_from(self, range);
        part
    }

    /// As [`Self::slice`], for a `part` that is borrowed from this text.
    pub fn slice_of(&self, part: &str) -> Mapped {
        self.slice(self.range_of(part))
    }

    /// Where a `part` that is borrowed from this text lies in it.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        range_in(&self.text, part)
    }

    /// The parts between these rising offsets.
    pub fn cut_at(&self, offsets: &[usize]) -> Vec<Mapped> {
        let starts = [0].iter().chain(offsets);
        let ends = offsets.iter().copied().chain([self.text.len()]);
        starts
            .zip(ends)
            .map(|(start, end)| self.slice(*start..end))
            .collect()
    }

    /// Where this part of the text stands in the user's file.
    pub fn span(&self, range: Range<usize>) -> Span {
        if let [only] = self.pieces.as_slice() {
            return only.span(range.start..range.end.max(range.start));
        }
        let last = range.end.saturating_sub(1).max(range.start);
        let index = self.piece_index(range.start);
        let part = |index: usize, part: Range<usize>| {
            let piece = self.pieces.get(index);
            piece.map(|piece| piece.span(part)).unwrap_or_default()
        };
        let first = part(index, range.clone());
        match self.pieces.get(index + 1) {
            Some(next) if next.at <= last => {
                first.to(part(self.piece_index(last), last..range.end))
            }
            _ => first,
        }
    }

    /// As [`Self::span`], for a `part` that is borrowed from this text.
    pub fn span_of(&self, part: &str) -> Span {
        self.span(self.range_of(part))
    }

    pub fn whole_span(&self) -> Span {
        self.span(0..self.text.len())
    }

    /// The holes that overlap `range`. One that ends before it starts has none.
    #[inline]
    pub fn holes_in(&self, range: Range<usize>) -> &[Hole] {
        let first = self
            .holes
            .partition_point(|hole| hole.range.end <= range.start);
        let end = self
            .holes
            .partition_point(|hole| hole.range.start < range.end);
        self.holes.get(first..end).unwrap_or_default()
    }

    pub fn holes(&self) -> &[Hole] {
        &self.holes
    }

    /// About the memory that a copy takes, for the limit on what a script may expand to.
    pub fn footprint(&self) -> usize {
        self.text.len() + 2 * (size_of_val(&*self.pieces) + 2 * size_of_val(&*self.holes))
    }

    fn piece_index(&self, offset: usize) -> usize {
        self.pieces
            .partition_point(|piece| piece.at <= offset)
            .saturating_sub(1)
    }

    fn push_piece(&mut self, text: &str, origin: Span, verbatim: bool) {
        // An empty piece gives an empty text its place, and is replaced by the first real one.
        if self.text.is_empty() {
            self.pieces.clear();
        } else if text.is_empty() {
            return;
        }
        match self.pieces.last_mut() {
            Some(last) if verbatim && last.is_continued_by(origin) => {
                last.origin = last.origin.to(origin);
            }
            _ => self.pieces.push(Piece {
                at: self.text.len(),
                origin,
                verbatim,
            }),
        }
        self.text.push_str(text);
    }
}

impl Piece {
    fn span(&self, range: Range<usize>) -> Span {
        if !self.verbatim {
            return self.origin;
        }
        let whole = self.origin.range();
        let moved = |at: usize| (whole.start + at.saturating_sub(self.at)).min(whole.end);
        Span::new(self.origin.file, moved(range.start)..moved(range.end))
    }

    fn is_continued_by(&self, next: Span) -> bool {
        self.verbatim
            && self.origin.file == next.file
            && self.origin.range().end == next.range().start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_and_holes_survive_two_layers() {
        let file = Mapped::of_file(FileId(0), "ab+\n  cd $G e");
        let mut joined = file.slice(0..2);
        joined.push_from(&file, 6..9);
        joined.push_hole("$G", Some("G"), file.span(9..11));
        joined.push_from(&file, 11..13);
        let inner = joined.slice(1..9);
        assert_eq!(inner.as_str(), "bcd $G e");
        assert_eq!(inner.span(0..3).range(), 1..8);
        assert_eq!(inner.span(7..8).range(), 12..13);
        assert_eq!(inner.holes_in(0..4), []);
        assert_eq!(inner.holes_in(5..8)[0].range, 4..6);
    }
}
