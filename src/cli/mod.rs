//! Arguments in, report out. Only this layer prints or exits.

mod audit;
mod change;
mod check;
mod completions;
mod diff;
mod explain;
mod grant;
mod ibm;
mod input;
mod lint;
mod loading;
mod output;
mod plan;
mod policy_args;
mod progress;
mod revoke;
mod routes;
mod scope;
mod simulate;
mod unused;
mod what_can;
mod who_args;
mod who_can;

use std::process::ExitCode;

use clap::{ColorChoice, Parser, Subcommand};

use output::{Exit, Output};
use policy_args::PolicyArgs;

/// Check, explain, lint and compare the access rules of message brokers, offline.
///
/// Reads IBM MQ setmqaut commands and MQSC, ACF2 and RACF rules, and Apache Qpid ACL files.
/// Nothing in them is ever run.
#[derive(Parser)]
#[command(
    name = "authz",
    version,
    max_term_width = 100,
    after_help = "Example:\n  authz explain -f qm1.mqsc -u alice -g apps put queue PAY.IN\n\n\
        Exit codes: 0 allow, or nothing to report; 1 deny, or something to report;\n\
        2 wrong usage or unusable input; 3 unknown."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to use colours
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Output"
    )]
    color: ColorChoice,
    /// Show all detail, and count what was skipped
    #[arg(short, long, global = true, help_heading = "Output")]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Explain(explain::Args),
    Simulate(simulate::Args),
    Lint(lint::Args),
    WhoCan(who_can::Args),
    WhatCan(what_can::Args),
    Diff(diff::Args),
    Audit(audit::Args),
    Plan(plan::Args),
    Grant(grant::Args),
    Revoke(revoke::Args),
    Unused(unused::Args),
    Setmqaut(ibm::setmqaut::Args),
    Dspmqaut(ibm::dspmqaut::Args),
    Dmpmqaut(ibm::dmpmqaut::Args),
    Completions(completions::Args),
}

/// Runs the `authz` program on the process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut output = Output::new(cli.color, cli.verbose);
    let result = match cli.command {
        Command::Check(args) => check::run(&args, &mut output),
        Command::Explain(args) => explain::run(&args, &mut output),
        Command::Simulate(args) => simulate::run(&args, &mut output),
        Command::Lint(args) => lint::run(&args, &mut output),
        Command::WhoCan(args) => who_can::run(&args, &mut output),
        Command::WhatCan(args) => what_can::run(&args, &mut output),
        Command::Diff(args) => diff::run(&args, &mut output),
        Command::Audit(args) => audit::run(&args, &mut output),
        Command::Plan(args) => plan::run(&args, &mut output),
        Command::Grant(args) => grant::run(&args, &mut output),
        Command::Revoke(args) => revoke::run(&args, &mut output),
        Command::Unused(args) => unused::run(&args, &mut output),
        Command::Setmqaut(args) => ibm::setmqaut::run(&args, &mut output),
        Command::Dspmqaut(args) => ibm::dspmqaut::run(&args, &mut output),
        Command::Dmpmqaut(args) => ibm::dmpmqaut::run(&args, &mut output),
        Command::Completions(args) => completions::run(&args, &mut output),
    };
    output.finish(result)
}
