//! The other requests that reach a queue or a topic: through aliases, streams and subscriptions.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::attribute::Switch;
use super::authority::{Authorities, ObjectType};
use super::resolve::{Check, Operation, Way};
use super::routes::{Address, Route, Router, Stated};
use super::subscription;
use super::topics::{Walk, overlap};
use crate::model::{Approach, Name, Request, Run, Via};
use crate::source::Span;

/// Where a message can be.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
enum Place {
    Queue(Name),
    /// The topic strings that match, as in `pay/#`.
    Topics(Name),
    /// The files do not say which.
    SomeQueue,
    /// No link leads on from there.
    Away {
        queue: Name,
        qmgr: Name,
    },
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
enum Means {
    /// An alias for a queue, which serves for any action.
    Alias,
    /// An alias for a topic, or a remote definition of a queue.
    Forward,
    Stream,
    Subscription,
}

/// One step that this queue manager makes a message take.
struct Link {
    from: Place,
    to: Place,
    means: Means,
    /// Its statement, if the files do not give all of its names.
    unsettled: Option<Span>,
}

/// How a search came to a place.
#[derive(Clone, Copy, Default, Eq, Hash, PartialEq)]
struct Trail {
    last: Option<Means>,
    /// The first stream or subscription on the way.
    copied_by: Option<Means>,
    unsettled: Option<Span>,
}

impl Trail {
    /// `None` where MQ does not go on: an alias cannot name another, and a copy is not streamed again.
    fn over(self, link: &Link) -> Option<Self> {
        let repeats = |means| link.means == means && self.last == Some(means);
        let copies = matches!(link.means, Means::Stream | Means::Subscription);
        (!repeats(Means::Alias) && !repeats(Means::Stream)).then_some(Self {
            last: Some(link.means),
            copied_by: self.copied_by.or(copies.then_some(link.means)),
            unsettled: self.unsettled.or(link.unsettled),
        })
    }
}

/// The links, by one of their ends.
struct Index<'l> {
    at_queue: HashMap<&'l str, Vec<&'l Link>>,
    others: Vec<&'l Link>,
    near: fn(&Link) -> &Place,
    far: fn(&Link) -> &Place,
}

impl<'l> Index<'l> {
    fn upstream(links: impl Iterator<Item = &'l Link>) -> Self {
        Self::new(links, |link| &link.to, |link| &link.from)
    }

    fn downstream(links: impl Iterator<Item = &'l Link>) -> Self {
        Self::new(links, |link| &link.from, |link| &link.to)
    }

    fn new(
        links: impl Iterator<Item = &'l Link>,
        near: fn(&Link) -> &Place,
        far: fn(&Link) -> &Place,
    ) -> Self {
        let (mut at_queue, mut others) = (HashMap::<_, Vec<_>>::default(), Vec::new());
        for link in links {
            match near(link) {
                Place::Queue(name) => at_queue.entry(name.as_str()).or_default().push(link),
                _ => others.push(link),
            }
        }
        Self {
            at_queue,
            others,
            near,
            far,
        }
    }

    fn at(&self, place: &Place) -> Vec<&'l Link> {
        let meets = |link: &&Link| match ((self.near)(link), place) {
            (Place::Topics(ours), Place::Topics(theirs)) => overlap(ours, theirs),
            (Place::Topics(_) | Place::Away { .. }, _)
            | (_, Place::Topics(_) | Place::Away { .. }) => false,
            _ => true,
        };
        let named = match place {
            Place::Queue(name) => self.at_queue.get(name.as_str()),
            _ => None,
        };
        let others = self.others.iter().copied().filter(meets);
        named.into_iter().flatten().copied().chain(others).collect()
    }

    /// Each place that lies one link or more from those that are asked about.
    fn reach(&self, is_asked: &dyn Fn(&Place) -> bool) -> HashSet<(&'l Place, Trail)> {
        let all = self.at_queue.values().flatten().chain(&self.others);
        let first = all.filter(|link| is_asked((self.near)(link)));
        let mut pending: Vec<_> = first.map(|link| (*link, Trail::default())).collect();
        let mut reached = HashSet::default();
        while let Some((link, trail)) = pending.pop() {
            let place = (self.far)(link);
            if let Some(trail) = trail.over(link)
                && reached.insert((place, trail))
            {
                pending.extend(self.at(place).into_iter().map(|next| (next, trail)));
            }
        }
        reached
    }
}

impl<'a> Router<'a> {
    /// See [`System::approaches`](crate::model::System::approaches).
    pub fn approaches(
        &self,
        request: &'a Request,
        names: &dyn Fn(&str) -> bool,
    ) -> BTreeSet<Approach> {
        let Some(operation) = Operation::of(request) else {
            return BTreeSet::new();
        };
        let (authority, qmgr) = (operation.authority, operation.at_qmgr.unwrap_or_default());
        match self.resolver.way_to(qmgr, &mut Run::quiet()) {
            Way::Here | Way::HereOrCluster => {}
            _ if authority == Authorities::PUT => return self.senders_to(qmgr, names),
            _ => return BTreeSet::new(),
        }
        let topics = match operation.object_type {
            ObjectType::Queue => None,
            ObjectType::Topic if authority.any(Authorities::WALKED) => {
                Some(self.topics_of(operation))
            }
            ObjectType::Topic => return self.ancestors(operation),
            _ => return BTreeSet::new(),
        };
        let is_asked = |place: &Place| match (place, &topics) {
            (Place::Queue(name), None) => names(name),
            (Place::SomeQueue, None) => true,
            (Place::Topics(ours), Some(theirs)) => overlap(ours, theirs),
            _ => false,
        };
        let links = self.links();
        let mut found = match authority {
            Authorities::PUT | Authorities::PUB => self.senders(&links, &is_asked),
            Authorities::GET | Authorities::BROWSE => readers(&links, authority, &is_asked),
            Authorities::SUB => readers(&links, Authorities::GET | Authorities::BROWSE, &is_asked),
            _ => Vec::new(),
        };
        if authority != Authorities::PUT {
            let reached = aliases(&links).reach(&is_asked).into_iter();
            found.extend(
                reached.filter_map(|(alias, trail)| approach(alias, authority, Via::Alias, trail)),
            );
        }
        let is_repeated = |approach: &Approach| {
            approach.object_type == request.object_type
                && approach.unsettled.is_none()
                && names(&approach.name)
        };
        found.into_iter().filter(|it| !is_repeated(it)).collect()
    }

    /// Those that put to a queue at another queue manager without naming that.
    fn senders_to(&self, asked: &str, names: &dyn Fn(&str) -> bool) -> BTreeSet<Approach> {
        let is_asked = |place: &Place| matches!(place, Place::Away { queue, qmgr } if qmgr == asked && names(queue));
        BTreeSet::from_iter(self.senders(&self.links(), &is_asked))
    }

    fn topics_of(&self, operation: Operation<'a>) -> Name {
        let walk = Walk {
            authority: operation.authority,
            string: operation.name,
            object: operation.topic_object,
        };
        match (walk.string, walk.object) {
            ("", None) => "#".into(),
            _ => self.topics.whole_string(walk).into(),
        }
    }

    /// The topic objects that answer for a topic string in a command.
    fn ancestors(&self, operation: Operation<'a>) -> BTreeSet<Approach> {
        let resolution = self.resolver.resolve(operation, &mut Run::quiet());
        let Some(Check::Topic(walk)) = resolution.checks.first() else {
            return BTreeSet::new();
        };
        let path = self.topics.path(walk.start(walk.string));
        let approaches = path.map(|node| Approach {
            object_type: ObjectType::Topic.word(),
            action: operation.authority.word().into(),
            name: node.name.clone(),
            via: Via::Ancestor,
            unsettled: None,
        });
        approaches.collect()
    }

    fn senders(&self, links: &[Link], is_asked: &dyn Fn(&Place) -> bool) -> Vec<Approach> {
        // Nothing gets onto a queue that is shut, or on through it.
        let queues = &self.resolver.objects().queues;
        let is_shut = |name: &str| {
            queues
                .known(name)
                .is_some_and(|it| it.put.is_surely(Switch::Disabled))
        };
        let is_open = |link: &&Link| !matches!(&link.to, Place::Queue(name) if is_shut(name));
        let reached = Index::upstream(links.iter().filter(is_open)).reach(is_asked);
        let aliases_of_topics: HashSet<&Place> = links
            .iter()
            .filter(|link| matches!(link.to, Place::Topics(_)))
            .map(|link| &link.from)
            .collect();
        // Whoever publishes through an alias may publish without it.
        let is_needless = |place, trail: &Trail| {
            trail.last == Some(Means::Forward) && aliases_of_topics.contains(place)
        };
        let needed = reached
            .into_iter()
            .filter(|(place, trail)| !is_needless(*place, trail));
        let approaches = needed.map(|(place, trail)| {
            let via = match trail.copied_by {
                Some(Means::Stream) => Via::Stream,
                Some(_) => Via::Subscription,
                None => Via::Alias,
            };
            match place {
                Place::Topics(_) => approach(place, Authorities::PUB, via, trail),
                _ => approach(place, Authorities::PUT, via, trail),
            }
        });
        approaches.flatten().collect()
    }

    /// The queues that get messages from another definition.
    pub(super) fn fed_queues(&self) -> BTreeSet<Name> {
        let fed = self.links().into_iter().filter_map(|link| match link.to {
            Place::Queue(name) => Some(name),
            _ => None,
        });
        fed.collect()
    }

    fn links(&self) -> Vec<Link> {
        let objects = self.resolver.objects();
        let mut links = Vec::new();
        for (name, queue) in objects.queues.states() {
            let from = |stated| link(Place::Queue(name.clone()), stated);
            links.extend(self.of_queue(queue).into_iter().filter_map(from));
        }
        for unnamed in objects.queues.unnamed() {
            let states = unnamed.object.possible().flatten();
            let routes = states.flat_map(|queue| self.of_queue(queue));
            let from_any = routes.filter_map(|stated| link(Place::SomeQueue, stated));
            links.extend(from_any.map(|link| Link {
                unsettled: Some(unnamed.span),
                ..link
            }));
        }
        let subscriptions = &objects.subscriptions;
        let named = subscriptions.states();
        let named = named.filter(|(name, _)| *name != subscription::TEMPLATE);
        let unnamed = subscriptions.unnamed().iter();
        let unnamed = unnamed.flat_map(|unnamed| unnamed.object.possible().flatten());
        for subscription in named.map(|(_, state)| state).chain(unnamed) {
            for stated in self.of_subscription(subscription) {
                let from = subscribed(&stated.route);
                links.extend(link(from, stated));
            }
        }
        links
    }
}

/// Those who read a copy of what is asked about, where it comes to rest.
fn readers(
    links: &[Link],
    actions: Authorities,
    is_asked: &dyn Fn(&Place) -> bool,
) -> Vec<Approach> {
    let mut found = Vec::new();
    let aliases = aliases(links);
    let passes_on: HashSet<&Place> = links
        .iter()
        .filter(|link| matches!(link.means, Means::Alias | Means::Forward))
        .map(|link| &link.from)
        .collect();
    for (place, trail) in Index::downstream(links.iter()).reach(is_asked) {
        if trail.copied_by.is_none() || passes_on.contains(place) {
            continue;
        }
        if let Place::Topics(_) = place {
            found.extend(approach(place, Authorities::SUB, Via::Copy, trail));
            continue;
        }
        let others = aliases.at(place).into_iter();
        let others = others.map(|link| (&link.from, trail.unsettled.or(link.unsettled)));
        for (name, unsettled) in others.chain([(place, trail.unsettled)]) {
            let trail = Trail { unsettled, ..trail };
            let reading = |action| approach(name, action, Via::Copy, trail);
            found.extend(actions.each().filter_map(reading));
        }
    }
    found
}

fn aliases(links: &[Link]) -> Index<'_> {
    Index::upstream(links.iter().filter(|link| link.means == Means::Alias))
}

fn approach(place: &Place, action: Authorities, via: Via, trail: Trail) -> Option<Approach> {
    let (object_type, name) = match place {
        Place::Queue(name) => (ObjectType::Queue, name.clone()),
        Place::SomeQueue => (ObjectType::Queue, Name::default()),
        Place::Topics(pattern) => (ObjectType::Topic, pattern.clone()),
        Place::Away { .. } => return None,
    };
    Some(Approach {
        object_type: object_type.word(),
        action: action.word().into(),
        name,
        via,
        unsettled: trail.unsettled,
    })
}

/// `None` for a route that moves no message by itself.
fn link(from: Place, stated: Stated<'_>) -> Option<Link> {
    let queue = |name: &str| match ObjectType::Queue.takes_name(name) || stated.is_known {
        true => Place::Queue(name.into()),
        false => Place::SomeQueue,
    };
    let place = |to: &Address<'_>| {
        let may_be_here = !to.qmgr.is_empty() && !ObjectType::Qmgr.takes_name(to.qmgr);
        match matches!(to.way, Way::Here | Way::HereOrCluster) || may_be_here {
            true => queue(to.queue),
            false => Place::Away {
                queue: to.queue.into(),
                qmgr: to.qmgr.into(),
            },
        }
    };
    let (to, means) = match &stated.route {
        Route::Alias(target) => (queue(target), Means::Alias),
        Route::Publication(string) if stated.is_known => {
            (Place::Topics(string.as_ref().into()), Means::Forward)
        }
        Route::Publication(_) => (Place::Topics("#".into()), Means::Forward),
        Route::Remote(to) => (place(to), Means::Forward),
        Route::Stream(copy) => (queue(copy), Means::Stream),
        Route::Subscription { to: Some(to), .. } if !to.queue.is_empty() => {
            (place(to), Means::Subscription)
        }
        _ => return None,
    };
    Some(Link {
        from,
        to,
        means,
        unsettled: stated.rule.filter(|_| !stated.is_known),
    })
}

/// The topics that a subscription may get.
fn subscribed(route: &Route<'_>) -> Place {
    Place::Topics(match route {
        Route::Subscription { topics, .. } => topics.at_most(),
        _ => "#".into(),
    })
}
