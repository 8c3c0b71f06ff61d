//! Files that carry MQ commands inside another language: shell, batch and ConfigMaps.
//!
//! Nothing is run. Each reader works out which MQ commands the file would issue.

mod batch;
mod calls;
mod configmap;
mod foreign;
mod plumbing;
mod prepare;
mod shell;
mod streams;
#[cfg(test)]
mod testing;
mod walker;
mod wrappers;

pub(crate) use batch::read_batch;
pub(crate) use configmap::read_configmap;
pub(crate) use foreign::foreign;
pub(crate) use shell::read_shell;

use crate::source::{FileId, Mapped, Span};

/// An MQ command that a file would issue.
#[derive(Clone, Debug)]
pub(crate) struct Invocation {
    pub command: Command,
    /// The whole command, in the user's file.
    pub span: Span,
    /// It is issued only if all of these hold.
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug)]
pub(crate) enum Command {
    /// The words after `setmqaut`, with quotes removed and variables filled.
    Setmqaut(Vec<Word>),
    /// Text for `runmqsc`.
    Mqsc { qmgr: Option<Word>, text: Mapped },
    /// `runmqsc QM < path`, or with `-f`.
    MqscFile { qmgr: Option<Word>, path: Word },
    /// The text of a `qm.ini`.
    Ini { qmgr: Option<Word>, text: Mapped },
}

#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub text: Mapped,
    /// It holds a `*` or `?` outside quotes, which a shell may expand into file names.
    pub bare_wildcard: bool,
}

impl Word {
    fn plain(text: Mapped) -> Self {
        Self {
            text,
            bare_wildcard: false,
        }
    }

    fn as_str(&self) -> &str {
        self.text.as_str()
    }

    fn known(&self) -> Option<&str> {
        self.text.known()
    }

    fn span(&self) -> Span {
        self.text.whole_span()
    }
}

/// One side of a test whose result is not known. An `else` is the same test with `holds` false.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) struct Condition {
    pub test: Span,
    /// Tells apart the times that a loop or a function reaches the test.
    pub visit: usize,
    pub holds: bool,
}

impl Condition {
    fn negated(self) -> Self {
        Self {
            holds: !self.holds,
            ..self
        }
    }
}

/// Finds another given file by the path that a script names it with.
pub(crate) type GivenFiles<'a> = &'a dyn Fn(&str) -> Option<&'a Mapped>;

#[derive(Debug, Default)]
pub(crate) struct Script {
    pub invocations: Vec<Invocation>,
    /// The given files that it starts or `source`s. They are part of it, and must not be applied again.
    pub sourced: Vec<FileId>,
    /// The files that it only has `runmqsc -v` verify.
    pub verified: Vec<Word>,
}
