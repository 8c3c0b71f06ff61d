//! Which authorities of which records are behind what a trace or a display shows.

mod backing;
mod blind_spots;
mod caveats;
mod crediting;
mod holdings;
mod removal;
mod sweep;
mod untold;

use self::crediting::Ledger;
use super::Mq;
use crate::broker::Policy;
use crate::broker::fix::{Candidate, NoFix};
use crate::broker::log::LoggedRequest;
use crate::broker::usage::{Agreement, Grant, Grants, Marks, Usage};
use crate::source::Span;

impl Usage for Mq {
    fn grants<'a>(&'a self, policy: &'a Policy) -> Result<Box<dyn Grants + 'a>, NoFix> {
        Ok(Box::new(Ledger::new(self, policy)))
    }
}

impl Grants for Ledger<'_> {
    fn list(&self) -> Vec<Grant> {
        self.holdings.all.iter().map(|held| held.grant()).collect()
    }

    fn unlisted(&self) -> Vec<Span> {
        self.holdings.mq.oam.records.open_grants().collect()
    }

    fn evidence(&self) -> &'static str {
        "an activity trace (`amqsact -v`, or `amqsevt -o json` on the trace queue), or the output of \
         `DISPLAY CONN(*) TYPE(ALL) ALL` or `DISPLAY QSTATUS(*) TYPE(HANDLE) ALL`"
    }

    fn mark_blind_spots(&mut self, marks: &mut Marks) {
        blind_spots::mark(&self.holdings, marks);
    }

    fn credit(&mut self, used: &LoggedRequest, marks: &mut Marks) -> Agreement {
        self.record(used, marks)
    }

    fn leave_open(&mut self, user: Option<&str>, why: &'static str, marks: &mut Marks) {
        self.open_all(user, why, marks);
    }

    fn without(&self, grants: &[usize]) -> Result<Candidate, NoFix> {
        removal::candidate(&self.holdings, grants)
    }

    fn caveats(&self, grants: &[usize]) -> Vec<String> {
        caveats::of(&self.holdings, grants, &self.seen)
    }
}
