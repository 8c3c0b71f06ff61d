//! What dated rules will change about an answer.

use serde::Serialize;

use crate::analysis::{Direction, Outlook, Turn, grouped};
use crate::model::Request;
use crate::report::layout::{self, Markup};
use crate::report::scope::{self, ExtentJson};
use crate::source::{Place, Sources};

/// Past these, the rest wait for `-v`.
const MOST_LINES: usize = 10;

#[derive(Clone, Copy)]
pub(crate) struct Later<'a> {
    pub(super) sources: &'a Sources,
    pub(super) outlook: &'a Outlook,
    /// Whom the answer is about, if that is one asker.
    pub(super) asker: Option<&'a Request>,
}

#[derive(Serialize)]
pub(super) struct TurnJson<'a> {
    /// `None` if the files do not give it.
    date: Option<String>,
    rule: Option<Place>,
    /// `None` where it is not known what changes.
    change: Option<&'static str>,
    subject: Option<String>,
    #[serde(flatten)]
    extent: Option<ExtentJson<'a>>,
}

impl<'a> Later<'a> {
    /// To follow the first line of an answer.
    pub(super) fn caveat(&self) -> String {
        let first = self.outlook.turns.first();
        first.map_or(String::new(), |turn| {
            format!("; a dated rule changes access on {}", turn.day)
        })
    }

    pub(super) fn text(&self, verbose: bool) -> String {
        Markup::Text.list("On later days", &self.lines(verbose))
    }

    pub fn lines(&self, verbose: bool) -> Vec<String> {
        let outlook = self.outlook;
        let place = |rule| layout::short_place(self.sources, rule);
        let shown = scope::folded(
            &outlook.turns,
            |turn| &turn.extent,
            |turn| (turn.day, turn.rule),
        );
        let alike = grouped(shown, |turn| {
            (
                turn.day,
                turn.direction,
                self.who(turn),
                scope::objects(&turn.extent, true),
            )
        });
        let lines = Vec::from_iter(alike.iter().map(|(turn, same)| {
            let verb = if turn.direction == Direction::Lost {
                "loses"
            } else {
                "gains"
            };
            let actions = scope::actions(same.iter().map(|turn| &turn.extent));
            let (who, objects) = (self.who(turn), scope::objects(&turn.extent, verbose));
            format!(
                "on {}, {who} {verb} {actions} on {objects} ({})",
                turn.day,
                place(turn.rule)
            )
        }));
        let mut lines = layout::first_lines(lines, MOST_LINES, verbose);
        lines.extend(outlook.unexplored.map(|day| {
            format!(
                "from {day} on, more rules begin or end than the budget of steps lets be followed"
            )
        }));
        lines.extend(outlook.lapsing.iter().map(|rule| {
            format!(
                "{} ends on a day that the files do not give, and is taken to be in force",
                place(*rule)
            )
        }));
        lines
    }

    pub(super) fn json(&self) -> Vec<TurnJson<'a>> {
        let vague = |date: Option<String>, rule| TurnJson {
            date,
            rule,
            change: None,
            subject: None,
            extent: None,
        };
        let turns = self.outlook.turns.iter().map(|turn| TurnJson {
            date: Some(turn.day.to_string()),
            rule: Some(self.sources.place(turn.rule)),
            change: Some(if turn.direction == Direction::Lost {
                "lost"
            } else {
                "gained"
            }),
            subject: Some(self.who(turn)),
            extent: Some((&turn.extent).into()),
        });
        let unexplored = self
            .outlook
            .unexplored
            .map(|day| vague(Some(day.to_string()), None));
        let lapsing = self.outlook.lapsing.iter();
        let lapsing = lapsing.map(|rule| vague(None, Some(self.sources.place(*rule))));
        turns.chain(unexplored).chain(lapsing).collect()
    }

    fn who(&self, turn: &Turn) -> String {
        match self.asker {
            Some(asker) => asker.who(),
            None => scope::subject(&turn.extent.scope.within).unwrap_or("everyone".to_owned()),
        }
    }
}
