//! Finds the edges that leave one node. `opens`, `transport`, `flows` and `powers` each add their own.

use std::cell::Cell;

use super::graph::{Edge, Node, Step, standing};
use super::site::Site;
use super::topology::Topology;
use crate::broker::estate::Standing;
use crate::model::{Name, Request};

/// What a sender who may choose its address need try.
pub(super) trait Choices {
    fn queues(&self, site: &Site<'_>) -> &[Name];

    /// The queues of other members of its clusters.
    fn advertised(&self, site: &Site<'_>) -> Vec<&Name>;

    fn topics(&self, site: &Site<'_>) -> &[Name];

    fn seeks_administration(&self) -> bool;

    /// The one queue manager that the goal is on, if it is on one.
    fn asked_site(&self) -> Option<usize>;
}

/// The subject of a search.
#[derive(Clone, Debug, Default)]
pub(super) struct Traveller {
    /// A request without a question. The same groups hold on every queue manager.
    pub asker: Request,
    /// It has come in over a channel, so its commands must go through the command queue.
    pub is_client: bool,
}

pub(super) struct Mover<'m, 'e> {
    pub topology: &'m Topology<'e>,
    /// `None` to follow the definitions alone, and check nobody.
    pub choices: Option<&'m dyn Choices>,
    /// Whether to go on past a step that is refused.
    pub keeps_refusals: bool,
    traveller: &'m Traveller,
    is_personal: Cell<bool>,
    edges: Vec<Edge>,
}

impl<'m, 'e> Mover<'m, 'e> {
    pub fn new(
        topology: &'m Topology<'e>,
        choices: Option<&'m dyn Choices>,
        traveller: &'m Traveller,
        keeps_refusals: bool,
    ) -> Self {
        Self {
            topology,
            choices,
            keeps_refusals,
            traveller,
            is_personal: Cell::new(false),
            edges: Vec::new(),
        }
    }

    /// The edges, and whether they may differ for another subject.
    pub fn leave(mut self, node: &Node) -> (Vec<Edge>, bool) {
        let site = |at: &usize| self.topology.site(*at);
        match node {
            Node::Start(at) if let Some(site) = site(at) => self.set_out(site),
            Node::Open(at, opener, message) if let Some(site) = site(at) => {
                self.open(site, opener, message);
                self.doubt_groups(site, opener, message);
            }
            Node::Landed {
                at,
                queue,
                carries,
                is_copy,
            } if let Some(site) = site(at) => self.after_landing(site, queue, carries, *is_copy),
            Node::Published(at, topic) if let Some(site) = site(at) => self.deliver(site, topic),
            Node::Administrator(at) if let Some(site) = site(at) => self.administer(site),
            Node::Stranger => self.call_every_receiver(),
            _ => {}
        }
        (self.edges, self.is_personal.get())
    }

    pub fn traveller(&self) -> &'m Traveller {
        self.is_personal.set(true);
        self.traveller
    }

    /// Only then is it doubted that an id whose groups nobody gave is not in `mqm`, which a plain request assumes.
    pub fn seeks_administration(&self) -> bool {
        self.choices.is_some_and(Choices::seeks_administration)
    }

    /// Whether a way that starts so is still of interest.
    pub fn follows(&self, steps: &[Step]) -> bool {
        self.keeps_refusals || standing(steps) != Standing::Refused
    }

    pub fn add(&mut self, steps: Vec<Step>, to: Node) {
        if self.follows(&steps) {
            self.edges.push(Edge { steps, to });
        }
    }
}
