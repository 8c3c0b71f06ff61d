//! What the files can leave open about accounts and records.

use crate::systems::objects::Expression;

#[derive(Debug, Hash)]
pub(super) enum Unsettled {
    /// Authorization goes through LDAP.
    Ldap,
    /// The command that holds this expression grants the authority on the object at hand.
    Grants(Expression, &'static str),
    /// The same, but it takes the authority away.
    Revokes(Expression, &'static str),
}
