//! The lines of a large text, found many bytes at a time.
//!
//! Each line comes with its offset, without its LF but with any CR.

use memchr::{memchr, memchr_iter, memmem, memrchr};

use super::substring;

pub(crate) fn all(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_open = !text.is_empty() && !text.ends_with('\n');
    let ends = memchr_iter(b'\n', text.as_bytes()).chain(is_open.then_some(text.len()));
    let mut next = 0;
    ends.map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        (start, substring(text, start..end))
    })
}

/// Only those that hold `part`.
pub(crate) fn holding<'t>(text: &'t str, part: &'t str) -> impl Iterator<Item = (usize, &'t str)> {
    let (finder, mut next) = (memmem::Finder::new(part), 0);
    std::iter::from_fn(move || {
        let rest = text.as_bytes().get(next..)?;
        let before = rest.get(..finder.find(rest)?)?;
        let start = next + memrchr(b'\n', before).map_or(0, |at| at + 1);
        let rest = substring(text, start..);
        let line = substring(rest, ..memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len()));
        next = start + line.len() + 1;
        Some((start, line))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn each_way_finds_the_lines_that_splitting_does(text in "[abé\r\n]{0,24}") {
            let split = |keep: fn(&str) -> bool| {
                let lines = text.split_terminator('\n').filter(|line| keep(line));
                Vec::from_iter(lines.map(|line| (crate::source::range_in(&text, line).start, line)))
            };
            prop_assert_eq!(Vec::from_iter(all(&text)), split(|_| true));
            prop_assert_eq!(Vec::from_iter(holding(&text, "aé")), split(|it| it.contains("aé")));
        }
    }
}
