//! The id that a channel runs as, as one source after another overrides it.

use super::admission::{Gate, unsettled};
use super::connection::LOGIN_GROUPS;
use super::record::Given;
use crate::model::{Name, Request, Run, Step};
use crate::source::Span;
use crate::systems::objects::Attribute;
use crate::systems::objects::channel::UserId;

/// The id of the listener, and so of a message channel that is given no other.
pub(super) const LISTENER: &str = "mqm";
/// What is kept of an id that the operating system has authenticated.
pub(super) const LONGEST_ADOPTED_ID: usize = 12;

pub(super) struct Identity {
    /// Empty for "a member of these groups".
    pub id: Name,
    /// Reads on after the id.
    pub source: &'static str,
    pub origin: Option<Span>,
    /// Set if `id` is an expression whose value the files lack.
    remedy: Option<String>,
    is_adopted: bool,
}

impl Identity {
    fn new(id: Name, source: &'static str, origin: Option<Span>) -> Self {
        Self {
            id,
            source,
            origin,
            remedy: None,
            is_adopted: false,
        }
    }

    /// MQ on Unix puts it in lower case.
    pub fn asserted(user: &str, is_windows: bool) -> Self {
        match user.contains(char::is_uppercase) && !is_windows {
            true => Self::new(user.to_lowercase().into(), "asserted, in lower case", None),
            false => Self::new(user.into(), "as asserted", None),
        }
    }

    pub fn of_listener() -> Self {
        Self::new(LISTENER.into(), "the listener's id", None)
    }

    pub fn of_channel(mca_user: &Attribute<UserId>) -> Self {
        Self {
            remedy: mca_user.unknown().map(|unknown| unknown.hole.remedy()),
            ..Self::new(
                mca_user.text().into(),
                "the channel's MCAUSER",
                mca_user.command(),
            )
        }
    }

    pub fn adopted(user: &str, is_cut: bool, origin: Option<Span>) -> Self {
        let (id, source) = match is_cut {
            true => (
                user.chars().take(LONGEST_ADOPTED_ID).collect(),
                "the password's id, cut to 12 characters",
            ),
            false => (user.into(), "the password's id"),
        };
        Self {
            is_adopted: true,
            ..Self::new(id, source, origin)
        }
    }

    pub fn mapped(mca_user: &Given) -> Self {
        Self {
            remedy: mca_user.remedy.clone(),
            ..Self::new(
                mca_user.text.clone(),
                "the record's MCAUSER",
                mca_user.origin,
            )
        }
    }

    /// The id, for a sentence.
    pub fn shown(&self) -> &str {
        if self.id.is_empty() {
            "the user"
        } else {
            &self.id
        }
    }

    pub fn step(&self, rule: Option<Span>) -> Step {
        Step::new(
            "identity",
            format!("id is {}", self.shown()),
            self.source,
            rule,
        )
    }

    /// Records that this is the id from here on.
    pub fn taken(self, run: &mut Run<'_>) -> Self {
        run.record(|| self.step(self.origin));
        self
    }

    /// Nothing more can be said of a connection whose id is not known.
    pub fn must_be_known(&self, run: &mut Run<'_>) -> Gate<()> {
        match &self.remedy {
            Some(remedy) => unsettled(run, &format!("the id `{}`", self.id), remedy, self.origin),
            None => Ok(()),
        }
    }

    /// The request as this id makes it. The groups that were given are those of the asserted id only.
    pub fn asking(&self, request: &Request, is_client: bool, is_windows: bool) -> Request {
        let is_asserted = self.id == request.user
            || self.id == request.user.to_lowercase()
            || (is_windows && self.id.eq_ignore_ascii_case(&request.user));
        let mut asked = request.clone();
        asked.user = self.id.clone();
        asked.groups.take_if(|_| !(is_client && is_asserted));
        let login_groups = request.prop(LOGIN_GROUPS).filter(|_| self.is_adopted);
        if let Some(groups) = login_groups {
            let groups = groups
                .split(',')
                .map(str::trim)
                .filter(|group| !group.is_empty());
            asked
                .groups
                .get_or_insert_default()
                .extend(groups.map(Name::from));
        }
        asked.channel = None;
        asked
            .props
            .retain(|(key, _)| !super::PROPERTIES.contains(&key.as_str()));
        asked
    }
}
