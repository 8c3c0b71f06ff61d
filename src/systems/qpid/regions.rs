//! The legal requests, and the distinctions that the rules make among them.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use foldhash::HashSet;

use super::connections::{Connections, Tier};
use super::lookup::{self, Form, LOOKUPS, Lookup, POLICY_TYPES};
use super::patterns::{self, KEY_WILDCARDS, NAME_WILDCARDS, REWRITTEN_KEY, ROUTING_KEY};
use super::quotas::Quotas;
use super::rules::{Bound, Effect, Filed, Limit};
use super::{Qpid, SOMEONE, decide};
use crate::model::{
    Dimension, Domain, Field, Pattern, Region, Request, Row, Shape, Test, Value, Wildcards,
};
use crate::syntax::qpid::LONGEST_LINE;

/// Each form of each lookup, with the label of its shape.
static FORMS: LazyLock<Vec<(String, &Lookup, Form)>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for lookup in &LOOKUPS {
        let labelled = |&form| (format!("{lookup} {form:?}"), lookup, form);
        all.extend(lookup.forms.iter().map(labelled));
    }
    all
});

fn text(example: &'static str, may_be_empty: bool, wildcards: &'static Wildcards) -> Domain {
    Domain::Text {
        is_legal: |_| true,
        longest: LONGEST_LINE,
        may_be_empty,
        example,
        wildcards,
    }
}

fn property(lookup: &Lookup, key: &'static str) -> Dimension {
    let domain = match key {
        _ if lookup::is_flag(key) => Domain::Choice(&["false", "true"]),
        _ if lookup::is_number(key) => Domain::Number,
        "policytype" if lookup.action == "create" => Domain::Choice(POLICY_TYPES),
        "policytype" => Domain::Choice(&["reject", "ring", "self-destruct", ""]),
        "routingkey" => text("key", true, &KEY_WILDCARDS),
        "alternate" => text("", true, &NAME_WILDCARDS),
        "type" => text("topic", false, &NAME_WILDCARDS),
        "schemapackage" => text("org.apache.qpid.broker", false, &NAME_WILDCARDS),
        "schemaclass" => text("broker", false, &NAME_WILDCARDS),
        // Messages are rerouted through the default exchange, or moved nowhere, with an empty name.
        "exchangename" => text("other", true, &NAME_WILDCARDS),
        _ => text("other", lookup.action == "redirect", &NAME_WILDCARDS),
    };
    // An AMQP 1.0 attach presents fewer of the settings than a passive declare does.
    let optional = match lookup.action {
        "access" if lookup.may_be_bare() => {
            !matches!(key, "type" | "durable" | "queuename" | "routingkey")
        }
        _ => key == "maxqueuecount",
    };
    Dimension {
        field: Field::Property(key),
        domain,
        optional,
    }
}

pub(super) fn shapes() -> Vec<Shape> {
    let user = Dimension::required(Field::User, text(SOMEONE, false, &Wildcards::PLAIN));
    let host = Dimension::required(Field::Host, Domain::Address);
    let connect = Shape::new("connect", "connection", ["create"], vec![user, host]);
    let shape = |label, lookup: &Lookup, form: Form| {
        let name = match lookup.action {
            "publish" => text("any", true, &patterns::EXCHANGE_WILDCARDS),
            _ => text("any", false, &NAME_WILDCARDS),
        };
        let mut dimensions = vec![user];
        if lookup.has_name() {
            dimensions.push(Dimension::required(Field::Name, name));
        }
        dimensions.extend(form.iter().map(|key| property(lookup, key)));
        Shape {
            secondary: lookup.forms.first() != Some(&form),
            assemble: lookup.has_defaults().then_some(leave_out_defaults),
            ..Shape::new(label, lookup.object, [lookup.action], dimensions)
        }
    };
    let mut shapes = vec![connect];
    for (label, lookup, form) in FORMS.iter() {
        shapes.push(shape(label, lookup, form));
        // A key that spells a keyword matches no `routingkey`, so it is as if the message had none.
        if lookup.action == "publish" {
            shapes.push(Shape {
                assemble: Some(|request| request.set_prop("routingkey", "${user}")),
                ..shape("publish exchange, with a keyword in the key", lookup, &[])
            });
        }
    }
    shapes
}

/// Drops what the broker would fill in anyway, and what it would not present at all.
fn leave_out_defaults(request: &mut Request) {
    let whole = request.clone();
    request.props.retain(|(key, value)| {
        let is_presented =
            lookup::prerequisite(key).is_none_or(|flag| whole.prop(flag) == Some("true"));
        is_presented && lookup::fixed_default(key) != Some(value)
    });
}

pub(super) fn regions<'a>(qpid: &'a Qpid, shape: &Shape) -> Vec<Region<'a>> {
    let filed_under = |action: &&str| qpid.rules.filed_under(action, shape.object_type);
    let filed = shape.actions.iter().find_map(filed_under);
    let mut regions = match filed {
        Some(filed) => of_lookup(qpid, filed, shape),
        None => of_connections(&qpid.connections),
    };
    if let Some(quotas) = decide::quotas_for(qpid, filed) {
        regions.extend(of_quotas(quotas));
    }
    regions
}

fn of_lookup<'a>(qpid: &Qpid, filed: &'a Filed, shape: &Shape) -> Vec<Region<'a>> {
    let (mode, is_amqp_1_0) = (qpid.rules.mode, qpid.options.is_amqp_1_0);
    let of_mode = |tests| Region::new(tests, ("mode", mode.permission), mode.origin);
    if filed.lookup.action == "publish" && !qpid.rules.checks_publishing {
        let to_queue = is_amqp_1_0.then(|| of_mode(vec![(Field::Name, Pattern::Exact("".into()))]));
        let unchecked = Region::new(Vec::new(), "unchecked", None);
        return to_queue.into_iter().chain([unchecked]).collect();
    }
    let is_bare = filed.lookup.may_be_bare() && !shape.secondary;
    let (mut regions, mut of_limits) = (Vec::new(), Vec::new());
    for row in filed.table.rows() {
        let Some((tests, approximate)) = tests_in(shape, row, is_bare && !is_amqp_1_0) else {
            continue;
        };
        let has_limits = row.allows() && !is_bare;
        let limits = if has_limits { &*row.value.limits } else { &[] };
        let meaning = (row.value.permission, limits);
        for limit in limits {
            let tests = [&*tests, &[one_side(filed.lookup, limit)]].concat();
            let region = Region::new(tests, ("limit", meaning), row.origin);
            of_limits.push(region.approximate_if(approximate));
        }
        let region = Region::new(tests, meaning, row.origin).ranked(shape.label, row.allows());
        regions.push(region.approximate_if(approximate));
    }
    regions.append(&mut of_limits);
    regions.push(of_mode(Vec::new()));
    regions
}

/// The rules that are in force, table by table.
fn of_connections(connections: &Connections) -> Vec<Region<'_>> {
    let tiers: &[Tier] = match connections.is_phased {
        true => &[Tier::Socket, Tier::InOrder],
        false => &[Tier::ForAll, Tier::ForUsers, Tier::Default],
    };
    let mut regions = Vec::new();
    for &tier in tiers {
        // The classic tiers are one table, in which the first match wins.
        let is_socket = tier == Tier::Socket;
        for row in connections.table(tier).rows() {
            let doubt = row.only_if.as_ref().map(|doubt| doubt.meaning());
            let region = Region::new(&*row.tests, (is_socket, row.allows(), doubt), row.origin);
            let region = region.ranked(is_socket, row.allows());
            regions.push(region.approximate_if(doubt.is_some()));
        }
    }
    regions
}

/// Whether those without an entry are shut out, and each user who fares otherwise.
fn of_quotas(quotas: &Quotas) -> Vec<Region<'static>> {
    let Some(fallback) = quotas.fallback() else {
        return Vec::new();
    };
    let mut seen = HashSet::default();
    let tests = quotas.named.rows().iter().flat_map(|row| &row.tests);
    let subjects = tests.filter(|test| seen.insert(*test));
    let users: BTreeSet<_> = subjects.flat_map(|(_, subject)| subject.listed()).collect();
    let shuts_out = fallback.amount == 0;
    let exceptions = users.into_iter().filter_map(|user| {
        let allowance = quotas.of(&[(Field::User, Value::Text(user))])?;
        let tests = vec![(Field::User, Pattern::Exact(user.into()))];
        let is_zero = allowance.amount == 0;
        (is_zero != shuts_out).then(|| Region::new(tests, ("quota", is_zero), allowance.origin))
    });
    let everyone = shuts_out.then(|| Region::new(Vec::new(), "no quota", fallback.origin));
    exceptions.chain(everyone).collect()
}

/// The values on one side of a limit, such that 0 is on the right one.
fn one_side(lookup: &Lookup, limit: &Limit) -> Test {
    let least = u64::from(lookup.zero_is_unlimited(limit.property));
    let range = match limit.bound {
        Bound::AtMost(most) => least..=most,
        Bound::AtLeast(bound) => least..=bound.saturating_sub(1),
    };
    (Field::Property(limit.property), Pattern::Range(range))
}

const NAMELESS: [(Field, Value<'_>); 1] = [(Field::Name, Value::Text(""))];

/// The row's tests over the shape's dimensions, and whether they only come near. `None` if no
/// request of the shape matches.
fn tests_in<'a>(
    shape: &Shape,
    row: &'a Row<Effect>,
    skips_properties: bool,
) -> Option<(Cow<'a, [Test]>, bool)> {
    let flag_of = |field| match field {
        Field::Property(key) => lookup::prerequisite(key),
        _ => None,
    };
    let is_plain =
        |&(field, _): &Test| shape.dimension(field).is_some() && flag_of(field).is_none();
    if row.tests.iter().all(is_plain) {
        return Some((Cow::Borrowed(&row.tests), false));
    }
    let (mut tests, mut approximate) = (Vec::new(), false);
    for test @ (field, pattern) in &row.tests {
        match (*field, flag_of(*field)) {
            _ if is_plain(test) => tests.push(test.clone()),
            (Field::Name, _) if pattern.has_keyword() => approximate = true,
            (Field::Name, _) if pattern.matches(*field, &NAMELESS)? => {}
            (Field::Name, _) => return None,
            _ if skips_properties => {}
            (REWRITTEN_KEY, _) => {
                shape.dimension(ROUTING_KEY)?;
                tests.push((ROUTING_KEY, patterns::as_intended(pattern)));
                approximate = true;
            }
            (_, Some(flag)) => tests.push((Field::Property(flag), Pattern::Exact("true".into()))),
            _ => return None,
        }
    }
    Some((tests.into(), approximate))
}
