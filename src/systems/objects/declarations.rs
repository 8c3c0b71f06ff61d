//! The routes and the unmodelled attributes of all objects, for `diff`.

use std::collections::BTreeSet;

use super::attribute::Content;
use super::catalogue::{Catalogue, Definition};
use super::channel::PutAuthority;
use super::queue::REMOTE_TEMPLATE;
use super::routes::{self, Address, Route, Router, Stated, Topics};
use super::subscription;
use super::unmodelled::is_stock_name;
use crate::model::{Bearing, Declaration, Name, fingerprint};

impl Router<'_> {
    pub fn declarations(&self) -> Vec<Declaration> {
        let objects = self.resolver.objects();
        let mut all = Gathering {
            fed: self.fed_queues(),
            qmgr: self.resolver.own_name().unwrap_or_default().into(),
            list: Vec::new(),
        };
        all.add("queue manager", &objects.queue_managers, routes::of_qmgr);
        all.add("queue", &objects.queues, |queue| self.of_queue(queue));
        all.add("topic", &objects.topics, routes::of_topic);
        all.add("subscription", &objects.subscriptions, |subscription| {
            self.of_subscription(subscription)
        });
        all.add("channel", &objects.channels, routes::of_channel);
        all.add("clntconn", &objects.client_connections, |_| Vec::new());
        all.add("authinfo", &objects.authinfos, |_| Vec::new());
        for (object_type, catalogue) in &objects.plain {
            all.add(object_type.word(), catalogue, |_| Vec::new());
        }
        for ((noun, name), commands) in &objects.unmodelled.0 {
            let meanings = Vec::from_iter(commands.iter().map(|(meaning, _)| meaning));
            all.list.push(Declaration {
                object_type: noun.to_lowercase(),
                name: name.clone(),
                attribute: Name::default(),
                meaning: fingerprint((noun, name, meanings)),
                bearing: Bearing::Unmodelled,
                rule: commands.last().map(|(_, span)| *span),
            });
        }
        all.list
    }
}

struct Gathering {
    /// The queues that get messages without anybody opening them.
    fed: BTreeSet<Name>,
    qmgr: Name,
    list: Vec<Declaration>,
}

impl Gathering {
    fn add<'a, T>(
        &mut self,
        object_type: &'static str,
        catalogue: &'a Catalogue<T>,
        routes: impl Fn(&'a T) -> Vec<Stated<'a>>,
    ) {
        let unnamed = catalogue.unnamed().iter();
        let unnamed = unnamed.map(|unnamed| (&unnamed.name.text, &unnamed.object));
        for (name, object) in catalogue.all().into_iter().chain(unnamed) {
            let states: Vec<_> = object.possible().collect();
            let of_state = |state: &&'a Option<Definition<T>>| match state {
                Some(definition) => self.of(object_type, name, definition, routes(definition)),
                None => Vec::new(),
            };
            let cases: Vec<Vec<Declaration>> = states.iter().map(of_state).collect();
            let mut seen = BTreeSet::new();
            for declaration in cases.iter().flatten() {
                let meaning = declaration.meaning;
                let holds = |state: &Option<Definition<T>>| {
                    let mut all = states.iter().zip(&cases);
                    let case = all.find(|(known, _)| std::ptr::eq(**known, state));
                    case.is_some_and(|(_, case)| case.iter().any(|it| it.meaning == meaning))
                };
                if seen.insert(meaning) {
                    self.list.push(Declaration {
                        meaning: fingerprint((meaning, object.meaning(&holds))),
                        ..declaration.clone()
                    });
                }
            }
        }
    }

    fn of<T>(
        &self,
        object_type: &'static str,
        name: &Name,
        definition: &Definition<T>,
        routes: Vec<Stated<'_>>,
    ) -> Vec<Declaration> {
        let declaration = |attribute: &str, meaning, bearing, rule| Declaration {
            object_type: Name::const_new(object_type),
            name: name.clone(),
            attribute: attribute.into(),
            meaning,
            bearing,
            rule,
        };
        let routes = routes.iter().map(|Stated { route, rule, .. }| {
            // Nobody opens a subscription, so it is known by what it selects, and not by its name.
            let identity = match route {
                Route::Subscription { .. } => {
                    (definition.unmodelled.get("SELECTOR")).map(|selector| &selector.value)
                }
                _ => Some(name),
            };
            let meaning = fingerprint((object_type, identity, route));
            let bearing = match route {
                _ if is_stock(name, route) => Bearing::Stock,
                Route::Alias(_) | Route::Publication(_) if !self.fed.contains(name) => {
                    Bearing::Alias(route.to_string())
                }
                _ => Bearing::Route(route.to_string()),
            };
            declaration(route.keywords(), meaning, bearing, rule.or(definition.span))
        });
        let kept = definition
            .unmodelled
            .all()
            .filter(|kept| !kept.is_for_transport());
        let unmodelled = kept.map(|kept| {
            let value = match name.is_empty() && kept.is_expected(name) {
                true => self.without_qmgr(&kept.value),
                false => kept.value.clone(),
            };
            let meaning = fingerprint((object_type, name, &kept.keyword, value));
            let bearing = match kept.is_expected(name) {
                true => Bearing::Stock,
                false => Bearing::Unmodelled,
            };
            declaration(&kept.keyword, meaning, bearing, Some(kept.span))
        });
        routes.chain(unmodelled).collect()
    }

    /// MQ puts the queue manager's name into its certificate label and, with `!` for `.`, its paths.
    fn without_qmgr(&self, value: &str) -> Name {
        let value = value.to_lowercase().replace('!', ".");
        value.replace(self.qmgr.to_lowercase().as_str(), "").into()
    }
}

/// Whether MQ itself gives the object of this name such a route.
fn is_stock(name: &str, route: &Route<'_>) -> bool {
    match route {
        Route::Transmission => is_stock_name(name),
        Route::PutAuthority(word) => *word == PutAuthority::Default.text(),
        Route::QmgrAlias("", _) => name == REMOTE_TEMPLATE,
        Route::Subscription {
            topics: Topics::Unknown("", ""),
            ..
        } => name == subscription::TEMPLATE,
        Route::Subscription {
            to: Some(Address { queue, .. }),
            ..
        } => is_stock_name(name) && queue.starts_with("SYSTEM.BROKER."),
        _ => false,
    }
}
