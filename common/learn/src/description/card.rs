//! Scorecards: lines whose points add up.

use eciton_data::{Dataset, Schema, mean};
use serde::{Deserialize, Serialize};

use super::condition::{Condition, all_hold};
use super::rules::check_condition;
use crate::invalid::{Invalid, ensure};

/// Model files hold it as it is.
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

    /// The attribute of each of its terms. A number is one term.
    pub fn attributes(&self) -> Vec<usize> {
        match self {
            Self::Rule(conditions) => conditions.iter().map(|condition| condition.0).collect(),
            Self::Number { attribute, .. } => vec![*attribute],
        }
    }
}

/// A number of rows, and how many of them have each class; or for a numeric target, their mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub rows: u32,
    pub classes: Vec<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
}

impl Coverage {
    pub fn of_classes(rows: u32, classes: Vec<u32>) -> Self {
        Self { rows, classes, mean: None }
    }

    pub fn of_rows(dataset: &Dataset, rows: &[u32]) -> Self {
        if dataset.schema.target().is_number() {
            let mean = mean(dataset.numbers_of(rows).into_iter());
            return Self { rows: rows.len() as u32, classes: Vec::new(), mean: Some(mean) };
        }
        Self::of_classes(rows.len() as u32, dataset.labels.select(rows).counts(dataset.schema.class_names().len()))
    }

    /// A class's share of the rows, or else the mean.
    pub fn share(&self, class: usize) -> f64 {
        self.mean.unwrap_or_else(|| f64::from(self.classes[class]) / f64::from(self.rows.max(1)))
    }

    pub fn shares(&self) -> impl Iterator<Item = f64> {
        (0..self.classes.len().max(self.mean.is_some().into())).map(|class| self.share(class))
    }

    pub fn fits(&self, schema: &Schema) -> bool {
        self.mean.is_some() == schema.target().is_number() && self.shares().count() == schema.class_names().len()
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

    /// With one class a row, the totals go through a softmax. With several, each goes through the logistic function, and no
    /// class gets more than a parent. A number is its total times the unit.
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
