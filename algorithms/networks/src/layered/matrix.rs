//! Matrices of single precision, laid out for vectors.

use aligned_vec::{AVec, avec};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The numbers in a cache line, and in the widest vector.
const LINE: usize = 16;

/// Each row starts a cache line, and is padded to whole lines.
#[derive(Clone, Debug)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    stride: usize,
    numbers: AVec<f32>,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        // With an even number of lines, a column would crowd into a few sets of the cache.
        let stride = (columns.div_ceil(LINE) | 1) * LINE;
        Self { rows, columns, stride, numbers: avec![0.0; rows * stride] }
    }

    /// `number` is called row by row.
    pub fn from_fn(rows: usize, columns: usize, mut number: impl FnMut(usize, usize) -> f32) -> Self {
        let mut matrix = Self::zeros(rows, columns);
        for row in 0..rows {
            matrix.row_mut(row).iter_mut().enumerate().for_each(|(column, own)| *own = number(row, column));
        }
        matrix
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The distance from the start of one row to that of the next.
    pub(super) fn stride(&self) -> usize {
        self.stride
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.numbers[row * self.stride..][..self.columns]
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.numbers[row * self.stride..][..self.columns]
    }

    /// All numbers, row by row.
    pub(super) fn numbers(&self) -> impl Iterator<Item = f32> {
        (0..self.rows).flat_map(|row| self.row(row)).copied()
    }

    /// All rows, with their padding.
    pub(super) fn padded(&self) -> &[f32] {
        &self.numbers
    }

    /// The first `rows` rows, with their padding.
    pub(super) fn padded_mut(&mut self, rows: usize) -> &mut [f32] {
        &mut self.numbers[..rows * self.stride]
    }

    /// Moves each number this part of the way to the other's.
    pub(super) fn move_toward(&mut self, other: &Self, part: f32) {
        if part > 0.0 {
            self.numbers.iter_mut().zip(other.padded()).for_each(|(own, other)| *own += part * (other - *own));
        }
    }

    pub(super) fn transposed(&self) -> Self {
        let mut transposed = Self::zeros(self.columns, self.rows);
        transposed.set_to_transpose(self);
        transposed
    }

    pub(super) fn set_to_transpose(&mut self, other: &Self) {
        for (lines, first) in other.numbers.chunks(LINE * other.stride).zip((0..).step_by(LINE)) {
            for row in 0..self.rows {
                let line = &mut self.numbers[row * self.stride + first..][..LINE];
                line.iter_mut().zip(lines.chunks_exact(other.stride)).for_each(|(own, from)| *own = from[row]);
            }
        }
    }
}

/// A matrix in a file. As decimals, its numbers would take twice the room.
#[derive(Serialize, Deserialize)]
struct Stored {
    rows: usize,
    columns: usize,
    /// Row by row, each in four bytes with the lowest first.
    base64: String,
}

impl Serialize for Matrix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let base64 = BASE64_STANDARD.encode(Vec::from_iter(self.numbers().flat_map(f32::to_le_bytes)));
        Stored { rows: self.rows, columns: self.columns, base64 }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Matrix {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { rows, columns, base64 } = Stored::deserialize(deserializer)?;
        let bytes = BASE64_STANDARD.decode(base64).map_err(D::Error::custom)?;
        let (numbers, rest) = bytes.as_chunks();
        if numbers.is_empty() || !rest.is_empty() || rows.checked_mul(columns) != Some(numbers.len()) {
            return Err(D::Error::custom("weights that do not fit their shape"));
        }
        Ok(Self::from_fn(rows, columns, |row, column| f32::from_le_bytes(numbers[row * columns + column])))
    }
}
