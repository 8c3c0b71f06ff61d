//! Channel authentication records.

use std::fmt;

use super::address::Address;
use super::distinguished_name::{DistinguishedName, ISSUER, SUBJECT};
use super::name_pattern::{self, Specificity};
use crate::model::{Atom, Doubt, Field, Glob, Name, Pattern, Test};
use crate::source::Span;

pub(super) const PARTNER: Field = Field::Property("qmname");

/// The entry of a BLOCKUSER list that stands for every privileged id.
pub(crate) const ADMINISTRATORS: &str = "*MQADMIN";

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) enum RecordType {
    BlockAddr,
    BlockUser,
    AddressMap,
    UserMap,
    QmgrMap,
    SslPeerMap,
}

impl RecordType {
    pub(super) const ALL: [Self; 6] = [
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

    pub(super) fn is_list(self) -> bool {
        matches!(self, Self::BlockAddr | Self::BlockUser)
    }
}

/// What a mapping record asks of a connection, beside its channel and address.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) enum Selector {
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
pub(crate) struct RecordKey {
    pub profile: Name,
    pub kind: RecordType,
    pub selector: Selector,
    pub address: Option<Address>,
}

/// The greatest among the records that match decides. Fields are compared in this order.
#[derive(Clone, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(super) struct Precedence {
    pub profile: Specificity,
    pub kind: u8,
    pub selector: Specificity,
    pub issuer: Specificity,
    pub address: Specificity,
}

impl RecordKey {
    /// The least key of this profile and type, and the whole key of a list.
    pub(super) fn new(profile: &str, kind: RecordType) -> Self {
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

    pub(super) fn precedence(&self) -> Precedence {
        let (selector, issuer) = match &self.selector {
            Selector::None | Selector::ClientUser(_) => Default::default(),
            Selector::Partner(name) => (name_pattern::specificity(name), Vec::new()),
            Selector::Certificate { subject, issuer } => (
                subject.specificity(),
                issuer
                    .iter()
                    .flat_map(DistinguishedName::specificity)
                    .collect(),
            ),
        };
        Precedence {
            profile: name_pattern::specificity(&self.profile),
            kind: match self.kind {
                RecordType::SslPeerMap => 2,
                RecordType::UserMap | RecordType::QmgrMap => 1,
                _ => 0,
            },
            selector,
            issuer,
            address: self.address.iter().flat_map(Address::specificity).collect(),
        }
    }

    pub(super) fn tests(&self, ignore_user_case: bool) -> Vec<Test> {
        let mut tests = vec![(Field::Name, name_pattern::compile(&self.profile))];
        match &self.selector {
            Selector::None => {}
            Selector::ClientUser(user) => {
                tests.push((Field::User, id_pattern(user, ignore_user_case)))
            }
            Selector::Partner(name) => tests.push((PARTNER, name_pattern::compile_partner(name))),
            Selector::Certificate { subject, issuer } => {
                tests.extend(subject.tests(&SUBJECT));
                tests.extend(issuer.iter().flat_map(|issuer| issuer.tests(&ISSUER)));
            }
        }
        tests.extend(self.address.as_ref().and_then(Address::test));
        tests
    }
}

impl fmt::Display for RecordKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.kind.word(), self.profile)
    }
}

pub(super) fn id_pattern(id: &str, ignore_case: bool) -> Pattern {
    if ignore_case {
        Pattern::Glob(Glob::new([Atom::Text(id.into())]).ignoring_case())
    } else {
        Pattern::Exact(id.into())
    }
}

/// A user id or an address as a command gives it.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) struct Given {
    pub text: Name,
    /// The command; `None` for what is built in.
    pub origin: Option<Span>,
    /// Set if `text` is an expression whose value the files lack: what would settle it.
    pub remedy: Option<String>,
}

impl Given {
    /// For a value that is not known, the doubt that it `is_so`.
    pub(super) fn doubt(&self, is_so: &str) -> Option<Doubt> {
        let remedy = self.remedy.as_ref()?;
        Some(Doubt::new(
            format!("`{}` {is_so}", self.text),
            remedy,
            self.origin,
        ))
    }
}

/// Who must send a password.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) enum Demand {
    Nobody,
    Administrators,
    Everyone,
}

/// The USERSRC of a mapping record, with what goes with it.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) enum Source {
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
    pub(super) fn effect(&self) -> (std::mem::Discriminant<Self>, &str, Demand) {
        let id = match self {
            Self::Map(id, _) => id.text.as_str(),
            _ => "",
        };
        (std::mem::discriminant(self), id, self.demand())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Mapping {
    pub source: Source,
    pub origin: Option<Span>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct List {
    pub entries: Vec<Entry>,
    pub warn: bool,
    /// The last command that changed it.
    pub origin: Option<Span>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub given: Given,
    /// For a known address other than `*`.
    pub test: Option<Test>,
}

impl List {
    pub fn has(&self, text: &str) -> bool {
        self.entries.iter().any(|entry| entry.given.text == text)
    }
}
