//! IBM MQ's own languages: MQSC, `setmqaut` arguments and the dumps.

mod command;
pub(crate) mod dmpmqaut;
pub(crate) mod header;
mod lines;
pub(crate) mod listing;
pub(crate) mod mqsc;
mod operands;
pub(crate) mod setmqaut;
pub(crate) mod transcript;

pub(crate) use command::{Command, Parameter, Unknown, Value, Verb, mqsc_value};
