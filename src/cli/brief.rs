//! A training that is over sooner than a coordinator and its worker would be ready.

use std::sync::Arc;
use std::time::Duration;

use eciton_data::Dataset;
use eciton_learn::Cancel;
use eciton_runs::graph::with_first_inner_runs;
use eciton_runs::{Outcome, Run, Runner, own_seconds, run_locally};

/// The most estimated seconds, and how long it may really take.
const SECONDS: f64 = 0.5;
const PATIENCE: Duration = Duration::from_secs(2);

/// Computes the run on the threads of this process. `None` if it is too long for that, or fails.
pub async fn train(run: &Run, dataset: &Arc<Dataset>, threads: usize) -> Option<Outcome> {
    let size = dataset.size();
    let runs = with_first_inner_runs(run.clone(), &size);
    let seconds = runs.iter().map(|run| own_seconds(run, &size)).sum::<f64>() + run.algorithm.search_seconds(&size);
    if seconds > SECONDS || runs.iter().any(|run| run.algorithm.shards() > 0) {
        return None;
    }
    let (runs, cancel) = ([(run.clone(), dataset.clone())], Cancel::new());
    let runner = Runner::new().threads(threads).cancelled_by(&cancel);
    let outcomes =
        tokio::time::timeout(PATIENCE, tokio::task::spawn_blocking(move || run_locally(&runner, &runs))).await;
    cancel.cancel();
    outcomes.ok()?.ok()?.ok()?.pop()?.ok().map(Arc::unwrap_or_clone)
}
