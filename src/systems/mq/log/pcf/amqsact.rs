//! The text of `amqsact`: a header, then each call as fields (`-v`) or as a row, then a rule of `=`.

use super::{Fields, Form, Key, Message};

#[derive(Default)]
pub(in crate::systems::mq::log) struct Traces {
    message: Option<Message>,
    /// The field on the last line, if it is of interest.
    last: Option<Key>,
    /// A quotation that a mail has broken is still open.
    is_in_quotes: bool,
    /// The last line was a rule, or else the trailer.
    is_ruled: bool,
}

impl Traces {
    pub fn is_start(text: &str) -> bool {
        text.starts_with(['M', 'm'])
            && (text.split_once(':')).is_some_and(|(label, value)| {
                Key::of(label) == Some(Key::MonitoringType)
                    && super::Folded::new(value).as_str() == "mqiactivitytrace"
            })
    }

    pub fn is_reading(&self) -> bool {
        self.message.is_some()
    }

    /// False if the line may be something else's. `text` is trimmed.
    pub fn line(&mut self, number: usize, text: &str, whole: &mut Vec<Message>) -> bool {
        if Self::is_start(text) {
            self.end(whole);
            self.message = Some(Message::at(number, Form::Trace));
            return true;
        }
        let Some(message) = self.message.as_mut().filter(|_| !text.is_empty()) else {
            return text.is_empty();
        };
        if self.is_in_quotes
            && let Some(last) = self.last
        {
            self.is_in_quotes = false;
            match text.strip_suffix(QUOTES).filter(|_| !text.contains(": ")) {
                Some(rest) => {
                    message.fields_for(last).append(last, rest);
                    return true;
                }
                None => lose(message, last),
            }
        }
        self.is_ruled = text.starts_with("=====") || text.ends_with("Records Processed.");
        // In a summary a rule also stands above the rows.
        if self.is_ruled {
            if !message.calls.is_empty() {
                self.end(whole);
            }
            return true;
        }
        if text.starts_with(|c: char| c.is_ascii_digit()) {
            return self.numbered(number, text, whole);
        }
        let Some((label, value)) = text.split_once(':') else {
            // A mail may have moved a long value to a line of its own.
            if let (Some(last), Some(value)) = (self.last.take(), unquoted(text)) {
                message.fields_for(last).append(last, value);
            }
            return false;
        };
        let (key, value) = (Key::of(label), value.trim_ascii());
        let is_told = |call: &Fields| call.has(Key::Operation);
        if key == Some(Key::Call)
            || (key == Some(Key::Operation) && message.calls.last().is_none_or(is_told))
        {
            whole.extend(message.start_call(number));
        }
        let inside = unquoted(value);
        let opened = value.strip_prefix(QUOTES).filter(|_| inside.is_none());
        let value = inside.or(opened).unwrap_or(value);
        self.last = key.filter(|key| message.fields_for(*key).set(*key, value));
        self.is_in_quotes = opened.is_some() && self.last.is_some();
        !label.contains("AMQ")
    }

    /// A row of the summary, or a line of a hexadecimal dump.
    fn numbered(&mut self, number: usize, text: &str, whole: &mut Vec<Message>) -> bool {
        let Some(message) = &mut self.message else {
            return false;
        };
        if let Some((offset, bytes)) = text.split_once(": ")
            && offset.len() == 8
        {
            if self.last == Some(Key::ConnectionId) && message.calls.is_empty() {
                message.header.append(Key::ConnectionId, bytes);
            }
            return true;
        }
        self.last = None;
        let mut words = text.split_ascii_whitespace().skip(1);
        let row = [
            Key::Date,
            Key::Time,
            Key::Operation,
            Key::Completion,
            Key::Reason,
            Key::Handle,
        ];
        let row = row.map(|key| (key, words.next()));
        if !text.contains(" MQXF_") && !text.contains(" MQCC_") {
            return false;
        }
        message.form = Form::Summary;
        whole.extend(message.start_call(number));
        let Some(call) = message.calls.last_mut() else {
            return true;
        };
        // The name may be padded to its full length.
        let rest = String::from_iter(words);
        let name = (!rest.is_empty()).then(|| rest.strip_prefix('(')?.strip_suffix(')'));
        if row.iter().any(|(_, word)| word.is_none()) || name == Some(None) {
            return true;
        }
        for (key, word) in row.into_iter().chain([(Key::ObjectName, name.flatten())]) {
            call.set(key, word.unwrap_or_default());
        }
        true
    }

    /// The file ends within the last line, so its value may be only the start of one.
    pub fn cut(&mut self) {
        match (&mut self.message, self.last) {
            (Some(message), _) if message.form == Form::Summary && !has_ended(message) => {
                message.calls.pop();
            }
            (Some(message), Some(last)) if !has_ended(message) => lose(message, last),
            _ => {}
        }
    }

    pub fn end(&mut self, whole: &mut Vec<Message>) {
        let ended = std::mem::take(self);
        let Some(mut message) = ended.message else {
            return;
        };
        if let (true, Some(last)) = (ended.is_in_quotes, ended.last) {
            lose(&mut message, last);
        }
        if !ended.is_ruled && !has_ended(&message) {
            message.is_cut = true;
            // The strings of a topic come last, and without them it would be another.
            let is_queue = |call: &Fields| call.is(Key::ObjectType, (1, "queue"));
            message.calls.pop_if(|call| !is_queue(call));
        }
        whole.push(message);
    }
}

/// No call follows a disconnection.
fn has_ended(message: &Message) -> bool {
    let last = message.calls.last();
    last.is_some_and(|call| call.word(Key::Operation).as_str() == "disc")
}

/// Forgets a value that is not whole, and so the call that it belongs to.
fn lose(message: &mut Message, key: Key) {
    message.is_cut = true;
    message.fields_for(key).remove(key);
    if !key.is_of_connection() {
        message
            .calls
            .last_mut()
            .into_iter()
            .for_each(|call| call.remove(Key::Operation));
    }
}

const QUOTES: [char; 3] = ['\'', '\u{2018}', '\u{2019}'];

fn unquoted(value: &str) -> Option<&str> {
    value.strip_prefix(QUOTES)?.strip_suffix(QUOTES)
}
