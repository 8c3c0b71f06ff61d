//! The regions of a shape, by whom they name.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use crate::model::{Domain, Field, Name, Pattern, Region, Request, Shape, Test, patterns_on};

#[derive(Default)]
pub(super) struct Roll<'a> {
    /// Those that name nobody, though they may have a mask. Where groups are closed, all of them.
    pub general: Vec<&'a Region<'a>>,
    pub groups: BTreeMap<&'a Name, Vec<&'a Region<'a>>>,
    /// Whoever a region names, or a group lists.
    pub users: BTreeMap<&'a str, User<'a>>,
    /// The tests of `general` on who asks.
    masks: HashSet<&'a Test>,
}

#[derive(Default)]
pub(super) struct User<'a> {
    pub regions: Vec<&'a Region<'a>>,
    pub groups: BTreeSet<&'a Name>,
}

impl<'a> Roll<'a> {
    pub fn of(shape: &Shape, regions: impl Iterator<Item = &'a Region<'a>>) -> Self {
        let mut roll = Self::default();
        let is_named =
            |pattern: &&Pattern| shape.open_groups && !matches!(pattern, Pattern::Glob(_));
        for region in regions {
            let named = || patterns_on(Field::User, &*region.tests).filter(is_named);
            let is_group = |pattern: &&Pattern| matches!(pattern, Pattern::Member(_));
            match named().min_by_key(is_group) {
                Some(Pattern::Member(group)) => {
                    let of_group = roll.groups.entry(&group.name).or_default();
                    if of_group.is_empty() {
                        for member in &group.members {
                            let user = roll.users.entry(member).or_default();
                            user.groups.insert(&group.name);
                        }
                    }
                    of_group.push(region);
                }
                Some(users) => (users.listed())
                    .for_each(|user| roll.users.entry(user).or_default().regions.push(region)),
                None => {
                    let is_mask = |(field, mask): &&Test| field.is_subject() && !mask.is_anything();
                    roll.masks.extend(region.tests.iter().filter(is_mask));
                    roll.general.push(region);
                }
            }
        }
        roll
    }

    pub fn fits_a_mask(&self, user: &str) -> bool {
        let asker = Request::new(user, "", "", "");
        let fits = |(field, mask): &&Test| mask.matches(*field, &asker) == Some(true);
        self.masks.iter().any(|mask| fits(&mask))
    }

    /// An id that no rule names, and if there is such a one, that no mask fits.
    pub fn stranger(&self, shape: &Shape) -> Name {
        let example = match shape.dimension(Field::User).map(|it| it.domain) {
            Some(Domain::Text { example, .. }) => example,
            _ => "",
        };
        let numbered = || (0..=self.users.len().max(10)).map(|number| format!("{number}9").into());
        let all = || [Name::from(example)].into_iter().chain(numbered());
        let unnamed = || all().filter(|id| !self.users.contains_key(id.as_str()));
        let unmasked = unnamed().take(10).find(|id| !self.fits_a_mask(id));
        unmasked.or_else(|| unnamed().next()).unwrap_or_default()
    }
}
