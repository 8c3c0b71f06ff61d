use super::{Severity, Witness};
use crate::source::{Diagnostic, Span};

/// What a rule has to say about one place.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub span: Span,
    /// One line in lower case. It names no line number: other places go in labels.
    pub message: String,
    pub help: Option<String>,
    pub labels: Vec<(Span, String)>,
    pub witness: Option<Witness>,
    /// In place of the rule's own.
    pub severity: Option<Severity>,
    /// The real system would reject the statement.
    pub refused: bool,
    /// Other statements that are unreachable for the cause that this finding names.
    pub explains: Vec<Span>,
}

impl Finding {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            help: None,
            labels: Vec::new(),
            witness: None,
            severity: None,
            refused: false,
            explains: Vec::new(),
        }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }

    pub fn witness(mut self, witness: impl Into<Option<Witness>>) -> Self {
        self.witness = witness.into();
        self
    }

    pub fn severity(mut self, severity: Severity) -> Self {
        self.severity = Some(severity);
        self
    }

    /// Keeps `unreachable-rule` quiet about `statement`, which may be the finding's own.
    pub fn explains(mut self, statement: Span) -> Self {
        self.explains.push(statement);
        self
    }
}

impl From<&Diagnostic> for Finding {
    fn from(diagnostic: &Diagnostic) -> Self {
        Self {
            help: diagnostic.help.clone(),
            labels: diagnostic.labels.clone(),
            ..Self::new(diagnostic.span, &diagnostic.message)
        }
    }
}
