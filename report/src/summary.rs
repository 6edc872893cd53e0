//! The table of means.

use std::collections::BTreeMap;

use eciton_data::Weights;
use eciton_export::terminal::five_digits;
use eciton_stats::{Better, FoldScore, Folds, Metric, Testing, rounded_mean};
use eciton_study::{Cell, Finished, Plan, Recorded, Snapshot};
use itertools::Itertools;

/// The decimal places of a score.
const PLACES: usize = 4;

/// One algorithm's values of a metric on one dataset.
#[derive(Clone, Debug, Default)]
pub struct Stat {
    pub values: Vec<f64>,
    /// Runs that have not finished.
    pub missing: usize,
    /// Whether its one value is a mean that someone else has taken.
    pub is_given: bool,
    /// See [`Metric::has_units`].
    pub has_units: bool,
    /// Whether its values come from different runs. One run answers for all repeats that must give the same result.
    pub has_several_runs: bool,
}

impl Stat {
    /// A figure that is all that is known, as in a table.
    pub fn given(value: Option<f64>) -> Self {
        Self { values: Vec::from_iter(value), is_given: true, ..Self::default() }
    }

    /// Rounded, so that the order of a sum cannot break a tie.
    pub fn mean(&self) -> Option<f64> {
        let mean = self.values.iter().sum::<f64>() / self.values.len() as f64;
        (!self.values.is_empty()).then(|| if self.is_given { mean } else { rounded_mean(mean, self.has_units) })
    }

    /// The mean, once it is final.
    pub fn complete(&self) -> Option<f64> {
        self.mean().filter(|_| self.missing == 0)
    }

    /// The sample standard deviation.
    pub fn spread(&self) -> Option<f64> {
        let mean = self.mean().filter(|_| self.values.len() > 1)?;
        let (misses, count) = (self.values.iter().map(|value| value - mean), self.values.len() as f64);
        Some(match self.has_units {
            // Its squares might overflow.
            true => Weights::EQUAL.root_mean_square(misses) * (count / (count - 1.0)).sqrt(),
            false => (misses.map(|miss| miss.powi(2)).sum::<f64>() / (count - 1.0)).sqrt(),
        })
    }
}

#[derive(Clone, Default)]
pub struct Summary {
    /// What it holds. Different metrics are joined by "or".
    pub metric: String,
    /// For each dataset.
    pub metrics: Vec<String>,
    pub higher_is_better: Vec<bool>,
    pub datasets: Vec<String>,
    pub algorithms: Vec<String>,
    /// Datasets by algorithms.
    pub stats: Vec<Vec<Stat>>,
    /// The decimal places that are shown; `None` for values of any scale.
    pub places: Option<usize>,
    pub testing: Testing,
    /// By dataset, where the runs' own scores are known. They lack the published columns.
    pub folds: BTreeMap<usize, Folds>,
}

impl Summary {
    /// Of the main metric, with the published columns last.
    pub fn new(snapshot: &Snapshot) -> Self {
        Self::of_runs(snapshot).with_published(&snapshot.plan)
    }

    pub(crate) fn with_published(&self, plan: &Plan) -> Self {
        let mut summary = Self { testing: plan.testing, ..self.clone() };
        for published in &plan.published {
            summary.algorithms.push(published.name.clone());
            summary.stats.iter_mut().zip(&published.scores).for_each(|(row, &score)| row.push(Stat::given(score)));
        }
        summary
    }

    /// Of the main metric, without the published columns.
    pub(crate) fn of_runs(snapshot: &Snapshot) -> Self {
        let plan = &snapshot.plan;
        let summary = Self::of(snapshot, plan.metric_name(), |dataset, _| Some(plan.datasets[dataset].metric.clone()));
        let folds = |runs: &[Recorded]| {
            let (number, dataset) = (runs[0].cell.dataset, &plan.datasets[runs[0].cell.dataset]);
            let score = |Recorded { cell: Cell { algorithm, repeat, fold, .. }, finished, .. }: &Recorded| {
                let score = dataset.metric.among(&finished.as_ref()?.metrics)?;
                Some(FoldScore { algorithm: *algorithm, repeat: *repeat, fold: *fold, score })
            };
            let how = plan.resampling(dataset).filter(|_| runs.iter().all(|run| run.finished.is_some()))?;
            Some((number, Folds::new(runs.iter().filter_map(score), plan.algorithms.len(), how)?))
        };
        let folds = snapshot.runs.chunk_by(|a, b| a.cell.dataset == b.cell.dataset).filter_map(folds).collect();
        Self { metrics: plan.datasets.iter().map(|dataset| dataset.metric.to_string()).collect(), folds, ..summary }
    }

    /// `metric` says what to take for a dataset and an algorithm.
    pub(crate) fn of(snapshot: &Snapshot, name: String, metric: impl Fn(usize, usize) -> Option<Metric>) -> Self {
        let mut summary =
            Self::gather(snapshot, name, |cell, run| metric(cell.dataset, cell.algorithm)?.among(&run.metrics));
        let (mut are_whole, mut have_units) = (true, false);
        for (dataset, row) in summary.stats.iter_mut().enumerate() {
            for (stat, metric) in row.iter_mut().zip(0..).filter_map(|(stat, own)| Some((stat, metric(dataset, own)?)))
            {
                (summary.higher_is_better[dataset], stat.has_units) = (metric.higher_is_better(), metric.has_units());
                (are_whole, have_units) = (are_whole && metric.is_whole(), have_units || stat.has_units);
            }
        }
        // Counts need fewer places than fractions.
        Self { places: (!have_units).then_some(if are_whole { 1 } else { PLACES }), ..summary }
    }

    /// Of any value of the finished runs. Lower is taken for better.
    pub(crate) fn gather(snapshot: &Snapshot, name: String, value: impl Fn(Cell, &Finished) -> Option<f64>) -> Self {
        let plan = &snapshot.plan;
        let mut stats = vec![vec![Stat::default(); plan.algorithms.len()]; plan.datasets.len()];
        let pair = |cell: Cell| (cell.dataset, cell.algorithm);
        for runs in snapshot.runs.chunk_by(|a, b| pair(a.cell) == pair(b.cell)) {
            let stat = &mut stats[runs[0].cell.dataset][runs[0].cell.algorithm];
            stat.values.extend(runs.iter().filter_map(|run| value(run.cell, run.finished.as_ref()?)));
            stat.missing = runs.iter().filter(|run| run.finished.is_none()).count();
            stat.has_several_runs = stat.values.len() > 1 && runs.iter().any(|run| run.key != runs[0].key);
        }
        Self {
            places: Some(PLACES),
            metrics: vec![name.clone(); plan.datasets.len()],
            metric: name,
            higher_is_better: vec![false; plan.datasets.len()],
            datasets: plan.datasets.iter().map(|dataset| dataset.name.clone()).collect(),
            algorithms: plan.algorithms.iter().map(|algorithm| algorithm.name.clone()).collect(),
            stats,
            ..Self::default()
        }
    }

    /// `None` if that differs by dataset.
    pub fn better(&self) -> Option<Better> {
        match [true, false].map(|way| self.higher_is_better.contains(&way)) {
            [true, true] => None,
            [is_higher, _] => Some(if is_higher { Better::Higher } else { Better::Lower }),
        }
    }

    /// A sentence that says which way is taken for better.
    pub fn directions(&self) -> String {
        let metrics = |way: bool| {
            let own = self.metrics.iter().zip(&self.higher_is_better).filter(|own| *own.1 == way);
            own.map(|own| own.0).sorted().dedup().join(" and ").replace(char::is_control, " ")
        };
        match self.better() {
            Some(Better::Higher) => "Higher is better.".into(),
            Some(Better::Lower) => "Lower is better.".into(),
            None => format!("Higher is better for {}, and lower for {}.", metrics(true), metrics(false)),
        }
    }

    pub(crate) fn is_unfinished(&self) -> bool {
        self.stats.iter().flatten().any(|stat| stat.missing > 0)
    }

    pub(crate) fn has_values(&self) -> bool {
        self.stats.iter().flatten().any(|stat| !stat.values.is_empty())
    }

    /// An algorithm's mean over some datasets, if it has a value on all of them.
    pub(crate) fn mean_over(&self, datasets: &[usize], algorithm: usize) -> Option<f64> {
        let stats = Vec::from_iter(datasets.iter().map(|&dataset| &self.stats[dataset][algorithm]));
        let values = stats.iter().map(|stat| stat.mean()).collect::<Option<_>>()?;
        Stat { values, has_units: stats.first()?.has_units, ..Stat::default() }.mean()
    }

    /// The datasets on which every algorithm has a final score.
    pub(crate) fn ranked(&self) -> Vec<usize> {
        (0..self.stats.len()).filter(|&own| self.stats[own].iter().all(|stat| stat.complete().is_some())).collect()
    }

    /// For each metric, every algorithm's mean over those of the [ranked](Self::ranked) datasets that it scores.
    pub(crate) fn means(&self) -> Vec<(&str, Vec<f64>)> {
        let groups = self.ranked().into_iter().into_group_map_by(|&dataset| &*self.metrics[dataset]);
        groups.into_iter().sorted().map(|(metric, datasets)| (metric, self.means_over(&datasets))).collect()
    }

    /// Every algorithm's mean over some of the ranked datasets. It is not rounded.
    pub(crate) fn means_over(&self, datasets: &[usize]) -> Vec<f64> {
        let sum = |own: usize| datasets.iter().filter_map(|&dataset| self.stats[dataset][own].mean()).sum::<f64>();
        (0..self.algorithms.len()).map(|own| sum(own) / datasets.len() as f64).collect()
    }

    /// The [means](Self::means) with their labels, for the foot of a table.
    pub(crate) fn mean_rows(&self) -> impl Iterator<Item = (String, Vec<f64>)> {
        let label = |metric: &str| if metric == self.metric { "mean".into() } else { format!("mean {metric}") };
        self.means().into_iter().map(move |(metric, means)| (label(metric), means))
    }

    /// The algorithms by their mean on one dataset, the best first and those with none last.
    pub(crate) fn order_on(&self, dataset: usize) -> Vec<usize> {
        let sign = if self.higher_is_better[dataset] { -1.0 } else { 1.0 };
        let loss = |algorithm: usize| self.stats[dataset][algorithm].mean().map_or(f64::INFINITY, |mean| sign * mean);
        (0..self.algorithms.len()).sorted_by(|&a, &b| loss(a).total_cmp(&loss(b))).collect()
    }

    /// Whether the ranked datasets are several, and each is scored in the units of its target.
    pub(crate) fn has_several_units(&self) -> bool {
        let ranked = self.ranked();
        ranked.len() > 1 && ranked.iter().any(|&own| self.stats[own][0].has_units)
    }

    /// A dataset's metric, and which way is better, for a heading or an axis.
    pub(crate) fn title(&self, dataset: usize) -> String {
        format!(
            "{} ({} is better)",
            self.metrics[dataset],
            if self.higher_is_better[dataset] { "higher" } else { "lower" }
        )
    }

    /// One figure for each algorithm over the ranked datasets, its title, and whether higher is better. Where scores have no
    /// common scale, ranks stand in for them.
    pub(crate) fn overall(&self) -> Option<(Vec<f64>, String, bool)> {
        let first = *self.ranked().first()?;
        Some(match <[_; 1]>::try_from(self.means()) {
            Ok([(_, means)]) if !self.has_several_units() => {
                (means, format!("mean {}", self.title(first)), self.higher_is_better[first])
            }
            _ => (self.ranking()?.comparison.mean_ranks, "mean rank (1 is best)".into(), false),
        })
    }

    /// Whether an algorithm has the best mean on a dataset. None has while runs on it are missing.
    pub(crate) fn is_best(&self, dataset: usize, algorithm: usize) -> bool {
        let is_decided = self.algorithms.len() > 1 && self.stats[dataset].iter().all(|stat| stat.missing == 0);
        let means = self.stats[dataset].iter().filter_map(Stat::mean);
        let best = means.reduce(if self.higher_is_better[dataset] { f64::max } else { f64::min });
        best.is_some() && is_decided && self.stats[dataset][algorithm].mean() == best
    }

    pub(crate) fn format(&self, value: f64) -> String {
        let places = self.places.filter(|_| value.abs() < 1e9);
        places.map_or_else(|| five_digits(value), |places| format!("{value:.places$}"))
    }
}

#[cfg(test)]
impl Summary {
    /// Each row has the accuracies of the algorithms a, b and so on. NaN is a gap.
    pub(crate) fn of_table(rows: Vec<Vec<f64>>) -> Self {
        let stats = rows.iter().map(|row| row.iter().map(|&own| Stat::given((!own.is_nan()).then_some(own))).collect());
        Self {
            metric: "accuracy".into(),
            metrics: vec!["accuracy".into(); rows.len()],
            higher_is_better: vec![true; rows.len()],
            datasets: (0..rows.len()).map(|number| format!("d{number}")).collect(),
            algorithms: ('a'..).take(rows[0].len()).map(String::from).collect(),
            stats: stats.collect(),
            places: Some(2),
            ..Self::default()
        }
    }
}
