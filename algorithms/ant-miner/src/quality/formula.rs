//! What a rule's `quality_formula` can name, and the values of those names.

use eciton_colony::formula::{Calculator, Formula, Variables, finite};
use eciton_trees::Counts;

use super::measures::{Measures, majority};

pub struct OfRule;

impl Variables for OfRule {
    const NAMES: &'static [&'static str] = &[
        "tp",
        "fp",
        "tn",
        "fn",
        "weight",
        "classes",
        "terms",
        "rows",
        "total",
        "total_variance",
        "variance",
        "rest_variance",
        "variance_gain",
        "distance",
    ];
    const OF_CLASS: usize = 5;
}

/// The place of `variance`. It and those after it each take a pass over the rule's classes.
const COSTLY: usize = 10;

impl Measures<'_> {
    /// The quality of each of a rule's prefixes.
    pub fn by_formula(&self, formula: &Formula<OfRule>, prefixes: &[&Counts], has_one_class: bool) -> Vec<f64> {
        let (mut calculator, predicts) = (formula.calculator(), (0..4).any(|place| formula.uses(place)));
        let quality = |(terms, rule): (u32, &Counts)| {
            let confusion = if predicts { self.predicted(rule, has_one_class) } else { [0.0; 4] };
            self.calculate(formula, &mut calculator, terms, rule, confusion)
        };
        (1..).zip(prefixes.iter().copied()).map(quality).collect()
    }

    /// The quality of one rule of so many terms.
    pub fn of_rule(&self, formula: &Formula<OfRule>, terms: u32, rule: &Counts, has_one_class: bool) -> f64 {
        self.calculate(formula, &mut formula.calculator(), terms, rule, self.predicted(rule, has_one_class))
    }

    /// The quality of one rule, given its `tp`, `fp`, `tn` and `fn`.
    #[inline]
    pub fn calculate(
        &self,
        formula: &Formula<OfRule>,
        calculator: &mut Calculator<'_>,
        terms: u32,
        rule: &Counts,
        confusion: [f64; 4],
    ) -> f64 {
        let costly: [fn(&Self, &Counts) -> f64; 4] =
            [Self::variance, Self::rest_variance, Self::variance_gain, |measures, rule| {
                measures.squared_distance(rule).sqrt()
            }];
        let mut variables = [0.0; OfRule::NAMES.len()];
        variables[..4].copy_from_slice(&confusion);
        let cheap = [1.0, self.all.len() as f64, terms.into(), rule.rows.into(), self.rows, self.total_variance()];
        variables[4..COSTLY].copy_from_slice(&cheap);
        for (place, compute) in (COSTLY..).zip(costly).filter(|&(place, _)| formula.uses(place)) {
            variables[place] = compute(self, rule);
        }
        finite(calculator.value(&variables, rule.classes.len(), |place, own| {
            own[..4].copy_from_slice(&self.confusion(rule, rule.classes[place]));
            own[4] = self.criterion.weight(rule.classes[place].0);
        }))
    }

    /// `tp`, `fp`, `tn` and `fn` for one of the rule's classes.
    #[inline]
    fn confusion(&self, rule: &Counts, (class, hits): (u32, u32)) -> [f64; 4] {
        let (positives, false_alarms) = (f64::from(self.all[class as usize]), f64::from(rule.rows - hits));
        [hits.into(), false_alarms, self.rows - positives - false_alarms, positives - f64::from(hits)]
    }

    /// Their sums over the classes that the rule predicts: the commonest, or each that half of its rows have.
    fn predicted(&self, rule: &Counts, has_one_class: bool) -> [f64; 4] {
        if has_one_class {
            return majority(rule).map_or([0.0; 4], |class| self.confusion(rule, class));
        }
        let predicted = rule.classes.iter().filter(|&&(_, hits)| hits >= rule.rows.div_ceil(2));
        let each = predicted.map(|&class| self.confusion(rule, class));
        each.fold([0.0; 4], |sums, counts| std::array::from_fn(|place| sums[place] + counts[place]))
    }
}

#[cfg(test)]
mod tests {
    use eciton_trees::{Criterion, Impurity};

    use super::*;

    #[test]
    fn each_variable_has_its_worked_value() {
        let criterion = Criterion::with_weights(Impurity::Variance, &[1.0, 0.5, 0.25], 10, 30);
        let (all, rule) = (Counts::from_dense(10, vec![4, 6, 5]), Counts::from_dense(4, vec![3, 2, 0]));
        let measures = Measures::new(&criterion, &all, 0.5);
        let (variance, rest, total) = (0.1875 + 0.125, (5.0 + 4.0 + 1.25) / 36.0, 0.24 + 0.12 + 0.0625);
        for (text, has_one_class, expected) in [
            ("1000 * tp + 100 * fp + 10 * tn + fn", true, 3151.0),
            ("1000 * tp + 100 * fp + 10 * tn + fn", false, 3151.0 + 2224.0),
            ("1000 * classes + 100 * terms + 10 * rows + total", true, 3150.0),
            ("class_sum(weight * tp) + weight", false, 5.0),
            ("variance", false, variance),
            ("rest_variance", false, rest),
            ("total_variance", false, total),
            ("variance_gain", false, 1.0 - (0.4 * variance + 0.6 * rest) / total),
            ("distance^2", false, 0.1225 + 0.005 + 0.0625),
        ] {
            let value = measures.by_formula(&Formula::parse(text).unwrap(), &[&rule], has_one_class)[0];
            assert!((value - expected).abs() < 1e-12, "{text}: {value}");
        }
    }
}
