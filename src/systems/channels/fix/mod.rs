//! Changes to channel authentication records, for one caller on one channel.

mod admitting;
mod caller;
mod identity;
mod own;
#[cfg(test)]
mod tests;

use self::caller::NamedCaller;
use self::identity::Login;
pub(crate) use self::identity::{Opening, is_assigned, misspelt, unadopted};
pub(crate) use self::own::{OwnMapping, assigned_ids, own_mappings};
use super::Platform;
use super::admission::{Chlauth, quietly};
use super::credential::Credential;
use super::gate::{Gate, Stop};
use super::identity::locks_channel;
use super::property::{self, LOGIN};
use super::request::is_connection;
use crate::broker::fix::{Goal, NoFix};
use crate::model::{Decision, Detail, Request};

/// What can change the verdict on a request over a channel.
pub(crate) enum Remedy {
    Record(NewRecord),
    /// The authority of the id that the channel runs as, which makes this request.
    Authority(Box<Request>),
}

pub(crate) struct NewRecord {
    /// A clause in the imperative.
    pub summary: String,
    pub mqsc: String,
}

pub(crate) fn remedy(
    platform: &impl Platform,
    channel: &str,
    goal: &Goal<'_>,
) -> Result<Remedy, NoFix> {
    let request = goal.request;
    let admitted = quietly(platform, channel, request, Chlauth::Heeded);
    if goal.wanted == Decision::Allow
        && matches!(
            admitted,
            Ok(_) | Err(Stop::Refused(Gate::Mapping | Gate::UserList, _))
        )
        && let Some(cause) = wrong_id(platform, channel, goal, admitted.as_ref().ok())
    {
        return Err(NoFix(cause));
    }
    let why = match admitted {
        Ok(_) if goal.wanted == Decision::Deny && is_connection(request) => {
            let caller = NamedCaller::of(platform, channel, request)?;
            return Ok(Remedy::Record(caller.block()));
        }
        Ok(asked) if goal.wanted == Decision::Deny => return Ok(Remedy::Authority(asked.into())),
        Ok(asked) => return grantee(platform, channel, request, asked),
        Err(Stop::Supposed(_)) => "it turns on something that the files do not settle",
        Err(Stop::Refused(gate, rule)) => match gate {
            Gate::Mapping if channel.starts_with("SYSTEM.") => {
                "the SYSTEM channels should stay shut; define a channel for this client"
            }
            Gate::Mapping => {
                return admitting::record(platform, channel, request, rule).map(Remedy::Record);
            }
            Gate::AddressList => {
                "the address is on the BLOCKADDR list, which is there to keep it out of every channel; have the client connect from another address, or ask the list's owner to narrow it"
            }
            Gate::UserList => {
                "a BLOCKUSER list blocks the id on purpose; have the channel run as another one, which holds only what is needed, by changing what set this one: the MCAUSER, a mapping record or the client's own id"
            }
            Gate::Certificate => {
                "no rule is missing: the client must bring a certificate that the channel accepts"
            }
            Gate::Password => {
                "no rule is missing: the client must send a password, and CONNAUTH must check it"
            }
            Gate::Definition => {
                "the client must name a channel that is defined for it; correct the name, or define one"
            }
        },
    };
    refuse(why)
}

fn refuse<T>(why: &str) -> Result<T, NoFix> {
    Err(NoFix(why.to_owned()))
}

/// Why the client is not taken for who it is, where that and no missing rule is the cause.
///
/// `admitted` is the request as the channel's id makes it.
fn wrong_id(
    platform: &impl Platform,
    channel: &str,
    goal: &Goal<'_>,
    admitted: Option<&Request>,
) -> Option<String> {
    let (policy, request) = (goal.policy, goal.request);
    let decision = |request: &Request| Some(policy.decide(request, Detail::Verdict).ok()?.decision);
    let admits = |request: &Request| quietly(platform, channel, request, Chlauth::Heeded).ok();
    // Whether the channel would treat that client better than this one.
    let fares_better = |other: &Request| {
        admits(other).is_some_and(|asked| admitted.is_none_or(|now| now.user != asked.user))
    };
    if let Some(login) = Login::of(platform, request) {
        let as_login = login.asserted_in(request);
        let has_authority = || {
            let mut local = match is_connection(request) {
                true => as_login.asking("connect", "qmgr", ""),
                false => as_login.clone(),
            };
            local.channel = None;
            (local.props).retain(|(key, _)| !property::ALL.contains(&key.as_str()));
            decision(&local) == Some(Decision::Allow)
        };
        // A record's MCAUSER would hold under ADOPTCTX(YES) too, and the channel's own would not.
        let unmapped = quietly(platform, channel, request, Chlauth::LeftOut).ok();
        let is_unmapped = admitted.is_some() && admitted == unmapped.as_ref();
        if !login.is_adopted && (fares_better(&as_login) || (is_unmapped && has_authority())) {
            return unadopted(platform, policy, login.id);
        }
        if login.is_adopted
            && login.id != request.user
            && admitted.is_none()
            && fares_better(&as_login)
        {
            return Some(format!(
                "the client sends the password of {}, but the records are matched before that id is adopted, so they see {}; set ChlauthEarlyAdopt=Yes in qm.ini, which holds for every channel, and restart the queue manager",
                login.id,
                request.who()
            ));
        }
    }
    let sent = match Credential::of(platform, channel, request)? {
        Credential::ClientUser(tested) => tested,
        Credential::Certificate => request.user.clone(),
        Credential::Partner(_) => return None,
    };
    misspelt(platform, policy, &sent, |spelling| {
        let mut respelt = request.clone();
        respelt.user = spelling.into();
        if request.prop(LOGIN) == Some(&sent) {
            respelt.set_prop(LOGIN, spelling);
        }
        fares_better(&respelt)
    })
}

/// `asked`, if its user is an id that may be given more.
fn grantee(
    platform: &impl Platform,
    channel: &str,
    request: &Request,
    asked: Request,
) -> Result<Remedy, NoFix> {
    let id = &asked.user;
    if locks_channel(id) {
        return Err(NoFix(format!(
            "the channel runs as {id} so that it admits only the callers whom a record maps; add a CHLAUTH record that gives this one an MCAUSER of its own"
        )));
    }
    let is_proven = Login::of(platform, request).is_some_and(|login| login.is_adopted);
    if !is_proven && let Some(opening) = Opening::on(platform, channel, &request.user, id) {
        let unchecked = match (request.prop(LOGIN), Login::of(platform, request)) {
            (Some(login), None) => {
                format!("CONNAUTH checks no password, so that of {login} is ignored, and ")
            }
            _ => String::new(),
        };
        return Err(NoFix(unchecked + &opening.warning()));
    }
    Ok(Remedy::Authority(asked.into()))
}
