//! What a validator wants to know of a model on later rows, as tables.

mod bands;
mod drift;
mod effects;
mod scores;
mod subgroups;
mod trial;

use eciton_data::Dataset;
use eciton_data::words::suggest;
use eciton_learn::{Invalid, ensure};
use serde::Serialize;

use crate::evaluation::{Judge, with_predictions};
use crate::model_file::{ModelFile, columns_of};
use crate::samples::most_even;
pub use bands::Band;
pub use drift::Drift;
pub use effects::Effect;
pub use scores::Score;
pub use subgroups::{By, Subgroup};
use trial::Trial;

/// Of more classes, only so many are looked at one by one.
const CLASSES: usize = 6;

#[derive(Serialize)]
pub struct Validation {
    pub rows: usize,
    pub is_weighted: bool,
    /// About the rows whose class the model does not know, if there are any.
    pub notice: Option<String>,
    /// The classes that the other tables are about, or the name of a number.
    pub outputs: Vec<String>,
    /// How many resamples an interval is from.
    pub resamples: usize,
    pub scores: Vec<Score>,
    pub bands: Vec<Band>,
    pub subgroups: Vec<Subgroup>,
    /// `None` if the model file does not say how the training rows were spread.
    pub drift: Option<Vec<Drift>>,
    pub effects: Vec<Effect>,
}

impl Validation {
    /// The dataset was read for the model. With 0 `threads` it takes all cores; they never change a result.
    pub fn new(
        model: &ModelFile,
        dataset: &Dataset,
        by: &[By],
        go_roots: bool,
        threads: usize,
    ) -> Result<Self, Invalid> {
        model.check_hits(dataset.hits.as_deref())?;
        let (schema, rows) = (&dataset.schema, Vec::from_iter(0..dataset.rows() as u32));
        let predictions = with_predictions(model, dataset, &rows, |groups| groups.whole().into_owned())?;
        let (places, count) =
            (columns_of(model.classes(), schema.class_names()), if model.schema.has_one_total() { 1 } else { CLASSES });
        let is_known = |&class: &u32| places[class as usize].is_some();
        let none_known = || {
            format!(
                "no row has a class that the model knows; {}",
                suggest("", model.classes().iter().map(String::as_str))
            )
        };
        ensure(!schema.target().has_one_class() || dataset.labels().all().iter().any(is_known), &none_known())?;
        let wanted = schema.positive_class().map_or_else(|| most_even(dataset, &rows), |positive| vec![positive]);
        let outputs =
            Vec::from_iter(wanted.into_iter().filter_map(|output| Some((output, places[output]?))).take(count));
        let trial = &Trial { model, dataset, judge: Judge::new(model, dataset, go_roots), predictions, outputs };
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| Invalid(error.to_string()))?;
        Ok(pool.install(|| Self {
            rows: rows.len(),
            notice: dataset.unseen_classes(&model.schema),
            is_weighted: dataset.weights.unequal().is_some(),
            outputs: trial.outputs.iter().map(|own| trial.name(own.0)).collect(),
            resamples: trial.resamples(),
            scores: trial.scores(&rows),
            bands: trial.outputs.iter().flat_map(|own| trial.bands(own.0, &rows)).collect(),
            subgroups: by.iter().flat_map(|by| trial.subgroups(by)).collect(),
            drift: trial.drift(&rows),
            effects: trial.effects(),
        }))
    }
}
