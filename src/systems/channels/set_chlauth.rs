//! Checks a `SET CHLAUTH` command as MQ does, and says what it asks for.

use super::address::{Address, Flaw};
use super::distinguished_name::DistinguishedName;
use super::history::Edit;
use super::name_pattern::is_name_char;
use super::record::{Demand, Entry, Given, List, Mapping, RecordKey, RecordType, Selector, Source};
use crate::source::{Diagnostic, Diagnostics, Kind, Span};
use crate::syntax::mq::{Command, Value};

pub(super) const LONGEST_CHANNEL_NAME: usize = 20;
pub(super) const LONGEST_QMGR_NAME: usize = 48;
const GENERAL: [&str; 5] = ["TYPE", "ACTION", "DESCR", "CUSTOM", "CMDSCOPE"];
const OUTCOME: [&str; 4] = ["USERSRC", "MCAUSER", "CHCKCLNT", "WARN"];
#[rustfmt::skip]
const SELECTORS: [&str; 7] = [
    "ADDRESS", "ADDRLIST", "USERLIST", "CLNTUSER", "QMNAME", "SSLPEER", "SSLCERTI",
];
const ACTIONS: [&str; 4] = ["ADD", "REPLACE", "REMOVE", "REMOVEALL"];

#[derive(Debug)]
pub(super) struct Statement {
    /// Where a part is not known, the key matches all that the real one could.
    pub key: RecordKey,
    pub change: Change,
    /// The first part of the key, or else the first keyword's value, that the files do not give.
    pub unknown: Option<Value>,
    pub profile_is_known: bool,
    pub span: Span,
}

#[derive(Debug)]
pub(super) enum Change {
    Mapping(Edit<Mapping>),
    List(Edit<List>),
    RemoveAll,
    /// It turns on a value that the files do not give.
    NotKnowable,
}

impl RecordType {
    /// The parameters that say whom a record is about. The first is required.
    fn selectors(self) -> &'static [&'static str] {
        match self {
            Self::BlockAddr => &["ADDRLIST"],
            Self::BlockUser => &["USERLIST"],
            Self::AddressMap => &["ADDRESS"],
            Self::UserMap => &["CLNTUSER", "ADDRESS"],
            Self::QmgrMap => &["QMNAME", "ADDRESS"],
            Self::SslPeerMap => &["SSLPEER", "SSLCERTI", "ADDRESS"],
        }
    }

    pub(super) fn longest_list(self) -> usize {
        if self == Self::BlockAddr { 256 } else { 100 }
    }
}

pub(super) fn read(
    command: &Command,
    diagnostics: &mut Diagnostics,
) -> Result<Statement, Diagnostic> {
    command.expect_only(&[&GENERAL[..], &OUTCOME, &SELECTORS].concat())?;
    let Some(profile) = &command.name else {
        return Err(
            Diagnostic::wrong(command.span, "`SET CHLAUTH` needs a channel profile")
                .help("give it in parentheses, as in `SET CHLAUTH('APP.*')`"),
        );
    };
    let mut reader = Reader {
        command,
        diagnostics,
        unknown: None,
    };
    let pattern = reader.name_pattern(profile, "channel", LONGEST_CHANNEL_NAME)?;
    let mut key = RecordKey::new(&pattern, RecordType::AddressMap);
    let change = reader.change(&mut key, profile)?;
    let unknown = reader.unknown;
    let kept = command
        .parameters
        .iter()
        .filter(|own| !["DESCR", "CUSTOM"].contains(&&*own.keyword));
    let values = kept
        .flat_map(|own| &own.values)
        .chain([profile])
        .chain(&command.gaps);
    diagnostics
        .list
        .extend(values.filter_map(Value::not_knowable));
    Ok(Statement {
        key,
        change,
        unknown,
        profile_is_known: profile.hole.is_none(),
        span: command.span,
    })
}

struct Reader<'a> {
    command: &'a Command,
    diagnostics: &'a mut Diagnostics,
    unknown: Option<Value>,
}

impl<'a> Reader<'a> {
    fn change(&mut self, key: &mut RecordKey, profile: &Value) -> Result<Change, Diagnostic> {
        let keywords = ["TYPE", "ACTION", "USERSRC", "CHCKCLNT", "WARN"];
        let values = keywords
            .iter()
            .filter_map(|keyword| self.command.parameter(keyword));
        let mut values = values.flat_map(|own| &own.values).chain(&self.command.gaps);
        if let Some(open) = values.find(|value| value.hole.is_some()) {
            self.unknown = Some(open.clone());
            return Ok(Change::NotKnowable);
        }
        let types = RecordType::ALL.map(RecordType::word);
        let word = self.choice("TYPE", &types)?;
        let Some(kind) = RecordType::ALL
            .into_iter()
            .find(|kind| Some(kind.word()) == word)
        else {
            return Err(
                Diagnostic::wrong(self.command.span, "`SET CHLAUTH` needs a `TYPE`")
                    .help(format!("expected one of: {}", types.join(", "))),
            );
        };
        key.kind = kind;
        if kind == RecordType::BlockAddr {
            if profile.hole.is_none() && profile.text != "*" {
                return Err(Diagnostic::wrong(profile.span, "the profile of a BLOCKADDR record must be `*`")
                    .help("to block an address on some channels, use `TYPE(ADDRESSMAP)` with `USERSRC(NOACCESS)`"));
            }
            // MQ takes no other value, so an unknown profile can only be this.
            (key.profile, self.unknown) = ("*".into(), None);
        }
        let outcome: &[&str] = if kind.is_list() { &["WARN"] } else { &OUTCOME };
        let belongs =
            |keyword: &&str| kind.selectors().contains(keyword) || outcome.contains(keyword);
        let foreign = SELECTORS
            .into_iter()
            .chain(OUTCOME)
            .filter(|keyword| !belongs(keyword));
        self.refuse(foreign, &format!("TYPE({})", kind.word()))?;
        let action = self.choice("ACTION", &ACTIONS)?.unwrap_or("ADD");
        if action == "REMOVEALL" {
            self.refuse(SELECTORS, "ACTION(REMOVEALL)")?;
            return Ok(Change::RemoveAll);
        }
        if kind.is_list() {
            return self.list(kind, action);
        }
        self.complete(key)?;
        Ok(Change::Mapping(match action {
            "ADD" => Edit::Add(self.mapping()?),
            "REPLACE" => Edit::Replace(self.mapping()?),
            _ => {
                if let Err(odd) = self.refuse(OUTCOME, "ACTION(REMOVE)") {
                    let ignored = Diagnostic {
                        kind: Kind::Warning,
                        ..odd
                    };
                    self.diagnostics
                        .push(ignored.help("it is ignored here; leave it out"));
                }
                Edit::Delete
            }
        }))
    }

    fn choice(
        &self,
        keyword: &str,
        choices: &[&'static str],
    ) -> Result<Option<&'static str>, Diagnostic> {
        let value = self.command.value(keyword)?;
        value.map_or(Ok(None), |value| value.choice(keyword, choices))
    }

    /// The value, unless it is absent or blank.
    fn value(&self, keyword: &str) -> Result<Option<&'a Value>, Diagnostic> {
        Ok(self
            .command
            .value(keyword)?
            .filter(|value| !value.text.trim().is_empty()))
    }

    fn missing(&self, keyword: &str, owner: &str) -> Diagnostic {
        Diagnostic::wrong(self.command.span, format!("`{owner}` needs `{keyword}`"))
    }

    /// Refuses each of these parameters that says anything. Dumps spell out blanks and defaults.
    fn refuse<'k>(
        &self,
        keywords: impl IntoIterator<Item = &'k str>,
        owner: &str,
    ) -> Result<(), Diagnostic> {
        for parameter in keywords
            .into_iter()
            .filter_map(|keyword| self.command.parameter(keyword))
        {
            let is_default = |value: &Value| {
                let pair = (parameter.keyword.as_str(), value.text.trim());
                matches!(pair, (_, "") | ("WARN", "NO") | ("CHCKCLNT", "ASQMGR"))
            };
            if !parameter.values.iter().all(is_default) || parameter.values.is_empty() {
                let message = format!("`{}` does not go with `{owner}`", parameter.keyword);
                return Err(Diagnostic::wrong(parameter.span, message));
            }
        }
        Ok(())
    }

    /// The text of a part of the key, if the files give it.
    fn known<'v>(&mut self, value: &'v Value) -> Option<&'v str> {
        if value.hole.is_some() {
            self.unknown.get_or_insert_with(|| value.clone());
        }
        value.hole.is_none().then(|| value.text.trim())
    }

    fn name_pattern(
        &mut self,
        value: &Value,
        what: &str,
        longest: usize,
    ) -> Result<String, Diagnostic> {
        let Some(text) = self.known(value) else {
            let around = value
                .hole
                .iter()
                .map(|hole| format!("{}*{}", hole.before, hole.after));
            return Ok(around.collect());
        };
        // A `+` belongs to one of MQ's own inserts, such as `+QMNAME+`.
        let odd = text
            .chars()
            .find(|&c| !is_name_char(c) && c != '*' && c != '+');
        let problem = match odd {
            Some(odd) => format!("`{odd}` cannot stand in a {what} name"),
            None if text.is_empty() || text.len() > longest => {
                format!("a {what} name has 1 to {longest} characters")
            }
            None => return Ok(text.to_owned()),
        };
        Err(Diagnostic::wrong(value.span, problem)
            .help("use letters, digits, `.`, `/`, `_` and `%`; the only wildcard is `*`"))
    }

    fn distinguished_name(
        &mut self,
        value: &Value,
    ) -> Result<Option<DistinguishedName>, Diagnostic> {
        let pattern = self.known(value).map(DistinguishedName::pattern);
        pattern
            .transpose()
            .map_err(|flaw| invalid(value, "distinguished name", flaw))
    }

    fn complete(&mut self, key: &mut RecordKey) -> Result<(), Diagnostic> {
        let keyword = key.kind.selectors().first().copied().unwrap_or_default();
        let owner = format!("TYPE({})", key.kind.word());
        let value = self
            .value(keyword)?
            .ok_or_else(|| self.missing(keyword, &owner))?;
        key.selector = match key.kind {
            RecordType::UserMap => match self.known(value) {
                Some(user) if user.contains('*') => {
                    return Err(Diagnostic::wrong(
                        value.span,
                        "CLNTUSER is one id, and takes no `*`",
                    )
                    .help("to match every user, use `TYPE(ADDRESSMAP) ADDRESS('*')`"));
                }
                Some(_) => Selector::ClientUser(self.id(value).text),
                None => Selector::None,
            },
            RecordType::QmgrMap => Selector::Partner(
                self.name_pattern(value, "queue manager", LONGEST_QMGR_NAME)?
                    .into(),
            ),
            RecordType::SslPeerMap => Selector::Certificate {
                subject: self.distinguished_name(value)?.unwrap_or_default(),
                issuer: match self.value("SSLCERTI")? {
                    Some(issuer) => self.distinguished_name(issuer)?,
                    None => None,
                },
            },
            _ => Selector::None,
        };
        let Some(value) = self.value("ADDRESS")? else {
            return Ok(());
        };
        let address = self.known(value).map(Address::parse).transpose();
        key.address = address.map_err(|flaw| invalid(value, "address", flaw))?;
        if key.address.as_ref().is_some_and(Address::is_mistyped_ip) {
            let message = format!(
                "MQ takes `{}` as a host name, which no client has",
                value.text
            );
            let warning = Diagnostic::new(Kind::Warning, value.span, message);
            self.diagnostics
                .push(warning.help("a part of an IP pattern is a number, a range or `*`"));
        }
        Ok(())
    }

    fn given(&self, value: &Value) -> Given {
        Given {
            text: value.text.trim().into(),
            origin: Some(self.command.span),
            remedy: value.hole.as_ref().map(|hole| hole.remedy()),
        }
    }

    fn id(&mut self, value: &Value) -> Given {
        if value.text != super::ADMINISTRATORS {
            self.diagnostics.list.extend(value.lost_its_case());
        }
        self.given(value)
    }

    fn warns(&self) -> Result<bool, Diagnostic> {
        Ok(self.choice("WARN", &["NO", "YES"])? == Some("YES"))
    }

    fn mapping(&mut self) -> Result<Mapping, Diagnostic> {
        let demand = match self.choice("CHCKCLNT", &["ASQMGR", "REQDADM", "REQUIRED"])? {
            Some("REQUIRED") => Demand::Everyone,
            Some("REQDADM") => Demand::Administrators,
            _ => Demand::Nobody,
        };
        let warns = self.warns()?;
        let source = match self.choice("USERSRC", &["MAP", "CHANNEL", "NOACCESS"])? {
            Some("NOACCESS") => {
                self.refuse(["MCAUSER", "CHCKCLNT"], "USERSRC(NOACCESS)")?;
                if warns {
                    Source::Warn
                } else {
                    Source::NoAccess
                }
            }
            Some("CHANNEL") => {
                self.refuse(["MCAUSER", "WARN"], "USERSRC(CHANNEL)")?;
                Source::Channel(demand)
            }
            _ => {
                let id = self.value("MCAUSER")?.ok_or_else(|| {
                    self.missing("MCAUSER", "USERSRC(MAP)")
                        .help("MAP is the default: name the id, or say `USERSRC(CHANNEL)` or `USERSRC(NOACCESS)`")
                })?;
                self.refuse(["WARN"], "USERSRC(MAP)")?;
                Source::Map(self.id(id), demand)
            }
        };
        Ok(Mapping {
            source,
            origin: Some(self.command.span),
        })
    }

    fn list(&mut self, kind: RecordType, action: &str) -> Result<Change, Diagnostic> {
        let keyword = kind.selectors().first().copied().unwrap_or_default();
        let parameter = self
            .command
            .parameter(keyword)
            .filter(|own| !own.values.is_empty());
        let parameter =
            parameter.ok_or_else(|| self.missing(keyword, &format!("TYPE({})", kind.word())))?;
        if parameter.values.len() > kind.longest_list() {
            let message = format!("`{keyword}` takes at most {} entries", kind.longest_list());
            return Err(Diagnostic::wrong(parameter.span, message));
        }
        let mut list = List {
            entries: Vec::new(),
            warn: self.warns()?,
            origin: Some(self.command.span),
        };
        for value in parameter
            .values
            .iter()
            .filter(|value| !value.text.trim().is_empty())
        {
            value.check_spelling()?;
            if action == "REMOVE" && self.known(value).is_none() {
                return Ok(Change::NotKnowable);
            }
            let (given, test) = match kind {
                RecordType::BlockUser => (self.id(value), None),
                _ if value.hole.is_some() => (self.given(value), None),
                _ => (self.given(value), listed_address(value)?.test()),
            };
            list.entries.push(Entry { given, test });
        }
        Ok(Change::List(match action {
            "ADD" => Edit::Add(list),
            "REPLACE" => Edit::Replace(list),
            _ => Edit::Subtract(list),
        }))
    }
}

fn listed_address(value: &Value) -> Result<Address, Diagnostic> {
    match Address::parse(value.text.trim()) {
        Ok(Address::HostName(_)) => Err(Diagnostic::wrong(
            value.span,
            "ADDRLIST takes no host names",
        )
        .help("give an IP pattern, or use `TYPE(ADDRESSMAP)` with `USERSRC(NOACCESS)`")),
        other => other.map_err(|flaw| invalid(value, "address", flaw)),
    }
}

fn invalid(value: &Value, what: &str, Flaw(problem, cure): Flaw) -> Diagnostic {
    Diagnostic::wrong(
        value.span,
        format!("invalid {what} `{}`: {problem}", value.text),
    )
    .help(cure)
}
