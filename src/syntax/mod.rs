//! One parser for each language: text to statements with spans, and no meaning.

pub(crate) mod ini;
pub(crate) mod language;
pub(crate) mod ldif;
pub(crate) mod lookalike;
pub(crate) mod mq;
pub(crate) mod paste;
pub(crate) mod qpid;
pub(crate) mod recognise;
pub(crate) mod script;
pub(crate) mod sighting;
pub(crate) mod text;
pub(crate) mod zos;

/// The input of every nom parser. On a bare `&str`, nom 8's `recognize` loses text at the end.
pub(crate) type Located<'a> = nom_locate::LocatedSpan<&'a str>;

/// Where a parsed piece lies in the text that the parser was started on.
pub(crate) fn range_of(piece: Located<'_>) -> std::ops::Range<usize> {
    piece.location_offset()..piece.location_offset() + piece.len()
}

/// What a parser has taken, going from `start` to `end`.
fn between(start: Located<'_>, end: Located<'_>) -> std::ops::Range<usize> {
    start.location_offset()..end.location_offset()
}
