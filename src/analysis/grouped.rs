use std::hash::Hash;

use foldhash::{HashMap, HashSet};

/// Things with equal keys together, in the order of their first appearance: the first, and all.
pub(crate) fn grouped<T: Clone, K: Eq + Hash>(
    things: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<(T, Vec<T>)> {
    let mut positions: HashMap<K, usize> = HashMap::default();
    let mut groups: Vec<(T, Vec<T>)> = Vec::new();
    for thing in things {
        let position = *positions.entry(key(&thing)).or_insert(groups.len());
        match groups.get_mut(position) {
            Some((_, same)) => same.push(thing),
            None => groups.push((thing.clone(), vec![thing])),
        }
    }
    groups
}

/// Each thing once, in the order of their first appearance.
pub(crate) fn distinct<T: Clone + Eq + Hash>(things: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::default();
    let things = things.into_iter();
    things.filter(|thing| seen.insert(thing.clone())).collect()
}
