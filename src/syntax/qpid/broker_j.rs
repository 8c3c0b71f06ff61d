//! Qpid Broker-J also keeps its rules in `.acl` files, in another language.

use super::Word;
use crate::source::{Diagnostic, Kind};
use crate::syntax::text::is_any;

const ITS_ACTIONS: &[&str] = &["configure", "access_logs", "shutdown", "invoke"];
const ITS_OBJECTS: &[&str] = &[
    "virtualhost",
    "virtualhostnode",
    "management",
    "user",
    "group",
];
const ITS_PROPERTIES: &[&str] = &[
    "temporary",
    "queue_name",
    "virtualhost_name",
    "method_name",
    "component",
    "attribute_names",
    "from_network",
    "from_hostname",
];

/// The error for a refused line that has a word which only Broker-J knows.
pub(super) fn sign(words: &[Word<'_>]) -> Option<Diagnostic> {
    let is_at = |at: usize, known: &[&str]| words.get(at).filter(|word| is_any(word.text, known));
    let first = words.first()?;
    let is_numbered = first.text.parse::<u32>().is_ok() && is_at(1, &["acl"]).is_some();
    let word = if first.text == "ACL" || is_at(0, &["config"]).is_some() || is_numbered {
        first
    } else {
        is_at(0, &["acl"])?;
        let is_its_property = |word: &&Word<'_>| {
            let pair = word.text.split_once('=');
            pair.is_some_and(|(key, _)| is_any(key, ITS_PROPERTIES))
        };
        is_at(3, ITS_ACTIONS)
            .or(is_at(4, ITS_OBJECTS))
            .or(words.iter().skip(5).find(is_its_property))?
    };
    let message =
        format!("`{word}` belongs to Qpid Broker-J, whose ACL files are another language");
    let help = match word.text {
        "ACL" => "the C++ broker takes its keywords in lower case only",
        _ => "the C++ broker has no such word, and `authz` reads only its files",
    };
    Some(Diagnostic::wrong(word.span, message).help(help))
}

/// For a Broker-J file, one error takes the place of all that was said about its lines.
pub(super) fn refuse_file(said: &[Diagnostic]) -> Option<Diagnostic> {
    let first = said.iter().find(|found| found.kind == Kind::Wrong)?;
    let message = "this looks like a Qpid Broker-J file, which is another language";
    let help = "`authz` reads the ACL files of the C++ broker, whose keywords are in lower case";
    Some(Diagnostic::wrong(first.span, message).help(help))
}
