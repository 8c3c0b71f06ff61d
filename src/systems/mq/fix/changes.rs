//! What `grant` and `revoke` need to know of a queue manager.

use super::{clearing, writing};
use crate::analysis::grouped;
use crate::broker::Policy;
use crate::broker::change::{Changes, Client, Holder, Holdings};
use crate::broker::fix::{Manner, NoFix};
use crate::model::{Decision, Name, Related, Request};
use crate::syntax::language::Dialect;
use crate::systems::channels;
use crate::systems::mq::Mq;
use crate::systems::oam::EntityKind;
use crate::systems::objects::resolve::Operation;

impl Changes for Mq {
    fn command_language(&self, policy: &Policy) -> Option<Dialect> {
        Some(writing::language(policy, self, Manner::InLanguage))
    }

    /// One command can change all the authorities of one record.
    fn batches(&self, requests: Vec<Request>, _: Decision) -> Vec<Vec<Request>> {
        let caller = |request: &Request| {
            let mut caller = request.asking("", "", "");
            caller.channel = channels::channel_of(request).cloned();
            caller.props = channels::connection_properties(request).cloned().collect();
            caller
        };
        let by_caller = grouped(&requests, |request| caller(request));
        let batch = |(_, same): (_, Vec<&Request>)| same.into_iter().cloned().collect();
        by_caller.into_iter().map(batch).collect()
    }

    fn implied(&self, request: &Request, client: Client) -> Result<Vec<Related>, NoFix> {
        let of_object = |asked: &Request| {
            let mut all = self.related_checks(asked);
            if client == Client::Jms {
                all.extend(self.checks_of_some_jms_clients(asked));
            }
            all
        };
        Ok(match channels::channel_of(request) {
            Some(_) => channels::over_the_same_connection(self, request, of_object),
            None => of_object(request),
        })
    }

    fn query_name(&self, request: &Request) -> Option<String> {
        let open = Operation::of(request).filter(|open| !open.name.is_empty());
        let name = open.filter(|open| self.opens_undefined_queue(*open))?.name;
        let hint = self
            .nearest_queue(name)
            .map(|near| format!("; did you mean {near}?"));
        Some(format!(
            "the files define other queues but not {name}{}",
            hint.unwrap_or_default()
        ))
    }

    fn groups_of(&self, asker: &Request) -> Vec<Name> {
        let entities = self.asker(asker).entities.into_iter();
        let groups = entities.filter(|entity| entity.kind == EntityKind::Group);
        groups.map(|group| group.name).collect()
    }

    fn holdings(&self, policy: &Policy, holder: &Holder) -> Result<Holdings, NoFix> {
        clearing::holdings(self, policy, holder)
    }
}
