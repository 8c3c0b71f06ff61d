//! What `audit` claims about itself: its counts, its limits and its advice.

use serde_json::json;

use crate::support::{Folder, authz, list};

const SAMPLE: &str = "audit --estate samples/estate/dumps --members samples/estate/group";

#[test]
fn a_review_of_z_os_says_which_kind_of_connection_it_shows() {
    for (flags, kind, others) in [
        ("", "only batch connections", "zos.conn=cics, ims or chin"),
        (
            "--set zos.conn=chin",
            "only the channel initiator",
            "zos.conn=batch, cics or ims",
        ),
    ] {
        let written = |format| {
            authz(&format!(
                "audit -f samples/acf2/mqp1 {flags} --format {format}"
            ))
        };
        let markdown = written("markdown").stdout;
        for title in ["What this review does not cover", "Who can get in"] {
            let section = markdown
                .split("\n## ")
                .find(|it| it.starts_with(title))
                .unwrap();
            assert!(
                section.contains(kind) && section.contains(others),
                "{section}"
            );
        }
        for format in ["html", "csv", "json"] {
            written(format).prints(kind);
        }
    }
    let review = authz(&format!("{SAMPLE} --format json")).json();
    assert_eq!(review["entrances_shown"], json!([]));
}

#[test]
fn an_administrator_counts_once_in_the_strongest_class() {
    authz(&format!("{SAMPLE} --format markdown"))
        .prints("| Direct administrators | 2 |")
        .prints("| Indirect administrators | 6 |")
        .prints("| Possible administrators | 0 |")
        .prints("Each counts once");
}

#[test]
fn a_possible_administrator_who_would_be_news_makes_the_review_incomplete() {
    let review = authz(&format!("{SAMPLE} --format json")).exits(3).json();
    let gaps = Vec::from_iter(list(&review["gaps"]));
    assert_eq!(gaps.len(), 1);
    assert_eq!(gaps[0]["qmgrs"], json!(["HUB"]));
    let text = gaps[0]["text"].as_str().unwrap();
    assert!(
        text.contains("group reports") && !text.contains("mqm"),
        "{text}"
    );
    authz(&format!("{SAMPLE} -m HUB")).exits(3);
    authz(&format!("{SAMPLE} -m PAY")).exits(0);

    // With the initiation queue closed, only mqm is left to define a sender.
    let folder = Folder::with(&[]);
    for name in [
        "dumps/BRANCH.mqsc",
        "dumps/HUB.mqsc",
        "dumps/PAY.mqsc",
        "group",
    ] {
        let text = std::fs::read_to_string(format!("samples/estate/{name}")).unwrap();
        folder.write(name, text.replace("PROFILE('PAY.**')", "PROFILE('PAY.IN')"));
    }
    let ran = folder.authz("audit --estate dumps --members group --format json");
    let review = ran.exits(0).json();
    assert!(list(&review["administrators"]).any(|it| it["standing"] == "perhaps"));
}

#[test]
fn what_routes_use_is_not_called_unmodelled_without_a_word() {
    authz(&format!("{SAMPLE} --format markdown"))
        .prints("not modelled for plain verdicts")
        .prints("do use some of them");
}

#[test]
fn a_row_stands_once_and_a_partner_s_name_is_in_words() {
    let review = authz(&format!("{SAMPLE} --format json")).json();
    let publishing = list(&review["access"]).filter(|it| it["actions"] == json!(["pub"]));
    let exceptions = Vec::from_iter(publishing.map(|it| &it["except"]));
    assert_eq!(exceptions, [&json!(["$SYS/MQ/*"])]);
    let way = list(&review["entrances"]).find(|it| it["names"] == json!(["HUB.PAY"]));
    assert_eq!(
        way.unwrap()["conditions"],
        json!(["any queue manager's name"])
    );
}

#[test]
fn advice_names_only_flags_that_audit_takes() {
    let ran = authz("audit --estate samples/estate/dumps --format json");
    let ran = ran.prints("give the groups with `--members`, or");
    assert!(!ran.stdout.contains("`-g`"), "{}", ran.stdout);
}
