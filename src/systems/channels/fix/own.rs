//! What channels hold for one user by name.

use super::NewRecord;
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

/// A sentence for each channel or record that has other callers run as `user`.
pub(crate) fn uses_as_channel_id(platform: &impl Platform, user: &str) -> Vec<String> {
    let is_user = |id: &str| platform.canonical_id(id) == platform.canonical_id(user);
    let mut uses = Vec::new();
    for (name, channel, _) in platform.objects().channels.all_states() {
        if is_user(channel.mca_user.text()) {
            uses.push(format!(
                "channel {name} has MCAUSER {user}, so its callers lose the same"
            ));
        }
    }
    for (key, mapping) in platform.channels().records.known_mappings() {
        if matches!(&mapping.source, Source::Map(id, _) if is_user(&id.text))
            && !is_for(platform, key, user)
        {
            let (kind, profile) = (key.kind.word(), &key.profile);
            uses.push(format!(
                "a record of type {kind} on {profile} maps callers to {user}, so they lose the same"
            ));
        }
    }
    uses.dedup();
    uses
}
