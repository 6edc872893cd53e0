//! The trait that a trained model implements.

use eciton_data::Schema;
use ndarray::{ArrayView2, ArrayViewMut2};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::description::Description;
use crate::invalid::Invalid;
use crate::voters::Voters;

/// What a learner trains. A model file holds it as JSON, which has no NaN or infinity, and only text or whole numbers
/// as the keys of a map.
pub trait Model: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The names of its measures of size, such as `["rules", "terms"]`. They are metrics of each run, and the report
    /// plots the score against the first.
    const SIZES: &'static [&'static str];

    /// A count for each of [`Self::SIZES`].
    fn sizes(&self) -> Vec<usize>;

    /// Fills in each row's probabilities, or for a numeric target its one number. They must not depend on the other
    /// rows of the batch.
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

    /// A quick way to measure importances, for a model too large for people to read. They are then measured in
    /// training.
    #[doc(hidden)]
    fn variations(&self) -> Option<&dyn Variations> {
        None
    }

    /// Predicts these training rows, which the batch holds in ascending order, each without having learnt from it. Says
    /// for which of them it could. Only a model that has just been trained can, and only if its kind
    /// [says so](crate::Kind::holds_out).
    #[doc(hidden)]
    fn held_out(&self, rows: &[u32], _batch: Batch<'_>) -> Vec<bool> {
        vec![false; rows.len()]
    }

    /// Those that revise its predictions by each row's hits, if its kind [needs hits](crate::Kind::needs_hits).
    #[doc(hidden)]
    fn voters(&self) -> Option<&Voters> {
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

/// Rows to predict, and room for their outputs, which start at 0.
///
/// A row has the attributes of the training rows. A nominal value that none of those had is missing, and so NaN.
pub struct Batch<'a> {
    schema: &'a Schema,
    cells: &'a [f64],
    outputs: &'a mut [f64],
}

impl<'a> Batch<'a> {
    /// Both hold whole rows, one after another.
    #[doc(hidden)]
    pub fn new(schema: &'a Schema, cells: &'a [f64], outputs: &'a mut [f64]) -> Self {
        outputs.fill(0.0);
        Self { schema, cells, outputs }
    }

    /// That of the training rows.
    pub fn schema(&self) -> &'a Schema {
        self.schema
    }

    /// Each row's cells, with a probability to fill in for each class, or else one number.
    pub fn rows(self) -> impl Iterator<Item = (&'a [f64], &'a mut [f64])> {
        self.cells.chunks_exact(self.schema.attributes.len()).zip(self.outputs.chunks_exact_mut(self.schema.outputs()))
    }

    /// The cells and the outputs, each of one row after another.
    #[doc(hidden)]
    pub fn slices(self) -> (&'a [f64], &'a mut [f64]) {
        (self.cells, self.outputs)
    }

    /// Rows by attributes, and rows by outputs.
    pub fn matrices(self) -> (ArrayView2<'a, f64>, ArrayViewMut2<'a, f64>) {
        let rows = self.cells.len() / self.schema.attributes.len();
        let cells = ArrayView2::from_shape((rows, self.schema.attributes.len()), self.cells);
        let outputs = ArrayViewMut2::from_shape((rows, self.schema.outputs()), self.outputs);
        (cells.expect("a batch has whole rows"), outputs.expect("a batch has whole rows"))
    }
}

/// Given an attribute and a cell, fills in the probabilities of one row with that cell in place of its own.
pub type Vary<'a> = Box<dyn FnMut(usize, f64, &mut [f64]) + 'a>;

/// Given an attribute, and some rows by their places, each with a cell: fills in their probabilities with those cells in
/// place of their own.
pub type VaryRows<'a> = Box<dyn FnMut(usize, &[(usize, f64)], &mut [f64]) + 'a>;

/// A quick way to predict one row many times, each time with one cell changed. A model has its own `of_row`, or
/// its own `of_rows`.
pub trait Variations {
    /// About how many multiplications one such prediction takes.
    fn steps(&self, schema: &Schema) -> usize;

    /// With `voters`, only those members of a committee predict.
    fn of_row<'a>(&'a self, row: &[f64], schema: &'a Schema, voters: Option<&[u32]>) -> Vary<'a> {
        let voters = voters.map(|voters| [voters.to_vec()]);
        let mut vary = self.of_rows(row, schema, voters.as_ref().map(|one| &one[..]));
        Box::new(move |attribute, cell, out| vary(attribute, &[(0, cell)], out))
    }

    /// How many rows [`Self::of_rows`] is best given.
    fn rows_at_once(&self) -> usize {
        1
    }

    /// Like [`Self::of_row`], for whole rows one after another, each with its voters.
    fn of_rows<'a>(&'a self, cells: &[f64], schema: &'a Schema, voters: Option<&[Vec<u32>]>) -> VaryRows<'a> {
        let rows = cells.chunks_exact(schema.attributes.len()).enumerate();
        let of_row =
            |(place, row)| self.of_row(row, schema, voters.map(|voters: &[Vec<u32>]| Vec::as_slice(&voters[place])));
        let mut rows = Vec::from_iter(rows.map(of_row));
        Box::new(move |attribute, changes, out| {
            for (&(row, cell), out) in changes.iter().zip(out.chunks_exact_mut(schema.outputs())) {
                rows[row](attribute, cell, out);
            }
        })
    }

    /// The members of a committee that did not learn from this training row, if there are any.
    fn out_of_bag(&self, _row: u32) -> Option<Vec<u32>> {
        None
    }
}
