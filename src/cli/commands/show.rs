//! `eciton show`.

use std::path::PathBuf;

use eciton_export::describe;
use eciton_runs::Registry;

use crate::cli::inputs::{self, Labels};
use crate::cli::{Failure, Result, console};

/// Print a model: its rules, its points, its trees, or its networks' shapes and the attributes that they rely on
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  eciton show model.json\n  eciton show model.json --data later.csv")]
pub struct Args {
    model: PathBuf,
    /// Measure each attribute's importance on this file with labels
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    #[command(flatten)]
    labels: Labels,
}

pub fn execute(args: Args, registry: &Registry) -> Result<()> {
    let mut model = inputs::model(&args.model, registry)?;
    args.labels.name_positive(&mut model)?;
    if let Some(path) = &args.data {
        model.measure_importance(&args.labels.load_for(&model, path)?);
    }
    console::print(&describe(&model).map_err(Failure::input)?)
}
