//! The options of `SETROPTS`, which hold for every queue manager on the system.

use std::collections::BTreeSet;

use super::Planner;
use crate::syntax::zos::racf::Feature;
use crate::systems::saf::classes::Class;
use crate::systems::saf::planning::{Change, Phase, Stage};

impl Planner<'_> {
    pub(super) fn options(&mut self) {
        for class in BTreeSet::from_iter(Class::all().map(|class| class.0)) {
            self.class_options(class);
        }
        let [before, after] = [self.live, self.wanted].map(|it| it.people.counts_one_group);
        let (stage, option) = match (before, after) {
            (true, false) => (Stage::PeopleLast, "GRPLIST"),
            (false, true) => (Stage::PeopleLast, "NOGRPLIST"),
            _ => return,
        };
        if self.wanted.features.is_stated(Feature::GroupList, "*") {
            let summary = format!("set {option}, for every check on the system");
            let change = Change::new(stage, summary, vec![format!("SETROPTS {option}")]);
            self.work.changes.push(change);
        } else {
            let why = "WANTED does not speak of an option that holds for all of the system";
            self.work.leave(why, "LIVE has NOGRPLIST".to_owned());
        }
    }

    fn class_options(&mut self, class: &str) {
        let sides = [self.live, self.wanted];
        let is_on = |feature| sides.map(|it| it.features.turned_off(feature, class).is_none());
        let mut changes = self.work.changes.iter();
        // Otherwise RACF takes a name with wildcards for that of a discrete profile.
        if let [false, _] = is_on(Feature::Generic)
            && changes.any(|it| it.space.as_deref() == Some(class))
        {
            let summary = format!("let commands name generic profiles in class {class}");
            let commands = vec![format!("SETROPTS GENCMD({class})")];
            (self.work.changes).push(Change::new(Stage::Groundwork, summary, commands));
        }
        for feature in [Feature::Generic, Feature::Active] {
            let (stage, keyword, what) = match (feature, is_on(feature)) {
                (Feature::Active, [false, true]) => (Stage::ChecksOn, "CLASSACT", "activate"),
                (Feature::Active, [true, false]) => (Stage::ChecksOff, "NOCLASSACT", "deactivate"),
                (_, [false, true]) => (
                    Stage::Rules(Phase::Delete),
                    "GENERIC",
                    "use generic profiles in",
                ),
                (_, [true, false]) => (
                    Stage::Rules(Phase::Delete),
                    "NOGENERIC",
                    "ignore generic profiles in",
                ),
                _ => continue,
            };
            let command = format!("SETROPTS {keyword}({class})");
            // That WANTED is silent on an option is no reason to change it for others.
            if self.remit.has_others() && !self.wanted.features.is_stated(feature, class) {
                let why = "WANTED does not ask for these options, and other queue managers would feel them";
                self.work.leave(why, command);
                continue;
            }
            let summary = format!("{what} class {class}, for every queue manager");
            let refresh =
                (keyword != "NOCLASSACT").then(|| format!("SETROPTS RACLIST({class}) REFRESH"));
            self.work.changes.push(Change {
                space: Some(class.into()),
                refresh: Vec::from_iter(refresh),
                ..Change::new(stage, summary, vec![command])
            });
        }
    }
}
