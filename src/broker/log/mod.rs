//! Broker logs to the access checks that they record, and those to requests.
//!
//! Logs reach us through tickets and mails, so no reader relies on where a line ends.

pub(crate) mod fields;
mod logged;
mod pasted;
mod record;
mod seen;
pub(crate) mod splitter;
#[cfg(test)]
pub(crate) mod testing;
mod trial;

pub(crate) use self::logged::{Changed, Lack, LoggedRequest};
pub(crate) use self::pasted::unwrapped;
pub(crate) use self::record::{Change, Check, Event, Others, Reader, Record, Unreadable};
pub(crate) use self::seen::{Evidence, Period, Programs, Seen};
pub(crate) use self::trial::Trial;
use super::Policy;
use crate::model::{Decision, Name, Outcome, Request};

/// The log of one product.
pub(crate) struct Format {
    /// The program that writes it.
    pub writer: &'static str,
    /// What its reader looks for.
    pub messages: &'static str,
    pub reader: fn() -> Box<dyn Reader>,
}

/// Why a record must not get the fix that its request would.
pub(crate) enum Diagnosis {
    /// The real cause, which is not that a rule is missing.
    Cause(String),
    /// A rule is missing, but this makes it unsafe to add.
    Risk(String),
}

/// What a system knows about its own records. Only the last method must be given.
pub(crate) trait Replay {
    /// The queue manager that the files are about, if its name is known.
    fn qmgr(&self) -> Option<&str> {
        None
    }

    /// What is taken for granted in reading records of this kind.
    fn assumption(&self, _evidence: Evidence) -> Option<&'static str> {
        None
    }

    /// Why the files make it unsafe to take a record at its word.
    fn doubt(&self, _policy: &Policy, _check: &Check) -> Option<Unreadable> {
        None
    }

    /// The part of the object's name that counts, if the system makes up the rest anew each time.
    fn stem<'r>(&self, _request: &'r Request) -> Option<&'r str> {
        None
    }

    /// The names of the rules that may decide a request, as a [`Change`] gives them.
    fn rules_for(&self, _request: &Request) -> Vec<Name> {
        Vec::new()
    }

    /// What to know of a record before trusting the verdict, as clauses.
    fn remarks(&self, _logged: &LoggedRequest) -> Vec<String> {
        Vec::new()
    }

    /// Fills in what follows from the rest of a record. The check has one action at most.
    fn infer(&self, _id: &str, _check: &mut Check) {}

    /// Amends the list of what the record lacks: so far the user, the action, the type and the name.
    fn list_lacks(&self, _request: &Request, _missing: &mut Vec<Lack>) {}

    /// The types that a record without one may be about.
    fn likely_types(&self) -> &'static [&'static str] {
        &[]
    }

    /// The requests that a record without an action may be about. `request` has all else.
    fn with_each_action(&self, _id: &str, _request: &Request) -> Vec<Request> {
        Vec::new()
    }

    /// The verdict, if the record says enough for one that no plain request would give.
    fn settle(&self, _policy: &Policy, _logged: &LoggedRequest) -> Option<Outcome> {
        None
    }

    /// Why the verdicts on the requests that were tried would not be about what the record is.
    fn mismatch(
        &self,
        _policy: &Policy,
        _logged: &LoggedRequest,
        _tried: &[(Request, Decision)],
    ) -> Option<String> {
        None
    }

    /// What lets the operation through although the logged check fails.
    fn overcome_by(&self, _policy: &Policy, _request: &Request) -> Option<&'static str> {
        None
    }

    /// What the clues of a record show.
    fn diagnose(&self, _policy: &Policy, _logged: &LoggedRequest) -> Option<Diagnosis> {
        None
    }

    /// How the live system may differ from the files, beyond its rules, where it refused what they allow.
    fn likely_causes(&self, logged: &LoggedRequest) -> Vec<String>;
}
