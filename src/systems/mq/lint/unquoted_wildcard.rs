use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::systems::oam::profile;

pub(super) const UNQUOTED_WILDCARD: Rule = Rule {
    name: "unquoted-wildcard",
    severity: Severity::Warning,
    summary: "a generic profile that the shell may expand",
    reason: "A shell replaces an unquoted `*` or `?` with the names of matching files in the \
        working directory. The command then fails or names another profile, on some machines \
        only. `authz` reads the profile as it is written. A profile with a name in it, such as \
        `APP.**`, seldom matches a file, and is a minor finding.",
    bad: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t queue -n ** -g monitor +dsp\n",
    )]),
    good: Example::new(&[(
        "grants.sh",
        "setmqaut -m QM1 -t queue -n '**' -g monitor +dsp\n",
    )]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    findings.extend(context.remarks(UNQUOTED_WILDCARD.name).map(|remark| {
        let word = context.policy.sources.quote(remark.span);
        // A word that shows no wildcard has it from a variable, which may hold nothing else.
        let has_name = profile::is_generic(&word) && word.contains(char::is_alphanumeric);
        Finding {
            is_minor: has_name,
            ..remark
        }
    }));
}
