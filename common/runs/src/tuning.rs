//! Nested cross-validation: a run chooses among candidate settings by folds of its own training rows.
//!
//! Each candidate on each inner fold is a run like any other. Once they have all been scored, the run is computed with
//! the best candidate, exactly as if its settings had been given. A threshold is chosen by the same inner runs.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use eciton_data::{Size, Target, hash};
use eciton_learn::settings::{self, Values, value};
use eciton_learn::{Estimate, Invalid, SettingError, ensure};
use eciton_stats::{Metric, rounded_mean};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::algorithm::Algorithm;
use crate::any_kind::AnyKind;
use crate::outcome::Outcome;
use crate::run::{InnerFold, Keep, Run};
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

    /// One candidate, whose inner runs serve to choose its threshold.
    pub(crate) fn only_threshold() -> Self {
        Self { grid: BTreeMap::new(), inner_folds: Self::USUAL_FOLDS, metric: None }
    }

    pub fn candidates(&self) -> usize {
        self.grid.values().fold(1, |count, values| count.saturating_mul(values.len()))
    }

    /// Of one outer run.
    pub fn inner_runs(&self) -> usize {
        self.candidates() * self.inner_folds as usize
    }

    /// The last setting changes fastest from one candidate to the next.
    fn candidate(&self, number: usize) -> impl Iterator<Item = (&String, &Value)> {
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

    /// Lines for a study file.
    pub fn to_toml(&self) -> String {
        let grid = self.grid.iter().map(|(name, values)| (name.clone(), Value::from(values.clone())));
        format!("tune = {}\ninner_folds = {}\n", value::to_toml(&grid.collect()), self.inner_folds)
    }

    /// The name of the key that a setting's values stand under.
    pub fn key(setting: &str) -> String {
        format!("tune.{setting}")
    }

    fn check(&self, given: &[(String, Value)]) -> Result<(), SettingError> {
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
        let is_given = |tuned: &&String| {
            given.iter().any(|(name, value)| match tuned.strip_prefix(&**name) {
                Some("") => true,
                rest => rest
                    .and_then(|rest| rest.strip_prefix('.'))
                    .is_some_and(|rest| !settings::get(value, rest).is_null()),
            })
        };
        self.grid.keys().find(is_given).map_or(Ok(()), |name| {
            Err(SettingError::new(&Self::key(name), format!("`{name}` is both set and tuned; leave one out")))
        })
    }
}

/// A [`Tune`] with its candidates checked.
pub struct Tuning {
    pub tune: Tune,
    /// The settings that all candidates share, as they were written.
    pub(crate) given: Values,
    pub candidates: Vec<Algorithm>,
    /// Of all that a choice depends on but the data and the seed.
    pub(crate) fingerprint: String,
}

/// What one run has chosen, and why.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub chosen: usize,
    /// Each candidate's mean over the inner folds.
    pub scores: Vec<f64>,
}

/// What a choice needs of one inner run.
#[derive(Clone, Copy, Debug, Default)]
pub struct InnerScore {
    pub score: Option<f64>,
    pub threshold: Option<f64>,
}

impl InnerScore {
    pub fn of(outcome: &Outcome, metric: &Metric) -> Self {
        Self { score: outcome.metric(metric), threshold: outcome.metric(&Metric::THRESHOLD) }
    }
}

/// Of the values that there are.
fn mean(metric: &Metric, values: impl Iterator<Item = Option<f64>> + Clone) -> Option<f64> {
    let count = values.clone().flatten().count();
    (count > 0).then(|| rounded_mean(values.flatten().sum::<f64>() / count as f64, metric.has_units()))
}

impl Tuning {
    pub(crate) fn new(kind: &Arc<AnyKind>, given: &[(String, Value)], tune: Tune) -> Result<Self, SettingError> {
        tune.check(given)?;
        let candidate = |number| {
            let own = tune.candidate(number).map(|(name, value)| (name.clone(), value.clone()));
            Algorithm::without_inner_runs(kind, &Vec::from_iter(given.iter().cloned().chain(own))).map_err(
                |mut error| {
                    error.setting =
                        error.setting.map(|name| if tune.grid.contains_key(&name) { Tune::key(&name) } else { name });
                    error
                },
            )
        };
        let candidates: Vec<Algorithm> = (0..tune.candidates()).map(candidate).collect::<Result<_, _>>()?;
        let mut seen = HashSet::new();
        if let Some(twin) = candidates.iter().position(|candidate| !seen.insert(candidate.key_words())) {
            let why = format!("the candidate `{}` is the same as an earlier one", tune.describe(twin));
            return Err(SettingError::new("tune", why));
        }
        Ok(Self::of(tune, given.iter().cloned().collect(), candidates))
    }

    pub(crate) fn of(tune: Tune, given: Values, candidates: Vec<Algorithm>) -> Self {
        let all = Vec::from_iter(candidates.iter().map(|candidate| candidate.key_words().join(" "))).join("\n");
        let metric = tune.metric.as_ref().map_or("main", Metric::name);
        Self { fingerprint: hash(format!("{} {metric}\n{all}", tune.inner_folds).as_bytes()), tune, given, candidates }
    }

    /// Refuses data that any candidate cannot take. Until the choice, a run is taken to cost what the costliest does.
    pub(crate) fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        let (folds, metric) = (self.tune.inner_folds, self.tune.metric(size.target));
        ensure(size.rows >= folds as usize, &format!("{} rows are too few for {folds} inner folds", size.rows))?;
        ensure(metric.applies_to(size.target), &format!("the data has {}, and so no `{metric}`", size.target))?;
        self.candidates.iter().try_fold(Estimate::new(0.0), |most, candidate| {
            candidate.estimate(size).map(|own| if own.seconds > most.seconds { own } else { most })
        })
    }

    /// The cause of a run's failure, from that of its inner run at this place.
    pub fn failure(&self, place: usize, cause: &str) -> String {
        let folds = self.tune.inner_folds as usize;
        let with = if self.tune.grid.is_empty() {
            String::new()
        } else {
            format!("with {} ", self.tune.describe(place / folds))
        };
        format!("{with}on inner fold {}: {cause}", place % folds)
    }
}

impl Run {
    /// Each candidate on each inner fold, candidate by candidate. There are none unless the algorithm is tuned.
    pub fn inner_runs(&self) -> impl Iterator<Item = Self> {
        self.algorithm.tuning().into_iter().flat_map(move |Tuning { tune, candidates, .. }| {
            let folds = tune.inner_folds;
            candidates.iter().flat_map(move |candidate| {
                (0..folds).map(move |fold| Self {
                    algorithm: candidate.clone(),
                    inner: Some(InnerFold { fold, folds }),

                    keep: Keep::default(),
                    ..self.clone()
                })
            })
        })
    }

    /// This run with the best candidate, given the score of each of its inner runs. Ties go to the first candidate.
    /// A fold that has no such score, as one with a single class has no `roc_auc`, does not count.
    /// There is no [`Choice`] if only a threshold was to be chosen.
    pub fn choose(&self, inner: &[InnerScore], target: Target) -> Result<(Self, Option<Choice>), Invalid> {
        let tuning = self.algorithm.tuning().expect("only a tuned run has scores to choose by");
        let (metric, folds) = (tuning.tune.metric(target), tuning.tune.inner_folds as usize);
        let scores: Option<Vec<f64>> =
            inner.chunks(folds).map(|own| mean(&metric, own.iter().map(|fold| fold.score))).collect();
        let advice =
            if self.algorithm.program().is_some() { "; a program must give probabilities for that" } else { "" };
        let scores =
            scores.ok_or_else(|| Invalid(format!("a candidate has no `{metric}` on any inner fold{advice}")))?;
        let is_better = |a: f64, b: f64| if metric.higher_is_better() { a > b } else { a < b };
        let chosen =
            (0..scores.len()).fold(0, |best, next| if is_better(scores[next], scores[best]) { next } else { best });
        let algorithm = tuning.candidates[chosen].clone();
        let threshold = algorithm.threshold().and_then(Wanted::goal).map(|_| {
            let found = mean(&Metric::THRESHOLD, inner[chosen * folds..][..folds].iter().map(|fold| fold.threshold));
            // More digits would be noise.
            let short = found.and_then(|least| format!("{least:.2e}").parse().ok());
            short.ok_or_else(|| {
                Invalid(
                    "there are too few positive rows, or groups with one, to choose a threshold by; set a number"
                        .into(),
                )
            })
        });
        let run = Self { algorithm, threshold: threshold.transpose()?, ..self.clone() };
        Ok((run, self.algorithm.tune().map(|_| Choice { chosen, scores })))
    }
}
