//! An entry for exactly one resource, which the compiler sorts before every mask.

use super::{add_commands, cards, last_file};
use crate::broker::Policy;
use crate::broker::fix::{Candidate, Edit, NoFix};
use crate::model::Decision;
use crate::source::Span;
use crate::syntax::language::Dialect;
use crate::syntax::zos::acf2::{Form, RuleEntry, Services, Who};
use crate::systems::saf::acf2::{Acf2, RuleSet, masks};
use crate::systems::saf::manager::{Ask, Manager, Purpose};

struct Target<'a> {
    policy: &'a Policy,
    acf2: &'a Acf2,
    type_code: &'a str,
    key: &'a str,
    /// `None` if no set covers the resource yet.
    set: Option<&'a RuleSet>,
}

/// `rule` is the entry that decides today.
pub(super) fn candidates(
    policy: &Policy,
    acf2: &Acf2,
    ask: &Ask<'_>,
    wanted: Decision,
    rule: Option<Span>,
) -> Result<Vec<Candidate>, NoFix> {
    let (first, after_first) = ask.resource.split_once('.').unwrap_or((ask.resource, ""));
    let selected = acf2
        .sets(ask.space, ask.purpose)
        .and_then(|sets| sets.select(ask.resource));
    let set = selected.map(|(set, _)| set);
    let rest = selected.and_then(|(set, after_key)| set.rest(ask.resource, after_key));
    let mask = rest.map_or(after_first, |rest| rest.trim_start_matches('.'));
    let key = set.and_then(|set| set.head.key.as_deref()).unwrap_or(first);
    let target = Target {
        policy,
        acf2,
        type_code: ask.space,
        key,
        set,
    };

    let (who, whom) = subject(ask, set.is_some_and(|set| set.head.roleset))?;
    let service = acf2.vocabulary().word(ask.level);
    let (permission, verb) = if wanted == Decision::Allow {
        ("ALLOW", "allow")
    } else {
        ("PREVENT", "prevent")
    };
    let need = format!("SERVICE({})", service.to_uppercase());
    let entry = format!("{mask} {whom} {need} {permission}");
    let deciding = set
        .into_iter()
        .flat_map(RuleSet::entries)
        .find(|entry| Some(entry.span) == rule);
    let adding = Candidate {
        summary: format!("{verb} {need} on {} for {whom}", ask.resource),
        edits: vec![target.add(entry.trim_start(), deciding)?],
    };
    // The compiler refuses two entries for the same requests, and a topic is best closed by
    // taking its grant away.
    let is_twin = |entry: &RuleEntry| {
        masks::subject(&entry.who) == masks::subject(&who)
            && entry.services == Some(Services::only(service))
    };
    let is_topic_grant = wanted == Decision::Deny && ask.purpose == Purpose::Topic;
    let names_it = |entry: &&RuleEntry| entry.mask().unwrap_or_default().eq_ignore_ascii_case(mask);
    let Some(old) = deciding
        .filter(names_it)
        .filter(|entry| is_twin(entry) || is_topic_grant)
    else {
        return Ok(vec![adding]);
    };
    let removing = Candidate {
        summary: format!(
            "remove the {} on {}",
            if old.allows() { "grant" } else { "denial" },
            old.mask().unwrap_or(key)
        ),
        edits: vec![target.remove(old)?],
    };
    let replacing = removing.clone().and(adding);
    Ok(if wanted == Decision::Allow {
        vec![replacing]
    } else {
        vec![removing, replacing]
    })
}

fn subject(ask: &Ask<'_>, is_role_set: bool) -> Result<(Who, String), NoFix> {
    let asker = ask.asker;
    let user = Some(&asker.user).filter(|user| !user.is_empty());
    let role = asker.groups.iter().flatten().next();
    match (is_role_set, user, asker.uid.as_ref().or(user), role) {
        (true, Some(user), ..) => Ok((Who::User(user.clone()), format!("USER({user})"))),
        (true, None, _, Some(role)) => Ok((Who::Role(role.clone()), format!("ROLE({role})"))),
        (false, _, Some(uid), _) => Ok((Who::Uid(uid.clone()), format!("UID({uid})"))),
        _ => Err(NoFix(
            "an entry needs someone to name; give `-u` or `--uid`".to_owned(),
        )),
    }
}

impl Target<'_> {
    /// Where the set's source stands. A listing only reports a set, so it is changed by commands.
    fn source(&self) -> Option<Span> {
        let (form, span) = self.set?.head.text?;
        (form != Form::Listing).then_some(span)
    }

    fn add(&self, entry: &str, deciding: Option<&RuleEntry>) -> Result<Edit, NoFix> {
        let policy = self.policy;
        if let Some(source) = self.source() {
            let entries = self
                .set
                .into_iter()
                .flat_map(RuleSet::entries)
                .map(|own| own.span);
            let first = entries.filter(|own| source.contains(*own)).min();
            let indent = first.map_or(Edit::indent_at(policy, source) + 1, |own| {
                Edit::indent_at(policy, own)
            });
            let lines = cards(indent, entry);
            // Under `$NOSORT` the place counts.
            return Ok(
                match deciding
                    .map(|own| own.span)
                    .filter(|own| source.contains(*own))
                    .or(first)
                {
                    Some(next) => Edit::insert_before(policy, next, &lines),
                    None => Edit::insert_after(policy, source, &lines),
                },
            );
        }
        let is_member = self.set.is_none() && self.acf2.last_command.is_none();
        match last_file(policy, Dialect::Acf2).filter(|_| is_member) {
            Some(file) => Ok(Edit::append(
                policy,
                file,
                &format!(
                    "$KEY({}) TYPE({})\n{}",
                    self.key,
                    self.type_code,
                    cards(1, entry)
                ),
            )),
            None => self.reckey("ADD", entry),
        }
    }

    fn remove(&self, entry: &RuleEntry) -> Result<Edit, NoFix> {
        let text = &self.policy.sources.file(entry.span.file).text;
        match self.source().filter(|source| source.contains(entry.span)) {
            Some(_) => Ok(Edit::remove(self.policy, entry.span)),
            None => self.reckey("DEL", text.get(entry.span.range()).unwrap_or_default()),
        }
    }

    fn reckey(&self, verb: &str, entry: &str) -> Result<Edit, NoFix> {
        let commands = [
            format!("SET RESOURCE({})", self.type_code),
            format!("RECKEY {} {verb}({entry})", self.key),
        ];
        add_commands(
            self.policy,
            Dialect::Acf2,
            self.acf2.last_command,
            &commands,
        )
    }
}
