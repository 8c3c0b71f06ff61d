//! The two queue managers, and how much of them a plan can speak for.

use super::moves::Moves;
use super::reach::Reaches;
use super::shown::Shown;
use crate::broker::Policy;
use crate::broker::fix::NoFix;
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

    /// Whether the files say anything of one of these objects.
    fn speaks_of(&self, is_meant: impl Fn(&Key) -> bool) -> bool {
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
}

impl<'a> Sides<'a> {
    pub fn new(live: Side<'a>, wanted: Side<'a>) -> Self {
        let channel = Some(ObjectType::Channel);
        let is_silent = match live.defines(channel) {
            true => !wanted.speaks_of(|key| key.0 == channel),
            false => live.shown.is_listed && !wanted.speaks_of(|_| true),
        };
        Self {
            reaches: Reaches::new([&live.inventory, &wanted.inventory]),
            leaves_channels: is_silent && !wanted.has_channel_records(),
            live,
            wanted,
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
        if self.leaves_channels && (live.speaks_of(|_| true) || live.has_channel_records()) {
            moves.leave("The channels, CHLAUTH records and queue manager attributes of LIVE, since WANTED is silent on them. To plan authority records alone, take LIVE with `dmpmqcfg -x authrec`".to_owned());
        }
        let [ours, theirs] = [live, wanted].map(|side| side.mq.oam.accounts.windows);
        if ours != theirs {
            moves.unsure("Only one of the two is known to be for Windows, where names are compared otherwise; give `--set mq.platform=windows` or `unix`".to_owned());
        }
    }
}
