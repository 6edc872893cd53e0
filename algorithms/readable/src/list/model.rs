//! The model of `rule-list`.

use eciton_data::Schema;
use eciton_learn::description::{self, Condition, Coverage, Prediction, all_hold};
use eciton_learn::{Batch, Description, Model};
use serde::{Deserialize, Serialize};

use super::ListData;
use crate::terms;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct List {
    /// The last has no conditions.
    rules: Vec<Rule>,
    /// The rows that are added to each rule's, with the classes in the proportions of all training rows. A number
    /// is not smoothed.
    smoothing: f64,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Rule {
    conditions: Vec<Condition>,
    /// Of the training rows that end at it.
    coverage: Coverage,
}

impl List {
    /// Counts all training rows by rule. A rule that none of them ends at is left out.
    pub(super) fn new(found: &[terms::Rule], ListData { dataset, bins, terms, .. }: &ListData) -> Self {
        let (mut rules, mut left) = (Vec::new(), Vec::from_iter(0..dataset.rows() as u32));
        for (number, rule) in (1..).zip(found.iter().chain([&Vec::new()])) {
            // A last rule of one term can change roles with the default.
            let conditions = terms.conditions(rule, number == found.len(), bins, dataset, &left);
            let taken = left.extract_if(.., |&mut row| all_hold(&conditions, dataset.row(row as usize)));
            let coverage = Coverage::of_rows(dataset, &Vec::from_iter(taken));
            if coverage.rows > 0 {
                rules.push(Rule { conditions: if left.is_empty() { Vec::new() } else { conditions }, coverage });
            }
        }
        Self { rules, smoothing: 1.0 }
    }

    fn firing(&self, row: &[f64]) -> usize {
        self.rules.iter().position(|rule| all_hold(&rule.conditions, row)).unwrap_or(self.rules.len() - 1)
    }

    /// Rule by rule.
    fn probabilities(&self) -> Vec<Vec<f64>> {
        let sum = |count: &dyn Fn(&Coverage) -> u32| {
            self.rules.iter().map(|rule| f64::from(count(&rule.coverage))).sum::<f64>()
        };
        let (rows, classes) = (sum(&|coverage| coverage.rows), self.rules[0].coverage.classes.len());
        let added = Vec::from_iter((0..classes).map(|class| self.smoothing * sum(&|each| each.classes[class]) / rows));
        let of_rule = |Rule { coverage, .. }: &Rule| {
            let smoothed =
                |(&own, added): (&u32, &f64)| (f64::from(own) + added) / (f64::from(coverage.rows) + self.smoothing);
            coverage.classes.iter().zip(&added).map(smoothed).chain(coverage.mean).collect()
        };
        self.rules.iter().map(of_rule).collect()
    }
}

impl Model for List {
    const SIZES: &'static [&'static str] = &["rules", "terms"];

    fn sizes(&self) -> Vec<usize> {
        vec![self.rules.len(), self.rules.iter().map(|rule| rule.conditions.len()).sum()]
    }

    fn predict(&self, batch: Batch<'_>) {
        let probabilities = self.probabilities();
        batch.rows().for_each(|(row, out)| out.copy_from_slice(&probabilities[self.firing(row)]));
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        Description::rules(self.rules.iter().zip(self.probabilities()).map(|(rule, probabilities)| {
            let shares = rule.coverage.shares().enumerate();
            let prediction = Prediction::new(probabilities, rule.coverage.rows as usize).with_shares(shares);
            description::Rule::new(rule.conditions.clone(), prediction)
        }))
    }

    fn decider(&self, row: &[f64]) -> Option<usize> {
        Some(self.firing(row))
    }

    fn fits(&self, schema: &Schema) -> bool {
        let fits = |Rule { conditions, coverage }: &Rule| {
            conditions.iter().all(|condition| condition.fits(schema)) && coverage.rows > 0 && coverage.fits(schema)
        };
        !self.rules.is_empty() && self.rules.iter().all(fits) && self.smoothing >= 0.0
    }
}
