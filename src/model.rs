//! A trained model.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;

use eciton_export::describe;
use eciton_formats::{Rows, Table, read_hits};
use eciton_runs::{ModelFile, Registry};
use ndarray::Array2;

use crate::dataset::{Dataset, Reader};
use crate::error::Error;
use crate::kinds::BUILT_IN;

/// A trained model. It displays as `eciton show` prints it.
#[derive(Clone, Debug)]
pub struct Model(ModelFile);

// Nothing in it is ever changed, so a panic leaves nothing half done.
impl UnwindSafe for Model {}
impl RefUnwindSafe for Model {}

impl Model {
    /// Reads the text of a model file, for one of Eciton's own kinds.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        Self::from_bytes(json.as_bytes())
    }

    /// Likewise for the bytes of a model file, whether JSON or compact.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::of(&BUILT_IN, bytes)
    }

    pub(crate) fn of(registry: &Registry, bytes: &[u8]) -> Result<Self, Error> {
        ModelFile::from_bytes(bytes, registry).map(Self).map_err(Error::new)
    }

    /// The text of a model file.
    pub fn to_json(&self) -> String {
        self.0.to_json().expect("it was read from a file")
    }

    /// The bytes of a compact model file, whose name should end in `.eciton`.
    pub fn to_compact(&self) -> Vec<u8> {
        self.0.to_compact().expect("it was read from a file")
    }

    /// The names of its classes, in the order of its probabilities. For a number, only the name of the target.
    pub fn classes(&self) -> &[String] {
        self.0.classes()
    }

    /// The positive class, and the probability from which it is predicted, if the model was trained with a `threshold`.
    pub fn threshold(&self) -> Option<(&str, f64)> {
        self.0.threshold().map(|threshold| (&*self.classes()[threshold.positive], threshold.least))
    }

    /// For each row of a file, a probability for each of [`Self::classes`], or the one number. Columns are
    /// matched by name.
    pub fn predict(&self, path: impl AsRef<Path>) -> Result<Vec<Vec<f64>>, Error> {
        self.predict_with(&Reader::default(), path)
    }

    /// Likewise, with a reader's joined tables, its hits and its other options.
    pub fn predict_with(&self, Reader(options): &Reader, path: impl AsRef<Path>) -> Result<Vec<Vec<f64>>, Error> {
        let hits = options.hits.as_ref().map(|input| read_hits(input, options)).transpose().map_err(Error::new)?;
        self.0.check_hits(hits.as_ref()).map_err(Error::new)?;
        let mut rows = Rows::open(&self.0, &path.into(), options, &[]).map_err(Error::new)?;
        let (mut row, mut cells, mut names) = (Vec::new(), Vec::new(), Vec::new());
        while rows.read(&mut row).map_err(Error::new)? {
            cells.append(&mut row);
            names.extend(rows.name());
        }
        let mut all = Vec::from_iter(self.outputs(&cells).chunks(self.classes().len()).map(<[f64]>::to_vec));
        for (name, own) in names.iter().zip(&mut all) {
            self.0.vote(hits.iter().flat_map(|hits| hits.of(name)), own);
        }
        Ok(all)
    }

    /// Likewise for a table, as rows by classes.
    pub fn predict_table(&self, table: &Table) -> Result<Array2<f64>, Error> {
        self.0.check_hits(None).map_err(Error::new)?;
        let cells = eciton_formats::table_for(&self.0, table).map_err(Error::new)?;
        let outputs = self.outputs(cells.as_slice().expect("cells are stored row by row"));
        Array2::from_shape_vec((cells.nrows(), self.classes().len()), outputs).map_err(Error::new)
    }

    /// For each row of a table, the lower and the upper bound of its number. A share `level` of the true numbers lie
    /// between those, from 0.5 to 0.99. Only some kinds have intervals, and a refusal names them.
    pub fn predict_interval(&self, table: &Table, level: f64) -> Result<Array2<f64>, Error> {
        let interval = self.0.interval(level, &BUILT_IN).map_err(Error::new)?;
        let cells = eciton_formats::table_for(&self.0, table).map_err(Error::new)?;
        let (rows, cells) = (cells.nrows(), cells.as_slice().expect("cells are stored row by row"));
        Array2::from_shape_vec((rows, 2), interval.around_each(cells, &self.outputs(cells))).map_err(Error::new)
    }

    fn outputs(&self, cells: &[f64]) -> Vec<f64> {
        let batches = cells.chunks(self.0.batch_rows() * self.0.schema.attributes.len());
        batches.flat_map(|batch| self.0.predict(batch)).collect()
    }

    /// Scores by name, such as `accuracy` or `auprc`. A dataset's file is read again, in the model's terms.
    pub fn evaluate(&self, dataset: &Dataset) -> Result<BTreeMap<String, f64>, Error> {
        let evaluation = eciton_runs::evaluate(&self.0, &dataset.for_model(&self.0)?, false).map_err(Error::new)?;
        Ok(evaluation.metrics.into_iter().map(|(metric, value)| (metric.to_string(), value)).collect())
    }
}

impl Display for Model {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&describe(&self.0).unwrap_or_else(|cause| format!("{cause}\n")))
    }
}
