//! What is predicted for a row.

use serde::{Deserialize, Serialize};

use crate::Labels;

/// What is predicted for a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Target {
    /// One of some classes.
    #[default]
    #[strum(to_string = "one class a row")]
    Class,
    /// Any number of the classes of a hierarchy. A row that has a class has its ancestors too.
    #[strum(to_string = "a hierarchy of classes")]
    Hierarchy,
    /// Any number of some labels, or none.
    #[strum(to_string = "a set of labels")]
    Labels,
    /// A number. A model gives one output for it.
    #[strum(to_string = "a number to predict")]
    Number,
}

impl Target {
    /// Whether each row has exactly one class.
    pub fn has_one_class(self) -> bool {
        self == Self::Class
    }

    /// Whether a row may have several classes.
    pub fn has_several_classes(self) -> bool {
        matches!(self, Self::Hierarchy | Self::Labels)
    }

    /// Whether it is a number, and so no class.
    pub fn is_number(self) -> bool {
        self == Self::Number
    }
}

/// The value of the target in each row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Truth {
    Classes(Labels),
    Numbers(Vec<f64>),
}

impl Truth {
    pub fn rows(&self) -> usize {
        match self {
            Self::Classes(labels) => labels.rows(),
            Self::Numbers(numbers) => numbers.len(),
        }
    }

    #[must_use]
    pub fn select(&self, rows: &[u32]) -> Self {
        match self {
            Self::Classes(labels) => Self::Classes(labels.select(rows)),
            Self::Numbers(numbers) => Self::Numbers(rows.iter().map(|&row| numbers[row as usize]).collect()),
        }
    }
}
