//! A `setmqaut` command, checked as IBM's program checks it.

use smallvec::SmallVec;

use super::{Change, Edit, Unread};
use crate::source::{Diagnostic, Kind, Span};
use crate::syntax::mq::Value;
use crate::syntax::mq::setmqaut::{Argument, Arguments};
use crate::systems::oam::accounts::EntityKind;
use crate::systems::objects::{Authorities, ObjectType};

/// The ways in which `setmqaut` fails before it reaches a queue manager.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Fault {
    Arguments,
    NameMissing,
    TypeMissing,
    TypeInvalid,
    EntityMissing,
    AuthorityMissing,
    AuthorityInvalid,
    ProfileInvalid,
}

impl Fault {
    /// IBM lists no code for an illegal profile, so that counts as a bad argument.
    pub fn return_code(self) -> u8 {
        match self {
            Self::Arguments | Self::ProfileInvalid => 36,
            Self::NameMissing => 146,
            Self::TypeMissing => 147,
            Self::TypeInvalid => 148,
            Self::EntityMissing => 149,
            Self::AuthorityMissing => 150,
            Self::AuthorityInvalid => 151,
        }
    }

    /// `None` where IBM's program prints its usage.
    pub fn message_id(self) -> Option<&'static str> {
        Some(match self {
            Self::Arguments => return None,
            Self::NameMissing => "AMQ7092",
            Self::TypeMissing => "AMQ7093",
            Self::TypeInvalid => "AMQ7094",
            Self::EntityMissing => "AMQ7095",
            Self::AuthorityMissing => "AMQ7096",
            Self::AuthorityInvalid => "AMQ7097",
            Self::ProfileInvalid => "AMQ7226",
        })
    }

    fn because(self, diagnostic: Diagnostic) -> Refusal {
        Refusal {
            fault: self,
            diagnostic,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub fault: Fault,
    pub diagnostic: Diagnostic,
}

#[derive(Clone, Debug)]
pub(crate) struct Shorthand {
    pub fault: Fault,
    /// The first liberty, without how a file's command is read.
    pub amiss: String,
    pub diagnostic: Diagnostic,
}

#[derive(Clone, Debug)]
pub(crate) struct Checked {
    pub edit: Edit,
    /// Set if IBM's program would refuse the command, although what it means is plain.
    pub shorthand: Option<Shorthand>,
    pub remarks: Vec<Diagnostic>,
}

/// The arguments, by what they say.
#[derive(Default)]
struct Sorted<'a> {
    profile: Option<&'a Value>,
    object_type: Option<&'a Value>,
    entities: SmallVec<[(EntityKind, Value); 1]>,
    words: SmallVec<[(bool, &'a Value); 8]>,
    remove: Option<Span>,
    /// An unknown value that may be any arguments.
    gap: Option<&'a Value>,
    /// Each liberty that was taken: what is amiss, and how it is read.
    liberties: Vec<(Fault, Span, String, String)>,
    remarks: Vec<Diagnostic>,
}

/// `span` is the whole command.
pub(crate) fn check(arguments: &Arguments, span: Span) -> Result<Checked, Refusal> {
    let mut sorted = sort(arguments).map_err(|error| Fault::Arguments.because(error))?;
    let object_type = sorted.object_type(span)?;
    let profile = super::checked_profile(object_type, sorted.profile, span)
        .map_err(|error| Fault::ProfileInvalid.because(error))?
        .or(sorted.gap.or(sorted.unknown_type()).map(super::unbounded))
        .ok_or_else(|| {
            let error = Diagnostic::wrong(span, "this command names no profile");
            Fault::NameMissing.because(error.help("add `-n NAME`; only `-t qmgr` needs none"))
        })?;
    let change = sorted.change(object_type, span)?;
    let edit = Edit {
        object_type,
        profile,
        entities: sorted.entities(span)?,
        change,
        unread: sorted.unread().map(Box::new),
        span,
    };
    let shorthand = sorted.shorthand();
    let mut remarks = sorted.remarks;
    remarks.extend(edit.remark_on_create(edit.profile.span));
    remarks.extend(arguments.bare_wildcard.map(|span| {
        let message = "the shell may expand this profile into the names of files";
        Diagnostic::new(Kind::Remark("unquoted-wildcard"), span, message).help("put it in quotes")
    }));
    Ok(Checked {
        edit,
        shorthand,
        remarks,
    })
}

fn sort(arguments: &Arguments) -> Result<Sorted<'_>, Diagnostic> {
    let mut sorted = Sorted::default();
    let (mut qmgr, mut service) = (None, None);
    for argument in &arguments.list {
        match argument {
            &Argument::Flag {
                letter,
                span,
                has_dash,
                ref value,
            } => {
                let value = value.as_ref().ok_or_else(|| match has_dash {
                    true => Diagnostic::wrong(span, format!("`-{letter}` needs a value after it")),
                    false => stray(&letter.to_string(), span),
                })?;
                if !has_dash {
                    let (amiss, read) =
                        (format!("`{letter}` lacks its dash"), format!("`-{letter}`"));
                    sorted.liberties.push((Fault::Arguments, span, amiss, read));
                }
                let slot = match letter {
                    'm' => &mut qmgr,
                    's' => &mut service,
                    'n' => &mut sorted.profile,
                    't' => &mut sorted.object_type,
                    _ => {
                        let kind = match letter {
                            'g' => EntityKind::Group,
                            _ => EntityKind::Principal,
                        };
                        value.check_spelling()?;
                        sorted.entities.push((kind, value.clone()));
                        continue;
                    }
                };
                if slot.replace(value).is_some() {
                    return Err(Diagnostic::wrong(
                        span,
                        format!("`-{letter}` is given twice"),
                    ));
                }
            }
            Argument::Remove(span) => sorted.remove = Some(*span),
            Argument::Authority { grants, word } => sorted.words.push((*grants, word)),
            Argument::NotKnowable(value) => sorted.gap = sorted.gap.or(Some(value)),
            Argument::Stray(word) => return Err(stray(&word.text, word.span)),
        }
    }
    sorted.remarks.extend(service.map(|service| {
        let message = "this is applied as if the service component were MQ's own";
        Diagnostic::new(Kind::Warning, service.span, message)
    }));
    Ok(sorted)
}

fn stray(word: &str, span: Span) -> Diagnostic {
    let error = Diagnostic::wrong(span, format!("unexpected argument `{word}`"));
    match Authorities::parse(word) {
        Some(_) => error.help(format!(
            "write `+{word}` to grant it, or `-{word}` to revoke it"
        )),
        None => error.help("each of `-m -n -t -p -g` takes one value; an authority has a sign"),
    }
}

impl<'a> Sorted<'a> {
    fn unknown_type(&self) -> Option<&'a Value> {
        self.object_type.filter(|word| word.hole.is_some())
    }

    fn known_words(&self) -> impl Iterator<Item = (bool, &'a Value)> {
        let words = self.words.iter().copied();
        words.filter(|(_, word)| word.hole.is_none())
    }

    fn object_type(&mut self, command: Span) -> Result<Option<ObjectType>, Refusal> {
        match self.object_type {
            Some(word) if word.hole.is_some() => return Ok(None),
            Some(word) => {
                let known = super::object_type(word).map(Some);
                return known.map_err(|error| Fault::TypeInvalid.because(error));
            }
            None if self.gap.is_some() => return Ok(None),
            None => {}
        }
        let mut named = Authorities::NONE;
        for (_, word) in self.known_words() {
            let own = super::authority(word).map_err(|error| Fault::TypeMissing.because(error))?;
            named = named
                | if own.is_single() {
                    own
                } else {
                    Authorities::NONE
                };
        }
        let candidates = [ObjectType::Queue, ObjectType::Topic, ObjectType::Qmgr];
        let fits = |own: &ObjectType| {
            (named - own.authorities()).is_empty()
                && (self.profile.is_some() || *own == ObjectType::Qmgr)
        };
        let meant = candidates.into_iter().find(fits).ok_or_else(|| {
            let error = Diagnostic::wrong(command, "this command names no object type");
            Fault::TypeMissing.because(error.help("add one, as in `-t queue`"))
        })?;
        let (amiss, read) = ("`-t` is missing".into(), format!("`-t {meant}`"));
        self.liberties
            .push((Fault::TypeMissing, command, amiss, read));
        Ok(Some(meant))
    }

    fn entities(&mut self, command: Span) -> Result<SmallVec<[(EntityKind, Value); 1]>, Refusal> {
        let mut entities = std::mem::take(&mut self.entities);
        if let Some((_, blank)) = entities
            .iter()
            .find(|(_, name)| name.text.trim().is_empty())
        {
            let error = Diagnostic::wrong(blank.span, "the name of the user or group is blank");
            return Err(Fault::EntityMissing.because(error));
        }
        match self.gap {
            _ if !entities.is_empty() => {}
            Some(gap) => entities = super::any_entity(gap),
            None => {
                let (amiss, read) = ("`-g` or `-p` is missing".into(), "everyone".into());
                self.liberties
                    .push((Fault::EntityMissing, command, amiss, read));
                entities.push((EntityKind::Everyone, Value::verbatim("", command)));
            }
        }
        Ok(entities)
    }

    /// Applies the words from left to right.
    fn change(
        &mut self,
        object_type: Option<ObjectType>,
        command: Span,
    ) -> Result<Change, Refusal> {
        let mut change = Change::NOTHING;
        let mut remarks = Vec::new();
        for (grants, word) in self.known_words() {
            let invalid = |error| Fault::AuthorityInvalid.because(error);
            if !grants && word.text.eq_ignore_ascii_case("none") {
                let error = Diagnostic::wrong(word.span, "`-none` is not an authority");
                return Err(invalid(error.help("`-all` takes every authority away")));
            }
            let named = super::fitting(word, object_type, &mut remarks).map_err(invalid)?;
            let earlier = change.added();
            if !grants && !earlier.is_empty() && (earlier - named).is_empty() {
                let message = format!("`-{}` takes back all that this command grants", word.text);
                let remark = Diagnostic::new(Kind::Remark("idle-authority"), word.span, message);
                remarks.push(remark.help("put what is revoked first, as in `-all +put`"));
            }
            change = change.then(grants, named);
        }
        self.remarks.append(&mut remarks);
        if let Some(span) = self.remove {
            if !self.words.is_empty() {
                let message = "`-remove` deletes the record, so the authorities have no effect";
                self.remarks
                    .push(Diagnostic::new(Kind::Warning, span, message));
            }
            return Ok(Change::Remove);
        }
        if self.words.is_empty() && self.gap.is_none() {
            let error = Diagnostic::wrong(command, "this command names no authority");
            let help = "add one with its sign, as in `+put`, or `-remove`";
            return Err(Fault::AuthorityMissing.because(error.help(help)));
        }
        Ok(change)
    }

    fn unread(&self) -> Option<Unread> {
        let mut words = self.words.iter().map(|(_, word)| *word);
        let grant = words.find(|word| word.hole.is_some());
        let value = self.gap.or(grant).or(self.unknown_type())?;
        Some(Unread {
            value: value.clone(),
            may_grant: self.gap.or(grant).is_some(),
            may_revoke: self.gap.is_some(),
        })
    }

    /// All liberties in one diagnostic, with the fault that IBM's program would meet first.
    fn shorthand(&self) -> Option<Shorthand> {
        let (fault, span, amiss, _) = self.liberties.first()?.clone();
        let told = |(_, _, amiss, read): &(_, _, _, _)| format!("{amiss}, and is read as {read}");
        let messages: Vec<String> = self.liberties.iter().map(told).collect();
        let help = "write it in full: `setmqaut -t TYPE -n 'PROFILE' -g GROUP ...`";
        let diagnostic = Diagnostic::new(Kind::Shorthand, span, messages.join("; ")).help(help);
        Some(Shorthand {
            fault,
            amiss,
            diagnostic,
        })
    }
}
