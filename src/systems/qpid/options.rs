//! What the files do not say about the broker, the client and their own order.

use std::str::FromStr;

use crate::broker::{BuildError, Input};
use crate::model::{Row, Setting, Settings};
use crate::source::{FileId, Span};

#[rustfmt::skip]
pub(super) const SETTINGS: &[Setting] = &[
    Setting { key: "amqp", choices: &["0-10", "1.0"] },
    Setting { key: "default-queue-limit", choices: &[] },
    Setting { key: "connection-limit-per-user", choices: &[] },
    Setting { key: "max-queues-per-user", choices: &[] },
    Setting { key: "host.", choices: &[] },
];

#[derive(Debug)]
pub(super) struct Options {
    pub is_amqp_1_0: bool,
    pub default_queue_limit: String,
    /// The statements of `--with` are read last, and count as if they stood at the top.
    first_what_if: Option<FileId>,
}

impl Options {
    pub fn new(inputs: &[Input], settings: &Settings) -> Result<Self, BuildError> {
        let limit: Option<u64> = number(settings, "default-queue-limit")?;
        let what_if = inputs.iter().find(|input| input.what_if);
        Ok(Self {
            is_amqp_1_0: settings.get("amqp") == Some("1.0"),
            default_queue_limit: limit.unwrap_or(100 << 20).to_string(),
            first_what_if: what_if.map(|input| input.text.whole_span().file),
        })
    }

    fn is_what_if(&self, statement: Option<Span>) -> bool {
        matches!((self.first_what_if, statement), (Some(first), Some(span)) if span.file >= first)
    }

    /// Sorts statements in the order in which they count.
    pub fn rank(&self, statement: Option<Span>) -> (bool, Option<Span>) {
        (!self.is_what_if(statement), statement)
    }

    /// Takes rows from the order in which they were read to that in which they count.
    pub fn ranked<T>(&self, mut rows: Vec<Row<T>>) -> Vec<Row<T>> {
        let of_files = rows.partition_point(|row| !self.is_what_if(row.origin));
        rows.rotate_left(of_files);
        rows
    }
}

pub(super) fn number<N: FromStr>(settings: &Settings, key: &str) -> Result<Option<N>, BuildError> {
    let Some(text) = settings.get(key) else {
        return Ok(None);
    };
    let message = format!("`{text}` is no value of `{key}`; give the number that qpidd is given");
    Ok(Some(text.parse().or(Err(BuildError::Other(message)))?))
}
