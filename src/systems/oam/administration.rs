//! Authorities that amount to administration of the queue manager, and why.

use crate::systems::objects::queue::{CLUSTER_XMITQ, COMMAND_QUEUE};
use crate::systems::objects::{Authorities, ObjectType};

pub(crate) struct Power {
    pub object_type: ObjectType,
    /// `None` if any object of the type will do.
    pub object: Option<&'static str>,
    /// Any one of these.
    pub authorities: &'static [Authorities],
    /// Follows the word "which".
    pub danger: &'static str,
}

const fn power(
    object_type: ObjectType,
    object: Option<&'static str>,
    authorities: &'static [Authorities],
    danger: &'static str,
) -> Power {
    Power {
        object_type,
        object,
        authorities,
        danger,
    }
}

/// The gravest first.
#[rustfmt::skip]
pub(crate) const POWERS: [Power; 11] = {
    use Authorities as A;
    use ObjectType::{Authinfo, Channel, Process, Qmgr, Queue, Service};
    const DEFINING: &[A] = &[A::CRT, A::CHG];
    const RUNS_PROGRAMS: &str = "lets it name a program that MQ then runs";
    [
        power(Qmgr, None, &[A::CHG, A::SYSTEM], "lets it switch off channel and password checks"),
        power(Qmgr, None, &[A::ALTUSR], "lets it open objects as any other user"),
        power(Qmgr, None, &[A::SET], "IBM warns can lead to full administrative authority"),
        power(Service, None, DEFINING, RUNS_PROGRAMS),
        power(Process, None, DEFINING, RUNS_PROGRAMS),
        power(Channel, None, DEFINING, "lets it set a channel's MCAUSER and exits"),
        power(Authinfo, None, &[A::CHG], "lets it switch off password checks"),
        power(Queue, Some("SYSTEM.AUTH.DATA.QUEUE"), &[A::PUT, A::GET, A::CLR], "holds the authority records themselves"),
        power(Queue, Some(COMMAND_QUEUE), &[A::SETALL, A::SETID], "lets it send commands in another user's name"),
        power(Queue, None, DEFINING, "lets it point an alias at any queue, and only the alias is checked"),
        power(Queue, Some(CLUSTER_XMITQ), &[A::PUT], "reaches every queue in the cluster, command queues included"),
    ]
};

/// The power that this one authority on this object amounts to, if any.
pub(crate) fn power_of(
    object_type: ObjectType,
    name: &str,
    authority: Authorities,
) -> Option<&'static Power> {
    POWERS.iter().find(|power| {
        power.object_type == object_type
            && power.authorities.contains(&authority)
            && power.object.is_none_or(|object| object == name)
    })
}
