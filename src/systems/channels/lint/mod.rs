//! Rules for IBM MQ channel admission.

mod administrators_unblocked;
mod channel_admits_nobody;
mod channel_checks_off;
mod inert_channel_record;
mod missing_back_stop;
mod overridden_channel_block;
mod privileged_channel_id;
#[cfg(test)]
mod tests;
mod unproven_client_id;

use crate::broker::lint::{Context, Rule, Witness};
use crate::model::{Decision, Request};
use crate::source::Span;
use crate::systems::mq::Mq;
use crate::systems::objects::queue_manager::{PasswordCheck, QueueManager};
use crate::systems::objects::{Attribute, Switch};

pub(crate) const RULES: &[&Rule] = &[
    &channel_checks_off::CHANNEL_CHECKS_OFF,
    &privileged_channel_id::PRIVILEGED_CHANNEL_ID,
    &administrators_unblocked::ADMINISTRATORS_UNBLOCKED,
    &missing_back_stop::MISSING_BACK_STOP,
    &overridden_channel_block::OVERRIDDEN_CHANNEL_BLOCK,
    &unproven_client_id::UNPROVEN_CLIENT_ID,
    &inert_channel_record::INERT_CHANNEL_RECORD,
    &channel_admits_nobody::CHANNEL_ADMITS_NOBODY,
];

/// How many of the channels under one profile are tried for a witness.
const CHANNELS_TRIED: usize = 12;

fn mq<'a>(context: &Context<'a>) -> Option<&'a Mq> {
    context.system()
}

/// The queue manager, unless its records are switched off: that is then the one thing to say.
fn mq_with_records<'a>(context: &Context<'a>) -> Option<&'a Mq> {
    mq(context).filter(|mq| switched_off(mq, |qmgr| &qmgr.channel_records).is_none())
}

/// The parameter that disables this attribute of the queue manager.
fn switched_off(mq: &Mq, switch: fn(&QueueManager) -> &Attribute<Switch>) -> Option<Span> {
    let switch = switch(mq.objects.known_qmgr()?);
    switch
        .is_surely(Switch::Disabled)
        .then(|| switch.parameter())?
}

/// The parameter that makes MQ ignore passwords.
fn passwords_off(mq: &Mq) -> Option<Span> {
    let name = &mq.objects.known_qmgr()?.connection_authentication;
    if name.text().is_empty() {
        return name.parameter();
    }
    let check = &mq.objects.authinfos.known(name.text())?.client_check;
    check
        .is_surely(PasswordCheck::None)
        .then(|| check.parameter())?
}

/// The first of `requests` that is admitted.
fn admitted(context: &Context<'_>, requests: impl IntoIterator<Item = Request>) -> Option<Witness> {
    requests
        .into_iter()
        .find_map(|request| context.witness(request, Decision::Allow))
}

fn as_mqm(request: Request) -> Request {
    Request {
        user: "mqm".into(),
        ..request
    }
}

/// The same connection, with the right password for the id that it asserts.
fn with_password(request: Request) -> Request {
    let user = request.user.clone();
    request.property("authuser", &user)
}

/// Whether the witness had to prove who it is.
fn is_authenticated(witness: &Witness) -> bool {
    ["authuser", "sslpeer"]
        .iter()
        .any(|key| witness.request().prop(key).is_some())
}

fn runs_as(witness: &Witness) -> &str {
    witness.outcome().runs_as.as_deref().unwrap_or_default()
}
