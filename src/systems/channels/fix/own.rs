//! What channels hold for one user by name.

use super::NewRecord;
use crate::model::Name;
use crate::source::Span;
use crate::syntax::mq::mqsc_value;
use crate::systems::channels::Platform;
use crate::systems::channels::record::{RecordKey, Selector, Source};

/// A USERMAP record that lets the user in.
pub(crate) struct OwnMapping {
    /// The start of a command that selects it.
    command: String,
    words: String,
    pub origin: Option<Span>,
}

impl OwnMapping {
    pub fn removal(&self) -> NewRecord {
        NewRecord {
            summary: format!("remove the record that admits {}", self.words),
            mqsc: format!("{} ACTION(REMOVE)", self.command),
        }
    }

    pub fn block(&self) -> NewRecord {
        NewRecord {
            summary: format!("block {}, whom a wider record would admit", self.words),
            mqsc: format!("{} USERSRC(NOACCESS) ACTION(REPLACE)", self.command),
        }
    }
}

fn is_for(platform: &impl Platform, key: &RecordKey, user: &str) -> bool {
    let same = |id| platform.canonical_id(id) == platform.canonical_id(user);
    matches!(&key.selector, Selector::ClientUser(id) if same(id))
}

pub(crate) fn own_mappings(platform: &impl Platform, user: &str) -> Vec<OwnMapping> {
    let mut own = Vec::new();
    for row in platform.channels().records.mappings.rows() {
        let (key, mut states) = (&row.value.key, row.value.states.versions());
        if let Selector::ClientUser(id) = &key.selector
            && is_for(platform, key, user)
            && let Some(mapping) = states.find(|mapping| mapping.source.admits())
        {
            let (profile, selector) = (mqsc_value(&key.profile), mqsc_value(id));
            let mut command = format!("SET CHLAUTH({profile}) TYPE(USERMAP) CLNTUSER({selector})");
            let mut words = format!("{id} on channel {}", key.profile);
            if let Some(address) = key.address.as_ref().map(ToString::to_string) {
                command += &format!(" ADDRESS({})", mqsc_value(&address));
                words += &format!(" from {address}");
            }
            let origin = mapping.origin;
            own.push(OwnMapping {
                command,
                words,
                origin,
            });
        }
    }
    own
}

/// Each id that a channel or a record has other callers run as, with a clause that says which.
pub(crate) fn assigned_ids(platform: &impl Platform) -> Vec<(Name, String)> {
    let mut assigned = Vec::new();
    for (name, channel, _) in platform.objects().channels.all_states() {
        let id = channel.mca_user.text();
        assigned.push((
            platform.canonical_id(id),
            format!("channel {name} has MCAUSER {id}"),
        ));
    }
    for (key, mapping) in platform.channels().records.known_mappings() {
        if let Source::Map(id, _) = &mapping.source
            && !is_for(platform, key, &id.text)
        {
            let (kind, profile, id) = (key.kind.word(), &key.profile, &id.text);
            let clause = format!("a record of type {kind} on {profile} maps callers to {id}");
            assigned.push((platform.canonical_id(id), clause));
        }
    }
    assigned.retain(|(id, _)| !id.is_empty());
    assigned.sort();
    assigned.dedup();
    assigned
}
