//! C4.5's pessimistic estimate of errors: the upper limit of a binomial interval, at a confidence factor of 0.25.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The normal deviate for 0.25. C4.5 interpolates it between those for 0.2 and 0.4, which are 0.84 and 0.25.
const DEVIATE: f64 = 0.6925;

/// The errors to expect of a rule or leaf that has made so many on so many training rows.
pub fn pessimistic_errors(rows: f64, errors: f64) -> f64 {
    if rows == 0.0 {
        return 0.0;
    }
    if errors < 0.9999 {
        // With none the limit is exact. With a fraction of one it is interpolated.
        let with_none = rows * (1.0 - libm::exp(-2.0 * std::f64::consts::LN_2 / rows));
        return with_none + if errors == 0.0 { 0.0 } else { errors * (pessimistic_errors(rows, 1.0) - with_none) };
    }
    if errors + 0.5 >= rows {
        return errors + 0.67 * (rows - errors);
    }
    let (corrected, square) = (errors + 0.5, DEVIATE * DEVIATE);
    let spread = (square * (corrected * (1.0 - corrected / rows) + square / 4.0)).sqrt();
    rows * (corrected + square / 2.0 + spread) / (rows + square)
}

/// What a whole list, set or tree is judged by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    Accuracy,
    Pessimistic,
}

impl Measure {
    /// The errors of a rule for `class` that has so many rows of each class.
    pub fn errors(self, counts: &[u32], class: usize) -> f64 {
        let rows: u32 = counts.iter().sum();
        let errors = f64::from(rows - counts[class]);
        if self == Self::Pessimistic { pessimistic_errors(rows.into(), errors) } else { errors }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn worked_values() {
        for (rows, errors, expected) in [
            // Without an error: rows x (1 - 0.25^(1 / rows)).
            (1.0, 0.0, 0.75),
            (6.0, 0.0, 1.2378),
            (9.0, 0.0, 1.2848),
            // 16 x (1.5 + 0.2398 + sqrt(0.4796 x (1.5 x 0.90625 + 0.1199))) / 16.4796
            (16.0, 1.0, 2.5069),
            // 100 x (20.5 + 0.2398 + sqrt(0.4796 x (20.5 x 0.795 + 0.1199))) / 100.4796
            (100.0, 20.0, 23.4333),
            // Halfway from 16 x (1 - 0.25^(1 / 16)) = 1.3279 to 2.5069.
            (16.0, 0.5, 1.9174),
            (2.0, 1.6, 1.6 + 0.67 * 0.4),
            (0.0, 0.0, 0.0),
        ] {
            let estimate = pessimistic_errors(rows, errors);
            assert!((estimate - expected).abs() < 1e-4, "{errors} of {rows}: {estimate}");
        }
    }
}
