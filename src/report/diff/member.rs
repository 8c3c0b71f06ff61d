//! A comparison as one of many, in an estate.

use super::{Comparison, DiffJson, clauses};

impl Comparison<'_> {
    pub fn has_changes(&self) -> bool {
        !self.diff.changes.is_empty() || !self.diff.redeclared.routes.is_empty()
    }

    pub fn is_same(&self) -> bool {
        !self.has_changes() && self.is_complete()
    }

    /// All that it says, but for its evidence.
    pub fn gist(&self) -> Vec<String> {
        let mut gist = clauses(self.diff, true);
        let routes = self.shown(&self.diff.redeclared.routes);
        gist.extend(routes.map(|shown| shown.route()).chain(self.not_compared()));
        gist
    }
}

impl<'a> DiffJson<'a> {
    /// Adds the changes and gaps of the queue manager `name`.
    pub fn take_in(&mut self, name: &'a str, comparison: &'a Comparison<'_>) {
        let own = comparison.json_of(Some(name));
        self.changes.extend(own.changes);
        self.routes.extend(own.routes);
        self.unmodelled.extend(own.unmodelled);
        (self.gaps).extend(own.gaps.iter().map(|gap| format!("{name}: {gap}")));
    }
}
