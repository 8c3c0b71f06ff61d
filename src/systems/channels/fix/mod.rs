//! Changes to channel authentication records, for one caller on one channel.

#[cfg(test)]
mod tests;

use crate::broker::fix::{Candidate, Goal, NoFix};
use crate::model::{Decision, Detail, Request};
use crate::syntax::mq::mqsc_value;
use crate::systems::channels::{self, Blocker, Credential, Demand, Selector, Source};
use crate::systems::mq::Mq;
use crate::systems::mq::fix::writing::{self, Command};
use crate::systems::oam::accounts::Asker;
use crate::systems::oam::administration::POWERS;
use crate::systems::objects::ObjectType;

/// Each candidate costs a comparison of all access.
const MOST_IDS: usize = 2;

pub(crate) fn candidates(mq: &Mq, channel: &str, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix> {
    let Some(asked) = channels::as_admitted(mq, goal.request) else {
        return admit(mq, channel, goal);
    };
    let is_connection = channels::is_connection(goal.request);
    if goal.wanted == Decision::Deny && is_connection {
        let caller = Caller::of(mq, channel, goal.request)?;
        return Ok(vec![caller.record(
            mq,
            goal,
            format!("block {}", caller.words),
            "USERSRC(NOACCESS)",
        )?]);
    }
    // What is left is the authority of the id that the channel runs as.
    let authorize =
        |request: &Request| crate::systems::mq::fix::candidates(mq, &Goal { request, ..*goal });
    let is_denied = |request: &Request| {
        let outcome = goal.policy.decide(request, Detail::Verdict);
        outcome.is_ok_and(|own| own.decision != Decision::Allow)
    };
    let connect = asked.asking("connect", "qmgr", "");
    if goal.wanted == Decision::Deny || !is_denied(&connect) {
        return authorize(&asked);
    }
    if is_connection || asked.action == "connect" || !is_denied(&asked) {
        return authorize(&connect);
    }
    let both = authorize(&connect)?.into_iter().zip(authorize(&asked)?);
    Ok(both.map(|(first, second)| first.and(second)).collect())
}

fn admit(mq: &Mq, channel: &str, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix> {
    let why = match Blocker::of(goal.outcome) {
        Blocker::Mapping if channel.starts_with("SYSTEM.") => {
            "the SYSTEM channels should stay shut; define a channel for this client"
        }
        Blocker::Mapping => return new_records(mq, channel, goal),
        Blocker::AddressList => {
            "the address is on the BLOCKADDR list, which is there to keep it out of every channel"
        }
        Blocker::UserList => {
            "the id is blocked on purpose; connect with another one, which holds only what is needed"
        }
        Blocker::Certificate => "the client must bring a certificate that the channel accepts",
        Blocker::Password => "the client must send a password, and CONNAUTH must check it",
        Blocker::Definition => "the client must name a channel that is defined for it",
    };
    Err(NoFix(why.to_owned()))
}

/// A record for this caller alone, which treats it as the channel's other records treat theirs.
fn new_records(mq: &Mq, channel: &str, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix> {
    let refuse = |why: &str| Err(NoFix(why.to_owned()));
    let caller = Caller::of(mq, channel, goal.request)?;
    let mut blocking = mq
        .channels
        .mappings()
        .filter(|(_, own)| own.origin == goal.outcome.rule && !own.source.admits());
    if blocking.any(|(key, _)| matches!(key.selector, Selector::ClientUser(_))) {
        return refuse("a record blocks this very caller, on purpose");
    }
    let siblings: Vec<_> = mq
        .channels
        .mappings()
        .filter(|(key, own)| key.profile == channel && own.source.admits())
        .collect();
    let all_certified = siblings
        .iter()
        .all(|(key, _)| matches!(key.selector, Selector::Certificate { .. }));
    if all_certified
        && !siblings.is_empty()
        && !matches!(caller.credential, Credential::Certificate { .. })
    {
        return refuse(
            "this channel admits callers only by their certificates, and this one brings none",
        );
    }
    let check = match siblings.iter().map(|(_, own)| own.source.demand()).max() {
        Some(Demand::Everyone) => " CHCKCLNT(REQUIRED)",
        Some(Demand::Administrators) => " CHCKCLNT(REQDADM)",
        _ => "",
    };
    let Some(unmapped) = mq.unmapped(goal.request) else {
        return refuse(
            "a new record would not be enough, since the client must also send a password",
        );
    };
    let is_safe = |asker: Asker| {
        !asker.user.is_empty()
            && !asker
                .entities
                .iter()
                .any(|own| mq.oam.accounts.is_privileged(own))
    };
    let mut ids: Vec<&str> = Vec::new();
    // Anyone can assert a user id, so that alone must not earn another's authority.
    let is_identified =
        goal.request.host.is_some() || matches!(caller.credential, Credential::Certificate { .. });
    for (_, sibling) in siblings.iter().filter(|_| is_identified) {
        if let Source::Map(id, _) = &sibling.source
            && ids.len() < MOST_IDS
            && !ids.contains(&id.text.as_str())
            && is_safe(mq.oam.accounts.asker(&id.text, None))
            && !administers(goal, &id.text)
        {
            ids.push(&id.text);
        }
    }
    let mut outcomes = Vec::new();
    if is_safe(
        mq.oam
            .accounts
            .asker(&unmapped.user, unmapped.groups.as_deref()),
    ) {
        match caller.credential {
            Credential::ClientUser(_) => {
                outcomes.push(("USERSRC(CHANNEL)".to_owned(), String::new()))
            }
            // A record that does not test the asserted id must not leave the choice of it to the client.
            _ => ids.insert(0, &unmapped.user),
        }
    }
    outcomes.extend(
        ids.iter()
            .map(|id| (format!("MCAUSER({})", mqsc_value(id)), format!(", as {id}"))),
    );
    if outcomes.is_empty() {
        return refuse(
            "the channel would run as an administrator; give it an MCAUSER of its own first",
        );
    }
    let each = outcomes.into_iter().map(|(outcome, as_whom)| {
        caller.record(
            mq,
            goal,
            format!("admit {}{as_whom}", caller.words),
            &format!("{outcome}{check}"),
        )
    });
    each.collect()
}

/// Whether the records give this id an authority that amounts to administration.
fn administers(goal: &Goal<'_>, id: &str) -> bool {
    POWERS.iter().any(|power| {
        let name = power
            .object
            .unwrap_or(if power.object_type == ObjectType::Qmgr {
                ""
            } else {
                "ANY"
            });
        let mut actions = power.authorities.iter().flat_map(|own| own.words());
        actions.any(|action| {
            let request = Request::new(id, action, power.object_type.word(), name);
            goal.policy
                .decide(&request, Detail::Verdict)
                .is_ok_and(|own| own.decision == Decision::Allow)
        })
    })
}

struct Caller {
    credential: Credential,
    /// The start of a command that selects this caller, and as few others as can be.
    command: String,
    words: String,
}

impl Caller {
    fn of(mq: &Mq, channel: &str, request: &Request) -> Result<Self, NoFix> {
        let nameless = || {
            NoFix("a record needs a caller to name; give `-u`, `qmname=` or `sslpeer=`".to_owned())
        };
        let credential = mq.credential(request).ok_or_else(nameless)?;
        let (mut parameters, mut words) = match &credential {
            Credential::Certificate { subject, issuer } => {
                let issuer = issuer
                    .as_ref()
                    .map(|issuer| format!(" SSLCERTI({})", mqsc_value(issuer)));
                let parameters = format!(
                    "TYPE(SSLPEERMAP) SSLPEER({}){}",
                    mqsc_value(subject),
                    issuer.unwrap_or_default()
                );
                (parameters, format!("the certificate `{subject}`"))
            }
            Credential::Partner(name) => (
                format!("TYPE(QMGRMAP) QMNAME({})", mqsc_value(name)),
                format!("queue manager {name}"),
            ),
            Credential::ClientUser(user) => (
                format!("TYPE(USERMAP) CLNTUSER({})", mqsc_value(user)),
                user.to_string(),
            ),
        };
        if let Some(host) = request.host.map(|host| host.to_canonical()) {
            parameters += &format!(" ADDRESS('{host}')");
            words += &format!(" from {host}");
        }
        Ok(Self {
            credential,
            command: format!("SET CHLAUTH({}) {parameters}", mqsc_value(channel)),
            words: format!("{words} on channel {channel}"),
        })
    }

    fn record(
        &self,
        mq: &Mq,
        goal: &Goal<'_>,
        summary: String,
        outcome: &str,
    ) -> Result<Candidate, NoFix> {
        let command = Command::Mqsc(format!("{} {outcome} ACTION(REPLACE)", self.command));
        Ok(Candidate {
            summary,
            edits: vec![writing::add(goal.policy, mq, &[command])?],
        })
    }
}
