//! The cells of a table, in one of three layouts. A cell is a number, the index of a nominal value, or NaN where missing.

mod sparse;
mod spilled;

use std::sync::Arc;

use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

pub use sparse::{Sparse, SparseColumn};
pub use spilled::{Spill, Spilled};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Cells {
    /// Rows by attributes.
    Dense(Array2<f64>),
    Sparse(Sparse),
    /// These never travel to workers.
    #[serde(skip)]
    Spilled(Spilled),
}

impl Cells {
    /// Rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        match self {
            Self::Dense(cells) => cells.dim(),
            Self::Sparse(cells) => (cells.rows, cells.columns.len()),
            Self::Spilled(cells) => cells.shape(),
        }
    }

    /// # Panics
    ///
    /// If they have another layout.
    #[inline]
    pub fn dense(&self) -> &Array2<f64> {
        let Self::Dense(cells) = self else { panic!("the cells were not made dense") };
        cells
    }

    /// Like [`Self::dense`], to change the cells.
    pub fn dense_mut(&mut self) -> &mut Array2<f64> {
        let Self::Dense(cells) = self else { panic!("the cells were not made dense") };
        cells
    }

    #[must_use]
    pub fn into_dense(self) -> Self {
        if let Self::Dense(_) = self {
            return self;
        }
        let mut all = Vec::with_capacity(self.shape().0 * self.shape().1);
        self.each_row(|_, row| all.extend_from_slice(row));
        Self::Dense(Array2::from_shape_vec(self.shape(), all).expect("whole rows were copied"))
    }

    /// A column's cells, a stretch of rows at a time.
    pub(crate) fn column_in_stretches(&self, column: usize) -> Box<dyn Iterator<Item = Vec<f64>> + '_> {
        match self {
            Self::Dense(cells) => {
                Box::new(cells.axis_chunks_iter(Axis(0), 4096).map(move |rows| rows.column(column).to_vec()))
            }
            Self::Sparse(cells) => Box::new([cells.columns[column].to_dense(cells.rows)].into_iter()),
            Self::Spilled(cells) => Box::new((0..cells.blocks()).map(move |block| cells.read(block, column))),
        }
    }

    pub fn column(&self, column: usize) -> Vec<f64> {
        let mut cells = Vec::with_capacity(self.shape().0);
        self.column_in_stretches(column).for_each(|stretch| cells.extend(stretch));
        cells
    }

    /// A column without its usual cells, which in a numeric one are the zeros. With `rows`, which ascend, it has only
    /// those, numbered from 0.
    pub fn listed(&self, column: usize, rows: Option<&[u32]>) -> SparseColumn {
        let all = self.shape().0;
        match (self, rows.filter(|rows| rows.len() < all)) {
            (Self::Sparse(cells), None) => cells.columns[column].clone(),
            (_, Some(rows)) => self.listed(column, None).select(rows, all),
            (_, None) => {
                let mut listed =
                    SparseColumn { usual: 0.0, rows: Vec::with_capacity(all), cells: Vec::with_capacity(all) };
                (0..).zip(self.column_in_stretches(column).flatten()).for_each(|(row, cell)| listed.push(row, cell));
                listed
            }
        }
    }

    /// Shows `visit` all rows in order, a block at a time.
    pub fn each_block(&self, mut visit: impl FnMut(ArrayView2<'_, f64>)) {
        let width = self.shape().1;
        let block_rows = Spill::block_rows(width);
        match self {
            Self::Dense(cells) => cells.axis_chunks_iter(Axis(0), block_rows).for_each(visit),
            Self::Sparse(cells) => cells.each_block(block_rows, visit),
            Self::Spilled(cells) => (0..cells.blocks()).for_each(|block| {
                let columns = Vec::from_iter((0..width).map(|column| cells.read(block, column)));
                visit(Array2::from_shape_fn((columns[0].len(), width), |(row, column)| columns[column][row]).view());
            }),
        }
    }

    /// Shows `visit` each row's number and its cells, in order.
    pub fn each_row(&self, mut visit: impl FnMut(usize, &[f64])) {
        let mut row = 0;
        self.each_block(|block| {
            for cells in block.rows() {
                visit(row, cells.to_slice().expect("cells are stored row by row"));
                row += 1;
            }
        });
    }

    /// Like [`Self::each_row`], but no row is shown after `visit` has failed.
    pub fn try_each_row<E>(&self, mut visit: impl FnMut(usize, &[f64]) -> Result<(), E>) -> Result<(), E> {
        let mut result = Ok(());
        self.each_row(|row, cells| {
            if result.is_ok() {
                result = visit(row, cells)
            }
        });
        result
    }

    /// Some rows, in ascending order.
    #[must_use]
    pub fn select(&self, rows: &[u32]) -> Self {
        match self {
            Self::Dense(cells) => {
                let (all, width) = (cells.as_slice().expect("cells are stored row by row"), cells.ncols());
                let mut own = Vec::with_capacity(rows.len() * width);
                rows.iter().for_each(|&row| own.extend_from_slice(&all[row as usize * width..][..width]));
                Self::Dense(Array2::from_shape_vec((rows.len(), width), own).expect("whole rows were copied"))
            }
            Self::Sparse(cells) => Self::Sparse(cells.select(rows)),
            Self::Spilled(cells) => Self::Spilled(cells.select(rows)),
        }
    }

    /// Shows `visit` each index that occurs in these nominal columns, with its column's place in the list.
    pub(crate) fn each_value(&self, columns: &[usize], mut visit: impl FnMut(usize, usize)) {
        let mut visit = |place, cell: f64| {
            if !cell.is_nan() {
                visit(place, cell as u32 as usize)
            }
        };
        let (places, rows) = (|| columns.iter().copied().enumerate(), self.shape().0);
        if let Self::Dense(_) = self {
            return self.each_row(|_, row| places().for_each(|(place, at)| visit(place, row[at])));
        }
        places().for_each(|(place, at)| self.listed(at, None).values(rows).for_each(|cell| visit(place, cell)));
    }

    /// Gives the values of some nominal columns new indexes.
    pub(crate) fn renumber(&mut self, columns: Vec<(usize, Vec<u32>)>) {
        let renumber = |cell: &mut f64, numbers: &[u32]| {
            if !cell.is_nan() {
                *cell = numbers[*cell as u32 as usize].into()
            }
        };
        match self {
            Self::Dense(cells) => {
                for mut row in cells.rows_mut() {
                    columns.iter().for_each(|(at, numbers)| renumber(&mut row[*at], numbers));
                }
            }
            Self::Sparse(Sparse { rows, columns: all }) => {
                let is_changed = |(_, numbers): &(usize, Vec<u32>)| (0..).zip(numbers).any(|(old, &new)| old != new);
                for (at, numbers) in columns.into_iter().filter(is_changed) {
                    let SparseColumn { usual, cells, .. } = &mut Arc::make_mut(all)[at];
                    cells.iter_mut().for_each(|cell| renumber(cell, &numbers));
                    if cells.len() < *rows {
                        renumber(usual, &numbers)
                    }
                }
            }
            Self::Spilled(cells) => columns.into_iter().for_each(|(at, numbers)| cells.renumber(at, numbers)),
        }
    }
}
