//! Upper tails of the distributions that the tests use.

use statrs::distribution::{ChiSquared, ContinuousCDF, StudentsT};

pub(crate) fn normal_two_sided(z: f64) -> f64 {
    libm::erfc(z.abs() / std::f64::consts::SQRT_2)
}

pub(crate) fn chi_squared(statistic: f64, freedom: usize) -> f64 {
    ChiSquared::new(freedom as f64).map_or(1.0, |distribution| distribution.sf(statistic))
}

pub(crate) fn student_two_sided(t: f64, freedom: usize) -> f64 {
    StudentsT::new(0.0, 1.0, freedom as f64).map_or(1.0, |distribution| 2.0 * distribution.sf(t.abs()))
}

/// The t that is exceeded in size with this chance.
pub(crate) fn student_limit(chance: f64, freedom: usize) -> f64 {
    bisect(0.0, 1e100, |t| student_two_sided(t, freedom) <= chance)
}

/// The least number from `low` to `high` of which something holds, if it holds of all greater ones too.
pub(crate) fn bisect(low: f64, high: f64, holds: impl Fn(f64) -> bool) -> f64 {
    // As integers that are in the same order, any two numbers are at most 64 halvings apart.
    let ordered = |bits: i64| bits ^ ((bits >> 63) & i64::MAX);
    let number = |place: i64| f64::from_bits(ordered(place) as u64);
    let [mut low, mut high] = [low, high].map(|end| ordered(end.to_bits() as i64));
    while low < high {
        let middle = (low >> 1) + (high >> 1) + (low & high & 1);
        (low, high) = if holds(number(middle)) { (low, middle) } else { (middle + 1, high) };
    }
    number(low)
}

/// The chance that F with 1 and `freedom` degrees of freedom exceeds `f`.
///
/// Trees are grown by this, so it is the finite series for Student's t (Abramowitz and Stegun, 26.7.3 and 26.7.4)
/// on `libm`, and not a library routine that calls the platform's logarithm.
pub fn f_tail(f: f64, freedom: u32) -> f64 {
    let angle = libm::atan((f / f64::from(freedom)).sqrt());
    let (sin, cos) = (libm::sin(angle), libm::cos(angle));
    let is_odd = freedom % 2 == 1;
    let (mut term, mut sum) = (if is_odd { cos } else { 1.0 }, 0.0);
    for power in (u32::from(is_odd)..freedom.saturating_sub(1)).step_by(2) {
        sum += term;
        term *= cos * cos * f64::from(power + 1) / f64::from(power + 2);
        if term < 1e-18 {
            break;
        }
    }
    1.0 - if is_odd { (angle + sin * sum) / std::f64::consts::FRAC_PI_2 } else { sin * sum }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_agrees_with_students_t() {
        for freedom in [1, 2, 3, 8, 9, 100, 2501] {
            for f in [0.0, 0.3, 2.0, 7.0, 40.0f64] {
                assert!(
                    (f_tail(f, freedom) - student_two_sided(f.sqrt(), freedom as usize)).abs() < 1e-9,
                    "{f} {freedom}"
                );
            }
        }
    }
}
