mod extent;
mod objects;
mod properties;
mod records;

use crate::broker::plan::testing::arriving;
use crate::broker::plan::{Plan, plan};
use crate::load::Options;
use crate::load::testing::policy_with;

fn dump(flags: &str, platform: &str, body: &str) -> String {
    format!(
        "* Script generated on 2025-03-05 at 09.15.00\n* Queue manager name: QM1\n\
         * Queue manager platform: {platform}\n* Command issued: dmpmqcfg -m QM1 {flags}\n{body}\n\
         * Script ended on 2025-03-05 at 09.15.01\n"
    )
}

/// A record for each line of `PROFILE GROUP AUTHORITIES`.
fn on_queues(lines: &[&str]) -> String {
    let spell = |line: &&str| match Vec::from_iter(line.split(' '))[..] {
        [profile, group, list] => format!(
            "SET AUTHREC PROFILE('{profile}') OBJTYPE(QUEUE) GROUP('{group}') AUTHADD({list})\n"
        ),
        _ => panic!("{line}"),
    };
    lines.iter().map(spell).collect()
}

#[track_caller]
fn planned_with(live: &str, wanted: (&str, &str), options: &Options) -> Plan {
    let live = policy_with(&[("live.mqsc", live)], options);
    plan(&live, &policy_with(&[wanted], options)).unwrap()
}

#[track_caller]
fn planned(live: &str, wanted: &str) -> Plan {
    planned_with(live, ("wanted.mqsc", wanted), &Options::default())
}

/// The commands of a plan that must be proven, and whose every state is checked.
#[track_caller]
fn proven(live: &str, wanted: &str) -> Vec<String> {
    let [live, wanted] =
        [live, wanted].map(|text| policy_with(&[("qm.mqsc", text)], &Options::default()));
    let plan = arriving(&live, &wanted);
    assert!(plan.is_proven(), "{:#?}", plan.commands());
    plan.commands().into_iter().map(str::to_owned).collect()
}

#[track_caller]
fn assert_says(sentences: &[String], part: &str) {
    assert!(
        sentences.iter().any(|it| it.contains(part)),
        "{sentences:#?}"
    );
}
