//! A test of one attribute.

use eciton_data::Schema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, ensure};

/// `Equal`, `NotEqual` and `OneOf` are for nominal attributes, `Missing` and `Known` for any, and the others for numeric ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Operator {
    #[serde(rename = "=")]
    Equal,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = ">")]
    Above,
    /// A missing value satisfies it, and so does one that the training rows never had.
    #[serde(rename = "!=")]
    NotEqual,
    #[serde(rename = "<= or missing")]
    AtMostOrMissing,
    #[serde(rename = "> or missing")]
    AboveOrMissing,
    /// This and `Known` ignore the condition's number.
    #[serde(rename = "missing")]
    Missing,
    #[serde(rename = "known")]
    Known,
    /// Names one value of a set. Neighbouring conditions with this operator on one attribute are the set: a row
    /// satisfies them together if it has any of their values.
    #[serde(rename = "in")]
    OneOf,
}

impl Operator {
    /// How it is written, or with `holds` false, how its opposite is.
    pub fn sign(self, holds: bool) -> &'static str {
        match if holds { self } else { self.opposite() } {
            Self::Equal => "=",
            Self::NotEqual => "!=",
            Self::AtMost | Self::AtMostOrMissing => "<=",
            Self::Above | Self::AboveOrMissing => ">",
            Self::Missing => "is missing",
            Self::Known => "is known",
            Self::OneOf => "in",
        }
    }

    /// The one that holds wherever this does not.
    #[doc(hidden)]
    #[must_use]
    pub fn opposite(self) -> Self {
        match self {
            Self::Equal | Self::OneOf => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::AtMost => Self::AboveOrMissing,
            Self::AboveOrMissing => Self::AtMost,
            Self::Above => Self::AtMostOrMissing,
            Self::AtMostOrMissing => Self::Above,
            Self::Missing => Self::Known,
            Self::Known => Self::Missing,
        }
    }

    /// Whether a missing value satisfies it.
    #[doc(hidden)]
    pub fn takes_missing(self) -> bool {
        matches!(self, Self::NotEqual | Self::AtMostOrMissing | Self::AboveOrMissing | Self::Missing)
    }

    /// Whether it compares a number with a cut.
    #[doc(hidden)]
    pub fn is_cut(self) -> bool {
        matches!(self, Self::AtMost | Self::Above | Self::AtMostOrMissing | Self::AboveOrMissing)
    }
}

/// The number of an attribute, an operator, and a number or the index of a nominal value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition(pub usize, pub Operator, pub f64);

impl Condition {
    /// `None` if the row's value is missing.
    #[inline]
    pub fn test(self, row: &[f64]) -> Option<bool> {
        let Self(attribute, operator, value) = self;
        let order = row[attribute].partial_cmp(&value)?;
        Some(match operator {
            Operator::Equal | Operator::OneOf => order.is_eq(),
            Operator::NotEqual => order.is_ne(),
            Operator::AtMost | Operator::AtMostOrMissing => order.is_le(),
            Operator::Above | Operator::AboveOrMissing => order.is_gt(),
            Operator::Missing => false,
            Operator::Known => true,
        })
    }

    /// Whether the row satisfies it. A missing value satisfies only an operator that says so.
    #[inline]
    pub fn holds(self, row: &[f64]) -> bool {
        self.test(row).unwrap_or(self.1.takes_missing())
    }

    /// The same attribute and number, with the opposite operator.
    pub(super) fn opposite(self) -> Self {
        Self(self.0, self.1.opposite(), self.2)
    }

    /// Whether the schema has its attribute and its value, and the operator suits that attribute.
    pub fn fits(self, schema: &Schema) -> bool {
        schema.attributes.get(self.0).is_some_and(|attribute| match (self.1, &attribute.values) {
            (Operator::Missing | Operator::Known, _) => true,
            (operator, Some(values)) => !operator.is_cut() && (self.2 as usize) < values.len(),
            (operator, None) => operator.is_cut(),
        })
    }
}

/// The tests of a rule: each [set](Operator::OneOf) of values, and each other condition by itself.
#[inline]
pub fn tests_of(conditions: &[Condition]) -> impl Iterator<Item = &[Condition]> {
    conditions.chunk_by(|a, b| a.1 == Operator::OneOf && (a.0, a.1) == (b.0, b.1))
}

/// Whether a rule with these conditions fires for the row.
#[inline]
pub fn all_hold(conditions: &[Condition], row: &[f64]) -> bool {
    tests_of(conditions).all(|test| test.iter().any(|condition| condition.holds(row)))
}

pub fn check_condition(condition: Condition, schema: &Schema) -> Result<(), Invalid> {
    ensure(condition.fits(schema), "a condition names no attribute or value, or has the wrong operator for it")
}
