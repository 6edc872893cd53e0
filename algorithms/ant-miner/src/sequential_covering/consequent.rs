//! What a rule predicts: classes, or a number. All that differs between the two is here.

use std::ops::Add;

use eciton_data::{Dataset, limits};
use eciton_learn::description::Coverage;
use eciton_trees::{ClassTarget, Counts, Criterion, Cut, Moments, NumberTarget, Sorted, Spread, Statistic};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::settings::RuleSettings;
use crate::quality::Measures;

/// The prefix of a rule that pruning keeps.
#[derive(Default)]
pub struct Pruned {
    pub length: usize,
    pub quality: f64,
    /// Its Klösgen measure, if its deposit needs that.
    pub klosgen: f64,
}

/// A statistic that rules can be judged by, and that shards can sum apart.
pub trait Consequent:
    Statistic<Target: Serialize + DeserializeOwned> + Default + Serialize + DeserializeOwned + Send + Sync + 'static
{
    fn target(dataset: &Dataset, settings: &RuleSettings) -> Self::Target;

    /// The target of only some rows.
    fn select(target: &Self::Target, rows: &[u32]) -> Self::Target;

    /// Checks the target of a shard with so many rows.
    fn is_target(target: &Self::Target, rows: usize) -> bool;

    /// Checks sums that came from a shard.
    fn fits(&self, classes: usize) -> bool;

    /// Sums that hold nothing but a number of rows.
    fn of_size(rows: u32) -> Self;

    /// The sums of all of a histogram's entries together.
    fn total(histogram: &[(u32, Self)]) -> Self;

    /// The best cut of a number, from the sums of each of its codes. `self` is their total.
    fn cut_histogram(&self, space: &mut Self::Workspace<'_>, histogram: &[(u32, Self)]) -> Option<Cut>;

    /// What decides which side of a cut is the purer.
    fn impurity(side: Spread) -> f64;

    /// A function that prunes a rule, given the sums of its prefixes. `self` is of all rows not yet covered.
    fn pruner(&self, target: &Self::Target, settings: &RuleSettings, is_flat: bool) -> impl Fn(&[&Self]) -> Pruned;

    /// The `heuristic_formula` of each of some terms, given its sums, if there is one. `self` is of all rows not yet covered.
    fn heuristics(&self, _: &Self::Target, _: &RuleSettings, _is_flat: bool, _terms: &[&Self]) -> Option<Vec<f64>> {
        None
    }

    /// The squared error of predicting for the rows of `seen` from the rows of `self`.
    fn error_on(&self, seen: &Self, target: &Self::Target) -> f64;

    fn coverage(&self, target: &Self::Target) -> Coverage;

    /// How many class counts it holds in memory.
    fn class_counts(&self) -> usize {
        0
    }
}

impl Consequent for Counts {
    fn target(dataset: &Dataset, settings: &RuleSettings) -> ClassTarget {
        ClassTarget::new(dataset.labels().clone(), Criterion::new(settings.impurity, dataset, settings.level_weight))
    }

    fn select(target: &ClassTarget, rows: &[u32]) -> ClassTarget {
        ClassTarget::new(target.labels.select(rows), target.criterion.clone())
    }

    fn is_target(ClassTarget { labels, criterion, .. }: &ClassTarget, rows: usize) -> bool {
        labels.rows() == rows && criterion.weights.len() <= limits::CLASSES && labels.is_sound(criterion.weights.len())
    }

    fn fits(&self, classes: usize) -> bool {
        self.is_sound(classes)
    }

    fn of_size(rows: u32) -> Self {
        Self { rows, classes: Vec::new() }
    }

    fn total(histogram: &[(u32, Self)]) -> Self {
        let mut total = Self::default();
        for (_, part) in histogram {
            total.rows += part.rows;
            total.classes.extend_from_slice(&part.classes);
        }
        total.classes.sort_by_key(|entry| entry.0);
        total.classes.dedup_by(|next, first| (next.0 == first.0).then(|| first.1 += next.1).is_some());
        total
    }

    fn cut_histogram(&self, space: &mut Self::Workspace<'_>, histogram: &[(u32, Self)]) -> Option<Cut> {
        space.cut_histogram(histogram, self)
    }

    fn impurity(side: Spread) -> f64 {
        side.per_row()
    }

    /// The best prefix is kept, and of equals the shortest.
    fn pruner(&self, target: &ClassTarget, settings: &RuleSettings, is_flat: bool) -> impl Fn(&[&Self]) -> Pruned {
        let measures = Measures::new(&target.criterion, self, settings.coverage_power);
        move |prefixes| {
            let qualities = match &settings.quality_formula {
                Some(formula) => measures.by_formula(formula, prefixes, is_flat),
                None => prefixes.iter().map(|counts| measures.score(settings.quality, counts)).collect(),
            };
            let (length, quality) =
                (1..).zip(qualities).fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best });
            let kept = prefixes[..length].last().filter(|_| settings.deposits_by_klosgen());
            Pruned { length, quality, klosgen: kept.map_or(0.0, |counts| measures.klosgen(counts).plain) }
        }
    }

    fn heuristics(
        &self,
        target: &ClassTarget,
        settings: &RuleSettings,
        is_flat: bool,
        terms: &[&Self],
    ) -> Option<Vec<f64>> {
        let (formula, measures) = (settings.heuristic_formula.as_ref()?, Measures::new(&target.criterion, self, 1.0));
        Some(terms.iter().flat_map(|&term| measures.by_formula(formula, &[term], is_flat)).collect())
    }

    fn error_on(&self, seen: &Self, ClassTarget { criterion, .. }: &ClassTarget) -> f64 {
        let error = |(class, (learnt, positives)): (u32, (u32, u32))| {
            let (share, positives) = (f64::from(learnt) / f64::from(self.rows.max(1)), f64::from(positives));
            criterion.weight(class) * (positives * (1.0 - 2.0 * share) + f64::from(seen.rows) * share * share)
        };
        let classes = criterion.weights.len();
        (0..).zip(self.dense(classes).into_iter().zip(seen.dense(classes))).map(error).sum()
    }

    fn coverage(&self, target: &ClassTarget) -> Coverage {
        Coverage::of_classes(self.rows, self.dense(target.criterion.weights.len()))
    }

    fn class_counts(&self) -> usize {
        self.classes.len()
    }
}

/// Ant-Miner-Reg.
impl Consequent for Moments {
    fn target(dataset: &Dataset, _: &RuleSettings) -> NumberTarget {
        NumberTarget::new(dataset)
    }

    fn select(target: &NumberTarget, rows: &[u32]) -> NumberTarget {
        target.select(rows)
    }

    fn is_target(target: &NumberTarget, rows: usize) -> bool {
        target.steps.len() == rows
    }

    fn fits(&self, _: usize) -> bool {
        let product = self.squares.checked_mul(self.rows.into()).filter(|&product| product <= 1 << 122);
        self.weight == self.rows && product.is_some_and(|product| product >= i128::from(self.sum).pow(2))
    }

    fn of_size(rows: u32) -> Self {
        Self { rows, weight: rows, sum: 0, squares: 0 }
    }

    fn total(histogram: &[(u32, Self)]) -> Self {
        histogram.iter().map(|entry| entry.1).fold(Self::default(), Add::add)
    }

    fn cut_histogram(&self, (_, min_rows): &mut Self::Workspace<'_>, known: &[(u32, Self)]) -> Option<Cut> {
        self.best_cut(Sorted { known, missing: &[], is_numeric: true }, |&own| own, *min_rows)
    }

    /// Each side's variance is weighed by its rows.
    fn impurity(side: Spread) -> f64 {
        side.total
    }

    /// The last term is dropped for as long as that does no harm. A rule's error is relative to the default rule's.
    fn pruner(&self, target: &NumberTarget, settings: &RuleSettings, _: bool) -> impl Fn(&[&Self]) -> Pruned {
        let quality = move |rule: &&Self| {
            let (by_default, weight) = (self.error_on(rule, target), settings.error_weight);
            let gain = if by_default > 0.0 { 1.0 - rule.squared_error() / by_default } else { 0.0 };
            weight * gain + (1.0 - weight) * f64::from(rule.rows) / f64::from(self.rows)
        };
        move |prefixes| backtracked(&Vec::from_iter(prefixes.iter().map(quality)))
    }

    fn error_on(&self, seen: &Self, _: &NumberTarget) -> f64 {
        let miss = seen.mean() - self.mean();
        seen.squared_error() + f64::from(seen.rows) * miss * miss
    }

    fn coverage(&self, target: &NumberTarget) -> Coverage {
        Coverage { rows: self.rows, mean: Some(target.number(self.mean())), ..Coverage::default() }
    }
}

/// From the quality of each prefix of a rule: the longest that is better than the one before it.
fn backtracked(qualities: &[f64]) -> Pruned {
    let last = qualities.windows(2).rposition(|pair| pair[1] > pair[0]).map_or(0, |before| before + 1);
    qualities.get(last).map_or_else(Pruned::default, |&quality| Pruned { length: last + 1, quality, klosgen: 0.0 })
}

#[cfg(test)]
mod tests {
    use eciton_trees::Impurity;

    use super::*;

    #[test]
    fn backtracking_stops_at_the_first_term_that_helps() {
        let kept = [&[0.9, 0.5, 0.6, 0.6, 0.4][..], &[0.9, 0.5], &[]].map(backtracked);
        assert_eq!(kept.map(|own| (own.length, own.quality)), [(3, 0.6), (1, 0.9), (0, 0.0)]);
    }

    #[test]
    fn the_error_of_rows_on_themselves_is_their_impurity() {
        let target =
            ClassTarget::new(Default::default(), Criterion::with_weights(Impurity::Variance, &[1.0, 0.5], 10, 10));
        let all = Counts::from_dense(10, vec![4, 6]);
        assert!((all.error_on(&all, &target) - all.spread(&target).total).abs() < 1e-12);
    }
}
