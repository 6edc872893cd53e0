//! The ways to choose where a number is cut into bins.

use super::decimals::shortest;

/// A column's distinct values in ascending order, each with the weight of its rows as a whole number.
pub(super) type Runs = [(f64, u64)];

/// A way to cut a number into at most so many bins of about equal weight.
#[derive(Clone, Copy, Debug)]
pub enum Cuts {
    /// Halfway between the values at the quantiles. With 0, between all distinct values.
    Quantiles(u32),
    /// At round numbers near the quantiles. A value with many rows takes one bin, and leaves the rest to the others.
    Round(u32),
}

impl Cuts {
    /// The gap that each cut lies in. That of a round cut has no width.
    pub(super) fn gaps(self, runs: &Runs) -> Vec<(f64, f64)> {
        match self {
            Self::Quantiles(bins) => at_quantiles(runs, bins.into()),
            Self::Round(bins) => at_round_numbers(runs, bins.into()).into_iter().map(|cut| (cut, cut)).collect(),
        }
    }
}

fn at_quantiles(runs: &Runs, bins: u64) -> Vec<(f64, f64)> {
    let (total, cuts_all) = (runs.iter().map(|run| run.1).sum::<u64>(), bins == 0 || runs.len() as u64 <= bins);
    let (mut gaps, mut below, mut bin) = (Vec::new(), 0, 0);
    for pair in runs.windows(2) {
        below += pair[0].1;
        if cuts_all || below * bins / total > bin {
            gaps.push((pair[0].0, pair[1].0));
            bin = below * bins / total;
        }
    }
    gaps
}

fn at_round_numbers(runs: &Runs, bins: u64) -> Vec<f64> {
    // The weight below each run, and last that of all.
    let mut starts = vec![0];
    runs.iter().for_each(|run| starts.push(starts[starts.len() - 1] + run.1));
    let run_at = |weight: u64| starts[1..runs.len()].partition_point(|&start| start <= weight);
    let (size, mut cuts, mut first) = (bin_size(runs, bins), Vec::new(), 0);
    while starts[first] + size < starts[runs.len()] && cuts.len() as u64 + 1 < bins {
        // A cut may miss its quantile by a quarter of a bin.
        let [low, high] = [size - 1 - size / 4, size + size / 4].map(|weight| run_at(starts[first] + weight));
        let (value, weight) = runs[low];
        let cut = match runs.get(low + 1) {
            next if low > first && (weight >= size || next.is_none()) => shortest(runs[low - 1].0, value),
            Some(next) => shortest(value, runs[high].0.max(next.0)),
            None => break,
        };
        first = runs.partition_point(|run| run.0 <= cut);
        cuts.push(cut);
    }
    cuts
}

/// The least weight of a bin with which so many bins hold all runs, if no run fills more than one.
fn bin_size(runs: &Runs, bins: u64) -> u64 {
    let (mut least, mut most) = (1, runs.iter().map(|run| run.1).sum::<u64>());
    while least < most {
        let size = least.midpoint(most);
        if runs.iter().map(|run| run.1.min(size)).sum::<u64>() <= size * bins { most = size } else { least = size + 1 }
    }
    least
}
