//! A rule for exactly this request, above the one that decides it today.

mod spelling;
#[cfg(test)]
mod tests;

use crate::broker::fix::{Candidate, Edit, Fixes, Goal, NoFix};
use crate::model::{Decision, Field, Pattern, Row, Test};
use crate::source::Span;
use crate::systems::qpid::{HostRule, Hosts, Qpid, is_connection};

impl Fixes for Qpid {
    fn candidates(&self, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix> {
        candidates(self, goal)
    }
}

fn candidates(qpid: &Qpid, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix> {
    let fixer = Fixer {
        qpid,
        goal,
        subject: spelling::subject(qpid, goal.request)?,
        allows: goal.wanted == Decision::Allow,
    };
    let by_rules = match is_connection(goal.request) {
        true => fixer.connection(),
        false => fixer.ordinary(),
    };
    let Some(quota) = fixer.quota() else {
        return by_rules;
    };
    let with_quota = |own: Candidate| Candidate {
        summary: format!("{}, and {}", own.summary, quota.summary),
        edits: [own.edits, quota.edits.clone()].concat(),
    };
    // The quota is what denies only once the rules allow.
    match goal
        .outcome
        .story
        .steps
        .last()
        .is_some_and(|step| step.stage == "quota")
    {
        true => Ok(vec![quota]),
        false => Ok(by_rules?.into_iter().map(with_quota).collect()),
    }
}

struct Fixer<'a> {
    qpid: &'a Qpid,
    goal: &'a Goal<'a>,
    subject: &'a str,
    allows: bool,
}

impl Fixer<'_> {
    fn rule(&self, body: &str) -> String {
        let permission = if self.allows { "allow" } else { "deny-log" };
        format!("acl {permission} {} {body}", self.subject)
    }

    /// Adds lines above `statement`, or else at the end.
    fn insertion(&self, statement: Option<Span>, lines: &str) -> Option<Edit> {
        let policy = self.goal.policy;
        let Some(statement) = statement else {
            return Some(Edit::append(policy, Edit::last_file(policy)?.0, lines));
        };
        // The comment right above a rule stays with it, unless it is the head of the file.
        let file = policy.sources.file(statement.file);
        let before = file
            .text
            .get(..file.lines_around(statement.range()).start)?;
        let comments = before
            .split_inclusive('\n')
            .rev()
            .take_while(|line| line.starts_with('#'));
        let start = before.len() - comments.map(str::len).sum::<usize>();
        let anchor = if start == 0 {
            statement
        } else {
            Span::new(statement.file, start..start)
        };
        Some(Edit::insert_before(policy, anchor, lines))
    }

    fn addition(&self, above: Option<Span>, lines: &str) -> Option<Candidate> {
        let what = if self.allows { "an allow" } else { "a deny" };
        let place = above.map(|rule| format!(" above {}", self.goal.policy.sources.place(rule)));
        Some(Candidate {
            summary: format!(
                "add {what} rule for {}{}",
                self.subject,
                place.unwrap_or_default()
            ),
            edits: vec![self.insertion(above, lines)?],
        })
    }

    /// Takes out a rule, if it is about this one user: that beats a rule and its opposite.
    fn removal(&self, tests: &[Test], rule: Option<Span>) -> Option<Candidate> {
        let own = (Field::User, Pattern::Exact(self.subject.into()));
        let rule = rule.filter(|_| tests.contains(&own))?;
        Some(Candidate {
            summary: format!(
                "remove the rule at {}",
                self.goal.policy.sources.place(rule)
            ),
            edits: vec![Edit::remove(self.goal.policy, rule)],
        })
    }

    fn ordinary(&self) -> Result<Vec<Candidate>, NoFix> {
        let (qpid, request) = (self.qpid, self.goal.request);
        let first = qpid.first_rule(request);
        let above = first.map_or(qpid.rules.mode.origin, |row| row.origin);
        let body = spelling::target(qpid, request, first)?;
        if request.action == "publish" && !qpid.rules.checks_publishing {
            return Ok(Vec::from_iter(self.first_publish_rule(above, &body)));
        }
        let limits = first.filter(|row| self.allows && row.value.permission.allows);
        let limits = limits.map(|row| spelling::widened_limits(qpid, request, row));
        let bodies = limits
            .map(|limits| format!("{body}{limits}"))
            .into_iter()
            .chain([body.clone()]);
        let additions = bodies.filter_map(|body| self.addition(above, &self.rule(&body)));
        let removal = first.and_then(|row| self.removal(&row.tests, row.origin));
        Ok(removal.into_iter().chain(additions).collect())
    }

    /// It switches the checks on for everybody, so what passed unchecked has to be allowed outright.
    fn first_publish_rule(&self, above: Option<Span>, body: &str) -> Option<Candidate> {
        let mode = self.qpid.rules.mode.permission;
        let mut lines = vec![self.rule(body)];
        if mode.allows {
            return self.addition(above, &lines.concat());
        }
        if !self
            .qpid
            .is_unchecked(&self.goal.request.asking("publish", "exchange", ""))
        {
            lines.push(format!("acl {mode} all publish exchange name=amq.default"));
        }
        lines.push("acl allow all publish exchange".to_owned());
        let mut candidate = self.addition(above, &lines.join("\n"))?;
        candidate.summary +=
            ", and keep other publishers going, since it switches publish checks on";
        Some(candidate)
    }

    fn connection(&self) -> Result<Vec<Candidate>, NoFix> {
        let (connections, request) = (&self.qpid.connections, self.goal.request);
        let host = match request.host {
            Some(host) => host.to_string(),
            None if self.allows => {
                return Err(NoFix("give `--host`, so that a rule can name it".into()));
            }
            None => "all".to_owned(),
        };
        let rule = self.rule(&format!("create connection host={host}"));
        let (early, own) = match connections.is_phased {
            true => (&connections.socket, &connections.in_order),
            false => (&connections.global, &connections.own),
        };
        let first = own.matching(request).next();
        let mode = connections.modes.rows().first();
        let above = first
            .or(mode)
            .and_then(|row| row.origin)
            .or(self.qpid.rules.mode.origin);
        let addition = self.addition(above, &rule);
        let in_the_way = early
            .matching(request)
            .next()
            .filter(|row| match self.allows {
                true => !row.value.permission.allows,
                false => row.value.permission.allows && !connections.is_phased,
            });
        if let Some(row) = in_the_way {
            let is_denied = first.is_some_and(|own| !own.value.permission.allows);
            return self.past_rule_for_all(row, addition.filter(|_| !is_denied));
        }
        let removal = first.and_then(|row| self.removal(&row.tests, row.origin));
        Ok(removal.into_iter().chain(addition).collect())
    }

    /// No rule for a user can overrule one for `all`. An allow can go if the default stands in for it.
    fn past_rule_for_all(
        &self,
        row: &Row<HostRule>,
        denial: Option<Candidate>,
    ) -> Result<Vec<Candidate>, NoFix> {
        let (policy, rule) = (self.goal.policy, row.origin.unwrap_or_default());
        let place = policy.sources.place(rule);
        if self.allows {
            let scope = match row.value.hosts {
                Hosts::All => "every address that no other rule names",
                _ => "this address",
            };
            return Err(NoFix(format!(
                "{place} refuses {scope} before any user's rule is read, and an exception would \
                 be one for everybody there"
            )));
        }
        if self
            .qpid
            .connections
            .modes
            .rows()
            .iter()
            .any(|mode| !mode.value.permission.allows)
        {
            return Err(NoFix(format!(
                "{place} admits everybody from there before any user's rule is read; give it to \
                 a group of the users who need it, whom the file does not name"
            )));
        }
        let mut candidate = Candidate {
            summary: format!("remove {place}, which is read before any rule for a user"),
            edits: vec![Edit::remove(policy, rule)],
        };
        if let Some(denial) = denial {
            candidate.summary += &format!(", and {}", denial.summary);
            candidate.edits.extend(denial.edits);
        }
        Ok(vec![candidate])
    }

    /// A quota for a user who has none, as small as any that the file gives.
    fn quota(&self) -> Option<Candidate> {
        let request = self.goal.request;
        let quotas = match (&*request.action, &*request.object_type) {
            ("create", "connection") => &self.qpid.connection_quotas,
            ("create", "queue") => &self.qpid.queue_quotas,
            _ => return None,
        };
        quotas
            .of(request)
            .filter(|own| self.allows && own.amount == 0)?;
        let given = quotas.named.rows().iter().map(|row| row.value);
        let given = given.chain(quotas.for_all.map(|all| all.amount));
        let amount = given.filter(|amount| *amount > 0).min().unwrap_or(1);
        let (subject, kind) = (self.subject, quotas.kind);
        Some(Candidate {
            summary: format!("set the quota of {kind} for {subject} to {amount}"),
            edits: vec![self.insertion(None, &format!("quota {kind} {amount} {subject}"))?],
        })
    }
}
