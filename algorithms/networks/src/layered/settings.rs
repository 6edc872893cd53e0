//! The settings of `hm-network`, and the recipes that it tries where they leave a choice.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LayeredSettings {
    /// Hidden layers. With "none", trials on the validation rows choose.
    #[schemars(range(min = 1, max = 8))]
    pub layers: Option<u32>,
    /// Neurons in each hidden layer. With "none" it is 512 for several classes a row, and otherwise 16 to 128.
    #[schemars(range(min = 1, max = 8192))]
    pub hidden: Option<u32>,
    /// The chance that a hidden neuron is left out for a row in training. With "none", the trials choose.
    #[schemars(range(min = 0, max = 0.95))]
    pub dropout: Option<f64>,
    /// The chance that an input is left out for a row in training. With "none", the trials choose.
    #[schemars(range(min = 0, max = 0.95))]
    pub input_dropout: Option<f64>,
    /// Passes over the training rows. With "none", as many as were best in the trial.
    #[schemars(range(min = 1, max = 100_000))]
    pub epochs: Option<u32>,
    /// The most epochs of a trial. With "none" it is 200, or fewer on large data.
    #[schemars(range(min = 1, max = 100_000))]
    pub max_epochs: Option<u32>,
    /// The share of the training rows that judges a trial. With "none" it is 0.2 for several classes a row, unless the
    /// dataset has a validation file, and otherwise about 0.1.
    #[schemars(range(min = 0.01, max = 0.9))]
    pub validation: Option<f64>,
    /// With one class or a number a row: the networks that are averaged. With "none", fewer as the data grows.
    #[schemars(range(min = 1, max = 100))]
    pub members: Option<u32>,
    /// About how much work the defaults take, as a multiple of the usual. Below 0.5 only one recipe is tried.
    #[schemars(range(min = 0.01, max = 100))]
    pub effort: f64,
    /// Rows in a batch. With "none" it is 64 for several classes a row, and otherwise 32 to 256.
    #[schemars(range(min = 1, max = 4096))]
    pub batch: Option<u32>,
    /// Adam's learning rate. With "none" it is 0.002 for several classes a row, and otherwise 0.005 to 0.01.
    #[schemars(range(min = 0.000_001, max = 0.1))]
    pub rate: Option<f64>,
    /// Weight decay: in each step, weights shrink by this times the learning rate. With "none" it is about 0.1.
    #[schemars(range(min = 0, max = 5))]
    pub decay: Option<f64>,
    /// The weight decay of the embeddings, which silences columns that tell little. With "none", the trials choose.
    #[schemars(range(min = 0, max = 9))]
    pub embedding_decay: Option<f64>,
    /// With several classes a row, one with fewer training rows gets no output, and keeps a fixed share of its parent's probability.
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub min_rows: u32,
    /// With several classes a row, the most outputs. They go to the commonest classes.
    #[schemars(range(min = 1, max = 200_000))]
    pub max_outputs: u32,
}

impl Default for LayeredSettings {
    fn default() -> Self {
        Self {
            layers: None,
            hidden: None,
            dropout: None,
            input_dropout: None,
            epochs: None,
            max_epochs: None,
            validation: None,
            members: None,
            effort: 1.0,
            batch: None,
            rate: None,
            decay: None,
            embedding_decay: None,
            min_rows: 3,
            max_outputs: 4096,
        }
    }
}

/// A network's depth, and how it is kept from learning its rows by heart.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub layers: u32,
    pub dropout: f64,
    pub input_dropout: f64,
    pub embedding_decay: f64,
}

impl LayeredSettings {
    /// The recipes to try: the usual ones with the user's settings put in, less any duplicates.
    pub(super) fn recipes(&self, usual: &[Recipe]) -> Vec<Recipe> {
        let mut recipes = Vec::new();
        for usual in usual {
            let recipe = Recipe {
                layers: self.layers.unwrap_or(usual.layers),
                dropout: self.dropout.unwrap_or(usual.dropout),
                input_dropout: self.input_dropout.unwrap_or(usual.input_dropout),
                embedding_decay: self.embedding_decay.unwrap_or(usual.embedding_decay),
            };
            recipes.extend((!recipes.contains(&recipe)).then_some(recipe));
        }
        recipes
    }
}
