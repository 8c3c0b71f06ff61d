use std::path::PathBuf;

use anyhow::bail;

use super::policy_args::{self, ReadingArgs};
use super::{Exit, Output};
use crate::analysis::{Direction, Redeclared};
use crate::broker::{PolicyFile, Reading};
use crate::load::files::is_standard_input;
use crate::model::ConnectionModel::{self, Auto, Classic, Phased};
use crate::report::diff::Comparison;
use crate::report::layout::Markup;
use crate::syntax::language::Dialect;

/// Show who gains and who loses which access between two versions of a policy
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  authz diff old.mqsc new.mqsc\n  \
    git show HEAD:broker.acl | authz diff - broker.acl --fail-on gained --format markdown\n  \
    authz diff broker.acl --new-model phased\n\n\
    The policy flags apply to both versions, but --with and --new-model only to NEW.\n\
    Exit codes: 0 same access; 1 access changed; 2 unusable input; 3 undecided.")]
pub(super) struct Args {
    /// The policy as it was: a file, a folder, or - for standard input
    old: PathBuf,
    /// The policy as it is to be
    #[arg(required_unless_present = "new_model")]
    new: Option<PathBuf>,
    /// How Qpid decides connections in NEW. Without NEW, OLD is compared with itself, from the other model to this one
    #[arg(long, value_name = "MODEL", value_parser = policy_args::connection_model())]
    new_model: Option<ConnectionModel>,
    /// Which changes give exit code 1; a channel that runs as another id, or a route that leads elsewhere, is both a gain and a loss
    #[arg(long, default_value = "changed", value_name = "CHANGE")]
    fail_on: FailOn,
    #[command(flatten)]
    reading: ReadingArgs,
    /// The form of the answer
    #[arg(long, default_value = "text", help_heading = "Output")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FailOn {
    #[value(alias = "any")]
    Changed,
    Gained,
    Lost,
    Never,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

/// The model of a file that is compared with itself. It must differ, or SAME would prove nothing.
fn other_model(
    new: Option<ConnectionModel>,
    given: ConnectionModel,
) -> anyhow::Result<ConnectionModel> {
    match (new, given) {
        (Some(Classic), Auto | Phased) => Ok(Phased),
        (Some(Phased), Auto | Classic) => Ok(Classic),
        _ => bail!(
            "one file is compared under `classic` and under `phased`, so give `--new-model` one of them and \
             `--connection-model` the other or nothing; for a file with `preconnection` rules, name its classic version as OLD"
        ),
    }
}

pub(super) fn run(args: &Args, output: &mut Output) -> anyhow::Result<Exit> {
    let new_path = args.new.as_ref().unwrap_or(&args.old);
    if is_standard_input(&args.old) && is_standard_input(new_path) {
        bail!("standard input can be read only once; save the policy to a file");
    }
    let mut options = args.reading.options()?;
    let what_if = std::mem::take(&mut options.with);
    options.files = vec![args.old.clone()];
    if args.new.is_none() {
        options.connection_model = other_model(args.new_model, options.connection_model)?;
    }
    let old = policy_args::load(&options, output)?;
    (options.files, options.with) = (vec![new_path.clone()], what_if);
    options.connection_model = args.new_model.unwrap_or(options.connection_model);
    let new = policy_args::load(&options, output)?;
    let (ours, theirs) = (old.system().name(), new.system().name());
    if ours != theirs {
        bail!(
            "`{}` is a policy for {ours} and `{}` one for {theirs}; only policies of one system can be compared",
            args.old.display(),
            new_path.display()
        );
    }
    let has_models =
        |file: &PolicyFile| matches!(file.reading, Reading::As(Dialect::Qpid) | Reading::Paste);
    if args.new_model.is_some() && !new.files.iter().any(has_models) {
        bail!("`--new-model` is for Qpid, and this is a policy for {theirs}");
    }
    let diff = super::progress::during("comparing", &new, || old.diff(&new));
    let comparison = Comparison {
        old: &old.sources,
        new: &new.sources,
        diff: &diff,
        verbose: output.verbose,
    };
    match args.format {
        Format::Text => output.print(&comparison.render(Markup::Text)),
        Format::Markdown => output.report(Markup::Markdown, &comparison.render(Markup::Markdown)),
        Format::Json => output.answer(comparison.json(), &[&old, &new]),
    }
    let fails = |direction| match args.fail_on {
        FailOn::Changed => true,
        FailOn::Gained => direction != Direction::Lost,
        FailOn::Lost => direction != Direction::Gained,
        FailOn::Never => false,
    };
    let of_routes = diff.redeclared.routes.iter().map(Redeclared::direction);
    let of_access = diff.changes.iter().map(|change| change.direction);
    Ok(
        match Exit::of_search(of_access.chain(of_routes).any(fails), &diff.gaps) {
            Exit::Yes if !comparison.is_complete() => Exit::Unknown,
            exit => exit,
        },
    )
}
