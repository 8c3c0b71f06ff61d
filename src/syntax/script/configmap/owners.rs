//! The `QueueManager` resources of IBM's operator, which say whose each ConfigMap is.

use crate::source::Mapped;
use crate::syntax::script::Word;

/// The names of the queue managers that use `configmap`.
pub(super) fn owners(configmap: &Mapped, queue_managers: &[Mapped]) -> Vec<Word> {
    let Some(name) = names_under(configmap, "metadata:").into_iter().next() else {
        return Vec::new();
    };
    let uses = |document: &&Mapped| {
        let used = names_under(document, "configMap:");
        used.iter().any(|used| used.as_str() == name.as_str())
    };
    let names = queue_managers.iter().filter(uses);
    let names =
        names.filter_map(|document| names_under(document, "queueManager:").into_iter().next());
    names
        .filter(|name| !name.as_str().contains('{'))
        .map(Word::plain)
        .collect()
}

pub(super) fn is_queue_manager(document: &Mapped) -> bool {
    document
        .lines()
        .any(|(_, line)| line.trim_end() == "kind: QueueManager")
}

/// The `name` directly below each `key`. This goes by lines, as templates may spoil the YAML.
fn names_under(document: &Mapped, key: &str) -> Vec<Mapped> {
    let mut names = Vec::new();
    // The column of the key, and that of its children.
    let mut open: Option<(usize, Option<usize>)> = None;
    for (_, line) in document.lines() {
        let content = line.trim_start_matches([' ', '-']);
        let column = line.len() - content.len();
        match &mut open {
            _ if content.trim_end() == key => open = Some((column, None)),
            _ if content.trim().is_empty() || content.starts_with('#') => {}
            Some((outer, inner)) if column > *outer => {
                let is_child = *inner.get_or_insert(column) == column;
                if is_child && let Some(value) = content.strip_prefix("name:") {
                    let value = value.trim_start_matches([' ', '"', '\'']);
                    let value = value.split_once(" #").map_or(value, |(value, _)| value);
                    names.push(document.slice_of(value.trim_end_matches([' ', '"', '\'', '\r'])));
                }
            }
            _ => open = None,
        }
    }
    names
}
