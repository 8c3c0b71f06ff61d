//! The lint rules across queue managers.

use serde_json::Value;

use crate::support::{Folder, list};

const PARTNER: &str = "partner-becomes-administrator";
const ROUTE: &str = "undeliverable-route";
const TWINS: &str = "twins-granted-differently";

const SHOP: &str = "DEFINE QLOCAL(HUB) USAGE(XMITQ)
DEFINE CHANNEL(SHOP.HUB) CHLTYPE(SDR) CONNAME('hub') XMITQ(HUB)
DEFINE QREMOTE(PAY.OUT) RNAME(PAY.IN) RQMNAME(HUB)
SET AUTHREC OBJTYPE(QMGR) GROUP('tills') AUTHADD(CONNECT,INQ)
";
const HUB: &str = "ALTER QMGR DEADQ(DLQ)
DEFINE QLOCAL(DLQ)
DEFINE QLOCAL(PAY.IN)
DEFINE CHANNEL(SHOP.HUB) CHLTYPE(RCVR) MCAUSER('mca')
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('mca') AUTHADD(CONNECT,INQ,SETALL)
";

fn grant(profile: &str, to: &str, authorities: &str) -> String {
    let kind = if to == "mca" { "PRINCIPAL" } else { "GROUP" };
    format!(
        "SET AUTHREC PROFILE('{profile}') OBJTYPE(QUEUE) {kind}('{to}') AUTHADD({authorities})\n"
    )
}

fn estate(members: &[(&str, &[&str])]) -> Folder {
    let folder = Folder::with(&[]);
    for (name, parts) in members {
        folder.write(&format!("e/{name}/all.mqsc"), parts.concat());
    }
    folder
}

/// The findings of one rule, each with a witness that replays unless it has none.
fn found(folder: &Folder, flags: &str, rule: &str) -> Vec<Value> {
    let report = folder.authz(&format!("lint {flags} --format json")).json();
    let all = Vec::from_iter(
        list(&report["findings"])
            .filter(|it| it["rule"] == rule)
            .cloned(),
    );
    for finding in &all {
        if let Some(command) = finding["witness_command"].as_str() {
            let words = command.strip_prefix("authz ").unwrap();
            let replayed = folder.authz(&format!("{words} --format json")).json();
            assert_eq!(
                replayed["decision"], finding["witness_decision"],
                "{command}"
            );
        }
    }
    all
}

fn messages(folder: &Folder, rule: &str) -> Vec<String> {
    let all = found(folder, "--estate e --no-groups", rule).into_iter();
    Vec::from_iter(all.map(|it| it["message"].as_str().unwrap().to_owned()))
}

/// PAY.OUT is in use, and the receiver may not put to PAY.IN.
fn broken(more_on_hub: &str) -> Folder {
    let used = grant("PAY.*", "tills", "PUT");
    estate(&[("SHOP", &[SHOP, &used]), ("HUB", &[HUB, more_on_hub])])
}

#[test]
fn a_receiver_is_told_with_its_partner_and_any_ordinary_user() {
    let commands = grant("SYSTEM.ADMIN.COMMAND.QUEUE", "mca", "PUT,SETALL");
    let with = |more: &str| estate(&[("SHOP", &[SHOP, more]), ("HUB", &[HUB, &commands])]);
    let told = "channel `SHOP.HUB` may put to `SYSTEM.ADMIN.COMMAND.QUEUE` as `mca`, so the \
        administrators of SHOP can administer HUB";
    assert_eq!(
        messages(&with(&grant("HUB", "tills", "PUT")), PARTNER),
        [told]
    );
    let forging = grant("HUB", "tills", "PUT,SETALL")
        + "SET AUTHREC OBJTYPE(QMGR) GROUP('tills') AUTHADD(SETALL)\n";
    let also = format!("{told}; so can group tills on SHOP, which is no administrator");
    assert_eq!(messages(&with(&forging), PARTNER), [also]);

    let unpaired = estate(&[
        ("SHOP", &["DEFINE QLOCAL(A)\n"]),
        ("HUB", &[HUB, &commands]),
    ]);
    assert_eq!(messages(&unpaired, PARTNER), [""; 0]);
    let exit = "ALTER CHANNEL(SHOP.HUB) CHLTYPE(RCVR) MSGEXIT('vet(Vet)')\n";
    let guarded = estate(&[("SHOP", &[SHOP]), ("HUB", &[HUB, &commands, exit])]);
    assert!(messages(&guarded, PARTNER)[0].starts_with("undecided: "));
}

#[test]
fn a_cluster_receiver_is_told_once_and_firmly_if_every_admitted_caller_gets_as_far() {
    let member = |name: &str| {
        format!(
            "DEFINE CHANNEL(TO.{name}) CHLTYPE(CLUSRCVR) CONNAME('{name}') CLUSTER(C) \
                MCAUSER('*NOACCESS') SSLCIPH(ANY_TLS12)\n"
        )
    };
    let mapped = "SET CHLAUTH(TO.A) TYPE(SSLPEERMAP) SSLPEER('O=Us') MCAUSER('mqm')\n";
    let [a, b, c] = ["A", "B", "C"].map(member);
    let folder = estate(&[("A", &[&a, mapped]), ("B", &[&b]), ("C", &[&c])]);
    let told = "channel `TO.A` runs as `mqm`, so the administrators of B and 1 more in cluster C \
        can administer A";
    assert_eq!(messages(&folder, PARTNER), [told]);
    assert_eq!(messages(&folder, "privileged-channel-id"), [""; 0]);
    assert_eq!(found(&folder, "-f e/A", "privileged-channel-id").len(), 1);
}

#[test]
fn a_privileged_receiver_makes_one_finding() {
    let blank = "DEFINE CHANNEL(SHOP.HUB) CHLTYPE(RCVR)\n";
    let folder = estate(&[("SHOP", &[SHOP]), ("HUB", &[blank])]);
    assert_eq!(messages(&folder, PARTNER), [""; 0]);
    let told = messages(&folder, "privileged-channel-id");
    assert!(told[0].ends_with("no MCAUSER, so the administrators of SHOP can administer HUB"));
    folder.write(
        "authz.toml",
        "version = 1\n[lint.levels]\nprivileged-channel-id = 'off'",
    );
    assert_eq!(messages(&folder, PARTNER).len(), 1);
}

#[test]
fn a_missing_grant_is_told_once_with_what_becomes_of_the_message() {
    let lacks = "channel `SHOP.HUB` runs as `mca`, which lacks `put` and `setall` on queue \
        `PAY.IN`, so a message from `PAY.OUT` on SHOP";
    let dead_letters = grant("DLQ", "mca", "PUT,SETALL");
    let unused = "ALTER CHANNEL(SHOP.HUB) CHLTYPE(RCVR) USEDLQ(NO)\n";
    for (more, fate) in [
        (dead_letters.as_str(), "goes to `DLQ`"),
        ("", "stops the channel, which may not put to `DLQ` either"),
        (unused, "stops the channel, which has USEDLQ(NO)"),
    ] {
        assert_eq!(messages(&broken(more), ROUTE), [format!("{lacks} {fate}")]);
    }
    for cure in [
        &grant("PAY.IN", "mca", "PUT,SETALL"),
        "ALTER QLOCAL(PAY.IN) PUT(DISABLED)\n",
    ] {
        assert_eq!(messages(&broken(cure), ROUTE), [""; 0]);
    }

    let folder = broken(&dead_letters);
    let more =
        "DEFINE QALIAS(PAY.ALIAS) TARGET(PAY.OUT)\nDEFINE QLOCAL(PAY.TAP) STREAMQ(PAY.OUT)\n";
    folder.write("e/SHOP/more.mqsc", more);
    insta::assert_snapshot!(folder.authz("lint --estate e --no-groups").exits(1).stdout);
}

#[test]
fn a_route_counts_only_if_somebody_may_use_it() {
    let subscription = "DEFINE TOPIC(SALES) TOPICSTR('sales')
DEFINE SUB(COPY) TOPICSTR('sales/#') DEST(PAY.OUT) SUBUSER('mqm')\n";
    let with = |more: &str| estate(&[("SHOP", &[SHOP, subscription, more]), ("HUB", &[HUB])]);
    assert_eq!(messages(&with(""), ROUTE), [""; 0]);
    let publishing = "SET AUTHREC PROFILE(SALES) OBJTYPE(TOPIC) GROUP('tills') AUTHADD(PUB)\n";
    let told = messages(&with(publishing), ROUTE);
    assert!(told[0].starts_with("channel") && told[0].contains("subscription `COPY` on SHOP"));
}

#[test]
fn what_may_be_granted_elsewhere_is_undecided() {
    let folder = broken(&grant("PAY.IN", "agents", "PUT,SETALL"));
    assert_eq!(
        found(&folder, "--estate e --no-groups", ROUTE)[0]["severity"],
        "warning"
    );
    let open = found(&folder, "--estate e", ROUTE);
    assert_eq!((open.len(), &open[0]["severity"]), (1, &"note".into()));

    folder.write(
        "e/HUB/more.sh",
        "setmqaut -m HUB -t q -n $QUEUE -p mca +put +setall\n",
    );
    assert!(messages(&folder, ROUTE)[0].starts_with("undecided: "));
}

#[test]
fn a_delivery_that_two_groups_would_allow_together_is_unknown() {
    let grants = grant("PAY.IN", "putters", "PUT") + &grant("PAY.IN", "setters", "SETALL");
    let asked = "check -f e/HUB -u anyone --channel SHOP.HUB put queue PAY.IN";
    broken(&grants).authz(asked).exits(3);
}

#[test]
fn twins_are_compared_by_verdict_and_the_odd_one_is_told() {
    let queues = "DEFINE QLOCAL(P.A)\nDEFINE QLOCAL(P.B)\nDEFINE QLOCAL(P.C)\n";
    let generic = grant("P.*", "pay", "GET,PUT");
    let single = ["P.A", "P.B", "P.C"]
        .map(|it| grant(it, "pay", "PUT,GET"))
        .concat();
    let with = |odd: &str| {
        let folder = estate(&[("A", &[queues, &generic]), ("B", &[queues, odd])]);
        folder.write("e/C/all.mqsc", [queues, &single].concat());
        messages(&folder, TWINS)
    };
    assert_eq!(with(&single), [""; 0]);
    assert_eq!(
        with(&(single.clone() + "ALTER QLOCAL(P.A) GET(DISABLED)\n")),
        [""; 0]
    );
    let lacks = "group pay lacks `get` on queue `P.A` on B, but has it on A and 1 more of its \
        twins; 2 more objects differ";
    assert_eq!(with(&grant("P.*", "pay", "PUT")), [lacks]);
    let extra = "group ops has `clr` on queue `P.B` on B, but not on A and 1 more of its twins";
    assert_eq!(
        with(&(single.clone() + &grant("P.B", "ops", "CLR"))),
        [extra]
    );
    // With more queues of its own it is no twin, and with a group of its own that one stands for the other.
    assert_eq!(with("DEFINE QLOCAL(X)\nDEFINE QLOCAL(Y)\n"), [""; 0]);
    assert_eq!(with(&grant("P.*", "pay2", "GET")), [""; 0]);
}

#[test]
fn the_hosts_of_a_cluster_queue_are_twins_for_it() {
    let host = |name: &str, authorities| {
        format!(
            "DEFINE CHANNEL(TO.{name}) CHLTYPE(CLUSRCVR) CONNAME('{name}') CLUSTER(C) MCAUSER('x')\n\
            DEFINE QLOCAL(WORK) CLUSTER(C)\n{}",
            grant("WORK", "workers", authorities)
        )
    };
    let folder = estate(&[("A", &[&host("A", "GET,INQ")]), ("B", &[&host("B", "INQ")])]);
    let told = "group workers has `get` on queue `WORK` on A, but not on B, which hosts it too";
    assert_eq!(messages(&folder, TWINS), [told]);
}

#[test]
fn a_table_with_each_gives_notes_until_a_level_is_set() {
    let folder = broken("");
    let table = "version = 1\n[policy.live]\neach = 'e/*'\nfiles = '{dir}'\nno-groups = true\n";
    folder.write("authz.toml", table);
    for flags in ["", "--policy live"] {
        folder.authz(&format!("lint {flags}")).exits(0);
        assert_eq!(found(&folder, flags, ROUTE)[0]["severity"], "note");
    }
    folder.write(
        "authz.toml",
        format!("{table}[lint.levels]\n{ROUTE} = 'error'\n"),
    );
    for format in ["text", "json", "sarif", "github", "junit"] {
        let ran = folder.authz(&format!("lint --format {format}")).exits(1);
        ran.prints(ROUTE).prints("SHOP/all.mqsc");
    }
}

#[test]
fn comments_and_baselines_hold_when_only_a_part_is_linted() {
    let folder = broken("");
    let (whole, baseline) = ("lint --estate e --no-groups", "--baseline b.json");
    folder.authz(&format!("{whole} -m SHOP")).exits(0);
    folder.authz(&format!("{whole} -m HUB")).exits(1);
    folder
        .authz(&format!("{whole} {baseline} --write-baseline"))
        .exits(0);
    let written = folder.read("b.json");
    folder.authz(&format!(
        "lint -f e/HUB --no-groups {baseline} --write-baseline"
    ));
    assert_eq!(folder.read("b.json"), written);
    folder.write("e/HUB/all.mqsc", format!("* moved\n{HUB}"));
    folder.authz(&format!("{whole} {baseline}")).exits(0);

    let comment = format!("* authz: ignore {ROUTE} not live yet\nDEFINE QLOCAL(PAY.IN)");
    folder.write(
        "e/HUB/all.mqsc",
        HUB.replace("DEFINE QLOCAL(PAY.IN)", &comment),
    );
    folder.authz(whole).exits(0).prints("1 ignored");
    folder.authz("lint -f e/HUB").exits(0);
    folder.write("e/SHOP/all.mqsc", "DEFINE QLOCAL(");
    assert_eq!(messages(&folder, "unused-ignore"), [""; 0]);
    folder.write("e/SHOP/all.mqsc", SHOP);
    assert_eq!(messages(&folder, "unused-ignore").len(), 1);
}
