//! The site's CLASMAP and SAFDEF records, and the privileges of logonids.

use std::collections::BTreeMap;

use super::masks;
use crate::broker::BuildError;
use crate::model::{Name, Pattern, Settings};
use crate::source::{Diagnostic, Diagnostics, Span};
use crate::syntax::zos::acf2::{Record, RecordKind, Verb};
use crate::systems::saf::classes::Class;
use crate::systems::saf::names::{matches, upper};

/// ACF2's own CLASMAP entries for MQ.
#[rustfmt::skip]
const BUILT_IN: [(&str, &str); 11] = [
    ("MQCONN", "MQK"), ("MQCMDS", "MQC"), ("MQQUEUE", "MQQ"), ("MQPROC", "MQP"), ("MQNLIST", "MQN"),
    ("MQADMIN", "MQA"), ("MXQUEUE", "MXQ"), ("MXPROC", "MXP"), ("MXNLIST", "MXN"), ("MXADMIN", "MXA"),
    ("MXTOPIC", "MXT"),
];

/// What lets a logonid through where the rules deny.
#[derive(Clone, Copy, Debug)]
pub(super) struct Privilege {
    pub word: &'static str,
    pub origin: Option<Span>,
}

#[derive(Debug)]
struct Mapping {
    mask: Name,
    classes: Pattern,
    code: Name,
    mixed_case: bool,
}

impl Mapping {
    fn new(mask: &str, code: &str, mixed_case: bool) -> Self {
        Self {
            mask: mask.into(),
            classes: masks::id(mask),
            code: code.into(),
            mixed_case,
        }
    }
}

#[derive(Debug)]
struct Safdef {
    classes: Pattern,
    /// `None` if it answers for every name.
    entity: Option<(Name, Pattern)>,
    finds: bool,
    span: Span,
}

#[derive(Debug, Default)]
pub(super) struct Options {
    /// In order of precedence.
    mappings: Vec<Mapping>,
    safdefs: Vec<Safdef>,
    pub privileged: BTreeMap<Name, Privilege>,
    /// Security administrators whose privilege holds only within a scope.
    pub scoped: BTreeMap<Name, Span>,
}

/// A record as its commands leave it, with the places of those that set each privilege.
struct Merged {
    record: Record,
    non_cncl: Span,
    security: Span,
}

impl Options {
    pub fn new(
        records: Vec<Record>,
        settings: &Settings,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, BuildError> {
        let mut options = Self::default();
        let by_default =
            |(class, code): (&str, &str)| Mapping::new(class, code, class.starts_with("MX"));
        for pair in settings.list("acf2.clasmap").map(upper) {
            let has_code = |(_, code): &(_, &str)| (1..=3).contains(&code.len());
            let Some(pair) = pair.split_once(':').filter(has_code) else {
                let why = format!("`{pair}` in `acf2.clasmap` is not of the form CLASS:TYP");
                return Err(BuildError::Other(why));
            };
            options.mappings.push(by_default(pair));
        }
        for merged in merged(records) {
            let record = &merged.record;
            match record.kind {
                RecordKind::Clasmap => options.mappings.extend(clasmap(record, diagnostics)),
                RecordKind::Safdef => options.safdefs.extend(safdef(record, diagnostics)),
                _ => options.add_logonid(&merged),
            }
        }
        for logonid in settings.list("acf2.noncncl") {
            options.grant(upper(logonid), "NON-CNCL", None);
        }
        // The sort is stable, so a site's record stays ahead of the built-in one, and both of a mask.
        let ranks = |mask: &Name| Vec::from_iter(masks::id_ranks(mask));
        let (mappings, safdefs) = (&mut options.mappings, &mut options.safdefs);
        mappings.extend(BUILT_IN.map(by_default));
        mappings.sort_by_cached_key(|mapping| ranks(&mapping.mask));
        safdefs.sort_by_cached_key(|safdef| match &safdef.entity {
            Some((mask, _)) => (false, ranks(mask)),
            None => (true, Vec::new()),
        });
        Ok(options)
    }

    fn add_logonid(&mut self, merged: &Merged) {
        let (record, logonid) = (&merged.record, merged.record.name.clone());
        let has = |word| record.flag(word) == Some(true);
        if has("NON-CNCL") {
            self.grant(logonid, "NON-CNCL", Some(merged.non_cncl));
        } else if has("SECURITY") && !has("RSRCVLD") {
            match record.value("SCPLIST") {
                Some(_) => _ = self.scoped.insert(logonid, merged.security),
                None => self.grant(logonid, "SECURITY", Some(merged.security)),
            }
        }
    }

    fn grant(&mut self, logonid: Name, word: &'static str, origin: Option<Span>) {
        self.privileged.insert(logonid, Privilege { word, origin });
    }

    pub fn type_code<'a>(&'a self, class: &'a str) -> &'a str {
        let mut mappings = self.mappings.iter();
        let mapping = mappings.find(|mapping| matches(&mapping.classes, class));
        mapping.map_or(class.get(..3).unwrap_or(class), |mapping| &mapping.code)
    }

    pub fn folds(&self, code: &str) -> bool {
        let mapping = self.mappings.iter().find(|mapping| mapping.code == code);
        mapping.is_none_or(|mapping| !mapping.mixed_case)
    }

    /// The SAFDEF that answers "found" when MQ looks for this profile.
    pub fn finding(&self, class: Class, profile: &str) -> Option<Span> {
        let safdef = self.safdefs.iter().find(|safdef| {
            let names = safdef.entity.as_ref().map(|(_, names)| names);
            matches(&safdef.classes, class.0) && names.is_none_or(|names| matches(names, profile))
        })?;
        safdef.finds.then_some(safdef.span)
    }
}

fn merged(records: Vec<Record>) -> impl Iterator<Item = Merged> {
    let mut all: BTreeMap<(u8, Name), Merged> = BTreeMap::new();
    for mut record in records {
        let (key, span) = ((record.kind as u8, record.name.clone()), record.span);
        let model = record.value("USING").map(|name| (key.0, name.clone()));
        let model = model.and_then(|model| all.get(&model));
        let mut fields = model.map_or(Vec::new(), |model| model.record.fields.clone());
        let (mut non_cncl, mut security) = (span, span);
        match (record.verb, all.remove(&key)) {
            (Verb::Delete, _) => continue,
            (Verb::Change, Some(old)) => {
                let set_by = |word, earlier| record.flag(word).map_or(earlier, |_| span);
                non_cncl = set_by("NON-CNCL", old.non_cncl);
                security = set_by("SECURITY", old.security);
                fields = old.record.fields;
            }
            _ => {}
        }
        for field in record.fields {
            fields.retain(|(word, _)| *word != field.0);
            fields.push(field);
        }
        record.fields = fields;
        let merged = Merged {
            record,
            non_cncl,
            security,
        };
        all.insert(key, merged);
    }
    all.into_values()
}

fn clasmap(record: &Record, diagnostics: &mut Diagnostics) -> Option<Mapping> {
    let (Some(class), Some(code)) = (record.value("RESOURCE"), record.value("RSRCTYPE")) else {
        let message = "without both `RESOURCE` and `RSRCTYPE`, this CLASMAP record is not applied";
        diagnostics.push(Diagnostic::warning(record.span, message));
        return None;
    };
    let mixed_case = record.flag("MIXED") == Some(true);
    Some(Mapping::new(class, code, mixed_case))
}

/// The record, if it answers MQ's look-ups of switch profiles.
fn safdef(record: &Record, diagnostics: &mut Diagnostics) -> Option<Safdef> {
    let parameter = |key: &str| {
        let mut operands = record.field("RACROUTE")?.iter();
        let value = operands.find_map(|operand| operand.strip_prefix(key)?.strip_prefix('='))?;
        Some(value.trim_matches(['\'', '(', ')']))
    };
    let classes = masks::id(parameter("CLASS")?);
    let class = Class::all().find(|class| matches(&classes, class.0))?;
    let is = |keyword, wanted: &str| record.value(keyword).is_some_and(|value| value == wanted);
    if !is("MODE", "IGNORE") {
        return None;
    }
    if parameter("REQUEST") != Some("EXTRACT") {
        let message = format!(
            "this SAFDEF may answer for class {} in place of the rules; verdicts do not allow for it",
            class.0
        );
        diagnostics.push(Diagnostic::warning(record.span, message));
        return None;
    }
    let limits = ["JOBNAME", "USERID", "PROGRAM", "RB"];
    if let Some(limit) = limits.iter().find(|word| record.field(word).is_some()) {
        let message = format!(
            "this SAFDEF is limited by `{limit}`; it is taken to apply to the queue manager"
        );
        diagnostics.push(Diagnostic::notice(record.span, message));
    }
    let entity = parameter("ENTITYX").or(parameter("ENTITY"));
    Some(Safdef {
        classes,
        entity: entity.map(|mask| (mask.into(), masks::id(mask))),
        finds: is("RETCODE", "0") && is("FUNCRET", "0"),
        span: record.span,
    })
}
