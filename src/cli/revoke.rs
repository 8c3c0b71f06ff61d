use anyhow::bail;

use super::change::{self, Format};
use super::who_args::WhoArgs;
use super::{Exit, Output, PolicyArgs, progress, scope};
use crate::broker::change::{Holder, clear, revoke};
use crate::load::words;
use crate::model::{Decision, Request};

/// Print a proven change that takes access away, with who else loses and what is kept
#[derive(clap::Args)]
#[command(
    override_usage = "authz revoke [OPTIONS] -f <PATH> -u <ID> [<ACTION> <TYPE> [NAME]]...",
    after_help = "Examples:\n  authz revoke -f qm1.mqsc --members /etc/group -u alice put queue PAY.IN\n  \
        authz revoke -f qm1.dump --members /etc/group -u alice --format commands\n  \
        authz revoke -f qm1.mqsc -g temps --format patch\n\n\
        No file is changed.\n\
        Exit codes: 0 a proven change, or none needed; 1 no safe change; 2 unusable input; 3 not proven."
)]
pub(super) struct Args {
    /// ACTION TYPE [NAME] [KEY=VALUE]..., once or several times. Without any, all that is granted to the user or group by name
    #[arg(value_name = "REQUEST")]
    question: Vec<String>,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    who: WhoArgs,
    /// The form of the answer
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: Format,
}

pub(super) fn run(args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    let scope = args.policy.scope(None, output)?;
    let (policy, _) = scope.only_one("`revoke`")?;
    let (who, medium) = (scope.asker(args.who.given())?, args.format.medium(policy)?);
    let proposal = if args.question.is_empty() {
        scope::require_plain(&who)?;
        let asker = Request {
            qmgr: None,
            from: None,
            date: who.date.or_else(|| Some(words::today())),
            ..who
        };
        let holder = holder(&asker)?;
        progress::during("proving", policy, || clear(policy, &holder, &asker, medium))
    } else {
        let requests = change::typed(policy, &who, &args.question)?;
        progress::during("proving", policy, || revoke(policy, &requests, medium))
    };
    change::answer(policy, &proposal, Decision::Deny, args.format, output)
}

fn holder(asker: &Request) -> anyhow::Result<Holder<'_>> {
    match asker.groups.as_deref() {
        _ if asker.channel.is_some() => bail!(
            "with `--channel`, say what to revoke; without it, all that names the user goes, on every channel"
        ),
        _ if !asker.user.is_empty() || asker.uid.is_some() => Ok(Holder::User(asker)),
        Some([group]) => Ok(Holder::Group(group)),
        _ => bail!("say whose grants are to go, with `-u USER` or with one `-g GROUP`"),
    }
}
