//! Scripts that look like a shell's, and are in a language that is not read.

use crate::source::{Diagnostic, Mapped};
use crate::syntax::text::is_any;

/// The refusal of the file, if it is PowerShell or IBM i's control language.
pub(crate) fn foreign(name: &str, text: &Mapped) -> Option<Diagnostic> {
    let is_ps1 = name.to_ascii_lowercase().ends_with(".ps1");
    let has_shebang = text.as_str().starts_with("#!");
    text.lines().find_map(|(_, line)| {
        let mut words = line.split_whitespace();
        let first = words.next()?;
        let assigns = first.starts_with('$') && words.next() == Some("=") && !has_shebang;
        let language = if is_any(first, &["grtmqmaut", "rvkmqmaut"]) {
            "a command of IBM i"
        } else if is_ps1
            || assigns
            || is_any(first, &["<#", "write-host"])
            || line.trim_end().ends_with("| Out-Null")
        {
            "PowerShell"
        } else {
            return None;
        };
        let message = format!("this is {language}, which authz does not read");
        let refusal = Diagnostic::unsupported(text.span_of(line.trim_end()), message);
        Some(refusal.help("dump the records with `dmpmqcfg -o mqsc` instead"))
    })
}
