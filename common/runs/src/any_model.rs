//! A model with its type erased.

use std::borrow::Cow;
use std::sync::Arc;

use eciton_data::Schema;
use eciton_data::columns::Columns;
use eciton_learn::{Batch, Description, Model, Variations, VaryRows, Voters};
use eciton_stats::Metric;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use crate::model_file::error::ModelError;

/// A model that was read from a file.
pub(crate) type ReadModel = Result<Arc<dyn AnyModel>, ModelError>;

/// A model as it is stored.
#[derive(Serialize, Deserialize)]
pub(crate) enum Encoded<'a> {
    Json(#[serde(borrow)] Cow<'a, str>),
    Binary(#[serde(borrow, with = "serde_bytes")] Cow<'a, [u8]>),
}

impl Encoded<'_> {
    /// In its binary form, if it has one.
    pub fn of(model: &dyn AnyModel) -> serde_json::Result<Encoded<'static>> {
        Ok(match model.to_binary()? {
            Some(bytes) => Encoded::Binary(bytes.into()),
            None => Encoded::Json(String::from(Box::<str>::from(model.to_json()?)).into()),
        })
    }
}

/// A [`Model`] with its type erased.
pub(crate) trait AnyModel: Send + Sync {
    fn sizes(&self) -> Vec<(Metric, usize)>;
    /// `cells` holds whole rows, one after another, and so does `outputs`.
    fn predict(&self, schema: &Schema, cells: &[f64], outputs: &mut [f64]);
    fn describe(&self, schema: &Schema) -> Description<'_>;
    fn decider(&self, row: &[f64]) -> Option<usize>;
    fn fits(&self, schema: &Schema) -> bool;
    fn variations(&self) -> Option<&dyn Variations>;
    fn held_out(&self, rows: &[u32], batch: Batch<'_>) -> Vec<bool>;
    fn voters(&self) -> Option<&Voters>;
    fn to_json(&self) -> serde_json::Result<Box<RawValue>>;
    fn to_binary(&self) -> serde_json::Result<Option<Vec<u8>>>;

    /// Its columns and what reads them, if those are not the attributes.
    fn with_columns(&self) -> Option<(&Columns, &Arc<dyn AnyModel>)> {
        None
    }

    /// Only a blend has any.
    fn parts(&self) -> &[Arc<dyn AnyModel>] {
        &[]
    }
}

/// By the model's [`Variations`], or else by whole predictions.
pub(crate) fn vary<'a>(
    model: &'a dyn AnyModel,
    schema: &'a Schema,
    cells: &[f64],
    voters: Option<&[Vec<u32>]>,
) -> VaryRows<'a> {
    if let Some(variations) = model.variations() {
        return variations.of_rows(cells, schema, voters);
    }
    let (mut cells, width) = (cells.to_vec(), schema.attributes.len());
    Box::new(move |attribute, changes, out| {
        for (&(row, cell), out) in changes.iter().zip(out.chunks_exact_mut(schema.outputs())) {
            let row = &mut cells[row * width..][..width];
            let own = std::mem::replace(&mut row[attribute], cell);
            model.predict(schema, row, out);
            row[attribute] = own;
        }
    })
}

impl<M: Model> AnyModel for M {
    fn sizes(&self) -> Vec<(Metric, usize)> {
        M::SIZES.iter().map(|name| Metric::named(name)).zip(Model::sizes(self)).collect()
    }

    fn predict(&self, schema: &Schema, cells: &[f64], outputs: &mut [f64]) {
        Model::predict(self, Batch::new(schema, cells, outputs));
    }

    fn describe(&self, schema: &Schema) -> Description<'_> {
        Model::describe(self, schema)
    }

    fn decider(&self, row: &[f64]) -> Option<usize> {
        Model::decider(self, row)
    }

    fn fits(&self, schema: &Schema) -> bool {
        Model::fits(self, schema)
    }

    fn variations(&self) -> Option<&dyn Variations> {
        Model::variations(self)
    }

    fn held_out(&self, rows: &[u32], batch: Batch<'_>) -> Vec<bool> {
        Model::held_out(self, rows, batch)
    }

    fn voters(&self) -> Option<&Voters> {
        Model::voters(self)
    }

    fn to_json(&self) -> serde_json::Result<Box<RawValue>> {
        to_raw_value(self)
    }

    fn to_binary(&self) -> serde_json::Result<Option<Vec<u8>>> {
        Ok(Model::to_binary(self))
    }
}
