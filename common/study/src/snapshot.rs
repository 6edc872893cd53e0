//! A study's results at one moment, as plain values for a report.

use std::collections::BTreeMap;

use eciton_colony::TracePoint;
use eciton_runs::{Breakdown, Choice, Outcome};
use eciton_stats::Metric;

use crate::plan::{Cell, Plan};
use crate::totals::Totals;

#[derive(Clone, Debug, Default)]
pub struct Finished {
    pub metrics: Vec<(Metric, f64)>,
    pub cpu_seconds: f64,
    /// Leases of each grain: runs, ants, shard.
    pub leases: [u32; 3],
    pub worker: String,
    pub choice: Option<Choice>,
    /// Of the outside program that computed it.
    pub versions: Option<String>,
}

impl Finished {
    /// For a run that no coordinator has timed. Its metrics are put in order of name, as a store gives them.
    pub fn untimed(outcome: &Outcome) -> Self {
        let mut metrics = outcome.metrics.clone();
        metrics.sort_by(|a, b| a.0.name().cmp(b.0.name()));
        let versions = outcome.provenance.as_ref().map(|provenance| provenance.versions.clone());
        Self { metrics, versions, choice: outcome.choice.clone(), ..Self::default() }
    }
}

#[derive(Clone, Debug)]
pub struct Recorded {
    pub cell: Cell,
    pub key: String,
    pub finished: Option<Finished>,
    pub failure: Option<String>,
}

/// The mean curves of one algorithm on one dataset.
#[derive(Clone, Debug, Default)]
pub struct Curves {
    /// The sums of the best-so-far by iteration, of runs still searching and of runs that ended just before.
    searching: Vec<f64>,
    ended: Vec<f64>,
    lengths: Vec<usize>,
    precisions: Vec<f64>,
}

impl Curves {
    /// Takes in the trace of a run's first search, and its precision-recall curve.
    pub fn add(&mut self, trace: &[TracePoint], curve: &[f32]) {
        let add = |sums: &mut Vec<f64>, index: usize, value: f32| {
            sums.resize(sums.len().max(index + 1), 0.0);
            sums[index] += f64::from(value);
        };
        trace.iter().enumerate().for_each(|(index, point)| add(&mut self.searching, index, point.best));
        add(&mut self.ended, trace.len(), trace.last().map_or(0.0, |point| point.best));
        curve.iter().enumerate().for_each(|(index, &precision)| add(&mut self.precisions, index, precision));
        self.lengths.push(trace.len());
    }

    /// The mean best-so-far by iteration, for as long as a tenth of the runs search. A run that has ended keeps its
    /// last value.
    pub fn convergence(&self) -> Vec<f64> {
        let mut lengths = self.lengths.clone();
        lengths.sort_unstable();
        let (length, mut carried) = (lengths.get(lengths.len() * 9 / 10).copied().unwrap_or(0), 0.0);
        let mean = |(searching, ended): (&f64, &f64)| {
            carried += ended;
            (searching + carried) / lengths.len() as f64
        };
        self.searching.iter().zip(&self.ended).take(length).map(mean).collect()
    }

    /// The mean precision at even steps of recall.
    pub fn precision_recall(&self) -> Vec<f64> {
        self.precisions.iter().map(|sum| sum / self.lengths.len() as f64).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub plan: Plan,
    pub numerics: u32,
    /// The releases and vector instructions that computed the runs.
    pub computed_by: Vec<String>,
    /// In the plan's order.
    pub runs: Vec<Recorded>,
    /// By dataset and algorithm.
    pub curves: BTreeMap<(usize, usize), Curves>,
    pub totals: BTreeMap<(usize, usize), Totals>,
}

impl Snapshot {
    /// With no curves and totals yet.
    pub fn new(plan: Plan, numerics: u32, computed_by: Vec<String>, runs: Vec<Recorded>) -> Self {
        Self { plan, numerics, computed_by, runs, curves: BTreeMap::new(), totals: BTreeMap::new() }
    }

    /// Adds a run's curves and breakdown to those of its algorithm and dataset. `trace` is that of its first search.
    pub fn add(&mut self, cell: Cell, trace: &[TracePoint], curve: &[f32], breakdown: Option<Breakdown>) {
        let pair = (cell.dataset, cell.algorithm);
        self.curves.entry(pair).or_default().add(trace, curve);
        breakdown.into_iter().for_each(|breakdown| self.totals.entry(pair).or_default().add(cell, breakdown));
    }

    pub fn finished(&self) -> usize {
        self.runs.iter().filter(|run| run.finished.is_some()).count()
    }

    /// A run that answers for several cells counts once.
    pub fn cpu_seconds(&self) -> f64 {
        let runs = self.runs.iter().filter_map(|run| Some((&run.key, run.finished.as_ref()?.cpu_seconds)));
        runs.collect::<BTreeMap<_, _>>().values().sum::<f64>() + 0.0
    }

    pub fn failures(&self) -> impl Iterator<Item = (String, &str)> {
        self.runs.iter().filter_map(|run| Some((self.plan.describe(run.cell), run.failure.as_deref()?)))
    }
}
