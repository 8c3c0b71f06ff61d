use super::{Exit, Output};

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: &Args, _: &mut Output) -> anyhow::Result<Exit> {
    anyhow::bail!("not built yet")
}
