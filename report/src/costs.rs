//! What the algorithms cost: the size of their models, and their time.

use std::collections::BTreeSet;

use eciton_stats::Metric;
use eciton_study::Snapshot;

use crate::{Stat, Summary};

pub struct Costs {
    pub sizes: Summary,
    /// What each algorithm's size counts.
    pub units: Vec<Option<Metric>>,
    /// The CPU seconds of a run. The Rust library measures none.
    pub seconds: Summary,
}

/// Each algorithm's mean over some datasets, if it has a value on all of them.
fn means(summary: &Summary, datasets: &[usize]) -> impl Iterator<Item = Option<f64>> {
    (0..summary.algorithms.len()).map(move |algorithm| {
        let values = datasets.iter().map(|&dataset| summary.stats[dataset][algorithm].mean()).collect::<Option<_>>()?;
        Stat { values, ..Stat::default() }.mean()
    })
}

impl Costs {
    pub fn new(snapshot: &Snapshot) -> Self {
        let units = Vec::from_iter(snapshot.plan.algorithms.iter().map(|algorithm| algorithm.size().cloned()));
        let sizes = Summary::of(snapshot, "model size".into(), |_, algorithm| units[algorithm].clone());
        let is_timed = snapshot.runs.iter().any(|run| run.finished.as_ref().is_some_and(|own| own.cpu_seconds > 0.0));
        let mut seconds =
            Summary::gather(snapshot, "CPU seconds".into(), |_, finished| is_timed.then_some(finished.cpu_seconds));
        seconds.places = Some(4);
        Self { sizes, units, seconds }
    }

    pub fn has_one_unit(&self) -> bool {
        BTreeSet::from_iter(self.units.iter().flatten()).len() <= 1
    }

    /// For each algorithm that was run, with what it counts.
    pub fn mean_sizes(&self, datasets: &[usize]) -> Vec<Option<(f64, &str)>> {
        means(&self.sizes, datasets).zip(&self.units).map(|(size, unit)| Some((size?, unit.as_ref()?.name()))).collect()
    }

    pub fn mean_seconds(&self, datasets: &[usize]) -> Vec<Option<f64>> {
        means(&self.seconds, datasets).collect()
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
