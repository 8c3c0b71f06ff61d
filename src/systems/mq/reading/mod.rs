//! Carries out the commands of the inputs, in order, on a new queue manager.

mod given;
mod plan;
mod queue_managers;

use std::ptr;

use foldhash::HashSet;

use self::given::Given;
use self::plan::{Task, Work};
use super::Mq;
use super::settings;
use crate::systems::oam::Oam;
use crate::systems::oam::edit::{self, Edit};
use crate::systems::oam::records::Queued;
use crate::systems::oam::settings::default_to_windows;

use crate::broker::BuildError;
use crate::broker::Input;
use crate::model::{Guard, Name, Settings};
use crate::source::{Diagnostic, Diagnostics, Mapped, Sources};
use crate::syntax::mq::{Command, Value, Verb, dmpmqaut, header};
use crate::systems::channels::{self, Channels};

use crate::systems::objects::resolve::Routing;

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
            Work::OnWindows => default_to_windows(&mut self.settings),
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
        let oam = Oam::new(queued, &objects, &settings, diagnostics);
        let remote = settings.list(settings::REMOTE_CLUSTER_QUEUES);
        let spelt = |is_known| {
            name.as_ref()
                .filter(|own| own.hole.is_none() == is_known)
                .map(|own| own.text.clone())
        };
        Mq {
            expression: spelt(false),
            is_absent_from_files,
            channels: Channels::new(chlauth, &objects, &settings, diagnostics),
            routing: Routing {
                platform: Platform::Multiplatforms,
                qmgr: spelt(true),
                remote_cluster_queues: remote.map(Name::from).collect(),
                checks_cluster_xmitq: settings.get(settings::CLUSTER_CONTROL) != Some("rqmname"),
            },
            objects,
            oam,
        }
    }
}
