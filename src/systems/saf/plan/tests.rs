//! Plans between random policies, held to the search and to brute force.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::analysis::Between;
use crate::broker::Policy;
use crate::broker::plan::testing::arriving;
use crate::broker::plan::{Flaw, plan};
use crate::load::Options;
use crate::load::testing::policy_with;
use crate::report::plan::Planned;

const TOPICS: &str = "DEFINE TOPIC(T) TOPICSTR('t')\nDEFINE TOPIC(U) TOPICSTR('t/u')\n";

fn options() -> Options {
    Options {
        qmgr: Some("MQP1".into()),
        ..Options::default()
    }
}

/// Holds the plan to its claims, and its printed text too. Returns whether its order is safe.
#[track_caller]
fn holds(name: &str, [live, wanted]: [&str; 2]) -> bool {
    let load = |more: &[(&str, &str)]| -> Policy {
        policy_with(&[&[("topics.mqsc", TOPICS)], more].concat(), &options())
    };
    let (live_file, wanted) = ((name, live), &load(&[(name, wanted)]));
    let live = &load(&[live_file]);
    let (plan, verbose) = (&arriving(live, wanted), false);
    let script = Planned {
        live,
        wanted,
        plan,
        verbose,
    }
    .script();
    assert!(script.lines().all(|line| line.len() <= 72), "{script}");
    if !plan.steps.is_empty() {
        let after = load(&[live_file, ("plan", &script)]);
        assert!(after.diff(wanted).is_same(), "{script}");
        let warnings = |policy: &Policy| {
            let all = policy.diagnostics.list.iter();
            all.filter(|found| found.kind.is_warning()).count()
        };
        assert_eq!(warnings(&after), warnings(live), "{script}");
    }
    !matches!(
        plan.flaw,
        Some(Flaw::Unsafe { .. } | Flaw::Unchecked { .. })
    )
}

type Place = (&'static str, &'static str);

const QUEUES: [Place; 5] = [
    ("MQQUEUE", "MQP1.A"),
    ("MQQUEUE", "MQP1.A.**"),
    ("MQQUEUE", "MQP1.A*"),
    ("MQQUEUE", "MQP1.**"),
    ("MQQUEUE", "MQP1.%.B"),
];

const OTHERS: [Place; 11] = [
    ("GMQQUEUE", "ONE"),
    ("GMQQUEUE", "TWO"),
    ("MQADMIN", "MQP1.RESLEVEL"),
    ("MQADMIN", "MQP1.CONTEXT.**"),
    ("MQADMIN", "MQP1.**"),
    ("MQADMIN", "MQP1.NO.QUEUE.CHECKS"),
    ("MXTOPIC", "MQP1.SUBSCRIBE.T"),
    ("MXTOPIC", "MQP1.SUBSCRIBE.U"),
    ("MXTOPIC", "MQP1.SUBSCRIBE.**"),
    ("MQCONN", "MQP1.BATCH"),
    ("MQCONN", "MQP1.*"),
];

fn profile((class, name): Place) -> impl Strategy<Value = String> {
    let attributes = select(vec!["", "", "", "UACC(READ)", "UACC(UPDATE)", "WARNING"]);
    let entry = (
        select(vec!["U1", "U2", "G1", "G2", "*"]),
        select(vec!["NONE", "READ", "UPDATE", "ALTER"]),
    );
    let members = subsequence(vec!["MQP1.A", "MQP1.A.B", "MQP1.C*"], 1..3);
    (attributes, prop::collection::vec(entry, 0..3), members).prop_map(
        move |(attributes, list, members)| {
            let mut text = format!("RDEFINE {class} {name} {attributes}\n");
            if class.starts_with('G') {
                text += &format!("RALTER {class} {name} ADDMEM({})\n", members.join(" "));
            }
            for (id, access) in list {
                text += &format!("PERMIT {name} CLASS({class}) ID({id}) ACCESS({access})\n");
            }
            text
        },
    )
}

/// LIVE and WANTED, which have each part alike, otherwise, or on one side only.
fn sides<P, S>(places: Vec<P>, most: usize, part: fn(P) -> S) -> impl Strategy<Value = [String; 2]>
where
    P: Copy + std::fmt::Debug + 'static,
    S: Strategy<Value = String>,
{
    let both = move |place| {
        (part(place), part(place), 0..5).prop_map(|(old, new, kind)| match kind {
            0 => [old.clone(), old],
            1 => [old, String::new()],
            2 => [String::new(), new],
            _ => [old, new],
        })
    };
    let parts = subsequence(places, 1..=most)
        .prop_flat_map(move |all| Vec::from_iter(all.into_iter().map(both)));
    parts.prop_map(|parts| [0, 1].map(|side| parts.iter().map(|it| it[side].as_str()).collect()))
}

const PEOPLE: &str = "ADDGROUP (G1 G2 HOME)\nADDUSER (U1 U2) DFLTGRP(HOME)\n";

fn racf_rest() -> impl Strategy<Value = String> {
    let commands = vec![
        "CONNECT U1 GROUP(G1)\n",
        "CONNECT U1 GROUP(G2)\n",
        "ALTUSER U2 RESTRICTED\n",
        "CONNECT U2 GROUP(G2)\nALTUSER U2 DFLTGRP(G2)\n",
        "CONNECT U1 GROUP(G1) REVOKE\n",
        "SETROPTS NOCLASSACT(MQQUEUE)\n",
        "SETROPTS NOGENERIC(MQQUEUE)\n",
    ];
    subsequence(commands, 0..3).prop_map(|commands| format!("{PEOPLE}{}", commands.concat()))
}

/// The head of a rule set, and the masks of its entries.
type Set = (&'static str, &'static [&'static str]);

const QUEUE_SET: Set = ("$KEY(MQP1) TYPE(MQQ)", &["A", "A.-", "A*", "-", "-.B"]);
const SETS: [Set; 6] = [
    QUEUE_SET,
    ("$KEY(MQP1.A) TYPE(MQQ)", &[""]),
    ("$KEY(MORE) TYPE(MQQ)\n$PREFIX(MQP1)", &["A", "-"]),
    ("$KEY(MQP*) TYPE(MQQ)", &["A", "-"]),
    ("$KEY(MQP1) TYPE(MQA)", &["RESLEVEL", "CONTEXT.-", "-"]),
    (
        "$KEY(MQP1) TYPE(MXT)",
        &["SUBSCRIBE.T", "SUBSCRIBE.U", "SUBSCRIBE.-"],
    ),
];

fn rule_set((head, masks): Set, kinds: &'static [&'static str]) -> impl Strategy<Value = String> {
    let condition = select(vec![
        "",
        "",
        "",
        "SERVICE(READ,ADD)",
        "SERVICE(UPDATE,ADD)",
        "SOURCE(T1)",
    ]);
    let effect = select(vec![
        "ALLOW",
        "ALLOW",
        "PREVENT",
        "LOG",
        "DATA(A, (B)) ALLOW",
        "NEXTKEY(MORE)",
    ]);
    let entries = prop::collection::btree_map((select(masks), 0..3_usize, condition), effect, 0..4);
    let entries = entries.prop_map(Vec::from_iter).prop_shuffle();
    (select(kinds), entries).prop_map(move |(kind, entries)| {
        let whom = match kind {
            "$ROLESET\n" => ["ROLE(RED)", "ROLE(BLUE)", "USER(ANN)"],
            _ => ["UID(*)", "UID(A)", "UID(*B)"],
        };
        let line = |((mask, who, condition), effect): ((_, usize, _), _)| {
            format!(" {mask} {} {condition} {effect}\n", whom[who])
        };
        format!(
            "{head}\n{kind}{}",
            String::from_iter(entries.into_iter().map(line))
        )
    })
}

fn acf2_rest() -> impl Strategy<Value = String> {
    let red = select(vec![
        "INCLUDE(ANN)",
        "INCLUDE(BOB ANN)",
        "INCLUDE(A-) EXCLUDE(ANN)",
    ]);
    let blue = select(vec![
        "INCLUDE(ANN) ROLE",
        "INCLUDE(BOB) ROLE",
        "INCLUDE(RED) GROUP",
    ]);
    let privilege = select(vec!["", "", "", "NON-CNCL"]);
    let switch = prop::option::weighted(0.2, select(vec!["QUEUE", "TOPIC"]));
    (red, blue, privilege, switch).prop_map(|(red, blue, privilege, switch)| {
        let safdef = switch.map(|word| format!(
            "SET CONTROL(GSO)\nINSERT SAFDEF.NO ID(NO) FUNCRET(0) RETCODE(0) MODE(IGNORE) -\n \
            RACROUTE(REQUEST=EXTRACT,CLASS=MQADMIN,ENTITYX=MQP1.NO.{word}.CHECKS)\n"
        ));
        format!(
            "SET X(ROL)\nINSERT RED {red} ROLE\nINSERT BLUE {blue}\nSET LID\nINSERT ANN {privilege}\n{}",
            safdef.unwrap_or_default()
        )
    })
}

/// The rule sets of a member, as a listing or a job shows them.
fn dressed(form: usize, sets: &str, commands: &str) -> String {
    let each = |before: &str, after: &str| -> String {
        let sets = sets.split("$KEY").skip(1);
        sets.map(|set| format!("{before}$KEY{set}{after}"))
            .collect()
    };
    match form {
        0 => format!("{commands}{sets}"),
        1 => {
            commands.to_owned()
                + &each(
                    "ACF75052 RESOURCE RULE MQP1 STORED BY SECADM ON 03/14/24-09:30\n",
                    "ACF75051 TOTAL RECORD LENGTH= 250 BYTES, 6 PERCENT UTILIZED\n",
                )
        }
        _ => format!(
            "//RULES JOB\n//ACF EXEC PGM=ACFBATCH\n//SYSIN DD *\n{}{commands}SET NOFORCE\n/*\n",
            each("COMPILE *\n", "\nSTORE\n")
        ),
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(4))]

    #[test]
    fn a_racf_plan_arrives(
        [live, wanted] in sides([&QUEUES[..], &OTHERS].concat(), 4, profile),
        [before, after] in prop::array::uniform2(racf_rest()),
        is_job: bool,
    ) {
        let mut live = before + &live;
        if is_job {
            live = format!("//RULES JOB\n//TSO EXEC PGM=IKJEFT01\n//SYSTSIN DD *\n{live}/*\n");
        }
        holds("a.racf", [&live, &(after + &wanted)]);
    }

    /// One check decides each of these requests, so there is always a safe order.
    #[test]
    fn the_profiles_of_one_class_change_safely(texts in sides(QUEUES.to_vec(), 4, profile)) {
        let [live, wanted] = texts.map(|text| format!("{PEOPLE}CONNECT U1 GROUP(G1)\n{text}"));
        prop_assert!(holds("a.racf", [&live, &wanted]));
    }

    /// So it does no harm if the class is refreshed in the middle of a step.
    #[test]
    fn nested_profiles_change_safely_command_by_command(texts in sides(QUEUES[..4].to_vec(), 3, profile)) {
        let [live, wanted] = texts.map(|text| format!("{PEOPLE}CONNECT U1 GROUP(G1)\n{text}"));
        let load = |text: &str| policy_with(&[("a.racf", text)], &options());
        let (mut text, ends) = (live.clone(), [load(&live), load(&wanted)]);
        for step in plan(&ends[0], &ends[1]).unwrap().steps {
            for (_, command) in step.commands {
                text += &format!("{command}\n");
                let between = Between::new(ends[0].evaluator(), ends[1].evaluator());
                let stray = between.check(load(&text).evaluator()).err();
                prop_assert!(stray.is_none(), "{stray:?} after {text}");
            }
        }
    }

    #[test]
    fn users_and_groups_that_live_lacks_are_added(
        [live, wanted] in sides(QUEUES.to_vec(), 2, profile),
        rest in racf_rest(),
    ) {
        holds("a.racf", [&format!("ADDGROUP HOME\n{live}"), &(rest + &wanted)]);
    }

    #[test]
    fn an_acf2_plan_arrives(
        [live, wanted] in sides(SETS.to_vec(), 3, |set| rule_set(set, &["", "", "", "$NOSORT\n", "$ROLESET\n"])),
        [before, after] in prop::array::uniform2(acf2_rest()),
        form in 0..3_usize,
    ) {
        holds("a.acf2", [&dressed(form, &live, &before), &(after + &wanted)]);
    }

    #[test]
    fn the_entries_of_one_set_change_safely(texts in prop::array::uniform2(rule_set(QUEUE_SET, &[""]))) {
        prop_assert!(holds("a.acf2", [&texts[0], &texts[1]]));
    }
}
