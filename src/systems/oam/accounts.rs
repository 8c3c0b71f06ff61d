//! Users and groups: who is in which, and who is privileged.

mod names;

use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::directory::{self, Directory};
pub(crate) use super::entity::{Entity, EntityKind};
use super::settings::{self, SecurityPolicy};
use super::unsettled::Unsettled;
use crate::model::ldap::Schema;
use crate::model::{
    Doubt, Field, Group, Members, Name, Narrator, Pattern, Run, Settings, Tell, Test,
};
use crate::systems::objects::Objects;
use crate::systems::objects::queue_manager::{AuthInfo, GroupSource};

/// On Unix every user is in this group.
pub(crate) const NOBODY: &str = "nobody";
const MQM: &str = "mqm";
/// MQ's own account on Windows. A second installation adds a number.
const SERVICE_ACCOUNT: &str = "musr_mqadmin";

/// A user, with every entity whose records count for that user.
#[derive(Clone, Debug)]
pub(crate) struct Asker {
    /// Empty for "a member of these groups".
    pub user: Name,
    pub entities: SmallVec<[Entity; 6]>,
    /// Somebody has said which groups the user is in.
    pub groups_known: bool,
    /// The user's groups are known, but for those whose members the LDIF gives only in part.
    is_listed: bool,
    pub(super) directory: Option<Arc<Directory>>,
}

impl Asker {
    /// The asker's own entity of which `other` may be another name.
    pub(super) fn may_be(&self, other: &Entity) -> Option<&Entity> {
        let directory = self.directory.as_ref()?;
        let mut own = self.entities.iter().filter(|own| own.name != NOBODY);
        own.find(|own| directory.may_be_one(own, other))
            .filter(|_| !self.entities.contains(other))
    }
}

/// This id is taken to be MQ's own, although nothing says that the platform is Windows.
struct ServiceAccount<'a>(&'a Name);

impl Tell for ServiceAccount<'_> {
    fn tell(self, to: &mut Narrator<'_>) {
        to.assume(|_| {
            format!(
                "{} is MQ's own account on Windows (else `--set mq.platform=unix`)",
                self.0
            )
        });
    }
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
    /// Nothing says that it is Unix.
    may_be_windows: bool,
    /// A user need not exist in the operating system.
    has_external_users: bool,
    ldap: Ldap,
    directory: Option<Arc<Directory>>,
    /// They hold every authority, whatever the records say.
    pub privileged: Vec<Entity>,
    no_groups: bool,
    /// Those of `--members`, with its LDIF searched as this queue manager would.
    pub given: Members,
    /// How the files first spell each account of the LDIF.
    spellings: HashMap<Entity, Name>,
    /// `given`, by canonical names.
    members: Members,
    /// `members`, and the primary groups that `--set` gives, which do not make a user's groups known.
    with_primary: Members,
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
        let (platform, (ldap, in_force)) = (settings::is_windows(settings), ldap(objects));
        let windows = platform == Some(true);
        let given = settings.members.under(match ldap {
            Ldap::No => Schema::Usual,
            Ldap::Yes => directory::schema(&in_force),
            Ldap::If(_) => Schema::Open,
        });
        let named = Vec::from_iter(
            (windows || ldap == Ldap::Yes || given.findings().has_accounts())
                .then_some(named)
                .into_iter()
                .flatten(),
        );
        let directory =
            (ldap == Ldap::Yes).then(|| Directory::new(&in_force, named.iter(), given.clone()));
        let mut accounts = Self {
            windows,
            security_policy: SecurityPolicy::of(settings),
            privileged: privileged(windows, &ldap),
            may_be_windows: platform != Some(false),
            has_external_users: settings::has_external_users(settings),
            ldap,
            directory: directory.map(Arc::new),
            no_groups: settings.no_groups,
            given: given.clone(),
            spellings: HashMap::default(),
            members: Members::default(),
            with_primary: Members::default(),
            qualifiers: HashMap::default(),
        };
        if accounts.folds() {
            // Windows and LDAP always keep records for single users.
            accounts.security_policy = SecurityPolicy::User;
        }
        named.iter().for_each(|entity| accounts.learn(entity));
        let user = |name: &str| accounts.canonical(EntityKind::Principal, name);
        let group = |name: &str| accounts.canonical(EntityKind::Group, name);
        let has_primary = settings
            .with_prefix(settings::PRIMARY_GROUP.key)
            .next()
            .is_some();
        // The queue managers of an estate share one table, where its names are canonical already.
        let shared = match (
            given.is_searched() || given.findings().has_accounts(),
            accounts.folds(),
        ) {
            (false, false) => Some(&given),
            (false, true) => given.in_lower_case(),
            (true, folds) => {
                let is_canonical = given.is_all_searched() && folds == accounts.uses_ldap();
                (is_canonical && !has_primary).then_some(&given)
            }
        };
        let members = shared
            .cloned()
            .unwrap_or_else(|| given.renamed(user, group));
        let mut with_primary = members.clone();
        for (id, name) in settings.with_prefix(settings::PRIMARY_GROUP.key) {
            with_primary.add_primary(user(id), group(name));
        }
        Self {
            members,
            with_primary,
            ..accounts
        }
    }

    /// Names are blind to case, and have a short and a long form.
    pub fn folds(&self) -> bool {
        self.windows || self.uses_ldap()
    }

    fn uses_ldap(&self) -> bool {
        self.ldap == Ldap::Yes
    }

    pub(super) fn primary_group(&self, user: &str) -> Option<&Name> {
        self.with_primary.primary_group(user)
    }

    /// The users who are known to be in `group`.
    pub fn members_of(&self, group: &str) -> impl Iterator<Item = &Name> {
        let listed = self.with_primary.group(group);
        listed.into_iter().flat_map(|group| &group.members)
    }

    /// `groups` add to those that `--members` gives. `None` if the request states none.
    pub fn asker(&self, user: &str, groups: Option<&[Name]>) -> Asker {
        let user = self.canonical(EntityKind::Principal, user);
        let listed = self.members.groups_of(&user);
        let is_nobody = groups.is_none() && listed.is_none() && is_no_account(&user);
        let is_in_nobody = !self.windows && (!is_nobody || self.has_external_users);
        let mut entities = SmallVec::<[Entity; 6]>::new();
        if !user.is_empty() {
            entities.push(Entity::new(EntityKind::Principal, user.clone()));
        }
        let stated = groups.into_iter().flatten();
        let names = stated
            .map(|group| self.canonical(EntityKind::Group, group))
            .chain(listed.into_iter().flatten().cloned())
            .chain(self.primary_group(&user).cloned())
            .chain(is_in_nobody.then(|| Name::const_new(NOBODY)));
        entities.extend(names.map(|name| Entity::new(EntityKind::Group, name)));
        entities.push(Entity::new(EntityKind::Everyone, ""));
        entities.sort_unstable();
        entities.dedup();
        let found = self.given.findings();
        let is_partial = found.is_partial || found.partial_users.contains(&user);
        let is_listed = (listed.is_some() || self.no_groups) && !is_partial;
        Asker {
            groups_known: groups.is_some()
                || (is_listed && found.partial_groups.is_empty())
                || user.is_empty()
                || is_nobody,
            is_listed,
            directory: self.directory.clone(),
            user,
            entities,
        }
    }

    /// Whether this entity holds every authority, whatever the records say.
    pub fn is_privileged(&self, entity: &Entity) -> bool {
        self.privileged.contains(entity) || (self.may_be_windows && is_service_account(entity))
    }

    /// The entity that makes the asker privileged, if an open question of LDAP is left aside.
    pub fn privileged_entity<'a>(&self, asker: &'a Asker) -> Option<&'a Entity> {
        let mut entities = asker.entities.iter();
        entities.find(|entity| self.is_privileged(entity))
    }

    /// Whether the asker needs no record, however an open question of LDAP is answered.
    pub fn is_surely_privileged(&self, asker: &Asker) -> bool {
        let is_sure = |it: &&Entity| it.kind != EntityKind::Group || !self.privilege_is_open();
        let mut entities = asker.entities.iter().filter(is_sure);
        entities.any(|entity| self.is_privileged(entity))
    }

    /// The entity that makes the asker privileged in this run.
    pub fn privilege<'a>(&self, asker: &'a Asker, run: &mut Run<'_>) -> Option<&'a Entity> {
        if self.uses_ldap() && asker.entities.iter().any(|entity| entity.name == MQM) {
            run.tell(MqmUnderLdap);
        }
        let entity = self.privileged_entity(asker)?;
        if !self.windows && is_service_account(entity) {
            run.tell(ServiceAccount(&entity.name));
        }
        match &self.ldap {
            Ldap::If(doubt) if entity.kind == EntityKind::Group && run.suppose(doubt) => None,
            _ => Some(entity),
        }
    }

    /// Whether the asker is not known to be in `group`, and might be.
    pub(super) fn may_join(&self, asker: &Asker, group: &Entity) -> bool {
        !asker.groups_known
            && group.kind == EntityKind::Group
            && (!asker.is_listed || self.is_partial(group))
            && !self.is_privileged(group)
            && !asker.entities.contains(group)
    }

    /// Whether the records of an entity that the asker is not known to have might count for the asker.
    pub fn may_count_for(&self, asker: &Asker, entity: &Entity) -> bool {
        self.may_join(asker, entity) || asker.may_be(entity).is_some()
    }

    fn is_partial(&self, group: &Entity) -> bool {
        let mut partial = self.given.findings().partial_groups.iter();
        partial.any(|name| self.canonical(EntityKind::Group, name) == group.name)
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
                let listed = self.with_primary.group(&entity.name).cloned();
                Pattern::Member(listed.unwrap_or_else(|| unlisted().into()))
            }
        };
        Some((Field::User, pattern))
    }
}

/// Such as `*NOACCESS`, which shuts a channel: no system takes these characters in a user's name.
fn is_no_account(user: &str) -> bool {
    user.contains(['*', '?', ':', ',', '<', '>', '|', '"', '[', ']', ';']) && !user.contains('=')
}

/// With or without its domain.
fn is_service_account(Entity { kind, name }: &Entity) -> bool {
    if *kind != EntityKind::Principal || name.len() < SERVICE_ACCOUNT.len() {
        return false;
    }
    let name = name.rsplit('\\').next().unwrap_or(name);
    let Some((start, rest)) = name.split_at_checked(SERVICE_ACCOUNT.len()) else {
        return false;
    };
    let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    start.eq_ignore_ascii_case(SERVICE_ACCOUNT) && (rest.is_empty() || rest.starts_with('@'))
}

fn privileged(windows: bool, ldap: &Ldap) -> Vec<Entity> {
    use EntityKind::{Group, Principal};
    let mut all = vec![Entity::new(Group, MQM), Entity::new(Principal, MQM)];
    if windows {
        all.insert(1, Entity::new(Group, "administrators"));
        all.extend(["system", SERVICE_ACCOUNT].map(|name| Entity::new(Principal, name)));
    }
    all.retain(|entity| entity.kind == Principal || *ldap != Ldap::Yes);
    all
}

/// With the definitions that may be in force.
fn ldap(objects: &Objects) -> (Ldap, Vec<&AuthInfo>) {
    let authinfos = objects.authinfos.all();
    // Whether each definition that may be in force takes groups from LDAP.
    let (mut answers, mut in_force) = (Vec::new(), Vec::new());
    for qmgr in objects.queue_managers.possible("") {
        let chosen = qmgr.connection_authentication.known();
        let named = authinfos
            .iter()
            .filter(|(name, _)| chosen.is_none_or(|chosen| chosen == *name));
        let before = answers.len();
        for state in named.flat_map(|(_, object)| object.possible()) {
            in_force.extend(state.as_deref());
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
    let ldap = match (answers.contains(&true), answers.contains(&false)) {
        (false, _) => Ldap::No,
        (true, false) => Ldap::Yes,
        (true, true) => Ldap::If(Doubt::new(Unsettled::Ldap, None)),
    };
    (ldap, in_force)
}
