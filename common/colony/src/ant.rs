//! An ant, and what a worker reports of it.

use serde::{Deserialize, Serialize};

/// A solution and its quality. Higher is better.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ant<S> {
    pub quality: f64,
    pub solution: S,
}

/// What a worker says of an ant: its quality, and its solution if the colony may need it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report<S> {
    pub quality: f64,
    pub solution: Option<S>,
}

impl<S> From<Ant<S>> for Report<S> {
    fn from(ant: Ant<S>) -> Self {
        Self { quality: ant.quality, solution: Some(ant.solution) }
    }
}
