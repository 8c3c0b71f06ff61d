//! What the files can leave open about objects.

use super::expression::Expression;
use crate::model::Name;
use crate::syntax::mq::Unknown;

#[derive(Debug, Hash)]
pub(super) enum Unsettled {
    /// An attribute has this word for its value.
    Is(Expression, &'static str),
    /// A command is about the object of this name.
    Names(Expression, Name),
    /// The target of an alias is a topic that the asker may publish to.
    Publishable(Expression),
    /// A topic object without a known place lies under one that grants the request.
    UnderGrant { object: Name, hole: Option<Unknown> },
    /// Such an object grants the request, and lies at or above the string.
    GrantsAbove {
        object: Name,
        hole: Option<Unknown>,
        string: Name,
    },
    /// No file defines topic objects, and this profile covers one at or above the string.
    CoversAbove { profile: Name, string: Name },
}
