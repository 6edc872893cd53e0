//! `eciton evaluate`.

use std::path::PathBuf;

use eciton_learn::Registry;
use eciton_report::terminal::columns;

use crate::cli::inputs::Labels;
use crate::cli::{Failure, console, inputs};

/// Score a model on a file with labels
#[derive(clap::Args)]
#[command(after_help = "Example:\n  eciton evaluate model.json later.csv --json")]
pub struct Args {
    model: PathBuf,
    data: PathBuf,
    #[arg(long)]
    json: bool,
    /// Count the three roots of the Gene Ontology too
    #[arg(long)]
    go_roots: bool,
    #[command(flatten)]
    labels: Labels,
}

pub fn execute(args: Args, registry: &Registry) -> Result<(), Failure> {
    let model = inputs::model(&args.model, registry)?;
    let metrics = eciton_learn::evaluate(&model, &args.labels.load_for(&model, &args.data)?, args.go_roots)
        .map_err(Failure::input)?;
    if args.json {
        return console::print_json(&serde_json::Map::from_iter(
            metrics.into_iter().map(|(metric, value)| (metric.name().into(), value.into())),
        ));
    }
    let line = |(metric, value): (eciton_stats::Metric, f64)| {
        vec![metric.name().into(), format!("{value:.*}", if metric.is_count() { 0 } else { 4 })]
    };
    console::print(&columns(metrics.into_iter().map(line), 1))
}
