//! Changes to a security manager's rules, for each resource that MQ asks it about.

mod acf2;
mod racf;
#[cfg(test)]
mod tests;

use crate::broker::fix::{Candidate, Edit, Fixes, Goal, NoFix};
use crate::broker::{Policy, Reading};
use crate::model::{Decision, Name, Run};
use crate::source::{FileId, Span};
use crate::syntax::language::Dialect;
use crate::systems::objects::topic_object;
use crate::systems::objects::topics::{ROOT, before_wildcard};
use crate::systems::saf::acf2::Acf2;
use crate::systems::saf::checks::{Check, Tail};
use crate::systems::saf::manager::{Answer, Ask};
use crate::systems::saf::racf::Racf;
use crate::systems::saf::{RESOURCE, Zos, is_plain_operand, resource_name};

/// The last column that every reader of a card sees.
const CARD_WIDTH: usize = 71;

struct Fixer<'a> {
    zos: &'a Zos,
    goal: &'a Goal<'a>,
}

impl Fixes for Zos {
    fn candidates(&self, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix> {
        candidates(self, goal)
    }
}

fn candidates(zos: &Zos, goal: &Goal<'_>) -> Result<Vec<Candidate>, NoFix> {
    let fixer = Fixer { zos, goal };
    let request = goal.request;
    if request.object_type == RESOURCE {
        return fixer.change(&zos.resource_ask(request));
    }
    let mut checks = zos.checks_made(request);
    let mut parts = Vec::new();
    if goal.wanted == Decision::Allow {
        let on_topics: Vec<_> = checks
            .extract_if(.., |(check, _)| check.tail == Tail::TopicObject)
            .collect();
        let is_granted = on_topics
            .iter()
            .any(|(check, name)| fixer.passes(check, name));
        if let Some((check, _)) = on_topics.first().filter(|_| !is_granted) {
            checks.push((*check, fixer.topic_object(&mut parts)?));
        }
        checks.retain(|(check, name)| !fixer.passes(check, name));
    } else {
        let run = Run::quiet();
        let first = checks.first().map(|(check, _)| *check);
        if first.is_some_and(|check| check.switch.is_for_api())
            && zos.site.is_batch()
            && zos.bypass(request, &run).is_some()
        {
            return Err(NoFix(
                "RESLEVEL exempts this user from all API checks; take that access away first"
                    .to_owned(),
            ));
        }
        // One check that fails is enough, but a topic walk must fail at every object.
        checks.retain(|(check, name)| Some(*check) == first && fixer.passes(check, name));
    }
    if checks.is_empty() {
        return Err(NoFix(
            "no check of the security manager decides this, so no rule would help".to_owned(),
        ));
    }
    for (check, name) in &checks {
        let (resource, _) = fixer.deciding(check, name);
        parts.push(fixer.change(&zos.ask_for(check, request, &resource))?);
    }
    let pick = |nth: usize| {
        let chosen = parts
            .iter()
            .filter_map(|ways| ways.get(nth).or(ways.last()));
        chosen.cloned().reduce(Candidate::and)
    };
    Ok((0..parts.iter().map(Vec::len).max().unwrap_or(0))
        .filter_map(pick)
        .collect())
}

impl Fixer<'_> {
    fn answer(&self, ask: &Ask<'_>) -> Answer {
        self.zos.manager().check(ask, &mut Run::quiet())
    }

    /// The resource that has the last word: in a queue sharing group, the first that is covered.
    fn deciding(&self, check: &Check, name: &str) -> (Name, bool) {
        let answers = self.zos.qualifiers().iter().map(|qualifier| {
            let resource = resource_name(qualifier, check, name);
            let answer = self.answer(&self.zos.ask_for(check, self.goal.request, &resource));
            (resource, answer)
        });
        let best = answers.min_by_key(|(_, answer)| !(answer.found || answer.verdict.allow));
        best.map(|(resource, answer)| (resource, answer.verdict.allow))
            .unwrap_or_default()
    }

    fn passes(&self, check: &Check, name: &str) -> bool {
        self.deciding(check, name).1
    }

    fn topic_object(&self, parts: &mut Vec<Vec<Candidate>>) -> Result<Name, NoFix> {
        let (zos, policy) = (self.zos, self.goal.policy);
        let whole = zos.topic_string(self.goal.request);
        let string = match self.goal.request.action.as_str() {
            "sub" | "resume" => before_wildcard(&whole),
            _ => &whole,
        };
        let object = topic_object::at(string, zos.tree(), &zos.objects)?;
        if let Some(definition) = object.definition {
            let by_hand = || {
                NoFix(format!(
                    "a topic object is needed, and no MQSC file was given to take `{definition}`"
                ))
            };
            let file = last_file(policy, Dialect::Mqsc).ok_or_else(by_hand)?;
            parts.push(vec![Candidate {
                summary: format!("define a topic object for `{string}`"),
                edits: vec![Edit::append(policy, file, &definition)],
            }]);
        }
        Ok(object.name.into())
    }

    /// The ways to turn one answer, the likeliest first.
    fn change(&self, ask: &Ask<'_>) -> Result<Vec<Candidate>, NoFix> {
        let Goal {
            policy,
            wanted,
            request,
            ..
        } = *self.goal;
        let ids_are_plain = request
            .ids()
            .all(|id| is_plain_operand(&id.replace(' ', "")));
        if !(ids_are_plain && is_plain_operand(ask.resource) && is_plain_operand(ask.space)) {
            return Err(NoFix(
                "a name holds a character that no rule can carry".to_owned(),
            ));
        }
        let rest = ask.resource.split_once('.').map_or("", |(_, rest)| rest);
        let turns_checks_off = rest == "RESLEVEL"
            || (rest.starts_with("NO.")
                && (rest.ends_with(".CHECKS") || rest.ends_with(".SECURITY")));
        if turns_checks_off || (wanted == Decision::Allow && rest.ends_with(ROOT)) {
            return Err(NoFix(format!(
                "a rule for {} can open far more than this",
                ask.resource
            )));
        }
        match (self.zos.under::<Acf2>(), self.zos.under::<Racf>()) {
            (Some(acf2), _) => {
                acf2::candidates(policy, acf2, ask, wanted, self.answer(ask).verdict.rule)
            }
            (_, Some(racf)) => racf::candidates(policy, racf, ask, wanted),
            (None, None) => Ok(Vec::new()),
        }
    }
}

fn last_file(policy: &Policy, dialect: Dialect) -> Option<FileId> {
    let files = (0..).map(FileId).zip(&policy.files);
    let own = files.filter(|(_, file)| !file.what_if && file.reading == Reading::As(dialect));
    own.last().map(|(id, _)| id)
}

/// Adds commands to the last file of rules: after its last one, which keeps them within a job's data.
fn add_commands(
    policy: &Policy,
    dialect: Dialect,
    last: Option<Span>,
    commands: &[String],
) -> Result<Edit, NoFix> {
    let by_hand = || {
        NoFix(format!(
            "no file can take a command; what is likely to do it is `{}`",
            commands.join("` and `")
        ))
    };
    let file = last_file(policy, dialect).ok_or_else(by_hand)?;
    let cards = |indent| {
        commands
            .iter()
            .map(|own| cards(indent, own))
            .collect::<Vec<_>>()
            .join("\n")
    };
    Ok(match last.filter(|last| last.file == file) {
        Some(last) => Edit::insert_after(policy, last, &cards(Edit::indent_at(policy, last))),
        None => Edit::append(policy, file, &cards(0)),
    })
}

/// A statement on as many lines as it needs. Both managers continue a line with a dash.
fn cards(indent: usize, statement: &str) -> String {
    let mut lines = vec![" ".repeat(indent)];
    // A blank in a UID is a part of it.
    let (mut seen, mut in_uid) = (String::new(), false);
    let operands = statement.split_inclusive(|c| {
        seen.push(c);
        in_uid = seen.ends_with("UID(") || (in_uid && c != ')');
        c == ' ' && !in_uid
    });
    for operand in operands {
        match lines.last_mut() {
            Some(line) if line.len() + operand.len() < CARD_WIDTH || line.trim().is_empty() => {
                *line += operand
            }
            _ => lines.push(format!("{:indent$}  {operand}", "")),
        }
    }
    lines.join("-\n")
}
