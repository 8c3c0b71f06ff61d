//! Users and groups: how they are named, and who is privileged.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::settings::{self, SecurityPolicy};
use super::unsettled::Unsettled;
use crate::model::{Doubt, Field, Group, Members, Name, Pattern, Request, Run, Settings, Test};
use crate::systems::objects::queue_manager::GroupSource;
use crate::systems::objects::{Authorities, ObjectType, Objects};

/// On Unix every user is in this group.
pub(crate) const NOBODY: &str = "nobody";
const MQM: &str = "mqm";

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) enum EntityKind {
    Principal,
    Group,
    /// What a `setmqaut` line without `-g` or `-p` is taken to mean.
    Everyone,
}

/// The holder of an authority record.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) struct Entity {
    pub kind: EntityKind,
    pub name: Name,
}

impl Entity {
    pub fn new(kind: EntityKind, name: impl Into<Name>) -> Self {
        let name = name.into();
        Self { kind, name }
    }

    /// A request by this user, or by a member of this group and of no other.
    pub fn asking(&self, authority: Authorities, object_type: ObjectType, name: &str) -> Request {
        let request = |user| Request::new(user, authority.word(), object_type.word(), name);
        match self.kind {
            EntityKind::Principal => request(&self.name),
            EntityKind::Group => request("").groups(&[&self.name]),
            EntityKind::Everyone => request("someone"),
        }
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            EntityKind::Principal => write!(f, "user {}", self.name),
            EntityKind::Group => write!(f, "group {}", self.name),
            EntityKind::Everyone => f.write_str("everyone"),
        }
    }
}

/// A user, with every entity whose records count for that user.
#[derive(Clone, Debug)]
pub(crate) struct Asker {
    /// Empty for "a member of these groups".
    pub user: Name,
    pub entities: SmallVec<[Entity; 6]>,
    /// Somebody has said which groups the user is in.
    pub groups_known: bool,
}

/// The asker is or is in `mqm`, and authorization goes through LDAP.
pub(super) struct MqmUnderLdap;

/// Whether authorization goes through LDAP, where no group is privileged.
#[derive(Debug, PartialEq)]
enum Ldap {
    No,
    Yes,
    If(Doubt),
}

#[derive(Debug)]
pub(crate) struct Accounts {
    pub windows: bool,
    pub security_policy: SecurityPolicy,
    ldap: Ldap,
    /// They hold every authority, whatever the records say.
    pub(super) privileged: Vec<Entity>,
    no_groups: bool,
    members: Members,
    primary_groups: HashMap<Name, Name>,
    groups: BTreeMap<Name, Arc<Group>>,
    /// The one domain, or rest of a distinguished name, that the files give a short name.
    /// `None` if they give it several.
    qualifiers: HashMap<Entity, Option<Name>>,
}

impl Accounts {
    /// `named` are the entities that the files name, as they spell them.
    pub(super) fn new(
        settings: &Settings,
        objects: &Objects,
        named: impl Iterator<Item = Entity>,
    ) -> Self {
        let (windows, ldap) = (settings::is_windows(settings) == Some(true), ldap(objects));
        let mut accounts = Self {
            windows,
            security_policy: SecurityPolicy::of(settings),
            privileged: privileged(windows, &ldap),
            ldap,
            no_groups: settings.no_groups,
            members: Members::default(),
            primary_groups: HashMap::default(),
            groups: BTreeMap::new(),
            qualifiers: HashMap::default(),
        };
        if accounts.folds() {
            // Windows and LDAP always keep records for single users.
            accounts.security_policy = SecurityPolicy::User;
            named.for_each(|entity| accounts.learn_qualifier(&entity));
        }
        let user = |name: &str| accounts.canonical(EntityKind::Principal, name);
        let group = |name: &str| accounts.canonical(EntityKind::Group, name);
        let mut members = Members::default();
        for (name, groups) in settings.members.iter() {
            members.add(user(name), groups.iter().map(|name| group(name)));
        }
        let primary = settings.with_prefix(settings::PRIMARY_GROUP.key);
        let primary_groups: HashMap<_, _> =
            primary.map(|(id, name)| (user(id), group(name))).collect();
        let mut listed = members.clone();
        for (user, group) in &primary_groups {
            listed.add(user.clone(), [group.clone()]);
        }
        let groups = listed.by_group().into_iter();
        Self {
            groups: groups.map(|(name, group)| (name, group.into())).collect(),
            members,
            primary_groups,
            ..accounts
        }
    }

    fn learn_qualifier(&mut self, entity: &Entity) {
        if let (short, Some(qualifier)) = self.split(&entity.name) {
            let known = self.qualifiers.entry(Entity::new(entity.kind, short));
            let known = known.or_insert(Some(qualifier.clone()));
            known.take_if(|known| *known != qualifier);
        }
    }

    /// Names are blind to case, and have a short and a long form.
    pub fn folds(&self) -> bool {
        self.windows || self.uses_ldap()
    }

    fn uses_ldap(&self) -> bool {
        self.ldap == Ldap::Yes
    }

    /// `alice@HOST`, `HOST\alice` and `cn=alice,o=firm` to `alice` and the rest, in lower case.
    fn split(&self, name: &str) -> (Name, Option<Name>) {
        let name = name.to_lowercase();
        let parts = if self.uses_ldap() && name.contains('=') {
            let (first, rest) = name.split_once(',').unwrap_or((&name, ""));
            first.split_once('=').map(|(_, short)| (short.trim(), rest))
        } else if self.windows && !name.contains("@@") {
            let prefixed = name.split_once('\\').map(|(domain, short)| (short, domain));
            prefixed.or(name.rsplit_once('@'))
        } else {
            None
        };
        match parts {
            Some((short, rest)) => (short.into(), Some(rest.replace(", ", ",").into())),
            None => (name.as_str().into(), None),
        }
    }

    /// The one spelling that records and requests are compared in: the short one, unless the
    /// files give that to another account.
    pub fn canonical(&self, kind: EntityKind, name: &str) -> Name {
        if !self.folds() {
            return name.into();
        }
        let (short, qualifier) = self.split(name);
        let known = self.qualifiers.get(&Entity::new(kind, short.clone()));
        let (Some(given), Some(known)) = (qualifier, known) else {
            return short;
        };
        match name.contains('=') {
            _ if known.as_ref() == Some(&given) => short,
            true => name.to_lowercase().replace(", ", ",").into(),
            false => format!("{short}@{given}").into(),
        }
    }

    /// Whether the files give this short name to several accounts.
    pub fn is_ambiguous(&self, entity: &Entity) -> bool {
        self.qualifiers.get(entity) == Some(&None)
    }

    /// Whether a record names this entity in its long form.
    pub(super) fn is_shortened(&self, entity: &Entity) -> bool {
        self.qualifiers.contains_key(entity)
    }

    /// The entity as a command must name it: on Windows, with the domain that the files give it.
    pub fn in_full(&self, entity: &Entity) -> Entity {
        match self.qualifiers.get(entity) {
            Some(Some(domain)) if !self.uses_ldap() => {
                Entity::new(entity.kind, format!("{}@{domain}", entity.name))
            }
            _ => entity.clone(),
        }
    }

    pub(super) fn primary_group(&self, user: &str) -> Option<&Name> {
        self.primary_groups.get(user)
    }

    /// The users who are known to be in `group`.
    pub fn members_of(&self, group: &str) -> impl Iterator<Item = &Name> {
        let listed = self.groups.get(group);
        listed.into_iter().flat_map(|group| &group.members)
    }

    /// `groups` add to those that `--members` gives. `None` if the request states none.
    pub fn asker(&self, user: &str, groups: Option<&[Name]>) -> Asker {
        let user = self.canonical(EntityKind::Principal, user);
        let listed = self.members.groups_of(&user);
        let mut entities = SmallVec::<[Entity; 6]>::new();
        if !user.is_empty() {
            entities.push(Entity::new(EntityKind::Principal, user.clone()));
        }
        let stated = groups.into_iter().flatten();
        let names = stated
            .map(|group| self.canonical(EntityKind::Group, group))
            .chain(listed.into_iter().flatten().cloned())
            .chain(self.primary_group(&user).cloned())
            .chain((!self.windows).then(|| Name::const_new(NOBODY)));
        entities.extend(names.map(|name| Entity::new(EntityKind::Group, name)));
        entities.push(Entity::new(EntityKind::Everyone, ""));
        entities.sort_unstable();
        entities.dedup();
        Asker {
            groups_known: groups.is_some() || listed.is_some() || self.no_groups || user.is_empty(),
            user,
            entities,
        }
    }

    /// Whether this entity holds every authority, whatever the records say.
    pub fn is_privileged(&self, entity: &Entity) -> bool {
        self.privileged.contains(entity)
    }

    /// The entity that makes the asker privileged, if an open question of LDAP is left aside.
    pub fn privileged_entity<'a>(&self, asker: &'a Asker) -> Option<&'a Entity> {
        let mut entities = asker.entities.iter();
        entities.find(|entity| self.is_privileged(entity))
    }

    /// The entity that makes the asker privileged in this run.
    pub fn privilege<'a>(&self, asker: &'a Asker, run: &mut Run<'_>) -> Option<&'a Entity> {
        if self.uses_ldap() && asker.entities.iter().any(|entity| entity.name == MQM) {
            run.tell(MqmUnderLdap);
        }
        let entity = self.privileged_entity(asker)?;
        match &self.ldap {
            Ldap::If(doubt) if entity.kind == EntityKind::Group && run.suppose(doubt) => None,
            _ => Some(entity),
        }
    }

    /// Whether the asker is not known to be in `group`, and might be.
    pub(super) fn may_join(&self, asker: &Asker, group: &Entity) -> bool {
        !asker.groups_known
            && group.kind == EntityKind::Group
            && !self.is_privileged(group)
            && !asker.entities.contains(group)
    }

    /// Whether it is open if groups can be privileged at all.
    pub(super) fn privilege_is_open(&self) -> bool {
        matches!(self.ldap, Ldap::If(_))
    }

    /// Whether the records of `entity` count for every user.
    pub fn is_public(&self, entity: &Entity) -> bool {
        entity.kind == EntityKind::Everyone
            || (!self.windows && entity.kind == EntityKind::Group && entity.name == NOBODY)
    }

    /// What a request passes if the records of `entity` count for it. `None` if all do.
    pub(super) fn test(&self, entity: &Entity) -> Option<Test> {
        let unlisted = || Group {
            name: entity.name.clone(),
            ..Group::default()
        };
        let pattern = match entity.kind {
            _ if self.is_public(entity) => return None,
            EntityKind::Principal => Pattern::Exact(entity.name.clone()),
            _ => {
                let listed = self.groups.get(&entity.name).cloned();
                Pattern::Member(listed.unwrap_or_else(|| unlisted().into()))
            }
        };
        Some((Field::User, pattern))
    }
}

fn privileged(windows: bool, ldap: &Ldap) -> Vec<Entity> {
    use EntityKind::{Group, Principal};
    let mut all = vec![Entity::new(Group, MQM), Entity::new(Principal, MQM)];
    if windows {
        all.insert(1, Entity::new(Group, "administrators"));
        all.extend(["system", "musr_mqadmin"].map(|name| Entity::new(Principal, name)));
    }
    all.retain(|entity| entity.kind == Principal || *ldap != Ldap::Yes);
    all
}

fn ldap(objects: &Objects) -> Ldap {
    let authinfos = objects.authinfos.all();
    // Whether each definition that may be in force takes groups from LDAP.
    let mut answers = Vec::new();
    for qmgr in objects.queue_managers.possible("") {
        let chosen = qmgr.connection_authentication.known();
        let named = authinfos
            .iter()
            .filter(|(name, _)| chosen.is_none_or(|chosen| chosen == *name));
        let before = answers.len();
        for state in named.flat_map(|(_, object)| object.possible()) {
            match state.as_ref().map(|authinfo| authinfo.group_source.known()) {
                None | Some(Some(GroupSource::Os)) => answers.push(false),
                Some(Some(_)) => answers.push(true),
                Some(None) => answers.extend([true, false]),
            }
        }
        if answers.len() == before {
            answers.push(false);
        }
    }
    match (answers.contains(&true), answers.contains(&false)) {
        (false, _) => Ldap::No,
        (true, false) => Ldap::Yes,
        (true, true) => Ldap::If(Doubt::new(Unsettled::Ldap, None)),
    }
}
