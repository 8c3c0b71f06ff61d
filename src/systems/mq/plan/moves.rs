//! Steps as they are drafted, and the order in which they are offered to the proof.

use foldhash::HashMap;

use crate::broker::plan::{Draft, Reach, Step, Ties};
use crate::model::Name;
use crate::syntax::language::Dialect;
use crate::systems::objects::inventory::Key;

/// Rights add up over groups, so gains go before losses. A connection must pass every gate, so
/// blocks come early and go late.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Phase {
    /// Who is not to use a queue's new route loses the queue first.
    LossesBeforeRerouting,
    Objects,
    Gains,
    Exchanges,
    Blocking,
    Mapping,
    Channels,
    Unmapping,
    Unblocking,
    /// Their records are in place before anybody can call.
    NewChannels,
    Losses,
    Deletions,
}

pub(super) struct Move {
    pub phase: Phase,
    pub summary: String,
    pub commands: Vec<String>,
    pub ties: Ties,
}

impl Move {
    /// It is left out if it changes no access.
    pub fn new(phase: Phase, summary: String, words: &[String], reach: Option<Vec<Reach>>) -> Self {
        Self {
            phase,
            summary,
            commands: vec![command(words)],
            ties: Ties {
                needs: Vec::new(),
                reach,
                may_be_idle: true,
            },
        }
    }
}

#[derive(Default)]
pub(super) struct Moves {
    list: Vec<Move>,
    /// The step that makes each new object.
    pub defined: HashMap<Key, usize>,
    /// The step that deletes each topic object.
    pub deleted: HashMap<Key, usize>,
    /// The steps that edit a record on each object's own name.
    pub on_object: HashMap<Key, Vec<usize>>,
    /// The queues whose messages are to go elsewhere.
    pub rerouted: Vec<Name>,
    left: Vec<String>,
    unsure: Vec<String>,
    cautions: Vec<String>,
}

impl Moves {
    /// Gives the number by which another step can need it.
    pub fn push(&mut self, step: Move) -> usize {
        self.list.push(step);
        self.list.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn leave(&mut self, sentence: String) {
        self.left.push(sentence);
    }

    pub fn unsure(&mut self, sentence: String) {
        self.unsure.push(sentence);
    }

    pub fn caution(&mut self, sentence: String) {
        self.cautions.push(sentence);
    }

    /// For each step, its turn within its phase. An exchange follows those that it may clash with, and
    /// the proof checks a round with one state, where it would need one for each clash in a mixed list.
    fn rounds(&self) -> Vec<usize> {
        let mut exchanges: Vec<(&Ties, usize)> = Vec::new();
        let mut rounds = Vec::new();
        for Move { phase, ties, .. } in &self.list {
            let mut round = 0;
            if *phase == Phase::Exchanges {
                let rivals = exchanges.iter().filter(|(other, _)| ties.may_clash(other));
                round = rivals.map(|(_, round)| round + 1).max().unwrap_or(0);
                exchanges.push((ties, round));
            }
            rounds.push(round);
        }
        rounds
    }

    pub fn finish(mut self, borrowed: Option<&'static str>) -> Draft {
        let mut order = Vec::from_iter(0..self.list.len());
        let rounds = self.rounds();
        order.sort_by_key(|&at| (self.list.get(at).map(|step| step.phase), rounds.get(at)));
        let mut drafted = Vec::from_iter(self.list.into_iter().map(Some));
        let (mut steps, mut ties, mut positions) = (Vec::new(), Vec::new(), HashMap::default());
        order.reverse();
        while let Some(at) = order.pop() {
            let is_waiting = |at: &&usize| drafted.get(**at).is_some_and(Option::is_some);
            // A step needs only such as were drafted before it, so this comes to an end.
            let mut needs = drafted
                .get(at)
                .into_iter()
                .flatten()
                .flat_map(|it| &it.ties.needs);
            if let Some(&needed) = needs.find(is_waiting) {
                order.extend([at, needed]);
                continue;
            }
            let Some(mut step) = drafted.get_mut(at).and_then(Option::take) else {
                continue;
            };
            let is_odd = |c: char| c.is_control() && c != '\n';
            if (step.commands.iter())
                .any(|it| it.replace(BREAK, "").contains('\n') || it.contains(is_odd))
            {
                let summary = &step.summary;
                self.unsure.push(format!(
                    "No command can {summary}, since a value holds a control character"
                ));
                continue;
            }
            let needs = step.ties.needs.iter();
            step.ties.needs = needs.filter_map(|at| positions.get(at).copied()).collect();
            positions.insert(at, steps.len());
            ties.push(step.ties);
            steps.push(Step {
                summary: step.summary,
                commands: Vec::from_iter(step.commands.into_iter().map(|it| (Dialect::Mqsc, it))),
            });
        }
        Draft {
            dialect: Dialect::Mqsc,
            steps,
            ties,
            activation: Vec::new(),
            left: self.left,
            unsure: self.unsure,
            cautions: self.cautions,
            borrowed,
        }
    }
}

const BREAK: &str = "+\n    ";

/// The words as one command, in lines that `runmqsc` takes.
pub(super) fn command(words: &[String]) -> String {
    const WIDTH: usize = 120;
    // A line may have 2,048 bytes.
    const LONGEST: usize = 400;
    let (mut text, mut column) = (String::new(), 0);
    for word in words {
        if column > 0 {
            text.push(' ');
            column += 1;
        }
        if column > 0 && column + word.len() > WIDTH {
            text += BREAK;
            column = 4;
        }
        for c in word.chars() {
            // `+` joins at the next line's first character that is no blank, and `*` may start a comment.
            if column > LONGEST && c.is_ascii_alphanumeric() {
                text += BREAK;
                column = 4;
            }
            text.push(c);
            column += 1;
        }
    }
    text
}
