//! Advice that is worded for one request, put for a command that takes none.

use crate::report::review::facts::Review;

/// `audit` has no flag for the user, the groups, the UID string or the address.
#[rustfmt::skip]
const REWORDED: [(&str, &str); 7] = [
    ("`-g` or `--members`", "`--members`"),
    ("`--members`, `-g` or", "`--members` or"),
    ("give roles with `-g`", "give roles with `--members`"),
    ("give the real one with `--uid`", "`authz check --uid` takes the real one"),
    ("give `--uid`", "ask `authz check` with `--uid`"),
    ("give `--host`", "ask `authz check` with `--host`"),
    ("name the user with `-u`", "ask `authz check` with `-u`"),
];

pub(super) fn reword(review: &mut Review) {
    let remarks = review.gaps.iter_mut().chain(&mut review.assumptions);
    let steps = review
        .administrators
        .iter_mut()
        .flat_map(|it| &mut it.steps);
    let texts = (remarks.map(|it| &mut it.text))
        .chain(steps.map(|it| &mut it.because))
        .chain(review.findings.iter_mut().flat_map(|it| &mut it.help));
    for text in texts.filter(|text| text.contains("`-")) {
        for (old, new) in REWORDED {
            *text = text.replace(old, new);
        }
    }
}
