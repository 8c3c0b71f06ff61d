//! The live policy after some of the steps.

use super::Draft;
use crate::broker::Policy;
use crate::broker::fix::with_commands;

/// Steps go by their positions in the draft.
pub(super) struct States<'a> {
    pub live: &'a Policy,
    pub draft: &'a Draft,
}

impl States<'_> {
    /// `None` if one of the commands is refused.
    pub fn after(&self, steps: &[usize]) -> Option<Policy> {
        let steps = steps.iter().filter_map(|&at| self.draft.steps.get(at));
        let commands = steps.flat_map(|step| &step.commands);
        let commands = Vec::from_iter(commands.chain(&self.draft.activation).cloned());
        self.live.with_files(with_commands(self.live, &commands))
    }

    /// How many states come to this many bytes of text. A count gives the same plan on every machine.
    pub fn within(&self, bytes: usize) -> usize {
        const SMALLEST: usize = 50_000;
        let size: usize = (self.live.files.iter())
            .map(|file| file.source.text.len())
            .sum();
        bytes / size.max(SMALLEST)
    }
}
