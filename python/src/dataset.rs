//! A table with its truth, as `_truth.py` hands that over.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use eciton_data::{Attribute, DataError, Labels, identifier};
use eciton_formats::{GivenHierarchy, Loaded};
use eciton_report::page;
use eciton_runs::validation::{By, Validation};
use ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::background::interruptible;
use crate::errors::refusal;
use crate::model::Model;
use crate::table::{Table, unit};

#[derive(FromPyObject)]
enum Hierarchy {
    /// The JSON of a dataset's classes.
    Stored {
        stored: String,
    },
    File(PathBuf),
    Edges(Vec<(String, String)>),
}

impl Hierarchy {
    fn given(self) -> PyResult<GivenHierarchy> {
        Ok(match self {
            Self::Stored { stored } => GivenHierarchy::Classes(serde_json::from_str(&stored).map_err(refusal)?),
            Self::File(path) => GivenHierarchy::File(path.into()),
            Self::Edges(edges) => GivenHierarchy::Edges(edges),
        })
    }
}

#[derive(FromPyObject)]
struct Classes<'py> {
    name: String,
    words: Vec<String>,
    /// The places among `words` of all rows' labels, one row after another.
    places: PyReadonlyArray1<'py, u32>,
    /// Where each row starts among those, and where the last ends. `None` for one class a row.
    starts: Option<PyReadonlyArray1<'py, u32>>,
    hierarchy: Option<Hierarchy>,
}

#[derive(FromPyObject)]
enum Truth<'py> {
    Numbers { name: String, numbers: PyReadonlyArray1<'py, f64> },
    Classes(Classes<'py>),
}

type GivenBy = (String, Option<Vec<String>>, Vec<f64>);

/// The work of reading a truth, which needs no interpreter.
type Reading = Box<dyn FnOnce() -> Result<eciton_formats::GivenTarget, DataError> + Send>;

impl Truth<'_> {
    fn reading(self) -> PyResult<Reading> {
        let Classes { name, words, places, starts, hierarchy } = match self {
            Self::Classes(classes) => classes,
            Self::Numbers { name, numbers } => {
                let numbers = numbers.as_array().to_vec();
                return Ok(Box::new(move || eciton_formats::GivenTarget::numbers(&name, numbers)));
            }
        };
        let Some(starts) = starts else {
            let places = places.as_slice()?.to_vec();
            return Ok(Box::new(move || {
                eciton_formats::GivenTarget::classes(&name, places.iter().map(|&place| &words[place as usize]))
            }));
        };
        let (places, hierarchy) = (places.as_slice()?, hierarchy.map(Hierarchy::given).transpose()?);
        let rows =
            Labels::from_iter(starts.as_slice()?.windows(2).map(|row| &places[row[0] as usize..row[1] as usize]));
        Ok(Box::new(move || eciton_formats::GivenTarget::sets(&name, &words, &rows, hierarchy)))
    }
}

/// What a data file has told, beyond its rows.
#[derive(FromPyObject)]
struct Origin {
    missing: Option<Vec<String>>,
    valid_from: Option<u32>,
    /// The order of its dates, and the units of its numbers by the names of their columns.
    dates: Option<String>,
    units: BTreeMap<String, String>,
}

#[pyclass(frozen, module = "eciton._core")]
pub struct Dataset {
    pub data: Arc<eciton_data::Dataset>,
    #[pyo3(get)]
    pub notices: Vec<String>,
}

#[pymethods]
impl Dataset {
    /// With a model, the columns are read as that reads them.
    #[new]
    fn new(
        py: Python<'_>,
        table: Table<'_>,
        truth: Truth<'_>,
        origin: Origin,
        model: Option<&Model>,
        positive: Option<String>,
    ) -> PyResult<Self> {
        let mut reader = table.reader(model.map(|model| &*model.0))?;
        let hits = table.read_hits()?;
        let (cells, truth, Table { weights, groups, names, .. }) = (table.cells(&mut reader)?, truth.reading()?, table);
        interruptible(py, move |_| {
            let Loaded { mut dataset, notices, .. } =
                truth().and_then(|truth| reader.finish(cells, truth)).map_err(refusal)?;
            let schema = &mut dataset.schema;
            (schema.missing, dataset.partition.valid_from) = (origin.missing, origin.valid_from);
            schema.dates = schema.dates.or(origin.dates.and_then(|order| order.parse().ok()));
            let unit_of = |name: &String| origin.units.get(name).cloned().map(unit);
            let plain = schema.attributes.iter_mut().filter(|own| own.values.is_none() && own.unit.is_none());
            plain.for_each(|own| own.unit = unit_of(&own.name).filter(|unit| !unit.is_seconds()));
            schema.target_unit = unit_of(&schema.target_name).filter(|_| schema.classes.is_none());
            dataset.partition.groups = groups;
            names.into_iter().for_each(|names| dataset.name_rows(&names, hits.clone()));
            if let Some(weights) = weights {
                dataset = dataset.with_weights(weights).map_err(refusal)?;
            }
            positive.map_or(Ok(()), |class| dataset.schema.set_positive(&class)).map_err(refusal)?;
            Ok(Self { data: dataset.into(), notices })
        })
    }

    fn column<'py>(&self, py: Python<'py>, place: usize) -> Bound<'py, PyArray1<f64>> {
        self.data.cells.column(place).into_pyarray(py)
    }

    /// The metrics of `eciton evaluate`, and notices.
    fn evaluate(&self, py: Python<'_>, model: &Model) -> PyResult<(BTreeMap<String, f64>, Vec<String>)> {
        let (data, model) = (self.data.clone(), model.0.clone());
        interruptible(py, move |_| {
            let data = eciton_formats::dataset_for(&*model, &data).map_err(refusal)?;
            let metrics = eciton_runs::evaluate(&model, &data, false).map_err(refusal)?.metrics;
            let metrics = metrics.into_iter().map(|(metric, value)| (metric.to_string(), value));
            let notices = data.unseen_classes(&model.schema).into_iter().chain(model.leak_notice(&data));
            Ok((metrics.collect(), notices.collect()))
        })
    }

    /// Likewise, for outputs that have a column for each class of the model, and that something else has given.
    fn score(
        &self,
        model: &Model,
        outputs: PyReadonlyArray2<'_, f64>,
        is_crisp: bool,
    ) -> PyResult<BTreeMap<String, f64>> {
        let (data, given) = (eciton_formats::dataset_for(&*model.0, &self.data).map_err(refusal)?, outputs.as_array());
        let columns = eciton_runs::columns_of(model.0.classes(), data.schema.class_names());
        let output = |(row, class): (usize, usize)| columns[class].map_or(0.0, |column| given[[row, column]]);
        let outputs = Array2::from_shape_fn((data.rows(), columns.len()), output);
        let metrics = eciton_runs::evaluate_outputs(outputs, None, is_crisp, &data, false).metrics;
        Ok(metrics.into_iter().map(|(metric, value)| (metric.to_string(), value)).collect())
    }

    /// The tables of `evaluate --out` as JSON, and its page. Each column of `by` has a name, any values, and its cells.
    fn validate(&self, py: Python<'_>, model: &Model, by: Vec<GivenBy>, threads: usize) -> PyResult<(String, String)> {
        let (data, model) = (self.data.clone(), model.0.clone());
        let by = Vec::from_iter(
            by.into_iter().map(|(name, values, cells)| By { attribute: Attribute::new(name, values), cells }),
        );
        interruptible(py, move |_| {
            let data = eciton_formats::dataset_for(&*model, &data).map_err(refusal)?;
            let validation = Validation::new(&model, &data, &by, false, threads).map_err(refusal)?;
            Ok((serde_json::to_string(&validation).map_err(refusal)?, page::validation(&validation, &model, "a table")))
        })
    }
}

/// A class as a model spells it. `None` if it is empty.
#[pyfunction]
pub fn spelling(word: &str) -> Option<String> {
    eciton_formats::spelling(word)
}

#[pyfunction]
pub fn is_named_as_identifier(name: &str) -> bool {
    identifier::is_named(name, true)
}

#[pyfunction]
pub fn identifier_notice(name: &str, is_text: bool, cells: PyReadonlyArray1<'_, f64>) -> Option<String> {
    eciton_formats::identifier_notice(name, is_text, cells.as_array().iter().copied())
}

#[pyfunction]
pub fn check_shape(rows: usize, columns: usize, is_sparse: bool) -> PyResult<()> {
    let check = if is_sparse { eciton_formats::check_sparse_shape } else { eciton_formats::check_shape };
    check(rows, columns).map_err(refusal)
}
