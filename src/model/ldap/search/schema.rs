//! Where a system looks for users and groups, and by which attributes.

use crate::model::Name;
use crate::model::ldap::entry::Entry;
use crate::model::ldap::names::{first_part, is_under};

/// The attributes in which groups commonly list their members.
pub(super) const LISTS: [(&str, Link); 3] = [
    ("member", Link::Members),
    ("uniquemember", Link::Members),
    ("memberuid", Link::ShortNames),
];
pub(super) const MEMBER_OF: &str = "memberof";
/// Each class with the one that it extends. A search for that finds it too (RFC 4519, RFC 2798).
const SUPERCLASSES: [(&str, &str); 3] = [
    ("inetorgperson", "organizationalperson"),
    ("user", "organizationalperson"),
    ("organizationalperson", "person"),
];

#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) enum Schema {
    /// The system does not ask the directory itself, so the common attributes are taken.
    Usual,
    Given(Box<Search>),
    /// The files do not settle it.
    Open,
}

/// All names in it are in normal form.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) struct Search {
    pub users: Branch,
    pub groups: Branch,
    pub link: Link,
    /// The attribute that holds the link.
    pub attribute: Name,
    /// The groups of a group count too.
    pub nests: bool,
}

/// The entries that are users, or those that are groups.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) struct Branch {
    pub base: Name,
    pub class: Name,
    /// The attribute with the plain name. If it is empty, that is the start of the distinguished one.
    pub named_by: Name,
    /// Another by which a plain name is looked up, or empty.
    pub also_by: Name,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Link {
    /// A group lists the distinguished names of its members.
    Members,
    /// A group lists their plain names.
    ShortNames,
    /// A user lists the distinguished names of groups.
    GroupsOfUser,
}

impl Branch {
    pub(super) fn holds(&self, dn: &str) -> bool {
        is_under(dn, &self.base)
    }

    /// `None` if the export does not give the entry's classes.
    pub(super) fn has_class(&self, entry: &Entry) -> Option<bool> {
        let above = |class: &&str| {
            let mut known = SUPERCLASSES.iter();
            known.find_map(|(own, above)| own.eq_ignore_ascii_case(class).then_some(*above))
        };
        let mut classes = entry.all("objectclass").peekable();
        classes.peek()?;
        let mut all = classes.flat_map(|it| std::iter::successors(Some(it.as_str()), above));
        Some(self.class == "top" || all.any(|class| self.class.eq_ignore_ascii_case(class)))
    }
}

impl Search {
    /// Whether a name that has no entry could be a group's.
    pub(super) fn may_name_group(&self, dn: &str) -> bool {
        let attribute = first_part(dn).split('=').next().unwrap_or_default();
        let is_of_user = self.users.holds(dn)
            && (self.users.base.len() > self.groups.base.len() || attribute == "uid");
        self.groups.holds(dn) && !is_of_user
    }
}
