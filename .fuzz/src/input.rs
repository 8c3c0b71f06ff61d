//! One binary for every target, so that it is built once. `AUTHZ_FUZZ` names the target.
#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("AUTHZ_FUZZ").expect("AUTHZ_FUZZ should name a target"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| broker_authz::fuzzing::run(&TARGET, bytes));
