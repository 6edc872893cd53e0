//! The table of means, and the tests on it.

use eciton_data::root_mean_square;
use eciton_stats::{Comparison, Metric, Test, rounded_mean};
use eciton_study::{Plan, Snapshot};

use crate::terminal::five_digits;

pub(crate) const ALPHA: f64 = 0.05;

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
            true => root_mean_square(misses) * (count / (count - 1.0)).sqrt(),
            false => (misses.map(|miss| miss.powi(2)).sum::<f64>() / (count - 1.0)).sqrt(),
        })
    }
}

#[derive(Clone)]
pub struct Summary {
    pub metric: String,
    /// For each dataset.
    pub higher_is_better: Vec<bool>,
    pub datasets: Vec<String>,
    pub algorithms: Vec<String>,
    /// Datasets by algorithms.
    pub stats: Vec<Vec<Stat>>,
    /// The decimal places that are shown; `None` for values of any scale.
    pub places: Option<usize>,
}

/// Algorithms compared over the datasets on which all of them have finished.
pub struct Ranking {
    pub algorithms: Vec<String>,
    pub datasets: usize,
    pub means: Vec<f64>,
    pub comparison: Comparison,
}

impl Ranking {
    /// Each row of the table says whether its higher values are the better.
    fn new(algorithms: Vec<String>, table: &[(Vec<f64>, bool)], test: Option<Test>, alpha: f64) -> Self {
        let rising =
            |(row, is_rising): &(Vec<f64>, bool)| row.iter().map(|&own| if *is_rising { own } else { -own }).collect();
        let means = (0..algorithms.len())
            .map(|column| table.iter().map(|row| row.0[column]).sum::<f64>() / table.len() as f64)
            .collect();
        Self {
            algorithms,
            datasets: table.len(),
            means,
            comparison: Comparison::new(&Vec::from_iter(table.iter().map(rising)), true, test, alpha),
        }
    }

    /// Whether there is anything to test.
    pub fn is_testable(&self) -> bool {
        self.datasets > 1 && self.algorithms.len() > 1
    }

    pub fn friedman(&self) -> String {
        let test = self.comparison.friedman;
        let (datasets, freedom, p) = (self.datasets, test.freedom, p_value(test.p));
        format!(
            "Friedman's test over {datasets} datasets: chi-squared {:.2} on {freedom} degrees of freedom, p = {p}.",
            test.statistic
        )
    }

    pub fn holm(&self) -> String {
        let Comparison { test, pairs, alpha, control, .. } = &self.comparison;
        let test = if *test == Test::Wilcoxon { "Wilcoxon's signed-rank test" } else { "The test on mean ranks" };
        let differ = pairs.iter().filter(|pair| pair.significant).count();
        let which = control.map_or("pairs apart".into(), |control| format!("others from {}", self.algorithms[control]));
        let verdict = format!("{test}, with Holm's steps at {alpha}, tells {differ} of {} {which}.", pairs.len());
        [verdict].into_iter().chain(self.upsets()).collect::<Vec<_>>().join(" ")
    }

    /// A sentence for each pair of which the mean ranks alone would suggest the wrong winner.
    pub fn upsets(&self) -> impl Iterator<Item = String> {
        self.comparison.upsets().map(|pair| {
            let (winner, loser) = (&self.algorithms[pair.a], &self.algorithms[pair.b]);
            format!("By signed ranks {winner} is ahead of {loser}, though not by mean rank.")
        })
    }
}

pub(crate) fn p_value(p: f64) -> String {
    if p < 0.001 { format!("{p:.2e}") } else { format!("{p:.4}") }
}

impl Summary {
    /// Of the main metric, with the published columns last.
    pub fn new(snapshot: &Snapshot) -> Self {
        Self::of_runs(snapshot).with_published(&snapshot.plan)
    }

    pub(crate) fn with_published(&self, plan: &Plan) -> Self {
        let mut summary = self.clone();
        for published in &plan.published {
            summary.algorithms.push(published.name.clone());
            summary.stats.iter_mut().zip(&published.scores).for_each(|(row, &score)| row.push(Stat::given(score)));
        }
        summary
    }

    /// Of the main metric, without the published columns.
    pub(crate) fn of_runs(snapshot: &Snapshot) -> Self {
        let plan = &snapshot.plan;
        Self::of(snapshot, plan.metric_name(), |dataset, _| Some(plan.datasets[dataset].metric.clone()))
    }

    /// `metric` says what to take for a dataset and an algorithm.
    pub(crate) fn of(snapshot: &Snapshot, name: String, metric: impl Fn(usize, usize) -> Option<Metric>) -> Self {
        let plan = &snapshot.plan;
        let mut stats = vec![vec![Stat::default(); plan.algorithms.len()]; plan.datasets.len()];
        for run in &snapshot.runs {
            let stat = &mut stats[run.cell.dataset][run.cell.algorithm];
            let metric = metric(run.cell.dataset, run.cell.algorithm);
            stat.has_units = metric.as_ref().is_some_and(Metric::has_units);
            match &run.finished {
                Some(finished) => stat.values.extend(metric.and_then(|metric| finished.metric(&metric))),
                None => stat.missing += 1,
            }
        }
        // Counts need fewer places than fractions.
        let places = if Metric::named(&name).is_whole() && !name.contains(" or ") { 1 } else { 4 };
        let is_rising = |dataset| metric(dataset, 0).is_some_and(|metric| metric.higher_is_better());
        Self {
            places: Some(places).filter(|_| !Metric::named(&name).has_units()),
            metric: name,
            higher_is_better: (0..plan.datasets.len()).map(is_rising).collect(),
            datasets: plan.datasets.iter().map(|dataset| dataset.name.clone()).collect(),
            algorithms: plan.algorithms.iter().map(|algorithm| algorithm.name.clone()).collect(),
            stats,
        }
    }

    /// `None` until all algorithms have finished on some dataset.
    pub fn ranking(&self) -> Option<Ranking> {
        self.ranking_by(None, ALPHA)
    }

    pub fn ranking_by(&self, test: Option<Test>, alpha: f64) -> Option<Ranking> {
        let rows = self.stats.iter().map(|row| row.iter().map(Stat::complete).collect::<Option<Vec<f64>>>());
        let table = Vec::from_iter(rows.zip(&self.higher_is_better).filter_map(|(row, &way)| Some((row?, way))));
        (!table.is_empty()).then(|| Ranking::new(self.algorithms.clone(), &table, test, alpha))
    }

    pub(crate) fn is_best(&self, dataset: usize, algorithm: usize) -> bool {
        let means = self.stats[dataset].iter().filter_map(Stat::mean);
        let best = means.reduce(if self.higher_is_better[dataset] { f64::max } else { f64::min });
        best.is_some() && self.algorithms.len() > 1 && self.stats[dataset][algorithm].mean() == best
    }

    pub(crate) fn format(&self, value: f64) -> String {
        self.places.map_or_else(|| five_digits(value), |places| format!("{value:.places$}"))
    }
}
