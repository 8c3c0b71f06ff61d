//! Takes an authority away: by a further command, or by deleting the one that gave it.

use super::{Draft, Fixer, Need};
use crate::broker::fix::{Candidate, Edit, NoFix};
use crate::systems::oam::edit::Change;
use crate::systems::oam::edit::spell::Line;
use crate::systems::oam::records::Record;
use crate::systems::objects::Authorities;

impl Fixer<'_> {
    /// It is enough that one of the checks fails, but that one must lose all of its grants.
    pub(super) fn revocations(&self, needs: &[Need]) -> Result<Vec<Candidate>, NoFix> {
        if let Some(entity) = self.is_privileged() {
            return Err(NoFix(format!(
                "{entity} is privileged, and no record can take anything from it"
            )));
        }
        let sources = needs
            .first()
            .map(|need| self.sources(need))
            .unwrap_or_default();
        let mut draft = Draft::default();
        for (place, record, held) in &sources {
            let (command, keeping) = self.line(place, &record.entity, Authorities::NONE, *held);
            draft.commands.push(command);
            draft.clauses.push(format!(
                "take {held} on {} from {}{keeping}",
                place.describe(),
                record.entity
            ));
        }
        let deletions: Option<Vec<Edit>> = sources
            .iter()
            .map(|(_, record, held)| self.deletion(record, *held))
            .collect();
        let deleting = deletions.filter(|all| !all.is_empty()).map(|mut edits| {
            edits.dedup();
            let grants = sources.iter().map(|(place, record, held)| {
                format!(
                    "the grant of {held} on {} to {}",
                    place.describe(),
                    record.entity
                )
            });
            // Running the file again would leave the record on the queue manager.
            let commands = sources.iter().filter_map(|(place, record, _)| {
                let (profile, _) = self.winner(place, &record.entity)?;
                let line = Line {
                    object_type: place.shelf.object_type,
                    profile: profile.name.to_string(),
                    entity: self.mq.oam.accounts.in_full(&record.entity),
                    change: Change::Remove,
                };
                Some(line.mqsc())
            });
            let summary = format!(
                "remove {}; where it is in force already, also run `{}`",
                grants.collect::<Vec<_>>().join(" and "),
                commands.collect::<Vec<_>>().join("` and `")
            );
            Candidate { summary, edits }
        });
        match (deleting, self.candidate(draft)) {
            (None, adding) => Ok(vec![adding?]),
            (Some(deleting), adding) => Ok([deleting].into_iter().chain(adding).collect()),
        }
    }

    /// Takes out the one statement of a record that holds nothing else, if it has its lines to itself.
    fn deletion(&self, record: &Record, held: Authorities) -> Option<Edit> {
        let [only] = record.history.as_slice() else {
            return None;
        };
        let edit = Edit::remove(self.goal.policy, only.span);
        let text = &self.goal.policy.sources.file(only.span.file).text;
        let is_alone = text.get(edit.span.range())?.trim() == text.get(only.span.range())?.trim();
        (is_alone && record.known() == Some(held)).then_some(edit)
    }
}
