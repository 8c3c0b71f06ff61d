//! One attribute of an object: its value, or the expression that stands for it, and where it was set.

use super::expression::Expression;
use super::setting::Setting;
use super::unsettled::Unsettled;
use crate::model::{Doubt, Name, Run};
use crate::source::{Diagnostic, Span};
use crate::syntax::mq::{Unknown, Value};

/// What an attribute can hold. The default is MQ's built-in one.
pub(crate) trait Content: Default {
    /// People mean it as they type it, so it is worth a remark if MQSC puts it in upper case.
    const MINDS_CASE: bool = false;

    /// MQSC takes it without quotes.
    const IS_WORD: bool = false;

    fn parse(keyword: &str, value: &Value) -> Result<Self, Diagnostic>;

    /// As MQSC spells it.
    fn text(&self) -> &str;
}

/// Without trailing blanks, so empty if blank.
impl Content for Name {
    fn parse(_: &str, value: &Value) -> Result<Self, Diagnostic> {
        Ok(value.text.trim_end().into())
    }

    fn text(&self) -> &str {
        self
    }
}

/// One of a few words.
pub(crate) trait Word: Copy + Eq + Content {
    fn word(self) -> &'static str;
}

/// Declares an enum of the words that an attribute takes, the built-in default first.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $first:ident = $first_word:literal, $($other:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
        pub(crate) enum $name {
            #[default]
            $first,
            $($other),+
        }

        impl super::attribute::Word for $name {
            fn word(self) -> &'static str {
                match self {
                    Self::$first => $first_word,
                    $(Self::$other => $word),+
                }
            }
        }

        impl super::attribute::Content for $name {
            const IS_WORD: bool = true;

            fn parse(keyword: &str, value: &crate::syntax::mq::Value) -> Result<Self, crate::source::Diagnostic> {
                super::attribute::choose(keyword, value, &[Self::$first, $(Self::$other),+])
            }

            fn text(&self) -> &str {
                super::attribute::Word::word(*self)
            }
        }
    };
}
pub(super) use words;

pub(super) fn choose<W: Word>(
    keyword: &str,
    value: &Value,
    choices: &[W],
) -> Result<W, Diagnostic> {
    let found = choices
        .iter()
        .find(|choice| choice.word().eq_ignore_ascii_case(&value.text));
    found.copied().ok_or_else(|| {
        let words: Vec<&str> = choices.iter().map(|choice| choice.word()).collect();
        Diagnostic::unknown_word(value.span, &format!("{keyword} value"), &value.text, &words)
    })
}

words!(Switch { Enabled = "ENABLED", Disabled = "DISABLED" });

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Origin {
    /// Nothing set it.
    #[default]
    BuiltIn,
    /// A new queue manager has it so.
    Stock,
    Given {
        parameter: Span,
        command: Span,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Attribute<T> {
    value: Result<T, Box<Expression>>,
    origin: Origin,
}

impl<T: Default> Default for Attribute<T> {
    fn default() -> Self {
        Self {
            value: Ok(T::default()),
            origin: Origin::BuiltIn,
        }
    }
}

impl<T: Content> Attribute<T> {
    pub(super) fn stock(value: impl Into<T>) -> Self {
        Self {
            value: Ok(value.into()),
            origin: Origin::Stock,
        }
    }

    pub fn known(&self) -> Option<&T> {
        self.value.as_ref().ok()
    }

    pub fn unknown(&self) -> Option<&Expression> {
        self.value.as_ref().err().map(Box::as_ref)
    }

    /// The value, if something set it and the files give it.
    pub(super) fn stated(&self) -> Option<&T> {
        match self.origin {
            Origin::BuiltIn => None,
            _ => self.known(),
        }
    }

    /// The value as MQSC spells it, or else the expression.
    pub fn text(&self) -> &str {
        match &self.value {
            Ok(value) => value.text(),
            Err(expression) => &expression.text,
        }
    }

    pub fn is_built_in(&self) -> bool {
        self.origin == Origin::BuiltIn
    }

    /// The parameter that set it, if a file did.
    pub fn parameter(&self) -> Option<Span> {
        match self.origin {
            Origin::Given { parameter, .. } => Some(parameter),
            _ => None,
        }
    }

    /// The whole command that set it, if a file did.
    pub fn command(&self) -> Option<Span> {
        match self.origin {
            Origin::Given { command, .. } => Some(command),
            _ => None,
        }
    }
}

impl<W: Word> Attribute<W> {
    /// Whether it is `word`. One that is not known is put to `run`.
    pub fn is(&self, word: W, run: &mut Run<'_>) -> bool {
        match &self.value {
            Ok(value) => *value == word,
            Err(expression) => {
                let claim = Unsettled::Is((**expression).clone(), word.word());
                run.suppose(&Doubt::new(claim, self.parameter()))
            }
        }
    }

    pub fn is_surely(&self, word: W) -> bool {
        self.known() == Some(&word)
    }
}

/// An attribute of any type, as a command sets it.
pub(super) trait Slot {
    fn set(&mut self, keyword: &str, value: &Value, origin: Origin) -> Result<(), Diagnostic>;

    /// It was set, but to what is not known.
    fn blur(&mut self, keyword: &str, origin: Origin);

    fn minds_case(&self) -> bool;

    fn setting(&self, keyword: &'static str) -> Setting;
}

impl<T: Content> Slot for Attribute<T> {
    fn set(&mut self, keyword: &str, value: &Value, origin: Origin) -> Result<(), Diagnostic> {
        self.value = match Expression::of(value) {
            Some(expression) => Err(expression.into()),
            None => Ok(T::parse(keyword, value)?),
        };
        self.origin = origin;
        Ok(())
    }

    fn blur(&mut self, keyword: &str, origin: Origin) {
        let (text, hole) = (
            format!("{keyword}(...)").into(),
            Unknown {
                variable: None,
                before: Name::default(),
                after: Name::default(),
            },
        );
        (self.value, self.origin) = (Err(Box::new(Expression { text, hole })), origin);
    }

    fn minds_case(&self) -> bool {
        T::MINDS_CASE
    }

    fn setting(&self, keyword: &'static str) -> Setting {
        Setting {
            keyword,
            value: self.known().map(|value| value.text().into()),
            is_given: self.parameter().is_some(),
            is_word: T::IS_WORD,
        }
    }
}
