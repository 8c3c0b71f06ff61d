//! One modelled attribute of any type, as a command would give it.

use crate::model::Name;
use crate::syntax::mq::mqsc_value;

pub(crate) struct Setting {
    pub keyword: &'static str,
    /// `None` if the files do not give it.
    pub value: Option<Name>,
    /// A command names it.
    pub is_given: bool,
    pub(super) is_word: bool,
}

impl Setting {
    /// As a parameter of a command.
    pub fn parameter(&self) -> Option<String> {
        let (keyword, value) = (self.keyword, self.value.as_ref()?);
        let is_count = keyword.starts_with("MAXINST") && value.parse::<u32>().is_ok();
        Some(match value.as_str() {
            _ if self.is_word || is_count => format!("{keyword}({value})"),
            "" if keyword != "TOPICSTR" => format!("{keyword}(' ')"),
            _ => format!("{keyword}({})", mqsc_value(value)),
        })
    }
}
