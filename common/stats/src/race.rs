//! F-Race (Birattari, Stützle, Paquete and Varrentrapp, 2002).

use crate::distribution::student_two_sided;
use crate::ranks::Ranked;
use crate::{Comparison, Testing};

/// No candidate is dropped on fewer blocks than this.
const FIRST_TEST: usize = 5;
const ALPHA: f64 = 0.05;
/// Stands in for a missing score.
const WORST: f64 = -1e300;

/// Candidates are scored block by block, and dropped once they are clearly worse than the best. Higher scores are
/// better.
pub struct Race {
    candidates: Vec<usize>,
    /// Blocks by candidates.
    table: Vec<Vec<f64>>,
    most_blocks: usize,
}

impl Race {
    pub fn new(candidates: usize, most_blocks: usize) -> Self {
        Self { candidates: (0..candidates).collect(), table: Vec::new(), most_blocks }
    }

    /// Those still in the race, the best first.
    pub fn candidates(&self) -> &[usize] {
        &self.candidates
    }

    pub fn blocks(&self) -> usize {
        self.table.len()
    }

    /// The blocks to score before the next test; `None` once the race is over.
    pub fn next_blocks(&self) -> Option<std::ops::Range<usize>> {
        let next = self.blocks()..(self.blocks() + 1).max(FIRST_TEST).min(self.most_blocks);
        (self.candidates.len() > 1 && !next.is_empty()).then_some(next)
    }

    /// Takes the scores, block by block in the order of [`Self::candidates`], and returns those that are dropped. A
    /// missing score is the worst.
    pub fn record(&mut self, scores: &[Option<f64>]) -> Vec<usize> {
        let or_worst = |block: &[Option<f64>]| block.iter().map(|score| score.unwrap_or(WORST)).collect();
        self.table.extend(scores.chunks(self.candidates.len()).map(or_worst));
        let kept = survivors(&self.table);
        self.table.iter_mut().for_each(|block| *block = kept.iter().map(|&column| block[column]).collect());
        let staying = kept.iter().map(|&column| self.candidates[column]).collect();
        let before = std::mem::replace(&mut self.candidates, staying);
        before.into_iter().filter(|candidate| !self.candidates.contains(candidate)).collect()
    }
}

/// The candidates that stay in the race, the best first. `table` has a row for each block and a column for each
/// candidate. If Friedman's test finds a difference, those that Conover's test tells from the best are dropped.
fn survivors(table: &[Vec<f64>]) -> Vec<usize> {
    let ranked = Ranked::new(table);
    let (blocks, sums, friedman) = (ranked.blocks as f64, &ranked.sums, ranked.friedman());
    let mut order: Vec<usize> = (0..sums.len()).collect();
    order.sort_by(|&a, &b| sums[a].total_cmp(&sums[b]));
    if order.len() == 2 {
        let pair = Comparison::new(table.to_vec(), Testing { alpha: ALPHA, ..Testing::default() }).pairs[0];
        order.retain(|&candidate| !pair.significant || candidate == pair.a);
    } else if friedman.p < ALPHA && ranked.blocks > 1 {
        let (best, freedom) = (sums[order[0]], (ranked.blocks - 1) * friedman.freedom);
        let disagreement = (1.0 - friedman.statistic / (blocks * friedman.freedom as f64)).max(1e-12);
        let error = (2.0 * blocks * disagreement * ranked.spread / freedom as f64).sqrt();
        order.retain(|&candidate| student_two_sided((sums[candidate] - best) / error, freedom) >= ALPHA);
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_clear_losers_are_dropped() {
        let swapping = |block: usize| if block.is_multiple_of(2) { vec![0.1, 0.9, 0.8] } else { vec![0.1, 0.8, 0.9] };
        let table: Vec<Vec<f64>> = (0..7).map(swapping).collect();
        assert_eq!(survivors(&table[..2]), [1, 2, 0]);
        assert_eq!(survivors(&table), [1, 2]);
        assert_eq!(survivors(&vec![vec![0.5; 3]; 9]), [0, 1, 2]);
    }

    #[test]
    fn of_two_candidates_the_signed_ranks_pick_the_winner() {
        // The first wins 16 blocks by a little, and loses 14 by a lot.
        let lead = |block: u32| if block <= 16 { f64::from(block) / 100.0 } else { -f64::from(block) };
        let table: Vec<Vec<f64>> = (1..=30).map(|block| vec![80.0 + lead(block), 80.0]).collect();
        assert_eq!(survivors(&table), [1]);
    }
}
