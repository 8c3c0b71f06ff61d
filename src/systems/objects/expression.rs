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
        let hole = value.hole.as_deref()?.clone();
        Some(Self {
            text: value.text.trim_end().into(),
            hole,
        })
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}
