//! The table of systems. Each has a folder with its model, its lint rules, its fixes and its logs.

mod channels;
pub(crate) mod estate;
pub(crate) mod mq;
pub(crate) mod oam;
pub(crate) mod objects;
mod qpid;
mod saf;
#[cfg(test)]
mod tests;

pub(crate) use self::channels::is_partners_call;
use crate::broker::Product;

/// Where several read all of a policy's languages, the first is taken.
pub(crate) const PRODUCTS: &[&Product] = &[&mq::MQ, &saf::ACF2, &saf::RACF, &qpid::QPID];
