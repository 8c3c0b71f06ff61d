//! One entry of a rule set.

use std::fmt;

use compact_str::CompactString;
use jiff::civil::Date;

use crate::source::{Diagnostic, Span};
use crate::syntax::text::is_any;
use crate::syntax::zos::operands::{Operand, abbreviates, abbreviates_any, spelt_out};
use crate::syntax::zos::{Word, is_open};

const LONGEST_UID: usize = 24;
const PERMISSIONS: [&str; 3] = ["ALLOW", "LOG", "PREVENT"];

/// Each keyword that takes a value, with the fewest letters that name it.
const KEYWORDS: [(&str, usize); 12] = [
    ("UID", 2),
    ("ROLE", 2),
    ("USER", 2),
    ("SERVICE", 2),
    ("SOURCE", 2),
    ("SHIFT", 2),
    ("ACTIVE", 2),
    ("UNTIL", 2),
    ("FOR", 1),
    ("RECCHECK", 1),
    ("DATA", 1),
    ("NEXTKEY", 1),
];

pub(crate) const SERVICES: [&str; 5] = ["read", "update", "add", "delete", "execute"];

/// Some of [`SERVICES`].
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) struct Services(u8);

impl Services {
    pub const ALL: Self = Self(0b1_1111);

    pub fn only(service: &str) -> Self {
        let position = SERVICES
            .iter()
            .position(|known| abbreviates(service, known, 1));
        Self(position.map_or(0, |position| 1 << position))
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn contains(self, service: &str) -> bool {
        self.0 & Self::only(service).0 != 0
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        SERVICES
            .into_iter()
            .filter(move |service| self.contains(service))
    }
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) enum Permission {
    Allow,
    Log,
    Prevent,
}

/// In upper case. A role or user of `-` is anyone.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub(crate) enum Who {
    #[default]
    Unstated,
    Uid(CompactString),
    Role(CompactString),
    User(CompactString),
}

/// The site's way to write a date.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub(crate) enum DateOrder {
    #[default]
    Mdy,
    Dmy,
    Ymd,
}

impl DateOrder {
    pub(super) fn parse(self, text: &str) -> Option<Date> {
        let parts: Option<Vec<i16>> = text.split('/').map(|part| part.parse().ok()).collect();
        let (year, month, day) = match (self, parts?.as_slice()) {
            (Self::Mdy, &[month, day, year])
            | (Self::Dmy, &[day, month, year])
            | (Self::Ymd, &[year, month, day]) => (year, month, day),
            _ => return None,
        };
        let year = match year {
            0..70 => year + 2000,
            70..100 => year + 1900,
            1900.. => year,
            _ => return None,
        };
        Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
    }

    fn format(self) -> &'static str {
        match self {
            Self::Mdy => "%m/%d/%y",
            Self::Dmy => "%d/%m/%y",
            Self::Ymd => "%y/%m/%d",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct RuleEntry {
    pub span: Span,
    pub mask: Option<Word>,
    pub who: Who,
    pub services: Option<Services>,
    pub source: Option<CompactString>,
    pub shift: Option<CompactString>,
    pub active: Option<Date>,
    pub until: Option<Date>,
    /// `FOR(n)`.
    pub days: Option<u16>,
    pub reccheck: Option<CompactString>,
    pub verify: bool,
    /// `DATA`, which is a comment.
    pub data: Option<Box<str>>,
    pub nextkey: Option<CompactString>,
    pub permission: Option<Permission>,
    pub date_order: DateOrder,
}

impl RuleEntry {
    pub fn mask(&self) -> Option<&str> {
        self.mask.as_ref().map(|mask| mask.text.as_str())
    }

    /// Whether one of its names may stand for others.
    pub(super) fn is_open(&self) -> bool {
        self.has_open_mask() || self.has_open_operand()
    }

    pub(super) fn has_open_mask(&self) -> bool {
        self.mask().is_some_and(is_open)
    }

    pub fn has_open_operand(&self) -> bool {
        let who = match &self.who {
            Who::Unstated => None,
            Who::Uid(name) | Who::Role(name) | Who::User(name) => Some(name),
        };
        let names = [
            self.source.as_ref(),
            self.shift.as_ref(),
            self.nextkey.as_ref(),
            who,
        ];
        names.into_iter().flatten().any(|name| is_open(name))
    }

    pub fn allows(&self) -> bool {
        matches!(self.permission, Some(Permission::Allow | Permission::Log))
    }

    /// Its `NEXTKEY`, which is followed only from an entry that prevents.
    pub fn passes_to(&self) -> Option<&CompactString> {
        if self.allows() {
            None
        } else {
            self.nextkey.as_ref()
        }
    }

    pub fn serves(&self, service: &str) -> bool {
        self.services
            .is_none_or(|services| services.contains(service))
    }

    pub(super) fn parse(
        operands: &[Operand<'_>],
        span: Span,
        date_order: DateOrder,
    ) -> Result<Self, Diagnostic> {
        let mut entry = Self {
            span,
            date_order,
            ..Self::default()
        };
        if let Some(ditto) = operands.iter().find(|operand| is_ditto(operand)) {
            let message = "the ditto mark `\"` is not supported";
            let error = Diagnostic::unsupported(ditto.span(), message);
            return Err(error.help("write the operand out, or give the output of `DECOMP`"));
        }
        let mut rest = operands;
        if let [first, others @ ..] = operands
            && first.value().is_none()
            && (!is_whole_permission(first) || others.iter().any(|word| permission(word).is_some()))
        {
            let mask = first.name();
            Diagnostic::check_decoded(mask.span, &mask.text)?;
            entry.mask = Some(mask);
            rest = others;
        }
        rest.iter().try_for_each(|operand| entry.take(operand))?;
        Ok(entry)
    }

    fn take(&mut self, operand: &Operand<'_>) -> Result<(), Diagnostic> {
        let (word, order) = (operand.word(), self.date_order);
        let name = || operand.single_upper();
        let repeated = match (spelt_out(word, &KEYWORDS), operand.value()) {
            (_, None) if operand.abbreviates("VERIFY", 1) => {
                std::mem::replace(&mut self.verify, true)
            }
            (_, None) if permission(operand).is_some() => {
                std::mem::replace(&mut self.permission, permission(operand)).is_some()
            }
            (Some("UID"), Some(mask)) => self.name(Who::Uid(uid_mask(mask, operand.span())?)),
            (Some("ROLE"), _) => self.name(Who::Role(name()?)),
            (Some("USER"), _) => self.name(Who::User(name()?)),
            (Some("SERVICE"), _) => self.services.replace(services(operand)?).is_some(),
            (Some("SOURCE"), _) => self.source.replace(name()?).is_some(),
            (Some("SHIFT"), _) => self.shift.replace(name()?).is_some(),
            (Some("ACTIVE"), _) => self.active.replace(date(operand, order)?).is_some(),
            (Some("UNTIL"), _) => self.until.replace(date(operand, order)?).is_some(),
            (Some("FOR"), _) => {
                let wrong = |_| Diagnostic::wrong(operand.span(), "`FOR` takes a number of days");
                self.days.replace(name()?.parse().map_err(wrong)?).is_some()
            }
            (Some("RECCHECK"), _) => self.reccheck.replace(name()?).is_some(),
            (Some("NEXTKEY"), _) => self.nextkey.replace(operand.single()?.text).is_some(),
            (Some("DATA"), Some(text)) => {
                self.data = Some(text.into());
                false
            }
            (Some(word), None) => {
                let message = format!("`{word}` takes a value in parentheses");
                return Err(Diagnostic::wrong(operand.span(), message));
            }
            _ => return Err(unknown_keyword(operand)),
        };
        if repeated {
            let message = format!("`{word}` repeats or contradicts an earlier operand");
            let help = "each entry needs a line of its own, and a line that ends in `-` is joined to the next";
            return Err(Diagnostic::wrong(operand.span(), message).help(help));
        }
        Ok(())
    }

    /// Whether the entry had named someone already.
    fn name(&mut self, who: Who) -> bool {
        std::mem::replace(&mut self.who, who) != Who::Unstated
    }
}

/// As ACF2 lists it, without any `DATA`.
impl fmt::Display for RuleEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let date = |date: Date| date.strftime(self.date_order.format()).to_string();
        let text = |value: &Option<CompactString>| value.as_ref().map(ToString::to_string);
        let list = |services: Services| Vec::from_iter(services.names()).join(",").to_uppercase();
        let who = match &self.who {
            Who::Unstated => ("", None),
            Who::Uid(mask) => ("UID", Some(mask.to_string())),
            Who::Role(role) => ("ROLE", Some(role.to_string())),
            Who::User(user) => ("USER", Some(user.to_string())),
        };
        let operands = [
            who,
            ("SERVICE", self.services.map(list)),
            ("SOURCE", text(&self.source)),
            ("SHIFT", text(&self.shift)),
            ("ACTIVE", self.active.map(date)),
            ("UNTIL", self.until.map(date)),
            ("FOR", self.days.map(|days| days.to_string())),
            ("RECCHECK", text(&self.reccheck)),
            ("NEXTKEY", text(&self.nextkey)),
        ];
        let mut words: Vec<String> = self.mask().map(str::to_owned).into_iter().collect();
        for (word, value) in operands {
            words.extend(value.map(|value| format!("{word}({value})")));
        }
        words.extend(self.verify.then(|| "VERIFY".to_owned()));
        words.push(format!("{:?}", self.permission.unwrap_or(Permission::Prevent)).to_uppercase());
        f.write_str(&words.join(" "))
    }
}

/// Whether these operands have something that only an entry has.
pub(super) fn is_entry(operands: &[Operand<'_>]) -> bool {
    let is_telling = |operand: &Operand<'_>| match operand.value() {
        Some(_) => operand.abbreviates_any(&["UID", "ROLE", "USER", "SERVICE", "NEXTKEY"], 2),
        None => is_whole_permission(operand),
    };
    operands.iter().any(is_telling)
}

/// Whether this is `READ(A)` or the like.
pub(super) fn is_data_set_access(operand: &Operand<'_>) -> bool {
    let is_permission = |value| abbreviates_any(value, &PERMISSIONS, 1);
    operand.abbreviates_any(&["READ", "WRITE", "ALLOCATE", "EXECUTE"], 1)
        && operand.value().is_some_and(is_permission)
}

fn is_ditto(operand: &Operand<'_>) -> bool {
    operand.word() == "\"" || operand.value() == Some("\"")
}

fn permission(operand: &Operand<'_>) -> Option<Permission> {
    match operand.value() {
        None if operand.abbreviates("ALLOW", 1) => Some(Permission::Allow),
        None if operand.abbreviates("LOG", 1) => Some(Permission::Log),
        None if operand.abbreviates("PREVENT", 1) => Some(Permission::Prevent),
        _ => None,
    }
}

fn is_whole_permission(operand: &Operand<'_>) -> bool {
    is_any(operand.word(), &PERMISSIONS)
}

/// Blanks count in a UID mask, so it is not trimmed.
fn uid_mask(mask: &str, span: Span) -> Result<CompactString, Diagnostic> {
    Diagnostic::check_decoded(span, mask)?;
    let wrong = |message| Diagnostic::wrong(span, message);
    match mask.chars().count() {
        0 => Err(wrong("this UID mask is empty").help("`UID(*)` is everyone")),
        1..=LONGEST_UID => Ok(CompactString::from(mask).to_ascii_uppercase()),
        _ => Err(wrong("a UID mask has at most 24 characters")),
    }
}

fn services(operand: &Operand<'_>) -> Result<Services, Diagnostic> {
    let mut all = Services(0);
    for Word { text, span } in operand.items().into_iter().map(Word::upper) {
        let known = ["READ", "UPDATE", "ADD", "DELETE", "EXECUTE"];
        let unknown = || Diagnostic::unknown_word(span, "service", &text, &known);
        all = all.with(match text.as_str() {
            "ALL" => Services::ALL,
            "ALTER" => return Err(unknown().help("that is RACF's word; ACF2 says `ADD`")),
            "CONTROL" => return Err(unknown().help("that is RACF's word; ACF2 says `DELETE`")),
            _ if Services::only(&text).count() == 0 => return Err(unknown()),
            _ => Services::only(&text),
        });
    }
    if all.count() == 0 {
        let message = "`SERVICE` names no service";
        return Err(Diagnostic::wrong(operand.span(), message));
    }
    Ok(all)
}

fn date(operand: &Operand<'_>, order: DateOrder) -> Result<Date, Diagnostic> {
    let Word { text, span } = operand.single()?;
    order.parse(&text).ok_or_else(|| {
        let form = order.format().replace("%m", "mm").replace("%d", "dd").replace("%y", "yy");
        Diagnostic::wrong(span, format!("`{text}` is not a date of the form {form}"))
            .help("if the site writes dates otherwise, give `--set acf2.date=` with `mdy`, `dmy` or `ymd`")
    })
}

fn unknown_keyword(operand: &Operand<'_>) -> Diagnostic {
    let known = match operand.value() {
        Some(_) => KEYWORDS.map(|(word, _)| word).to_vec(),
        None => vec!["ALLOW", "LOG", "PREVENT", "VERIFY"],
    };
    let error = Diagnostic::unknown_word(operand.name().span, "keyword", operand.word(), &known);
    if operand.abbreviates("DENY", 4) {
        error.help("ACF2's word is `PREVENT`")
    } else {
        error
    }
}
