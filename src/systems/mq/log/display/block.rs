//! The blocks that `runmqsc` prints for `DISPLAY CONN`, `QSTATUS` and `CHSTATUS`.

use crate::model::Name;

pub(super) const CONNECTION: &str = "AMQ8276";
pub(super) const QUEUE: &str = "AMQ8450";
pub(super) const CHANNEL: &str = "AMQ8417";

#[rustfmt::skip]
const OF_BLOCK: [&str; 19] = [
    "CONN", "TYPE", "USERID", "APPLTAG", "APPLTYPE", "CHANNEL", "CONNAME", "QUEUE", "INPUT", "OUTPUT",
    "BROWSE", "INQUIRE", "SET", "IPPROCS", "OPPROCS", "MCAUSER", "CHLTYPE", "STATUS", "RAPPLTAG",
];
const OF_HANDLE: [&str; 7] = [
    "OBJNAME", "OBJTYPE", "OPENOPTS", "TOPICSTR", "SUBID", "DEST", "DESTQMGR",
];
/// No value is longer than a topic string.
const LONGEST: usize = 16 << 10;
/// How many handles of one connection are held at a time.
const MOST_HANDLES: usize = 1024;

#[derive(Clone, Default)]
pub(super) struct Attributes {
    pub line: usize,
    values: Vec<(&'static str, Name)>,
}

impl Attributes {
    fn at(line: usize) -> Self {
        Self {
            line,
            values: Vec::new(),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.values.iter().any(|(known, _)| *known == key)
    }

    /// `None` also if it is blank.
    pub fn get(&self, key: &str) -> Option<&str> {
        let (_, value) = self.values.iter().find(|(known, _)| *known == key)?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    pub fn is(&self, key: &str, words: &[&str]) -> bool {
        self.get(key)
            .is_some_and(|value| crate::syntax::text::is_any(value, words))
    }
}

pub(in crate::systems::mq::log) struct Block {
    pub(super) id: &'static str,
    pub(super) qmgr: Option<Name>,
    pub(super) own: Attributes,
    pub(super) handles: Vec<Attributes>,
    pub(super) is_cut: bool,
}

#[derive(Default)]
pub(in crate::systems::mq::log) struct Blocks {
    /// As the banner of `runmqsc` names it.
    qmgr: Option<Name>,
    block: Option<Block>,
    /// An attribute whose bracket is still open, since a mail has wrapped it.
    open: String,
}

impl Blocks {
    pub fn is_start(text: &str) -> bool {
        id(text).is_some()
    }

    pub fn is_reading(&self) -> bool {
        self.block.is_some()
    }

    /// False if the line may be something else's. `text` is trimmed.
    pub fn line(&mut self, number: usize, text: &str, whole: &mut Vec<Block>) -> bool {
        if let Some(id) = id(text) {
            self.close(whole);
            self.block = Some(Block {
                id,
                qmgr: self.qmgr.clone(),
                own: Attributes::at(number),
                handles: Vec::new(),
                is_cut: false,
            });
            // The REST API and a chat put the whole block on one line.
            if let Some((_, rest)) = text.split_once(". ") {
                self.attributes(number, rest.trim_start(), whole);
            }
            return true;
        }
        if self.is_reading() && self.attributes(number, text, whole) {
            return true;
        }
        self.close(whole);
        if let Some(name) = text.strip_prefix("Starting MQSC for queue manager ") {
            self.qmgr = Some(name.strip_suffix('.').unwrap_or(name).into());
        } else if text.ends_with(" read.") && text.contains(" MQSC command") {
            self.qmgr = None;
        }
        false
    }

    fn attributes(&mut self, number: usize, text: &str, whole: &mut Vec<Block>) -> bool {
        let Some(block) = &mut self.block else {
            return false;
        };
        // Most likely the value is cut short, and this is something else.
        if !self.open.is_empty() && text.contains(':') {
            return false;
        }
        let mut open = std::mem::take(&mut self.open);
        let mut rest = text;
        if !open.is_empty() {
            // A list of options has no blanks, so it may be broken anywhere.
            open.extend([
                if open.starts_with("OPENOPTS") {
                    ""
                } else {
                    " "
                },
                text,
            ]);
            rest = &open;
        }
        while !rest.is_empty() {
            let is_letter = |byte: &u8| byte.is_ascii_alphanumeric();
            let (key, after) = rest.split_at(rest.bytes().take_while(is_letter).count());
            let length = match after.starts_with('(') && !key.is_empty() {
                true => closing(after),
                false if ["CURRENT", "SAVED", "SHORT"].contains(&key) => Some(0),
                false => {
                    let is_half_key = OF_HANDLE.iter().any(|it| it.starts_with(rest));
                    block.is_cut |= is_half_key || rest.len() < text.len();
                    return false;
                }
            };
            let Some((value, after)) = length.map(|length| after.split_at(length)) else {
                self.open = rest.to_owned();
                return rest.len() < LONGEST;
            };
            let value = value
                .get(1..value.len().saturating_sub(1))
                .unwrap_or_default();
            whole.extend(block.set(number, key, value.trim()));
            rest = after.trim_start();
        }
        true
    }

    pub fn close(&mut self, whole: &mut Vec<Block>) {
        if let Some(mut block) = self.block.take() {
            block.is_cut |= !std::mem::take(&mut self.open).is_empty();
            whole.push(block);
        }
    }

    pub fn end(&mut self, whole: &mut Vec<Block>) {
        self.close(whole);
        self.qmgr = None;
    }
}

impl Block {
    /// Gives the handles so far as a block of their own, if they are many.
    fn set(&mut self, line: usize, key: &str, value: &str) -> Option<Self> {
        let find =
            |keys: &[&'static str]| keys.iter().copied().find(|it| it.eq_ignore_ascii_case(key));
        if let Some(key) = find(&OF_BLOCK) {
            // The line that opens the next block is lost.
            match self.own.has(key) {
                true => self.is_cut = true,
                false => self.own.values.push((key, value.into())),
            }
            return None;
        }
        let key = find(&OF_HANDLE)?;
        let mut part = None;
        if self.handles.last().is_none_or(|handle| handle.has(key)) {
            part = (self.handles.len() >= MOST_HANDLES).then(|| Self {
                qmgr: self.qmgr.clone(),
                own: self.own.clone(),
                handles: std::mem::take(&mut self.handles),
                ..*self
            });
            self.handles.push(Attributes::at(line));
        }
        self.handles.last_mut()?.values.push((key, value.into()));
        part
    }
}

fn id(text: &str) -> Option<&'static str> {
    let (start, rest) = text.split_at_checked(CONNECTION.len())?;
    let id = [CONNECTION, QUEUE, CHANNEL]
        .into_iter()
        .find(|id| id.eq_ignore_ascii_case(start))?;
    rest.trim_start_matches(['I', 'i', ' '])
        .starts_with(':')
        .then_some(id)
}

/// The length of the brackets that open here, with all within them.
fn closing(text: &str) -> Option<usize> {
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    Some(end? + 1)
}
