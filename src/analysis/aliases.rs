//! An alias that leads elsewhere than before changes no verdict, but changes what is reached.

use std::collections::BTreeSet;

use super::gaps::{Gap, Gaps, Redirection};
use super::{Evaluator, Holder, who_can};
use crate::model::{Request, Shape};

/// Past these, an alias is reported without asking whether anyone can open it.
const MOST_ASKED: usize = 20;

/// Reports each alias that only one policy has in this form, if a rule lets anyone open it.
pub(super) fn mind_changes(
    old: Evaluator<'_>,
    new: Evaluator<'_>,
    shapes: &[Shape],
    gaps: &mut Gaps,
) {
    let mut types = BTreeSet::new();
    for shape in shapes {
        let object_type = shape.object_type;
        if !types.insert(object_type) {
            continue;
        }
        let [before, after] = [old, new].map(|policy| policy.system.aliases(shape));
        let added = after.difference(&before).map(|pair| (true, pair));
        let removed = before.difference(&after).map(|pair| (false, pair));
        for (number, (is_new, pair)) in added.chain(removed).enumerate() {
            let (alias, object) = pair.clone();
            if number >= MOST_ASKED || is_opened(if is_new { new } else { old }, shape, &alias) {
                let change = Redirection {
                    object_type,
                    object,
                    is_new,
                };
                gaps.add(|| Gap::Alias { alias, change });
            }
        }
    }
}

fn is_opened(policy: Evaluator<'_>, shape: &Shape, alias: &str) -> bool {
    let asked = |action: &&str| Request::new("", action, shape.object_type, alias);
    let has_rule = |holder: &Holder| holder.grant.rule.is_some();
    let found = who_can(policy, &shape.actions.iter().map(asked).collect::<Vec<_>>());
    found.is_ok_and(|found| found.holders.iter().any(has_rule))
}
