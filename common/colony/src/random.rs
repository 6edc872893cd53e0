//! Random streams, keyed by what they are for and never by who draws from them.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

/// What a stream is for. It only tells streams apart, so a learner may use any for a purpose of its own.
// The numbers enter every result, so none may change.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Purpose {
    Folds = 1,
    Repeat = 2,
    Fold = 3,
    Validation = 4,
    Colony = 5,
    Rule = 6,
    Iteration = 7,
    Ant = 8,
    Epoch = 9,
    Weights = 10,
    Member = 11,
    Sample = 12,
    Tuning = 13,
}

/// The seed of a random stream, and of any number of other seeds. All derive from the study's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seed(u64);

/// One step of SplitMix64: a bijection that spreads each bit over the whole word.
pub fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

impl Seed {
    pub fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    /// The seed of the `index`th thing of a purpose under this one.
    #[must_use]
    pub fn child(self, purpose: Purpose, index: u32) -> Self {
        Self(mix(self.0 ^ mix((purpose as u64) << 32 | u64::from(index))))
    }

    /// The same numbers for the same seed, on every machine and in every release.
    pub fn stream(self) -> Stream {
        let mut state = [0; 32];
        let mut word = self.0;
        for bytes in state.chunks_exact_mut(8) {
            word = mix(word);
            bytes.copy_from_slice(&word.to_le_bytes());
        }
        Stream(Xoshiro256PlusPlus::from_seed(state))
    }
}

/// Xoshiro256++. The draws are spelled out here because `rand` may change its distributions between releases.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in [0, 1).
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform in `0..bound`, with a bias below `bound / 2^64`.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// Normal with a mean of 0 and a deviation of 1, by Box and Muller's method.
    pub fn normal(&mut self) -> f64 {
        (-2.0 * libm::log(1.0 - self.unit())).sqrt() * libm::cos(std::f64::consts::TAU * self.unit())
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// A `share` of `0..count`, at least one, in ascending order.
    pub fn sample(&mut self, count: usize, share: f64) -> Vec<u32> {
        let mut all: Vec<u32> = (0..count as u32).collect();
        self.shuffle(&mut all);
        let mut is_drawn = vec![false; count];
        all.iter().take(((count as f64 * share).round() as usize).max(1)).for_each(|&at| is_drawn[at as usize] = true);
        (0..).zip(is_drawn).filter_map(|(at, is_drawn)| is_drawn.then_some(at)).collect()
    }

    /// An index, drawn in proportion to its weight; the first if all are zero.
    pub fn roulette(&mut self, weights: &[f64]) -> usize {
        let mut left = self.unit() * weights.iter().sum::<f64>();
        for (index, weight) in weights.iter().enumerate() {
            left -= weight;
            if left < 0.0 {
                return index;
            }
        }
        weights.iter().rposition(|&weight| weight > 0.0).unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn purposes_indices_and_their_order_give_distinct_streams() {
        let mut seen = HashSet::new();
        for (outer, inner) in [(Purpose::Fold, Purpose::Ant), (Purpose::Ant, Purpose::Fold)] {
            for (i, j) in (0..50).flat_map(|i| (0..50).map(move |j| (i, j))) {
                assert!(seen.insert(Seed::new(1).child(outer, i).child(inner, j).stream().bits()));
            }
        }
    }

    #[test]
    fn the_roulette_follows_its_weights() {
        let mut stream = Seed::new(7).stream();
        let mut hits = [0i32; 3];
        for _ in 0..40_000 {
            hits[stream.roulette(&[1.0, 0.0, 3.0])] += 1;
        }
        assert_eq!(hits[1], 0);
        assert!((hits[0] - 10_000).abs() < 400, "{hits:?}");
    }
}
