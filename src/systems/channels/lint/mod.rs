//! Rules for IBM MQ channel admission.

mod administrators_unblocked;
pub(super) mod askers;
pub(super) mod callers;
mod channel_admits_nobody;
mod channel_checks_off;
mod inbound;
mod inert_channel_record;
mod missing_back_stop;
mod missing_stock_block;
mod overridden_channel_block;
mod privileged_channel_id;
#[cfg(test)]
mod tests;
mod unauthenticated_channel;
mod unproven_client_id;

use self::callers::{Callers, with_callers};
use super::Platform;
use super::passwords::Passwords;
use super::property::{LOGIN, PEER};
use super::record::{Demand, Mapping};
use super::script::{Record, Records};
use crate::broker::lint::{Context, Finding, Rule, Witness};
use crate::model::{Name, Row, Varying};
use crate::source::Span;
use crate::systems::objects::queue_manager::{PasswordCheck, QueueManager};
use crate::systems::objects::{Attribute, Objects, Switch, Word};

/// Every platform has them.
pub(crate) trait Rules: Platform + Sized {
    const CHANNEL_RULES: &'static [&'static Rule] = &[
        &channel_checks_off::rule::<Self>(),
        &privileged_channel_id::rule::<Self>(),
        &administrators_unblocked::rule::<Self>(),
        &missing_stock_block::rule::<Self>(),
        &missing_back_stop::rule::<Self>(),
        &overridden_channel_block::rule::<Self>(),
        &unauthenticated_channel::rule::<Self>(),
        &unproven_client_id::rule::<Self>(),
        &inert_channel_record::rule::<Self>(),
        &channel_admits_nobody::rule::<Self>(),
    ];
}

impl<P: Platform> Rules for P {}

/// Runs `check` unless the records are switched off: that is then the one thing to say.
fn with_records<P: Platform>(
    context: &Context<'_>,
    findings: &mut Vec<Finding>,
    check: fn(&Callers<'_, P>, &mut Vec<Finding>),
) {
    let is_off = |it: &P| switched_off(it.objects(), |qmgr| &qmgr.channel_records).is_some();
    if !context.system().is_some_and(is_off) {
        with_callers(context, findings, check);
    }
}

/// Each mapping that a command gives, if only under a condition, with its row and that command.
fn given_mappings(
    records: &Records,
) -> impl Iterator<Item = (&Row<Record<Mapping>>, &Mapping, Span)> {
    records.mappings.rows().iter().flat_map(|row| {
        let versions = row.value.states.versions();
        versions.filter_map(move |mapping| Some((row, mapping, mapping.origin?)))
    })
}

/// The parameter that sets an attribute to `word`.
fn set_to<W: Word>(attribute: &Attribute<W>, word: W) -> Option<Span> {
    match attribute.is_surely(word) {
        true => attribute.parameter(),
        false => None,
    }
}

/// What `read` gives in the first of `states`, if it gives something in all of them.
fn in_every<T>(
    states: impl IntoIterator<Item = T>,
    read: impl Fn(T) -> Option<Span>,
) -> Option<Span> {
    let spans: Option<Vec<Span>> = states.into_iter().map(read).collect();
    spans?.first().copied()
}

/// The parameter that disables this attribute of the queue manager, whatever a script's conditions.
fn switched_off(
    objects: &Objects,
    switch: fn(&QueueManager) -> &Attribute<Switch>,
) -> Option<Span> {
    in_every(objects.queue_managers.possible(""), |qmgr| {
        set_to(switch(qmgr), Switch::Disabled)
    })
}

/// The parameter that makes MQ ignore passwords, whatever a script's conditions.
fn passwords_off(objects: &Objects) -> Option<Span> {
    in_every(objects.queue_managers.possible(""), |qmgr| {
        let connauth = &qmgr.connection_authentication;
        match connauth.text() {
            "" => connauth.parameter(),
            name => in_every(objects.authinfos.object(name)?.possible(), |authinfo| {
                set_to(&authinfo.as_ref()?.client_check, PasswordCheck::None)
            }),
        }
    })
}

/// Whether CONNAUTH demands a password of every client, in every case.
fn surely_demands_passwords(objects: &Objects) -> bool {
    let demands = Varying::of(|run| Passwords::of(objects, run).requirement(run).demand);
    demands == Some(Varying::Known(Demand::Everyone))
}

/// Whether the id is privileged in any case.
fn may_be_privileged(platform: &impl Platform, id: &str, groups: Option<&[Name]>) -> bool {
    let account = platform.account(id, groups);
    Varying::of(|run| platform.is_privileged(&account, run)) != Some(Varying::Known(false))
}

/// Whether the witness had to prove who it is.
fn is_authenticated(witness: &Witness) -> bool {
    let request = witness.request();
    request.prop(LOGIN).or(request.prop(PEER)).is_some()
}

/// Empty for "a member of these groups".
fn runs_as(witness: &Witness) -> &str {
    witness.outcome().runs_as.as_deref().unwrap_or_default()
}
