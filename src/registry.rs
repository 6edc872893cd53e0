//! The kinds that a program has, and the ways in that need them.

use std::path::Path;

use eciton_learn::{Kind, Learner};

use crate::{Algorithm, Error, Model, Study, kinds};

/// Eciton's own kinds of algorithm, and any that are added.
#[derive(Clone, Debug)]
pub struct Registry(pub(crate) eciton_runs::Registry);

impl Default for Registry {
    fn default() -> Self {
        Self(kinds::BUILT_IN.clone())
    }
}

impl Registry {
    /// Has Eciton's own kinds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a kind.
    ///
    /// # Panics
    ///
    /// If its name is taken, or it is declared wrongly: a default that its own setting does not take, say.
    #[must_use]
    pub fn with<L: Learner>(self, kind: Kind<L>) -> Self {
        Self(self.0.with(kind))
    }

    /// For the Python package, which is built with the crates behind this one.
    #[doc(hidden)]
    pub fn into_inner(self) -> eciton_runs::Registry {
        self.0
    }

    /// The names of its kinds.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.0.kinds().iter().map(|kind| kind.name())
    }

    /// Like [`Algorithm::new`], for any of its kinds.
    pub fn algorithm(&self, kind: &str) -> Result<Algorithm, Error> {
        Algorithm::of(&self.0, kind)
    }

    /// Like [`Model::from_json`], for any of its kinds.
    pub fn model_from_json(&self, json: &str) -> Result<Model, Error> {
        self.model_from_bytes(json.as_bytes())
    }

    /// Like [`Model::from_bytes`], for any of its kinds.
    pub fn model_from_bytes(&self, bytes: &[u8]) -> Result<Model, Error> {
        Model::of(&self.0, bytes)
    }

    /// Like [`Study::read`], for any of its kinds.
    pub fn read_study(&self, path: impl AsRef<Path>) -> Result<Study, Error> {
        Study::of_file(&self.0, path.as_ref())
    }

    /// Like [`Study::from_toml`], for any of its kinds.
    pub fn study_from_toml(&self, text: &str) -> Result<Study, Error> {
        Study::of_text(&self.0, text)
    }
}
