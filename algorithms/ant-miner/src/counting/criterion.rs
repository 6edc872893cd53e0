//! The impurity of a set of rows, from sums that can be updated a row at a time.

use eciton_data::{Dataset, Size, Target};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Counts, FixedPoint};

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

/// Some rows, and their impurity times that many.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub rows: u32,
    pub total: f64,
}

impl Spread {
    pub fn per_row(self) -> f64 {
        self.total / f64::from(self.rows.max(1))
    }
}

/// What `class_weight` needs to have an effect on this data.
pub fn class_weight_needs(size: &Size) -> Option<&'static str> {
    (size.target != Target::Hierarchy).then_some("a hierarchy of classes")
}

pub struct Criterion {
    pub weights: Vec<i64>,
    /// What stands for 1 in fixed point.
    pub unit: f64,
    /// `c ln c` for each count; empty for the variance.
    pub(super) logs: Vec<i64>,
    /// For a numeric target, whose impurity is its variance in these steps.
    pub number: Option<FixedPoint>,
}

impl Criterion {
    /// A class of a hierarchy weighs `decay` times the mean of its parents. Any other weighs 1.
    pub fn new(impurity: Impurity, dataset: &Dataset, decay: f64) -> Self {
        let classes = dataset.schema.classes();
        let weights = classes
            .hierarchy
            .as_ref()
            .filter(|_| classes.target() == Target::Hierarchy)
            .map_or_else(|| vec![1.0; classes.names.len()], |hierarchy| hierarchy.weights(decay));
        let number = classes.target().is_number().then(|| FixedPoint::new(dataset.numbers()));
        Self { number, ..Self::with_weights(impurity, &weights, dataset.rows(), dataset.labels().all().len()) }
    }

    pub fn with_weights(impurity: Impurity, weights: &[f64], rows: usize, labels: usize) -> Self {
        // No sum exceeds the unit times rows times labels, so the unit is the finest that leaves room for twice that.
        let unit = (1u64 << (rows as u64 * labels as u64).leading_zeros().saturating_sub(3).min(30)) as f64;
        let log = |count: usize| (count as f64 * libm::log(count.max(1) as f64) * unit).round() as i64;
        Self {
            weights: weights.iter().map(|weight| ((weight * unit).round() as i64).max(1)).collect(),
            unit,
            logs: if impurity == Impurity::Entropy { (0..=rows).map(log).collect() } else { Vec::new() },
            number: None,
        }
    }

    /// Each row's number in steps; empty for classes.
    pub fn steps(&self, dataset: &Dataset) -> Vec<i64> {
        self.number.map_or_else(Vec::new, |number| number.in_steps(dataset.numbers()))
    }

    pub fn spread(&self, counts: &Counts) -> Spread {
        if self.number.is_some() { counts.moments.spread(counts.rows) } else { self.spread_of(self.sums(counts)) }
    }

    pub(super) fn spread_of(&self, sums: Sums) -> Spread {
        Spread { rows: sums.rows, total: self.total(sums) }
    }

    pub fn is_entropy(&self) -> bool {
        !self.logs.is_empty()
    }

    pub fn weight(&self, class: u32) -> f64 {
        self.weights[class as usize] as f64 / self.unit
    }

    fn sums(&self, counts: &Counts) -> Sums {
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
        match self.logs.get(rows as usize) {
            Some(log) => (log - squares) as f64 / self.unit,
            None => {
                // The wide conversion is slow, and gives the same number.
                let exact = i128::from(mass) * i128::from(rows) - i128::from(squares);
                i64::try_from(exact).map_or_else(|_| widely(exact), |narrow| narrow as f64)
                    / f64::from(rows.max(1))
                    / self.unit
            }
        }
    }
}

#[cold]
#[inline(never)]
fn widely(number: i128) -> f64 {
    number as f64
}
