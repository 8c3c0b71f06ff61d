//! ACF2 as the security manager: one rule set is chosen, and its first matching entry decides.

mod decide;
mod guards;
mod load;
pub(crate) mod masks;
mod options;
mod roles;
mod rule_set;
mod store;
mod story;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use jiff::civil::Date;

pub(super) use self::load::read;
use self::options::Options;
use self::roles::Roles;
pub(crate) use self::rule_set::{RuleSet, RuleSets};
use self::rule_set::{SHIFT, SOURCE};
use super::classes::Class;
use super::manager::{Answer, Ask, Guard, Manager, Purpose, Survey, Vocabulary};
use crate::model::{Dimension, Domain, Field, Name, Request, Run, Wildcards};
use crate::source::Span;

const NAME_LIST: Domain = Domain::Text {
    is_legal: |c| c.is_ascii_graphic() && !c.is_ascii_lowercase(),
    longest: 80,
    may_be_empty: false,
    example: "OTHER",
    wildcards: &Wildcards::PLAIN,
};

const UID_STRING: Domain = Domain::Text {
    is_legal: |c| c == ' ' || (c.is_ascii_graphic() && !c.is_ascii_lowercase()),
    longest: 24,
    may_be_empty: false,
    example: "ANYONE",
    wildcards: &masks::UID_WILDCARDS,
};

static VOCABULARY: Vocabulary = Vocabulary {
    system: "MQ for z/OS under ACF2",
    space: ("type", "ANY"),
    closed_spaces: &[],
    levels: ["read", "update", "delete", "add", "execute"],
    dimensions: &[
        Dimension::optional(Field::Uid, UID_STRING),
        Dimension::optional(Field::Date, Domain::Date),
        Dimension::optional(SOURCE, NAME_LIST),
        Dimension::optional(SHIFT, NAME_LIST),
    ],
    wildcards: &masks::NAME_WILDCARDS,
    properties: &["object", "altuser", "type", "class", "source", "shift"],
    refresh_advice: "`F ACF2,REBUILD(type)` for each changed type, then `REFRESH SECURITY(*)` on the queue manager",
};

pub(crate) struct Acf2 {
    pub types: BTreeMap<Name, RuleSets>,
    /// The same with the bare entries whose type nothing tells. The empty code is any other type.
    guessed: BTreeMap<Name, RuleSets>,
    pub options: Options,
    roles: Roles,
    /// The queue manager is in a queue sharing group.
    in_group: bool,
    today: OnceLock<Date>,
    /// The last command that changes something.
    pub last_command: Option<Span>,
}

impl Acf2 {
    /// A guessed type is good only for the resource that a request is about.
    pub fn sets(&self, code: &str, purpose: Purpose) -> Option<&RuleSets> {
        let guessed = self.guessed.get(code).or(self.guessed.get(""));
        guessed
            .filter(|_| matches!(purpose, Purpose::Direct | Purpose::Topic))
            .or(self.types.get(code))
    }

    /// Each entry is in exactly one of these. Those whose type nothing tells have the empty code.
    pub fn all_types(&self) -> impl Iterator<Item = (&Name, &RuleSets)> {
        self.types.iter().chain(self.guessed.get_key_value(""))
    }

    pub fn today(&self) -> Date {
        *self.today.get_or_init(|| jiff::ZonedDateTime::now().date())
    }
}

impl Manager for Acf2 {
    fn vocabulary(&self) -> &'static Vocabulary {
        &VOCABULARY
    }

    fn space<'a>(&'a self, class: &'a str) -> &'a str {
        self.options.type_code(class)
    }

    fn spaces(&self) -> Vec<&str> {
        self.types.keys().map(Name::as_str).collect()
    }

    fn folds(&self, space: &str) -> bool {
        self.options.folds(space) || (!self.guessed.is_empty() && !self.types.contains_key(space))
    }

    fn minds_case(&self) -> bool {
        let sets = self.types.values().flat_map(RuleSets::iter);
        let mut texts = sets.flat_map(|set| {
            let head = set
                .head
                .key
                .iter()
                .chain(&set.head.prefix)
                .map(Name::as_str);
            head.chain(set.entries().filter_map(|entry| entry.mask()))
        });
        texts.any(|text| text.bytes().any(|byte| byte.is_ascii_lowercase()))
    }

    fn check(&self, ask: &Ask<'_>, run: &mut Run<'_>) -> Answer {
        self.decide(ask, run)
    }

    fn doubts_groups(&self, _: &Request) -> bool {
        false
    }

    fn guards(&self, survey: Survey<'_>, each: &mut dyn FnMut(Guard)) {
        guards::survey(self, survey, each);
    }

    fn switch_profile(&self, class: Class, name: &str) -> Option<Span> {
        self.options.finding(class, name)
    }

    fn deactivation(&self, _: Class) -> Option<Span> {
        None
    }

    fn need(&self, ask: &Ask<'_>) -> String {
        let service = format!("SERVICE({})", VOCABULARY.word(ask.level).to_uppercase());
        if ask.purpose == Purpose::Topic {
            service
        } else {
            format!("{service} in type {}", ask.space)
        }
    }

    fn confirmation(&self, ask: &Ask<'_>) -> String {
        let Ask {
            asker,
            space,
            resource,
            ..
        } = ask;
        let selected = self
            .sets(space, ask.purpose)
            .and_then(|sets| sets.select(resource));
        let (first, rest) = resource.split_once('.').unwrap_or((resource, ""));
        let (key, rest) = selected.map_or((first, rest), |(set, rest)| {
            (
                set.head.key.as_deref().unwrap_or(first),
                rest.trim_start_matches('.'),
            )
        });
        let name = if rest.is_empty() {
            String::new()
        } else {
            format!("RSRCNAME({rest}) ")
        };
        let who = match &asker.uid {
            Some(uid) => format!("UID({uid})"),
            None if asker.user.is_empty() => format!(
                "ROLE({})",
                asker
                    .groups
                    .iter()
                    .flatten()
                    .next()
                    .map_or("-", Name::as_str)
            ),
            None => format!("LID({})", asker.user),
        };
        let service = VOCABULARY.word(ask.level).to_uppercase();
        format!("SET RESOURCE({space})\nTEST {key}\n{name}{who} SERVICE({service})\nEND")
    }
}
