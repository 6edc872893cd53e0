//! `eciton tune`.

use eciton_coordinator::store::Store;
use eciton_coordinator::{Data, RunRequest};
use eciton_runs::Registry;
use eciton_stats::Race;
use eciton_study::{Cell, Study};

use super::run::StudyArgs;
use crate::cli::cluster::{Cluster, Setup, Workers};
use crate::cli::{Failure, Result, console, folder, inputs};

const USUAL_BLOCKS: usize = 20;

/// Race the lists of settings of a study's algorithms (F-Race), and print each winner as a block for a study file
#[derive(clap::Args)]
#[command(after_help = "Example, with `ants = [5, 10, 20]` and `iterations = [10, 50]` in an [[algorithm]]:
  eciton tune study.toml > winner.toml")]
#[command(mut_arg("out", |out| out.help("The folder that keeps the race's runs [default: results/NAME-tune]")))]
pub struct Args {
    /// The most blocks: one is a dataset's training rows, split anew [default: 20, or one for each dataset]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    blocks: Option<u16>,
    #[command(flatten)]
    args: StudyArgs,
    #[command(flatten)]
    workers: Workers,
}

pub async fn execute(Args { blocks, args, workers }: Args, registry: &Registry) -> Result<()> {
    let registry = &registry.allowing_programs(args.allow_programs);
    let file = inputs::study_file(&args.study, registry)?;
    let algorithms: Vec<usize> = (0..file.algorithms.len()).collect();
    let fields = algorithms.chunk_by(|&a, &b| file.algorithms[a].block == file.algorithms[b].block);
    let fields = fields.filter(|field| field.len() > 1);
    let fields: Vec<&[usize]> = fields.collect();
    if fields.is_empty() {
        let why = "nothing to tune; give a setting a list, such as ants = [5, 10, 20]";
        return Err(file.error(file.algorithms[0].span.clone(), why).into());
    }
    args.service.access(&workers)?;
    let (study, data) = inputs::study(&file, registry, &args.catalog, |_, _| ())?;
    let plan = &study.plan;
    if plan.datasets.iter().any(|dataset| dataset.folds.is_some()) {
        console::notice(
            "a cross-validated dataset is tuned on the training rows of its first fold; for a score free of tuning, give it a `test` file",
        );
    }
    let blocks = blocks.map_or(USUAL_BLOCKS.max(plan.datasets.len()), usize::from);
    let setup = Setup::bind(&args.service, &workers).await?;
    let store = folder::open_database(
        &args.out.unwrap_or_else(|| eciton_study::folders::default_for(&format!("{}-tune", plan.name))),
    )?;
    let mut cluster = Cluster::start(&plan.name, store.clone(), setup, registry).await;
    cluster.serve_page(None, registry);
    let raced = async {
        for field in fields {
            console::print(&race(&mut cluster, &store, &study, &data, field, blocks).await?)?;
        }
        Ok(())
    };
    let raced = raced.await;
    cluster.close(raced.is_ok()).await.and(raced)
}

async fn race(
    cluster: &mut Cluster<'_>,
    store: &Store,
    study: &Study<'_>,
    data: &[Data],
    field: &[usize],
    blocks: usize,
) -> Result<String> {
    let plan = &study.plan;
    let (mut race, mut runs) = (Race::new(field.len(), blocks), 0);
    while let Some(next) = race.next_blocks() {
        let cell = |block: usize, candidate: usize| {
            let (dataset, repeat) = (block % data.len(), (block / data.len()) as u32);
            Cell { dataset, algorithm: field[candidate], repeat, fold: 0 }
        };
        let cells: Vec<Cell> =
            next.flat_map(|block| race.candidates().iter().map(move |&candidate| cell(block, candidate))).collect();
        let request =
            |&cell: &Cell| RunRequest::new(study.race_run(cell), data[cell.dataset].clone(), plan.describe(cell));
        cluster.execute(cells.iter().map(request).collect()).await?;
        // A race that went on without a run would have a winner that depends on crashes.
        if let Some(eciton_proto::Failure { run, cause, .. }) = cluster.coordinator.status().await.failures.first() {
            return Err(Failure::Other(format!("{run} failed: {cause}; the same command tries it again")));
        }
        let score = |&cell: &Cell| {
            let run = study.race_run(cell);
            let metrics = store.metrics(&run.key())?;
            // Each dataset has its own metric, and the race takes higher for better.
            let metric = run.metric.expect("a study's run has a metric");
            Ok(metric.among(&metrics).map(|value| if metric.higher_is_better() { value } else { -value }))
        };
        let scores: Vec<Option<f64>> = cells.iter().map(score).collect::<Result<_>>()?;
        if scores.iter().all(Option::is_none) {
            return Err(Failure::other("no candidate gave a score"));
        }
        runs += scores.len();
        for dropped in race.record(&scores) {
            console::say(&format!("after {} blocks: dropped {}", race.blocks(), plan.algorithms[field[dropped]].name));
        }
    }
    let (left, winner) = (race.candidates().len(), study.algorithm(field[race.candidates()[0]]));
    let verdict = if left > 1 {
        format!("It has the best mean rank of {left} that the tests could not tell apart.")
    } else {
        "All others were dropped.".into()
    };
    let (candidates, grid, block) = (field.len(), field.len() * blocks, winner.to_toml());
    Ok(format!(
        "# The winner of {candidates} candidates, after {runs} of the full grid's {grid} runs.\n# {verdict}\n{block}\n"
    ))
}
