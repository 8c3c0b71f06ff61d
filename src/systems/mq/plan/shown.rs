//! Of which things the files show all, so that what they lack does not exist.

use crate::broker::{Policy, Reading};
use crate::model::Name;
use crate::source::{FileId, Mapped};
use crate::syntax::language::Dialect;
use crate::syntax::mq::header;
use crate::syntax::mq::listing::{Listed, Listing, Listings, is_live_record};
use crate::systems::objects::ObjectType;

#[derive(Default)]
pub(super) struct Shown {
    /// A file is the output of a running queue manager.
    pub is_listed: bool,
    /// A file is a script, which is taken to be whole.
    has_script: bool,
    dumps_objects: bool,
    lists_records: bool,
    listings: Listings,
}

impl Shown {
    pub fn of(policy: &Policy) -> Self {
        let mut shown = Self::default();
        let files = (0..).map(FileId).zip(&policy.files);
        for (id, file) in files.filter(|(_, file)| !file.what_if) {
            match file.reading {
                Reading::As(Dialect::Ini | Dialect::Foreign) | Reading::Searched(_) => {}
                // It does not say how it was called.
                Reading::As(Dialect::Dmpmqaut) => {
                    (shown.is_listed, shown.lists_records) = (true, true)
                }
                _ => shown.add(&Mapped::of_file(id, &file.source.text)),
            }
        }
        shown
    }

    fn add(&mut self, text: &Mapped) {
        if !is_live_record(text) {
            self.has_script = true;
            return;
        }
        let listings = Listings::of(text);
        let (objects, records) = header::read(text).map_or((false, false), |it| it.extent());
        let is_whole = |it: &Listing| it.listed == Listed::AuthorityRecord && it.is_unfiltered();
        self.lists_records |= records || listings.iter().any(is_whole);
        self.dumps_objects |= objects;
        self.is_listed = true;
        self.listings.extend(listings);
    }

    pub fn has_all_records(&self) -> bool {
        self.has_script || self.lists_records
    }

    /// An empty profile and no type stand for all.
    pub fn covers_channel_record(&self, profile: &str, kind: Option<&str>) -> bool {
        let listing = self.listings.covering(Listed::ChannelRecord, profile, kind);
        self.has_script || self.dumps_everything() || listing.is_some()
    }

    fn dumps_everything(&self) -> bool {
        self.dumps_objects && self.lists_records
    }

    /// Whether a dump of all objects is among the files.
    pub fn dumps_objects(&self) -> bool {
        self.dumps_objects
    }

    /// `kind` is the noun of a queue or the type of a channel.
    pub fn covers_object(&self, (of, name): &(Option<ObjectType>, Name), kind: &str) -> bool {
        let listed = match of {
            Some(ObjectType::Queue) => Some(Listed::Queue),
            Some(ObjectType::Topic) => Some(Listed::Topic),
            Some(ObjectType::Channel | ObjectType::Clntconn) => Some(Listed::Channel),
            Some(ObjectType::Authinfo) => Some(Listed::AuthInfo),
            _ => None,
        };
        let listing = listed.and_then(|listed| self.listings.covering(listed, name, Some(kind)));
        self.has_script || self.dumps_objects || listing.is_some()
    }
}
