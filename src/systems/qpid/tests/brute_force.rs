//! Small random policies: the regions keep their laws, and analysis agrees with the evaluator.

use proptest::prelude::*;
use proptest::sample::select;

use super::acl_with;
use crate::analysis::testing::agree_with_brute_force;
use crate::load::testing::setting;
use crate::model::ConnectionModel;

const PERMISSIONS: &[&str] = &["allow", "allow", "allow-log", "deny", "deny-log"];
const SUBJECTS: &[&str] = &["all", "all", "a@Q", "b@Q", "g", "h", "a*@Q", "${domain}@Q"];
const TARGETS: &[&str] = &[
    "all",
    "consume queue",
    "consume queue name=a*",
    "consume queue name=ab",
    "consume queue name=${user}.*",
    "consume queue name=${user}",
    "consume queue durable=true",
    "delete all name=a*",
    "delete queue policytype=ring alternate=*",
    "update broker name=*",
    "update broker name=a",
    "publish exchange name=amq.default",
    "publish exchange routingkey=#",
    "publish exchange name=a routingkey=a.*",
    "publish exchange routingkey=#.b",
    "bind exchange queuename=a* routingkey=a.#",
    "bind exchange routingkey=in.${user}",
    "access queue durable=true",
    "access queue maxqueuecount=5",
    "access exchange name=a type=topic",
    "access exchange routingkey=a",
    "create queue durable=false",
    "create queue maxqueuesize=10",
    "create queue queuemaxcountlowerlimit=3 name=a*",
    "create queue filemaxcountupperlimit=8",
    "create queue pageslowerlimit=0",
    "create connection host=10.0.0.1",
    "create connection host=10.0.0.0,10.0.1.3",
    "create connection host=localhost",
    "create connection host=gateway",
];
const OTHERS: &[&str] = &[
    "quota queues 0 a@Q",
    "quota queues 2 g",
    "quota queues 2 all",
    "quota connections 0 h",
    "quota connections 1 all",
    "acl deny g create connection host=all",
    "acl allow b@Q create connection host=all",
];

fn statement() -> impl Strategy<Value = String> {
    let rule = (select(PERMISSIONS), select(SUBJECTS), select(TARGETS));
    prop_oneof![
        6 => rule.prop_map(|(permission, subject, target)| format!("acl {permission} {subject} {target}\n")),
        1 => select(OTHERS).prop_map(|line| format!("{line}\n")),
    ]
}

/// The groups, and the statement that a file may have only once.
fn head() -> impl Strategy<Value = String> {
    let last = [
        "",
        "",
        "acl deny all create connection host=all",
        "acl deny all create preconnection host=10.0.0.1",
    ];
    (select(vec!["b@Q", "c@Q"]), select(last.to_vec()))
        .prop_map(|(member, last)| format!("group g a@Q {member}\ngroup h g d@Q\n{last}\n"))
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    #[test]
    fn analysis_agrees_with_the_evaluator(
        heads in [head(), head()],
        old in prop::collection::vec(statement(), 0..8),
        (added, at, removed) in (prop::collection::vec(statement(), 0..3), 0..8usize, 0..2usize),
        amqp in select(vec!["0-10", "1.0"]),
        models in prop::array::uniform2(select(vec![ConnectionModel::Auto, ConnectionModel::Phased])),
    ) {
        let mut new = old.clone();
        new.splice(at.min(old.len())..(at + removed).min(old.len()), added);
        let mut options = setting(&[("amqp", amqp)]);
        let [old, new] = [(0, old), (1, new)].map(|(side, rules)| {
            options.connection_model = models[side];
            acl_with(&format!("{}{}", heads[side], rules.concat()), &options)
        });
        agree_with_brute_force(&old, &new);
    }
}
