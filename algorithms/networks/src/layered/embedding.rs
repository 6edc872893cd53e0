//! Embeddings: a few learnt inputs for each cell of a column.
//!
//! Each embedded column has a block of rows in a network's table, and each cell has a place in that block. A value of a
//! nominal column has a row of its own. A number lies between the rows of two knots, and gets a mix of them, which is
//! the piecewise-linear embedding of Gorishniy and others (2022). The first row is for a missing cell.

use std::ops::Range;

use eciton_data::{Attribute, Bulk};
use serde::{Deserialize, Serialize};

use super::matrix::Matrix;
use crate::encoding::{Ramp, factor};

/// The most inputs of one embedding. A table has so many columns.
pub const WIDTH: usize = 8;
pub type Vector = [f32; WIDTH];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Embedding {
    pub attribute: usize,
    /// The inputs that it gives.
    pub width: usize,
    pub places: Places,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Places {
    /// In ascending order. A number beyond them counts as the nearest.
    Knots(Vec<f64>),
    /// The row of each value. One that only one training row has counts as missing.
    Values(Vec<u32>),
}

/// Rises from -1 at one knot to 1 at the next, for numbers that are first multiplied by the factor.
pub fn ramp(low: f64, high: f64) -> (f64, Ramp) {
    let factor = factor(low.abs().max(high.abs()));
    let (low, high) = (low * factor, high * factor);
    (factor, Ramp { offset: low.midpoint(high), scale: 2.0 / (high - low), bound: 1.0 })
}

impl Embedding {
    /// The knots are quantiles. The ends of the bulk are knots too, so that a far outlier flattens no other number.
    pub fn of_numbers(attribute: usize, mut cells: Vec<f64>, ramps: usize, width: usize) -> Self {
        cells.retain(|cell| !cell.is_nan());
        cells.sort_unstable_by(f64::total_cmp);
        let mut knots = Vec::new();
        if let Some(bulk) = Bulk::of(cells.iter().copied()) {
            // A number that fills much of its column would take most knots.
            let most = cells.len().div_ceil(ramps);
            cells =
                cells.chunk_by(|one, next| one == next).flat_map(|equal| equal.iter().copied().take(most)).collect();
            knots.extend((0..=ramps).map(|knot| cells[knot * (cells.len() - 1) / ramps]).chain([bulk.low, bulk.high]));
        }
        knots.sort_unstable_by(f64::total_cmp);
        // Between two knots that are all but equal, rounding would keep a ramp from reaching its ends.
        knots.dedup_by(|&mut high, &mut low| {
            let (factor, Ramp { offset, scale, .. }) = ramp(low, high);
            ![high * factor - offset, offset - low * factor].iter().all(|half| (half * scale - 1.0).abs() < 1e-6)
        });
        Self { attribute, width: width.min(knots.len().saturating_sub(1)), places: Places::Knots(knots) }
    }

    pub fn of_values(attribute: usize, cells: &[f64], values: usize) -> Self {
        let (mut rows, mut last) = (vec![0u32; values], 0);
        cells.iter().filter(|cell| !cell.is_nan()).for_each(|&cell| rows[cell as usize] += 1);
        for own in &mut rows {
            last += u32::from(*own > 1);
            *own = if *own > 1 { last } else { 0 };
        }
        Self { attribute, width: WIDTH.min(last as usize), places: Places::Values(rows) }
    }

    /// The rows of its block.
    pub fn rows(&self) -> usize {
        1 + match &self.places {
            Places::Knots(knots) => knots.len(),
            Places::Values(rows) => rows.iter().max().map_or(0, |&last| last as usize),
        }
    }

    /// A row of the block, plus the part of the way to the next.
    pub fn place(&self, cell: f64) -> f32 {
        match &self.places {
            _ if cell.is_nan() => 0.0,
            Places::Values(rows) => rows[cell as usize] as f32,
            Places::Knots(knots) => match knots.partition_point(|&knot| knot <= cell) {
                0 => 1.0,
                passed if passed == knots.len() => passed as f32,
                passed => {
                    let (low, high) = (knots[passed - 1] / 2.0, knots[passed] / 2.0);
                    (passed as f64 + (cell / 2.0 - low) / (high - low)) as f32
                }
            },
        }
    }

    pub fn fits(&self, attributes: &[Attribute]) -> bool {
        let suits = |attribute: &Attribute| match (&self.places, &attribute.values) {
            (Places::Knots(knots), None) => knots.len() > 1 && knots.is_sorted_by(|low, high| low < high),
            (Places::Values(rows), Some(values)) => rows.len() == values.len(),
            _ => false,
        };
        self.width <= WIDTH && attributes.get(self.attribute).is_some_and(suits)
    }
}

/// Where an embedding lies in a network.
#[derive(Clone, Debug)]
pub struct Block {
    /// In the table.
    pub rows: Range<usize>,
    /// Among the network's inputs.
    pub inputs: Range<usize>,
    /// Of its place in an encoded row.
    pub column: usize,
}

/// A place as a row of its block, and the part of the way to the next.
#[inline(always)]
pub fn parted(place: f32) -> (usize, f32) {
    (place as u32 as usize, place - place as u32 as f32)
}

#[inline(always)]
fn vector(table: &Matrix, row: usize) -> Vector {
    *table.row(row).first_chunk().expect("a table is as wide as a vector")
}

impl Block {
    /// A table ends with a spare row, so the last block has a next row too.
    #[inline(always)]
    pub fn at(&self, table: &Matrix, place: f32) -> Vector {
        let (row, part) = parted(place);
        let (low, high) = (vector(table, self.rows.start + row), vector(table, self.rows.start + row + 1));
        std::array::from_fn(|lane| low[lane] + part * (high[lane] - low[lane]))
    }
}
