//! `explain --redact`: a reply that names nobody else, and a policy for a vendor.

use crate::support::{Folder, Ran, authz, run_in};

#[track_caller]
fn assert_lacks(ran: &Ran, words: &[&str]) {
    let all = format!("{}{}", ran.stdout, ran.stderr).to_lowercase();
    for word in words {
        assert!(!all.contains(word), "`{word}` is in:\n{all}");
    }
}

/// The first line of an export that says how to ask, run beside the export alone.
fn ask(export: &str) -> Ran {
    let command = export.lines().find_map(|it| it.strip_prefix("#   authz "));
    Folder::with(&[("redacted.txt", export)]).authz(command.unwrap())
}

/// Each has a rule for treasury on line 2, which the plain answer shows.
const POLICIES: [(&str, &str, &str); 5] = [
    (
        "a.sh",
        "# treasury\nsetmqaut -t q -n 'PAY.**' -g treasury +get\n\
         setmqaut -t q -n PAY.** -g helpdesk +inq\nsetmqaut –t q -n TREASURY -g treasury +put\n",
        "-u dave -g helpdesk get queue PAY.IN",
    ),
    (
        "a.mqsc",
        "DEFINE CHANNEL(PAY) CHLTYPE(SVRCONN) SSLCIPH(ANY) DESCR('for treasury')\n\
         SET CHLAUTH(PAY) TYPE(SSLPEERMAP) SSLPEER('CN=treasury') MCAUSER('treasury')\n\
         SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)\n",
        "-u dave -g helpdesk --host 10.1.2.3 connect channel PAY sslpeer=CN=dave",
    ),
    (
        "a.acf2",
        "$KEY(MQP1) TYPE(MQQ)\n PAY.- UID(TREASURY) ALLOW\n - UID(*) PREVENT\n",
        "-u DAVE --uid HELPDESKDAVE get queue PAY.IN",
    ),
    (
        "a.racf",
        "RDEFINE MQQUEUE MQP1.PAY.** UACC(NONE) OWNER(TREASURY)\n\
         PERMIT MQP1.PAY.** CLASS(MQQUEUE) ID(TREASURY) ACCESS(UPDATE)\n",
        "-u DAVE -g HELPDESK get queue PAY.IN",
    ),
    (
        "a.acl",
        "group treasury ann@BANK\nacl allow treasury consume queue name=pay\nacl deny all all\n",
        "-u dave@BANK consume queue pay",
    ),
];

#[test]
fn a_reply_has_neither_the_names_nor_the_rules_of_others() {
    for (name, text, question) in POLICIES {
        let path = format!("treasury/{name}");
        let folder = Folder::with(&[(&path, text)]);
        let explain = |flags: &str| {
            let ran = folder.authz(&format!("explain -v -f {path} {question} {flags}"));
            ran.exits(1)
        };
        explain("").prints(&format!("{name}:2"));
        for format in ["text", "markdown", "json"] {
            let reply = explain(&format!("--redact --format {format}"));
            assert_lacks(&reply, &["treasury", &format!("{name}:2"), "\"line\": 2\n"]);
            assert!(reply.stdout.to_lowercase().contains("dave"), "{reply:?}");
            let reply = explain(&format!("--redact=all --format {format}"));
            assert_lacks(&reply, &["treasury", "dave", "helpdesk", "pay", "10.1.2"]);
        }
        let export = explain("--redact --format policy");
        assert_lacks(&export, &["treasury", "dave", "helpdesk", "pay", "10.1.2"]);
        ask(&export.stdout).exits(1);
    }
}

#[test]
fn a_fix_is_the_real_one_or_says_that_it_is_not() {
    const WARNING: &str = "holds replaced names";
    let explain = "explain -f samples/mq/qm1 --members samples/mq/members.txt --redact";
    let own = authz(&format!("{explain} -u dave browse queue PAY.IN"))
        .prints("setmqaut -m QM1 -t queue -n PAY.IN -g support +browse +inq +dsp");
    assert_lacks(&own, &[WARNING]);
    let rules = "DEFINE CHANNEL(APP) CHLTYPE(SVRCONN) MCAUSER('ledger')\n\
        SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('ledger') AUTHADD(CONNECT)\n";
    let mapped = Folder::with(&[("a.mqsc", rules)])
        .authz("explain -f a.mqsc --no-groups -u ann --channel APP put queue A --redact");
    assert_lacks(&mapped.prints(WARNING), &["ledger"]);
    let json = authz(&format!(
        "{explain} -u dave browse queue PAY.IN --format json"
    ))
    .json();
    assert!(json["fix"].is_object() && json["fix"]["patch"].is_null());
}

#[test]
fn a_log_of_several_callers_needs_one_to_be_chosen() {
    let explain = "explain -f samples/qpid/broker.acl --log samples/logs/qpidd.log";
    let refused = authz(&format!("{explain} --redact")).exits(2);
    assert_lacks(&refused.tells("2 callers"), &["shop"]);
    let reply = authz(&format!("{explain} --redact -u invoicer@SHOP")).exits(1);
    assert_lacks(&reply.prints("invoicer@SHOP"), &["web", "orders"]);
    let all = authz(&format!("{explain} --redact=all")).exits(1);
    assert_lacks(&all, &["shop", "invoicer", "billing", "orders", "samples"]);
}

#[test]
fn all_that_the_verdict_needs_comes_along() {
    let folder = Folder::with(&[
        (
            "pay/setup.sh",
            "#!/bin/sh\nrunmqsc $QMGR < objects.mqsc\nsetmqaut -m $QMGR -t q -n 'LEDG?R.*' -p ann +put # for ann\n",
        ),
        (
            "pay/objects.mqsc",
            "DEFINE QALIAS(LED+\n  GER.IN) TARGET(BOOKS) DESCR('the general ledger')\nDEFINE AUTHINFO(LDAP) AUTHTYPE(IDPWLDAP) LDAPPWD('channel')\n",
        ),
        (
            "ids",
            "uid=1(ann) gid=2(finance)\nuid=3(bob) gid=4(guests) groups=2(finance)\n",
        ),
    ]);
    let explain = "explain -f pay --members ids --var QMGR=BANK --set mq.security-policy=group \
        --with 'SET AUTHREC PROFILE(LEDGER.OUT) OBJTYPE(QUEUE) GROUP(finance) AUTHADD(GET)' \
        --redact --format policy -u bob";
    for (question, code) in [("put queue LEDGER.IN", 0), ("get queue LEDGER.IN", 1)] {
        let export = folder.authz(&format!("{explain} {question}")).exits(code);
        let names = [
            "ledg", "finance", "bank", "books", "ann", "bob", "for ", "channel",
        ];
        assert_lacks(&export, &names);
        ask(&export.prints("DESCR('x')").stdout).exits(code);
    }
}

#[test]
fn nothing_is_printed_if_the_verdict_would_change() {
    // To the broker, `10.1` is 10.0.0.1.
    let rule = "acl deny ann@BANK create connection host=10.1\n";
    let folder = Folder::with(&[("a.acl", rule)]);
    let explain = "explain -f a.acl -u ann@BANK --host 10.0.0.1 create connection --redact=all";
    for format in ["text", "policy"] {
        let ran = folder.authz(&format!("{explain} --format {format}"));
        assert_eq!(ran.exits(2).tells("another verdict").stdout, "");
    }
}

#[test]
fn errors_quote_nothing() {
    let folder = Folder::with(&[("treasury.sh", "setmqaut -t q -n A -g treasury +gte\n")]);
    for file in ["treasury.sh", "treasury/lost.sh"] {
        let ran = folder.authz(&format!("explain -f {file} -g a get queue A --redact"));
        assert_lacks(&ran.exits(2).tells("without `--redact`"), &["treasury"]);
    }
}

#[test]
fn a_patch_cannot_be_redacted_and_a_policy_must_be() {
    let explain = "explain -f samples/mq/queues.sh -g apps put queue SYSTEM.JOBS";
    authz(&format!("{explain} --format patch --redact")).exits(2);
    authz(&format!("{explain} --format policy")).exits(2);
}

#[test]
fn a_part_of_an_export_is_never_patched_and_a_wrong_heading_is_refused() {
    let folder = Folder::with(&[]);
    let explain = "explain -f - -g ops put queue A --format patch";
    let export = "# a note\n=== authz setmqaut a.sh\nsetmqaut -t q -n A -g apps +put\n";
    let ran = run_in(folder.path(), explain, export).exits(1);
    assert_eq!(ran.tells("SET AUTHREC").stdout, "");
    let wrong = format!("{export}=== authz cobol b.sh\n");
    run_in(folder.path(), explain, &wrong)
        .exits(2)
        .tells("<stdin>:4");
    let mail = export.replace("setmqaut a.sh", "output from yesterday ===");
    run_in(
        folder.path(),
        "check -f - --dialect paste -g apps put queue A",
        &mail,
    )
    .exits(0);
}

#[test]
fn every_sample_is_exported_with_its_verdict() {
    const BILLING: &str = "-g shop put queue BILLING.IN";
    const CONNECT: &str = "-u bob@QPID --host 10.0.0.5 create connection";
    for (policy, question) in [
        ("acf2/epub.acf2", "-u APP1 subscribe topic EPUB/news"),
        ("acf2/topics.acf2", "-u APP1 subscribe topic EPUB/news"),
        (
            "acf2/mqp1",
            "-u AUD1 --uid FINAUDAUD1 browse queue PAY.REQUEST",
        ),
        ("deployed", "-g support browse queue PAY.IN"),
        (
            "mq/channels.mqsc",
            "-u ann -g '' --host 192.0.2.3 connect channel WEB.SVRCONN",
        ),
        ("mq/configmap.yaml", BILLING),
        ("mq/qm1", "-g orders put queue ORDERS.TO.PAY"),
        ("mq/queues.sh", "-g apps put queue SYSTEM.JOBS"),
        ("mq/setup.bat", BILLING),
        ("mq/setup.sh", BILLING),
        ("mq/shorthand.sh", BILLING),
        ("mq/topics.mqsc", "-g analysts sub topic Price/Fruit"),
        ("qpid/broker.acl", "-u web1@SHOP consume queue tmp.web1.a"),
        ("qpid/connections.acl", CONNECT),
        ("qpid/phased.acl", CONNECT),
        ("racf/mqp1", "-u PAYB02 put queue PAY.REQUEST"),
    ] {
        let code = authz(&format!("check -f samples/{policy} {question}")).code;
        let explain = format!("explain -f samples/{policy} {question} --redact --format policy");
        let export = authz(&explain).exits(code);
        let names = [
            "epub", "pay", "billing", "shop", "support", "orders", "fruit", "bob",
        ];
        assert_lacks(&export, &names);
        ask(&export.stdout).exits(code);
    }
}

#[test]
fn a_record_that_names_nobody_is_not_put_in_a_reply_beside_the_askers_own() {
    let blocked = |channel: &str, values: &str| {
        format!(
            "AMQ9777E: Channel was blocked\nEXPLANATION:\nThe inbound channel '{channel}' was blocked from address \
             '10.21.0.14' because the active values of the channel matched a record configured with \
             USERSRC(NOACCESS). The active values of the channel were '{values}'.\n"
        )
    };
    let log = blocked("OPS", "CLNTUSER(dave)") + &blocked("TREASURY", "SSLPEER(CN=wire)");
    let rules = "SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)\n";
    let ran = Folder::with(&[("a.mqsc", rules), ("log", &log)])
        .authz("explain -f a.mqsc --log log --redact -u dave")
        .exits(1)
        .prints("channel OPS")
        .tells("left out: 1 refusal");
    assert!(!ran.stdout.contains("TREASURY"), "{ran:?}");
}
