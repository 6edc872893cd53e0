//! `eciton completions`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::cli::{Result, console};

/// Print completions for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(eciton completions bash)")]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn execute(args: &Args, mut command: clap::Command) -> Result<()> {
    let mut script = Vec::new();
    // A user's own program has these commands under its own name.
    let program = std::env::args_os().next().map(PathBuf::from);
    let name = program.as_deref().and_then(Path::file_name).and_then(OsStr::to_str).unwrap_or("eciton");
    clap_complete::generate(args.shell, &mut command, name, &mut script);
    console::print(&String::from_utf8_lossy(&script))
}
