//! A blend's model: those of its parts.

use std::sync::Arc;

use eciton_data::Schema;
use eciton_data::words::count;
use eciton_learn::description::{Combination, Mix};
use eciton_learn::{Batch, Description, Variations, Vary};
use eciton_stats::Metric;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use crate::any_model::{AnyModel, Encoded, ReadModel, vary};
use crate::model_file::error::ModelError;

#[derive(Default)]
pub(crate) struct BlendModel {
    pub kinds: Vec<String>,
    pub models: Vec<Arc<dyn AnyModel>>,
}

#[derive(Serialize, Deserialize)]
struct Stored<M> {
    parts: Vec<StoredPart<M>>,
}

#[derive(Serialize, Deserialize)]
struct StoredPart<M> {
    kind: String,
    model: M,
}

pub(crate) fn size_name() -> Metric {
    Metric::named("parts")
}

/// The limit on blends within one another.
pub(crate) const DEPTH: usize = 2;

impl BlendModel {
    /// `read_part` is given each part's kind and model.
    pub fn read(encoded: &Encoded<'_>, read_part: impl Fn(&str, Encoded<'_>) -> ReadModel) -> Result<Self, ModelError> {
        let parts: Vec<StoredPart<Encoded<'_>>> = match encoded {
            Encoded::Binary(bytes) => postcard::from_bytes(bytes).map_err(ModelError::in_model)?,
            Encoded::Json(json) => {
                let Stored::<&RawValue> { parts } = serde_json::from_str(json).map_err(ModelError::in_model)?;
                parts
                    .into_iter()
                    .map(|StoredPart { kind, model }| StoredPart { kind, model: Encoded::Json(model.get().into()) })
                    .collect()
            }
        };
        let read = |StoredPart { kind, model }| read_part(&kind, model).map(|model| (kind, model));
        let (kinds, models) = parts.into_iter().map(read).collect::<Result<_, _>>()?;
        Ok(Self { kinds, models })
    }
}

/// Sets `mean` to that of what so many parts each fill in.
pub(crate) fn average(parts: usize, mean: &mut [f64], mut fill: impl FnMut(usize, &mut [f64])) {
    let mut own = vec![0.0; mean.len()];
    mean.fill(0.0);
    for part in 0..parts {
        fill(part, &mut own);
        mean.iter_mut().zip(&own).for_each(|(sum, own)| *sum += own);
    }
    mean.iter_mut().for_each(|sum| *sum /= parts as f64);
}

impl AnyModel for BlendModel {
    fn sizes(&self) -> Vec<(Metric, usize)> {
        vec![(size_name(), self.models.len())]
    }

    fn predict(&self, schema: &Schema, cells: &[f64], outputs: &mut [f64]) {
        average(self.models.len(), outputs, |part, own| self.models[part].predict(schema, cells, own));
    }

    fn describe(&self, schema: &Schema) -> Description<'_> {
        let title = |(kind, model): (&String, &Arc<dyn AnyModel>)| {
            kind.clone()
                + &String::from_iter(model.sizes().iter().map(|(metric, size)| format!(", {}", count(size, metric))))
        };
        let (titles, schema) = (self.kinds.iter().zip(&self.models).map(title).collect(), schema.clone());
        Description::ensemble(
            Combination::Blend(titles, Mix::even(self.models.len())),
            self.models.len(),
            move |part| self.models[part].describe(&schema),
        )
    }

    fn parts(&self) -> &[Arc<dyn AnyModel>] {
        &self.models
    }

    fn decider(&self, _: &[f64]) -> Option<usize> {
        None
    }

    fn fits(&self, schema: &Schema) -> bool {
        !self.models.is_empty() && self.models.iter().all(|model| model.fits(schema))
    }

    fn variations(&self) -> Option<&dyn Variations> {
        Some(self)
    }

    fn held_out(&self, rows: &[u32], _: Batch<'_>) -> Vec<bool> {
        vec![false; rows.len()]
    }

    fn to_json(&self) -> serde_json::Result<Box<RawValue>> {
        let part = |(kind, model): (&String, &Arc<dyn AnyModel>)| {
            Ok(StoredPart { kind: kind.clone(), model: model.to_json()? })
        };
        to_raw_value(&Stored {
            parts: self.kinds.iter().zip(&self.models).map(part).collect::<serde_json::Result<_>>()?,
        })
    }

    fn to_binary(&self) -> serde_json::Result<Option<Vec<u8>>> {
        let part = |(kind, model): (&String, &Arc<dyn AnyModel>)| {
            Ok(StoredPart { kind: kind.clone(), model: Encoded::of(&**model)? })
        };
        let parts = self.kinds.iter().zip(&self.models).map(part).collect::<serde_json::Result<Vec<_>>>()?;
        let has_binary = parts.iter().any(|part| matches!(part.model, Encoded::Binary(_)));
        has_binary.then(|| postcard::to_stdvec(&parts).map_err(serde::ser::Error::custom)).transpose()
    }
}

impl Variations for BlendModel {
    fn steps(&self, schema: &Schema) -> usize {
        // A part that can be read is small, and its work is mostly to fill in the classes.
        let readable = 100 * schema.class_names().len();
        self.models.iter().map(|model| model.variations().map_or(readable, |own| own.steps(schema))).sum()
    }

    fn of_row<'a>(&'a self, row: &[f64], schema: &'a Schema, _: Option<&[u32]>) -> Vary<'a> {
        let mut parts = Vec::from_iter(self.models.iter().map(|model| vary(&**model, schema, row, None)));
        Box::new(move |attribute, cell, out| average(parts.len(), out, |part, own| parts[part](attribute, cell, own)))
    }
}
