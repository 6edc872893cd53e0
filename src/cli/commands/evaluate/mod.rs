//! `eciton evaluate`.

mod predictions;

use std::path::PathBuf;

use eciton_data::words::choose;
use eciton_export::Trial;
use eciton_export::terminal::columns;
use eciton_formats::{Options, Part, Task};
use eciton_report::page;
use eciton_report::terminal::score;
use eciton_runs::validation::Validation;
use eciton_runs::{Evaluation, Registry, evaluate};
use eciton_stats::Metric;
use serde_json::{Map, Value};

use crate::cli::inputs::{self, Labels};
use crate::cli::{Failure, Result, console, files};

/// Score a model on a file with labels: as a whole, class by class, and rule by rule
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  eciton evaluate model.json later.csv --json\n  eciton evaluate model.json later.csv --by region --out validation\n  eciton evaluate --predictions theirs.csv later.csv",
    allow_missing_positional = true
)]
pub struct Args {
    #[arg(required_unless_present = "predictions")]
    model: Option<PathBuf>,
    data: PathBuf,
    /// In place of a model, score this file of another tool's: a column `prediction`, or one for each class
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "tables", "out"])]
    predictions: Option<PathBuf>,
    /// With that, `regression` if the target is a number [default: classification]
    #[arg(long, value_name = "classification|regression", value_parser = choose::<Task>, conflicts_with = "model")]
    task: Option<Task>,
    /// Print the scores as JSON, by name
    #[arg(long)]
    json: bool,
    /// Add the tables to that, as `by_class` and `by_rule`
    #[arg(long, requires = "json")]
    tables: bool,
    /// Write DIR/validation.html: intervals, calibration, gains, subgroups, drift and each attribute's effect
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// On that page, score the subgroups of these columns too
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',', requires = "out")]
    by: Vec<String>,
    /// Count the three roots of the Gene Ontology too
    #[arg(long)]
    go_roots: bool,
    #[command(flatten)]
    labels: Labels,
}

fn by_name(metrics: Vec<(Metric, f64)>) -> Map<String, Value> {
    metrics.into_iter().map(|(metric, value)| (metric.name().into(), value.into())).collect()
}

fn in_lines(metrics: Vec<(Metric, f64)>) -> String {
    columns(metrics.into_iter().map(|(metric, value)| vec![metric.name().into(), score(&metric, value)]), 1)
}

pub fn execute(args: Args, registry: &Registry) -> Result<()> {
    let Some(path) = &args.model else {
        let (file, options) = (
            args.predictions.unwrap_or_default(),
            Options { task: args.task, only_part: Some(Part::Test), ..args.labels.options() },
        );
        let Evaluation { metrics, .. } = predictions::evaluate(&file, &args.data, options, args.go_roots)?;
        return if args.json { console::print_json(&by_name(metrics)) } else { console::print(&in_lines(metrics)) };
    };
    let mut model = inputs::model(path, registry)?;
    args.labels.name_positive(&mut model)?;
    let page = args.out.as_ref().map(|folder| folder.join("validation.html"));
    let read = [vec![path.clone(), args.data.clone()], args.labels.files()].concat();
    page.iter().try_for_each(|page| files::Inputs::new(&read).check(page))?;
    let (dataset, by) = args.labels.load_with_columns(&model, &args.data, &args.by)?;
    if let Some((folder, page)) = args.out.as_ref().zip(page) {
        std::fs::create_dir_all(folder).map_err(|error| Failure::file(folder, &error))?;
        files::check(&page, &[])?;
        let validation = Validation::new(&model, &dataset, &by, args.go_roots, 0).map_err(Failure::input)?;
        let text = page::validation(&validation, &model, &args.data.file_name().unwrap_or_default().to_string_lossy());
        files::write(&page, |out| out.write_all(text.as_bytes()))?;
        console::say(&format!("Wrote {}", page.display()));
    }
    let Evaluation { metrics, confusion } = evaluate(&model, &dataset, args.go_roots).map_err(Failure::input)?;
    let trial = || Trial::new(&model, &dataset, confusion.as_ref()).map_err(Failure::input);
    if args.json {
        let mut all = by_name(metrics);
        if let Some(Trial { by_class, by_rule, .. }) = args.tables.then(trial).transpose()? {
            all.insert("by_class".into(), serde_json::json!(by_class));
            all.insert("by_rule".into(), serde_json::json!(by_rule));
        }
        return console::print_json(&all);
    }
    console::print(&(in_lines(metrics) + &trial()?.text()))
}
