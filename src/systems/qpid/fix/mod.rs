//! A rule for exactly this request, above the one that decides it today.

mod changes;
mod spelling;
#[cfg(test)]
mod tests;

use super::connections::{HostRule, Hosts, admits};
use super::question::Question;
use super::quotas::Quotas;
use super::rules::Filed;
use super::{Qpid, decide, lookup};
use crate::broker::fix::{Candidate, Edit, Fixes, Goal, Manner, NoFix};
use crate::model::{Decision, Field, Pattern, Row, Run, System};
use crate::source::{FileId, Span, substring};
use crate::syntax::text::before_any;

impl Fixes for Qpid {
    fn candidates(&self, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix> {
        // No broker would load a file with `preconnection` rules.
        let is_loadable = self.connections.socket.rows().is_empty();
        let reloaded = |candidate: Candidate| match is_loadable {
            true => candidate.activated_by(self.refresh_advice().to_owned()),
            false => candidate,
        };
        Ok(self.changes(goal)?.into_iter().map(reloaded).collect())
    }
}

impl Qpid {
    fn changes(&self, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix> {
        if lookup::is_preconnection(goal.request) {
            return self.socket_rule(goal);
        }
        let user = goal.request.user.as_str();
        if goal.wanted == Decision::Allow && before_any(user, &['@']) == "anonymous" {
            return Err(NoFix(format!(
                "any client can connect as {user}, with no password; have this one log in, and ask about that id"
            )));
        }
        let customary = (goal.manner == Manner::ByHabit).then(|| self.customary_group(user));
        let fixer = Fixer {
            qpid: self,
            goal,
            subject: match customary.flatten() {
                Some(group) => group,
                None => spelling::subject(&self.groups, goal.request)?,
            },
            allows: goal.wanted == Decision::Allow,
        };
        let filed = self.rules.of(goal.request);
        let by_rules = match filed {
            Some(filed) => fixer.ordinary(filed),
            None => fixer.connection(),
        };
        let Some(quota) = decide::quotas_for(self, filed).and_then(|all| fixer.quota(all)) else {
            return by_rules;
        };
        if decide::by_rules(self, filed, goal.request, &mut Run::quiet()).allow {
            return Ok(vec![quota]);
        }
        let with_quota = |candidate: Candidate| candidate.and(quota.clone());
        Ok(by_rules?.into_iter().map(with_quota).collect())
    }

    /// The question is about an address, so the rule is one for everybody there.
    fn socket_rule(&self, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix> {
        let (true, Some(host)) = (self.connections.is_phased, goal.request.host) else {
            let why = "a `preconnection` rule needs `--host` and `--connection-model phased`";
            return Err(NoFix(why.to_owned()));
        };
        let fixer = Fixer {
            qpid: self,
            goal,
            subject: "all",
            allows: goal.wanted == Decision::Allow,
        };
        let rule = fixer.rule(&format!("create preconnection host={host}"));
        let above = goal.outcome.rule.or(self.rules.mode.origin);
        Ok(Vec::from_iter(fixer.addition(above, &rule)))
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

    /// Where several fixes follow each other, the earlier ones move the lines.
    fn cite(&self, rule: Span) -> String {
        let sources = &self.goal.policy.sources;
        match self.goal.manner {
            Manner::Narrowest => sources.place(rule).to_string(),
            Manner::InLanguage | Manner::ByHabit => format!("`{}`", sources.quote(rule)),
        }
    }

    /// Adds lines above `statement`, or else at the end.
    fn insertion(&self, statement: Option<Span>, lines: &str) -> Option<Edit> {
        let policy = self.goal.policy;
        let Some(statement) = statement else {
            let files = (0..).map(FileId).zip(&policy.files);
            let (last, _) = files.filter(|(_, file)| !file.what_if).last()?;
            return Some(Edit::append(policy, last, lines));
        };
        // The comment right above a rule stays with it, unless it is the head of the file.
        let file = policy.sources.file(statement.file);
        let before = substring(&file.text, ..file.lines_around(statement.range()).start);
        let upwards = before.split_inclusive('\n').rev();
        let comments = upwards.take_while(|line| line.starts_with('#'));
        let anchor = match before.len() - comments.map(str::len).sum::<usize>() {
            0 => statement,
            start => Span::new(statement.file, start..start),
        };
        Some(Edit::insert_before(policy, anchor, lines))
    }

    fn addition(&self, above: Option<Span>, lines: &str) -> Option<Candidate> {
        let what = if self.allows { "an allow" } else { "a deny" };
        let mut summary = format!("add {what} rule for {}", self.subject);
        if let Some(rule) = above {
            summary += &format!(" above {}", self.cite(rule));
        }
        let edits = vec![self.insertion(above, lines)?];
        Some(Candidate::editing(summary, edits))
    }

    /// Takes out a rule, if it is about this one user: that beats a rule and its opposite.
    fn removal<T>(&self, row: &Row<T>) -> Option<Candidate> {
        let (policy, rule) = (self.goal.policy, row.origin?);
        let is_asker = (Field::User, Pattern::Exact(self.subject.into()));
        row.tests.contains(&is_asker).then(|| {
            Candidate::editing(
                format!("remove the rule at {}", self.cite(rule)),
                vec![Edit::remove(policy, rule)],
            )
        })
    }

    fn ordinary(&self, filed: &Filed) -> Result<Vec<Candidate>, NoFix> {
        let qpid = self.qpid;
        let question = Question::new(self.goal.request, filed.lookup, &qpid.options);
        let first = filed.table.matching(&question).next();
        let above = first.map_or(qpid.rules.mode.origin, |row| row.origin);
        let rule = self.rule(&spelling::target(&question, first)?);
        if filed.lookup.action == "publish" && !qpid.rules.checks_publishing {
            return Ok(Vec::from_iter(self.first_publish_rule(above, rule)));
        }
        let mut candidates = Vec::from_iter(first.and_then(|row| self.removal(row)));
        if let Some(row) = first.filter(|row| self.allows && row.allows()) {
            let limits = spelling::widened_limits(&question, row);
            candidates.extend(self.addition(above, &format!("{rule}{limits}")));
        }
        candidates.extend(self.addition(above, &rule));
        Ok(candidates)
    }

    /// It switches the checks on for everybody, so what passed unchecked has to be allowed outright.
    fn first_publish_rule(&self, above: Option<Span>, mut lines: String) -> Option<Candidate> {
        let mode = self.qpid.rules.mode.permission;
        if mode.allows {
            return self.addition(above, &lines);
        }
        // In AMQP 1.0, what is sent straight to a queue meets the mode already.
        if self.qpid.options.is_amqp_1_0 {
            lines += &format!("\nacl {mode} all publish exchange name=amq.default");
        }
        lines += "\nacl allow all publish exchange";
        let mut candidate = self.addition(above, &lines)?;
        let keeping = "keep other publishers going, since it switches publish checks on";
        candidate.clauses.push(keeping.to_owned());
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
        let (early, late) = match connections.is_phased {
            true => (&connections.socket, &connections.in_order),
            false => (&connections.for_all, &connections.for_users),
        };
        let first = late.matching(request).next();
        let deciding = first.or(connections.defaults.rows().first());
        let above = deciding.map_or(self.qpid.rules.mode.origin, |row| row.origin);
        let addition = self.addition(above, &rule);
        // The first phase can only refuse, so its allow is in nobody's way.
        if let Some(row) = early.matching(request).next()
            && let Some(rule) = row.origin
            && (row.allows() != self.allows && (self.allows || !connections.is_phased))
        {
            let removal = self.removal_for_all(row, rule)?;
            return Ok(vec![match addition {
                Some(denial) if admits(first) => removal.and(denial),
                _ => removal,
            }]);
        }
        let removal = first.and_then(|row| self.removal(row));
        Ok(removal.into_iter().chain(addition).collect())
    }

    /// No rule for a user can overrule one for `all`. An allow can go if the default stands in for it.
    fn removal_for_all(&self, row: &Row<HostRule>, rule: Span) -> Result<Candidate, NoFix> {
        let place = self.goal.policy.sources.place(rule);
        if self.allows {
            let scope = match row.value.hosts {
                Hosts::All => "every address that no other rule names",
                _ => "this address",
            };
            return Err(NoFix(format!(
                "{place} refuses {scope} before any user's rule is read, and an exception would \
                 be one for everybody there; have the client connect from an address that is let in, \
                 or open this one to all with a rule above that one"
            )));
        }
        let defaults = self.qpid.connections.defaults.rows();
        if defaults.iter().any(|default| !default.allows()) {
            return Err(NoFix(format!(
                "{place} admits everybody from there before any user's rule is read; give it to \
                 a group of the users who need it, whom the file does not name"
            )));
        }
        Ok(Candidate::editing(
            format!("remove {place}, which is read before any rule for a user"),
            vec![Edit::remove(self.goal.policy, rule)],
        ))
    }

    /// A quota for a user who has none, as small as any that the file gives.
    fn quota(&self, quotas: &Quotas) -> Option<Candidate> {
        if !self.allows || quotas.of(self.goal.request)?.amount > 0 {
            return None;
        }
        let named = quotas.named.rows().iter().map(|row| row.value);
        let amounts = named.chain(quotas.for_all).map(|given| given.amount);
        let amount = amounts.filter(|amount| *amount > 0).min().unwrap_or(1);
        let (subject, kind) = (self.subject, quotas.kind);
        Some(Candidate::editing(
            format!("set the quota of {kind} for {subject} to {amount}"),
            vec![self.insertion(None, &format!("quota {kind} {amount} {subject}"))?],
        ))
    }
}
