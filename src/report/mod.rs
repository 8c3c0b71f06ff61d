//! Data to text, Markdown, JSON, CSV, SARIF and JUnit.
//!
//! Text for people carries terminal styles, which `cli` strips where they are not wanted.

pub(crate) mod across;
pub(crate) mod audit;
pub(crate) mod change;
pub(crate) mod command;
pub(crate) mod diagnostic;
pub(crate) mod diff;
pub(crate) mod escape;
pub(crate) mod estate_diff;
pub(crate) mod explain;
pub(crate) mod fix;
pub(crate) mod gaps;
pub(crate) mod layout;
pub(crate) mod lint;
pub(crate) mod plan;
pub(crate) mod replay;
pub(crate) mod review;
pub(crate) mod routes;
mod scope;
pub(crate) mod script;
pub(crate) mod simulate;
mod steps;
pub(crate) mod unread;
pub(crate) mod unused;
pub(crate) mod verdict;
