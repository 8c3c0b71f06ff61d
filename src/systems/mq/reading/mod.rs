//! Carries out the commands of the inputs, in order, on a new queue manager.

mod given;
mod plan;
mod queue_managers;

use std::ptr;

use foldhash::HashSet;

use self::given::Given;
use self::plan::{Task, Work};
use super::accounts::{Accounts, Entity};
use super::edit::{self, Edit};
use super::records::{self, Queued, Records, Shelf};
use super::{Mq, profile, settings};
use crate::broker::BuildError;
use crate::broker::Input;
use crate::model::{Guard, Name, Settings};
use crate::source::{Diagnostic, Diagnostics, Mapped, Sources};
use crate::syntax::mq::{Command, Value, Verb, dmpmqaut, header};
use crate::systems::channels::{self, Channels};
use crate::systems::objects::ObjectType;
use crate::systems::objects::resolve::Routing;
use crate::systems::objects::topics::TopicTree;
use crate::systems::objects::{Applied, Circumstances, Objects, Platform, each_command};

struct Reader<'a> {
    given: &'a Settings,
    /// With what the files themselves say.
    settings: Settings,
    objects: Objects,
    queued: Vec<(Queued, Guard)>,
    chlauth: channels::Script,
    applied_files: HashSet<*const Mapped>,
}

/// Applies the inputs in order. A statement that is refused is reported and left out.
pub(crate) fn build(
    inputs: &[Input],
    sources: &Sources,
    given: &Settings,
    diagnostics: &mut Diagnostics,
) -> Result<Mq, BuildError> {
    let mut tasks = plan::plan(Given { inputs, sources }, given, diagnostics);
    let is_absent_from_files = queue_managers::is_absent(&tasks, given.qmgr.as_deref());
    let name = queue_managers::choose(&mut tasks, given.qmgr.as_deref(), diagnostics)?;
    let mut reader = Reader {
        given,
        settings: given.clone(),
        objects: Objects::default(),
        queued: Vec::new(),
        chlauth: channels::Script::default(),
        applied_files: HashSet::default(),
    };

    for task in tasks {
        reader.carry_out(task, diagnostics);
    }
    Ok(reader.finish(name, is_absent_from_files, diagnostics))
}

impl Reader<'_> {
    fn carry_out(&mut self, task: Task<'_>, diagnostics: &mut Diagnostics) {
        let guard = &task.guard;
        match task.work {
            Work::Setmqaut(arguments, span) => {
                let checked = edit::setmqaut::check(&arguments, span);
                let edit = checked
                    .map_err(|refusal| refusal.diagnostic)
                    .map(|checked| {
                        diagnostics
                            .list
                            .extend(checked.shorthand.map(|own| own.diagnostic));
                        diagnostics.list.extend(checked.remarks);
                        checked.edit
                    });
                self.queue(edit, guard, diagnostics);
            }
            Work::Mqsc(text) => self.mqsc(&text, guard, diagnostics),
            Work::MqscFile(text) if self.applied_files.contains(&ptr::from_ref(text)) => {}
            Work::MqscFile(text) => {
                if guard.is_certain() {
                    self.applied_files.insert(text);
                }
                self.mqsc(text, guard, diagnostics);
            }
            Work::Dump(text) => dmpmqaut::read(&text, diagnostics, |record, diagnostics| {
                self.queue(edit::dump::read(record), guard, diagnostics);
            }),
            Work::OnWindows => {
                let platform = self.settings.set.entry(settings::PLATFORM.to_owned());
                platform.or_insert("windows".to_owned());
            }
            Work::Ini(text) => settings::read_ini(text.as_str(), self.given, &mut self.settings),
        }
    }

    fn queue(
        &mut self,
        edit: Result<Edit, Diagnostic>,
        guard: &Guard,
        diagnostics: &mut Diagnostics,
    ) {
        match edit {
            Ok(edit) => self.queued.push((Queued::Edit(edit), guard.clone())),
            Err(error) => diagnostics.push(error),
        }
    }

    fn mqsc(&mut self, text: &Mapped, guard: &Guard, diagnostics: &mut Diagnostics) {
        let header = header::read(text);
        let is_dump = header.as_ref().is_some_and(header::Header::is_generated);
        if header.is_some_and(|header| header.covers_chlauth) {
            self.chlauth.start_dump();
        }
        let circumstances = Circumstances {
            guard,
            is_dump,
            is_fragment: self.given.fragment,
        };
        each_command(text, self.given, diagnostics, |command, diagnostics| {
            self.command(command, circumstances, diagnostics);
        });
    }

    fn command(
        &mut self,
        command: &Command,
        circumstances: Circumstances<'_>,
        diagnostics: &mut Diagnostics,
    ) {
        let guard = circumstances.guard;
        match (command.verb, command.noun.as_str()) {
            (Verb::Set | Verb::Delete, "AUTHREC") => {
                let mut remarks = Vec::new();
                let edit = edit::authrec::read(command, &mut remarks);
                diagnostics
                    .list
                    .extend(remarks.into_iter().filter(|_| edit.is_ok()));
                self.queue(edit, guard, diagnostics);
            }
            (Verb::Set, "CHLAUTH") => self.chlauth.push(command, guard, diagnostics),
            (Verb::NotKnowable, _) => {
                self.chlauth.push_unknown(command, guard);
                for gap in &command.gaps {
                    self.queue(Ok(Edit::anything(gap, command.span)), guard, diagnostics);
                }
            }
            _ => match self.objects.apply(command, circumstances, diagnostics) {
                Applied::Deleted(object_type, name) => {
                    let deletion = Queued::Deletion(object_type, name, command.span);
                    self.queued.push((deletion, guard.clone()));
                }
                Applied::NotMine => diagnostics.skipped += 1,
                Applied::Done => {}
            },
        }
    }

    fn finish(
        self,
        name: Option<Value>,
        is_absent_from_files: bool,
        diagnostics: &mut Diagnostics,
    ) -> Mq {
        let Self {
            settings,
            objects,
            queued,
            chlauth,
            ..
        } = self;
        let named = queued.iter().flat_map(|(command, _)| match command {
            Queued::Edit(edit) => edit.entities.as_slice(),
            Queued::Deletion(..) => &[],
        });
        let named = named.filter(|(_, name)| name.hole.is_none());
        let named = named.map(|(kind, name)| Entity::new(*kind, name.text.clone()));
        let accounts = Accounts::new(&settings, &objects, named);
        let records = records::apply(queued, &accounts, &settings, diagnostics);
        let named = topic_objects(&records);
        let topics = TopicTree::new(&objects.topics, named, &settings, Platform::Multiplatforms);
        let remote = settings.list(settings::REMOTE_CLUSTER_QUEUES);
        let spelt = |is_known| {
            name.as_ref()
                .filter(|own| own.hole.is_none() == is_known)
                .map(|own| own.text.clone())
        };
        Mq {
            expression: spelt(false),
            is_absent_from_files,
            channels: Channels::new(chlauth, &settings, diagnostics),
            routing: Routing {
                platform: Platform::Multiplatforms,
                qmgr: spelt(true),
                remote_cluster_queues: remote.map(Name::from).collect(),
                checks_cluster_xmitq: settings.get(settings::CLUSTER_CONTROL) != Some("rqmname"),
            },
            loose_topic_grants: super::topic_access::loose_grants(&records, &topics),
            settings,
            accounts,
            objects,
            records,
            topics,
        }
    }
}

/// The topic objects that records name without a wildcard.
fn topic_objects(records: &Records) -> impl Iterator<Item = &str> {
    let shelf = Shelf::objects(ObjectType::Topic);
    let stored = records
        .rows(shelf)
        .iter()
        .map(|row| row.value.name.as_str());
    let open = records
        .open(shelf)
        .iter()
        .filter_map(|row| row.value.profile.as_deref());
    stored.chain(open).filter(|name| !profile::is_generic(name))
}
