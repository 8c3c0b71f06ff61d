//! One policy under two lists of members, for each system that heeds them.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::subsequence;

use crate::analysis::Direction;
use crate::analysis::testing::agree_with_brute_force;
use crate::broker::Policy;
use crate::load::{assemble, named_file};
use crate::model::{Decision, Members, Settings};
use crate::source::SourceFile;

const USERS: [&str; 3] = ["ann", "bob", "svc"];
const GROUPS: [&str; 4] = ["apps", "pay", "other", "mqm"];
const QUESTIONS: [&str; 3] = ["put queue A.X", "get queue B.X", "put queue C"];

const MQSC: &str = "ALTER QMGR CONNAUTH(' ')
DEFINE CHANNEL(APP) CHLTYPE(SVRCONN) MCAUSER('svc')
SET AUTHREC OBJTYPE(QMGR) GROUP('apps') AUTHADD(CONNECT,INQ)
SET AUTHREC PROFILE('A.**') OBJTYPE(QUEUE) GROUP('apps') AUTHADD(PUT)
SET AUTHREC PROFILE('B.**') OBJTYPE(QUEUE) GROUP('pay') AUTHADD(GET)
";
const RACF: &str = "RDEFINE MQQUEUE MQP1.A.** UACC(NONE)
PERMIT MQP1.A.** CLASS(MQQUEUE) ID(APPS) ACCESS(UPDATE)
PERMIT MQP1.A.** CLASS(MQQUEUE) ID(BOB) ACCESS(READ)
RDEFINE MQQUEUE MQP1.B.** UACC(UPDATE)
PERMIT MQP1.B.** CLASS(MQQUEUE) ID(PAY) ACCESS(NONE)
";
const ACF2: &str = "$KEY(MQP1) TYPE(MQQ) ROLESET
A.- ROLE(APPS) ALLOW
B.- ROLE(PAY) PREVENT
B.- ROLE(-) ALLOW
";

/// A user without a group is not listed at all.
fn members() -> impl Strategy<Value = Members> {
    prop::array::uniform3(subsequence(GROUPS.to_vec(), 0..=2)).prop_map(|groups| {
        let mut members = Members::default();
        for (user, groups) in USERS.into_iter().zip(groups) {
            for group in groups {
                members.add(user.into(), [group.into()]);
            }
        }
        members
    })
}

fn policy(name: &str, text: &str, members: &Members, other: &Members) -> Policy {
    let settings = Settings {
        members: members.clone(),
        other_members: other.clone(),
        no_groups: true,
        ..Settings::default()
    };
    let file = named_file(SourceFile::new(name, text), None).unwrap();
    assemble(vec![file], settings).unwrap()
}

/// Each user whose own verdict flips is named, and nobody is who is in neither list.
fn names_each_user(name: &str, text: &str, before: &Members, after: &Members) {
    let old = policy(name, text, before, after);
    let new = policy(name, text, after, before);
    agree_with_brute_force(&old, &new);
    let diff = old.diff(&new);
    assert!(diff.gaps.is_empty(), "{:?}", diff.gaps);
    let mut told = BTreeSet::new();
    for change in &diff.changes {
        let witness = &change.extent.witness;
        if witness.object_type == "queue" {
            let user = witness.user.to_lowercase();
            assert!(USERS.contains(&user.as_str()), "{change:#?}");
            let mut subject = change.extent.scope.subject();
            assert!(subject.any(|it| it.spelling == witness.user), "{change:#?}");
            told.insert((user.to_string(), change.direction));
        }
    }
    for user in USERS {
        for question in QUESTIONS {
            let line = format!("-u {user} {question}");
            let direction = match (old.check(&line), new.check(&line)) {
                (Decision::Deny, Decision::Allow) => Direction::Gained,
                (Decision::Allow, Decision::Deny) => Direction::Lost,
                _ => continue,
            };
            assert!(
                told.contains(&(user.to_owned(), direction)),
                "{line} is missed"
            );
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(4))]

    #[test]
    fn diff_names_who_gains_or_loses_by_mq_groups(before in members(), after in members()) {
        names_each_user("a.mqsc", MQSC, &before, &after);
    }

    #[test]
    fn diff_names_who_gains_or_loses_by_racf_groups(before in members(), after in members()) {
        names_each_user("a.racf", RACF, &before, &after);
    }

    #[test]
    fn diff_names_who_gains_or_loses_by_acf2_roles(before in members(), after in members()) {
        names_each_user("a.acf2", ACF2, &before, &after);
    }
}
