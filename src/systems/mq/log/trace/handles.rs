//! What the handles of each connection stand for, since a long one goes on in further messages.

use foldhash::HashMap;

use crate::model::Name;
use crate::systems::mq::log::pcf::{Fields, Key};

/// Past this many, handles are forgotten. A call on one then tells less, and nothing wrong.
const MOST_HANDLES: usize = 50_000;

#[derive(Clone)]
pub(super) enum Handle {
    /// Its open was read with its options, so calls on it add nothing.
    Told {
        /// Of a queue, as it was opened: its name and its queue manager.
        queue: Option<(Name, Option<Name>)>,
        resolved: Option<Name>,
    },
    /// Its open gave no options, and this name or none.
    Untold(Name),
}

#[derive(Default)]
pub(super) struct Handles(HashMap<i64, Handle>);

impl Handles {
    pub fn get(&self, number: Option<i64>) -> Option<&Handle> {
        self.0.get(&number?)
    }

    /// `None` closes it.
    pub fn set(&mut self, number: Option<i64>, handle: Option<Handle>) {
        if self.0.len() >= MOST_HANDLES {
            self.clear();
        }
        match (number, handle) {
            (Some(number), Some(handle)) => drop(self.0.insert(number, handle)),
            (Some(number), None) => drop(self.0.remove(&number)),
            (None, _) => {}
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// Those that have a handle open.
#[derive(Default)]
pub(super) struct Connections {
    open: HashMap<String, Handles>,
    handles: usize,
}

impl Connections {
    pub fn take(&mut self, header: &Fields) -> Handles {
        let handles = self.open.remove(&identity(header)).unwrap_or_default();
        self.handles -= handles.0.len();
        handles
    }

    pub fn keep(&mut self, header: &Fields, mut handles: Handles) {
        if self.handles >= MOST_HANDLES {
            *self = Self::default();
        }
        if !handles.0.is_empty() {
            handles.0.shrink_to_fit();
            self.handles += handles.0.len();
            self.open.insert(identity(header), handles);
        }
    }
}

/// Not every form gives the connection's id.
fn identity(header: &Fields) -> String {
    let keys = [
        Key::ConnectionId,
        Key::Qmgr,
        Key::User,
        Key::Process,
        Key::Channel,
        Key::Connection,
    ];
    keys.map(|key| header.get(key).unwrap_or_default())
        .join("\n")
}
