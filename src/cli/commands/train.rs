//! `eciton train`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use eciton_coordinator::{Data, RunRequest};
use eciton_data::Target;
use eciton_data::words::{count, suggest};
use eciton_export::terminal::columns;
use eciton_report::terminal;
use eciton_runs::{Algorithm, Choice, ModelFile, Outcome, Registry, Run, Tune};
use eciton_stats::Metric;

use crate::cli::checkpoint::Checkpoint;
use crate::cli::cluster::{Cluster, Service, Setup, Workers};
use crate::cli::inputs::Columns;
use crate::cli::{Failure, Result, console, files};

const NO_MODEL: &str = "an outside program makes no model file; run it in a study";

/// Train one model on all rows
#[derive(clap::Args)]
#[command(after_help = "Examples:
  eciton train mine.csv --target outcome --ignore id --algorithm scorecard --out model.json
  eciton train mine.csv --positive yes --algorithm rule-list --set threshold=f1 --out rules.json
  eciton train mine.csv --algorithm rule-list --tune max_terms=5,10,20 --out rules.json
  eciton train expression.csv --annotations sgd.gaf --hierarchy go-basic.obo --algorithm blend --out model.json")]
pub struct Args {
    /// Data files, whose rows are stacked; - for standard input; or a catalog name such as uci/iris
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// `eciton settings` lists the kinds and their settings
    #[arg(long, value_name = "KIND")]
    algorithm: String,
    /// The model file to write: compact if it ends in .eciton, and otherwise JSON
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
    /// Change a setting
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Choose a setting among these values, by cross-validation on the rows; several make a grid
    #[arg(long, value_name = "KEY=VALUE,...", value_parser = assignment)]
    tune: Vec<(String, String)>,
    /// The folds of that cross-validation
    #[arg(long, value_name = "N", requires = "tune", default_value_t = Tune::USUAL_FOLDS, value_parser = clap::value_parser!(u32).range(2..=Tune::MOST_FOLDS.into()))]
    inner_folds: u32,
    /// The score that chooses [default: accuracy, auprc or rrmse]
    #[arg(long, value_name = "NAME", requires = "tune", value_parser = score)]
    metric: Option<Metric>,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    service: Service,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.trim().to_owned(), value.to_owned())).ok_or("write KEY=VALUE")
}

fn score(name: &str) -> Result<Metric, String> {
    let scores = Vec::from_iter(Metric::known().filter(|metric| !metric.is_count()));
    let found = scores.iter().find(|metric| metric.name().eq_ignore_ascii_case(name.trim()));
    found.cloned().ok_or_else(|| suggest(name, scores.iter().map(Metric::name)))
}

/// Splits at the commas, but for those within brackets, which are a formula's or a list's own.
fn values(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |c| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ',' && depth == 0
    })
}

impl Args {
    fn algorithm(&self, registry: &Registry) -> Result<Algorithm> {
        let kind = registry.find(&self.algorithm)?;
        if kind.about.is_program {
            return Err(Failure::input(NO_MODEL));
        }
        if self.tune.is_empty() {
            return Ok(registry.algorithm_from_text(kind.name(), &self.set)?);
        }
        let mut tune = Tune { grid: BTreeMap::new(), inner_folds: self.inner_folds, metric: self.metric.clone() };
        for (name, text) in &self.tune {
            tune.grid.entry(name.clone()).or_default().extend(values(text).map(|value| kind.read(name, value)));
        }
        let given = Vec::from_iter(self.set.iter().map(|(name, text)| (name.clone(), kind.read(name, text))));
        Ok(registry.tuned(kind.name(), &given, tune)?)
    }
}

/// The best candidates, and which one was chosen.
fn describe(tune: &Tune, Choice { chosen, scores }: &Choice, target: Target) -> String {
    const SHOWN: usize = 10;
    let (metric, mut order) = (tune.metric(target), Vec::from_iter(0..scores.len()));
    order.sort_by(|&a, &b| (scores[a] - scores[*chosen]).abs().total_cmp(&(scores[b] - scores[*chosen]).abs()));
    let rows =
        order.iter().take(SHOWN).map(|&number| vec![tune.describe(number), terminal::score(&metric, scores[number])]);
    let table = columns([vec!["candidate".into(), metric.to_string()]].into_iter().chain(rows), 1);
    let (best, all, folds) = (tune.describe(*chosen), scores.len(), tune.inner_folds);
    let warning = "The best of many scores flatters; judge the model on other rows.";
    format!("{table}Chose {best} of {all} candidates, by {folds} inner folds. {warning}\n")
}

/// Computes the run, from its checkpoint if it has one, and writes its model.
async fn train(request: RunRequest, out: &Path, setup: Setup<'_>, registry: &Registry) -> Result<Outcome> {
    let (mut checkpoint, (recipient, outcomes)) = (Checkpoint::open(out, &request.run)?, std::sync::mpsc::channel());
    let (run, store) = (request.run.clone(), checkpoint.store.clone());
    let mut cluster = Cluster::start(&request.label, store, setup, registry).await;
    cluster.serve_page(super::report::live_page(None, registry));
    let executed = tokio::select! {
        executed = cluster.execute(vec![RunRequest { recipient: Some(recipient), ..request }]) => executed,
        never = checkpoint.attend() => match never {},
    };
    let mut status = cluster.coordinator.status().await;
    let write = || outcomes.try_recv().ok().map(|outcome| write_model(&outcome, &run, out).map(|()| outcome));
    // The model is written before any worker hears of the end. After a stop, it may still have come at the last moment.
    let (written, closed) = (write(), cluster.close(executed.is_ok()).await);
    match (written.or_else(write), status.failures.pop(), executed) {
        (Some(written), ..) => written.inspect(|_| checkpoint.remove()),
        (None, Some(failure), _) => Err(Failure::Other(failure.cause)),
        (None, None, executed) => {
            if status.leases_answered > 0 {
                checkpoint.move_to_disk();
            }
            Err(match closed.and(executed).expect_err("a run that has ended has an outcome or a cause") {
                Failure::Stopped(status, _) if !checkpoint.is_on_disk() => {
                    Failure::Stopped(status, "stopped before the model was trained")
                }
                other => other,
            })
        }
    }
}

fn write_model(outcome: &Outcome, run: &Run, path: &Path) -> Result<()> {
    let bytes = outcome.model.as_deref().expect("a training run keeps its model");
    if ModelFile::is_compact(bytes) == ModelFile::is_compact_name(path) {
        return files::write(path, |out| out.write_all(bytes));
    }
    let model = outcome.read_model(run).map_err(Failure::other)?.expect("a training run keeps its model");
    files::write(path, |out| model.write_as(path, out))
}

pub async fn execute(args: Args, registry: &Registry) -> Result<()> {
    let algorithm = args.algorithm(registry)?;
    if algorithm.is_outside() {
        return Err(Failure::input(NO_MODEL));
    }
    args.service.access(&args.workers)?;
    files::check(&args.out, &[args.columns.with_own_files(&args.data), args.service.paths()].concat())?;
    let loaded = args.columns.load(args.data, algorithm.is_always_sharded())?;
    console::notices(&loaded.notices);
    let (hash, name) = (loaded.dataset.fingerprint(), algorithm.kind().name());
    let schema = &loaded.dataset.schema;
    let target = match schema.target() {
        Target::Labels => count(schema.class_names().len(), "labels"),
        _ => format!("`{}`", schema.target_name),
    };
    registry.check(&algorithm, &loaded.dataset).map_err(Failure::input)?;
    let data = Data::new(loaded.dataset);
    console::notices(algorithm.idle_notices(&data.size));

    let (run, size) = (Run::training(hash, algorithm.clone(), args.seed), data.size);
    let setup = Setup::bind(&args.service, &args.workers).await?;
    let outcome = train(RunRequest::new(run, data, name.into()), &args.out, setup, registry).await?;
    if let Some((tune, choice)) = algorithm.tune().zip(outcome.choice) {
        console::print(&describe(tune, &choice, size.target))?;
    }
    let phrase = |(metric, value): (Metric, f64)| {
        if metric.is_whole() { format!(", {}", count(value, metric)) } else { format!(", {metric} {value}") }
    };
    let mut metrics = outcome.metrics;
    metrics.sort_by(|a, b| a.0.name().cmp(b.0.name()));
    let sizes: String = metrics.into_iter().map(phrase).collect();
    console::print(&format!(
        "Wrote {}: {name} on {}{sizes}, to predict {target}\n",
        args.out.display(),
        count(size.rows, "rows")
    ))
}
