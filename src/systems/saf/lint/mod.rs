//! Rules for MQ for z/OS, under ACF2 or RACF.

mod broken_nextkey;
mod checks_switched_off;
mod ineffective_switch;
mod misread_mask;
mod missing_permission;
mod replaced_rule_set;
mod reslevel_bypass;
mod resume_only_subscription;
#[cfg(test)]
mod tests;
mod warning_mode;

use crate::broker::lint::{Context, Rule};
use crate::model::Name;
use crate::syntax::zos::acf2::RuleEntry;
use crate::systems::objects::lint::{
    grant_without_topic, overridden_topic_deny, password_in_file, topic_root_grant,
    unquoted_lower_case,
};
use crate::systems::saf::Zos;
use crate::systems::saf::acf2::{Acf2, RuleSet, RuleSets};

pub(super) const RULES: &[&Rule] = &[
    &overridden_topic_deny::rule::<Zos>(),
    &topic_root_grant::rule::<Zos>(),
    &grant_without_topic::rule::<Zos>(),
    &unquoted_lower_case::UNQUOTED_LOWER_CASE,
    &password_in_file::PASSWORD_IN_FILE,
    &checks_switched_off::CHECKS_SWITCHED_OFF,
    &reslevel_bypass::RESLEVEL_BYPASS,
    &ineffective_switch::INEFFECTIVE_SWITCH,
    &resume_only_subscription::RESUME_ONLY_SUBSCRIPTION,
    &warning_mode::WARNING_MODE,
    &misread_mask::MISREAD_MASK,
    &missing_permission::MISSING_PERMISSION,
    &broken_nextkey::BROKEN_NEXTKEY,
    &replaced_rule_set::REPLACED_RULE_SET,
];

fn zos<'a>(context: &Context<'a>) -> Option<&'a Zos> {
    context.system()
}

/// An ACF2 rule set, with its type code and the other sets of that type.
#[derive(Clone, Copy)]
struct Typed<'a> {
    code: &'a Name,
    siblings: &'a RuleSets,
    set: &'a RuleSet,
}

fn rule_sets<'a>(context: &Context<'a>) -> impl Iterator<Item = Typed<'a>> + use<'a> {
    let types = zos(context)
        .and_then(Zos::under::<Acf2>)
        .into_iter()
        .flat_map(Acf2::all_types);
    types.flat_map(|(code, siblings)| {
        siblings.iter().map(move |set| Typed {
            code,
            siblings,
            set,
        })
    })
}

fn entries<'a>(
    context: &Context<'a>,
) -> impl Iterator<Item = (Typed<'a>, &'a RuleEntry)> + use<'a> {
    rule_sets(context).flat_map(|typed| typed.set.entries().map(move |entry| (typed, entry)))
}
