//! What a dump or a `DISPLAY` lists in full, so that what it lacks does not exist.

use compact_str::CompactString;

use super::header::{self, Header};
use super::{Command, transcript};
use crate::source::{Mapped, Span};

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) enum Listed {
    Queue,
    Topic,
    Channel,
    AuthInfo,
    ChannelRecord,
    AuthorityRecord,
}

impl Listed {
    const OBJECTS: [Self; 4] = [Self::Queue, Self::Topic, Self::Channel, Self::AuthInfo];
}

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(crate) enum Names {
    One(CompactString),
    StartingWith(CompactString),
}

impl Names {
    /// A `*` at its end stands for anything.
    fn generic(name: &str) -> Self {
        match name.strip_suffix('*') {
            Some(start) => Self::StartingWith(start.into()),
            None => Self::One(name.into()),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Listing {
    pub listed: Listed,
    pub names: Names,
    /// The one type that it is limited to, as MQSC spells it: `BLOCKUSER`, `QLOCAL`, `SVRCONN`.
    pub kind: Option<CompactString>,
    /// The one user or group whose authority records it is limited to.
    entity: Option<CompactString>,
    /// The `DISPLAY` command, or the dump's header.
    pub span: Span,
}

impl Listing {
    fn new(listed: Listed, names: Names, span: Span) -> Self {
        Self {
            listed,
            names,
            kind: None,
            entity: None,
            span,
        }
    }

    /// What the dump holds all of, by the flags that it was taken with.
    fn of_dump(header: &Header, text: &Mapped) -> Vec<Self> {
        if header.command.is_none() || header.cut_off(text).is_some() {
            return Vec::new();
        }
        let is = |flag, choices: &[&str]| header.allows(flag, choices);
        let has_object = |listed: &Listed| {
            let word = match listed {
                Listed::Queue => "queue",
                Listed::Topic => "topic",
                Listed::Channel => "channel",
                _ => "authinfo",
            };
            is("-x", &["all", "object"]) && is("-t", &["all", word])
        };
        let has_records = is("-x", &["all", "chlauth"]) && is("-t", &["all"]);
        let objects = Listed::OBJECTS.into_iter().filter(has_object);
        let all = objects.chain(has_records.then_some(Listed::ChannelRecord));
        all.filter(|_| is("-o", &["mqsc", "1line", "2line"]))
            .map(|listed| {
                Self::new(
                    listed,
                    Names::generic(header.flag("-n").unwrap_or("*")),
                    header.span,
                )
            })
            .collect()
    }

    fn of_authority_records(command: &Command) -> Option<Self> {
        let mut listing = Self::new(Listed::AuthorityRecord, Names::generic("*"), command.span);
        for parameter in command.parameters.iter().filter(|it| !it.values.is_empty()) {
            let value = parameter
                .single()
                .ok()
                .filter(|it| it.hole.is_none())?
                .text
                .clone();
            match parameter.keyword.as_str() {
                "PROFILE" => listing.names = Names::One(value),
                "OBJTYPE" => listing.kind = Some(value),
                "GROUP" | "PRINCIPAL" => listing.entity = Some(value),
                "MATCH" => {}
                _ => return None,
            }
        }
        Some(listing)
    }

    pub fn is_unfiltered(&self) -> bool {
        self.covers("", None) && self.entity.is_none()
    }

    fn covers(&self, name: &str, kind: Option<&str>) -> bool {
        let fits = match &self.names {
            Names::One(only) => only == name,
            Names::StartingWith(start) => name.starts_with(start.as_str()),
        };
        fits && (self.kind.as_deref())
            .is_none_or(|only| kind.is_some_and(|kind| kind.eq_ignore_ascii_case(only)))
    }

    /// `None` if the command picks what it shows by more than name and type.
    fn of_display(command: &Command) -> Option<Self> {
        let noun = command.noun.as_str();
        let (listed, types): (_, &[&str]) = match noun {
            "AUTHREC" => return Self::of_authority_records(command),
            "CHLAUTH" => (Listed::ChannelRecord, &["TYPE"]),
            "CHANNEL" => (Listed::Channel, &["TYPE", "CHLTYPE"]),
            "AUTHINFO" => (Listed::AuthInfo, &["AUTHTYPE"]),
            "TOPIC" => (Listed::Topic, &["TYPE"]),
            "QUEUE" | "Q" | "QLOCAL" | "QALIAS" | "QREMOTE" | "QMODEL" => {
                (Listed::Queue, &["TYPE"])
            }
            _ => return None,
        };
        let is_typed = listed == Listed::Queue && !["QUEUE", "Q"].contains(&noun);
        let mut kind = is_typed.then(|| command.noun.clone());
        let name = command.name.as_ref().filter(|name| name.hole.is_none())?;
        let mut names = Names::generic(&name.text);
        // A keyword without a value only asks for that attribute.
        for parameter in command.parameters.iter().filter(|it| !it.values.is_empty()) {
            let value = parameter.single().ok()?.text.as_str();
            match (parameter.keyword.as_str(), value) {
                (keyword, "ALL") if types.contains(&keyword) => {}
                (keyword, _) if types.contains(&keyword) => kind = Some(value.into()),
                ("MATCH", "GENERIC" | "ALL") => {}
                ("MATCH", "EXACT") => names = Names::One(name.text.clone()),
                _ => return None,
            }
        }
        command.unknown_words.is_empty().then_some(Self {
            listed,
            names,
            kind,
            entity: None,
            span: command.span,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Listings(Vec<Listing>);

impl Listings {
    /// Those of one dump or transcript.
    pub fn of(text: &Mapped) -> Self {
        if let Some(header) = header::read(text) {
            return Self(Listing::of_dump(&header, text));
        } else if !transcript::is_transcript(text) {
            return Self::default();
        }
        let displays = transcript::whole_displays(text);
        Self(displays.iter().filter_map(Listing::of_display).collect())
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Listing> {
        self.0.iter()
    }

    /// The start of a listing further down in the statement's file that would show the record which it sets.
    pub fn after(
        &self,
        statement: Span,
        listed: Listed,
        (name, kind, entity): (&str, &str, &str),
    ) -> Option<Span> {
        let mut later = self
            .iter()
            .filter(|it| it.span.file == statement.file && it.span > statement);
        let shows = |it: &&Listing| {
            it.listed == listed
                && it.covers(name, Some(kind))
                && it.entity.as_ref().is_none_or(|only| only == entity)
        };
        Some(later.rfind(shows)?.span)
    }

    /// Whether one of them has no filter at all.
    pub fn has_every(&self, listed: Listed) -> bool {
        self.covering(listed, "", None).is_some()
    }

    /// The start of a listing that would show such a thing if it existed. No `kind` means any type.
    pub fn covering(&self, listed: Listed, name: &str, kind: Option<&str>) -> Option<Span> {
        let mut all = self.iter().filter(|listing| listing.listed == listed);
        Some(all.find(|listing| listing.covers(name, kind))?.span)
    }
}

/// Whether the text records a live queue manager, as a dump and a transcript do. To edit it grants nothing.
pub(crate) fn is_live_record(text: &Mapped) -> bool {
    header::read(text).is_some_and(|header| header.is_generated())
        || transcript::is_transcript(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::FileId;

    fn covers_system_block(command: &str, output: &str) -> bool {
        let text = Mapped::of_file(FileId(0), &format!("     1 : {command}\n{output}"));
        let listings = Listings::of(&text);
        (listings.covering(Listed::ChannelRecord, "SYSTEM.*", Some("ADDRESSMAP"))).is_some()
    }

    #[test]
    fn a_display_is_complete_only_within_its_filter() {
        let none = "AMQ8884E: Channel authentication record not found.";
        for (command, expected) in [
            ("DISPLAY CHLAUTH(*) ALL", true),
            ("dis chlauth('*') type(all) descr", true),
            ("DIS CHLAUTH(SYS*) TYPE(ADDRESSMAP)", true),
            ("DIS CHLAUTH('SYSTEM.*') MATCH(EXACT)", true),
            ("DIS CHLAUTH(*) MATCH(EXACT)", false),
            ("DIS CHLAUTH(*) TYPE(BLOCKUSER)", false),
            ("DIS CHLAUTH(SYSTEM.DEF.*)", false),
            ("DIS CHLAUTH(*) WHERE(MCAUSER EQ app)", false),
            ("DIS CHLAUTH(A) MATCH(RUNCHECK) ADDRESS('10.0.0.1')", false),
            ("DIS CHANNEL(*)", false),
        ] {
            assert_eq!(covers_system_block(command, none), expected, "{command}");
        }
    }

    #[test]
    fn output_that_is_missing_refused_or_cut_is_not_complete() {
        let block = "AMQ8878I: Details.\n CHLAUTH(A) TYPE(BLOCKUSER) USERLIST(x)\n";
        assert!(covers_system_block("DIS CHLAUTH(*)", block));
        let cut = ["[...]", "AMQ8878I: Details."].map(|end| format!("{block}{end}"));
        for output in ["", "AMQ8135E: Not authorized.", &cut[0], &cut[1]] {
            assert!(!covers_system_block("DIS CHLAUTH(*)", output), "{output}");
        }
    }
}
