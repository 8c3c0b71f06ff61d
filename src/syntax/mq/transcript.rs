//! Pasted `runmqsc` sessions: the commands that worked, and what `DISPLAY` showed.

mod display;
mod lines;
mod parts;
mod replies;

use foldhash::HashSet;
use memchr::memmem;

use self::lines::{BANNER, CHANGING_VERBS, Line, PRODUCTS, Role, lines, lines_with_colon};
use self::parts::{Entered, Part, Reply};
use self::replies::Answer;
use super::{Command, Value, Verb, mqsc};
use crate::source::{Diagnostic, Diagnostics, Mapped, Span};
use crate::syntax::lookalike;
use crate::syntax::text::{before_any, contains_any, first_word, is_any};

pub(crate) fn is_transcript(text: &Mapped) -> bool {
    let holds = |part| memmem::find(text.as_str().as_bytes(), str::as_bytes(part)).is_some();
    let is_output = |line: Line<'_>| {
        matches!(
            line.role,
            Role::Reply(_) | Role::Banner(_) | Role::Echo { numbered: true, .. }
        )
    };
    if holds(BANNER) || PRODUCTS.into_iter().any(holds) {
        return lines(text).any(is_output);
    }
    (holds("AMQ") || holds(" : ")) && lines_with_colon(text).any(is_output)
}

/// The text cut at each banner after the first, with the queue manager that each banner names.
pub(crate) fn sessions(text: &Mapped) -> Vec<(Option<Value>, Mapped)> {
    let mut sessions = Vec::new();
    let (mut qmgr, mut from, mut above) = (None, 0, None);
    for line in lines(text).filter(|line| !line.text.is_empty()) {
        let copyright = contains_any(line.text, &PRODUCTS).then_some(line.whole.start);
        let start = std::mem::replace(&mut above, copyright).unwrap_or(line.whole.start);
        let Role::Banner(name) = line.role else {
            continue;
        };
        if qmgr.is_some() {
            sessions.push((qmgr, text.slice(from..start)));
            from = start;
        }
        let span = text.span_of(line.text);
        // A banner whose name cannot be told stands for a queue manager, as an expression does.
        let unnamed = || super::setmqaut::whole(&Mapped::hole(line.text, None, span));
        qmgr = Some(name.map_or_else(unnamed, |name| Value::verbatim(name, span)));
    }
    sessions.push((qmgr, text.slice(from..text.len())));
    sessions
}

/// Hands on each command that MQ did not refuse, and one for each block of `DISPLAY` output.
pub(crate) fn read(
    text: &Mapped,
    diagnostics: &mut Diagnostics,
    mut each: impl FnMut(Command, &mut Diagnostics),
) {
    let parts = parts::of(text);
    let harmless = parts.harmless.iter().filter(|range| !range.is_empty());
    let harmless = harmless.map(|range| text.span(range.clone()));
    diagnostics.harmless.extend(harmless);
    let echoes = Echoes::of(&parts.list);
    let mut first_partial = None;
    // The unread text that the next line of text would belong to.
    let mut unread: Option<usize> = None;
    for part in &parts.list {
        let above = unread.take();
        match part {
            Part::Command(typed)
                if !typed.echoed && typed.reply.is_none() && echoes.has(typed.text.as_str()) =>
            {
                diagnostics.statements.push(typed.text.whole_span());
            }
            Part::Command(command) => entered(command, diagnostics, &mut each),
            Part::Reply(reply) => {
                first_partial = first_partial.or(shown(text, reply, diagnostics, &mut each));
            }
            Part::Frame(line) | Part::Text(line, _) => {
                let span = text.span_of(line);
                let is_rule = match part {
                    Part::Text(_, true) => lookalike::holds_command(line),
                    _ => lookalike::holds_rule(line) || lookalike::is_listing(line),
                };
                if let (Part::Text(..), Some(at)) = (part, above)
                    && let Some(piece) = diagnostics.list.get_mut(at)
                {
                    (piece.span, unread) = (piece.span.to(span), above);
                } else if is_rule && !echoes.has_one_in(line) {
                    unread = Some(diagnostics.list.len());
                    let message = "this looks like a rule, but is no command or reply of `runmqsc`";
                    let help = "give it in a file of its own, or read all with `--dialect paste`";
                    diagnostics.push(Diagnostic::unread(span, message).help(help));
                } else {
                    diagnostics.harmless.push(span);
                }
            }
        }
    }
    if let Some(span) = first_partial {
        let message = "this DISPLAY shows only some attributes, so the picture may be partial";
        let notice = Diagnostic::notice(span, message);
        diagnostics.push(notice.help("add `ALL` to the command, or use `dmpmqcfg -a`"));
    }
}

fn entered(
    command: &Entered<'_>,
    diagnostics: &mut Diagnostics,
    each: impl FnMut(Command, &mut Diagnostics),
) {
    let text = &command.text;
    let is_change = is_any(first_word(text.as_str()), &CHANGING_VERBS);
    let first_line = text.span_of(before_any(text.as_str(), &['\n']).trim_end());
    let left_out = match command.reply.map(|id| (id.0, id.answer())) {
        Some((id, Answer::Refused)) => {
            let message = format!("MQ answered this with {id}, so it is left out");
            Diagnostic::notice(first_line, message)
        }
        Some((id, Answer::Unclear))
            if is_change && !command.reply.is_some_and(display::shows_attributes) =>
        {
            let message = format!("MQ answered this with {id}, which may or may not be a refusal");
            Diagnostic::unread(text.span_of(text.as_str().trim_end()), message)
                .help("remove the reply if the command worked, and the command if it did not")
        }
        _ => return mqsc::read(text, diagnostics, each),
    };
    diagnostics.statements.push(text.whole_span());
    diagnostics.push(left_out);
}

/// Hands on what a reply displays. Gives its place if that is only some of the attributes.
fn shown(
    text: &Mapped,
    reply: &Reply<'_>,
    diagnostics: &mut Diagnostics,
    mut each: impl FnMut(Command, &mut Diagnostics),
) -> Option<Span> {
    let rows = reply.rows.iter().map(|row| text.span_of(row));
    let rows = rows.reduce(Span::to)?;
    match display::read(reply.id, text, &reply.rows, rows) {
        Ok(Some(block)) => {
            diagnostics.statements.push(block.command.span);
            // Flags such as `SHARE` may stand before its first attribute, and after its last.
            diagnostics.harmless.push(rows);
            each(block.command, diagnostics);
            block.partial
        }
        unused => {
            diagnostics.statements.push(rows);
            diagnostics.list.extend(unused.err());
            None
        }
    }
}

/// The commands that `runmqsc` echoed. The same words as they were typed are no second command.
pub(crate) struct Echoes(HashSet<String>);

impl Echoes {
    pub fn in_text(text: &Mapped) -> Self {
        Self::of(&parts::of(text).list)
    }

    fn of(parts: &[Part<'_>]) -> Self {
        let echoes = parts.iter().filter_map(|part| match part {
            Part::Command(command) if command.echoed => Some(spelling(command.text.as_str())),
            _ => None,
        });
        Self(echoes.collect())
    }

    fn has(&self, typed: &str) -> bool {
        !self.0.is_empty() && self.0.contains(&spelling(typed))
    }

    /// Whether the text is one of them, or feeds one to `runmqsc`.
    pub fn has_one_in(&self, line: &str) -> bool {
        let fed = line.split_once("echo ").and_then(|(_, rest)| {
            let quoted = rest.rsplit_once('|')?.0.trim();
            quoted.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
        });
        self.has(fed.unwrap_or(line))
    }
}

/// The same however the command is broken into lines, and whatever its case outside quotes.
fn spelling(command: &str) -> String {
    let lines = command.lines();
    let lines = lines.map(|line| line.trim_end().trim_end_matches(['+', '-', ';']));
    let mut is_quoted = false;
    let letters = lines.flat_map(str::chars).filter(|c| !c.is_whitespace());
    let fold = |c: char| {
        is_quoted ^= c == '\'';
        if is_quoted { c } else { c.to_ascii_uppercase() }
    };
    letters.map(fold).collect()
}

/// Where each line that `runmqsc` printed starts, in a text that holds other things too.
pub(crate) fn output_in(text: &Mapped) -> Vec<usize> {
    parts::of(text).output
}

pub(crate) fn is_echo(line: &Mapped) -> bool {
    lines(line).any(|line| matches!(line.role, Role::Echo { .. }))
}

pub(crate) fn is_reply(line: &Mapped) -> bool {
    lines(line).any(|line| matches!(line.role, Role::Reply(_)))
}

/// Whether the line is a reply that refuses a command.
pub(crate) fn is_refusal(line: &Mapped) -> bool {
    lines(line).any(|line| match line.role {
        Role::Reply(id) => id.answer() == Answer::Refused && !id.is_foreign(),
        _ => false,
    })
}

/// Each `DISPLAY` whose output is here, with no sign that a part was cut out.
pub(super) fn whole_displays(text: &Mapped) -> Vec<Command> {
    let parts = parts::of(text).list;
    let mut displays = Vec::new();
    for (at, part) in parts.iter().enumerate() {
        let Part::Command(command) = part else {
            continue;
        };
        if !is_any(first_word(command.text.as_str()), &["DISPLAY", "DIS"]) {
            continue;
        }
        let rest = parts.iter().skip(at + 1);
        let mut rest = rest.take_while(|part| !matches!(part, Part::Command(_)));
        let is_intact = rest.all(|part| match part {
            Part::Reply(reply) if reply.id.found_nothing() => true,
            Part::Reply(reply) => display::shows_attributes(reply.id) && !reply.rows.is_empty(),
            Part::Text(line, _) => !is_omission(line),
            _ => true,
        });
        if command.reply.is_some() && is_intact {
            mqsc::read(&command.text, &mut Diagnostics::default(), |command, _| {
                displays.extend((command.verb != Verb::NotKnowable).then_some(command));
            });
        }
    }
    displays
}

/// Whether the line stands for output that was cut out, as `...` and `<snip>` do.
pub(crate) fn is_omission(line: &str) -> bool {
    let inside = line.trim_matches(|c: char| "[]<>()- ".contains(c));
    inside.starts_with("...") || inside.starts_with('\u{2026}') || is_any(inside, &["snip", "etc."])
}

#[cfg(test)]
mod tests;
