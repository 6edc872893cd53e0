//! The setting `monotone`: attributes that may move a prediction only one way.

use std::collections::BTreeMap;

use eciton_data::Schema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, ensure};

/// Where the prediction may go as an attribute grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "serde_json::Value")]
pub enum Direction {
    Up,
    Down,
    Free,
}

impl TryFrom<serde_json::Value> for Direction {
    type Error = &'static str;

    fn try_from(given: serde_json::Value) -> Result<Self, Self::Error> {
        match given.as_str().map(|word| word.trim().to_lowercase()).as_deref() {
            Some("up") => Ok(Self::Up),
            Some("down") => Ok(Self::Down),
            Some("free") => Ok(Self::Free),
            _ => Err("a column takes `up` or `down`, or else `free`"),
        }
    }
}

/// Refuses a target whose prediction has no one way up.
pub fn check_monotone(schema: &Schema) -> Result<(), Invalid> {
    ensure(schema.has_one_total(), "`monotone` needs a number to predict, or two classes")
}

/// For each attribute that is named: 1 if the number, or the second class's probability, may only rise with it, -1 if it
/// may only fall, and 0 if it is free.
pub fn signs(named: &BTreeMap<String, Direction>, schema: &Schema) -> Result<BTreeMap<usize, f64>, Invalid> {
    let up = if schema.positive_class() == Some(0) { -1.0 } else { 1.0 };
    let sign = |(name, direction): (&String, &Direction)| {
        check_monotone(schema)?;
        let unknown = |choices| Invalid(format!("`monotone` names `{name}`, which is no attribute; {choices}"));
        let attribute = schema.find_attribute(name).map_err(unknown)?;
        let is_numeric = schema.attributes[attribute].values.is_none();
        ensure(is_numeric, &format!("`monotone` names `{name}`, whose values are no numbers and have no order"))?;
        let sign = match direction {
            Direction::Up => up,
            Direction::Down => -up,
            Direction::Free => 0.0,
        };
        Ok((attribute, sign))
    };
    named.iter().map(sign).collect()
}
