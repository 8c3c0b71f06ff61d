//! How passwords are checked.

use super::{Drafter, altering};
use crate::systems::mq::plan::defining::VARIETIES;
use crate::systems::mq::plan::moves::{Move, Phase, command};
use crate::systems::mq::plan::surplus::title;
use crate::systems::objects::ObjectType::{Authinfo, Qmgr};
use crate::systems::objects::inventory::{Key, Setting};

impl Drafter<'_> {
    /// `CONNAUTH` and the object that it names, which take effect together at the refresh.
    pub(super) fn passwords(&mut self) {
        let (live, wanted) = (&self.sides.live, &self.sides.wanted);
        let qmgr: Key = (Some(Qmgr), "".into());
        let (Some(old), Some(new)) = (live.inventory.get(&qmgr), wanted.inventory.get(&qmgr))
        else {
            return;
        };
        let is_stated = |it: &&Setting| {
            it.is_given
                || !(self.sides.leaves_channels
                    || wanted.is_undermined()
                    || !wanted.covers(&qmgr, new))
        };
        let named = new
            .setting("CONNAUTH")
            .filter(is_stated)
            .filter(|it| it.value.is_some());
        let switch = named.filter(|it| it.value.as_deref() != Some(old.text("CONNAUTH")));
        let key: Key = (
            Some(Authinfo),
            switch.map_or(old, |_| new).text("CONNAUTH").into(),
        );
        let mut alters = Vec::new();
        if let (Some(old), Some(new)) = (live.inventory.get(&key), wanted.inventory.get(&key)) {
            let differing = self.differing(&key, old, new);
            if differing.iter().any(|it| VARIETIES.contains(&it.keyword)) {
                return self.leave(
                    &key,
                    "MQ cannot alter its AUTHTYPE; delete it, and plan again",
                );
            }
            alters.extend(
                (!differing.is_empty())
                    .then(|| altering(Phase::Channels, &key, new, &differing, None)),
            );
        }
        alters.extend(switch.map(|it| altering(Phase::Channels, &qmgr, new, &[it], None)));
        let summary = Vec::from_iter(alters.iter().map(|it| it.summary.as_str())).join(", and ");
        let [ours, theirs] = [live, wanted].map(|side| &side.mq.oam.accounts);
        let is_silent = !named.is_some_and(|it| it.is_given)
            && !wanted.speaks_of(|key| key.0 == Some(Authinfo));
        if alters.is_empty() {
            return;
        } else if self.sides.may_be_part && is_silent {
            let sentence = "How passwords are checked, since WANTED names neither CONNAUTH nor an AUTHINFO object";
            return self.moves.leave(sentence.to_owned());
        } else if switch.is_some() && self.incomplete.contains(&key) {
            return self.moves.leave(format!(
                "CONNAUTH, since the {} must be complete before it is put in force",
                title(&key)
            ));
        } else if ours.windows == theirs.windows && ours.folds() != theirs.folds() {
            return self.moves.unsure(format!("No step is to {summary}: a switch to or from LDAP authorization makes every record dormant. Make it by hand, and plan again"));
        }
        let refresh = command(&["REFRESH SECURITY TYPE(CONNAUTH)".to_owned()]);
        let mut step = Move::new(Phase::Channels, summary, &[], None);
        step.ties.may_be_idle = alters.iter().all(|it| it.ties.may_be_idle);
        step.commands = (alters.into_iter().flat_map(|it| it.commands))
            .chain([refresh])
            .collect();
        step.ties.needs.extend(self.moves.defined.get(&key));
        self.moves.push(step);
    }
}
