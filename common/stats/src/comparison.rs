//! Comparing algorithms over datasets, or over the folds of one.

use eciton_data::mean;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::difference::Difference;
use crate::distribution::{normal_two_sided, student_limit};
use crate::folds::{CorrectedT, Folds};
use crate::ranks::{Friedman, Ranked, SignedRanks, lead};
use crate::walsh;

/// How two algorithms are tested against each other over datasets.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Test {
    /// The normal test on the difference of their mean ranks.
    Ranks,
    Wilcoxon,
}

/// What a user may choose of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Testing {
    /// Without one, two algorithms get Wilcoxon's, and more get the test on mean ranks.
    pub test: Option<Test>,
    /// The level of significance, for all pairs together.
    pub alpha: f64,
    /// The one algorithm that all pairs have, if only it is tested against the rest.
    pub control: Option<usize>,
    /// The region of practical equivalence: a smaller difference does not matter.
    pub rope: Option<f64>,
}

impl Default for Testing {
    fn default() -> Self {
        Self { test: None, alpha: 0.05, control: None, rope: None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Pair {
    /// The one that the test has ahead. Wilcoxon's goes by its signed ranks, which may disagree with the mean ranks.
    pub a: usize,
    pub b: usize,
    /// Whether neither is ahead.
    pub is_tie: bool,
    /// The datasets or folds on which `a` wins, ties and loses.
    pub record: [usize; 3],
    pub p: f64,
    /// What it would be with the clearest of wins on each dataset.
    pub least_p: f64,
    /// Holm's level for this step.
    pub threshold: f64,
    pub significant: bool,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub alpha: f64,
    pub control: Option<usize>,
    /// Over datasets. Folds have only the corrected t-test.
    pub test: Option<Test>,
    pub friedman: Option<Friedman>,
    pub mean_ranks: Vec<f64>,
    /// In the order of Holm's steps, the lowest p first.
    pub pairs: Vec<Pair>,
    /// Datasets or folds by algorithms.
    scores: Vec<Vec<f64>>,
    /// Of folds.
    overlap: Option<f64>,
}

impl Comparison {
    /// `scores` has a row for each dataset and a column for each algorithm, and higher scores are better.
    pub fn new(scores: Vec<Vec<f64>>, Testing { test, alpha, control, .. }: Testing) -> Self {
        let ranked = Ranked::new(&scores);
        let mean_ranks = ranked.sums.iter().map(|sum| sum / scores.len() as f64).collect_vec();
        let test = test.or(Some(if mean_ranks.len() == 2 { Test::Wilcoxon } else { Test::Ranks }));
        let friedman = Some(ranked.friedman());
        Self { alpha, control, test, friedman, mean_ranks, pairs: Vec::new(), scores, overlap: None }.with_pairs()
    }

    /// Likewise, on one dataset. The ranks are those of the means.
    pub fn of_folds(Folds { scores, overlap }: Folds, Testing { alpha, control, .. }: Testing) -> Self {
        let means = (0..scores[0].len()).map(|own| mean(scores.iter().map(|fold| fold[own]))).collect();
        let (mean_ranks, overlap) = (Ranked::new(&[means]).sums, Some(overlap));
        Self { alpha, control, test: None, friedman: None, mean_ranks, pairs: Vec::new(), scores, overlap }.with_pairs()
    }

    fn with_pairs(mut self) -> Self {
        let all = (0..self.mean_ranks.len()).array_combinations();
        let wanted = all.filter(|both: &[usize; 2]| self.control.is_none_or(|control| both.contains(&control)));
        self.pairs = wanted.map(|[a, b]| self.pair(a, b)).sorted_by(|a, b| a.p.total_cmp(&b.p)).collect();
        let mut rejecting = true;
        for (left, pair) in (1..=self.pairs.len()).rev().zip(&mut self.pairs) {
            pair.threshold = self.alpha / left as f64;
            rejecting &= pair.p <= pair.threshold;
            pair.significant = rejecting;
        }
        self
    }

    /// The datasets or folds.
    pub fn rows(&self) -> usize {
        self.scores.len()
    }

    fn scores_of(&self, a: usize, b: usize) -> impl ExactSizeIterator<Item = (f64, f64)> {
        self.scores.iter().map(move |row| (row[a], row[b]))
    }

    /// Before Holm's steps.
    fn pair(&self, a: usize, b: usize) -> Pair {
        let (a, b) = if self.mean_ranks[b] < self.mean_ranks[a] { (b, a) } else { (a, b) };
        let (ahead, p, least_p) = match (self.overlap, self.test) {
            (Some(overlap), _) => {
                let test = CorrectedT::new(self.scores_of(a, b), overlap);
                (test.mean, test.p(), 0.0)
            }
            (_, Some(Test::Wilcoxon)) => {
                let SignedRanks { sums: [for_a, for_b], p, least_p } = SignedRanks::new(self.scores_of(a, b));
                (for_a - for_b, p, least_p)
            }
            _ => {
                let (count, ahead) = (self.mean_ranks.len() as f64, self.mean_ranks[b] - self.mean_ranks[a]);
                let error = (count * (count + 1.0) / (6.0 * self.rows() as f64)).sqrt();
                (ahead, normal_two_sided(ahead / error), normal_two_sided((count - 1.0) / error))
            }
        };
        let ((a, b), mut record) = (if ahead < 0.0 { (b, a) } else { (a, b) }, [0; 3]);
        for own in self.scores_of(a, b).map(|(a, b)| lead(a, b)) {
            record[usize::from(own <= 0.0) + usize::from(own < 0.0)] += 1;
        }
        Pair { a, b, is_tie: ahead == 0.0, record, p, least_p, threshold: 0.0, significant: false }
    }

    /// For each of the pairs, the lead of `a` over `b`.
    pub fn differences(&self, rope: f64) -> Vec<Difference> {
        let each = self.pairs.iter().map(|pair| self.scores_of(pair.a, pair.b));
        let Some(overlap) = self.overlap else {
            let leads = each.map(|scores| scores.map(|(a, b)| lead(a, b)).collect()).collect_vec();
            return walsh::differences(&leads, self.alpha, rope);
        };
        let limit = student_limit(self.alpha, self.rows() - 1);
        each.map(|scores| CorrectedT::new(scores, overlap).difference(limit, rope)).collect()
    }

    /// The pairs that the test does not tell apart, though one of them wins several datasets and loses none.
    pub fn sweeps(&self) -> impl Iterator<Item = &Pair> {
        let is_sweep = |pair: &&Pair| !pair.significant && pair.record[0] > 1 && pair.record[2] == 0;
        self.pairs.iter().filter(is_sweep).filter(|_| self.overlap.is_none())
    }

    /// Holm's level at the first step that tells no pair apart. To go on, one of the later pairs would have had to pass it.
    pub fn last_level(&self) -> Option<f64> {
        self.pairs.get(self.pairs.partition_point(|pair| pair.significant)).map(|pair| pair.threshold)
    }

    /// Whether no scores on so few datasets could have given this pair a p that is low enough.
    pub fn is_powerless(&self, pair: &Pair) -> bool {
        !pair.significant && !pair.is_tie && self.last_level().is_some_and(|level| pair.least_p > level)
    }

    /// The algorithms, the best mean rank first.
    pub fn order(&self) -> Vec<usize> {
        (0..self.mean_ranks.len()).sorted_by(|&a, &b| self.mean_ranks[a].total_cmp(&self.mean_ranks[b])).collect()
    }

    /// The pairs that differ, and whose winner does not have the better mean rank.
    pub fn upsets(&self) -> impl Iterator<Item = &Pair> {
        self.pairs.iter().filter(|pair| pair.significant && self.mean_ranks[pair.a] >= self.mean_ranks[pair.b])
    }

    /// The longest stretches of [`Self::order`] in which no pair differs: the bars of a critical-difference diagram.
    /// With a control, there is only the stretch around it.
    pub fn cliques(&self) -> Vec<(usize, usize)> {
        let order = self.order();
        let mut differ = vec![vec![false; order.len()]; order.len()];
        for pair in self.pairs.iter().filter(|pair| pair.significant) {
            (differ[pair.a][pair.b], differ[pair.b][pair.a]) = (true, true);
        }
        if let Some(place) = order.iter().position(|&each| Some(each) == self.control) {
            let is_like = |other: &usize| !differ[order[place]][order[*other]];
            let first = (0..=place).rev().take_while(is_like).last();
            let last = (place..order.len()).take_while(is_like).last();
            return Vec::from_iter(first.zip(last).filter(|(first, last)| first < last));
        }
        let mut cliques: Vec<(usize, usize)> = Vec::new();
        for first in 0..order.len() {
            let joins = |&next: &usize| order[first..next].iter().all(|&member| !differ[member][order[next]]);
            if let Some(last) = (first + 1..order.len()).take_while(joins).last()
                && cliques.last().is_none_or(|&(_, covered)| last > covered)
            {
                cliques.push((first, last));
            }
        }
        cliques
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vargha_delaney;

    #[test]
    fn effect_sizes() {
        assert_eq!(vargha_delaney(&[1.0, 2.0, 3.0], &[2.0, 0.0]), 4.5 / 6.0);
    }

    #[test]
    fn two_algorithms_get_wilcoxons_exact_test() {
        let table: Vec<Vec<f64>> = (1..=6).map(|gain| vec![0.0, f64::from(gain)]).collect();
        let pair = Comparison::new(table, Testing::default()).pairs[0];
        assert_eq!((pair.a, pair.p, pair.significant), (1, 2.0 / 64.0, true));
    }

    #[test]
    fn rounding_breaks_no_tie() {
        let comparison = Comparison::new(vec![vec![0.1 + 0.2, 0.3], vec![0.7, 0.1 * 7.0]], Testing::default());
        assert_eq!((comparison.mean_ranks, comparison.friedman.unwrap().p), (vec![1.5, 1.5], 1.0));
        assert_eq!(vargha_delaney(&[0.1 + 0.2], &[0.3]), 0.5);
    }

    #[test]
    fn a_control_has_fewer_pairs_and_so_higher_thresholds() {
        let testing = Testing { control: Some(0), ..Testing::default() };
        let comparison = Comparison::new(vec![vec![5.0, 4.0, 3.0, 2.0, 1.0]; 10], testing);
        let differ = |comparison: &Comparison| {
            comparison.pairs.iter().any(|pair| (pair.a, pair.b) == (0, 2) && pair.significant)
        };

        let steps = Vec::from_iter(comparison.pairs.iter().map(|pair| (pair.b, pair.threshold)));
        assert_eq!(steps, [(4, 0.05 / 4.0), (3, 0.05 / 3.0), (2, 0.025), (1, 0.05)]);
        assert!(differ(&comparison) && comparison.cliques() == [(0, 1)]);
    }

    #[test]
    fn a_bar_joins_exactly_the_pairs_that_do_not_differ() {
        let comparison = Comparison::new(vec![vec![5.0, 4.0, 3.0, 2.0, 1.0]; 9], Testing::default());
        let cliques = comparison.cliques();
        assert!(cliques.len() > 1);
        for pair in &comparison.pairs {
            assert_eq!(cliques.iter().any(|&(first, last)| first <= pair.a && pair.b <= last), !pair.significant);
        }
    }
}
