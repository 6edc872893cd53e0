//! A small symmetric matrix as `L` times its transpose, where `L` is lower triangular.

#[derive(Clone, Default)]
pub struct Cholesky {
    size: usize,
    /// Row by row, without the zeros.
    lower: Vec<f64>,
}

impl Cholesky {
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.lower[row * (row + 1) / 2..][..=row]
    }

    /// Adds a row and column to the matrix. The diagonal entry is the last.
    pub fn push(&mut self, entries: &mut [f64]) {
        let own = entries[self.size];
        entries[self.size] = (own - self.forward(&mut entries[..self.size])).max(1e-12 * own).sqrt();
        self.lower.extend_from_slice(entries);
        self.size += 1;
    }

    /// Solves `L x = vector` in place, and returns the squared length of `x`.
    #[inline(always)]
    pub fn forward(&self, vector: &mut [f64]) -> f64 {
        let mut squares = 0.0;
        for row in 0..self.size {
            let known: f64 = self.row(row).iter().zip(&vector[..row]).map(|(entry, x)| entry * x).sum();
            vector[row] = (vector[row] - known) / self.row(row)[row];
            squares += vector[row] * vector[row];
        }
        squares
    }

    /// Multiplies a vector by the inverse of the matrix.
    pub fn solve(&self, vector: &mut [f64]) {
        self.forward(vector);
        for row in (0..self.size).rev() {
            vector[row] /= self.row(row)[row];
            let own = vector[row];
            vector[..row].iter_mut().zip(self.row(row)).for_each(|(x, entry)| *x -= entry * own);
        }
    }

    pub fn log_determinant(&self) -> f64 {
        (0..self.size).map(|row| 2.0 * libm::log(self.row(row)[row])).sum()
    }

    /// An entry on the diagonal of the inverse.
    pub fn inverse_diagonal(&self, index: usize) -> f64 {
        self.forward(&mut Vec::from_iter((0..self.size).map(|row| f64::from(row == index))))
    }
}
