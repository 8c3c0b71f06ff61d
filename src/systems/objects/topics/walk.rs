//! Upwards from a topic string, until one topic object grants.

use std::borrow::Cow;

use super::{ADMIN, Node, ROOT, TopicTree, assumed_string, is_within};
use crate::model::{Doubt, Name, Run, Step, Verdict};
use crate::source::{Sources, Span};
use crate::systems::objects::Definition;

const STAGE: &str = "topic-walk";
/// The most levels without an object that an explanation lists.
const MOST_EMPTY_LEVELS: usize = 12;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Operation {
    Publish,
    /// Resuming a subscription too.
    Subscribe,
}

impl Operation {
    fn attribute(self) -> &'static str {
        match self {
            Self::Publish => "PUB",
            Self::Subscribe => "SUB",
        }
    }
}

/// What is asked: a topic string, a topic object, or an object and a string below it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walk<'a> {
    pub operation: Operation,
    pub string: &'a str,
    pub object: Option<&'a str>,
}

/// A rule that grants the operation on `profile`: a generic one, or the name of an object.
pub(crate) struct Grant {
    pub profile: Name,
    pub rule: Option<Span>,
}

#[derive(Default)]
struct Climb<'t> {
    granted: Option<(&'t Node, Option<Span>)>,
    /// The deepest object that has a rule for the asker which does not grant.
    refused: Option<(&'t Node, Span)>,
    tried: usize,
    logged: bool,
}

impl TopicTree {
    /// Decides a publication or a subscription, and gives the reason, the steps and the notes.
    ///
    /// `check` decides for one topic object by its name; the steps that it records are filed under
    /// that level. `elsewhere` is asked only after a denial in a tree that [`Self::assumes`], for a
    /// grant that the asker holds through a generic profile or on an object that
    /// [`Self::may_lie_anywhere`].
    pub fn walk(
        &self,
        walk: Walk<'_>,
        run: &mut Run<'_>,
        mut check: impl FnMut(&str, &mut Run<'_>) -> Verdict,
        elsewhere: impl FnOnce(&mut Run<'_>) -> Option<Grant>,
    ) -> Verdict {
        let Some(full) = self.full_string(walk, run) else {
            return self.without_string(walk, run, check);
        };
        let string = match walk.operation {
            Operation::Publish => &full,
            Operation::Subscribe => before_wildcard(&full),
        };
        // The object that a request names exists, even if no rule names it.
        let named = walk.object.filter(|name| self.node(name).is_none());
        let named = named.filter(|name| !self.objects.contains_key(*name));
        let named = named.map(|name| Self::assumed(name, assumed_string(name)));
        let heading = "Topic walk: upwards, until one topic object grants";
        let climb = run.step(
            |run| self.climb(string, named.as_ref(), run, &mut check),
            |climb| match climb.granted {
                Some((_, rule)) => Step::new(STAGE, heading, "grants", rule),
                None => Step::new(STAGE, heading, "no grant", None),
            },
        );
        if string.len() < full.len() && climb.granted.is_none() {
            run.note(|_| {
                format!(
                    "A subscription with a wildcard needs a grant at or above {}; grants on the \
                     topics below do not add up to it.",
                    place(string)
                )
            });
        }
        let mut verdict = match climb.granted {
            Some((node, rule)) => {
                self.tell_grant(walk, string, node, rule, climb.refused, run);
                Verdict::new(true, rule)
            }
            None => {
                self.tell_denial(string, &climb, run);
                let allow = self.granted_adrift(string, run, &mut check)
                    || (self.assumes && granted_elsewhere(string, run, elsewhere));
                Verdict::new(allow, climb.refused.map(|(_, rule)| rule))
            }
        };
        verdict.logged = climb.logged;
        match self.inhibition(walk.operation, string, verdict.allow, run) {
            Some(rule) => Verdict {
                allow: false,
                rule,
                ..verdict
            },
            None => verdict,
        }
    }

    /// The object's string, a `/` and the request's own. `None` if the object has no known string.
    fn full_string<'w>(&'w self, walk: Walk<'w>, run: &mut Run<'_>) -> Option<Cow<'w, str>> {
        let Some(name) = walk.object else {
            return Some(walk.string.into());
        };
        let first = match self.objects.get(name) {
            Some(_) if self.adrift.iter().any(|adrift| adrift.name == name) => return None,
            Some(object) => self.string_of(object.get(run).as_ref()?),
            None => self.assumes.then(|| assumed_string(name))?,
        };
        Some(match (first, walk.string) {
            (part, "") | ("", part) => part.into(),
            (first, second) => format!("{first}/{second}").into(),
        })
    }

    fn without_string(
        &self,
        walk: Walk<'_>,
        run: &mut Run<'_>,
        mut check: impl FnMut(&str, &mut Run<'_>) -> Verdict,
    ) -> Verdict {
        let name = walk.object.unwrap_or_default();
        let could_be = |adrift: &&super::Adrift| adrift.name == name || !adrift.is_named;
        let Some(adrift) = self.adrift.iter().find(could_be) else {
            run.reason(|_| format!("no file defines topic object {name} (reason 2085)"));
            return Verdict::default();
        };
        for object in [name, ROOT] {
            let verdict = check(object, run);
            if verdict.allow && adrift.is_named {
                run.reason(|all| {
                    format!("granted on topic object {object}{}", by(all, verdict.rule))
                });
                return verdict;
            }
        }
        let whether = format!("topic object {name} lies under one that grants this");
        let doubt = Doubt::new(whether, &adrift.remedy, adrift.span);
        Verdict::new(run.suppose(&doubt), None)
    }

    /// The node's definition in this run: `None` if it is not there, `Some(None)` if it is assumed.
    fn present(&self, node: &Node, run: &mut Run<'_>) -> Option<Option<&Definition>> {
        match self.objects.get(&node.name).map(|object| object.get(run)) {
            Some(Some(topic)) => (self.string_of(topic) == node.string).then_some(Some(topic)),
            Some(None) if node.name != ROOT => None,
            _ => Some(None),
        }
    }

    fn climb<'t>(
        &'t self,
        string: &str,
        named: Option<&'t Node>,
        run: &mut Run<'_>,
        check: &mut impl FnMut(&str, &mut Run<'_>) -> Verdict,
    ) -> Climb<'t> {
        let mut climb = Climb::default();
        for (depth, level) in self.levels(string).enumerate() {
            let tried = climb.tried;
            let named = named.filter(|node| node.string == level);
            for node in named.into_iter().chain(self.nodes_at(level)) {
                if self.present(node, run).is_none() {
                    continue;
                }
                let verdict = run.step(|run| check(&node.name, run), |own| level_step(node, own));
                climb.tried += 1;
                climb.logged |= verdict.logged;
                if verdict.allow {
                    climb.granted = Some((node, verdict.rule));
                    return climb;
                }
                climb.refused = climb.refused.or(verdict.rule.map(|rule| (node, rule)));
            }
            if climb.tried == tried && depth < MOST_EMPTY_LEVELS {
                run.record(|| Step::new(STAGE, level, "no topic object; go up", None));
            }
        }
        climb
    }

    fn granted_adrift(
        &self,
        string: &str,
        run: &mut Run<'_>,
        check: &mut impl FnMut(&str, &mut Run<'_>) -> Verdict,
    ) -> bool {
        let mut near = self
            .adrift
            .iter()
            .filter(|own| string.starts_with(&*own.prefix));
        near.any(|adrift| {
            let name = &adrift.name;
            let whether =
                format!("topic object {name} grants this and lies at or above `{string}`");
            let doubt = Doubt::new(whether, &adrift.remedy, adrift.span);
            run.suppose(&doubt) && (!adrift.is_named || check(name, run).allow)
        })
    }

    /// The statement, if there is one, that switches the operation off for everybody.
    fn inhibition(
        &self,
        operation: Operation,
        string: &str,
        authorized: bool,
        run: &mut Run<'_>,
    ) -> Option<Option<Span>> {
        let authority = match authorized {
            true => "although the authority is there",
            false => "and the authority is missing too",
        };
        if operation == Operation::Publish && self.is_system(string) && string.contains("MQ/") {
            run.reason(|_| "no application may publish below `$SYS/MQ` (reason 2598)".to_owned());
            return Some(None);
        }
        let keyword = operation.attribute();
        for node in self.path(string) {
            let Some(Some(topic)) = self.present(node, run) else {
                continue;
            };
            if topic.has(keyword, "DISABLED", run) {
                let rule = topic.attribute(keyword).and_then(|own| own.command);
                let code = match operation {
                    Operation::Publish => 2051,
                    Operation::Subscribe => 2503,
                };
                run.reason(|all| {
                    let (name, by) = (&node.name, by(all, rule));
                    format!(
                        "inhibited for everybody with {keyword}(DISABLED) on topic object \
                         {name}{by} (reason {code}), {authority}"
                    )
                });
                return Some(rule);
            }
            if topic.has(keyword, "ENABLED", run) {
                break;
            }
        }
        None
    }

    fn tell_grant(
        &self,
        walk: Walk<'_>,
        string: &str,
        node: &Node,
        rule: Option<Span>,
        refused: Option<(&Node, Span)>,
        run: &mut Run<'_>,
    ) {
        let Node { name, .. } = node;
        // Without a rule it is a privilege or a switch, which `check` has given as the reason.
        let Some(grant) = rule else { return };
        run.reason(|all| {
            let position = match node.string.as_str() {
                "" => ", the root of the topic tree,".to_owned(),
                own if own == string => String::new(),
                own => format!(", higher up at `{own}`,"),
            };
            format!("granted on topic object {name}{position}{}", by(all, rule))
        });
        if node.assumed && (walk.object != Some(name) || !walk.string.is_empty()) {
            run.assume(|_| assumption(node));
        }
        if let Some((lower, denial)) = refused {
            if lower.assumed {
                run.assume(|_| assumption(lower));
            }
            run.note(|all| {
                format!(
                    "The rule on {} ({}) has no effect here: a grant on a parent topic cannot be \
                     taken away below it.",
                    lower.name,
                    all.place(denial)
                )
            });
            run.note(|all| {
                format!(
                    "To deny this, remove the grant on {name} ({}) and grant only the topics that \
                     are needed.",
                    all.place(grant)
                )
            });
        }
    }

    fn tell_denial(&self, string: &str, climb: &Climb<'_>, run: &mut Run<'_>) {
        run.reason(|all| match climb.refused {
            Some((node, rule)) if node.name == ROOT => {
                format!("the rule on {ROOT} ({}) does not grant it", all.place(rule))
            }
            Some((node, rule)) => format!(
                "the rule on topic object {} ({}) does not grant it, and no other object at or \
                 above the topic does",
                node.name,
                all.place(rule)
            ),
            None if string.is_empty() => format!("never granted on {ROOT}, the root"),
            None => format!("never granted on a topic object at or above `{string}`"),
        });
        if let Some((node, _)) = climb.refused.filter(|(node, _)| node.assumed) {
            run.assume(|_| assumption(node));
        }
        if !run.is_tracing() {
            return;
        }
        if self.is_system(string) {
            run.note(|_| format!("`$SYS/MQ` inherits nothing from the root: grant on {ADMIN}."));
        }
        let siblings = self.levels(string).take(MOST_EMPTY_LEVELS);
        let siblings = siblings.flat_map(|level| self.nodes_at(&format!("{level}/")));
        for node in siblings.filter(|node| !is_within(string, &node.string)) {
            run.note(|_| {
                format!(
                    "Topic object {} is not on the way: its string `{}` ends in `/`, which makes it \
                     an empty level below `{}`. Define it without the slash, or say \
                     `--set mq.trailing-slash=ignore` to read it so.",
                    node.name,
                    node.string,
                    assumed_string(&node.string)
                )
            });
        }
    }
}

fn granted_elsewhere(
    string: &str,
    run: &mut Run<'_>,
    elsewhere: impl FnOnce(&mut Run<'_>) -> Option<Grant>,
) -> bool {
    // Nothing but the root lies above the root.
    let grant = (!string.is_empty()).then(|| elsewhere(run)).flatten();
    grant.is_some_and(|Grant { profile, rule }| {
        let whether =
            format!("the grant on `{profile}` covers a topic object at or above `{string}`");
        run.suppose(&Doubt::new(
            whether,
            "give the `DEFINE TOPIC` commands too",
            rule,
        ))
    })
}

/// The levels before the first that is a wildcard.
pub(crate) fn before_wildcard(string: &str) -> &str {
    let fixed = string
        .split('/')
        .take_while(|level| !matches!(*level, "#" | "+"));
    let length: usize = fixed.map(|level| level.len() + 1).sum();
    string.get(..length.saturating_sub(1)).unwrap_or(string)
}

fn level_step(node: &Node, verdict: &Verdict) -> Step {
    let target = match node.string.as_str() {
        "" => format!("(root) {}", node.name),
        string if string == node.name => string.to_owned(),
        string => format!("{string} ({})", node.name),
    };
    let is_top = node.name == ROOT || node.name == ADMIN;
    let outcome = match (verdict.allow, verdict.rule.is_some(), is_top) {
        (true, ..) => "grants",
        (false, true, false) => "refuses; go up",
        (false, true, true) => "refuses",
        (false, false, false) => "no grant; go up",
        (false, false, true) => "no grant",
    };
    Step::new(STAGE, target, outcome, verdict.rule)
}

fn assumption(node: &Node) -> String {
    let Node { name, string, .. } = node;
    format!("topic object {name} has the topic string `{string}` (no topic definitions were given)")
}

fn place(string: &str) -> String {
    match string {
        "" => "the root".to_owned(),
        string => format!("`{string}`"),
    }
}

fn by(sources: &Sources, rule: Option<Span>) -> String {
    let place = rule.map(|rule| format!(" by {}", sources.place(rule)));
    place.unwrap_or_default()
}
