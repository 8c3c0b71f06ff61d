//! One connection of each kind that the inbound channels tell apart.

use std::cell::RefCell;

use super::Platform;
use super::definition::{Caller, Inbound};
use super::lint::askers::Who;
use super::lint::callers::{Callers, Proof, Sought, among_callers};
use super::property::{PARTNER, PEER};
use super::record::partner_test;
use super::regions::{ANY_CERTIFICATE, shape};
use crate::analysis::{Answer, Finder};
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
    fn new(
        channel: &Inbound<'_>,
        connections: Option<Vec<Request>>,
        partners: Vec<Pattern>,
    ) -> Self {
        Self {
            channel: channel.name.clone(),
            is_defined: channel.definition.is_some(),
            connections,
            partners,
        }
    }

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
            let partners = partner_patterns(callers, &channel);
            // One cell holds all that no record matches, so each kind of partner is searched apart.
            let of_partner = |name| {
                let within = [(Field::Property(PARTNER), Pattern::Exact(name))];
                let sought = Sought::new(Who::Stranger, Proof::Certificate);
                connections(callers, &channel, sought.within(&within))
            };
            let names = partner_names(platform, &partners);
            let mut found = names.and_then(|names| all_of(names.into_iter().map(of_partner)));
            for connection in found.iter_mut().flatten() {
                if channel.may_use_tls() && connection.prop(PEER).is_none() {
                    connection.set_prop(PEER, ANY_CERTIFICATE);
                }
            }
            Census::new(&channel, found, partners)
        });
        each.collect()
    })
}

/// For each channel that clients connect to, with a password and without.
pub(crate) fn of_clients<P: Platform>(policy: &Policy, platform: &P) -> Vec<Census> {
    among_callers(&Context::new(policy), platform, |callers| {
        let each = inbound(callers, true).into_iter().map(|channel| {
            let sought =
                [Proof::Certificate, Proof::Password].map(|it| Sought::new(Who::Unprivileged, it));
            let found = all_of(sought.map(|sought| connections(callers, &channel, sought)));
            Census::new(&channel, found, Vec::new())
        });
        each.collect()
    })
}

fn all_of(parts: impl IntoIterator<Item = Option<Vec<Request>>>) -> Option<Vec<Request>> {
    Some(parts.into_iter().collect::<Option<Vec<_>>>()?.concat())
}

fn inbound<'c, P: Platform>(callers: &Callers<'c, P>, is_client: bool) -> Vec<Inbound<'c>> {
    let is_wanted = |it: &Inbound<'_>| it.definition.is_none() || it.is_client == is_client;
    let mut all = Vec::from_iter(callers.channels.under("*").flatten().filter(is_wanted));
    // What their services let in is not modelled, so the evaluator leaves it open.
    let states = callers.platform.objects().channels.states();
    let foreign = states.filter(|(_, it)| is_client && Caller::of(it) == Caller::OtherProtocol);
    all.extend(foreign.map(|(name, it)| Inbound::new(name, Some(it), true)));
    all.extend(may_have_others(callers.platform).then(|| Inbound::new(UNDEFINED, None, true)));
    all.iter_mut().for_each(|it| it.is_client = is_client);
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all.dedup_by(|a, b| a.name == b.name);
    all
}

fn connections<'c, P: Platform>(
    callers: &Callers<'c, P>,
    channel: &Inbound<'c>,
    sought: Sought<'_>,
) -> Option<Vec<Request>> {
    let found = RefCell::new(Vec::new());
    let keep = |connection| {
        found.borrow_mut().push(connection);
        None
    };
    let answer = callers.find([Some(channel.clone())].into_iter(), sought, keep);
    matches!(answer, Answer::None).then(|| found.into_inner())
}

fn partner_patterns<P: Platform>(callers: &Callers<'_, P>, channel: &Inbound<'_>) -> Vec<Pattern> {
    let key = [(Field::Name, Value::Text(&channel.name))];
    let rows = callers.records.mappings.rows().iter().map(|row| &row.tests);
    let near = rows.filter(|tests| {
        patterns_on(Field::Name, *tests).all(|name| name.matches(Field::Name, &key) != Some(false))
    });
    near.flat_map(|tests| patterns_on(Field::Property(PARTNER), tests))
        .cloned()
        .collect()
}

/// One name for each way in which `patterns` can match.
fn partner_names(platform: &impl Platform, patterns: &[Pattern]) -> Option<Vec<Name>> {
    let field = Field::Property(PARTNER);
    let mut shape = shape(platform);
    shape.dimensions.retain(|it| it.field == field);
    let regions = Vec::from_iter(patterns.iter().map(|pattern| [(field, pattern.clone())]));
    let mut names = Vec::new();
    let keep = |request: Request| {
        names.extend(request.prop(PARTNER).map(Name::from));
        None::<()>
    };
    let answer = Finder::new(&regions).find(&shape, &[partner_test("*")], None, keep);
    matches!(answer, Answer::None).then_some(names)
}
