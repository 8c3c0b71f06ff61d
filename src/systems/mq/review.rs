//! What an audit needs to know of MQ on Linux, Unix and Windows.

use crate::broker::review::{Administration, Terms};

pub(super) const TERMS: Terms = Terms {
    entrances: &[("connect", "qmgr"), ("connect", "channel")],
    entrances_shown: |_| None,
    administration: Administration::ByRoutes,
    unseen: &[
        "Whoever is root or an administrator of the host, or may run commands as mqm through sudo, \
         administers its queue managers too.",
        "The roles of the MQ Console and the REST API are not in these files.",
        "What an exit program does, and who holds a certificate or knows a password, is not in these files.",
    ],
};
