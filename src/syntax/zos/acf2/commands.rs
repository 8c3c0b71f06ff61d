//! The subcommands of `ACF`.

use compact_str::CompactString;

use super::{
    Controls, Reader, Reckey, Record, RecordKind, RuleEntry, RuleLine, Statement, Verb, control,
};
use crate::source::{Diagnostic, Kind, Mapped, Span, closest};
use crate::syntax::zos::operands::{self, Operand, Quotes, abbreviates};

/// Each command or prompt, with the fewest letters that name it.
const COMMANDS: [(&str, usize); 26] = [
    ("SET", 3),
    ("T", 1),
    ("COMPILE", 3),
    ("STORE", 2),
    ("RECKEY", 4),
    ("INSERT", 2),
    ("CHANGE", 2),
    ("DELETE", 3),
    ("LIST", 1),
    ("DECOMP", 3),
    ("SHOW", 2),
    ("TEST", 2),
    ("F", 1),
    ("MODIFY", 6),
    ("ACF", 3),
    ("END", 2),
    ("QUIT", 4),
    ("READY", 5),
    ("RESOURCE", 8),
    ("LID", 3),
    ("CONTROL", 7),
    ("XREF", 4),
    ("RULE", 4),
    ("PROFILE", 4),
    ("ACFNRULE", 8),
    ("?", 1),
];

/// What the last `SET` chose to work on.
pub(super) enum Mode {
    Unset,
    Resources(CompactString),
    DataSets,
    Logonids,
    Options,
    Roles,
    Other,
}

impl Mode {
    pub fn type_code(&self) -> Option<CompactString> {
        match self {
            Self::Resources(code) => Some(code.clone()),
            _ => None,
        }
    }
}

/// The lines that follow a command and are not statements.
pub(super) enum Output {
    /// With the classes seen so far, since the first line for a class is the one in force.
    Clasmap(foldhash::HashSet<CompactString>),
    Test,
    Unread {
        reported: bool,
    },
}

fn command_word(word: &str) -> Option<&'static str> {
    let found = COMMANDS
        .iter()
        .find(|(command, least)| abbreviates(word, command, *least));
    found.map(|(command, _)| *command)
}

pub(super) fn starts_command(line: &str) -> bool {
    line.split_whitespace()
        .next()
        .and_then(command_word)
        .is_some()
}

pub(super) fn unknown_command(first: &Operand<'_>) -> Diagnostic {
    let message = format!(
        "`{}` starts neither an ACF command nor a rule entry",
        first.word()
    );
    let help = match closest(
        first.word(),
        COMMANDS
            .map(|(word, _)| word)
            .into_iter()
            .filter(|word| word.len() > 2),
    ) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "a comment has `*` in column 1".to_owned(),
    };
    Diagnostic::wrong(first.span(), message).help(help)
}

impl Reader<'_> {
    pub(super) fn command(
        &mut self,
        line: &Mapped,
        operands: &[Operand<'_>],
        span: Span,
    ) -> Result<(), Diagnostic> {
        let Some((first, rest)) = operands.split_first() else {
            return Ok(());
        };
        let has = |word: &str| {
            rest.iter()
                .any(|operand| operand.abbreviates(word, word.len().min(5)))
        };
        let before = self.statements.len();
        self.output = None;
        match command_word(first.word()).unwrap_or_default() {
            "?" => return self.command(line, rest, span),
            "SET" | "T" => rest.iter().try_for_each(|operand| self.set(operand))?,
            "COMPILE" => self.compile(rest, span),
            "STORE" => self.store(!has("NOFORCE"), span),
            "RECKEY" => self.reckey(line, rest, span)?,
            "INSERT" => self.record(Verb::Insert, rest, span)?,
            "CHANGE" => self.record(Verb::Change, rest, span)?,
            "DELETE" => self.record(Verb::Delete, rest, span)?,
            "TEST" => self.output = Some(Output::Test),
            "SHOW" if has("CLASMAP") => self.output = Some(Output::Clasmap(Default::default())),
            "SHOW" => self.output = Some(Output::Unread { reported: false }),
            "LIST"
                if matches!(
                    self.mode,
                    Mode::Logonids | Mode::Options | Mode::Roles | Mode::Other
                ) =>
            {
                self.output = Some(Output::Unread { reported: false });
            }
            "ACFNRULE" => {
                let error = Diagnostic::new(
                    Kind::Unsupported,
                    first.span(),
                    "`ACFNRULE` is not supported",
                );
                return Err(
                    error.help("write it as `RECKEY key ADD(...)`, or give a listing of the set")
                );
            }
            _ => self.diagnostics.skipped += 1,
        }
        if self.statements.len() > before {
            self.last_command = Some(span);
        }
        Ok(())
    }

    fn set(&mut self, operand: &Operand<'_>) -> Result<(), Diagnostic> {
        let value = operand
            .value()
            .map(|value| value.trim().to_ascii_uppercase());
        let is = |word: &str, least: usize| operand.abbreviates(word, least);
        self.mode_file = Some(operand.span().file);
        self.mode = match value.as_deref() {
            Some(_) if is("RESOURCE", 1) => Mode::Resources(control::type_code(operand)?),
            Some("GSO") if is("CONTROL", 1) => Mode::Options,
            Some("ROL") if is("XREF", 1) => Mode::Roles,
            Some(_)
                if ["CONTROL", "XREF", "PROFILE", "ENTRY", "SHIFT", "SCOPE"]
                    .iter()
                    .any(|word| is(word, 1)) =>
            {
                Mode::Other
            }
            None if is("RULE", 2) => Mode::DataSets,
            None if is("LID", 1) || is("ACF", 3) => Mode::Logonids,
            _ if is("SYSID", 3)
                || is("MSYSID", 4)
                || is("DIVISION", 3)
                || is("MDIVISION", 4)
                || is("TARGET", 3)
                || is("MEMBER", 3) =>
            {
                return Ok(());
            }
            None if !is("RESOURCE", 3) => return Ok(()),
            _ => {
                let known = ["RESOURCE(type)", "RULE", "LID", "CONTROL(GSO)", "XREF(ROL)"];
                return Err(Diagnostic::unknown_word(
                    operand.span(),
                    "setting",
                    operand.word(),
                    &known,
                ));
            }
        };
        Ok(())
    }

    fn compile(&mut self, operands: &[Operand<'_>], span: Span) {
        self.report_unstored();
        let is_option = |operand: &&Operand<'_>| {
            let word = operand.word().to_ascii_uppercase();
            let word = word.strip_prefix("NO").unwrap_or(&word);
            ["*", "LIST", "STORE", "FORCE", "MAXRULE", "ALL"]
                .iter()
                .any(|option| abbreviates(word, option, 1))
        };
        if let Some(data_set) = operands.iter().find(|operand| !is_option(operand)) {
            let message = "the text of this rule set is in a data set, so the input is incomplete";
            let warning = Diagnostic::new(Kind::Warning, data_set.span(), message);
            return self
                .diagnostics
                .push(warning.help("give that member too, with `-f`"));
        }
        self.compiling = true;
        let has = |word: &str| operands.iter().any(|operand| operand.abbreviates(word, 3));
        self.keeps_existing = has("NOFORCE");
        self.unstored = (!has("STORE")).then_some((span, self.statements.len()));
    }

    fn store(&mut self, replaces: bool, span: Span) {
        let Some((_, first)) = self.unstored.take() else {
            return;
        };
        self.last_command = Some(span);
        for statement in self.statements.iter_mut().skip(first) {
            if let Statement::Rules(text) = statement {
                text.replaces &= replaces;
            }
        }
    }

    pub(super) fn report_unstored(&mut self) {
        if let Some((span, first)) = self.unstored.take()
            && self.statements.len() > first
        {
            let message = "no `STORE` follows this `COMPILE`, so ACF2 would not keep the rule set";
            let help = "add `STORE` after the text; it is read here as if it were stored";
            self.diagnostics
                .push(Diagnostic::new(Kind::Warning, span, message).help(help));
        }
    }

    fn reckey(
        &mut self,
        line: &Mapped,
        operands: &[Operand<'_>],
        span: Span,
    ) -> Result<(), Diagnostic> {
        if matches!(self.mode, Mode::DataSets | Mode::Other) {
            self.diagnostics.skipped += 1;
            return Ok(());
        }
        let usage = || {
            Diagnostic::wrong(
                span,
                "`RECKEY` takes a key, then `ADD(entry)` or `DEL(entry)`",
            )
        };
        let (key, edits) = operands.split_first().ok_or_else(usage)?;
        if key.value().is_some() || edits.is_empty() {
            return Err(usage());
        }
        for edit in edits {
            let adds = edit.abbreviates("ADD", 1);
            if edit.abbreviates("MODIFY", 3) {
                let error = Diagnostic::new(
                    Kind::Unsupported,
                    edit.name().span,
                    "`RECKEY` with `MOD` is not supported",
                );
                return Err(error.help("write it as a `DEL` and an `ADD`"));
            } else if !adds && !edit.abbreviates("DELETE", 1) {
                return Err(Diagnostic::unknown_word(
                    edit.name().span,
                    "keyword",
                    edit.word(),
                    &["ADD", "DEL"],
                ));
            }
            let inside = edit.inside.clone().ok_or_else(usage)?;
            let inside = operands::close_up(operands::split(line, inside, Quotes::Plain)?);
            let span = if edits.len() == 1 { span } else { edit.span() };
            let first = inside.first().ok_or_else(usage)?;
            let line = if first.word().starts_with(['$', '%']) && !super::entry::is_entry(&inside) {
                let mut controls = Controls::default();
                controls.read(&inside, self.diagnostics)?;
                RuleLine::Controls(controls)
            } else {
                RuleLine::Entry(RuleEntry::parse(&inside, span, self.date_order)?)
            };
            let (type_code, key) = (self.mode.type_code(), control::key(key.name())?);
            self.statements.push(Statement::Reckey(Box::new(Reckey {
                type_code,
                key,
                adds,
                line,
            })));
        }
        Ok(())
    }

    fn record(
        &mut self,
        verb: Verb,
        operands: &[Operand<'_>],
        span: Span,
    ) -> Result<(), Diagnostic> {
        let named = operands
            .iter()
            .position(|operand| operand.value().is_none());
        let name = named
            .and_then(|at| operands.get(at))
            .map(Operand::name)
            .unwrap_or_default();
        let upper = name.text.to_ascii_uppercase();
        let is_selection = |operand: &Operand<'_>| {
            ["LIKE", "IF", "UID"]
                .iter()
                .any(|word| operand.abbreviates(word, word.len()))
        };
        let selection = operands
            .first()
            .filter(|first| first.value().is_some() && is_selection(first));
        let kind = match &self.mode {
            Mode::Options | Mode::Unset if upper.starts_with("CLASMAP") => {
                Some(RecordKind::Clasmap)
            }
            Mode::Options | Mode::Unset if upper.starts_with("SAFDEF") => Some(RecordKind::Safdef),
            Mode::Logonids | Mode::Unset => Some(RecordKind::Logonid),
            Mode::Roles => Some(RecordKind::Role),
            _ => None,
        };
        if let Some(selection) = selection {
            let message = "a command for many records at once is not applied";
            let warning = Diagnostic::new(Kind::Warning, selection.span(), message);
            self.diagnostics
                .push(warning.help("if it bears on access, name each record"));
        } else if let (Mode::Resources(code), Verb::Delete) = (&self.mode, verb) {
            self.statements.push(Statement::DeleteRules {
                type_code: code.clone(),
                key: name,
            });
        } else if let Some(kind) = kind {
            if named.is_none() {
                return Err(Diagnostic::wrong(span, "this command names no record"));
            }
            let others = operands
                .iter()
                .enumerate()
                .filter(|(at, _)| Some(*at) != named);
            let fields = others.map(|(_, operand)| {
                let items = operand.items().into_iter().map(|item| item.upper().text);
                (operand.name().upper().text, items.collect())
            });
            self.statements.push(Statement::Record(Record {
                kind,
                verb,
                name: upper,
                fields: fields.collect(),
                span,
            }));
        } else {
            self.diagnostics.skipped += 1;
        }
        Ok(())
    }

    /// Takes in a line that the last command printed, if it is one.
    pub(super) fn skips_output(&mut self, line: &Mapped) -> bool {
        let text = line.as_str().trim_start();
        let Some(output) = &mut self.output else {
            return false;
        };
        let edits_rules = [" ADD(", " DEL("]
            .iter()
            .any(|edit| text.to_ascii_uppercase().contains(edit));
        if text.is_empty() || text.starts_with('$') || starts_command(text) || edits_rules {
            return false;
        }
        match output {
            Output::Clasmap(seen) => {
                let row = clasmap_row(text, line.whole_span());
                let first = row.filter(|record| seen.insert(record.name.clone()));
                self.statements.extend(first.map(Statement::Record));
            }
            Output::Unread {
                reported: reported @ false,
            } if !text.starts_with('*') => {
                *reported = true;
                let message = "what this command printed is not read";
                let help = "give logonids, roles and SAFDEF records as `INSERT` commands";
                self.diagnostics
                    .push(Diagnostic::new(Kind::Warning, line.whole_span(), message).help(help));
            }
            Output::Unread { .. } | Output::Test => {}
        }
        true
    }
}

/// A line of `SHOW CLASMAP`, such as `******** MXTOPIC MQT 246 MIX`.
fn clasmap_row(text: &str, span: Span) -> Option<Record> {
    let words: Vec<CompactString> = text
        .to_ascii_uppercase()
        .split_whitespace()
        .map(Into::into)
        .collect();
    let [_, class, code, length, flags @ ..] = words.as_slice() else {
        return None;
    };
    let mixed = if flags.iter().any(|flag| flag.starts_with("MIX")) {
        "MIXED"
    } else {
        "NOMIXED"
    };
    (code.len() == 3 && length.parse::<u16>().is_ok()).then(|| Record {
        kind: RecordKind::Clasmap,
        verb: Verb::Insert,
        name: class.clone(),
        fields: vec![
            ("RESOURCE".into(), vec![class.clone()]),
            ("RSRCTYPE".into(), vec![code.clone()]),
            (mixed.into(), Vec::new()),
        ],
        span,
    })
}
