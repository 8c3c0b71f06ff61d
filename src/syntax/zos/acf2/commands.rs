//! The subcommands of `ACF`.

use std::ptr;

use compact_str::CompactString;

use super::session::{Mode, Output, command_word, starts_command};
use super::{
    Controls, Reader, Reckey, Record, RecordKind, RuleEntry, RuleLine, Statement, Verb, control,
};
use crate::source::{Diagnostic, Mapped, Span};
use crate::syntax::text::{contains_any, is_any};
use crate::syntax::zos::Word;
use crate::syntax::zos::operands::{self, Operand, Quotes, abbreviates_any};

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
        let has = |word: &str| rest.iter().any(|operand| operand.abbreviates(word, 5));
        let unread = Output::Unread { reported: false };
        let lists_rules = matches!(self.mode, Mode::Unset | Mode::Resources(_) | Mode::DataSets);
        let before = self.statements.len();
        self.output = None;
        match command_word(first.word()) {
            Some("?") => return self.command(line, rest, span),
            Some("SET" | "T") => rest.iter().try_for_each(|operand| self.set(operand))?,
            Some("COMPILE") => self.compile(rest, span),
            Some("STORE") => self.store(!has("NOFORCE"), span),
            Some("RECKEY") => self.reckey(line, rest, span)?,
            Some("INSERT") => self.record(Verb::Insert, rest, span)?,
            Some("CHANGE") => self.record(Verb::Change, rest, span)?,
            Some("DELETE") => self.record(Verb::Delete, rest, span)?,
            Some("TEST") => self.output = Some(Output::Test),
            Some("SHOW") if has("CLASMAP") => {
                self.output = Some(Output::Clasmap(Default::default()))
            }
            Some("SHOW") => self.output = Some(unread),
            Some("LIST") if !lists_rules => self.output = Some(unread),
            Some("ACFNRULE") => {
                let help = "write it as `RECKEY key ADD(...)`, or give a listing of the set";
                let error = Diagnostic::unsupported(first.span(), "`ACFNRULE` is not supported");
                return Err(error.help(help));
            }
            _ => self.diagnostics.skipped += 1,
        }
        if self.statements.len() > before {
            self.last_command = Some(span);
        }
        Ok(())
    }

    fn set(&mut self, operand: &Operand<'_>) -> Result<(), Diagnostic> {
        const OTHER_MODES: [&str; 6] = ["CONTROL", "XREF", "PROFILE", "ENTRY", "SHIFT", "SCOPE"];
        let value = operand.value().map(|text| text.trim().to_ascii_uppercase());
        let is_no_mode = operand.abbreviates_any(&["SYSID", "DIVISION", "TARGET", "MEMBER"], 3)
            || operand.abbreviates_any(&["MSYSID", "MDIVISION"], 4);
        let is = |word: &str, least: usize| operand.abbreviates(word, least);
        self.mode_file = Some(operand.span().file);
        self.mode = match value.as_deref() {
            Some(_) if is("RESOURCE", 1) => Mode::Resources(control::type_code(operand)?),
            Some("GSO") if is("CONTROL", 1) => Mode::Options,
            Some("ROL") if is("XREF", 1) => Mode::Roles,
            Some(_) if operand.abbreviates_any(&OTHER_MODES, 1) => Mode::Other,
            None if is("RULE", 2) => Mode::DataSets,
            None if is("LID", 1) || is("ACF", 3) => Mode::Logonids,
            _ if is_no_mode => return Ok(()),
            None if !is("RESOURCE", 3) => return Ok(()),
            _ => {
                let known = ["RESOURCE(type)", "RULE", "LID", "CONTROL(GSO)", "XREF(ROL)"];
                let (span, word) = (operand.span(), operand.word());
                return Err(Diagnostic::unknown_word(span, "setting", word, &known));
            }
        };
        Ok(())
    }

    fn compile(&mut self, operands: &[Operand<'_>], span: Span) {
        self.report_unstored();
        let is_option = |operand: &&Operand<'_>| {
            let word = operand.word().to_ascii_uppercase();
            let word = word.strip_prefix("NO").unwrap_or(&word);
            abbreviates_any(word, &["*", "LIST", "STORE", "FORCE", "MAXRULE", "ALL"], 1)
        };
        if let Some(data_set) = operands.iter().find(|operand| !is_option(operand)) {
            let message = "the text of this rule set is in a data set, so the input is incomplete";
            return self.warn(data_set.span(), message, "give that member too, with `-f`");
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
            self.warn(span, message, help);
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
        const USAGE: &str = "`RECKEY` takes a key, then `ADD(entry)` or `DEL(entry)`";
        let usage = || Diagnostic::wrong(span, USAGE);
        let (key, edits) = operands.split_first().ok_or_else(usage)?;
        if key.value().is_some() || edits.is_empty() {
            return Err(usage());
        }
        for edit in edits {
            let adds = edit.abbreviates("ADD", 1);
            let Word { text, span: at } = edit.name();
            if edit.abbreviates("MODIFY", 3) {
                let error = Diagnostic::unsupported(at, "`RECKEY` with `MOD` is not supported");
                return Err(error.help("write it as a `DEL` and an `ADD`"));
            } else if !adds && !edit.abbreviates("DELETE", 1) {
                let known = ["ADD", "DEL"];
                return Err(Diagnostic::unknown_word(at, "keyword", &text, &known));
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
        let is_name = |operand: &&Operand<'_>| operand.value().is_none();
        let named = operands.iter().find(is_name);
        let name = named.map(Operand::name).unwrap_or_default();
        let upper = name.text.to_ascii_uppercase();
        let selects = |first: &&Operand<'_>| {
            first.value().is_some() && is_any(first.word(), &["LIKE", "IF", "UID"])
        };
        let selection = operands.first().filter(selects);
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
            let help = "if it bears on access, name each record";
            self.warn(selection.span(), message, help);
        } else if let (Mode::Resources(code), Verb::Delete) = (&self.mode, verb) {
            self.statements.push(Statement::DeleteRules {
                type_code: code.clone(),
                key: name,
            });
        } else if let Some(kind) = kind {
            let Some(named) = named else {
                return Err(Diagnostic::wrong(span, "this command names no record"));
            };
            let others = operands.iter().filter(|other| !ptr::eq(*other, named));
            let fields = others.map(|operand| {
                let items = operand.items().into_iter().map(|word| word.upper().text);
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
        let edits_rules = contains_any(&text.to_ascii_uppercase(), &[" ADD(", " DEL("]);
        if text.is_empty() || text.starts_with('$') || starts_command(text) || edits_rules {
            return false;
        }
        match output {
            Output::Clasmap(seen) => {
                let row = clasmap_row(text, line.whole_span());
                let first = row.filter(|record| seen.insert(record.name.clone()));
                self.statements.extend(first.map(Statement::Record));
            }
            Output::Unread { reported } if !*reported && !text.starts_with('*') => {
                *reported = true;
                let message = "what this command printed is not read";
                let help = "give logonids, roles and SAFDEF records as `INSERT` commands";
                self.warn(line.whole_span(), message, help);
            }
            Output::Unread { .. } | Output::Test => {}
        }
        true
    }
}

/// A line of `SHOW CLASMAP`, such as `******** MXTOPIC MQT 246 MIX`.
fn clasmap_row(text: &str, span: Span) -> Option<Record> {
    let upper = text.to_ascii_uppercase();
    let words: Vec<CompactString> = upper.split_whitespace().map(Into::into).collect();
    let [_, class, code, length, flags @ ..] = words.as_slice() else {
        return None;
    };
    let is_mixed = flags.iter().any(|flag| flag.starts_with("MIX"));
    let mixed = if is_mixed { "MIXED" } else { "NOMIXED" };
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
