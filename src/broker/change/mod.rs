//! `grant` and `revoke`: one change for many requests, made of fixes and proven as a whole.

mod clearing;
mod granting;
mod remains;
mod turning;

pub(crate) use self::clearing::clear;
pub(crate) use self::granting::{Wishes, grant};
pub(crate) use self::remains::{Bystanders, Kept};
use super::Policy;
use super::fix::{Candidate, Fix, Medium, NoFix};
use crate::model::{Decision, Name, Related, Request};
use crate::source::closest;
use crate::syntax::language::Dialect;

/// What a system knows beyond the fix for one request.
pub(crate) trait Changes {
    /// The language of its commands. `None` if only its file can be changed.
    fn command_language(&self, policy: &Policy) -> Option<Dialect>;

    /// Those that one fix can turn together, in an order in which no fix is redone by a later one.
    fn batches(&self, requests: Vec<Request>, _wanted: Decision) -> Vec<Vec<Request>> {
        requests.into_iter().map(|one| vec![one]).collect()
    }

    /// What else a program that makes `request` may need.
    fn implied(&self, request: &Request, client: Client) -> Result<Vec<Related>, NoFix>;

    /// A sentence, if the request may be about something that does not exist.
    fn query_name(&self, _request: &Request) -> Option<String> {
        None
    }

    /// The groups that the asker is known to be in.
    fn groups_of(&self, asker: &Request) -> Vec<Name>;

    fn holdings(&self, policy: &Policy, holder: &Holder) -> Result<Holdings, NoFix>;
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Client {
    /// It asks only for what it does.
    Plain,
    Jms,
}

/// Whose own grants are to go.
pub(crate) enum Holder<'a> {
    /// With the UID string and the groups that were given.
    User(&'a Request),
    Group(&'a Name),
}

impl Holder<'_> {
    pub fn name(&self) -> &Name {
        match self {
            Self::User(asker) if asker.user.is_empty() => asker.uid.as_ref().unwrap_or(&asker.user),
            Self::User(asker) => &asker.user,
            Self::Group(name) => name,
        }
    }
}

/// The grants that name one user or group.
#[derive(Default)]
pub(crate) struct Holdings {
    /// Each takes them all away. The tidiest comes first, and there is none if nothing is held.
    pub ways: Vec<Candidate>,
    /// Sentences on what else is tied to the name, and stays.
    pub remarks: Vec<String>,
    /// Why there may be more, as a clause.
    pub doubt: Option<String>,
}

impl Holdings {
    /// A slip in the name must not pass for an id that holds nothing.
    pub fn suggest<'a>(&mut self, name: &str, known: impl Iterator<Item = &'a str> + Clone) {
        if self.ways.is_empty() && !known.clone().any(|other| other == name) {
            let hint = closest(name, known).map(|near| format!("; did you mean `{near}`?"));
            let hint = hint.unwrap_or_default();
            self.remarks.push(format!("no rule names `{name}`{hint}"));
        }
    }
}

/// One thing that the change is for.
pub(crate) struct Item {
    pub subject: Subject,
    pub fate: Fate,
}

pub(crate) enum Subject {
    /// Normalized.
    Asked(Request),
    /// Nobody asked for it, and this is who needs it.
    Implied(Request, &'static str),
    /// All that is granted to this user or group by name.
    Holdings(String),
    /// Something that is no single request, such as a record of a log, in words.
    Other(String),
}

impl Subject {
    pub fn request(&self) -> Option<&Request> {
        match self {
            Self::Asked(request) | Self::Implied(request, _) => Some(request),
            Self::Holdings(_) | Self::Other(_) => None,
        }
    }
}

/// The reasons are clauses.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) enum Fate {
    AlreadySo,
    Changed,
    Refused(String),
    /// The files do not settle the verdict, with or without the change.
    Open(String),
}

/// What it all comes to. The first that applies is given.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Standing {
    Refused,
    NotProven,
    Proven,
    NotNeeded,
}

#[derive(Default)]
pub(crate) struct Proposal {
    pub items: Vec<Item>,
    /// `None` if nothing is changed.
    pub fix: Option<Fix>,
    /// Checks that the program may meet too, which would fail and are not granted.
    pub not_granted: Vec<Related>,
    pub bystanders: Vec<Bystanders>,
    pub kept: Kept,
    /// What the verdicts after the change rest on.
    pub assumptions: Vec<String>,
    pub remarks: Vec<String>,
}

impl Proposal {
    pub fn standing(&self) -> Standing {
        let any = |is_it: fn(&Fate) -> bool| self.items.iter().any(|item| is_it(&item.fate));
        match &self.fix {
            _ if any(|fate| matches!(fate, Fate::Refused(_))) => Standing::Refused,
            _ if any(|fate| matches!(fate, Fate::Open(_))) => Standing::NotProven,
            Some(fix) if fix.diff.gaps.is_empty() => Standing::Proven,
            Some(_) => Standing::NotProven,
            None => Standing::NotNeeded,
        }
    }

    /// The policy as the change leaves it.
    pub fn after<'a>(&'a self, before: &'a Policy) -> &'a Policy {
        self.fix.as_ref().map_or(before, |fix| &fix.after)
    }
}

/// Denies each of `requests`, which are normalized. Without a `medium`, the files are changed if they can be.
pub(crate) fn revoke(policy: &Policy, requests: &[Request], medium: Option<Medium>) -> Proposal {
    let asked = requests.iter().cloned().map(Subject::Asked);
    let task = turning::Task {
        policy,
        wanted: Decision::Deny,
        forbidden: &[],
        typed: &[],
        medium,
    };
    let mut proposal = task.propose(asked.collect());
    proposal.kept = Kept::beside(proposal.after(policy), requests);
    proposal
}

/// The language that the commands for `policy` are printed in.
pub(crate) fn command_language(policy: &Policy) -> Option<Dialect> {
    policy.broker.command_language(policy)
}

/// The media to try, in order.
pub(crate) fn media(policy: &Policy, medium: Option<Medium>) -> Vec<Medium> {
    let can_patch = super::fix::Edit::targets(policy).next().is_some();
    match (medium, command_language(policy)) {
        (Some(medium), _) => vec![medium],
        (None, None) => vec![Medium::Files],
        (None, Some(_)) if can_patch => vec![Medium::Files, Medium::Commands],
        (None, Some(_)) => vec![Medium::Commands],
    }
}
