//! The possible administrators who make a review incomplete.

use std::collections::{BTreeMap, BTreeSet};

use crate::broker::estate::{Holder, Subject};
use crate::model::Decision;
use crate::report::layout;

/// A queue manager and its gap, for each whose possible administrators would be news.
///
/// They are none if they surely administer it by another route, or are privileged anywhere.
/// `elsewhere` gives the holders on the queue managers that `holders` leaves out.
pub(super) fn gaps(
    holders: &[Holder],
    elsewhere: impl FnOnce() -> Vec<Holder>,
) -> Vec<(String, String)> {
    let is_sure = |it: &&Holder| it.decision == Decision::Allow;
    let key = |it: &Holder| {
        (
            it.request.qmgr.as_ref().unwrap_or(&it.from).clone(),
            who(it),
        )
    };
    let sure = BTreeSet::from_iter(holders.iter().filter(is_sure).map(key));
    let mut open = BTreeSet::from_iter(holders.iter().map(key).filter(|it| !sure.contains(it)));
    if open.is_empty() {
        return Vec::new();
    }
    let elsewhere = elsewhere();
    let all = holders.iter().chain(&elsewhere).filter(is_sure);
    let privileged = BTreeSet::from_iter(all.filter(|it| it.is_privileged).map(who));
    open.retain(|(_, subject)| !privileged.contains(subject));
    let mut by_qmgr: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (qmgr, subject) in open {
        by_qmgr
            .entry(qmgr.into())
            .or_default()
            .push(subject.phrase());
    }
    Vec::from_iter(by_qmgr.into_iter().map(|(qmgr, subjects)| {
        let subjects = layout::some_of(&subjects, false);
        let gap = format!("{subjects} may administer it, by a step that the files do not settle");
        (qmgr, gap)
    }))
}

/// A user is the same through whichever groups.
fn who(holder: &Holder) -> Subject {
    match &holder.subject {
        Subject::User(name, _) => Subject::User(name.clone(), Vec::new()),
        other => other.clone(),
    }
}
