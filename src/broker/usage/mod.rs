//! Which grants the evidence uses.

pub(crate) trait Usage {}
