//! IP addresses, ranges and patterns. Each part keeps only its rank, which is all that a range tests.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::source::range_in;

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Family {
    V4,
    V6,
}

/// One number of an address.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct Part {
    family: Family,
    position: usize,
    value: u16,
}

type Parts = Vec<(Range<usize>, Part)>;

impl Family {
    /// The separator, the number of parts, the radix and the highest value.
    fn form(self) -> (char, usize, u32, u16) {
        match self {
            Self::V4 => ('.', 4, 10, 0xff),
            Self::V6 => (':', 8, 16, 0xffff),
        }
    }

    /// The values that mark a whole network, the loopback address or a link-local one.
    fn landmarks(self, position: usize) -> &'static [u16] {
        match (self, position) {
            (Self::V4, 0) => &[0, 127, 0xff],
            (Self::V4, 3) => &[0, 1, 0xff],
            (Self::V4, _) => &[0, 0xff],
            (Self::V6, 0) => &[0, 0xfe80, 0xffff],
            (Self::V6, 7) => &[0, 1, 0xffff],
            (Self::V6, _) => &[0, 0xffff],
        }
    }
}

/// The length and the numbers of the address or pattern that `text` starts with.
pub(super) fn at_start(text: &str) -> Option<(usize, Parts)> {
    read(text, Family::V4).or_else(|| read(text, Family::V6))
}

fn read(text: &str, family: Family) -> Option<(usize, Parts)> {
    const LONGEST: usize = 80;
    let (separator, count, radix, top) = family.form();
    let belongs = |c: &char| c.is_digit(radix) || [separator, '*', '-'].contains(c);
    let run = text.chars().take(LONGEST).take_while(belongs).count();
    let (run, after) = text.split_at_checked(run)?;
    let is_dotted = after
        .strip_prefix('.')
        .is_some_and(|it| it.starts_with(char::is_numeric));
    if !run.contains(separator) || is_dotted || after.starts_with(char::is_alphanumeric) {
        return None;
    }
    let written = run.trim_end_matches(['.', '-']);
    let pieces = Vec::from_iter(written.split(separator));
    let is_gap = |piece: &&str| *piece == "*" || (piece.is_empty() && written.contains("::"));
    let last_gap = pieces.iter().rposition(is_gap);
    if pieces.len() > count + 1 || (last_gap.is_none() && pieces.len() != count) {
        return None;
    }
    let mut parts = Vec::new();
    for (index, piece) in pieces.iter().enumerate().filter(|it| !is_gap(it.1)) {
        let position = match last_gap {
            Some(gap) if index > gap => (count + index).checked_sub(pieces.len())?,
            _ => index,
        };
        for number in piece.splitn(2, '-') {
            let value = u16::from_str_radix(number, radix).ok();
            let part = Part {
                family,
                position,
                value: value.filter(|value| *value <= top)?,
            };
            parts.push((range_in(text, number), part));
        }
    }
    (!parts.is_empty()).then_some((written.len(), parts))
}

/// Every part that was met, and whether it must stay.
#[derive(Default)]
pub(super) struct Addresses(BTreeMap<Part, bool>);

impl Addresses {
    pub fn note(&mut self, part: Part, stays: bool) {
        *self.0.entry(part).or_default() |= stays;
        for &value in part.family.landmarks(part.position) {
            self.0.insert(Part { value, ..part }, true);
        }
    }

    /// The text of each part that changes. Between two that stay, the others are spread evenly.
    pub fn replacements(&self) -> BTreeMap<Part, String> {
        let (mut replacements, mut between, mut low) = (BTreeMap::new(), Vec::new(), 0);
        for (&part, &stays) in &self.0 {
            if !stays {
                between.push(part);
                continue;
            }
            let (high, steps) = (usize::from(part.value), between.len() + 1);
            for (step, moved) in (1..).zip(between.drain(..)) {
                let value = low + high.saturating_sub(low) * step / steps;
                let text = match part.family {
                    Family::V4 => value.to_string(),
                    Family::V6 => format!("{value:x}"),
                };
                replacements.insert(moved, text);
            }
            low = high;
        }
        replacements
    }
}
