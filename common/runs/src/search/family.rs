//! The ants of one kind, and what `auto` makes of several kinds.

use eciton_learn::settings::{Value, Values};

/// The ants of one kind. Each `Value` is a table of settings.
#[derive(Clone)]
pub struct Family {
    pub kind: String,
    /// Its part of the ants, in any unit.
    pub share: u32,
    /// As `search` takes it.
    pub search: Value,
    /// What the first ant has of those settings, in place of their defaults.
    pub start: Value,
    /// What else an ant has on the inner folds, and once it is chosen.
    pub on_trial: Value,
    pub chosen: Value,
    /// How many of its best ants are finalists, given how many it has had.
    pub finalists: fn(usize) -> usize,
}

impl Family {
    pub(crate) fn settings(table: &Value) -> Values {
        Values::from_iter(table.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), value.clone())))
    }
}

pub struct AutoPlan {
    /// With none, nothing is searched.
    pub families: Vec<Family>,
    /// Unless a number is given.
    pub evaluations: u32,
    /// The most inner folds that are used.
    pub folds: u32,
}
