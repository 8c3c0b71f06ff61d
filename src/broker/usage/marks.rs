//! What is known of each grant, as the records are gone through.

const HOLDER_OPEN: &str = "no record could have used it, but it is not known whether anybody who holds it was at work; `--members` tells";

/// A file of the evidence, counted from 0, and a line in it.
pub(crate) type At = (usize, usize);

/// Reasons read on after "since".
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Standing {
    Used,
    /// Somebody who holds it was at work, and no record could have used it.
    Unused,
    /// No record could have used it, but nobody who holds it was seen at work.
    Unseen,
    /// With the first record that leaves it open.
    Undecided(&'static str, Option<At>),
    Unobservable(&'static str),
}

#[derive(Clone, Default)]
struct Mark {
    is_used: bool,
    is_seen: bool,
    may_be_seen: bool,
    hidden: Option<&'static str>,
    open: Option<(&'static str, Option<At>)>,
}

/// One for each grant, by its position.
pub(crate) struct Marks {
    all: Vec<Mark>,
    /// The record at hand.
    pub(super) at: Option<At>,
}

impl Marks {
    pub(super) fn new(grants: usize) -> Self {
        Self {
            all: vec![Mark::default(); grants],
            at: None,
        }
    }

    fn change(&mut self, grant: usize, change: impl FnOnce(&mut Mark)) {
        if let Some(mark) = self.all.get_mut(grant) {
            change(mark);
        }
    }

    /// It allows, alone or beside another, something that worked.
    pub fn credit(&mut self, grant: usize) {
        self.change(grant, |mark| mark.is_used = true);
    }

    /// Somebody who holds it was at work.
    pub fn see_holder(&mut self, grant: usize) {
        self.change(grant, |mark| mark.is_seen = true);
    }

    /// Somebody was at work who may hold it.
    pub fn may_see_holder(&mut self, grant: usize) {
        self.change(grant, |mark| mark.may_be_seen = true);
    }

    /// It may have been used.
    pub fn leave_open(&mut self, grant: usize, why: &'static str) {
        let at = self.at;
        self.change(grant, |mark| _ = mark.open.get_or_insert((why, at)));
    }

    /// Its use would leave no record.
    pub fn hide(&mut self, grant: usize, why: &'static str) {
        self.change(grant, |mark| _ = mark.hidden.get_or_insert(why));
    }

    pub(super) fn standings(&self) -> Vec<Standing> {
        let standing = |mark: &Mark| match (mark.hidden, mark.open) {
            _ if mark.is_used => Standing::Used,
            (Some(why), _) => Standing::Unobservable(why),
            (None, Some((why, at))) => Standing::Undecided(why, at),
            (None, None) if mark.is_seen => Standing::Unused,
            (None, None) if mark.may_be_seen => Standing::Undecided(HOLDER_OPEN, None),
            (None, None) => Standing::Unseen,
        };
        self.all.iter().map(standing).collect()
    }
}
