//! Turns a verdict round, for tests.

use super::{Goal, fix};
use crate::load::Options;
use crate::load::testing::policy_with;
use crate::model::Decision;

/// All files, end to end, once the verdict on `line` has been turned round; or why it cannot be.
pub(crate) fn flipped(
    files: &[(&str, &str)],
    line: &str,
    options: &Options,
) -> Result<String, String> {
    let policy = policy_with(files, options);
    let request = policy.request(line);
    let (request, outcome) = (
        policy.system().normalize(&request).unwrap(),
        policy.explain(line),
    );
    let wanted = match outcome.decision {
        Decision::Allow => Decision::Deny,
        _ => Decision::Allow,
    };
    let goal = Goal {
        policy: &policy,
        request: &request,
        outcome: &outcome,
        wanted,
    };
    let after = fix(&goal).unwrap().map_err(|why| why.0)?.after;
    assert_eq!(after.check(line), wanted);
    Ok(after
        .files
        .iter()
        .map(|file| file.source.text.as_str())
        .collect())
}

/// The lines that the fix adds to the end of one file.
#[track_caller]
pub(crate) fn appended(name: &str, text: &str, line: &str) -> String {
    let after = flipped(&[(name, text)], line, &Options::default()).unwrap();
    after
        .strip_prefix(text)
        .unwrap_or_else(|| panic!("{after}"))
        .to_owned()
}

#[track_caller]
pub(crate) fn refusal(name: &str, text: &str, line: &str) -> String {
    flipped(&[(name, text)], line, &Options::default()).unwrap_err()
}
