//! Statements to a [`Qpid`].

mod filing;
mod hosts;
mod remarks;

use std::sync::Arc;

use self::filing::Filing;
use self::hosts::Resolver;
use super::connections::{Connections, HostRule, Hosts};
use super::groups::Groups;
use super::options::{self, Options};
use super::quotas::{Allowance, Quotas};
use super::{Qpid, patterns};
use crate::broker::{Broker, BuildError, Input};
use crate::model::{ConnectionModel, Field, Name, Pattern, Row, Settings, Table};
use crate::source::{Diagnostic, Diagnostics, Kind, Mapped, Sources, Span, fill};
use crate::syntax::qpid::{self as syntax, Quota, Rule, Statement, Word};

pub(super) fn build(
    inputs: &[Input],
    sources: &Sources,
    settings: &Settings,
    found: &mut Diagnostics,
) -> Result<Box<dyn Broker>, BuildError> {
    let options = Options::new(inputs, settings)?;
    let mut reader = Reader::new(settings)?;
    for input in inputs {
        let start = input.text.span(0..0);
        let (file, is_from_top) = (sources.file(start.file), start.range().start == 0);
        if file.had_byte_order_mark && is_from_top {
            let message = "the file starts with a byte order mark";
            let help = "save it as UTF-8 without one";
            found.push(Diagnostic::new(Kind::Shorthand, start, message).help(help));
        }
        if file.had_bare_returns && input.text.len() == file.text.len() {
            // To the broker a CR is a blank. Only if it refuses that one line is the file read as meant.
            let one_line = Mapped::of_file(start.file, &file.text.replace('\n', "\r"));
            if Reader::new(settings)?.accepts(&one_line, settings) {
                reader.read(&one_line, settings, found);
                continue;
            }
            let message = "the lines of this file end in CR alone, so it is one long line";
            found.push(Diagnostic::new(Kind::Shorthand, start, message).help(syntax::LINE_ENDS));
        }
        reader.read(&input.text, settings, found);
    }
    if let (Some(first), Some(_)) = (inputs.first(), settings.members.iter().next()) {
        let message = "`--members` plays no part: a Qpid broker knows only the groups of this file";
        let start = first.text.span(0..0);
        found.push(Diagnostic::notice(start, message));
    }
    Ok(Box::new(reader.finish(options, found)))
}

/// The action and the object. A rule without an object is for all.
fn target<'a>(rule: &Rule<'a>) -> (&'a str, &'a str) {
    let object = rule.object.map_or("all", |word| word.text);
    (rule.action.text, object)
}

#[derive(Default)]
struct Reader {
    model: ConnectionModel,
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
        Ok(Self {
            model: settings.connection_model,
            resolver: Resolver::new(settings)?,
            connection_quotas: QuotaList::preset(settings, "connection-limit-per-user")?,
            queue_quotas: QuotaList::preset(settings, "max-queues-per-user")?,
            ..Self::default()
        })
    }

    fn read(&mut self, text: &Mapped, settings: &Settings, found: &mut Diagnostics) {
        let text = match settings.variables.is_empty() {
            true => text,
            false => &fill(text, &settings.variables, patterns::is_keyword_name),
        };
        syntax::parse(text, found, |statement, found| self.take(statement, found));
    }

    /// Whether the broker would load the text.
    fn accepts(mut self, text: &Mapped, settings: &Settings) -> bool {
        let mut found = Diagnostics::default();
        self.read(text, settings, &mut found);
        let refusals = [Kind::Wrong, Kind::Shorthand, Kind::Unsupported];
        !found.list.iter().any(|said| refusals.contains(&said.kind))
    }

    fn finish(self, options: Options, found: &mut Diagnostics) -> Qpid {
        let (socket, in_order) = (options.ranked(self.socket), options.ranked(self.in_order));
        let is_phased = self.model == ConnectionModel::Phased || !socket.is_empty();
        refuse_second_defaults(&socket, "preconnection", found);
        if !is_phased {
            refuse_second_defaults(&in_order, "connection", found);
        }
        if !in_order.is_empty() {
            let rules = self.creates_anything.into_iter();
            found.list.extend(rules.map(unsafe_beside_connections));
        }
        Qpid {
            rules: self.filing.finish(&options, found),
            connections: Connections::new(socket, in_order, is_phased),
            connection_quotas: self.connection_quotas.finish("connections"),
            queue_quotas: self.queue_quotas.finish("queues"),
            groups: self.groups,
            odd_subjects: self.odd_subjects,
            options,
        }
    }

    fn take(&mut self, statement: &Statement<'_>, found: &mut Diagnostics) {
        match statement {
            Statement::Group { name, members } => self.groups.define(*name, members, found),
            Statement::MoreMembers { backslash, members } => {
                self.more_members(*backslash, members, found);
            }
            Statement::Rule(rule) => self
                .rule(rule, found)
                .unwrap_or_else(|fault| found.push(fault)),
            Statement::Quota(quota) => self.quota(quota, found),
        }
        self.is_in_group = !matches!(statement, Statement::Rule(_) | Statement::Quota(_));
    }

    fn more_members(&mut self, backslash: Span, members: &[Word<'_>], found: &mut Diagnostics) {
        let astray = |fault: Diagnostic| {
            let fault = fault.label(backslash, "this makes the next line a list of members");
            fault.help("remove the `\\`; only a group can go on over several lines")
        };
        for member in members {
            if let Err(fault) = self.groups.add(member) {
                let is_statement = ["acl", "group", "quota"].contains(&member.text);
                let is_astray = is_statement || !self.is_in_group;
                return found.push(if is_astray { astray(fault) } else { fault });
            }
        }
        if !self.is_in_group
            && let (Some(group), Some(first)) = (self.groups.latest(), members.first())
        {
            let message = format!("the names on this line join group `{group}`");
            found.push(astray(Diagnostic::warning(first.span, message)));
        }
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
        if let Some(object) = rule.object.filter(|word| word.text == "preconnection") {
            self.check_socket_rule(rule, object.span)?;
            let row = self.host_rule(rule, None, found)?;
            self.socket.push(row);
            return Ok(());
        }
        let subject = (!is_for_everyone(rule)).then(|| self.group_or_user(rule.subject, found));
        if filing::is_dropped(rule) {
            self.filing.ignore(rule, subject, found);
            return Ok(());
        }
        if subject.as_ref().is_some_and(is_empty_group) && self.groups.is_within_limit() {
            let group = rule.subject;
            let message = format!("group `{group}` has no members, which crashes the broker");
            let help = "give the group a member, or remove the rule";
            return Err(Diagnostic::wrong(group.span, message).help(help));
        }
        match target(rule) {
            ("create", "connection") => {
                let row = self.host_rule(rule, subject, found)?;
                self.in_order.push(row);
                return Ok(());
            }
            ("create", "all") => self.creates_anything.push(rule.span),
            _ => {}
        }
        self.filing.add(rule, subject, found);
        Ok(())
    }

    /// The proposal leaves these open. They are refused, since an ignored deny would fail open.
    fn check_socket_rule(&self, rule: &Rule<'_>, object: Span) -> Result<(), Diagnostic> {
        let refuse = |span, message, help| Err(Diagnostic::wrong(span, message).help(help));
        if self.model == ConnectionModel::Classic {
            let help = "no released broker has it; `--connection-model phased` reads it as QPID-6279 proposes";
            refuse(object, "unknown object `preconnection`", help)
        } else if !is_for_everyone(rule) {
            let message = "a `preconnection` rule must be for `all`";
            let help = "no user is known yet in this phase; write a `connection` rule";
            refuse(rule.subject.span, message, help)
        } else if rule.action.text != "create" {
            let message = "`preconnection` takes no other action than `create`";
            refuse(rule.action.span, message, "write `create preconnection`")
        } else if let Some(other) = rule.properties.iter().find(|other| other.key != "host") {
            let message = "`preconnection` takes no other property than `host`";
            refuse(other.span, message, "remove it")
        } else {
            Ok(())
        }
    }

    fn host_rule(
        &mut self,
        rule: &Rule<'_>,
        subject: Option<Pattern>,
        found: &mut Diagnostics,
    ) -> Result<Row<HostRule>, Diagnostic> {
        let refuse = |span, message, help| Err(Diagnostic::wrong(span, message).help(help));
        let properties = filing::distinct(rule, found);
        if let Some(name) = properties.iter().find(|property| property.key == "name") {
            return refuse(name.span, "a connection has no `name`", "remove it");
        }
        let Some(host) = properties.first() else {
            let help = "add `host=all`, an address, or a range as `host=LOW,HIGH`";
            return refuse(rule.span, "a connection rule needs a `host`", help);
        };
        let hosts = self.resolver.read(host, found)?;
        let for_everyone = subject.is_none();
        let user = subject.map(|subject| (Field::User, subject));
        let (address, only_if) = match &hosts {
            Hosts::All => (None, None),
            Hosts::Ranges(ranges) => (Some(hosts::test(host.value, ranges)), None),
            Hosts::Unknown(doubt) => (None, Some(Arc::clone(doubt))),
        };
        Ok(Row {
            tests: user.into_iter().chain(address).collect(),
            only_if,
            value: HostRule {
                allows: rule.permission.allows,
                for_everyone,
                hosts,
            },
            origin: Some(rule.span),
        })
    }

    fn quota(&mut self, quota: &Quota<'_>, found: &mut Diagnostics) {
        let (amount, origin) = (quota.amount, Some(quota.span));
        let allowance = Allowance { amount, origin };
        let comment = quota.names.iter().find(|name| name.text.starts_with('#'));
        let comment = comment.map(|start| start.span.to(quota.span));
        if let Some(comment) = comment {
            let message = "this is no comment: each of its words gets the quota";
            let help = "a comment needs a line of its own, with `#` in the first column";
            found.push(Diagnostic::warning(comment, message).help(help));
        } else if quota.names.is_empty() {
            let warning = Diagnostic::warning(quota.span, "this quota is for nobody");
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
                None => list.for_all = Some(allowance),
                Some(subject) if is_empty_group(&subject) => {}
                Some(subject) => {
                    list.named
                        .push(Row::new([(Field::User, subject)], allowance, origin))
                }
            }
        }
        // The warning has said all that there is to say about the words of the comment.
        let is_in_comment =
            |(_, span): &mut (Name, Span)| comment.is_some_and(|all| all.contains(*span));
        while self.odd_subjects.pop_if(is_in_comment).is_some() {}
    }
}

/// The quotas of one kind, while the file is read.
#[derive(Default)]
struct QuotaList {
    option: &'static str,
    named: Vec<Row<Allowance>>,
    for_all: Option<Allowance>,
}

impl QuotaList {
    /// With the quota for all that this option of `qpidd` sets.
    fn preset(settings: &Settings, option: &'static str) -> Result<Self, BuildError> {
        let preset = options::number(settings, option)?.filter(|amount| *amount > 0);
        let origin = None;
        Ok(Self {
            option,
            named: Vec::new(),
            for_all: preset.map(|amount| Allowance { amount, origin }),
        })
    }

    fn finish(mut self, kind: &'static str) -> Quotas {
        self.named.reverse();
        Quotas {
            kind,
            option: self.option,
            named: Table::new(self.named),
            for_all: self.for_all,
        }
    }
}

fn is_for_everyone(rule: &Rule<'_>) -> bool {
    matches!(rule.subject.text, "all" | "*")
}

fn is_empty_group(subject: &Pattern) -> bool {
    matches!(subject, Pattern::Member(group) if group.members.is_empty())
}

fn refuse_second_defaults(rows: &[Row<HostRule>], object: &str, found: &mut Diagnostics) {
    let defaults = rows.iter().filter(|row| row.is_default());
    let mut spans = defaults.filter_map(|row| row.origin);
    let Some(first) = spans.next() else { return };
    for span in spans {
        let message = format!("a second `{object}` rule for `all` and `host=all`");
        let fault = Diagnostic::wrong(span, message).label(first, "this is the default already");
        found.push(fault.help("keep one of them"));
    }
}

/// The broker's loader reads an object that it never set, and may take it for `connection`.
fn unsafe_beside_connections(rule: Span) -> Diagnostic {
    let message = "beside connection rules, `create` without one object can make a reload fail";
    Diagnostic::warning(rule, message)
        .help("write `create queue`, `create exchange` and `create link` as rules of their own")
}
