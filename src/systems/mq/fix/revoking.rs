//! Takes an authority away: by a further command, or by deleting the one that gave it.

use super::{Draft, Fixer, Need, Place, Source};
use crate::broker::fix::{Candidate, Edit, NoFix, Untouchable};
use crate::broker::{Policy, PolicyFile, Reading};
use crate::source::{Span, substring};
use crate::syntax::language::Dialect;
use crate::syntax::recognise;
use crate::syntax::text::is_any;
use crate::systems::oam::{Change, Entity, sufficient};
use crate::systems::objects::topics::{Node, is_within};
use crate::systems::objects::{Authorities, ObjectType};

impl Fixer<'_> {
    /// Each of the checks must lose all of its grants.
    pub(super) fn revocations(&self, needs: &[Need]) -> Result<Vec<Candidate>, NoFix> {
        if let Some(entity) = self.oam.accounts.privileged_entity(&self.asker) {
            let why = format!("{entity} is privileged, and no record can take anything from it");
            return Err(NoFix(why));
        }
        let mut sources: Vec<Source<'_>> = Vec::new();
        for source in needs.iter().flat_map(|need| self.sources(need)) {
            let is_same = |known: &&mut Source<'_>| {
                known.place == source.place && known.record.entity == source.record.entity
            };
            match sources.iter_mut().find(is_same) {
                Some(known) => known.held = known.held | source.held,
                None => sources.push(source),
            }
        }
        if sources.is_empty() {
            let why =
                "no record grants it to the user or to a group that the user is known to be in";
            return Err(NoFix(why.to_owned()));
        }
        let mut draft = Draft::default();
        self.keep_other_branches(&mut draft, needs, &sources);
        let is_plain = draft.commands.is_empty();
        for source in &sources {
            let (place, entity) = (&source.place, &source.record.entity);
            let (add, remove) = (Authorities::NONE, source.held);
            let mut clause = format!("take {remove} on {place} from {entity}");
            if let Some(hidden) = self.hidden_by(source) {
                clause += &format!(", and keep the record, which hides the grant on {hidden}");
            }
            self.edit(
                &mut draft,
                place,
                entity,
                Change::Set { add, remove },
                clause,
            );
        }
        match (
            self.deleting(&sources).filter(|_| is_plain),
            self.candidate(draft),
        ) {
            (None, adding) => Ok(vec![adding?]),
            (Some(deleting), adding) => Ok([deleting].into_iter().chain(adding).collect()),
        }
    }

    /// The generic profile whose grant would come to light, if the emptied record were deleted.
    fn hidden_by<'s>(&'s self, source: &Source<'_>) -> Option<&'s str> {
        let Source { place, record, .. } = source;
        if source.profile.name != place.profile || record.possible() != source.held {
            return None;
        }
        let matching = self.oam.records.matching(place.shelf, &place.profile);
        let mut others = matching
            .profiles
            .into_iter()
            .filter(|it| it.name != place.profile);
        let hidden = others.find(|profile| {
            let mut records = profile.records.iter();
            records.any(|other| other.entity == record.entity && !other.possible().is_empty())
        });
        hidden.map(|profile| profile.name.as_str())
    }

    /// A grant further up goes for its whole subtree, so the topic objects beside the way down get it.
    fn keep_other_branches(&self, draft: &mut Draft, needs: &[Need], sources: &[Source<'_>]) {
        let topics = &self.oam.topics;
        let on = |node: &Node| Place::of(ObjectType::Topic, &node.name, Authorities::PUB);
        // What is to be denied at the node, below it or above it.
        let barred = |node: &Node| -> Authorities {
            let each = needs.iter().filter_map(|need| match need {
                Need::Topic(string, authority)
                    if is_within(string, &node.string) || is_within(&node.string, string) =>
                {
                    Some(sufficient(*authority))
                }
                _ => None,
            });
            each.collect()
        };
        let mut entities = Vec::from_iter(sources.iter().map(|source| &source.record.entity));
        entities.sort();
        entities.dedup();
        let taken = |entity: &Entity, node: &Node| -> Authorities {
            let own = sources.iter().filter(|it| it.record.entity == *entity);
            let here = own.filter(|source| source.place == on(node));
            here.map(|source| source.held & Authorities::WALKED)
                .collect()
        };
        let held = |entity: &Entity, node: &Node| {
            let winner = self.winner(&on(node), entity);
            winner.map_or(Authorities::NONE, |(_, record)| record.possible()) - taken(entity, node)
        };
        // MQ's own topics are reached from the root by accident, and not by design.
        let branches = topics.nodes().iter().filter(|node| {
            !node.uncertain
                && (node.span.is_some() || node.assumed)
                && !node.name.starts_with("SYSTEM.")
        });
        for (node, entity) in branches.flat_map(|node| entities.iter().map(move |it| (node, *it))) {
            let path = || topics.path(&node.string);
            let lost: Authorities = path().map(|above| taken(entity, above)).collect();
            let left: Authorities = path().map(|above| held(entity, above)).collect();
            // One that is free further up gets it there.
            let mut higher = path().filter(|above| above.name != node.name);
            let on_parent = higher.next().map_or(Authorities::NONE, barred);
            let kept = ((lost - left) & on_parent) - barred(node);
            if !kept.is_empty() {
                let place = on(node);
                let clause =
                    format!("keep {kept} on {place} for {entity}, which came from further up");
                self.edit(draft, &place, entity, Change::granting(kept), clause);
            }
        }
    }

    /// `None` unless each of the grants is the one statement of a record that holds nothing else.
    fn deleting(&self, sources: &[Source<'_>]) -> Option<Candidate> {
        let (mut edits, mut grants, mut commands) = (Vec::new(), Vec::new(), Vec::new());
        for source in sources {
            let (place, entity) = (&source.place, &source.record.entity);
            let [only] = source.record.history.as_slice() else {
                return None;
            };
            let is_whole = source.record.known() == Some(source.held);
            edits.push(deletion(self.goal.policy, only.span).filter(|_| is_whole)?);
            grants.push(format!(
                "the grant of {} on {place} to {entity}",
                source.held
            ));
            // Running the file again would leave the record on the queue manager.
            let line = self.line(place.shelf, &source.profile.name, entity, Change::Remove);
            commands.push(line.mqsc());
        }
        edits.dedup();
        let (grants, commands) = (grants.join(" and "), commands.join("` and `"));
        let summary =
            format!("remove {grants}; where it is in force already, also run `{commands}`");
        Some(Candidate::editing(summary, edits))
    }
}

/// Takes out a statement, if it has its lines to itself.
pub(super) fn deletion(policy: &Policy, span: Span) -> Option<Edit> {
    let edit = Edit::remove(policy, span);
    let file = policy.file(span.file)?;
    let (text, lines) = (&file.source.text, edit.span.range());
    let above = substring(text, ..lines.start).trim_end();
    let statement = text.get(span.range())?.trim();
    // The statement may be the end of a longer command, all of a YAML block, or stand for a block of base64.
    let is_alone = text.get(lines)?.trim() == statement
        && !above
            .trim_end_matches(['-', '+'])
            .ends_with(['\\', '&', '|', '>'])
        && recognise::mentions_rule(statement)
        && Untouchable::of(file).is_none()
        && !has_blocks(file);
    is_alone.then_some(edit)
}

/// In a script with loops, branches or functions, a line may run for other queue managers too, or be
/// all that a block holds.
fn has_blocks(file: &PolicyFile) -> bool {
    const OPENERS: [&str; 7] = ["do", "then", "case", "function", "call", "goto", "xargs"];
    let is_opener =
        |word: &str| is_any(word, &OPENERS) || word.ends_with(['{', '(']) || word.contains("()");
    let lines = file.source.text.lines();
    let code = lines.filter(|line| !line.trim_start().starts_with('#'));
    matches!(
        file.reading,
        Reading::As(Dialect::Setmqaut | Dialect::Batch)
    ) && code
        .flat_map(|line| line.split([' ', '\t', ';']))
        .any(is_opener)
}
