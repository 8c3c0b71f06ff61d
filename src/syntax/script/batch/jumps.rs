//! Labels, `goto` and `call :label`.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

use super::Batch;
use super::parse::{Form, Line, Range};
use crate::syntax::recognise;
use crate::syntax::script::Condition;
use crate::syntax::script::walker::Walked;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Flow {
    Next,
    /// To the line of this index.
    Goto(usize),
    Return,
    Exit,
}

#[derive(Default)]
pub(super) struct Outline {
    lines: Vec<OutlineLine>,
    /// By their names in lower case.
    labels: HashMap<String, usize>,
}

struct OutlineLine {
    line: Line,
    range: Range,
    /// A rule may follow before the file ends.
    leads_on: bool,
    /// The offset of the first rule from here on.
    next_rule: usize,
    reached: Cell<bool>,
}

impl Outline {
    pub fn new(lines: Vec<Line>, text: &str) -> Self {
        let written = |range: &Range| {
            text.get(range.clone())
                .unwrap_or_default()
                .to_ascii_lowercase()
        };
        let (mut outline, count) = (Self::default(), lines.len());
        let (mut leads_on, mut next_rule) = (false, usize::MAX);
        for (index, line) in lines.into_iter().enumerate().rev() {
            let ranges = line.iter().map(|(_, statement)| statement.range.clone());
            let range = ranges
                .reduce(|first, last| first.start..last.end)
                .unwrap_or_default();
            if let Some(Form::Label(name)) = line.first().map(|(_, statement)| &statement.form) {
                outline.labels.insert(written(name), index);
            }
            let own = written(&range);
            let ends = ["exit", "goto :eof", "goto:eof"]
                .iter()
                .any(|end| own.starts_with(end));
            let target = own
                .strip_prefix("goto ")
                .and_then(|name| outline.label(name.trim()));
            leads_on = match target.and_then(|target| outline.lines.get(count - 1 - target)) {
                Some(later) => later.leads_on,
                None => {
                    !ends
                        && (leads_on
                            || ["setmqaut", "runmqsc", "call ", "goto"]
                                .iter()
                                .any(|word| own.contains(word)))
                }
            };
            if recognise::mentions_rule(&own) {
                next_rule = range.start;
            }
            outline.lines.push(OutlineLine {
                line,
                range,
                leads_on,
                next_rule,
                reached: Cell::new(false),
            });
        }
        outline.lines.reverse();
        outline
    }

    pub fn label(&self, name: &str) -> Option<usize> {
        self.labels
            .get(&name.trim_start_matches(':').to_ascii_lowercase())
            .copied()
    }
}

impl Batch<'_> {
    /// Walks every way forward from a line. A jump back is a loop, of which one round is walked.
    pub(super) fn run_from(&mut self, mut index: usize) -> Walked<Flow> {
        let outline = Rc::clone(&self.own.outline);
        let (outer, set_before) = (self.conditions.clone(), self.own.set_in_doubt.len());
        // The conditions of each way that has jumped to a later line.
        let mut waiting: BTreeMap<usize, Vec<Vec<Condition>>> = BTreeMap::new();
        let mut one_has_ended = false;
        let mut flow = Flow::Next;
        while let Some(entry) = outline.lines.get(index) {
            let span = self.span(&entry.range);
            if let Some(mut ways) = waiting.remove(&index) {
                ways.extend((flow == Flow::Next).then(|| self.conditions.clone()));
                self.conditions = match ways.as_slice() {
                    [only] => only.clone(),
                    _ if waiting.is_empty() && !one_has_ended => outer.clone(),
                    _ => vec![self.condition(span)],
                };
                self.forget_from(set_before, span);
            }
            entry.reached.set(true);
            self.own.before_block.clear();
            flow = self.line(&entry.line)?;
            for (target, conditions) in std::mem::take(&mut self.own.possible_jumps) {
                // A jump to where no rule follows is the way out after an error, like `exit`.
                if target > index && outline.lines.get(target).is_some_and(|next| next.leads_on) {
                    let taken = match conditions.get(self.conditions.len()..) {
                        Some(&[only]) => only,
                        _ => self.condition(span),
                    };
                    self.suppose(taken.negated());
                    waiting.entry(target).or_default().push(conditions);
                } else if target <= index {
                    self.warn_of_loop(target, &entry.range);
                }
            }
            match flow {
                Flow::Next => {}
                Flow::Goto(target) if target > index => waiting
                    .entry(target)
                    .or_default()
                    .push(self.conditions.clone()),
                Flow::Goto(target) => self.warn_of_loop(target, &entry.range),
                Flow::Return | Flow::Exit => one_has_ended |= !waiting.is_empty(),
            }
            index = match waiting.first_key_value() {
                _ if flow == Flow::Next => index + 1,
                Some((next, _)) => *next,
                None => break,
            };
        }
        let is_certain = self.conditions == outer;
        self.conditions = outer;
        Ok(if flow == Flow::Exit && is_certain {
            flow
        } else {
            Flow::Next
        })
    }

    fn warn_of_loop(&mut self, target: usize, jump: &Range) {
        if self
            .own
            .outline
            .lines
            .get(target)
            .is_some_and(|first| first.next_rule < jump.end)
        {
            self.warn(
                self.span(jump),
                "this jumps back over rules, and only the first round is read",
            );
        }
    }

    pub(super) fn report_unreached(&mut self) {
        let outline = Rc::clone(&self.own.outline);
        let mut unreached = outline.lines.iter().filter(|entry| !entry.reached.get());
        if let Some(entry) = unreached.find(|entry| self.holds_rule(&entry.range)) {
            self.warn(
                self.span(&entry.range),
                "no way through the file reaches this rule, so it has no effect",
            );
        }
    }
}
