//! An algorithm with its settings, and training one model with it.

use std::fmt::Display;
use std::panic::{RefUnwindSafe, UnwindSafe};

use eciton_runs::{Registry, Run, Runner, run_locally};

use crate::dataset::Dataset;
use crate::error::Error;
use crate::kinds::BUILT_IN;
use crate::model::Model;

/// A kind of algorithm with its settings, as `eciton settings` lists them.
#[derive(Clone, Debug)]
pub struct Algorithm {
    checked: eciton_runs::Algorithm,
    /// As they were given, since a `preset` goes under all others, whenever it comes.
    settings: Vec<(String, String)>,
    registry: Registry,
}

// Nothing in it is ever changed, so a panic leaves nothing half done.
impl UnwindSafe for Algorithm {}
impl RefUnwindSafe for Algorithm {}

impl Algorithm {
    /// One of Eciton's own kinds, with its default settings.
    pub fn new(kind: &str) -> Result<Self, Error> {
        Self::of(&BUILT_IN, kind)
    }

    pub(crate) fn of(registry: &Registry, kind: &str) -> Result<Self, Error> {
        let checked = registry.algorithm(kind, &[]);
        Ok(Self { checked: checked.map_err(Error::new)?, settings: Vec::new(), registry: registry.clone() })
    }

    /// Changes a setting, and checks it at once. The value is read as `train --set` reads it.
    pub fn set(mut self, name: &str, value: impl Display) -> Result<Self, Error> {
        self.settings.push((name.into(), value.to_string()));
        self.checked =
            self.registry.algorithm_from_text(self.checked.kind().name(), &self.settings).map_err(Error::new)?;
        Ok(self)
    }

    /// Trains on the calling thread. The model is the one that `eciton train` gives for the same seed.
    pub fn fit(&self, dataset: &Dataset, seed: u64) -> Result<Model, Error> {
        self.fit_on(&Runner::new().threads(1), dataset, seed)
    }

    /// Trains the same model on a runner's threads.
    pub fn fit_on(&self, runner: &Runner, dataset: &Dataset, seed: u64) -> Result<Model, Error> {
        self.registry.check(&self.checked, &dataset.data).map_err(Error::new)?;
        let run = Run::training_on(&dataset.data, &self.checked, seed);
        let outcome = run_locally(runner, &[(run, dataset.data.clone())]).map_err(Error::cancelled)?.remove(0);
        Model::of(&self.registry, outcome.map_err(Error::new)?.model.as_ref().expect("a training run keeps its model"))
    }
}
