//! The estate as a drawing: queue managers on a ring, neighbours side by side, and a hub for each cluster within.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::{PI, TAU};

use super::facts::{Link, Review};
use super::words::OUTSIDE;
use crate::model::Decision;
use crate::report::escape;

/// Up to these, a queue manager is a box. Past them it is a dot, with its name pointing outwards.
const MOST_BOXES: usize = 14;
const LONGEST_LABEL: usize = 24;
/// Of a character of the labels' font.
const LETTER: f64 = 7.9;

pub(super) struct Map {
    pub view_box: String,
    pub width: f64,
    pub nodes: Vec<Node>,
    /// The dangerous ones last, so that they lie on top.
    pub edges: Vec<Edge>,
}

pub(super) struct Node {
    pub name: String,
    pub label: String,
    /// `qmgr`, `cluster`, `outside` or `unusable`.
    pub class: &'static str,
    pub is_box: bool,
    pub x: f64,
    pub y: f64,
    pub half_width: f64,
    pub half_height: f64,
    /// Of a dot's label, in degrees. On the left it is turned round, to be read from the left.
    pub rotation: f64,
    pub is_left: bool,
}

pub(super) struct Edge {
    pub path: String,
    /// `plain`, `refused`, `open`, `grave`, or `member` for a plain one from a cluster.
    pub class: &'static str,
    pub title: String,
    /// Where its sign stands, and the sign.
    pub mark: Option<(f64, f64, char)>,
}

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum End<'a> {
    Qmgr(&'a str),
    Cluster(&'a str),
    Outside,
}

type Joins<'a> = BTreeMap<(End<'a>, End<'a>), Vec<&'a Link>>;

/// The links between each two ends. Callers from outside that are refused are left to the table.
fn joins(review: &Review) -> Joins<'_> {
    let mut joins = Joins::new();
    for link in &review.links {
        let to = link.to.as_deref().map_or(End::Outside, End::Qmgr);
        let mut senders = Vec::from_iter(link.clusters.iter().map(|it| End::Cluster(it)));
        match &link.from {
            _ if !senders.is_empty() => {}
            Some(qmgr) => senders.push(End::Qmgr(qmgr)),
            None => senders.extend((!link.is_refused()).then_some(End::Outside)),
        }
        for from in senders.into_iter().filter(|from| *from != to) {
            joins.entry((from, to)).or_default().push(link);
        }
    }
    joins
}

/// Depth first along channels, and cluster by cluster, so that most lines are short.
fn ring<'a>(review: &'a Review, joins: &Joins<'a>) -> Vec<End<'a>> {
    let unusable = review.inputs.unusable.iter().map(|it| &it.qmgr);
    let qmgrs = review.qmgrs.iter().chain(unusable).map(|it| End::Qmgr(it));
    let mut neighbours = BTreeMap::from_iter(qmgrs.map(|it| (it, BTreeSet::new())));
    for &(a, b) in joins.keys() {
        neighbours.entry(a).or_default().insert(b);
        neighbours.entry(b).or_default().insert(a);
    }
    neighbours.remove(&End::Outside);
    let (mut ring, mut seen) = (Vec::new(), BTreeSet::new());
    let mut stack = Vec::from_iter(neighbours.keys().rev().copied());
    while let Some(end) = stack.pop() {
        if let Some(next) = neighbours.get(&end).filter(|_| seen.insert(end)) {
            ring.extend(matches!(end, End::Qmgr(_)).then_some(end));
            stack.extend(next.iter().rev());
        }
    }
    ring
}

impl Map {
    pub fn of(review: &Review) -> Self {
        let joins = joins(review);
        let mut ring = ring(review, &joins);
        let ends = joins.keys().flat_map(|&(from, to)| [from, to]);
        let mut hubs = BTreeSet::from_iter(ends.filter(|end| !matches!(end, End::Qmgr(_))));
        let has_boxes = ring.len() <= MOST_BOXES;
        if has_boxes {
            ring.extend(hubs.take(&End::Outside));
        }
        let mut nodes = BTreeMap::from_iter(ring.iter().chain(&hubs).map(|&end| {
            let is_box = has_boxes || hubs.contains(&end);
            (end, Node::new(review, end, is_box))
        }));
        let widest = nodes.values().map(|it| it.half_width).fold(0.0, f64::max);
        let inner = if hubs.len() > 1 {
            hubs.len() as f64 * widest / PI + 20.0
        } else {
            0.0
        };
        let room = if hubs.is_empty() {
            0.0
        } else {
            inner + 2.0 * widest + 70.0
        };
        let (radius, flattening) = match has_boxes {
            true => (
                (ring.len() as f64 * (widest + 36.0) / PI)
                    .max(room)
                    .max(170.0),
                0.7,
            ),
            false => ((ring.len() as f64 * 14.0 / TAU).max(room).max(200.0), 1.0),
        };
        // Two stand side by side, and more start at the top.
        let start = if ring.len() == 2 { PI } else { -PI / 2.0 };
        let mut angles = BTreeMap::new();
        for (number, end) in ring.iter().enumerate() {
            angles.insert(
                *end,
                (radius, start + TAU * number as f64 / ring.len() as f64),
            );
        }
        // A hub stands towards its members, as far as the order of hubs can do that.
        let first_member =
            |hub: &End<'_>| ring.iter().position(|it| joins.contains_key(&(*hub, *it)));
        let mut hubs = Vec::from_iter(hubs);
        hubs.sort_by_cached_key(first_member);
        for (number, end) in hubs.iter().enumerate() {
            angles.insert(
                *end,
                (
                    inner,
                    start + TAU * (number as f64 + 0.5) / hubs.len() as f64,
                ),
            );
        }
        for (node, (radius, angle)) in nodes.values_mut().zip(angles.into_values()) {
            (node.x, node.y) = (radius * angle.cos(), flattening * radius * angle.sin());
            node.is_left = angle.cos() < 0.0;
            node.rotation = angle.to_degrees() + if node.is_left { 180.0 } else { 0.0 };
        }
        let edge = |((from, to), links): (&(End<'_>, End<'_>), &Vec<&Link>)| {
            Some(Edge::new(nodes.get(from)?, nodes.get(to)?, links))
        };
        let mut edges = Vec::from_iter(joins.iter().filter_map(edge));
        edges.sort_by_key(|edge| (edge.class == "grave", edge.class == "open"));
        let nodes = Vec::from_iter(nodes.into_values());
        let reach = |along: fn(&Node) -> f64| nodes.iter().map(along).fold(40.0, f64::max) + 12.0;
        let across = reach(|it| it.x.abs() + it.half_width + it.label_reach());
        let down = reach(|it| it.y.abs() + it.half_height + it.label_reach());
        Self {
            view_box: format!(
                "{:.0} {:.0} {:.0} {:.0}",
                -across,
                -down,
                2.0 * across,
                2.0 * down
            ),
            width: 2.0 * across,
            nodes,
            edges,
        }
    }
}

impl Node {
    fn new(review: &Review, end: End<'_>, is_box: bool) -> Self {
        let is_unusable = |name| review.inputs.unusable.iter().any(|it| it.qmgr == name);
        let (name, class) = match end {
            End::Qmgr(name) if is_unusable(name) => (format!("{name} (not read)"), "unusable"),
            End::Qmgr(name) => (name.to_owned(), "qmgr"),
            End::Cluster(name) => (format!("cluster {name}"), "cluster"),
            End::Outside => (OUTSIDE.to_owned(), "outside"),
        };
        let name = escape::terminal(&name).into_owned();
        let label = match name.chars().nth(LONGEST_LABEL) {
            Some(_) => format!("{name:.LONGEST_LABEL$}\u{2026}"),
            None => name.clone(),
        };
        let half_width = label.chars().count() as f64 * LETTER / 2.0 + 12.0;
        let (half_width, half_height) = if is_box {
            (half_width, 16.0)
        } else {
            (4.0, 4.0)
        };
        Self {
            name,
            label,
            class,
            is_box,
            x: 0.0,
            y: 0.0,
            half_width,
            half_height,
            rotation: 0.0,
            is_left: false,
        }
    }

    fn label_reach(&self) -> f64 {
        let length = self.label.chars().count() as f64 * LETTER;
        if self.is_box { 0.0 } else { length + 6.0 }
    }

    /// Where a line towards this point leaves it.
    fn border(&self, (x, y): (f64, f64)) -> (f64, f64) {
        let (dx, dy) = (x - self.x, y - self.y);
        let steps = (dx.abs() / (self.half_width + 2.0)).max(dy.abs() / (self.half_height + 2.0));
        (self.x + dx / steps.max(1.0), self.y + dy / steps.max(1.0))
    }
}

impl Edge {
    fn new(from: &Node, to: &Node, links: &[&Link]) -> Self {
        let any = |decision| links.iter().any(|link| link.administers == decision);
        let (class, sign) = match (any(Decision::Allow), any(Decision::Unknown)) {
            (true, _) => ("grave", Some('!')),
            (_, true) => ("open", Some('?')),
            _ if links.iter().all(|link| link.is_refused()) => ("refused", None),
            _ if from.class == "cluster" => ("member", None),
            _ => ("plain", None),
        };
        let (dx, dy) = (to.x - from.x, to.y - from.y);
        let (x, y, length) = (from.x + dx / 2.0, from.y + dy / 2.0, dx.hypot(dy).max(1.0));
        // The two directions bend apart, and between dots they bend inwards, away from the names.
        let bend = match (from.is_box, to.is_box) {
            _ if from.class == "cluster" => (x, y),
            (true, true) => (x + dy / length * 34.0, y - dx / length * 34.0),
            (false, false) => {
                let is_clockwise = from.x * to.y > from.y * to.x;
                let depth = length / 2.0 + if is_clockwise { 24.0 } else { 64.0 };
                // A sign must not hide the arrow.
                let depth = depth + sign.map_or(0.0, |_| 70.0);
                let share = (1.0 - depth / x.hypot(y).max(1.0)).max(0.0);
                (x * share, y * share)
            }
            _ => (x, y),
        };
        let ((x1, y1), (x2, y2), (x, y)) = (from.border(bend), to.border(bend), bend);
        // Spokes are farthest apart near the ring.
        let t: f64 = if from.is_box && !to.is_box { 0.8 } else { 0.5 };
        let along =
            |a: f64, b: f64, c: f64| (1.0 - t).powi(2) * a + 2.0 * t * (1.0 - t) * b + t * t * c;
        let channels = links
            .iter()
            .map(|it| format!("{} as {}", it.channel, it.id()));
        let channels = Vec::from_iter(BTreeSet::from_iter(channels)).join(", ");
        Self {
            path: format!("M{x1:.0} {y1:.0}Q{x:.0} {y:.0} {x2:.0} {y2:.0}"),
            class,
            title: format!(
                "{} to {}: {}",
                from.name,
                to.name,
                escape::terminal(&channels)
            ),
            mark: sign.map(|sign| (along(x1, x, x2), along(y1, y, y2), sign)),
        }
    }
}
