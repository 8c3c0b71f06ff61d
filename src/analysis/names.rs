//! One name for each way in which some patterns can match.

use super::budget::Budget;
use super::partition::Partition;
use crate::model::{Dimension, Name, Pattern, Value};

/// A name for each set of `others` that match together within `within`. `None` if there are too many.
pub(crate) fn names_within(
    dimension: &Dimension,
    within: &Pattern,
    others: &[&Pattern],
) -> Option<Vec<Name>> {
    let (patterns, budget) = ([&[within], others].concat(), Budget::outlook());
    let mut names = Vec::new();
    let searched = Partition::new(dimension, &patterns, 1, &budget).each_class(&mut |value, _| {
        if let Value::Text(name) = value {
            names.push(name.into());
        }
        Ok(())
    });
    searched.ok().map(|()| names)
}
