//! The commands that give one profile other rights.
//!
//! The first of the user's entry, the groups' entries, `ID(*)` and UACC decides. They are set in that
//! order and stale entries go last, so that nobody falls through to a step that is not yet as wanted.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::syntax::zos::racf::Access;
use crate::systems::saf::planning::some_of;
use crate::systems::saf::racf::profile::{Definition, EVERYONE};

/// A profile's rights, without the commands that gave them.
#[derive(Clone, Eq, PartialEq)]
pub(super) struct Terms<'a> {
    pub uacc: Access,
    pub warns: bool,
    pub list: BTreeMap<&'a str, Access>,
    /// By id and condition.
    pub conditional: BTreeMap<(&'a str, &'a str), Access>,
}

pub(super) struct Command {
    pub text: String,
    pub summary: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Kind {
    Gives,
    Limits,
    /// It rests on WANTED having no such entry.
    Removes,
}

impl<'a> Terms<'a> {
    pub const NONE: Self = Self {
        uacc: Access::None,
        warns: false,
        list: BTreeMap::new(),
        conditional: BTreeMap::new(),
    };

    pub fn of(definition: &'a Definition) -> Self {
        let rights = &definition.rights;
        let (list, conditional) = (rights.list.iter(), rights.conditional.iter());
        Self {
            uacc: rights.uacc.access,
            warns: rights.warning.is_some(),
            list: list.map(|(id, it)| (id.as_str(), it.access)).collect(),
            conditional: conditional
                .map(|((id, when), it)| ((id.as_str(), when.as_str()), it.access))
                .collect(),
        }
    }

    pub fn gives_any(&self) -> bool {
        let mut levels = self.list.values().chain([&self.uacc]);
        self.warns || levels.any(|access| *access > Access::None)
    }

    /// What the id gets for itself, whatever its groups.
    pub fn level(&self, id: &str) -> Access {
        let entry = self.list.get(id).or(self.list.get(EVERYONE));
        entry.copied().unwrap_or(self.uacc)
    }
}

pub(super) fn commands(
    profile: &Definition,
    old: &Terms<'_>,
    new: &Terms<'_>,
    may_be_user: impl Fn(&str) -> bool,
) -> Vec<Command> {
    let Definition { class, name, .. } = profile;
    let permit = |ids: &[&str], operands: &str, summary, kind| Command {
        text: format!(
            "PERMIT {name} CLASS({class}) ID({}) {operands}",
            ids.join(" ")
        ),
        summary,
        kind,
    };
    let alter = |operand: &str, summary, kind| Command {
        text: format!("RALTER {class} {name} {operand}"),
        summary,
        kind,
    };
    let kind = |gives| if gives { Kind::Gives } else { Kind::Limits };
    let mut all = Vec::new();
    if new.warns && !old.warns {
        all.push(alter("WARNING", "only warn".to_owned(), Kind::Gives));
    }
    for (&(id, when), access) in &new.conditional {
        if old.conditional.get(&(id, when)) != Some(access) {
            let operands = format!("ACCESS({}) WHEN({when})", access.word());
            let summary = format!("give {id} {} when {when}", access.word());
            all.push(permit(&[id], &operands, summary, Kind::Gives));
        }
    }
    for (access, ids) in entries_to_set(old, new, may_be_user) {
        let (word, gives) = (access.word(), ids.iter().all(|id| access > old.level(id)));
        let summary = format!("set {} to {word}", some_of(&ids, ", "));
        all.push(permit(
            &ids,
            &format!("ACCESS({word})"),
            summary,
            kind(gives),
        ));
    }
    if new.uacc != old.uacc {
        let word = new.uacc.word();
        let (operand, summary) = (format!("UACC({word})"), format!("set UACC to {word}"));
        all.push(alter(&operand, summary, kind(new.uacc > old.uacc)));
    }
    let ids = old.list.keys().copied();
    let stale = Vec::from_iter(ids.filter(|id| !new.list.contains_key(id)));
    if !stale.is_empty() {
        let summary = format!("take {} off the list", some_of(&stale, ", "));
        all.push(permit(&stale, "DELETE", summary, Kind::Removes));
    }
    for key @ &(id, when) in old.conditional.keys() {
        if !new.conditional.contains_key(key) {
            let summary = format!("take away what {id} has when {when}");
            let operands = format!("DELETE WHEN({when})");
            all.push(permit(&[id], &operands, summary, Kind::Removes));
        }
    }
    if old.warns && !new.warns {
        all.push(alter("NOWARNING", "end WARNING".to_owned(), Kind::Limits));
    }
    all
}

/// The ids that one `PERMIT` each sets to one level.
fn entries_to_set<'a>(
    old: &Terms<'_>,
    new: &Terms<'a>,
    may_be_user: impl Fn(&str) -> bool,
) -> Vec<(Access, Vec<&'a str>)> {
    #[derive(Eq, Ord, PartialEq, PartialOrd)]
    enum Turn {
        /// Lowest first: one of these ids may be a group, with another for a member.
        NewUser(Access),
        /// Highest first: a member of two groups gets the higher entry.
        Other(Reverse<Access>),
        Everyone,
    }
    let changed = new.list.iter().map(|(id, access)| (*id, *access));
    let mut changed = Vec::from_iter(changed.filter(|(id, it)| old.list.get(id) != Some(it)));
    changed.sort_by_key(|&(id, access)| match id {
        EVERYONE => Turn::Everyone,
        _ if may_be_user(id) && !old.list.contains_key(id) => Turn::NewUser(access),
        _ => Turn::Other(Reverse(access)),
    });
    let alike = changed.chunk_by(|a, b| a.1 == b.1);
    let ids = |same: &[(&'a str, Access)]| same.iter().map(|(id, _)| *id).collect();
    alike
        .filter_map(|same| Some((same.first()?.1, ids(same))))
        .collect()
}
