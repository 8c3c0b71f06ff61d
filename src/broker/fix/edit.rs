use crate::broker::{Policy, PolicyFile};
use crate::source::{FileId, SourceFile, Span};

/// Puts `text` in place of `span`.
#[derive(Clone, Debug, Eq, PartialEq)]
pub(crate) struct Edit {
    pub span: Span,
    /// With `\n` for a line end. It gets the file's own when it is applied.
    pub text: String,
}

impl Edit {
    /// The file that added commands go to: the last one that is not `--with`.
    pub fn last_file(policy: &Policy) -> Option<(FileId, &PolicyFile)> {
        (0..)
            .map(FileId)
            .zip(&policy.files)
            .filter(|(_, file)| !file.what_if)
            .last()
    }

    /// Adds whole lines at the end of a file.
    pub fn append(policy: &Policy, file: FileId, lines: &str) -> Self {
        let text = &policy.sources.file(file).text;
        let gap = if text.is_empty() || text.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        Self {
            span: Span::new(file, text.len()..text.len()),
            text: format!("{gap}{}\n", lines.trim_end()),
        }
    }

    /// Adds whole lines above the line on which `statement` starts.
    pub fn insert_before(policy: &Policy, statement: Span, lines: &str) -> Self {
        let start = policy
            .sources
            .file(statement.file)
            .lines_around(statement.range())
            .start;
        Self {
            span: Span::new(statement.file, start..start),
            text: format!("{}\n", lines.trim_end()),
        }
    }

    /// Adds whole lines below the line on which `statement` ends.
    pub fn insert_after(policy: &Policy, statement: Span, lines: &str) -> Self {
        let file = policy.sources.file(statement.file);
        match file.lines_around(statement.range()).end {
            end if end == file.text.len() => Self::append(policy, statement.file, lines),
            end => Self::insert_before(policy, Span::new(statement.file, end..end), lines),
        }
    }

    /// How many blanks the line on which `statement` starts begins with.
    pub fn indent_at(policy: &Policy, statement: Span) -> usize {
        let file = policy.sources.file(statement.file);
        let lines = file
            .text
            .get(file.lines_around(statement.range()))
            .unwrap_or_default();
        lines.len() - lines.trim_start_matches(' ').len()
    }

    /// Takes out the whole lines that `statement` touches.
    pub fn remove(policy: &Policy, statement: Span) -> Self {
        let lines = policy
            .sources
            .file(statement.file)
            .lines_around(statement.range());
        Self {
            span: Span::new(statement.file, lines),
            text: String::new(),
        }
    }
}

/// `file` with those of `edits` that are its own. `None` if two overlap.
pub(crate) fn apply(id: FileId, file: &SourceFile, edits: &[Edit]) -> Option<SourceFile> {
    let mut edits: Vec<&Edit> = edits.iter().filter(|edit| edit.span.file == id).collect();
    edits.sort_by_key(|edit| edit.span);
    let (mut text, mut done) = (String::new(), 0);
    for edit in edits {
        text += file.text.get(done..edit.span.range().start)?;
        text += &edit.text.replace('\n', file.line_end());
        done = edit.span.range().end;
    }
    text += file.text.get(done..)?;
    let mut edited = SourceFile::new(&file.name, text);
    edited.had_byte_order_mark = file.had_byte_order_mark;
    edited.decoded_from = file.decoded_from;
    Some(edited)
}
