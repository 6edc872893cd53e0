//! The statistic of classes whose rows have weights. A row of weight `w` counts as `w` rows, except for `min_rows`.

use eciton_data::Dataset;

use super::counts::Counts;
use super::criterion::{Criterion, Impurity, level_weights};
use super::statistic::{ClassTarget, Workspace};
use crate::statistic::{Cut, Sorted, Spread, Statistic, whole_weights};

/// The bits that are kept for the weights of a hierarchy's levels, where they differ.
const LEVEL_BITS: u32 = 10;

pub struct WeightedTarget {
    classes: ClassTarget,
    weights: Vec<u32>,
}

impl WeightedTarget {
    /// The impurity is the variance. The weights are as fine as leaves room for its sums of squares.
    pub fn new(dataset: &Dataset, weights: &[f64], level_weight: f64) -> Self {
        let (labels, levels) = (dataset.labels(), level_weights(dataset, level_weight));
        let most_labels = (0..labels.rows()).map(|row| labels.of(row).len()).fold(1, usize::max);
        let level_bits = if levels.iter().all(|&weight| weight == 1.0) { 0 } else { LEVEL_BITS };
        let weights = whole_weights(weights, 1 << ((58 - level_bits - most_labels.ilog2()) / 2));
        let total = weights.iter().sum::<u32>() as usize;
        let criterion = Criterion::with_weights(Impurity::Variance, &levels, total, total * most_labels);
        Self { classes: ClassTarget::new(labels.clone(), criterion), weights }
    }
}

#[derive(Clone)]
pub struct WeightedCounts {
    rows: u32,
    /// The weight of all rows, and of those of each class.
    weights: Counts,
}

impl Statistic for WeightedCounts {
    type Target = WeightedTarget;
    type Workspace<'a> = (Workspace<'a>, &'a [u32], u32);

    fn workspace(target: &WeightedTarget, min_rows: u32) -> Self::Workspace<'_> {
        (Counts::workspace(&target.classes, 1), &target.weights, min_rows)
    }

    fn of_rows((space, weights, _): &mut Self::Workspace<'_>, rows: &[u32], superset: Option<&Self>) -> Self {
        let mut total = 0;
        for row in rows.iter().map(|&row| row as usize) {
            total += weights[row];
            space.target.labels.of(row).iter().for_each(|&class| space.tally[class as usize] += weights[row]);
        }
        Self { rows: rows.len() as u32, weights: space.take(total, superset.map(|own| &own.weights)) }
    }

    fn rows(&self) -> u32 {
        self.rows
    }

    fn is_pure(&self) -> bool {
        self.weights.is_pure()
    }

    fn without(&self, subset: &Self) -> Self {
        Self { rows: self.rows - subset.rows, weights: self.weights.without(&subset.weights) }
    }

    fn spread(&self, target: &WeightedTarget) -> Spread {
        self.weights.spread(&target.classes)
    }

    fn cut(&self, (space, weights, min_rows): &mut Self::Workspace<'_>, rows: Sorted<'_>) -> Option<Cut> {
        let Workspace { target, sweep, merged, .. } = space;
        let labels = |row: u32| merged.as_ref().map_or_else(|| target.labels.of(row as usize), |merged| merged.of(row));
        sweep.start(merged.as_ref().map_or(&self.weights, |merged| &merged.counts));
        rows.missing.iter().for_each(|&(_, row)| sweep.discard(labels(row), weights[row as usize]));
        // The sweep knows only weights, so the rows on its left side are counted beside it.
        let allowed = *min_rows..=(self.rows - rows.missing.len() as u32).saturating_sub(*min_rows);
        rows.scan(
            &mut (&mut *sweep, 0u32),
            |&row| (labels(row), weights[row as usize] as i32),
            |(sweep, left), (labels, weight), sign| {
                sweep.move_rows::<false>(labels, sign * weight);
                *left = left.wrapping_add_signed(sign);
            },
            |(sweep, left), code| {
                if allowed.contains(left) {
                    sweep.offer::<false>(code);
                }
            },
        );
        sweep.best()
    }

    fn enter_node(&self, (space, ..): &mut Self::Workspace<'_>, rows: &[u32], attributes: usize) {
        self.weights.enter_node(space, rows, attributes);
    }
}
