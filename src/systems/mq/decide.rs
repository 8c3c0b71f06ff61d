//! Puts the checks of a request about an object to the authority records.

use super::Mq;
use crate::model::{Name, Request, Run, Verdict};
use crate::source::closest;
use crate::systems::oam::Asker;
use crate::systems::objects::resolve::{Check, Landing, Operation, Resolver, is_always_local};
use crate::systems::objects::topics::Walk;
use crate::systems::objects::{Authorities, Inhibited, ObjectType};

pub(super) enum Fact<'a> {
    /// Nobody gave the groups of the id that a channel runs as.
    TakenAsUnprivileged(&'a str),
    /// The files are for the first, and the request names the second.
    OtherQueueManager(&'a str, &'a str),
    /// The files define other queues but not this one, whose name may be a slip for the second.
    UndefinedQueue(&'a str, Option<&'a str>),
    /// An alias, and its target.
    AliasForQueue(&'a str, &'a str),
    AliasForTopic(&'a str, &'a str),
    /// The authority is held on the queue and on the queue manager.
    ContextHeld(Authorities),
    ContextOnQueueOnly(Authorities),
}

impl Mq {
    pub(crate) fn resolver(&self) -> Resolver<'_> {
        Resolver::new(&self.objects, &self.routing)
    }

    /// The authorities on a queue that are checked on the queue manager too.
    pub(super) fn context_authorities(&self) -> Authorities {
        let sets_context = |authority: &Authorities| {
            let open = Operation::on_queue(*authority, "");
            let resolution = self.resolver().resolve(open, &mut Run::quiet());
            resolution.checks.contains(&Check::Context)
        };
        let all = ObjectType::Queue.authorities().each();
        all.filter(sets_context).collect()
    }

    /// Decides a request about an object for `asker`, who need not be the request's own user.
    pub(super) fn decide_as(&self, asker: &Asker, request: &Request, run: &mut Run<'_>) -> Verdict {
        let Some(operation) = Operation::of(request) else {
            return Verdict::default();
        };
        if operation.authority != Authorities::CRT {
            self.tell_about_name(operation, run);
        }
        let resolution = self.resolver().resolve(operation, run);
        if let Some(&Landing::Queue(target)) = resolution.landings.first() {
            run.tell(Fact::AliasForQueue(operation.name, target));
        }
        // A denial names the check that failed, and an allow the first.
        let checks = resolution.checks.iter();
        let mut answers = checks.map(|check| self.answer(asker, operation, check, run));
        let verdict = match answers.next() {
            Some(first) if first.allow => answers.find(|answer| !answer.allow).unwrap_or(first),
            first => first.unwrap_or(Verdict::new(true, None)),
        };
        let Some(inhibition) = resolution.inhibition else {
            return verdict;
        };
        run.tell(Inhibited(inhibition, Some(verdict.allow)));
        Verdict::new(false, inhibition.rule)
    }

    fn answer(
        &self,
        asker: &Asker,
        operation: Operation<'_>,
        check: &Check<'_>,
        run: &mut Run<'_>,
    ) -> Verdict {
        let (oam, authority, alias) = (&self.oam, operation.authority, operation.name);
        match check {
            Check::Object(object_type, name) => {
                oam.authorize(asker, *object_type, name, authority, run)
            }
            Check::Context => {
                let verdict = oam.authorize(asker, ObjectType::Qmgr, "", authority, run);
                run.tell(match verdict.allow {
                    true => Fact::ContextHeld(authority),
                    false => Fact::ContextOnQueueOnly(authority),
                });
                verdict
            }
            Check::Topic(walk) => oam.walk_topics(asker, *walk, run),
            Check::AliasTopic(target) => {
                run.tell(Fact::AliasForTopic(alias, target));
                oam.walk_topics(asker, Walk::publishing(target), run)
            }
            Check::UnknownAliasTopic(target, doubt) => {
                run.tell(Fact::AliasForTopic(alias, &target.text));
                Verdict::new(run.suppose(doubt), None)
            }
        }
    }

    /// Tells of a name that the files do not lead one to expect.
    fn tell_about_name(&self, operation: Operation<'_>, run: &mut Run<'_>) {
        let name = operation.name;
        if let (ObjectType::Qmgr, Some(of_files)) = (operation.object_type, self.qmgr_name())
            && !name.is_empty()
            && name != of_files
        {
            run.tell(Fact::OtherQueueManager(of_files, name));
        } else if run.is_tracing() && self.opens_undefined_queue(operation) {
            run.tell(Fact::UndefinedQueue(name, self.nearest_queue(name)));
        }
    }

    /// Whether the files define other queues, and nothing that could be this one.
    pub(super) fn opens_undefined_queue(&self, operation: Operation<'_>) -> bool {
        let (name, queues) = (operation.name, &self.objects.queues);
        let mut unnamed = queues.unnamed().iter();
        operation.object_type == ObjectType::Queue
            && operation.at_qmgr.is_none()
            && queues.defines_any()
            && !is_always_local(name)
            && !self.routing.remote_cluster_queues.contains(name)
            && !queues.may_exist(name)
            && !unnamed.any(|unnamed| unnamed.name.hole.could_be(name))
    }

    pub(super) fn nearest_queue(&self, name: &str) -> Option<&str> {
        closest(
            name,
            self.objects.queues.names().into_iter().map(Name::as_str),
        )
    }
}
