//! The `$` and `%` statements at the head of a rule set.

use compact_str::CompactString;

use crate::source::{Diagnostic, Diagnostics, closest};
use crate::syntax::zos::Word;
use crate::syntax::zos::operands::{Operand, abbreviates, abbreviates_any, spelt_out};

const LONGEST_KEY: usize = 40;
/// The statements that take no value.
const FLAGS: [&str; 3] = ["NOSORT", "ROLESET", "NORULELNG"];
const SUGGESTED: [&str; 6] = [
    "$KEY",
    "$TYPE",
    "$PREFIX",
    "$NOSORT",
    "$ROLESET",
    "$USERDATA",
];

/// Each statement, with the fewest letters that name it.
const STATEMENTS: [(&str, usize); 14] = [
    ("KEY", 1),
    ("TYPE", 1),
    ("PREFIX", 1),
    ("NOSORT", 1),
    ("ROLESET", 1),
    ("USERDATA", 1),
    ("OWNER", 1),
    ("MEMBER", 2),
    ("NORULELNG", 3),
    ("RECNAME", 1),
    ("SYSID", 1),
    ("MODE", 2),
    ("LIDOWNER", 1),
    ("UIDOWNER", 2),
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Controls {
    pub key: Option<Word>,
    pub type_code: Option<CompactString>,
    pub prefix: Option<Word>,
    pub nosort: bool,
    pub roleset: bool,
    /// The statements that change no verdict, such as `%CHANGE`. A set that is compiled anew must repeat them.
    pub others: Vec<String>,
}

impl Controls {
    /// Takes in one line of statements. The last of a kind wins.
    pub(super) fn read(
        &mut self,
        operands: &[Operand<'_>],
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Diagnostic> {
        // These say who may edit the set, and give no access to what it protects.
        if let Some(first) = operands.first()
            && let Some(word) = first.word().strip_prefix('%')
        {
            if abbreviates(word, "CHANGE", 1) || abbreviates(word, "RCHANGE", 2) {
                self.others
                    .extend(Operand::written(operands).map(str::to_owned));
                return Ok(());
            }
            return Err(unknown(first, &["%CHANGE", "%RCHANGE"]));
        }
        for operand in operands {
            match statement(operand) {
                Some("KEY") => self.key = Some(key(operand.single()?)?),
                Some("TYPE") => self.type_code = Some(type_code(operand)?),
                Some("PREFIX") if operand.items().is_empty() => self.prefix = None,
                Some("PREFIX") => self.prefix = Some(operand.single()?),
                Some("NOSORT") => self.nosort = true,
                Some("ROLESET") => self.roleset = true,
                Some(word @ ("SYSID" | "MODE" | "LIDOWNER" | "UIDOWNER")) => {
                    let message =
                        format!("`${word}` is for Db2 and data set rules, and is skipped");
                    diagnostics.push(Diagnostic::notice(operand.span(), message));
                }
                // These are bookkeeping, or for record-level protection, which MQ does not use.
                Some("USERDATA" | "OWNER" | "MEMBER" | "NORULELNG" | "RECNAME") => {
                    let written = Operand::written(std::slice::from_ref(operand));
                    let statement = |text: &str| format!("${}", text.trim_start_matches('$'));
                    self.others.extend(written.map(statement));
                }
                _ => return Err(unknown(operand, &SUGGESTED)),
            }
        }
        Ok(())
    }
}

pub(super) fn statement(operand: &Operand<'_>) -> Option<&'static str> {
    let word = operand.word();
    let word = word.strip_prefix('$').unwrap_or(word);
    let fits = |&(name, least): &(&str, usize)| {
        let takes_value = !FLAGS.contains(&name);
        abbreviates(word, name, least) && takes_value == operand.value().is_some()
    };
    STATEMENTS.into_iter().find(fits).map(|(name, _)| name)
}

/// Whether the text after a `$` is a control statement, and so no placeholder.
pub(super) fn follows_dollar(text: &str) -> bool {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    abbreviates_any(word, &FLAGS, 3)
        || (rest.starts_with('(') && spelt_out(word, &STATEMENTS).is_some())
}

pub(super) fn key(key: Word) -> Result<Word, Diagnostic> {
    Diagnostic::check_decoded(key.span, &key.text)?;
    if key.text.chars().count() > LONGEST_KEY {
        let help = "use the first qualifier as the key, and the rest as the mask of each entry";
        return Err(Diagnostic::wrong(key.span, "a key has at most 40 characters").help(help));
    }
    Ok(key)
}

pub(super) fn type_code(operand: &Operand<'_>) -> Result<CompactString, Diagnostic> {
    let Word { text, span } = operand.single()?.upper();
    if text.chars().count() > 3 {
        let message = format!("`{text}` is not a type code of three characters");
        let help = "MQ's are MQK, MQC, MQQ, MQP, MQN, MQA and, for topics, MXT";
        return Err(Diagnostic::wrong(span, message).help(help));
    }
    Ok(text)
}

fn unknown(operand: &Operand<'_>, known: &[&str]) -> Diagnostic {
    let error =
        Diagnostic::unknown_word(operand.span(), "control statement", operand.word(), known);
    if operand.value().is_none() && closest(operand.word(), known.iter().copied()).is_none() {
        return error.help("an entry whose mask starts with `$` or `%` must be indented");
    }
    error
}
