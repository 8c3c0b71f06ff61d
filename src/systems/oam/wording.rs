//! The words for what is found, and what is left open, about authority records.

use super::accounts::{EntityKind, MqmUnderLdap};
use super::authorize::{Check, Fact, Lack, Standing, sufficient};
use super::records::{Shelf, Winner};
use super::unsettled::Unsettled;
use crate::model::{Aim, Claim, Narrator, Step, Tell};
use crate::source::Sources;
use crate::systems::objects::ObjectType;

const STAGE: &str = "profile";
const HOLDER: &str = "user or group";

impl Claim for Unsettled {
    fn whether(&self) -> String {
        match self {
            Self::Ldap => "authorization goes through LDAP, where no group is privileged".into(),
            Self::Grants(value, word) => format!("the command with `{value}` grants {word} here"),
            Self::Revokes(value, word) => {
                format!("the command with `{value}` takes {word} away here")
            }
        }
    }

    fn remedy(&self) -> String {
        match self {
            Self::Ldap => "give the values of CONNAUTH and AUTHORMD".into(),
            Self::Grants(value, _) | Self::Revokes(value, _) => value.hole.remedy(),
        }
    }
}

impl Tell for MqmUnderLdap {
    fn tell(self, to: &mut Narrator<'_>) {
        to.assume(|_| {
            "under LDAP authorization no group is privileged, and user mqm started the queue \
             manager"
                .into()
        });
    }
}

impl Tell for Fact<'_> {
    fn tell(self, to: &mut Narrator<'_>) {
        match self {
            Self::Privileged(entity) => {
                to.reason(|_| format!("{entity} is privileged and holds every authority"));
                to.record(|| {
                    Step::new(STAGE, entity.to_string(), "privileged", None).under(HOLDER)
                });
            }
            Self::Consulted(check, verdict) => to.record(|| {
                let outcome = if verdict.allow { "grants" } else { "no grant" };
                Step::new(STAGE, heading(check), outcome, verdict.rule)
            }),
            Self::Matched(check, profile, entity, standing, rule) => to.record(|| {
                let target = match check.shelf.sole_profile() {
                    Some(_) => entity.to_string(),
                    None => format!("{entity}: {}", profile.name),
                };
                let outcome = match standing {
                    Standing::Conditional => "under a condition".into(),
                    Standing::Grants => format!("grants {}", check.authority),
                    Standing::Lacks => format!("lacks {}", check.authority),
                    Standing::LessSpecific => "less specific".into(),
                };
                let step = Step::new(STAGE, target, outcome, Some(rule));
                match check.shelf.sole_profile() {
                    Some(_) => step.under(HOLDER),
                    None => step.row([(HOLDER, &*entity.to_string()), ("profile", &profile.name)]),
                }
            }),
            Self::NoneMatched(own) => to.record(|| {
                let own = Vec::from_iter(own.iter().map(ToString::to_string)).join(", ");
                Step::new(STAGE, "(none)", "no record applies", None).row([(HOLDER, &*own)])
            }),
            Self::Granted(check, winner, is_public) => {
                to.reason(|all| granted(all, check, winner, is_public))
            }
            Self::Shortened(entity) => to.assume(|_| {
                format!("{entity} is the account that the files name in its long form")
            }),
            Self::IdleCommand(rule) => to.assume(|all| {
                let place = all.place(rule);
                format!(
                    "`none` ({place}) takes nothing away; IBM does not document this, and \
                     `-all` is sure"
                )
            }),
            Self::NoRecord(check, asker) => to.reason(|_| {
                let whom = match asker.user.as_str() {
                    "" => "these groups".to_owned(),
                    user => format!("{user} or a group of theirs"),
                };
                let subject = subject(check);
                format!("never granted: no record for {whom} covers {subject}")
            }),
            Self::Lacking(check, winner, lack) => {
                to.reason(|all| lacking(all, check, winner, lack))
            }
            Self::Withholds(check, winner) => {
                let what = match winner.record.possible().is_empty() {
                    true => "a record with no authority".to_owned(),
                    false => format!("a command that takes {} away", check.authority),
                };
                to.refuses(Some(winner.rule()), Aim::Particular, what);
            }
            Self::UndocumentedOrder(first, second) => to.assume(|_| {
                format!("{first} is more specific than {second}; IBM does not document this order")
            }),
            Self::MadeByRevoking => to.assume(|_| {
                "a command that only revokes leaves an empty record; IBM does not document this"
                    .into()
            }),
            Self::GrantToUser(user, rule) => to.assume(|all| {
                format!(
                    "the grant to {user} ({}) is for that user alone; under Unix's default, \
                     `--set mq.security-policy=group`, it goes to the user's primary group",
                    all.place(rule)
                )
            }),
            Self::CreatesAnything => to.assume(|_| {
                "crt on the queue manager covers every type of object; IBM's pages differ on this"
                    .into()
            }),
            Self::CreatesNothing(object_type) => to.reason(|_| {
                format!(
                    "never granted: crt is held neither for type {object_type} nor for the queue \
                     manager"
                )
            }),
        }
    }
}

fn subject(check: Check<'_>) -> String {
    match (check.shelf.object_type, check.shelf.class) {
        (object_type, true) => format!("the class of type {object_type}"),
        (ObjectType::Qmgr, _) => "the queue manager".to_owned(),
        (object_type, _) => format!("{object_type} {}", check.name),
    }
}

fn heading(check: Check<'_>) -> String {
    let subject = subject(check);
    if check.shelf.sole_profile().is_some() {
        return format!("Records on {subject}: they add up");
    }
    format!("Profiles that match {subject}: the most specific of each user or group counts")
}

/// "on profile X (FILE:LINE)".
fn on(sources: &Sources, check: Check<'_>, winner: Winner<'_>) -> String {
    let place = sources.place(winner.rule());
    match check.shelf == Shelf::objects(ObjectType::Qmgr) {
        true => format!("on the queue manager ({place})"),
        false => format!("on profile {} ({place})", winner.profile.name),
    }
}

fn granted(sources: &Sources, check: Check<'_>, winner: Winner<'_>, is_public: bool) -> String {
    let (entity, on) = (&winner.record.entity, on(sources, check, winner));
    let held = match winner.revision.change.added() {
        added if added.any(check.authority) => check.authority,
        added => added & sufficient(check.authority),
    };
    match is_public && entity.kind == EntityKind::Group {
        true => format!("{entity}, which every user is in, has {held} {on}"),
        false => format!("{entity} has {held} {on}"),
    }
}

fn lacking(sources: &Sources, check: Check<'_>, winner: Winner<'_>, lack: Lack<'_>) -> String {
    let (entity, authority) = (&winner.record.entity, check.authority);
    let on = on(sources, check, winner);
    let held = match winner.record.possible() {
        held if held.is_empty() => "no authority".to_owned(),
        held => format!("only {held}"),
    };
    match lack {
        Lack::Hides(hidden) => format!(
            "{entity} has {held} {on}, which is more specific than {} and hides its {authority}",
            hidden.name
        ),
        Lack::Withheld => format!("{authority} is withheld from {entity} {on}"),
        Lack::NeverGranted => format!("never granted: {entity} has {held} {on}"),
    }
}
