//! An entry for exactly one resource, which the compiler sorts before every mask.

use super::rule_set::RuleSet;
use super::{Acf2, VOCABULARY, masks};
use crate::broker::Policy;
use crate::broker::fix::{Candidate, Edit, Goal, NoFix};
use crate::model::{Decision, Run};
use crate::source::{Span, substring};
use crate::syntax::language::Dialect;
use crate::syntax::zos::acf2::{Form, RuleEntry, Services, Who};
use crate::systems::saf::cards::{add_commands, cards, last_file};
use crate::systems::saf::manager::{Ask, Purpose};
use crate::systems::saf::names::split_first;

struct Target<'a> {
    policy: &'a Policy,
    acf2: &'a Acf2,
    type_code: &'a str,
    key: &'a str,
    /// `None` if no set covers the resource yet.
    set: Option<&'a RuleSet>,
}

pub(super) fn candidates(
    acf2: &Acf2,
    ask: &Ask<'_>,
    goal: &Goal<'_>,
) -> Result<Vec<Candidate>, NoFix> {
    let (first, after_first) = split_first(ask.resource);
    let selected = acf2.select(ask);
    let set = selected.map(|(set, _)| set);
    let rest = selected.and_then(|(set, after_key)| set.rest(ask.resource, after_key));
    let mask = rest.map_or(after_first, |rest| rest.trim_start_matches('.'));
    let key = set.and_then(|set| set.head.key.as_deref()).unwrap_or(first);
    let target = Target {
        policy: goal.policy,
        acf2,
        type_code: ask.space,
        key,
        set,
    };

    let (who, whom) = subject(ask, set.is_some_and(|set| set.head.roleset))?;
    let opens = goal.wanted == Decision::Allow;
    let permission = if opens { "ALLOW" } else { "PREVENT" };
    let (verb, need) = (permission.to_lowercase(), VOCABULARY.spell(ask.level));
    let entry = format!("{mask} {whom} {need} {permission}");
    let rule = acf2.decide(ask, &mut Run::quiet()).verdict.rule;
    let deciding = target.entries().find(|entry| Some(entry.span) == rule);
    let adding = Candidate {
        summary: format!("{verb} {need} on {} for {whom}", ask.resource),
        edits: vec![target.add(entry.trim_start(), deciding)?],
    };
    // The compiler refuses two entries for the same requests, and a topic is best closed by
    // taking its grant away.
    let is_twin = |entry: &RuleEntry| {
        masks::subject(&entry.who) == masks::subject(&who)
            && entry.services == Some(Services::only(VOCABULARY.word(ask.level)))
    };
    let is_topic_grant = !opens && ask.purpose == Purpose::Topic;
    let is_in_the_way = |entry: &&RuleEntry| {
        let written = entry.mask().unwrap_or_default();
        written.eq_ignore_ascii_case(mask) && (is_twin(entry) || is_topic_grant)
    };
    let Some(old) = deciding.filter(is_in_the_way) else {
        return Ok(vec![adding]);
    };
    let effect = if old.allows() { "grant" } else { "denial" };
    let removing = Candidate {
        summary: format!("remove the {effect} on {}", old.mask().unwrap_or(key)),
        edits: vec![target.remove(old)?],
    };
    let replacing = removing.clone().and(adding);
    Ok(match opens {
        true => vec![replacing],
        false => vec![removing, replacing],
    })
}

fn subject(ask: &Ask<'_>, is_role_set: bool) -> Result<(Who, String), NoFix> {
    let uid = ask.asker.uid.as_ref().or(ask.user());
    match (is_role_set, ask.user(), ask.first_group(), uid) {
        (true, Some(user), ..) => Ok((Who::User(user.clone()), format!("USER({user})"))),
        (true, None, Some(role), _) => Ok((Who::Role(role.clone()), format!("ROLE({role})"))),
        (false, .., Some(uid)) => Ok((Who::Uid(uid.clone()), format!("UID({uid})"))),
        _ => Err(NoFix(
            "an entry needs someone to name; give `-u` or `--uid`".to_owned(),
        )),
    }
}

impl<'a> Target<'a> {
    fn entries(&self) -> impl Iterator<Item = &'a RuleEntry> {
        self.set.into_iter().flat_map(RuleSet::entries)
    }

    /// Where the set's source stands. A listing only reports a set, so it is changed by commands.
    fn source(&self) -> Option<Span> {
        let (form, span) = self.set?.head.text?;
        (form != Form::Listing).then_some(span)
    }

    fn add(&self, entry: &str, deciding: Option<&RuleEntry>) -> Result<Edit, NoFix> {
        let policy = self.policy;
        if let Some(source) = self.source() {
            let in_source = |entry: &RuleEntry| source.contains(entry.span).then_some(entry.span);
            let Some(first) = self.entries().filter_map(in_source).min() else {
                let lines = cards(Edit::indent_at(policy, source) + 1, entry);
                return Ok(Edit::insert_after(policy, source, &lines));
            };
            // Under `$NOSORT` the place counts.
            let next = deciding.and_then(in_source).unwrap_or(first);
            let lines = cards(Edit::indent_at(policy, first), entry);
            return Ok(Edit::insert_before(policy, next, &lines));
        }
        match last_file(policy, Dialect::Acf2) {
            Some(member) if self.set.is_none() && self.acf2.last_command.is_none() => {
                let (key, code) = (self.key, self.type_code);
                let set = format!("$KEY({key}) TYPE({code})\n{}", cards(1, entry));
                Ok(Edit::append(policy, member, &set))
            }
            _ => self.reckey("ADD", entry),
        }
    }

    fn remove(&self, entry: &RuleEntry) -> Result<Edit, NoFix> {
        let text = &self.policy.sources.file(entry.span.file).text;
        match self.source() {
            Some(source) if source.contains(entry.span) => {
                Ok(Edit::remove(self.policy, entry.span))
            }
            _ => self.reckey("DEL", substring(text, entry.span.range())),
        }
    }

    fn reckey(&self, verb: &str, entry: &str) -> Result<Edit, NoFix> {
        let commands = [
            format!("SET RESOURCE({})", self.type_code),
            format!("RECKEY {} {verb}({entry})", self.key),
        ];
        let last = self.acf2.last_command;
        add_commands(self.policy, Dialect::Acf2, last, &commands)
    }
}
