//! `grant` and `revoke` on random policies, judged by asking every request of a small world.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::broker::Policy;
use crate::broker::change::{Client, Holder, Proposal, Standing, Wishes, clear, grant, revoke};
use crate::broker::fix::Medium;
use crate::load::testing::{policy_with, setting};
use crate::model::{Decision, Detail, Request};

const OBJECTS: &str = "DEFINE TOPIC(T) TOPICSTR('a')\nDEFINE TOPIC(T.B) TOPICSTR('a/b')\n\
    DEFINE TOPIC(T.C) TOPICSTR('a/c')\nDEFINE QALIAS(B) TARGTYPE(TOPIC) TARGET(T.C)\n";

fn record() -> impl Strategy<Value = String> {
    let entity = || select(&["GROUP('a')", "GROUP('b')", "PRINCIPAL('u')"][..]);
    let on = |kind: &'static str, profiles: &'static [&str], words: &'static [&str]| {
        (select(profiles), entity(), select(words)).prop_map(move |(profile, entity, words)| {
            format!("SET AUTHREC PROFILE('{profile}') OBJTYPE({kind}) {entity} AUTHADD({words})\n")
        })
    };
    prop_oneof![
        3 => on("QUEUE", &["**", "A", "A.*", "A.**", "A.B", "B"], &["PUT", "GET,PUT", "NONE", "SETALL,GET"]),
        3 => on("TOPIC", &["**", "T", "T.*", "T.B", "SYSTEM.BASE.TOPIC"], &["PUB", "SUB", "RESUME,PUB", "NONE"]),
        1 => on("QMGR", &["self"], &["CONNECT", "SETALL"]),
    ]
}

fn questions() -> Vec<Request> {
    let mut all = vec![Request::new("u", "connect", "qmgr", "")];
    for name in ["A", "A.B", "A.C", "B"] {
        all.extend(["put", "get", "setall"].map(|action| Request::new("u", action, "queue", name)));
    }
    for string in ["a", "a/b", "a/b/c", "a/c", "a/d", "z"] {
        all.extend(["pub", "sub", "resume"].map(|it| Request::new("u", it, "topic", string)));
    }
    all.into_iter().map(|it| it.groups(&["a", "b"])).collect()
}

fn world() -> Vec<Request> {
    let askers = [
        ("u", &["a", "b"][..]),
        ("u", &[]),
        ("v", &["a"]),
        ("v", &["b"]),
    ];
    let asking = |(user, groups): (&str, &[&str]), question: &Request| Request {
        user: user.into(),
        ..question.clone().groups(groups)
    };
    let each = questions()
        .into_iter()
        .flat_map(|it| askers.map(|who| asking(who, &it)));
    each.collect()
}

fn load(files: &[&str]) -> Policy {
    let named = Vec::from_iter(["1.mqsc", "2.mqsc"].into_iter().zip(files.iter().copied()));
    policy_with(&named, &setting(&[("mq.security-policy", "user")]))
}

fn allows(policy: &Policy, request: &Request) -> bool {
    policy.decide(request, Detail::Verdict).unwrap().decision == Decision::Allow
}

/// The policy that a user has who runs the commands, or applies the patch.
fn applied(text: &str, proposal: &Proposal) -> Policy {
    match &proposal.fix {
        None => load(&[text]),
        Some(fix) if fix.medium == Medium::Files => load(&[&fix.after.files[0].source.text]),
        Some(fix) => load(&[text, &fix.commands().join("\n")]),
    }
}

fn case() -> impl Strategy<Value = (String, Vec<Request>, Medium)> {
    let records = prop::collection::vec(record(), 0..8);
    let text = records.prop_map(|records| OBJECTS.to_owned() + &records.concat());
    (
        text,
        subsequence(questions(), 1..5),
        select(&[Medium::Files, Medium::Commands][..]),
    )
}

fn is_done(proposal: &Proposal) -> bool {
    [Standing::Proven, Standing::NotNeeded].contains(&proposal.standing())
}

proptest! {
    #![proptest_config(crate::testing::seeded(48))]

    #[test]
    fn a_grant_allows_what_is_asked_and_takes_nothing_away((text, asked, medium) in case()) {
        let before = load(&[&text]);
        let propose = |policy: &Policy| {
            let wishes = Wishes { allowed: asked.clone(), ..Wishes::default() };
            grant(policy, wishes, Client::Plain, Some(medium)).unwrap()
        };
        let proposal = propose(&before);
        prop_assert!(is_done(&proposal));
        let after = applied(&text, &proposal);
        prop_assert!(asked.iter().all(|request| allows(&after, request)));
        for request in world() {
            prop_assert!(allows(&after, &request) || !allows(&before, &request), "{request:?}");
        }
        prop_assert_eq!(propose(&after).standing(), Standing::NotNeeded);
    }

    #[test]
    fn a_revocation_denies_what_is_asked_and_opens_nothing((text, asked, medium) in case()) {
        let before = load(&[&text]);
        let proposal = revoke(&before, &asked, Some(medium));
        prop_assert!(is_done(&proposal));
        let after = applied(&text, &proposal);
        prop_assert!(asked.iter().all(|request| !allows(&after, request)));
        for request in world() {
            let (was, is) = (allows(&before, &request), allows(&after, &request));
            prop_assert!(was || !is, "{request:?}");
            let is_other_queue = request.object_type == "queue"
                && request.name != "B"
                && asked.iter().all(|it| it.name != request.name);
            prop_assert!(was == is || !is_other_queue, "{request:?}");
        }
    }

    #[test]
    fn a_user_is_left_with_just_what_the_groups_give((text, _, medium) in case()) {
        let (before, asker) = (load(&[&text]), Request::new("u", "", "", "").groups(&["a"]));
        let proposal = clear(&before, &Holder::User(&asker), &asker, Some(medium));
        prop_assert!(is_done(&proposal));
        let after = applied(&text, &proposal);
        for request in world() {
            let stranger = Request { user: "v".into(), ..request.clone() };
            prop_assert_eq!(allows(&after, &request), allows(&before, &stranger), "{:?}", request);
        }
    }
}
