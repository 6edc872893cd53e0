//! The rows of X, as `_table.py` hands them over.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use eciton_data::{Cells, Hits, Sparse, SparseColumn, Unit};
use eciton_formats::{BlockReader, Columnar, ColumnarWriter, Given, Input, Options, read_hits};
use eciton_runs::ModelFile;
use ndarray::Array2;
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::errors::{refusal, room_for};

#[derive(FromPyObject)]
struct Column {
    name: String,
    words: Option<Vec<String>>,
    is_declared: bool,
    is_single: bool,
    /// `date`, `time`, or a sign.
    unit: Option<String>,
}

#[derive(FromPyObject)]
pub struct Table<'py> {
    columns: Vec<Column>,
    pub rows: usize,
    is_sparse: bool,
    pub weights: Option<Vec<f64>>,
    pub groups: Option<Vec<u32>>,
    /// What its rows are known by, and the file of their hits.
    pub names: Option<Vec<String>>,
    hits: Option<PathBuf>,
    /// Called with no arguments, it gives the cells as blocks of rows.
    blocks: Bound<'py, PyAny>,
}

impl Table<'_> {
    fn given(&self) -> Vec<(String, Given)> {
        let given = |column: &Column| match (column.words.clone(), column.unit.clone()) {
            (Some(words), _) if column.is_declared => Given::Categories(words),
            (Some(words), _) => Given::Text(words),
            (_, Some(name)) => Given::In(unit(name)),
            _ if column.is_single => Given::Singles,
            _ => Given::Numbers,
        };
        self.columns.iter().map(|column| (column.name.clone(), given(column))).collect()
    }

    pub fn read_hits(&self) -> PyResult<Option<Arc<Hits>>> {
        let read = |path| read_hits(&Input::from(path), &Options::default()).map(Arc::new).map_err(refusal);
        self.hits.as_ref().map(read).transpose()
    }

    /// What reads its columns as a model does, or else as they are.
    pub fn reader(&self, model: Option<&ModelFile>) -> PyResult<BlockReader> {
        let Some(model) = model else { return BlockReader::new(&self.given(), self.rows).map_err(refusal) };
        Ok(BlockReader::for_model(model, &self.given()).map_err(refusal)?.counting(model.surprises()))
    }

    /// Of a sparse table, only one block at a time is ever dense.
    pub fn cells(&self, reader: &mut BlockReader) -> PyResult<Cells> {
        let width = self.columns.len();
        if !self.is_sparse {
            let mut cells = room_for(self.rows.saturating_mul(width))?;
            self.read(reader, &mut cells, |_| Ok(()))?;
            return Array2::from_shape_vec((self.rows, width), cells).map(Cells::Dense).map_err(refusal);
        }
        let (mut rows, mut columns) = (0, vec![SparseColumn::default(); width]);
        self.read(reader, &mut Vec::new(), |block| {
            for row in std::mem::take(block).chunks(width) {
                columns.iter_mut().zip(row).for_each(|(column, &cell)| column.push(rows, cell));
                rows += 1;
            }
            Ok(())
        })?;
        Ok(Cells::Sparse(Sparse { rows, columns: columns.into() }))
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

/// The unit that has this [name](Unit::name).
pub fn unit(name: String) -> Unit {
    [Unit::DATE, Unit::TIME].into_iter().find(|own| own.name() == name).unwrap_or(Unit::Sign(name))
}

/// Saves a table for the command to read.
#[pyfunction]
pub fn write_parquet(table: Table<'_>, path: PathBuf) -> PyResult<()> {
    let (names, columns): (Vec<_>, Vec<_>) = table.given().into_iter().unzip();
    let mut writer = ColumnarWriter::new(File::create(path)?, Columnar::Parquet, names);
    for block in table.blocks.call0()?.try_iter()? {
        for row in block?.extract::<PyReadonlyArray2<'_, f64>>()?.as_array().rows() {
            writer.row(columns.iter().zip(row).map(|(column, &cell)| column.cell(cell)))?;
        }
    }
    Ok(writer.finish()?)
}
