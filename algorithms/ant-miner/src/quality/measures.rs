//! How good a rule is, from its counts and those of all rows not yet covered.

use eciton_trees::{Counts, Criterion};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Quality {
    Variance,
    Klosgen,
    Distance,
    SensitivitySpecificity,
}

pub struct Measures<'a> {
    pub criterion: &'a Criterion,
    coverage_power: f64,
    pub rows: f64,
    pub all: Vec<u32>,
    /// The sums of `w c` and of `w c^2` over all rows.
    mass: f64,
    squares: f64,
}

impl<'a> Measures<'a> {
    pub fn new(criterion: &'a Criterion, all: &Counts, coverage_power: f64) -> Self {
        let sum = |power: u32| {
            all.classes.iter().map(|&(class, count)| criterion.weight(class) * u64::from(count).pow(power) as f64).sum()
        };
        let (rows, dense) = (all.rows.into(), all.dense(criterion.weights.len()));
        Self { criterion, coverage_power, rows, all: dense, mass: sum(1), squares: sum(2) }
    }

    pub fn score(&self, quality: Quality, rule: &Counts) -> f64 {
        match quality {
            Quality::Variance => self.variance_gain(rule),
            Quality::Klosgen => self.klosgen(rule).weighted,
            Quality::Distance => self.coverage(rule) * self.squared_distance(rule).sqrt(),
            Quality::SensitivitySpecificity => self.sensitivity_specificity(rule),
        }
    }

    fn coverage(&self, rule: &Counts) -> f64 {
        libm::pow(f64::from(rule.rows) / self.rows, self.coverage_power)
    }

    /// The weighted squared distance of the rule's mean label vector from that of all rows.
    pub fn squared_distance(&self, rule: &Counts) -> f64 {
        let (mut own, mut shared) = (0, 0);
        for &(class, count) in &rule.classes {
            let mass = self.criterion.weights[class as usize] * i64::from(count);
            (own, shared) = (own + mass * i64::from(count), shared + mass * i64::from(self.all[class as usize]));
        }
        let (rows, unit) = (f64::from(rule.rows), self.criterion.unit);
        (own as f64 / unit / (rows * rows) - 2.0 * shared as f64 / unit / (rows * self.rows)
            + self.squares / (self.rows * self.rows))
            .max(0.0)
    }

    pub fn total_variance(&self) -> f64 {
        (self.mass - self.squares / self.rows) / self.rows
    }

    pub fn variance(&self, rule: &Counts) -> f64 {
        let rows = f64::from(rule.rows);
        let spread = |&(class, count): &(u32, u32)| {
            self.criterion.weight(class) * f64::from(count) * f64::from(rule.rows - count)
        };
        rule.classes.iter().map(spread).sum::<f64>() / (rows * rows)
    }

    /// The variance of the rows that the rule leaves.
    pub fn rest_variance(&self, rule: &Counts) -> f64 {
        let (mut mass, mut squares, rows) = (self.mass, self.squares, self.rows - f64::from(rule.rows));
        for &(class, count) in &rule.classes {
            let taken = self.criterion.weight(class) * f64::from(count);
            mass -= taken;
            squares -= taken * (2.0 * f64::from(self.all[class as usize]) - f64::from(count));
        }
        ((mass - squares / rows) / rows).max(0.0)
    }

    /// Equation 8, as a share of the total: the variance that parting the rule's rows from the rest takes away.
    pub fn variance_gain(&self, rule: &Counts) -> f64 {
        let (rows, total) = (f64::from(rule.rows), self.mass - self.squares / self.rows);
        let between = rows * self.rows / (self.rows - rows) * self.squared_distance(rule);
        if total > 1e-9 { between / total } else { 0.0 }
    }

    /// `coverage^0.4323 x (precision - prior)`, for the class where that, times the class's weight, is largest.
    pub fn klosgen(&self, rule: &Counts) -> Klosgen {
        let coverage = self.coverage(rule);
        let measure = |&(class, count): &(u32, u32)| {
            let plain =
                coverage * (f64::from(count) / f64::from(rule.rows) - f64::from(self.all[class as usize]) / self.rows);
            Klosgen { plain, weighted: plain * self.criterion.weight(class) }
        };
        let better = |best: Klosgen, next: Klosgen| if next.weighted > best.weighted { next } else { best };
        rule.classes.iter().map(measure).fold(Klosgen::default(), better)
    }

    /// The sensitivity times the specificity, for the rule's majority class.
    fn sensitivity_specificity(&self, rule: &Counts) -> f64 {
        let Some((class, hits)) = majority(rule) else { return 0.0 };
        let positives = f64::from(self.all[class as usize]);
        let negatives = self.rows - positives;
        f64::from(hits) / positives * (negatives - f64::from(rule.rows - hits)) / negatives.max(1.0)
    }
}

/// The commonest class, with its rows. Ties go to the first.
pub fn majority(rule: &Counts) -> Option<(u32, u32)> {
    rule.classes.iter().rev().max_by_key(|&&(_, count)| count).copied()
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Klosgen {
    pub plain: f64,
    weighted: f64,
}

#[cfg(test)]
mod tests {
    use super::*;
    use eciton_trees::{ClassTarget, Impurity, Statistic};

    #[test]
    fn worked_values() {
        let criterion = Criterion::with_weights(Impurity::Variance, &[1.0, 0.5], 10, 10);
        let (all, rule) = (Counts::from_dense(10, vec![4, 6]), Counts::from_dense(4, vec![3, 1]));
        let measures = Measures::new(&criterion, &all, 0.5);
        let target = ClassTarget::new(Default::default(), criterion.clone());
        let impurity = |counts: &Counts| counts.spread(&target).total;
        for (quality, expected) in [
            (Quality::Variance, 1.0 - (impurity(&rule) + impurity(&all.without(&rule))) / impurity(&all)),
            (Quality::Klosgen, 0.4f64.sqrt() * 0.35),
            (Quality::Distance, 0.4f64.sqrt() * (1.5f64 * 0.35 * 0.35).sqrt()),
            (Quality::SensitivitySpecificity, 3.0 / 4.0 * 5.0 / 6.0),
        ] {
            assert!((measures.score(quality, &rule) - expected).abs() < 1e-12, "{quality:?}");
        }
    }
}
