//! How likely a number's residuals are, if they are normal with the variance that suits them best.

/// Added to the squared residuals, in variances of the target. Without it, an exact fit of a few rows would be worth
/// any number of terms.
const ADDED_SQUARES: f64 = 0.1;

/// The variance of the residuals of so many rows, from the sum of their squares.
#[inline(always)]
pub fn variance(squares: f64, rows: f64) -> f64 {
    (squares + ADDED_SQUARES) / rows
}

/// The logarithm of the likelihood, but for a constant.
#[inline(always)]
pub fn log_likelihood(squares: f64, rows: f64) -> f64 {
    -rows / 2.0 * libm::log(variance(squares, rows))
}

/// The way back from [`log_likelihood`].
#[inline(always)]
pub fn squares(log_likelihood: f64, rows: f64) -> f64 {
    rows * libm::exp(-2.0 * log_likelihood / rows) - ADDED_SQUARES
}
