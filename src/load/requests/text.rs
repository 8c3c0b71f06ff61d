//! A request as the words that follow `authz check`.

use super::{Case, field};
use crate::load::words;

/// Whether the line holds a flag that says who asks.
pub(super) fn has_flag(line: &str) -> bool {
    let flags = ["-u", "-g", "--user", "--group", "--uid"];
    let mut names = line
        .split_whitespace()
        .filter_map(|word| word.split('=').next());
    names.any(|name| flags.contains(&name))
}

pub(super) fn parse(line: &str, properties: &[&str]) -> Result<Case, String> {
    let mut case = Case::default();
    let mut rest = Vec::new();
    let mut all = split(line)?.into_iter();
    while let Some(word) = all.next() {
        let bare = word.strip_prefix("--").unwrap_or(&word);
        match bare.strip_prefix("expect=") {
            Some(value) => case.expect = Some(field::decision(value)?),
            None if word == "--expect" => {
                case.expect = Some(field::decision(&all.next().unwrap_or_default())?);
            }
            None => rest.push(word),
        }
    }
    case.request = words::parse(&rest, properties).map_err(|error| error.0)?;
    Ok(case)
}

/// Splits as a shell does, but refuses what a shell would quietly read otherwise than meant.
pub(super) fn split(line: &str) -> Result<Vec<String>, String> {
    let words = shlex::split(line).ok_or("a quote is not closed")?;
    let kept = |mark: char| words.iter().any(|word| word.contains(mark));
    let mut escaped = line.split('\\').skip(1);
    if !kept('\\') && escaped.any(|after| after.starts_with(char::is_alphanumeric)) {
        return Err("put a name that holds `\\` in single quotes".into());
    }
    let is_wildcard = |word: &str| word.starts_with("#.") || word.starts_with("#/");
    let last_word_is_hash = line.ends_with(" #") || line.contains(" # expect=");
    if !kept('#') && (last_word_is_hash || line.split_whitespace().any(is_wildcard)) {
        return Err("`#` starts a comment; put a name that starts with it in single quotes".into());
    }
    let typographic = ['‘', '’', '“', '”'];
    if words.iter().any(|word| word.starts_with(typographic)) {
        return Err("this holds typographic quotes; write `'` or `\"`".into());
    }
    Ok(words)
}
