//! One look-up of an explanation, and its place in a table.

use crate::source::Span;

/// The header of the column that holds a step's outcome.
pub(crate) const RESULT: &str = "result";

/// A column's header, and the text under it.
pub(crate) type Cell = (&'static str, String);

/// A line of an explanation, with the lines below it.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub(crate) struct Step {
    /// A fixed word for scripts, such as `profile` or `topic-walk`.
    pub stage: &'static str,
    /// What was looked up. For a step with steps below it, a heading.
    pub target: String,
    /// A few words: `grants`, `no rule`, `less specific`.
    pub outcome: String,
    pub rule: Option<Span>,
    pub steps: Vec<Step>,
    pub shown: Shown,
}

/// How people see a step. Scripts get every step, as a target and an outcome.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub(crate) enum Shown {
    /// Its target and outcome, indented under the row that it adds to.
    #[default]
    Aside,
    /// A row with its own cells, from which a table takes its columns.
    Row(Vec<Cell>),
    /// It only sharpens one cell of the step that it belongs to.
    InParent(Cell),
    /// Another row says it, or it could not have changed the verdict. It waits for `-v`.
    Minor,
}

impl Step {
    pub fn new(
        stage: &'static str,
        target: impl Into<String>,
        outcome: impl Into<String>,
        rule: Option<Span>,
    ) -> Self {
        Self {
            stage,
            target: target.into(),
            outcome: outcome.into(),
            rule,
            ..Self::default()
        }
    }

    pub fn shown(self, shown: Shown) -> Self {
        Self { shown, ..self }
    }

    /// Makes it a row of these cells, and then its outcome.
    pub fn row<'t>(self, cells: impl IntoIterator<Item = (&'static str, &'t str)>) -> Self {
        let cells = cells.into_iter().map(|(key, text)| (key, text.to_owned()));
        let cells = cells.chain([(RESULT, self.outcome.clone())]).collect();
        self.shown(Shown::Row(cells))
    }

    /// Makes it a row of its target, under this header, and its outcome.
    pub fn under(self, header: &'static str) -> Self {
        let target = self.target.clone();
        self.row([(header, target.as_str())])
    }

    /// Sets a cell of its row, which goes last if it is new.
    pub fn with(mut self, header: &'static str, text: impl Into<String>) -> Self {
        if let Shown::Row(cells) = &mut self.shown {
            match cells.iter_mut().find(|(key, _)| *key == header) {
                Some((_, cell)) => *cell = text.into(),
                None => cells.push((header, text.into())),
            }
        }
        self
    }

    pub fn cells(&self) -> &[Cell] {
        match &self.shown {
            Shown::Row(cells) => cells,
            _ => &[],
        }
    }

    pub fn cell(&self, header: &str) -> Option<&str> {
        let found = self.cells().iter().find(|(key, _)| *key == header);
        found.map(|(_, text)| text.as_str())
    }
}
