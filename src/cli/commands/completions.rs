//! `eciton completions`.

use crate::cli::{Failure, console};

/// Print completions for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(eciton completions bash)")]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn execute(args: &Args, mut command: clap::Command) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "eciton", &mut script);
    console::print(&String::from_utf8_lossy(&script))
}
