//! The words for what is found about a request on a queue manager.

use super::decide::Fact;
use crate::model::{Narrator, Tell};

impl Tell for Fact<'_> {
    fn tell(self, to: &mut Narrator<'_>) {
        match self {
            Self::TakenAsUnprivileged(id) => to.assume(|_| {
                format!("{id} is not in group mqm (nobody gave its groups; `--members` does)")
            }),
            Self::OtherQueueManager { of_files, asked } => to.assume(|_| {
                format!("the files, which are for queue manager {of_files}, hold for {asked} too")
            }),
            Self::UndefinedQueue { name, near } => to.note(|_| {
                let hint = match near {
                    Some(near) => format!(" Did you mean {near}?"),
                    None if name.starts_with("DEV.") => {
                        " IBM's developer image defines DEV.* queues of its own.".to_owned()
                    }
                    None => String::new(),
                };
                format!(
                    "The files define other queues but not {name}; if it does not exist, the open \
                     fails with reason 2085.{hint}"
                )
            }),
            Self::AliasForQueue { alias, target } => to.note(|_| {
                format!(
                    "{alias} is an alias: authority on its target, {target}, neither helps nor is \
                     needed."
                )
            }),
            Self::AliasForTopic { alias, target } => to.note(|_| {
                format!(
                    "{alias} is an alias for topic object {target}, so pub is needed there as well."
                )
            }),
            Self::Context { authority, is_held } => to.reason(|_| match is_held {
                true => format!("{authority} is held on both the queue and the queue manager"),
                false => format!(
                    "{authority} is held on the queue, but is needed on the queue manager too"
                ),
            }),
            Self::CreateAnything { is_held: true, .. } => to.assume(|_| {
                "crt on the queue manager covers every type of object; IBM's pages differ on this"
                    .to_owned()
            }),
            Self::CreateAnything { object_type, .. } => to.reason(|_| {
                format!(
                    "never granted: crt is held neither for type {object_type} nor for the queue \
                     manager"
                )
            }),
        }
    }
}
