//! What the algorithms cost: the size of their models, and their time.

use eciton_stats::Metric;
use eciton_study::Snapshot;
use itertools::Itertools;

use crate::Summary;

pub struct Costs {
    pub sizes: Summary,
    /// What each algorithm's size counts.
    pub units: Vec<Option<Metric>>,
    /// The CPU seconds of a run. The Rust library measures none.
    pub seconds: Summary,
}

/// Terms, if the algorithm's models have them, since one rule may have many. Otherwise the first of its sizes.
fn unit(snapshot: &Snapshot, algorithm: usize) -> Option<Metric> {
    let mut runs = snapshot.runs.iter().filter(|run| run.cell.algorithm == algorithm);
    let metrics = runs.find_map(|run| run.finished.as_ref()).map_or(&[][..], |finished| &finished.metrics);
    let is_size = |metric: &&Metric| metric.is_whole() && ![Metric::ITERATIONS, Metric::EVALUATIONS].contains(metric);
    let told = || metrics.iter().map(|own| &own.0).filter(is_size).min().cloned();
    let terms = Metric::TERMS.among(metrics).map(|_| Metric::TERMS);
    terms.or_else(|| snapshot.plan.algorithms[algorithm].size.clone()).or_else(told)
}

impl Costs {
    pub fn new(snapshot: &Snapshot) -> Self {
        let units = Vec::from_iter((0..snapshot.plan.algorithms.len()).map(|algorithm| unit(snapshot, algorithm)));
        let sizes = Summary::of(snapshot, "model size".into(), |_, algorithm| units[algorithm].clone());
        let is_timed = snapshot.cpu_seconds() > 0.0;
        let seconds = Summary::gather(snapshot, "CPU seconds".into(), |_, run| is_timed.then_some(run.cpu_seconds));
        Self { sizes, units, seconds }
    }

    pub fn has_one_unit(&self) -> bool {
        self.units.iter().flatten().all_equal()
    }

    /// For each algorithm that was run: its mean size, and what that counts.
    pub fn mean_sizes(&self, datasets: &[usize]) -> Vec<Option<(f64, &str)>> {
        let size = |own: usize| Some((self.sizes.mean_over(datasets, own)?, self.units[own].as_ref()?.name()));
        (0..self.units.len()).map(size).collect()
    }

    pub fn mean_seconds(&self, datasets: &[usize]) -> Vec<Option<f64>> {
        (0..self.units.len()).map(|own| self.seconds.mean_over(datasets, own)).collect()
    }

    /// For each algorithm that was run: its mean size with its unit, and its mean seconds.
    pub fn in_words(&self, datasets: &[usize]) -> Vec<[Option<String>; 2]> {
        let size = |(size, unit): (f64, &str)| format!("{size:.*} {unit}", usize::from(size < 100.0));
        // Timings differ from run to run after two digits.
        let seconds = |seconds: f64| format!("{seconds:.*}", (1.0 - seconds.log10().floor()).clamp(0.0, 6.0) as usize);
        let both = self.mean_sizes(datasets).into_iter().zip(self.mean_seconds(datasets));
        both.map(|(own_size, own_seconds)| [own_size.map(size), own_seconds.map(seconds)]).collect()
    }
}
