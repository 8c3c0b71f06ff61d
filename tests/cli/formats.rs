//! What users have stored still opens. The files in `tests/formats` never change.

use crate::support::{Ran, repository, run_in};

fn in_v1(line: &str) -> Ran {
    run_in(&repository().join("tests/formats/v1"), line, "")
}

#[test]
fn version_1_of_the_configuration_names_its_policies() {
    in_v1("check --policy estate/QM1 -u alice put queue PAY.IN").exits(0);
    in_v1("check --policy estate/QM2 -u alice put queue PAY.IN").exits(1);
    in_v1("check --policy estate/QM2 -u alice connect qmgr").exits(0);
    in_v1("check --policy events -u carol@QPID consume queue audit").exits(0);
    in_v1("check --policy estate -u alice connect qmgr")
        .exits(0)
        .prints("QM1, QM2");
}

#[test]
fn version_1_of_the_baseline_accepts_its_finding() {
    assert_eq!(
        in_v1("lint --format json").exits(0).json()["in_baseline"],
        1
    );
    in_v1("lint --no-baseline").exits(1);
}

#[test]
fn version_1_of_each_request_file_is_read_whole() {
    for file in ["requests.jsonl", "requests.csv", "requests.txt"] {
        let ran = in_v1(&format!(
            "simulate --policy estate/QM1 {file} --format json"
        ))
        .exits(0);
        assert_eq!(ran.json()["results"].as_array().unwrap().len(), 2);
    }
}
