//! Rules for IBM MQ channel admission.

mod administrators_unblocked;
mod callers;
mod channel_admits_nobody;
mod channel_checks_off;
mod inert_channel_record;
mod missing_back_stop;
mod overridden_channel_block;
mod privileged_channel_id;
#[cfg(test)]
mod tests;
mod unproven_client_id;

use super::Platform;
use super::property::{LOGIN, PEER};
use super::script::Records;
use crate::broker::lint::{Context, Rule, Witness};
use crate::model::{Decision, Request};
use crate::source::Span;
use crate::systems::objects::queue_manager::{PasswordCheck, QueueManager};
use crate::systems::objects::{Attribute, Objects, Switch, Word};

/// Every platform has them.
pub(crate) trait Rules: Platform + Sized {
    const CHANNEL_RULES: &'static [&'static Rule] = &[
        &channel_checks_off::rule::<Self>(),
        &privileged_channel_id::rule::<Self>(),
        &administrators_unblocked::rule::<Self>(),
        &missing_back_stop::rule::<Self>(),
        &overridden_channel_block::rule::<Self>(),
        &unproven_client_id::rule::<Self>(),
        &inert_channel_record::rule::<Self>(),
        &channel_admits_nobody::rule::<Self>(),
    ];
}

impl<P: Platform> Rules for P {}

/// `None` if the records are switched off: that is then the one thing to say.
fn with_records<'a, P: Platform>(context: &Context<'a>) -> Option<(&'a P, &'a Records)> {
    let platform = context.system::<P>()?;
    let are_on = switched_off(platform.objects(), |qmgr| &qmgr.channel_records).is_none();
    are_on.then_some((platform, &platform.channels().records))
}

/// The parameter that sets an attribute to `word`.
fn set_to<W: Word>(attribute: &Attribute<W>, word: W) -> Option<Span> {
    match attribute.is_surely(word) {
        true => attribute.parameter(),
        false => None,
    }
}

/// The parameter that disables this attribute of the queue manager.
fn switched_off(
    objects: &Objects,
    switch: fn(&QueueManager) -> &Attribute<Switch>,
) -> Option<Span> {
    set_to(switch(objects.known_qmgr()?), Switch::Disabled)
}

/// The parameter that makes MQ ignore passwords.
fn passwords_off(objects: &Objects) -> Option<Span> {
    let connauth = &objects.known_qmgr()?.connection_authentication;
    match connauth.text() {
        "" => connauth.parameter(),
        name => set_to(
            &objects.authinfos.known(name)?.client_check,
            PasswordCheck::None,
        ),
    }
}

/// The first of `requests` that is admitted.
fn admitted(context: &Context<'_>, requests: impl IntoIterator<Item = Request>) -> Option<Witness> {
    let mut requests = requests.into_iter();
    requests.find_map(|request| context.witness(request, Decision::Allow))
}

/// The same connection, with the right password for the id that it asserts.
fn with_password(request: &Request) -> Request {
    request.clone().property(LOGIN, &request.user)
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
