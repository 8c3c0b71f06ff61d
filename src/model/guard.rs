//! A statement that may or may not run.

use std::sync::Arc;

use super::{Doubt, Run, fingerprint};

/// The doubts that a statement sits under, each with the answer that lets it run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Guard(Option<Arc<[(Doubt, bool)]>>);

impl Guard {
    fn conditions(&self) -> impl Iterator<Item = &(Doubt, bool)> {
        self.0.iter().flat_map(|conditions| conditions.iter())
    }

    /// With one more condition.
    pub fn and(&self, doubt: Doubt, answer: bool) -> Self {
        Self(Some(
            self.conditions()
                .cloned()
                .chain([(doubt, answer)])
                .collect(),
        ))
    }

    /// The statement runs in every case.
    pub fn is_certain(&self) -> bool {
        self.0.is_none()
    }

    /// Whether the statement runs in this run. Nothing else asks about its conditions.
    pub fn holds(&self, run: &mut Run<'_>) -> bool {
        self.conditions()
            .all(|(doubt, answer)| run.suppose(doubt) == *answer)
    }

    /// A [`fingerprint`] of its conditions, without their places.
    pub fn meaning(&self) -> u64 {
        let conditions = self
            .conditions()
            .map(|(doubt, answer)| (doubt.meaning(), *answer));
        fingerprint(conditions.collect::<Vec<_>>())
    }
}
