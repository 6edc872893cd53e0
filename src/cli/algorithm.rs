//! The flags of `train` that make its algorithm.

use std::collections::BTreeMap;

use eciton_learn::settings::{Value, value};
use eciton_runs::{Algorithm, AnyKind, Registry, SEARCH, SEARCH_METRIC, Tune};
use eciton_stats::Metric;
use serde_json::json;

use crate::cli::{Failure, Result};

const NO_MODEL: &str = "an outside program makes no model file here; run it in a study, or for a learner of your own, `fit` and `save` it in Python";

#[derive(clap::Args)]
pub struct AlgorithmFlags {
    /// `eciton settings` lists the kinds and their settings
    #[arg(long, value_name = "KIND")]
    algorithm: String,
    /// Change a setting
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Choose a setting among these values, by cross-validation on the rows; several make a grid
    #[arg(long, value_name = "KEY=VALUE,...", value_parser = assignment)]
    tune: Vec<(String, String)>,
    /// Let ants choose a setting, likewise: from a range, from a list such as 1,2,4, or with :log on a log scale
    #[arg(long, value_name = "KEY=FROM..TO", value_parser = assignment, conflicts_with = "tune")]
    search: Vec<(String, String)>,
    /// The folds of that cross-validation [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=Tune::MOST_FOLDS.into()))]
    inner_folds: Option<u32>,
    /// The score that chooses [default: accuracy, auprc or rrmse]
    #[arg(long, value_name = "NAME", value_parser = Metric::score)]
    metric: Option<Metric>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.trim().to_owned(), value.to_owned())).ok_or("write KEY=VALUE")
}

/// Splits at the commas, but for those within brackets, which are a formula's or a list's own.
fn values(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |c| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ',' && depth == 0
    })
}

/// A range or a list, as `search` takes it.
fn searched(kind: &AnyKind, name: &str, text: &str) -> Value {
    let (range, log) = text.trim().strip_suffix(":log").map_or((text, false), |range| (range, true));
    match range.split_once("..").map(|(from, to)| [from, to].map(value::from_text)) {
        Some([from, to]) if from.is_number() && to.is_number() => json!({ "from": from, "to": to, "log": log }),
        _ => values(text).map(|value| kind.read(name, value)).collect(),
    }
}

impl AlgorithmFlags {
    pub fn read(&self, registry: &Registry) -> Result<Algorithm> {
        let kind = registry.find(&self.algorithm)?;
        if kind.about.is_program {
            return Err(Failure::input(NO_MODEL));
        }
        let mut given = Vec::from_iter(self.set.iter().map(|(name, text)| (name.clone(), kind.read(name, text))));
        if let Some(twice) =
            (1..self.search.len()).find(|&at| self.search[..at].iter().any(|own| own.0 == self.search[at].0))
        {
            return Err(Failure::input(format!(
                "--search has `{}` twice; give it one range or one list",
                self.search[twice].0
            )));
        }
        let algorithm = if self.tune.is_empty() {
            given.extend(
                self.search.iter().map(|(name, text)| (format!("{SEARCH}.{name}"), searched(kind, name, text))),
            );
            let searches = registry.algorithm(kind.name(), &given)?.searches();
            if !searches && (self.inner_folds.is_some() || self.metric.is_some()) {
                return Err(Failure::input("--inner-folds and --metric need --tune, --search or `search_columns`"));
            }
            given.extend(self.inner_folds.map(|folds| ("inner_folds".into(), folds.into())));
            given.extend(self.metric.iter().map(|metric| (SEARCH_METRIC.into(), metric.name().into())));
            registry.algorithm(kind.name(), &given)?
        } else {
            let inner_folds = self.inner_folds.unwrap_or(Tune::USUAL_FOLDS);
            let mut tune = Tune { grid: BTreeMap::new(), inner_folds, metric: self.metric.clone() };
            for (name, text) in &self.tune {
                tune.grid.entry(name.clone()).or_default().extend(values(text).map(|value| kind.read(name, value)));
            }
            registry.tuned(kind.name(), &given, tune)?
        };
        if algorithm.is_outside() { Err(Failure::input(NO_MODEL)) } else { Ok(algorithm) }
    }
}
