//! A log of any length to its distinct checks, the most frequent first.

use std::collections::BTreeMap;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use foldhash::HashMap;

use super::lines::Lines;
use crate::broker::Policy;
use crate::broker::log::{Check, Event, Format, LoggedRequest, Reader, Record};
use crate::model::{Decision, Request};
use crate::systems::PRODUCTS;

/// Past this many distinct entries, further ones are only counted, so that memory stays bounded.
const MOST_ENTRIES: usize = 100_000;

pub(crate) struct Log {
    pub format: &'static Format,
    pub entries: Vec<LoggedRequest>,
    /// Records that are not replayed, by what they are about.
    pub passed_over: BTreeMap<&'static str, usize>,
    /// Another product whose records the log holds.
    pub foreign: Option<&'static Format>,
}

/// `asker` supplies what records leave out. If it names a user, only that user's records count.
///
/// The error is a line and a message.
pub(crate) fn read(
    input: impl Read,
    encoding: Option<&'static Encoding>,
    policy: &Policy,
    asker: &Request,
) -> Result<Log, (usize, String)> {
    let format = &policy.product.log;
    let mut tally = Tally {
        policy,
        asker,
        places: HashMap::default(),
        entries: Vec::new(),
        passed_over: BTreeMap::new(),
    };
    let mut reader = (format.reader)();
    let formats = PRODUCTS.iter().map(|product| &product.log);
    let mut others: Vec<_> = formats
        .filter(|other| other.writer != format.writer)
        .map(|other| (other, (other.reader)()))
        .collect();
    let mut foreign = None;
    let mut lines = Lines::new(input, encoding.unwrap_or(UTF_8));
    let (mut line, mut records) = (String::new(), Vec::new());
    loop {
        line.clear();
        let has_line = lines
            .append_to(&mut line)
            .map_err(|message| (lines.number(), message))?;
        let feed = |reader: &mut dyn Reader, records: &mut Vec<Record>| match has_line {
            true => reader.line(lines.number(), &line, records),
            false => reader.end(records),
        };
        feed(&mut *reader, &mut records);
        records.drain(..).for_each(|record| tally.add(record));
        // The other readers only serve to say why nothing was found.
        if tally.entries.is_empty() && foreign.is_none() {
            for (other, reader) in &mut others {
                feed(&mut **reader, &mut records);
                foreign = foreign.or(records.drain(..).next().map(|_| *other));
            }
        }
        if !has_line {
            break;
        }
    }
    let Tally {
        mut entries,
        passed_over,
        ..
    } = tally;
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.count));
    Ok(Log {
        format,
        entries,
        passed_over,
        foreign,
    })
}

struct Tally<'a> {
    policy: &'a Policy,
    asker: &'a Request,
    places: HashMap<(Request, Option<Decision>, Option<String>), usize>,
    entries: Vec<LoggedRequest>,
    passed_over: BTreeMap<&'static str, usize>,
}

impl Tally<'_> {
    fn add(&mut self, Record { line, id, event }: Record) {
        let mut check = match event {
            Event::Check(check) => check,
            Event::Other(about) => return self.pass_over(about),
        };
        let wanted = self.asker.user.as_str();
        if !wanted.is_empty()
            && check
                .user
                .as_ref()
                .is_some_and(|user| !user.eq_ignore_ascii_case(wanted))
        {
            return self.pass_over("another user");
        }
        let actions = std::mem::take(&mut check.actions);
        for action in actions
            .iter()
            .map(Some)
            .chain(actions.is_empty().then_some(None))
        {
            let check = Check {
                actions: action.into_iter().cloned().collect(),
                ..(*check).clone()
            };
            let entry = LoggedRequest::new(self.policy, line, id, check, self.asker);
            // Equal refusals on different days are equal.
            let key = (
                Request {
                    date: None,
                    ..entry.request.clone()
                },
                entry.decision,
                entry.other_qmgr.clone(),
            );
            match self
                .places
                .get(&key)
                .and_then(|place| self.entries.get_mut(*place))
            {
                Some(first) => first.count += 1,
                None if self.places.len() >= MOST_ENTRIES => {
                    self.pass_over("a request past the limit of 100,000 different ones")
                }
                None => {
                    self.places.insert(key, self.entries.len());
                    self.entries.push(entry);
                }
            }
        }
    }

    fn pass_over(&mut self, about: &'static str) {
        *self.passed_over.entry(about).or_default() += 1;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::PRODUCTS;
    use crate::broker::log::testing::records;

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn no_text_panics(
            text in "(AMQ8077W: |AMQ9777: |AMQé|Entity '|CommentInsert2\\(|USER\\(| CL\\(MQ|RMQQ-A |\\*VIO | RULE |ACL denied |request |from |Lookup for id:| cannot publish to |\\{\"message\":|[-a \n'\"()\\[\\].é]){0,30}",
        ) {
            for product in PRODUCTS {
                prop_assert!(records(&product.log, &text).iter().all(|record| record.line <= text.lines().count()));
            }
        }
    }
}
