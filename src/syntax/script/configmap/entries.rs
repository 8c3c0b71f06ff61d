//! The keys under `data` in one YAML document.

use std::ops::Range;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle};

use crate::source::{limits, substring};

const SECTIONS: [&str; 3] = ["data", "stringData", "binaryData"];

pub(super) struct DataItem {
    pub key: String,
    pub key_at: Range<usize>,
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

/// An offset and a message.
type Fault = (usize, String);

/// The parser counts characters and spans count bytes.
struct Offsets<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    last: (usize, usize, usize),
}

impl Offsets<'_> {
    fn of(&mut self, marker: Marker) -> usize {
        let start = self.line_starts.get(marker.line().saturating_sub(1));
        // Going on from the last answer keeps one very long line linear.
        let (line, mut column, mut offset) = self.last;
        if line != marker.line() || column > marker.col() {
            (column, offset) = (0, start.copied().unwrap_or(self.text.len()));
        }
        let mut rest = substring(self.text, offset..).char_indices();
        let found = rest.nth(marker.col() - column);
        let offset = found.map_or(self.text.len(), |(at, _)| offset + at);
        self.last = (marker.line(), marker.col(), offset);
        offset
    }
}

/// Each with the `kind` of the object that holds it.
pub(super) fn read(text: &str) -> Result<Vec<(Option<String>, DataItem)>, Fault> {
    let after_breaks = text.match_indices('\n').map(|(at, _)| at + 1);
    let mut offsets = Offsets {
        text,
        line_starts: std::iter::once(0).chain(after_breaks).collect(),
        last: (0, 0, 0),
    };
    let (mut open, mut entries) = (Vec::<Open>::new(), Vec::new());
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            let message = format!("this is not valid YAML: {}", error.info());
            (offsets.of(*error.marker()), message)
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
                if let Some(closed) = open.pop() {
                    for entry in closed.entries {
                        entries.push((closed.kind.clone(), entry));
                    }
                }
                None
            }
            Event::Scalar(text, style, ..) => Some(Scalar {
                text: text.into_owned(),
                is_literal: style == ScalarStyle::Literal,
                range: offsets.of(span.start)..offsets.of(span.end),
            }),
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
        match outer.last_mut() {
            Some(Open {
                key: Some((section, _)),
                entries,
                ..
            }) if SECTIONS.contains(&section.as_str()) => {
                let value = if section == "binaryData" { None } else { value };
                entries.push(DataItem { key, key_at, value });
            }
            _ if key == "kind" => mapping.kind = value.map(|kind| kind.text),
            _ => {}
        }
    }
    Ok(entries)
}
