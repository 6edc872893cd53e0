//! The settings of the rule miners. The defaults are those of `hm-ant-miner`.

use eciton_colony::formula::{Formula, Variables};
use eciton_colony::policy::AntSystem;
use eciton_colony::{Bounds, Convergence, Depositor};
use eciton_trees::Impurity;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::quality::{OfRule, Quality};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Heuristic {
    Purity,
    Correlation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Roulette {
    Plain,
    Orderly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Update {
    Plain,
    Intensive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Sides {
    Purer,
    Either,
}

/// What a `deposit_formula` can name.
pub struct OfDeposit;

impl Variables for OfDeposit {
    const NAMES: &'static [&'static str] = &["quality", "best", "iteration", "terms", "rows", "klosgen"];
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RuleSettings {
    /// Ants in an iteration of one colony.
    #[schemars(range(min = 1, max = 10_000))]
    pub ants: u32,
    /// The most iterations for one rule.
    #[schemars(range(min = 1, max = 100_000))]
    pub iterations: u32,
    /// A colony has converged once `converge_on` has held for this many iterations.
    #[schemars(range(min = 1, max = 100_000))]
    pub convergence: u32,
    /// `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`: the best-so-far stands.
    pub converge_on: Convergence,
    /// The most ants for all rules together, up to a whole iteration. It takes the place of `iterations` and `convergence`.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub evaluations: Option<u32>,
    /// Islands that search for each rule side by side.
    #[schemars(range(min = 1, max = 256))]
    pub colonies: u32,
    /// Iterations between the meetings of islands.
    #[schemars(range(min = 1, max = 100_000))]
    pub exchange_every: u32,
    /// What rules are ranked and pruned by.
    pub quality: Quality,
    /// A quality of your own, such as `(tp + 1) / (tp + fp + classes)`. A rule must score above 0 to be kept.
    pub quality_formula: Option<Formula<OfRule>>,
    /// The power of a rule's coverage in `klosgen` and `distance`, and in the intensive update.
    #[schemars(range(min = 0, max = 2))]
    pub coverage_power: f64,
    /// A rule's quality is this times the share of its rows' squared error that it takes away, plus the rest times its
    /// share of the rows.
    #[schemars(range(min = 0, max = 1))]
    pub error_weight: f64,
    /// What cuts and the heuristic measure. `entropy` is for flat data.
    pub impurity: Impurity,
    /// `purity` favours terms with a low impurity; `correlation` also those that go with the term just chosen.
    pub heuristic: Heuristic,
    /// A heuristic of your own, from the rule that has only that term, such as `tp / rows`.
    pub heuristic_formula: Option<Formula<OfRule>>,
    /// `orderly` ranks the candidate terms, and spins among the better half.
    pub roulette: Roulette,
    /// `plain`: the iteration's best rule deposits 1 + Q. `intensive`: the best-so-far deposits 1 + 2Q, with Q its
    /// Klösgen measure.
    pub update: Update,
    /// Which ants deposit, in place of the one that `update` names.
    pub depositor: Option<Depositor>,
    /// An ant's edges are multiplied by 1 plus this, in place of the amount that `update` names.
    pub deposit_formula: Option<Formula<OfDeposit>>,
    /// The power of the pheromone in an ant's choice of a term. 0 switches the pheromone off.
    #[schemars(range(min = 0, max = 10))]
    pub alpha: f64,
    /// The power of the heuristic in that choice. 0 switches it off.
    #[schemars(range(min = 0, max = 10))]
    pub beta: f64,
    /// The share of pheromone that other edges lose in an iteration, beyond what scaling takes.
    #[schemars(range(min = 0, max = 0.999))]
    pub evaporation: f64,
    /// The least pheromone of an edge, as a multiple of what it starts with.
    #[schemars(range(min = 0, max = 1))]
    pub min_pheromone: f64,
    /// The most pheromone of an edge, as a multiple of what it starts with. 0 is no limit.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub max_pheromone: f64,
    /// Which side of a numeric cut a term takes: the `purer` one, or `either`, as the ant chooses.
    pub side: Sides,
    /// The fewest rows that a rule covers.
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub min_rows: u32,
    /// Covering stops with this many rows left.
    #[schemars(range(min = 0, max = 1_000_000_000))]
    pub uncovered: u32,
    /// The most rules, the default rule included. 0 is no limit.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub max_rules: u32,
    /// The most terms of a rule. 0 is no limit.
    #[schemars(range(min = 0, max = 1000))]
    pub max_terms: u32,
    /// Whether a rule is dropped unless it lowers the error on held-out rows.
    pub validation_stop: bool,
    /// The share of the training rows that the validation stop holds out.
    #[schemars(range(min = 0.01, max = 0.9))]
    pub validation: f64,
    /// The list ends after this many dropped rules in a row.
    #[schemars(range(min = 1, max = 1000))]
    pub patience: u32,
    /// Each rule's prediction is drawn toward the prior by this many rows' worth.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub smoothing: f64,
    /// In a hierarchy, the weight of a class is this times the mean weight of its parents.
    #[schemars(range(min = 0.01, max = 1))]
    pub level_weight: f64,
    /// Numbers are cut at no more than this many quantiles of the training rows. 0 cuts at every midpoint.
    #[schemars(range(min = 0, max = 65_536))]
    pub bins: u32,
    /// Spreads the rows over this many shards, for data too large for one worker. It needs `bins`, and never
    /// changes a result. 0 is off.
    #[schemars(range(min = 0, max = 4096))]
    pub shards: u32,
}

impl RuleSettings {
    pub(super) fn policy(&self) -> AntSystem {
        let usual = if self.update == Update::Plain { Depositor::IterationBest } else { Depositor::BestSoFar };
        AntSystem { depositor: self.depositor.unwrap_or(usual), evaporation: self.evaporation }
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds { least: self.min_pheromone, most: self.max_pheromone }
    }

    /// Whether a deposit may depend on a rule's Klösgen measure.
    pub(super) fn deposits_by_klosgen(&self) -> bool {
        self.update == Update::Intensive || self.deposit_formula.is_some()
    }
}

impl Default for RuleSettings {
    fn default() -> Self {
        Self {
            ants: 10,
            iterations: 10,
            convergence: 10,
            converge_on: Convergence::Same,
            evaluations: None,
            colonies: 1,
            exchange_every: 5,
            quality: Quality::Variance,
            quality_formula: None,
            coverage_power: 0.4323,
            error_weight: 0.59,
            impurity: Impurity::Variance,
            heuristic: Heuristic::Purity,
            heuristic_formula: None,
            roulette: Roulette::Plain,
            update: Update::Plain,
            depositor: None,
            deposit_formula: None,
            alpha: 1.0,
            beta: 1.0,
            evaporation: 0.0,
            min_pheromone: 0.0,
            max_pheromone: 0.0,
            side: Sides::Purer,
            min_rows: 10,
            uncovered: 10,
            max_rules: 0,
            max_terms: 0,
            validation_stop: false,
            validation: 1.0 / 3.0,
            patience: 3,
            smoothing: 0.0,
            level_weight: 0.75,
            bins: 0,
            shards: 0,
        }
    }
}
