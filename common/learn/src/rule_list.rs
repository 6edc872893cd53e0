//! The model of every kind that learns an ordered list of rules.

use eciton_data::Schema;
use serde::{Deserialize, Serialize};

use crate::description::{Condition, Coverage, Description, Rule, all_hold};
use crate::model::{Batch, Model};

/// Ordered rules. The first whose conditions all hold predicts, from the training rows that ended at it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleList {
    /// The last is the default rule, which has no conditions.
    pub rules: Vec<ListRule>,
    /// Of all training rows.
    pub prior: Coverage,
    /// So many rows, with the classes in the prior's proportions, are added to each rule's. A mean is not smoothed.
    pub smoothing: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListRule {
    pub conditions: Vec<Condition>,
    /// Of the training rows that end at it.
    pub coverage: Coverage,
}

impl RuleList {
    /// The number of the rule that predicts a row.
    pub fn firing(&self, row: &[f64]) -> usize {
        self.rules.iter().position(|rule| all_hold(&rule.conditions, row)).unwrap_or(self.rules.len() - 1)
    }

    /// Fills in what a rule predicts.
    pub fn outputs(&self, rule: usize, out: &mut [f64]) {
        let (own, prior) = (&self.rules[rule].coverage, &self.prior);
        if let Some(mean) = own.mean {
            return out.fill(mean);
        }
        // A default rule that no training row reached has only the prior to go by.
        let smoothing = if own.rows == 0 { 1.0 } else { self.smoothing };
        out.fill(0.0);
        prior.shares().for_each(|(class, share)| out[class] = smoothing * share);
        own.classes.iter().for_each(|&(class, weight)| out[class as usize] += weight);
        let total = own.weight() + smoothing;
        out.iter_mut().for_each(|share| *share /= total);
    }
}

impl Model for RuleList {
    const SIZES: &'static [&'static str] = &["rules", "terms"];

    fn sizes(&self) -> Vec<usize> {
        vec![self.rules.len(), self.rules.iter().map(|rule| rule.conditions.len()).sum()]
    }

    fn predict(&self, batch: Batch<'_>) {
        batch.rows().for_each(|(row, out)| self.outputs(self.firing(row), out));
    }

    fn describe(&self, schema: &Schema) -> Description<'_> {
        let mut outputs = vec![0.0; schema.outputs()];
        Description::rules(self.rules.iter().enumerate().map(|(number, rule)| {
            self.outputs(number, &mut outputs);
            Rule::new(rule.conditions.clone(), rule.coverage.predicting(&outputs))
        }))
    }

    fn decider(&self, row: &[f64]) -> Option<usize> {
        Some(self.firing(row))
    }

    fn fits(&self, schema: &Schema) -> bool {
        let fits = |rule: &ListRule| rule.coverage.fits(schema) && rule.conditions.iter().all(|own| own.fits(schema));
        let has_prior = self.prior.rows > 0 && self.prior.fits(schema);
        !self.rules.is_empty() && self.rules.iter().all(fits) && has_prior && self.smoothing >= 0.0
    }
}
