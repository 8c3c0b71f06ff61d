//! One check of one authority on one object, as the object authority manager makes it.

use super::accounts::{Accounts, Asker, Entity, EntityKind};
use super::edit::Change;
use super::records::{Matching, Profile, Record, Shelf, Source, Winner};
use super::settings::SecurityPolicy;
use super::{Oam, profile};
use crate::model::{Doubt, Run, Verdict};
use crate::source::Span;
use crate::systems::objects::{Authorities, ObjectType};

/// The authorities of which any one will do: `sub` covers resuming too.
pub(crate) fn sufficient(authority: Authorities) -> Authorities {
    match authority {
        Authorities::RESUME => Authorities::RESUME | Authorities::SUB,
        _ => authority,
    }
}

/// What is asked of the records.
#[derive(Clone, Copy)]
pub(super) struct Check<'a> {
    pub shelf: Shelf,
    pub name: &'a str,
    /// A single one.
    pub authority: Authorities,
}

pub(super) enum Fact<'a> {
    Privileged(&'a Entity),
    Consulted(Check<'a>, Verdict),
    /// A record of the asker's matches, and this command gives it its standing.
    Matched(Check<'a>, &'a Profile, &'a Entity, Standing, Span),
    /// None of these has a record that matches.
    NoneMatched(&'a [&'a Entity]),
    /// With whether the entity's records count for every user.
    Granted(Check<'a>, Winner<'a>, bool),
    /// The files name the entity that holds the grant in its long form.
    Shortened(&'a Entity),
    /// This command, which came after the grant, names no authority.
    IdleCommand(Span),
    NoRecord(Check<'a>, &'a Asker),
    /// The record that comes nearest does not grant.
    Lacking(Check<'a>, Winner<'a>, Lack<'a>),
    /// That record is there to say no.
    Withholds(Check<'a>, Winner<'a>),
    /// The first profile is taken to be more specific than the second.
    UndocumentedOrder(&'a str, &'a str),
    /// The record that hides a grant was made by commands that only revoke.
    MadeByRevoking,
    /// Another user holds the authority, and so might that user's primary group.
    GrantToUser(&'a Entity, Span),
    /// `crt` is not held for the type, but it is on the queue manager.
    CreatesAnything,
    /// It is held for neither.
    CreatesNothing(ObjectType),
}

pub(super) enum Standing {
    Conditional,
    Grants,
    Lacks,
    LessSpecific,
}

pub(super) enum Lack<'a> {
    /// It hides a grant on this less specific profile.
    Hides(&'a Profile),
    Withheld,
    NeverGranted,
}

impl Oam {
    /// Whether the asker holds a single authority on this object.
    pub fn authorize(
        &self,
        asker: &Asker,
        object_type: ObjectType,
        name: &str,
        authority: Authorities,
        run: &mut Run<'_>,
    ) -> Verdict {
        if self.is_privileged(asker, run) {
            return Verdict::new(true, None);
        }
        let consult = |shelf, run: &mut Run<'_>| {
            let check = Check {
                shelf,
                name,
                authority,
            };
            run.step(
                |run| self.consult(asker, check, run),
                |verdict| Fact::Consulted(check, verdict.clone()),
            )
        };
        let shelf = Shelf::of(object_type, authority);
        let verdict = consult(shelf, run);
        match shelf.wider() {
            Some(wider) if !verdict.allow && self.may_grant(wider, authority) => {
                let for_all = consult(wider, run);
                run.tell(match for_all.allow {
                    true => Fact::CreatesAnything,
                    false => Fact::CreatesNothing(object_type),
                });
                for_all
            }
            _ => verdict,
        }
    }

    fn may_grant(&self, shelf: Shelf, authority: Authorities) -> bool {
        let mut profiles = self.records.profiles(shelf);
        self.records.open(shelf).next().is_some()
            || profiles.any(|profile| profile.may_grant(authority))
    }

    pub(super) fn is_privileged(&self, asker: &Asker, run: &mut Run<'_>) -> bool {
        let privilege = self.accounts.privilege(asker, run);
        if let Some(entity) = privilege {
            run.tell(Fact::Privileged(entity));
        }
        privilege.is_some()
    }

    pub(super) fn consult(&self, asker: &Asker, check: Check<'_>, run: &mut Run<'_>) -> Verdict {
        let wanted = sufficient(check.authority);
        let matching = self.records.matching(check.shelf, check.name);
        let source = matching.granted(asker, wanted, run);
        let consultation = Consultation {
            accounts: &self.accounts,
            asker,
            check,
            wanted,
            matching,
        };
        if run.is_tracing() {
            consultation.tell_matches(run);
        }
        match source {
            Some(Source::Record(winner)) => {
                if run.wants_reason() {
                    consultation.tell_grant(winner, run);
                }
                Verdict::new(true, Some(winner.rule()))
            }
            Some(Source::Supposed) => Verdict::new(true, None),
            None => consultation.deny(run),
        }
    }
}

/// One check, with the records that bear on it.
struct Consultation<'a> {
    accounts: &'a Accounts,
    asker: &'a Asker,
    check: Check<'a>,
    /// Any one of them will do.
    wanted: Authorities,
    matching: Matching<'a>,
}

impl<'a> Consultation<'a> {
    fn winner(&self, entity: &Entity, run: &Run<'_>) -> Option<Winner<'a>> {
        run.aside(|run| self.matching.winner(entity, self.wanted, run))
    }

    /// The verdict names the record that says no, if the authority was not simply never granted.
    fn deny(&self, run: &mut Run<'_>) -> Verdict {
        let (asker, wanted, matching) = (self.asker, self.wanted, &self.matching);
        let shelf = self.check.shelf;
        let all = shelf.object_type.authorities();
        let weighed = asker.entities.iter().filter_map(|entity| {
            let winner = self.winner(entity, run)?;
            let hides = matching.offer(entity, wanted).is_some();
            let withholds = !shelf.class && winner.record.withholds(wanted, all);
            Some((winner, (hides, withholds)))
        });
        let nearest = weighed.max_by_key(|(_, weight)| *weight);
        let nearest = nearest.map(|(winner, (hides, withholds))| (winner, hides || withholds));
        if run.wants_reason() {
            match nearest {
                Some((winner, refuses)) => self.tell_lack(winner, refuses, run),
                None => run.tell(Fact::NoRecord(self.check, asker)),
            }
            self.tell_grant_to_user(run);
        }
        // Where nobody gave the user's groups, any group that holds the authority may be one of them.
        let may_join = |group: &Entity| self.accounts.may_join(asker, group);
        let allow = !asker.groups_known
            && matching
                .holder(wanted, may_join, run)
                .is_some_and(|group| run.suppose(&Doubt::membership(&asker.user, &group.name)));
        let refusal = nearest.filter(|(_, refuses)| *refuses);
        Verdict::new(allow, refusal.map(|(winner, _)| winner.rule()))
    }

    fn tell_grant(&self, winner: Winner<'_>, run: &mut Run<'_>) {
        let entity = &winner.record.entity;
        let is_public = self.accounts.is_public(entity);
        run.tell(Fact::Granted(self.check, winner, is_public));
        if self.accounts.is_shortened(entity) {
            run.tell(Fact::Shortened(entity));
        }
        let backwards = winner.record.history.iter().rev();
        let mut later = backwards.take_while(|revision| revision.span != winner.rule());
        if let Some(idle) = later.find(|revision| revision.change == Change::NOTHING) {
            run.tell(Fact::IdleCommand(idle.span));
        }
        self.tell_ties(winner, run);
    }

    fn tell_lack(&self, winner: Winner<'_>, refuses: bool, run: &mut Run<'_>) {
        let offer = self.matching.offer(&winner.record.entity, self.wanted);
        let lack = match offer {
            Some((hidden, _)) if hidden.name != winner.profile.name => Lack::Hides(hidden),
            _ if refuses => Lack::Withheld,
            _ => Lack::NeverGranted,
        };
        run.tell(Fact::Lacking(self.check, winner, lack));
        let all = self.check.shelf.object_type.authorities();
        if run.is_tracing() && refuses && winner.record.withholds(self.wanted, all) {
            run.tell(Fact::Withholds(self.check, winner));
        }
        self.tell_ties(winner, run);
        let only_revokes = |change: Change| change.added().is_empty() && change != Change::NOTHING;
        if offer.is_some() && winner.record.changes().all(only_revokes) {
            run.tell(Fact::MadeByRevoking);
        }
    }

    /// By default Unix stores a grant to a user for the user's whole primary group.
    fn tell_grant_to_user(&self, run: &mut Run<'_>) {
        let is_own_group =
            |own: &Entity| own.kind == EntityKind::Group && !self.accounts.is_public(own);
        let has_groups = !self.asker.groups_known || self.asker.entities.iter().any(is_own_group);
        if self.accounts.security_policy == SecurityPolicy::User || !has_groups {
            return;
        }
        // Principals sort first, and a few are enough to look at.
        let profiles = self.matching.profiles.iter();
        let mut records = profiles.flat_map(|profile| profile.records.iter().take(8));
        let is_grant = |record: &&Record| {
            record.entity.kind == EntityKind::Principal && record.possible().any(self.wanted)
        };
        if let Some(record) = records.find(is_grant) {
            let rule = record.granted_at(self.wanted);
            run.tell(Fact::GrantToUser(&record.entity, rule));
        }
    }

    /// Says so if the winner owes its place to an order that IBM does not document.
    fn tell_ties(&self, winner: Winner<'_>, run: &mut Run<'_>) {
        for (other, record) in self.matching.records_of(&winner.record.entity) {
            let disagrees = record.possible().any(self.wanted) != winner.grants;
            if disagrees && !profile::contest(&winner.profile.name, &other.name).documented {
                run.tell(Fact::UndocumentedOrder(&winner.profile.name, &other.name));
            }
        }
    }

    /// Each record of the asker's that matches. A walk shows one specific grant by itself.
    fn tell_matches(&self, run: &mut Run<'_>) {
        let in_walk = self.wanted.any(Authorities::WALKED);
        let mut matches = Vec::new();
        let mut says_more = false;
        for entity in &self.asker.entities {
            let winner = self.winner(entity, run);
            let won =
                |profile: &Profile| winner.filter(|winner| winner.profile.name == profile.name);
            let mut records: Vec<_> = self.matching.records_of(entity).collect();
            records.sort_by_key(|(profile, _)| won(profile).is_none());
            for (profile, record) in records {
                let (standing, rule) = match won(profile) {
                    _ if record.known().is_none() => (Standing::Conditional, record.span),
                    Some(winner) if winner.grants => (Standing::Grants, winner.rule()),
                    Some(winner) => (Standing::Lacks, winner.rule()),
                    None => (Standing::LessSpecific, record.granted_at(self.wanted)),
                };
                says_more |=
                    profile::is_generic(&profile.name) || matches!(standing, Standing::Lacks);
                matches.push(Fact::Matched(self.check, profile, entity, standing, rule));
            }
        }
        if matches.is_empty() && !in_walk {
            let entities = self.asker.entities.iter();
            let own = Vec::from_iter(entities.filter(|own| !self.accounts.is_public(own)));
            run.tell(Fact::NoneMatched(&own));
        } else if !in_walk || says_more || matches.len() > 1 {
            matches.into_iter().for_each(|fact| run.tell(fact));
        }
    }
}
