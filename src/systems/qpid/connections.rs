//! Who may connect from where: as released brokers decide it, and as QPID-6279 proposes.

use super::hosts::Hosts;
use super::trace::{self, MOST_SHOWN};
use crate::model::{
    ConnectionModel, Field, Region, Request, Row, Run, Step, Table, Verdict, failing,
};
use crate::source::{Diagnostic, Diagnostics, Span};
use crate::syntax::qpid::Permission;

#[derive(Clone, Debug)]
pub(crate) struct HostRule {
    pub permission: Permission,
    pub for_everyone: bool,
    pub hosts: Hosts,
}

impl HostRule {
    fn is_default(&self) -> bool {
        self.for_everyone && matches!(self.hosts, Hosts::All)
    }
}

#[derive(Debug)]
pub(crate) struct Connections {
    pub is_phased: bool,
    /// Classic: the rules for everyone that name hosts.
    pub global: Table<HostRule>,
    /// Classic: the rules for users and groups.
    pub own: Table<HostRule>,
    /// Classic: the rule for everyone and `host=all`. The broker takes only one.
    pub modes: Table<HostRule>,
    /// Phased: the `preconnection` rules, with their default last.
    pub socket: Table<HostRule>,
    /// Phased: the `connection` rules in file order.
    pub in_order: Table<HostRule>,
}

type Found<'a> = Option<&'a Row<HostRule>>;

fn allows(found: Found<'_>) -> bool {
    found.is_none_or(|row| row.value.permission.allows)
}

impl Connections {
    pub(super) fn new(
        mut socket: Vec<Row<HostRule>>,
        in_order: Vec<Row<HostRule>>,
        model: ConnectionModel,
        found: &mut Diagnostics,
    ) -> Self {
        let is_phased = model == ConnectionModel::Phased || !socket.is_empty();
        found.list.extend(second_defaults(&socket, "preconnection"));
        if !is_phased {
            found.list.extend(second_defaults(&in_order, "connection"));
        }
        socket.sort_by_key(|row| row.value.is_default());
        let those = |wanted: fn(&HostRule) -> bool| {
            Table::new(
                in_order
                    .iter()
                    .filter(|row| wanted(&row.value))
                    .cloned()
                    .collect(),
            )
        };
        Self {
            is_phased,
            global: those(|rule| rule.for_everyone && !rule.is_default()),
            own: those(|rule| !rule.for_everyone),
            modes: those(HostRule::is_default),
            socket: Table::new(socket),
            in_order: Table::new(in_order),
        }
    }

    pub(super) fn decide(&self, request: &Request, run: &mut Run<'_>) -> Verdict {
        let found = match self.is_phased {
            true => self.phased(request, run),
            false => self.classic(request, run),
        };
        let rule = found.and_then(|row| row.origin);
        let allow = allows(found);
        run.reason(|sources| match rule {
            Some(rule) if !allow && found.is_some_and(|row| row.value.is_default()) => format!(
                "never granted from there, and the default ({}) is to deny",
                sources.place(rule)
            ),
            Some(rule) => trace::decided_by(allow, sources, rule),
            None => "no connection rule matches, and connections are allowed by default".to_owned(),
        });
        if run.is_tracing() {
            self.compare_models(request, found, run);
        }
        // The broker logs every refused connection, and no admitted one, whatever the rule says.
        Verdict {
            logged: !allow,
            ..Verdict::new(allow, rule)
        }
    }

    /// The rules for everyone come first, wherever they stand, and an allow among them is final.
    fn classic(&self, request: &Request, run: &mut Run<'_>) -> Found<'_> {
        let global = consult(
            &self.global,
            ("connection", "1 rules for all"),
            true,
            request,
            run,
        );
        let label = ("connection", "2 rules for the user");
        let own = consult(&self.own, label, global.is_none(), request, run);
        global.or(own).or_else(|| {
            let mode = self.modes.rows().first();
            let outcome = trace::outcome(allows(mode));
            run.record(|| {
                Step::new(
                    "default",
                    "3 default",
                    outcome,
                    mode.and_then(|row| row.origin),
                )
            });
            mode
        })
    }

    /// Both phases must allow, and each does unless a rule says otherwise.
    fn phased(&self, request: &Request, run: &mut Run<'_>) -> Found<'_> {
        let socket = consult(
            &self.socket,
            ("preconnection", "1 preconnection"),
            true,
            request,
            run,
        );
        let label = ("connection", "2 connection");
        consult(&self.in_order, label, allows(socket), request, run).or(socket)
    }

    fn compare_models(&self, request: &Request, found: Found<'_>, run: &mut Run<'_>) {
        let classic = run.aside(|run| self.classic(request, run));
        let phased = run.aside(|run| self.phased(request, run));
        let (other, model) = match self.is_phased {
            true => (
                classic,
                "the classic model, which every released broker follows,",
            ),
            false => (
                phased,
                "the phased model (QPID-6279), which no released broker follows,",
            ),
        };
        let has_socket_rules = !self.socket.rows().is_empty();
        if has_socket_rules {
            run.note(|_| {
                "This is the phased model of the proposal QPID-6279. No released broker reads \
                 `preconnection`: it would refuse this file."
                    .to_owned()
            });
        }
        if allows(other) != allows(found) && (!self.is_phased || self.modes.rows().len() <= 1) {
            run.note(|sources| {
                let verb = if allows(other) { "allow" } else { "deny" };
                let by = other.and_then(|row| row.origin);
                let by = by.map(|rule| format!(" by {}", sources.place(rule)));
                let lead = if has_socket_rules {
                    "without those rules, "
                } else {
                    ""
                };
                format!(
                    "The models disagree: {lead}{model} would {verb} this{}.",
                    by.unwrap_or_default()
                )
            });
        }
        let own = run.aside(|run| self.own.first(request, run));
        let bypassed = own.filter(|_| allows(found) && !allows(own));
        if let Some(rule) = bypassed.and_then(|row| row.origin) {
            let why = match self.is_phased {
                true => {
                    "a rule for `all` stands above it. Move it up, or make that a `preconnection` rule"
                }
                false => {
                    "rules for `all` are read first, wherever they stand, and their allow is final. \
                     To keep file order, give that allow to a group and put it below the deny"
                }
            };
            run.note(|sources| {
                format!(
                    "The deny at {} has no effect here: {why}.",
                    sources.place(rule)
                )
            });
        }
    }

    /// The rules that are in force, table by table.
    pub(super) fn regions(&self) -> Vec<Region<'_>> {
        let tables = match self.is_phased {
            true => vec![
                ("preconnection", &self.socket),
                ("connection", &self.in_order),
            ],
            false => [&self.global, &self.own, &self.modes]
                .map(|table| ("connection", table))
                .into(),
        };
        let mut regions = Vec::new();
        for (name, table) in tables {
            for row in table.rows() {
                let allows = row.value.permission.allows;
                let doubt = row.only_if.as_ref().map(|doubt| doubt.meaning());
                let meaning = (name, allows, doubt);
                let region = Region::new(&*row.tests, meaning, row.origin).ranked(name, allows);
                regions.push(region.approximate_if(doubt.is_some()));
            }
        }
        regions
    }

    /// The first `preconnection` rule.
    pub fn first_socket_rule(&self) -> Option<Span> {
        self.socket.rows().iter().filter_map(|row| row.origin).min()
    }
}

/// The first rule of `table` that matches, if the broker gets as far as this table.
fn consult<'a>(
    table: &'a Table<HostRule>,
    (stage, target): (&'static str, &str),
    is_reached: bool,
    request: &Request,
    run: &mut Run<'_>,
) -> Found<'a> {
    let found = is_reached.then(|| table.first(request, run)).flatten();
    if !run.is_tracing() {
        return found;
    }
    let is_found = |row: &&Row<HostRule>| found.is_some_and(|found| std::ptr::eq(found, *row));
    let mut others = table
        .matching(request)
        .filter(|row| !is_found(row))
        .peekable();
    let (outcome, shown) = match found {
        Some(row) => (trace::outcome(row.value.permission.allows), found),
        None if is_reached => ("no rule matches", None),
        None => ("not reached", others.next()),
    };
    run.record(|| Step::new(stage, target, outcome, shown.and_then(|row| row.origin)));
    // That a default lost to another rule is no news.
    for row in others
        .filter(|row| !row.value.is_default())
        .take(MOST_SHOWN)
    {
        let is_open = match row.value.hosts {
            Hosts::All => false,
            Hosts::Ranges(_) => request.host.is_none(),
            Hosts::Unknown(_) => true,
        };
        let outcome = if is_open { "may match" } else { "not reached" };
        run.record(|| Step::new("rule", "", outcome, row.origin));
    }
    if is_reached && found.is_none_or(|row| row.value.is_default() && !allows(found)) {
        let is_near = |row: &&Row<HostRule>| {
            let failed = failing(&row.tests, request).next();
            failed.is_some_and(|(field, _)| *field == Field::Host)
        };
        for row in table.rows().iter().filter(is_near).take(MOST_SHOWN) {
            run.record(|| Step::new("rule", "", "another host", row.origin));
        }
    }
    found
}

fn second_defaults(rows: &[Row<HostRule>], object: &str) -> Vec<Diagnostic> {
    let defaults = rows.iter().filter(|row| row.value.is_default());
    let spans: Vec<Span> = defaults.filter_map(|row| row.origin).collect();
    let Some((&first, later)) = spans.split_first() else {
        return Vec::new();
    };
    let fault = |span: &Span| {
        Diagnostic::wrong(
            *span,
            format!("a second `{object}` rule for `all` and `host=all`"),
        )
        .label(first, "this is the default already")
        .help("keep one of them")
    };
    later.iter().map(fault).collect()
}
