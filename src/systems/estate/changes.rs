//! The routes that open and close between two versions of an estate.

use std::collections::BTreeSet;

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::goal::{Aim, Goal, Target};
use super::holders::{guess, holder};
use super::search::{Manner, Search};
use super::site::Site;
use super::subjects::{Canvass, Found, Named, reached_by};
use super::topology::Topology;
use crate::broker::estate::{Holder, RouteChanges, Standing};
use crate::model::{Decision, Name};
use crate::systems::oam::profile;

#[derive(Clone, Copy)]
enum Side {
    Old,
    New,
}

/// One version, with the searches that are made in it.
struct Version<'v> {
    side: Side,
    topology: &'v Topology<'v>,
    named: Named,
    administration: Search,
    every_queue: Search,
    /// A route that changes must touch a queue manager that does.
    changed_queues: Search,
}

impl<'v> Version<'v> {
    fn new(side: Side, topology: &'v Topology<'v>, changed: &BTreeSet<&str>) -> Self {
        let search = |at, aim, manner| Search::new(topology, Goal { at, aim }, manner);
        let queues = || Aim::Queues(profile::pattern("**"));
        let sites = changed.iter().filter_map(|name| topology.named(name));
        Self {
            side,
            topology,
            named: Named::new(topology),
            administration: search(None, Aim::Administration, Manner::Permitted),
            every_queue: search(None, queues(), Manner::Ordinary),
            changed_queues: search(
                Some(sites.map(|site| site.at).collect()),
                queues(),
                Manner::Ordinary,
            ),
        }
    }

    /// The queue managers that are not read, or only in part.
    fn unseen(&self) -> BTreeSet<&str> {
        let in_part = self
            .topology
            .sites()
            .filter(|it| it.blind_spot().is_some() || it.may_hide_channels());
        let opaque = self.topology.opaque.iter().map(Name::as_str);
        in_part.map(|site| site.name).chain(opaque).collect()
    }

    fn canvass<'c>(&'c self, search: &'c Search, site: &'c Site<'c>) -> Canvass<'c> {
        Canvass {
            topology: self.topology,
            search,
            site,
            named: &self.named,
            permitted: &[],
        }
    }

    /// The routes to queues elsewhere that may have changed, of those who are not privileged anyway.
    fn senders(&self, site: &Site<'_>, has_changed: bool) -> Vec<Found> {
        let search = if has_changed {
            &self.every_queue
        } else {
            &self.changed_queues
        };
        let mut all = self.canvass(search, site).unprivileged();
        let passes_through = |it: &Target| self.topology.is_transmission_queue(it.at, &it.name);
        for found in &mut all {
            if !has_changed && found.reached.keys().any(passes_through) {
                found.reached = reached_by(self.topology, &self.every_queue, site, &found.asker);
            }
            found
                .reached
                .retain(|target, _| target.at != site.at && !passes_through(target));
        }
        all
    }

    /// The routes from `site` that the same asker has not, or not as surely, in the other version.
    fn beyond(&self, other: &Self, site: &Site<'_>, has_changed: bool) -> Vec<Holder> {
        let administrators = self.canvass(&self.administration, site).all();
        let senders = self.senders(site, has_changed);
        // What the other version does not show may hold any route.
        let is_blinder = !other.unseen().is_subset(&self.unseen());
        let (there, mut holders) = (other.topology.named(site.name), Vec::new());
        for (all, is_administration) in [(&administrators, true), (&senders, false)] {
            for found in all.iter().filter(|found| !found.reached.is_empty()) {
                let is_near = |target: &Target| self.changed_queues.goal().covers(target.at);
                let search = match found.reached.keys().all(is_near) {
                    _ if is_administration => &other.administration,
                    true => &other.changed_queues,
                    false => &other.every_queue,
                };
                let before =
                    there.map(|there| reached_by(other.topology, search, there, &found.asker));
                for (target, route) in &found.reached {
                    let at = self
                        .topology
                        .site(target.at)
                        .and_then(|it| other.topology.named(it.name));
                    let same = at.map(|it| Target {
                        at: it.at,
                        ..target.clone()
                    });
                    let old = same.and_then(|same| Some(before.as_ref()?.get(&same)?.0));
                    if route.0 < old.unwrap_or(Standing::Refused) && guess(&route.1).is_none() {
                        let mut holder = holder(self.topology, site, found, target);
                        // A route that is only no longer sure may well be there still.
                        let may_remain = matches!((self.side, old), (Side::Old, Some(_)));
                        if let Some(holder) = holder.as_mut().filter(|_| may_remain || is_blinder) {
                            holder.decision = Decision::Unknown;
                        }
                        holders.extend(holder);
                    }
                }
            }
        }
        // Whoever is privileged on a queue manager that comes or goes is no route.
        holders.retain(|it| there.is_some() || !it.is_privileged);
        holders
    }
}

/// `changed` names the queue managers whose files or settings differ, or that only one version has.
pub(super) fn between(old: &Topology<'_>, new: &Topology<'_>, changed: &[Name]) -> RouteChanges {
    if changed.is_empty() {
        return RouteChanges::default();
    }
    let changed = BTreeSet::from_iter(changed.iter().map(Name::as_str));
    let (old, new) = (
        Version::new(Side::Old, old, &changed),
        Version::new(Side::New, new, &changed),
    );
    let beyond = |ours: &Version<'_>, theirs: &Version<'_>| {
        // Nothing can be said of a route from or to a queue manager that one side cannot read.
        let is_read = |name: &str| theirs.topology.opaque.iter().all(|it| it != name);
        let sites = Vec::from_iter(ours.topology.sites().filter(|site| is_read(site.name)));
        let each = sites
            .par_iter()
            .flat_map_iter(|site| ours.beyond(theirs, site, changed.contains(site.name)));
        each.filter(|it| it.request.qmgr.as_deref().is_none_or(is_read))
            .collect()
    };
    RouteChanges {
        opened: beyond(&new, &old),
        closed: beyond(&old, &new),
    }
}
