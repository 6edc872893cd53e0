//! The training rows as the kernel reads them, and their order in an epoch.

use eciton_colony::Stream;
use eciton_data::{Dataset, Scale, Truth, Weights};
use ndarray::Array2;

use crate::encoding::{BOUND, Encoding};

/// Puts rows in a random order, for one epoch. With weights, the epoch has as many steps, but each row comes as often as
/// its weight says, rounded up or down by chance. A higher rate for a heavy row would overshoot instead.
pub(crate) fn shuffle(rows: &mut Vec<u32>, weights: &Weights, random: &mut Stream) {
    random.shuffle(rows);
    let Some(weights) = weights.unequal() else { return };
    let gap = rows.iter().map(|&row| weights[row as usize]).sum::<f64>() / rows.len() as f64;
    let (offset, mut sum, mut drawn) = (random.unit(), 0.0, Vec::with_capacity(rows.len()));
    for &row in &*rows {
        sum += weights[row as usize];
        drawn.resize(((sum / gap + offset) as usize).min(rows.len()), row);
    }
    drawn.extend(rows.last().filter(|_| drawn.len() < rows.len()));
    *rows = drawn;
    random.shuffle(rows);
}

/// Encoded rows with what is to be predicted.
pub struct Examples {
    inputs: Array2<f32>,
    /// For each row, a bit for each input that is not zero.
    nonzero: Vec<u64>,
    /// Each row's class, or its number in deviations from the mean.
    pub(crate) truths: Vec<f32>,
    pub(crate) weights: Weights,
}

impl Examples {
    pub fn new(inputs: Array2<f32>, truths: Vec<f32>) -> Self {
        let word = |chunk: &[f32]| (0..).zip(chunk).map(|(bit, &input)| u64::from(input != 0.0) << bit).sum::<u64>();

        let mut examples = Self { inputs, nonzero: Vec::new(), truths, weights: Weights::default() };
        examples.nonzero =
            (0..examples.truths.len() as u32).flat_map(|row| examples.row(row).chunks(64)).map(word).collect();
        examples
    }

    pub(crate) fn encode(dataset: &Dataset, encoding: &Encoding) -> Self {
        let truths = match &dataset.truth {
            Truth::Classes(labels) => labels.all().iter().map(|&class| class as f32).collect(),
            Truth::Numbers(numbers) => {
                let scale = Scale::of(numbers, &dataset.weights);
                numbers.iter().map(|&number| scale.standard(number).clamp(-BOUND, BOUND) as f32).collect()
            }
        };
        let inputs = encoding.encode((0..dataset.rows()).map(|row| dataset.row(row)));
        Self { weights: dataset.weights.clone(), ..Self::new(inputs, truths) }
    }

    #[inline]
    pub(crate) fn row(&self, row: u32) -> &[f32] {
        let width = self.inputs.ncols();
        &self.inputs.as_slice().expect("inputs are stored row by row")[row as usize * width..][..width]
    }

    /// Brings a row into the cache. Rows come in random order, which the processor cannot foresee.
    #[inline(always)]
    pub(crate) fn prefetch(&self, row: u32) {
        #[cfg(target_arch = "x86_64")]
        if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
            let fetch = |place: *const i8| sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(place);
            let inputs = self.row(row);
            inputs.iter().step_by(16).chain(inputs.last()).for_each(|input| fetch(std::ptr::from_ref(input).cast()));
            fetch(self.nonzero(row).as_ptr().cast());
            fetch(std::ptr::from_ref(&self.truths[row as usize]).cast());
        }
        let _ = row;
    }

    /// The weighted mean over the rows of the sum of their inputs' squares.
    pub(crate) fn mean_square_length(&self) -> f64 {
        let inputs = self.inputs.indexed_iter().map(|((row, _), &input)| (self.weights.of(row), f64::from(input)));
        inputs.map(|(weight, input)| weight * input * input).sum::<f64>() / self.weights.total(self.truths.len())
    }

    /// Whether the rows are too many to stay in the cache.
    pub(crate) fn are_many(&self) -> bool {
        self.inputs.len() > 100_000
    }

    #[inline]
    pub(crate) fn nonzero(&self, row: u32) -> &[u64] {
        let words = self.inputs.ncols().div_ceil(64);
        &self.nonzero[row as usize * words..][..words]
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;

    use super::*;

    #[test]
    fn an_epoch_has_each_row_as_often_as_its_weight_says() {
        let (weights, mut counts) = (Weights::new(vec![1e9, 0.25, 0.75, 2.0, 1.0]), [0_i32; 5]);
        for seed in 0..1000 {
            let mut rows = vec![1, 2, 3, 4];
            shuffle(&mut rows, &weights, &mut Seed::new(seed).stream());
            assert_eq!((rows.len(), rows.iter().filter(|&&row| row == 3).count()), (4, 2));
            rows.iter().for_each(|&row| counts[row as usize] += 1);
        }
        assert!(counts.iter().zip([0, 250, 750, 2000, 1000]).all(|(count, expected)| (count - expected).abs() < 40));
    }
}
