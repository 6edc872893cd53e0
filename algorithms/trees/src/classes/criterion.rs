//! The impurity of a set of rows, from sums that can be updated a row at a time.

use std::sync::Arc;

use eciton_data::{Dataset, Size, Target};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::counts::Counts;
use crate::statistic::Spread;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Impurity {
    Variance,
    Entropy,
}

/// With `c` rows in a class of weight `w`: for the variance, `mass` is the sum of `w c` and `squares` that of
/// `w c^2`. For the entropy, `squares` is the sum of `c ln c`. All are in fixed point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sums {
    pub rows: u32,
    pub mass: i64,
    pub squares: i64,
}

/// What `level_weight` needs to have an effect on this data.
pub fn level_weight_needs(size: &Size) -> Option<&'static str> {
    (size.target != Target::Hierarchy).then_some("a hierarchy of classes")
}

/// In a hierarchy, a class weighs `level_weight` times the mean weight of its parents. Any other class weighs 1.
pub(super) fn level_weights(dataset: &Dataset, level_weight: f64) -> Vec<f64> {
    let classes = dataset.schema.classes();
    let hierarchy = classes.hierarchy.as_ref().filter(|_| dataset.schema.target() == Target::Hierarchy);
    hierarchy.map_or_else(|| vec![1.0; classes.names.len()], |hierarchy| hierarchy.weights(level_weight))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Criterion {
    /// The weight of each class, in fixed point.
    pub weights: Vec<i64>,
    /// What stands for 1 in fixed point.
    pub unit: f64,
    /// `c ln c` for each count `c`. It is empty for the variance, and on a shard, which only counts.
    #[serde(skip)]
    pub logs: Arc<[i64]>,
}

impl Criterion {
    pub fn new(impurity: Impurity, dataset: &Dataset, level_weight: f64) -> Self {
        let weights = level_weights(dataset, level_weight);
        Self::with_weights(impurity, &weights, dataset.rows(), dataset.labels().all().len())
    }

    /// `labels` is the number of labels of all `rows` together.
    pub fn with_weights(impurity: Impurity, weights: &[f64], rows: usize, labels: usize) -> Self {
        // No sum exceeds the unit times rows times labels, so the unit is the finest that leaves room for twice that.
        let unit = (1u64 << (rows as u64 * labels as u64).leading_zeros().saturating_sub(3).min(30)) as f64;
        let log = |count: usize| (count as f64 * libm::log(count.max(1) as f64) * unit).round() as i64;
        Self {
            weights: weights.iter().map(|weight| ((weight * unit).round() as i64).max(1)).collect(),
            unit,
            logs: if impurity == Impurity::Entropy { (0..=rows).map(log).collect() } else { Arc::default() },
        }
    }

    pub(super) fn spread(&self, sums: Sums) -> Spread {
        Spread { weight: sums.rows, total: self.total(sums) }
    }

    pub fn is_entropy(&self) -> bool {
        !self.logs.is_empty()
    }

    pub fn weight(&self, class: u32) -> f64 {
        self.weights[class as usize] as f64 / self.unit
    }

    pub(super) fn sums(&self, counts: &Counts) -> Sums {
        let mut sums = Sums { rows: counts.rows, ..Sums::default() };
        for &(class, count) in &counts.classes {
            let mass = self.weights[class as usize] * i64::from(count);
            sums.mass += mass;
            sums.squares += self.logs.get(count as usize).copied().unwrap_or(mass * i64::from(count));
        }
        sums
    }

    /// The rows times their variance, `sum w c - sum w c^2 / n`, or times their entropy.
    fn total(&self, Sums { rows, mass, squares }: Sums) -> f64 {
        if let Some(log) = self.logs.get(rows as usize) {
            return (log - squares) as f64 / self.unit;
        }
        // The wide conversion is slow, and gives the same number.
        let exact = i128::from(mass) * i128::from(rows) - i128::from(squares);
        i64::try_from(exact).map_or_else(|_| widely(exact), |narrow| narrow as f64) / f64::from(rows.max(1)) / self.unit
    }
}

#[cold]
#[inline(never)]
fn widely(number: i128) -> f64 {
    number as f64
}
