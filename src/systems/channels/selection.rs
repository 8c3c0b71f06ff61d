//! Finds the one record of a kind that decides, and tells of those that lost.

use std::borrow::Cow;

use super::connection::{Aspect, Connection};
use super::fact::{Fact, Mismatch};
use super::gate::{Gate, Stop, either_way};
use super::record::{List, Listed, Mapping, RecordKey, Source};
use super::script::{Record, Records};
use super::unsettled::Unsettled;
use crate::model::{Field, ForOthers, Key, Miss, Run, Test, Value, failing};

/// How many records that do not match are shown.
const MOST_MISSES: usize = 3;

/// Whether the tests hold. One on a value that the request lacks is put to `run`.
fn fits(tests: &[Test], connection: &Connection<'_>, run: &mut Run<'_>) -> bool {
    tests.iter().all(|(field, pattern)| {
        let supposed = || Unsettled::Matches(Aspect::of(*field), pattern.clone()).holds(None, run);
        pattern.matches(*field, connection).unwrap_or_else(supposed)
    })
}

impl Records {
    /// Stops at a command that is only partly known, if it is supposed to decide this connection.
    ///
    /// Asked before the first gate, and again once the caller is known.
    fn mind_unsettled(&self, connection: &Connection<'_>, run: &mut Run<'_>) -> Result<(), Stop> {
        let mut commands = self.unsettled.matching(connection).map(|row| &row.value);
        match commands.find(|(guard, _)| guard.holds(run)) {
            Some((_, part)) => Err(either_way(
                Unsettled::ThroughCommand(part.clone()),
                None,
                run,
            )),
            None => Ok(()),
        }
    }

    /// The listener has read nothing yet, so no record can make an exception.
    pub fn block_address(
        &self,
        connection: &Connection<'_>,
        run: &mut Run<'_>,
    ) -> Result<(), Stop> {
        self.mind_unsettled(connection, run)?;
        let Some(list) = self.blocked_addresses.get(run) else {
            return Ok(());
        };
        if list.warn {
            run.tell(Fact::AddressListWarns(&list));
            return Ok(());
        }
        let blocks = |Listed { given, test }: &&Listed| match given.unknown() {
            Some(unknown) => Unsettled::BlocksAddress(unknown).holds(given.origin, run),
            None => fits(test.as_slice(), connection, run),
        };
        let Some(Listed { given, .. }) = list.entries.iter().find(blocks) else {
            run.tell(Fact::AddressPassed);
            return Ok(());
        };
        run.tell(Fact::AddressBlocked(given));
        Err(Stop::Refused(Gate::AddressList, given.origin))
    }

    /// The most specific mapping record that matches, but for those that only warn.
    pub fn map(
        &self,
        connection: &Connection<'_>,
        run: &mut Run<'_>,
    ) -> Result<Option<Cow<'_, Mapping>>, Stop> {
        self.mind_unsettled(connection, run)?;
        let mut rows = self.mappings.matching(connection);
        let found = rows.find_map(|row| {
            if !fits(&row.tests, connection, run) {
                return None;
            }
            let mapping = row.value.states.get(run)?;
            run.tell(Fact::Matched(&row.value.key, &mapping));
            (mapping.source != Source::Warn).then_some((&row.value, mapping))
        });
        if run.wants_reason() {
            if let Some((winner, mapping)) = &found {
                tell_losers(winner, mapping, rows.map(|row| &row.value), run);
            }
            self.tell_misses(connection, found.as_ref().map(|(winner, _)| *winner), run);
        }
        let Some((winner, mapping)) = found else {
            run.tell(Fact::NoMapping);
            return Ok(None);
        };
        if mapping.source == Source::NoAccess {
            run.tell(Fact::NoAccess(&winner.key, &mapping));
            return Err(Stop::Refused(Gate::Mapping, mapping.origin));
        }
        Ok(Some(mapping))
    }

    /// The records for this channel that would have won, with what kept them from matching.
    fn tell_misses(
        &self,
        connection: &Connection<'_>,
        winner: Option<&Record<Mapping>>,
        run: &mut Run<'_>,
    ) {
        let could_win = |aspect| {
            let best = self.mappings.matching(&LeftOpen(connection, aspect)).next();
            best.is_some_and(|row| {
                row.tests
                    .iter()
                    .any(|(field, _)| Aspect::of(*field) == aspect)
                    && winner.is_none_or(|winner| row.value.precedence > winner.precedence)
            })
        };
        let lacks_name = connection.looks_up_names && connection.host_name == Value::Absent;
        if lacks_name && could_win(Aspect::HostName) {
            run.tell(Fact::HostNameCouldWin);
        }
        let lacks_issuer = connection.subject.is_some() && connection.issuer.is_none();
        if lacks_issuer && could_win(Aspect::Issuer) {
            run.tell(Fact::IssuerCouldWin);
        }
        if !run.is_tracing() {
            return;
        }
        let mut misses = Vec::new();
        for row in self.mappings.rows() {
            if winner.is_some_and(|winner| std::ptr::eq(winner, &row.value)) {
                break;
            }
            let mut failed = failing(&row.tests, connection);
            if let Some(first) = failed.next().filter(|(field, _)| *field != Field::Name)
                && let Some(mapping) = row.value.states.known()
            {
                let why = mismatch(first, connection);
                let distance = (why != Mismatch::LetterCase, failed.count());
                run.tell(ForOthers(mapping.origin));
                misses.push((distance, Fact::Missed(&row.value.key, mapping, why)));
            }
        }
        misses.sort_by_key(|(distance, _)| *distance);
        for (_, miss) in misses.into_iter().take(MOST_MISSES) {
            run.tell(miss);
        }
    }

    /// The one BLOCKUSER list that applies. Lists are never merged.
    pub fn user_list(
        &self,
        connection: &Connection<'_>,
        run: &mut Run<'_>,
    ) -> Option<(&RecordKey, Cow<'_, List>)> {
        let mut rows = self.blocked_users.matching(connection);
        rows.find_map(|row| Some((&row.value.key, row.value.states.get(run)?)))
    }

    pub fn tell_hidden_lists(
        &self,
        connection: &Connection<'_>,
        chosen: &RecordKey,
        run: &mut Run<'_>,
    ) {
        let rows = self.blocked_users.matching(connection);
        for row in rows.skip_while(|row| row.value.key != *chosen).skip(1) {
            if let Some(list) = row.value.states.known() {
                run.tell(Fact::HiddenList(&row.value.key, list));
            }
        }
    }
}

/// `losers` are the records below the winner that match too.
fn tell_losers<'r>(
    winner: &Record<Mapping>,
    mapping: &Mapping,
    losers: impl Iterator<Item = &'r Record<Mapping>>,
    run: &mut Run<'_>,
) {
    let losers = losers.filter_map(|loser| Some((loser, loser.states.known()?)));
    for (place, (loser, other)) in losers.enumerate() {
        let criterion = winner.precedence.first_difference(&loser.precedence);
        if place == 0 && criterion.is_none() && mapping.source.effect() != other.source.effect() {
            run.tell(Fact::Tie(&winner.key, other));
        }
        if !run.is_tracing() {
            break;
        }
        run.tell(Fact::Lost(&loser.key, other, criterion));
    }
}

/// A connection of which nobody gave one aspect.
struct LeftOpen<'c>(&'c Connection<'c>, Aspect);

impl Key for LeftOpen<'_> {
    fn value(&self, field: Field) -> Value<'_> {
        match Aspect::of(field) == self.1 {
            true => Value::Unknown,
            false => self.0.value(field),
        }
    }
}

fn mismatch(test @ (field, _): &Test, connection: &Connection<'_>) -> Mismatch {
    match (Miss::of(test, connection), Aspect::of(*field)) {
        (Miss::LetterCase, _) => Mismatch::LetterCase,
        (Miss::Absent, Aspect::ClientUser) => Mismatch::NotAClient,
        (Miss::Absent, Aspect::Partner) => Mismatch::AClient,
        (_, Aspect::Subject | Aspect::Issuer) if connection.subject.is_none() => {
            Mismatch::NoCertificate
        }
        (_, Aspect::HostName) if !connection.looks_up_names => Mismatch::NoReverseLookup,
        (Miss::Absent, Aspect::HostName) => Mismatch::NoHostName,
        _ => Mismatch::Differs(*field),
    }
}
