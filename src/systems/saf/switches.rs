//! The profiles whose mere existence turns checks off.

use std::fmt;

use super::classes::{Class, Protects};
use super::manager::Manager;
use super::site::Site;
use crate::broker::BuildError;
use crate::model::{Name, Settings};
use crate::source::{Diagnostic, Diagnostics, Span};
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

impl Switch {
    pub const ALL: [Self; 12] = [
        Self::Subsystem,
        Self::QueueManager,
        Self::Group,
        Self::Connection,
        Self::Queue,
        Self::Topic,
        Self::Process,
        Self::Namelist,
        Self::Context,
        Self::AlternateUser,
        Self::Command,
        Self::CommandResources,
    ];

    /// The end of its profile's name, its name in MQ's messages, and the class that it turns off.
    fn definition(self) -> (&'static str, &'static str, Protects) {
        use Protects::{Administration, Commands, Connections, Namelists, Processes};
        match self {
            Self::Subsystem => ("SUBSYS.SECURITY", "SUBSYSTEM", Administration),
            Self::QueueManager => ("QMGR.CHECKS", "QMGR", Administration),
            Self::Group => ("QSG.CHECKS", "QSG", Administration),
            Self::Connection => ("CONNECT.CHECKS", "CONNECTION", Connections),
            Self::Queue => ("QUEUE.CHECKS", "QUEUE", Protects::Queues),
            Self::Topic => ("TOPIC.CHECKS", "TOPIC", Protects::Topics),
            Self::Process => ("PROCESS.CHECKS", "PROCESS", Processes),
            Self::Namelist => ("NLIST.CHECKS", "NAMELIST", Namelists),
            Self::Context => ("CONTEXT.CHECKS", "CONTEXT", Administration),
            Self::AlternateUser => ("ALTERNATE.USER.CHECKS", "ALTERNATE USER", Administration),
            Self::Command => ("CMD.CHECKS", "COMMAND", Commands),
            Self::CommandResources => ("CMD.RESC.CHECKS", "COMMAND RESOURCES", Administration),
        }
    }

    pub fn ending(self) -> &'static str {
        self.definition().0
    }

    pub fn title(self) -> String {
        self.definition().1.to_lowercase()
    }

    /// Whether RESLEVEL can skip its checks.
    pub fn is_for_api(self) -> bool {
        !matches!(
            self,
            Self::Connection | Self::Command | Self::CommandResources
        )
    }

    fn is_subject_of(self, message: &SwitchMessage) -> bool {
        let (ending, name, _) = self.definition();
        match &message.profile {
            Some((profile, _)) => profile.splitn(3, '.').nth(2) == Some(ending),
            None => message.switch == name,
        }
    }
}

/// What follows `NO.`, if these qualifiers are meant for one switch, in any manager's masks.
pub(super) fn meant_ending(qualifiers: &str) -> Option<&str> {
    let ending = qualifiers.strip_prefix("NO.")?;
    (!ending.contains(['*', '%']) && !ending.ends_with('-')).then_some(ending)
}

/// A switch that is off.
#[derive(Clone, Debug)]
pub(crate) struct Off {
    pub switch: Switch,
    pub cause: Cause,
    /// `None` if a setting says so.
    pub origin: Option<Span>,
}

#[derive(Clone, Debug)]
pub(crate) enum Cause {
    InactiveClass(Class),
    Profile(Name),
    /// A start-up message, and the profile that it says was found.
    Reported(Option<Name>),
}

/// Reads on after "because".
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InactiveClass(Class(class)) => write!(f, "class {class} is not active"),
            Self::Profile(name) => write!(f, "profile {name} exists"),
            Self::Reported(Some(name)) => write!(f, "the queue manager found profile {name}"),
            Self::Reported(None) => f.write_str("the queue manager says so"),
        }
    }
}

impl fmt::Display for Off {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (title, cause) = (self.switch.title(), &self.cause);
        write!(f, "{title} security is switched off, because {cause}")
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
        let given: Vec<&str> = settings.list("zos.switches").collect();
        given.iter().copied().try_for_each(check_profile_name)?;
        let mut switches = Self {
            qualifiers: Vec::from_iter([&site.qmgr].into_iter().chain(&site.group).cloned()),
            ..Self::default()
        };
        for switch in Switch::ALL {
            if matches!(switch, Switch::QueueManager | Switch::Group) && site.group.is_none() {
                continue;
            }
            let in_files = switches.read(switch, site, manager, &given);
            let is_about = |message: &&SwitchMessage| switch.is_subject_of(message);
            match messages.iter().rfind(is_about) {
                Some(message) if message.on => {
                    if let Some(off) = in_files {
                        diagnostics.push(disagreement(message, &off));
                    }
                    switches.confirmed.push((switch, message.clone()));
                }
                Some(message) => switches.off.push(reported_off(switch, message)),
                None => switches.off.extend(in_files),
            }
            if switch == Switch::Group {
                switches.choose_levels();
            }
        }
        if let Some(notice) = messages.iter().find_map(healthy_state) {
            diagnostics.push(notice);
        }
        Ok(switches)
    }

    /// `given` are the switch profiles that a setting names.
    fn read(
        &self,
        switch: Switch,
        site: &Site,
        manager: &dyn Manager,
        given: &[&str],
    ) -> Option<Off> {
        let off = |cause, origin| Off {
            switch,
            cause,
            origin,
        };
        let (ending, _, protects) = switch.definition();
        let class = site.class(protects);
        if let Some(origin) = manager.deactivation(class) {
            return Some(off(Cause::InactiveClass(class), Some(origin)));
        }
        let profile = |qualifier: &Name, word: &str| {
            let name = format!("{qualifier}.{word}.{ending}");
            let origin = manager.switch_profile(site.class(Protects::Administration), &name);
            let is_given = given.iter().any(|given| given.eq_ignore_ascii_case(&name));
            (is_given || origin.is_some()).then(|| off(Cause::Profile(name.into()), origin))
        };
        let (first, rest) = self.qualifiers.split_first()?;
        match (profile(first, "NO"), rest) {
            (None, [group]) if profile(first, "YES").is_none() => profile(group, "NO"),
            (off, _) => off,
        }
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
        let mut all = self.off.iter();
        all.find(|off| off.switch == Switch::Subsystem || off.switch == switch)
    }

    /// With the subsystem off, the other switches make no difference.
    pub fn all_off(&self) -> &[Off] {
        let subsystem = self.off(Switch::Subsystem);
        subsystem.map_or(&self.off, std::slice::from_ref)
    }

    pub(super) fn confirmation(&self, switch: Switch) -> Option<&SwitchMessage> {
        let found = self.confirmed.iter().find(|(about, _)| *about == switch);
        found.map(|(_, message)| message)
    }
}

/// A misspelt name would leave its checks on, and so change verdicts without a word.
fn check_profile_name(name: &str) -> Result<(), BuildError> {
    let endings = Switch::ALL.map(Switch::ending);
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
    let found = message.profile.clone().filter(|(_, found)| *found);
    Off {
        switch,
        cause: Cause::Reported(found.map(|(name, _)| name)),
        origin: Some(message.span),
    }
}

fn disagreement(message: &SwitchMessage, off: &Off) -> Diagnostic {
    let (title, cause) = (off.switch.title(), &off.cause);
    let text = format!("{title} security was on at start-up, although {cause}");
    let help =
        "the message is believed; MQ reads switches again at `REFRESH SECURITY` or a restart";
    let warning = Diagnostic::warning(message.span, text).help(help);
    match off.origin {
        Some(origin) => warning.label(origin, "this turns it off"),
        None => warning,
    }
}

fn healthy_state(message: &SwitchMessage) -> Option<Diagnostic> {
    let (true, Some((name, false))) = (message.on, &message.profile) else {
        return None;
    };
    let text = format!(
        "\"not found\" is the healthy state: defining `{name}` would turn these checks off"
    );
    Some(Diagnostic::notice(message.span, text))
}
