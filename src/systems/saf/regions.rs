//! The security manager's clauses, seen as sets of MQ requests.

use std::collections::BTreeSet;

use super::checks::{self, ALTERNATE_USER, BYPASS_LEVELS, Check, QueueTraits, RESLEVEL, Tail};
use super::decide::queue_traits;
use super::manager::{Clause, Level, Purpose, Survey};
use super::switches::Switch;
use super::{Zos, matches, resource_name};
use crate::model::{
    Atom, Domain, Field, Glob, Name, Pattern, Region, Run, Shape, Test, fingerprint,
};
use crate::systems::objects::resolve::{self, Operation, Resolver};
use crate::systems::objects::topic::ROOT;
use crate::systems::objects::topics::Node;
use crate::systems::objects::{Authorities, ObjectType};

type Regions = Vec<Region<'static>>;
type Needs = Vec<(&'static str, Level)>;

pub(super) fn of(zos: &Zos, shape: &Shape) -> Regions {
    let names = shape
        .dimension(Field::Name)
        .map(|dimension| dimension.domain);
    let has_lower_case = matches!(names, Some(Domain::Text { is_legal, .. }) if is_legal('a'));
    let mut regions = Regions::new();
    match ObjectType::parse(shape.object_type) {
        _ if !zos.has_rules => {
            regions.push(Region::new(Vec::new(), "no rules", None).approximate_if(true))
        }
        Some(_) if zos.site.is_open() => {
            regions.push(Region::new(Vec::new(), "no queue manager", None).approximate_if(true))
        }
        Some(object_type) => {
            let mut kinds = BTreeSet::from([QueueTraits::LOCAL]);
            if object_type == ObjectType::Queue {
                queues(zos, &shape.actions, &mut kinds, &mut regions);
            }
            operations(
                zos,
                object_type,
                &shape.actions,
                &kinds,
                has_lower_case,
                &mut regions,
            );
        }
        None => resources(zos, has_lower_case, &mut regions),
    }
    regions
}

fn resources(zos: &Zos, has_lower_case: bool, regions: &mut Regions) {
    let vocabulary = zos.manager.vocabulary();
    let needs: Needs = vocabulary.needs().collect();
    for space in zos.manager.spaces().into_iter().chain([""]) {
        let blind = has_lower_case && zos.manager.folds(space);
        zos.manager.clauses(
            Survey {
                space,
                purpose: Purpose::Direct,
                needs: &needs,
            },
            &mut |clause| {
                let Clause {
                    resources,
                    mut tests,
                    meaning,
                    rule,
                    rank,
                    ..
                } = clause;
                tests.extend(resources.map(|names| (Field::Name, blinded(names, blind))));
                if !space.is_empty() {
                    tests.push((
                        Field::Property(vocabulary.space.0),
                        Pattern::Exact(space.into()),
                    ));
                }
                let region = Region::new(tests, meaning, rule);
                regions.push(match rank {
                    Some((table, allows)) => region.ranked((space, table), allows),
                    None => region,
                });
            },
        );
    }
}

/// What the definition of a queue changes about one action.
#[derive(Hash, PartialEq)]
struct Effect<'a> {
    traits: QueueTraits,
    is_inhibited: bool,
    /// No regions follow the rules of that other object, so its own is approximate.
    checks_another: bool,
    /// The topic object that it publishes on, and that object's string.
    topic: Option<(&'a str, Option<&'a Name>)>,
}

impl<'a> Effect<'a> {
    fn of(
        zos: &'a Zos,
        resolver: Resolver<'a>,
        operation: Operation<'a>,
        run: &mut Run<'_>,
    ) -> Self {
        let resolution = resolver.resolve(operation, run);
        let object = resolution.checks.iter().find_map(|check| match *check {
            resolve::Check::AliasTopic(object) => Some(object),
            resolve::Check::UnknownAliasTopic(target, ref doubt) => {
                // Asking makes it a case of its own, so that the region is approximate.
                run.suppose(doubt).then_some(target.text.as_str())
            }
            resolve::Check::Object(..) | resolve::Check::Context | resolve::Check::Topic(_) => None,
        });
        let named = resolve::Check::Object(ObjectType::Queue, operation.name);
        let is_other = |check: &_| matches!(check, resolve::Check::Object(..)) && *check != named;
        Self {
            checks_another: resolution.checks.iter().any(is_other),
            traits: queue_traits(resolver, operation, run),
            is_inhibited: resolution.inhibition.is_some(),
            topic: object.map(|object| (object, zos.tree().node(object).map(|node| &node.string))),
        }
    }

    fn is_felt(&self, zos: &Zos, action: &str) -> bool {
        let checks = checks::of(ObjectType::Queue, action, self.traits, zos.site.connection);
        self.is_inhibited
            || self.checks_another
            || self.topic.is_some()
            || checks != zos.checks(ObjectType::Queue, action)
    }
}

/// What the definitions of queues change.
fn queues(
    zos: &Zos,
    actions: &[&'static str],
    kinds: &mut BTreeSet<QueueTraits>,
    regions: &mut Regions,
) {
    let mut topic_aliases: Vec<Name> = Vec::new();
    let authorities = actions.iter().copied().filter_map(Authorities::parse);
    for (name, queue) in zos.objects.queues.states() {
        let tests = || vec![(Field::Name, Pattern::Exact(name.clone()))];
        let cases = zos
            .resolver()
            .cases(name, zos.objects.queues.object(name), |resolver, run| {
                let opens = authorities
                    .clone()
                    .map(|authority| Operation::on_queue(authority, name));
                Vec::from_iter(opens.map(|open| Effect::of(zos, resolver, open, run)))
            });
        let Some(cases) = cases else {
            regions.push(Region::never_the_same(tests()));
            continue;
        };
        let all = cases
            .possible()
            .flat_map(|effects| effects.iter().zip(actions));
        let felt: Vec<&Effect<'_>> = all
            .filter_map(|(effect, action)| effect.is_felt(zos, action).then_some(effect))
            .collect();
        if felt.is_empty() {
            continue;
        }
        kinds.extend(felt.iter().map(|effect| effect.traits));
        if felt.iter().any(|effect| effect.topic.is_some()) {
            topic_aliases.push(name.clone());
        }
        let is_open = cases.known().is_none() || felt.iter().any(|effect| effect.checks_another);
        let meaning = cases.meaning(&|effects| fingerprint(effects));
        regions.push(Region::new(tests(), meaning, queue.span).approximate_if(is_open));
    }
    for unnamed in zos.objects.queues.unnamed() {
        regions.push(
            Region::new(Vec::new(), &unnamed.name.text, Some(unnamed.span)).approximate_if(true),
        );
    }
    if topic_aliases.is_empty() {
        return;
    }
    // Each alias is a region of its own already, so a topic's regions need only tell askers apart.
    let mut published = Regions::new();
    operations(
        zos,
        ObjectType::Topic,
        &["pub"],
        &BTreeSet::from([QueueTraits::LOCAL]),
        true,
        &mut published,
    );
    let aliases = Pattern::OneOf(topic_aliases.into());
    regions.extend(published.into_iter().map(|region| {
        let askers = region
            .tests
            .iter()
            .filter(|(field, _)| !matches!(field, Field::Name | Field::Action));
        let tests: Vec<Test> = askers
            .cloned()
            .chain([(Field::Name, aliases.clone())])
            .collect();
        Region::new(tests, (region.meaning, &region.tests), region.rule)
            .approximate_if(region.approximate)
    }));
}

fn operations(
    zos: &Zos,
    object_type: ObjectType,
    actions: &[&'static str],
    kinds: &BTreeSet<QueueTraits>,
    has_lower_case: bool,
    regions: &mut Regions,
) {
    // Checks that differ only in their level share their clauses.
    let mut groups: Vec<(Check, Needs)> = Vec::new();
    let mut add = |check: Check, action: &'static str| {
        let (key, need) = (
            Check {
                level: Level::Read,
                ..check
            },
            (action, check.level),
        );
        match groups.iter_mut().find(|(shared, _)| *shared == key) {
            Some((_, needs)) if needs.contains(&need) => {}
            Some((_, needs)) => needs.push(need),
            None => groups.push((key, vec![need])),
        }
    };
    for &action in actions {
        for check in kinds
            .iter()
            .flat_map(|kind| checks::of(object_type, action, *kind, zos.site.connection))
        {
            add(check, action);
            if zos.may_exempt(&check) && zos.switches.off(check.switch).is_none() {
                BYPASS_LEVELS
                    .into_iter()
                    .for_each(|level| add(Check { level, ..RESLEVEL }, action));
            }
        }
    }
    if groups
        .iter()
        .any(|(check, _)| check.tail == Tail::TopicObject)
    {
        let nodes = zos.tree().nodes().iter();
        regions.extend(
            nodes.map(|node| Region::new(vec![(Field::Name, node.subtree())], &node.name, None)),
        );
        regions.extend(zos.tree().regions());
    }
    for (check, needs) in &groups {
        match zos.switches.off(check.switch) {
            Some(off) => regions.push(Region::new(Vec::new(), ("off", check), off.origin)),
            None => guarded(zos, check, needs, has_lower_case, regions),
        }
    }
}

fn guarded(zos: &Zos, check: &Check, needs: &Needs, has_lower_case: bool, regions: &mut Regions) {
    let space = zos.space(check.protects);
    let folds = zos.manager.folds(space);
    let nodes = nodes_by_name(zos, check, folds);
    let prefixes: Vec<Name> = zos
        .qualifiers()
        .iter()
        .map(|qualifier| resource_name(qualifier, check, ""))
        .collect();
    let survey = Survey {
        space,
        purpose: check.purpose,
        needs,
    };
    for (position, prefix) in prefixes.iter().enumerate() {
        zos.manager.clauses(survey, &mut |clause| {
            let mut add = |field: Field, names: Option<Pattern>, more: u64| {
                let mut tests = clause.tests.clone();
                tests.extend(
                    names
                        .filter(|names| !names.is_anything())
                        .map(|names| (field, names)),
                );
                regions.push(Region::new(
                    tests,
                    (clause.meaning, check, position, more),
                    clause.rule,
                ));
            };
            match check.tail {
                Tail::Fixed(_)
                    if clause
                        .resources
                        .as_ref()
                        .is_none_or(|names| matches(names, prefix)) =>
                {
                    add(Field::Name, None, 0)
                }
                Tail::Fixed(_) => {}
                Tail::Name if check.switch == Switch::AlternateUser => {
                    clause
                        .after(prefix)
                        .into_iter()
                        .for_each(|ids| add(Field::Property(ALTERNATE_USER), Some(ids), 0));
                }
                Tail::Name => {
                    let names = clause.after(prefix).into_iter();
                    names.for_each(|names| {
                        add(
                            Field::Name,
                            Some(blinded(names, folds && has_lower_case)),
                            0,
                        )
                    });
                }
                Tail::TopicObject => {
                    for objects in clause.after(prefix) {
                        // Each node is a region already, so one that reaches everywhere need not name them.
                        if matches(&objects, ROOT)
                            || (clause.may_allow && zos.may_lie_anywhere(&objects))
                        {
                            add(Field::Name, None, fingerprint(&objects));
                        } else {
                            matching_nodes(&nodes, &objects).for_each(|node| {
                                add(Field::Name, Some(node.subtree()), fingerprint(&node.name))
                            });
                        }
                    }
                }
            }
        });
    }
}

/// Each topic object under the name that the manager looks up, in order.
fn nodes_by_name<'z>(zos: &'z Zos, check: &Check, folds: bool) -> Vec<(Name, &'z Node)> {
    if check.tail != Tail::TopicObject {
        return Vec::new();
    }
    let nodes = zos.tree().nodes().iter();
    let name = |node: &Node| {
        if folds {
            node.name.to_ascii_uppercase()
        } else {
            node.name.clone()
        }
    };
    let mut nodes: Vec<_> = nodes.map(|node| (name(node), node)).collect();
    nodes.sort_by(|a, b| a.0.cmp(&b.0));
    nodes
}

fn matching_nodes<'a>(
    nodes: &'a [(Name, &Node)],
    objects: &'a Pattern,
) -> impl Iterator<Item = &'a Node> {
    let prefix = objects.prefix();
    let from = nodes.partition_point(|(name, _)| name.as_str() < prefix);
    let is_near = move |name: &Name| match objects {
        Pattern::Exact(exact) => name == exact,
        _ => name.starts_with(prefix),
    };
    let near = nodes
        .iter()
        .skip(from)
        .take_while(move |(name, _)| is_near(name));
    near.filter(|(name, _)| matches(objects, name))
        .map(|(_, node)| *node)
}

/// The pattern as it acts on names that are put in upper case first, if they are.
fn blinded(pattern: Pattern, blind: bool) -> Pattern {
    match pattern {
        Pattern::Exact(text) if blind => {
            Pattern::Glob(Glob::new([Atom::Text(text)]).ignoring_case())
        }
        Pattern::Glob(glob) if blind && glob.atoms().len() > 1 => {
            Pattern::Glob(glob.ignoring_case())
        }
        other => other,
    }
}
