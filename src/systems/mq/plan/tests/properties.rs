use proptest::prelude::*;
use proptest::sample::select;

use crate::broker::Policy;
use crate::broker::plan::Flaw;
use crate::broker::plan::testing::arriving;
use crate::load::Options;
use crate::load::testing::policy_with;

fn record(
    types: &'static str,
    profiles: &'static [&str],
    lists: &'static [&str],
) -> BoxedStrategy<String> {
    let entities = select(
        &[
            "GROUP('a')",
            "GROUP('a')",
            "GROUP('b')",
            "GROUP('c')",
            "PRINCIPAL('u')",
            "GROUP('nobody')",
            "GROUP('mqm')",
        ][..],
    );
    let all = (select(profiles), entities, select(lists));
    let spell = move |(profile, entity, list)| {
        format!("SET AUTHREC PROFILE('{profile}') OBJTYPE({types}) {entity} AUTHADD({list})")
    };
    all.prop_map(spell).boxed()
}

fn queue_record() -> BoxedStrategy<String> {
    let profiles = &[
        "**", "*", "A", "A.B", "A.*", "A.**", "**.B", "*.B", "A.**.B", "TO.T",
    ];
    record(
        "QUEUE",
        profiles,
        &["PUT", "GET", "PUT,GET", "NONE", "SETALL", "CRT"],
    )
}

fn any_record() -> impl Strategy<Value = String> {
    prop_oneof![
        4 => queue_record(),
        2 => record("TOPIC", &["**", "T", "T.*", "T.A", "SYSTEM.BASE.TOPIC"], &["PUB", "SUB", "RESUME", "PUB,SUB", "NONE", "DSP"]),
        2 => record("QMGR", &["self"], &["CONNECT", "CONNECT,SETALL", "SETALL", "CRT"]),
        1 => record("CHANNEL", &["C*", "C1"], &["DSP", "CTRL"]),
    ]
}

fn channel_record() -> impl Strategy<Value = String> {
    let profiles = || select(&["*", "C*", "C1", "C2"][..]);
    let selectors = select(
        &[
            "TYPE(ADDRESSMAP) ADDRESS('*')",
            "TYPE(ADDRESSMAP) ADDRESS('10.0.0.1-8')",
            "TYPE(ADDRESSMAP) ADDRESS('10.0.0.5-12')",
            "TYPE(USERMAP) CLNTUSER('ann')",
            "TYPE(SSLPEERMAP) SSLPEER('CN=App')",
        ][..],
    );
    let outcomes = select(
        &[
            "USERSRC(NOACCESS)",
            "USERSRC(NOACCESS) WARN(YES)",
            "USERSRC(CHANNEL)",
            "MCAUSER('u')",
            "MCAUSER('v') CHCKCLNT(REQUIRED)",
        ][..],
    );
    let users = select(&["'nobody'", "'u'", "'ann','*MQADMIN'"][..]);
    prop_oneof![
        5 => (profiles(), selectors, outcomes).prop_map(|(profile, selector, outcome)| format!("SET CHLAUTH('{profile}') {selector} {outcome} ACTION(REPLACE)")),
        2 => (profiles(), users).prop_map(|(profile, users)| format!("SET CHLAUTH('{profile}') TYPE(BLOCKUSER) USERLIST({users}) ACTION(REPLACE)")),
        1 => select(&["'10.0.0.7'", "'10.*','192.0.2.1'"][..]).prop_map(|list| format!("SET CHLAUTH('*') TYPE(BLOCKADDR) ADDRLIST({list})")),
        1 => select(&[
            "ALTER QMGR CHLAUTH(DISABLED)",
            "ALTER QMGR CONNAUTH(' ')",
            "ALTER AUTHINFO(SYSTEM.DEFAULT.AUTHINFO.IDPWOS) AUTHTYPE(IDPWOS) CHCKCLNT(REQUIRED)",
        ][..]).prop_map(str::to_owned),
    ]
}

/// One of each list. Both sides have every queue that has a route, since a plan deletes none.
const OBJECTS: [&[&str]; 7] = [
    &[
        "DEFINE TOPIC(T) TOPICSTR('a')",
        "DEFINE TOPIC(T) TOPICSTR('a') PUB(DISABLED)",
        "DEFINE TOPIC(T) TOPICSTR('c')",
    ],
    &[
        "",
        "DEFINE TOPIC(T.A) TOPICSTR('a/b')",
        "DEFINE TOPIC(T.A) TOPICSTR('a/b') SUB(DISABLED)",
    ],
    &["DEFINE QLOCAL(A)", "DEFINE QLOCAL(A) PUT(DISABLED)"],
    &[
        "DEFINE QALIAS(A.B) TARGET(A)",
        "DEFINE QALIAS(A.B) TARGET(B) GET(DISABLED)",
    ],
    &[
        "DEFINE QALIAS(TO.T) TARGTYPE(TOPIC) TARGET(T)",
        "DEFINE QALIAS(TO.T) TARGET(A)",
    ],
    &[
        "DEFINE CHANNEL(C1) CHLTYPE(SVRCONN)",
        "DEFINE CHANNEL(C1) CHLTYPE(SVRCONN) MCAUSER('u')",
        "DEFINE CHANNEL(C1) CHLTYPE(SVRCONN) MCAUSER('v')",
    ],
    &[
        "",
        "DEFINE CHANNEL(C2) CHLTYPE(SVRCONN)",
        "DEFINE CHANNEL(C2) CHLTYPE(SVRCONN) MCAUSER('v')",
    ],
];

fn objects() -> impl Strategy<Value = [&'static str; 7]> {
    OBJECTS.map(select)
}

fn queue_manager(objects: &[&str], shared: &[String], own: &[String]) -> Policy {
    let text = [objects.join("\n"), shared.join("\n"), own.join("\n")].join("\n");
    let options = Options {
        no_groups: true,
        ..Options::default()
    };
    policy_with(&[("qm.mqsc", &text)], &options)
}

fn is_checked(flaw: &Option<Flaw>) -> bool {
    matches!(flaw, None | Some(Flaw::Unsafe { .. }))
}

proptest! {
    #![proptest_config(crate::testing::seeded(4))]

    #[test]
    fn live_with_the_plan_is_what_is_wanted(
        [old, new] in [objects(), objects()],
        differ in prop::collection::vec(prop::bool::weighted(0.3), 7),
        shared in prop::collection::vec(prop_oneof![3 => any_record(), 1 => channel_record()], 0..5),
        own in [(); 2].map(|()| prop::collection::vec(prop_oneof![2 => any_record(), 1 => channel_record()], 0..5)),
    ) {
        let new = Vec::from_iter((0..7).map(|at| if differ[at] { new[at] } else { old[at] }));
        let plan = arriving(&queue_manager(&old, &shared, &own[0]), &queue_manager(&new, &shared, &own[1]));
        prop_assert!(is_checked(&plan.flaw), "{:#?}", plan.commands());
    }

    #[test]
    fn so_it_is_where_callers_are_mapped(
        [old, new] in [objects(), objects()],
        own in [(); 2].map(|()| prop::collection::vec(channel_record(), 0..5)),
    ) {
        let shared = ["u", "v", "ann"].map(|id| format!("SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('{id}') AUTHADD(CONNECT)"));
        let plan = arriving(&queue_manager(&old[5..], &shared, &own[0]), &queue_manager(&new[5..], &shared, &own[1]));
        prop_assert!(is_checked(&plan.flaw), "{:#?}", plan.commands());
    }

    #[test]
    fn so_it_is_among_many_profiles(own in [(); 2].map(|()| prop::collection::vec(queue_record(), 1..8))) {
        let plan = arriving(&queue_manager(&[], &[], &own[0]), &queue_manager(&[], &[], &own[1]));
        prop_assert!(is_checked(&plan.flaw), "{:#?}", plan.commands());
    }
}
