//! The tests on a table of means.

use eciton_stats::{Comparison, Difference, Folds, Metric, Testing};
use itertools::Itertools;

use crate::{Stat, Summary};

/// Tables of more pairs than those of 40 algorithms are too large to read.
pub(crate) const PAIRS: usize = 780;
/// The most pairs times datasets for the Bayesian signed-rank test, whose cost grows with both.
const SAMPLED: usize = 50_000;

/// Algorithms compared over the datasets on which all of them have finished, or over the folds of one.
pub struct Ranking {
    pub algorithms: Vec<String>,
    pub datasets: usize,
    pub means: Vec<f64>,
    pub comparison: Comparison,
    /// The region of practical equivalence. `None` if the datasets' scores have no common scale.
    pub rope: Option<f64>,
    /// For each pair, if they were asked for, have a scale, and are not too many.
    pub differences: Vec<Difference>,
}

impl Ranking {
    fn with_differences(self) -> Self {
        let (comparison, pairs) = (&self.comparison, self.comparison.pairs.len());
        let is_quick = pairs <= PAIRS && (self.datasets == 1 || pairs * self.datasets <= SAMPLED);
        let differences = self.rope.filter(|_| is_quick).map(|rope| comparison.differences(rope)).unwrap_or_default();
        Self { differences, ..self }
    }
}

impl Summary {
    /// `None` until all algorithms have finished on some dataset.
    pub fn ranking(&self) -> Option<Ranking> {
        let ranked = Some(self.ranked()).filter(|ranked| !ranked.is_empty())?;
        let rising = |&dataset: &usize| self.rising(dataset, self.stats[dataset].iter().filter_map(Stat::mean));
        Some(self.ranking_of(&ranked, Comparison::new(ranked.iter().map(rising).collect(), self.testing)))
    }

    /// The tests over the ranked datasets, or if there is just one, over its folds. `None` if there is nothing to test.
    pub fn tested(&self) -> Option<Ranking> {
        match self.ranked()[..] {
            [only] => self.tested_on(only),
            _ => self.ranking().filter(|_| self.algorithms.len() > 1).map(Ranking::with_differences),
        }
    }

    /// Over one dataset's folds. A published column has none, and so is no control there.
    pub(crate) fn tested_on(&self, dataset: usize) -> Option<Ranking> {
        let Folds { scores, overlap } = self.folds.get(&dataset).filter(|folds| folds.scores[0].len() > 1)?;
        let testing = Testing { control: self.testing.control.filter(|&own| own < scores[0].len()), ..self.testing };
        let scores = scores.iter().map(|fold| self.rising(dataset, fold.iter().copied())).collect();
        let comparison = Comparison::of_folds(Folds { scores, overlap: *overlap }, testing);
        Some(self.ranking_of(&[dataset], comparison).with_differences())
    }

    fn rising(&self, dataset: usize, scores: impl Iterator<Item = f64>) -> Vec<f64> {
        scores.map(|score| if self.higher_is_better[dataset] { score } else { -score }).collect()
    }

    fn ranking_of(&self, datasets: &[usize], comparison: Comparison) -> Ranking {
        let (algorithms, means, rope) = (self.algorithms.clone(), self.means_over(datasets), self.rope(datasets));
        Ranking { algorithms, datasets: datasets.len(), means, comparison, rope, differences: Vec::new() }
    }

    /// Unless it is given, it is one point in a hundred for scores on such a scale, and otherwise 0.
    fn rope(&self, datasets: &[usize]) -> Option<f64> {
        let name = datasets.iter().map(|&own| self.metrics[own].to_lowercase()).all_equal_value().ok()?;
        let (metric, scores) = (Metric::named(&name), datasets.iter().flat_map(|&own| &self.stats[own]));
        let is_small = scores.filter_map(Stat::mean).all(|mean| mean.abs() <= 1.0);
        self.testing.rope.or(match () {
            () if metric.has_units() => (datasets.len() == 1).then_some(0.0),
            () if metric.is_fraction() && !is_small => Some(1.0),
            () if is_small || !metric.is_count() => Some(0.01),
            () => Some(0.0),
        })
    }
}
