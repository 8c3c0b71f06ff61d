//! What a plan is to arrive at, where WANTED holds rules and nothing of what they apply to.

use crate::broker::Policy;
use crate::model::Settings;
use crate::source::FileId;

/// The rules of WANTED in place of those of LIVE.
pub(crate) struct Goal {
    pub policy: Policy,
    /// What it has from LIVE.
    pub borrowed: &'static str,
}

impl Goal {
    /// `None` if the two cannot be read as one.
    pub(super) fn new(live: &Policy, wanted: &Policy, borrowed: &'static str) -> Option<Self> {
        // Unread text would stand on both sides of the comparison, and might hold a stale rule.
        if live.unread.undermines() {
            return None;
        }
        let settings = Settings {
            first_with_rules: FileId(live.files.len().try_into().ok()?),
            ..wanted.settings.clone()
        };
        let files = live.files.iter().chain(&wanted.files).cloned().collect();
        let policy = live.of_same_product(files, settings)?;
        Some(Self { policy, borrowed })
    }
}
