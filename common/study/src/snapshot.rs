//! A study's results at one moment, as plain values for a report.

use std::collections::BTreeMap;

use eciton_runs::{Breakdown, Choice, Outcome};
use eciton_stats::Metric;

use crate::best_so_far::BestSoFar;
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

/// The runs that have failed for one cause.
pub struct Failures<'a> {
    pub cause: &'a str,
    pub cells: Vec<Cell>,
}

/// The curves of one algorithm on one dataset.
#[derive(Clone, Debug, Default)]
pub struct Curves {
    /// Of each run's first search.
    pub courses: Vec<BestSoFar>,
    /// Summed over so many runs.
    precisions: Vec<f64>,
    runs: usize,
}

impl Curves {
    fn add(&mut self, course: Option<BestSoFar>, curve: &[f32]) {
        self.courses.extend(course);
        self.precisions.resize(self.precisions.len().max(curve.len()), 0.0);
        self.precisions.iter_mut().zip(curve).for_each(|(sum, &precision)| *sum += f64::from(precision));
        self.runs += 1;
    }

    /// The mean precision at even steps of recall.
    pub fn precision_recall(&self) -> Vec<f64> {
        self.precisions.iter().map(|sum| sum / self.runs as f64).collect()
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

    /// Adds the curves and the breakdown of the run at a place to those of its algorithm and dataset. `bests` is the
    /// best-so-far by iteration, of which so many are its `first_search`.
    pub fn add(
        &mut self,
        place: usize,
        bests: &[f32],
        first_search: usize,
        curve: &[f32],
        breakdown: Option<Breakdown>,
    ) {
        let Recorded { cell, ref finished, .. } = self.runs[place];
        let evaluations = finished.as_ref().and_then(|own| Metric::EVALUATIONS.among(&own.metrics));
        let stride = evaluations.map(|all| all / bests.len() as f64).filter(|&stride| stride > 0.0);
        let course = BestSoFar::new(bests.iter().take(first_search).map(|&best| best.into()), stride);
        let pair = (cell.dataset, cell.algorithm);
        self.curves.entry(pair).or_default().add(course, curve);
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

    /// The commonest cause first.
    pub fn failures_by_cause(&self) -> Vec<Failures<'_>> {
        let mut cells = BTreeMap::<&str, Vec<Cell>>::new();
        for Recorded { cell, failure, .. } in &self.runs {
            failure.iter().for_each(|cause| cells.entry(cause).or_default().push(*cell));
        }
        let mut all = Vec::from_iter(cells.into_iter().map(|(cause, cells)| Failures { cause, cells }));
        all.sort_by_key(|own| (std::cmp::Reverse(own.cells.len()), own.cells[0]));
        all
    }

    pub fn failures(&self) -> impl Iterator<Item = (String, &str)> {
        self.runs.iter().filter_map(|run| Some((self.plan.describe(run.cell), run.failure.as_deref()?)))
    }
}
