//! Statements to a [`Qpid`].

use std::borrow::Cow;
use std::sync::Arc;

use super::connections::{Connections, HostRule};
use super::filing::{self, Filing};
use super::groups::Groups;
use super::hosts::{Hosts, Resolver};
use super::quotas::{Allowance, QuotaList};
use super::{Options, Qpid, patterns};
use crate::broker::BuildError;
use crate::broker::Input;
use crate::model::{ConnectionModel, Field, Name, Pattern, Row, Settings};
use crate::source::{Diagnostic, Diagnostics, Kind, Sources, Span, fill};
use crate::syntax::qpid::{self as syntax, Quota, Rule, Statement, Word};

/// Applies the inputs in order. A statement that is refused is reported and left out.
pub(crate) fn build(
    inputs: &[Input],
    sources: &Sources,
    settings: &Settings,
    diagnostics: &mut Diagnostics,
) -> Result<Qpid, BuildError> {
    let options = Options::new(settings)?;
    let mut reader = Reader::new(settings)?;
    for input in inputs {
        let start = input.text.span(0..0);
        if sources.file(start.file).had_byte_order_mark && start.range().start == 0 {
            let message = "the file starts with a byte order mark";
            let help = "save it as UTF-8 without one";
            diagnostics.push(Diagnostic::new(Kind::Shorthand, start, message).help(help));
        }
        let text = match settings.variables.is_empty() {
            true => Cow::Borrowed(&input.text),
            false => fill(&input.text, &settings.variables, patterns::is_keyword_name),
        };
        reader.is_what_if = input.what_if;
        syntax::parse(&text, diagnostics, |statement, found| {
            reader.take(statement, found)
        });
    }
    if let Some(first) = inputs
        .first()
        .filter(|_| settings.members.iter().next().is_some())
    {
        let message = "`--members` plays no part: a Qpid broker knows only the groups of this file";
        diagnostics.push(Diagnostic::new(
            Kind::Notice,
            first.text.span(0..0),
            message,
        ));
    }
    let what_ifs = inputs.iter().filter(|input| input.what_if);
    let first_what_if = what_ifs.map(|input| input.text.whole_span().file).min();
    let Reader {
        mut socket,
        mut in_order,
        ..
    } = reader;
    for rows in [&mut socket, &mut in_order] {
        rows.sort_by_key(|row| row.origin.map(|origin| super::rank(first_what_if, origin)));
    }
    if !in_order.is_empty() {
        diagnostics.list.extend(
            reader
                .creates_anything
                .into_iter()
                .map(unsafe_beside_connections),
        );
    }
    Ok(Qpid {
        options,
        first_what_if,
        rules: reader.filing.finish(diagnostics),
        connections: Connections::new(socket, in_order, settings.connection_model, diagnostics),
        connection_quotas: reader.connection_quotas.finish("connections"),
        queue_quotas: reader.queue_quotas.finish("queues"),
        groups: reader.groups,
        odd_subjects: reader.odd_subjects,
    })
}

struct Reader {
    model: ConnectionModel,
    is_what_if: bool,
    groups: Groups,
    resolver: Resolver,
    filing: Filing,
    socket: Vec<Row<HostRule>>,
    in_order: Vec<Row<HostRule>>,
    connection_quotas: QuotaList,
    queue_quotas: QuotaList,
    odd_subjects: Vec<(Name, Span)>,
    /// The rules with the action `create` and no one object.
    creates_anything: Vec<Span>,
    /// Whether the last statement was a group or a part of one.
    is_in_group: bool,
}

impl Reader {
    fn new(settings: &Settings) -> Result<Self, BuildError> {
        let preset = |key: &str| {
            let amount = super::number_setting(settings, key)?.filter(|amount| *amount > 0);
            Ok(QuotaList {
                named: Vec::new(),
                for_all: amount.map(|amount| Allowance {
                    amount,
                    origin: None,
                }),
            })
        };
        Ok(Self {
            model: settings.connection_model,
            is_what_if: false,
            groups: Groups::default(),
            resolver: Resolver::new(settings)?,
            filing: Filing::default(),
            socket: Vec::new(),
            in_order: Vec::new(),
            connection_quotas: preset("connection-limit-per-user")?,
            queue_quotas: preset("max-queues-per-user")?,
            odd_subjects: Vec::new(),
            creates_anything: Vec::new(),
            is_in_group: false,
        })
    }

    fn take(&mut self, statement: &Statement<'_>, found: &mut Diagnostics) {
        let outcome = match statement {
            Statement::Group { name, members } => {
                self.groups.define(*name, members, found);
                Ok(())
            }
            Statement::MoreMembers { backslash, members } => {
                self.more_members(*backslash, members, found)
            }
            Statement::Rule(rule) => self.rule(rule, found),
            Statement::Quota(quota) => {
                self.quota(quota, found);
                Ok(())
            }
        };
        self.is_in_group = matches!(
            statement,
            Statement::Group { .. } | Statement::MoreMembers { .. }
        );
        found.list.extend(outcome.err());
    }

    fn more_members(
        &mut self,
        backslash: Span,
        members: &[Word<'_>],
        found: &mut Diagnostics,
    ) -> Result<(), Diagnostic> {
        const LABEL: &str = "this makes the next line a list of members";
        const HELP: &str = "remove the `\\`; only a group can go on over several lines";
        for member in members {
            self.groups.add(member).map_err(|fault| {
                let is_astray =
                    !self.is_in_group || ["acl", "group", "quota"].contains(&member.text);
                match is_astray {
                    true => fault.label(backslash, LABEL).help(HELP),
                    false => fault,
                }
            })?;
        }
        if let (Some(group), Some(first), false) =
            (self.groups.latest(), members.first(), self.is_in_group)
        {
            let message = format!("the names on this line join group `{group}`");
            let warning = Diagnostic::new(Kind::Warning, first.span, message);
            found.push(warning.label(backslash, LABEL).help(HELP));
        }
        Ok(())
    }

    /// The group of this name, if one is defined above, and else the user.
    fn group_or_user(&mut self, name: Word<'_>, found: &mut Diagnostics) -> Pattern {
        if let Some(group) = self.groups.resolve(name, found) {
            return Pattern::Member(group);
        }
        if !name.text.contains('@') || name.text.contains(['*', ',', '"']) {
            self.odd_subjects.push((name.text.into(), name.span));
        }
        Pattern::Exact(name.text.into())
    }

    fn rule(&mut self, rule: &Rule<'_>, found: &mut Diagnostics) -> Result<(), Diagnostic> {
        let is_everyone = matches!(rule.subject.text, "all" | "*");
        if let Some(object) = rule.object.filter(|word| word.text == "preconnection") {
            self.check_socket_rule(rule, object, is_everyone)?;
            let row = self.host_rule(rule, None, found)?;
            self.socket.push(row);
            return Ok(());
        }
        let subject = (!is_everyone).then(|| self.group_or_user(rule.subject, found));
        if filing::is_dropped(rule) {
            self.filing.ignore(rule, subject, found);
            return Ok(());
        }
        if subject.as_ref().is_some_and(is_empty_group) && self.groups.is_within_limit() {
            let message = format!(
                "group `{}` has no members, which crashes the broker",
                rule.subject
            );
            let help = "give the group a member, or remove the rule";
            return Err(Diagnostic::wrong(rule.subject.span, message).help(help));
        }
        match (
            rule.action.text,
            rule.object.map_or("all", |word| word.text),
        ) {
            ("create", "connection") => {
                let row = self.host_rule(rule, subject, found)?;
                self.in_order.push(row);
            }
            pair => {
                self.creates_anything
                    .extend((pair == ("create", "all")).then_some(rule.span));
                self.filing.add(rule, subject, self.is_what_if, found);
            }
        }
        Ok(())
    }

    /// The proposal leaves these open. They are refused, since an ignored deny would fail open.
    fn check_socket_rule(
        &self,
        rule: &Rule<'_>,
        object: Word<'_>,
        is_everyone: bool,
    ) -> Result<(), Diagnostic> {
        let other = rule
            .properties
            .iter()
            .find(|property| property.key != "host");
        let (span, message, help) = if self.model == ConnectionModel::Classic {
            let help = "no released broker has it; `--connection-model phased` reads it as QPID-6279 proposes";
            (object.span, "unknown object `preconnection`", help)
        } else if !is_everyone {
            let help = "no user is known yet in this phase; write a `connection` rule";
            (
                rule.subject.span,
                "a `preconnection` rule must be for `all`",
                help,
            )
        } else if rule.action.text != "create" {
            let help = "write `create preconnection`";
            (
                rule.action.span,
                "`preconnection` takes no other action than `create`",
                help,
            )
        } else if let Some(other) = other {
            (
                other.span,
                "`preconnection` takes no other property than `host`",
                "remove it",
            )
        } else {
            return Ok(());
        };
        Err(Diagnostic::wrong(span, message).help(help))
    }

    fn host_rule(
        &mut self,
        rule: &Rule<'_>,
        subject: Option<Pattern>,
        found: &mut Diagnostics,
    ) -> Result<Row<HostRule>, Diagnostic> {
        let properties = filing::distinct(rule, found);
        if let Some(name) = properties.iter().find(|property| property.key == "name") {
            return Err(
                Diagnostic::wrong(name.span, "a connection has no `name`").help("remove it")
            );
        }
        let Some(host) = properties.first() else {
            let help = "add `host=all`, an address, or a range as `host=LOW,HIGH`";
            return Err(
                Diagnostic::wrong(rule.span, "a connection rule needs a `host`").help(help),
            );
        };
        let hosts = self.resolver.read(host, found)?;
        let for_everyone = subject.is_none();
        let user = subject.map(|subject| (Field::User, subject));
        let address = hosts
            .pattern(host.value)
            .map(|pattern| (Field::Host, pattern));
        Ok(Row {
            tests: user.into_iter().chain(address).collect(),
            only_if: match &hosts {
                Hosts::Unknown(doubt) => Some(Arc::clone(doubt)),
                _ => None,
            },
            value: HostRule {
                permission: rule.permission,
                for_everyone,
                hosts,
            },
            origin: Some(rule.span),
        })
    }

    fn quota(&mut self, quota: &Quota<'_>, found: &mut Diagnostics) {
        let (amount, origin) = (quota.amount, Some(quota.span));
        let comment = quota.names.iter().find(|name| name.text.starts_with('#'));
        let comment = comment.map(|start| start.span.to(quota.span));
        if let Some(comment) = comment {
            let message = "this is no comment: each of its words gets the quota";
            let help = "a comment needs a line of its own, with `#` in the first column";
            found.push(Diagnostic::new(Kind::Warning, comment, message).help(help));
        } else if quota.names.is_empty() {
            let warning = Diagnostic::new(Kind::Warning, quota.span, "this quota is for nobody");
            found.push(warning.help("add the users, the groups or `all`"));
        }
        for &name in &quota.names {
            let is_all = name.text == "all" && self.groups.definition("all").is_none();
            let subject = (!is_all).then(|| self.group_or_user(name, found));
            let list = match quota.kind {
                "queues" => &mut self.queue_quotas,
                _ => &mut self.connection_quotas,
            };
            match subject {
                None => list.for_all = Some(Allowance { amount, origin }),
                Some(subject) if is_empty_group(&subject) => {}
                Some(subject) => {
                    list.named
                        .push(Row::new([(Field::User, subject)], amount, origin))
                }
            }
        }
        // The warning has said all that there is to say about the words of the comment.
        let is_in_comment =
            |(_, span): &mut (Name, Span)| comment.is_some_and(|all| all.contains(*span));
        while self.odd_subjects.pop_if(is_in_comment).is_some() {}
    }
}

fn is_empty_group(subject: &Pattern) -> bool {
    matches!(subject, Pattern::Member(group) if group.members.is_empty())
}

/// The broker's loader reads an object that it never set, and may take it for `connection`.
fn unsafe_beside_connections(rule: Span) -> Diagnostic {
    let message = "beside connection rules, `create` without one object can make a reload fail";
    Diagnostic::new(Kind::Warning, rule, message)
        .help("write `create queue`, `create exchange` and `create link` as rules of their own")
}
