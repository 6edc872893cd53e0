//! `eciton export`.

use std::path::PathBuf;

use eciton_export::export;
use eciton_runs::Registry;

use crate::cli::{Failure, Result, files, inputs};

/// Write a model as SQL, Python or ONNX, draw it as SVG or DOT, or convert its file
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  eciton export model.json --to model.sql\n  eciton export model.json --to model.onnx\n  eciton export committee.json --to second.svg --part 2"
)]
pub struct Args {
    model: PathBuf,
    /// Its ending picks the format: .sql, .py, .onnx, .svg, .dot, .ia for the information of each class, or .json and .eciton for a model file
    #[arg(long, value_name = "FILE")]
    to: PathBuf,
    /// Which member of a committee, or which of many trees, to draw
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    part: u32,
}

pub fn execute(args: &Args, registry: &Registry) -> Result<()> {
    let model = inputs::model(&args.model, registry)?;
    let bytes = export(&model, &args.to, args.part as usize - 1).map_err(Failure::input)?;
    files::check(&args.to, std::slice::from_ref(&args.model))?;
    files::write(&args.to, |out| out.write_all(&bytes))
}
