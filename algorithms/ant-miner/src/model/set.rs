//! The model of `cant-miner-unordered`.

use eciton_data::Schema;
use eciton_learn::description::{Form, RuleSet};
use eciton_learn::{Batch, Description, Model};
use serde::{Deserialize, Serialize};

use super::Stored;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Set {
    pub set: RuleSet,
}

impl Model for Stored<Set> {
    const SIZES: &'static [&'static str] = &["rules", "terms"];

    /// The default rule counts, as in a list.
    fn sizes(&self) -> Vec<usize> {
        let rules = &self.rules.set.rules;
        vec![rules.len() + 1, rules.iter().map(|rule| rule.conditions.len()).sum()]
    }

    fn predict(&self, batch: Batch<'_>) {
        batch.rows().for_each(|(row, out)| self.rules.set.predict(row, out));
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        Description::of(Form::RuleSet(&self.rules.set))
    }

    fn fits(&self, schema: &Schema) -> bool {
        self.rules.set.check(schema).is_ok()
    }
}
