//! The settings that every kind has for a search, and the one of `auto`.

use eciton_learn::settings::Values;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const SEARCH: &str = "search";
pub const SEARCH_METRIC: &str = "search_metric";
/// The budget of `auto`. With `search_` before it, that of any other kind's search.
pub const EVALUATIONS: &str = "evaluations";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ColumnSearch {
    Select,
    Construct,
    Both,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct SearchSettings {
    /// The settings that ants choose: each a list of values, or a range such as `{ from = 0.1, to = 2, log = true }`.
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    pub search: Option<Values>,
    /// Whether ants select among the attributes, construct columns from them, or do both.
    pub search_columns: Option<ColumnSearch>,
    /// The most ants that are scored.
    #[schemars(range(min = 1, max = 10_000))]
    pub search_evaluations: u32,
    /// The chance that an ant follows the pheromone. With 0 the search is random.
    #[schemars(range(min = 0, max = 1))]
    pub search_alpha: f64,
    /// The fewest ants of an iteration. More keep more cores busy, and leave the pheromone fewer iterations.
    #[schemars(range(min = 1, max = 10_000))]
    pub search_ants: u32,
    /// The score that judges an ant. With "none" it is the target's main one, and for `auto` a smoother one.
    pub search_metric: Option<String>,
    /// The folds of the training rows that judge an ant. With "none" there are five, of which large data uses only some.
    #[schemars(range(min = 2, max = 100))]
    pub inner_folds: Option<u32>,
}

impl Default for SearchSettings {
    fn default() -> Self {
        let (search, search_columns, search_metric, inner_folds) = Default::default();
        Self {
            search,
            search_columns,
            search_evaluations: 64,
            search_alpha: 1.0,
            search_ants: 8,
            search_metric,
            inner_folds,
        }
    }
}

impl SearchSettings {
    /// `auto` chooses these for itself.
    pub const NOT_OF_AUTO: [&str; 3] = [SEARCH, "search_columns", "search_evaluations"];
}

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct AutoSettings {
    /// The most ants that are scored. More give a better model, and take longer. With "none", as many as suit the data.
    #[schemars(range(min = 1, max = 10_000))]
    evaluations: Option<u32>,
}
