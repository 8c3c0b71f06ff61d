use foldhash::{HashMap, HashSet};

use super::requests::user_of;
use super::{qpid, whole};
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};

pub(super) const SUBJECT_MATCHES_NOBODY: Rule = Rule {
    name: "subject-matches-nobody",
    severity: Severity::Warning,
    summary: "a Qpid subject that is no group and no id that a login yields",
    reason: "A subject that is not `all` or a group defined above is taken as one user id, letter \
        for letter, and without a warning. Ids have a realm, as in `ben@QPID`, and there are no \
        wildcards in them. So a misspelt group, one that is defined further down and a user \
        without a realm all match nobody.",
    bad: Example::new(&[(
        "broker.acl",
        "acl deny ben purge queue\nacl allow all all\n",
    )]),
    good: Example::new(&[(
        "broker.acl",
        "acl deny ben@QPID purge queue\nacl allow all all\n",
    )]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some(qpid) = qpid(context).filter(|qpid| !qpid.odd_subjects.is_empty()) else {
        return;
    };
    let is_whole = whole(context).is_some();
    let members = qpid.groups.users().map(|user| user.as_str());
    let users = members.chain(qpid.rules.rows().map(|row| user_of(&row.tests)));
    let by_local_part = users.filter_map(|id| Some((id.split_once('@')?.0, id)));
    let ids: HashMap<&str, &str> = by_local_part.collect();
    let mut reported = HashSet::default();
    for (name, span) in &qpid.odd_subjects {
        // A broker that does not authenticate gives this id to anonymous clients.
        if name == "anonymous" || !reported.insert(name) {
            continue;
        }
        let finding = |why: &'static str| {
            Finding::new(*span, format!("`{name}` matches nobody: {why}")).case(why)
        };
        let all = name.eq_ignore_ascii_case("all").then_some("all");
        findings.push(if let Some(definition) = qpid.groups.definition(name) {
            finding("the group is defined further down")
                .label(definition, "defined here")
                .help("move the group above its first use")
        } else if name.contains(['*', ',', '"']) {
            finding("a subject is one id, without wildcards, commas or quotes")
                .help("list the users in a group; everyone is `all`")
        } else if let Some(id) = ids.get(name.as_str()) {
            finding("it has no realm")
                .help(format!("did you mean `{id}`?"))
                .claiming_absence()
        } else if let Some(near) = qpid.groups.nearest(name).or(all) {
            finding("it is no group, and has no realm")
                .help(format!("did you mean `{near}`?"))
                .claiming_absence()
        } else if is_whole {
            let help = format!("define the group above, or write the user as `{name}@QPID`");
            finding("it is no group, and has no realm")
                .help(help)
                .claiming_absence()
        } else {
            continue;
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::broker::lint::testing::findings;
    use crate::load::Options;

    #[test]
    fn a_fragment_is_judged_only_by_what_it_holds() {
        let text = "acl deny late all\ngroup late ana@LAB\nacl deny ana all\nacl deny lates all\n\
            acl deny *@LAB all\nacl deny anonymous all\nacl deny ana purge\nquota queues 1 elsewhere\n";
        let lines = |fragment| {
            let options = Options {
                fragment,
                ..Options::default()
            };
            let found = findings(&SUBJECT_MATCHES_NOBODY, &[("a.acl", text)], &options);
            found.into_iter().map(|(line, _)| line).collect::<Vec<_>>()
        };
        assert_eq!(lines(false), [1, 3, 4, 5, 8]);
        assert_eq!(lines(true), [1, 3, 4, 5]);
    }
}
