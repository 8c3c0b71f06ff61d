//! From a request to the security manager's answers.

use super::Zos;
use super::checks::{self, Check, Checks, QueueKind, Tail};
use super::classes::Protects;
use super::manager::{Answer, Ask, Level, Purpose};
use super::site::Naming;
use super::switches::Switch;
use crate::model::{Doubt, Name, Request, Run, Step, Verdict};
use crate::systems::objects::Definition;
use crate::systems::objects::ObjectType;
use crate::systems::objects::topics::{Operation, Walk};

/// Either of these on RESLEVEL turns off all API checks for a batch connection.
pub(super) const BYPASS_LEVELS: [Level; 2] = [Level::Alter, Level::Control];

pub(super) const RESLEVEL: Check = Check {
    protects: Protects::Administration,
    switch: Switch::Subsystem,
    stem: "",
    tail: Tail::Fixed("RESLEVEL"),
    level: Level::Alter,
    purpose: Purpose::Reslevel,
};

impl Zos {
    pub(super) fn decide_resource(&self, request: &Request, run: &mut Run<'_>) -> Verdict {
        self.ask(&self.resource_ask(request), run).verdict
    }

    pub(super) fn decide_operation(
        &self,
        object_type: ObjectType,
        request: &Request,
        run: &mut Run<'_>,
    ) -> Verdict {
        let is_queue = object_type == ObjectType::Queue;
        let queue = is_queue
            .then(|| self.objects.get(object_type, &request.name, run))
            .flatten();
        let kind = queue.map_or(QueueKind::LOCAL, |queue| QueueKind {
            noun: queue.noun,
            transmits: checks::puts(&request.action) && queue.has("USAGE", "XMITQ", run),
        });
        if is_queue && queue.is_none() && matches!(request.action.as_str(), "crt" | "chg" | "dlt") {
            run.assume(|_| format!("{} is a local queue (no file defines it)", request.name));
        }
        let checks = checks::of(object_type, &request.action, kind, self.site.connection);
        if checks.is_empty() {
            run.reason(|_| "MQ for z/OS makes no check for this".to_owned());
        }
        let mut verdict = self.pass_all(&checks, request, walk_of(request), run);
        let Some(queue) = queue.filter(|_| verdict.allow) else {
            return verdict;
        };
        if checks::puts(&request.action) && queue.has("TARGTYPE", "TOPIC", run) {
            let walk = Walk {
                operation: Operation::Publish,
                string: "",
                object: Some(queue.text("TARGET")),
            };
            let published =
                self.pass_all(&self.checks(ObjectType::Topic, "pub"), request, walk, run);
            verdict = Verdict {
                logged: verdict.logged || published.logged,
                ..published
            };
        }
        inhibition(queue, request, run).unwrap_or(verdict)
    }

    /// The checks for an object that is an ordinary one of its type.
    pub fn checks(&self, object_type: ObjectType, action: &str) -> Checks {
        checks::of(object_type, action, QueueKind::LOCAL, self.site.connection)
    }

    /// The verdict of the first check that fails, or else of the last that was made.
    fn pass_all(
        &self,
        checks: &[Check],
        request: &Request,
        walk: Walk<'_>,
        run: &mut Run<'_>,
    ) -> Verdict {
        let mut passed: Option<Verdict> = None;
        for check in checks {
            // A check that is not made says less about an allow than one that was.
            if passed.is_some()
                && let Some(off) = self.switches.off(check.switch)
            {
                let outcome = "switched off";
                run.record(|| {
                    Step::new(
                        "switch",
                        format!("{} security", check.switch.title()),
                        outcome,
                        off.origin,
                    )
                });
                continue;
            }
            let exemption = self.exemption(check, request, run);
            let mut verdict = match (check.tail, exemption) {
                (Tail::TopicObject, exemption) => self.walk(check, request, walk, exemption, run),
                (_, Some(exemption)) => exemption,
                (_, None) => self.check(check, request, name_of(check, request), run),
            };
            verdict.logged |= passed.is_some_and(|earlier| earlier.logged);
            if !verdict.allow {
                self.tell_switch_is_on(check.switch, run);
                self.tell_group_is_not_exempt(check, request, run);
                return verdict;
            }
            passed = Some(verdict);
        }
        passed.unwrap_or(Verdict::new(true, None))
    }

    /// An allow, if a switch or RESLEVEL means that the check is not made.
    fn exemption(&self, check: &Check, request: &Request, run: &mut Run<'_>) -> Option<Verdict> {
        if let Some(off) = self.switches.off(check.switch) {
            run.record(|| {
                Step::new(
                    "switch",
                    format!("{} security", off.switch.title()),
                    "switched off",
                    off.origin,
                )
            });
            run.reason(|all| format!("no check is made: {}", off.reason(all)));
            return Some(Verdict::new(true, off.origin));
        }
        if self.site.naming == Naming::Inferred {
            run.assume(|_| {
                format!(
                    "the queue manager is {}, the only one that the rules name",
                    self.site.qmgr
                )
            });
        }
        if !check.switch.is_for_api() {
            return None;
        }
        if !self.site.is_batch() {
            let region = self.site.connection;
            run.assume(|_| format!("only this id is checked; for a {region} connection, the RESLEVEL of the region's id may add a second id, or turn the check off"));
            return None;
        }
        let check = self.bypass(request, run)?;
        let verdict = self.check(&check, request, "", run);
        run.reason(|all| {
            let by = verdict.rule.map(|rule| format!(" ({})", all.place(rule))).unwrap_or_default();
            format!("no check is made: this much access to RESLEVEL{by} exempts a batch connection from all API checks")
        });
        Some(verdict)
    }

    /// The RESLEVEL check that exempts this user, if one does.
    pub fn bypass(&self, request: &Request, run: &Run<'_>) -> Option<Check> {
        let mut checks = BYPASS_LEVELS
            .into_iter()
            .map(|level| Check { level, ..RESLEVEL });
        checks.find(|check| {
            run.aside(|run| self.has_rules && self.check(check, request, "", run).allow)
        })
    }

    /// Asks under the queue manager's name and, if nothing covers that, under its group's.
    pub(super) fn check(
        &self,
        check: &Check,
        request: &Request,
        name: &str,
        run: &mut Run<'_>,
    ) -> Verdict {
        let mut verdict = Verdict::default();
        for qualifier in self.qualifiers() {
            let resource = resource_name(qualifier, check, name);
            let answer = self.ask(&self.ask_for(check, request, &resource), run);
            verdict = answer.verdict;
            if answer.found || verdict.allow {
                break;
            }
        }
        verdict
    }

    pub fn ask_for<'a>(&'a self, check: &Check, asker: &'a Request, resource: &'a str) -> Ask<'a> {
        let Check { level, purpose, .. } = *check;
        Ask {
            asker,
            space: self.space(check.protects),
            resource,
            level,
            purpose,
        }
    }

    fn ask(&self, ask: &Ask<'_>, run: &mut Run<'_>) -> Answer {
        if !self.has_rules {
            let doubt = Doubt::new(
                "the security manager's rules allow it",
                "give those rules too, with `-f`",
                None,
            );
            let verdict = Verdict::new(run.suppose(&doubt), None);
            return Answer {
                verdict,
                found: true,
            };
        }
        if ask.purpose == Purpose::Topic {
            // The queue manager's name would only widen the table, unless there are two to tell apart.
            let short = ask
                .resource
                .split_once('.')
                .filter(|_| self.site.group.is_none());
            let resource = short.map_or(ask.resource, |(_, rest)| rest);
            run.record(|| {
                Step::new(
                    "profile",
                    resource,
                    format!("needs {}", self.manager.need(ask)),
                    None,
                )
            });
            return self.manager.check(ask, run);
        }
        run.step(
            |run| self.manager.check(ask, run),
            |answer| {
                let heading = format!("Resource {} needs {}", ask.resource, self.manager.need(ask));
                let outcome = if answer.verdict.allow {
                    "grants"
                } else {
                    "no grant"
                };
                Step::new("profile", heading, outcome, answer.verdict.rule)
            },
        )
    }

    /// Such a group is privileged, so being in it is not a doubt to be raised for every denial.
    fn tell_group_is_not_exempt(&self, check: &Check, request: &Request, run: &mut Run<'_>) {
        if !(run.wants_reason()
            && check.switch.is_for_api()
            && self.site.is_batch()
            && self.manager.doubts_groups(request))
        {
            return;
        }
        let group = self.exempt_group.get_or_init(|| {
            let askers = self
                .reslevel_grants()
                .into_iter()
                .map(|guard| guard.asker());
            let mut exempt = askers.filter(|asker| self.bypass(asker, run).is_some());
            exempt.find_map(|asker| asker.groups?.pop())
        });
        if let Some(group) = group {
            run.assume(|_| {
                format!(
                    "{} is not in group {group}, which RESLEVEL exempts from this check",
                    request.who()
                )
            });
        }
    }

    fn tell_switch_is_on(&self, switch: Switch, run: &mut Run<'_>) {
        let Some(message) = self.switches.confirmation(switch) else {
            return run.assume(|_| {
                format!(
                    "{} security is switched on (no start-up message was given to show it)",
                    switch.title()
                )
            });
        };
        if let Some((profile, false)) = &message.profile {
            run.note(|all| {
                format!(
                    "The message that {profile} was \"not found\" ({}) is the healthy state, and not the cause: that profile would turn the checks off.",
                    all.place(message.span)
                )
            });
        }
    }
}

pub(crate) fn resource_name(qualifier: &str, check: &Check, name: &str) -> Name {
    let tail = match check.tail {
        Tail::Fixed(word) => word,
        Tail::Name | Tail::TopicObject => name,
    };
    [qualifier, ".", check.stem, tail].into_iter().collect()
}

pub(super) fn name_of<'r>(check: &Check, request: &'r Request) -> &'r str {
    match check.switch {
        Switch::AlternateUser => request.prop("altuser").unwrap_or_default(),
        _ => &request.name,
    }
}

fn walk_of(request: &Request) -> Walk<'_> {
    Walk {
        operation: if request.action == "pub" {
            Operation::Publish
        } else {
            Operation::Subscribe
        },
        string: &request.name,
        object: request.prop("object"),
    }
}

/// A denial, if the queue's definition stops everybody. This is how sites tell put from get.
fn inhibition(queue: &Definition, request: &Request, run: &mut Run<'_>) -> Option<Verdict> {
    let (keyword, code) = match request.action.as_str() {
        "get" | "browse" => ("GET", 2016),
        action if checks::puts(action) => ("PUT", 2051),
        _ => return None,
    };
    queue.has(keyword, "DISABLED", run).then(|| {
        run.reason(|_| {
            format!(
                "inhibited for everybody with {keyword}(DISABLED) on queue {} (reason {code})",
                request.name
            )
        });
        Verdict::new(false, queue.attribute(keyword).and_then(|own| own.command))
    })
}
