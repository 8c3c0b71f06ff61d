//! What `decide` finds and what it cannot know, as data.

use super::connections::{HostRule, Tier};
use super::lookup::Lookup;
use super::question::Question;
use super::quotas::{Allowance, Quotas};
use super::rules::{Effect, Limit};
use crate::model::{Field, Miss, Name, Request, Row, Verdict};
use crate::source::Span;

pub(super) enum Fact<'a> {
    /// The request is about a member of a group, and names no user.
    UnnamedMember,
    IdWithoutRealm(&'a str),
    UndefinedGroup(&'a str),
    /// The request puts its user in this group, and the file does not.
    UnlistedMember(&'a Request, &'a str),

    /// No rule switches the checks on. The flag says whether the mode would allow.
    PublishUnchecked(&'a Request, bool),
    /// With the rules that bear on it, in file order, if the run is traced.
    Ruled(&'a Ruling<'a>, &'a [(Option<Span>, Standing<'a>)]),
    /// The request gives this property, and the lookup does not present it.
    PropertyLeftOut(&'a str, &'a Lookup),
    /// The winner tests properties, which a bare query passes over.
    PropertiesSkipped,
    /// The properties that a rule read and the request does not give, with their values.
    DefaultsRead(&'a [(&'a str, &'a str)]),
    /// The published key spells out a keyword.
    KeyHidden,
    /// The winner compared this, in place of the key.
    KeyRewritten(&'a str),
    /// The request publishes to an exchange that is called `amq.default`.
    DefaultExchangeNamed,
    WinnerBelowMode,

    /// With the first of its rules that matches.
    Consulted(Tier, Option<&'a Row<HostRule>>),
    /// With the first of its rules that may match.
    NotReached(Tier, Option<&'a Row<HostRule>>),
    HostRuleLost(Option<Span>, Standing<'a>),
    /// This rule decides the connection, or none does.
    ConnectionRuled(Option<&'a Row<HostRule>>),
    /// The first phase alone was asked about, and lets the client go on.
    SocketAccepted {
        is_phased: bool,
    },
    HasSocketRules,
    ModelsDisagree {
        is_phased: bool,
        has_socket_rules: bool,
        /// What decides in the model that is not in force.
        other: Option<&'a Row<HostRule>>,
    },
    /// A rule for `all` admits the user whom this rule denies.
    DenyBypassed {
        deny: Span,
        is_phased: bool,
    },

    /// The asker's quota of this kind.
    Quota(&'a Request, &'a Quotas, Allowance),
}

/// What the ordinary rules make of a question.
pub(super) struct Ruling<'a> {
    pub question: &'a Question<'a>,
    /// `None` if the mode decides.
    pub winner: Option<&'a Row<Effect>>,
    pub broken: Option<&'a Limit>,
    pub verdict: &'a Verdict,
}

/// How a rule fares with a request.
#[derive(Clone, Copy)]
pub(super) enum Standing<'a> {
    /// It decides, and allows or not.
    Wins(bool),
    /// It matches, and another comes first.
    Later,
    /// It turns on a value that nobody gave.
    Open,
    /// It is filed under no lookup.
    Ignored,
    Misses(Field, Miss),
    /// The user is not in this group, which may have a member of nearly that name.
    OutsideGroup(&'a str, Option<&'a str>),
    /// The key would match, were it not rewritten to this.
    Rewritten(&'a str),
}

#[derive(Debug, Hash)]
pub(super) enum Unsettled {
    /// That "a member of this group" is this one.
    MemberIs(Name),
    /// That this value of `host=` covers the client's address.
    Covers(Name, Unresolved),
}

/// Why the addresses of a host are not known.
#[derive(Debug, Hash)]
pub(super) enum Unresolved {
    Placeholder(Name),
    HostName(Name),
}
