//! Policies and requests from strings, for tests.

use super::{LoadError, Options, assemble, named_file, words};
use crate::broker::Policy;
use crate::model::{Decision, Detail, Outcome, Request};
use crate::source::SourceFile;

/// Reads `(name, text)` files, faults and all.
pub(crate) fn read(files: &[(&str, &str)], options: &Options) -> Result<Policy, LoadError> {
    let file = |&(name, text)| named_file(SourceFile::new(name, text), options.dialect);
    assemble(
        files.iter().map(file).collect::<Result<_, _>>()?,
        options.settings()?,
    )
}

/// A policy that must load.
#[track_caller]
pub(crate) fn policy_with(files: &[(&str, &str)], options: &Options) -> Policy {
    let policy = read(files, options).unwrap();
    let fatal = options.first_fatal(&policy);
    assert_eq!(fatal, None, "in {files:#?}");
    policy
}

#[track_caller]
pub(crate) fn policy(name: &str, text: &str) -> Policy {
    policy_with(&[(name, text)], &Options::default())
}

/// Options with these `--set` values.
pub(crate) fn setting(pairs: &[(&str, &str)]) -> Options {
    let set = pairs
        .iter()
        .map(|&(key, value)| (key.to_owned(), value.to_owned()));
    Options {
        set: set.collect(),
        ..Options::default()
    }
}

impl Policy {
    /// A request from the words of `check`: `-u alice -g apps put queue A`.
    #[track_caller]
    pub fn request(&self, line: &str) -> Request {
        words::parse(&shlex::split(line).unwrap(), self.system().properties()).unwrap()
    }

    #[track_caller]
    pub fn explain(&self, line: &str) -> Outcome {
        self.decide(&self.request(line), Detail::Trace).unwrap()
    }

    #[track_caller]
    pub fn check(&self, line: &str) -> Decision {
        let decision = self
            .decide(&self.request(line), Detail::Verdict)
            .unwrap()
            .decision;
        assert_eq!(
            decision,
            self.explain(line).decision,
            "tracing changed the verdict of {line}"
        );
        decision
    }
}
