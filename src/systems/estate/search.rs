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
    /// The nodes that have been left, each with its edges unless they turn on the subject.
    left: Vec<(Node, Option<Arc<[Edge]>>)>,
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
            left: Vec::new(),
        };
        exploration.offer([first].into(), None, Cost::default());
        exploration
    }

    /// With whether they may differ for another subject.
    fn edges(
        &self,
        topology: &Topology<'_>,
        traveller: &Traveller,
        node: &Node,
    ) -> (Arc<[Edge]>, bool) {
        if let Some(known) = self
            .shared
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(node)
        {
            return (Arc::clone(known), false);
        }
        let worth = &self.worth;
        let choices = Weigher { topology, worth };
        let mover = Mover::new(topology, Some(&choices), traveller, worth.keeps_refusals);
        let (edges, is_personal) = mover.leave(node);
        let edges = Arc::<[Edge]>::from(edges);
        // That there are none is found again faster than it is looked up.
        let is_end = edges.is_empty() && matches!(node, Node::Landed { .. });
        if !is_personal && !is_end {
            let mut shared = self.shared.write().unwrap_or_else(PoisonError::into_inner);
            shared.insert(node.clone(), Arc::clone(&edges));
        }
        (edges, is_personal)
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

    /// Spares later subjects the parts of the graph in which this exploration, which has ended, found nothing.
    ///
    /// Without it, each administrator of each queue manager would walk the whole estate.
    pub fn prune(self) {
        const FEWEST_NODES: usize = 64;
        if self.left.len() < FEWEST_NODES {
            return;
        }
        let (mut before, mut fertile) = (HashMap::<&Node, Vec<&Node>>::default(), Vec::new());
        for (node, edges) in &self.left {
            let onward = edges
                .iter()
                .flat_map(|edges| edges.iter().map(|edge| &edge.to));
            onward
                .clone()
                .for_each(|to| before.entry(to).or_default().push(node));
            let is_unexplored = |to: &Node| !self.seen.contains(to);
            if edges.is_none()
                || onward.into_iter().any(is_unexplored)
                || self.search.goal().target(node).is_some()
            {
                fertile.push(node);
            }
        }
        let mut kept = HashSet::from_iter(fertile.iter().copied());
        while let Some(node) = fertile.pop() {
            let earlier = before.get(node).into_iter().flatten();
            fertile.extend(earlier.filter(|it| kept.insert(it)));
        }
        let has_edges =
            |edges: &Option<Arc<[Edge]>>| edges.as_ref().is_some_and(|it| !it.is_empty());
        let barren = self
            .left
            .iter()
            .filter(|(node, edges)| has_edges(edges) && !kept.contains(node));
        let mut shared = self
            .search
            .shared
            .write()
            .unwrap_or_else(PoisonError::into_inner);
        shared.extend(barren.map(|(node, _)| (node.clone(), Arc::from([]))));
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
                let (edges, is_personal) = self.search.edges(self.topology, self.traveller, &node);
                self.left
                    .push((node, (!is_personal).then(|| Arc::clone(&edges))));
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
