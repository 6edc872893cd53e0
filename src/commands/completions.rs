//! `eciton completions`.

use clap::CommandFactory;

use crate::{Cli, Failure, console};

/// Print completions for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(eciton completions bash)")]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn execute(args: &Args) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "eciton", &mut script);
    console::print(&String::from_utf8_lossy(&script))
}
