//! The records of one user or group, and the ways to be rid of them all.

use std::collections::BTreeSet;

use super::revoking::deletion;
use super::writing::{self, Command};
use super::{Place, caveats};
use crate::broker::Policy;
use crate::broker::change::{Holder, Holdings};
use crate::broker::fix::{Candidate, Edit, Manner, NoFix};
use crate::source::Span;
use crate::systems::channels::fix::{OwnMapping, own_mappings};
use crate::systems::mq::Mq;
use crate::systems::oam::{Change, Entity, EntityKind, Line, SecurityPolicy, Shelf, profile};
use crate::systems::objects::{Authorities, ObjectType};

/// One record to take away.
#[derive(Clone)]
struct Removal {
    clause: String,
    command: Command,
    /// The statements that made it, if they make nothing else.
    statements: Option<Vec<Span>>,
}

pub(super) fn holdings(mq: &Mq, policy: &Policy, holder: &Holder) -> Result<Holdings, NoFix> {
    let (accounts, name) = (&mq.oam.accounts, holder.name());
    let kind = match holder {
        Holder::User(_) => EntityKind::Principal,
        Holder::Group(_) => EntityKind::Group,
    };
    let entity = Entity::new(kind, accounts.canonical(kind, name));
    if accounts.is_privileged(&entity) {
        let why = format!("{entity} is privileged, and no record can take anything from it");
        return Err(NoFix(why));
    }
    if accounts.is_ambiguous(&entity) {
        let why = format!("the files have several accounts named `{name}`; give its long form");
        return Err(NoFix(why));
    }
    let mut holdings = Holdings::default();
    let mappings = match holder {
        Holder::User(_) => own_mappings(mq, name),
        Holder::Group(_) => Vec::new(),
    };
    let records = of_records(mq, &entity);
    // Without its record, a client may meet a wider one that lets it in. Then it is blocked instead.
    for blocks in [false, true].into_iter().take(mappings.len() + 1) {
        let mut removals = records.clone();
        removals.extend(mappings.iter().map(|it| of_mapping(it, blocks)));
        holdings.ways.extend(ways(mq, policy, removals)?);
    }
    if kind == EntityKind::Principal {
        holdings.remarks = caveats::shared_with_callers(mq, &|id| *id == entity.name);
        let has_records = !records.is_empty();
        holdings.remarks.extend(match accounts.security_policy {
            SecurityPolicy::Unstated if has_records => Some(caveats::primary_group(name, "takes this from")),
            SecurityPolicy::Group => Some(format!(
                "under SecurityPolicy=group a user has no records: what was granted to {name} is held by the primary group"
            )),
            _ => None,
        });
    }
    let mut shelves = ObjectType::ALL.into_iter().map(Shelf::objects);
    if shelves.any(|shelf| mq.oam.records.may_name(shelf, &entity)) {
        let doubt = format!("a command that the files give only in part may be for {entity}");
        holdings.doubt = Some(doubt);
    }
    let named = mq.oam.records.iter().map(|(.., record)| &record.entity);
    let named = named.filter(|it| it.kind == kind);
    let named = BTreeSet::from_iter(named.map(|it| it.name.as_str()));
    holdings.suggest(&entity.name, named.iter().copied());
    Ok(holdings)
}

/// From the least specific, so that none comes to light on the way. None, if no record grants anything.
fn of_records(mq: &Mq, entity: &Entity) -> Vec<Removal> {
    let all = || mq.oam.records.iter();
    let own = Vec::from_iter(all().filter(|(.., record)| record.entity == *entity));
    if own.iter().all(|(.., record)| record.possible().is_empty()) {
        return Vec::new();
    }
    let others = all().filter(|(.., record)| record.entity != *entity);
    let shared = BTreeSet::from_iter(others.flat_map(|(.., it)| &it.history).map(|it| it.span));
    let mut removals = Vec::new();
    for (object_type, profile, record) in own.into_iter().rev() {
        let (add, held) = (Authorities::NONE, record.possible());
        let (shelf, change) = match profile.name == profile::CLASS {
            // MQ keeps this record by itself.
            true if held.is_empty() => continue,
            true => (
                Shelf::of(object_type, held),
                Change::Set { add, remove: held },
            ),
            false => (Shelf::objects(object_type), Change::Remove),
        };
        let place = Place::on(shelf, &profile.name);
        let spans = Vec::from_iter(record.history.iter().map(|revision| revision.span));
        removals.push(Removal {
            clause: match held.is_empty() {
                true => format!("delete the empty record of {entity} on {place}"),
                false => format!("take {held} on {place} from {entity}"),
            },
            command: Command::Authority(Line {
                object_type,
                profile: profile.name.to_string(),
                entity: mq.oam.accounts.in_full(entity),
                change,
            }),
            statements: (!spans.iter().any(|span| shared.contains(span))).then_some(spans),
        });
    }
    removals
}

fn of_mapping(mapping: &OwnMapping, blocks: bool) -> Removal {
    let (record, statements) = match blocks {
        true => (mapping.block(), None),
        false => (mapping.removal(), mapping.origin.map(|span| vec![span])),
    };
    Removal {
        clause: record.summary,
        command: Command::Mqsc(record.mqsc),
        statements,
    }
}

/// By taking the lines out of the files, and by adding commands to them.
fn ways(mq: &Mq, policy: &Policy, removals: Vec<Removal>) -> Result<Vec<Candidate>, NoFix> {
    if removals.is_empty() {
        return Ok(Vec::new());
    }
    let statements: Option<Vec<_>> = removals.iter().map(|it| it.statements.clone()).collect();
    let deletions = statements.and_then(|all| {
        let each = BTreeSet::from_iter(all.concat()).into_iter();
        each.map(|span| deletion(policy, span))
            .collect::<Option<Vec<Edit>>>()
    });
    let (clauses, commands): (_, Vec<_>) = removals
        .into_iter()
        .map(|it| (it.clause, it.command))
        .unzip();
    let adding = writing::candidate(policy, mq, clauses, &commands, Manner::InLanguage)?;
    let deleting = deletions.map(|edits| Candidate {
        edits: Some(edits),
        ..adding.clone()
    });
    Ok(deleting.into_iter().chain([adding]).collect())
}
