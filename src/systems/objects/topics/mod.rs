//! The topic tree, and the walk up it that MQ makes on every platform.

mod walk;

use std::collections::BTreeMap;

use foldhash::HashMap;
use smallvec::SmallVec;

pub(super) use self::walk::WalkFact;
pub(crate) use self::walk::{Grant, Walk};

use super::Platform;
use super::attribute::Attribute;
use super::catalogue::{Catalogue, Definition, Object};
use super::topic::{ADMIN, ADMIN_STRING, Inherited, ROOT, Topic};
use crate::model::{
    Atom, Chars, Domain, Field, Glob, Name, Pattern, Region, Setting, Settings, Wildcards,
};
use crate::source::{Span, substring};
use crate::syntax::mq::Unknown;

pub(crate) const TRAILING_SLASH: Setting = Setting {
    key: "mq.trailing-slash",
    choices: &["exact", "ignore"],
};

/// How people write sets of topic strings: `Price/#`, `Price/+/Apples`.
pub(crate) static WILDCARDS: Wildcards = Wildcards {
    parse: |text| Ok(subscription_pattern(text)),
    one: "?",
    within_word: "+",
    words: "#",
    rest: "*",
};

/// The legal topic strings.
pub(crate) const STRINGS: Domain = Domain::Text {
    is_legal: |c| !c.is_control(),
    longest: 10_240,
    may_be_empty: false,
    example: "any/topic",
    wildcards: &WILDCARDS,
};

fn subscription_pattern(text: &str) -> Pattern {
    let levels = text.split('/').map(|level| match level {
        "#" => None,
        "+" => Some([Atom::Run(Chars::Except('/'))]),
        level => Some([Atom::Text(level.into())]),
    });
    Glob::of_words('/', levels).into()
}

/// The topic strings at and below `string`. The empty string is the root.
pub(crate) fn subtree(string: &str) -> Pattern {
    match string {
        "" => Pattern::anything(),
        _ => Glob::new([Atom::Text(string.into()), Atom::WordsAfter('/')]).into(),
    }
}

/// Whether `string` is `ancestor` or lies below it.
pub(crate) fn is_within(string: &str, ancestor: &str) -> bool {
    let rest = string.strip_prefix(ancestor);
    ancestor.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether some topic string matches both, where `#` and `+` are wildcards.
pub(crate) fn overlap(ours: &str, theirs: &str) -> bool {
    let theirs: Vec<&str> = theirs.split('/').collect();
    // For each count of their levels, whether it can stand for the same string as ours so far.
    let mut row = vec![true];
    for level in &theirs {
        row.push(*level == "#" && row.last() == Some(&true));
    }
    for our in ours.split('/') {
        let mut next = vec![our == "#" && row.first() == Some(&true)];
        for (their, [diagonal, above]) in theirs.iter().zip(row.array_windows()) {
            next.push(match (our, *their) {
                ("#", _) | (_, "#") => *above || next.last() == Some(&true),
                ("+", _) | (_, "+") => *diagonal,
                _ => *diagonal && our == *their,
            });
        }
        row = next;
    }
    row.last() == Some(&true)
}

/// The levels before the first that is a wildcard.
pub(crate) fn before_wildcard(string: &str) -> &str {
    let fixed = string
        .split('/')
        .take_while(|level| !matches!(*level, "#" | "+"));
    let length: usize = fixed.map(|level| level.len() + 1).sum();
    substring(string, ..length.saturating_sub(1))
}

/// A topic object that marks a node of the tree.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub name: Name,
    /// Empty for the root.
    pub string: Name,
    /// Its `DEFINE`; `None` if it is built in or assumed.
    pub span: Option<Span>,
    /// No file defines it: a rule names it, and its name is taken for its string.
    pub assumed: bool,
    /// It is here only under a script's condition, or has an attribute that the files do not give.
    pub uncertain: bool,
}

impl Node {
    fn assumed(name: &str, string: &str) -> Self {
        Self {
            name: name.into(),
            string: string.into(),
            span: None,
            assumed: name != ROOT,
            uncertain: false,
        }
    }

    pub fn subtree(&self) -> Pattern {
        subtree(&self.string)
    }
}

/// A topic object whose name or string the files do not give.
#[derive(Debug)]
struct Adrift {
    name: Name,
    is_named: bool,
    /// What its string starts with.
    prefix: Name,
    /// What would give the name or the string. `None` if the object is defined in no given file.
    hole: Option<Unknown>,
    span: Option<Span>,
}

#[derive(Debug)]
pub(crate) struct TopicTree {
    /// In order of string, so that a parent comes before its children.
    nodes: Vec<Node>,
    by_string: HashMap<Name, SmallVec<[usize; 1]>>,
    by_name: HashMap<Name, usize>,
    longest_string: usize,
    objects: BTreeMap<Name, Object<Topic>>,
    adrift: Vec<Adrift>,
    assumes: bool,
    ignores_trailing_slash: bool,
    platform: Platform,
}

impl TopicTree {
    /// `named` are the topic objects that rules name without a wildcard. They are assumed to exist
    /// if the files define no topic object.
    pub fn new<'n>(
        topics: &Catalogue<Topic>,
        named: impl IntoIterator<Item = &'n str>,
        settings: &Settings,
        platform: Platform,
    ) -> Self {
        let mut tree = Self {
            nodes: Vec::new(),
            by_string: HashMap::default(),
            by_name: HashMap::default(),
            longest_string: 0,
            objects: BTreeMap::new(),
            adrift: Vec::new(),
            assumes: !topics.defines_any(),
            ignores_trailing_slash: settings.get(TRAILING_SLASH.key) == Some("ignore"),
            platform,
        };
        for (name, object) in topics.all() {
            tree.add_defined(name, object);
        }
        for unnamed in topics.unnamed() {
            for topic in unnamed.object.possible().flatten() {
                tree.add_adrift(&unnamed.name.text, Some(&unnamed.name.hole), topic);
            }
        }
        if !tree.nodes.iter().any(|node| node.name == ROOT) {
            // Its defaults apply even if it is deleted.
            tree.nodes.push(Node::assumed(ROOT, ""));
        }
        for name in named {
            if tree.assumes && !tree.objects.contains_key(name) {
                tree.nodes
                    .push(Node::assumed(name, without_trailing_slash(name)));
            }
        }
        let order = |node: &Node| (node.string.clone(), node.name.clone());
        tree.nodes.sort_by_cached_key(order);
        tree.nodes.dedup_by_key(|node| order(node));
        for (index, node) in tree.nodes.iter().enumerate() {
            let here = tree.by_string.entry(node.string.clone()).or_default();
            here.push(index);
            tree.by_name.insert(node.name.clone(), index);
            tree.longest_string = tree.longest_string.max(node.string.len());
        }
        tree
    }

    fn add_defined(&mut self, name: &Name, object: &Object<Topic>) {
        for topic in object.possible().flatten() {
            let is_foreign =
                self.platform == Platform::Zos && name == ADMIN && topic.span.is_none();
            let string = self.string_of(topic);
            if topic.string.unknown().is_some() {
                self.add_adrift(name, None, topic);
            } else if !is_foreign && string.is_empty() == (name == ROOT) {
                self.nodes.push(Node {
                    name: name.clone(),
                    string: string.into(),
                    span: topic.span,
                    assumed: false,
                    uncertain: object.known().is_none()
                        || topic.publishing.unknown().is_some()
                        || topic.subscribing.unknown().is_some(),
                });
            } else if topic.string.is_built_in() && !name.starts_with("SYSTEM.") {
                // An ALTER of an object that is defined elsewhere.
                self.add_adrift(name, None, topic);
            }
        }
        self.objects.insert(name.clone(), object.clone());
    }

    fn add_adrift(&mut self, name: &Name, name_hole: Option<&Unknown>, topic: &Definition<Topic>) {
        let unknown = topic.string.unknown().map(|expression| &expression.hole);
        let prefix = unknown.map_or(self.string_of(topic), |unknown| &unknown.before);
        self.adrift.push(Adrift {
            name: name.clone(),
            is_named: name_hole.is_none(),
            prefix: prefix.into(),
            hole: name_hole.or(unknown).cloned(),
            span: topic.span,
        });
    }

    fn string_of<'d>(&self, topic: &'d Topic) -> &'d str {
        match topic.string.text() {
            string if self.ignores_trailing_slash => without_trailing_slash(string),
            string => string,
        }
    }

    /// The files define no topic object, so the names in rules stand for objects.
    pub fn assumes(&self) -> bool {
        self.assumes
    }

    /// Whether a request may name this topic object.
    pub fn knows(&self, object: &str) -> bool {
        self.assumes || self.objects.contains_key(object)
    }

    /// Whether a grant on this object, which a rule names, could lie above any topic string.
    pub fn may_lie_anywhere(&self, object: &str) -> bool {
        self.assumes && !object.contains('/') && !self.objects.contains_key(object)
    }

    /// The root first, and each parent before its children.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn node(&self, object: &str) -> Option<&Node> {
        self.nodes.get(*self.by_name.get(object)?)
    }

    /// The topic string of this object, as it is defined or assumed.
    pub fn string_of_object<'t>(&'t self, object: &'t str) -> Option<&'t str> {
        match (self.node(object), self.objects.get(object)) {
            (Some(node), _) => Some(&node.string),
            (None, Some(defined)) => Some(self.string_of(defined.known()?.as_ref()?)),
            (None, None) => self.assumes.then(|| without_trailing_slash(object)),
        }
    }

    /// The objects at and above `string` that a walk may meet, the deepest first.
    pub fn path<'t>(&'t self, string: &'t str) -> impl Iterator<Item = &'t Node> {
        self.levels(string).flat_map(|level| self.nodes_at(level))
    }

    fn nodes_at(&self, string: &str) -> impl Iterator<Item = &Node> + use<'_> {
        let is_short = string.len() <= self.longest_string;
        let indices = is_short.then(|| self.by_string.get(string)).flatten();
        let indices = indices.into_iter().flatten();
        indices.filter_map(|&index| self.nodes.get(index))
    }

    /// `string` and each of its ancestors, as far up as rights are inherited from.
    fn levels<'s>(&self, string: &'s str) -> impl Iterator<Item = &'s str> + use<'s> {
        let top = match self.is_system(string) {
            true => ADMIN_STRING,
            false => "",
        };
        std::iter::successors(Some(string), move |level| {
            let parent = level.rsplit_once('/').map_or("", |(parent, _)| parent);
            (*level != top).then_some(parent)
        })
    }

    /// Multiplatforms have the `$SYS/MQ` branch, which inherits nothing.
    fn is_system(&self, string: &str) -> bool {
        self.platform == Platform::Multiplatforms && is_within(string, ADMIN_STRING)
    }

    /// The distinctions that the walk itself makes among topic strings, whoever asks. A system adds
    /// a region for each rule on each [`Node::subtree`].
    pub fn regions(&self) -> Vec<Region<'static>> {
        let region = |pattern, meaning: (&str, &str, &str), rule| {
            Region::new(vec![(Field::Name, pattern)], meaning, rule)
        };
        let starting = |prefix: &str| {
            let atoms = [Atom::Text(prefix.into()), Atom::Run(Chars::Any)];
            Pattern::from(Glob::new(atoms))
        };
        let mut regions = Vec::new();
        for node in &self.nodes {
            let states = self.objects.get(&node.name).into_iter();
            for topic in states.flat_map(Object::possible).flatten() {
                let both = [&topic.publishing, &topic.subscribing];
                let inherits = both
                    .iter()
                    .all(|switch| switch.is_surely(Inherited::AsParent));
                if node.uncertain || !inherits {
                    let [publishing, subscribing] = both.map(Attribute::text);
                    let is_off = |switch: &&Attribute<_>| switch.is_surely(Inherited::Disabled);
                    let rule = both.into_iter().find(is_off).and_then(Attribute::command);
                    let region =
                        region(node.subtree(), ("switches", publishing, subscribing), rule);
                    regions.push(region.approximate_if(node.uncertain));
                }
            }
        }
        for adrift in &self.adrift {
            let meaning = ("adrift", adrift.name.as_str(), "");
            regions.push(region(starting(&adrift.prefix), meaning, None).approximate_if(true));
        }
        if self.platform == Platform::Multiplatforms {
            regions.push(region(subtree(ADMIN_STRING), ("cut off", "", ""), None));
            regions.push(region(starting("$SYS/MQ/"), ("reserved", "", ""), None));
        }
        regions
    }
}

pub(super) fn without_trailing_slash(name: &str) -> &str {
    name.strip_suffix('/')
        .filter(|rest| !rest.is_empty())
        .unwrap_or(name)
}
