//! The settings of the neural learners. The defaults are the paper's.

use eciton_colony::{Convergence, choices, settings};

choices! {
    pub enum Quality {
        Accuracy = "acc",
        Cpe = "cpe",
        CpePower = "cpe2",
        CpeMedian = "cpem",
        QuadraticLoss = "qlf",
        CrossEntropy = "ce",
        InformationReward = "bir",
    }
}

choices! {
    pub enum Activation {
        Logistic = "logistic",
        Tanh = "tanh",
    }
}

choices! {
    pub enum Output {
        /// Trained on squared error.
        Logistic = "logistic",
        /// Trained on cross-entropy.
        Softmax = "softmax",
    }
}

choices! {
    pub enum Scaling {
        Range = "range",
        Standard = "standard",
    }
}

settings! {
    pub struct NeuralSettings {
        /// How an ant's network is judged on the validation rows.
        quality: Quality = Quality::QuadraticLoss;
        /// The power k of `cpe2`.
        power: f64 = 2.0, [0.1, 100];
        /// Ants in an iteration of one colony.
        ants: u32 = 10, [1, 1000];
        /// The most iterations of a colony.
        iterations: u32 = 1000, [1, 100_000];
        /// A colony rests once `converge_on` has held for this many iterations.
        convergence: u32 = 10, [1, 100_000];
        /// `same`: the iteration's best topology repeats. `no-improvement`: the best-so-far stands.
        converge_on: Convergence = Convergence::Same;
        /// Islands that search side by side.
        colonies: u32 = 1, [1, 256];
        /// Iterations between the meetings of islands.
        exchange_every: u32 = 5, [1, 100_000];
        /// Epochs that an ant's network trains for.
        ant_epochs: u32 = 10, [1, 10_000];
        /// The learning rate of an ant's network.
        ant_rate: f64 = 0.05, [0.000_001, 10];
        /// Whether an ant starts from the best-so-far's weights, on the connections that they share.
        inherit: bool = true;
        /// The chance of each connection before any pheromone is laid.
        density: f64 = 0.5, [0.001, 0.999];
        /// Taken off an ant's quality, times the share of all possible connections that it has.
        price: f64 = 0.0, [0, 100];
        /// The share of the training rows that judges the ants, and stops the final training.
        validation: f64 = 0.2, [0.01, 0.9];
        /// Epochs of the final training.
        epochs: u32 = 1000, [0, 1_000_000];
        /// The learning rate of the final training.
        rate: f64 = 0.01, [0.000_001, 10];
        /// Early stopping: the final training leaves the validation rows out, ends after this many epochs without a
        /// lower loss on them, and keeps the best weights. 0 is off.
        patience: u32 = 0, [0, 1_000_000];
        /// Hidden neurons. 0 is the number of attributes plus the number of classes.
        hidden: u32 = 0, [0, 1000];
        /// A cap on hidden neurons. 0 is none.
        max_hidden: u32 = 0, [0, 1000];
        /// New weights are uniform within plus or minus this.
        weight_range: f64 = 0.5, [0.001, 10];
        /// `range` scales numbers to [0, 1]; `standard` to mean 0 and variance 1.
        scaling: Scaling = Scaling::Range;
        /// Gives each number up to so many more inputs, each of which rises from -1 to 1 between two of its quantiles.
        /// They let a network learn thresholds and skewed values quickly.
        ramps: u32 = 0, [0, 64];
        /// The function of hidden neurons.
        activation: Activation = Activation::Logistic;
        /// `logistic` outputs learn by squared error, `softmax` by cross-entropy.
        output: Output = Output::Logistic;
        /// Weight decay: after each epoch, weights shrink by this times the learning rate.
        decay: f64 = 0.0, [0, 1000];
        /// Networks that vote, each from a colony with its own learning and validation rows.
        members: u32 = 1, [1, 256];
    }
}
