//! What an audit needs to know of a Qpid broker.

use super::operations::ADMINISTRATIVE_METHODS;
use crate::broker::Policy;
use crate::broker::review::{Administration, Held, Power, Terms};
use crate::model::Request;

pub(super) const TERMS: Terms = Terms {
    entrances: &[("create", "connection")],
    entrances_shown: |_| None,
    administration: Administration::ByPowers(powers),
    unseen: &[
        "Whoever can write the ACL file or restart qpidd can change every rule.",
        "Which users exist, and how they prove who they are, is up to SASL. With `--auth no` or the \
         mechanism ANONYMOUS, nobody has to.",
        "A management method is called by a message to a qmf.default exchange. Those who may call one \
         are listed even if they may not send that message.",
    ],
};

fn powers(_: &Policy) -> Vec<Power> {
    let power = |request, means: &str, is_direct| Power {
        held: Held::Passing(vec![request]),
        means: means.to_owned(),
        is_direct,
    };
    let methods = ADMINISTRATIVE_METHODS.iter();
    let mut powers =
        Vec::from_iter(methods.map(|method| power(method.call(""), method.means, true)));
    powers.extend([
        power(
            Request::new("", "update", "broker", ""),
            "change the broker's settings",
            true,
        ),
        power(
            Request::new("", "create", "link", ""),
            "link another broker to this one",
            false,
        ),
    ]);
    powers
}
