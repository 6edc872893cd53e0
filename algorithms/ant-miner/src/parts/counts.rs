//! Sums the targets of the rows that rules cover.

use eciton_data::Truth;
use ndarray::Array2;

use super::Terms;

/// With more classes, counting the bits of each takes longer than going through the rows.
const CLASSES_BY_BITS: usize = 32;

impl Terms {
    /// For each rule, the weight of each class in its rows; or their weight, and the sums of their numbers and of the squares.
    pub fn counts(&self, rules: &[Vec<usize>], rows: &[u32]) -> Array2<f64> {
        let schema = &self.dataset.schema;
        if self.is_flat() && schema.outputs() <= CLASSES_BY_BITS {
            return self.counts_by_bits(rules, rows);
        }
        let mut all = Array2::zeros((rules.len(), if schema.target().is_number() { 3 } else { schema.outputs() }));
        for (rule, mut sums) in rules.iter().zip(all.rows_mut()) {
            for row in self.covered(rule, rows).into_iter().map(|row| row as usize) {
                let weight = self.dataset.weights.of(row);
                match &self.dataset.truth {
                    Truth::Classes(labels) => labels.of(row).iter().for_each(|&class| sums[class as usize] += weight),
                    Truth::Numbers(own) => sums
                        .iter_mut()
                        .zip([1.0, own[row], own[row] * own[row]])
                        .for_each(|(sum, own)| *sum += weight * own),
                }
            }
        }
        all
    }

    fn counts_by_bits(&self, rules: &[Vec<usize>], rows: &[u32]) -> Array2<f64> {
        let (flat, words) = (&self.graph.flat, self.dataset.rows().div_ceil(64));
        let set = |bits: &mut [u64], row: u32| bits[row as usize / 64] |= 1 << (row % 64);
        let (mut classes, mut covered) = (vec![vec![0; words]; flat.classes], vec![0; words]);
        rows.iter().for_each(|&row| set(&mut classes[flat.class_of[row as usize] as usize], row));
        let mut all = Array2::zeros((rules.len(), flat.classes));
        for (rule, mut sums) in rules.iter().zip(all.rows_mut()) {
            covered.fill(u64::MAX);
            for &term in rule {
                let bits = self.bits[term].get_or_init(|| {
                    let mut bits = vec![0; words];
                    self.covered(&[term], &self.all_rows()).into_iter().for_each(|row| set(&mut bits, row));
                    bits
                });
                covered.iter_mut().zip(bits).for_each(|(word, own)| *word &= own);
            }
            for (sum, class) in sums.iter_mut().zip(&classes) {
                *sum = covered.iter().zip(class).map(|(a, b)| (a & b).count_ones()).sum::<u32>().into();
            }
        }
        all
    }
}
