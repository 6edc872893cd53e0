//! Scorecards: lines whose points add up.

use eciton_data::Schema;
use serde::{Deserialize, Serialize};

use super::condition::{Condition, all_hold, check_condition};
use super::coverage::Coverage;
use crate::invalid::{Invalid, ensure};

/// A scorecard. Model files hold it as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    /// The points that each class starts with.
    pub base: Vec<f64>,
    pub lines: Vec<Line>,
    /// What a point adds to the logarithm of the odds, or to the number.
    pub unit: f64,
    /// Of all training rows.
    pub coverage: Coverage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub factor: Factor,
    /// For each class.
    pub points: Vec<f64>,
    /// Of the training rows whose factor is above 0.
    pub coverage: Coverage,
}

/// What a line's points are multiplied by.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Factor {
    /// 1 if all conditions hold, and otherwise 0.
    Rule(Vec<Condition>),
    /// The cell, held within `least` and `most`, less `centre`. It is 0 for a missing cell.
    Number { attribute: usize, centre: f64, least: f64, most: f64 },
}

impl Factor {
    #[inline]
    pub fn of(&self, row: &[f64]) -> f64 {
        match *self {
            Self::Rule(ref conditions) => f64::from(all_hold(conditions, row)),
            Self::Number { attribute, .. } if row[attribute].is_nan() => 0.0,
            Self::Number { attribute, centre, least, most } => row[attribute].max(least).min(most) - centre,
        }
    }

    /// `None` for a number.
    pub fn conditions(&self) -> Option<&[Condition]> {
        if let Self::Rule(conditions) = self { Some(conditions) } else { None }
    }

    /// The attribute of each of its terms. A number is one term.
    pub fn attributes(&self) -> Vec<usize> {
        match self {
            Self::Rule(conditions) => conditions.iter().map(|condition| condition.0).collect(),
            Self::Number { attribute, .. } => vec![*attribute],
        }
    }
}

impl Card {
    /// Fills in each class's total of points.
    pub fn totals(&self, row: &[f64], totals: &mut [f64]) {
        totals.copy_from_slice(&self.base);
        for line in &self.lines {
            let factor = line.factor.of(row);
            if factor != 0.0 {
                totals.iter_mut().zip(&line.points).for_each(|(total, points)| *total += factor * points);
            }
        }
    }

    /// With one class a row, the totals go through a softmax. With several, each goes through the logistic function,
    /// and no class gets more than a parent. A number is its total times the unit.
    pub fn predict(&self, row: &[f64], schema: &Schema, out: &mut [f64]) {
        self.totals(row, out);
        if schema.target().is_number() {
            out[0] *= self.unit;
        } else if schema.target().has_one_class() {
            let most = out.iter().copied().fold(f64::MIN, f64::max);
            out.iter_mut().for_each(|total| *total = libm::exp(self.unit * (*total - most)));
            let sum: f64 = out.iter().sum();
            out.iter_mut().for_each(|share| *share /= sum);
        } else {
            for class in 0..out.len() {
                let own = 1.0 / (1.0 + libm::exp(-self.unit * out[class]));
                out[class] = schema.parents(class).iter().map(|&parent| out[parent as usize]).fold(own, f64::min);
            }
        }
    }

    pub fn check(&self, schema: &Schema) -> Result<(), Invalid> {
        let classes = schema.class_names().len();
        let is_whole = |points: &[f64], of: &Coverage| points.len() == classes && of.fits(schema);
        ensure(is_whole(&self.base, &self.coverage) && self.unit > 0.0, "a card has points for each class")?;
        for line in &self.lines {
            ensure(is_whole(&line.points, &line.coverage), "a line has points for each class")?;
            match &line.factor {
                Factor::Rule(conditions) => conditions.iter().try_for_each(|&each| check_condition(each, schema))?,
                Factor::Number { attribute, .. } => {
                    let is_numeric = schema.attributes.get(*attribute).is_some_and(|found| found.values.is_none());
                    ensure(is_numeric, "a line names no numeric attribute")?;
                }
            }
        }
        Ok(())
    }
}
