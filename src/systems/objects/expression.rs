use std::fmt;

use crate::model::Name;
use crate::syntax::mq::{Unknown, Value};

/// A value that the files do not give, such as `${APP}.IN`.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(crate) struct Expression {
    pub text: Name,
    pub hole: Unknown,
}

impl Expression {
    /// `None` for a value that is known.
    pub fn of(value: &Value) -> Option<Self> {
        let mut expression = Self::verbatim(value)?;
        expression.text = value.text.trim_end().into();
        Some(expression)
    }

    /// The same, with any blanks at its end.
    pub fn verbatim(value: &Value) -> Option<Self> {
        let (text, hole) = (value.text.clone(), value.hole.as_deref()?.clone());
        Some(Self { text, hole })
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}
