//! One check of one authority on one object, as the object authority manager makes it.

use super::accounts::{Asker, Entity, EntityKind};
use super::records::{Matching, Profile, Record, Shelf, Source, Winner};
use super::settings::SecurityPolicy;
use super::{Oam, profile};
use crate::model::{Doubt, Run, Step, Verdict};
use crate::systems::objects::{Authorities, ObjectType};

const STAGE: &str = "profile";

/// What is asked of the records. Any one of `wanted` will do.
#[derive(Clone, Copy)]
struct Check<'a> {
    shelf: Shelf,
    name: &'a str,
    wanted: Authorities,
}

impl Check<'_> {
    fn word(&self) -> &'static str {
        self.wanted.words().last().unwrap_or_default()
    }

    fn subject(&self) -> String {
        match (self.shelf.object_type, self.shelf.class) {
            (object_type, true) => format!("the class of type {object_type}"),
            (ObjectType::Qmgr, _) => "the queue manager".to_owned(),
            (object_type, _) => format!("{object_type} {}", self.name),
        }
    }
}

/// " on profile X", but nothing for the queue manager's only one.
fn on(check: Check<'_>, profile: &Profile) -> String {
    match check.shelf == Shelf::objects(ObjectType::Qmgr) {
        true => "on the queue manager".to_owned(),
        false => format!("on profile {}", profile.name),
    }
}

impl Oam {
    /// Whether the asker holds any of `wanted` on this object. Gives the reason, and a table of steps.
    pub fn authorize(
        &self,
        asker: &Asker,
        object_type: ObjectType,
        name: &str,
        wanted: Authorities,
        run: &mut Run<'_>,
    ) -> Verdict {
        if self.is_privileged(asker, run) {
            return Verdict::new(true, None);
        }
        let class = wanted == Authorities::CRT;
        let shelf = Shelf { object_type, class };
        let check = Check {
            shelf,
            name,
            wanted,
        };
        let heading = |verdict: &Verdict| {
            let heading = match class || object_type == ObjectType::Qmgr {
                true => format!("Records on {}: they add up", check.subject()),
                false => format!(
                    "Profiles that match {}: the most specific of each user or group counts",
                    check.subject()
                ),
            };
            let outcome = if verdict.allow { "grants" } else { "no grant" };
            Step::new(STAGE, heading, outcome, verdict.rule)
        };
        run.step(|run| self.consult(asker, check, true, run), heading)
    }

    /// The same for one topic object of a walk, which lists the steps under its own.
    pub(super) fn authorize_level(
        &self,
        asker: &Asker,
        name: &str,
        wanted: Authorities,
        run: &mut Run<'_>,
    ) -> Verdict {
        if self.is_privileged(asker, run) {
            return Verdict::new(true, None);
        }
        let shelf = Shelf::objects(ObjectType::Topic);
        self.consult(
            asker,
            Check {
                shelf,
                name,
                wanted,
            },
            false,
            run,
        )
    }

    fn is_privileged(&self, asker: &Asker, run: &mut Run<'_>) -> bool {
        let privilege = self.accounts.privilege(asker, run);
        privilege
            .inspect(|entity| {
                run.reason(|_| format!("{entity} is privileged and holds every authority"));
                run.record(|| Step::new(STAGE, entity.to_string(), "privileged", None));
            })
            .is_some()
    }

    fn consult(&self, asker: &Asker, check: Check<'_>, alone: bool, run: &mut Run<'_>) -> Verdict {
        let matching = self.records.matching(check.shelf, check.name);
        let source = matching.granted(asker, check.wanted, run);
        if run.is_tracing() {
            list_profiles(&matching, asker, check, alone, run);
        }
        match source {
            Some(Source::Record(winner)) => {
                self.tell_grant(&matching, check, &winner, run);
                Verdict::new(true, Some(winner.reading.entry.span))
            }
            Some(Source::Supposed) => Verdict::new(true, None),
            None => {
                let refusal = self.tell_denial(&matching, asker, check, run);
                let allow = self.is_in_a_holding_group(&matching, asker, check.wanted, run);
                Verdict::new(allow, refusal.map(|winner| winner.reading.entry.span))
            }
        }
    }

    /// Where nobody gave the user's groups, any group that holds the authority may be one of them.
    fn is_in_a_holding_group(
        &self,
        matching: &Matching<'_>,
        asker: &Asker,
        wanted: Authorities,
        run: &mut Run<'_>,
    ) -> bool {
        let is_eligible = |group: &Entity| self.may_join(asker, group);
        let group = (!asker.groups_known).then(|| matching.group_granted(wanted, is_eligible, run));
        group
            .flatten()
            .is_some_and(|group| run.suppose(&Doubt::membership(&asker.user, &group)))
    }

    /// Whether the asker is not known to be in `group`, and might be.
    pub(super) fn may_join(&self, asker: &Asker, group: &Entity) -> bool {
        !asker.groups_known
            && group.kind == EntityKind::Group
            && !self.accounts.is_privileged(group)
            && !asker.entities.contains(group)
    }

    fn tell_grant(
        &self,
        matching: &Matching<'_>,
        check: Check<'_>,
        winner: &Winner<'_>,
        run: &mut Run<'_>,
    ) {
        let entity = &winner.record.entity;
        run.reason(|all| {
            let held = winner.reading.entry.change.added() & check.wanted;
            let word = held.words().last().unwrap_or(check.word());
            let public = match self.accounts.is_public(entity) && entity.kind == EntityKind::Group {
                true => ", which every user is in,",
                false => "",
            };
            let place = all.place(winner.reading.entry.span);
            format!(
                "{entity}{public} has {word} {} ({place})",
                on(check, winner.profile)
            )
        });
        if self.accounts.is_shortened(entity) {
            run.assume(|_| format!("{entity} is the account that the files name in its long form"));
        }
        let history = winner.record.history.iter().rev();
        let mut later = history.take_while(|own| own.span != winner.reading.entry.span);
        if let Some(none) = later.find(|own| (own.change.added() | own.change.removed()).is_empty())
        {
            run.assume(|all| format!("`none` ({}) takes nothing away; IBM does not document this, and `-all` is sure", all.place(none.span)));
        }
        tell_tie(matching, check, winner, run);
    }

    /// Gives the reason, and the record that says no, if the authority was not simply never granted.
    fn tell_denial<'a>(
        &self,
        matching: &Matching<'a>,
        asker: &Asker,
        check: Check<'_>,
        run: &mut Run<'_>,
    ) -> Option<Winner<'a>> {
        let Check { wanted, .. } = check;
        let all = check.shelf.object_type.authorities();
        let winners = asker.entities.iter();
        let winners = winners.filter_map(|own| run.aside(|run| matching.winner(own, wanted, run)));
        let weight = |winner: &Winner<'_>| {
            let hides = matching.offer(&winner.record.entity, wanted).is_some();
            (
                hides,
                !check.shelf.class && winner.record.withholds(wanted, all),
            )
        };
        let nearest = winners.max_by_key(weight);
        let refusal = nearest.filter(|winner| weight(winner) != (false, false));
        run.reason(|all| {
            let word = check.word();
            let Some(winner) = nearest else {
                let whom = match asker.user.as_str() {
                    "" => "these groups".to_owned(),
                    user => format!("{user} or a group of theirs"),
                };
                return format!(
                    "never granted: no record for {whom} covers {}",
                    check.subject()
                );
            };
            let (entity, on) = (&winner.record.entity, on(check, winner.profile));
            let (place, held) = (all.place(winner.reading.entry.span), holding(winner.record));
            match matching.offer(entity, wanted) {
                Some((hidden, _)) if hidden.name != winner.profile.name => format!(
                    "{entity} has {held} {on} ({place}), which is more specific than {} and hides \
                     its {word}",
                    hidden.name
                ),
                _ if refusal.is_some() => {
                    format!("{word} is withheld from {entity} {on} ({place})")
                }
                _ => format!("never granted: {entity} has {held} {on} ({place})"),
            }
        });
        nearest.inspect(|winner| tell_tie(matching, check, winner, run));
        let only_revokes = |record: &Record| {
            record
                .history
                .iter()
                .all(|own| own.change.added().is_empty() && !own.change.removed().is_empty())
        };
        if nearest.is_some_and(|own| weight(&own).0 && only_revokes(own.record)) {
            run.assume(|_| {
                "a command that only revokes leaves an empty record; IBM does not document this"
                    .to_owned()
            });
        }
        self.tell_primary_group(matching, wanted, run);
        refusal
    }

    /// By default Unix stores a grant to a user for the user's whole primary group.
    fn tell_primary_group(&self, matching: &Matching<'_>, wanted: Authorities, run: &mut Run<'_>) {
        if self.accounts.security_policy() == SecurityPolicy::User {
            return;
        }
        // Principals sort first, and a few are enough to look at.
        let mut records = matching
            .profiles
            .iter()
            .flat_map(|own| own.records.iter().take(8));
        let is_grant =
            |own: &&Record| own.entity.kind == EntityKind::Principal && own.possible().any(wanted);
        if let Some(record) = records.find(is_grant) {
            run.assume(|all| {
                let (entity, place) = (&record.entity, all.place(record.granted_at(wanted)));
                format!(
                    "the grant to {entity} ({place}) is for that user alone; under Unix's default, \
                     `--set mq.security-policy=group`, it goes to the user's primary group"
                )
            });
        }
    }
}

fn holding(record: &Record) -> String {
    match record.possible() {
        held if held.is_empty() => "no authority".to_owned(),
        held => format!("only {held}"),
    }
}

/// Says so if the winner owes its place to an order that IBM does not document.
fn tell_tie(matching: &Matching<'_>, check: Check<'_>, winner: &Winner<'_>, run: &mut Run<'_>) {
    let first = &winner.profile.name;
    for (other, record) in matching.records_of(&winner.record.entity) {
        let disagrees = record.possible().any(check.wanted) != winner.reading.grants;
        if disagrees && !profile::contest(first, &other.name).documented {
            run.assume(|_| {
                let second = &other.name;
                format!("{first} is more specific than {second}; IBM does not document this order")
            });
        }
    }
}

/// A step for each record of the asker's that matches. A walk shows one specific record by itself.
fn list_profiles(
    matching: &Matching<'_>,
    asker: &Asker,
    check: Check<'_>,
    alone: bool,
    run: &mut Run<'_>,
) {
    let has_names = !check.shelf.class && check.shelf.object_type != ObjectType::Qmgr;
    let mut steps = Vec::new();
    let mut has_generic = false;
    for entity in &asker.entities {
        let winner = run.aside(|run| matching.winner(entity, check.wanted, run));
        let mut records: Vec<_> = matching.records_of(entity).collect();
        let is_winner =
            |profile: &Profile| winner.is_some_and(|own| own.profile.name == profile.name);
        records.sort_by_key(|(profile, _)| !is_winner(profile));
        for (profile, record) in records {
            has_generic |= profile::is_generic(&profile.name);
            let (outcome, rule) = match winner.filter(|_| is_winner(profile)) {
                _ if record.known().is_none() => ("under a condition".to_owned(), record.span()),
                Some(Winner { reading, .. }) => {
                    let outcome = if reading.grants { "grants" } else { "lacks" };
                    (format!("{outcome} {}", check.word()), reading.entry.span)
                }
                None => ("less specific".to_owned(), record.granted_at(check.wanted)),
            };
            let target = match has_names {
                true => format!("{entity}: {}", profile.name),
                false => entity.to_string(),
            };
            steps.push(Step::new(STAGE, target, outcome, Some(rule)));
        }
    }
    if steps.is_empty() && alone {
        steps.push(Step::new(STAGE, "(none)", "no record applies", None));
    }
    if alone || has_generic || steps.len() > 1 {
        steps.into_iter().for_each(|step| run.record(|| step));
    }
}
