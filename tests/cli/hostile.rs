//! Input that multiplies, text that wants to be more than text, and output that cannot be written.

use std::process::Stdio;

use crate::support::{Folder, command, list};

const MIB: usize = 1 << 20;

#[track_caller]
fn refusal(name: &str, text: &str) -> String {
    let ran = Folder::with(&[(name, text)])
        .authz(&format!("what-can -f {name} -u X"))
        .exits(2);
    assert!(ran.stderr.len() < 20_000, "the message repeats the input");
    ran.stderr
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let folder = Folder::with(&[]);
    std::fs::File::create(folder.path().join("a.acl"))
        .unwrap()
        .set_len(256 * MIB as u64 + 1)
        .unwrap();
    folder
        .authz("check -f a.acl -u a consume queue q")
        .exits(2)
        .tells("256 MiB");
}

#[test]
fn a_statement_past_the_limit_is_refused_in_every_language() {
    let many = |line: &str| line.repeat(MIB / 4);
    for (name, text) in [
        ("a.acl", format!("group g {} z@Q\n", many("a@Q b@Q \\\n"))),
        (
            "a.mqsc",
            format!(
                "SET AUTHREC PROFILE('A') {} OBJTYPE(QUEUE)\n",
                many("GROUP('a') +\n")
            ),
        ),
        (
            "a.sh",
            format!(
                "setmqaut -m Q -t queue -n A {} +put\n",
                many("-g apps \\\n")
            ),
        ),
        (
            "a.bat",
            format!("setmqaut -m Q -t queue -n A {} +put\n", many("-g apps ^\n")),
        ),
        (
            "a.acf2",
            format!("$KEY(Q) TYPE(MQQ)\n A {} ALLOW\n", many("UID(A) -\n")),
        ),
        (
            "a.racf",
            format!("PERMIT A CLASS(MQQUEUE) ID({} B)\n", many("ABCDEF -\n")),
        ),
    ] {
        assert!(refusal(name, &text).contains("1 MiB"), "{name}");
    }
}

#[test]
fn scripts_that_multiply_meet_a_limit() {
    let grant = "setmqaut -m Q -t queue -n A -g g +put";
    let nested = format!(
        "{}{grant}\n{}",
        "if true; then\n".repeat(100),
        "fi\n".repeat(100)
    );
    assert!(refusal("a.sh", &nested).contains("64"));
    assert!(refusal("a.sh", &format!("f() {{ {grant}; f; f; }}\nf\n")).contains("64"));
    let doubling = format!(
        "A=xxxxxxxx\n{}setmqaut -m Q -t queue -n $A -g g +put\n",
        "A=$A$A\n".repeat(64)
    );
    assert!(refusal("a.sh", &doubling).contains("limit"));
}

#[test]
fn patterns_groups_and_chains_that_multiply_are_answered() {
    let levels = (1..60).map(|level| format!("group g{level} g{0} g{0}\n", level - 1));
    let groups = format!(
        "group g0 a@Q\n{}acl allow g59 consume queue\n",
        levels.collect::<String>()
    );
    let key = format!(
        "acl allow all publish exchange routingkey={}b\n",
        "#.a.".repeat(200)
    );
    let chain = "$KEY(MQP1) TYPE(MQQ)\n - UID(*) NEXTKEY(LOOP)\n$KEY(LOOP) TYPE(MQQ)\n - UID(*) NEXTKEY(MQP1)\n";
    let topic = "setmqaut -m Q -t topic -n SYSTEM.BASE.TOPIC -g g +sub\n";
    let folder = Folder::with(&[
        ("g.acl", &groups),
        ("k.acl", &key),
        ("n.acf2", chain),
        ("t.sh", topic),
    ]);
    folder
        .authz("check -f g.acl -u a@Q consume queue q")
        .exits(0);
    folder
        .authz(&format!(
            "check -f k.acl -u a@Q publish exchange x routingkey={}c",
            "a.".repeat(400)
        ))
        .exits(1);
    folder
        .authz("check -f n.acf2 -u A -g '' put queue Q")
        .exits(1);
    let deep = folder
        .authz(&format!(
            "explain -f t.sh -g g sub topic {}a",
            "a/".repeat(5000)
        ))
        .exits(0);
    assert!(deep.stdout.len() < 200_000);
}

#[cfg(unix)]
#[test]
fn a_folder_that_links_to_itself_is_an_error() {
    let folder = Folder::with(&[("p/a.acl", "acl allow all all\n")]);
    std::os::unix::fs::symlink(".", folder.path().join("p/again")).unwrap();
    folder
        .authz("check -f p -u a@Q consume queue q")
        .exits(2)
        .tells("loop");
    assert_eq!(folder.authz("lint p --format json").json()["files_read"], 1);
}

#[test]
fn a_closed_pipe_keeps_a_denial() {
    let requests = "-u a@Q consume queue q expect=deny\n".repeat(5000)
        + "-u a@Q consume queue q expect=allow\n";
    let folder = Folder::with(&[("a.acl", "acl deny all all\n"), ("r", &requests)]);
    for line in [
        "check -f a.acl -u a@Q consume queue q",
        "explain -f a.acl -u a@Q consume queue q",
        "simulate -f a.acl r --format jsonl",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = command(folder.path(), line)
            .stdout(writer)
            .stderr(Stdio::null())
            .status()
            .unwrap();
        assert_eq!(status.code(), Some(1), "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let folder = Folder::with(&[("a.acl", "acl deny all all\n")]);
    for format in ["text", "json"] {
        let full = std::fs::File::options()
            .write(true)
            .open("/dev/full")
            .unwrap();
        let line = format!("check -f a.acl -u a@Q consume queue q --format {format}");
        let output = command(folder.path(), &line).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
    }
}

/// A policy whose names would clear a screen, turn a line round, or run as a formula, a tag or a command.
fn with_live_text() -> Folder {
    let name = "=1+\u{1b}[2J\u{202e}<img/src=x>`id`$(id)%0A::error::x]]>|";
    let allow = format!("acl allow all consume queue name={name}\n");
    let policy = format!("{allow}acl deny bob@Q consume queue name={name}\nacl deny all all\n");
    let request =
        serde_json::json!({"user": "bob@Q", "action": "consume", "type": "queue", "name": name});
    Folder::with(&[
        ("a.acl", &policy),
        ("b.acl", "acl deny all all\n"),
        ("r.jsonl", &request.to_string()),
    ])
}

#[test]
fn no_format_passes_a_control_character_on() {
    let folder = with_live_text();
    for line in [
        "lint a.acl",
        "lint a.acl --format github",
        "lint a.acl --format junit",
        "diff b.acl a.acl",
        "diff b.acl a.acl --format markdown",
        "what-can -f a.acl -u bob@Q",
        "what-can -f a.acl -u bob@Q --format csv",
        "who-can -f a.acl consume queue '*'",
        "simulate -f a.acl r.jsonl",
        "simulate -f a.acl r.jsonl --format csv",
    ] {
        let ran = folder.authz(&format!("{line} --color always"));
        let all = ran.stdout + &ran.stderr;
        assert!(all.contains("img"), "{line} does not show the name:\n{all}");
        assert!(
            !all.contains("\u{1b}[2J") && !all.contains('\u{202e}'),
            "{line}:\n{all}"
        );
    }
}

#[test]
fn each_reader_gets_its_own_quoting() {
    let folder = with_live_text();
    assert!(
        !folder
            .authz("lint a.acl --format junit")
            .stdout
            .contains("<img")
    );
    let annotations = folder.authz("lint a.acl --format github").stdout;
    assert!(
        annotations
            .lines()
            .all(|line| line.contains(" file=a.acl,"))
            && annotations.contains("%250A")
    );
    folder
        .authz("what-can -f a.acl -u bob@Q --format csv")
        .prints(",'=1+");
    let markdown = folder.authz("diff b.acl a.acl --format markdown").stdout;
    let prose: String = markdown.split("```").step_by(2).collect();
    assert!(
        prose.contains("\\<img") && !prose.replace("\\<", "").contains("<img"),
        "{markdown}"
    );
}

#[cfg(unix)]
#[test]
fn a_suggested_command_asks_the_same_request_in_a_shell() {
    let folder = with_live_text();
    let found = folder.authz("lint a.acl --format json").json();
    let finding = list(&found["findings"])
        .find(|finding| finding["rule"] == "unreachable-rule")
        .unwrap();
    let line = finding["witness_command"]
        .as_str()
        .unwrap()
        .replace("authz check", "\"$0\" explain --format json");
    let mut shell = std::process::Command::new("bash");
    let output = shell
        .args(["-c", &line, env!("CARGO_BIN_EXE_authz")])
        .current_dir(folder.path())
        .output()
        .unwrap();
    let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(answer["request"]["name"], finding["witness"]["name"]);
}
