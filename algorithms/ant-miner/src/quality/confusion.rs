//! The qualities of a rule for one class. The constants are those of Janssen and Fürnkranz (2010), as in MYRA.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::pessimistic::pessimistic_errors;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RuleQuality {
    SensitivitySpecificity,
    Laplace,
    MEstimate,
    Accuracy,
    ConfidenceCoverage,
    Cost,
    RelativeCost,
    FMeasure,
    Jaccard,
    Klosgen,
    Pessimistic,
    Chosen,
}

impl RuleQuality {
    /// The qualities that an ant chooses from.
    pub const CHOICES: [Self; 10] = [
        Self::Accuracy,
        Self::ConfidenceCoverage,
        Self::Cost,
        Self::FMeasure,
        Self::Jaccard,
        Self::Klosgen,
        Self::MEstimate,
        Self::Pessimistic,
        Self::RelativeCost,
        Self::SensitivitySpecificity,
    ];

    /// For a rule that covers a row of its class, among rows of which some have another class.
    #[inline(always)]
    pub fn of(self, [tp, fp, tn, r#fn]: [f64; 4], classes: usize) -> f64 {
        let (rows, positives, negatives) = (tp + fp, tp + r#fn, tn + fp);
        let (all, precision, recall) = (positives + negatives, tp / rows, tp / positives);
        match self {
            Self::SensitivitySpecificity => recall * (tn / negatives),
            Self::Laplace => (tp + 1.0) / (rows + classes as f64),
            Self::MEstimate => (tp + 22.466 * (positives / all)) / (rows + 22.466),
            Self::Accuracy => (tp + tn) / all,
            Self::ConfidenceCoverage => precision + tp / all,
            Self::Cost => 0.437 * tp - 0.563 * fp,
            Self::RelativeCost => 0.342 * recall - 0.658 * (fp / negatives),
            Self::FMeasure => 1.25 * (precision * recall / (0.25 * precision + recall)),
            Self::Jaccard => tp / (rows + r#fn),
            Self::Klosgen => libm::pow(rows / all, 0.4323) * (precision - positives / all),
            Self::Pessimistic => 1.0 - pessimistic_errors(rows, fp) / rows,
            Self::Chosen => unreachable!("the ant has chosen one of the others"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RuleQuality::*;

    #[test]
    fn worked_values() {
        // The rule covers 15 of the 20 rows of its class, and 1 of the 20 of two others.
        for (quality, expected) in [
            (SensitivitySpecificity, 0.7125),
            (Laplace, 16.0 / 19.0),
            (MEstimate, 26.233 / 38.466),
            (Accuracy, 0.85),
            (ConfidenceCoverage, 1.3125),
            (Cost, 5.992),
            (RelativeCost, 0.2236),
            (FMeasure, 75.0 / 84.0),
            (Jaccard, 15.0 / 21.0),
            (Klosgen, 0.6729 * 0.4375),
            (Pessimistic, 1.0 - 2.5069 / 16.0),
        ] {
            assert!((quality.of([15.0, 1.0, 19.0, 5.0], 3) - expected).abs() < 1e-4, "{quality:?}");
        }
    }
}
