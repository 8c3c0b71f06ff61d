//! A receiving channel, as one partner meets it.

use std::sync::Arc;

use crate::broker::estate::Standing;
use crate::broker::lint::{Context, Witness};
use crate::model::{Decision, Name, Request};
use crate::source::Span;
use crate::systems::channels::property::PARTNER;
use crate::systems::estate::graph::{Caveat, Step};
use crate::systems::estate::receivers::Receiver;
use crate::systems::estate::site::Site;

#[derive(Clone, Copy)]
pub(super) struct Inlet<'a> {
    pub site: &'a Site<'a>,
    pub receiver: &'a Receiver,
    pub partner: &'a Site<'a>,
}

/// Why the files do not settle these steps, given that each channel among them starts at all.
pub(super) fn doubt(steps: &[Step]) -> Option<Caveat> {
    let mut open = steps.iter().filter(|it| it.standing == Standing::Open);
    let step = open.find(|it| it.caveat != Some(Caveat::Caller))?;
    let unsettled = Caveat::Other("the files do not settle one of the checks on the way");
    Some(step.caveat.clone().unwrap_or(unsettled))
}

impl<'a> Inlet<'a> {
    pub fn channel(&self) -> &'a Name {
        &self.receiver.census.channel
    }

    pub fn definition(&self) -> Option<Span> {
        let mut states = self.site.objects().channels.possible(self.channel());
        states.find_map(|it| it.span)
    }

    /// The admission, given that the channel starts at all, and each id that it may then run as.
    pub fn started(&self) -> Option<(Step, Arc<[Name]>)> {
        let (mut step, ids) = self.receiver.receive(self.site, self.partner.name);
        if step.standing == Standing::Open && matches!(step.caveat, None | Some(Caveat::Caller)) {
            (step.standing, step.caveat) = (Standing::Sure, None);
        }
        (!step.is_refused()).then_some((step, ids))
    }

    /// The partner's connection that makes the channel run as `id`. A requester that calls has none.
    fn connection(&self, id: &str) -> Option<Request> {
        let census = &self.receiver.census;
        let class = census.class_of(self.partner.name);
        let admissions = self.receiver.admissions(self.site).into_iter();
        let mut connections = admissions.filter_map(|it| it.step.check.filter(|_| it.id == id));
        let fits =
            |it: &Arc<Request>| census.class_of(it.prop(PARTNER).unwrap_or_default()) == class;
        let mut connection = Request::clone(&*connections.find(fits)?);
        connection.set_prop(PARTNER, self.partner.name);
        Some(self.site.essence(&connection))
    }

    /// The verdict on `put` as the channel makes it when it runs as `id`.
    ///
    /// The asker of `put` is that id, or under `PUTAUT(CTX)` the one in the message.
    pub fn witness(&self, id: &str, put: &Request, wanted: Decision) -> Option<Witness> {
        let mut request = put.clone();
        if let Some(connection) = self.connection(id) {
            if request.user == id {
                request.user = Name::default();
            }
            (request.channel, request.host) = (Some(self.channel().clone()), connection.host);
            for (key, value) in &connection.props {
                request.set_prop(key, value);
            }
        }
        Context::new(self.site.policy).possible(request, |it| it.is(wanted))
    }
}
