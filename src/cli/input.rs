//! The stream that a command reads beside its policy: requests, or a log.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{anyhow, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Output;
use crate::broker::Policy;
use crate::load::Options;
use crate::load::files::{self, is_standard_input};
use crate::load::logs::{self, Log};
use crate::load::requests::{Case, Requests, Target};
use crate::model::Request;
use crate::report::replay;

/// A reader that shows its progress, if standard error is a terminal that nothing else writes on.
pub(super) fn open(path: &Path, streams_answers: bool) -> anyhow::Result<Box<dyn Read>> {
    let (input, size): (Box<dyn Read>, _) = if is_standard_input(path) {
        (Box::new(io::stdin()), None)
    } else {
        let file = File::open(path).map_err(|error| files::unreadable(path, &error))?;
        let size = file.metadata().ok().filter(|about| about.is_file());
        (Box::new(file), size.map(|about| about.len()))
    };
    let is_shared = streams_answers && io::stdout().is_terminal();
    let (bar, template) = match size {
        _ if is_shared || !io::stderr().is_terminal() => return Ok(input),
        Some(size) if size < 1 << 20 => return Ok(input),
        Some(size) => (
            ProgressBar::new(size),
            "{bar:40} {bytes} of {total_bytes}, {eta} left",
        ),
        None if io::stdin().is_terminal() && is_standard_input(path) => return Ok(input),
        None => (ProgressBar::new_spinner(), "{spinner} {bytes} read"),
    };
    let bar = bar.with_style(ProgressStyle::with_template(template)?);
    Ok(Box::new(
        bar.with_finish(ProgressFinish::AndClear).wrap_read(input),
    ))
}

/// The requests of the file `name`, after a note on each line that is taken for a title.
pub(super) fn read_requests<'a>(
    name: &'a str,
    input: Box<dyn Read>,
    options: Option<&Options>,
    target: Target<'a>,
    output: &Output,
) -> anyhow::Result<impl Iterator<Item = anyhow::Result<Case>> + use<'a>> {
    let placed = move |error| anyhow!("{name}:{error}");
    let encoding = options.and_then(|options| options.encoding);
    let requests = Requests::new(input, encoding, target).map_err(placed)?;
    for line in requests.titles() {
        output.note(&format!(
            "{name}:{line} stands above the header, and is taken for a title"
        ));
    }
    Ok(requests.map(move |case| case.map_err(placed)))
}

pub(super) fn read_log(
    path: &Path,
    options: &Options,
    policy: &Policy,
    asker: &Request,
) -> anyhow::Result<Log> {
    read_logs(&[path], options, policy, asker)
}

/// Several files as one log.
pub(super) fn read_logs(
    paths: &[impl AsRef<Path>],
    options: &Options,
    policy: &Policy,
    asker: &Request,
) -> anyhow::Result<Log> {
    let mut reading = logs::Reading::new(policy, asker);
    for path in paths.iter().map(AsRef::as_ref) {
        let name = files::display_name(path);
        let read = reading.read(&name, open(path, false)?, options.encoding);
        read.map_err(|(line, message)| anyhow!("{name}:{line}: {message}"))?;
    }
    Ok(reading.finish())
}

/// Says what was passed over, and refuses a log that leaves nothing to do.
pub(super) fn take_stock(name: &str, log: &Log, output: &Output) -> anyhow::Result<()> {
    take_stock_beside_unread(name, log, output)?;
    if log.entries.is_empty() {
        note_unread(log, output);
        bail!("`{name}` holds no record that a request can be made of");
    }
    Ok(())
}

/// The same, for a command that answers unread records too.
pub(super) fn take_stock_beside_unread(
    name: &str,
    log: &Log,
    output: &Output,
) -> anyhow::Result<()> {
    replay::passed_over(log).for_each(|line| output.note(&line));
    if log.entries.is_empty() && log.unread.is_empty() {
        bail!(replay::nothing_found(name, log));
    }
    Ok(())
}

/// For a form of output that has no place for them.
pub(super) fn note_unread(log: &Log, output: &Output) {
    let line = |unread| format!("not read: {}", replay::unread_line(unread));
    output.notes(log.unread.iter().map(line).collect());
}
