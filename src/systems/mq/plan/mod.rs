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
use crate::broker::plan::{Outline, Plans};

impl Plans for Mq {
    fn outline(&self, live: &Policy, wanted: &Policy) -> Result<Outline, NoFix> {
        let sides = Sides::new(Side::new("LIVE", live)?, Side::new("WANTED", wanted)?);
        let mut moves = Moves::default();
        sides.mind_extent(&mut moves);
        objects::draft(&sides, &mut moves);
        chlauth::draft(&sides, &mut moves);
        records::draft(&sides, &mut moves);
        surplus::draft(&sides, &mut moves);
        Ok(moves.finish())
    }
}
