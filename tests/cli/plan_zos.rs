//! `plan` under RACF and ACF2: what it prints, and what it leaves alone.

use crate::support::{Folder, Ran, authz, list};

struct Planned {
    folder: Folder,
    ran: Ran,
    /// Those of the steps and of the activation, each on one line.
    commands: Vec<String>,
    left: String,
}

/// `files` are LIVE and WANTED.
#[track_caller]
fn plan(kind: &str, [live, wanted]: [&str; 2], flags: &str, exit: i32) -> Planned {
    let names = ["live", "wanted"].map(|name| format!("{name}.{kind}"));
    let folder = Folder::with(&[(&names[0], live), (&names[1], wanted)]);
    let line = format!("plan {} {flags}", names.join(" "));
    let json = folder
        .authz(&format!("{line} --format json"))
        .exits(exit)
        .json();
    let commands = list(&json["steps"]).flat_map(|step| list(&step["commands"]));
    let joined = |text: &str| text.replace(" -\n  ", " ");
    let commands = commands.chain(list(&json["activation"]));
    Planned {
        commands: commands.map(|it| joined(it.as_str().unwrap())).collect(),
        left: json["left"].to_string(),
        ran: folder.authz(&line).exits(exit),
        folder,
    }
}

impl Planned {
    #[track_caller]
    fn has(&self, commands: &[&str]) -> &Self {
        assert_eq!(self.commands, commands);
        self
    }

    #[track_caller]
    fn leaves(&self, text: &str) -> &Self {
        assert!(self.left.contains(text), "no `{text}` in {}", self.left);
        self
    }

    /// LIVE with the printed text after it has the access of WANTED.
    #[track_caller]
    fn reads_back(&self, kind: &str) {
        let (folder, live) = (&self.folder, self.folder.read(&format!("live.{kind}")));
        folder.write(&format!("after/1.{kind}"), live);
        folder.write(&format!("after/2.{kind}"), &self.ran.stdout);
        folder
            .authz(&format!("diff after wanted.{kind}"))
            .exits(0)
            .prints("SAME");
        folder
            .authz(&format!("plan after wanted.{kind}"))
            .exits(0)
            .prints("NOTHING TO DO");
    }
}

#[test]
fn racf_against_acf2_is_refused() {
    let ran = authz("plan samples/plan-zos/live.racf samples/plan-zos/wanted.acf2");
    assert_eq!(ran.exits(2).tells("RACF").tells("ACF2").stdout, "");
}

#[test]
fn rules_for_another_queue_manager_are_no_plan_for_this_one() {
    let files = [
        ("a.racf", "RDEFINE MQQUEUE MQP1.A\n"),
        ("b.racf", "RDEFINE MQQUEUE MQT1.A\n"),
    ];
    Folder::with(&files)
        .authz("plan a.racf b.racf")
        .exits(2)
        .tells("-m MQT1");
}

#[test]
fn checks_come_on_after_the_profiles_that_they_need() {
    let live = "RDEFINE MQADMIN MQP1.NO.QUEUE.CHECKS\n";
    let wanted = "RDEFINE MQQUEUE MQP1.A UACC(READ)\n";
    plan("racf", [live, wanted], "", 1)
        .has(&[
            "RDEFINE MQQUEUE MQP1.A UACC(READ)",
            "RDELETE MQADMIN MQP1.NO.QUEUE.CHECKS",
            "SETROPTS RACLIST(MQQUEUE) REFRESH",
            "SETROPTS RACLIST(MQADMIN) REFRESH",
            "REFRESH SECURITY(*)",
        ])
        .reads_back("racf");
}

#[test]
fn reslevel_goes_after_the_grants_that_take_its_place() {
    let live = "RDEFINE MQADMIN MQP1.RESLEVEL\nPERMIT MQP1.RESLEVEL CLASS(MQADMIN) ID(OPS) ACCESS(ALTER)\n";
    let wanted = "RDEFINE MQADMIN MQP1.RESLEVEL\nRDEFINE MQQUEUE MQP1.A\nPERMIT MQP1.A CLASS(MQQUEUE) ID(OPS)\n";
    let planned = plan("racf", [live, wanted], "", 1);
    assert_eq!(
        planned.commands[2],
        "PERMIT MQP1.RESLEVEL CLASS(MQADMIN) ID(OPS) DELETE"
    );
    planned.reads_back("racf");
}

#[test]
fn a_profile_of_the_queue_manager_starts_as_a_copy_of_that_of_its_group() {
    let live = "RDEFINE MQQUEUE QSG1.** UACC(READ)\n";
    let wanted = format!(
        "{live}RDEFINE MQQUEUE MQP1.A UACC(READ)\nPERMIT MQP1.A CLASS(MQQUEUE) ID(U) ACCESS(ALTER)\n"
    );
    plan("racf", [live, &wanted], "-m MQP1 --set zos.qsg=QSG1", 1).has(&[
        "RDEFINE MQQUEUE MQP1.A FROM(QSG1.**) FCLASS(MQQUEUE) UACC(READ)",
        "PERMIT MQP1.A CLASS(MQQUEUE) ID(U) ACCESS(ALTER)",
        "SETROPTS RACLIST(MQQUEUE) REFRESH",
        "REFRESH SECURITY(MQQUEUE) CMDSCOPE(*)",
    ]);
}

#[test]
fn what_serves_others_is_left_and_named() {
    let live = "RDEFINE MQQUEUE (MQP1.A MQT1.A MQ%%.B) UACC(READ)\nRDEFINE FACILITY BPX.SERVER\n\
        RDEFINE GMQQUEUE BOTH UACC(READ) ADDMEM(MQP1.C MQT1.C)\nALTUSER ANN RESTRICTED\n";
    let planned = plan(
        "racf",
        [live, "RDEFINE MQQUEUE MQP1.A\nADDUSER BOB\n"],
        "-m MQP1",
        3,
    );
    planned.has(&[
        "RALTER MQQUEUE MQP1.A UACC(NONE)",
        "SETROPTS RACLIST(MQQUEUE) REFRESH",
        "REFRESH SECURITY(MQQUEUE)",
    ]);
    for what in [
        "MQT1.A",
        "MQ%%.B",
        "FACILITY BPX.SERVER",
        "GMQQUEUE BOTH",
        "ANN",
    ] {
        planned.leaves(what);
    }
    let live = "$KEY(MQP1) TYPE(MQQ)\n A UID(*) NEXTKEY(BOTH)\n$KEY(MQT1) TYPE(MQQ)\n A UID(*) NEXTKEY(BOTH)\n\
        $KEY(BOTH) TYPE(MQQ)\n UID(X) ALLOW\n$KEY(BPX) TYPE(FAC)\n SERVER UID(*) ALLOW\nSET LID\nINSERT STC1 NON-CNCL\n";
    let planned = plan("acf2", [live, "$KEY(MQP1) TYPE(MQQ)\n"], "-m MQP1", 3);
    planned.has(&[
        "SET RESOURCE(MQQ)",
        "RECKEY MQP1 DEL(A UID(*) NEXTKEY(BOTH) PREVENT)",
        "F ACF2,REBUILD(MQQ)",
        "REFRESH SECURITY(MQQUEUE)",
    ]);
    for what in ["MQQ MQT1", "MQQ BOTH", "FAC BPX", "STC1"] {
        planned.leaves(what);
    }
}

#[test]
fn nothing_is_removed_for_being_missing_from_what_is_not_read() {
    let live = "RDEFINE MQQUEUE (MQP1.A MQP1.B) UACC(READ)\n";
    for wanted in [
        "RDEFINE MQQUEUE MQP1.A UACC(READ)\nEXEC MORE\n",
        "RDEFINE MQQUEUE MQP1.A UACC(READ)\nRDEFINE MQQUEUE MQP1.&NAME\n",
        "PERMIT MQP1.A CLASS(MQQUEUE) ID(X)\n",
    ] {
        plan("racf", [live, wanted], "-m MQP1", 3)
            .has(&[])
            .leaves("held back")
            .leaves("MQP1.B");
    }
    let wanted =
        "$KEY(MQP1) TYPE(MQQ)\n A UID(*) ALLOW\nSET RESOURCE(MQQ)\nCOMPILE 'RULES(MORE)'\n";
    let live = "$KEY(MQP1) TYPE(MQQ)\n A UID(*) ALLOW\n B UID(*) ALLOW\n";
    plan("acf2", [live, wanted], "", 3)
        .has(&[])
        .leaves("held back");
}

const PAY: &str =
    "ADDGROUP (PAY HOME OTHER)\nRDEFINE MQQUEUE MQP1.A\nPERMIT MQP1.A CLASS(MQQUEUE) ID(PAY)\n";

#[test]
fn a_user_leaves_only_the_groups_that_bear_on_mq_and_is_never_deleted() {
    let live = format!("{PAY}ADDUSER BOB DFLTGRP(PAY)\nCONNECT BOB GROUP(OTHER)\n");
    plan(
        "racf",
        [&live, &format!("{PAY}ADDUSER BOB DFLTGRP(HOME)\n")],
        "",
        1,
    )
    .has(&[
        "CONNECT BOB GROUP(HOME)",
        "RVERIFY SECURITY(BOB)",
        "ALTUSER BOB DFLTGRP(HOME)",
        "REMOVE BOB GROUP(PAY)",
        "RVERIFY SECURITY(BOB)",
    ])
    .reads_back("racf");
    plan("racf", [&live, PAY], "", 0).has(&[]);
    plan(
        "racf",
        [&live, &format!("{PAY}ADDUSER ANN DFLTGRP(HOME)\n")],
        "",
        3,
    )
    .has(&[])
    .leaves("BOB stays in PAY");
    let deleted = format!("{PAY}DELUSER BOB\n");
    plan("racf", [&live, &deleted], "", 3)
        .has(&[])
        .leaves("default group")
        .leaves("wanted.racf:4");
}

#[test]
fn a_new_user_gets_no_password() {
    let wanted =
        format!("{PAY}ADDUSER ANN DFLTGRP(PAY) PASSWORD(TOPSECRT)\nADDUSER EVE DFLTGRP(HOME)\n");
    let planned = plan("racf", [PAY, &wanted], "", 1);
    planned
        .has(&["ADDUSER ANN DFLTGRP(PAY) NOPASSWORD"])
        .reads_back("racf");
    assert!(!planned.ran.stdout.contains("TOPSECRT"));
}

#[test]
fn conditional_entries_come_and_go() {
    let with = |program| {
        format!(
            "{PAY}PERMIT MQP1.A CLASS(MQQUEUE) ID(OTHER) ACCESS(READ) WHEN(PROGRAM({program}))\n"
        )
    };
    let planned = plan("racf", [&with("OLD"), &with("NEW")], "", 1);
    assert_eq!(
        planned.commands[..2],
        [
            "PERMIT MQP1.A CLASS(MQQUEUE) ID(OTHER) ACCESS(READ) WHEN(PROGRAM(NEW))",
            "PERMIT MQP1.A CLASS(MQQUEUE) ID(OTHER) DELETE WHEN(PROGRAM(OLD))"
        ]
    );
}

#[test]
fn an_entry_is_changed_even_if_only_in_what_is_not_modelled() {
    let with = |more| format!("$KEY(MQP1) TYPE(MQQ)\n A UID(X) {more} ALLOW\n");
    let planned = plan("acf2", [&with("VERIFY"), &with("")], "", 1);
    let replacing = [
        "RECKEY MQP1 DEL(A UID(X) VERIFY ALLOW)",
        "RECKEY MQP1 ADD(A UID(X) ALLOW)",
    ];
    assert_eq!(planned.commands[1..3], replacing);
}

#[test]
fn a_set_that_is_compiled_anew_keeps_who_may_edit_it() {
    let live = "$KEY(MQP1) TYPE(MQQ) OWNER(ME)\n%CHANGE SEC\n A UID(X) ALLOW\n";
    let wanted = "$KEY(MQP1) TYPE(MQQ) ROLESET\n A ROLE(R) DATA(WHY) ALLOW\n";
    let planned = plan("acf2", [live, wanted], "", 1);
    assert_eq!(
        planned.commands[1],
        "COMPILE *\n$KEY(MQP1) TYPE(MQQ) ROLESET\n$OWNER(ME)\n%CHANGE SEC\n A ROLE(R) DATA(WHY) ALLOW\n\nSTORE"
    );
    planned.reads_back("acf2");
}

#[test]
fn no_command_passes_column_72() {
    let name = ["A-LONG-QUALIFIER"; 5].join(".");
    let data = "SOME WORDS ".repeat(5);
    let cases = [
        (
            "racf",
            "RDEFINE MQQUEUE MQP1.A\n",
            format!("RDEFINE MXQUEUE MQP1.{name} UACC(READ)\n"),
        ),
        (
            "acf2",
            "$KEY(MQP1) TYPE(MQQ)\n",
            format!(" {name} UID(A  B) DATA({data}) ALLOW\n"),
        ),
    ];
    for (kind, live, more) in cases {
        let planned = plan(kind, [live, &format!("{live}{more}")], "", 1);
        let lines = planned.ran.stdout.lines();
        let mut commands = lines.filter(|line| !line.starts_with(['*', '/']));
        assert!(commands.all(|line| line.len() <= 72), "{:?}", planned.ran);
        planned.reads_back(kind);
    }
}

#[test]
fn a_name_that_would_break_a_command_is_left() {
    let live = "RDEFINE MQQUEUE MQP1.A\n";
    let wanted = format!("{live}RDEFINE MQQUEUE 'MQP1.B) UACC(ALTER' UACC(READ)\n");
    plan("racf", [live, &wanted], "", 0)
        .has(&[])
        .leaves("would break it");
}

#[test]
fn objects_beside_the_rules_are_told_of() {
    let rules = "RDEFINE MQQUEUE MQP1.A UACC(UPDATE)\n";
    let folder = Folder::with(&[
        ("live.racf", rules),
        ("wanted/a.racf", rules),
        ("wanted/a.mqsc", "DEFINE QLOCAL(A) PUT(DISABLED)\n"),
    ]);
    folder
        .authz("plan live.racf wanted")
        .exits(3)
        .prints("for: queue A");
}
