//! The ACL of the Apache Qpid C++ broker.

mod connections;
mod example;
mod filing;
mod fix;
mod groups;
mod hosts;
mod lint;
mod log;
mod lookup;
mod near_miss;
mod operations;
mod patterns;
mod question;
mod quotas;
mod reader;
mod regions;
mod remarks;
mod rules;
#[cfg(test)]
mod tests;
mod trace;

use crate::broker::Product;
use crate::syntax::language::Dialect;
pub(crate) use connections::{Connections, HostRule};
pub(crate) use example::{SOMEONE, request_for, user_of};
pub(crate) use hosts::Hosts;
pub(crate) use patterns::{ROUTING_KEY, has_keyword};
pub(crate) use question::is_connection;
pub(crate) use rules::{Bound, Effect, Filed};

use std::borrow::Cow;
use std::str::FromStr;

use crate::broker::BuildError;
use crate::model::{
    Field, Key, Name, Region, Related, Request, RequestError, Run, Setting, Settings, Shape,
    System, Test, Verdict,
};
use crate::source::{FileId, Span};

pub(super) const QPID: Product = Product {
    dialects: &[Dialect::Qpid],
    settings: SETTINGS,
    rules: &[("Apache Qpid", lint::RULES)],
    log: log::FORMAT,
    build: |inputs, sources, settings, diagnostics| {
        Ok(Box::new(reader::build(
            inputs,
            sources,
            settings,
            diagnostics,
        )?))
    },
};

#[rustfmt::skip]
const SETTINGS: &[Setting] = &[
    Setting { key: "amqp", choices: &["0-10", "1.0"] },
    Setting { key: "default-queue-limit", choices: &[] },
    Setting { key: "connection-limit-per-user", choices: &[] },
    Setting { key: "max-queues-per-user", choices: &[] },
    Setting { key: "host.", choices: &[] },
];

/// What the file does not say about the broker and the client.
#[derive(Debug)]
struct Options {
    is_amqp_1_0: bool,
    default_queue_limit: String,
}

impl Options {
    fn new(settings: &Settings) -> Result<Self, BuildError> {
        let limit: Option<u64> = number_setting(settings, "default-queue-limit")?;
        Ok(Self {
            is_amqp_1_0: settings.get("amqp") == Some("1.0"),
            default_queue_limit: limit.unwrap_or(100 << 20).to_string(),
        })
    }
}

fn number_setting<N: FromStr>(settings: &Settings, key: &str) -> Result<Option<N>, BuildError> {
    let parse = |text: &str| {
        let message =
            format!("`{text}` is no value of `{key}`; give the number that qpidd is given");
        text.parse().map_err(|_| BuildError::Other(message))
    };
    settings.get(key).map(parse).transpose()
}

#[derive(Debug)]
pub(crate) struct Qpid {
    pub rules: rules::Rules,
    pub connections: connections::Connections,
    pub connection_quotas: quotas::Quotas,
    pub queue_quotas: quotas::Quotas,
    pub groups: groups::Groups,
    /// Subjects that are no group and do not look like an authenticated user.
    pub odd_subjects: Vec<(Name, Span)>,
    options: Options,
    first_what_if: Option<FileId>,
}

/// Sorts statements as if those of `--with` stood at the top of the file.
fn rank(first_what_if: Option<FileId>, statement: Span) -> (bool, Span) {
    (
        first_what_if.is_none_or(|first| statement.file < first),
        statement,
    )
}

impl Qpid {
    pub fn rank(&self, statement: Span) -> (bool, Span) {
        rank(self.first_what_if, statement)
    }

    /// A rule for this user and name that may turn on properties which the request does not give.
    pub fn rule_on_properties(&self, request: &Request) -> Option<Span> {
        let is_property = |(field, _): &&Test| matches!(field, Field::Property(_));
        let rows = self.rules.of(request)?.table.rows().iter();
        let mut rows = rows.filter(|row| {
            !row.value.limits.is_empty() || row.tests.iter().any(|test| is_property(&test))
        });
        let fits = |(field, pattern): &Test| pattern.matches(*field, request) == Some(true);
        rows.find(|row| row.tests.iter().filter(|test| !is_property(test)).all(fits))?
            .origin
    }

    fn tell_about_asker(&self, request: &Request, run: &mut Run<'_>) {
        let user = &request.user;
        if user.is_empty() {
            run.assume(|_| "no rule names that member in person or by another group".to_owned());
        } else if !user.contains('@') && user != "anonymous" {
            run.assume(|_| {
                format!("the id is `{user}` as typed; a login yields one like `{user}@QPID`")
            });
        }
        let is_undefined =
            |name: &&Name| !name.contains('+') && self.groups.definition(name).is_none();
        for name in Key::groups(request).iter().filter(is_undefined) {
            run.assume(|_| format!("group {name} plays no part: the policy does not define it"));
        }
        let first = Key::groups(request).get(..1).filter(|_| !user.is_empty());
        if let Some(group @ [name]) = first
            && self.groups.definition(name).is_some()
            && !self.groups.members_of_all(group).contains(&user)
        {
            run.assume(|_| format!("{user} is in group {name}, as the request says; the file does not list that member"));
        }
    }
}

impl System for Qpid {
    fn name(&self) -> &'static str {
        "Qpid"
    }

    fn properties(&self) -> &[&'static str] {
        lookup::PRESENTED
    }

    fn normalize<'r>(&self, request: &'r Request) -> Result<Cow<'r, Request>, RequestError> {
        question::normalize(self, request)
    }

    fn decide(&self, request: &Request, run: &mut Run<'_>) -> Verdict {
        if run.wants_reason() {
            self.tell_about_asker(request, run);
        }
        let Some(filed) = self.rules.of(request) else {
            let verdict = self.connections.decide(request, run);
            return self.connection_quotas.apply(verdict, request, run);
        };
        let verdict = self.decide_by_rules(filed, request, run);
        match filed.lookup.is("create", "queue") {
            true => self.queue_quotas.apply(verdict, request, run),
            false => verdict,
        }
    }

    fn describe(&self, request: &Request) -> String {
        operations::describe(request)
    }

    fn shapes(&self) -> Vec<Shape> {
        regions::shapes()
    }

    fn regions(&self, shape: &Shape) -> Vec<Region<'_>> {
        self.regions_of(shape)
    }

    fn related(&self, request: &Request) -> Vec<Related> {
        operations::related(self, request)
    }

    fn confirmation(&self, request: &Request) -> Option<String> {
        operations::confirmation(request)
    }

    fn refresh_advice(&self) -> &'static str {
        "a call of the management method `reloadACLFile`, or a restart of qpidd"
    }
}
