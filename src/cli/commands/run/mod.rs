//! `eciton run` and `eciton coordinator`.

mod earlier;

use std::path::PathBuf;
use std::time::Instant;

use eciton_coordinator::RunRequest;
use eciton_coordinator::store::Store;
use eciton_data::words::count;
use eciton_report::terminal::duration;
use eciton_runs::Registry;
use eciton_study::{Cell, Snapshot, folders};

use crate::cli::cluster::{Cluster, Service, Setup, Workers};
use crate::cli::download::Catalog;
use crate::cli::files::Inputs;
use crate::cli::{Failure, Result, console, folder, inputs};

const DEFAULT_PORT: u16 = 7420;

#[derive(clap::Args)]
pub struct StudyArgs {
    /// The study file, or - for standard input
    pub study: PathBuf,
    /// The folder for the results [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Let the study's `python` and `command` algorithms run code, here and on the --ssh hosts
    #[arg(long)]
    pub allow_programs: bool,
    #[command(flatten)]
    pub catalog: Catalog,
    #[command(flatten)]
    pub service: Service,
}

#[derive(clap::Args)]
struct Earlier {
    /// Take any of the study's runs that these folders have finished
    #[arg(long, value_name = "DIR,...", value_delimiter = ',')]
    reuse: Vec<PathBuf>,
    /// Compare the results with this results.csv; say what differs, and fail if anything does
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
}

/// Run a study, or go on with it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  eciton run studies/quickstart.toml
  eciton run study.toml --out results/mine --ssh lab1,lab2 --http 8080")]
pub struct RunArgs {
    #[command(flatten)]
    args: StudyArgs,
    #[command(flatten)]
    earlier: Earlier,
    #[command(flatten)]
    workers: Workers,
}

/// Run a study with no workers of its own; it listens on 127.0.0.1:7420 unless told otherwise
#[derive(clap::Args)]
#[command(after_help = "Example, with ECITON_TOKEN set:
  eciton coordinator study.toml --listen 0.0.0.0:7420")]
pub struct CoordinatorArgs {
    #[command(flatten)]
    args: StudyArgs,
    #[command(flatten)]
    earlier: Earlier,
}

pub async fn coordinator(CoordinatorArgs { mut args, earlier }: CoordinatorArgs, registry: &Registry) -> Result<()> {
    args.service.listen.get_or_insert(([127, 0, 0, 1], DEFAULT_PORT).into());
    run(RunArgs { args, earlier, workers: Workers { threads: Some(0), ..Workers::default() } }, registry).await
}

pub async fn run(RunArgs { args, earlier, workers }: RunArgs, registry: &Registry) -> Result<()> {
    let registry = &registry.allowing_programs(args.allow_programs);
    let (start, file) = (Instant::now(), inputs::study_file(&args.study, registry)?);
    args.service.access(&workers)?;
    let expected = earlier.expect.as_deref().map(earlier::expected).transpose()?;
    let others: Vec<Store> = earlier.reuse.iter().map(|folder| Store::copy_of(folder)).collect::<Result<_, _>>()?;
    let mut folds = Vec::new();
    let (mut study, data) = inputs::study(&file, registry, &args.catalog, |plan, dataset| {
        let of = |repeat| plan.test_rows(folds.len(), repeat, 0).folds(dataset, plan.seed);
        folds.push((0..plan.protocol.repeats).map(of).collect());
    })?;
    let out = args.out.unwrap_or_else(|| folders::default_for(&study.plan.name));
    let setup = Setup::bind(&args.service, &workers).await?;
    let named = Vec::from_iter(earlier.expect.into_iter().chain([args.study.clone()]));
    let read = [named, file.paths(|name| args.catalog.paths(name)), args.service.paths()].concat();
    let store = folder::open(&out, &study.plan, &Inputs::new(&read))?;
    study.plan.inputs = super::bundle::input_files(&file, &args.study, &out);
    let plan = &study.plan;
    let request = |cell: Cell| RunRequest::new(study.run(cell), data[cell.dataset].clone(), plan.describe(cell));
    let requests = Vec::from_iter(plan.cells().map(request));
    for (folder, other) in earlier.reuse.iter().zip(others) {
        earlier::reuse(&store, (folder, &other), plan, &requests)?;
    }
    let (runs, before) = (requests.len(), earlier::count_finished(&store, plan, &requests)?);
    let (datasets, algorithms) = (plan.datasets.len(), plan.algorithms.len());
    let inner = Some(study.inner_runs()).filter(|&inner| inner > 0);
    let inner = inner
        .map(|inner| format!(" with {}{inner} inner runs", if plan.searches() { "about " } else { "" }))
        .unwrap_or_default();
    let size =
        format!("{}, {}, {}{inner}", count(datasets, "datasets"), count(algorithms, "algorithms"), count(runs, "runs"));
    console::say(&format!("{}: {size}, {before} already finished", plan.name));
    let mut cluster = Cluster::start(&plan.name, store.clone(), setup, registry).await;
    if before < runs {
        cluster.check_workers().await?;
        // All that can be checked has been. Only now does the folder change.
        folder::withdraw_results(&out, &store)?;
    }
    store.set_study(&study, &std::mem::take(&mut folds))?;
    cluster.serve_page(Some(store.clone()), registry);
    let executed = cluster.execute(requests).await;
    let status = cluster.coordinator.status().await;
    console::say(&format!("{} after {}", console::describe(&status), duration(start.elapsed().as_secs_f64())));
    // The files are written before any worker hears of the end, so that whoever waits for the workers finds them.
    let derived = executed.and_then(|()| folder::derive(&out, &store, registry));
    let closed = cluster.close(derived.is_ok()).await;
    let snapshot = closed.and(derived)?;
    check_failures(&snapshot)?;
    expected.map_or(Ok(()), |expected| earlier::check_expected(&snapshot, &expected))
}

fn check_failures(snapshot: &Snapshot) -> Result<()> {
    let status = super::status::of_runs(snapshot);
    let shown = String::from_iter(status.causes().iter().take(20).map(|line| format!("\n  {line}")));
    match status.failed {
        0 => Ok(()),
        failed => Err(Failure::Other(format!("{} failed; the same command tries again{shown}", count(failed, "runs")))),
    }
}
