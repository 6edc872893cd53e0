//! Scorecards: lines whose points add up.

use eciton_data::Schema;
use serde::{Deserialize, Serialize};

use super::condition::{Condition, all_hold, check_condition, tests_of};
use super::coverage::Coverage;
use super::sum::link;
use crate::invalid::{Invalid, ensure};

/// A logarithm is held within this, so that its number is finite.
pub const LARGEST_POWER: f64 = 690.0;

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
    /// Whether the total is the logarithm of a number.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_logarithm: bool,
    /// The class whose total is a score on the user's scale. The other class has base points alone: the score at even odds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scored: Option<usize>,
    /// The attributes that are monotone, each with whether the number, or the second class's probability, rises with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub monotone: Vec<(usize, bool)>,
    /// The setting `ridge` under which its points were fitted, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ridge: Option<f64>,
    /// If it is to be shown as a table: the ranges of each attribute. Every line is then a rule of one attribute.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ranges: Vec<Range>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub factor: Factor,
    /// For each class.
    pub points: Vec<f64>,
    /// Of the training rows whose factor is above 0.
    pub coverage: Coverage,
}

/// A stretch of a number, some values of a nominal attribute, or its missing cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Range {
    /// At least one, and all of one attribute.
    pub conditions: Vec<Condition>,
    /// Of its training rows.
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

    /// The same, with other numbers for its attributes.
    #[must_use]
    pub fn renumbered(mut self, new: impl Fn(usize) -> usize) -> Self {
        match &mut self {
            Self::Rule(conditions) => conditions.iter_mut().for_each(|own| own.0 = new(own.0)),
            Self::Number { attribute, .. } => *attribute = new(*attribute),
        }
        self
    }

    /// The attributes that it reads, each once and in ascending order.
    pub fn reads(&self) -> Vec<usize> {
        Vec::from_iter(std::collections::BTreeSet::from_iter(self.attributes()))
    }

    /// Its terms, where each value of a set counts as one.
    pub fn size(&self) -> usize {
        self.conditions().map_or(1, <[_]>::len)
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

    /// A row's score, if the card has a scale.
    pub fn score(&self, row: &[f64]) -> Option<f64> {
        let (class, mut totals) = (self.scored?, [0.0; 2]);
        self.totals(row, &mut totals);
        Some(totals[class])
    }

    /// The totals, through the [`link`].
    pub fn predict(&self, row: &[f64], schema: &Schema, out: &mut [f64]) {
        self.totals(row, out);
        link(out, self.unit, schema);
        if self.is_logarithm {
            out[0] = libm::exp(out[0].clamp(-LARGEST_POWER, LARGEST_POWER));
        }
    }

    pub fn check(&self, schema: &Schema) -> Result<(), Invalid> {
        let classes = schema.class_names().len();
        let is_whole = |points: &[f64], of: &Coverage| points.len() == classes && of.fits(schema);
        ensure(is_whole(&self.base, &self.coverage) && self.unit > 0.0, "a card has points for each class")?;
        ensure(!self.is_logarithm || schema.target().is_number(), "only a number has a logarithm")?;
        let is_scored = |class: usize| schema.has_one_total() && classes == 2 && class < 2;
        ensure(self.scored.is_none_or(is_scored), "a score is for one of two classes")?;
        ensure(self.monotone.iter().all(|own| own.0 < schema.attributes.len()), "a monotone attribute is unknown")?;
        let is_range = |Range { conditions, coverage }: &Range| {
            !conditions.is_empty() && conditions.iter().all(|own| own.fits(schema)) && coverage.fits(schema)
        };
        ensure(self.ranges.iter().all(is_range), "a range names no attribute or value")?;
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
