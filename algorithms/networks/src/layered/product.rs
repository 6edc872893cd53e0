//! The matrix product, with the same bits at every vector width and on any number of threads.
//!
//! Each number of the product is one chain of fused multiply-adds, from the first term to the last. Lanes and threads
//! only ever share out different numbers.

use std::ops::Range;

use eciton_learn::SimdLevel;
use pulp::{Simd, WithSimd};
use rayon::prelude::*;

use super::matrix::Matrix;
use crate::simd::vectorize;

/// A tile of this many rows and two vectors keeps its sums in twelve registers.
const TILE_ROWS: usize = 6;
/// A block of the left matrix stays in the cache while all columns of the right one pass it.
pub(super) const BLOCK_ROWS: usize = 8 * TILE_ROWS;
const BLOCK_DEPTH: usize = 256;
/// A transposed block is wide and shallow, so that it is read along the rows of its matrix.
const TRANSPOSED_DEPTH: usize = 64;

/// The left factor of a product.
#[derive(Clone, Copy)]
pub enum Left<'a> {
    Plain(&'a Matrix),
    Transposed(&'a Matrix),
}

/// The vectors and threads that a product may use. More than one thread means the current rayon pool.
#[derive(Clone, Copy)]
pub struct Machine {
    pub level: SimdLevel,
    pub threads: usize,
}

impl Machine {
    /// The rows that each thread takes.
    pub(super) fn share(self, rows: usize) -> usize {
        rows.div_ceil(self.threads).next_multiple_of(TILE_ROWS).max(TILE_ROWS)
    }

    /// Does each piece of work, with its number.
    pub(super) fn each<T: Send>(self, pieces: impl Iterator<Item = T>, work: impl Fn((usize, T)) + Send + Sync) {
        match self.threads {
            1 => pieces.enumerate().for_each(work),
            _ => Vec::from_iter(pieces).into_par_iter().enumerate().for_each(work),
        }
    }

    /// Sets the first `rows` rows of `out` to those of `left` times `right`.
    pub fn multiply(self, left: Left<'_>, right: &Matrix, out: &mut Matrix, rows: usize) {
        assert_eq!(out.columns(), right.columns());
        let share = self.share(rows);
        self.each(out.padded_mut(rows).chunks_mut(share * right.stride()), |(piece, out)| {
            self.multiply_rows(left, right, piece * share, out);
        });
    }

    /// On this thread, fills `out` with padded rows of the product, from the row `first` on.
    pub(super) fn multiply_rows(self, left: Left<'_>, right: &Matrix, first: usize, out: &mut [f32]) {
        match left {
            Left::Plain(left) => vectorize(self.level, Rows::<false> { left, right, first, out }),
            Left::Transposed(left) => vectorize(self.level, Rows::<true> { left, right, first, out }),
        }
    }
}

struct Rows<'a, const TRANSPOSED: bool> {
    left: &'a Matrix,
    right: &'a Matrix,
    first: usize,
    out: &'a mut [f32],
}

impl<const TRANSPOSED: bool> WithSimd for Rows<'_, TRANSPOSED> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let (rows, depth) = (self.out.len() / self.right.stride(), self.right.rows());
        let vectors = self.right.columns().div_ceil(S::F32_LANES);
        let (height, step) = if TRANSPOSED { (TILE_ROWS, TRANSPOSED_DEPTH) } else { (BLOCK_ROWS, BLOCK_DEPTH) };
        let step = depth.div_ceil(depth.div_ceil(step));
        let outer = if TRANSPOSED { rows.max(1) } else { BLOCK_ROWS };
        for top in (0..rows).step_by(outer) {
            for start in (0..depth).step_by(step) {
                let terms = start..depth.min(start + step);
                for row in (top..rows.min(top + outer)).step_by(height) {
                    let block = row..rows.min(row + height);
                    for pair in 0..vectors / 2 {
                        self.strip::<S, 2>(simd, block.clone(), 2 * pair, &terms);
                    }
                    if vectors % 2 == 1 {
                        self.strip::<S, 1>(simd, block, vectors - 1, &terms);
                    }
                }
            }
        }
    }
}

impl<const TRANSPOSED: bool> Rows<'_, TRANSPOSED> {
    /// The tiles of some rows, one below another.
    #[inline(always)]
    fn strip<S: Simd, const WIDE: usize>(&mut self, simd: S, rows: Range<usize>, vector: usize, terms: &Range<usize>) {
        let mut row = rows.start;
        while row < rows.end {
            row += match rows.end - row {
                TILE_ROWS.. => self.tile::<S, TILE_ROWS, WIDE>(simd, row, vector, terms),
                2.. => self.tile::<S, 2, WIDE>(simd, row, vector, terms),
                _ => self.tile::<S, 1, WIDE>(simd, row, vector, terms),
            };
        }
    }

    /// Adds some terms to the sums of a tile, and returns its height.
    #[inline(always)]
    fn tile<S: Simd, const HIGH: usize, const WIDE: usize>(
        &mut self,
        simd: S,
        row: usize,
        vector: usize,
        terms: &Range<usize>,
    ) -> usize {
        let stride = self.right.stride() / S::F32_LANES;
        let out = &mut S::as_mut_simd_f32s(self.out).0[row * stride + vector..];
        let mut sums = [[simd.splat_f32s(0.0); WIDE]; HIGH];
        if terms.start > 0 {
            for (down, sums) in sums.iter_mut().enumerate() {
                sums.copy_from_slice(&out[down * stride..][..WIDE]);
            }
        }
        let right =
            S::as_simd_f32s(self.right.padded()).0[terms.start * stride..terms.end * stride].chunks_exact(stride);
        let (row, left) = (self.first + row, self.left);
        if TRANSPOSED {
            for (factors, right) in left.padded()[terms.start * left.stride()..].chunks_exact(left.stride()).zip(right)
            {
                let factors = &factors[row..][..HIGH];
                add_term(simd, &mut sums, |down| factors[down], &right[vector..][..WIDE]);
            }
        } else {
            let mut factors = [&[][..]; HIGH];
            for (down, factors) in factors.iter_mut().enumerate() {
                *factors = &left.row(row + down)[terms.start..][..terms.len()];
            }
            for (term, right) in (0..terms.len()).zip(right) {
                add_term(simd, &mut sums, |down| factors[down][term], &right[vector..][..WIDE]);
            }
        }
        for (down, sums) in sums.iter().enumerate() {
            out[down * stride..][..WIDE].copy_from_slice(sums);
        }
        HIGH
    }
}

#[inline(always)]
fn add_term<S: Simd, const HIGH: usize, const WIDE: usize>(
    simd: S,
    sums: &mut [[S::f32s; WIDE]; HIGH],
    factor: impl Fn(usize) -> f32,
    right: &[S::f32s],
) {
    for (down, sums) in sums.iter_mut().enumerate() {
        let factor = simd.splat_f32s(factor(down));
        for (sum, &right) in sums.iter_mut().zip(right) {
            *sum = simd.mul_add_f32s(factor, right, *sum);
        }
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;

    use super::*;

    #[test]
    fn every_width_and_number_of_threads_gives_the_bits_of_the_definition() {
        let random = &mut Seed::new(1).stream();
        for _ in 0..40 {
            let [rows, depth, columns] = [110, 600, 70].map(|most| 1 + random.below(most));
            let mut matrix = |rows, columns| Matrix::from_fn(rows, columns, |_, _| random.unit() as f32 - 0.5);
            let (left, right) = (matrix(rows, depth), matrix(depth, columns));
            let mut transposed = Matrix::zeros(depth, rows);
            transposed.set_to_transpose(&left);
            let expected = Matrix::from_fn(rows, columns, |row, column| {
                (0..depth).fold(0.0, |sum, term| left.row(row)[term].mul_add(right.row(term)[column], sum))
            });
            for (level, threads) in SimdLevel::available().into_iter().flat_map(|level| [(level, 1), (level, 3)]) {
                for left in [Left::Plain(&left), Left::Transposed(&transposed)] {
                    let mut out = matrix(rows, columns);
                    Machine { level, threads }.multiply(left, &right, &mut out, rows);
                    assert!((0..rows).all(|row| out.row(row) == expected.row(row)), "{level:?} {threads}");
                }
            }
        }
    }
}
