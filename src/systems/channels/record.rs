//! Channel authentication records.

use super::address::Address;
use super::distinguished_name::{DistinguishedName, ISSUER, SUBJECT};
use super::name_pattern::{self, Specificity};
use super::property::PARTNER;
use crate::model::{Atom, Chars, Field, Glob, Name, Pattern, Test};
use crate::source::Span;
use crate::syntax::mq::Unknown;
use crate::systems::objects::Expression;

/// The entry of a BLOCKUSER list that stands for every privileged id.
pub(super) const ADMINISTRATORS: &str = "*MQADMIN";

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(super) enum RecordType {
    BlockAddr,
    BlockUser,
    AddressMap,
    UserMap,
    QmgrMap,
    SslPeerMap,
}

impl RecordType {
    pub const ALL: [Self; 6] = [
        Self::BlockAddr,
        Self::BlockUser,
        Self::AddressMap,
        Self::UserMap,
        Self::QmgrMap,
        Self::SslPeerMap,
    ];

    pub fn word(self) -> &'static str {
        match self {
            Self::BlockAddr => "BLOCKADDR",
            Self::BlockUser => "BLOCKUSER",
            Self::AddressMap => "ADDRESSMAP",
            Self::UserMap => "USERMAP",
            Self::QmgrMap => "QMGRMAP",
            Self::SslPeerMap => "SSLPEERMAP",
        }
    }

    pub fn longest_list(self) -> usize {
        if self == Self::BlockAddr { 256 } else { 100 }
    }
}

/// What a mapping record asks of a connection, beside its channel and address.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(super) enum Selector {
    None,
    ClientUser(Name),
    Partner(Name),
    Certificate {
        subject: DistinguishedName,
        issuer: Option<DistinguishedName>,
    },
}

/// No two records have the same key.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(super) struct RecordKey {
    pub profile: Name,
    pub kind: RecordType,
    pub selector: Selector,
    pub address: Option<Address>,
}

/// The greatest among the records that match decides. Fields are compared in this order.
#[derive(Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct Precedence {
    pub profile: Specificity,
    kind: u8,
    pub selector: Specificity,
    issuer: Specificity,
    address: Specificity,
}

/// A field of [`Precedence`].
#[derive(Clone, Copy)]
pub(super) enum Criterion {
    Profile,
    Type,
    Selector,
    Issuer,
    Address,
}

impl Precedence {
    pub fn first_difference(&self, other: &Self) -> Option<Criterion> {
        let criteria = [
            (Criterion::Profile, self.profile != other.profile),
            (Criterion::Type, self.kind != other.kind),
            (Criterion::Selector, self.selector != other.selector),
            (Criterion::Issuer, self.issuer != other.issuer),
            (Criterion::Address, self.address != other.address),
        ];
        let mut criteria = criteria.into_iter();
        criteria.find_map(|(criterion, differs)| differs.then_some(criterion))
    }
}

impl RecordKey {
    /// The least key of this profile and type, and the whole key of a list.
    pub fn new(profile: &str, kind: RecordType) -> Self {
        Self {
            profile: profile.into(),
            kind,
            selector: Selector::None,
            address: None,
        }
    }

    /// Whether it matches every connection to the channels of its profile.
    pub fn is_catch_all(&self) -> bool {
        self.selector == Selector::None && self.is_for_any_address()
    }

    pub fn is_for_any_address(&self) -> bool {
        matches!(self.address, None | Some(Address::Any))
    }

    /// Whether it singles out nobody, as `ADDRESS('*')`, `QMNAME('*')` and `SSLPEER('CN=*')` do.
    pub fn is_back_stop(&self) -> bool {
        self.is_for_any_address()
            && match &self.selector {
                Selector::None => true,
                Selector::ClientUser(_) => false,
                Selector::Partner(name) => name == "*",
                Selector::Certificate { subject, issuer } => subject.is_wild() && issuer.is_none(),
            }
    }

    pub fn has_host_name(&self) -> bool {
        matches!(self.address, Some(Address::HostName(_)))
    }

    pub fn precedence(&self) -> Precedence {
        let (selector, issuer) = match &self.selector {
            Selector::None | Selector::ClientUser(_) => (Vec::new(), None),
            Selector::Partner(name) => (name_pattern::specificity(name), None),
            Selector::Certificate { subject, issuer } => (subject.specificity(), issuer.as_ref()),
        };
        Precedence {
            profile: name_pattern::specificity(&self.profile),
            kind: match self.kind {
                RecordType::SslPeerMap => 2,
                RecordType::UserMap | RecordType::QmgrMap => 1,
                _ => 0,
            },
            selector,
            issuer: issuer.map_or(Vec::new(), DistinguishedName::specificity),
            address: self.address.iter().flat_map(Address::specificity).collect(),
        }
    }

    pub fn tests(&self, ignore_user_case: bool) -> Vec<Test> {
        let mut tests = vec![(Field::Name, name_pattern::compile(&self.profile))];
        match &self.selector {
            Selector::None => {}
            Selector::ClientUser(user) => tests.push(user_test(user, ignore_user_case)),
            Selector::Partner(name) => tests.push(partner_test(name)),
            Selector::Certificate { subject, issuer } => {
                tests.extend(subject.tests(&SUBJECT));
                tests.extend(issuer.iter().flat_map(|issuer| issuer.tests(&ISSUER)));
            }
        }
        tests.extend(self.address.as_ref().and_then(Address::test));
        tests
    }
}

/// Never passed by the empty name, which stands for a client.
pub(super) fn partner_test(name: &str) -> Test {
    let pattern = match name.trim_matches('*') {
        "" => Glob::new([Atom::One(Chars::Any), Atom::Run(Chars::Any)]).into(),
        _ => name_pattern::compile(name),
    };
    (Field::Property(PARTNER), pattern)
}

pub(super) fn user_test(id: &str, ignore_case: bool) -> Test {
    let pattern = match ignore_case {
        true => Pattern::Glob(Glob::new([Atom::Text(id.into())]).ignoring_case()),
        false => Pattern::Exact(id.into()),
    };
    (Field::User, pattern)
}

/// A user id or an address as a command gives it.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(super) struct Given {
    pub text: Name,
    /// The command; `None` for what is built in.
    pub origin: Option<Span>,
    /// Set if `text` is an expression whose value the files lack.
    pub hole: Option<Box<Unknown>>,
}

impl Given {
    pub fn unknown(&self) -> Option<Expression> {
        let (hole, text) = (self.hole.as_deref()?.clone(), self.text.clone());
        Some(Expression { text, hole })
    }
}

/// Who must send a password.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(super) enum Demand {
    Nobody,
    Administrators,
    Everyone,
}

/// The USERSRC of a mapping record, with what goes with it.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(super) enum Source {
    Map(Given, Demand),
    Channel(Demand),
    NoAccess,
    /// `USERSRC(NOACCESS) WARN(YES)`.
    Warn,
}

impl Source {
    pub fn demand(&self) -> Demand {
        match self {
            Self::Map(_, demand) | Self::Channel(demand) => *demand,
            Self::NoAccess | Self::Warn => Demand::Nobody,
        }
    }

    pub fn admits(&self) -> bool {
        matches!(self, Self::Map(..) | Self::Channel(_))
    }

    /// Equal for sources that treat a connection alike.
    pub fn effect(&self) -> (std::mem::Discriminant<Self>, &str, Demand) {
        let id = match self {
            Self::Map(id, _) => id.text.as_str(),
            _ => "",
        };
        (std::mem::discriminant(self), id, self.demand())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mapping {
    pub source: Source,
    /// The parameters of its key as they were given, since a DN is compared in another form.
    pub selectors: Vec<String>,
    /// The parameter `DESCR`.
    pub description: Option<String>,
    pub origin: Option<Span>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct List {
    pub entries: Vec<Listed>,
    pub warn: bool,
    /// The last command that changed it.
    pub origin: Option<Span>,
}

/// An entry of a list.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Listed {
    pub given: Given,
    /// For a known address other than `*`.
    pub test: Option<Test>,
}

impl List {
    pub fn given(&self) -> impl Iterator<Item = &Given> {
        self.entries.iter().map(|listed| &listed.given)
    }

    pub fn has(&self, text: &str) -> bool {
        self.given().any(|given| given.text == text)
    }
}
