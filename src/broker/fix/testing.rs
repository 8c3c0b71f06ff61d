//! Turns a verdict round, for tests.

use super::{Fix, Goal, fix};
use crate::load::Options;
use crate::load::testing::policy_with;
use crate::model::Decision;

/// The fix that turns the verdict on `line` round, or why there is none.
pub(crate) fn proven(files: &[(&str, &str)], line: &str, options: &Options) -> Result<Fix, String> {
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
    let goal = Goal::new(&policy, &request, &outcome, wanted);
    let fix = fix(&goal).unwrap().map_err(|why| why.0)?;
    assert_eq!(fix.after.check(line), wanted);
    Ok(fix)
}

/// All files, end to end, once a patch has turned the verdict on `line` round; or why it cannot.
pub(crate) fn flipped(
    files: &[(&str, &str)],
    line: &str,
    options: &Options,
) -> Result<String, String> {
    let fix = proven(files, line, options)?;
    assert_eq!(fix.commands(), [""; 0]);
    let texts = fix.after.files.iter().map(|file| file.source.text.as_str());
    Ok(texts.collect())
}

/// The commands of a fix that leaves the file as it is.
#[track_caller]
pub(crate) fn commands(name: &str, text: &str, line: &str) -> String {
    let fix = proven(&[(name, text)], line, &Options::default()).unwrap();
    assert_eq!(fix.after.files[0].source.text, text);
    fix.commands().join("\n")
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
