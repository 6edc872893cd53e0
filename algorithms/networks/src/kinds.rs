//! The kinds that train networks.

use eciton_colony::Convergence;
use eciton_colony::policy::Archive;
use eciton_data::Target;
use eciton_learn::{Kind, Learner};

use crate::encoding::Scaling;
use crate::layered::LayeredLearner;
use crate::learner::NeuralLearner;
use crate::learner::aco_r::WeightLearner;
use crate::network::{Activation, Output};
use crate::quality::Quality;
use crate::settings::NeuralSettings;

/// The settings of the pheromone on connections.
const PHEROMONE: &[&str] =
    &["policy", "depositor", "deposit_formula", "alpha", "evaporation", "min_pheromone", "max_pheromone"];

fn kind(name: &str, summary: &str, defaults: NeuralSettings) -> Kind<NeuralLearner> {
    let kind = Kind::new(name, summary, NeuralLearner(defaults)).targets(&[Target::Class, Target::Number]);
    kind.without(&["searches"]).weighted().numerics(3).pinned()
}

/// The settings of the kinds and presets that do not follow the 2014 paper.
fn modern() -> NeuralSettings {
    NeuralSettings {
        scaling: Scaling::Standard,
        activation: Activation::Tanh,
        output: Output::Softmax,
        quality: Quality::CrossEntropy,
        ant_epochs: 3,
        ant_rate: 0.02,
        epochs: 100,
        rate: 0.005,
        ..NeuralSettings::default()
    }
}

pub fn ann_miner() -> Kind<impl Learner> {
    let summary = "ANN-Miner: a colony chooses a network's connections (Salama and Abdelbar, 2014).";
    let small = NeuralSettings { decay: 2.0, max_hidden: 12, density: 0.4, price: 0.2, ..modern() };
    let kind = kind("ann-miner", summary, NeuralSettings::default()).preset("small", NeuralLearner(small));
    kind.without(&["members", "work_rows"]).counts_iterations()
}

pub fn mlp() -> Kind<impl Learner> {
    let summary = "A full three-layer network trained by back-propagation: the 2014 paper's baseline, 3L-BP.";
    kind("mlp", summary, NeuralSettings { searches: false, ..NeuralSettings::default() })
        .without(&["quality", "power", "ants", "iterations", "convergence", "converge_on", "colonies"])
        .without(&["exchange_every", "ant_epochs", "ant_rate", "inherit", "density", "price", "members"])
        .without(&["quality_formula", "work_rows", "evaluations"])
        .without(PHEROMONE)
}

pub fn aco_r() -> Kind<impl Learner> {
    let summary = "A full three-layer network whose weights ants draw from an archive: ACO_R (Socha and Blum, 2007).";
    let learner = |epochs| {
        let network = NeuralSettings {
            ants: 16,
            iterations: 500,
            convergence: 100,
            converge_on: Convergence::NoImprovement,
            ant_epochs: 0,
            validation: 0.0,
            weight_range: 1.0,
            epochs,
            ..NeuralSettings::default()
        };
        WeightLearner { network: NeuralLearner(network), archive: Archive { size: 96, locality: 0.05, spread: 0.68 } }
    };
    Kind::new("aco-r", summary, learner(0))
        .preset("back-propagation", learner(NeuralSettings::default().epochs))
        .targets(&[Target::Class, Target::Number])
        .without(&["colonies", "exchange_every", "inherit", "density", "price", "members", "work_rows", "searches"])
        .without(PHEROMONE)
        .without(&["validation", "patience"])
        .weighted()
        .counts_iterations()
        .pinned()
}

pub fn ann_committee() -> Kind<impl Learner> {
    let summary = "Networks that vote. Each is the best of a short random search of topologies, with no pheromone.";
    let defaults = NeuralSettings {
        members: 16,
        alpha: 0.0,
        ants: 4,
        iterations: 8,
        density: 0.7,
        hidden: 24,
        ramps: 3,
        decay: 4.0,
        ..modern()
    };
    let fast = NeuralSettings {
        members: 8,
        ants: 2,
        iterations: 4,
        ant_epochs: 1,
        rate: 0.01,
        decay: 2.0,
        work_rows: 4500,
        ..defaults.clone()
    };
    kind("ann-committee", summary, defaults)
        .preset("fast", NeuralLearner(fast))
        .without(PHEROMONE)
        .numerics(4)
        .counts_iterations()
}

pub fn hm_network() -> Kind<impl Learner> {
    let summary = "Networks of full layers, with embeddings for tables. No class gets more than its parents.";
    let kind = Kind::new("hm-network", summary, LayeredLearner::default()).preset("fast", LayeredLearner::fast());
    kind.targets(&[Target::Class, Target::Hierarchy, Target::Number]).weighted().holds_out().numerics(3).pinned()
}
