//! Rows and their truth, as `_table.py` and `_truth.py` hand them over.

use std::path::PathBuf;
use std::sync::Arc;

use eciton_data::{DataError, Labels, identifier};
use eciton_formats::{BlockReader, Given, GivenHierarchy, Loaded};
use eciton_runs::ModelFile;
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::background::interruptible;
use crate::model::Model;
use crate::{refusal, room_for};

/// A learner makes about so many more copies of the cells.
const WORKING_COPIES: usize = 3;

#[derive(FromPyObject)]
struct Column {
    name: String,
    words: Option<Vec<String>>,
    is_declared: bool,
    is_single: bool,
}

#[derive(FromPyObject)]
pub struct Table<'py> {
    columns: Vec<Column>,
    pub rows: usize,
    /// Called with no arguments, it gives the cells as blocks of rows.
    blocks: Bound<'py, PyAny>,
}

impl Table<'_> {
    fn take_columns(&mut self) -> Vec<(String, Given)> {
        let given = |Column { name, words, is_declared, is_single }| match words {
            Some(words) if is_declared => (name, Given::Categories(words)),
            Some(words) => (name, Given::Text(words)),
            None if is_single => (name, Given::Singles),
            None => (name, Given::Numbers),
        };
        std::mem::take(&mut self.columns).into_iter().map(given).collect()
    }

    /// What reads its columns as a model does.
    pub fn reader_for(&mut self, model: &ModelFile) -> PyResult<BlockReader> {
        let reader = BlockReader::for_model(&model.schema, &self.take_columns(), |at| &model.needs()[at].cuts);
        Ok(reader.map_err(refusal)?.counting(model.surprises()))
    }

    /// Adds each block to `cells`, and then calls `each`.
    pub fn read(
        &self,
        reader: &mut BlockReader,
        cells: &mut Vec<f64>,
        mut each: impl FnMut(&mut Vec<f64>) -> PyResult<()>,
    ) -> PyResult<()> {
        self.blocks.call0()?.try_iter()?.try_for_each(|block| {
            reader.read(block?.extract::<PyReadonlyArray2<'_, f64>>()?.as_array(), cells).map_err(refusal)?;
            each(cells)
        })
    }
}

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
}

#[pyclass(frozen, module = "eciton._core")]
pub struct Dataset {
    pub data: Arc<eciton_data::Dataset>,
    #[pyo3(get)]
    notices: Vec<String>,
}

#[pymethods]
impl Dataset {
    /// With a model, the columns are read as that reads them.
    #[new]
    fn new(
        py: Python<'_>,
        mut table: Table<'_>,
        truth: Truth<'_>,
        origin: Origin,
        model: Option<&Model>,
        positive: Option<String>,
    ) -> PyResult<Self> {
        let size = table.rows.saturating_mul(table.columns.len());
        let mut reader = match model {
            Some(Model(model)) => table.reader_for(model)?,
            None => BlockReader::new(&table.take_columns(), table.rows).map_err(refusal)?,
        };
        let mut cells = room_for(size)?;
        std::hint::black_box(room_for(WORKING_COPIES * cells.capacity())?);
        table.read(&mut reader, &mut cells, |_| Ok(()))?;

        let truth = truth.reading()?;
        interruptible(py, move |_| {
            let Loaded { mut dataset, notices } =
                truth().and_then(|truth| reader.finish(cells, truth)).map_err(refusal)?;
            Origin { missing: dataset.schema.missing, valid_from: dataset.partition.valid_from } = origin;
            positive.map_or(Ok(()), |class| dataset.schema.set_positive(&class)).map_err(refusal)?;
            Ok(Self { data: dataset.into(), notices })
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
pub fn check_shape(rows: usize, columns: usize) -> PyResult<()> {
    eciton_formats::check_shape(rows, columns).map_err(refusal)
}
