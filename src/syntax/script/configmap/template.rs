//! Helm's `{{ ... }}`, which is no YAML.

use crate::syntax::text::before_any;
use std::ops::Range;

/// The text with each template action hidden, at the same offsets: blanks for one that has its line
/// to itself, and a plain word for any other.
pub(super) fn hide(text: &str) -> String {
    let mut hidden = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, inside)) = rest.split_once("{{")
        && let Some((action, after)) = inside.split_once("}}")
    {
        hidden.push_str(before);
        let above = hidden.trim_end_matches([' ', '\t']);
        let starts_line = above.is_empty() || above.ends_with('\n');
        let next = after.trim_start_matches([' ', '\t', '\r']);
        let is_alone =
            starts_line && (next.is_empty() || next.starts_with('\n') || next.starts_with("{{"));
        let filler = if is_alone { ' ' } else { 'x' };
        let bytes = b"{{".iter().chain(action.as_bytes()).chain(b"}}");
        hidden.extend(bytes.map(|byte| if *byte == b'\n' { '\n' } else { filler }));
        rest = after;
    }
    hidden + rest
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Control {
    Opens,
    Else,
    End,
}

/// What the line does, if it is one action that steers the template.
pub(super) fn control(line: &str) -> Option<Control> {
    let action = line.trim().strip_prefix("{{")?;
    if action.contains("{{") {
        return None;
    }
    match before_any(action.trim_start_matches(['-', ' ']), &[' ', '-', '}', '(']) {
        "if" | "range" | "with" | "define" => Some(Control::Opens),
        "else" => Some(Control::Else),
        "end" => Some(Control::End),
        _ => None,
    }
}

/// From each offset on, the innermost action that decides whether the text is there at all.
pub(super) fn guards(text: &str) -> Vec<(usize, Option<Range<usize>>)> {
    let (mut guards, mut open) = (Vec::new(), Vec::new());
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if let Some(control) = control(line) {
            if control != Control::Opens {
                open.pop();
            }
            if control != Control::End {
                open.push(start..start + line.trim_end().len());
            }
            guards.push((start, open.last().cloned()));
        }
        start += line.len();
    }
    guards
}
