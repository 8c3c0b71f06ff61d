//! The keys under `data` in one YAML document.

use std::ops::Range;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle};

use crate::source::limits;

pub(super) struct DataItem {
    pub key: String,
    pub key_at: Range<usize>,
    /// The `kind` of the object that holds it, if that has one.
    pub kind: Option<String>,
    /// `None` for an alias or a collection.
    pub value: Option<Scalar>,
}

pub(super) struct Scalar {
    pub text: String,
    pub is_literal: bool,
    pub range: Range<usize>,
}

/// A mapping or a sequence that has begun.
#[derive(Default)]
struct Open {
    is_mapping: bool,
    /// The key whose value comes next.
    key: Option<(String, Range<usize>)>,
    kind: Option<String>,
    /// The entries of its `data`, which wait for its `kind`.
    entries: Vec<DataItem>,
}

/// The parser counts characters and spans count bytes.
struct Offsets<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    last: (usize, usize, usize),
}

impl Offsets<'_> {
    fn of(&mut self, marker: Marker) -> usize {
        let start = self
            .line_starts
            .get(marker.line().saturating_sub(1))
            .copied()
            .unwrap_or(self.text.len());
        // Going on from the last answer keeps one very long line linear.
        let (line, column, offset) = self.last;
        let (column, offset) = if line == marker.line() && column <= marker.col() {
            (column, offset)
        } else {
            (0, start)
        };
        let mut rest = self.text.get(offset..).unwrap_or_default().char_indices();
        let offset = rest
            .nth(marker.col() - column)
            .map_or(self.text.len(), |(at, _)| offset + at);
        self.last = (marker.line(), marker.col(), offset);
        offset
    }
}

/// The error is an offset and a message.
pub(super) fn read(text: &str) -> Result<Vec<DataItem>, (usize, String)> {
    let after_breaks = text.match_indices('\n').map(|(at, _)| at + 1);
    let mut offsets = Offsets {
        text,
        line_starts: std::iter::once(0).chain(after_breaks).collect(),
        last: (0, 0, 0),
    };
    let (mut open, mut entries) = (Vec::<Open>::new(), Vec::new());
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            (
                offsets.of(*error.marker()),
                format!("this is not valid YAML: {}", error.info()),
            )
        })?;
        let value = match event {
            Event::MappingStart(..) | Event::SequenceStart(..) if open.len() >= limits::NESTING => {
                return Err((offsets.of(span.start), limits::NESTED_TOO_DEEP.to_owned()));
            }
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                open.push(Open {
                    is_mapping: matches!(event, Event::MappingStart(..)),
                    ..Open::default()
                });
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => {
                let closed = open.pop().unwrap_or_default();
                entries.extend(closed.entries.into_iter().map(|entry| DataItem {
                    kind: closed.kind.clone(),
                    ..entry
                }));
                None
            }
            Event::Scalar(text, style, ..) => {
                let range = offsets.of(span.start)..offsets.of(span.end);
                Some(Scalar {
                    text: text.into_owned(),
                    is_literal: style == ScalarStyle::Literal,
                    range,
                })
            }
            Event::Alias(_) => None,
            _ => continue,
        };
        let Some((mapping, outer)) = open.split_last_mut().filter(|(last, _)| last.is_mapping)
        else {
            continue;
        };
        let Some((key, key_at)) = mapping.key.take() else {
            mapping.key = Some(value.map(|key| (key.text, key.range)).unwrap_or_default());
            continue;
        };
        let is_data = |object: &&mut Open| {
            object.key.as_ref().is_some_and(|(key, _)| {
                ["data", "stringData", "binaryData"].contains(&key.as_str())
            })
        };
        match outer.last_mut().filter(is_data) {
            Some(object) => {
                let is_text = object
                    .key
                    .as_ref()
                    .is_some_and(|(key, _)| key != "binaryData");
                object.entries.push(DataItem {
                    key,
                    key_at,
                    kind: None,
                    value: value.filter(|_| is_text),
                });
            }
            None if key == "kind" => mapping.kind = value.map(|kind| kind.text),
            None => {}
        }
    }
    Ok(entries)
}
