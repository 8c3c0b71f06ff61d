//! The grants and denials on topic objects, each with a request that it is meant for.

use std::iter::repeat;

use super::checks::Check;
use super::holders::asker;
use super::manager::Clause;
use super::{Zos, matches};
use crate::model::{Field, Pattern, Request, Row, Run, Table, Value};
use crate::source::Span;
use crate::systems::objects::ObjectType;
use crate::systems::objects::lint::{Astray, Intent, StrayGrant, TopicRules};
use crate::systems::objects::topic::ROOT;
use crate::systems::objects::topics::Node;

/// How many of the grants above a denial are tried against it.
const MOST_GRANTS: usize = 32;

impl Zos {
    fn topic_checks(&self) -> impl Iterator<Item = (&'static str, Check)> {
        let checks = |action| repeat(action).zip(self.checks(ObjectType::Topic, action));
        ["sub", "pub"].into_iter().flat_map(checks)
    }

    /// Each rule that may grant, with a request for some topic, and the topic objects that it is on.
    fn topic_grants(&self) -> Vec<(Span, Request, Pattern)> {
        let mut grants = Vec::new();
        for (action, check) in self.topic_checks() {
            for (clause, objects) in self.rules_for(&check, &[check.level]) {
                if let (true, Some(rule)) = (clause.may_allow, clause.rule) {
                    let request = clause.asker().asking(action, "topic", "any/topic");
                    grants.push((rule, request, objects));
                }
            }
        }
        grants
    }
}

impl TopicRules for Zos {
    const ROOT_GRANT_MUST_DECIDE: bool = true;

    /// A catch-all is no denial of any one topic, and is left out.
    fn topic_denials(&self) -> Vec<Intent> {
        let (tree, mut denials) = (self.tree(), Vec::new());
        for (action, check) in self.topic_checks() {
            let rules = self.rules_for(&check, &[check.level]).into_iter();
            let (grants, mut refusals): (Vec<_>, Vec<_>) =
                rules.partition(|(clause, _)| clause.may_allow);
            refusals.retain(|(_, objects)| !objects.prefix().is_empty());
            let (grants, refusals) = (by_object(grants), by_object(refusals));
            for node in tree.nodes().iter().filter(|node| !node.string.is_empty()) {
                for refusal in on(&refusals, node) {
                    let Some(rule) = refusal.rule else { continue };
                    let above = tree.path(&node.string).filter(|up| up.name != node.name);
                    let granted = above.flat_map(|up| on(&grants, up)).take(MOST_GRANTS);
                    let both = granted.map(|grant| asker(refusal.tests.iter().chain(&grant.tests)));
                    for asker in [refusal.asker()].into_iter().chain(both) {
                        let request = asker.asking(action, "topic", &node.string);
                        let here = self.check(&check, &request, &node.name, &mut Run::quiet());
                        if !here.allow && here.rule == Some(rule) {
                            denials.push(Intent { rule, request });
                        }
                    }
                }
            }
        }
        denials
    }

    fn stray_grants(&self, is_fragment: bool) -> Vec<StrayGrant> {
        let mut found = Vec::new();
        if is_fragment || self.tree().assumes() {
            return found;
        }
        for (rule, asking, objects) in self.topic_grants() {
            if let Pattern::Exact(name) = objects
                && !name.is_empty()
                && !self.tree().knows(&name)
            {
                let request = Request { name, ..asking };
                found.push(StrayGrant {
                    intent: Intent { rule, request },
                    cause: Astray::Undefined,
                    meant: None,
                });
            }
        }
        found.sort_by_key(|grant| grant.intent.rule);
        found.dedup_by_key(|grant| grant.intent.rule);
        found
    }

    fn root_grants(&self) -> Vec<Intent> {
        let mut grants = self.topic_grants();
        grants.retain(|(.., objects)| matches(objects, ROOT));
        let intent = |(rule, request, _)| Intent { rule, request };
        grants.into_iter().map(intent).collect()
    }
}

fn by_object(rules: Vec<(Clause, Pattern)>) -> Table<Clause> {
    let row = |(clause, objects)| Row::new([(Field::Name, objects)], clause, None);
    Table::new(rules.into_iter().map(row).collect())
}

fn on<'t>(rules: &'t Table<Clause>, node: &Node) -> Vec<&'t Clause> {
    let key = [(Field::Name, Value::Text(&node.name))];
    rules.matching(&key).map(|row| &row.value).collect()
}
