//! Upwards from a topic string, until one topic object grants.

use std::borrow::Cow;

use super::{Adrift, Node, TopicTree, before_wildcard, is_within, without_trailing_slash};
use crate::model::{Doubt, Name, Run, Verdict};
use crate::source::Span;
use crate::systems::objects::authority::Authorities;
use crate::systems::objects::inhibition::{Inhibited, Inhibition};
use crate::systems::objects::topic::{Inherited, PUB_DISABLED, ROOT, SUB_DISABLED, Topic};
use crate::systems::objects::unsettled::Unsettled;

/// The most levels without an object that an explanation lists.
const MOST_EMPTY_LEVELS: usize = 12;

/// What is asked: a topic string, a topic object, or an object and a string below it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Walk<'a> {
    /// One of [`Authorities::WALKED`], or that of a command which takes a topic string.
    pub authority: Authorities,
    pub string: &'a str,
    pub object: Option<&'a str>,
}

impl<'a> Walk<'a> {
    /// To the topic of this object, as a put to an alias does.
    pub fn publishing(object: &'a str) -> Self {
        Self {
            authority: Authorities::PUB,
            string: "",
            object: Some(object),
        }
    }

    fn publishes(&self) -> bool {
        self.authority == Authorities::PUB
    }

    /// Where it starts in its whole topic string. Only a subscription has wildcards.
    pub fn start<'s>(&self, whole: &'s str) -> &'s str {
        match self.publishes() {
            true => whole,
            false => before_wildcard(whole),
        }
    }

    /// The string of its object, which is `first`, a `/` and its own.
    fn below(self, first: &'a str) -> Cow<'a, str> {
        match (first, self.string) {
            (part, "") | ("", part) => part.into(),
            (first, second) => format!("{first}/{second}").into(),
        }
    }
}

/// A rule that grants the operation on `profile`: a generic one, or the name of an object.
#[derive(Clone)]
pub(crate) struct Grant {
    pub profile: Name,
    pub rule: Option<Span>,
}

/// A topic object, and the rule that it has for the asker.
type Ruled<'a> = (&'a Node, Span);

pub(in crate::systems::objects) enum WalkFact<'a> {
    Walked {
        is_granted: bool,
        rule: Option<Span>,
    },
    Checked {
        node: &'a Node,
        is_granted: bool,
        rule: Option<Span>,
    },
    EmptyLevel(&'a str),
    /// The verdict rests on the place of an object that no file defines.
    Assumed(&'a Node),
    Granted {
        string: &'a str,
        node: &'a Node,
        rule: Span,
    },
    GrantedWithoutString {
        object: &'a str,
        rule: Option<Span>,
    },
    Overridden {
        denial: Ruled<'a>,
        grant: Ruled<'a>,
    },
    NotGranted {
        string: &'a str,
        refusal: Option<Ruled<'a>>,
    },
    /// The walk started at this string, above a wildcard.
    WildcardBelow(&'a str),
    CutOffFromRoot,
    /// It would be on the way, but for the end of its string.
    EndsInSlash(&'a Node),
    Undefined(&'a str),
    /// Only the queue manager publishes there.
    Reserved,
}

#[derive(Default)]
struct Climb<'t> {
    granted: Option<(&'t Node, Option<Span>)>,
    /// The deepest object that has a rule for the asker which does not grant.
    refused: Option<Ruled<'t>>,
    logged: bool,
}

impl TopicTree {
    /// Decides a publication or a subscription, and tells why.
    ///
    /// `check` decides for one topic object by its name; the steps that it tells are filed under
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
        let whole = match walk.object {
            None => walk.string.into(),
            Some(object) => match self.string_in_run(object, run) {
                Some(first) => walk.below(first),
                None => return self.without_string(object, run, check),
            },
        };
        let string = walk.start(&whole);
        // The object that a request names exists, even if no rule names it.
        let named = walk
            .object
            .filter(|name| self.node(name).is_none() && !self.objects.contains_key(*name));
        let named = named.map(|name| Node::assumed(name, without_trailing_slash(name)));
        let climb = run.step(
            |run| self.climb(string, named.as_ref(), run, &mut check),
            |climb| WalkFact::Walked {
                is_granted: climb.granted.is_some(),
                rule: climb.granted.and_then(|(_, rule)| rule),
            },
        );
        let mut verdict = match climb.granted {
            Some((node, rule)) => {
                // Without a rule it is a privilege or a switch, which `check` has given as the reason.
                if let Some(rule) = rule {
                    tell_grant(walk, string, (node, rule), climb.refused, run);
                }
                Verdict::new(true, rule)
            }
            None => {
                if string.len() < whole.len() {
                    run.tell(WalkFact::WildcardBelow(string));
                }
                self.tell_denial(string, climb.refused, run);
                let allow = self.granted_adrift(string, run, &mut check)
                    || (self.assumes && granted_elsewhere(string, run, elsewhere));
                Verdict::new(allow, climb.refused.map(|(_, rule)| rule))
            }
        };
        verdict.logged = climb.logged;
        if walk.publishes() && self.is_system(string) && string.contains("MQ/") {
            run.tell(WalkFact::Reserved);
            (verdict.allow, verdict.rule) = (false, None);
        } else if walk.authority.any(Authorities::WALKED)
            && let Some(inhibition) = self.inhibition(walk, string, run)
        {
            run.tell(Inhibited(inhibition, Some(verdict.allow)));
            (verdict.allow, verdict.rule) = (false, inhibition.rule);
        }
        verdict
    }

    /// The whole topic string of a walk. An object without a known string stands there by its name.
    pub fn whole_string<'w>(&'w self, walk: Walk<'w>) -> Cow<'w, str> {
        match walk.object {
            Some(object) => walk.below(self.string_of_object(object).unwrap_or(object)),
            None => walk.string.into(),
        }
    }

    fn string_in_run<'t>(&'t self, name: &'t str, run: &mut Run<'_>) -> Option<&'t str> {
        match self.objects.get(name) {
            Some(_) if self.adrift.iter().any(|adrift| adrift.name == name) => None,
            Some(object) => Some(self.string_of(object.get(run).as_ref()?)),
            None => self.assumes.then(|| without_trailing_slash(name)),
        }
    }

    fn without_string(
        &self,
        name: &str,
        run: &mut Run<'_>,
        mut check: impl FnMut(&str, &mut Run<'_>) -> Verdict,
    ) -> Verdict {
        let could_be = |adrift: &&Adrift| adrift.name == name || !adrift.is_named;
        let Some(adrift) = self.adrift.iter().find(could_be) else {
            run.tell(WalkFact::Undefined(name));
            return Verdict::default();
        };
        for object in [name, ROOT] {
            let verdict = check(object, run);
            if verdict.allow && adrift.is_named {
                run.tell(WalkFact::GrantedWithoutString {
                    object,
                    rule: verdict.rule,
                });
                return verdict;
            }
        }
        let claim = Unsettled::UnderGrant {
            object: name.into(),
            hole: adrift.hole.clone(),
        };
        Verdict::new(run.suppose(&Doubt::new(claim, adrift.span)), None)
    }

    /// The node's definition in this run: `None` if it is not there, `Some(None)` if it is assumed.
    fn present(&self, node: &Node, run: &mut Run<'_>) -> Option<Option<&Topic>> {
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
            let mut is_empty = true;
            let named = named.filter(|node| node.string == level);
            for node in named.into_iter().chain(self.nodes_at(level)) {
                if self.present(node, run).is_none() {
                    continue;
                }
                let verdict = run.step(
                    |run| check(&node.name, run),
                    |verdict| WalkFact::Checked {
                        node,
                        is_granted: verdict.allow,
                        rule: verdict.rule,
                    },
                );
                is_empty = false;
                climb.logged |= verdict.logged;
                if verdict.allow {
                    climb.granted = Some((node, verdict.rule));
                    return climb;
                }
                climb.refused = climb.refused.or(verdict.rule.map(|rule| (node, rule)));
            }
            if is_empty && depth < MOST_EMPTY_LEVELS {
                run.tell(WalkFact::EmptyLevel(level));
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
            .filter(|adrift| string.starts_with(&*adrift.prefix));
        near.any(|adrift| {
            let claim = Unsettled::GrantsAbove {
                object: adrift.name.clone(),
                hole: adrift.hole.clone(),
                string: string.into(),
            };
            run.suppose(&Doubt::new(claim, adrift.span))
                && (!adrift.is_named || check(&adrift.name, run).allow)
        })
    }

    /// The nearest object that does not leave the switch to its parent decides.
    fn inhibition<'t>(
        &'t self,
        walk: Walk<'_>,
        string: &'t str,
        run: &mut Run<'_>,
    ) -> Option<Inhibition<'t>> {
        for node in self.path(string) {
            let Some(Some(topic)) = self.present(node, run) else {
                continue;
            };
            let (switch, stop) = match walk.publishes() {
                true => (&topic.publishing, &PUB_DISABLED),
                false => (&topic.subscribing, &SUB_DISABLED),
            };
            if switch.is(Inherited::Disabled, run) {
                return Some(Inhibition {
                    stop,
                    object: &node.name,
                    rule: switch.command(),
                });
            }
            if switch.is(Inherited::Enabled, run) {
                break;
            }
        }
        None
    }

    fn tell_denial(&self, string: &str, refusal: Option<Ruled<'_>>, run: &mut Run<'_>) {
        run.tell(WalkFact::NotGranted { string, refusal });
        if !run.is_tracing() {
            return;
        }
        if self.is_system(string) {
            run.tell(WalkFact::CutOffFromRoot);
        }
        let siblings = self.levels(string).take(MOST_EMPTY_LEVELS);
        let siblings = siblings.flat_map(|level| self.nodes_at(&format!("{level}/")));
        for node in siblings.filter(|node| !is_within(string, &node.string)) {
            run.tell(WalkFact::EndsInSlash(node));
        }
    }
}

fn tell_grant(
    walk: Walk<'_>,
    string: &str,
    grant: Ruled<'_>,
    refusal: Option<Ruled<'_>>,
    run: &mut Run<'_>,
) {
    let (node, rule) = grant;
    run.tell(WalkFact::Granted { string, node, rule });
    if node.assumed && (walk.object != Some(&node.name) || !walk.string.is_empty()) {
        run.tell(WalkFact::Assumed(node));
    }
    if let Some(denial) = refusal {
        run.tell(WalkFact::Overridden { denial, grant });
    }
}

fn granted_elsewhere(
    string: &str,
    run: &mut Run<'_>,
    elsewhere: impl FnOnce(&mut Run<'_>) -> Option<Grant>,
) -> bool {
    // Nothing but the root lies above the root.
    !string.is_empty()
        && elsewhere(run).is_some_and(|Grant { profile, rule }| {
            let claim = Unsettled::CoversAbove {
                profile,
                string: string.into(),
            };
            run.suppose(&Doubt::new(claim, rule))
        })
}
