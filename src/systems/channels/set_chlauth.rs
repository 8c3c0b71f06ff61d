//! Checks a `SET CHLAUTH` command as MQ does, and says what it asks for.

use super::address::{Address, Flaw};
use super::distinguished_name::DistinguishedName;
use super::edit::Edit;
use super::name_pattern;
use super::record::{
    ADMINISTRATORS, Demand, Given, List, Listed, Mapping, RecordKey, RecordType, Selector, Source,
};
use crate::source::{Diagnostic, Diagnostics, Kind, Span};
use crate::syntax::mq::{Command, Value, mqsc_value};
use crate::systems::objects::{Expression, ObjectType, is_name_char};

const GENERAL: [&str; 5] = ["TYPE", "ACTION", "DESCR", "CUSTOM", "CMDSCOPE"];
const OUTCOME: [&str; 4] = ["USERSRC", "MCAUSER", "CHCKCLNT", "WARN"];
#[rustfmt::skip]
const SELECTORS: [&str; 7] = [
    "ADDRESS", "ADDRLIST", "USERLIST", "CLNTUSER", "QMNAME", "SSLPEER", "SSLCERTI",
];
/// Their values say what a command does, so nothing is known of it without them.
const CHOICES: [&str; 5] = ["TYPE", "ACTION", "USERSRC", "CHCKCLNT", "WARN"];
const ACTIONS: [(&str, Action); 4] = [
    ("ADD", Action::Add),
    ("REPLACE", Action::Replace),
    ("REMOVE", Action::Remove),
    ("REMOVEALL", Action::RemoveAll),
];
const DEMANDS: [(&str, Demand); 3] = [
    ("ASQMGR", Demand::Nobody),
    ("REQDADM", Demand::Administrators),
    ("REQUIRED", Demand::Everyone),
];

#[derive(Clone, Copy, Eq, PartialEq)]
enum Action {
    Add,
    Replace,
    Remove,
    RemoveAll,
}

#[derive(Debug)]
pub(super) struct Statement {
    /// Where a part is not known, the key matches all that the real one could.
    pub key: RecordKey,
    pub change: Change,
    /// The first part of the key that the files do not give.
    pub unknown_part: Option<Expression>,
    pub profile_is_known: bool,
    pub span: Span,
}

#[derive(Debug)]
pub(super) enum Change {
    Mapping(Edit<Mapping>),
    List(Edit<List>),
    RemoveAll,
    /// It turns on a value that the files do not give.
    NotKnowable(Expression),
}

impl RecordType {
    /// The parameters that say whom a record is about: the one that is required, and the others.
    pub(super) fn selectors(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::BlockAddr => ("ADDRLIST", &[]),
            Self::BlockUser => ("USERLIST", &[]),
            Self::AddressMap => ("ADDRESS", &[]),
            Self::UserMap => ("CLNTUSER", &["ADDRESS"]),
            Self::QmgrMap => ("QMNAME", &["ADDRESS"]),
            Self::SslPeerMap => ("SSLPEER", &["SSLCERTI", "ADDRESS"]),
        }
    }

    fn parameter(self) -> String {
        format!("TYPE({})", self.word())
    }
}

pub(super) fn read(
    command: &Command,
    diagnostics: &mut Diagnostics,
) -> Result<Statement, Diagnostic> {
    command.expect_only(&[&GENERAL[..], &OUTCOME, &SELECTORS].concat())?;
    let Some(profile) = &command.name else {
        let error = Diagnostic::wrong(command.span, "`SET CHLAUTH` needs a channel profile");
        return Err(error.help("give it in parentheses, as in `SET CHLAUTH('APP.*')`"));
    };
    let mut reader = Reader {
        command,
        diagnostics,
        unknown_part: None,
    };
    let pattern = reader.name_pattern(profile, "channel", ObjectType::Channel)?;
    let mut key = RecordKey::new(&pattern, RecordType::AddressMap);
    let change = reader.change(&mut key, profile)?;
    let unknown_part = reader.unknown_part;
    let parameters = command.parameters.iter();
    let kept = parameters.filter(|parameter| !["DESCR", "CUSTOM"].contains(&&*parameter.keyword));
    let values = kept.flat_map(|parameter| &parameter.values);
    for value in values.chain([profile]).chain(&command.unknown_words) {
        diagnostics.list.extend(value.not_knowable());
    }
    Ok(Statement {
        key,
        change,
        unknown_part,
        profile_is_known: profile.hole.is_none(),
        span: command.span,
    })
}

struct Reader<'a> {
    command: &'a Command,
    diagnostics: &'a mut Diagnostics,
    unknown_part: Option<Expression>,
}

impl<'a> Reader<'a> {
    fn change(&mut self, key: &mut RecordKey, profile: &Value) -> Result<Change, Diagnostic> {
        let command = self.command;
        let choices = CHOICES.map(|keyword| command.parameter(keyword));
        let values = choices.iter().flatten().flat_map(|choice| &choice.values);
        if let Some(choice) = values
            .chain(&command.unknown_words)
            .find_map(Expression::of)
        {
            return Ok(Change::NotKnowable(choice));
        }
        let kinds = RecordType::ALL.map(|kind| (kind.word(), kind));
        let Some(kind) = self.choice("TYPE", kinds)? else {
            let types = RecordType::ALL.map(RecordType::word).join(", ");
            let error = Diagnostic::wrong(command.span, "`SET CHLAUTH` needs a `TYPE`");
            return Err(error.help(format!("expected one of: {types}")));
        };
        key.kind = kind;
        if kind == RecordType::BlockAddr {
            if profile.hole.is_none() && profile.text != "*" {
                return Err(Diagnostic::wrong(profile.span, "the profile of a BLOCKADDR record must be `*`")
                    .help("to block an address on some channels, use `TYPE(ADDRESSMAP)` with `USERSRC(NOACCESS)`"));
            }
            // MQ takes no other value, so an unknown profile can only be this.
            (key.profile, self.unknown_part) = ("*".into(), None);
        }
        let is_list = matches!(kind, RecordType::BlockAddr | RecordType::BlockUser);
        let outcome: &[&str] = if is_list { &["WARN"] } else { &OUTCOME };
        let (required, optional) = kind.selectors();
        let taken = [&[required], optional, outcome].concat();
        let all = SELECTORS.into_iter().chain(OUTCOME);
        self.refuse(all.filter(|word| !taken.contains(word)), &kind.parameter())?;
        let action = self.choice("ACTION", ACTIONS)?.unwrap_or(Action::Add);
        if action == Action::RemoveAll {
            self.refuse(SELECTORS, "ACTION(REMOVEALL)")?;
            return Ok(Change::RemoveAll);
        }
        if is_list {
            return self.list(kind, action);
        }
        self.complete(key)?;
        Ok(Change::Mapping(match action {
            Action::Add => Edit::Add(self.mapping()?),
            Action::Replace => Edit::Replace(self.mapping()?),
            Action::Remove | Action::RemoveAll => {
                if let Err(mut ignored) = self.refuse(OUTCOME, "ACTION(REMOVE)") {
                    ignored = ignored.help("it is ignored here; leave it out");
                    ignored.kind = Kind::Warning;
                    self.diagnostics.push(ignored);
                }
                Edit::Delete
            }
        }))
    }

    /// What the value means, unless the parameter is absent.
    fn choice<T, const N: usize>(
        &self,
        keyword: &str,
        meanings: [(&'static str, T); N],
    ) -> Result<Option<T>, Diagnostic> {
        let Some(value) = self.command.value(keyword)? else {
            return Ok(None);
        };
        let chosen = value.choice(keyword, &meanings.each_ref().map(|(word, _)| *word))?;
        let found = meanings.into_iter().find(|(word, _)| Some(*word) == chosen);
        Ok(found.map(|(_, meaning)| meaning))
    }

    /// The value, unless it is absent or blank.
    fn value(&self, keyword: &str) -> Result<Option<&'a Value>, Diagnostic> {
        let value = self.command.value(keyword)?;
        Ok(value.filter(|value| !value.text.trim().is_empty()))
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
        let keywords = keywords.into_iter();
        for parameter in keywords.filter_map(|keyword| self.command.parameter(keyword)) {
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
        self.unknown_part = self.unknown_part.take().or(Expression::of(value));
        value.hole.is_none().then(|| value.text.trim())
    }

    fn name_pattern(
        &mut self,
        value: &Value,
        what: &str,
        object_type: ObjectType,
    ) -> Result<String, Diagnostic> {
        if let Some(unknown) = Expression::of(value) {
            let reach = name_pattern::reach(&unknown.hole);
            self.unknown_part.get_or_insert(unknown);
            return Ok(reach);
        }
        let (text, longest) = (value.text.trim(), object_type.longest_name());
        // A `+` belongs to one of MQ's own inserts, such as `+QMNAME+`.
        let is_odd = |&c: &char| !is_name_char(c) && c != '*' && c != '+';
        let problem = match text.chars().find(is_odd) {
            Some(odd) => format!("`{odd}` cannot stand in a {what} name"),
            None if text.is_empty() || text.len() > longest => {
                format!("a {what} name has 1 to {longest} characters")
            }
            None => return Ok(text.to_owned()),
        };
        Err(Diagnostic::wrong(value.span, problem)
            .help("use letters, digits, `.`, `/`, `_` and `%`; the only wildcard is `*`"))
    }

    /// A part of the key, unless it is absent or the files do not give it.
    fn pattern<T>(
        &mut self,
        value: Option<&Value>,
        what: &str,
        parse: fn(&str) -> Result<T, Flaw>,
    ) -> Result<Option<T>, Diagnostic> {
        let Some(value) = value else { return Ok(None) };
        let pattern = self.known(value).map(parse).transpose();
        pattern.map_err(|flaw| invalid(value, what, flaw))
    }

    fn complete(&mut self, key: &mut RecordKey) -> Result<(), Diagnostic> {
        let (keyword, _) = key.kind.selectors();
        let Some(value) = self.value(keyword)? else {
            return Err(self.missing(keyword, &key.kind.parameter()));
        };
        key.selector = match key.kind {
            RecordType::UserMap => match self.known(value) {
                Some(user) if user.contains('*') => {
                    let message = "CLNTUSER is one id, and takes no `*`";
                    let help = "to match every user, use `TYPE(ADDRESSMAP) ADDRESS('*')`";
                    return Err(Diagnostic::wrong(value.span, message).help(help));
                }
                Some(_) => Selector::ClientUser(self.id(value).text),
                None => Selector::None,
            },
            RecordType::QmgrMap => {
                let pattern = self.name_pattern(value, "queue manager", ObjectType::Qmgr)?;
                Selector::Partner(pattern.into())
            }
            RecordType::SslPeerMap => {
                let (what, parse) = ("distinguished name", DistinguishedName::pattern);
                // A pattern without attributes matches every certificate.
                let subject = self.pattern(Some(value), what, parse)?.unwrap_or_default();
                let issuer = self.pattern(self.value("SSLCERTI")?, what, parse)?;
                Selector::Certificate { subject, issuer }
            }
            _ => Selector::None,
        };
        let address = self.value("ADDRESS")?;
        key.address = self.pattern(address, "address", Address::parse)?;
        if let Some(Value { text, span, .. }) = address
            && key.address.as_ref().is_some_and(Address::is_mistyped_ip)
        {
            let message = format!("MQ takes `{text}` as a host name, which no client has");
            let help = "a part of an IP pattern is a number, a range or `*`";
            self.diagnostics
                .push(Diagnostic::warning(*span, message).help(help));
        }
        Ok(())
    }

    fn given(&self, value: &Value) -> Given {
        Given {
            text: value.text.trim().into(),
            origin: Some(self.command.span),
            hole: value.hole.clone(),
        }
    }

    fn id(&mut self, value: &Value) -> Given {
        if value.text != ADMINISTRATORS {
            self.diagnostics.list.extend(value.lost_its_case());
        }
        self.given(value)
    }

    fn warns(&self) -> Result<bool, Diagnostic> {
        Ok(self.choice("WARN", [("NO", false), ("YES", true)])? == Some(true))
    }

    fn mapping(&mut self) -> Result<Mapping, Diagnostic> {
        let demand = self.choice("CHCKCLNT", DEMANDS)?.unwrap_or(Demand::Nobody);
        let block = match self.warns()? {
            true => Source::Warn,
            false => Source::NoAccess,
        };
        let sources = ["MAP", "CHANNEL", "NOACCESS"].map(|word| (word, word));
        let source = match self.choice("USERSRC", sources)? {
            Some("NOACCESS") => {
                self.refuse(["MCAUSER", "CHCKCLNT"], "USERSRC(NOACCESS)")?;
                block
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
        let origin = Some(self.command.span);
        let spelt = |keyword: &str| {
            let value = self.value(keyword).ok()?.filter(|it| it.hole.is_none())?;
            Some(format!("{keyword}({})", mqsc_value(value.text.trim())))
        };
        Ok(Mapping {
            source,
            selectors: ["CLNTUSER", "QMNAME", "SSLPEER", "SSLCERTI", "ADDRESS"]
                .into_iter()
                .filter_map(spelt)
                .collect(),
            description: spelt("DESCR"),
            origin,
        })
    }

    fn list(&mut self, kind: RecordType, action: Action) -> Result<Change, Diagnostic> {
        let (keyword, _) = kind.selectors();
        let parameter = match self.command.parameter(keyword) {
            Some(parameter) if !parameter.values.is_empty() => parameter,
            _ => return Err(self.missing(keyword, &kind.parameter())),
        };
        if parameter.values.len() > kind.longest_list() {
            let message = format!("`{keyword}` takes at most {} entries", kind.longest_list());
            return Err(Diagnostic::wrong(parameter.span, message));
        }
        let mut list = List {
            entries: Vec::new(),
            warn: self.warns()?,
            origin: Some(self.command.span),
        };
        let values = parameter.values.iter();
        for value in values.filter(|value| !value.text.trim().is_empty()) {
            value.check_spelling()?;
            if action == Action::Remove
                && let Some(entry) = Expression::of(value)
            {
                let first = self.unknown_part.take().unwrap_or(entry);
                return Ok(Change::NotKnowable(first));
            }
            let (given, test) = match kind {
                RecordType::BlockUser => (self.id(value), None),
                _ if value.hole.is_some() => (self.given(value), None),
                _ => (self.given(value), listed_address(value)?.test()),
            };
            list.entries.push(Listed { given, test });
        }
        Ok(Change::List(match action {
            Action::Add => Edit::Add(list),
            Action::Replace => Edit::Replace(list),
            Action::Remove | Action::RemoveAll => Edit::Subtract(list),
        }))
    }
}

fn listed_address(value: &Value) -> Result<Address, Diagnostic> {
    match Address::parse(value.text.trim()) {
        Ok(Address::HostName(_)) => {
            let help = "give an IP pattern, or use `TYPE(ADDRESSMAP)` with `USERSRC(NOACCESS)`";
            Err(Diagnostic::wrong(value.span, "ADDRLIST takes no host names").help(help))
        }
        other => other.map_err(|flaw| invalid(value, "address", flaw)),
    }
}

fn invalid(value: &Value, what: &str, Flaw(problem, cure): Flaw) -> Diagnostic {
    let message = format!("invalid {what} `{}`: {problem}", value.text);
    Diagnostic::wrong(value.span, message).help(cure)
}
