//! What a blend's parts hand to it, and what it makes of that.

use std::borrow::Cow;
use std::sync::Arc;

use eciton_data::columns::Columns;
use eciton_data::{Schema, Truth, Weights};
use eciton_learn::description::Mix;
use eciton_learn::{Invalid, Voters, encode, ensure};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::algorithm::Algorithm;
use crate::any_model::{AnyModel, Encoded};
use crate::blend_model::BlendModel;
use crate::held_out::HeldOut;
use crate::mixing::{Mixed, Truths};
use crate::model_file::error::MODEL_VERSION;

use crate::with_columns::{columns_of_model, with_columns};

/// What a run has learnt, as it travels and is stored.
#[derive(Serialize, Deserialize)]
enum Stored<'a> {
    Model(#[serde(borrow)] Encoded<'a>, Option<Columns>),
    Outputs(Cow<'a, Array2<f64>>, String),
    Nothing,
}

/// One of the runs that a blend starts from. Those of a part stand together, and its run on all rows is the first.
#[derive(Serialize, Deserialize)]
pub(crate) struct Gathered<'a> {
    /// Among all parts that the blend may have.
    pub place: usize,
    #[serde(with = "serde_bytes")]
    pub bytes: &'a [u8],
}

pub(crate) enum Learnt {
    Model(Arc<dyn AnyModel>),
    /// An outside program has no model. These are its outputs for the test rows, and its versions.
    Outputs(Array2<f64>, String),
    /// A run on an inner fold hands in only its predictions.
    Nothing,
}

pub(crate) struct Part {
    pub kind: String,
    pub learnt: Learnt,
    pub held_out: HeldOut,
}

fn malformed(cause: impl std::fmt::Display) -> Invalid {
    Invalid(format!("a part is malformed: {cause}"))
}

impl Part {
    pub fn of_model(model: &dyn AnyModel, held_out: &HeldOut) -> Result<Vec<u8>, Invalid> {
        let encoded = Encoded::of(model).map_err(|error| Invalid(error.to_string()))?;
        encode(&(Stored::Model(encoded, columns_of_model(model).cloned()), held_out))
    }

    pub fn of_outputs(outputs: &Array2<f64>, versions: &str, held_out: &HeldOut) -> Result<Vec<u8>, Invalid> {
        encode(&(Stored::Outputs(Cow::Borrowed(outputs), versions.into()), held_out))
    }

    pub fn of_fold(held_out: &HeldOut) -> Result<Vec<u8>, Invalid> {
        encode(&(Stored::Nothing, held_out))
    }

    pub fn read(bytes: &[u8], algorithm: &Algorithm) -> Result<Self, Invalid> {
        let ((stored, held_out), kind) = (postcard::from_bytes(bytes).map_err(malformed)?, algorithm.kind().name());
        let learnt = match stored {
            Stored::Nothing => Learnt::Nothing,
            Stored::Outputs(outputs, versions) => Learnt::Outputs(outputs.into_owned(), versions),
            Stored::Model(model, columns) => {
                let model = algorithm.registry().read_model(kind, model, MODEL_VERSION, 1).map_err(malformed)?;
                Learnt::Model(with_columns(model, columns))
            }
        };
        Ok(Self { kind: kind.into(), learnt, held_out })
    }

    /// From the state that a blend starts from. Each has the held-out predictions of all its runs.
    pub fn read_all(state: &[u8], blend: &Algorithm) -> Result<Vec<Self>, Invalid> {
        let all: Vec<Gathered<'_>> = postcard::from_bytes(state).map_err(malformed)?;
        let read = |runs: &[Gathered<'_>]| {
            let algorithm =
                blend.all_parts().nth(runs[0].place).ok_or_else(|| malformed("the blend has no such part"))?;
            let mut part = Self::read(runs[0].bytes, algorithm)?;
            for fold in &runs[1..] {
                let HeldOut { rows, outputs } = Self::read(fold.bytes, algorithm)?.held_out;
                part.held_out.rows.extend(rows);
                part.held_out.outputs.extend(outputs);
            }
            Ok(part)
        };
        all.chunk_by(|a, b| a.place == b.place).map(read).collect()
    }

    pub fn voters(&self) -> Option<&Voters> {
        if let Learnt::Model(model) = &self.learnt { model.voters() } else { None }
    }

    /// Whether it knows only the prior before its voters are heard. The other parts then take that place.
    fn only_votes(&self) -> bool {
        matches!(&self.learnt, Learnt::Model(model) if model.voters().is_some() && model.parts().is_empty())
    }

    /// The parts that count, how they are mixed, and the mix of their held-out predictions. The rest is of the training rows.
    pub fn mix(
        mut parts: Vec<Self>,
        schema: &Schema,
        truth: &Truth,
        weights: &Weights,
    ) -> Result<(Vec<Self>, Mix, HeldOut), Invalid> {
        let fits = |Self { learnt, held_out: HeldOut { rows, outputs }, .. }: &Self| {
            !matches!(learnt, Learnt::Model(model) if !model.fits(schema))
                && outputs.len() == rows.len() * schema.outputs()
                && rows.iter().all(|&row| (row as usize) < truth.rows())
        };
        ensure(!parts.is_empty() && parts.iter().all(fits), "a part is of other rows")?;
        if !parts.iter().all(Self::only_votes) {
            parts.retain(|part| !part.only_votes());
        }
        let truths = Truths { target: schema.target(), outputs: schema.outputs(), truth, weights };
        let Mixed { parts: kept, mix, held_out } = truths.mix(&Vec::from_iter(parts.iter().map(|part| &part.held_out)));
        let parts = parts.into_iter().enumerate().filter(|(place, _)| kept.contains(place)).map(|(_, part)| part);
        Ok((parts.collect(), mix, held_out))
    }

    /// The model of a blend. Each part must have one.
    pub fn blend(
        parts: Vec<Self>,
        mix: Mix,
        voters: Option<Voters>,
        held_out: HeldOut,
    ) -> Result<Arc<dyn AnyModel>, Invalid> {
        let model = |Self { kind, learnt, .. }| {
            if let Learnt::Model(model) = learnt { Ok((kind, model)) } else { Err(malformed("it has no model")) }
        };
        let (kinds, models) = parts.into_iter().map(model).collect::<Result<_, _>>()?;
        Ok(Arc::new(BlendModel { kinds, models, mix, voters, held_out }))
    }
}
