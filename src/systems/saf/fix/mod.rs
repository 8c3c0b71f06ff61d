//! Changes to a security manager's rules, for each resource that MQ asks it about.

mod changes;
#[cfg(test)]
mod tests;

use super::Zos;
use super::cards::last_file;
use super::checks::{Check, Tail, resource_name};
use super::classes::Protects;
use super::manager::{Answer, Ask};
use super::names::{has_plain_ids, is_plain_operand, split_first, upper};
use super::request::RESOURCE;
use crate::broker::fix::{Candidate, Edit, Fixes, Goal, NoFix};
use crate::model::{Decision, Name, Run};
use crate::syntax::language::Dialect;
use crate::systems::objects::topic::ROOT;
use crate::systems::objects::topic_object;

struct Fixer<'a> {
    zos: &'a Zos,
    goal: &'a Goal<'a>,
}

impl Fixes for Zos {
    fn candidates(&self, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix> {
        let fixer = Fixer { zos: self, goal };
        let request = goal.request;
        if request.object_type == RESOURCE {
            return fixer.change(&self.resource_ask(request));
        }
        let mut checks = self.checks_made(request);
        let mut parts = Vec::new();
        if goal.wanted == Decision::Allow {
            let is_on_topic = |(check, _): &mut (Check, _)| check.tail == Tail::TopicObject;
            let on_topics: Vec<_> = checks.extract_if(.., is_on_topic).collect();
            if let Some((check, _)) = on_topics.first()
                && !on_topics.iter().any(|question| fixer.passes(question))
            {
                checks.push((*check, fixer.topic_object(&mut parts)?));
            }
            checks.retain(|question| !fixer.passes(question));
        } else {
            let first = checks.first().map(|(check, _)| *check);
            if first.is_some_and(|check| self.may_exempt(&check))
                && self.bypass(request, &Run::quiet()).is_some()
            {
                let why =
                    "RESLEVEL exempts this user from all API checks; take that access away first";
                return Err(NoFix(why.to_owned()));
            }
            // One check that fails is enough, but a topic walk must fail at every object.
            checks.retain(|question| Some(question.0) == first && fixer.passes(question));
        }
        if checks.is_empty() {
            let why = "no check of the security manager decides this, so no rule would help";
            return Err(NoFix(why.to_owned()));
        }
        for (check, name) in &checks {
            if let Some((resource, _)) = fixer.deciding(check, name) {
                parts.push(fixer.change(&self.ask_for(check, request, &resource))?);
            }
        }
        let pick = |nth: usize| {
            let ways = parts.iter();
            let chosen = ways.filter_map(|ways| ways.get(nth).or(ways.last()));
            chosen.cloned().reduce(Candidate::and)
        };
        let most_ways = parts.iter().map(Vec::len).fold(0, usize::max);
        Ok((0..most_ways).filter_map(pick).collect())
    }
}

impl Fixer<'_> {
    /// The resource that has the last word: in a queue sharing group, the first that is covered.
    fn deciding(&self, check: &Check, name: &str) -> Option<(Name, Answer)> {
        let answers = self.zos.qualifiers().iter().map(|qualifier| {
            let resource = resource_name(qualifier, check, name);
            let ask = self.zos.ask_for(check, self.goal.request, &resource);
            let answer = self.zos.manager.check(&ask, &mut Run::quiet());
            (resource, answer)
        });
        answers.min_by_key(|(_, answer)| !(answer.found || answer.verdict.allow))
    }

    fn passes(&self, (check, name): &(Check, Name)) -> bool {
        matches!(self.deciding(check, name), Some((_, answer)) if answer.verdict.allow)
    }

    fn topic_object(&self, parts: &mut Vec<Vec<Candidate>>) -> Result<Name, NoFix> {
        let (zos, policy) = (self.zos, self.goal.policy);
        let no_walk = || NoFix("no topic object bears on this".to_owned());
        let string = &zos.walk_start(self.goal.request).ok_or_else(no_walk)?;
        let object = topic_object::at(string, zos.tree(), &zos.objects, &|_| false)?;
        if let Some(definition) = object.definition {
            let append = |file| vec![Edit::append(policy, file, &definition)];
            parts.push(vec![Candidate {
                clauses: vec![format!("define a topic object for `{string}`")],
                edits: last_file(policy, Dialect::Mqsc).map(append),
                commands: vec![(Dialect::Mqsc, definition)],
                activation: Vec::new(),
            }]);
        }
        Ok(object.name.into())
    }

    /// The ways to turn one answer, the likeliest first.
    fn change(&self, ask: &Ask<'_>) -> Result<Vec<Candidate>, NoFix> {
        let manager = &self.zos.manager;
        let resource = match manager.folds(ask.space) {
            true => upper(ask.resource),
            false => ask.resource.into(),
        };
        let ask = &Ask {
            resource: &resource,
            ..*ask
        };
        let ids_are_plain = has_plain_ids(self.goal.request);
        if !(ids_are_plain && is_plain_operand(ask.resource) && is_plain_operand(ask.space)) {
            let why = "a name holds a character that no rule can carry";
            return Err(NoFix(why.to_owned()));
        }
        let (_, rest) = split_first(ask.resource);
        let turns_checks_off = rest == "RESLEVEL"
            || (rest.starts_with("NO.")
                && (rest.ends_with(".CHECKS") || rest.ends_with(".SECURITY")));
        if turns_checks_off || (self.goal.wanted == Decision::Allow && rest.ends_with(ROOT)) {
            let why = format!("a rule for {} can open far more than this", ask.resource);
            return Err(NoFix(why));
        }
        if self.goal.wanted == Decision::Allow && rest == "ALTERNATE.USER.-BLANK-" {
            let why = "the alternate user id is blank, so it would be checked as nobody; have the program fill in AlternateUserId, or the sender the message's UserIdentifier";
            return Err(NoFix(why.to_owned()));
        }
        let mut changes = manager.changes(ask, self.goal)?;
        for change in &mut changes {
            change.activation.extend(self.refresh(ask).map(Into::into));
        }
        Ok(changes)
    }

    /// MQ remembers what it was told about each class but those of connections and commands.
    fn refresh(&self, ask: &Ask<'_>) -> Option<String> {
        let zos = self.zos;
        let mut cached = (Protects::ALL.into_iter())
            .filter(|what| !matches!(what, Protects::Connections | Protects::Commands));
        let mut classes = cached.clone().filter(|what| zos.space(*what) == ask.space);
        let class = match (classes.next(), classes.next()) {
            (Some(only), None) => zos.site.class(only).0,
            (Some(_), Some(_)) => "*",
            // A `resource` request may name a class of the other letter case.
            (None, _) => cached.find_map(|what| {
                let mut both = [false, true].map(|mixed| what.class(mixed).0).into_iter();
                both.find(|class| zos.manager.space(class) == ask.space)
            })?,
        };
        let place = match zos.site.group.as_deref() == Some(split_first(ask.resource).0) {
            true => "each queue manager of the group",
            false => "the queue manager",
        };
        Some(format!("`REFRESH SECURITY({class})` on {place}"))
    }
}
