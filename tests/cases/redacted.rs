//! An exported policy must give the verdict of the original, and share with it only words of the language.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, ensure};
use fancy_regex::Regex;
use serde_json::Value;

use crate::suite::{Case, Content};
use crate::support::{Folder, repository, text_of};
use crate::{authz, fixes, json, write_policy};

static EXPORTED: AtomicUsize = AtomicUsize::new(0);
static REFUSED: AtomicUsize = AtomicUsize::new(0);

static LANGUAGE: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let lists = ["redact/vocabulary.txt", "systems/objects/keywords.txt"];
    let lists = lists.map(|path| text_of(&repository().join("src").join(path)));
    let entries = lists.iter().map(|list| list.split_once("\n[").unwrap().1);
    entries.flat_map(words).collect()
});
static MESSAGE_ID: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(amq|csq|acf|ich|ikj|irr)\w?\d{3}").unwrap());

/// A refusal always passes, so this keeps refusals rare.
pub fn assert_nearly_all_were_exported() {
    let exported = EXPORTED.load(Ordering::Relaxed);
    let refused = REFUSED.load(Ordering::Relaxed);
    println!("{exported} requests are exported with other names, and {refused} refused\n");
    assert!(refused * 100 <= exported, "at most 1 in 100 may be refused");
}

/// The first request for each verdict, or all of them under `EVERY_REQUEST`.
pub fn check(case: &Case, folder: &Folder) -> Result<()> {
    let policy = write_policy(case, folder);
    let takes_all = std::env::var_os("EVERY_REQUEST").is_some();
    let mut verdicts = BTreeSet::new();
    for request in &case.requests {
        if verdicts.insert(request["expect"].to_string()) || takes_all {
            let question = [policy.clone(), fixes::words(request)].concat();
            check_export(case, folder, request, &question).with_context(|| question.join(" "))?;
        }
    }
    Ok(())
}

fn check_export(case: &Case, folder: &Folder, request: &Value, question: &[String]) -> Result<()> {
    let export = authz(
        folder,
        &["explain", "--redact", "--format=policy"],
        question,
        "",
    );
    if export.code == 2 {
        let is_refusal = export.stdout.is_empty() && export.stderr.contains("nothing is printed");
        ensure!(is_refusal, "{}", export.stderr);
        REFUSED.fetch_add(1, Ordering::Relaxed);
        return Ok(());
    }
    folder.write("redacted.txt", &export.stdout);
    let mut lines = export.stdout.lines().skip(1);
    let command = lines
        .next()
        .and_then(|line| line.strip_prefix("#   authz check"));
    let command = shlex::split(command.context("no command")?).context("no shell words")?;
    let verdict = |arguments| {
        let answer = json(&authz(folder, &["check", "--format=json"], arguments, ""))?;
        let keys = ["/decision", "/logged", "/rule/line"];
        anyhow::Ok(keys.map(|key| answer.pointer(key).cloned()))
    };
    let (real, redacted) = (verdict(question)?, verdict(&command)?);
    ensure!(real == redacted, "{real:?} has become {redacted:?}");

    let texts = case.files.iter().flat_map(|(name, content)| {
        let (Content::Utf8(text) | Content::Encoded { text, .. }) = content;
        [name.as_str(), text]
    });
    let asked = ["user", "groups", "uid", "channel", "name"].map(|key| request[key].to_string());
    let given = texts.chain(asked.iter().map(String::as_str));
    let given = BTreeSet::from_iter(given.flat_map(words));
    let values = command[2..].iter().filter(|word| !word.starts_with('-'));
    let values = values.map(|word| word.split_once('=').map_or(&**word, |(_, value)| value));
    let rules = lines.map(|line| line.strip_prefix("=== authz").unwrap_or(line));
    let mut kept = rules.chain(values).flat_map(words);
    let name = kept.find(|word| given.contains(word) && !is_of_language(word));
    ensure!(name.is_none(), "{name:?} is still there");
    EXPORTED.fetch_add(1, Ordering::Relaxed);
    Ok(())
}

/// A keyword may be cut short, and so may a pattern for one.
fn is_of_language(word: &str) -> bool {
    let next = LANGUAGE.range(word.to_owned()..).next();
    next.is_some_and(|keyword| keyword.starts_with(word)) || MESSAGE_ID.is_match(word).unwrap()
}

/// Shorter words and numbers may come back by chance.
fn words(text: &str) -> impl Iterator<Item = String> {
    let all = text.split(|c: char| !c.is_alphanumeric());
    all.filter(|word| word.len() > 2 && word.contains(char::is_alphabetic))
        .map(str::to_lowercase)
}
