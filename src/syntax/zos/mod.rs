//! ACF2 and RACF commands, the JCL around them, and start-up messages.

pub(crate) mod acf2;
mod cards;
mod jcl;
pub(crate) mod messages;
mod operands;
pub(crate) mod racf;

use compact_str::CompactString;

use crate::source::Span;

/// A name or a value, with its place.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub(crate) struct Word {
    pub text: CompactString,
    pub span: Span,
}

impl Word {
    fn upper(mut self) -> Self {
        self.text.make_ascii_uppercase();
        self
    }
}
