use std::io::Write;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};

use super::policy_args::ReadingArgs;
use super::{Exit, Output, loading, progress};
use crate::broker::plan::plan;
use crate::load::Options;
use crate::load::files::is_standard_input;
use crate::report::plan::Planned;

/// Print the commands that give a live system the access that other files give
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  authz plan qm1.dump.mqsc mq/qm1 > plan.mqsc\n  \
    dmpmqcfg -m QM1 -a | authz plan - mq/qm1\n\n\
    The policy flags apply to both, but --with only to WANTED. Nothing is run.\n\
    Exit codes: 0 nothing to do; 1 commands printed; 2 unusable input; 3 not proven."
)]
pub(super) struct Args {
    /// The system as it is: a dump, a folder, or - for standard input
    live: PathBuf,
    /// The policy as it is to be
    wanted: PathBuf,
    #[command(flatten)]
    reading: ReadingArgs,
    /// The form of the answer
    #[arg(long, default_value = "commands", help_heading = "Output")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Commands,
    Json,
}

pub(super) fn run(args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    let options = args.reading.options()?;
    if is_standard_input(&args.live) && is_standard_input(&args.wanted) {
        bail!("standard input can be read only once; save one of the two to a file");
    }
    if options.members.iter().any(|path| is_standard_input(path)) {
        bail!(
            "both policies need the members, and standard input can be read only once; save them to a file"
        );
    }
    let load = |path: &Path, with: &[String]| {
        let options = Options {
            files: vec![path.to_owned()],
            with: with.to_vec(),
            ..options.clone()
        };
        loading::load(&options, output)
    };
    let (live, wanted) = (
        &*load(&args.live, &[])?,
        &*load(&args.wanted, &options.with)?,
    );
    let (ours, theirs) = (live.system().name(), wanted.system().name());
    if ours != theirs {
        bail!(
            "`{}` is a policy for {ours} and `{}` one for {theirs}; a plan needs two of one system",
            args.live.display(),
            args.wanted.display()
        );
    }
    let found = progress::during("planning", live, || plan(live, wanted));
    let plan = &*ManuallyDrop::new(found.map_err(|why| anyhow!("no plan: {}", why.0))?);
    let planned = Planned {
        live,
        wanted,
        plan,
        verbose: output.verbose,
    };
    match args.format {
        Format::Commands => output.write_all(planned.script().as_bytes())?,
        Format::Json => output.answer(planned.json(), &[live, wanted]),
    }
    if !plan.is_proven() {
        // Whoever pipes the commands on sees no comment.
        output.note("the plan is not proven; its first lines say why");
        return Ok(Exit::Unknown);
    }
    Ok(match plan.steps.is_empty() {
        true => Exit::Yes,
        false => Exit::No,
    })
}
