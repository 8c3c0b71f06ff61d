//! The ids that records are known by, and the keys of what they say beyond a request.

use crate::systems::channels::Gate;

pub(super) const OBJECT: &str = "AMQ8077";
pub(super) const DISPLAY: &str = "AMQ8245";
pub(super) const TOPIC_STRING: &str = "AMQ8009";
pub(super) const USER_FAILED: &str = "AMQ9557";
pub(super) const BLOCKED_USER: &str = "AMQ9776";
pub(super) const BLOCKED: &str = "AMQ9777";
pub(super) const BLOCKED_ADDRESS: &str = "AMQ9782";
pub(super) const CLOSE_EVENT: &str = "Close Not Authorized";
pub(super) const ADDRESS_EVENT: &str = "Channel Blocked Address";
pub(super) const USER_EVENT: &str = "Channel Blocked Userid";
pub(super) const NO_ACCESS_EVENT: &str = "Channel Blocked Noaccess";
pub(super) const CONNECT_CALL: &str = "MQCONN";

/// The gate at which such a record says that a channel was blocked.
pub(super) fn gate_of(id: &str) -> Option<Gate> {
    match id {
        BLOCKED_ADDRESS | ADDRESS_EVENT => Some(Gate::AddressList),
        BLOCKED | NO_ACCESS_EVENT => Some(Gate::Mapping),
        BLOCKED_USER | USER_EVENT => Some(Gate::UserList),
        _ => None,
    }
}

/// The id that a client asserted, that of its password, and the one that it came to.
pub(super) const ASSERTED: &str = "asserted";
pub(super) const LOGIN: &str = "login";
pub(super) const FINAL_ID: &str = "final id";
/// The reason code, unless it is 2035.
pub(super) const REASON: &str = "reason";
/// The refusal was that of a client, which came over some channel.
pub(super) const CLIENT: &str = "client";
pub(super) const CUT_NAME: &str = "cut name";
/// The refused call also needed authority on an object that the record does not name.
pub(super) const UNNAMED: &str = "unnamed";
/// The user is either the one who opened, or the alternate one.
pub(super) const EITHER_ID: &str = "either id";

/// The channel and the address of a connection whose id may not be the one that was checked.
pub(super) const CHANNEL: &str = "channel";
pub(super) const ADDRESS: &str = "address";
/// The queue is the one behind whatever name was opened.
pub(super) const RESOLVED: &str = "resolved";
/// The queue may be one that an open of a model made.
pub(super) const MAY_BE_DYNAMIC: &str = "may be dynamic";
/// The requests are of every type that the name could have.
pub(super) const UNTYPED: &str = "untyped";
/// The topic string may be whole, or may continue that of the topic object.
pub(super) const MAY_BE_WHOLE: &str = "may be whole";

/// Asides: the topic objects that the live queue manager tried, and what demanded a password.
pub(super) const WALKED: &str = "walked";
pub(super) const AUTHINFO: &str = "authinfo";
/// `CHCKCLNT(REQUIRED)` or the like.
pub(super) const SETTING: &str = "setting";
/// A CHLAUTH record demanded the password, and not CONNAUTH.
pub(super) const BY_RECORD: &str = "by record";

/// Why a password check failed.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Fault {
    Rejected,
    Missing,
    UnknownId,
    Directory,
    /// Only the record that names the setting is there.
    Untold,
}

impl Fault {
    pub const ALL: [Self; 5] = [
        Self::Rejected,
        Self::Missing,
        Self::UnknownId,
        Self::Directory,
        Self::Untold,
    ];

    /// A key, since redaction replaces the values of clues.
    pub fn clue(self) -> &'static str {
        match self {
            Self::Rejected => "password rejected",
            Self::Missing => "password missing",
            Self::UnknownId => "id not in the directory",
            Self::Directory => "directory failed",
            Self::Untold => "password check failed",
        }
    }
}
