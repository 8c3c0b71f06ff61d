//! What the fuzzer in `.fuzz` runs. It exists only in the fuzzer's own build.

use crate::broker::fix::{Goal, fix};
use crate::broker::{Policy, Reading};
use crate::lint::{Linter, Subject};
use crate::load::{self, Options};
use crate::model::{Decision, Detail};
use crate::report::explain::Explanation;
use crate::source::SourceFile;
use crate::{analysis, report};

/// Reads `bytes` as `target` says: a dialect, `logs`, `requests` or `members`.
pub fn run(target: &str, bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    match target {
        "logs" => logs(bytes),
        "requests" => {
            drop(load::requests::Requests::new(bytes, None, &["routingkey"]).map(Iterator::count))
        }
        "members" => drop(load::members::parse(
            "input",
            &text,
            &mut Default::default(),
        )),
        dialect => policy(Reading::named(dialect).expect("a known target"), &text),
    }
}

/// Each product's reader gets the text, and each entry is put to a small policy of that product.
fn logs(bytes: &[u8]) {
    for (name, text) in [
        ("a.sh", "setmqaut -m QM1 -t queue -n 'PAY.**' -g apps +put"),
        ("a.acf2", "$KEY(MQP1) TYPE(MQQ)\n PAY.- UID(FIN) ALLOW"),
        ("a.racf", "RDEFINE MQQUEUE MQP1.PAY.** UACC(READ)"),
        ("a.acl", "acl allow all consume queue name=tmp.${user}.*"),
    ] {
        let files = vec![SourceFile::new(name, text)];
        let policy = load::read_with(&Options::default(), files).expect("a sound policy");
        let log = load::logs::read(bytes, None, &policy, &Default::default());
        for entry in log.iter().flat_map(|log| &log.entries).take(3) {
            let trial = crate::broker::log::Trial::of(entry, &policy);
            trial.outcome(&policy);
            trial.subject().inspect(|request| explain(&policy, request));
        }
    }
}

fn policy(dialect: Reading, text: &str) {
    crate::syntax::language::detect("input", text);
    let options = Options {
        dialect: Some(dialect),
        no_groups: true,
        ..Options::default()
    };
    let Ok(policy) = load::read_with(&options, vec![SourceFile::new("input", text)]) else {
        return;
    };
    let mut linter = Linter::default();
    linter.lint(&policy, Subject::default());
    let linted = linter.finish(0);
    for found in linted.findings.iter().take(3) {
        report::lint::text::finding(&linted, found);
    }
    // Requests made of the policy's own names reach its rules, as random ones would not.
    analysis::each_sample(policy.system(), text.len(), 2, &mut |request| {
        explain(&policy, request)
    });
}

fn explain(policy: &Policy, request: &crate::Request) {
    let Ok(request) = policy
        .system()
        .normalize(request)
        .map(std::borrow::Cow::into_owned)
    else {
        return;
    };
    let outcome = policy
        .decide(&request, Detail::Trace)
        .expect("a normalized request stays legal");
    let plain = policy
        .decide(&request, Detail::Verdict)
        .expect("a normalized request stays legal");
    assert_eq!(
        plain.decision, outcome.decision,
        "tracing changed the verdict"
    );
    let wanted = if outcome.decision == Decision::Allow {
        Decision::Deny
    } else {
        Decision::Allow
    };
    let fix = fix(&Goal {
        policy,
        request: &request,
        outcome: &outcome,
        wanted,
    });
    let near_misses = analysis::near_misses(policy.evaluator(), &request);
    Explanation {
        request,
        outcome,
        related: Vec::new(),
        near_misses,
        fix,
    }
    .render(policy, report::layout::Markup::Markdown, false);
}
