//! Facts in words, where several formats use the same.

use super::facts::{Access, Basis, Finding, Link, Step};
use super::table::{Cell, listing};
use crate::model::Decision;
use crate::report::layout::{self, joined};
use crate::source::Place;

pub(super) const OUTSIDE: &str = "outside the estate";

pub(super) fn place(place: &Option<Place>) -> String {
    place.as_ref().map(Place::to_string).unwrap_or_default()
}

pub(super) fn qmgrs(names: &[String]) -> Cell {
    listing(names.len(), "queue manager", [names.join(", ")])
}

impl Access {
    /// Its conditions and exceptions.
    pub(super) fn limits(&self) -> Vec<String> {
        let except = layout::any_of(&self.except, true);
        let except = (!except.is_empty()).then(|| format!("but not {except}"));
        self.conditions.iter().cloned().chain(except).collect()
    }

    pub(super) fn objects(&self) -> String {
        let is_nameless = ["qmgr", "connection", "broker", "link"].contains(&&*self.r#type);
        match self.names.is_empty() {
            true if is_nameless => String::new(),
            true => "(any)".to_owned(),
            false => self.names.join(", "),
        }
    }

    pub(super) fn id(&self) -> &str {
        match &self.runs_as {
            _ if !self.allowed => "",
            Some(id) => id,
            None => "their own id",
        }
    }
}

impl Basis {
    pub(super) fn source(&self) -> String {
        self.reason.clone().unwrap_or_else(|| place(&self.rule))
    }
}

impl Step {
    pub(super) fn line(&self, names_qmgr: bool) -> String {
        let on = (names_qmgr && !self.qmgr.is_empty()).then(|| format!("on {}", self.qmgr));
        let id = (!self.id.is_empty()).then(|| format!("as {}", self.id));
        let lead = joined(on.into_iter().chain(id), " ");
        let mut line = joined(
            [&*lead, &self.step].into_iter().filter(|it| !it.is_empty()),
            ", ",
        );
        if !self.because.is_empty() {
            line += &format!(": {}", self.because);
        }
        line.extend(self.rule.iter().map(|rule| format!(" ({rule})")));
        line + if self.settled { "" } else { " [not settled]" }
    }
}

impl Finding {
    pub(super) fn status(&self) -> &'static str {
        if self.accepted { "accepted" } else { "open" }
    }

    pub(super) fn footers(&self) -> impl Iterator<Item = String> {
        let help = self.help.iter().map(|help| format!("help: {help}"));
        help.chain(self.proof.iter().map(|proof| format!("proof: {proof}")))
    }
}

impl Link {
    pub(super) fn sender(&self) -> String {
        match (&self.from, self.clusters.as_slice()) {
            (Some(qmgr), _) => qmgr.clone(),
            (None, []) => OUTSIDE.to_owned(),
            (None, clusters) => format!("cluster {}", clusters.join(", ")),
        }
    }

    pub(super) fn receiver(&self) -> &str {
        self.to.as_deref().unwrap_or(OUTSIDE)
    }

    pub(super) fn is_refused(&self) -> bool {
        self.to.is_some() && self.runs_as.is_empty() && self.administers == Decision::Deny
    }

    pub(super) fn id(&self) -> String {
        match self.runs_as.as_slice() {
            [] if self.is_refused() => "(refused)".to_owned(),
            [] => "(not known)".to_owned(),
            ids => ids.join(" or "),
        }
    }

    pub(super) fn danger(&self) -> &'static str {
        match self.administers {
            Decision::Allow => "YES",
            Decision::Unknown => "perhaps",
            Decision::Deny => "no",
        }
    }
}
