//! Distinguished names, and the SSLPEER and SSLCERTI patterns that select them.
//!
//! Each attribute is a field of its own, so a pattern is a list of ordinary tests.

use std::fmt;

use super::address::Flaw;
use super::name_pattern::Specificity;
use crate::model::{Atom, Chars, Field, Glob, Name, Pattern, Request, Test, Value};

/// The attribute types in order of precedence, each with its other spellings.
const TYPES: [&[&str]; 16] = [
    &["SERIALNUMBER"],
    &["MAIL", "E"],
    &["UID", "USERID"],
    &["CN"],
    &["T"],
    &["OU"],
    &["DC"],
    &["O"],
    &["STREET"],
    &["L"],
    &["ST", "SP", "S"],
    &["PC", "POSTALCODE"],
    &["C"],
    &["UNSTRUCTUREDNAME"],
    &["UNSTRUCTUREDADDRESS"],
    &["DNQ"],
];

/// How many OU, and how many DC, a pattern may hold.
const MOST_REPEATS: usize = 8;

/// One of a certificate's two names.
#[derive(Debug)]
pub(super) struct Side {
    pub property: &'static str,
    /// An attribute type, which of its values, and the field that holds it.
    slots: &'static [(&'static str, usize, &'static str)],
}

macro_rules! side {
    ($property:literal) => {
        side!($property: "SERIALNUMBER" "MAIL" "UID" "CN" "T" "OU" "DC" "O" "STREET" "L" "ST" "PC" "C"
            "UNSTRUCTUREDNAME" "UNSTRUCTUREDADDRESS" "DNQ"; 2 3 4 5 6 7 8)
    };
    ($property:literal: $($kind:literal)*; $($nth:literal)*) => {
        Side {
            property: $property,
            slots: &[
                $(($kind, 1, concat!($property, ".", $kind)),)*
                $(("OU", $nth, concat!($property, ".OU", $nth)),)*
                $(("DC", $nth, concat!($property, ".DC", $nth)),)*
            ],
        }
    };
}

pub(super) const SUBJECT: Side = side!("sslpeer");
pub(super) const ISSUER: Side = side!("sslcerti");

impl Side {
    /// This name in the request's certificate.
    pub fn of(&self, request: &Request) -> Option<DistinguishedName> {
        DistinguishedName::of_certificate(request.prop(self.property)?).ok()
    }

    /// Whether the field is this name, or one of its attributes.
    pub fn has(&self, field: Field) -> bool {
        field.whole() == self.property
    }

    /// Matches whenever the request has this name.
    pub fn is_present(&self) -> Test {
        (Field::Property(self.property), Pattern::anything())
    }

    fn field(&self, attribute: &Attribute) -> Option<Field> {
        let mut slots = self.slots.iter();
        let slot = slots.find(|slot| (slot.0, slot.1) == (attribute.kind, attribute.nth));
        slot.map(|slot| Field::Property(slot.2))
    }

    /// Joins the attributes that analysis chose into the one property that a request has.
    pub fn assemble(&self, request: &mut Request) {
        let given = self
            .slots
            .iter()
            .filter(|slot| request.prop(slot.2).is_some());
        let present = Vec::from_iter(given.copied());
        let mut attributes = Vec::new();
        let kinds = TYPES.iter().filter_map(|spellings| spellings.first());
        for kind in kinds.filter(|kind| present.iter().any(|slot| slot.0 == **kind)) {
            let slots = self.slots.iter().filter(|slot| slot.0 == *kind);
            let given = slots.map_while(|slot| request.prop(slot.2));
            let mut values: Vec<String> = given.map(|value| spell(kind, value)).collect();
            if *kind == "DC" {
                values.reverse();
            }
            attributes.append(&mut values);
        }
        let is_attribute = |key: &Name| present.iter().any(|slot| slot.2 == key);
        request.props.retain(|(key, _)| !is_attribute(key));
        if request.prop(self.property).is_some() && !attributes.is_empty() {
            request.set_prop(self.property, &attributes.join(","));
        }
    }
}

fn spell(kind: &str, value: &str) -> String {
    let escaped = value.replace('\\', "\\\\").replace('"', "\\\"");
    if value.contains([',', ';']) || value.trim() != value {
        format!("{kind}=\"{escaped}\"")
    } else {
        format!("{kind}={escaped}")
    }
}

/// Fields are in the order that makes equal patterns compare equal.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
struct Attribute {
    precedence: usize,
    /// From 1. An OU is counted from the left and a DC from the right.
    nth: usize,
    kind: &'static str,
    /// In lower case, without its wildcards.
    value: Name,
    open_start: bool,
    open_end: bool,
}

/// A pattern, or the name in a certificate.
#[derive(Clone, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(super) struct DistinguishedName(Vec<Attribute>);

impl DistinguishedName {
    pub fn pattern(text: &str) -> Result<Self, Flaw> {
        let mut attributes = Vec::new();
        for (kind, value) in split(text)? {
            let Some((precedence, kind)) = attribute_type(kind) else {
                return Err(unknown_type(kind));
            };
            let unescaped_end =
                |rest: &&str| (rest.len() - rest.trim_end_matches('\\').len()).is_multiple_of(2);
            let after = value.strip_prefix('*');
            let before = after
                .unwrap_or(value)
                .strip_suffix('*')
                .filter(unescaped_end);
            attributes.push(Attribute {
                open_start: after.is_some(),
                open_end: before.is_some(),
                ..Attribute::new(precedence, kind, before.or(after).unwrap_or(value))
            });
        }
        let name = Self::numbered(attributes);
        let most = |kind| match kind {
            "OU" | "DC" => MOST_REPEATS,
            _ => 1,
        };
        match name.0.iter().find(|part| part.nth > most(part.kind)) {
            Some(Attribute { kind, .. }) => Err(Flaw(
                format!("it has `{kind}` too many times"),
                format!("only OU and DC may repeat, and at most {MOST_REPEATS} of each are read"),
            )),
            None => Ok(name),
        }
    }

    /// Takes a name as any tool prints it, and leaves out the types that no pattern can test.
    pub fn of_certificate(text: &str) -> Result<Self, Flaw> {
        let known = split(text)?.into_iter().filter_map(|(kind, value)| {
            let (precedence, kind) = printed_type(kind)?;
            Some(Attribute::new(precedence, kind, value))
        });
        Ok(Self::numbered(known.collect()))
    }

    fn numbered(mut attributes: Vec<Attribute>) -> Self {
        attributes.sort_by_key(|attribute| attribute.precedence);
        for same in attributes.chunk_by_mut(|a, b| a.kind == b.kind) {
            if same.first().is_some_and(|first| first.kind == "DC") {
                same.reverse();
            }
            (1..).zip(same).for_each(|(nth, part)| part.nth = nth);
        }
        Self(attributes)
    }

    pub fn tests(&self, side: &Side) -> Vec<Test> {
        let test = |attribute: &Attribute| {
            let run = |open: bool| open.then_some(Atom::Run(Chars::Any));
            let atoms = (run(attribute.open_start).into_iter())
                .chain([Atom::Text(attribute.value.clone())])
                .chain(run(attribute.open_end));
            Some((side.field(attribute)?, Glob::new(atoms).into()))
        };
        let attributes = self.0.iter().filter_map(test);
        attributes.chain([side.is_present()]).collect()
    }

    /// The value of one of `side`'s fields, or `None` if it is not one of them.
    pub fn value(&self, side: &Side, field: &str) -> Option<Value<'_>> {
        if field == side.property {
            return Some(Value::Text(""));
        }
        let &(kind, nth, _) = side.slots.iter().find(|slot| slot.2 == field)?;
        let mut parts = self.0.iter();
        let found = parts.find(|part| (part.kind, part.nth) == (kind, nth));
        Some(found.map_or(Value::Absent, |part| Value::Text(&part.value)))
    }

    /// The pattern that has the weightier type wins; then more values, fewer wildcards, more text.
    pub fn specificity(&self) -> Specificity {
        let mut key = Vec::new();
        for same in self.0.chunk_by(|a, b| a.kind == b.kind) {
            key.extend(same.first().map(|first| TYPES.len() - first.precedence));
            key.push(same.len());
            for part in same {
                let wildcards = usize::from(part.open_start) + usize::from(part.open_end);
                let is_lone_asterisk = wildcards > 0 && part.value.is_empty();
                key.push(if is_lone_asterisk { 0 } else { 3 - wildcards });
                key.push(part.value.chars().count());
            }
        }
        let narrow = |weight| u32::try_from(weight).unwrap_or(u32::MAX);
        key.into_iter().map(narrow).collect()
    }

    /// Whether every value is a lone `*`.
    pub fn is_wild(&self) -> bool {
        self.0.iter().all(|part| part.value.is_empty())
    }
}

/// What a certificate's name keeps when the certificate is renewed, in its own order and letter case.
pub(super) struct LastingName(Vec<(&'static str, String)>);

impl LastingName {
    pub fn of(text: &str) -> Option<Self> {
        let lasting = split(text).ok()?.into_iter().filter_map(|(kind, value)| {
            let (_, kind) = printed_type(kind)?;
            (kind != "SERIALNUMBER" && !value.is_empty()).then(|| (kind, unescape(value).collect()))
        });
        Some(Self(lasting.collect())).filter(|name| !name.0.is_empty())
    }

    /// The values that name the holder, and not an organisation or a place.
    pub fn holders(&self) -> impl Iterator<Item = &str> {
        let own = (self.0.iter()).filter(|(kind, _)| ["CN", "UID", "MAIL"].contains(kind));
        own.map(|(_, value)| value.as_str())
    }
}

impl fmt::Display for LastingName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = Vec::from_iter(self.0.iter().map(|(kind, value)| spell(kind, value)));
        f.write_str(&parts.join(","))
    }
}

fn unescape(escaped: &str) -> impl Iterator<Item = char> {
    let mut chars = escaped.chars();
    std::iter::from_fn(move || match chars.next()? {
        '\\' => chars.next().or(Some('\\')),
        c => Some(c),
    })
}

impl Attribute {
    fn new(precedence: usize, kind: &'static str, escaped: &str) -> Self {
        Self {
            precedence,
            nth: 1,
            kind,
            value: unescape(escaped).flat_map(char::to_lowercase).collect(),
            open_start: false,
            open_end: false,
        }
    }
}

fn attribute_type(word: &str) -> Option<(usize, &'static str)> {
    let mut types = TYPES.iter().enumerate();
    let (precedence, spellings) = types.find(|(_, spellings)| spellings.contains(&word))?;
    Some((precedence, spellings.first()?))
}

/// An attribute type as any tool prints it.
fn printed_type(word: &str) -> Option<(usize, &'static str)> {
    match word.trim().to_ascii_uppercase().as_str() {
        "EMAILADDRESS" | "EMAIL" => attribute_type("MAIL"),
        "TITLE" => attribute_type("T"),
        "DNQUALIFIER" => attribute_type("DNQ"),
        other => attribute_type(other),
    }
}

fn unknown_type(word: &str) -> Flaw {
    let cure = match attribute_type(&word.trim().to_ascii_uppercase()) {
        Some((_, kind)) => format!("write `{kind}=`, in upper case and with no blank before `=`"),
        None => format!("expected one of: {}", TYPES.concat().join(", ")),
    };
    Flaw(format!("`{word}` is not an attribute type"), cure)
}

/// Each type and its value, without the value's outer blanks and quotes but still with its escapes.
fn split(text: &str) -> Result<Vec<(&str, &str)>, Flaw> {
    let flaw = |what: String| {
        let cure =
            "write it as in `CN=app,O=Example`, with double quotes round a value that has a comma";
        Flaw(what, cure.into())
    };
    let (mut quoted, mut escaped) = (false, false);
    let is_separator = |c: char| {
        let plain = !std::mem::replace(&mut escaped, false);
        escaped = plain && c == '\\';
        quoted ^= plain && c == '"';
        plain && !quoted && matches!(c, ',' | ';')
    };
    let pieces: Vec<&str> = text.split(is_separator).map(str::trim).collect();
    if quoted {
        return Err(flaw("a double quote is not closed".into()));
    }
    let mut attributes = Vec::new();
    for piece in pieces.into_iter().filter(|piece| !piece.is_empty()) {
        let (kind, value) = match piece.split_once('=') {
            Some((kind, value)) if !kind.starts_with('/') => (kind, value.trim()),
            _ => return Err(flaw(format!("`{piece}` is not `TYPE=value`"))),
        };
        let opened = value.strip_prefix('"');
        let inner = opened.and_then(|rest| rest.strip_suffix('"'));
        attributes.push((kind, inner.unwrap_or(value)));
    }
    if attributes.is_empty() {
        return Err(flaw("it has no attribute".into()));
    }
    Ok(attributes)
}

#[cfg(test)]
mod tests;
