//! Columns in which most rows have the same cell, so that only the others are listed.

use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SparseColumn {
    /// The cell of each row that is not listed. In a numeric column it is 0.
    pub usual: f64,
    /// Ascending, each with its cell.
    pub rows: Vec<u32>,
    pub cells: Vec<f64>,
}

/// From the cell of each row. The usual one is 0.
impl FromIterator<f64> for SparseColumn {
    fn from_iter<T: IntoIterator<Item = f64>>(cells: T) -> Self {
        let mut column = Self::default();
        cells.into_iter().enumerate().for_each(|(row, cell)| column.push(row, cell));
        column
    }
}

impl SparseColumn {
    /// Rows come in ascending order.
    #[inline]
    pub fn push(&mut self, row: usize, cell: f64) {
        if cell != self.usual {
            self.rows.push(row as u32);
            self.cells.push(cell);
        }
    }

    /// Some of `all` rows, which ascend, numbered from 0.
    #[must_use]
    pub fn select(&self, rows: &[u32], all: usize) -> Self {
        if rows.len() == all {
            return self.clone();
        }
        let (mut own, mut next) = (Self { usual: self.usual, ..Self::default() }, 0);
        for (&row, &cell) in self.rows.iter().zip(&self.cells) {
            if rows.get(next).is_some_and(|&wanted| wanted < row) {
                next += rows[next..].partition_point(|&wanted| wanted < row);
            }
            if rows.get(next) == Some(&row) {
                own.push(next, cell);
            }
        }
        own
    }

    pub fn to_dense(&self, rows: usize) -> Vec<f64> {
        let mut cells = vec![self.usual; rows];
        self.rows.iter().zip(&self.cells).for_each(|(&row, &cell)| cells[row as usize] = cell);
        cells
    }

    /// The listed cells, and the usual one if some row has it.
    pub fn values(&self, rows: usize) -> impl Iterator<Item = f64> {
        self.cells.iter().copied().chain((self.cells.len() < rows).then_some(self.usual))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sparse {
    pub rows: usize,
    /// A run that trains on all rows shares them with its dataset.
    pub columns: Arc<[SparseColumn]>,
}

impl Sparse {
    pub(super) fn each_block(&self, block_rows: usize, mut visit: impl FnMut(ArrayView2<'_, f64>)) {
        let usual = Array1::from_iter(self.columns.iter().map(|column| column.usual));
        let (mut block, mut next) = (Array2::zeros((block_rows.min(self.rows), usual.len())), vec![0; usual.len()]);
        for first in (0..self.rows).step_by(block_rows) {
            let end = self.rows.min(first + block_rows);
            block.assign(&usual);
            for (at, (column, next)) in self.columns.iter().zip(&mut next).enumerate() {
                while let Some(&row) = column.rows.get(*next).filter(|&&row| (row as usize) < end) {
                    block[[row as usize - first, at]] = column.cells[*next];
                    *next += 1;
                }
            }
            visit(block.slice_axis(Axis(0), (..end - first).into()));
        }
    }

    pub(super) fn select(&self, rows: &[u32]) -> Self {
        if rows.len() == self.rows {
            return self.clone();
        }
        let mut places = vec![None; self.rows];
        rows.iter().zip(0u32..).for_each(|(&row, place)| places[row as usize] = Some(place));
        let select = |SparseColumn { usual, rows, cells }: &SparseColumn| {
            let kept = || rows.iter().zip(cells).filter_map(|(&row, &cell)| Some((places[row as usize]?, cell)));
            // Lists that grew as they were filled would take up to twice the room.
            let count = kept().count();
            let mut lists = (Vec::with_capacity(count), Vec::with_capacity(count));
            lists.extend(kept());
            SparseColumn { usual: *usual, rows: lists.0, cells: lists.1 }
        };
        Self { rows: rows.len(), columns: self.columns.iter().map(select).collect() }
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.columns.iter().all(|SparseColumn { rows, cells, .. }| {
            rows.len() == cells.len()
                && rows.is_sorted_by(|a, b| a < b)
                && rows.last().is_none_or(|&last| (last as usize) < self.rows)
        })
    }
}
