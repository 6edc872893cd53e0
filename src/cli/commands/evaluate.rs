//! `eciton evaluate`.

use std::path::PathBuf;

use eciton_export::Trial;
use eciton_export::terminal::columns;
use eciton_report::page;
use eciton_report::terminal::score;
use eciton_runs::validation::Validation;
use eciton_runs::{Evaluation, Registry, evaluate};

use crate::cli::inputs::{self, Labels};
use crate::cli::{Failure, Result, console, files};

/// Score a model on a file with labels: as a whole, class by class, and rule by rule
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  eciton evaluate model.json later.csv --json\n  eciton evaluate model.json later.csv --by region --out validation"
)]
pub struct Args {
    model: PathBuf,
    data: PathBuf,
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

pub fn execute(args: Args, registry: &Registry) -> Result<()> {
    let mut model = inputs::model(&args.model, registry)?;
    args.labels.name_positive(&mut model)?;
    let page = args.out.as_ref().map(|folder| folder.join("validation.html"));

    page.iter().try_for_each(|page| files::Inputs::new(&[args.model.clone(), args.data.clone()]).check(page))?;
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
