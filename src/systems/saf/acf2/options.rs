//! The site's CLASMAP and SAFDEF records, and the privileges of logonids.

use std::collections::BTreeMap;

use super::masks;
use crate::broker::BuildError;
use crate::model::{Name, Pattern, Settings};
use crate::source::{Diagnostic, Diagnostics, Kind, Span};
use crate::syntax::zos::acf2::{Record, RecordKind, Verb};
use crate::systems::saf::classes::Class;
use crate::systems::saf::matches;

/// ACF2's own CLASMAP entries for MQ.
#[rustfmt::skip]
const BUILT_IN: [(&str, &str); 11] = [
    ("MQCONN", "MQK"), ("MQCMDS", "MQC"), ("MQQUEUE", "MQQ"), ("MQPROC", "MQP"), ("MQNLIST", "MQN"),
    ("MQADMIN", "MQA"), ("MXQUEUE", "MXQ"), ("MXPROC", "MXP"), ("MXNLIST", "MXN"), ("MXADMIN", "MXA"),
    ("MXTOPIC", "MXT"),
];

/// What lets a logonid through where the rules deny.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Privilege {
    pub word: &'static str,
    pub origin: Option<Span>,
}

#[derive(Debug)]
struct Mapping {
    classes: Pattern,
    code: Name,
    mixed_case: bool,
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
pub(crate) struct Options {
    /// In order of precedence.
    mappings: Vec<Mapping>,
    safdefs: Vec<Safdef>,
    pub privileged: BTreeMap<Name, Privilege>,
    /// Security administrators whose privilege holds only within a scope.
    pub(super) scoped: BTreeMap<Name, Span>,
}

/// A record as its commands leave it, with the places of those that set each privilege.
struct Merged {
    record: Record,
    non_cncl: Span,
    security: Span,
}

impl Options {
    pub(super) fn new(
        records: Vec<Record>,
        settings: &Settings,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, BuildError> {
        let mut options = Self::default();
        let mut mappings: Vec<(Name, Name, bool)> = Vec::new();
        for pair in settings.list("acf2.clasmap").map(str::to_ascii_uppercase) {
            let Some((class, code)) = pair
                .split_once(':')
                .filter(|(_, code)| (1..=3).contains(&code.len()))
            else {
                return Err(BuildError::Other(format!(
                    "`{pair}` in `acf2.clasmap` is not of the form CLASS:TYP"
                )));
            };
            mappings.push((class.into(), code.into(), class.starts_with("MX")));
        }
        for Merged {
            record,
            non_cncl,
            security,
        } in merged(records)
        {
            let has = |word| record.flag(word) == Some(true);
            match record.kind {
                RecordKind::Clasmap => match (record.value("RESOURCE"), record.value("RSRCTYPE")) {
                    (Some(class), Some(code)) => {
                        mappings.push((class.clone(), code.clone(), has("MIXED")))
                    }
                    _ => {
                        let message = "without both `RESOURCE` and `RSRCTYPE`, this CLASMAP record is not applied";
                        diagnostics.push(Diagnostic::new(Kind::Warning, record.span, message));
                    }
                },
                RecordKind::Safdef => options.safdefs.extend(safdef(&record, diagnostics)),
                _ if has("NON-CNCL") => {
                    _ = options.privileged.insert(
                        record.name,
                        Privilege {
                            word: "NON-CNCL",
                            origin: Some(non_cncl),
                        },
                    )
                }
                _ if !has("SECURITY") || has("RSRCVLD") => {}
                _ if record.value("SCPLIST").is_some() => {
                    _ = options.scoped.insert(record.name, security)
                }
                _ => {
                    _ = options.privileged.insert(
                        record.name,
                        Privilege {
                            word: "SECURITY",
                            origin: Some(security),
                        },
                    )
                }
            }
        }
        for logonid in settings.list("acf2.noncncl") {
            options.privileged.insert(
                logonid.to_ascii_uppercase().into(),
                Privilege {
                    word: "NON-CNCL",
                    origin: None,
                },
            );
        }
        // The sort is stable, so a site's record stays ahead of the built-in one, and both of a mask.
        mappings.extend(
            BUILT_IN.map(|(class, code)| (class.into(), code.into(), class.starts_with("MX"))),
        );
        mappings.sort_by(|a, b| masks::id_ranks(&a.0).cmp(masks::id_ranks(&b.0)));
        let mapping = |(class, code, mixed_case): (Name, Name, bool)| Mapping {
            classes: masks::id(&class),
            code,
            mixed_case,
        };
        options.mappings = mappings.into_iter().map(mapping).collect();
        let ranks = |safdef: &Safdef| {
            safdef
                .entity
                .as_ref()
                .map(|(mask, _)| masks::id_ranks(mask).collect::<Vec<_>>())
        };
        options
            .safdefs
            .sort_by_cached_key(|safdef| (safdef.entity.is_none(), ranks(safdef)));
        Ok(options)
    }

    pub fn type_code<'a>(&'a self, class: &'a str) -> &'a str {
        let mapping = self
            .mappings
            .iter()
            .find(|mapping| matches(&mapping.classes, class));
        mapping.map_or(class.get(..3).unwrap_or(class), |mapping| &mapping.code)
    }

    pub fn folds(&self, code: &str) -> bool {
        !self
            .mappings
            .iter()
            .find(|mapping| mapping.code == code)
            .is_some_and(|mapping| mapping.mixed_case)
    }

    /// The SAFDEF that answers "found" when MQ looks for this profile.
    pub(super) fn finding(&self, class: Class, profile: &str) -> Option<Span> {
        let fits = |safdef: &&Safdef| {
            matches(&safdef.classes, class.0)
                && safdef
                    .entity
                    .as_ref()
                    .is_none_or(|(_, names)| matches(names, profile))
        };
        self.safdefs
            .iter()
            .find(fits)
            .filter(|safdef| safdef.finds)
            .map(|safdef| safdef.span)
    }
}

fn merged(records: Vec<Record>) -> impl Iterator<Item = Merged> {
    let mut all: BTreeMap<(u8, Name), Merged> = BTreeMap::new();
    for record in records {
        let (key, span) = ((record.kind as u8, record.name.clone()), record.span);
        let sets = |word| record.flag(word).map(|_| span);
        let (non_cncl, security) = (sets("NON-CNCL"), sets("SECURITY"));
        let model = record
            .value("USING")
            .and_then(|name| all.get(&(key.0, name.clone())));
        let copied = model
            .map(|model| model.record.fields.clone())
            .unwrap_or_default();
        let mut merged = match (record.verb, all.remove(&key)) {
            (Verb::Delete, _) => continue,
            (Verb::Change, Some(old)) => old,
            _ => Merged {
                record: Record {
                    fields: copied,
                    name: key.1.clone(),
                    ..record
                },
                non_cncl: span,
                security: span,
            },
        };
        for field in record.fields {
            merged.record.fields.retain(|(word, _)| *word != field.0);
            merged.record.fields.push(field);
        }
        merged.record.span = span;
        merged.non_cncl = non_cncl.unwrap_or(merged.non_cncl);
        merged.security = security.unwrap_or(merged.security);
        all.insert(key, merged);
    }
    all.into_values()
}

/// The record, if it answers MQ's look-ups of switch profiles.
fn safdef(record: &Record, diagnostics: &mut Diagnostics) -> Option<Safdef> {
    let parameter = |key: &str| {
        let mut items = record.field("RACROUTE")?.iter();
        let value = items.find_map(|item| item.strip_prefix(key)?.strip_prefix('='))?;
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
        diagnostics.push(Diagnostic::new(Kind::Warning, record.span, message));
        return None;
    }
    if let Some(limit) = ["JOBNAME", "USERID", "PROGRAM", "RB"]
        .into_iter()
        .find(|word| record.field(word).is_some())
    {
        let message = format!(
            "this SAFDEF is limited by `{limit}`; it is taken to apply to the queue manager"
        );
        diagnostics.push(Diagnostic::new(Kind::Notice, record.span, message));
    }
    Some(Safdef {
        classes,
        entity: parameter("ENTITYX")
            .or(parameter("ENTITY"))
            .map(|mask| (mask.into(), masks::id(mask))),
        finds: is("RETCODE", "0") && is("FUNCRET", "0"),
        span: record.span,
    })
}
