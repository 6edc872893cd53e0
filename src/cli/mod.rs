//! The `eciton` command: a file for each subcommand, and no learning logic.

mod algorithm;
mod brief;
mod checkpoint;
mod cluster;
mod commands;
mod console;
mod descriptors;
mod download;
mod failure;
mod files;
mod folder;
mod inputs;
mod live_page;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod name_service;
mod pdf;
mod signals;
mod ssh;
mod token;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use eciton_learn::SimdLevel;
use eciton_runs::{AnyKind, Registry};

use commands::{
    bundle, compare, completions, data, evaluate, export, init, predict, refit, report, run, settings, show, status,
    train, tune, worker,
};
use failure::{Failure, Result};

/// Ant-colony machine learning, from a laptop to a cluster
#[derive(Parser)]
#[command(name = "eciton", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How log lines are written; ECITON_LOG sets their level
    #[arg(long, global = true, value_enum, default_value_t, env = "ECITON_LOG_FORMAT", display_order = 1000)]
    log_format: console::LogFormat,
}

const AFTER_HELP: &str = "\
Examples:
  eciton init first && eciton run first/study.toml
  eciton train mine.csv --algorithm scorecard --out model.json && eciton show model.json

Exit status: 0 success, 2 bad input or settings, 3 no coordinator, 1 any other failure.";

#[derive(Subcommand)]
enum Command {
    Run(run::RunArgs),
    Coordinator(run::CoordinatorArgs),
    Worker(worker::Args),
    Status(status::Args),
    Report(report::Args),
    Compare(compare::Args),
    Bundle(bundle::Args),
    Tune(tune::Args),
    Train(Box<train::Args>),
    Refit(Box<refit::Args>),
    Predict(predict::Args),
    Evaluate(evaluate::Args),
    Show(show::Args),
    Export(export::Args),
    Data(data::Args),
    Init(init::Args),
    Settings(settings::Args),
    Completions(completions::Args),
}

async fn dispatch(command: Command, registry: &Registry) -> Result<()> {
    SimdLevel::from_environment().map_err(Failure::Input)?;
    signals::watch()?;
    match command {
        Command::Run(args) => run::run(args, registry).await,
        Command::Coordinator(args) => run::coordinator(args, registry).await,
        Command::Worker(args) => worker::execute(args, registry).await,
        Command::Status(args) => status::execute(args).await,
        Command::Report(args) => report::execute(&args, registry),
        Command::Compare(args) => compare::execute(args, registry),
        Command::Bundle(args) => bundle::execute(args),
        Command::Tune(args) => tune::execute(args, registry).await,
        Command::Train(args) => train::execute(*args, registry).await,
        Command::Refit(args) => refit::execute(*args, registry).await,
        Command::Predict(args) => predict::execute(args, registry),
        Command::Evaluate(args) => evaluate::execute(args, registry),
        Command::Show(args) => show::execute(args, registry),
        Command::Export(args) => export::execute(&args, registry),
        Command::Data(args) => data::execute(args),
        Command::Init(args) => init::execute(&args),
        Command::Settings(args) => settings::execute(&args, registry),
        Command::Completions(args) => completions::execute(&args, Cli::command()),
    }
}

/// The `eciton` command, with a registry's kinds. It reads the process's arguments, and sets up its logs and signals.
///
/// Call it from `main`, and print nothing before: `--ssh` copies the program to other hosts, and starts it there.
pub fn main(registry: crate::Registry) -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    name_service::use_built_in_sources_if_static();
    // Only the command has the outside kinds. A program's own kind of the same name comes first.
    let add = |registry: Registry, kind: AnyKind| {
        if registry.find(kind.name()).is_ok() { registry } else { registry.with(kind) }
    };
    let (registry, cli) = (eciton_external::kinds().into_iter().fold(registry.0, add), Cli::parse());
    console::start(cli.log_format, matches!(cli.command, Command::Coordinator(_) | Command::Worker(_)));
    // Two threads move messages. Computation has threads of its own, up to the most that a worker may have.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).max_blocking_threads(5000).enable_all().build();
    let outcome = runtime.map_err(Failure::other).and_then(|runtime| {
        let outcome = runtime.block_on(dispatch(cli.command, &registry));
        // A cancelled lease may still be in the middle of a long phase.
        runtime.shutdown_background();
        outcome
    });
    let Some((status, message)) = outcome.err().and_then(Failure::report) else { return ExitCode::SUCCESS };
    console::error(&message);
    ExitCode::from(status)
}
