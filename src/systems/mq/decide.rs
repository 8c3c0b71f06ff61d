//! Puts the checks of a request about an object to the authority records.

use super::Mq;
use crate::model::{Name, Request, Run, Verdict};
use crate::source::closest;
use crate::systems::oam::accounts::Asker;
use crate::systems::oam::records::Shelf;
use crate::systems::objects::resolve::{Check, Landing, Operation, Resolution, resolve};
use crate::systems::objects::topics::Walk;
use crate::systems::objects::{Authorities, Inhibited, ObjectType};

pub(super) enum Fact<'a> {
    /// Nobody gave the groups of the id that a channel runs as.
    TakenAsUnprivileged(&'a str),
    /// The request names another queue manager than the files do.
    OtherQueueManager {
        of_files: &'a str,
        asked: &'a str,
    },
    /// The files define other queues but not this one, whose name may be a slip for `near`.
    UndefinedQueue {
        name: &'a str,
        near: Option<&'a str>,
    },
    AliasForQueue {
        alias: &'a str,
        target: &'a str,
    },
    AliasForTopic {
        alias: &'a str,
        target: &'a str,
    },
    /// The authority is held on the queue, and has been checked on the queue manager.
    Context {
        authority: Authorities,
        is_held: bool,
    },
    /// `crt` is not held for the type, and has been checked on the queue manager.
    CreateAnything {
        object_type: ObjectType,
        is_held: bool,
    },
}

impl Mq {
    pub fn resolve<'a>(&'a self, operation: Operation<'a>, run: &mut Run<'_>) -> Resolution<'a> {
        resolve(&self.objects, &self.routing, operation, run)
    }

    /// Decides a request about an object for `asker`, who need not be the request's own user.
    pub fn decide_as(&self, asker: &Asker, request: &Request, run: &mut Run<'_>) -> Verdict {
        let Some(operation) = Operation::of(request) else {
            return Verdict::default();
        };
        if operation.authority == Authorities::CRT {
            return self.create(asker, operation.object_type, run);
        }
        self.tell_about_name(operation, run);
        let Resolution {
            checks,
            landing,
            inhibition,
        } = self.resolve(operation, run);
        if let Landing::Base(target) = landing {
            run.tell(Fact::AliasForQueue {
                alias: operation.name,
                target,
            });
        }
        // A denial names the check that failed, and an allow the first.
        let mut answers = checks
            .iter()
            .map(|check| self.answer(asker, operation, check, run));
        let verdict = match answers.next() {
            Some(first) if first.allow => answers.find(|answer| !answer.allow).unwrap_or(first),
            first => first.unwrap_or(Verdict::new(true, None)),
        };
        let Some(inhibition) = inhibition else {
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
        let Operation {
            authority,
            name: alias,
            ..
        } = operation;
        match check {
            Check::Object(object_type, name) => {
                self.oam
                    .authorize(asker, *object_type, name, authority, run)
            }
            Check::Context => {
                let verdict = self
                    .oam
                    .authorize(asker, ObjectType::Qmgr, "", authority, run);
                run.tell(Fact::Context {
                    authority,
                    is_held: verdict.allow,
                });
                verdict
            }
            Check::Topic(walk) => self.oam.walk_topics(asker, *walk, run),
            Check::AliasTopic(target) => {
                run.tell(Fact::AliasForTopic { alias, target });
                self.oam.walk_topics(asker, Walk::publishing(target), run)
            }
            Check::UnknownAliasTopic(target, doubt) => {
                run.tell(Fact::AliasForTopic {
                    alias,
                    target: &target.text,
                });
                Verdict::new(run.suppose(doubt), None)
            }
        }
    }

    /// `crt` is held for a whole type, or for all types through the queue manager's class.
    fn create(&self, asker: &Asker, object_type: ObjectType, run: &mut Run<'_>) -> Verdict {
        let verdict = self
            .oam
            .authorize(asker, object_type, "", Authorities::CRT, run);
        let shelf = Shelf::class(ObjectType::Qmgr);
        let is_offered = !self.oam.records.open(shelf).is_empty()
            || self
                .oam
                .records
                .rows(shelf)
                .iter()
                .any(|row| row.value.may_grant(Authorities::CRT));
        if verdict.allow || object_type == ObjectType::Qmgr || !is_offered {
            return verdict;
        }
        let for_all = self
            .oam
            .authorize(asker, ObjectType::Qmgr, "", Authorities::CRT, run);
        run.tell(Fact::CreateAnything {
            object_type,
            is_held: for_all.allow,
        });
        for_all
    }

    /// Tells of a name that the files do not lead one to expect.
    fn tell_about_name(&self, operation: Operation<'_>, run: &mut Run<'_>) {
        let (name, queues) = (operation.name, &self.objects.queues);
        let is_expected = || {
            name.starts_with("SYSTEM.")
                || name.starts_with("AMQ.")
                || self.routing.remote_cluster_queues.contains(name)
                || queues.may_exist(name)
                || queues
                    .unnamed()
                    .iter()
                    .any(|unnamed| unnamed.name.hole.could_be(name))
        };
        match (operation.object_type, self.qmgr_name()) {
            (ObjectType::Qmgr, Some(of_files)) if !name.is_empty() && name != of_files => {
                run.tell(Fact::OtherQueueManager {
                    of_files,
                    asked: name,
                });
            }
            (ObjectType::Queue, _)
                if run.is_tracing()
                    && operation.at_qmgr.is_none()
                    && queues.defines_any()
                    && !is_expected() =>
            {
                let near = closest(name, queues.names().into_iter().map(Name::as_str));
                run.tell(Fact::UndefinedQueue { name, near });
            }
            _ => {}
        }
    }
}
