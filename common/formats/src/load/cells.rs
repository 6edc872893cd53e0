//! Gathers the cells of rows as they are read: dense, sparse, or spilled to a temporary file.

use eciton_data::{Cells, DataError, Sparse, SparseColumn, Spill, Spilled, limits};
use ndarray::Array2;

use crate::table::Record;

#[derive(Default)]
pub(super) struct Gathered {
    rows: usize,
    /// The cells that take memory.
    held: usize,
    /// Those that have not been spilled, row by row.
    dense: Vec<f64>,
    /// If the first row was sparse, all cells go here.
    sparse: Option<Vec<SparseColumn>>,
    /// Whether dense cells go to a temporary file once they are many.
    pub may_spill: bool,
    spill: Option<Spill>,
}

impl Gathered {
    /// Counts a row that is about to be added, and refuses one that is past the limits.
    pub fn make_room(&mut self, width: usize, record: &Record) -> Result<(), String> {
        let listed = record.listed.as_ref().filter(|_| self.rows == 0 || self.sparse.is_some());
        self.held += listed.map_or(width, Vec::len);
        limits::check(self.held, limits::CELLS, "cells")?;
        limits::check((self.rows + 1) * width, limits::SPARSE_CELLS, "cells with its zeros")
    }

    /// Adds a row of zeros, and returns the function that sets one of its cells.
    pub fn add_row(&mut self, width: usize, record: &Record) -> Result<impl FnMut(usize, f64), DataError> {
        if self.rows == 0 && record.listed.is_some() {
            self.sparse = Some(vec![SparseColumn::default(); width]);
        }
        if self.may_spill && width > 0 && self.dense.len() == width * Spill::block_rows(width) {
            self.spill(width)?;
        }
        let (row, start) = (self.rows, self.dense.len());
        self.rows += 1;
        if self.sparse.is_none() {
            let no_room = |_| DataError::at(record.line, "the data has more cells than fit in memory");
            self.dense.try_reserve(width).map_err(no_room)?;
            self.dense.resize(start + width, 0.0);
        }
        let (sparse, dense) = (&mut self.sparse, &mut self.dense[start..]);
        Ok(move |column: usize, cell| match sparse {
            Some(columns) => columns[column].push(row, cell),
            None => dense[column] = cell,
        })
    }

    fn spill(&mut self, width: usize) -> Result<(), DataError> {
        let spilled = self.spill.take().map_or_else(|| Spill::new(width), Ok);
        let spilled = spilled.and_then(|spill| self.spill.insert(spill).append(&self.dense));
        self.dense.clear();
        spilled.map_err(|error| DataError::new(format!("its rows cannot be written to the folder of TMPDIR: {error}")))
    }

    pub fn finish(mut self, width: usize) -> Result<Cells, DataError> {
        if self.spill.is_some() {
            self.spill(width)?;
        }
        self.dense.shrink_to_fit();
        Ok(match (self.sparse, self.spill) {
            (Some(columns), _) => Cells::Sparse(Sparse { rows: self.rows, columns: columns.into() }),
            (_, Some(spill)) => Cells::Spilled(Spilled::new(spill)),
            _ => Cells::Dense(Array2::from_shape_vec((self.rows, width), self.dense).expect("whole rows were read")),
        })
    }
}
