//! Changes to channel authentication records, for one caller on one channel.

#[cfg(test)]
mod tests;

use super::Platform;
use super::admission::{Chlauth, quietly};
use super::credential::Credential;
use super::gate::{Gate, Stop};
use super::record::{Demand, Selector, Source};
use super::request::is_connection;
use crate::broker::fix::{Goal, NoFix};
use crate::model::{Decision, Request, Run};
use crate::source::Span;
use crate::syntax::mq::mqsc_value;

/// Each candidate costs a comparison of all access.
const MOST_IDS: usize = 2;

/// What can change the verdict on a request over a channel.
pub(crate) enum Remedy {
    /// Any one of these, the likeliest first.
    Records(Vec<NewRecord>),
    /// The authority of the id that the channel runs as, which makes this request.
    Authority(Box<Request>),
}

pub(crate) struct NewRecord {
    /// A clause in the imperative.
    pub summary: String,
    pub mqsc: String,
}

/// `administers` tells whether an id holds an authority that amounts to administration.
pub(crate) fn remedy(
    platform: &impl Platform,
    channel: &str,
    goal: &Goal<'_>,
    administers: impl Fn(&str) -> bool,
) -> Result<Remedy, NoFix> {
    let request = goal.request;
    let why = match quietly(platform, channel, request, Chlauth::Heeded) {
        Ok(_) if goal.wanted == Decision::Deny && is_connection(request) => {
            let caller = NamedCaller::of(platform, channel, request)?;
            return Ok(Remedy::Records(vec![caller.block()]));
        }
        Ok(asked) => return Ok(Remedy::Authority(asked.into())),
        Err(Stop::Supposed(_)) => return Ok(Remedy::Records(Vec::new())),
        Err(Stop::Refused(gate, rule)) => match gate {
            Gate::Mapping if channel.starts_with("SYSTEM.") => {
                "the SYSTEM channels should stay shut; define a channel for this client"
            }
            Gate::Mapping => {
                return admissions(platform, channel, request, rule, administers)
                    .map(Remedy::Records);
            }
            Gate::AddressList => {
                "the address is on the BLOCKADDR list, which is there to keep it out of every channel"
            }
            Gate::UserList => {
                "the id is blocked on purpose; connect with another one, which holds only what is needed"
            }
            Gate::Certificate => "the client must bring a certificate that the channel accepts",
            Gate::Password => "the client must send a password, and CONNAUTH must check it",
            Gate::Definition => "the client must name a channel that is defined for it",
        },
    };
    refuse(why)
}

fn refuse<T>(why: &str) -> Result<T, NoFix> {
    Err(NoFix(why.to_owned()))
}

/// Records for this caller alone, which treat it as the channel's other records treat theirs.
fn admissions(
    platform: &impl Platform,
    channel: &str,
    request: &Request,
    block: Option<Span>,
    administers: impl Fn(&str) -> bool,
) -> Result<Vec<NewRecord>, NoFix> {
    let caller = NamedCaller::of(platform, channel, request)?;
    let is_certified = matches!(caller.credential, Credential::Certificate(..));
    let (mut siblings, mut are_all_certified) = (Vec::new(), true);
    for (key, mapping) in platform.channels().records.known_mappings() {
        let admits = mapping.source.admits();
        if admits && key.profile == channel {
            are_all_certified &= matches!(key.selector, Selector::Certificate { .. });
            siblings.push(&mapping.source);
        }
        if !admits && mapping.origin == block && matches!(key.selector, Selector::ClientUser(_)) {
            return refuse("a record blocks this very caller, on purpose");
        }
    }
    if are_all_certified && !siblings.is_empty() && !is_certified {
        return refuse(
            "this channel admits callers only by their certificates, and this one brings none",
        );
    }
    let Ok(unmapped) = quietly(platform, channel, request, Chlauth::LeftOut) else {
        return refuse(
            "a new record would not be enough, since the client must also send a password",
        );
    };
    let is_safe = |id: &str, groups| {
        !platform.canonical_id(id).is_empty()
            && !platform.is_privileged(&platform.account(id, groups), &mut Run::quiet())
    };
    // `None` keeps the id.
    let mut ids: Vec<Option<&str>> = Vec::new();
    // Anyone can assert a user id, so that alone must not earn another's authority.
    let is_identified = request.host.is_some() || is_certified;
    for source in &siblings {
        if let Source::Map(id, _) = source
            && is_identified
            && ids.len() < MOST_IDS
            && !ids.contains(&Some(&id.text))
            && is_safe(&id.text, None)
            && !administers(&id.text)
        {
            ids.push(Some(&id.text));
        }
    }
    if is_safe(&unmapped.user, unmapped.groups.as_deref()) {
        // A record that does not test the asserted id must not leave the choice of it to the client.
        let tests_id = matches!(caller.credential, Credential::ClientUser(_));
        ids.insert(0, (!tests_id).then_some(&unmapped.user));
    }
    if ids.is_empty() {
        return refuse(
            "the channel would run as an administrator; give it an MCAUSER of its own first",
        );
    }
    let demand = siblings.iter().map(|source| source.demand()).max();
    Ok(ids.into_iter().map(|id| caller.admit(id, demand)).collect())
}

/// A caller, as a new record would name it.
struct NamedCaller {
    credential: Credential,
    /// The start of a command that selects this caller, and as few others as can be.
    command: String,
    words: String,
}

impl NamedCaller {
    fn of(platform: &impl Platform, channel: &str, request: &Request) -> Result<Self, NoFix> {
        let Some(credential) = Credential::of(platform, channel, request) else {
            return refuse("a record needs a caller to name; give `-u`, `qmname=` or `sslpeer=`");
        };
        let (selector, name, mut words) = match &credential {
            Credential::Certificate(subject, _) => {
                let words = format!("the certificate `{subject}`");
                ("TYPE(SSLPEERMAP) SSLPEER", subject.as_str(), words)
            }
            Credential::Partner(name) => {
                let words = format!("queue manager {name}");
                ("TYPE(QMGRMAP) QMNAME", name.as_str(), words)
            }
            Credential::ClientUser(id) => ("TYPE(USERMAP) CLNTUSER", id.as_str(), id.to_string()),
        };
        let (profile, name) = (mqsc_value(channel), mqsc_value(name));
        let mut command = format!("SET CHLAUTH({profile}) {selector}({name})");
        if let Credential::Certificate(_, Some(issuer)) = &credential {
            command += &format!(" SSLCERTI({})", mqsc_value(issuer));
        }
        if let Some(host) = request.host.map(|host| host.to_canonical()) {
            command += &format!(" ADDRESS('{host}')");
            words += &format!(" from {host}");
        }
        Ok(Self {
            credential,
            command,
            words: format!("{words} on channel {channel}"),
        })
    }

    fn block(&self) -> NewRecord {
        NewRecord {
            summary: format!("block {}", self.words),
            mqsc: format!("{} USERSRC(NOACCESS) ACTION(REPLACE)", self.command),
        }
    }

    fn admit(&self, id: Option<&str>, demand: Option<Demand>) -> NewRecord {
        let (source, as_whom) = match id {
            Some(id) => (format!("MCAUSER({})", mqsc_value(id)), format!(", as {id}")),
            None => ("USERSRC(CHANNEL)".to_owned(), String::new()),
        };
        let check = match demand {
            Some(Demand::Everyone) => " CHCKCLNT(REQUIRED)",
            Some(Demand::Administrators) => " CHCKCLNT(REQDADM)",
            Some(Demand::Nobody) | None => "",
        };
        NewRecord {
            summary: format!("admit {}{as_whom}", self.words),
            mqsc: format!("{} {source}{check} ACTION(REPLACE)", self.command),
        }
    }
}
