//! `eciton train`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eciton_coordinator::RunRequest;
use eciton_data::words::count;
use eciton_data::{Dataset, Target};
use eciton_export::describe_search;
use eciton_export::terminal::columns;
use eciton_report::terminal;
use eciton_runs::{Algorithm, Choice, ModelFile, Outcome, Registry, Run, Tune};
use eciton_stats::Metric;

use crate::cli::algorithm::AlgorithmFlags;
use crate::cli::checkpoint::Checkpoint;
use crate::cli::cluster::{Cluster, Service, Setup, Workers};
use crate::cli::inputs::Columns;
use crate::cli::{Failure, Result, brief, console, files};

/// Train one model on all rows
#[derive(clap::Args)]
#[command(after_help = "Examples:
  eciton train mine.csv --target outcome --ignore id --algorithm scorecard --out model.json
  eciton train mine.csv --positive yes --algorithm rule-list --set threshold=f1 --out rules.json
  eciton train mine.csv --algorithm rule-list --tune max_terms=5,10,20 --out rules.json
  eciton train mine.csv --algorithm auto --set evaluations=200 --out model.eciton
  eciton train mine.csv --algorithm scorecard --search term_price=0.1..2:log --set search_columns=construct --out card.json
  eciton train expression.csv --annotations sgd.gaf --hierarchy go-basic.obo --algorithm blend --out model.json")]
pub struct Args {
    /// Data files, whose rows are stacked; - for standard input; or a catalog name such as uci/iris
    #[arg(required = true)]
    data: Vec<PathBuf>,

    #[command(flatten)]
    algorithm: AlgorithmFlags,
    /// Try no further ant: train on what a stopped search for this model file has found
    #[arg(long)]
    best_so_far: bool,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    columns: Columns,
}

/// The flags of any training.
#[derive(clap::Args)]
pub struct Training {
    /// The model file to write: compact if it ends in .eciton, and otherwise JSON
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    service: Service,
}

impl Training {
    /// Refuses flags that cannot work, before any data is read.
    pub fn check(&self, inputs: Vec<PathBuf>) -> Result<()> {
        self.service.access(&self.workers)?;
        files::check(&self.out, &[inputs, self.service.paths()].concat())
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
async fn train(
    request: RunRequest,
    mut checkpoint: Checkpoint,
    out: &Path,
    setup: Setup<'_>,
    registry: &Registry,
) -> Result<Outcome> {
    let (recipient, outcomes) = std::sync::mpsc::channel();
    let (run, store) = (request.run.clone(), checkpoint.store.clone());
    let mut cluster = Cluster::start(&request.label, store, setup, registry).await;
    cluster.serve_page(None, registry);
    let executed = tokio::select! {
        executed = cluster.execute(vec![RunRequest { recipient: Some(recipient), ..request }]) => executed,
        never = checkpoint.attend() => match never {},
    };
    let mut status = cluster.coordinator.status().await;
    let write = || outcomes.try_recv().ok().map(|outcome| write_model(&outcome, &run, out).map(|()| outcome));
    // The model is written before any worker hears of the end. After a stop, it may still have come at the last moment.
    let (written, closed) = (write(), cluster.close(executed.is_ok()).await);
    match (written.or_else(write), status.failures.pop(), executed) {
        (Some(written), ..) => written.inspect(|_| checkpoint.close(&run)),
        (None, Some(failure), _) => Err(Failure::Other(failure.cause)),
        (None, None, executed) => {
            if status.leases_answered > 0 {
                checkpoint.move_to_disk();
            }
            Err(match closed.and(executed).expect_err("a run that has ended has an outcome or a cause") {
                Failure::Stopped(status, _) if !checkpoint.is_on_disk() => {
                    Failure::Stopped(status, "stopped before the model was trained")
                }
                Failure::Stopped(status, _) if run.algorithm.searches() => Failure::Stopped(
                    status,
                    "stopped; the same command goes on from here, and with --best-so-far writes the best that it has found",
                ),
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
    let algorithm = args.algorithm.read(registry)?;
    args.training.check(args.columns.with_own_files(&args.data))?;
    let loaded = args.columns.load(args.data, algorithm.is_always_sharded())?;
    console::notices(&loaded.notices);
    fit(&algorithm, loaded.dataset, &args.training, args.best_so_far, registry).await.map(drop)
}

/// Trains, writes the model and says so.
pub async fn fit(
    algorithm: &Algorithm,
    dataset: Dataset,
    args: &Training,
    best_so_far: bool,
    registry: &Registry,
) -> Result<Outcome> {
    let (name, schema) = (algorithm.kind().name(), &dataset.schema);
    let target = match schema.target() {
        Target::Labels => count(schema.class_names().len(), "labels"),
        _ => format!("`{}`", schema.target_name),
    };
    registry.check(algorithm, &dataset).map_err(Failure::input)?;
    let (size, dataset) = (dataset.size(), Arc::new(dataset));
    console::notices(algorithm.idle_notices(&size));

    let mut run = Run::training_on(&dataset, algorithm, args.seed);
    let tune = run.algorithm.tune().cloned();
    let is_alone = args.service.is_unwanted(&args.workers) && !best_so_far && !Checkpoint::folder(&args.out).exists();
    let outcome = if is_alone
        && let Some(outcome) = brief::train(&run, &dataset, args.workers.threads.unwrap_or(0).into()).await
    {
        write_model(&outcome, &run, &args.out).map(|()| outcome)?
    } else {
        run.data = dataset.fingerprint();
        let mut setup = Setup::bind(&args.service, &args.workers).await?;
        let data = setup.only_data(dataset, run.data.clone());
        let checkpoint = Checkpoint::open(&args.out, &run)?;
        if best_so_far {
            run.algorithm = checkpoint.best_so_far(&run, &size)?;
        }
        train(RunRequest::new(run, data, name.into()), checkpoint, &args.out, setup, registry).await?
    };
    outcome.breakdown.iter().flat_map(|own| &own.findings).try_for_each(|own| console::print(&describe_search(own)))?;
    if let Some((tune, choice)) = tune.zip(outcome.choice.as_ref()) {
        console::print(&describe(&tune, choice, size.target))?;
    }
    if Metric::TERMS.among(&outcome.metrics) == Some(0.0) {
        console::notice("no rule was found, so every row gets the same prediction");
    }
    let phrase = |(metric, value): (Metric, f64)| {
        if metric.is_whole() { format!(", {}", count(value, metric)) } else { format!(", {metric} {value}") }
    };
    let mut metrics = outcome.metrics.clone();
    metrics.sort_by(|a, b| a.0.name().cmp(b.0.name()));
    let sizes: String = metrics.into_iter().map(phrase).collect();
    console::print(&format!(
        "Wrote {}: {name} on {}{sizes}, to predict {target}\n",
        args.out.display(),
        count(size.rows, "rows")
    ))?;
    Ok(outcome)
}
