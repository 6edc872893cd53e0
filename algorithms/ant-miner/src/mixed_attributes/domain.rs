//! From a draw of an archive to a term, and back.

use eciton_colony::Stream;
use eciton_colony::policy::{Mixed, MixedArchive};
use eciton_data::Dataset;
use eciton_data::bins::MISSING;
use eciton_learn::Term;

use crate::flat::Flat;
use crate::pittsburgh::solution::Step;

/// The terms that an attribute can give.
pub enum Domain {
    /// So many nominal values.
    Values(u32),
    Numbers(Numbers),
}

pub struct Numbers {
    /// The number of each code, on a scale on which the least is 0 and the greatest 1.
    scaled: Vec<f32>,
    /// For each of as many even steps of that scale, and for its end: how many numbers lie in earlier steps.
    index: Vec<u32>,
}

impl Numbers {
    fn new(ascending: &[f64]) -> Self {
        // Halved, so that no difference overflows.
        let [least, most] = [ascending.first(), ascending.last()].map(|end| end.map_or(0.0, |end| end / 2.0));
        let scaled = ascending.iter().map(|own| ((own / 2.0 - least) / (most - least).max(0f64.next_up())) as f32);
        let mut numbers = Self { scaled: scaled.collect(), index: Vec::new() };
        let before = |step| numbers.scaled.partition_point(|&own| numbers.step(own) < step) as u32;
        numbers.index = (0..=ascending.len() + 1).map(before).collect();
        numbers
    }

    #[inline(always)]
    fn step(&self, scaled: f32) -> usize {
        ((scaled * self.scaled.len() as f32) as usize).min(self.scaled.len())
    }

    /// How many are at most a threshold. A search through all of them would take a third of an ant's time.
    #[inline(always)]
    fn up_to(&self, threshold: f32) -> u32 {
        let step = self.step(threshold);
        let near = &self.scaled[self.index[step] as usize..self.index[step + 1] as usize];
        self.index[step] + near.partition_point(|&own| own <= threshold) as u32
    }
}

impl Domain {
    pub fn new(dataset: &Dataset, flat: &Flat, attribute: u32) -> Self {
        let bins = &flat.bins[attribute as usize];
        if !bins.is_numeric() {
            return Self::Values(bins.values().len() as u32);
        }
        let mut numbers = vec![0.0; bins.count() as usize];
        for (row, &code) in flat.columns.codes(attribute).iter().enumerate().filter(|own| *own.1 != MISSING) {
            numbers[code as usize] = dataset.row(row)[attribute as usize];
        }
        Self::Numbers(Numbers::new(&numbers))
    }

    /// `None` if the term would hold for no row.
    #[inline(always)]
    pub fn draw(&self, attribute: u32, archive: &MixedArchive, random: &mut Stream) -> Option<Step> {
        let numbers = match self {
            &Self::Values(count) => {
                return Some(Step::new(attribute as usize, Term::equal(attribute, archive.choice(count, random))));
            }
            Self::Numbers(numbers) => numbers,
        };
        let (is_above, threshold) = (archive.choice(2, random) == 1, archive.number(random) as f32);
        let (below, count) = (numbers.up_to(threshold), numbers.scaled.len() as u32);
        let (low, end) = if is_above { (below, count) } else { (0, below) };
        let high = if end == count { MISSING - 1 } else { end.checked_sub(1)? };
        let threshold = Some(threshold.clamp(0.0, 1.0));
        (low < end).then_some(Step { vertex: attribute, term: Term { attribute, low, high }, threshold })
    }
}

/// What an archive keeps of a step: a nominal value, or a threshold and its side.
pub fn archived(Step { term, threshold, .. }: &Step) -> Mixed {
    match *threshold {
        Some(threshold) => {
            Mixed { choice: u32::from(term.high == MISSING - 1 && threshold < 1.0), number: threshold.into() }
        }
        None => Mixed { choice: term.low, number: 0.0 },
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;

    use super::*;

    #[test]
    fn the_index_finds_what_a_search_does() {
        let random = &mut Seed::new(1).stream();
        for count in [0, 1, 2, 50, 1000] {
            let mut ascending = Vec::from_iter((0..count).map(|_| f64::MAX * (2.0 * random.unit().powi(9) - 1.0)));
            ascending.sort_by(f64::total_cmp);
            let numbers = Numbers::new(&ascending);
            for threshold in (0..1000).map(|_| 1.2 * random.unit() as f32 - 0.1).chain(numbers.scaled.clone()) {
                assert_eq!(numbers.up_to(threshold) as usize, numbers.scaled.partition_point(|&own| own <= threshold));
            }
            assert!(count < 2 || [numbers.scaled[0], numbers.scaled[count - 1]] == [0.0, 1.0]);
        }
    }
}
