//! The candidates that a run chooses among by nested cross-validation.

use std::collections::BTreeMap;

use eciton_data::{Target, hash};
use eciton_learn::SettingError;
use eciton_learn::settings::{self, value};
use eciton_stats::Metric;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::threshold::{self, Wanted};

/// The limit on one algorithm's candidates.
const CANDIDATES: usize = 10_000;

/// What to tune, as a user has written it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tune {
    /// The values to try for each setting. Every combination is a candidate.
    pub grid: BTreeMap<String, Vec<Value>>,
    pub inner_folds: u32,
    /// The score that chooses; `None` for the target's main one.
    pub metric: Option<Metric>,
}

impl Tune {
    pub const USUAL_FOLDS: u32 = 5;
    pub const MOST_FOLDS: u32 = 100;

    pub fn candidates(&self) -> usize {
        self.grid.values().fold(1, |count, values| count.saturating_mul(values.len()))
    }

    /// Of one outer run.
    pub fn inner_runs(&self) -> usize {
        self.candidates() * self.inner_folds as usize
    }

    /// The last setting changes fastest from one candidate to the next.
    pub fn candidate(&self, number: usize) -> impl Iterator<Item = (&String, &Value)> {
        let mut period = self.candidates();
        self.grid.iter().map(move |(name, values)| {
            period /= values.len();
            (name, &values[number / period % values.len()])
        })
    }

    /// A candidate in words, such as `ants=10 min_rows=5`.
    pub fn describe(&self, number: usize) -> String {
        let words = self.candidate(number).map(|(name, value)| format!("{name}={}", value::as_typed(value)));
        Vec::from_iter(words).join(" ")
    }

    pub fn metric(&self, target: Target) -> Metric {
        self.metric.clone().unwrap_or_else(|| Metric::main(target))
    }

    /// What a tuned run has in its key, given the words of each candidate.
    pub fn key_word(&self, candidates: impl Iterator<Item = Vec<String>>) -> String {
        let all = Vec::from_iter(candidates.map(|words| words.join(" "))).join("\n");
        let metric = self.metric.as_ref().map_or("main", Metric::name);
        format!("tune {}", hash(format!("{} {metric}\n{all}", self.inner_folds).as_bytes()))
    }

    /// Lines for a study file.
    pub fn to_toml(&self) -> String {
        let grid = self.grid.iter().map(|(name, values)| (name.clone(), Value::from(values.clone())));
        format!("tune = {}\ninner_folds = {}\n", value::to_toml(&grid.collect()), self.inner_folds)
    }

    /// The name of the key that a setting's values stand under.
    pub fn key(setting: &str) -> String {
        format!("tune.{setting}")
    }

    pub(crate) fn check(&self, given: &[(String, Value)]) -> Result<(), SettingError> {
        if self.grid.is_empty() || !(1..=CANDIDATES).contains(&self.candidates()) {
            let why = format!("`tune` takes lists of settings that make 1 to {CANDIDATES} candidates");
            return Err(SettingError::new("tune", why));
        }
        // Each inner fold is scored at its own best threshold, which no number could match.
        let is_goal = |given: &Value| Wanted::read(given).is_ok_and(|wanted| wanted.goal().is_some());
        if self.grid.get(threshold::KEY).is_some_and(|values| values.iter().any(is_goal)) {
            let why = "`f1` or `balanced` chooses a threshold by itself; set it, or tune among numbers";
            return Err(SettingError::new(&Self::key(threshold::KEY), why));
        }
        let is_given = |tuned: &&String| given.iter().any(|own| is_within(tuned, own));
        self.grid.keys().find(is_given).map_or(Ok(()), |name| {
            Err(SettingError::new(&Self::key(name), format!("`{name}` is both set and tuned; leave one out")))
        })
    }
}

/// Whether a dotted name is that of this setting, or of an entry that its table has.
pub(crate) fn is_within(wanted: &str, (name, value): &(String, Value)) -> bool {
    match wanted.strip_prefix(&**name) {
        Some("") => true,
        rest => rest.and_then(|rest| rest.strip_prefix('.')).is_some_and(|rest| !settings::get(value, rest).is_null()),
    }
}

/// What one run has chosen, and why.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub chosen: usize,
    /// Each candidate's mean over the inner folds.
    pub scores: Vec<f64>,
}
