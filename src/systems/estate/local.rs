//! Where one queue manager sends a message with some address, whoever opens it.

use super::graph::{Caveat, Fact, Obstacle, Step, then};
use super::site::{Site, has};
use crate::model::{Name, Run, Varying};
use crate::source::Span;
use crate::systems::objects::queue::{Queue, QueueKind, Remote, TargetType};
use crate::systems::objects::resolve::{Way, is_always_local};
use crate::systems::objects::topics::Walk;
use crate::systems::objects::{Definition, Switch};

/// An address with the queue `None` is one whose queue the sender has yet to choose.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Exit {
    /// It is for this queue manager, so the queue must be chosen now.
    Stays {
        searches_cluster: bool,
    },
    Stored(Name),
    /// No file defines the queue, and the files may not be whole.
    Undefined(Name),
    Published(Name),
    Transmitted {
        through: Name,
        queue: Option<Name>,
        qmgr: Name,
    },
    ToMember {
        queue: Option<Name>,
        qmgr: Name,
    },
    /// To each other member that advertises the queue.
    ToHosts(Name),
    /// A variable stands where the definition says where to.
    Anywhere,
    Fails,
}

pub(super) type Passage = (Vec<Step>, Exit);

/// Each way that the open may go. `is_advertised` tells whether another member of a cluster hosts a queue.
pub(super) fn passages(
    site: &Site<'_>,
    (queue, qmgr): (Option<&str>, &str),
    is_advertised: &dyn Fn(&str) -> bool,
) -> Vec<Passage> {
    let cases = Varying::of(|run| {
        let mut open = Open {
            site,
            is_advertised,
            run,
            found: Vec::new(),
        };
        open.at_qmgr(queue, qmgr);
        open.found
    });
    let conditional = || site.step(Fact::GoesOn, None).unless(Caveat::Conditional);
    match cases {
        Some(Varying::Known(passages)) => passages,
        Some(cases) => {
            let all = cases.possible().flatten().cloned();
            Vec::from_iter(all.map(|(steps, exit)| (then(&steps, [conditional()]), exit)))
        }
        None => vec![(vec![conditional()], Exit::Anywhere)],
    }
}

/// The steps that stop a put to this transmission queue, with no doubt true.
pub(super) fn inhibition(site: &Site<'_>, name: &str) -> Option<Step> {
    let queue = site.objects().queues.known(name)?;
    let stop = || {
        site.step(
            Fact::Stops(Obstacle::PutDisabled(name.into())),
            queue.put.command(),
        )
    };
    queue.put.is_surely(Switch::Disabled).then(stop)
}

/// One open, in one case of what the files leave open.
struct Open<'a, 'r> {
    site: &'a Site<'a>,
    is_advertised: &'a dyn Fn(&str) -> bool,
    run: &'a mut Run<'r>,
    found: Vec<Passage>,
}

impl<'a> Open<'a, '_> {
    fn definition(&mut self, name: &str) -> Option<&'a Definition<Queue>> {
        self.site.objects().queues.get(name, self.run)
    }

    fn fail(&mut self, mut trail: Vec<Step>, obstacle: Obstacle, rule: Option<Span>) {
        trail.push(self.site.step(Fact::Stops(obstacle), rule));
        self.found.push((trail, Exit::Fails));
    }

    /// The name of the queue manager is resolved first.
    fn at_qmgr(&mut self, queue: Option<&str>, qmgr: &str) {
        let is_own = qmgr.is_empty() || qmgr == self.site.name;
        let alias = (!is_own).then(|| self.definition(qmgr)).flatten();
        match alias.and_then(|alias| Some((alias, alias.as_qmgr_alias()?))) {
            Some((alias, remote)) => {
                let fact = Fact::QmgrAlias(qmgr.into(), remote.qmgr.text().into());
                let mut trail = vec![self.site.step(fact, alias.span)];
                self.pass(&mut trail, qmgr, alias);
                self.as_prescribed(trail, queue, remote);
            }
            None => {
                let way = self.site.mq.resolver().way_to(qmgr, self.run);
                self.along(Vec::new(), way, queue, qmgr);
            }
        }
    }

    fn as_prescribed(&mut self, mut trail: Vec<Step>, queue: Option<&str>, remote: &'a Remote) {
        let parts = [&remote.name, &remote.qmgr, &remote.transmission_queue];
        if parts.iter().any(|part| part.unknown().is_some()) {
            let last = trail.pop();
            trail.extend(last.map(|step| step.unless(Caveat::Conditional)));
            return self.found.push((trail, Exit::Anywhere));
        }
        let way = self.site.mq.resolver().way_of(remote, self.run);
        self.along(trail, way, queue, remote.qmgr.text());
    }

    fn along(&mut self, mut trail: Vec<Step>, way: Way<'_>, queue: Option<&str>, qmgr: &str) {
        let searches_cluster = way == Way::HereOrCluster;
        let (address, qmgr) = (queue.map(Name::from), qmgr.into());
        let exit = match (way, queue) {
            (Way::Here | Way::HereOrCluster, None) => Exit::Stays { searches_cluster },
            (Way::Here | Way::HereOrCluster, Some(queue)) => {
                return self.here(trail, queue, searches_cluster);
            }
            (Way::Cluster(_), _) => Exit::ToMember {
                queue: address,
                qmgr,
            },
            (Way::Through(name), _) => {
                match self.definition(name) {
                    Some(it) if it.transmits(self.run) => self.pass(&mut trail, name, it),
                    None if !self.site.is_whole() => {}
                    other => {
                        let obstacle = Obstacle::NoTransmissionQueue(name.into());
                        return self.fail(trail, obstacle, other.and_then(|it| it.span));
                    }
                }
                Exit::Transmitted {
                    through: name.into(),
                    queue: address,
                    qmgr,
                }
            }
        };
        self.found.push((trail, exit));
    }

    /// A queue that is shut stops the message. The way goes on, to show what else it would meet.
    fn pass(&mut self, trail: &mut Vec<Step>, name: &str, queue: &Queue) {
        if queue.put.is(Switch::Disabled, self.run) {
            let fact = Fact::Stops(Obstacle::PutDisabled(name.into()));
            trail.push(self.site.step(fact, queue.put.command()));
        }
    }

    fn here(&mut self, mut trail: Vec<Step>, name: &str, searches_cluster: bool) {
        let site = self.site;
        let is_elsewhere = searches_cluster && (self.is_advertised)(name);
        let Some(queue) = self.definition(name) else {
            let exit = match is_elsewhere {
                true => Exit::ToHosts(name.into()),
                false if site.is_whole() => {
                    return self.fail(trail, Obstacle::NoSuchQueue(name.into()), None);
                }
                false if is_always_local(name) => Exit::Stored(name.into()),
                false => Exit::Undefined(name.into()),
            };
            return self.found.push((trail, exit));
        };
        let is_passed = |step: &Step| matches!(&step.fact, Fact::Remote(it, ..) | Fact::Alias(it, _) if it == name);
        if trail.iter().any(is_passed) {
            return self.fail(trail, Obstacle::Loop(name.into()), queue.span);
        }
        let is_instance = matches!(queue.kind, QueueKind::Local(_));
        if is_elsewhere && is_instance && queue.membership.clusters().is_some() {
            let keeps = self.keeps_its_messages(queue).then_some(Caveat::Other(
                "the local instance keeps the message, unless it is shut or CLWLUSEQ is ANY",
            ));
            let step = keeps.map(|caveat| site.step(Fact::GoesOn, queue.span).unless(caveat));
            self.found
                .push((then(&trail, step), Exit::ToHosts(name.into())));
        }
        self.pass(&mut trail, name, queue);
        match &queue.kind {
            QueueKind::Local(_) => self.found.push((trail, Exit::Stored(name.into()))),
            QueueKind::Alias(alias) if alias.target.unknown().is_some() => {
                let fact = Fact::Alias(name.into(), alias.target.text().into());
                trail.push(site.step(fact, queue.span).unless(Caveat::Conditional));
                self.found.push((trail, Exit::Anywhere));
            }
            QueueKind::Alias(alias) if !alias.target.text().is_empty() => {
                let target = alias.target.text();
                if alias.target_type.is(TargetType::Topic, self.run) {
                    let string = site.mq.oam.topics.whole_string(Walk::publishing(target));
                    let fact = Fact::AliasForTopic(name.into(), string.as_ref().into());
                    trail.push(site.step(fact, queue.span));
                    return self.found.push((trail, Exit::Published(string.into())));
                }
                if let Some(QueueKind::Alias(_)) = self.definition(target).map(|it| &it.kind) {
                    return self.fail(trail, Obstacle::NoTarget(name.into()), queue.span);
                }
                trail.push(site.step(Fact::Alias(name.into(), target.into()), queue.span));
                self.here(trail, target, true);
            }
            QueueKind::Remote(remote) if queue.as_qmgr_alias().is_none() => {
                let (target, qmgr) = (remote.name.text(), remote.qmgr.text());
                let fact = Fact::Remote(name.into(), target.into(), qmgr.into());
                trail.push(site.step(fact, queue.span));
                self.as_prescribed(trail, Some(target), remote);
            }
            _ => self.fail(trail, Obstacle::NoTarget(name.into()), queue.span),
        }
    }

    /// Whether workload balancing prefers this instance of a cluster queue to all others.
    fn keeps_its_messages(&mut self, queue: &Definition<Queue>) -> bool {
        let inherits = queue.unmodelled.get("CLWLUSEQ").is_none();
        let qmgr = self.site.objects().qmgr(self.run);
        let uses_any = has(queue, "CLWLUSEQ", "ANY")
            || (inherits && qmgr.is_some_and(|qmgr| has(qmgr, "CLWLUSEQ", "ANY")));
        !uses_any && !queue.put.is(Switch::Disabled, self.run)
    }
}
