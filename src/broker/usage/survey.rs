//! Holds all records of use against all grants.

use super::marks::{At, Marks, Standing};
use super::{Agreement, Grant, Grants, why};
use crate::broker::Policy;
use crate::broker::fix::NoFix;
use crate::broker::log::{LoggedRequest, Unreadable};
use crate::model::{Decision, Unread};
use crate::source::Scope;

pub(crate) struct Survey<'a> {
    pub(super) system: Box<dyn Grants + 'a>,
    /// In the order of [`Grants::list`].
    pub grants: Vec<(Grant, Standing)>,
    /// The records that show or may show something that worked.
    pub uses: Vec<&'a LoggedRequest>,
    /// Those of them that the files deny.
    pub denied: Vec<&'a LoggedRequest>,
    /// Pieces of the policy that may hold further grants, or change who holds them.
    pub unread: Vec<Unread>,
}

/// A refusal is no use, and another queue manager's record says nothing of these grants.
pub(crate) fn may_be_use(entry: &LoggedRequest) -> bool {
    entry.decision != Some(Decision::Deny) && entry.other_qmgr.is_none()
}

impl Policy {
    pub fn grants(&self) -> Result<Box<dyn Grants + '_>, NoFix> {
        self.broker.grants(self)
    }
}

/// `system` has the grants of `policy`.
pub(crate) fn survey<'a>(
    policy: &'a Policy,
    mut system: Box<dyn Grants + 'a>,
    entries: &'a [LoggedRequest],
    unread: impl Iterator<Item = (&'a Unreadable, At)>,
) -> Survey<'a> {
    let list = system.list();
    let mut marks = Marks::new(list.len());
    if policy.unread.undermines() {
        (0..list.len()).for_each(|grant| marks.leave_open(grant, why::UNDERMINED));
    }
    system.mark_blind_spots(&mut marks);
    let mut uses = Vec::from_iter(entries.iter().filter(|entry| may_be_use(entry)));
    uses.sort_by_key(|entry| (entry.file, entry.line));
    let mut denied = Vec::new();
    for entry in &uses {
        marks.at = Some((entry.file, entry.line));
        let is_denied = system.credit(entry, &mut marks) == Agreement::Denied;
        denied.extend((is_denied && entry.decision.is_some()).then_some(*entry));
    }
    for (what, at) in unread.filter(|(what, _)| what.may_be_use) {
        marks.at = Some(at);
        system.leave_open(what.user.as_deref(), why::UNREAD, &mut marks);
    }
    let pieces = policy.unread.all().filter(|it| it.scope != Scope::Object);
    let mut unread = Vec::from_iter(pieces.map(|piece| piece.listed.clone()));
    unread.extend(system.unlisted().into_iter().map(|span| Unread {
        place: policy.sources.place(span),
        reason: "the files do not give all of this grant, so it is not listed".to_owned(),
    }));
    unread.sort_by(|a, b| a.place.cmp(&b.place));
    unread.dedup_by(|a, b| a.place == b.place);
    Survey {
        grants: list.into_iter().zip(marks.standings()).collect(),
        system,
        uses,
        denied,
        unread,
    }
}

impl Survey<'_> {
    pub fn count(&self, is_counted: impl Fn(Standing) -> bool) -> usize {
        self.grants.iter().filter(|(_, it)| is_counted(*it)).count()
    }

    /// Those that no record could have used.
    pub fn idle(&self) -> usize {
        self.count(|it| matches!(it, Standing::Unused | Standing::Unseen))
    }

    pub fn undecided(&self) -> usize {
        self.count(|it| matches!(it, Standing::Undecided(..)))
    }

    /// The evidence shows nobody at work who holds a grant, as where it is all of administrators.
    pub fn is_beside_the_point(&self) -> bool {
        self.idle() > 0 && self.count(|it| matches!(it, Standing::Used | Standing::Unused)) == 0
    }

    pub fn is_complete(&self) -> bool {
        self.undecided() == 0
            && self.denied.is_empty()
            && self.unread.is_empty()
            && !self.is_beside_the_point()
    }
}
