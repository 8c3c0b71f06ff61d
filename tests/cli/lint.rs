//! `authz lint` as a gate.

use serde_json::Value;

use crate::support::{Folder, Ran, authz, list};

const SHADOWED: &str = "acl allow all consume queue name=orders.*\n\
    acl deny bob@QPID consume queue name=orders.eu\nacl deny all all\n";

fn findings(ran: &Ran) -> Vec<Value> {
    ran.json()["findings"].as_array().unwrap().clone()
}

fn unreachable(text: &str) -> Vec<(u64, String, Vec<u64>)> {
    let ran = Folder::with(&[("a.acl", text)]).authz("lint -f a.acl --format json");
    let dead = findings(&ran)
        .into_iter()
        .filter(|finding| finding["rule"] == "unreachable-rule");
    let line = |place: &Value| place["line"].as_u64().unwrap();
    dead.map(|finding| {
        let cover = list(&finding["related"]).map(line).collect();
        (
            line(&finding),
            finding["severity"].as_str().unwrap().to_owned(),
            cover,
        )
    })
    .collect()
}

#[test]
fn each_rule_finds_its_bad_example_and_not_its_good_one_and_every_witness_replays() {
    let rules = authz("lint --list --format json").exits(0).json();
    let mut witnesses = 0;
    for rule in rules.as_array().unwrap() {
        for kind in ["bad", "good"] {
            let folder = Folder::with(&[]);
            for file in rule[kind]["files"].as_array().unwrap() {
                folder.write(
                    file["name"].as_str().unwrap(),
                    file["text"].as_str().unwrap(),
                );
            }
            let words = list(&rule[kind]["arguments"]).map(|word| word.as_str().unwrap());
            let found = findings(&folder.authz(&format!(
                "lint --format json {}",
                shlex::try_join(words).unwrap()
            )));
            let fires = found.iter().any(|finding| finding["rule"] == rule["name"]);
            assert_eq!(
                fires,
                kind == "bad",
                "the {kind} example of {}: {found:#?}",
                rule["name"]
            );
            assert!(
                kind == "bad" || found.iter().all(|finding| finding["refused"] == false),
                "{found:#?}"
            );
            for finding in found.iter().filter(|finding| !finding["witness"].is_null()) {
                assert!(finding["witness"]["groups"].is_array());
                let command = finding["witness_command"]
                    .as_str()
                    .unwrap()
                    .strip_prefix("authz ")
                    .unwrap();
                let replayed = folder.authz(&format!("{command} --format json"));
                assert_eq!(
                    replayed.json()["decision"],
                    finding["witness_decision"],
                    "{command}"
                );
                witnesses += 1;
            }
        }
    }
    assert!(witnesses > 15);
    assert_eq!(
        authz("lint --list").stdout.lines().count(),
        rules.as_array().unwrap().len()
    );
}

#[test]
fn rules_that_only_together_cover_another_are_named() {
    let error = |line, cover: &[u64]| vec![(line, "error".to_owned(), cover.to_vec())];
    let members = "group g a@Q b@Q\nacl deny a@Q consume queue\nacl deny b@Q consume queue\nacl allow g consume queue\n";
    assert_eq!(unreachable(members), error(4, &[2, 3]));
    assert_eq!(unreachable(&members.replace("b@Q\n", "b@Q c@Q\n")), []);

    let publish =
        |permission, key| format!("acl {permission} all publish exchange routingkey={key}\n");
    let keys = ["x", "x.*", "x.*.*.#"].map(|key| publish("deny", key));
    assert_eq!(
        unreachable(&(keys.concat() + &publish("allow", "x.#"))),
        error(4, &[1, 2, 3])
    );
    assert_eq!(
        unreachable(&(keys[1..].concat() + &publish("allow", "x.#"))),
        []
    );

    let halves = "acl deny all create connection host=10.0.0.0,10.0.0.127\n\
        acl deny all create connection host=10.0.0.128,10.0.0.255\n\
        acl deny all create connection host=10.0.0.0,10.0.0.255\n";
    assert_eq!(unreachable(halves), [(3, "warning".to_owned(), vec![1, 2])]);
    assert_eq!(unreachable(&halves.replace(".128", ".129")), []);
}

#[test]
fn a_finding_shows_both_rules_and_a_witness() {
    insta::assert_snapshot!(
        Folder::with(&[("a.acl", SHADOWED)])
            .authz("lint a.acl --fail-on error")
            .exits(1)
            .stdout
    );
}

#[test]
fn a_walk_honours_ignore_files_and_is_not_green_without_a_file() {
    let folder = Folder::with(&[
        ("notes.txt", "hello"),
        ("old/a.acl", SHADOWED),
        (".gitignore", "old/\n"),
    ]);
    folder.authz("lint").exits(2).tells("read 0 files");
    folder.write("attic/b.acl", SHADOWED);
    assert_eq!(
        folder.authz("lint --format json").exits(1).json()["files_read"],
        1
    );
    folder.write("authz.toml", "version = 1\n[lint]\nexclude = ['attic/']");
    folder.authz("lint").exits(2);
}

#[test]
fn levels_and_comments_silence_a_finding_and_an_idle_comment_is_one() {
    let rules = |folder: &Folder| -> Vec<Value> {
        let all = findings(&folder.authz("lint -f a.acl --format json"));
        all.iter()
            .filter(|finding| finding["severity"] != "note")
            .map(|finding| finding["rule"].clone())
            .collect()
    };
    let folder = Folder::with(&[("a.acl", SHADOWED)]);
    assert!(rules(&folder).contains(&"unreachable-rule".into()));
    let comment = "# authz: ignore unreachable-rule kept for now\n";
    folder.write(
        "a.acl",
        SHADOWED.replace("acl deny bob", &format!("{comment}acl deny bob")),
    );
    assert!(!rules(&folder).contains(&"unreachable-rule".into()));
    folder.write("a.acl", format!("{comment}{SHADOWED}"));
    assert!(rules(&folder).contains(&"unused-ignore".into()));
    folder.write(
        "authz.toml",
        "version = 1\n[lint.levels]\nunreachable-rule = 'note'",
    );
    assert!(!rules(&folder).contains(&"unreachable-rule".into()));
}

#[test]
fn a_baseline_survives_moved_lines_and_lets_no_new_finding_by() {
    let folder = Folder::with(&[("a.acl", SHADOWED)]);
    folder
        .authz("lint a.acl --baseline b.json --write-baseline")
        .exits(0);
    folder.write(
        "a.acl",
        format!("# moved\n\n{SHADOWED}").replace('\n', "\r\n"),
    );
    folder.authz("lint a.acl --baseline b.json").exits(0);
    folder.write(
        "a.acl",
        SHADOWED.replace(
            "acl deny all",
            "acl deny eve@QPID consume queue name=orders.eu\nacl deny all",
        ),
    );
    folder.authz("lint a.acl --baseline b.json").exits(1);
}

#[test]
fn a_shared_file_gives_its_finding_once() {
    let config = "version = 1\n[policy.all]\neach = 'brokers/*'\nfiles = ['common.acl', '{dir}']";
    let (common, mode) = SHADOWED.split_at(SHADOWED.find("acl deny all").unwrap());
    let folder = Folder::with(&[
        ("authz.toml", config),
        ("common.acl", common),
        ("brokers/a/a.acl", mode),
        ("brokers/b/b.acl", mode),
    ]);
    let mut found = findings(&folder.authz("lint --format json").exits(1));
    found.retain(|finding| finding["rule"] == "unreachable-rule");
    assert_eq!(found.len(), 1);
    assert_eq!(found[0]["policies"], serde_json::json!(["all/a", "all/b"]));
}

#[test]
fn each_ci_format_places_the_finding() {
    let folder = Folder::with(&[("a.acl", SHADOWED)]);
    let sarif = folder.authz("lint a.acl --format sarif").exits(1).json();
    assert_eq!(sarif["version"], "2.1.0");
    let results = sarif["runs"][0]["results"].as_array().unwrap();
    let result = results
        .iter()
        .find(|result| result["ruleId"] == "unreachable-rule")
        .unwrap();
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(
        (
            &place["artifactLocation"]["uri"],
            &place["region"]["startLine"]
        ),
        (&"a.acl".into(), &2.into())
    );
    folder
        .authz("lint a.acl --format github")
        .prints("::error file=a.acl,line=2");
    folder.authz("lint a.acl --format junit").prints("<failure");
}

#[test]
fn a_name_gives_one_finding_and_a_fragment_none_about_what_it_lacks() {
    let grant = "SET AUTHREC OBJTYPE(QMGR) GROUP(apps) AUTHADD(CONNECT)\n";
    let folder = Folder::with(&[(
        "a.mqsc",
        &format!("ALTER QLOCAL(ELSEWHERE) PUT(ENABLED)\n{grant}{grant}"),
    )]);
    let rules = |line| {
        findings(&folder.authz(line))
            .iter()
            .map(|finding| finding["rule"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(rules("lint a.mqsc --format json"), ["unquoted-lower-case"]);
    assert_eq!(
        rules("lint -f a.mqsc --format json"),
        ["load-warning", "unquoted-lower-case"]
    );
}

#[test]
fn a_baseline_does_not_accept_a_worse_finding_or_one_about_someone_else() {
    let script = |group| format!("G={group}\nsetmqaut -m QM1 -t qmgr -g $G +connect +chg\n");
    let off = "ALTER QMGR CHLAUTH(DISABLED)\n";
    for (name, before, after) in [
        ("a.sh", script("ops"), script("interns")),
        (
            "a.mqsc",
            off.to_owned(),
            format!("{off}ALTER QMGR CONNAUTH(' ')\n"),
        ),
    ] {
        let (folder, lint) = (
            Folder::with(&[(name, &before)]),
            format!("lint -f {name} --baseline b.json"),
        );
        folder.authz(&format!("{lint} --write-baseline")).exits(0);
        folder.authz(&lint).exits(0);
        folder.write(name, after);
        folder.authz(&lint).exits(1);
    }
}

#[test]
fn a_walk_enters_hidden_folders_and_a_string_is_no_comment() {
    let text =
        "echo \"# authz: ignore-file public-grant just text\"\nsetmqaut -t q -n Q -g nobody +get\n";
    let ran = Folder::with(&[(".deploy/a.sh", text)])
        .authz("lint")
        .exits(1);
    assert!(ran.stdout.contains("[public-grant]"), "{ran:?}");
}

#[test]
fn a_z_os_grant_on_an_undefined_topic_object_is_found_once_others_are_defined() {
    let rules =
        "$KEY(MQP1) TYPE(MXT)\n SUBSCRIBE.NEWS UID(APP) ALLOW\n SUBSCRIBE.PRICE UID(APP) ALLOW\n";
    let folder = Folder::with(&[
        ("a.acf2", rules),
        ("t.mqsc", "DEFINE TOPIC(PRICE) TOPICSTR('Price')\n"),
    ]);
    folder.authz("lint -f a.acf2").exits(0);
    let found = folder
        .authz("lint -f a.acf2 -f t.mqsc --format json")
        .exits(1)
        .json();
    let [only] = found["findings"].as_array().unwrap().as_slice() else {
        panic!("{found}")
    };
    assert_eq!(
        (&only["rule"], &only["line"]),
        (&"grant-without-topic".into(), &2.into())
    );
}

/// Forty queue managers, each with a file of its own.
fn estate(text_of: impl Fn(usize) -> String) -> Folder {
    let folder = Folder::with(&[]);
    for number in 1..=40 {
        folder.write(&format!("QM{number:02}.mqsc"), text_of(number));
    }
    folder
}

#[test]
fn text_opens_with_the_worst_and_tells_each_cause_once() {
    let folder = estate(|number| {
        let grant = format!("SET AUTHREC OBJTYPE(QMGR) GROUP('app{number}') AUTHADD(ALLMQI)\n");
        match number {
            39.. => grant + "ALTER QMGR CHLAUTH(DISABLED) CONNAUTH(' ')\n",
            7 => grant + "SET AUTHREC PROFILE(A) OBJTYPE(CHANNEL) GROUP('web') AUTHADD(CHG)\n",
            _ => grant,
        }
    });
    insta::assert_snapshot!(folder.authz("lint").exits(1).stdout);
    assert_eq!(findings(&folder.authz("lint --format json")).len(), 43);
    let every = folder.authz("lint -v").stdout;
    assert!(every.starts_with("error[channel-checks-off]"));
    assert_eq!(every.matches("[administrative-authority]").count(), 41);
}

#[test]
fn many_causes_fit_300_lines_and_all_are_counted() {
    let folder = estate(|number| {
        let typo = |at| format!("SET AUTHREC OBJTYPE(QMGR) GROUP('a') AUTHADD(X{number}Y{at})\n");
        (0..3).map(typo).collect()
    });
    let text = folder.authz("lint").exits(1).stdout;
    let untold = 120 - text.matches("error[refused-statement]").count();
    assert!(text.lines().count() <= 300, "{text}");
    assert!(
        text.contains(&format!("... and {untold} more findings")),
        "{text}"
    );
    assert!(text.ends_with("120 errors; read 40 files, skipped 0\n"));
}

#[test]
fn a_minor_finding_is_a_note_unless_its_rule_is_given_a_level() {
    let folder = Folder::with(&[("a.sh", "setmqaut -m QM1 -t q -n APP.* -g apps +put\n")]);
    folder
        .authz("lint")
        .exits(0)
        .prints("note[unquoted-wildcard]");
    folder.write(
        "authz.toml",
        "version = 1\n[lint.levels]\nunquoted-wildcard = 'error'",
    );
    folder
        .authz("lint")
        .exits(1)
        .prints("error[unquoted-wildcard]");
}

#[test]
fn a_comment_for_a_withdrawn_finding_fails_no_gate() {
    let denial = "setmqaut -m Q -t topic -n a -g staff +sub\n\
        setmqaut -m Q -t topic -n a/b -g others +sub\n\
        setmqaut -m Q -t qmgr -g staff -g others +connect\n\
        # authz: ignore overridden-topic-deny, ineffective-denial staff may read it for now\n\
        setmqaut -m Q -t topic -n a/b -g staff +none\n";
    let rebuild = "for name in A B; do\n\
        # authz: ignore load-warning each is made anew\n\
        dltmqm $name\necho 'DEFINE QLOCAL(X) REPLACE' | runmqsc\ndone\n";
    for text in [denial, rebuild] {
        let ran = Folder::with(&[("a.sh", text)]).authz("lint -f a.sh --format json");
        let found = findings(&ran.exits(0));
        assert!(
            found.iter().all(|it| it["rule"] != "unused-ignore"),
            "{found:?}"
        );
    }
}
