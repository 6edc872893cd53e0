//! What a blend's parts hand to it, and their mean.

use std::borrow::Cow;
use std::sync::Arc;

use eciton_data::Schema;
use eciton_learn::{Invalid, decode, encode, ensure};
use ndarray::Array2;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::algorithm::Algorithm;
use crate::any_model::{AnyModel, Encoded};
use crate::blend_model::{BlendModel, average};
use crate::model_file::error::MODEL_VERSION;
use crate::program::{Predicted, Provenance};
use crate::registry::Registry;

/// As it travels and is stored.
#[derive(Serialize, Deserialize)]
enum Stored<'a> {
    Model(#[serde(borrow)] Encoded<'a>),
    Outputs(Cow<'a, Array2<f64>>, String),
}

pub(crate) enum Part {
    Model(Arc<dyn AnyModel>),
    /// An outside program has no model. These are its outputs for the test rows, and its versions.
    Outputs(Array2<f64>, String),
}

impl Part {
    pub fn of_model(model: &dyn AnyModel) -> Result<Vec<u8>, Invalid> {
        encode(&Stored::Model(Encoded::of(model).map_err(|error| Invalid(error.to_string()))?))
    }

    pub fn of_program(predicted: &Predicted) -> Result<Vec<u8>, Invalid> {
        encode(&Stored::Outputs(Cow::Borrowed(&predicted.outputs), predicted.provenance.versions.clone()))
    }

    pub fn read(bytes: &[u8], algorithm: &Algorithm) -> Result<Self, Invalid> {
        let malformed = |cause: String| Invalid(format!("a part is malformed: {cause}"));
        match postcard::from_bytes(bytes).map_err(|error| malformed(error.to_string()))? {
            Stored::Outputs(outputs, versions) => Ok(Self::Outputs(outputs.into_owned(), versions)),
            Stored::Model(model) => {
                let model = Registry::of(algorithm).read_model(algorithm.kind().name(), model, MODEL_VERSION, 1);
                model.map(Self::Model).map_err(|error| malformed(error.to_string()))
            }
        }
    }

    /// From the state that a blend with these parts starts from.
    pub fn read_all(state: &[u8], algorithms: &[Algorithm]) -> Result<Vec<Self>, Invalid> {
        let all: Vec<ByteBuf> = decode(state)?;
        ensure(all.len() == algorithms.len(), "the state does not fit the blend's parts")?;
        all.iter().zip(algorithms).map(|(bytes, algorithm)| Self::read(bytes, algorithm)).collect()
    }

    /// The model of a blend, if each of its parts has one.
    pub fn blend(parts: &[Self], algorithms: &[Algorithm]) -> Option<Arc<dyn AnyModel>> {
        let models = parts.iter().map(|part| if let Self::Model(model) = part { Some(model.clone()) } else { None });
        let kinds = algorithms.iter().map(|algorithm| algorithm.kind().name().to_owned()).collect();
        Some(Arc::new(BlendModel { kinds, models: models.collect::<Option<_>>()? }))
    }

    /// The mean of their outputs for the test rows.
    pub fn mean(parts: &[Self], schema: &Schema, test: &Array2<f64>) -> Result<Predicted, Invalid> {
        let (mut mean, mut versions) = (Array2::zeros((test.nrows(), schema.outputs())), Vec::new());
        for part in parts {
            let Self::Outputs(outputs, own) = part else { continue };
            ensure(outputs.dim() == mean.dim(), "a part's outputs are of other rows")?;
            versions.extend(Some(&**own).filter(|own| !own.is_empty() && !versions.contains(own)));
        }
        let (cells, all) = test.as_slice().zip(mean.as_slice_mut()).expect("both are stored row by row");
        average(parts.len(), all, |part, own| match &parts[part] {
            Self::Model(model) => model.predict(schema, cells, own),
            Self::Outputs(outputs, _) => own.iter_mut().zip(outputs).for_each(|(own, &output)| *own = output),
        });
        let provenance = Provenance { versions: versions.join("; "), cpu_seconds: 0.0 };
        Ok(Predicted { outputs: mean, decided: None, is_crisp: false, provenance })
    }
}
