//! `eciton export`.

use std::path::PathBuf;

use eciton_export::{MOST_REASONS, export};
use eciton_runs::Registry;

use crate::cli::{Failure, Result, files, inputs};

/// Write a model as SQL, Python, ONNX or text to edit, draw it as SVG or DOT, or convert its file
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  eciton export model.json --to model.sql\n  eciton export model.json --to model.onnx\n  eciton export committee.json --to second.svg --part 2"
)]
pub struct Args {
    model: PathBuf,
    /// Its ending picks the format: .sql, .py, .onnx, .svg, .dot, .toml for a card or a list to edit, .ia for the information of each class, or .json and .eciton for a model file
    #[arg(long, value_name = "FILE")]
    to: PathBuf,
    /// Which member of a committee, or which of many trees, to draw
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    part: u32,
    /// In .sql and .py, give each row so many reasons, as `predict --reasons` does for a scorecard
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_REASONS)))]
    reasons: Option<u32>,
}

pub fn execute(args: &Args, registry: &Registry) -> Result<()> {
    let model = inputs::model(&args.model, registry)?;
    let bytes =
        export(&model, &args.to, args.part as usize - 1, args.reasons.unwrap_or(0) as usize).map_err(Failure::input)?;
    files::check(&args.to, std::slice::from_ref(&args.model))?;
    files::write(&args.to, |out| out.write_all(&bytes))
}
