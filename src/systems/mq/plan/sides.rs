//! The two queue managers, and how much of them a plan can speak for.

use super::moves::Moves;
use super::reach::Reaches;
use super::shown::Shown;
use crate::broker::Policy;
use crate::broker::fix::NoFix;
use crate::systems::channels::stated::Stated;
use crate::systems::mq::Mq;
use crate::systems::objects::ObjectType;
use crate::systems::objects::inventory::{Inventory, Item, Key};

pub(super) struct Side<'a> {
    pub policy: &'a Policy,
    pub mq: &'a Mq,
    pub shown: Shown,
    pub inventory: Inventory<'a>,
}

impl<'a> Side<'a> {
    pub fn new(role: &str, policy: &'a Policy) -> Result<Self, NoFix> {
        let refuse = |why: &str| Err(NoFix(format!("{role} {why}")));
        let Some(mq) = policy.system_as::<Mq>() else {
            return refuse("is no queue manager on Unix or Windows");
        };
        if mq.is_absent_from_files {
            return refuse("holds nothing for the queue manager that `--qmgr` names");
        }
        if mq.is_on_zos {
            return refuse(
                "is a queue manager on z/OS; give the rules of its security manager too",
            );
        }
        Ok(Self {
            policy,
            mq,
            shown: Shown::of(policy),
            inventory: Inventory::of(&mq.objects),
        })
    }

    /// Whether text that was not read could say anything, so that nothing follows from what is lacking.
    pub fn is_undermined(&self) -> bool {
        self.policy.unread.undermines()
    }

    /// Whether the files define an object of this type. No type stands for subscriptions.
    pub fn defines(&self, of: Option<ObjectType>) -> bool {
        let mut all = self.inventory.all();
        all.any(|(key, item)| key.0 == of && item.is_none_or(|it| !it.is_stock && !it.is_partial))
    }

    pub fn defines_client_channel(&self) -> bool {
        let is_own = |it: &Item<'_>| !it.is_stock && !it.is_partial;
        let mut all = self.inventory.all().filter_map(|(_, item)| item);
        all.any(|item| is_own(item) && item.text("CHLTYPE") == "SVRCONN")
    }

    /// Whether the files would show `item` if they had it under this key.
    pub fn covers(&self, key: &Key, item: &Item<'_>) -> bool {
        let kinds = [item.text("CHLTYPE"), item.text("AUTHTYPE")];
        let kind = kinds.into_iter().find(|kind| !kind.is_empty());
        self.shown.covers_object(key, kind.unwrap_or(item.noun))
    }

    pub fn has_channel_records(&self) -> bool {
        let mut all = self.mq.channels.stated().into_iter();
        all.any(|record| record.body.is_none_or(|body| body.is_given()))
    }

    fn has_more_than_records(&self) -> bool {
        self.speaks_of(|_| true) || self.has_channel_records()
    }

    /// Whether the files say anything of one of these objects.
    pub fn speaks_of(&self, is_meant: impl Fn(&Key) -> bool) -> bool {
        let is_told = |it: &Item<'_>| !it.is_stock || it.settings.iter().any(|it| it.is_given);
        (self.inventory.all()).any(|(key, item)| is_meant(key) && item.is_none_or(is_told))
    }
}

pub(super) struct Sides<'a> {
    pub live: Side<'a>,
    pub wanted: Side<'a>,
    pub reaches: Reaches,
    /// WANTED says nothing of how clients get in, so LIVE is not put back to a new queue manager's ways.
    pub leaves_channels: bool,
    /// WANTED is a script and LIVE is not, so what WANTED lacks altogether may be in another file.
    pub may_be_part: bool,
    pub leaves_channel_records: bool,
    pub leaves_records: bool,
}

impl<'a> Sides<'a> {
    pub fn new(live: Side<'a>, wanted: Side<'a>) -> Self {
        let channel = Some(ObjectType::Channel);
        let is_silent = match live.defines(channel) {
            true => !wanted.speaks_of(|key| key.0 == channel),
            false => live.shown.is_listed && !wanted.speaks_of(|_| true),
        };
        let may_be_part = live.shown.is_listed && !wanted.shown.is_listed;
        Self {
            reaches: Reaches::new([&live.inventory, &wanted.inventory]),
            leaves_channels: is_silent && !wanted.has_channel_records(),
            may_be_part,
            leaves_channel_records: (is_silent || may_be_part) && !wanted.has_channel_records(),
            leaves_records: may_be_part && !wanted.mq.extent.has_records,
            live,
            wanted,
        }
    }

    /// What authority records are to be judged with, if WANTED holds nothing else.
    pub fn borrowed(&self) -> Option<&'static str> {
        (self.live.has_more_than_records() && !self.wanted.has_more_than_records())
            .then_some("objects, CHLAUTH records and queue manager attributes")
    }

    fn have_like_channel_records(&self) -> bool {
        let [live, wanted] = [&self.live, &self.wanted].map(|side| side.mq.channels.stated());
        let is_wanted = |ours: &Stated<'_>| {
            let twin = wanted.iter().find(|it| it.identity == ours.identity);
            let bodies = twin.and_then(|twin| twin.body.zip(ours.body));
            bodies.is_some_and(|(theirs, ours)| ours.is_like(theirs))
        };
        live.len() == wanted.len() && live.iter().all(is_wanted)
    }

    /// Says what stays of the ways in which clients get in.
    pub fn mind_silence(&self, moves: &mut Moves) {
        if self.leaves_channels && self.live.has_more_than_records() {
            moves.leave("The channels, CHLAUTH records and queue manager attributes of LIVE, since WANTED is silent on them".to_owned());
        } else if self.leaves_channel_records && !self.have_like_channel_records() {
            moves.leave("The CHLAUTH records of LIVE, since WANTED has none at all. Give it the files that hold them too".to_owned());
        }
    }

    /// Says where the two do not show the same things.
    pub fn mind_extent(&self, moves: &mut Moves) {
        let (live, wanted) = (&self.live, &self.wanted);
        let has_records = |side: &Side<'_>| side.mq.oam.records.iter().next().is_some();
        let take_all = "take it with `dmpmqcfg -a` and no filter";
        if !live.shown.has_all_records() && (has_records(live) || has_records(wanted)) {
            moves.unsure(format!(
                "LIVE does not show every authority record, so stale ones may remain; {take_all}"
            ));
        }
        let has_channel_records = live.has_channel_records() || wanted.has_channel_records();
        if !live.shown.covers_channel_record("", None) && has_channel_records {
            moves.unsure(format!(
                "LIVE does not show every CHLAUTH record, so stale ones may remain; {take_all}"
            ));
        }
        if !wanted.shown.has_all_records() && has_records(live) {
            moves.unsure(
                "WANTED does not show every authority record, so none is deleted".to_owned(),
            );
        }
        if wanted.is_undermined() {
            moves.leave(
                "All that only LIVE has, since the unread text of WANTED may have it too"
                    .to_owned(),
            );
        }
        if self.leaves_records && has_records(live) {
            moves.leave("The authority records of LIVE, since WANTED has none at all. Give it the files that hold them too".to_owned());
        }
        let [ours, theirs] = [live, wanted].map(|side| side.mq.oam.accounts.windows);
        if ours != theirs {
            moves.unsure("Only one of the two is known to be for Windows, where names are compared otherwise; give `--set mq.platform=windows` or `unix`".to_owned());
        }
    }
}
