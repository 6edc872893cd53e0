//! Ranks, and the two tests and the effect size that rest on them.

use itertools::Itertools;
use serde::Serialize;

use crate::distribution::{bisect, chi_squared, normal_two_sided};

/// Scores that agree to ten digits are tied. Beyond that they differ only by how they were summed, stored or scaled.
pub(crate) const ROUNDING: f64 = 1e-10;

/// `a - b`, or 0 if they tie.
pub(crate) fn lead(a: f64, b: f64) -> f64 {
    if (a / 2.0 - b / 2.0).abs() > ROUNDING * (a.abs() / 2.0 + b.abs() / 2.0) { a - b } else { 0.0 }
}

/// Ranks from 1 for the lowest value; tied values share the mean of their ranks. `error` says, by index, how far
/// rounding may have moved a value.
fn ranks_within(values: &[f64], error: impl Fn(usize) -> f64) -> Vec<f64> {
    let order = (0..values.len()).sorted_by(|&a, &b| values[a].total_cmp(&values[b])).collect_vec();
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for tied in order.chunk_by(|&a, &b| values[b] - values[a] <= error(a) + error(b)) {
        tied.iter().for_each(|&index| ranks[index] = below as f64 + (tied.len() + 1) as f64 / 2.0);
        below += tied.len();
    }
    ranks
}

/// The ranks of scores, with ties that do not depend on rounding.
fn ranks(scores: &[f64]) -> Vec<f64> {
    ranks_within(scores, |index| ROUNDING * scores[index].abs())
}

/// Vargha and Delaney's A: the chance that a value of `a` is above one of `b`, with ties counting half.
pub fn vargha_delaney(a: &[f64], b: &[f64]) -> f64 {
    let (m, n) = (a.len() as f64, b.len() as f64);
    (ranks(&[a, b].concat())[..a.len()].iter().sum::<f64>() - m * (m + 1.0) / 2.0) / (m * n)
}

/// A table of datasets by algorithms, ranked within each dataset, with 1 for the highest score.
pub(crate) struct Ranked {
    pub blocks: usize,
    /// Each algorithm's sum of ranks.
    pub sums: Vec<f64>,
    /// The squared distances of all ranks from the middle rank, which ties make smaller.
    pub spread: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Friedman {
    /// Chi-squared, corrected for ties.
    pub statistic: f64,
    pub freedom: usize,
    pub p: f64,
}

impl Ranked {
    pub fn new(table: &[Vec<f64>]) -> Self {
        let mut ranked = Self { blocks: table.len(), sums: vec![0.0; table.first().map_or(0, Vec::len)], spread: 0.0 };
        let middle = (ranked.sums.len() + 1) as f64 / 2.0;
        for row in table {
            let costs: Vec<f64> = row.iter().map(|&value| -value).collect();
            for (sum, rank) in ranked.sums.iter_mut().zip(ranks(&costs)) {
                *sum += rank;
                ranked.spread += (rank - middle) * (rank - middle);
            }
        }
        ranked
    }

    pub fn friedman(&self) -> Friedman {
        let freedom = self.sums.len().saturating_sub(1);
        let expected = (self.blocks * (self.sums.len() + 1)) as f64 / 2.0;
        let between: f64 = self.sums.iter().map(|sum| (sum - expected) * (sum - expected)).sum();
        let statistic = if self.spread > 0.0 { freedom as f64 * between / self.spread } else { 0.0 };
        Friedman { statistic, freedom, p: chi_squared(statistic, freedom) }
    }
}

/// Wilcoxon's signed-rank test of pairs of scores. Tied pairs are dropped.
pub(crate) struct SignedRanks {
    /// The sums of the ranks of the pairs whose first score is the higher, and of those whose second is.
    pub sums: [f64; 2],
    /// Two-sided.
    pub p: f64,
    /// What it would be if all differences had one sign.
    pub least_p: f64,
}

impl SignedRanks {
    pub fn new(pairs: impl ExactSizeIterator<Item = (f64, f64)>) -> Self {
        let count = pairs.len();
        // A difference has the rounding errors of both its scores, however small it is itself. Halves cannot overflow.
        let halved = pairs.map(|(a, b)| (a / 2.0 - b / 2.0, ROUNDING * (a.abs() / 2.0 + b.abs() / 2.0)));
        let kept: Vec<(f64, f64)> = halved.filter(|(difference, error)| difference.abs() > *error).collect();
        let sizes: Vec<f64> = kept.iter().map(|(difference, _)| difference.abs()).collect();
        let (ranks, mut sums) = (ranks_within(&sizes, |index| kept[index].1), [0.0; 2]);
        kept.iter().zip(&ranks).for_each(|((difference, _), rank)| sums[usize::from(*difference < 0.0)] += rank);
        Self { sums, p: signed_rank_p(&ranks, sums[0], count), least_p: signed_rank_p(&ranks, 0.0, count) }
    }
}

/// As in scipy, it is exact for up to 13 pairs, and for up to 50 without ties or zeros; otherwise it is the normal
/// approximation, corrected for ties.
fn signed_rank_p(ranks: &[f64], positive: f64, count: usize) -> f64 {
    let total: f64 = ranks.iter().sum();
    let squares: f64 = ranks.iter().map(|rank| rank * rank).sum();
    let is_plain = squares == (count * (count + 1) * (2 * count + 1) / 6) as f64;
    if !ranks.is_empty() && (count > 50 || count > 13 && !is_plain) {
        return normal_two_sided((positive - total / 2.0) / (squares / 4.0).sqrt());
    }
    // The chance of each sum of doubled ranks, when every sign is a coin's toss.
    let mut chances = vec![0.0; 1 + (2.0 * positive.min(total - positive)) as usize];
    chances[0] = 1.0;
    for doubled in ranks.iter().map(|rank| (2.0 * rank) as usize) {
        for sum in (0..chances.len()).rev() {
            chances[sum] = (chances[sum] + sum.checked_sub(doubled).map_or(0.0, |rest| chances[rest])) / 2.0;
        }
    }
    (2.0 * chances.iter().sum::<f64>()).min(1.0)
}

/// The largest sum of ranks that the test finds significant among so many pairs without ties, if it finds any so.
pub(crate) fn critical_sum(count: usize, alpha: f64) -> Option<usize> {
    let (ranks, total) = (Vec::from_iter((1..=count).map(|rank| rank as f64)), (count * (count + 1) / 2) as f64);
    let too_likely = bisect(0.0, total / 2.0, |sum| signed_rank_p(&ranks, sum.floor(), count) > alpha);
    (too_likely as usize).checked_sub(1)
}
