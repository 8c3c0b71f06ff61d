//! The grants and denials on topic objects, each with a request that it is meant for.

use super::checks::Check;
use super::holders::asker;
use super::manager::Clause;
use super::{Zos, matches};
use crate::model::{Field, Pattern, Row, Run, Table, Value};

use crate::systems::objects::ObjectType;
use crate::systems::objects::lint::{Astray, Intent, StrayGrant, TopicRules};
use crate::systems::objects::topic::ROOT;
use crate::systems::objects::topics::Node;

/// How many of the grants above a denial are tried against it.
const MOST_GRANTS: usize = 32;

impl Zos {
    fn topic_checks(&self) -> impl Iterator<Item = (&'static str, Check)> {
        let checks = |action| {
            self.checks(ObjectType::Topic, action)
                .into_iter()
                .map(move |check| (action, check))
        };
        ["sub", "pub"].into_iter().flat_map(checks)
    }
}

impl TopicRules for Zos {
    const ROOT_GRANT_MUST_DECIDE: bool = true;

    /// A catch-all is no denial of any one topic, and is left out.
    fn topic_denials(&self) -> Vec<Intent> {
        let mut denials = Vec::new();
        for (action, check) in self.topic_checks() {
            let rules = self.rules_for(&check, &[check.level]).into_iter();
            let (grants, mut refusals): (Vec<_>, Vec<_>) =
                rules.partition(|(clause, _)| clause.may_allow);
            refusals.retain(|(_, objects)| !objects.prefix().is_empty());
            let (grants, refusals) = (by_object(grants), by_object(refusals));
            for node in self
                .tree()
                .nodes()
                .iter()
                .filter(|node| !node.string.is_empty())
            {
                for refusal in on(&refusals, node) {
                    let above = self
                        .tree()
                        .path(&node.string)
                        .filter(|ancestor| ancestor.name != node.name);
                    let above = above
                        .flat_map(|ancestor| on(&grants, ancestor))
                        .take(MOST_GRANTS);
                    let both = above.map(|grant| asker(refusal.tests.iter().chain(&grant.tests)));
                    denials.extend(
                        [refusal.asker()]
                            .into_iter()
                            .chain(both)
                            .filter_map(|asker| {
                                let request = asker.asking(action, "topic", &node.string);
                                let here =
                                    self.check(&check, &request, &node.name, &mut Run::quiet());
                                let rule = refusal.rule?;
                                (!here.allow && here.rule == Some(rule))
                                    .then_some(Intent { rule, request })
                            }),
                    );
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
        for (action, check) in self.topic_checks() {
            for (clause, objects) in self.rules_for(&check, &[check.level]) {
                if let (Pattern::Exact(name), Some(rule), true) =
                    (&objects, clause.rule, clause.may_allow)
                    && !name.is_empty()
                    && !self.tree().knows(name)
                {
                    let request = clause.asker().asking(action, "topic", name);
                    found.push(StrayGrant {
                        intent: Intent { rule, request },
                        cause: Astray::Undefined,
                        meant: None,
                    });
                }
            }
        }
        found.sort_by_key(|grant| grant.intent.rule);
        found.dedup_by_key(|grant| grant.intent.rule);
        found
    }

    fn root_grants(&self) -> Vec<Intent> {
        let of_check = |(action, check): (&'static str, Check)| {
            let rules = self.rules_for(&check, &[check.level]).into_iter();
            let grants =
                rules.filter(|(clause, objects)| clause.may_allow && matches(objects, ROOT));
            grants.filter_map(move |(clause, _)| {
                Some(Intent {
                    rule: clause.rule?,
                    request: clause.asker().asking(action, "topic", "any/topic"),
                })
            })
        };
        self.topic_checks().flat_map(of_check).collect()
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
