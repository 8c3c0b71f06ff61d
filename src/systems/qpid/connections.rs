//! Who may connect from where: as released brokers file the rules, and as QPID-6279 proposes.

use std::net::IpAddr;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::model::{Doubt, Row, Table};

#[derive(Clone, Debug)]
pub(super) enum Hosts {
    All,
    Ranges(Vec<RangeInclusive<IpAddr>>),
    /// A name or a placeholder whose addresses nobody gave.
    Unknown(Arc<Doubt>),
}

#[derive(Clone, Debug)]
pub(super) struct HostRule {
    pub allows: bool,
    pub for_everyone: bool,
    pub hosts: Hosts,
}

impl Row<HostRule> {
    pub(super) fn allows(&self) -> bool {
        self.value.allows
    }

    pub(super) fn is_default(&self) -> bool {
        self.value.for_everyone && matches!(self.value.hosts, Hosts::All)
    }
}

/// A connection that no rule matches is allowed.
pub(super) fn admits(first: Option<&Row<HostRule>>) -> bool {
    first.is_none_or(|row| row.allows())
}

/// Names a table of [`Connections`].
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Tier {
    ForAll,
    ForUsers,
    Default,
    Socket,
    InOrder,
}

#[derive(Debug)]
pub(super) struct Connections {
    pub is_phased: bool,
    /// Classic: the rules for everyone that name hosts.
    pub for_all: Table<HostRule>,
    /// Classic: the rules for users and groups.
    pub for_users: Table<HostRule>,
    /// Classic: the rule for everyone and `host=all`. The broker takes only one.
    pub defaults: Table<HostRule>,
    /// Phased: the `preconnection` rules, with their default last.
    pub socket: Table<HostRule>,
    /// Phased: the `connection` rules in file order.
    pub in_order: Table<HostRule>,
}

impl Connections {
    pub fn new(mut socket: Vec<Row<HostRule>>, rows: Vec<Row<HostRule>>, is_phased: bool) -> Self {
        socket.sort_by_key(Row::is_default);
        let (for_all, for_users): (Vec<_>, _) =
            rows.iter().cloned().partition(|row| row.value.for_everyone);
        let (defaults, for_all) = for_all.into_iter().partition(Row::is_default);
        Self {
            is_phased,
            for_all: Table::new(for_all),
            for_users: Table::new(for_users),
            defaults: Table::new(defaults),
            socket: Table::new(socket),
            in_order: Table::new(rows),
        }
    }

    pub fn table(&self, tier: Tier) -> &Table<HostRule> {
        match tier {
            Tier::ForAll => &self.for_all,
            Tier::ForUsers => &self.for_users,
            Tier::Default => &self.defaults,
            Tier::Socket => &self.socket,
            Tier::InOrder => &self.in_order,
        }
    }

    /// Each rule once.
    pub fn rows(&self) -> impl Iterator<Item = &Row<HostRule>> {
        self.socket.rows().iter().chain(self.in_order.rows())
    }
}
