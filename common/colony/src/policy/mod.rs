//! Pheromone policies: one small trait, and a module for each published method.
//! `docs/development.md` says how to add one.

mod ant_system;
mod archive;
mod contract;
mod graph;
mod max_min;
mod mixed_archive;
mod rank;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use ant_system::AntSystem;
pub use archive::{Archive, Guide};
pub use contract::{Iteration, Policy};
pub use graph::{Depositor, Graph, Update};
pub use max_min::MaxMin;
pub use mixed_archive::{Mixed, MixedArchive};
pub use rank::Rank;

/// The policies that a user can select for a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PolicyName {
    AntSystem,
    MaxMin,
    Rank,
}

impl PolicyName {
    pub fn policy<G: Graph>(self, depositor: Depositor, evaporation: f64) -> Box<dyn Policy<G>> {
        match self {
            Self::AntSystem => Box::new(AntSystem { depositor, evaporation }),
            Self::MaxMin => Box::new(MaxMin { depositor, evaporation, p_best: MaxMin::P_BEST, is_exact: true }),
            Self::Rank => Box::new(Rank { evaporation }),
        }
    }
}
