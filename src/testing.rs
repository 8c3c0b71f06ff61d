//! What the tests of every layer share.

use std::path::Path;

use proptest::test_runner::{Config, RngSeed};

/// The same cases in every run. `proptest!` lays the environment over this, so `PROPTEST_CASES` sets
/// their number and `PROPTEST_RNG_SEED` draws others.
pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Holds a generated file of the repository to `text`, or renews it under `UPDATE_GENERATED`.
#[track_caller]
pub(crate) fn assert_current(name: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
    }
    let saved = std::fs::read_to_string(path);
    assert!(
        saved.is_ok_and(|saved| saved.replace("\r\n", "\n") == text),
        "run `UPDATE_GENERATED=1 cargo test` to renew {name}"
    );
}
