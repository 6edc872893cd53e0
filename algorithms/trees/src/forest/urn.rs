//! Draws attributes without replacement, as `Stream::roulette` would, but without going through thousands for each.

use eciton_colony::Stream;

const BLOCK: usize = 32;

#[derive(Default)]
pub(super) struct Urn {
    weights: Vec<f64>,
    /// The sum of each block of weights.
    sums: Vec<f64>,
}

impl Urn {
    pub fn fill(&mut self, weights: impl Iterator<Item = f64>) {
        self.weights.clear();
        self.weights.extend(weights);
        self.sums.clear();
        if self.weights.len() > 2 * BLOCK {
            self.sums.extend(self.weights.chunks(BLOCK).map(|block| block.iter().sum::<f64>()));
        }
    }

    pub fn draw(&mut self, random: &mut Stream) -> usize {
        let mut ahead = random.clone();
        let drawn = match (!self.sums.is_empty()).then(|| self.find(ahead.unit())).flatten() {
            Some(drawn) => {
                *random = ahead;
                drawn
            }
            None => random.roulette(&self.weights),
        };
        self.weights[drawn] = 0.0;
        if let Some(sum) = self.sums.get_mut(drawn / BLOCK) {
            *sum = self.weights[drawn / BLOCK * BLOCK..].iter().take(BLOCK).sum();
        }
        drawn
    }

    /// `None` if the draw falls so near the edge of a weight that the order of the additions could matter.
    fn find(&self, unit: f64) -> Option<usize> {
        let total: f64 = self.sums.iter().sum();
        let (doubt, mut left) = (8.0 * self.weights.len() as f64 * f64::EPSILON * total, unit * total);
        let mut is_within = |&weight: &f64| {
            let is_within = left < weight;
            left -= if is_within { 0.0 } else { weight };
            is_within
        };
        let first = BLOCK * self.sums.iter().position(&mut is_within)?;
        let drawn = first + self.weights[first..].iter().position(is_within)?;
        (doubt < left && left + doubt < self.weights[drawn]).then_some(drawn)
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;

    use super::*;

    #[test]
    fn it_draws_what_the_roulette_does() {
        for seed in 0..100 {
            let (mut random, mut urn) = (Seed::new(seed).stream(), Urn::default());
            let mut weights = Vec::from_iter((0..=random.below(400)).map(|_| 1.0 + 1e4 * random.unit().powi(30)));
            let mut twin = random.clone();
            urn.fill(weights.iter().copied());
            for _ in 0..weights.len() {
                let expected = twin.roulette(&weights);
                weights[expected] = 0.0;
                assert_eq!(urn.draw(&mut random), expected);
            }
        }
    }

    #[test]
    fn a_draw_at_an_edge_is_left_to_the_roulette() {
        let mut urn = Urn::default();
        urn.fill([1.0; 128].into_iter());
        assert_eq!([0.5, 0.501].map(|unit| urn.find(unit)), [None, Some(64)]);
    }
}
