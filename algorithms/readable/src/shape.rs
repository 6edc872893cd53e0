//! The settings that say what a model may look like.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Shape {
    /// The most terms of the whole model.
    #[schemars(range(min = 1, max = 1000))]
    pub max_terms: u32,
    /// The most rules, as the metric `rules` counts them. 0 leaves only `max_terms` as a limit.
    #[schemars(range(min = 0, max = 1000))]
    pub max_rules: u32,
    /// The most terms of one rule.
    #[schemars(range(min = 1, max = 8))]
    pub rule_length: u32,
    /// What a term must gain, as a multiple of the logarithm of the choices for it. More gives a smaller model.
    #[schemars(range(min = 0, max = 1000))]
    pub term_price: f64,
    /// A number is cut into at most so many ranges, of about equal rows.
    #[schemars(range(min = 2, max = 250))]
    pub bins: u32,
    /// Larger data is searched on a random sample of so many rows. Probabilities and points come from all rows.
    #[schemars(range(min = 100, max = 1_000_000_000))]
    pub search_rows: u32,
}

impl Shape {
    pub fn allows(&self, rules: usize, terms: usize) -> bool {
        terms <= self.max_terms as usize && (self.max_rules == 0 || rules <= self.max_rules as usize)
    }
}
