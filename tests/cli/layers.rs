//! Imports run one way.

mod circles;
mod modules;

use self::circles::circles;
use self::modules::read_crate;
use crate::support::{files_below, repository, text_of};

/// Each may import only those after it.
const LAYERS: [&str; 13] = [
    "api", "cli", "review", "redact", "report", "lint", "load", "systems", "broker", "analysis",
    "syntax", "model", "source",
];

/// The layers that `text` names outside its tests.
fn imports(text: &str) -> Vec<&'static str> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    assert!(
        !code.contains("crate::{"),
        "import each layer by its own path"
    );
    LAYERS
        .into_iter()
        .filter(|layer| code.contains(&format!("crate::{layer}")))
        .collect()
}

#[test]
fn a_layer_imports_only_those_below_it() {
    let mut seen = 0;
    for (rank, layer) in LAYERS.iter().enumerate().skip(1) {
        for path in files_below(&repository().join("src").join(layer), "rs") {
            let is_test = |part: &std::ffi::OsStr| {
                ["tests", "tests.rs", "testing.rs"].contains(&part.to_str().unwrap())
            };
            if path.strip_prefix(repository()).unwrap().iter().any(is_test) {
                continue;
            }
            let text = text_of(&path);
            for import in imports(&text) {
                let is_below =
                    LAYERS[rank..].contains(&import) && (*layer, import) != ("syntax", "model");
                assert!(is_below, "{} imports {import}", path.display());
                let is_blind = ["report", "analysis"].contains(layer);
                assert!(
                    !is_blind || import != "systems",
                    "{} knows a system",
                    path.display()
                );
                seen += 1;
            }
        }
    }
    assert!(seen > 100, "only {seen} imports were found");
}

#[test]

fn no_sibling_modules_import_each_other() {
    let modules = read_crate(&|file| std::fs::read_to_string(repository().join(file)).ok());
    assert!(modules.len() > 100, "only {} modules", modules.len());
    let circles = circles(&modules);
    assert!(
        circles.is_empty(),
        "{} import circles:\n\n{}",
        circles.len(),
        circles.join("\n")
    );
}

/// The circles of a crate in which `mq::queue` imports `mq::topic`, and `topic` holds this code.
fn circles_with_topic(code: &str) -> Vec<String> {
    let parent = "mod queue; mod topic; mod alias { use super::Queue; }
        pub use self::queue::{Queue as Local, open};
        use anyhow::anyhow;
        use queue::Queue;
        pub struct Mq;
        fn queue() {}";
    circles(&read_crate(&|file| match file {
        "src/lib.rs" => Some("mod mq;".to_owned()),
        "src/mq/mod.rs" => Some(parent.to_owned()),
        "src/mq/queue.rs" => Some("use super::topic::Topic;".to_owned()),
        "src/mq/topic.rs" => Some(code.to_owned()),
        _ => None,
    }))
}

#[test]
fn a_circle_is_told_with_its_files_and_items() {
    let expected = "\
in crate::mq: queue, topic
  queue -> topic
    src/mq/queue.rs: Topic
  topic -> queue
    src/mq/topic.rs: Queue, open
";
    assert_eq!(circles_with_topic("use super::{Local, open};"), [expected]);
}

#[test]
fn a_circle_is_found_however_the_import_is_spelled() {
    for code in [
        "use super::queue;",
        "use super::Queue;",
        "use super::queue::Queue::*;",
        "use super::alias::Alias;",
        "use self::super::queue::{self as queues};",
        "use crate::{mq::{Mq, queue::{Queue, open}}};",
        "use crate::mq; fn walk() { mq::open() }",
        "fn walk() { use super::open; }",
        "fn walk(queues: Vec<crate::mq::Local>) {}",
        "fn walk() { vec![Step { queue: super::queue::open() }] }",
        "struct Flags { #[arg(value_parser = super::open)] queue: String }",
        "mod tree { use super::super::Queue; }",
    ] {
        assert_eq!(circles_with_topic(code).len(), 1, "{code}");
    }
}

#[test]
fn the_parents_own_items_and_test_code_make_no_circle() {
    for code in [
        "use super::{Mq, anyhow};",
        "fn walk() { super::queue() }",
        "mod queue {} use self::queue::Queue;",
        "/// See [`super::Queue`].\nconst NAME: &str = \"super::Queue\";",
        "#[cfg(test)] mod tests;",
        "#[cfg(test)] use super::Queue;",
        "impl Topic { #[cfg(test)] fn sample() -> super::Queue {} }",
    ] {
        assert_eq!(circles_with_topic(code), [""; 0], "{code}");
    }
}
