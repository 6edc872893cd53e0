//! `eciton show`.

use std::path::PathBuf;

use crate::{Failure, console, inputs};

/// Print a model: its rules, its trees, or its networks' shapes and the attributes that they use
#[derive(clap::Args)]
#[command(after_help = "Example:\n  eciton show model.json")]
pub struct Args {
    model: PathBuf,
}

pub fn execute(args: &Args) -> Result<(), Failure> {
    console::print(&eciton_report::models::describe(&inputs::model(&args.model)?))
}
