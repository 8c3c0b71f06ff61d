//! What stops a caller, and what a new record could test and would lead to.

use super::admission::past_other_gates;
use super::connection::{LOGIN, channel_of};
use super::definition::Channel;
use super::distinguished_name::{DistinguishedName, ISSUER, SUBJECT};
use super::passwords::Passwords;
use crate::model::{Name, Outcome, Request, Run};

use crate::systems::mq::Mq;

/// The gate that refused a connection.
pub(crate) enum Blocker {
    AddressList,
    Definition,
    Certificate,
    Mapping,
    UserList,
    Password,
}

impl Blocker {
    /// `outcome` has a trace, in which no gate follows the one that refused.
    pub fn of(outcome: &Outcome) -> Self {
        let gates = outcome
            .story
            .steps
            .first()
            .and_then(|channel| channel.steps.last());
        match gates.map(|step| step.stage) {
            Some("blockaddr") => Self::AddressList,
            Some("tls") => Self::Certificate,
            Some("mapping") => Self::Mapping,
            Some("blockuser") => Self::UserList,
            Some("password") => Self::Password,
            _ => Self::Definition,
        }
    }
}

/// The narrowest thing that a mapping record can know this caller by.
pub(crate) enum Credential {
    Certificate {
        subject: String,
        issuer: Option<String>,
    },
    Partner(Name),
    ClientUser(Name),
}

impl Mq {
    pub fn credential(&self, request: &Request) -> Option<Credential> {
        let run = &mut Run::quiet();
        let channel = Channel::find(self, channel_of(request)?, request, run).ok()?;
        let name = |key| {
            DistinguishedName::of_certificate(request.prop(key)?)
                .ok()
                .map(|name| name.example(None))
        };
        if let Some(subject) = name(SUBJECT.property).filter(|_| channel.has_tls(run)) {
            return Some(Credential::Certificate {
                subject,
                issuer: name(ISSUER.property),
            });
        }
        if !channel.is_client {
            return request
                .prop("qmname")
                .map(|name| Credential::Partner(name.into()));
        }
        let passwords = Passwords::of(&self.objects, run);
        let tests_login =
            self.channels.adopts_early() && passwords.are_checked(run) && passwords.adopts(run);
        let user = request
            .prop(LOGIN)
            .filter(|_| tests_login)
            .unwrap_or(&request.user);
        (!user.is_empty()).then(|| Credential::ClientUser(user.into()))
    }

    /// The request as the channel would make it if no record had a say.
    pub fn unmapped(&self, request: &Request) -> Option<Request> {
        past_other_gates(self, request)
    }
}
