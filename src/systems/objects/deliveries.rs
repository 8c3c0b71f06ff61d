//! Where the subscriptions that an administrator defines send their copies.

use super::routes::{Route, Router, Topics};
use super::subscription::{Subscription, TEMPLATE};
use super::{Definition, ObjectType};
use crate::model::Name;
use crate::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct Delivery {
    pub subscription: Name,
    /// All that it may get, with `#` and `+` as the only wildcards.
    pub topics: Name,
    /// `DEST` and `DESTQMGR`. `None` if the files do not give them.
    pub address: Option<(Name, Name)>,
    /// The id that its messages carry. `None` if the files do not give it.
    pub user: Option<Name>,
    /// False if it may not exist, or may get only some of its topics' messages.
    pub gets_all: bool,
    pub rule: Option<Span>,
}

impl<'a> Router<'a> {
    /// One for each state of each subscription that names a destination.
    pub fn deliveries(&self) -> Vec<Delivery> {
        let all = &self.resolver.objects().subscriptions;
        let named = all.states().filter(|(name, _)| *name != TEMPLATE);
        let named = named.map(|(name, state)| (name, state, all.known(name).is_some()));
        let unnamed = all.unnamed().iter().flat_map(|unnamed| {
            let states = unnamed.object.possible().flatten();
            states.map(|state| (&unnamed.name.text, state, unnamed.object.known().is_some()))
        });
        let each = |(name, state, exists)| self.delivery(name, state, exists);
        named.chain(unnamed).filter_map(each).collect()
    }

    fn delivery(
        &self,
        name: &Name,
        subscription: &'a Definition<Subscription>,
        surely_exists: bool,
    ) -> Option<Delivery> {
        let stated = self.of_subscription(subscription).pop()?;
        let Route::Subscription {
            topics,
            to: Some(to),
            user,
        } = &stated.route
        else {
            return None;
        };
        let (queue, qmgr) = (&subscription.destination, &subscription.destination_qmgr);
        let at_most = topics.at_most();
        let is_exact = matches!(topics, Topics::Known(string, _) if *string == at_most);
        let picks = ["SELECTOR", "SUBLEVEL"].map(|keyword| subscription.unmodelled.get(keyword));
        (ObjectType::Queue.takes_name(to.queue) || queue.unknown().is_some()).then(|| Delivery {
            subscription: name.clone(),
            topics: at_most,
            address: queue.known().cloned().zip(qmgr.known().cloned()),
            user: subscription.user.known().map(|_| Name::from(*user)),
            gets_all: surely_exists
                && is_exact
                && subscription.destination_class.known().is_some()
                && picks.iter().all(Option::is_none),
            rule: subscription.span.or(stated.rule),
        })
    }
}
