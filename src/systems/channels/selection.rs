//! Finds the one record of a kind that decides, and tells of those that lost.

use std::borrow::Cow;

use super::connection::Connection;

use super::record::{List, Mapping, RecordKey, Source};
use super::script::{Record, Records};
use crate::model::{Doubt, Field, Key, Miss, Pattern, Run, Step, Test, Value, failing};
use crate::source::Span;

/// How many records that do not match are shown.
const MOST_MISSES: usize = 3;

pub(super) struct Chosen<'m, T: Clone> {
    pub key: &'m RecordKey,
    pub content: Cow<'m, T>,
}

/// Whether the tests hold. One on a value that the request lacks is put to `run`.
pub(super) fn fits(tests: &[Test], connection: &Connection<'_>, run: &mut Run<'_>) -> bool {
    tests.iter().all(|(field, pattern)| {
        let known = pattern.matches(*field, connection);
        known.unwrap_or_else(|| run.suppose(&not_given(*field, pattern)))
    })
}

fn not_given(field: Field, pattern: &Pattern) -> Doubt {
    let spelling = match pattern {
        Pattern::Address(addresses) => addresses.spelling.to_string(),
        Pattern::Exact(text) => text.to_string(),
        Pattern::Glob(glob) => crate::model::Wildcards::PLAIN.spell(glob.atoms()),
        _ => String::new(),
    };
    let (what, remedy) = match field {
        Field::Property("qmname") => ("partner queue manager", "give `qmname=NAME`"),
        Field::Property(_) => ("client's host name", "give `--host`"),
        _ => ("client's address", "give `--host`"),
    };
    Doubt::new(format!("the {what} matches `{spelling}`"), remedy, None)
}

impl Records {
    /// A command that is only partly known, if it is supposed to decide this connection.
    pub fn unsettled_command(
        &self,
        connection: &Connection<'_>,
        run: &mut Run<'_>,
    ) -> Option<&Doubt> {
        let mut rows = self.unsettled.matching(connection);
        let row = rows.find(|row| row.value.holds(run))?;
        row.value.innermost()
    }

    /// The most specific mapping record that matches, but for those that only warn.
    pub fn mapping(
        &self,
        connection: &Connection<'_>,
        run: &mut Run<'_>,
    ) -> Option<Chosen<'_, Mapping>> {
        let mut rows = self.mappings.matching(connection);
        let winner = rows.by_ref().find_map(|row| {
            let content =
                fits(&row.tests, connection, run).then(|| row.value.history.resolve(run))??;
            run.record(|| step(&row.value.key, &outcome(&content.source), content.origin));
            (content.source != Source::Warn).then_some((&row.value, content))
        });
        let record = winner.as_ref().map(|(record, _)| *record);
        let mut losers = rows
            .filter_map(|row| Some((&row.value, row.value.history.settled()?)))
            .peekable();
        if let (Some((winner, content)), Some((next, other))) = (&winner, losers.peek())
            && winner.precedence == next.precedence
            && content.source.effect() != other.source.effect()
        {
            run.assume(|sources| {
                let place = other.origin.map(|origin| sources.place(origin).to_string());
                format!(
                    "{} wins its tie with {}; IBM documents no order",
                    winner.key,
                    place.unwrap_or_default()
                )
            });
        }
        if let Some(winner) = record.filter(|_| run.is_tracing()) {
            for (loser, content) in losers {
                run.record(|| step(&loser.key, why_it_lost(loser, winner), content.origin));
            }
        }
        self.tell_misses(connection, record, run);
        winner.map(|(record, content)| Chosen {
            key: &record.key,
            content,
        })
    }

    /// The records for this channel that would have won, with what kept them from matching.
    fn tell_misses(
        &self,
        connection: &Connection<'_>,
        winner: Option<&Record<Mapping>>,
        run: &mut Run<'_>,
    ) {
        if !run.wants_reason() {
            return;
        }
        let lacks = |key| connection.value(Field::Property(key)) == Value::Absent;
        if connection.looks_up_names
            && lacks("hostname")
            && self.could_win(connection, "hostname", winner)
        {
            run.assume(|_| {
                "the client's address has no host name (`hostname=NAME` gives one)".into()
            });
        }
        if !lacks("sslpeer") && lacks("sslcerti") && self.could_win(connection, "sslcerti", winner)
        {
            run.assume(|_| {
                "the certificate's issuer matches no SSLCERTI (`sslcerti=DN` gives it)".into()
            });
        }
        if !run.is_tracing() {
            return;
        }
        let rows = self.mappings.rows().iter();
        let above =
            rows.take_while(|row| winner.is_none_or(|winner| !std::ptr::eq(winner, &row.value)));
        let mut misses: Vec<_> = above
            .filter_map(|row| {
                let failed: Vec<&Test> = failing(&row.tests, connection).collect();
                let first = *failed.first().filter(|(field, _)| *field != Field::Name)?;
                let is_case = Miss::of(first, connection) == Miss::LetterCase;
                Some((
                    (!is_case, failed.len()),
                    row,
                    first,
                    row.value.history.settled()?.origin,
                ))
            })
            .collect();
        misses.sort_by_key(|(distance, ..)| *distance);
        for (_, row, test, origin) in misses.into_iter().take(MOST_MISSES) {
            run.record(|| step(&row.value.key, &why_it_missed(test, connection), origin));
        }
    }

    /// Whether a record above the winner would match if the request had this property.
    fn could_win(
        &self,
        connection: &Connection<'_>,
        property: &'static str,
        winner: Option<&Record<Mapping>>,
    ) -> bool {
        let key = Supplied {
            connection,
            property,
        };
        let best = self.mappings.matching(&key).next();
        best.is_some_and(|row| {
            row.tests
                .iter()
                .any(|(field, _)| field.label().starts_with(property))
                && winner.is_none_or(|winner| row.value.precedence > winner.precedence)
        })
    }

    /// The one BLOCKUSER list that applies. Lists are never merged.
    pub fn user_list(
        &self,
        connection: &Connection<'_>,
        run: &mut Run<'_>,
    ) -> Option<Chosen<'_, List>> {
        self.blocked_users.matching(connection).find_map(|row| {
            let content = row.value.history.resolve(run)?;
            Some(Chosen {
                key: &row.value.key,
                content,
            })
        })
    }

    pub fn tell_hidden_lists(
        &self,
        connection: &Connection<'_>,
        chosen: &RecordKey,
        run: &mut Run<'_>,
    ) {
        let rows = self
            .blocked_users
            .matching(connection)
            .map(|row| &row.value);
        for record in rows.skip_while(|record| record.key != *chosen).skip(1) {
            if let Some(list) = record.history.settled() {
                run.record(|| {
                    Step::new(
                        "blockuser",
                        label(&record.key, list.origin),
                        "hidden by that list",
                        list.origin,
                    )
                });
            }
        }
    }
}

/// A connection with one of its properties, and the parts of it, left open.
struct Supplied<'c> {
    connection: &'c Connection<'c>,
    property: &'static str,
}

impl Key for Supplied<'_> {
    fn value(&self, field: Field) -> Value<'_> {
        match field.label().starts_with(self.property) {
            true => Value::Unknown,
            false => self.connection.value(field),
        }
    }
}

pub(super) fn label(key: &RecordKey, origin: Option<Span>) -> String {
    let stock = if origin.is_none() { "stock " } else { "" };
    format!("{stock}{key}")
}

fn step(key: &RecordKey, outcome: &str, origin: Option<Span>) -> Step {
    Step::new("mapping", label(key, origin), outcome, origin)
}

fn outcome(source: &Source) -> String {
    match source {
        Source::Map(id, _) => format!("maps to {}", id.text),
        Source::Channel(_) => "keeps the id".to_owned(),
        Source::NoAccess => "BLOCKS".to_owned(),
        Source::Warn => "only warns".to_owned(),
    }
}

fn why_it_lost(loser: &Record<Mapping>, winner: &Record<Mapping>) -> &'static str {
    let (loser, winner) = (&loser.precedence, &winner.precedence);
    if loser.profile != winner.profile {
        "lost: wider profile"
    } else if loser.kind != winner.kind {
        "lost: weaker type"
    } else if loser.selector != winner.selector {
        "lost: wider name"
    } else if loser.issuer != winner.issuer {
        "lost: wider issuer"
    } else if loser.address != winner.address {
        "lost: wider address"
    } else {
        "lost: a tie"
    }
}

fn why_it_missed(test: &Test, connection: &Connection<'_>) -> String {
    let (property, attribute) = test
        .0
        .label()
        .split_once('.')
        .unwrap_or((test.0.label(), ""));
    let miss = Miss::of(test, connection);
    let why = match property {
        _ if miss == Miss::LetterCase => "letter case".to_owned(),
        "user" if miss == Miss::Absent => "not a client".to_owned(),
        "qmname" if miss == Miss::Absent => "a client".to_owned(),
        "sslpeer" | "sslcerti" if connection.subject.is_none() => "no certificate".to_owned(),
        "hostname" if !connection.looks_up_names => "REVDNS is off".to_owned(),
        "user" => "CLNTUSER".to_owned(),
        "host" | "hostname" => "ADDRESS".to_owned(),
        _ => format!("{} {attribute}", property.to_uppercase()),
    };
    format!("no match: {}", why.trim_end())
}
