//! Comparing two algorithms on one dataset, whose folds share training rows: the corrected t-test (Nadeau and Bengio,
//! 2003), and its Bayesian form (Corani and Benavoli, 2015).

use std::collections::BTreeMap;

use eciton_data::{Weights, mean};
use itertools::Itertools;

use crate::difference::Difference;
use crate::distribution::student_two_sided;
use crate::ranks::{ROUNDING, lead};

/// One algorithm's score in one run.
#[derive(Clone, Copy, Debug)]
pub struct FoldScore {
    pub algorithm: usize,
    pub repeat: u32,
    pub fold: u32,
    pub score: f64,
}

/// How a dataset was cut into test rows and training rows.
#[derive(Clone, Copy, Debug)]
pub struct Resampling {
    /// A mean run's test rows over its training rows.
    pub overlap: f64,
    /// Whether each repeat has other folds.
    pub has_new_folds: bool,
}

impl Resampling {
    pub fn cross_validation(folds: u32, has_new_folds: bool) -> Self {
        Self { overlap: 1.0 / (f64::from(folds) - 1.0), has_new_folds }
    }

    /// Each fold trains on all stretches before its own.
    pub fn in_time(folds: u32) -> Self {
        Self { overlap: 2.0 / (f64::from(folds) + 1.0), has_new_folds: false }
    }
}

/// The algorithms' scores on one dataset.
#[derive(Clone, Debug)]
pub struct Folds {
    /// A row for each set of test rows, and a column for each algorithm.
    pub scores: Vec<Vec<f64>>,
    pub overlap: f64,
}

impl Folds {
    /// Repeats on the same fold are no new evidence, and count as their mean. A fold on which some algorithm has no score is
    /// left out. `None` unless two are left.
    pub fn new(runs: impl IntoIterator<Item = FoldScore>, algorithms: usize, how: Resampling) -> Option<Self> {
        let mut folds = BTreeMap::<_, BTreeMap<usize, Vec<f64>>>::new();
        for FoldScore { algorithm, repeat, fold, score } in runs {
            let own = folds.entry((how.has_new_folds.then_some(repeat), fold)).or_default();
            own.entry(algorithm).or_default().push(score);
        }
        let whole = folds.into_values().filter(|fold| fold.len() == algorithms);
        let scores = whole.map(|fold| fold.into_values().map(|own| mean(own.into_iter())).collect()).collect_vec();
        (scores.len() > 1 && how.overlap.is_finite()).then_some(Self { scores, overlap: how.overlap })
    }
}

/// Student's distribution of a mean difference.
pub(crate) struct CorrectedT {
    pub mean: f64,
    error: f64,
    freedom: usize,
}

impl CorrectedT {
    pub fn new(pairs: impl Iterator<Item = (f64, f64)>, overlap: f64) -> Self {
        let leads = pairs.map(|(a, b)| lead(a, b)).collect_vec();
        let (count, centre) = (leads.len() as f64, mean(leads.iter().copied()));
        let deviation = Weights::EQUAL.root_mean_square(leads.iter().map(|own| own - centre));
        let error = deviation * (count / (count - 1.0) * (1.0 / count + overlap)).sqrt();
        let mean = if centre.abs() > ROUNDING * deviation { centre } else { 0.0 };
        Self { mean, error, freedom: leads.len() - 1 }
    }

    /// Two-sided.
    pub fn p(&self) -> f64 {
        self.further_than(self.mean)
    }

    /// The chance of a difference that is further than this from the mean, to either side.
    fn further_than(&self, distance: f64) -> f64 {
        if distance == 0.0 { 1.0 } else { student_two_sided(distance / self.error, self.freedom) }
    }

    /// `limit` is the t of the interval's level.
    pub fn difference(&self, limit: f64, rope: f64) -> Difference {
        let above_rope = |mean: f64| {
            let tail = self.further_than(mean - rope) / 2.0;
            if mean > rope { 1.0 - tail } else { tail }
        };
        let [above, below] = [self.mean, -self.mean].map(above_rope);
        let interval = Some([-limit, limit].map(|t| self.mean + t * self.error));
        Difference { estimate: self.mean, interval, chances: [above, (1.0 - above - below).max(0.0), below] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::distribution::student_limit;

    #[test]
    fn worked_values() {
        // The mean is 2 and the variance 1, so the error is the root of 1/3 + 1/2. With 2 degrees of freedom, the
        // two-sided tail is 1 - t / sqrt(2 + t^2).
        let test = CorrectedT::new([(2.0, 1.0), (4.0, 2.0), (3.0, 0.0)].into_iter(), 0.5);
        let Difference { interval, chances, .. } = test.difference(student_limit(0.05, 2), 2.0);
        assert!((test.p() - (1.0 - (4.8f64 / 6.8).sqrt())).abs() < 1e-12);
        assert!((interval.unwrap()[1] - 2.0 - 4.302_652_73 * (5.0f64 / 6.0).sqrt()).abs() < 1e-7);
        assert!(chances[0] == 0.5 && (chances[2] - (1.0 - (19.2f64 / 21.2).sqrt()) / 2.0).abs() < 1e-12);
    }

    #[test]
    fn differences_that_never_vary_leave_no_doubt() {
        let [same, ahead] = [0.0, 0.25].map(|gain| CorrectedT::new([(0.5 + gain, 0.5); 4].into_iter(), 0.5));
        assert_eq!((same.p(), same.difference(2.0, 0.01).chances), (1.0, [0.0, 1.0, 0.0]));
        assert_eq!((ahead.p(), ahead.difference(2.0, 0.01).chances), (0.0, [1.0, 0.0, 0.0]));
    }

    #[test]
    fn repeats_on_the_same_folds_count_once() {
        let run = |(repeat, fold)| FoldScore { algorithm: 0, repeat, fold, score: f64::from(repeat + fold) };
        let folds =
            |are_new| Folds::new((0..2).cartesian_product(0..3).map(run), 1, Resampling::cross_validation(3, are_new));
        assert_eq!(
            (folds(true).unwrap().scores.len(), folds(false).unwrap().scores.concat()),
            (6, vec![0.5, 1.5, 2.5])
        );
    }
}
