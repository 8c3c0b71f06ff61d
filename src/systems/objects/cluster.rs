//! The clusters that an object is in.

use super::attribute::Attribute;
use super::attributes::Slots;
use crate::model::Name;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Membership {
    cluster: Attribute<Name>,
    namelist: Attribute<Name>,
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) enum Clusters<'a> {
    One(&'a str),
    /// Those in the namelist of this name.
    Listed(&'a str),
}

impl Membership {
    pub(super) fn slots<'a>(&'a mut self, slots: &mut Slots<'a>) {
        slots.keep("CLUSTER", &mut self.cluster);
        slots.keep("CLUSNL", &mut self.namelist);
    }

    /// With the attribute that says so.
    pub fn clusters(&self) -> Option<(Clusters<'_>, &Attribute<Name>)> {
        match (self.cluster.text(), self.namelist.text()) {
            ("", "") => None,
            ("", namelist) => Some((Clusters::Listed(namelist), &self.namelist)),
            (cluster, _) => Some((Clusters::One(cluster), &self.cluster)),
        }
    }
}
