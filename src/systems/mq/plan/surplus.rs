//! Objects that only LIVE has. A plan deletes only what the dump can put back as it was.

use super::moves::{Move, Moves, Phase};
use super::reach::connections;
use super::sides::Sides;
use crate::model::Pattern;
use crate::syntax::mq::mqsc_value;
use crate::systems::objects::ObjectType::{Channel, Qmgr, Queue, Topic};
use crate::systems::objects::inventory::{Item, Key};

/// To follow "the": "queue PAY.IN".
pub(super) fn title((of, name): &Key) -> String {
    match of {
        Some(Qmgr) => "queue manager".to_owned(),
        Some(Topic) => format!("topic object {name}"),
        Some(of) => format!("{of} {name}"),
        None => format!("subscription {name}"),
    }
}

/// MQ makes these itself, and a script need not repeat them.
fn is_mqs_own((of, name): &Key) -> bool {
    let starts: &[&str] = match of {
        Some(Channel) => &["SYSTEM.DEF.", "SYSTEM.AUTO."],
        Some(Queue) => &["SYSTEM.", "AMQ."],
        _ => &["SYSTEM."],
    };
    starts.iter().any(|start| name.starts_with(start)) || name.contains(" SYSTEM.BROKER.")
}

/// Whether WANTED surely says that the object, as LIVE has it, is not to exist.
fn is_unwanted(sides: &Sides<'_>, key: &Key, item: &Item<'_>) -> bool {
    let wanted = &sides.wanted;
    wanted.covers(key, item) && !wanted.is_undermined() && !wanted.mq.objects.may_be_unnamed(key)
}

pub(super) fn draft(sides: &Sides<'_>, moves: &mut Moves) {
    let (live, wanted) = (&sides.live, &sides.wanted);
    for of in [Some(Channel), Some(Topic), None, Some(Queue)] {
        let is_surplus =
            |key: &Key| key.0 == of && !wanted.inventory.may_have(key) && !is_mqs_own(key);
        let surplus = Vec::from_iter(live.inventory.all().filter(|(key, _)| is_surplus(key)));
        // With queues alone, a script may still mean that there is to be no other subscription.
        let is_meant = wanted.defines(of) || of.is_none();
        if let (Some((key, _)), false) = (surplus.first(), is_meant) {
            let (count, noun) = (surplus.len(), title(&(key.0, "".into())));
            let never = if of == Some(Queue) {
                " A plan never deletes a queue"
            } else {
                ""
            };
            let which = if count == 1 {
                title(key)
            } else {
                format!("{} and {} more", title(key), count - 1)
            };
            moves.leave(
                format!(
                    "The {which}, since WANTED defines no {}.{never}",
                    noun.trim_end()
                )
                .trim_end_matches('.')
                .to_owned(),
            );
            continue;
        }
        for (key, item) in surplus {
            let item = item.filter(|item| is_unwanted(sides, key, item));
            let why = match (of, item) {
                (Some(Queue), _) => "a plan never deletes a queue",
                (None, _) => {
                    "a plan never deletes a subscription: what is published meanwhile would be lost"
                }
                (_, None) => "the files do not settle whether it is wanted",
                (Some(Topic), Some(item)) => match delete_topic(sides, key, item, moves) {
                    Some(_) => continue,
                    None => "the whole cluster would lose it",
                },
                (_, Some(item)) if item.text("CHLTYPE") == "SVRCONN" => {
                    if !wanted.defines_client_channel() {
                        moves.leave(format!(
                            "The {}, since WANTED defines no SVRCONN channel",
                            title(key)
                        ));
                        continue;
                    }
                    delete_channel(key, moves);
                    continue;
                }
                _ => {
                    "a channel between queue managers may have messages in doubt; stop and delete it by hand"
                }
            };
            moves.leave(format!(
                "The {}, which WANTED lacks, since {why}",
                title(key)
            ));
        }
    }
}

/// The step that deletes it, unless it must stay. Its records are left to steps of their own.
pub(super) fn delete_topic(
    sides: &Sides<'_>,
    key: &Key,
    item: &Item<'_>,
    moves: &mut Moves,
) -> Option<usize> {
    if let Some(step) = moves.deleted.get(key) {
        return Some(*step);
    }
    if !item.text("CLUSTER").is_empty() || is_mqs_own(key) || !is_unwanted(sides, key, item) {
        return None;
    }
    let words = [format!("DELETE TOPIC({}) AUTHREC(NO)", mqsc_value(&key.1))];
    let reach = sides.reaches.of_topic(&key.1, item.text("TOPICSTR"));
    let step = moves.push(Move::new(
        Phase::Deletions,
        format!("delete the {}", title(key)),
        &words,
        reach,
    ));
    moves.deleted.insert(key.clone(), step);
    Some(step)
}

fn delete_channel(key: &Key, moves: &mut Moves) {
    let words = [format!("DELETE CHANNEL({})", mqsc_value(&key.1))];
    let reach = connections(Some(Pattern::Exact(key.1.clone())));
    let mut step = Move::new(
        Phase::Blocking,
        format!("delete the {}", title(key)),
        &words,
        reach,
    );
    // MQ refuses a command for the record of a channel that is gone.
    step.ties.needs = moves.on_object.remove(key).unwrap_or_default();
    moves.push(step);
}
