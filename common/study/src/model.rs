//! The model file: versioned JSON with all that a prediction needs.

use std::collections::{BTreeMap, HashMap};

use eciton_colony::settings::Value;
use eciton_data::Schema;
use eciton_neural::NeuralModel;
use eciton_rules::RuleModel;
use serde::{Deserialize, Serialize};

use crate::{Importance, Metric, NUMERICS, Run};

const FORMAT: &str = "eciton-model";
/// Version 2 added the `factor` of a network's input. A model that has none is written as version 1, for older readers.
pub const MODEL_VERSION: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Body {
    /// Each class's share of the training rows.
    Prior(Vec<f64>),
    Networks(NeuralModel),
    Rules(RuleModel),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    format: String,
    version: u32,
    pub numerics: u32,
    pub algorithm: String,
    pub settings: BTreeMap<String, Value>,
    pub seed: u64,
    pub schema: Schema,
    pub model: Body,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub importance: Option<Importance>,
}

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("the model file is cut off; copy or train it again")]
    CutOff,
    #[error("this is not an Eciton model file")]
    Foreign,
    #[error(
        "the model file has format version {0}, and this Eciton reads up to {MODEL_VERSION}; a newer Eciton opens it"
    )]
    Newer(u32),
    #[error("the model file is damaged: {0}")]
    Damaged(String),
}

impl Model {
    pub(crate) fn new(run: &Run, schema: Schema, model: Body) -> Self {
        let (algorithm, settings) = (run.algorithm.kind().name.to_owned(), run.algorithm.all_settings());
        let has_factors = matches!(&model, Body::Networks(neural) if neural.encoding.has_factors());
        Self {
            format: FORMAT.into(),
            version: if has_factors { 2 } else { 1 },
            numerics: NUMERICS,
            algorithm,
            settings,
            seed: run.seed,
            schema,
            model,
            importance: None,
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a model has only text for keys") + "\n"
    }

    pub fn from_json(bytes: &[u8]) -> Result<Self, ModelError> {
        #[derive(Deserialize)]
        struct Stamp {
            format: String,
            version: u32,
        }
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        match serde_json::from_str::<Stamp>(&text) {
            Err(error) if error.is_eof() => return Err(ModelError::CutOff),
            Err(error) if error.is_syntax() && text.contains(FORMAT) => {
                return Err(ModelError::Damaged(error.to_string()));
            }
            Ok(Stamp { format, version }) if format == FORMAT && version > MODEL_VERSION => {
                return Err(ModelError::Newer(version));
            }
            Ok(Stamp { format, .. }) if format == FORMAT => {}
            _ => return Err(ModelError::Foreign),
        }
        let model: Self = serde_json::from_str(&text).map_err(|error| ModelError::Damaged(error.to_string()))?;
        let fits = model.schema.is_sound()
            && model.importance.as_ref().is_none_or(|measured| measured.rises.len() == model.schema.attributes.len())
            && match &model.model {
                Body::Prior(shares) => shares.len() == model.classes().len(),
                Body::Networks(networks) => networks.fits(&model.schema),
                Body::Rules(rules) => rules.fits(&model.schema),
            };
        fits.then_some(model)
            .ok_or_else(|| ModelError::Damaged("it does not fit its own attributes and classes".into()))
    }

    pub fn classes(&self) -> &[String] {
        &self.schema.classes.names
    }

    /// The place of each of these classes among the model's, if it has it.
    pub(crate) fn columns_of(&self, classes: &[String]) -> Vec<Option<usize>> {
        let known: HashMap<&String, usize> = self.classes().iter().zip(0..).collect();
        classes.iter().map(|name| known.get(name).copied()).collect()
    }

    /// Fills `out` with a probability for each class. `row` has a cell for each attribute of the schema.
    pub fn predict(&self, row: &[f64], out: &mut [f64]) {
        match &self.model {
            Body::Prior(shares) => out.copy_from_slice(shares),
            Body::Networks(networks) => networks.predict(row, out),
            Body::Rules(rules) => rules.predict(row, out),
        }
    }

    /// The rule or leaf that alone decides a row's prediction, in a model that has such.
    pub fn decider(&self, row: &[f64]) -> Option<usize> {
        match &self.model {
            Body::Prior(_) => Some(0),
            Body::Networks(_) => None,
            Body::Rules(rules) => rules.decider(row),
        }
    }

    pub fn sizes(&self) -> Vec<(Metric, usize)> {
        match &self.model {
            Body::Prior(_) => Vec::new(),
            Body::Networks(networks) => vec![(Metric::Connections, networks.connections())],
            Body::Rules(trees @ (RuleModel::Tree(_) | RuleModel::ClassTrees(_))) => {
                vec![(Metric::Leaves, trees.size().0)]
            }
            Body::Rules(rules) => {
                [Metric::Rules, Metric::Terms].into_iter().zip(<[usize; 2]>::from(rules.size())).collect()
            }
        }
    }
}
