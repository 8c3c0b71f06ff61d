use std::ops::Range;

/// A file's position among the [`Sources`](super::Sources) of one policy.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) struct FileId(pub u32);

/// A run of bytes in the user's own file. The limit on file size keeps offsets within 32 bits.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) struct Span {
    pub file: FileId,
    start: u32,
    end: u32,
}

impl Span {
    #[inline]
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        let narrow = |offset: usize| u32::try_from(offset).unwrap_or(u32::MAX);
        Self {
            file,
            start: narrow(range.start),
            end: narrow(range.end.max(range.start)),
        }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of `self` to the end of `last`, if that lies further on in the same file.
    pub fn to(self, last: Span) -> Span {
        if self.file == last.file && last.end > self.end {
            Span {
                end: last.end,
                ..self
            }
        } else {
            self
        }
    }

    /// The empty span right after this one.
    pub fn end(self) -> Span {
        Span {
            start: self.end,
            ..self
        }
    }

    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }
}
