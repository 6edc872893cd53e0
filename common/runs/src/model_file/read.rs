//! Reads and checks a model file of any version.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::error::{FORMAT, MODEL_VERSION, ModelError};
use super::file::ModelFile;
use super::{compact, upgrade};
use crate::any_model::{Encoded, ReadModel};
use crate::blend_model::{BlendModel, DEPTH};
use crate::registry::Registry;
use crate::with_columns::with_columns;

fn damaged(cause: impl ToString) -> ModelError {
    ModelError::Damaged(cause.to_string())
}

/// The model's own JSON, and all other fields.
fn fields(text: &str) -> Result<(Option<&RawValue>, Value), ModelError> {
    let mut fields: BTreeMap<String, &RawValue> = serde_json::from_str(text).map_err(|error| match error {
        _ if error.is_eof() => ModelError::CutOff,
        _ if error.is_syntax() && text.contains(FORMAT) => damaged(error),
        _ => ModelError::Foreign,
    })?;
    let model = fields.remove("model");
    let parse = |(name, raw): (String, &RawValue)| serde_json::from_str::<Value>(raw.get()).map(|value| (name, value));
    Ok((model, fields.into_iter().map(parse).collect::<Result<_, _>>().map_err(damaged)?))
}

impl Registry {
    /// A model of one of its kinds, as a file of this version holds it. `depth` counts the blends around it.
    pub(crate) fn read_model(&self, kind: &str, encoded: Encoded<'_>, version: u32, depth: usize) -> ReadModel {
        let found = self.find(kind).map_err(|_| ModelError::UnknownKind(kind.into()))?;
        match &found.read_model {
            Some(read) => read(&upgrade::model(found.name(), encoded, version)?),
            None if found.about.is_program => Err(damaged("an outside program has no model")),
            None if depth >= DEPTH => Err(damaged("its blends are nested too deep")),
            None => {
                Ok(Arc::new(BlendModel::read(&encoded, |kind, own| self.read_model(kind, own, version, depth + 1))?))
            }
        }
    }
}

impl ModelFile {
    /// Reads either form.
    pub fn from_bytes(bytes: &[u8], registry: &Registry) -> Result<Self, ModelError> {
        let unpacked = compact::is_compact(bytes).then(|| compact::read(bytes)).transpose()?;
        let (json, binary) = unpacked.as_ref().map_or((bytes, &[][..]), |(json, binary)| (json, binary));
        let (text, ..) = encoding_rs::UTF_8.decode(json);
        let (model, mut rest) = fields(&text)?;
        let version = rest["version"].as_u64().and_then(|version| u32::try_from(version).ok());
        let version = version.filter(|_| rest["format"] == FORMAT).ok_or(ModelError::Foreign)?;
        if version > MODEL_VERSION {
            return Err(ModelError::Newer(version));
        }
        upgrade::fields(&mut rest, version);
        let columns = Option::deserialize(rest["columns"].take()).map_err(damaged)?;
        let (mut file, model) =
            (Self::deserialize(rest).map_err(damaged)?, model.ok_or_else(|| damaged("it has no `model`"))?);
        let model = if binary.is_empty() { Encoded::Json(model.get().into()) } else { Encoded::Binary(binary.into()) };
        file.model =
            with_columns(registry.read_model(file.form.as_ref().unwrap_or(&file.kind), model, version, 0)?, columns);
        if !file.is_sound() {
            return Err(damaged("it does not fit its own attributes and classes"));
        }
        upgrade::complete(&mut file, version);
        Ok(file)
    }

    fn is_sound(&self) -> bool {
        let schema = &self.schema;
        schema.is_sound()
            && self.reads.is_sorted_by(|a, b| a.attribute < b.attribute)
            && self.reads.iter().all(|column| column.attribute < schema.attributes.len())
            && self.importance.as_ref().is_none_or(|measured| measured.rises.len() == schema.attributes.len())
            && self.least.is_none_or(|least| (0.0..=1.0).contains(&least) && schema.positive.is_some())
            && self.class_rows.as_ref().is_none_or(|counted| counted.is_sound(schema.outputs()))
            && self.scale.is_some() == schema.target().is_number()
            && self.intervals.as_ref().is_none_or(|intervals| intervals.fits(schema))
            && self.distributions.as_ref().is_none_or(|own| own.fits(schema))
            && self.model.fits(schema)
    }
}
