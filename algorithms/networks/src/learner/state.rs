//! What a run keeps between its phases.

use std::ops::Range;

use eciton_colony::search::Search;
use eciton_colony::{Ant, Report, Seed, TracePoint};
use eciton_learn::{Invalid, ensure};
use serde::{Deserialize, Serialize};

use super::cost::{LANES, STRETCH, epoch_seconds};
use super::data::NeuralData;
use crate::construction::Pheromone;
use crate::network::{Network, Shape};
use crate::settings::NeuralSettings;

#[derive(Serialize, Deserialize)]
pub struct State {
    pub(super) seed: Seed,
    pub(super) shape: Shape,
    pub(super) rows: usize,
    /// The mean of the members' traces.
    pub(super) trace: Vec<TracePoint>,
    pub(super) evaluations: u64,
    pub(super) stage: Stage,
}

/// Each stage has one entry for each member.
#[derive(Serialize, Deserialize)]
pub(super) enum Stage {
    Search(Vec<Search<Pheromone, Network>>),
    Final { epoch: u32, finals: Vec<FinalNetwork> },
}

/// A member's network in its final training.
#[derive(Serialize, Deserialize)]
pub(super) struct FinalNetwork {
    pub network: Network,
    /// With early stopping: the best weights so far, and the epochs since.
    pub best: Option<Ant<Network>>,
    pub stale: u32,
}

impl State {
    pub(super) fn new(data: &NeuralData, seed: Seed, stage: Stage) -> Self {
        Self { seed, shape: data.shape, rows: data.all.len(), trace: Vec::new(), evaluations: 0, stage }
    }

    /// Checks the networks that came from workers.
    pub(super) fn check(&self, answers: &[Report<Network>]) -> Result<(), Invalid> {
        let mut networks = answers.iter().filter_map(|report| report.solution.as_ref());
        ensure(networks.all(|network| network.has_shape(self.shape)), "a network has the wrong shape")
    }

    /// The epochs of the final training's phase that starts at `epoch`.
    pub(super) fn epochs_from(&self, settings: &NeuralSettings, epoch: u32) -> Range<u32> {
        let affordable = (STRETCH.1 / (f64::from(LANES) * epoch_seconds(self.shape, self.rows))) as u32;
        let stretch = if settings.patience > 0 { 1 } else { affordable.clamp(1, STRETCH.0) };
        epoch..settings.amounts(self.rows).epochs.min(epoch + stretch)
    }
}

impl Stage {
    pub fn final_training(networks: impl Iterator<Item = Network>) -> Self {
        Self::Final {
            epoch: 0,
            finals: networks.map(|network| FinalNetwork { network, best: None, stale: 0 }).collect(),
        }
    }
}

impl FinalNetwork {
    pub fn is_training(&self, settings: &NeuralSettings) -> bool {
        settings.patience == 0 || self.stale < settings.patience
    }
}
