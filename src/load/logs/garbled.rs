//! Text that was decoded in the wrong encoding, in which no record would be found.
//!
//! PowerShell's `>>` appends UTF-16 to a file in any encoding, and a program appends bytes to UTF-16.

/// So many characters in a row are no accident, even in Chinese.
const RUN: usize = 24;

pub(super) fn check(line: &str) -> Result<(), &'static str> {
    let is_text = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let is_widened = |window: &[u8; RUN]| {
        let (pairs, _) = window.as_chunks();
        pairs.iter().all(|[low, high]| is_text(low) && *high == 0)
    };
    if line.contains('\0') && line.as_bytes().array_windows().any(is_widened) {
        return Err(
            "this line is UTF-16 with no byte order mark; give `--encoding utf-16le`, or save all of the file in one encoding",
        );
    }
    let mut run = 0;
    let ends_run = |unit: u16| {
        let is_two_letters = unit.to_le_bytes().iter().all(is_text);
        run = if is_two_letters { run + 1 } else { 0 };
        run >= RUN
    };
    // A rule of box drawing characters is such a run too, but holds no line end.
    let has_line_end = |unit: u16| unit.to_le_bytes().contains(&b'\n');
    let units = || line.encode_utf16();
    match !line.is_ascii() && units().any(ends_run) && units().any(has_line_end) {
        true => {
            Err("this line is not UTF-16, as the file's start is; save all of it in one encoding")
        }
        false => Ok(()),
    }
}
