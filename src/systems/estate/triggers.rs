//! The programs that a queue manager starts for messages: trigger monitors and the dead-letter handler.

use std::collections::BTreeMap;

use crate::model::Name;
use crate::source::Span;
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
    /// The processes that a triggered queue names, each with whether its monitor is sure.
    pub processes: BTreeMap<Name, bool>,
    /// The service that runs `runmqdlq`.
    pub dead_letter_handler: Option<Span>,
}

impl Triggers {
    pub fn of(objects: &Objects) -> Self {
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
                let queue = monitored(&format!("{} {arguments}", command.value));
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
            let known = all.initiation_queues.entry(initiation.value.clone());
            let known = known.or_insert(Initiation {
                is_monitored: false,
                rule: Some(initiation.span),
            });
            if kept("TRIGGER").is_some() {
                let is_sure = known.is_monitored && objects.queues.known(name).is_some();
                *all.processes.entry(process.value.clone()).or_default() |= is_sure;
            }
        }
        all
    }

    pub fn has_monitor(&self) -> bool {
        self.initiation_queues.values().any(|it| it.is_monitored)
    }
}

/// The queue after `-q`, with or without a blank between them.
fn monitored(command_line: &str) -> Name {
    let mut words = command_line.split_whitespace();
    let named = words.find_map(|word| word.strip_prefix("-q"));
    let name = named.and_then(|joined| Some(joined).filter(|it| !it.is_empty()).or(words.next()));
    let name = name.unwrap_or(DEFAULT_INITIATION_QUEUE);
    name.trim_matches(['"', '\'']).into()
}
