//! The channels that a profile fits: those that the files define, and names that stand for all others.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use crate::analysis::{Answer, Finder};
use crate::model::{Field, Name, Pattern, Request, Run, Test};
use crate::systems::channels::definition::{Caller, Inbound};
use crate::systems::channels::record::{RecordKey, Selector};
use crate::systems::channels::{Platform, name_pattern, shape};
use crate::systems::objects::channel::CertificateDemand;
use crate::systems::objects::queue_manager::AutoDefinition;

pub(in crate::systems::channels) struct Inbounds<'m, P> {
    platform: &'m P,
    /// In order of name, each in every state that it may have.
    pub defined: Vec<Inbound<'m>>,
    /// A channel that no file defines may start, whatever its name.
    takes_any_name: bool,
    /// One name for each way in which the profiles can match. `None` if there are too many.
    other_names: OnceCell<Option<Vec<Name>>>,
}

impl<'m, P: Platform> Inbounds<'m, P> {
    pub fn new(platform: &'m P) -> Self {
        let objects = platform.objects();
        let defined = objects.channels.states().filter_map(|(name, definition)| {
            let caller = Caller::of(definition);
            matches!(caller, Caller::Client | Caller::QueueManager)
                .then(|| Inbound::new(name, Some(definition), caller == Caller::Client))
        });
        let mut qmgrs = objects.queue_managers.possible("");
        Self {
            platform,
            defined: defined.collect(),
            takes_any_name: platform.channels().assumes_undefined
                || qmgrs.any(|qmgr| !qmgr.auto_definition.is_surely(AutoDefinition::Disabled)),
            other_names: OnceCell::new(),
        }
    }

    /// The channels that `profile` fits. `None` stands for names that were too many to sort out.
    ///
    /// One that no file defines is taken to be for clients.
    pub fn under(&self, profile: &str) -> impl Iterator<Item = Option<Inbound<'m>>> {
        let pattern = name_pattern::compile(profile);
        let prefix = Name::from(pattern.prefix());
        let first = self.defined.partition_point(|it| it.name < prefix);
        let near =
            (self.defined.iter().skip(first)).take_while(move |it| it.name.starts_with(&*prefix));
        let may_be_more =
            self.takes_any_name || !self.platform.objects().channels.unnamed().is_empty();
        let others = (may_be_more && profile.contains('*')).then_some(());
        let others = others.into_iter().flat_map(|()| match self.other_names() {
            Some(names) => Vec::from_iter(
                names
                    .iter()
                    .filter_map(|name| self.undefined(name))
                    .map(Some),
            ),
            None => vec![None],
        });
        let example = self.undefined(&name_pattern::example(profile));
        let all = example
            .into_iter()
            .chain(near.cloned())
            .map(Some)
            .chain(others);
        all.filter(move |channel| {
            (channel.as_ref()).is_none_or(|it| pattern.matches_text(Field::Name, &it.name))
        })
    }

    /// Those under a record's profile. One that no file defines is of the type that the record is for.
    pub fn of_record(&self, key: &RecordKey) -> impl Iterator<Item = Option<Inbound<'m>>> {
        let typed = |mut channel: Inbound<'m>| {
            if channel.definition.is_none() {
                channel.is_client = !matches!(key.selector, Selector::Partner(_));
            }
            channel
        };
        self.under(&key.profile)
            .map(move |channel| channel.map(typed))
    }

    /// Those of them on which it can match.
    pub fn matching(&self, key: &RecordKey) -> impl Iterator<Item = Option<Inbound<'m>>> {
        let all = self.of_record(key);
        all.filter(|channel| channel.as_ref().is_none_or(|it| it.can_match(key)))
    }

    fn undefined(&self, name: &str) -> Option<Inbound<'m>> {
        let channels = &self.platform.objects().channels;
        let is_taken = self.takes_any_name && !channels.may_exist(name);
        (is_taken || channels.may_stand_in(name)).then(|| Inbound::new(name, None, true))
    }

    fn other_names(&self) -> Option<&Vec<Name>> {
        let names = self.other_names.get_or_init(|| {
            let mut shape = shape(self.platform);
            shape.dimensions.retain(|it| it.field == Field::Name);
            let (regions, mut names) = (self.name_regions(), Vec::new());
            let keep = |request: Request| {
                names.push(request.name);
                None::<()>
            };
            let answer = Finder::new(&regions).find(&shape, &[], None, keep);
            matches!(answer, Answer::None).then_some(names)
        });
        names.as_ref()
    }

    fn name_regions(&self) -> Vec<[Test; 1]> {
        let (channels, records) = (
            &self.platform.objects().channels,
            &self.platform.channels().records,
        );
        // The stock record for SYSTEM.ADMIN.SVRCONN is no sign that such a channel exists.
        let mappings = records
            .mappings
            .rows()
            .iter()
            .map(|row| &row.value)
            .filter(|record| {
                record.key.profile.contains('*')
                    || record.states.versions().any(|it| it.origin.is_some())
            });
        let lists = records
            .blocked_users
            .rows()
            .iter()
            .map(|row| &row.value.key);
        let keys = mappings.map(|record| &record.key).chain(lists);
        let unnamed = channels
            .unnamed()
            .iter()
            .map(|it| name_pattern::reach(&it.name.hole));
        let profiles = BTreeSet::from_iter(keys.map(|key| key.profile.to_string()).chain(unnamed));
        let defined = channels.names().into_iter().cloned().map(Pattern::Exact);
        let patterns = profiles
            .iter()
            .map(|it| name_pattern::compile(it))
            .chain(defined);
        patterns.map(|pattern| [(Field::Name, pattern)]).collect()
    }
}

impl Inbound<'_> {
    /// Whether connections to this channel have what `key` selects by.
    pub fn can_match(&self, key: &RecordKey) -> bool {
        match key.selector {
            Selector::None => true,
            Selector::ClientUser(_) => self.is_client,
            Selector::Partner(_) => !self.is_client,
            Selector::Certificate { .. } => self.may_use_tls(),
        }
    }

    pub fn may_use_tls(&self) -> bool {
        self.tls(&mut Run::quiet()).is_some()
    }

    pub fn surely_demands_certificate(&self) -> bool {
        self.definition.is_some_and(|channel| {
            channel
                .cipher
                .known()
                .is_some_and(|cipher| !cipher.is_empty())
                && (channel.certificate_demand).is_surely(CertificateDemand::Required)
        })
    }
}
