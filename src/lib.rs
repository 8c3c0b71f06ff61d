//! Reads the access rules of message brokers and decides requests as the broker would.
//!
//! ```
//! use broker_authz::{Decision, Loader, Request};
//!
//! let rules = "setmqaut -m QM1 -t queue -n 'PAY.**' -g apps +put +get\n\
//!              setmqaut -m QM1 -t queue -n PAY.AUDIT -g apps +put\n";
//! let policy = Loader::new().text("grants.sh", rules).load()?;
//!
//! let request = Request::new("alice", "get", "queue", "PAY.AUDIT").groups(&["apps"]);
//! assert_eq!(policy.decide(&request)?, Decision::Deny);
//!
//! let trace = policy.explain(&request)?;
//! println!("{}", trace.reason);
//! assert_eq!(trace.steps[0].stage, "profile");
//! # Ok::<(), broker_authz::Error>(())
//! ```
#![warn(missing_docs)]

mod analysis;
mod api;
mod broker;
mod cli;

#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod lint;
mod load;
mod model;
mod report;
mod source;
mod syntax;
mod systems;
#[cfg(test)]
mod testing;

pub use api::{Error, Loader, Policy, Step, Trace};
#[doc(hidden)]
pub use cli::main;
pub use model::{Decision, Request};
pub use source::Place;
