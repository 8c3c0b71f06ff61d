//! Tells the forms of evidence apart by their content, line by line, since one file may mix them.

use std::borrow::Cow;

use memchr::memmem::Finder;

use super::display::{Block, Blocks, Displays};
use super::error_log::{ErrorLog, starts_message};
use super::event;
use super::pcf::Message;
use super::pcf::amqsact::Traces;
use super::pcf::amqsevt::Events;
use super::pcf::json::Objects;
use super::trace::Trace;
use crate::broker::log::splitter::MessageReader;
use crate::broker::log::{Format, Reader, Record, Unreadable, unwrapped};

pub(in crate::systems::mq) const FORMAT: Format = Format {
    writer: "IBM MQ",
    messages: "AMQ8077, AMQ8245, AMQ8009, AMQ9557, AMQ9776, AMQ9777 and AMQ9782, failed passwords, \
        the output of amqsevt and amqsact, and that of DISPLAY CONN, QSTATUS and CHSTATUS",
    reader: || Box::<Forms>::default(),
};

/// Outside a record, these show that one has lost its start, or has something around each line.
const TELLTALES: [&str; 14] = [
    "Not Authorized [2035]",
    "Channel Blocked [2577]",
    "Reason Qualifier ",
    "User Identifier ",
    "MonitoringType:",
    "_REASON_QUALIFIER",
    "reasonQualifier",
    "operationId",
    "Operation Id",
    " MQXF_",
    "OPENOPTS(",
    "INQUIRE(",
    "EXTCONN(",
    "SUBSTATE(",
];
const HEADLESS: &str =
    "this is part of an event, a trace or a display whose start is missing or not recognised";

struct Forms {
    events: Events,
    traces: Traces,
    objects: Objects,
    blocks: Blocks,
    errors: MessageReader<ErrorLog>,
    /// What those have finished, and what makes records of it.
    messages: Vec<Message>,
    whole_blocks: Vec<Block>,
    trace: Trace,
    displays: Displays,
    telltales: [Finder<'static>; TELLTALES.len()],
    /// A telltale was reported, and no record has started since.
    is_astray: bool,
    last_line: usize,
}

impl Default for Forms {
    fn default() -> Self {
        Self {
            events: Events::default(),
            traces: Traces::default(),
            objects: Objects::default(),
            blocks: Blocks::default(),
            errors: MessageReader::default(),
            messages: Vec::new(),
            whole_blocks: Vec::new(),
            trace: Trace::default(),
            displays: Displays::default(),
            telltales: TELLTALES.map(Finder::new),
            is_astray: false,
            last_line: 0,
        }
    }
}

impl Reader for Forms {
    fn line(&mut self, number: usize, line: &str, records: &mut Vec<Record>) {
        let is_piece = std::mem::replace(&mut self.last_line, number) == number;
        let is_json = is_piece || is_json(line);
        let plain = if is_json {
            Cow::Borrowed(line)
        } else {
            unwrapped(line)
        };
        let plain = match !is_json && (!plain.is_ascii() || plain.contains('\t')) {
            true => plain.replace(['\u{a0}', '\t'], " ").into(),
            false => plain,
        };
        let text = if is_piece { line } else { plain.trim_ascii() };
        // A record that was cut short would swallow the messages after it.
        if self.is_reading() && starts_message(text) && !Blocks::is_start(text) {
            self.objects.give_up(&mut self.messages);
            self.end_texts();
        }
        if is_json || !self.take_text(number, text) {
            self.take_rest(number, line, text, records);
        }
        self.deliver(records);
    }

    fn cut(&mut self) {
        self.events.cut();
        self.traces.cut();
    }

    fn end(&mut self, records: &mut Vec<Record>) {
        self.end_texts();
        self.blocks.end(&mut self.whole_blocks);
        self.objects.end(&mut self.messages);
        self.deliver(records);
        self.errors.end(records);
        self.is_astray = false;
    }

    fn last_held_line(&self) -> usize {
        self.displays.last_line
    }

    fn finish(&mut self, records: &mut Vec<Record>) {
        self.displays.finish(records);
    }
}

impl Forms {
    fn is_reading(&self) -> bool {
        self.objects.is_reading() || self.events.is_reading() || self.traces.is_reading()
    }

    /// Whether the line is part of the text of an event, a trace or a display.
    fn take_text(&mut self, number: usize, text: &str) -> bool {
        let starts = [
            Events::is_start(text),
            Traces::is_start(text),
            Blocks::is_start(text),
        ];
        let [event, trace, block] = starts;
        if event || trace || block {
            self.is_astray = false;
            self.objects.give_up(&mut self.messages);
            if !event {
                self.events.end(&mut self.messages);
            }
            if !trace {
                self.traces.end(&mut self.messages);
            }
        }
        // Displays also take their queue manager from a line outside any block.
        self.blocks.line(number, text, &mut self.whole_blocks)
            || ((event || self.events.is_reading())
                && self.events.line(number, text, &mut self.messages))
            || ((trace || self.traces.is_reading())
                && self.traces.line(number, text, &mut self.messages))
    }

    /// JSON events, and else the error log.
    fn take_rest(&mut self, number: usize, line: &str, text: &str, records: &mut Vec<Record>) {
        let before = self.messages.len();
        let (errors, telltales, is_astray) =
            (&mut self.errors, &self.telltales, &mut self.is_astray);
        self.objects
            .line(number, text, &mut self.messages, |other| {
                if !*is_astray
                    && telltales
                        .iter()
                        .any(|it| it.find(other.as_bytes()).is_some())
                {
                    *is_astray = true;
                    records.push(Record::new(
                        number,
                        "Text",
                        Unreadable::new(HEADLESS).into(),
                    ));
                }
                if other.contains(char::is_alphanumeric) || other.len() == text.len() {
                    let other = if other.len() == text.len() {
                        line
                    } else {
                        other
                    };
                    objects_of(other).for_each(|object| errors.line(number, object, records));
                }
            });
        if self.objects.is_reading() || self.messages.len() > before {
            self.is_astray = false;
            self.end_texts();
        }
    }

    fn end_texts(&mut self) {
        self.events.end(&mut self.messages);
        self.traces.end(&mut self.messages);
        self.blocks.close(&mut self.whole_blocks);
    }

    fn deliver(&mut self, records: &mut Vec<Record>) {
        for message in self.messages.drain(..) {
            match Trace::is_about(&message) {
                true => self.trace.read(&message, records),
                false => records.push(event::record(&message)),
            }
        }
        for block in self.whole_blocks.drain(..) {
            self.displays.read(&block, records);
        }
    }
}

/// Whether a line is JSON with nothing around it, so that no mark in it is a ticket's.
fn is_json(line: &str) -> bool {
    match line.trim_ascii_start().as_bytes() {
        [b'{', b'{', ..] => false,
        [b'{' | b'[', next, ..] => !next.is_ascii_alphanumeric(),
        [first, ..] => b"\"{}[],".contains(first),
        [] => false,
    }
}

/// The error log's reader finds an object only at the start of a word, so an array is cut between them.
fn objects_of(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(
        line.strip_prefix(",{")
            .map_or(line, |_| line.trim_start_matches(',')),
    );
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some(at) = text
            .ends_with(['}', ']'])
            .then(|| text.find("},{\""))
            .flatten()
        else {
            return Some(text);
        };
        rest = text.get(at + 2..);
        text.get(..=at)
    })
}
