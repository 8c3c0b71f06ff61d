//! The stand-ins for `setmqaut`, `dspmqaut` and `dmpmqaut`.

use crate::support::{Folder, authz, repository};

const GRANT: &str = "-t q -n 'PAY.**' -g apps -all +put";

#[test]
fn dspmqaut_unites_a_users_groups() {
    let shown = authz(
        "dspmqaut -f samples/mq/qm1 --members samples/mq/members.txt -m QM1 -t q -n PAY.AUDIT -p carol",
    );
    assert_eq!(
        shown.exits(0).stdout,
        "Entity carol has the following authorizations for object PAY.AUDIT:\n\tget\n\tbrowse\n\tinq\n"
    );
}

#[test]
fn dmpmqaut_selects_as_ibm_does() {
    let profiles = |flags| {
        let dump = authz(&format!(
            "dmpmqaut -f samples/mq/qm1 -t queue -g payments {flags}"
        ))
        .exits(0)
        .stdout;
        dump.lines()
            .filter_map(|line| line.strip_prefix("profile:"))
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(profiles("-n PAY.AUDIT"), "PAY.AUDIT PAY.**");
    assert_eq!(profiles("-n PAY.AUDIT -e"), "PAY.AUDIT");
    assert_eq!(profiles("-n PAY.IN -x"), "");
}

#[test]
fn a_dump_loads_again_as_the_same_policy() {
    let script =
        std::fs::read_to_string(repository().join("samples/mq/qm1/30-authorities.sh")).unwrap();
    let folder = Folder::with(&[(
        "a.sh",
        &(script
            + "setmqaut -m QM1 -t queue -n X -g apps +crt\nsetmqaut -m QM1 -t q -n PAY.X -g payments +none\n"),
    )]);
    for form in ["", "-a"] {
        folder.write(
            "dump",
            folder
                .authz(&format!("dmpmqaut -f a.sh {form}"))
                .exits(0)
                .stdout,
        );
        folder.authz("diff a.sh dump").exits(0);
    }
}

#[test]
fn a_refused_command_has_ibms_code_and_changes_nothing() {
    let folder = Folder::with(&[("a.sh", "# grants\n")]);
    for (words, code) in [
        ("-t q -n A -g a +put extra", 36),
        ("-t q -g a +put", 146),
        ("-n A -g a +put", 147),
        ("-t qq -n A -g a +put", 148),
        ("-t q -n A +put", 149),
        ("-t q -n A -g a", 150),
        ("-t q -n A -g a +connect", 151),
    ] {
        folder
            .authz(&format!("setmqaut -f a.sh {words}"))
            .exits(code);
    }
    assert_eq!(folder.read("a.sh"), "# grants\n");
    authz("dspmqaut -f samples/mq/queues.sh -m QM2 -t qmgr -g apps").exits(72);
}

#[test]
fn a_command_is_added_in_the_files_own_language_and_line_ends() {
    let folder = Folder::with(&[
        ("a.sh", "setmqaut -m QM1 -t qmgr -g apps +connect"),
        ("a.mqsc", "DEFINE QL(A)\r\nEND\r\n"),
    ]);
    for file in ["a.sh", "a.mqsc"] {
        folder
            .authz(&format!("setmqaut -f {file} {GRANT}"))
            .exits(0);
        folder
            .authz(&format!("check -f {file} -g apps put queue PAY.IN"))
            .exits(0);
    }
    assert_eq!(
        folder.read("a.sh"),
        "setmqaut -m QM1 -t qmgr -g apps +connect\nsetmqaut -m QM1 -t queue -n 'PAY.**' -g apps -all +put\n"
    );
    assert_eq!(
        folder.read("a.mqsc"),
        "DEFINE QL(A)\r\nSET AUTHREC PROFILE('PAY.**') OBJTYPE(QUEUE) GROUP('apps') AUTHRMV(ALL) AUTHADD(PUT)\r\nEND\r\n"
    );
}

#[test]
fn a_first_record_says_what_it_hides_and_how_to_keep_it() {
    let generic = "setmqaut -m QM1 -t queue -n 'PAY.**' -g apps +put +get\n";
    let folder = Folder::with(&[("a.sh", generic), ("b.sh", "# more\n")]);
    let add = |words| {
        let ran = folder.authz(&format!(
            "setmqaut -f a.sh -f b.sh -m QM1 -t q -g apps {words}"
        ));
        ran.exits(0)
    };
    add("-n PAY.IN +browse")
        .tells("group apps loses")
        .tells("add: setmqaut -m QM1 -t queue -n PAY.IN -g apps +get +put\n");
    add("-n PAY.OUT -get").tells("-n PAY.OUT -g apps +put\n");
    assert_eq!(add("-n PAY.NEW +put +get +inq").stderr, "");
    assert_eq!(add("-n PAY.NEW -put").stderr, "");
    // On `A*.*`, `+put` would open more than the new record closes.
    folder.write("a.sh", generic.replace("PAY.**", "*.X"));
    let wider = add("-n 'A*.*' +inq").tells("group apps loses");
    assert!(!wider.stderr.contains("to keep"), "{wider:?}");
}

#[test]
fn only_a_command_that_may_change_a_record_is_written() {
    const PUT: &str = "setmqaut -m QM1 -t queue -n A.B -g apps +put\n";
    let guarded = format!("if test -f x; then\n{}fi\n", PUT.replace('+', "-"));
    for (before, words, added) in [
        (PUT.to_owned(), "-n A.B +put", 0),
        (PUT.to_owned(), "-n A.B -get", 0),
        (PUT.to_owned(), "-n A.B +none", 0),
        (PUT.to_owned(), "-n A.B -g ops +put", 1),
        (PUT.to_owned(), "-n A.C +none", 1),
        (PUT.to_owned(), "-n A.C -all", 1),
        (PUT.to_owned(), "-n A.B +crt", 1),
        (PUT.to_owned(), "-n A.B -remove", 1),
        (PUT.to_owned(), "-n A.C -remove", 1),
        (PUT.replace("+put", "-remove"), "-n A.B -remove", 0),
        (PUT.replace("A.B", "'A.*'"), "-n A.B +put", 1),
        (format!("{PUT}{guarded}"), "-n A.B +put", 1),
        (
            PUT.to_owned() + &PUT.replace("apps +", "$WHO -"),
            "-n A.B +put",
            1,
        ),
        (format!("{PUT}. ./other.sh\n"), "-n A.B +put", 1),
    ] {
        let folder = Folder::with(&[("a.sh", &before)]);
        folder.authz(&format!("setmqaut -f a.sh -m QM1 -t q -g apps {words}"));
        let lines = folder.read("a.sh").lines().count() - before.lines().count();
        assert_eq!(lines, added, "{words} after {before}");
    }
}

#[test]
fn a_revocation_of_what_an_earlier_file_grants_is_written() {
    let grant = |authority| format!("setmqaut -m QM1 -t queue -n A -g apps {authority}\n");
    let folder = Folder::with(&[("a.sh", &grant("+put")), ("b.sh", &grant("+get"))]);
    let revoke = "setmqaut -f a.sh -f b.sh -m QM1 -t q -n A -g apps -put";
    folder.authz(revoke).exits(0);
    folder.authz(revoke).exits(0).tells("no line is added");
    assert_eq!(folder.read("b.sh"), grant("+get") + &grant("-put"));
}

#[test]
fn a_command_for_another_queue_manager_keeps_its_name() {
    let folder = Folder::with(&[("a.sh", "setmqaut -m QM1 -t qmgr -g apps +connect\n")]);
    folder
        .authz(&format!("setmqaut -f a.sh -m QM2 {GRANT}"))
        .exits(0);
    folder
        .authz("check -f a.sh -m QM2 -g apps put queue PAY.IN")
        .exits(0);
    folder
        .authz("check -f a.sh -m QM1 -g apps put queue PAY.IN")
        .exits(1);
}

#[test]
fn a_file_that_cannot_be_extended_gets_the_line_printed() {
    let text = std::fs::read_to_string(repository().join("samples/mq/configmap.yaml")).unwrap();
    let folder = Folder::with(&[("a.yaml", &text)]);
    assert!(
        folder
            .authz(&format!("setmqaut -f a.yaml {GRANT}"))
            .exits(2)
            .stdout
            .starts_with("SET AUTHREC PROFILE('PAY.**')")
    );
    assert_eq!(folder.read("a.yaml"), text);
}

#[test]
fn runs_at_the_same_time_lose_nothing() {
    let folder = Folder::with(&[("a.sh", "#!/bin/sh\n")]);
    std::thread::scope(|scope| {
        for number in 0..16 {
            let folder = &folder;
            scope.spawn(move || {
                folder
                    .authz(&format!("setmqaut -f a.sh -t q -n Q{number} -g apps +put"))
                    .exits(0)
            });
        }
    });
    assert_eq!(folder.read("a.sh").lines().count(), 17);
}

#[cfg(unix)]
#[test]
fn permissions_and_bytes_that_are_no_text_are_kept() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::with(&[]);
    let (path, start) = (folder.path().join("a.sh"), b"#!/bin/sh\n# \xa9 Example\n");
    folder.write("a.sh", start);
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o750)).unwrap();
    folder.authz(&format!("setmqaut -f a.sh {GRANT}")).exits(0);
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert!(std::fs::read(path).unwrap().starts_with(start));
}

#[cfg(target_os = "linux")]
#[test]
fn hard_links_and_extended_attributes_are_kept_or_the_file_is_left_alone() {
    let folder = Folder::with(&[("a.sh", "# grants\n"), ("a.mqsc", "DEF QL(A)\nEND\n")]);
    let path = |name| folder.path().join(name);
    let text = |name| std::fs::read_to_string(path(name)).unwrap();
    std::fs::hard_link(path("a.sh"), path("b.sh")).unwrap();
    folder.authz(&format!("setmqaut -f a.sh {GRANT}")).exits(0);
    assert!(text("b.sh").contains("+put"));

    // Not every file system has them.
    let is_marked = xattr::set(path("a.mqsc"), "user.team", b"pay").is_ok();
    let add = |more| folder.authz(&format!("setmqaut -f a.mqsc {GRANT} {more}"));
    add("").exits(0);
    let mark = xattr::get(path("a.mqsc"), "user.team").ok().flatten();
    assert_eq!(mark, is_marked.then(|| b"pay".to_vec()));

    std::fs::hard_link(path("a.mqsc"), path("b.mqsc")).unwrap();
    let before = text("a.mqsc");
    add("+get").exits(2).tells("hard links");
    assert_eq!(text("a.mqsc"), before);
}
