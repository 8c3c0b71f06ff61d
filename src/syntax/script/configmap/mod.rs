//! Kubernetes ConfigMaps: the MQSC and the `qm.ini` settings under their `data`.

mod entries;
mod owners;
mod template;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::entries::{DataItem, Scalar};
use super::{Command, Condition, Invocation, Script};
use crate::source::{Diagnostic, Diagnostics, Kind, Mapped};
use crate::syntax::recognise;

pub(crate) fn read_configmap(text: &Mapped, diagnostics: &mut Diagnostics) -> Script {
    let guards = template::guards(text.as_str());
    let (mut script, said) = (Script::default(), diagnostics.list.len());
    let ranges = documents(text);
    let documents = ranges.iter().map(|range| text.slice(range.clone()));
    let queue_managers: Vec<_> = documents.clone().filter(owners::is_queue_manager).collect();
    for (range, document) in ranges.iter().zip(documents) {
        let mut owners: Vec<_> = owners::owners(&document, &queue_managers)
            .into_iter()
            .map(Some)
            .collect();
        owners.resize(owners.len().max(1), None);
        for (at, command) in commands(&document, diagnostics) {
            let before = guards.partition_point(|(start, _)| *start <= range.start + at.start);
            let guard = guards
                .get(..before)
                .and_then(|passed| passed.last()?.1.clone());
            let condition = |guard| Condition {
                test: text.span(guard),
                visit: 0,
                holds: true,
            };
            for owner in &owners {
                let mut command = command.clone();
                if let Command::Mqsc { qmgr, .. } | Command::Ini { qmgr, .. } = &mut command {
                    qmgr.clone_from(owner);
                }
                script.invocations.push(Invocation {
                    command,
                    span: document.span(at.clone()),
                    conditions: guard.clone().map(condition).into_iter().collect(),
                });
            }
        }
    }
    if script.invocations.is_empty() && diagnostics.list.len() == said {
        // Rules in some other YAML, such as a playbook, must not pass for an empty policy.
        let kind = if recognise::mentions_rule(text.as_str()) {
            Kind::Unsupported
        } else {
            Kind::Warning
        };
        let message = "this file holds no ConfigMap with a key that ends in `.mqsc` or `.ini`";
        diagnostics.push(
            Diagnostic::new(kind, text.span(0..0), message)
                .help("give the MQSC or the script as a file of its own"),
        );
    }
    script
}

/// Each is parsed on its own, so that a template in a Deployment cannot spoil the ConfigMap.
fn documents(text: &Mapped) -> Vec<Range<usize>> {
    let starts = text
        .lines()
        .filter(|(_, line)| line.split_whitespace().next() == Some("---") && line.starts_with('-'));
    let starts: Vec<_> = std::iter::once(0)
        .chain(starts.map(|(start, _)| start))
        .collect();
    let ends = starts.iter().skip(1).copied().chain([text.as_str().len()]);
    starts
        .iter()
        .zip(ends)
        .map(|(start, end)| *start..end)
        .collect()
}

/// What the document holds, each with the place of its key.
fn commands(document: &Mapped, diagnostics: &mut Diagnostics) -> Vec<(Range<usize>, Command)> {
    let whole = document.as_str();
    let is_configmap = whole.lines().any(|line| recognise::configmap(line.trim()));
    let lower = whole.to_ascii_lowercase();
    if !(is_configmap || lower.contains(".mqsc")) {
        return Vec::new();
    }
    let hidden = template::hide(whole);
    let entries = match entries::read(&hidden) {
        Ok(entries) => entries,
        Err(_) if !is_configmap && whole.contains("kind:") => return Vec::new(),
        Err((at, message)) => {
            // The faulty line is not quoted where it may be a secret.
            let at = whole
                .lines()
                .any(|line| line.trim_end().ends_with("kind: Secret"))
                .then(|| whole.find("kind:"))
                .flatten()
                .unwrap_or(at);
            let at = whole.floor_char_boundary(at.min(whole.trim_end().len().saturating_sub(1)));
            diagnostics.push(Diagnostic::new(
                Kind::Unsupported,
                document.span(at..whole.ceil_char_boundary(at + 1)),
                message,
            ));
            return Vec::new();
        }
    };
    let mut commands = Vec::new();
    for DataItem {
        key,
        key_at,
        kind,
        value,
    } in entries
    {
        let name = key.to_ascii_lowercase();
        let is_mqsc = name.ends_with(".mqsc");
        let mut say =
            |kind, span, message: String| diagnostics.push(Diagnostic::new(kind, span, message));
        match value {
            _ if kind.as_ref().is_some_and(|kind| kind != "ConfigMap") => {
                // The key's own line may hold the secret.
                if let Some(at) = whole.find("kind:").filter(|_| is_mqsc) {
                    say(
                        Kind::Warning,
                        document.span(at..at + 4),
                        format!("`{key}` is left out, as only ConfigMaps are read"),
                    );
                }
            }
            Some(value) if is_mqsc || name.ends_with(".ini") => {
                let text = match value.is_literal {
                    true => block(document, &key_at),
                    false => placed(document, &hidden, &value),
                };
                commands.push((
                    key_at,
                    if is_mqsc {
                        Command::Mqsc { qmgr: None, text }
                    } else {
                        Command::Ini { qmgr: None, text }
                    },
                ));
            }
            None if is_mqsc => say(
                Kind::Unsupported,
                document.span(key_at),
                format!("the value of `{key}` is not plain text, so it cannot be read"),
            ),
            Some(value) if recognise::mentions_rule(&value.text) => {
                say(
                    Kind::Notice,
                    document.span(key_at),
                    format!("`{key}` does not end in `.mqsc`, so its rules have no effect"),
                );
            }
            _ => diagnostics.skipped += 1,
        }
    }
    commands
}

/// The lines of the `|` block after a key, as they stand in the file but for their indentation.
fn block(document: &Mapped, key: &Range<usize>) -> Mapped {
    let whole = document.as_str();
    let key_column = whole
        .get(..key.start)
        .and_then(|before| before.rsplit('\n').next())
        .map_or(0, str::len);
    let mut lines = whole
        .get(key.start..)
        .unwrap_or_default()
        .split_inclusive('\n');
    let mut start = key.start + lines.next().map_or(0, str::len);
    let (mut text, mut margin, mut kept) = (document.slice(key.end..key.end), None, 0);
    for line in lines {
        let content = line.trim_start_matches(' ');
        let indent = line.len() - content.len();
        let is_blank = content.trim().is_empty();
        let is_inside = indent > key_column && indent >= margin.unwrap_or(0);
        if !is_blank && !is_inside && !content.starts_with("{{") {
            break;
        }
        if !is_blank && is_inside {
            margin.get_or_insert(indent);
        }
        text.push_from(
            document,
            start + indent.min(margin.unwrap_or(indent))..start + line.len(),
        );
        // A last `{{ end }}` further out closes something around the block.
        if !is_blank && (is_inside || template::control(line).is_none()) {
            kept = text.as_str().len();
        }
        start += line.len();
    }
    text.slice(0..kept)
}

/// A quoted or folded value, each line of it placed where it is found in the file.
fn placed(document: &Mapped, hidden: &str, value: &Scalar) -> Mapped {
    const SLACK: usize = 128;
    let mut text = document.slice(value.range.start..value.range.start);
    let mut at = value.range.start;
    for line in value.text.split('\n') {
        let reach = |length: usize| hidden.ceil_char_boundary((at + length).min(value.range.end));
        let near = hidden
            .get(at..reach(line.len() + SLACK))
            .unwrap_or_default();
        let found = near
            .find(line)
            .map(|offset| at + offset..at + offset + line.len());
        let range = found.clone().unwrap_or(at..reach(line.len()));
        let around = at..reach(line.len() + SLACK);
        if found.is_some() {
            text.push_from(document, range.clone());
        } else if line.contains("xxxx")
            && document.as_str().get(around.clone()) != hidden.get(around)
        {
            text.push_hole("{{ }}", None, document.span(range.clone()));
        } else {
            text.push(line, document.span(range.clone()));
        }
        at = range.end;
        text.push("\n", document.span(at..at));
    }
    text
}
