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
//!
//! [`Loader`] has a method for each flag that names a policy, and [`Request`] one for each flag
//! that says who asks. An [`Error`] has a kind and, if a statement is at fault, a place:
//!
//! ```
//! use broker_authz::{ErrorKind, Loader};
//!
//! let rules = "acl allow bob@QPID consume queue\nacl alow all all\n";
//! let loader = Loader::new().text("rules", rules).dialect("qpid");
//!
//! let error = loader.load().unwrap_err();
//! assert_eq!(error.kind(), ErrorKind::Refused);
//! assert_eq!(error.place().map(|place| place.line), Some(2));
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
mod redact;
mod report;
mod review;
mod source;
mod syntax;
mod systems;
#[cfg(test)]
mod testing;

pub use api::{Error, ErrorKind, Loader, Policy, Step, Trace};
#[doc(hidden)]
pub use cli::main;
pub use model::{ConnectionModel, Decision, Request, Unread};
pub use source::Place;
