//! `eciton evaluate`.

use std::path::PathBuf;

use eciton_export::Trial;
use eciton_export::terminal::columns;
use eciton_report::terminal::score;
use eciton_runs::{Evaluation, Registry, evaluate};

use crate::cli::inputs::{self, Labels};
use crate::cli::{Failure, Result, console};

/// Score a model on a file with labels: as a whole, class by class, and rule by rule
#[derive(clap::Args)]
#[command(after_help = "Example:\n  eciton evaluate model.json later.csv --json")]
pub struct Args {
    model: PathBuf,
    data: PathBuf,
    /// Print the scores as JSON, by name
    #[arg(long)]
    json: bool,
    /// Add the tables to that, as `by_class` and `by_rule`
    #[arg(long, requires = "json")]
    tables: bool,
    /// Count the three roots of the Gene Ontology too
    #[arg(long)]
    go_roots: bool,
    #[command(flatten)]
    labels: Labels,
}

pub fn execute(args: Args, registry: &Registry) -> Result<()> {
    let mut model = inputs::model(&args.model, registry)?;
    args.labels.name_positive(&mut model)?;
    let dataset = args.labels.load_for(&model, &args.data)?;
    let Evaluation { metrics, confusion } = evaluate(&model, &dataset, args.go_roots).map_err(Failure::input)?;
    let trial = || Trial::new(&model, &dataset, confusion.as_ref()).map_err(Failure::input);
    if args.json {
        let mut all =
            serde_json::Map::from_iter(metrics.into_iter().map(|(metric, value)| (metric.name().into(), value.into())));
        if let Some(Trial { by_class, by_rule, .. }) = args.tables.then(trial).transpose()? {
            all.insert("by_class".into(), serde_json::json!(by_class));
            all.insert("by_rule".into(), serde_json::json!(by_rule));
        }
        return console::print_json(&all);
    }
    let line = |(metric, value): (eciton_stats::Metric, f64)| vec![metric.name().into(), score(&metric, value)];
    console::print(&(columns(metrics.into_iter().map(line), 1) + &trial()?.text()))
}
