//! What a product tells an audit about itself.

use super::Policy;
use crate::model::Request;
use crate::source::Span;

pub(crate) struct Terms {
    /// The action and the type of each request by which somebody gets in.
    pub entrances: &'static [(&'static str, &'static str)],
    /// Which of the ways in a policy shows, in whole sentences, if a setting picks one kind.
    pub entrances_shown: fn(&Policy) -> Option<&'static str>,
    pub administration: Administration,
    /// What bears on access although no file shows it, in whole sentences.
    pub unseen: &'static [&'static str],
}

pub(crate) enum Administration {
    /// The search over routes answers `administer qmgr`.
    ByRoutes,
    ByPowers(fn(&Policy) -> Vec<Power>),
}

/// Something that amounts to administration.
pub(crate) struct Power {
    pub held: Held,
    /// What its holder can do, to follow "may".
    pub means: String,
    /// It is administration in itself, and not only a way around the checks.
    pub is_direct: bool,
}

pub(crate) enum Held {
    /// By whoever passes one of these. A name may be a pattern, or empty for any.
    Passing(Vec<Request>),
    /// By everyone, because of this statement or of a setting.
    ByAll(Option<Span>),
}
