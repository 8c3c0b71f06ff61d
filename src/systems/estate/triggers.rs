//! The programs that a queue manager starts for messages: trigger monitors and the dead-letter handler.

use std::collections::BTreeMap;

use crate::model::Name;
use crate::source::Span;
use crate::systems::objects::queue::QueueKind;
use crate::systems::objects::{ObjectType, Objects};

const DEFAULT_INITIATION_QUEUE: &str = "SYSTEM.DEFAULT.INITIATION.QUEUE";
/// Its messages only start channels.
const CHANNEL_INITIATION_QUEUE: &str = "SYSTEM.CHANNEL.INITQ";

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) struct Initiation {
    /// A service surely monitors it. Otherwise somebody may start a monitor by hand.
    pub is_monitored: bool,
    pub rule: Option<Span>,
}

#[derive(Debug, Default)]
pub(super) struct Triggers {
    /// The queues from which a monitor takes the command lines that it runs.
    pub initiation_queues: BTreeMap<Name, Initiation>,
    /// An attribute that names such a queue by a variable, so that it may be any.
    unplaced: Option<Span>,
    /// The processes that a triggered queue names, each with whether its monitor is sure.
    pub processes: BTreeMap<Name, bool>,
    /// The service that runs `runmqdlq`.
    pub dead_letter_handler: Option<Span>,
}

impl Triggers {
    pub fn of(objects: &Objects, qmgr: &str) -> Self {
        let mut all = Self::default();
        for (_, service, exists) in objects.plain(ObjectType::Service) {
            let Some(command) = service.get("STARTCMD") else {
                continue;
            };
            let program = command.value.to_lowercase();
            let program = program
                .trim_end_matches(['"', '\''])
                .trim_end_matches(".exe");
            let arguments = service.get("STARTARG").map_or("", |it| &it.value);
            if program.contains("runmqdlq") || arguments.contains("runmqdlq") {
                all.dead_letter_handler = Some(command.span);
            } else if program.contains("runmqtrm") || arguments.contains("runmqtrm") {
                let line = format!("{} {arguments}", command.value);
                let queue = monitored(
                    &line.replace("+QMNAME+", if qmgr.is_empty() { "+QMNAME+" } else { qmgr }),
                );
                let Some(queue) = holder(objects, &queue) else {
                    all.unplaced = Some(command.span);
                    continue;
                };
                let initiation = Initiation {
                    is_monitored: exists && program.ends_with("runmqtrm"),
                    rule: Some(command.span),
                };
                let known = all.initiation_queues.entry(queue).or_insert(initiation);
                if initiation.is_monitored {
                    *known = initiation;
                }
            }
        }
        for (name, queue) in objects.queues.states() {
            let kept = |keyword| queue.unmodelled.get(keyword);
            let Some((initiation, process)) = kept("INITQ").zip(kept("PROCESS")) else {
                continue;
            };
            if initiation.value == CHANNEL_INITIATION_QUEUE {
                continue;
            }
            let Some(queue) = holder(objects, &initiation.value) else {
                all.unplaced = Some(initiation.span);
                all.processes.entry(process.value.clone()).or_default();
                continue;
            };
            let is_triggered = kept("TRIGGER").is_some();
            let known = all.initiation_queues.entry(queue);
            let known = known.or_insert(Initiation {
                is_monitored: false,
                rule: Some(initiation.span),
            });
            if is_triggered {
                let is_sure = known.is_monitored && objects.queues.known(name).is_some();
                *all.processes.entry(process.value.clone()).or_default() |= is_sure;
            }
        }
        all
    }

    /// `None` if no monitor can take its messages.
    pub fn initiation(&self, queue: &str) -> Option<Initiation> {
        let unplaced = self.unplaced.map(|rule| Initiation {
            is_monitored: false,
            rule: Some(rule),
        });
        self.initiation_queues.get(queue).copied().or(unplaced)
    }

    pub fn has_monitor(&self) -> bool {
        self.unplaced.is_some() || self.initiation_queues.values().any(|it| it.is_monitored)
    }
}

/// The queue that holds the messages of this one, which may be an alias. `None` if the files do not say.
fn holder(objects: &Objects, name: &str) -> Option<Name> {
    let mut aliases = objects
        .queues
        .possible(name)
        .filter(|it| matches!(it.kind, QueueKind::Alias(_)));
    let holder = match aliases.next() {
        Some(_) => objects.queues.known(name)?.target_queue()?,
        None => name,
    };
    ObjectType::Queue.takes_name(holder).then(|| holder.into())
}

/// The queue after `-q`, with or without a blank between them.
fn monitored(command_line: &str) -> Name {
    let mut words = command_line.split_whitespace();
    let named = words.find_map(|word| word.strip_prefix("-q"));
    let name = named.and_then(|joined| Some(joined).filter(|it| !it.is_empty()).or(words.next()));
    let name = name.unwrap_or(DEFAULT_INITIATION_QUEUE);
    name.trim_matches(['"', '\'']).into()
}
