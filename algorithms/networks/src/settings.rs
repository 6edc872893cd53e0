//! The settings of the neural learners. The defaults are the paper's.

use eciton_colony::formula::{Formula, Variables};
use eciton_colony::policy::PolicyName;
use eciton_colony::search::Schedule;
use eciton_colony::{Bounds, Convergence, Depositor};
use eciton_data::Size;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::encoding::Scaling;
use crate::network::{Activation, Output, Shape};
use crate::quality::{OfRow, Quality};

/// The variables of `deposit_formula`.
pub struct OfDeposit;

impl Variables for OfDeposit {
    const NAMES: &'static [&'static str] = &["quality", "best", "iteration", "connections", "possible"];
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct NeuralSettings {
    /// How an ant's network is judged on the validation rows, or in `aco-r` on all. For a number it is always R².
    pub quality: Quality,
    /// A quality of your own: the mean of this over the rows that judge an ant, such as `1 - (1 - p)^3`.
    pub quality_formula: Option<Formula<OfRow>>,
    /// The power k of `cpe2`.
    #[schemars(range(min = 0.1, max = 100))]
    pub power: f64,
    /// Ants in an iteration of one colony.
    #[schemars(range(min = 1, max = 1000))]
    pub ants: u32,
    /// The most iterations of a colony.
    #[schemars(range(min = 1, max = 100_000))]
    pub iterations: u32,
    /// A colony has converged once `converge_on` has held for this many iterations.
    #[schemars(range(min = 1, max = 100_000))]
    pub convergence: u32,
    /// `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`: the best-so-far stands.
    pub converge_on: Convergence,
    /// The ants of all colonies together, up to a whole iteration. It takes the place of `iterations` and `convergence`.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub evaluations: Option<u32>,
    /// Islands that search side by side.
    #[schemars(range(min = 1, max = 256))]
    pub colonies: u32,
    /// Iterations between the meetings of islands.
    #[schemars(range(min = 1, max = 100_000))]
    pub exchange_every: u32,
    /// Epochs that an ant's network trains for.
    #[schemars(range(min = 0, max = 10_000))]
    pub ant_epochs: u32,
    /// The learning rate of an ant's network.
    #[schemars(range(min = 0.000_001, max = 10))]
    pub ant_rate: f64,
    /// Whether an ant starts from the best-so-far's weights, on the connections that they share.
    pub inherit: bool,
    /// The chance of each connection before any pheromone is laid.
    #[schemars(range(min = 0.001, max = 0.999))]
    pub density: f64,
    /// Which ants deposit pheromone, and how much. The page on formulas describes each policy.
    pub policy: PolicyName,
    /// Which ants deposit.
    pub depositor: Depositor,
    /// What an ant deposits, in place of its quality. The pheromone of its choices is multiplied by 1 plus this.
    pub deposit_formula: Option<Formula<OfDeposit>>,
    /// The power of the pheromone in an ant's choice of a connection. 0 switches the pheromone off.
    #[schemars(range(min = 0, max = 10))]
    pub alpha: f64,
    /// The share of their pheromone that choices lose in an iteration, if no ant deposits on them.
    #[schemars(range(min = 0, max = 0.999))]
    pub evaporation: f64,
    /// The least pheromone of a choice, as a multiple of what it starts with.
    #[schemars(range(min = 0, max = 1))]
    pub min_pheromone: f64,
    /// The most pheromone of a choice, as a multiple of what it starts with. 0 is no limit.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub max_pheromone: f64,
    /// The penalty for size. An ant's quality falls by this times its share of all possible connections.
    #[schemars(range(min = 0, max = 100))]
    pub price: f64,
    /// The share of the training rows that judges the ants, and stops the final training.
    #[schemars(range(min = 0.01, max = 0.9))]
    pub validation: f64,
    /// Epochs of the final training.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub epochs: u32,
    /// The learning rate of the final training.
    #[schemars(range(min = 0.000_001, max = 10))]
    pub rate: f64,
    /// Early stopping: the final training leaves the validation rows out, ends after this many epochs without a
    /// lower loss on them, and keeps the best weights. 0 is off.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub patience: u32,
    /// Hidden neurons. 0 is the number of attributes plus the number of classes.
    #[schemars(range(min = 0, max = 1000))]
    pub hidden: u32,
    /// A cap on hidden neurons. 0 is none.
    #[schemars(range(min = 0, max = 1000))]
    pub max_hidden: u32,
    /// New weights are uniform within plus or minus this.
    #[schemars(range(min = 0.001, max = 10))]
    pub weight_range: f64,
    /// `range` scales numbers to [0, 1]; `standard` to mean 0 and variance 1.
    pub scaling: Scaling,
    /// The most extra inputs for each numeric attribute. Each rises from -1 to 1 between two quantiles, which lets a
    /// network learn thresholds and skewed values quickly.
    #[schemars(range(min = 0, max = 64))]
    pub ramps: u32,
    /// The function of hidden neurons.
    pub activation: Activation,
    /// `logistic` outputs learn by squared error, `softmax` by cross-entropy. A number has a linear one.
    pub output: Output,
    /// Weight decay: after each epoch, weights shrink by this times the learning rate.
    #[schemars(range(min = 0, max = 1000))]
    pub decay: f64,
    /// Networks that vote, each from a search with its own learning and validation rows.
    #[schemars(range(min = 1, max = 256))]
    pub members: u32,
    /// Limits the work to that of this many rows. On more, `epochs`, `iterations` and then `ants` shrink in proportion.
    /// 0 is off.
    #[schemars(range(min = 0, max = 1_000_000_000))]
    pub work_rows: u32,
    /// Without a search this is the baseline: a full three-layer network, trained from new weights.
    pub searches: bool,
}

/// The amounts that `work_rows` lowers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Amounts {
    pub ants: u32,
    pub iterations: u32,
    pub epochs: u32,
}

impl NeuralSettings {
    /// The iterations are lowered first, and the ants once only one iteration is left.
    pub(crate) fn amounts(&self, rows: usize) -> Amounts {
        let Self { ants, iterations, epochs, work_rows, .. } = *self;
        let lowered = |amount: u32| match u64::from(work_rows) {
            0 => amount,
            full => (u64::from(amount) * full / rows.max(1) as u64).min(amount.into()) as u32,
        };
        Amounts {
            ants: lowered(ants * iterations).clamp(1, ants),
            iterations: lowered(iterations).max(1),
            epochs: lowered(epochs).max(epochs.min(2)),
        }
    }

    /// Of each member's search. The members share a budget equally.
    pub(crate) fn schedule(&self, rows: usize) -> Schedule {
        let Self { convergence, converge_on, colonies, exchange_every, evaluations, members, .. } = *self;
        let Amounts { ants, iterations, .. } = self.amounts(rows);
        let schedule =
            Schedule { converge_on, colonies, exchange_every, ..Schedule::new(ants, iterations, convergence) };
        schedule.spending(evaluations.map(|budget| budget.div_ceil(members)))
    }

    /// The inputs are an estimate: a nominal attribute gets no ramps, and a number's cells decide how many it gets.
    pub(crate) fn shape(&self, size: &Size) -> Shape {
        let hidden = if self.hidden == 0 { size.attributes + size.outputs() } else { self.hidden as usize };
        let hidden = if self.max_hidden == 0 { hidden } else { hidden.min(self.max_hidden as usize) };
        Shape { inputs: size.inputs + size.attributes * self.ramps as usize, hidden, outputs: size.outputs() }
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds { least: self.min_pheromone, most: self.max_pheromone }
    }
}

impl Default for NeuralSettings {
    fn default() -> Self {
        Self {
            quality: Quality::QuadraticLoss,
            quality_formula: None,
            power: 2.0,
            ants: 10,
            iterations: 1000,
            convergence: 10,
            converge_on: Convergence::Same,
            evaluations: None,
            colonies: 1,
            exchange_every: 5,
            ant_epochs: 10,
            ant_rate: 0.05,
            inherit: true,
            density: 0.5,
            policy: PolicyName::AntSystem,
            depositor: Depositor::IterationBest,
            deposit_formula: None,
            alpha: 1.0,
            evaporation: 0.0,
            min_pheromone: 0.0,
            max_pheromone: 0.0,
            price: 0.0,
            validation: 0.2,
            epochs: 1000,
            rate: 0.01,
            patience: 0,
            hidden: 0,
            max_hidden: 0,
            weight_range: 0.5,
            scaling: Scaling::Range,
            ramps: 0,
            activation: Activation::Logistic,
            output: Output::Logistic,
            decay: 0.0,
            members: 1,
            work_rows: 0,
            searches: true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_rows_lowers_the_iterations_and_then_the_ants() {
        let settings = NeuralSettings { ants: 4, iterations: 8, epochs: 100, work_rows: 1000, ..Default::default() };
        let amounts = [500, 2000, 16_000, 1_000_000].map(|rows| settings.amounts(rows));
        let found = amounts.map(|Amounts { ants, iterations, epochs }| [ants, iterations, epochs]);
        assert_eq!(found, [[4, 8, 100], [4, 4, 50], [2, 1, 6], [1, 1, 2]]);
    }
}
