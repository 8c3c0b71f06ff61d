use super::flags::{Flags, bad_arguments};
use super::{Refused, layout};
use crate::cli::{Exit, Output};
use crate::systems::oam::{Scope, profile};
use crate::systems::objects::Authorities;

/// List MQ's authority records, as IBM's dmpmqaut does
#[derive(clap::Args)]
#[command(
    override_usage = "authz dmpmqaut -f <PATH> [-m QMGR] [-n NAME | -l | -a] [-t TYPE] [-p USER | -g GROUP] [-e | -x]",
    after_help = format!(
        "-n lists the profiles that match a name, and with -x only the one spelt like it. -e lists what\n\
         makes up one entity's authority. -l lists only the profiles, and -a prints setmqaut commands.\n\n\
         {}\n\nExample:\n  authz dmpmqaut -f qm1.mqsc -t queue -n PAY.IN",
        super::POLICY_FLAGS
    )
)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    words: super::Words,
}

pub(in crate::cli) fn run(args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    let (options, words) = args.words.split(output)?;
    let flags = match read(&words) {
        Ok(flags) => flags,
        Err(refused) => return Ok(refused.tell(output)),
    };
    super::inquire(&options, output, |mq, output| {
        let found = mq.oam.select(&flags.selection);
        if flags.has("-e") {
            super::dspmqaut::mind_groups(mq, &flags.selection, Authorities::NONE, output);
        }
        output.print(&if flags.has("-l") {
            layout::profiles(&found.records)
        } else if flags.has("-a") {
            layout::commands(&found.records, mq.qmgr_name())
        } else {
            layout::dump(&found.records)
        });
        found.unsettled
    })
}

fn read(words: &[String]) -> Result<Flags, Refused> {
    let mut flags = Flags::read(words, &["-l", "-a", "-e", "-x"])?;
    let name = flags.selection.name.as_deref();
    let forms = [name.is_some(), flags.has("-l"), flags.has("-a")];
    if forms.into_iter().filter(|given| *given).count() > 1 {
        return Err(bad_arguments("give only one of `-n`, `-l` and `-a`".into()));
    }
    if flags.has("-e") && (flags.has("-x") || name.is_some_and(profile::is_generic)) {
        return Err(bad_arguments(
            "`-e` takes neither `-x` nor a name with wildcards".into(),
        ));
    }
    if flags.has("-e") {
        flags.cumulate()?;
    } else if flags.has("-x") {
        flags.selection.scope = Scope::Exact;
    }
    Ok(flags)
}
