//! The SAFDEF records that answer "found" for one switch profile.

use std::collections::BTreeMap;

use super::Planner;
use crate::model::Name;
use crate::systems::saf::acf2::options::Safdef;
use crate::systems::saf::classes::Protects;
use crate::systems::saf::planning::{Change, Stage, is_writable};
use crate::systems::saf::switches::Switch;

/// A switch profile that only one side finds.
struct Found<'a> {
    record: &'a Safdef,
    profile: String,
    turns_off: bool,
}

impl<'a> Planner<'a> {
    pub(super) fn switches(&mut self) {
        let [mut going, coming] = self.differing_switches();
        for (name, new) in coming {
            let twin = self.live.options.safdefs.iter().find(|it| it.name == *name);
            let replaced = going.remove(name);
            if replaced.is_none() && twin.is_some_and(|it| !is_for(it, &new.profile)) {
                let why = "LIVE has another SAFDEF record of the same name, so these switches are not set";
                self.work.leave(why, new.profile);
                continue;
            }
            let mut summary = format!("set switch {}", new.profile);
            summary.extend(replaced.map(|old| format!(" in place of {}", old.profile)));
            let is_field = |word: &str| !matches!(word, "ADD" | "REP" | "DEL" | "USING");
            let insert = format!("INSERT {name}{}", fields(new.record, is_field));
            let commands = twin.map(delete).into_iter().chain([insert]);
            self.work
                .changes
                .push(change(new.turns_off, summary, commands));
        }
        for old in going.into_values() {
            let summary = format!("remove switch {}", old.profile);
            let change = change(!old.turns_off, summary, [delete(old.record)]);
            self.work.remove(change, self.remit.is_whole);
        }
    }

    /// Those of LIVE and those of WANTED, by the name of the record.
    fn differing_switches(&mut self) -> [BTreeMap<&'a Name, Found<'a>>; 2] {
        let class = self.zos.site.class(Protects::Administration);
        let (mut going, mut coming) = (BTreeMap::new(), BTreeMap::new());
        for owner in self.remit.names() {
            for (switch, word) in Switch::ALL
                .into_iter()
                .flat_map(|it| [(it, "NO"), (it, "YES")])
            {
                let (profile, turns_off) =
                    (format!("{owner}.{word}.{}", switch.ending()), word == "NO");
                let (record, side) =
                    match [self.live, self.wanted].map(|it| it.options.finding(class, &profile)) {
                        [Some(record), None] => (record, &mut going),
                        [None, Some(record)] => (record, &mut coming),
                        _ => continue,
                    };
                if is_for(record, &profile) {
                    side.insert(
                        &record.name,
                        Found {
                            record,
                            profile,
                            turns_off,
                        },
                    );
                } else {
                    let why =
                        "SAFDEF records that answer for more than one switch stay, so these differ";
                    self.work.leave(why, profile);
                }
            }
        }
        [going, coming]
    }
}

/// Whether the record answers for this profile alone.
fn is_for(record: &Safdef, profile: &str) -> bool {
    is_writable(&record.name)
        && record
            .entity
            .as_ref()
            .is_some_and(|(mask, _)| mask == profile)
}

fn change(turns_off: bool, summary: String, commands: impl IntoIterator<Item = String>) -> Change {
    let stage = if turns_off {
        Stage::ChecksOff
    } else {
        Stage::ChecksOn
    };
    let commands = ["SET CONTROL(GSO)".to_owned()].into_iter().chain(commands);
    Change {
        refresh: vec!["F ACF2,REFRESH(SAFDEF)".to_owned()],
        ..Change::new(stage, summary, commands.collect())
    }
}

fn delete(record: &Safdef) -> String {
    format!(
        "DELETE {}{}",
        record.name,
        fields(record, |word| word == "SYSID")
    )
}

fn fields(record: &Safdef, is_wanted: impl Fn(&str) -> bool) -> String {
    let field = |(word, items): &(Name, Vec<Name>)| {
        // The reader takes only the last apostrophe off `CLASS='MQADMIN'`.
        let items = Vec::from_iter(items.iter().map(|item| item.replace('\'', "")));
        match items.is_empty() {
            true => format!(" {word}"),
            false => format!(" {word}({})", items.join(" ")),
        }
    };
    let wanted = record.fields.iter().filter(|(word, _)| is_wanted(word));
    wanted.map(field).collect()
}
