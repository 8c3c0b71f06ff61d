//! plan_zos
