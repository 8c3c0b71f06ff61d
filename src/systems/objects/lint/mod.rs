//! Rules for what both MQ platforms share. Each platform lists them among its own.

pub(crate) mod grant_without_topic;
pub(crate) mod overridden_topic_deny;
pub(crate) mod password_in_file;
pub(crate) mod topic_root_grant;
pub(crate) mod unquoted_lower_case;

use crate::model::{Name, Request, System};
use crate::source::Span;

/// A rule, and a request that it is meant to decide.
#[derive(Clone, Debug)]
pub(crate) struct Intent {
    pub rule: Span,
    pub request: Request,
}

/// Why a grant on a topic object reaches no topic string.
pub(crate) enum Astray {
    /// No file defines the object.
    Undefined,
    /// It is the template for new objects.
    Template,
}

/// A grant on one topic object that reaches no topic string. Its request has the object's name for a string.
pub(crate) struct StrayGrant {
    pub intent: Intent,
    pub cause: Astray,
    /// The object whose topic string is that name.
    pub meant: Option<Name>,
}

/// A platform's rules about topic objects.
pub(crate) trait TopicRules: System {
    /// Whether a grant on the root counts only where the verdict names it, since it may be overruled there.
    const ROOT_GRANT_MUST_DECIDE: bool;

    /// Each rule that is there to withhold publishing or subscribing, on each object that it covers.
    fn topic_denials(&self) -> Vec<Intent>;

    /// Each rule that may grant on the root.
    fn root_grants(&self) -> Vec<Intent>;

    /// In a fragment, an object may be defined elsewhere.
    fn stray_grants(&self, is_fragment: bool) -> Vec<StrayGrant>;
}

/// Whether its name says that it is meant to administer.
pub(crate) fn is_for_administrators(name: &str) -> bool {
    name.to_ascii_lowercase().contains("adm")
}
