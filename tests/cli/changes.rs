//! `grant` and `revoke`, and what a user has after running what they print.

use crate::support::{Folder, Ran, authz, list, repository, text_of};

const PAY: &str = "-f pay.mqsc --members group --set mq.security-policy=user";

fn with_samples(files: &[&str]) -> Folder {
    let folder = Folder::with(&[]);
    for file in files {
        let path = repository().join("samples").join(file);
        folder.write(file.rsplit('/').next().unwrap(), text_of(&path));
    }
    folder
}

fn pay() -> Folder {
    with_samples(&["change/pay.mqsc", "change/group"])
}

/// The lines that are no comments.
fn commands(ran: &Ran) -> Vec<&str> {
    let is_comment = |line: &&str| {
        ["*", "#", "/*"]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
    };
    let lines = ran.stdout.lines().filter(|line| !line.is_empty());
    lines.filter(|line| !is_comment(line)).collect()
}

#[test]
fn a_grant_goes_to_the_smallest_group_and_repeats_what_it_would_hide() {
    let line = format!("grant {PAY} -u bob get,inq queue PAY.REPLY --format commands");
    let ran = pay().authz(&line).exits(0).prints("alice and carol gain");
    let only =
        "SET AUTHREC PROFILE('PAY.REPLY') OBJTYPE(QUEUE) GROUP('apps') AUTHADD(GET,BROWSE,PUT,INQ)";
    assert_eq!(commands(&ran), [only]);
}

#[test]
fn a_file_that_grants_to_users_gets_a_grant_to_the_user() {
    let script =
        "setmqaut -m QM1 -t qmgr -p ann +connect\nsetmqaut -m QM1 -t qmgr -p ben +connect\n";
    let folder = Folder::with(&[("a.sh", script)]);
    let line =
        "grant -f a.sh --set mq.security-policy=user -u ann -g staff put queue A --format commands";
    let ran = folder.authz(line).exits(0);
    assert_eq!(
        commands(&ran),
        ["setmqaut -m QM1 -t queue -n A -p ann +put"]
    );
    // A shell would run a line that starts with MQSC's `*`.
    let idle = folder.authz(&line.replace("put queue A", "connect qmgr"));
    assert!(
        idle.exits(0)
            .stdout
            .lines()
            .all(|it| it.is_empty() || it.starts_with('#'))
    );
}

#[test]
fn jms_gets_the_backout_queue_only_where_it_would_use_it() {
    let folder = pay();
    let line = format!("grant {PAY} -g billing get queue PAY.IN --format commands");
    let on_backout = |line: &str| {
        let ran = folder.authz(line).exits(0);
        commands(&ran).iter().any(|it| it.contains("PAY.PARKED"))
    };
    assert!(!on_backout(&line));
    assert!(on_backout(&format!("{line} --client jms")));
    folder.write(
        "pay.mqsc",
        folder
            .read("pay.mqsc")
            .replace("BOTHRESH(3)", "BOTHRESH(0)"),
    );
    assert!(!on_backout(&format!("{line} --client jms")));
}

#[test]
fn a_client_is_admitted_and_then_given_authority() {
    let folder = pay();
    let asked = "-u billsvc --channel APP --host 10.0.0.1 get,inq queue PAY.REPLY";
    let patch = folder.authz(&format!("grant {PAY} {asked} --format patch"));
    folder.git_apply(&patch.exits(0).stdout).exits(0);
    folder.authz(&format!("check {PAY} {asked}")).exits(0);
}

#[test]
fn two_topics_that_would_share_a_name_get_one_each() {
    let folder = pay();
    let line =
        format!("grant {PAY} -g apps pub topic a/b pub topic a.b sub topic a/b --format commands");
    let ran = folder.authz(&line).exits(0);
    assert_eq!(commands(&ran).len(), 4, "{}", ran.stdout);
}

#[test]
fn what_is_unsafe_is_refused_and_brings_no_connect() {
    let line = format!("grant {PAY} -g billing altusr qmgr --format commands");
    let ran = pay().authz(&line).exits(1).prints("NO SAFE CHANGE");
    assert_eq!(commands(&ran), [""; 0]);
    let mixed = pay().authz(&line.replace("altusr qmgr", "altusr qmgr put,get queue PAY.IN"));
    assert_eq!(commands(&mixed.exits(1)).len(), 2);
}

#[test]
fn a_request_that_expects_deny_stays_denied() {
    let folder = pay();
    let grant = || {
        folder.authz(&format!(
            "grant {PAY} --requests needs.csv --format commands"
        ))
    };
    let needs = "user,action,type,name,expect\nbob,pub,topic,prices,allow\n";
    folder.write("needs.csv", format!("{needs}carol,pub,topic,prices,deny\n"));
    assert!(commands(&grant().exits(0))[0].contains("PRINCIPAL('bob')"));
    folder.write(
        "needs.csv",
        format!("{needs}bob,pub,topic,prices/fx,deny\n"),
    );
    grant().exits(1).prints("expected to be denied");
}

#[test]
fn unread_text_leaves_a_change_unproven() {
    let folder = Folder::with(&[(
        "a.sh",
        "setmqaut -m QM1 -t qmgr -g a +connect\n. ./more.sh\n",
    )]);
    folder
        .authz("grant -f a.sh -g a put queue A")
        .exits(3)
        .prints("+ setmqaut");
    folder.authz("revoke -f a.sh -g a connect qmgr").exits(3);
    folder.authz("revoke -f a.sh -g a").exits(3);
    folder.authz("revoke -f a.sh -g b").exits(3);
}

#[test]
fn a_revocation_is_open_while_the_groups_are_unknown() {
    let line = "revoke -f pay.mqsc --set mq.security-policy=user -u alice get queue PAY.AUDIT";
    let folder = pay();
    let more = "SET AUTHREC PROFILE('PAY.AUDIT') OBJTYPE(QUEUE) GROUP('audit') AUTHADD(GET)\n";
    folder.write("pay.mqsc", folder.read("pay.mqsc") + more);
    folder
        .authz(line)
        .exits(3)
        .prints("group audit")
        .prints("PRINCIPAL('alice')");
    folder.authz(&format!("{line} --members group")).exits(0);
}

#[test]
fn a_revocation_names_who_else_loses_and_the_way_that_stays() {
    let line = format!("revoke {PAY} -u alice put queue PAY.IN --format json");
    let report = pay().authz(&line).exits(0).json();
    let others = Vec::from_iter(list(&report["others"]).map(|it| it["users"].to_string()));
    assert_eq!(others, [r#"["bob","carol"]"#, r#"["dave"]"#]);
    assert!(list(&report["kept"]).any(|it| it["name"] == "TO.PAY" && it["through"][0] == "apps"));
}

#[test]
fn a_topic_grant_from_further_up_stays_on_the_other_branches() {
    let folder = pay();
    let line = format!("revoke {PAY} -g apps sub topic prices/fx --format commands");
    folder.write("more.mqsc", folder.authz(&line).exits(0).stdout);
    let check = |topic| {
        folder.authz(&format!(
            "check {PAY} -f more.mqsc -u bob sub topic {topic}"
        ))
    };
    check("prices/fx/eur").exits(1);
    check("prices/gold/bar").exits(0);
}

#[test]
fn a_leaver_is_blocked_where_a_wider_record_would_let_them_in() {
    let folder = pay();
    let line = format!("revoke {PAY} -u alice --format commands");
    folder
        .authz(&line)
        .exits(0)
        .prints("CLNTUSER('alice') ACTION(REMOVE)");
    let wider = "SET CHLAUTH('APP') TYPE(ADDRESSMAP) ADDRESS('*') MCAUSER('bob')\n";
    folder.write("pay.mqsc", folder.read("pay.mqsc") + wider);
    folder
        .authz(&line)
        .exits(0)
        .prints("CLNTUSER('alice') USERSRC(NOACCESS)");
}

#[test]
fn a_line_that_grants_to_others_too_is_not_deleted() {
    let folder = Folder::with(&[("a.sh", "setmqaut -m QM1 -t q -n A -g old -g new +put\n")]);
    let patch = folder
        .authz("revoke -f a.sh -g old --format patch")
        .exits(0);
    folder.git_apply(&patch.stdout).exits(0);
    folder.authz("check -f a.sh -g old put queue A").exits(1);
    folder.authz("check -f a.sh -g new put queue A").exits(0);
}

#[test]
fn a_slip_in_a_name_is_pointed_out() {
    let ask = |line: &str| pay().authz(&format!("{line} {PAY}")).exits(0);
    ask("revoke -u alcie").prints("did you mean `alice`");
    ask("grant -g billing put queue PAY.REPYL").prints("PAY.REPLY");
}

#[test]
fn a_racf_entry_that_holds_a_user_down_is_not_deleted() {
    let ran = authz("revoke -f samples/racf/mqp1 -u payb02 --format commands").exits(0);
    let expected = [
        "PERMIT MQP1.PAY.** CLASS(MQQUEUE) ID(PAYB02) ACCESS(NONE)",
        "SETROPTS RACLIST(MQQUEUE) REFRESH",
    ];
    assert_eq!(commands(&ran), expected);
}

#[test]
fn under_racf_one_permit_serves_the_lower_levels_too() {
    let ran = authz("grant -f samples/racf/mqp1 -u AUDIT1 browse,put queue NEW --format commands");
    let ran = ran.exits(0);
    let permits = commands(&ran)
        .into_iter()
        .filter(|it| it.starts_with("PERMIT"));
    let only = "PERMIT MQP1.NEW CLASS(MQQUEUE) ID(AUDIT) ACCESS(UPDATE)";
    assert_eq!(Vec::from_iter(permits), [only]);
}

#[test]
fn a_grant_that_overrules_a_denial_says_so() {
    let acl = "acl deny ann@QPID consume queue name=a\nacl allow all all\n";
    let ran = Folder::with(&[("a.acl", acl)]).authz("grant -f a.acl -u ann@QPID consume queue a");
    ran.exits(0).prints("Denied on purpose");
}

#[test]
fn the_commands_for_acf2_read_back_after_the_rules() {
    let folder = with_samples(&["acf2/mqp1/rules.acf2", "acf2/mqp1/objects.mqsc"]);
    let ran = folder.authz("revoke -f objects.mqsc -f rules.acf2 --uid FINBAT --format commands");
    folder.write("more.acf2", ran.exits(0).stdout);
    let check = "check -f rules.acf2 -u B1 --uid FINBATB1 put queue PAY.REQUEST";
    folder.authz(check).exits(0);
    folder.authz(&format!("{check} -f more.acf2")).exits(1);
}

#[test]
fn the_last_publish_rule_of_qpid_becomes_a_deny() {
    let acl = "acl allow ann@QPID publish exchange name=a\nacl deny all all\n";
    let folder = Folder::with(&[("a.acl", acl)]);
    let line = "revoke -f a.acl -u ann@QPID --format patch";
    folder
        .authz(line)
        .exits(0)
        .prints("+acl deny ann@QPID publish");
    folder
        .authz(&line.replace("patch", "commands"))
        .exits(2)
        .tells("--format patch");
}

#[test]
fn a_dump_is_never_patched() {
    let line = "grant -f samples/evidence/policy.mqsc -g pickers put queue SHIP.LABELS";
    authz(&format!("{line} --format patch"))
        .exits(2)
        .tells("--format commands");
    authz(line).exits(0).prints("is a dump");
}

#[test]
fn a_name_that_is_a_type_or_an_action_stays_a_name() {
    let line = format!("grant {PAY} -g apps put queue queue get q put connect qmgr --format json");
    let report = pay().authz(&line).exits(0).json();
    let names = Vec::from_iter(list(&report["items"]).map(|it| it["request"]["name"].clone()));
    assert_eq!(names, ["queue", "put", ""]);
}

#[test]
fn the_guide_starts_its_third_step_from_what_its_second_prints() {
    let folder = with_samples(&["onboard/before.mqsc", "onboard/after.mqsc", "onboard/group"]);
    let asked = "-u invsvc get,browse queue ORDERS.IN put queue INVOICE.OUT --client jms";
    let line = format!("grant -f before.mqsc --members group {asked} --format patch");
    let patch = folder.authz(&line).exits(0).stdout;
    folder.git_apply(&patch).exits(0);
    assert_eq!(folder.read("before.mqsc"), folder.read("after.mqsc"));
}

#[test]
fn a_log_is_granted_what_the_files_deny_and_no_failed_password() {
    let files = "-f samples/evidence/policy.mqsc --members samples/evidence/members.ldif";
    let grant = |log: &str| {
        authz(&format!(
            "grant {files} --log samples/evidence/{log} --format commands"
        ))
    };
    assert_eq!(commands(&grant("passwords.LOG").exits(1)), [""; 0]);
    let ran = grant("activity-verbose.txt").exits(0);
    assert!(
        matches!(commands(&ran)[..], [only] if only.contains("SHIP.LABELS") && only.ends_with("AUTHADD(PUT)"))
    );
    assert_eq!(commands(&grant("activity-summary.txt").exits(3)), [""; 0]);
}

#[test]
fn a_line_in_a_loop_stays_for_the_other_queue_manager() {
    let script =
        "for qm in QM1 QM2; do\nsetmqaut -m $qm -t q -n A -g temps +put\ndone\nendmqm QM1\n";
    for asked in ["", "put queue A"] {
        let folder = Folder::with(&[("a.sh", script)]);
        let line = format!("revoke -f a.sh -m QM1 -g temps {asked} --format patch");
        folder
            .git_apply(&folder.authz(&line).exits(0).stdout)
            .exits(0);
        folder
            .authz("check -f a.sh -m QM1 -g temps put queue A")
            .exits(1);
        folder
            .authz("check -f a.sh -m QM2 -g temps put queue A")
            .exits(0);
        assert!(folder.read("a.sh").ends_with("endmqm QM1\n"));
    }
}

#[test]
fn a_new_windows_account_keeps_its_domain() {
    let mqsc = "SET AUTHREC OBJTYPE(QMGR) GROUP('ops@CORP') AUTHADD(CONNECT)\n";
    let folder = Folder::with(&[
        ("a.mqsc", mqsc),
        ("m.csv", "user,group\nann@CORP,pay@CORP\n"),
    ]);
    for who in [r"-g 'CORP\pay'", "-u ann --members m.csv"] {
        let line = format!("grant -f a.mqsc --set mq.platform=windows {who} put queue A");
        folder.authz(&line).exits(0).prints("GROUP('pay@corp')");
    }
}

#[test]
fn callers_who_run_as_the_id_are_said_to_share_the_change() {
    let folder = pay();
    let shared = "DEFINE CHANNEL('WEB') CHLTYPE(SVRCONN) MCAUSER('bob')\n";
    folder.write("pay.mqsc", folder.read("pay.mqsc") + shared);
    let ran = folder.authz(&format!("revoke {PAY} -u carol put queue PAY.REPLY"));
    ran.exits(0).prints("channel WEB has MCAUSER bob");
}

#[test]
fn a_grant_on_a_transmission_queue_says_how_far_it_goes() {
    let folder = Folder::with(&[("a.mqsc", "DEFINE QLOCAL(QM2) USAGE(XMITQ)\n")]);
    let ran = folder.authz("grant -f a.mqsc -g ops put queue X qmgr=QM2");
    ran.exits(0).prints("reaches every queue at the other end");
}

#[test]
fn an_acf2_leaver_is_found_inside_a_uid_string() {
    let line = "revoke -f samples/acf2/mqp1 -u MQP1CHIN";
    authz(line).exits(3).prints("--uid");
    let ran = authz(&format!("{line} --uid 'STCMQ MQP1CHIN' --format commands")).exits(0);
    assert_eq!(
        commands(&ran)
            .iter()
            .filter(|it| it.starts_with("RECKEY"))
            .count(),
        3
    );
}

#[test]
fn a_change_for_one_member_is_none_for_the_group() {
    let rules = "$KEY(MQP1) TYPE(MQQ) ROLESET\n PAY.- ROLE(PAYR) ALLOW\n";
    let line = "revoke -f a.acf2 -u U2 -g PAYR put queue PAY.IN --format json";
    let report = Folder::with(&[("a.acf2", rules)])
        .authz(line)
        .exits(0)
        .json();
    assert_eq!(list(&report["others"]).count(), 0);
}

#[test]
fn racf_takes_no_impossible_id_and_lets_a_member_leave_its_grouping_profile() {
    let ask = |line: &str| authz(&format!("{line} -f samples/racf/mqp1 --format commands"));
    ask("grant -u john.smith --no-groups put queue A")
        .exits(1)
        .prints("is no RACF");
    let rules = "RDEFINE GMQQUEUE G1 UACC(NONE) ADDMEM(MQP1.A MQP1.B)\nPERMIT G1 CLASS(GMQQUEUE) ID(U1 U2) ACCESS(UPDATE)\n";
    let ran =
        Folder::with(&[("a.racf", rules)]).authz("revoke -f a.racf -u U1 --no-groups put queue A");
    ran.exits(0).prints("DELMEM(MQP1.A)");
}
