//! Comparing algorithms over datasets.

use itertools::Itertools;

use crate::distribution::normal_two_sided;
use crate::ranks::{Friedman, Ranked, SignedRanks};

/// How two algorithms are tested against each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// The normal test on the difference of their mean ranks.
    MeanRanks,
    Wilcoxon,
}

#[derive(Clone, Copy, Debug)]
pub struct Pair {
    /// The one that the test has ahead. Wilcoxon's goes by its signed ranks, which may disagree with the mean ranks.
    pub a: usize,
    pub b: usize,
    /// Whether neither is ahead.
    pub is_tie: bool,
    pub p: f64,
    /// Holm's level for this step.
    pub threshold: f64,
    pub significant: bool,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub alpha: f64,
    pub test: Test,
    pub mean_ranks: Vec<f64>,
    pub friedman: Friedman,
    /// In the order of Holm's steps, the lowest p first.
    pub pairs: Vec<Pair>,
    /// The one algorithm that all pairs have, if only it is tested against the rest.
    pub control: Option<usize>,
}

/// The pairs are in order, the lowest p first.
fn holm(pairs: &mut [Pair], alpha: f64) {
    let mut rejecting = true;
    for (left, pair) in (1..=pairs.len()).rev().zip(pairs) {
        pair.threshold = alpha / left as f64;
        rejecting &= pair.p <= pair.threshold;
        pair.significant = rejecting;
    }
}

impl Comparison {
    /// `table` has a row for each dataset and a column for each algorithm, and higher scores are better. Unless a test
    /// is named, two algorithms get Wilcoxon's, and more get the test on mean ranks.
    pub fn new(table: &[Vec<f64>], test: Option<Test>, alpha: f64) -> Self {
        let ranked = Ranked::new(table);
        let (datasets, algorithms) = (table.len() as f64, ranked.sums.len());
        let mean_ranks: Vec<f64> = ranked.sums.iter().map(|sum| sum / datasets).collect();
        let test = test.unwrap_or(if algorithms == 2 { Test::Wilcoxon } else { Test::MeanRanks });
        let error = ((algorithms * (algorithms + 1)) as f64 / (6.0 * datasets)).sqrt();
        let pair = |[a, b]: [usize; 2]| {
            let (a, b) = if mean_ranks[b] < mean_ranks[a] { (b, a) } else { (a, b) };
            let (a, b, is_tie, p) = match test {
                Test::MeanRanks => {
                    let lead = mean_ranks[a] - mean_ranks[b];
                    (a, b, lead == 0.0, normal_two_sided(lead / error))
                }
                Test::Wilcoxon => {
                    let SignedRanks { sums: [for_a, for_b], p } =
                        SignedRanks::new(table.iter().map(|row| (row[a], row[b])));
                    if for_b > for_a { (b, a, false, p) } else { (a, b, for_a == for_b, p) }
                }
            };
            Pair { a, b, is_tie, p, threshold: 0.0, significant: false }
        };
        let mut pairs = (0..algorithms).array_combinations().map(pair).collect_vec();
        pairs.sort_by(|first, second| first.p.total_cmp(&second.p));
        holm(&mut pairs, alpha);
        Self { alpha, test, mean_ranks, friedman: ranked.friedman(), pairs, control: None }
    }

    /// Keeps only one algorithm's pairs. Holm's steps then have fewer to allow for.
    pub fn set_control(&mut self, control: usize) {
        self.pairs.retain(|pair| pair.a == control || pair.b == control);
        holm(&mut self.pairs, self.alpha);
        self.control = Some(control);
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
        let pair = Comparison::new(&table, None, 0.05).pairs[0];
        assert_eq!((pair.a, pair.p, pair.significant), (1, 2.0 / 64.0, true));
    }

    #[test]
    fn rounding_breaks_no_tie() {
        let comparison = Comparison::new(&[vec![0.1 + 0.2, 0.3], vec![0.7, 0.1 * 7.0]], None, 0.05);
        assert_eq!((comparison.mean_ranks, comparison.friedman.p), (vec![1.5, 1.5], 1.0));
        assert_eq!(vargha_delaney(&[0.1 + 0.2], &[0.3]), 0.5);
    }

    #[test]
    fn a_control_has_fewer_pairs_and_so_higher_thresholds() {
        let mut comparison = Comparison::new(&vec![vec![5.0, 4.0, 3.0, 2.0, 1.0]; 10], None, 0.05);
        let differ = |comparison: &Comparison| {
            comparison.pairs.iter().any(|pair| (pair.a, pair.b) == (0, 2) && pair.significant)
        };
        comparison.set_control(0);
        let steps = Vec::from_iter(comparison.pairs.iter().map(|pair| (pair.b, pair.threshold)));
        assert_eq!(steps, [(4, 0.05 / 4.0), (3, 0.05 / 3.0), (2, 0.025), (1, 0.05)]);
        assert!(differ(&comparison) && comparison.cliques() == [(0, 1)]);
    }

    #[test]
    fn a_bar_joins_exactly_the_pairs_that_do_not_differ() {
        let comparison = Comparison::new(&vec![vec![5.0, 4.0, 3.0, 2.0, 1.0]; 9], None, 0.05);
        let cliques = comparison.cliques();
        assert!(cliques.len() > 1);
        for pair in &comparison.pairs {
            assert_eq!(cliques.iter().any(|&(first, last)| first <= pair.a && pair.b <= last), !pair.significant);
        }
    }
}
