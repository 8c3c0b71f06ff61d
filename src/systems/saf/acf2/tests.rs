use crate::broker::Policy;
use crate::load::Options;
use crate::load::testing::{policy, policy_with, read, setting};
use crate::model::Decision::{Allow, Deny};
use crate::source::Kind;
use crate::systems::saf::tests::decides;

fn queues(entries: &str) -> Policy {
    policy("a.acf2", &format!("$KEY(MQP1) TYPE(MQQ)\n{entries}\n"))
}

#[test]
fn a_dash_is_any_rest_and_an_asterisk_one_character() {
    for (mask, matching, others) in [
        ("PAY.-", "PAY PAY.IN PAY.IN.EU", "PAYROLL"),
        ("PAY-", "PAY PAYROLL", "PAY.IN"),
        ("PAY.*", "PAY.A", "PAY.IN PAY.A.B"),
        ("Q**", "Q Q1 Q12", "Q123 Q.1"),
        ("A*C", "ABC", "AC A.C"),
        ("-.DLQ", "DLQ A.B.DLQ", "A.DLQ.X"),
    ] {
        let policy = queues(&format!(" {mask} UID(*) ALLOW"));
        for (names, expected) in [(matching, Allow), (others, Deny)] {
            names.split(' ').for_each(|name| {
                decides(&policy, &[(&format!("-u A put queue {name}"), expected)])
            });
        }
    }
}

#[test]
fn a_uid_mask_is_a_prefix() {
    decides(
        &queues(" A UID(PAY) ALLOW\n B UID(***OPS) ALLOW"),
        &[
            ("-u PAYROLL put queue A", Allow),
            ("-u PA put queue A", Deny),
            ("-u X --uid FINOPSX put queue B", Allow),
            ("-u OPS put queue B", Deny),
        ],
    );
}

#[test]
fn the_compiler_sorts_by_mask_before_user_unless_told_not_to() {
    let entries = " PAY.- UID(TEMP) PREVENT\n PAY.IN UID(*) ALLOW";
    let request = "-u TEMP put queue PAY.IN";
    decides(&queues(entries), &[(request, Allow)]);
    let unsorted = format!("$KEY(MQP1) TYPE(MQQ) NOSORT\n{entries}\n");
    decides(&policy("a.acf2", &unsorted), &[(request, Deny)]);
    decides(
        &policy_with(
            &[("a.acf2", &unsorted)],
            &setting(&[("acf2.nosort", "ignore")]),
        ),
        &[(request, Allow)],
    );
}

#[test]
fn services_do_not_include_each_other_and_a_miss_falls_through() {
    decides(
        &queues(" A UID(*) SERVICE(UPDATE) ALLOW\n B UID(T) SERVICE(READ) ALLOW\n B- UID(*) LOG"),
        &[
            ("-u T put queue A", Allow),
            ("-u T browse queue A", Deny),
            ("-u T put queue B", Allow),
        ],
    );
    assert!(queues(" - UID(*) LOG").explain("-u T put queue B").logged);
}

#[test]
fn a_key_for_the_whole_name_hides_the_first_qualifier() {
    decides(
        &queues(" - UID(*) ALLOW\n$KEY(MQP1.PAY) TYPE(MQQ)\n UID(FIN) ALLOW"),
        &[
            ("-u OPS put queue PAY", Deny),
            ("-u FIN put queue PAY", Allow),
            ("-u OPS put queue PAY.IN", Allow),
        ],
    );
}

#[test]
fn nextkey_needs_a_prefix_for_masks() {
    let chain = |prefix| {
        queues(&format!(
            " PAY.- UID(*) NEXTKEY(PAYQ)\n$KEY(PAYQ) TYPE(MQQ)\n{prefix} IN UID(FIN) ALLOW"
        ))
    };
    decides(
        &chain("$PREFIX(MQP1.PAY)\n"),
        &[
            ("-u FIN put queue PAY.IN", Allow),
            ("-u OPS put queue PAY.IN", Deny),
        ],
    );
    decides(&chain(""), &[("-u FIN put queue PAY.IN", Deny)]);
}

#[test]
fn another_role_overrides_a_denial_but_not_the_users_own() {
    decides(
        &queues("$ROLESET\n Q ROLE(TEMPS) PREVENT\n Q ROLE(FIN) ALLOW\n Q USER(BAD) PREVENT"),
        &[
            ("-u A -g TEMPS put queue Q", Deny),
            ("-u A -g TEMPS -g FIN put queue Q", Allow),
            ("-u BAD -g FIN put queue Q", Deny),
        ],
    );
}

#[test]
fn an_entry_holds_on_its_first_and_last_day() {
    let policy = queues(" Q UID(*) ACTIVE(02/01/25) UNTIL(02/28/25) ALLOW");
    for (day, expected) in [
        ("01-31", Deny),
        ("02-01", Allow),
        ("02-28", Allow),
        ("03-01", Deny),
    ] {
        decides(
            &policy,
            &[(&format!("-u A --date 2025-{day} put queue Q"), expected)],
        );
    }
}

#[test]
fn commands_in_a_job_apply_in_order() {
    let job = "//S EXEC PGM=ACFBATCH\n//SYSIN DD *\nSET RESOURCE(MQQ)\nCOMPILE *\n$KEY(MQP1)\n A UID(*) ALLOW\n B UID(*) ALLOW\n\nSTORE\n\
        RECKEY MQP1 DEL(A UID(*) ALLOW)\nRECKEY MQP1 ADD(C -\n UID(*) ALLOW)\nSET LID\nCHANGE BOSS NON-CNCL\n/*\n";
    decides(
        &policy("a.jcl", job),
        &[
            ("-u X put queue A", Deny),
            ("-u X put queue B", Allow),
            ("-u X put queue C", Allow),
            ("-u BOSS put queue A", Allow),
        ],
    );
}

#[test]
fn a_safdef_record_sets_a_switch() {
    let text = "SET CONTROL(GSO)\nINSERT SAFDEF.Q ID(Q) FUNCRET(0) RETCODE(0) MODE(IGNORE) -\n \
        RACROUTE(REQUEST=EXTRACT,CLASS=MQADMIN,ENTITYX=MQP1.NO.QUEUE.CHECKS)\n$KEY(MQP1) TYPE(MQQ)\n - UID(*) PREVENT\n";
    decides(
        &policy("a.acf2", text),
        &[("-u X put queue A", Allow), ("-u X inq process A", Deny)],
    );
}

#[test]
fn what_the_compiler_refuses_is_refused() {
    for (text, line) in [
        ("$KEY(MQP1.PAY) TYPE(MQQ)\n - UID(*) ALLOW\n", 2),
        (
            "$KEY(MQP1) TYPE(MQQ)\n A UID(X) ALLOW\n A UID(X) PREVENT\n",
            3,
        ),
        ("$KEY(MQP1) TYPE(MQQ)\n A UID(X) SERVICE(ALTER) ALLOW\n", 2),
        ("$KEY(MQP1) TYPE(MQQ)\n A ROLE(X) ALLOW\n", 2),
    ] {
        let policy = read(&[("a.acf2", text)], &Options::default()).unwrap();
        let faults = policy
            .diagnostics
            .list
            .iter()
            .map(|fault| (fault.kind, policy.sources.place(fault.span).line));
        assert_eq!(faults.collect::<Vec<_>>(), [(Kind::Wrong, line)], "{text}");
    }
}

#[test]
fn an_entry_is_one_whatever_its_mask_looks_like() {
    for faulty in [
        " TEST UID(APP) PREVNT",
        " IN UID(APP) SERVICE(ALTER) PREVENT",
        "TEST MQP1\nRECKY MQP1 ADD(A UID(APP) PREVENT)",
    ] {
        let text = format!("$KEY(MQP1) TYPE(MQQ)\n - UID(*) ALLOW\n{faulty}\n");
        let said = read(&[("a.acf2", &text)], &Options::default())
            .unwrap()
            .diagnostics
            .list;
        assert!(
            said.iter().any(|fault| fault.kind == Kind::Wrong),
            "{faulty}: {said:?}"
        );
    }
    let policy = queues(" - UID(*) ALLOW\n CSQ1234I UID(APP) PREVENT");
    decides(
        &policy,
        &[
            ("-u APP put queue CSQ1234I", Deny),
            ("-u B read resource MQP1.A type=RMQQ", Allow),
        ],
    );
}
