//! Opening a queue: which object is checked, and what else must hold.

use super::accounts::Asker;
use super::{Mq, requests, settings};
use crate::model::{Name, Request, Run, Verdict};
use crate::systems::objects::Definition;
use crate::systems::objects::{Authorities, ObjectType};

pub(crate) const CLUSTER_XMITQ: &str = "SYSTEM.CLUSTER.TRANSMIT.QUEUE";

/// The authorities that are needed on the queue manager as well as on the queue.
pub(crate) fn sets_context(authority: Authorities) -> bool {
    authority.any(Authorities::SETID | Authorities::SETALL)
}

/// The authorities of an open for output, which is all that a queue elsewhere can be opened for.
pub(super) fn is_for_output(authority: Authorities) -> bool {
    authority.any(ObjectType::Rqmname.authorities())
}

/// The attribute that switches this operation off for everybody, and the reason code.
pub(super) fn switch(authority: Authorities) -> Option<(&'static str, u16)> {
    match authority {
        Authorities::PUT => Some(("PUT", 2051)),
        Authorities::GET | Authorities::BROWSE => Some(("GET", 2016)),
        _ => None,
    }
}

impl Mq {
    /// `at` is another queue manager that the application names, as it does for a reply.
    pub(super) fn open_queue(
        &self,
        asker: &Asker,
        name: &str,
        at: Option<&str>,
        authority: Authorities,
        run: &mut Run<'_>,
    ) -> Verdict {
        let at = self.elsewhere(at, authority);
        let (object_type, checked) = self.checked(name, at, authority, run);
        let mut verdict = self.authorize(asker, object_type, checked, authority, run);
        if verdict.allow && sets_context(authority) {
            let on_qmgr = self.authorize(asker, ObjectType::Qmgr, "", authority, run);
            run.reason(|_| match on_qmgr.allow {
                true => format!("{authority} is held on both the queue and the queue manager"),
                false => format!(
                    "{authority} is held on the queue, but is needed on the queue manager too"
                ),
            });
            verdict = if on_qmgr.allow { verdict } else { on_qmgr };
        }
        let is_local = at.is_none() && switch(authority).is_some();
        match is_local
            .then(|| self.objects.get(ObjectType::Queue, name, run))
            .flatten()
        {
            Some(queue) => self.resolve(asker, name, queue, authority, verdict, run),
            None => verdict,
        }
    }

    fn elsewhere<'q>(&self, at: Option<&'q str>, authority: Authorities) -> Option<&'q str> {
        let is_own = |name: &str| self.name.as_deref() == Some(name);
        let leads_back = |alias: &Definition| {
            alias.noun == "QREMOTE"
                && alias.text("XMITQ").is_empty()
                && is_own(alias.text("RQMNAME"))
        };
        at.filter(|at| {
            is_for_output(authority)
                && !is_own(at)
                && !self
                    .objects
                    .known(ObjectType::Queue, at)
                    .is_some_and(leads_back)
        })
    }

    fn checked<'a>(
        &'a self,
        name: &'a str,
        at: Option<&'a str>,
        authority: Authorities,
        run: &mut Run<'_>,
    ) -> (ObjectType, &'a str) {
        match at {
            Some(qmgr) => self.route_to(qmgr, run),
            None => (ObjectType::Queue, self.checked_name(name, authority, run)),
        }
    }

    /// The object whose records decide a request about a queue, if no doubt holds.
    pub fn checked_for(&self, request: &Request, authority: Authorities) -> (ObjectType, Name) {
        let at = self.elsewhere(request.prop(requests::AT_QMGR), authority);
        let (object_type, name) = self.checked(&request.name, at, authority, &mut Run::quiet());
        (object_type, name.into())
    }

    pub(super) fn checks_cluster_xmitq(&self) -> bool {
        self.settings.get(settings::CLUSTER_CONTROL) != Some("rqmname")
    }

    /// The queue's own name, unless it is a cluster queue that only other queue managers host.
    fn checked_name<'n>(
        &self,
        name: &'n str,
        authority: Authorities,
        run: &mut Run<'_>,
    ) -> &'n str {
        let is_remote = is_for_output(authority)
            && self.checks_cluster_xmitq()
            && self.remote_cluster_queues.contains(name)
            && self.objects.get(ObjectType::Queue, name, run).is_none();
        if !is_remote {
            return name;
        }
        run.note(|_| {
            format!(
                "{name} is a cluster queue on another queue manager, so {CLUSTER_XMITQ} is checked \
                 in its place. Only ClusterQueueAccessControl=RQMName makes its own name count."
            )
        });
        CLUSTER_XMITQ
    }

    /// What is checked for a queue at `qmgr`: the transmission queue, past any queue manager alias.
    fn route_to<'a>(&'a self, qmgr: &'a str, run: &mut Run<'_>) -> (ObjectType, &'a str) {
        let mut target = qmgr;
        let mut queue = self.objects.get(ObjectType::Queue, target, run);
        if let Some(alias) = queue.filter(|own| own.noun == "QREMOTE") {
            let unknown = ["XMITQ", "RQMNAME"]
                .into_iter()
                .filter_map(|own| alias.attribute(own));
            if let Some(attribute) = unknown.into_iter().find(|own| own.unknown.is_some()) {
                run.assume(|_| format!("`{}` is the name of a transmission queue", attribute.text));
            }
            if !alias.text("XMITQ").is_empty() {
                return (ObjectType::Queue, alias.text("XMITQ"));
            }
            target = alias.text("RQMNAME");
            queue = self.objects.get(ObjectType::Queue, target, run);
        }
        if queue.is_some_and(|own| own.noun == "QLOCAL") {
            return (ObjectType::Queue, target);
        }
        let qmgr = self.objects.get(ObjectType::Qmgr, "", run);
        if let Some(default) = qmgr
            .map(|own| own.text("DEFXMITQ"))
            .filter(|own| !own.is_empty())
        {
            run.assume(|_| format!("{target} shares no cluster with this queue manager, so DEFXMITQ({default}) is used"));
            return (ObjectType::Queue, default);
        }
        run.assume(|_| {
            format!(
                "{target} is reached through a cluster: no file defines a transmission queue for it"
            )
        });
        match self.checks_cluster_xmitq() {
            true => (ObjectType::Queue, CLUSTER_XMITQ),
            false => (ObjectType::Rqmname, target),
        }
    }

    /// What the queue's definition adds to `verdict`: an alias's topic, and the switches.
    fn resolve(
        &self,
        asker: &Asker,
        name: &str,
        queue: &Definition,
        authority: Authorities,
        mut verdict: Verdict,
        run: &mut Run<'_>,
    ) -> Verdict {
        let target = queue.text("TARGET");
        let mut base = None;
        if queue.noun == "QALIAS" && !queue.has("TARGTYPE", "TOPIC", run) {
            base = self.objects.get(ObjectType::Queue, target, run);
            run.note(|_| format!("{name} is an alias: authority on its target, {target}, neither helps nor is needed."));
        } else if queue.noun == "QALIAS" && verdict.allow && authority == Authorities::PUT {
            run.note(|_| {
                format!(
                    "{name} is an alias for topic object {target}, so pub is needed there as well."
                )
            });
            let unknown = queue
                .attribute("TARGET")
                .and_then(|own| own.doubt("is a topic that may be published to"));
            let published = match unknown {
                Some(doubt) => Verdict::new(run.suppose(&doubt), None),
                None => self.walk_topics(asker, Authorities::PUB, Some(target), "", run),
            };
            verdict = if published.allow { verdict } else { published };
        }
        let Some((keyword, code)) = switch(authority) else {
            return verdict;
        };
        let mut path = [(name, queue)]
            .into_iter()
            .chain(base.map(|base| (target, base)));
        let Some((name, queue)) = path.find(|(_, own)| own.has(keyword, "DISABLED", run)) else {
            return verdict;
        };
        let rule = queue.attribute(keyword).and_then(|own| own.command);
        run.reason(|all| {
            let by = rule.map(|rule| format!(" by {}", all.place(rule))).unwrap_or_default();
            let authority = match verdict.allow {
                true => "although the authority is there",
                false => "and the authority is missing too",
            };
            format!("inhibited for everybody with {keyword}(DISABLED) on queue {name}{by} (reason {code}), {authority}")
        });
        Verdict::new(false, rule)
    }
}
