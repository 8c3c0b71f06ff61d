use std::collections::BTreeSet;

use super::qpid;
use crate::broker::lint::{Context, Example, Finding, Rule, Severity};
use crate::model::Decision;
use crate::source::Span;
use crate::systems::qpid::{Qpid, request_for};

pub(super) const MISREAD_MODE: Rule = Rule {
    name: "misread-mode",
    severity: Severity::Warning,
    summary: "an `all all` line that does not do what its place suggests",
    reason: "The last rule for everyone and every action is no rule: it sets the default, wherever \
        it stands, and an allow below it still lets someone in. An earlier line of that kind is an ordinary \
        rule, which hides all that follows. With the subject `*`, such a rule becomes the default \
        even if it names an object. Keep one such line, at the end.",
    bad: Example::new(&[("broker.acl", "acl deny all all\nacl allow ben@QPID all\n")]),
    good: Example::new(&[("broker.acl", "acl allow ben@QPID all\nacl deny all all\n")]),
    check,
};

fn check(context: &Context<'_>, findings: &mut Vec<Finding>) {
    let Some((qpid, mode)) = qpid(context).and_then(|qpid| Some((qpid, qpid.rules.mode.origin?)))
    else {
        return;
    };
    let narrowed = context.remarks(MISREAD_MODE.name).next();
    let narrowed = narrowed.map(|finding| finding.severity(Severity::Error));
    findings.extend(
        narrowed
            .or_else(|| hidden_mode(context, qpid, mode))
            .or_else(|| live_below(context, qpid, mode)),
    );
}

fn hidden_mode(context: &Context<'_>, qpid: &Qpid, mode: Span) -> Option<Finding> {
    let catch_alls: BTreeSet<Span> = qpid.rules.catch_alls.iter().copied().collect();
    // Only a rule without an object is filed under both of these.
    let (link, queue) = (
        qpid.rules.filed_under("create", "link")?,
        qpid.rules.filed_under("purge", "queue")?,
    );
    let first = link.table.rows().iter().find(|row| {
        row.tests.is_empty() && row.origin.is_some_and(|span| catch_alls.contains(&span))
    })?;
    queue
        .table
        .rows()
        .iter()
        .find(|row| row.origin == first.origin)?;
    let span = first.origin?;
    let rows = qpid.rules.filed.iter().flat_map(|filed| filed.table.rows());
    let below = rows
        .filter_map(|row| row.origin)
        .filter(|own| qpid.rank(*own) > qpid.rank(span));
    let explains: Vec<Span> = below.chain([mode]).collect();
    let is_harmless = explains.len() == 1 && first.value.permission == qpid.rules.mode.permission;
    let finding = Finding::new(
        span,
        "this is an ordinary rule, and hides every rule below it",
    )
    .label(mode, "only the last `all all` sets the default")
    .help("keep one `all all` line, at the end")
    .witness(
        context
            .ask(request_for(queue.lookup, &[]))
            .filter(|witness| witness.outcome().rule == Some(span)),
    )
    .severity(if is_harmless {
        Severity::Warning
    } else {
        Severity::Error
    });
    Some(Finding {
        explains,
        ..finding
    })
}

/// Only an allow below a deny is a danger: it is taken for dead, and lets someone in.
fn live_below(context: &Context<'_>, qpid: &Qpid, mode: Span) -> Option<Finding> {
    if qpid.rules.mode.permission.allows {
        return None;
    }
    let live = qpid.rules.filed.iter().filter_map(|filed| {
        filed.table.rows().iter().find_map(|row| {
            // Of several files, any one may hold the default.
            let span = row
                .origin
                .filter(|span| span.file == mode.file && *span > mode)?;
            let witness =
                context.witness(request_for(filed.lookup, &row.tests), Decision::Allow)?;
            (witness.outcome().rule == Some(span)).then_some((span, witness))
        })
    });
    let (span, witness) = live.min_by_key(|(span, _)| *span)?;
    let finding = Finding::new(span, "this rule applies although it stands below `all all`")
        .label(mode, "this only sets the default")
        .help("move the `all all` line to the end, or remove the rules below it");
    Some(finding.witness(witness))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::broker::lint::testing::lines;

    #[test]
    fn each_misreading_gives_one_finding() {
        let found = |text| lines(&MISREAD_MODE, "a.acl", text);
        assert_eq!(
            found("acl allow all all\nacl deny a@Q purge\nacl deny all all"),
            [1]
        );
        assert_eq!(
            found("acl allow * all queue name=tmp\nacl deny a@Q purge"),
            [1]
        );
        assert_eq!(
            found("acl deny all all\nacl allow a@Q purge\nacl allow b@Q purge"),
            [2]
        );
        assert_eq!(
            found("acl allow * all queue name=tmp\nacl deny all all"),
            [0; 0]
        );
        assert_eq!(found("acl allow all all\nacl deny a@Q purge"), [0; 0]);
    }
}
