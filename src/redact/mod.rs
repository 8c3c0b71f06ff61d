//! A policy and its question under other names.
//!
//! The inputs are redacted, and never a report: whatever is then said of them can hold no real name.

mod addresses;
mod audience;
mod export;
mod names;
mod prose;
mod question;
mod renaming;
mod reply;
mod settings;
mod tokens;
mod vocabulary;

use std::collections::BTreeSet;

use self::names::{Role, Ties};
pub(crate) use self::question::Question;
use self::question::line_of;
use self::renaming::Inventory;
use self::settings::Rename;
use self::vocabulary::Vocabulary;
use crate::broker::{Policy, PolicyFile};
use crate::load::{self, Options};
use crate::source::{FileId, Scope, SourceFile};

/// A draw may fail by chance, as where the order of two names decides.
const DRAWS: [(Ties, u64); 2] = [(Ties::BesideWildcards, 4), (Ties::All, 8)];

/// Whose names are replaced.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Whose {
    Others,
    All,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "with other names these files give another verdict, id or deciding rule, so nothing is printed; \
     a dump or plain rules, without a script or a mail around them, are likelier to keep it"
)]
pub(crate) struct Unfaithful;

/// The evaluator has shown that `policy` answers `question` as the original answers what was asked.
pub(crate) struct Redaction<'a> {
    original: &'a Policy,
    asked: &'a Question,
    options: &'a Options,
    pub policy: Policy,
    pub question: Question,
    /// The name of the log.
    pub label: String,
}

impl<'a> Redaction<'a> {
    pub fn new(
        original: &'a Policy,
        options: &'a Options,
        asked: &'a Question,
        label: &str,
        whose: Whose,
    ) -> Result<Self, Unfaithful> {
        let vocabulary = &Vocabulary::of(original);
        let files = (0..).map(FileId).zip(&original.files);
        let texts =
            Vec::from_iter(files.map(|(id, file)| prose::without_prose(original, id, file)));
        let inputs = |rename: Rename<'_>| {
            let files = original.files.iter().zip(&texts);
            let files = Vec::from_iter(files.map(|(file, text)| renamed_file(file, text, rename)));
            (
                files,
                settings::renamed(original, vocabulary, rename),
                rename(label),
            )
        };
        let mut inventory = Inventory::new(vocabulary);
        let mut note = |text: &str, role| {
            inventory.note(text, role);
            String::new()
        };
        inputs(&mut |text| note(text, Role::Policy));
        if whose == Whose::Others {
            asked.renamed(vocabulary, &mut |text| note(text, Role::Kept));
            let groups = audience::own_groups(original, &Vec::from_iter(asked.every_request()));
            for name in groups.iter().map(|it| it.as_str()).chain(original.qmgr()) {
                note(name, Role::Kept);
            }
        } else {
            asked.renamed(vocabulary, &mut |text| note(text, Role::Question));
        }
        let unread = unread_lines(original);
        let attempt = |seed, ties| {
            let renaming = inventory.draw(seed, ties)?;
            let rename: Rename<'_> = &mut |text| renaming.apply(text);
            let (files, settings, label) = inputs(rename);
            let policy = load::assemble(files, settings).ok()?;
            let mut question = asked.renamed(vocabulary, rename);
            for request in &mut question.requests {
                *request = policy.system().normalize(request).ok()?.into_owned();
            }
            let is_faithful = options.first_fatal(&policy).is_none()
                && unread_lines(&policy).is_subset(&unread)
                && question.answers(&policy, &mut str::to_owned)?
                    == asked.answers(original, rename)?;
            is_faithful.then_some(Self {
                original,
                asked,
                options,
                policy,
                question,
                label,
            })
        };
        let mut draws = DRAWS.into_iter();
        let found = draws.find_map(|(ties, seeds)| (0..seeds).find_map(|seed| attempt(seed, ties)));
        found.ok_or(Unfaithful)
    }
}

fn renamed_file(file: &PolicyFile, text: &str, rename: Rename<'_>) -> PolicyFile {
    let mut source = SourceFile::new(rename(&file.source.name), rename(text));
    source.is_enclosed = file.source.is_enclosed;
    PolicyFile {
        source: source.into(),
        ..file.clone()
    }
}

/// What is merely not modelled is left out, since it need not be read to be valid.
fn unread_lines(policy: &Policy) -> BTreeSet<question::Line> {
    let pieces = policy.unread.all().filter(|it| it.scope != Scope::Object);
    pieces.map(|piece| line_of(policy, piece.span)).collect()
}
