//! From ACF2's statements to its tables.

use std::collections::{BTreeMap, BTreeSet};

use super::Acf2;
use super::options::Options;
use super::roles::Roles;
use super::store::Store;
use crate::broker::BuildError;
use crate::broker::Input;
use crate::model::{Name, Settings};
use crate::source::{Diagnostic, Diagnostics, Kind, Span};
use crate::syntax::zos::acf2::{DateOrder, Form, Reader, RecordKind, RuleText, Statement};
use crate::syntax::zos::messages::Message;
use crate::systems::saf::Draft;
use crate::systems::saf::classes::{Class, Protects};
use crate::systems::saf::manager::Manager;
use crate::systems::saf::site::Site;

pub(in crate::systems::saf) struct Database {
    options: Options,
    roles: Roles,
    stores: BTreeMap<Name, Store>,
    /// Entries without a `$KEY`, which wait for the queue manager's name.
    bare: Vec<RuleText>,
    bare_key: Option<Name>,
    default_type: Option<Name>,
    honors_nosort: bool,
    last_command: Option<Span>,
}

pub(in crate::systems::saf) fn read<'a>(
    inputs: impl Iterator<Item = &'a Input>,
    settings: &Settings,
    messages: &mut Vec<Message>,
    diagnostics: &mut Diagnostics,
) -> Result<Database, BuildError> {
    let date_order = match settings.get("acf2.date") {
        Some("dmy") => DateOrder::Dmy,
        Some("ymd") => DateOrder::Ymd,
        _ => DateOrder::Mdy,
    };
    let mut reader = Reader::new(&settings.variables, date_order, diagnostics);
    inputs.for_each(|input| reader.read(&input.text));
    messages.append(&mut reader.messages);
    let Reader {
        mut statements,
        last_command,
        ..
    } = reader;
    // CLASMAP says whether a type's rules keep their case, wherever in the input it stands.
    let records = statements
        .extract_if(.., |own| matches!(own, Statement::Record(_)))
        .filter_map(|own| match own {
            Statement::Record(record) => Some(record),
            _ => None,
        });
    let (roles, records) = records.partition(|record| record.kind == RecordKind::Role);
    let upper = |key| {
        settings
            .get(key)
            .map(|value| Name::from(value.to_ascii_uppercase()))
    };
    let mut database = Database {
        options: Options::new(records, settings, diagnostics)?,
        roles: Roles::new(roles, &settings.members),
        stores: BTreeMap::new(),
        bare: Vec::new(),
        bare_key: upper("acf2.key"),
        default_type: upper("acf2.type"),
        honors_nosort: settings.get("acf2.nosort") != Some("ignore"),
        last_command,
    };
    for statement in statements {
        if let Err(error) = database.apply(statement, diagnostics) {
            diagnostics.push(error);
        }
    }
    Ok(database)
}

impl Database {
    fn apply(
        &mut self,
        statement: Statement,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Diagnostic> {
        match statement {
            Statement::Rules(text) if text.form == Form::Bare => self.bare.push(*text),
            Statement::Rules(text) => {
                let key = text.controls.key.clone();
                let key =
                    key.ok_or_else(|| Diagnostic::wrong(text.span, "this rule set has no `$KEY`"))?;
                let store = self.typed_store(text.controls.type_code.clone(), key.span)?;
                store.replace(*text, &key, diagnostics);
            }
            Statement::Reckey(command) => {
                self.typed_store(command.type_code.clone(), command.key.span)?
                    .reckey(*command, diagnostics);
            }
            Statement::DeleteRules { type_code, key } => self.store(type_code).delete(&key),
            Statement::Record(_) => {}
        }
        Ok(())
    }

    fn typed_store(&mut self, code: Option<Name>, key: Span) -> Result<&mut Store, Diagnostic> {
        let help = "name it with `TYPE(MQQ)` or an earlier `SET RESOURCE(MQQ)`, or give `--set acf2.type=MQQ`";
        let code = code.or(self.default_type.clone());
        Ok(self.store(
            code.ok_or_else(|| Diagnostic::wrong(key, "this rule set has no type").help(help))?,
        ))
    }

    fn store(&mut self, code: Name) -> &mut Store {
        let folds = self.options.folds(&code);
        self.stores.entry(code).or_insert_with(|| Store::new(folds))
    }

    fn type_of_bare(&self, text: &RuleText) -> Option<Name> {
        let first_words = text
            .entries
            .iter()
            .filter_map(|entry| Some(entry.mask()?.split_once('.')?.0));
        let is_for_topics = first_words.into_iter().any(|word| {
            ["PUBLISH", "SUBSCRIBE"]
                .iter()
                .any(|own| own.eq_ignore_ascii_case(word))
        });
        let topics = is_for_topics.then(|| {
            self.options
                .type_code(Protects::Topics.class(false).0)
                .into()
        });
        self.default_type
            .clone()
            .or(text.controls.type_code.clone())
            .or(topics)
    }
}

impl Draft for Database {
    fn qualifiers(&self) -> BTreeSet<Name> {
        let codes: BTreeSet<&str> = Class::all()
            .map(|class| self.options.type_code(class.0))
            .collect();
        let stores = codes.into_iter().filter_map(|code| self.stores.get(code));
        stores
            .flat_map(Store::qualifiers)
            .chain(self.bare_key.clone())
            .collect()
    }

    fn finish(mut self: Box<Self>, site: &Site, diagnostics: &mut Diagnostics) -> Box<dyn Manager> {
        let key = self.bare_key.clone().or(site.known_qmgr().cloned());
        let (mut untyped, mut bare) = (Vec::new(), BTreeSet::new());
        for text in std::mem::take(&mut self.bare) {
            let first = text.entries.first().map_or(text.span, |entry| entry.span);
            if bare.insert(first.file) {
                let help = "start the set with a line such as `$KEY(MQP1) TYPE(MQQ)`, where MQP1 is the queue manager";
                diagnostics.push(
                    Diagnostic::new(Kind::Shorthand, first, "these entries have no `$KEY`")
                        .help(help),
                );
            }
            match self.type_of_bare(&text) {
                Some(code) => self.store(code).add_bare(key.clone(), &text, diagnostics),
                None => untyped.push(text),
            }
        }
        let Self {
            options,
            roles,
            stores,
            honors_nosort,
            last_command,
            ..
        } = *self;
        let mut guessed = BTreeMap::new();
        if !untyped.is_empty() {
            let spare = (Name::default(), Store::new(true));
            for (code, mut store) in stores.clone().into_iter().chain([spare]) {
                untyped
                    .iter()
                    .for_each(|text| store.add_bare(key.clone(), text, diagnostics));
                guessed.insert(code, store.compile(honors_nosort));
            }
        }
        Box::new(Acf2 {
            types: stores
                .into_iter()
                .map(|(code, store)| (code, store.compile(honors_nosort)))
                .collect(),
            guessed,
            options,
            roles,
            in_group: site.group.is_some(),
            today: std::sync::OnceLock::new(),
            last_command,
        })
    }
}
