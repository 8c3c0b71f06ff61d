//! The text of `amqsevt`, also with `-d`: a banner, and then `Label : value` on each line.

use super::{Form, Key, Message};

/// Nothing marks the end of a message, so this many lines that are no fields end it.
const MOST_STRAY_LINES: usize = 3;

#[derive(Default)]
pub(in crate::systems::mq::log) struct Events {
    message: Option<Message>,
    /// The field on the last line that had a label, if it is of interest.
    last: Option<Key>,
    /// The last line was that field.
    is_in_field: bool,
    /// Lines without a label, which are the rest of that field if another follows.
    stray: Vec<String>,
}

impl Events {
    pub fn is_start(text: &str) -> bool {
        is_banner(text) || field(text).is_some_and(|(label, _)| is_first_label(label))
    }

    pub fn is_reading(&self) -> bool {
        self.message.is_some()
    }

    /// False if the line may be something else's. `text` is trimmed.
    pub fn line(&mut self, number: usize, text: &str, whole: &mut Vec<Message>) -> bool {
        let field = field(text);
        let key = field.and_then(|(label, _)| Key::of(label));
        let is_typed = |message: &Message| message.header.has(Key::EventType);
        let starts_bare = key == Some(Key::EventType) && self.message.as_ref().is_none_or(is_typed);
        if starts_bare || is_banner(text) {
            self.end(whole);
            self.message = Some(Message::at(number, Form::Event));
        }
        let Some(message) = &mut self.message else {
            return false;
        };
        self.is_in_field = field.is_some();
        let Some((label, value)) = field else {
            if Key::of(text) == Some(Key::Call) {
                message.form = Form::Trace;
                whole.extend(message.start_call(number));
                self.last = None;
            } else if is_group(text) || is_banner(text) {
                self.last = None;
            } else if !text.is_empty() {
                self.stray.push(text.to_owned());
                if self.stray.len() > MOST_STRAY_LINES {
                    self.end(whole);
                }
                return false;
            }
            return true;
        };
        for (more, last) in self.stray.drain(..).filter_map(|it| Some((it, self.last?))) {
            // A mail does not wrap within an id, so this is something that was put in between.
            let is_id = matches!(last, Key::User | Key::ClientUser | Key::Login | Key::Qmgr);
            match is_id && message.fields_for(last).get(last).is_some() {
                true => message.is_cut = true,
                false => message.fields_for(last).append(last, &more),
            }
        }
        match (label, key, self.last) {
            ("", _, Some(last)) => message.fields_for(last).append(last, value),
            ("", ..) => {}
            (_, Some(key), _) => {
                let is_new = message.fields_for(key).set(key, value);
                // The start of the next event is lost, and the two cannot be told apart.
                message.is_cut |= !is_new && key == Key::Qualifier;
                self.last = is_new.then_some(key);
            }
            (_, None, _) => self.last = None,
        }
        true
    }

    /// The file ends within the last line, so its value may be only the start of one.
    pub fn cut(&mut self) {
        if let (Some(message), Some(last), true) = (&mut self.message, self.last, self.is_in_field)
        {
            let is_blocked = message
                .header
                .word(Key::Qualifier)
                .as_str()
                .starts_with("channel");
            let is_idle = match last {
                Key::Program | Key::TopicsTried => true,
                Key::Channel | Key::Connection => !is_blocked,
                // A part of its name is no qualifier.
                Key::Qualifier => true,
                _ => false,
            };
            if !is_idle {
                message.fields_for(last).remove(last);
                message.is_cut = true;
            }
        }
    }

    pub fn end(&mut self, whole: &mut Vec<Message>) {
        whole.extend(std::mem::take(self).message);
    }
}

fn is_banner(text: &str) -> bool {
    let rest = text.trim_start_matches(['*', ' ']);
    rest.starts_with("Message #") && rest.contains(" Bytes) on ")
}

fn is_first_label(label: &str) -> bool {
    label.starts_with(['E', 'e']) && Key::of(label) == Some(Key::EventType)
}

fn is_group(text: &str) -> bool {
    let name = super::Folded::new(text);
    matches!(
        name.as_str(),
        "commandcontext" | "commanddata" | "appdistlist"
    )
}

/// A label, which is empty where a list goes on, and its value.
fn field(text: &str) -> Option<(&str, &str)> {
    let (label, value) = text.split_once(':')?;
    let is_label = |byte: u8| byte.is_ascii_alphanumeric() || b" _[]".contains(&byte);
    let is_field = (label.is_empty() || label.ends_with(' '))
        && !label.starts_with("AMQ")
        && label.trim_ascii_end().bytes().all(is_label);
    is_field.then(|| (label.trim_ascii_end(), value))
}
