//! Several queue managers: routes between them, and ways to become administrator.
//!
//! It holds no rule of access. It chains the plain requests that each member's evaluator decides,
//! along the definitions that move messages.

mod answer;
mod callers;
mod changes;
mod checks;
mod cuts;
mod dead_letter;
mod exits;
mod flows;
mod goal;
mod graph;
mod holders;
mod introduce;
mod links;
pub(crate) mod lint;
mod local;
mod mover;
mod network;
mod opens;
mod pairing;
mod phrases;
mod powers;
mod receivers;
mod search;
mod site;
mod subjects;
#[cfg(test)]
mod tests;
mod topology;
mod transport;
mod triggers;
mod ways;
mod wording;
mod worth;

pub(crate) use self::introduce::introduce;
pub(crate) use self::network::Network;
