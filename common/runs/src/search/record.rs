//! What a search has tried, and what it has chosen.

use eciton_data::Schema;
use eciton_data::columns::Column;
use eciton_learn::settings::{Values, value};
use eciton_stats::Metric;
use serde::{Deserialize, Serialize};

/// Model files and `study.db` hold it as JSON. The run graph has no names, so there its columns are [`Column`]s.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Findings<C = String> {
    pub metric: Metric,
    /// The inner folds of an ant that was not dropped.
    pub folds: u32,
    /// The most evaluations that it was to take.
    pub budget: u32,
    /// In the order in which they were drawn.
    pub ants: Vec<Tried<C>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tried<C = String> {
    pub kind: String,
    /// Those that were searched.
    #[serde(with = "as_json")]
    pub settings: Values,
    /// How many of the attributes it has seen. Of over 200, only an ant that was chosen names the others.
    pub attributes: usize,
    pub left_out: Vec<C>,
    pub constructed: Vec<C>,
    /// Its mean over the inner folds, unless it was dropped after the first of them.
    pub score: Option<f64>,
    /// Its mean over other folds, if it was among the best, and just one of those was to be chosen.
    pub second_score: Option<f64>,
    /// Whether it was trained on all rows: as the model, or to be blended.
    pub is_chosen: bool,
}

/// The binary form in which an outcome travels cannot hold values of unknown types, so there they are JSON text.
mod as_json {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use eciton_learn::settings::Values;

    pub fn serialize<S: Serializer>(values: &Values, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() {
            values.serialize(out)
        } else {
            serde_json::json!(values).to_string().serialize(out)
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Values, D::Error> {
        if from.is_human_readable() {
            return Values::deserialize(from);
        }
        serde_json::from_str(&String::deserialize(from)?).map_err(Error::custom)
    }
}

impl Findings<Column> {
    pub(crate) fn named(&self, schema: &Schema) -> Findings {
        let names = |columns: &[Column]| columns.iter().map(|column| column.name(schema)).collect();
        let named = |ant: &Tried<Column>| {
            let Tried { kind, settings, attributes, left_out, constructed, score, second_score, is_chosen } =
                ant.clone();
            let (left_out, constructed) = (names(&left_out), names(&constructed));
            Tried { kind, settings, attributes, left_out, constructed, score, second_score, is_chosen }
        };
        Findings {
            metric: self.metric.clone(),
            folds: self.folds,
            budget: self.budget,
            ants: self.ants.iter().map(named).collect(),
        }
    }
}

impl Findings {
    /// The best score after each evaluation.
    pub fn curve(&self) -> Vec<f64> {
        let better = if self.metric.higher_is_better() { f64::max } else { f64::min };
        let step = |best: &mut f64, ant: &Tried| {
            *best = better(*best, ant.score.unwrap_or(f64::NAN));
            Some(*best)
        };
        self.ants.iter().scan(f64::NAN, step).collect()
    }

    pub fn chosen(&self) -> impl Iterator<Item = &Tried> {
        self.ants.iter().filter(|ant| ant.is_chosen)
    }
}

impl Tried {
    /// Its settings, such as `leaves=31 ridge=2.5`.
    pub fn words(&self) -> String {
        Vec::from_iter(self.settings.iter().map(|(name, own)| format!("{name}={}", value::as_typed(own)))).join(" ")
    }
}
