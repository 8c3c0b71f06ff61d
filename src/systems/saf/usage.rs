//! Only ACF2's report shows a use.

use super::Zos;
use super::acf2::Acf2;
use crate::broker::Policy;
use crate::broker::fix::NoFix;
use crate::broker::usage::{Grants, Usage};

const RACF: &str = "no record of a use under RACF is read: ICH408I shows only refusals, and \
    successes are in SMF type 80 records";

impl Usage for Zos {
    fn grants<'a>(&'a self, policy: &'a Policy) -> Result<Box<dyn Grants + 'a>, NoFix> {
        let acf2 = self.under::<Acf2>().ok_or_else(|| NoFix(RACF.to_owned()))?;
        Ok(acf2.grants(self, policy))
    }
}
