//! The examples in the README, the docs and the grammars are real.

use crate::support::{Folder, files_below, repository, text_of};

#[test]
fn every_console_example_prints_what_it_shows() {
    trycmd::TestCases::new()
        .env("NO_COLOR", "1")
        .case("README.md")
        .case("docs/*.md")
        .case("docs/guides/*.md");
}

#[test]
fn every_grammar_has_its_ebnf_and_its_examples_load() {
    let dialects = [
        "setmqaut",
        "mqsc",
        "dmpmqaut",
        "batch",
        "configmap",
        "acf2",
        "racf",
        "qpid",
        "paste",
    ];
    let mut loaded = Vec::new();
    for path in files_below(&repository().join("grammar"), "md") {
        let text = text_of(&path);
        assert!(
            text.contains("```ebnf\n"),
            "{} has no grammar",
            path.display()
        );
        for (tag, example) in text
            .split("\n```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| block.split_once('\n'))
        {
            if let Some(dialect) = dialects.iter().find(|dialect| **dialect == tag) {
                let folder = Folder::with(&[("example", &format!("{example}\n"))]);
                let ran = folder.authz(&format!(
                    "what-can -f example --dialect {dialect} -u X --no-groups"
                ));
                assert_ne!(ran.code, 2, "{}: {}", path.display(), ran.stderr);
                loaded.push(*dialect);
            }
        }
    }
    for dialect in dialects.iter().filter(|dialect| **dialect != "paste") {
        assert!(
            loaded.contains(dialect),
            "no grammar has an example of {dialect}"
        );
    }
}
