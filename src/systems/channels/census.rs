//! One connection of each kind that the inbound channels tell apart.

use std::cell::RefCell;

use super::Platform;
use super::definition::Inbound;
use super::lint::askers::Who;
use super::lint::callers::{Callers, Proof, Sought, among_callers};
use super::property::{PARTNER, PEER};
use crate::analysis::Answer;
use crate::broker::Policy;
use crate::broker::lint::Context;
use crate::model::{Field, Name, Pattern, Request, Value, patterns_on};
use crate::systems::objects::queue_manager::AutoDefinition;

const UNDEFINED: &str = "ANY.CHANNEL";

pub(crate) struct Census {
    pub channel: Name,
    /// False if the name only stands for channels that no file defines.
    pub is_defined: bool,
    /// `None` if the kinds are too many to list.
    pub connections: Option<Vec<Request>>,
    /// What the records for this channel ask of a partner's name.
    partners: Vec<Pattern>,
}

impl Census {
    /// Equal for two queue managers if the records treat them alike.
    pub fn class_of(&self, partner: &str) -> Vec<bool> {
        let fits = |pattern: &Pattern| pattern.matches_text(Field::Property(PARTNER), partner);
        self.partners.iter().map(fits).collect()
    }
}

/// Whether a channel may start that no file defines.
pub(crate) fn may_have_others(platform: &impl Platform) -> bool {
    let (objects, channels) = (platform.objects(), platform.channels());
    let mut qmgrs = objects.queue_managers.possible("");
    channels.assumes_undefined
        || channels.knowledge.is_in_part()
        || !objects.channels.unnamed().is_empty()
        || qmgrs.any(|qmgr| !qmgr.auto_definition.is_surely(AutoDefinition::Disabled))
}

/// For each channel that receives messages. A sender that uses TLS is taken to have a certificate.
pub(crate) fn of_receivers<P: Platform>(policy: &Policy, platform: &P) -> Vec<Census> {
    among_callers(&Context::new(policy), platform, |callers| {
        let receives = |it: &Inbound<'_>| it.definition.is_none_or(|channel| channel.receives());
        let channels = inbound(callers, false).into_iter().filter(receives);
        let each = channels.map(|channel| {
            let mut census = take(callers, &channel, &[(Who::Stranger, Proof::Certificate)]);
            if let Some(connections) = &mut census.connections
                && channel.may_use_tls()
            {
                connections.retain(|connection| connection.prop(PEER).is_some());
            }
            census
        });
        each.collect()
    })
}

/// For each channel that clients connect to, with a password and without.
pub(crate) fn of_clients<P: Platform>(policy: &Policy, platform: &P) -> Vec<Census> {
    let sought = [Proof::Certificate, Proof::Password].map(|proof| (Who::Unprivileged, proof));
    among_callers(&Context::new(policy), platform, |callers| {
        let channels = inbound(callers, true);
        Vec::from_iter(channels.iter().map(|it| take(callers, it, &sought)))
    })
}

fn inbound<'c, P: Platform>(callers: &Callers<'c, P>, is_client: bool) -> Vec<Inbound<'c>> {
    let is_wanted = |it: &Inbound<'_>| it.definition.is_none() || it.is_client == is_client;
    let mut all = Vec::from_iter(callers.channels.under("*").flatten().filter(is_wanted));
    all.extend(may_have_others(callers.platform).then(|| Inbound::new(UNDEFINED, None, true)));
    all.iter_mut().for_each(|it| it.is_client = is_client);
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all.dedup_by(|a, b| a.name == b.name);
    all
}

fn take<'c, P: Platform>(
    callers: &Callers<'c, P>,
    channel: &Inbound<'c>,
    sought: &[(Who, Proof)],
) -> Census {
    let found = RefCell::new(Vec::new());
    let is_complete = sought.iter().all(|&(who, proof)| {
        let keep = |connection| {
            found.borrow_mut().push(connection);
            None
        };
        let only = [Some(channel.clone())].into_iter();
        matches!(
            callers.find(only, Sought::new(who, proof), keep),
            Answer::None
        )
    });
    let key = [(Field::Name, Value::Text(&channel.name))];
    let rows = callers.records.mappings.rows().iter();
    let near = rows.filter(|row| {
        let mut names = patterns_on(Field::Name, &row.tests);
        names.all(|name| name.matches(Field::Name, &key) != Some(false))
    });
    let partners = near.flat_map(|row| patterns_on(Field::Property(PARTNER), &row.tests));
    Census {
        channel: channel.name.clone(),
        is_defined: channel.definition.is_some(),
        connections: is_complete.then(|| found.into_inner()),
        partners: partners.cloned().collect(),
    }
}
