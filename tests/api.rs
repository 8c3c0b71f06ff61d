//! The Rust API, through its public items alone, and that it agrees with the command.
#![allow(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    clippy::expect_used,
    clippy::panic
)]

mod support;

use broker_authz::{ConnectionModel, Decision, Error, ErrorKind, Loader, Request, Step, Trace};
use serde_json::{Value, json};

use crate::support::{Folder, Ran, authz, repository};

const GRANT: &str = "setmqaut -m QM1 -t queue -n PAY -g apps +put\n";
const PUT: &str = "-u ann -g apps put queue PAY";

fn put() -> Request {
    Request::new("ann", "put", "queue", "PAY").groups(&["apps"])
}

/// One file, for both the API and the command. Its path is absolute, so that their places agree.
struct Rules {
    _folder: Folder,
    path: String,
}

impl Rules {
    fn new(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Folder::with(&[]);
        folder.write(name, content);
        Self {
            path: folder.path().join(name).display().to_string(),
            _folder: folder,
        }
    }

    fn loader(&self) -> Loader {
        Loader::new().file(&self.path)
    }

    fn explain(&self, words: &str) -> Ran {
        let path = shlex::try_quote(&self.path).unwrap();
        authz(&format!("explain --format json -f {path} {words}"))
    }

    /// The API's decision, whose whole trace must be what `explain` says with these words.
    #[track_caller]
    fn decision(&self, loader: Loader, request: &Request, words: &str) -> Decision {
        let policy = loader.load().unwrap();
        let trace = policy.explain(request).unwrap();
        let answer = self.explain(words).json();
        for (key, value) in trace_json(&trace).as_object().unwrap() {
            assert_eq!(value, &answer[key], "{key}");
        }
        assert_eq!(policy.decide(request).unwrap(), trace.decision);
        trace.decision
    }

    /// The kind and the line of the loader's error, which the command must meet with these flags.
    #[track_caller]
    fn fault(&self, loader: Loader, flags: &str) -> (ErrorKind, Option<usize>) {
        let error = loader.load().unwrap_err();
        let stderr = self.explain(&format!("{flags} {PUT}")).exits(2).stderr;
        let text = error.to_string();
        let message = match error.place() {
            Some(place) => {
                assert!(stderr.contains(&place.to_string()), "{place}: {stderr}");
                text.strip_prefix(&format!("{place}: ")).unwrap()
            }
            None => &text,
        };
        assert!(stderr.contains(message), "{message}: {stderr}");
        (error.kind(), error.place().map(|place| place.line))
    }
}

fn trace_json(trace: &Trace) -> Value {
    json!({
        "decision": trace.decision,
        "rule": trace.rule,
        "logged": trace.logged,
        "runs_as": trace.runs_as,
        "reason": trace.reason,
        "assumptions": trace.assumptions,
        "steps": steps_json(&trace.steps),
    })
}

fn steps_json(steps: &[Step]) -> Value {
    let step_json = |step: &Step| {
        json!({
            "stage": step.stage,
            "target": step.target,
            "outcome": step.outcome,
            "rule": step.rule,
            "steps": steps_json(&step.steps),
        })
    };
    steps.iter().map(step_json).collect()
}

#[test]
fn a_dialect_is_taken_by_the_name_of_its_flag() {
    let rules = Rules::new(
        "mail.txt",
        format!("Hello,\n\nwe can't see why:\n\n> {GRANT}"),
    );
    assert!(rules.loader().load().is_err());
    let pasted = rules.loader().dialect("Paste");
    let words = format!("--dialect paste {PUT}");
    assert_eq!(rules.decision(pasted, &put(), &words), Decision::Allow);
    assert_eq!(
        rules.fault(rules.loader().dialect("qpid"), "--dialect qpid"),
        (ErrorKind::Refused, Some(1))
    );
}

#[test]
fn no_groups_settles_a_verdict_that_rests_on_them() {
    let rules = Rules::new("a.sh", GRANT);
    let request = Request::new("ann", "put", "queue", "PAY");
    for (no_groups, flag, expected) in [
        (false, "", Decision::Unknown),
        (true, "--no-groups", Decision::Deny),
    ] {
        let loader = rules.loader().no_groups(no_groups);
        let words = format!("{flag} -u ann put queue PAY");
        assert_eq!(rules.decision(loader, &request, &words), expected);
    }
}

#[test]
fn shorthand_is_a_warning_unless_strict() {
    let rules = Rules::new(
        "a.sh",
        format!("#!/bin/sh\n{}", GRANT.replace("PAY", "‘PAY’")),
    );
    let lenient = rules.loader().strict(false);
    assert_eq!(lenient.clone().load().unwrap().warnings().len(), 1);
    assert_eq!(rules.decision(lenient, &put(), PUT), Decision::Allow);
    assert_eq!(
        rules.fault(rules.loader().strict(true), "--strict"),
        (ErrorKind::Refused, Some(2))
    );
}

#[test]
fn keep_going_skips_a_wrong_command_with_a_warning() {
    let rules = Rules::new("a.sh", format!("{GRANT}{}", GRANT.replace("+put", "-putt")));
    assert_eq!(
        rules.fault(rules.loader(), ""),
        (ErrorKind::Refused, Some(2))
    );
    let loader = rules.loader().keep_going(true);
    let warnings = loader.clone().load().unwrap().warnings();
    assert!(
        matches!(&warnings[..], [warning] if warning.contains("a.sh:2: ")),
        "{warnings:?}"
    );
    let words = format!("--keep-going {PUT}");
    assert_eq!(rules.decision(loader, &put(), &words), Decision::Allow);
}

#[test]
fn the_connection_model_changes_who_gets_in() {
    let rules = Rules::new(
        "a.acl",
        "acl deny bob@QPID create connection host=all\nacl allow all create connection host=10.0.0.5\n",
    );
    let request = Request::new("bob@QPID", "create", "connection", "").host([10, 0, 0, 5].into());
    for (model, name, expected) in [
        (ConnectionModel::Auto, "auto", Decision::Allow),
        (ConnectionModel::Classic, "classic", Decision::Allow),
        (ConnectionModel::Phased, "phased", Decision::Deny),
    ] {
        let loader = rules.loader().connection_model(model);
        let words =
            format!("--connection-model {name} -u bob@QPID --host 10.0.0.5 create connection");
        assert_eq!(rules.decision(loader, &request, &words), expected);
    }
}

#[test]
fn an_encoding_makes_a_name_readable() {
    let rules = Rules::new("a.sh", b"setmqaut -m QM1 -t queue -n PAY -g b\xfcro +put\n");
    assert_eq!(
        rules.fault(rules.loader(), ""),
        (ErrorKind::Unsupported, Some(1))
    );
    let loader = rules.loader().encoding("windows-1252");
    let words = "--encoding windows-1252 -u ann -g büro put queue PAY";
    assert_eq!(
        rules.decision(loader, &put().groups(&["büro"]), words),
        Decision::Allow
    );
}

#[test]
fn a_what_if_statement_applies_last() {
    let rules = Rules::new("a.sh", GRANT);
    let revocation = "setmqaut -m QM1 -t queue -n PAY -g apps -put";
    let loader = rules.loader().with(revocation);
    let words = format!("--with '{revocation}' {PUT}");
    assert_eq!(rules.decision(loader, &put(), &words), Decision::Deny);
}

#[test]
fn a_date_decides_an_entry_that_expires() {
    let rules = Rules::new(
        "a.acf2",
        "$KEY(MQP1) TYPE(MQQ)\n PAY UID(TEMP) UNTIL(03/31/25) ALLOW\n",
    );
    let request = Request::new("TEMP", "put", "queue", "PAY");
    for (date, expected) in [
        ("2025-03-31", Decision::Allow),
        ("2025-04-01", Decision::Deny),
    ] {
        let request = request.clone().date(date).unwrap();
        let words = format!("-u TEMP --date {date} put queue PAY");
        assert_eq!(rules.decision(rules.loader(), &request, &words), expected);
    }
    let error = request.date("2025-02-30").unwrap_err();
    assert_eq!((error.kind(), error.place()), (ErrorKind::Request, None));
}

/// No other test of this crate depends on the working directory.
#[test]
fn a_policy_of_authz_toml_can_be_added_to() {
    std::env::set_current_dir(repository().join("tests/formats/v1")).unwrap();
    let request = Request::new("alice", "put", "queue", "PAY.IN");
    let decide = |loader: Loader| loader.load().unwrap().decide(&request).unwrap();
    let loader = Loader::policy("estate/QM2").unwrap();
    assert_eq!(decide(loader.clone()), Decision::Deny);
    let grant = "setmqaut -m QM2 -t queue -n PAY.IN -g apps +put";
    assert_eq!(decide(loader.with(grant)), Decision::Allow);
    assert_eq!(
        Loader::policy("estate").unwrap_err().kind(),
        ErrorKind::Usage
    );
}

#[test]
fn a_fault_of_no_single_statement_has_a_kind_and_no_place() {
    let rules = Rules::new("a.sh", format!("{GRANT}{}", GRANT.replace("QM1", "QM2")));
    let loader = || rules.loader();
    for (loader, flags, kind) in [
        (loader(), "", ErrorKind::SeveralQueueManagers),
        (
            loader().file("absent.sh"),
            "-f absent.sh",
            ErrorKind::Unreadable,
        ),
        (
            loader().set("colour", "red"),
            "--set colour=red",
            ErrorKind::Usage,
        ),
    ] {
        assert_eq!(rules.fault(loader, flags), (kind, None));
    }
    let prose = Rules::new("notes", "Nothing to see.\n");
    assert_eq!(
        prose.fault(prose.loader(), ""),
        (ErrorKind::UnknownLanguage, None)
    );
    for (loader, hint) in [
        (loader().dialect("mqcs"), "did you mean `mqsc`?"),
        (loader().encoding("klingon"), "not a known encoding"),
        (Loader::new(), "holds no rule"),
    ] {
        let error = loader.load().unwrap_err();
        assert_eq!((error.kind(), error.place()), (ErrorKind::Usage, None));
        assert!(error.to_string().contains(hint), "{error}");
    }
}

#[test]
fn a_malformed_line_of_members_has_its_place() {
    let members = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&members, "apps:x:500:alice\n\n???\n").unwrap();
    let loader = Loader::new().text("a.sh", GRANT).members(members.path());
    let error = loader.load().unwrap_err();
    assert_eq!(
        (error.kind(), error.place().unwrap().line),
        (ErrorKind::Usage, 3)
    );
}

#[test]
fn a_word_that_the_system_lacks_is_a_fault_of_the_request() {
    let policy = Loader::new().text("a.sh", GRANT).load().unwrap();
    let request = Request::new("ann", "consume", "queue", "PAY");
    assert_eq!(
        policy.decide(&request).unwrap_err().kind(),
        ErrorKind::Request
    );
    assert_eq!(
        policy.explain(&request).unwrap_err().kind(),
        ErrorKind::Request
    );
}

#[test]
fn an_error_can_be_cloned_boxed_and_sent() {
    let error: Error = Loader::new().load().unwrap_err();
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.clone().into();
    assert_eq!(boxed.to_string(), error.to_string());
}
