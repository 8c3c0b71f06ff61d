//! Commands and comments in one language, so that all of the text can be run or read back with `-f`.

use super::{escape, layout};
use crate::syntax::language::Dialect;

pub(crate) struct Script {
    dialect: Dialect,
    text: String,
}

impl Script {
    pub fn new(dialect: Dialect) -> Self {
        let text = String::new();
        Self { dialect, text }
    }

    pub fn comment(&mut self, text: &str) {
        self.wrapped("", text);
    }

    /// Nothing, if there are no items.
    pub fn list(&mut self, title: &str, items: &[String]) {
        if !items.is_empty() {
            self.gap();
            self.comment(&format!("{title}:"));
            items.iter().for_each(|item| self.wrapped("  - ", item));
        }
    }

    /// One in another language would break the script, so it stands in a comment.
    pub fn command(&mut self, dialect: Dialect, text: &str) {
        if dialect == self.dialect {
            self.text.extend([text, "\n"]);
            return;
        }
        self.comment(&format!("Run apart, as {}:", dialect.language().title));
        for line in text.lines() {
            self.comment_line(&format!("  {}", escape::terminal(line)));
        }
    }

    /// A blank line, unless nothing or one stands above.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn finish(self) -> String {
        self.text
    }

    fn width(&self) -> Option<usize> {
        // A card has 72 columns, and the marks of a comment take seven.
        matches!(self.dialect, Dialect::Acf2 | Dialect::Racf).then_some(65)
    }

    fn wrapped(&mut self, lead: &str, text: &str) {
        for line in layout::paragraph_within(self.width().unwrap_or(96), lead, text).lines() {
            self.comment_line(line);
        }
    }

    /// What stands past the edge of a card is lost, and with it the end of the comment.
    fn comment_line(&mut self, line: &str) {
        let line = match self.dialect {
            Dialect::Racf => line.replace("*/", "* /"),
            _ => line.to_owned(),
        };
        let characters = Vec::from_iter(line.chars());
        for part in characters.chunks(self.width().unwrap_or(usize::MAX)) {
            self.marked(&String::from_iter(part));
        }
    }

    fn marked(&mut self, line: &str) {
        self.text += &match self.dialect {
            // In the first column, `/*` would end the input of a batch job.
            Dialect::Racf => format!(" /* {line} */"),
            // A last `+` or `-` could join the next line to the comment.
            Dialect::Mqsc | Dialect::Acf2 if line.ends_with(['+', '-']) => format!("* {line} ."),
            Dialect::Mqsc | Dialect::Acf2 => format!("* {line}"),
            // `cmd` fills in variables even here.
            Dialect::Batch => format!("REM {}", line.replace('%', "%%")),
            _ => format!("# {line}"),
        };
        self.text.push('\n');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commented(dialect: Dialect, text: &str) -> String {
        let mut script = Script::new(dialect);
        script.comment(text);
        script.finish()
    }

    #[test]
    fn no_text_leaves_its_comment() {
        assert_eq!(commented(Dialect::Racf, "a/*/b"), " /* a/* /b */\n");
        assert_eq!(commented(Dialect::Acf2, "PAY.-"), "* PAY.- .\n");
        let broken = commented(Dialect::Mqsc, "a\nDELETE QLOCAL(B)");
        assert_eq!(broken.lines().count(), 1);
    }

    #[test]
    fn a_long_word_is_broken_to_fit_a_card() {
        for dialect in [Dialect::Racf, Dialect::Acf2] {
            let text = commented(dialect, &"A-*/".repeat(50));
            assert!(text.lines().all(|line| line.len() <= 72), "{text}");
            assert_eq!(text.matches('A').count(), 50);
        }
    }

    #[test]
    fn a_command_in_another_language_is_not_run() {
        let mut script = Script::new(Dialect::Racf);
        script.command(Dialect::Mqsc, "DEFINE TOPIC('A') TOPICSTR('a')");
        assert!(script.finish().lines().all(|line| line.starts_with(" /* ")));
    }
}
