//! Cells that lie in a temporary file, for data that is to be sharded and need not fit in memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

/// A block of whole rows has about so many cells.
const BLOCK_CELLS: usize = 1 << 17;

/// A file of blocks, whose cells lie column by column. It has no name, and is gone when the process ends.
#[derive(Debug)]
pub struct Spill {
    file: Mutex<File>,
    width: usize,
    rows: usize,
}

impl Spill {
    /// The number of rows in a full block.
    pub fn block_rows(width: usize) -> usize {
        BLOCK_CELLS.div_ceil(width.max(1))
    }

    pub fn new(width: usize) -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile()?.into(), width, rows: 0 })
    }

    /// Adds a block, given row by row. Only the last may be short.
    pub fn append(&mut self, cells: &[f64]) -> io::Result<()> {
        let by_column = (0..self.width).flat_map(|column| cells.iter().skip(column).step_by(self.width));
        let bytes = Vec::from_iter(by_column.map(|cell| cell.to_ne_bytes()));
        self.rows += cells.len() / self.width;
        self.file.get_mut().unwrap_or_else(PoisonError::into_inner).write_all(bytes.as_flattened())
    }
}

/// Some of a file's rows.
#[derive(Clone, Debug)]
pub struct Spilled {
    spill: Arc<Spill>,
    /// Ascending. `None` for all.
    rows: Option<Arc<[u32]>>,
    /// For each nominal column that has been renumbered, the number that each stored value now has.
    numbers: Vec<Option<Vec<u32>>>,
}

impl Spilled {
    pub fn new(spill: Spill) -> Self {
        Self { numbers: vec![None; spill.width], spill: spill.into(), rows: None }
    }

    /// `rows` are ascending.
    pub(crate) fn select(&self, rows: &[u32]) -> Self {
        let stored = rows.iter().map(|&row| self.rows.as_ref().map_or(row, |own| own[row as usize]));
        Self { rows: Some(stored.collect()), ..self.clone() }
    }

    pub(crate) fn renumber(&mut self, column: usize, numbers: Vec<u32>) {
        let again =
            |old: &Vec<u32>| old.iter().map(|&old| numbers.get(old as usize).copied().unwrap_or(u32::MAX)).collect();
        self.numbers[column] = Some(self.numbers[column].as_ref().map(again).unwrap_or(numbers));
    }

    pub(super) fn shape(&self) -> (usize, usize) {
        (self.rows.as_ref().map_or(self.spill.rows, |rows| rows.len()), self.spill.width)
    }

    pub(crate) fn blocks(&self) -> usize {
        self.spill.rows.div_ceil(Spill::block_rows(self.spill.width))
    }

    /// One column of those of its rows that are in a block.
    pub(crate) fn read(&self, block: usize, column: usize) -> Vec<f64> {
        let Spill { ref file, width, rows } = *self.spill;
        let first = block * Spill::block_rows(width);
        let mut stored = vec![[0; 8]; Spill::block_rows(width).min(rows - first)];
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        let start = SeekFrom::Start(8 * (first * width + column * stored.len()) as u64);
        let read = file.seek(start).and_then(|_| file.read_exact(stored.as_flattened_mut()));
        read.expect("the temporary file of the rows cannot be read");
        let cell = |place: usize| match (f64::from_ne_bytes(stored[place]), &self.numbers[column]) {
            (value, Some(numbers)) if !value.is_nan() => f64::from(numbers[value as usize]),
            (cell, _) => cell,
        };
        let Some(rows) = &self.rows else { return (0..stored.len()).map(cell).collect() };
        let [start, end] =
            [first, first + stored.len()].map(|bound| rows.partition_point(|&row| (row as usize) < bound));
        rows[start..end].iter().map(|&row| cell(row as usize - first)).collect()
    }
}
