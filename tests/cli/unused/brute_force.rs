//! Random policies and traces. The judge is a model of MQ that tries each grant alone.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::{GET, PUT, ask, open, site, standings, subscribe, trace};
use crate::support::list;

const OBJECTS: &str = "DEFINE QLOCAL(A)\nDEFINE QLOCAL(A.B)\nDEFINE QLOCAL(A.C)\n\
    DEFINE QALIAS(B) TARGET(A)\nDEFINE TOPIC(T) TOPICSTR('a')\nDEFINE TOPIC(T.B) TOPICSTR('a/b')";
const USERS: [(&str, &[&str]); 2] = [
    ("ann", &["pay", "ops", "nobody"]),
    ("bob", &["pay", "nobody"]),
];
/// For each name, the objects that are checked, and for each of those its profiles from the most specific.
const QUEUES: [(&str, Checked); 4] = [
    ("A", &[&["A", "A.**", "**"]]),
    ("A.B", &[&["A.B", "A.*", "A.**", "**"]]),
    ("A.C", &[&["A.*", "A.**", "**"]]),
    ("B", &[&["B", "**"]]),
];
const STRINGS: [(&str, Checked); 3] = [
    ("a/b/c", &[&["T.B", "**"], &["T", "**"], ROOT]),
    ("a/d", &[&["T", "**"], ROOT]),
    ("z", &[ROOT]),
];
const ROOT: &[&str] = &["SYSTEM.BASE.TOPIC", "**"];

type Checked = &'static [&'static [&'static str]];

#[derive(Clone, Copy, Debug)]
struct Grant {
    group: &'static str,
    kind: &'static str,
    profile: &'static str,
    authority: &'static str,
}

#[derive(Clone, Copy, Debug)]
struct Use {
    user: &'static str,
    groups: &'static [&'static str],
    authority: &'static str,
    name: &'static str,
    checked: Checked,
}

impl Grant {
    fn allows(&self, all: &[Self], used: &Use) -> bool {
        let has_record = |profile: &&&str| {
            (all.iter())
                .any(|it| (it.group, it.kind, it.profile) == (self.group, self.kind, **profile))
        };
        let mut deciding = used
            .checked
            .iter()
            .filter_map(|profiles| profiles.iter().find(has_record));
        used.groups.contains(&self.group)
            && (self.authority == used.authority
                || (self.authority, used.authority) == ("sub", "resume"))
            && deciding.any(|profile| *profile == self.profile)
    }
}

impl Use {
    fn traced(&self) -> String {
        let call = match self.authority {
            "get" => open(self.name, GET),
            "put" => open(self.name, PUT),
            "sub" => subscribe(self.name, 0x22),
            _ => subscribe(self.name, 0x24),
        };
        trace(self.user, &[call])
    }
}

fn every_grant() -> Vec<Grant> {
    let queues = (
        "queue",
        &["**", "A", "A.*", "A.**", "A.B", "B"][..],
        ["get", "put"],
    );
    let topics = (
        "topic",
        &["**", "T", "T.B", "SYSTEM.BASE.TOPIC"][..],
        ["sub", "resume"],
    );
    let mut all = Vec::new();
    for group in ["pay", "ops", "nobody"] {
        for (kind, profiles, authorities) in [queues, topics] {
            for profile in profiles {
                all.extend(authorities.map(|authority| Grant {
                    group,
                    kind,
                    profile,
                    authority,
                }));
            }
        }
    }
    all
}

fn every_use() -> Vec<Use> {
    let mut all = Vec::new();
    for (user, groups) in USERS {
        for (names, authorities) in [(&QUEUES[..], ["get", "put"]), (&STRINGS, ["sub", "resume"])] {
            for &(name, checked) in names {
                all.extend(authorities.map(|authority| Use {
                    user,
                    groups,
                    authority,
                    name,
                    checked,
                }));
            }
        }
    }
    all
}

fn judge(grants: &[Grant], mut uses: Vec<Use>) {
    uses.retain(|used| grants.iter().any(|it| it.allows(grants, used)));
    let line = |it: &Grant| format!("{} {} {} {}", it.group, it.kind, it.profile, it.authority);
    let lines = Vec::from_iter(grants.iter().map(line));
    let mut log = trace("ann", &[("CONNX", String::new())]);
    log.extend(uses.iter().map(Use::traced));
    let folder = site(
        OBJECTS,
        &Vec::from_iter(lines.iter().map(String::as_str)),
        &log,
    );
    let idle = (grants.iter()).filter(|it| !uses.iter().any(|used| it.allows(grants, used)));
    let row = |it: &Grant| {
        format!(
            "unused group {} {} {} {}",
            it.group, it.authority, it.kind, it.profile
        )
    };
    let mut expected = Vec::from_iter(idle.map(row));
    expected.sort();
    // A generic profile may also cover a topic object that no file defines.
    let found = standings(&ask(&folder, "--format json")).into_iter();
    let (open, firm): (Vec<_>, Vec<_>) =
        found.partition(|it| it.starts_with("undecided") && it.ends_with("topic **"));
    expected.retain(|it| !open.contains(&it.replace("unused", "undecided")));
    assert_eq!(firm, expected);
    folder.write("more.mqsc", ask(&folder, "--format commands").stdout);
    let after = ask(&folder, "-f more.mqsc --format json");
    assert_eq!(list(&after.json()["denied"]).len(), 0);
    assert_eq!(standings(&after), open);
}

#[test]
fn a_grant_is_unused_exactly_if_it_allows_no_use() {
    let config = Config {
        // A sixteenth of `PROPTEST_CASES`, since each case starts the program thrice.
        cases: Config::default().cases.div_ceil(16),
        failure_persistence: None,
        ..Config::default()
    };
    let cases = (
        subsequence(every_grant(), 1..20),
        prop::collection::vec(select(every_use()), 0..16),
    );
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&cases, |(grants, uses)| {
        judge(&grants, uses);
        Ok(())
    });
    outcome.unwrap();
}
