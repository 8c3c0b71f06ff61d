//! Stand-ins for IBM's `setmqaut`, `dspmqaut` and `dmpmqaut`, with their flags and return codes.
//!
//! IBM matches whole words, so that `-put` is an authority and never `-p ut`. clap cannot, so it
//! sees only the flags that name the policy.

pub(super) mod dmpmqaut;
pub(super) mod dspmqaut;
mod flags;
mod layout;
mod locked_file;
pub(super) mod setmqaut;

use anyhow::Context;
use clap::{CommandFactory, Parser};

use super::scope::{self, Scope};
use super::{Exit, Output, PolicyArgs, loading};
use crate::broker::Policy;
use crate::load::Options;
use crate::report::escape;
use crate::source::Span;
use crate::systems::mq::Mq;
use crate::systems::oam::edit::setmqaut::Fault;

/// IBM's flags that take the next word as their value, whatever it looks like.
const VALUED: [&str; 7] = ["-m", "-n", "-t", "-s", "-p", "-g", "-u"];
const POLICY_FLAGS: &str = "The policy is named as for `authz check`: -f PATH, --estate PATH or --policy NAME, with --members,\n--var, --set and the rest.";

#[derive(Parser)]
#[command(name = "authz", no_binary_name = true)]
struct PolicyFlags {
    #[command(flatten)]
    policy: PolicyArgs,
    /// Show all detail
    #[arg(short, long)]
    verbose: bool,
}

#[derive(clap::Args)]
struct Words {
    /// The policy, and IBM's own flags
    #[arg(
        value_name = "WORD",
        trailing_var_arg = true,
        allow_hyphen_values = true
    )]
    words: Vec<String>,
}

impl Words {
    /// The policy that the words name, and the words that are IBM's.
    fn split(&self, output: &mut Output) -> anyhow::Result<(Options, Vec<String>)> {
        let mut command = PolicyFlags::command();
        command.build();
        let takes_value = |word: &str| {
            let mut known = command.get_arguments();
            let flag = known.find(|flag| {
                flag.get_long().is_some() && flag.get_long() == word.strip_prefix("--")
            });
            word == "-f" || flag.is_some_and(|flag| flag.get_action().takes_values())
        };
        let (mut policy, mut ibm) = (Vec::new(), Vec::new());
        let mut qmgr = None;
        let mut words = self.words.iter();
        while let Some(word) = words.next() {
            let (list, has_value) = match word.starts_with("--") || word == "-f" || word == "-v" {
                true => (&mut policy, takes_value(word)),
                false => (&mut ibm, VALUED.contains(&word.as_str())),
            };
            list.push(word.clone());
            if has_value && let Some(value) = words.next() {
                list.push(value.clone());
                if word == "-m" {
                    qmgr = Some(value);
                }
            }
        }
        let flags = PolicyFlags::try_parse_from(policy).unwrap_or_else(|error| error.exit());
        output.verbose |= flags.verbose;
        let mut policy = flags.policy;
        policy.reading.qmgr = qmgr.cloned().or(policy.reading.qmgr);
        Ok((options(&policy)?, ibm))
    }
}

/// The policy of the flags or, in an estate, that of the queue manager of `-m`.
fn options(flags: &PolicyArgs) -> anyhow::Result<Options> {
    let Some((entries, qmgr)) = flags.entries()? else {
        return flags.options();
    };
    let scope = Scope::of_estate(scope::read(entries)?, qmgr.as_deref())?;
    Ok(scope.only_one("this command")?.1.clone())
}

/// Why IBM's program would refuse its arguments.
struct Refused(Fault, String);

impl Refused {
    fn tell(&self, output: &Output) -> Exit {
        let Self(fault, message) = self;
        let (return_code, id) = fault.codes();
        let id = id.map_or("error".to_owned(), |id| format!("{id}E"));
        output.tell(&format!("{id}: {}\n", escape::terminal(message)));
        Exit::Ibm(return_code)
    }
}

fn mq(policy: &Policy) -> anyhow::Result<&Mq> {
    policy.system_as().with_context(|| {
        format!(
            "this command is for IBM MQ's authority records, and the policy is {}",
            policy.system().name()
        )
    })
}

/// Says so if text that was not read could change any record.
fn mind_unread(policy: &Policy, output: &Output) -> Option<Exit> {
    let place = &policy.unread.unbounded().next()?.listed.place;
    output.note(&format!(
        "the records are not settled: {place} was not read, and may change any of them"
    ));
    Some(Exit::Unknown)
}

/// Loads the policy and asks it, unless the files are all for other queue managers.
fn inquire(
    options: &Options,
    output: &mut Output,
    ask: impl FnOnce(&Mq, &mut Output) -> Option<Span>,
) -> anyhow::Result<Exit> {
    const QUEUE_MANAGER_NAME_ERROR: u8 = 72;
    let policy = loading::load(options, output)?;
    let mq = mq(&policy)?;
    if mq.is_absent_from_files {
        output.tell("AMQ8118E: the files are for other queue managers\n");
        return Ok(Exit::Ibm(QUEUE_MANAGER_NAME_ERROR));
    }
    let Some(unsettled) = ask(mq, output) else {
        return Ok(mind_unread(&policy, output).unwrap_or(Exit::Yes));
    };
    let place = policy.sources.place(unsettled);
    output.note(&format!(
        "the answer is not settled: {place} was not read, or rests on a value or a test that the files do not give; `--var` gives values"
    ));
    Ok(Exit::Unknown)
}
