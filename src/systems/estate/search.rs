//! The best way from a subject to each state: a sure one before an open one, and the shortest of those.
//!
//! Each state is visited once, so loops of definitions end.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Arc, PoisonError, RwLock};

use foldhash::{HashMap, HashSet};

use super::goal::Goal;
use super::graph::{Caveat, Edge, Fact, Node, Step};
use super::mover::{Mover, Traveller};
use super::topology::Topology;
use super::worth::{Weigher, Worth};
use crate::broker::estate::Standing;

/// A way with more than these tells nobody what is missing.
const MOST_REFUSALS: usize = 3;

/// Less is better.
#[derive(Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct Cost {
    refusals: usize,
    /// The steps before the first refusal.
    progress: Reverse<usize>,
    /// How far-fetched its open steps are.
    doubt: usize,
    escalations: usize,
    steps: usize,
}

impl Cost {
    fn after(mut self, steps: &[Step]) -> Self {
        for step in steps
            .iter()
            .filter(|it| !matches!(it.fact, Fact::Chooses(_)))
        {
            if step.is_refused() && self.refusals == 0 {
                self.progress = Reverse(self.steps);
            }
            self.refusals += usize::from(step.is_refused());
            self.doubt += match (step.standing, &step.caveat) {
                // A partner that a record admits from one address is most likely at it.
                (Standing::Open, Some(Caveat::Caller)) => 1,
                (Standing::Open, _) => 10,
                _ => 0,
            };
            self.escalations += usize::from(matches!(step.fact, Fact::Escalates(_)));
            self.steps += 1;
        }
        self
    }

    pub fn standing(self) -> Standing {
        match (self.refusals, self.doubt) {
            (0, 0) => Standing::Sure,
            (0, _) => Standing::Open,
            _ => Standing::Refused,
        }
    }
}

/// An edge that was taken, or is waiting to be.
struct Visit {
    edges: Arc<[Edge]>,
    edge: usize,
    parent: Option<usize>,
}

/// Yields each node that a subject gets to, the best first.
pub(super) struct Exploration<'x, 'e> {
    search: &'x Search,
    topology: &'x Topology<'e>,
    traveller: &'x Traveller,
    visits: Vec<Visit>,
    waiting: BinaryHeap<Reverse<(Cost, usize)>>,
    seen: HashSet<Node>,
    /// The last that was yielded. It is left only when the next is asked for.
    current: Option<Arrival>,
    only_at: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Arrival {
    pub node: Node,
    pub cost: Cost,
    visit: usize,
}

/// Which ways a search follows.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(super) enum Manner {
    /// All that are not refused.
    Permitted,
    /// After those, the ones that are refused.
    Thorough,
    /// Only those that applications take: with no escalation, and no header of their own making.
    Ordinary,
}

impl Manner {
    fn allows(self, steps: &[Step], cost: Cost) -> bool {
        let is_forged = |step: &Step| matches!(step.fact, Fact::WritesHeader(_));
        match self {
            Self::Permitted => cost.refusals == 0,
            Self::Thorough => cost.refusals <= MOST_REFUSALS,
            Self::Ordinary => cost.refusals + cost.escalations == 0 && !steps.iter().any(is_forged),
        }
    }
}

/// All searches for one goal. They share the edges that do not turn on who asks.
pub(super) struct Search {
    worth: Worth,
    manner: Manner,
    shared: RwLock<HashMap<Node, Arc<[Edge]>>>,
}

impl Search {
    pub fn new(topology: &Topology<'_>, goal: Goal, manner: Manner) -> Self {
        Self {
            worth: Worth::new(topology, goal, manner == Manner::Thorough),
            manner,
            shared: RwLock::default(),
        }
    }

    pub fn goal(&self) -> &Goal {
        &self.worth.goal
    }

    pub fn explore<'x, 'e>(
        &'x self,
        topology: &'x Topology<'e>,
        traveller: &'x Traveller,
        first: Edge,
    ) -> Exploration<'x, 'e> {
        let mut exploration = Exploration {
            search: self,
            topology,
            traveller,
            visits: Vec::new(),
            waiting: BinaryHeap::new(),
            seen: HashSet::default(),
            current: None,
            only_at: None,
        };
        exploration.offer([first].into(), None, Cost::default());
        exploration
    }

    fn edges(&self, topology: &Topology<'_>, traveller: &Traveller, node: &Node) -> Arc<[Edge]> {
        if let Some(known) = self
            .shared
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(node)
        {
            return Arc::clone(known);
        }
        let worth = &self.worth;
        let choices = Weigher { topology, worth };
        let mover = Mover::new(topology, Some(&choices), traveller, worth.keeps_refusals);
        let (edges, is_personal) = mover.leave(node);
        let edges = Arc::<[Edge]>::from(edges);
        // That there are none is found again faster than it is looked up.
        if !is_personal && !(edges.is_empty() && matches!(node, Node::Landed { .. })) {
            let mut shared = self.shared.write().unwrap_or_else(PoisonError::into_inner);
            shared.insert(node.clone(), Arc::clone(&edges));
        }
        edges
    }
}

impl Exploration<'_, '_> {
    /// Takes no step on another queue manager than this.
    pub fn within(self, at: usize) -> Self {
        Self {
            only_at: Some(at),
            ..self
        }
    }

    fn offer(&mut self, edges: Arc<[Edge]>, parent: Option<usize>, so_far: Cost) {
        for (edge, Edge { steps, to }) in edges.iter().enumerate() {
            let strays = |only| steps.iter().any(|step| step.at != only);
            if self.seen.contains(to) || self.only_at.is_some_and(strays) {
                continue;
            }
            let cost = so_far.after(steps);
            if self.search.manner.allows(steps, cost) {
                self.waiting.push(Reverse((cost, self.visits.len())));
                let edges = Arc::clone(&edges);
                self.visits.push(Visit {
                    edges,
                    edge,
                    parent,
                });
            }
        }
    }

    fn edge(&self, visit: usize) -> Option<(&Edge, Option<usize>)> {
        let visit = self.visits.get(visit)?;
        Some((visit.edges.get(visit.edge)?, visit.parent))
    }

    /// All steps from the start.
    pub fn path(&self, arrival: &Arrival) -> Vec<Step> {
        let backwards = std::iter::successors(self.edge(arrival.visit), |(_, parent)| {
            self.edge((*parent)?)
        });
        let edges = Vec::from_iter(backwards.map(|(edge, _)| edge));
        edges
            .iter()
            .rev()
            .flat_map(|edge| &edge.steps)
            .cloned()
            .collect()
    }
}

impl Iterator for Exploration<'_, '_> {
    type Item = Arrival;

    fn next(&mut self) -> Option<Arrival> {
        if let Some(Arrival { node, cost, visit }) = self.current.take() {
            // What an administrator could do is no help to somebody who is refused the way to become one.
            let is_mighty = matches!(node, Node::Administrator(_) | Node::Stranger);
            if !(is_mighty && cost.refusals > 0) {
                let edges = self.search.edges(self.topology, self.traveller, &node);
                self.offer(edges, Some(visit), cost);
            }
        }
        while let Some(Reverse((cost, visit))) = self.waiting.pop() {
            let node = self.edge(visit)?.0.to.clone();
            if self.seen.insert(node.clone()) {
                self.current = Some(Arrival { node, cost, visit });
                return self.current.clone();
            }
        }
        None
    }
}
