mod wishes;

use std::path::PathBuf;

use anyhow::anyhow;

use super::change::{self, Format};
use super::who_args::WhoArgs;
use super::{Exit, Output, PolicyArgs, progress};
use crate::broker::change::{self as changes, Wishes, grant};
use crate::broker::fix::NoFix;
use crate::load::files::is_standard_input;
use crate::model::Decision;

/// Print the least change that allows all that a program must do, proven and with its side effects
#[derive(clap::Args)]
#[command(
    override_usage = "authz grant [OPTIONS] -f <PATH> -u <ID> (<ACTION> <TYPE> [NAME])...\n       \
        authz grant [OPTIONS] -f <PATH> --requests <FILE>\n       \
        authz grant [OPTIONS] -f <PATH> --log <FILE>...",
    after_help = "Examples:\n  authz grant -f qm1.mqsc -g pay put queue PAY.IN get queue PAY.REPLY --client jms\n  \
        authz grant -f qm1.dump --members /etc/group --log events.json --format commands\n  \
        authz grant -f broker.acl --requests needs.csv --format patch\n\n\
        No file is changed.\n\
        Exit codes: 0 a proven change, or none needed; 1 no safe change; 2 unusable input; 3 not proven."
)]
pub(super) struct Args {
    /// ACTION TYPE [NAME] [KEY=VALUE]..., once or several times; put,get asks for both
    #[arg(
        value_name = "REQUEST",
        required_unless_present_any = ["requests", "log"],
        conflicts_with_all = ["requests", "log"]
    )]
    question: Vec<String>,
    /// Allow the requests of this file, as `simulate` reads it; those that expect deny must stay denied
    #[arg(long, value_name = "FILE", conflicts_with_all = ["log", "WhoArgs"])]
    requests: Option<PathBuf>,
    /// Allow what this log or trace shows to be asked, by everybody or by the user of -u; repeat it for several
    #[arg(long, value_name = "FILE")]
    log: Vec<PathBuf>,
    /// Add what this kind of client needs without being told to
    #[arg(long, value_name = "KIND", ignore_case = true)]
    client: Option<Client>,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    who: WhoArgs,
    /// The form of the answer
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Client {
    Jms,
}

pub(super) fn run(args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    let mut streams = args.log.iter().chain(&args.requests);
    let piped = streams.find(|path| is_standard_input(path));
    let scope = args.policy.scope(piped.map(PathBuf::as_path), output)?;
    let (policy, options) = scope.only_one("`grant`")?;
    let medium = args.format.medium(policy)?;
    let wishes = match &args.requests {
        Some(path) => wishes::of_file(path, &scope, output)?,
        None if args.log.is_empty() => Wishes {
            allowed: change::typed(policy, &scope.asker(args.who.given())?, &args.question)?,
            typed: args.who.given().ids().cloned().collect(),
            ..Wishes::default()
        },
        None => wishes::of_logs(&args.log, (policy, options), &args.who.given(), output)?,
    };
    let client = match args.client {
        Some(Client::Jms) => changes::Client::Jms,
        None => changes::Client::Plain,
    };
    let proposal = progress::during("proving", policy, || grant(policy, wishes, client, medium));
    let proposal = proposal.map_err(|NoFix(why)| anyhow!(why))?;
    change::answer(policy, &proposal, Decision::Allow, args.format, output)
}
