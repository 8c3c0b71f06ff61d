//! An edit of one record as text, for a fix or for a file that is to be extended.

use std::borrow::Cow;

use super::Change;
use crate::syntax::mq::mqsc_value;
use crate::systems::oam::{Entity, EntityKind, NOBODY, profile};
use crate::systems::objects::{Authorities, ObjectType};

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub object_type: ObjectType,
    pub profile: String,
    pub entity: Entity,
    pub change: Change,
}

fn is_plain(word: &str) -> bool {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "._/@-".contains(c);
    !word.is_empty() && word.chars().all(is_safe)
}

/// The word as a POSIX shell takes it whole.
pub(crate) fn shell_word(word: &str) -> Cow<'_, str> {
    match is_plain(word) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', "'\\''")).into(),
    }
}

/// The word as a batch file takes it whole. No Windows name can hold a double quote.
pub(crate) fn batch_word(word: &str) -> Cow<'_, str> {
    match is_plain(word) {
        true => word.into(),
        false => format!("\"{}\"", word.replace('%', "%%").replace('"', "")).into(),
    }
}

impl Line {
    fn named_profile(&self) -> Option<&str> {
        let is_implied = self.object_type == ObjectType::Qmgr && self.profile != profile::CLASS;
        (!is_implied).then_some(&self.profile)
    }

    /// The words for what is revoked and what is granted. `None` if the record is deleted.
    fn words(&self) -> Option<[Vec<&'static str>; 2]> {
        let Change::Set { add, remove } = self.change else {
            return None;
        };
        let all = self.object_type.authorities() - Authorities::CRT;
        let revoked = match (all - add - remove).is_empty() && !(remove & all).is_empty() {
            true => ["all"].into_iter().chain((remove - all).words()).collect(),
            false => remove.words().collect(),
        };
        let none = (self.change == Change::NOTHING).then_some("none");
        Some([revoked, add.words().chain(none).collect()])
    }

    /// `qmgr` is quoted already. `quote` is [`shell_word`] or [`batch_word`].
    pub fn setmqaut(&self, qmgr: Option<&str>, quote: fn(&str) -> Cow<'_, str>) -> String {
        let mut words = vec!["setmqaut".to_owned()];
        words.extend(qmgr.map(|qmgr| format!("-m {qmgr}")));
        words.push(format!("-t {}", self.object_type));
        words.extend(
            self.named_profile()
                .map(|name| format!("-n {}", quote(name))),
        );
        match self.entity.kind {
            EntityKind::Principal => words.push(format!("-p {}", quote(&self.entity.name))),
            EntityKind::Group => words.push(format!("-g {}", quote(&self.entity.name))),
            EntityKind::Everyone => {}
        }
        match self.words() {
            Some([revoked, granted]) => {
                words.extend(revoked.iter().map(|word| format!("-{word}")));
                words.extend(granted.iter().map(|word| format!("+{word}")));
            }
            None => words.push("-remove".to_owned()),
        }
        words.join(" ")
    }

    pub fn mqsc(&self) -> String {
        let lists = self.words();
        let verb = if lists.is_some() { "SET" } else { "DELETE" };
        let mut words = vec![format!("{verb} AUTHREC")];
        let profile = self.named_profile().map(mqsc_value);
        words.extend(profile.map(|name| format!("PROFILE({name})")));
        let object_type = self.object_type.word().to_uppercase();
        words.push(format!("OBJTYPE({object_type})"));
        words.push(match self.entity.kind {
            EntityKind::Principal => format!("PRINCIPAL({})", mqsc_value(&self.entity.name)),
            EntityKind::Group => format!("GROUP({})", mqsc_value(&self.entity.name)),
            EntityKind::Everyone => format!("GROUP({})", mqsc_value(NOBODY)),
        });
        for (keyword, list) in ["AUTHRMV", "AUTHADD"].iter().zip(lists.iter().flatten()) {
            let list = list.join(",").to_uppercase();
            words.extend((!list.is_empty()).then(|| format!("{keyword}({list})")));
        }
        words.join(" ")
    }
}
