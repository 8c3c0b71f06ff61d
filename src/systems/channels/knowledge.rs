//! What the files leave out about channels: those that a listing does not reach, and unread text.

use foldhash::HashSet;

use super::gate::{Stop, either_way};
use super::name_pattern;
use super::unsettled::Unsettled;
use crate::model::{Claim, Field, Name, Pattern, Region, Row, Run, Table, Value};
use crate::source::Span;
use crate::syntax::mq::listing::{Listed, Listings, Names};

/// As it is gathered.
#[derive(Debug, Default)]
pub(crate) struct Provenance {
    pub listings: Listings,
    /// A script defines a channel, and so is taken to define them all.
    pub has_script: bool,
    /// The commands that bring in a channel without all of its attributes.
    pub partial: HashSet<Span>,
    /// Text that was not read, with the profile of the channels that it may bear on.
    pub unread: Vec<(Name, Name, Span)>,
}

/// That a command counts, although a complete listing below it lacks its record.
#[derive(Debug, Hash)]
pub(crate) struct OutlastsListing;

impl Claim for OutlastsListing {
    fn whether(&self) -> String {
        "a command counts whose record the listing below it lacks".to_owned()
    }

    fn remedy(&self) -> String {
        "remove it if it was undone, or move it below the listing if it is yet to run".to_owned()
    }
}

#[derive(Debug)]
pub(super) struct Knowledge {
    /// Set if the channels are known only from dumps and displays, of which none lists them all.
    in_part: Option<Listings>,
    partial: HashSet<Span>,
    unread: Table<Name>,
}

impl Knowledge {
    /// `denies_undefined` if a channel that no file defines is refused only because others are defined.
    pub fn new(provenance: Provenance, denies_undefined: bool) -> Self {
        let Provenance {
            listings,
            has_script,
            partial,
            unread,
        } = provenance;
        let is_whole = has_script || listings.has_every(Listed::Channel);
        let row = |(profile, text, span): (Name, _, _)| {
            let tests = vec![(Field::Name, name_pattern::compile(&profile))];
            Row::new(tests, text, Some(span))
        };
        Self {
            in_part: (denies_undefined && !is_whole).then_some(listings),
            partial,
            unread: Table::new(unread.into_iter().map(row).collect()),
        }
    }

    /// Whether a channel that no file defines may exist all the same.
    pub fn is_unlisted(&self, name: &str, channel_type: &str) -> bool {
        let misses =
            |all: &Listings| (all.covering(Listed::Channel, name, Some(channel_type))).is_none();
        self.in_part.as_ref().is_some_and(misses)
    }

    /// Whether any channel may exist that no file defines.
    pub fn is_in_part(&self) -> bool {
        self.in_part.is_some()
    }

    /// Whether the command that made a channel gives only some of its attributes.
    pub fn is_partial(&self, definition: Span) -> bool {
        self.partial.contains(&definition)
    }

    /// The channels that each unread text may bear on.
    pub fn unread_profiles(&self) -> impl Iterator<Item = Pattern> {
        let tests = self.unread.rows().iter().flat_map(|row| row.tests.iter());
        tests.map(|(_, pattern)| pattern.clone())
    }

    pub fn mind_unread(&self, channel: &str, run: &mut Run<'_>) -> Result<(), Stop> {
        let key = [(Field::Name, Value::Text(channel))];
        match self.unread.matching(&key).next() {
            Some(row) => Err(either_way(Unsettled::ThroughUnread, row.origin, run)),
            None => Ok(()),
        }
    }

    pub fn regions(&self) -> Vec<Region<'static>> {
        let open = |tests, meaning, rule| Region::new(tests, meaning, rule).approximate_if(true);
        let unread = self.unread.rows().iter();
        let unread = unread.map(|row| open(row.tests.to_vec(), &*row.value, row.origin));
        let mut regions = Vec::from_iter(unread);
        if let Some(listings) = &self.in_part {
            regions.push(open(Vec::new(), "listed in part", None));
            for listing in listings.iter().filter(|it| it.listed == Listed::Channel) {
                let profile = match &listing.names {
                    Names::One(name) => name.to_string(),
                    Names::StartingWith(start) => format!("{start}*"),
                };
                let tests = vec![(Field::Name, name_pattern::compile(&profile))];
                regions.push(Region::new(tests, &listing.kind, None));
            }
        }
        regions
    }
}
