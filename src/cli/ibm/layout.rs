//! The layouts of IBM's `dspmqaut` and `dmpmqaut`, which scripts parse.

use crate::report::escape;
use crate::report::layout::joined;
use crate::systems::oam::{Change, Entity, EntityKind, Line, NOBODY, Stored, shell_word};
use crate::systems::objects::Authorities;

const SEPARATOR: &str = "- - - - - - - -\n";
const NO_RECORDS: &str = "No matching authority records.\n";

pub(super) fn authorizations(entity: &str, object: &str, held: Authorities) -> String {
    let heading = format!("Entity {entity} has the following authorizations for object {object}:");
    let words: String = held.words().map(|word| format!("\t{word}\n")).collect();
    format!("{}\n{words}", escape::terminal(&heading))
}

/// Shorthand's "everyone" is the group that every user is in.
fn holder<'a>(record: &'a Stored<'_>) -> (EntityKind, &'a str) {
    match record.entity.kind {
        EntityKind::Everyone => (EntityKind::Group, NOBODY),
        kind => (kind, &record.entity.name),
    }
}

pub(super) fn dump(records: &[Stored<'_>]) -> String {
    let block = |record: &Stored<'_>| {
        let (kind, name) = holder(record);
        let kind = match kind {
            EntityKind::Group => "group",
            _ => "principal",
        };
        format!(
            "profile:     {}\nobject type: {}\nentity:      {}\nentity type: {kind}\nauthority:   {}\n",
            record.profile,
            record.object_type,
            escape::terminal(name),
            record.held
        )
    };
    match records {
        [] => NO_RECORDS.to_owned(),
        _ => joined(records.iter().map(block), SEPARATOR),
    }
}

/// `dmpmqaut -l`. The records of one profile must stand together.
pub(super) fn profiles(records: &[Stored<'_>]) -> String {
    let line = |record: &Stored<'_>| {
        format!(
            "profile: {}, object type: {}\n",
            record.profile, record.object_type
        )
    };
    let mut lines: Vec<String> = records.iter().map(line).collect();
    lines.dedup();
    match records {
        [] => NO_RECORDS.to_owned(),
        _ => lines.concat(),
    }
}

/// `dmpmqaut -a`.
pub(super) fn commands(records: &[Stored<'_>], qmgr: Option<&str>) -> String {
    let qmgr = qmgr.map(shell_word);
    let command = |record: &Stored<'_>| {
        let (kind, name) = holder(record);
        let line = Line {
            object_type: record.object_type,
            profile: record.profile.to_owned(),
            entity: Entity::new(kind, name),
            change: Change::granting(record.held),
        };
        let command = line.setmqaut(qmgr.as_deref(), shell_word);
        format!("{}\n", escape::terminal(&command))
    };
    records.iter().map(command).collect()
}
