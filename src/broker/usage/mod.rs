//! Which grants the evidence uses, and the policy without those that it does not.
//!
//! A system lists its grants and marks those behind each use. What a record leaves open is marked
//! too, so a grant counts as unused only if no record could have used it.

mod marks;
mod survey;
mod tighter;

pub(crate) use self::marks::{Marks, Standing};
pub(crate) use self::survey::{Survey, may_be_use, survey};
pub(crate) use self::tighter::tighter;
use super::Policy;
use super::fix::{Candidate, NoFix};
use super::log::LoggedRequest;
use crate::source::Span;

pub(crate) trait Usage {
    /// The error says why no use of them can be read.
    fn grants<'a>(&'a self, _policy: &'a Policy) -> Result<Box<dyn Grants + 'a>, NoFix> {
        Err(NoFix("no record of use is read for this system".to_owned()))
    }
}

/// The least that can be taken away. It is known by its position in [`Grants::list`].
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(crate) struct Grant {
    /// As in "group pay".
    pub holder: String,
    /// As in "queue PAY.**".
    pub object: String,
    pub authority: String,
    pub rule: Span,
}

/// The grants of one policy.
pub(crate) trait Grants {
    fn list(&self) -> Vec<Grant>;

    /// The statements that may grant more, of which the files give only a part.
    fn unlisted(&self) -> Vec<Span> {
        Vec::new()
    }

    /// The records that show a use. It reads on after "give".
    fn evidence(&self) -> &'static str;

    /// Marks those that no record could settle.
    fn mark_blind_spots(&mut self, marks: &mut Marks);

    /// Marks those that are behind a record of use, or may be.
    fn credit(&mut self, used: &LoggedRequest, marks: &mut Marks) -> Agreement;

    /// Marks all that an unread record of this user, or of anybody, could have used.
    fn leave_open(&mut self, user: Option<&str>, why: &'static str, marks: &mut Marks);

    /// The change that takes these away. They are in order.
    fn without(&self, grants: &[usize]) -> Result<Candidate, NoFix>;

    /// What else follows from that on the live system.
    fn caveats(&self, _grants: &[usize]) -> Vec<String> {
        Vec::new()
    }
}

/// Whether the files allow what the live system did.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Agreement {
    /// Or they leave it open.
    Allowed,
    Denied,
}

/// Reasons for [`Marks::leave_open`] that every system has. They read on after "since".
pub(crate) mod why {
    pub const DENIED: &str = "the files deny a use that it may be behind";
    pub const UNSETTLED: &str = "the files do not settle a use that it may be behind";
    pub const VAGUE: &str = "a record says too little to tell which grant it used";
    pub const UNREAD: &str = "a record that was not read could have used it";
    pub const UNDERMINED: &str = "text of the policy that was not read could change that";
}
