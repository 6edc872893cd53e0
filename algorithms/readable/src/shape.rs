//! The settings that say what a model may look like.

use eciton_data::Dataset;
use eciton_learn::Invalid;
use eciton_learn::description::Factor;
use eciton_learn::description::written::{ReadLines, WrittenLine};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::extended::Extended;
use crate::ranking::rankings;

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
    /// The most values of a set, such as `purpose in {car, tv}`. A set is one term for these limits, and the metric `terms`
    /// counts each of its values. With 1 there are no sets.
    #[schemars(range(min = 1, max = 10_000))]
    pub max_values: u32,
    /// What a term must gain, as a multiple of the logarithm of the choices for it. More gives a smaller model.
    #[schemars(range(min = 0, max = 1000))]
    pub term_price: f64,
    /// A number is cut into at most so many ranges, of about equal rows.
    #[schemars(range(min = 2, max = 250))]
    pub bins: u32,
    /// Larger data is searched on a random sample of so many rows. Probabilities and points come from all rows.
    #[schemars(range(min = 100, max = 1_000_000_000))]
    pub search_rows: u32,
    /// The model's lines or rules, as `export --to card.toml` writes them. Nothing is then searched.
    pub lines: Option<Vec<WrittenLine>>,
}

impl Default for Shape {
    fn default() -> Self {
        Self {
            max_terms: 30,
            max_rules: 0,
            rule_length: 4,
            max_values: 100,
            term_price: 0.6,
            bins: 64,
            search_rows: 100_000,
            lines: None,
        }
    }
}

impl Shape {
    /// The training rows, with the rankings that sets are cut from.
    pub fn extend(&self, dataset: Dataset) -> Extended {
        let rankings = if self.max_values > 1 && self.lines.is_none() { rankings(&dataset) } else { Vec::new() };
        Extended { dataset, rankings, constructed: Vec::new() }
    }

    /// The `lines` as factors of the rows, which get the constructed columns that they name.
    pub fn given(&self, rows: &mut Extended) -> Result<Option<Vec<Factor>>, Invalid> {
        let Some(lines) = &self.lines else { return Ok(None) };
        let ReadLines { factors, constructed, .. } = ReadLines::new(lines, &rows.dataset)?;
        rows.constructed = constructed;
        Ok(Some(factors))
    }

    /// Refuses `lines` that do not suit a whole dataset.
    pub fn checked_lines(&self, dataset: &Dataset) -> Result<Option<ReadLines>, Invalid> {
        Ok(self.lines.as_ref().map(|lines| ReadLines::checked(lines, dataset)).transpose()?)
    }

    pub fn allows(&self, rules: usize, terms: usize) -> bool {
        terms <= self.max_terms as usize && (self.max_rules == 0 || rules <= self.max_rules as usize)
    }
}
