//! Scorecards: lines whose points add up.

use eciton_data::Schema;
use serde::{Deserialize, Serialize};

use super::condition::{Condition, all_hold, check_condition, tests_of};
use super::coverage::Coverage;
use super::sum::link;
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

    /// The attribute of each of its terms. A number or a set is one term.
    pub fn attributes(&self) -> Vec<usize> {
        match self {
            Self::Rule(conditions) => tests_of(conditions).map(|test| test[0].0).collect(),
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

    /// The totals, through the [`link`].
    pub fn predict(&self, row: &[f64], schema: &Schema, out: &mut [f64]) {
        self.totals(row, out);
        link(out, self.unit, schema);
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
