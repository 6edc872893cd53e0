//! The trait that a trained model implements.

use std::borrow::Cow;

use eciton_colony::Invalid;
use eciton_data::Schema;
use eciton_stats::Metric;
use ndarray::{ArrayView2, ArrayViewMut2};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use crate::description::Description;

/// What a learner trains. A model file holds it as JSON, which has no NaN or infinity, and only text or whole numbers
/// as the keys of a map.
pub trait Model: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The names of its measures of size, such as `["rules", "terms"]`. They are metrics of each run, and the report
    /// plots the score against the first.
    const SIZES: &'static [&'static str];

    /// A count for each of [`Self::SIZES`].
    fn sizes(&self) -> Vec<usize>;

    /// Fills in each row's probabilities, or for a numeric target its one number. They must not depend on the other rows of the batch.
    fn predict(&self, batch: Batch<'_>);

    /// Says what the model is. Its text, drawings and exports are made from this.
    fn describe(&self, schema: &Schema) -> Description<'_>;

    /// The number of the rule or leaf that alone decides a row. Rows with the same number are scored as one.
    #[doc(hidden)]
    fn decider(&self, _row: &[f64]) -> Option<usize> {
        None
    }

    /// Whether a model that was read from a file can predict rows of this schema. A damaged file is then refused.
    fn fits(&self, _schema: &Schema) -> bool {
        true
    }

    /// For a model that cannot be read: its importances are then measured when it is trained.
    #[doc(hidden)]
    fn variations(&self) -> Option<&dyn Variations> {
        None
    }

    /// A binary form for the compact model file, if the JSON is large. It must hold all that the JSON does.
    #[doc(hidden)]
    fn to_binary(&self) -> Option<Vec<u8>> {
        None
    }

    #[doc(hidden)]
    fn from_binary(_bytes: &[u8]) -> Result<Self, Invalid> {
        Err(Invalid("this kind has no binary form".into()))
    }
}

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

/// Rows to predict, and room for their probabilities, which start at 0.
///
/// A row has the attributes of the training rows. A nominal value that none of those had is missing, and so NaN.
pub struct Batch<'a> {
    schema: &'a Schema,
    cells: &'a [f64],
    attributes: usize,
    probabilities: &'a mut [f64],
    classes: usize,
}

impl<'a> Batch<'a> {
    /// That of the training rows.
    pub fn schema(&self) -> &'a Schema {
        self.schema
    }

    /// Each row's cells, with a probability to fill in for each class, or else one number.
    pub fn rows(self) -> impl Iterator<Item = (&'a [f64], &'a mut [f64])> {
        self.cells.chunks_exact(self.attributes).zip(self.probabilities.chunks_exact_mut(self.classes))
    }

    /// Rows by attributes, and rows by classes.
    pub fn matrices(self) -> (ArrayView2<'a, f64>, ArrayViewMut2<'a, f64>) {
        let rows = self.cells.len() / self.attributes;
        let cells = ArrayView2::from_shape((rows, self.attributes), self.cells);
        let probabilities = ArrayViewMut2::from_shape((rows, self.classes), self.probabilities);
        (cells.expect("a batch has whole rows"), probabilities.expect("a batch has whole rows"))
    }
}

/// Given an attribute and a cell, fills in the probabilities of one row with that cell in place of its own.
pub type Vary<'a> = Box<dyn FnMut(usize, f64, &mut [f64]) + 'a>;

/// A quick way to predict one row many times, each time with one cell changed.
pub trait Variations {
    /// About how many multiplications one such prediction takes.
    fn steps(&self, schema: &Schema) -> usize;

    /// With `voters`, only those members of a committee predict.
    fn of_row<'a>(&'a self, row: &[f64], schema: &'a Schema, voters: Option<&[u32]>) -> Vary<'a>;

    /// The members of a committee that did not learn from this training row, if there are any.
    fn out_of_bag(&self, _row: u32) -> Option<Vec<u32>> {
        None
    }
}

/// A [`Model`] with its type erased.
pub(crate) trait AnyModel: Send + Sync {
    fn sizes(&self) -> Vec<(Metric, usize)>;
    /// `cells` holds whole rows, one after another, and so does `probabilities`.
    fn predict(&self, schema: &Schema, cells: &[f64], probabilities: &mut [f64]);
    fn describe(&self, schema: &Schema) -> Description<'_>;
    fn decider(&self, row: &[f64]) -> Option<usize>;
    fn fits(&self, schema: &Schema) -> bool;
    fn variations(&self) -> Option<&dyn Variations>;
    fn to_json(&self) -> serde_json::Result<Box<RawValue>>;
    fn to_binary(&self) -> serde_json::Result<Option<Vec<u8>>>;
}

/// By the model's [`Variations`], or else by whole predictions.
pub(crate) fn vary<'a>(model: &'a dyn AnyModel, schema: &'a Schema, row: &[f64], voters: Option<&[u32]>) -> Vary<'a> {
    if let Some(variations) = model.variations() {
        return variations.of_row(row, schema, voters);
    }
    let mut row = row.to_vec();
    Box::new(move |attribute, cell, out| {
        let own = std::mem::replace(&mut row[attribute], cell);
        model.predict(schema, &row, out);
        row[attribute] = own;
    })
}

impl<M: Model> AnyModel for M {
    fn sizes(&self) -> Vec<(Metric, usize)> {
        M::SIZES.iter().map(|name| Metric::named(name)).zip(Model::sizes(self)).collect()
    }

    fn predict(&self, schema: &Schema, cells: &[f64], probabilities: &mut [f64]) {
        let (attributes, classes) = (schema.attributes.len(), schema.class_names().len());
        probabilities.fill(0.0);
        Model::predict(self, Batch { schema, cells, attributes, probabilities, classes });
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

    fn to_json(&self) -> serde_json::Result<Box<RawValue>> {
        to_raw_value(self)
    }

    fn to_binary(&self) -> serde_json::Result<Option<Vec<u8>>> {
        Ok(Model::to_binary(self))
    }
}
