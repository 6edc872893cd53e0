//! Precision-recall curves and the areas under them.

/// Counts of true and false positives as the threshold falls. Each cell counts by the weight of its row.
pub(crate) struct Curve(Vec<(f64, f64)>);

/// Counts negatives against the scores of the positives. Only there can a curve gain area, and positives are few, so
/// the negatives are never sorted.
pub(crate) struct Tally {
    /// Distinct, from the highest, each with its number of positives.
    levels: Vec<(f64, f64)>,
    /// Cells above level `i` (and below the one before) at `2i`; cells at it at `2i + 1`.
    cells: Vec<f64>,
    /// If the levels are many: for each bucket, how many lie in it or a higher one.
    index: Vec<u32>,
}

/// With more levels than this, a search through all of them would mostly wait for memory.
const INDEXED: usize = 4096;

/// The bucket of a score, which never falls as that rises. There are 256 buckets for each power of two from 2^-64 to 1.
fn bucket(score: f64) -> usize {
    const LEAST: f64 = 1.0 / (1u128 << 64) as f64;
    ((score.clamp(LEAST, 1.0).to_bits() - LEAST.to_bits()) >> 44) as usize
}

impl Tally {
    /// From the score and the weight of each positive.
    pub fn new(mut positives: Vec<(f64, f64)>) -> Self {
        positives.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
        let level = |same: &[(f64, f64)]| (same[0].0, same.iter().map(|own| own.1).sum());
        let levels: Vec<(f64, f64)> = positives.chunk_by(|a, b| a.0 == b.0).map(level).collect();
        let buckets = if levels.len() > INDEXED { bucket(1.0) + 2 } else { 0 };
        let index = (0..buckets).map(|own| levels.partition_point(|level| bucket(level.0) >= own) as u32).collect();
        Self { cells: vec![0.0; 2 * levels.len() + 1], levels, index }
    }

    /// Counts cells, positive or not.
    #[inline]
    pub fn add(&mut self, score: f64, cells: f64) {
        // A tree gives most classes 0, which is at or below the last level.
        if let Some(&(last, _)) = self.levels.last().filter(|last| score <= last.0) {
            self.cells[2 * self.levels.len() - usize::from(score == last)] += cells;
            return;
        }
        let near = match self.index.get(bucket(score)..) {
            Some(&[end, start, ..]) => start as usize..end as usize,
            _ => 0..self.levels.len(),
        };
        let level = near.start + self.levels[near].partition_point(|&(level, _)| level > score);
        self.cells[2 * level + usize::from(self.levels.get(level).is_some_and(|at| at.0 == score))] += cells;
    }

    pub fn curve(&self) -> Curve {
        let positives = |slot: usize| if slot % 2 == 1 { self.levels[slot / 2].1 } else { 0.0 };
        Curve::from_steps(self.cells.iter().enumerate().map(|(slot, &cells)| (positives(slot), cells)))
    }
}

fn precision(true_positives: f64, false_positives: f64) -> f64 {
    true_positives / (true_positives + false_positives)
}

impl Curve {
    /// Each step gives the positives and all the cells that a lower threshold lets in.
    pub fn from_steps(steps: impl Iterator<Item = (f64, f64)>) -> Self {
        let mut points = vec![(0.0, 0.0)];
        for (positives, cells) in steps.filter(|&(_, cells)| cells > 0.0) {
            let (true_positives, false_positives) = points[points.len() - 1];
            points.push((true_positives + positives, false_positives + (cells - positives).max(0.0)));
        }
        Self(points)
    }

    pub fn positives(&self) -> f64 {
        self.0[self.0.len() - 1].0
    }

    /// The precision before and after each true positive, and its weight. False positives come evenly between two
    /// points (Davis and Goadrich, 2006), which also makes the curve flat before its first.
    fn segments(&self) -> impl Iterator<Item = (f64, f64, f64)> {
        self.0.windows(2).filter(|pair| pair[1].0 > pair[0].0).flat_map(|pair| {
            let ((tp, fp), (next_tp, next_fp)) = (pair[0], pair[1]);
            let steps = (next_tp - tp).round().max(1.0);
            let (skew, width) = ((next_fp - fp) / (next_tp - tp), (next_tp - tp) / steps);
            let at = move |step: u64| precision(tp + step as f64 * width, fp + skew * (step as f64 * width));
            (0..steps as u64).map(move |step| (at(if tp + fp == 0.0 { 1 } else { step }), at(step + 1), width))
        })
    }

    pub fn interpolated_area(&self) -> f64 {
        self.segments().map(|(before, after, width)| (before + after) / 2.0 * width).sum::<f64>()
            / self.positives().max(f64::MIN_POSITIVE)
    }

    pub fn average_precision(&self) -> f64 {
        let step = |pair: &[(f64, f64)]| (pair[1].0 - pair[0].0) * precision(pair[1].0, pair[1].1);
        self.0.windows(2).map(step).sum::<f64>() / self.positives().max(f64::MIN_POSITIVE)
    }

    /// The precision at `points` even steps of recall from 0 to 1.
    pub fn sampled(&self, points: usize) -> Vec<f32> {
        let precisions: Vec<f64> = self.segments().map(|(_, after, _)| after).collect();
        let at = |point: usize| precisions.get(point * precisions.len().saturating_sub(1) / (points - 1));
        (0..points).map(|point| at(point).map_or(0.0, |&precision| precision as f32)).collect()
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;

    use super::*;

    #[test]
    fn the_index_changes_no_count() {
        let random = &mut Seed::new(1).stream();
        let mut scores = Vec::from_iter((0..30_000).map(|_| random.unit().powi(1 + random.below(30) as i32)));
        scores.splice(0..0, [0.0, 1.0, 2.0, -1.0]);
        let mut tallies =
            [(); 2].map(|()| Tally::new(scores[..2 * INDEXED].iter().map(|&score| (score, 1.0)).collect()));
        assert!(!std::mem::take(&mut tallies[0].index).is_empty());
        scores.iter().for_each(|&score| tallies.iter_mut().for_each(|tally| tally.add(score, 1.0)));
        assert!(tallies[0].cells == tallies[1].cells);
    }
}
