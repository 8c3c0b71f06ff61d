//! The MQSC that gives one queue manager the access of another.

mod chlauth;
mod defining;
mod holdings;
mod moves;
mod objects;
mod reach;
mod records;
mod shown;
mod sides;
mod surplus;
mod targets;
#[cfg(test)]
mod tests;

use self::moves::Moves;
use self::sides::{Side, Sides};
use super::Mq;
use crate::broker::Policy;
use crate::broker::fix::NoFix;
use crate::broker::plan::{Draft, Plans};

impl Plans for Mq {
    fn draft(&self, live: &Policy, wanted: &Policy) -> Result<Draft, NoFix> {
        let sides = Sides::new(Side::new("LIVE", live)?, Side::new("WANTED", wanted)?);
        let mut moves = Moves::default();
        sides.mind_extent(&mut moves);
        objects::draft(&sides, &mut moves);
        chlauth::draft(&sides, &mut moves);
        let borrowed = sides.borrowed().filter(|_| moves.is_empty());
        records::draft(&sides, &mut moves);
        if borrowed.is_none() {
            sides.mind_silence(&mut moves);
            surplus::draft(&sides, &mut moves);
        }
        Ok(moves.finish(borrowed))
    }
}
