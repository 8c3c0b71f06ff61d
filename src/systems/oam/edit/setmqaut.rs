//! A `setmqaut` command, checked as IBM's program checks it.

use smallvec::SmallVec;

use super::{Change, Edit, Entities, Unread};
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
    /// IBM's return code, and its message id unless the program prints its usage.
    pub fn codes(self) -> (u8, Option<&'static str>) {
        match self {
            Self::Arguments => (36, None),
            Self::NameMissing => (146, Some("AMQ7092")),
            Self::TypeMissing => (147, Some("AMQ7093")),
            Self::TypeInvalid => (148, Some("AMQ7094")),
            Self::EntityMissing => (149, Some("AMQ7095")),
            Self::AuthorityMissing => (150, Some("AMQ7096")),
            Self::AuthorityInvalid => (151, Some("AMQ7097")),
            // IBM lists no code for an illegal profile, so that counts as a bad argument.
            Self::ProfileInvalid => (36, Some("AMQ7226")),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Refusal(pub Fault, pub Diagnostic);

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
    entities: Entities,
    words: SmallVec<[(bool, &'a Value); 8]>,
    remove: Option<Span>,
    /// An unknown value that may be any arguments.
    gap: Option<&'a Value>,
    shorthand: Option<Shorthand>,
    remarks: Vec<Diagnostic>,
}

/// `span` is the whole command.
pub(crate) fn check(arguments: &Arguments, span: Span) -> Result<Checked, Refusal> {
    let mut sorted = sort(arguments).map_err(|error| Refusal(Fault::Arguments, error))?;
    let object_type = sorted.object_type(span)?;
    let profile = super::checked_profile(object_type, sorted.profile, span)
        .map_err(|error| Refusal(Fault::ProfileInvalid, error))?
        .or(sorted.gap.or(sorted.unknown_type()).map(super::unbounded))
        .ok_or_else(|| {
            let error = Diagnostic::wrong(span, "this command names no profile");
            Refusal(
                Fault::NameMissing,
                error.help("add `-n NAME`; only `-t qmgr` needs none"),
            )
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
    let mut remarks = sorted.remarks;
    remarks.extend(edit.remark_on_create());
    remarks.extend(arguments.bare_wildcard.map(|span| {
        let message = "the shell may expand this profile into the names of files";
        Diagnostic::new(Kind::Remark("unquoted-wildcard"), span, message).help("put it in quotes")
    }));
    Ok(Checked {
        edit,
        shorthand: sorted.shorthand,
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
                    let amiss = format!("`{letter}` lacks its dash");
                    sorted.take_liberty(Fault::Arguments, span, &amiss, &format!("`-{letter}`"));
                }
                let slot = match letter {
                    'm' => &mut qmgr,
                    's' => &mut service,
                    'n' => &mut sorted.profile,
                    't' => &mut sorted.object_type,
                    _ => {
                        value.check_spelling()?;
                        let kind = match letter {
                            'g' => EntityKind::Group,
                            _ => EntityKind::Principal,
                        };
                        sorted.entities.push((kind, value.clone()));
                        continue;
                    }
                };
                if slot.replace(value).is_some() {
                    let message = format!("`-{letter}` is given twice");
                    return Err(Diagnostic::wrong(span, message));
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
        Diagnostic::warning(service.span, message)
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
    /// All liberties go into one diagnostic, with the fault that IBM's program would meet first.
    fn take_liberty(&mut self, fault: Fault, span: Span, amiss: &str, read_as: &str) {
        let message = format!("{amiss}, and is read as {read_as}");
        if let Some(first) = &mut self.shorthand {
            first.diagnostic.message += &format!("; {message}");
            return;
        }
        let help = "write it in full: `setmqaut -t TYPE -n 'PROFILE' -g GROUP ...`";
        self.shorthand = Some(Shorthand {
            fault,
            amiss: amiss.to_owned(),
            diagnostic: Diagnostic::new(Kind::Shorthand, span, message).help(help),
        });
    }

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
                return known.map_err(|error| Refusal(Fault::TypeInvalid, error));
            }
            None if self.gap.is_some() => return Ok(None),
            None => {}
        }
        let mut named = Authorities::NONE;
        for (_, word) in self.known_words() {
            let set = super::authority(word).map_err(|error| Refusal(Fault::TypeMissing, error))?;
            if set.is_single() {
                named = named | set;
            }
        }
        let candidates = [ObjectType::Queue, ObjectType::Topic, ObjectType::Qmgr];
        let fits = |candidate: &ObjectType| {
            (named - candidate.authorities()).is_empty()
                && (self.profile.is_some() || *candidate == ObjectType::Qmgr)
        };
        let meant = candidates.into_iter().find(fits).ok_or_else(|| {
            let error = Diagnostic::wrong(command, "this command names no object type");
            Refusal(Fault::TypeMissing, error.help("add one, as in `-t queue`"))
        })?;
        let read_as = format!("`-t {meant}`");
        self.take_liberty(Fault::TypeMissing, command, "`-t` is missing", &read_as);
        Ok(Some(meant))
    }

    fn entities(&mut self, command: Span) -> Result<Entities, Refusal> {
        let mut entities = std::mem::take(&mut self.entities);
        for (_, name) in &entities {
            super::check_named(name).map_err(|error| Refusal(Fault::EntityMissing, error))?;
        }
        match self.gap {
            _ if !entities.is_empty() => {}
            Some(gap) => entities = super::any_entity(gap),
            None => {
                let amiss = "`-g` or `-p` is missing";
                self.take_liberty(Fault::EntityMissing, command, amiss, "everyone");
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
            let invalid = |error| Refusal(Fault::AuthorityInvalid, error);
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
                self.remarks.push(Diagnostic::warning(span, message));
            }
            return Ok(Change::Remove);
        }
        if self.words.is_empty() && self.gap.is_none() {
            let error = Diagnostic::wrong(command, "this command names no authority");
            let help = "add one with its sign, as in `+put`, or `-remove`";
            return Err(Refusal(Fault::AuthorityMissing, error.help(help)));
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
}
