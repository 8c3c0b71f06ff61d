//! Which rules are behind the `ACL Allow` records of qpidd. Only an `allow-log` rule writes one.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::Qpid;
use super::question::Question;
use crate::broker::Policy;
use crate::broker::fix::{Candidate, Edit, NoFix};
use crate::broker::log::{Lack, LoggedRequest};
use crate::broker::usage::{Agreement, Grant, Grants, Marks, Usage, why};
use crate::model::{Decision, Detail, Field, Key, Name, Pattern, Request, System, Test, Value};
use crate::source::Span;

const NOT_LOGGED: &str =
    "qpidd logs the use of a rule only if it has `allow-log` in place of `allow`";
/// The record that a rule has qpidd write. At level debug it logs every lookup too.
const LOGGED: &str = "ACL Allow";
const CONNECTION: &str = "qpidd logs no connection that it admits";

struct Allowing<'a> {
    rule: Span,
    /// `None` for all.
    subject: Option<&'a Pattern>,
    hidden: Option<&'static str>,
}

struct Allows<'a> {
    qpid: &'a Qpid,
    policy: &'a Policy,
    /// In the order of their places.
    all: Vec<Allowing<'a>>,
    seen: HashSet<Name>,
}

impl Usage for Qpid {
    fn grants<'a>(&'a self, policy: &'a Policy) -> Result<Box<dyn Grants + 'a>, NoFix> {
        let subject = |tests: &'a [Test]| {
            let mut tests = tests.iter();
            tests.find_map(|(field, pattern)| (*field == Field::User).then_some(pattern))
        };
        let rows =
            (self.rules.rows()).map(|it| (it.origin, subject(&it.tests), it.value.permission));
        let mode = (self.rules.mode.origin, None, self.rules.mode.permission);
        let ordinary = rows.chain([mode]).filter(|(.., it)| it.allows);
        let ordinary =
            ordinary.map(|(rule, who, it)| (rule, who, (!it.logs).then_some(NOT_LOGGED)));
        let admitting = (self.connections.rows())
            .filter(|row| row.allows())
            .map(|it| (it.origin, None, Some(CONNECTION)));
        let all = ordinary
            .chain(admitting)
            .filter_map(|(rule, subject, hidden)| {
                Some((
                    rule?,
                    Allowing {
                        rule: rule?,
                        subject,
                        hidden,
                    },
                ))
            });
        Ok(Box::new(Allows {
            qpid: self,
            policy,
            all: BTreeMap::from_iter(all).into_values().collect(),
            seen: HashSet::default(),
        }))
    }
}

/// A lookup whose properties may have been any, since qpidd logs them only at level debug.
struct AnyProperties<'q>(Question<'q>);

impl Key for AnyProperties<'_> {
    fn value(&self, field: Field) -> Value<'_> {
        match field {
            Field::Property(_) => Value::Unchecked,
            _ => self.0.value(field),
        }
    }

    fn groups(&self) -> &[Name] {
        self.0.groups()
    }
}

impl Allows<'_> {
    fn position(&self, rule: Option<Span>) -> Option<usize> {
        self.all.binary_search_by_key(&rule?, |it| it.rule).ok()
    }

    /// The grants that may decide a request: each rule down to the first that reads no property.
    fn deciding(&self, request: &Request) -> Vec<usize> {
        let Some(filed) = self.qpid.rules.of(request) else {
            return Vec::new();
        };
        let key = AnyProperties(Question::new(request, filed.lookup, &self.qpid.options));
        let mut grants = Vec::new();
        for row in filed.table.matching(&key) {
            grants.extend(self.position(row.origin));
            let is_sure = |(field, pattern): &Test| {
                !matches!(field, Field::Property(_)) && pattern.matches(*field, &key) == Some(true)
            };
            if row.only_if.is_none() && row.tests.iter().all(is_sure) {
                return grants;
            }
        }
        grants.extend(self.position(self.qpid.rules.mode.origin));
        grants
    }

    fn of_user(&self, user: Option<&str>) -> impl Iterator<Item = usize> {
        let is_held = move |it: &Allowing<'_>| match it.subject.zip(user) {
            Some((subject, user)) => {
                subject.matches(Field::User, &[(Field::User, Value::Text(user))]) != Some(false)
            }
            None => true,
        };
        (0..)
            .zip(&self.all)
            .filter_map(move |(at, it)| is_held(it).then_some(at))
    }
}

impl Grants for Allows<'_> {
    fn list(&self) -> Vec<Grant> {
        let grant = |it: &Allowing<'_>| {
            // `acl PERMISSION WHO ACTION [OBJECT PROPERTIES]`
            let text = self.policy.sources.quote(it.rule);
            let mut words = text.splitn(5, ' ').skip(2).map(str::to_owned);
            let mut next = || words.next().unwrap_or_else(|| "all".to_owned());
            Grant {
                holder: next(),
                authority: next(),
                object: next(),
                rule: it.rule,
            }
        };
        self.all.iter().map(grant).collect()
    }

    fn evidence(&self) -> &'static str {
        "a log of qpidd with `ACL Allow` records, which it writes at level info for `allow-log` rules"
    }

    fn mark_blind_spots(&mut self, marks: &mut Marks) {
        for (grant, it) in self.all.iter().enumerate() {
            it.hidden.into_iter().for_each(|why| marks.hide(grant, why));
        }
    }

    fn credit(&mut self, used: &LoggedRequest, marks: &mut Marks) -> Agreement {
        let is_blank = [Lack::USER, Lack::ACTION, Lack::TYPE, Lack::NAME].map(|it| used.lacks(it));
        let user = Some(used.request.user.as_str()).filter(|user| !user.is_empty());
        let (Ok(request), false) = (self.qpid.normalize(&used.request), is_blank.contains(&true))
        else {
            self.leave_open(user, why::VAGUE, marks);
            return Agreement::Allowed;
        };
        if self.seen.insert(request.user.clone()) {
            self.of_user(user).for_each(|grant| marks.see_holder(grant));
        }
        let mut deciding = self.deciding(&request);
        let outcome = self.policy.decide_as_read(&request, Detail::Verdict).ok();
        let is_allowed = outcome
            .as_ref()
            .is_some_and(|it| it.decision == Decision::Allow);
        if is_allowed && !request.props.is_empty() {
            let rule = self.position(outcome.and_then(|it| it.rule));
            deciding.retain(|grant| Some(*grant) == rule);
        }
        if used.id == LOGGED {
            let logs = |grant: &usize| self.all.get(*grant).is_some_and(|it| it.hidden.is_none());
            deciding.retain(logs);
        }
        match deciding.as_slice() {
            // The files would have logged nothing, so they are not those in force.
            [] if is_allowed && used.id == LOGGED => self.leave_open(user, why::UNSETTLED, marks),
            [] if is_allowed => {}
            [] => {
                self.leave_open(user, why::DENIED, marks);
                return Agreement::Denied;
            }
            [only] if used.decision.is_some() => marks.credit(*only),
            several => (several.iter()).for_each(|grant| marks.leave_open(*grant, why::VAGUE)),
        }
        Agreement::Allowed
    }

    fn leave_open(&mut self, user: Option<&str>, why: &'static str, marks: &mut Marks) {
        self.of_user(user)
            .for_each(|grant| marks.leave_open(grant, why));
    }

    fn without(&self, grants: &[usize]) -> Result<Candidate, NoFix> {
        let rules = grants.iter().filter_map(|at| Some(self.all.get(*at)?.rule));
        let clause = |rule| format!("remove the rule at {}", self.policy.sources.place(rule));
        let candidate = Candidate {
            clauses: rules.clone().map(clause).collect(),
            edits: Some(rules.map(|rule| Edit::remove(self.policy, rule)).collect()),
            ..Candidate::default()
        };
        Ok(candidate.activated_by(self.qpid.refresh_advice().to_owned()))
    }
}
