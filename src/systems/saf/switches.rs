//! The profiles whose mere existence turns checks off.

use super::classes::Protects;
use super::manager::Manager;
use super::site::Site;
use crate::broker::BuildError;
use crate::model::{Name, Settings};
use crate::source::{Diagnostic, Diagnostics, Kind, Sources, Span};
use crate::syntax::zos::messages::SwitchMessage;

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) enum Switch {
    Subsystem,
    QueueManager,
    Group,
    Connection,
    Queue,
    Topic,
    Process,
    Namelist,
    Context,
    AlternateUser,
    Command,
    CommandResources,
}

/// Each switch, the end of its profile's name, and its name in messages.
#[rustfmt::skip]
pub(crate) const SWITCHES: [(Switch, &str, &str); 12] = [
    (Switch::Subsystem, "SUBSYS.SECURITY", "SUBSYSTEM"),
    (Switch::QueueManager, "QMGR.CHECKS", "QMGR"),
    (Switch::Group, "QSG.CHECKS", "QSG"),
    (Switch::Connection, "CONNECT.CHECKS", "CONNECTION"),
    (Switch::Queue, "QUEUE.CHECKS", "QUEUE"),
    (Switch::Topic, "TOPIC.CHECKS", "TOPIC"),
    (Switch::Process, "PROCESS.CHECKS", "PROCESS"),
    (Switch::Namelist, "NLIST.CHECKS", "NAMELIST"),
    (Switch::Context, "CONTEXT.CHECKS", "CONTEXT"),
    (Switch::AlternateUser, "ALTERNATE.USER.CHECKS", "ALTERNATE USER"),
    (Switch::Command, "CMD.CHECKS", "COMMAND"),
    (Switch::CommandResources, "CMD.RESC.CHECKS", "COMMAND RESOURCES"),
];

impl Switch {
    fn words(self) -> (&'static str, &'static str) {
        let found = SWITCHES.iter().find(|(own, ..)| *own == self);
        found.map_or(("", ""), |&(_, ending, title)| (ending, title))
    }

    pub fn ending(self) -> &'static str {
        self.words().0
    }

    pub fn title(self) -> String {
        self.words().1.to_lowercase()
    }

    /// Whether RESLEVEL can skip its checks.
    pub fn is_for_api(self) -> bool {
        !matches!(
            self,
            Self::Connection | Self::Command | Self::CommandResources
        )
    }

    fn protects(self) -> Protects {
        match self {
            Self::Connection => Protects::Connections,
            Self::Queue => Protects::Queues,
            Self::Topic => Protects::Topics,
            Self::Process => Protects::Processes,
            Self::Namelist => Protects::Namelists,
            Self::Command => Protects::Commands,
            _ => Protects::Administration,
        }
    }
}

/// A switch that is off.
#[derive(Clone, Debug)]
pub(crate) struct Off {
    pub switch: Switch,
    /// Reads on after "because".
    pub cause: String,
    /// `None` if a setting says so.
    pub origin: Option<Span>,
}

impl Off {
    pub fn reason(&self, sources: &Sources) -> String {
        let place = self
            .origin
            .map_or("`--set zos.switches`".to_owned(), |span| {
                sources.place(span).to_string()
            });
        format!(
            "{} security is switched off, because {} ({place})",
            self.switch.title(),
            self.cause
        )
    }
}

#[derive(Debug, Default)]
pub(crate) struct Switches {
    off: Vec<Off>,
    /// The start-up messages that say that a switch is on.
    confirmed: Vec<(Switch, SwitchMessage)>,
    /// The first qualifiers of the profiles that are looked for, in order.
    pub(super) qualifiers: Vec<Name>,
}

impl Switches {
    pub(super) fn new(
        site: &Site,
        manager: &dyn Manager,
        messages: &[SwitchMessage],
        settings: &Settings,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, BuildError> {
        settings
            .list("zos.switches")
            .try_for_each(check_profile_name)?;
        let mut switches = Self::default();
        let names = [Some(&site.qmgr), site.group.as_ref()];
        switches.qualifiers = names.into_iter().flatten().cloned().collect();
        for (switch, ending, title) in SWITCHES {
            let is_level = matches!(switch, Switch::QueueManager | Switch::Group);
            if is_level && site.group.is_none() {
                continue;
            }
            let in_files = switches.read(switch, site, manager, settings);
            let is_about = |message: &&SwitchMessage| {
                let profile = message
                    .profile
                    .as_ref()
                    .map(|(name, _)| name.splitn(3, '.').nth(2));
                profile.map_or(message.switch == title, |own| own == Some(ending))
            };
            match messages.iter().rfind(is_about) {
                Some(message) if message.on => {
                    diagnostics
                        .list
                        .extend(in_files.map(|off| disagreement(message, &off)));
                    switches.confirmed.push((switch, message.clone()));
                }
                Some(message) => switches.off.push(reported_off(switch, message)),
                None => switches.off.extend(in_files),
            }
            if switch == Switch::Group {
                switches.choose_levels();
            }
        }
        diagnostics
            .list
            .extend(messages.iter().find_map(healthy_state));
        Ok(switches)
    }

    fn read(
        &self,
        switch: Switch,
        site: &Site,
        manager: &dyn Manager,
        settings: &Settings,
    ) -> Option<Off> {
        let class = site.class(switch.protects());
        if let Some(origin) = manager.deactivation(class) {
            let cause = format!("class {} is not active", class.0);
            return Some(Off {
                switch,
                cause,
                origin: Some(origin),
            });
        }
        let profile = |qualifier: &Name, word: &str| {
            let name = format!("{qualifier}.{word}.{}", switch.ending());
            let origin = manager.switch_profile(site.class(Protects::Administration), &name);
            let is_set = settings
                .list("zos.switches")
                .any(|own| own.eq_ignore_ascii_case(&name));
            (is_set || origin.is_some()).then(|| Off {
                switch,
                cause: format!("profile {name} exists"),
                origin,
            })
        };
        let (first, rest) = self.qualifiers.split_first()?;
        profile(first, "NO")
            .or_else(|| profile(rest.first()?, "NO").filter(|_| profile(first, "YES").is_none()))
    }

    /// In a queue sharing group, either name can be taken out of use. MQ refuses to drop both.
    fn choose_levels(&mut self) {
        let is_off = |switch| self.off.iter().any(|off| off.switch == switch);
        match (is_off(Switch::QueueManager), is_off(Switch::Group)) {
            (true, true) => self.off.retain(|off| off.switch == Switch::Subsystem),
            (true, false) => self.qualifiers = self.qualifiers.iter().skip(1).cloned().collect(),
            (false, true) => self.qualifiers.truncate(1),
            (false, false) => {}
        }
    }

    /// Why the checks of this switch are not made.
    pub fn off(&self, switch: Switch) -> Option<&Off> {
        self.off
            .iter()
            .find(|off| off.switch == Switch::Subsystem || off.switch == switch)
    }

    pub fn all_off(&self) -> &[Off] {
        &self.off
    }

    pub(super) fn confirmation(&self, switch: Switch) -> Option<&SwitchMessage> {
        let found = self.confirmed.iter().find(|(own, _)| *own == switch);
        found.map(|(_, message)| message)
    }
}

/// A misspelt name would leave its checks on, and so change verdicts without a word.
fn check_profile_name(name: &str) -> Result<(), BuildError> {
    let endings = SWITCHES.map(|(_, ending, _)| ending);
    let upper = name.to_ascii_uppercase();
    match upper.splitn(3, '.').collect::<Vec<_>>().as_slice() {
        [owner, "NO" | "YES", ending] if !owner.is_empty() && endings.contains(ending) => Ok(()),
        _ => Err(BuildError::Other(format!(
            "`{name}` in `zos.switches` is not a switch profile such as MQP1.NO.QUEUE.CHECKS; after NO or YES comes one of {}",
            endings.join(", ")
        ))),
    }
}

fn reported_off(switch: Switch, message: &SwitchMessage) -> Off {
    let cause = match &message.profile {
        Some((name, true)) => format!("the queue manager found profile {name}"),
        _ => "the queue manager says so".to_owned(),
    };
    Off {
        switch,
        cause,
        origin: Some(message.span),
    }
}

fn disagreement(message: &SwitchMessage, off: &Off) -> Diagnostic {
    let text = format!(
        "{} security was on at start-up, although {}",
        off.switch.title(),
        off.cause
    );
    let help =
        "the message is believed; MQ reads switches again at `REFRESH SECURITY` or a restart";
    let mut warning = Diagnostic::new(Kind::Warning, message.span, text).help(help);
    warning.labels.extend(
        off.origin
            .map(|origin| (origin, "this turns it off".to_owned())),
    );
    warning
}

fn healthy_state(message: &SwitchMessage) -> Option<Diagnostic> {
    let (name, _) = message
        .profile
        .as_ref()
        .filter(|(_, found)| message.on && !found)?;
    let text = format!(
        "\"not found\" is the healthy state: defining `{name}` would turn these checks off"
    );
    Some(Diagnostic::new(Kind::Notice, message.span, text))
}
