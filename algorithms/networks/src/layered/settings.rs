//! The settings of `hm-network`, and the recipes that it tries where they leave a choice.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct LayeredSettings {
    /// Hidden layers. With "none", trials on the validation rows choose.
    #[schemars(range(min = 1, max = 8))]
    pub layers: Option<u32>,
    /// Neurons in each hidden layer.
    #[schemars(range(min = 1, max = 8192))]
    pub hidden: u32,
    /// The chance that a hidden neuron is left out for a row in training. With "none", the trials choose.
    #[schemars(range(min = 0, max = 0.95))]
    pub dropout: Option<f64>,
    /// The chance that an input is left out for a row in training. With "none", the trials choose.
    #[schemars(range(min = 0, max = 0.95))]
    pub input_dropout: Option<f64>,
    /// Passes over the training rows. With "none", as many as were best in the trial.
    #[schemars(range(min = 1, max = 100_000))]
    pub epochs: Option<u32>,
    /// The most epochs of a trial. With "none" it is 200, or as few as 20 on large data.
    #[schemars(range(min = 1, max = 100_000))]
    pub max_epochs: Option<u32>,
    /// The share of the training rows that judges the trials, unless the dataset has a validation file.
    #[schemars(range(min = 0.01, max = 0.9))]
    pub validation: f64,
    /// Rows in a batch.
    #[schemars(range(min = 1, max = 4096))]
    pub batch: u32,
    /// Adam's learning rate.
    #[schemars(range(min = 0.000_001, max = 0.1))]
    pub rate: f64,
    /// Weight decay: in each step, weights shrink by this times the learning rate.
    #[schemars(range(min = 0, max = 5))]
    pub decay: f64,
    /// A class with fewer training rows gets no output, and keeps a fixed share of its parent's probability.
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub min_rows: u32,
    /// The most outputs. They go to the commonest classes.
    #[schemars(range(min = 1, max = 200_000))]
    pub max_outputs: u32,
}

impl Default for LayeredSettings {
    fn default() -> Self {
        Self {
            layers: None,
            hidden: 512,
            dropout: None,
            input_dropout: None,
            epochs: None,
            max_epochs: None,
            validation: 0.2,
            batch: 64,
            rate: 0.002,
            decay: 0.1,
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
}

/// For noisy data, for clean data, for data that is all but free of noise, and for few rows with many inputs.
const RECIPES: [Recipe; 4] = [
    Recipe { layers: 3, dropout: 0.5, input_dropout: 0.2 },
    Recipe { layers: 3, dropout: 0.4, input_dropout: 0.05 },
    Recipe { layers: 2, dropout: 0.2, input_dropout: 0.0 },
    Recipe { layers: 1, dropout: 0.7, input_dropout: 0.2 },
];

impl LayeredSettings {
    /// The recipes to try: the usual ones with the user's settings put in, less any duplicates.
    pub(super) fn recipes(&self) -> Vec<Recipe> {
        let mut recipes = Vec::new();
        for usual in RECIPES {
            let recipe = Recipe {
                layers: self.layers.unwrap_or(usual.layers),
                dropout: self.dropout.unwrap_or(usual.dropout),
                input_dropout: self.input_dropout.unwrap_or(usual.input_dropout),
            };
            recipes.extend((!recipes.contains(&recipe)).then_some(recipe));
        }
        recipes
    }

    pub(super) fn has_trials(&self) -> bool {
        self.epochs.is_none() || self.recipes().len() > 1
    }
}
