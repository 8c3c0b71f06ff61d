//! The words that go with ACF2's verdicts. Nothing here changes one.

use super::decide::{Ending, Environment, LONGEST_CHAIN};
use super::options::Privilege;
use super::rule_set::{Compiled, RECORD, SHIFT, SOURCE};
use super::{Acf2, RuleSet, RuleSets, VOCABULARY, masks};
use crate::model::{Field, Request, Row, Run, Step, failing};
use crate::syntax::zos::acf2::{Form, Permission, RuleEntry, Who};
use crate::systems::saf::manager::{Ask, Purpose};

/// Of the entries whose mask matches but which are for someone else.
const MOST_OTHERS: usize = 4;
const MOST_LOSERS: usize = 12;

pub(super) fn ending(
    acf2: &Acf2,
    ending: Ending<'_>,
    ask: &Ask<'_>,
    name: &str,
    run: &mut Run<'_>,
) {
    let service = || VOCABULARY.word(ask.level).to_uppercase();
    run.reason(|all| {
        let place = ending.entry().map(|entry| all.place(entry.span).to_string()).unwrap_or_default();
        let key = ending.entry().and_then(|entry| entry.nextkey.as_deref()).unwrap_or_default();
        match ending {
            Ending::NoSet => format!("never granted: no rule set of type {} covers {name}", ask.space),
            Ending::NoEntry(set) => format!("never granted: nothing in {} gives this user {} on {name}", set.title(), service()),
            Ending::MissingKey(_) => format!("the entry at {place} passes it on to rule set {key}, which no file defines"),
            Ending::Endless(_) => format!("the NEXTKEY at {place} leads to rule set {key} again, or past the limit of {LONGEST_CHAIN} sets"),
            Ending::Entry(entry) => match entry.permission {
                Some(Permission::Allow) => format!("{} on {name} is allowed by {place}", service()),
                Some(Permission::Log) => format!("{} on {name} is allowed and logged by {place}", service()),
                Some(Permission::Prevent) => format!("{} on {name} is prevented by {place}", service()),
                None => format!("{} on {name} is prevented by {place}: an entry without ALLOW or LOG prevents", service()),
            },
        }
    });
    if matches!(ending, Ending::NoSet) && ask.purpose != Purpose::Topic {
        run.record(|| {
            Step::new(
                "default",
                format!("type {}", ask.space),
                "no rule set for this name",
                None,
            )
        });
    }
    if name != ask.resource {
        run.assume(|_| {
            format!(
                "names of type {} are put in upper case before they are matched",
                ask.space
            )
        });
    }
    let is_denied = !ending.entry().is_some_and(RuleEntry::allows);
    if acf2.in_group && is_denied && ask.asker.object_type != crate::systems::saf::RESOURCE {
        run.assume(|_| {
            "MQ tries the queue sharing group's name when no entry matches, but not after a PREVENT"
                .to_owned()
        });
    }
    if let Some(record) = acf2
        .options
        .scoped
        .get(&ask.asker.user)
        .filter(|_| is_denied)
    {
        run.assume(|all| {
            format!(
                "the SECURITY privilege ({}) does not reach this resource, since it has a scope",
                all.place(*record)
            )
        });
    }
}

pub(super) fn privilege(privilege: &Privilege, asker: &Request, run: &mut Run<'_>) {
    let Privilege { word, origin } = *privilege;
    run.record(|| {
        Step::new(
            "privilege",
            format!("logonid {}", asker.user),
            format!("{word} overrides the denial"),
            origin,
        )
    });
    run.reason(|all| {
        let place = origin.map_or("`--set acf2.noncncl`".to_owned(), |span| {
            all.place(span).to_string()
        });
        format!(
            "the rules deny it, but {} has {word} ({place}), so it is allowed and logged",
            asker.user
        )
    });
}

pub(super) fn overruled_role(first: Ending<'_>, last: Ending<'_>, run: &mut Run<'_>) {
    if let (Ending::Entry(denial), true) = (first, last.entry().is_some_and(RuleEntry::allows)) {
        run.note(|all| {
            format!("The denial at {} holds for one role only, and another role allows. Only a USER entry is final.", all.place(denial.span))
        });
    }
}

pub(super) fn selection(sets: &RuleSets, set: &RuleSet, name: &str, rest: &str, run: &mut Run<'_>) {
    if !run.is_tracing() || !rest.is_empty() {
        return;
    }
    let hidden = name
        .split_once('.')
        .and_then(|(first, _)| sets.matching(first));
    if let Some(hidden) = hidden.filter(|hidden| !std::ptr::eq(*hidden, set)) {
        run.note(|all| {
            let (title, place) = (hidden.title(), all.place(hidden.head.span));
            format!("A key that matches the whole name comes first, so {title} ({place}) is never read for {name}.")
        });
    }
}

pub(super) fn wrong_prefix(set: &RuleSet, run: &mut Run<'_>) {
    run.record(|| {
        Step::new(
            "profile",
            set.title(),
            "its $PREFIX does not fit the name",
            Some(set.head.span),
        )
    });
}

pub(super) fn search(
    set: &RuleSet,
    environment: Environment<'_>,
    winner: Option<&Row<Compiled>>,
    ask: &Ask<'_>,
    run: &mut Run<'_>,
) {
    if !run.wants_reason() {
        return;
    }
    let entry = winner.map(|row| &row.value.entry);
    match set.head.text {
        Some((Form::Bare, _)) => {
            let key = set.head.key.as_deref().unwrap_or("the queue manager");
            run.assume(|_| {
                format!(
                    "the entries without a `$KEY` are the rule set for {key} in type {}",
                    ask.space
                )
            });
        }
        None => run.assume(|_| {
            format!(
                "{} of type {} holds only the entries that these RECKEY commands add",
                set.title(),
                ask.space
            )
        }),
        Some(_) => {}
    }
    if environment.asker.uid.is_none() && set.minds_uid {
        run.assume(|_| {
            "the UID string is the logonid alone (give the real one with `--uid`)".to_owned()
        });
    }
    if let Some(entry) = entry.filter(|entry| entry.verify) {
        run.assume(|all| {
            format!(
                "the password check that VERIFY asks for ({}) is passed",
                all.place(entry.span)
            )
        });
    }
    if set.is_conditional {
        conditions(set, environment, winner, run);
    }
    if let Some(winner) = winner {
        order(set, environment, winner, run);
    }
    if run.is_tracing() {
        steps(set, environment, winner, ask.purpose == Purpose::Topic, run);
    }
}

/// Names what was taken for granted about the entries up to the winner.
fn conditions(
    set: &RuleSet,
    environment: Environment<'_>,
    winner: Option<&Row<Compiled>>,
    run: &mut Run<'_>,
) {
    let asker = environment.asker;
    let unsaid = [SOURCE, SHIFT, RECORD]
        .into_iter()
        .filter(|field| asker.prop(field.label()).is_none());
    let ignored: Vec<Field> = unsaid
        .chain(asker.date.is_none().then_some(Field::Date))
        .collect();
    let allows = winner.is_some_and(|row| row.value.entry.allows());
    for row in set.table.matching(&Environment {
        ignored: &ignored,
        ..environment
    }) {
        let entry = &row.value.entry;
        let has_won = winner.is_some_and(|winner| std::ptr::eq(winner, row));
        let fields = row
            .tests
            .iter()
            .map(|(field, _)| *field)
            .filter(|field| ignored.contains(field));
        for field in
            fields.filter(|_| has_won || entry.allows() != allows || entry.nextkey.is_some())
        {
            run.assume(|all| match (field, all.place(entry.span)) {
                (Field::Date, _) => format!(
                    "the date is today, {} (give another with `--date`)",
                    environment.acf2.today()
                ),
                (RECORD, place) => format!("the RECCHECK at {place} does not hold"),
                (_, place) => format!(
                    "the {0} is not the one that {place} names (give it with `{0}=NAME`)",
                    field.label()
                ),
            });
        }
        if has_won {
            if entry.days.is_some() {
                run.assume(|all| {
                    format!(
                        "the days that FOR gives at {} have not run out",
                        all.place(entry.span)
                    )
                });
            }
            break;
        }
    }
}

/// Says so where the verdict rests on the order of the entries, and that order is in doubt.
fn order(set: &RuleSet, environment: Environment<'_>, winner: &Row<Compiled>, run: &mut Run<'_>) {
    let entry = &winner.value.entry;
    let differs = |row: &&Row<Compiled>| row.value.entry.allows() != entry.allows();
    let is_listing = matches!(set.head.text, Some((Form::Listing, _)));
    if set.is_reordered && (set.head.nosort || is_listing) {
        let other = set
            .table
            .matching(&environment)
            .min_by_key(|row| row.value.other_position);
        if let Some(other) = other.filter(differs).map(|row| row.value.entry.span) {
            run.assume(|all| match set.head.nosort {
                true => format!(
                    "the site honours $NOSORT; otherwise {} decides (`--set acf2.nosort=ignore`)",
                    all.place(other)
                ),
                false => format!(
                    "the listing has been edited; in the order that it shows, {} decides",
                    all.place(other)
                ),
            });
        }
    }
    let second = (!set.head.nosort && entry.services.is_some())
        .then(|| set.table.matching(&environment).nth(1));
    if let Some(tied) = second
        .flatten()
        .filter(differs)
        .filter(|row| masks::compare(entry, &row.value.entry).is_eq())
    {
        run.assume(|all| {
            let (first, second) = (all.place(entry.span), all.place(tied.value.entry.span));
            format!("{first} sorts before {second}; ACF2's order for SERVICE lists of one length is not published")
        });
    }
}

fn steps(
    set: &RuleSet,
    environment: Environment<'_>,
    winner: Option<&Row<Compiled>>,
    is_brief: bool,
    run: &mut Run<'_>,
) {
    if !is_brief || set.head.roleset {
        let outcome = match environment.role.first().filter(|_| set.head.roleset) {
            Some(role) => format!("tried for role {role}"),
            None if set.head.nosort => "tried as written".to_owned(),
            None => "tried in sorted order".to_owned(),
        };
        let is_bare = matches!(set.head.text, Some((Form::Bare, _)));
        run.record(|| {
            Step::new(
                "profile",
                set.title(),
                outcome,
                Some(set.head.span).filter(|_| !is_bare),
            )
        });
    }
    let ignored = [
        Field::User,
        Field::Uid,
        Field::Action,
        Field::Date,
        SOURCE,
        SHIFT,
        RECORD,
    ];
    let (mut is_decided, mut others, mut losers) = (false, 0, 0);
    for row in set.table.matching(&Environment {
        ignored: &ignored,
        ..environment
    }) {
        let entry = &row.value.entry;
        let failed = failing(&row.tests, &environment).next();
        let failed = failed.map(|(field, _)| *field);
        let outcome = if winner.is_some_and(|winner| std::ptr::eq(winner, row)) {
            is_decided = true;
            match (&entry.nextkey, entry.allows()) {
                (Some(key), false) => format!("passes on to {key}"),
                _ if is_brief => continue,
                (_, true) => "ALLOWS".to_owned(),
                (None, false) => "PREVENTS".to_owned(),
            }
        } else {
            let is_for_others = failed.is_some_and(Field::is_subject);
            let (count, most) = if is_for_others {
                (&mut others, MOST_OTHERS)
            } else {
                (&mut losers, MOST_LOSERS)
            };
            if (is_decided && failed.is_some()) || *count == most {
                continue;
            }
            *count += 1;
            miss(failed, entry, environment.service)
        };
        run.record(|| {
            Step::new(
                "rule",
                entry.mask().unwrap_or("(no mask)"),
                outcome,
                row.origin,
            )
        });
    }
    if winner.is_none() && !is_brief {
        run.record(|| Step::new("default", "any other", "no entry matches", None));
    }
}

fn miss(failed: Option<Field>, entry: &RuleEntry, service: &str) -> String {
    match (failed, &entry.who) {
        (None, _) => "matches, but comes later".to_owned(),
        (Some(Field::Uid), _) => "another UID".to_owned(),
        (Some(Field::User), Who::Role(_)) => "another role".to_owned(),
        (Some(Field::User), _) => "another user".to_owned(),
        (Some(Field::Action), _) => format!("not for {}", service.to_uppercase()),
        (Some(Field::Date), _) => "not in force".to_owned(),
        (Some(field), _) => format!("needs its {}", field.label().to_uppercase()),
    }
}
