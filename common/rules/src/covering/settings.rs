//! The settings of the rule miners. The defaults are those of `hm-ant-miner`.

use eciton_colony::{Convergence, choices, settings};

use crate::counting::Impurity;

choices! {
    pub enum Quality {
        Variance = "variance",
        Klosgen = "klosgen",
        Distance = "distance",
        SensitivitySpecificity = "sensitivity-specificity",
    }
}

choices! {
    pub enum Heuristic {
        Purity = "purity",
        Correlation = "correlation",
    }
}

choices! {
    pub enum Roulette {
        Plain = "plain",
        Orderly = "orderly",
    }
}

choices! {
    pub enum Update {
        Plain = "plain",
        Intensive = "intensive",
    }
}

choices! {
    pub enum Sides {
        Purer = "purer",
        Either = "either",
    }
}

settings! {
    pub struct RuleSettings {
        /// Ants in an iteration of one colony.
        ants: u32 = 10, [1, 10_000];
        /// The most iterations for one rule.
        iterations: u32 = 10, [1, 100_000];
        /// A colony rests once `converge_on` has held for this many iterations.
        convergence: u32 = 10, [1, 100_000];
        /// `same`: the iteration's best rule repeats. `no-improvement`: the best-so-far stands.
        converge_on: Convergence = Convergence::Same;
        /// Islands that search for each rule side by side.
        colonies: u32 = 1, [1, 256];
        /// Iterations between the meetings of islands.
        exchange_every: u32 = 5, [1, 100_000];
        /// What rules are ranked and pruned by.
        quality: Quality = Quality::Variance;
        /// The power of a rule's coverage in `klosgen` and `distance`, and in the intensive update.
        coverage_power: f64 = 0.4323, [0, 2];
        /// What cuts and the heuristic measure. `entropy` is for flat data.
        impurity: Impurity = Impurity::Variance;
        /// `purity` favours terms with a low impurity; `correlation` also those that go with the term just chosen.
        heuristic: Heuristic = Heuristic::Purity;
        /// `orderly` ranks the candidate terms, and spins among the better half.
        roulette: Roulette = Roulette::Plain;
        /// `plain`: the iteration's best rule deposits 1 + Q. `intensive`: the best-so-far deposits 1 + 2Q, with Q its
        /// Klösgen measure.
        update: Update = Update::Plain;
        /// The share of pheromone that other edges lose when a rule deposits, beyond what scaling takes.
        evaporation: f64 = 0.0, [0, 0.999];
        /// Which side of a numeric cut a term takes: the `purer` one, or `either`, as the ant chooses.
        side: Sides = Sides::Purer;
        /// The fewest rows that a rule covers.
        min_rows: u32 = 10, [1, 1_000_000_000];
        /// Covering stops with this many rows left.
        uncovered: u32 = 10, [0, 1_000_000_000];
        /// The most rules, the default rule included. 0 is no limit.
        max_rules: u32 = 0, [0, 1_000_000];
        /// The most terms of a rule. 0 is no limit.
        max_terms: u32 = 0, [0, 1000];
        /// Whether a rule is dropped unless it lowers the error on held-out rows.
        validation_stop: bool = false;
        /// The share of the training rows that the validation stop holds out.
        validation: f64 = 1.0 / 3.0, [0.01, 0.9];
        /// So many dropped rules in a row end the list.
        patience: u32 = 3, [1, 1000];
        /// Each rule's prediction is drawn toward the prior by this many rows' worth.
        smoothing: f64 = 0.0, [0, 1_000_000];
        /// A class of a hierarchy weighs this times the mean of its parents.
        class_weight: f64 = 0.75, [0.01, 1];
        /// Numbers are cut at no more than this many quantiles of the training rows. 0 cuts at every midpoint.
        bins: u32 = 0, [0, 65_536];
        /// Spreads the rows over this many shards, for data too large for one worker. It needs `bins`, and never
        /// changes a result. 0 is off.
        shards: u32 = 0, [0, 4096];
    }
}
