//! The JSON of `amqsevt`: objects one after another, one to a line, or in an array.
//!
//! An event is found by its own keys, so what stands around it makes no difference, and one
//! that is cut short does not take the next with it.

use memchr::{memmem, memrchr2};

use super::object::parse;
use super::{Form, Message};

/// The keys of an event whose values are objects.
const PARTS: [&str; 5] = ["Source\"", "Type\"", "Reason\"", "Creation\"", "Data\""];
const PART_START: &str = "\"event";
/// A longer event is unread.
const LONGEST: usize = 16 << 20;

pub(in crate::systems::mq::log) struct Objects {
    finder: memmem::Finder<'static>,
    /// The event so far, from its first part on.
    text: String,
    open: Option<Open>,
    /// The line of a `{` that may turn out to start an event.
    brace: Option<usize>,
    has_found: bool,
    last_line: usize,
}

struct Open {
    line: usize,
    depth: usize,
    is_in_string: bool,
    /// A bit for each of [`PARTS`] that it has.
    parts: u8,
}

impl Default for Objects {
    fn default() -> Self {
        Self {
            finder: memmem::Finder::new(PART_START),
            text: String::new(),
            open: None,
            brace: None,
            has_found: false,
            last_line: 0,
        }
    }
}

impl Objects {
    pub fn is_reading(&self) -> bool {
        self.open.is_some()
    }

    /// Gives each piece of the line that is part of no event to `other`.
    pub fn line(
        &mut self,
        number: usize,
        line: &str,
        whole: &mut Vec<Message>,
        mut other: impl FnMut(&str),
    ) {
        // A mail wraps at a blank. A line that is too long comes in pieces under one number.
        if std::mem::replace(&mut self.last_line, number) != number && self.is_reading() {
            self.text.push(' ');
        }
        let mut rest = line;
        while !rest.is_empty() {
            if !self.is_reading() {
                let mut starts = self.finder.find_iter(rest.as_bytes());
                let start = starts.find(|at| rest.get(*at..).and_then(part).is_some());
                let (before, event) = rest.split_at(start.unwrap_or(rest.len()));
                if let Some(at) = memrchr2(b'{', b'}', before.as_bytes()) {
                    self.brace = (before.as_bytes().get(at) == Some(&b'{')).then_some(number);
                }
                other(before);
                if start.is_none() {
                    return;
                }
                self.start(number);
                rest = event;
            }
            rest = self.scan(number, rest, whole);
        }
    }

    fn start(&mut self, number: usize) {
        let brace = self.brace.take().filter(|line| number - line < 4);
        self.text.clear();
        self.text.push('{');
        self.has_found = true;
        self.open = Some(Open {
            line: brace.unwrap_or(number),
            depth: 1,
            is_in_string: false,
            parts: 0,
        });
    }

    /// Reads on in the open event, and gives what follows it.
    fn scan<'t>(&mut self, number: usize, text: &'t str, whole: &mut Vec<Message>) -> &'t str {
        let Some(open) = &mut self.open else {
            return text;
        };
        let mut bytes = text.bytes().enumerate();
        let mut end = None;
        while let Some((at, byte)) = bytes.next() {
            match byte {
                b'"' => {
                    if let Some(bit) = text.get(at..).and_then(part) {
                        if open.is_in_string || open.depth != 1 || open.parts & bit != 0 {
                            self.brace = Some(number);
                            self.give_up(whole);
                            return text.get(at..).unwrap_or_default();
                        }
                        open.parts |= bit;
                    }
                    open.is_in_string ^= true;
                }
                b'\\' if open.is_in_string => drop(bytes.next()),
                b'{' if !open.is_in_string => open.depth += 1,
                b'}' if !open.is_in_string => {
                    open.depth -= 1;
                    if open.depth == 0 {
                        end = Some(at + 1);
                        break;
                    }
                }
                _ => {}
            }
        }
        let (inside, after) = text.split_at(end.unwrap_or(text.len()));
        if self.text.len() < LONGEST {
            self.text.push_str(inside);
        }
        if end.is_some() {
            match parse(open.line, &self.text) {
                Some(message) => {
                    whole.push(message);
                    self.open = None;
                }
                None => self.give_up(whole),
            }
        }
        after
    }

    /// Ends an event that is not whole.
    pub fn give_up(&mut self, whole: &mut Vec<Message>) {
        whole.extend(self.open.take().map(|open| cut(open.line)));
    }

    pub fn end(&mut self, whole: &mut Vec<Message>) {
        let brace = self.brace.filter(|_| self.has_found && !self.is_reading());
        self.give_up(whole);
        whole.extend(brace.map(cut));
        *self = Self::default();
    }
}

fn cut(line: usize) -> Message {
    Message {
        is_cut: true,
        ..Message::at(line, Form::Event)
    }
}

/// The bit of the part whose key starts here.
fn part(text: &str) -> Option<u8> {
    let name = text.strip_prefix(PART_START)?;
    let mut parts = PARTS.iter().enumerate();
    let (index, rest) = parts.find_map(|(index, part)| Some((index, name.strip_prefix(part)?)))?;
    let value = rest
        .trim_ascii_start()
        .strip_prefix(':')
        .unwrap_or(rest)
        .trim_ascii_start();
    (value.is_empty() || value.starts_with('{')).then_some(1 << index)
}
