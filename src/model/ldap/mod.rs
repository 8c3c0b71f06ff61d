//! An export of an LDAP directory, and how a system looks up users and groups in it.

mod entry;
mod names;
mod search;

pub(crate) use self::entry::{Entry, Export, Omission};
pub(crate) use self::names::normal_form;
pub(super) use self::search::search;
pub(crate) use self::search::{Account, Branch, Findings, Found, Index, Link, Schema, Search};
