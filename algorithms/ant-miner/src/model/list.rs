//! The model of a rule miner.

use eciton_data::Schema;
use eciton_learn::description::{self as neutral, Condition, Prediction, all_hold};
use eciton_learn::{Batch, Description, Model};
use serde::{Deserialize, Serialize};

use super::Stored;
use crate::counting::Counts;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct List {
    pub list: RuleList,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub conditions: Vec<Condition>,
    /// Of the training rows that it fires for.
    pub counts: Counts,
    /// Of their numbers, if the target is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleList {
    /// The last has no conditions.
    pub rules: Vec<Rule>,
    pub prior: Counts,
    pub smoothing: f64,
}

impl RuleList {
    /// The first rule whose conditions all hold.
    pub fn firing(&self, row: &[f64]) -> usize {
        self.rules.iter().position(|rule| all_hold(&rule.conditions, row)).unwrap_or(self.rules.len() - 1)
    }

    pub fn shares(&self, rule: usize, out: &mut [f64]) {
        let Rule { counts, mean, .. } = &self.rules[rule];
        if let Some(mean) = mean {
            return out.fill(*mean);
        }
        // A default rule that no training row reached has only the prior to go by.
        let smoothing = if counts.rows == 0 { 1.0 } else { self.smoothing };
        out.fill(0.0);
        self.prior.classes.iter().for_each(|&(class, count)| {
            out[class as usize] = smoothing * (f64::from(count) / f64::from(self.prior.rows))
        });
        counts.classes.iter().for_each(|&(class, count)| out[class as usize] += f64::from(count));
        out.iter_mut().for_each(|share| *share /= f64::from(counts.rows) + smoothing);
    }
}

impl Model for Stored<List> {
    const SIZES: &'static [&'static str] = &["rules", "terms"];

    fn sizes(&self) -> Vec<usize> {
        let rules = &self.rules.list.rules;
        vec![rules.len(), rules.iter().map(|rule| rule.conditions.len()).sum()]
    }

    fn predict(&self, batch: Batch<'_>) {
        let list = &self.rules.list;
        batch.rows().for_each(|(row, out)| list.shares(list.firing(row), out));
    }

    fn describe(&self, schema: &Schema) -> Description<'_> {
        let (list, mut shares) = (&self.rules.list, vec![0.0; schema.class_names().len()]);
        Description::rules(list.rules.iter().enumerate().map(|(number, Rule { conditions, counts, mean })| {
            list.shares(number, &mut shares);
            let prediction = Prediction::new(shares.iter().copied(), counts.rows as usize);
            let shares = counts.class_shares().chain(mean.map(|mean| (0, mean)));
            neutral::Rule::new(conditions.clone(), prediction.with_shares(shares))
        }))
    }

    fn decider(&self, row: &[f64]) -> Option<usize> {
        Some(self.rules.list.firing(row))
    }

    fn fits(&self, schema: &Schema) -> bool {
        let (RuleList { rules, prior, smoothing }, classes) = (&self.rules.list, schema.class_names().len());
        let fits = |rule: &Rule| {
            rule.counts.is_sound(classes)
                && rule.mean.is_some() == schema.target().is_number()
                && rule.conditions.iter().all(|condition| condition.fits(schema))
        };
        !rules.is_empty() && rules.iter().all(fits) && prior.rows > 0 && prior.is_sound(classes) && *smoothing >= 0.0
    }
}
