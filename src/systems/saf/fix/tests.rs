use crate::broker::fix::testing::{appended, commands, flipped, proven, refusal};
use crate::load::Options;

#[track_caller]
fn changed(name: &str, text: &str, line: &str) -> String {
    flipped(&[(name, text)], line, &Options::default()).unwrap()
}

#[test]
fn an_entry_goes_into_the_source_of_its_set() {
    let text = "$KEY(MQP1) TYPE(MQQ) NOSORT\n A UID(OPS) ALLOW\n - UID(*) PREVENT\n";
    assert_eq!(
        changed("a.acf2", text, "-u APP1 put queue PAY.IN"),
        text.replace(" - ", " PAY.IN UID(APP1) SERVICE(UPDATE) ALLOW\n - ")
    );
    assert_eq!(
        appended("a.acf2", text, "-u APP1 inq process P"),
        "$KEY(MQP1) TYPE(MQP)\n P UID(APP1) SERVICE(READ) ALLOW\n"
    );
}

#[test]
fn an_entry_for_the_same_requests_is_replaced() {
    let text = "$KEY(MQP1) TYPE(MQQ) ROLESET\n Q USER(APP1) SERVICE(READ) PREVENT\n";
    assert_eq!(
        changed("a.acf2", text, "-u APP1 browse queue Q"),
        text.replace("PREVENT", "ALLOW")
    );
}

#[test]
fn a_listing_is_changed_by_a_command_that_fits_a_card() {
    let listing = "ACF75052 RESOURCE RULE MQP1 STORED BY SEC1 ON 03/14/24-09:30\n$KEY(MQP1) TYPE(MQQ)\n - UID(*) PREVENT\n";
    assert_eq!(
        commands("a.acf2", listing, "-u APP1 put queue PAY.IN"),
        "SET RESOURCE(MQQ)\nRECKEY MQP1 ADD(PAY.IN UID(APP1) SERVICE(UPDATE) ALLOW)"
    );
    let long = commands(
        "a.acf2",
        listing,
        &format!(
            "-u APP1 --uid DEPARTMENTJOBAPP1 put queue {}",
            "Q".repeat(48)
        ),
    );
    assert!(long.lines().all(|line| line.len() < 72), "{long}");
}

#[test]
fn a_topic_is_closed_by_removing_the_grant_above_it() {
    let (root, denial) = (
        "SUBSCRIBE.SYSTEM.BASE.TOPIC UID(*) ALLOW\n",
        "SUBSCRIBE.EPUB UID(*) PREVENT\n",
    );
    assert_eq!(
        changed("a.acf2", &[root, denial].concat(), "-u APP1 sub topic EPUB"),
        denial
    );
}

#[test]
fn a_discrete_profile_copies_the_generic_one_within_the_job() {
    let job = "//S EXEC PGM=IKJEFT01\n//SYSTSIN DD *\n RDEFINE MQQUEUE MQP1.** UACC(READ)\n/*\n";
    let commands = " RDEFINE MQQUEUE MQP1.Q FROM(MQP1.**) FCLASS(MQQUEUE)\n PERMIT MQP1.Q CLASS(MQQUEUE) ID(APP1) ACCESS";
    let after = |access| job.replace("/*", &format!("{commands}({access})\n/*"));
    assert_eq!(
        changed("a.racf", job, "-u APP1 -g '' put queue Q"),
        after("UPDATE")
    );
    assert_eq!(
        changed("a.racf", job, "-u APP1 -g '' browse queue Q"),
        after("NONE")
    );
}

#[test]
fn nothing_is_advised_that_turns_checks_off() {
    let why = |line: &str| refusal("a.racf", "RDEFINE MQADMIN MQP1.** UACC(NONE)\n", line);
    for resource in ["MQP1.RESLEVEL", "MQP1.NO.QUEUE.CHECKS"] {
        assert!(
            why(&format!(
                "-u A -g '' alter resource {resource} class=MQADMIN"
            ))
            .contains("far more")
        );
    }
    assert!(
        refusal(
            "a.racf",
            "RDEFINE MXTOPIC MQP1.**\n",
            "-u A -g '' sub topic '#'"
        )
        .contains("topic root")
    );
    assert!(
        refusal(
            "a.racf",
            "RDEFINE MQADMIN MQP1.RESLEVEL UACC(ALTER)\n",
            "-u A -g '' put queue Q"
        )
        .contains("RESLEVEL")
    );
}

const RULES: &str = "$KEY(MQP1) TYPE(MQQ)\n - UID(*) PREVENT\n";
const PROFILES: &str = "RDEFINE MQQUEUE MQP1.** UACC(NONE)\nRDEFINE MQCONN MQP1.** UACC(NONE)\n";

#[test]
fn a_session_is_not_patched() {
    let session = format!("READY\n{PROFILES}READY\n");
    assert!(
        commands("a.racf", &session, "-u A -g '' put queue Q").ends_with("ID(A) ACCESS(UPDATE)")
    );
}

#[test]
fn a_name_in_lower_case_gets_the_same_entry() {
    let fixed = |name| {
        changed(
            "a.acf2",
            RULES,
            &format!("-u a read resource {name} type=MQQ"),
        )
    };
    assert_eq!(fixed("mqp1.pay.in"), fixed("MQP1.PAY.IN"));
    assert!(
        refusal("a.acf2", RULES, "-u A add resource mqp1.reslevel type=MQA").contains("far more")
    );
}

#[test]
fn no_text_of_a_request_becomes_a_mask() {
    for line in [
        "-u A read resource MQP1.PAY- type=MQQ",
        "-u A read resource 'MQP1.P*' type=MQQ",
        "--uid 'A*B' put queue Q",
    ] {
        assert!(refusal("a.acf2", RULES, line).contains("pattern"), "{line}");
    }
    for line in ["-u A -g '' put queue A%B", "-u '*' -g '' put queue Q"] {
        assert!(
            refusal("a.racf", PROFILES, line).contains("pattern"),
            "{line}"
        );
    }
}

#[test]
fn a_change_names_just_the_refreshes_that_it_needs() {
    let steps = |name, text, line| {
        proven(&[(name, text)], line, &Options::default())
            .unwrap()
            .activation()
    };
    let of_queues = "`REFRESH SECURITY(MQQUEUE)` on the queue manager";
    assert_eq!(
        steps("a.acf2", RULES, "-u A put queue Q"),
        ["`F ACF2,REBUILD(MQQ)`", of_queues]
    );
    assert_eq!(
        steps("a.racf", PROFILES, "-u A -g '' put queue Q"),
        ["`SETROPTS RACLIST(MQQUEUE) REFRESH`", of_queues]
    );
    assert_eq!(
        steps("a.racf", PROFILES, "-u A -g '' connect qmgr"),
        ["`SETROPTS RACLIST(MQCONN) REFRESH`"]
    );
}
