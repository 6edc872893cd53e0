//! What is stored of a study: datasets by algorithms by repeats by folds. Reading it needs none of its kinds.

use std::collections::{BTreeMap, BTreeSet};

use eciton_data::Size;
use eciton_learn::settings::Values;
use eciton_runs::{AlgorithmSpec, Hashes, Keep, TestRows, Tune};
use eciton_stats::{Metric, Resampling, Testing};
use serde::{Deserialize, Serialize};

/// The limit on a study's runs, inner ones included.
pub(crate) const RUNS: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protocol {
    pub folds: u32,
    pub repeats: u32,
    pub reshuffle: bool,
    pub go_roots: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlannedAlgorithm {
    pub name: String,
    #[serde(rename = "algorithm")]
    pub spec: AlgorithmSpec,
    /// Every setting that bears on the result.
    pub settings: Values,
    /// The measure of size that the score is plotted against.
    pub size: Option<Metric>,
    /// With this, `spec` is the first candidate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tune: Option<Tune>,
    /// Whether ants choose its settings or its columns.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub searches: bool,
}

impl PlannedAlgorithm {
    pub fn is_program(&self) -> bool {
        self.spec.site.is_some()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlannedDataset {
    pub name: String,
    pub hash: String,
    pub size: Size,
    /// `None` if its test rows are held out.
    pub folds: Option<u32>,
    /// Whether its files fix the test rows and the validation rows, so that only a random learner differs by repeat.
    pub fixed: bool,
    pub metric: Metric,
    pub origin: String,
    /// See [`Breakdown::classes`](eciton_runs::Breakdown::classes).
    pub classes: BTreeMap<u32, String>,
    /// Whether a column gives its folds, and whether one gives groups that a fold keeps together.
    pub has_own_folds: bool,
    pub has_groups: bool,
    /// Whether each fold is tested on later rows than it trains on.
    #[serde(default)]
    pub has_times: bool,
}

/// A column of a paper's table, which stands beside the algorithms.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Published {
    pub name: String,
    pub origin: String,
    /// For each of the plan's datasets.
    pub scores: Vec<Option<f64>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub name: String,
    pub seed: u64,
    pub protocol: Protocol,
    #[serde(default)]
    pub testing: Testing,
    pub keep: Keep,
    pub datasets: Vec<PlannedDataset>,
    pub algorithms: Vec<PlannedAlgorithm>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub published: Vec<Published>,
    /// All that was said of the data and the settings when the study was last started.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
    /// The study file, as it was written.
    pub source: String,
    /// Only `eciton run` knows them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<InputFiles>,
}

/// The user's own data and code that a study has read, as at its last start.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InputFiles {
    /// The study file's folder, as a path from that of the results.
    pub folder: String,
    /// By their paths from there, unless those are absolute.
    pub hashes: Hashes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub dataset: usize,
    pub algorithm: usize,
    pub repeat: u32,
    pub fold: u32,
}

impl Cell {
    /// Whether the report shows this run's model.
    pub fn is_sample(self) -> bool {
        (self.repeat, self.fold) == (0, 0)
    }
}

impl Plan {
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.datasets.len()).flat_map(|dataset| self.cells_of(dataset))
    }

    pub fn cells_of(&self, dataset: usize) -> impl Iterator<Item = Cell> {
        let pairs = (0..self.algorithms.len())
            .flat_map(|algorithm| (0..self.protocol.repeats).map(move |repeat| (algorithm, repeat)));
        pairs.flat_map(move |(algorithm, repeat)| {
            (0..self.datasets[dataset].folds.unwrap_or(1)).map(move |fold| Cell { dataset, algorithm, repeat, fold })
        })
    }

    /// How many runs each algorithm has on a dataset.
    pub fn runs_on(&self, dataset: &PlannedDataset) -> usize {
        (self.protocol.repeats * dataset.folds.unwrap_or(1)) as usize
    }

    pub fn test_rows(&self, dataset: usize, repeat: u32, fold: u32) -> TestRows {
        let shuffle = if self.protocol.reshuffle { repeat } else { 0 };
        self.datasets[dataset].folds.map_or(TestRows::HeldOut, |folds| TestRows::Fold { fold, folds, shuffle })
    }

    /// `None` if the dataset's test rows are held out.
    pub fn resampling(&self, dataset: &PlannedDataset) -> Option<Resampling> {
        dataset.folds.map(|folds| match dataset.has_times {
            true => Resampling::in_time(folds),
            false => Resampling::cross_validation(folds, self.protocol.reshuffle && !dataset.has_own_folds),
        })
    }

    pub fn is_tuned(&self) -> bool {
        self.algorithms.iter().any(|algorithm| algorithm.tune.is_some())
    }

    pub fn searches(&self) -> bool {
        self.algorithms.iter().any(|algorithm| algorithm.searches)
    }

    /// The name of what the summary holds.
    pub fn metric_name(&self) -> String {
        let names: BTreeSet<&str> = self.datasets.iter().map(|dataset| dataset.metric.name()).collect();
        Vec::from_iter(names).join(" or ")
    }

    pub fn describe(&self, cell: Cell) -> String {
        let (dataset, algorithm) = (&self.datasets[cell.dataset].name, &self.algorithms[cell.algorithm].name);
        format!("{algorithm} on {dataset}, repeat {}, fold {}", cell.repeat, cell.fold)
    }
}
