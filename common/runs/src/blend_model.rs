//! A blend's model: those of its parts.

use std::sync::Arc;

use eciton_data::Schema;
use eciton_data::columns::Columns;
use eciton_data::words::count;
use eciton_learn::description::{Combination, Mix};
use eciton_learn::{Batch, Description, Variations, Vary, VaryRows, Voters};
use eciton_stats::Metric;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use crate::any_model::{AnyModel, Encoded, ReadModel, vary};
use crate::held_out::HeldOut;
use crate::model_file::error::ModelError;
use crate::with_columns::{columns_of_model, with_columns};

#[derive(Default)]
pub(crate) struct BlendModel {
    pub kinds: Vec<String>,
    pub models: Vec<Arc<dyn AnyModel>>,
    pub mix: Mix,
    /// They revise the mix.
    pub voters: Option<Voters>,
    /// No file has them.
    pub held_out: HeldOut,
}

#[derive(Serialize, Deserialize)]
struct Stored<M> {
    parts: Vec<StoredPart<M>>,
    /// Without one, the parts count the same.
    mix: Option<Mix>,
    /// Each part's, unless all read the attributes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    columns: Vec<Option<Columns>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    voters: Option<Voters>,
}

#[derive(Serialize, Deserialize)]
struct StoredPart<M> {
    kind: String,
    model: M,
}

pub(crate) fn size_name() -> Metric {
    Metric::named("parts")
}

/// The limit on blends within one another.
pub(crate) const DEPTH: usize = 2;

impl BlendModel {
    /// `read_part` is given each part's kind and model.
    pub fn read<'a>(
        encoded: &'a Encoded<'_>,
        read_part: impl Fn(&str, Encoded<'_>) -> ReadModel,
    ) -> Result<Self, ModelError> {
        let Stored { parts, mix, columns, voters } = match encoded {
            Encoded::Binary(bytes) => {
                let (parts, mut rest) = postcard::take_from_bytes(bytes).map_err(ModelError::in_model)?;
                let (mix, columns) = (next(&mut rest)?, next(&mut rest)?.unwrap_or_default());
                Stored { parts, mix, columns, voters: next(&mut rest)?.flatten() }
            }
            Encoded::Json(json) => {
                let Stored::<&RawValue> { parts, mix, columns, voters } =
                    serde_json::from_str(json).map_err(ModelError::in_model)?;
                let part = |StoredPart::<&'a RawValue> { kind, model }| StoredPart {
                    kind,
                    model: Encoded::Json(model.get().into()),
                };
                Stored { parts: parts.into_iter().map(part).collect(), mix, columns, voters }
            }
        };
        let (mix, mut columns) = (mix.unwrap_or_else(|| Mix::even(parts.len())), columns.into_iter());
        let read = |StoredPart { kind, model }| {
            read_part(&kind, model).map(|model| (kind, with_columns(model, columns.next().flatten())))
        };
        let (kinds, models) = parts.into_iter().map(read).collect::<Result<_, _>>()?;
        Ok(Self { kinds, models, mix, voters, held_out: HeldOut::default() })
    }

    fn columns(&self) -> Vec<Option<Columns>> {
        let all = Vec::from_iter(self.models.iter().map(|model| columns_of_model(&**model).cloned()));
        if all.iter().any(Option::is_some) { all } else { Vec::new() }
    }
}

/// The next field of the binary form, which may end before it.
fn next<T: DeserializeOwned>(rest: &mut &[u8]) -> Result<Option<T>, ModelError> {
    if rest.is_empty() {
        return Ok(None);
    }
    let (field, after) = postcard::take_from_bytes(rest).map_err(ModelError::in_model)?;
    *rest = after;
    Ok(Some(field))
}

impl AnyModel for BlendModel {
    fn sizes(&self) -> Vec<(Metric, usize)> {
        vec![(size_name(), self.models.len() + usize::from(self.voters.is_some()))]
    }

    fn predict(&self, schema: &Schema, cells: &[f64], outputs: &mut [f64]) {
        self.mix.apply(schema.target(), schema.outputs(), outputs, |part, own| {
            self.models[part].predict(schema, cells, own)
        });
    }

    fn describe(&self, schema: &Schema) -> Description<'_> {
        let title = |(kind, model): (&String, &Arc<dyn AnyModel>)| {
            kind.clone()
                + &String::from_iter(model.sizes().iter().map(|(metric, size)| format!(", {}", count(size, metric))))
        };
        let (titles, schema) = (self.kinds.iter().zip(&self.models).map(title).collect(), schema.clone());
        Description::ensemble(Combination::Blend(titles, self.mix.clone()), self.models.len(), move |part| {
            self.models[part].describe(&schema)
        })
    }

    fn parts(&self) -> &[Arc<dyn AnyModel>] {
        &self.models
    }

    fn decider(&self, _: &[f64]) -> Option<usize> {
        None
    }

    fn fits(&self, schema: &Schema) -> bool {
        !self.models.is_empty()
            && self.mix.fits(self.models.len())
            && self.models.iter().all(|model| model.fits(schema))
            && self.voters.as_ref().is_none_or(|voters| voters.fits(schema.outputs()))
    }

    fn voters(&self) -> Option<&Voters> {
        self.voters.as_ref()
    }

    fn variations(&self) -> Option<&dyn Variations> {
        Some(self)
    }

    fn held_out(&self, rows: &[u32], batch: Batch<'_>) -> Vec<bool> {
        let fill = |(row, (_, out)): (&u32, (_, &mut [f64]))| {
            let place = self.held_out.rows.binary_search(row);
            place.map(|place| out.copy_from_slice(&self.held_out.outputs[place * out.len()..][..out.len()])).is_ok()
        };
        rows.iter().zip(batch.rows()).map(fill).collect()
    }

    fn to_json(&self) -> serde_json::Result<Box<RawValue>> {
        let part = |(kind, model): (&String, &Arc<dyn AnyModel>)| {
            Ok(StoredPart { kind: kind.clone(), model: model.to_json()? })
        };
        to_raw_value(&Stored {
            parts: self.kinds.iter().zip(&self.models).map(part).collect::<serde_json::Result<_>>()?,
            mix: Some(self.mix.clone()),
            columns: self.columns(),
            voters: self.voters.clone(),
        })
    }

    fn to_binary(&self) -> serde_json::Result<Option<Vec<u8>>> {
        let part = |(kind, model): (&String, &Arc<dyn AnyModel>)| {
            Ok(StoredPart { kind: kind.clone(), model: Encoded::of(&**model)? })
        };
        let parts = self.kinds.iter().zip(&self.models).map(part).collect::<serde_json::Result<Vec<_>>>()?;
        let has_binary = parts.iter().any(|part| matches!(part.model, Encoded::Binary(_)));
        has_binary
            .then(|| {
                postcard::to_stdvec(&(&parts, &self.mix, self.columns(), &self.voters))
                    .map_err(serde::ser::Error::custom)
            })
            .transpose()
    }
}

impl Variations for BlendModel {
    fn steps(&self, schema: &Schema) -> usize {
        // A part that can be read is small, and its work is mostly to fill in the classes.
        let readable = 100 * schema.class_names().len();
        self.models.iter().map(|model| model.variations().map_or(readable, |own| own.steps(schema))).sum()
    }

    fn of_row<'a>(&'a self, row: &[f64], schema: &'a Schema, _: Option<&[u32]>) -> Vary<'a> {
        let mut vary = self.of_rows(row, schema, None);
        Box::new(move |attribute, cell, out| vary(attribute, &[(0, cell)], out))
    }

    /// Enough for a part that gains by many, and few enough for one that holds much for each.
    fn rows_at_once(&self) -> usize {
        128
    }

    fn of_rows<'a>(&'a self, cells: &[f64], schema: &'a Schema, _: Option<&[Vec<u32>]>) -> VaryRows<'a> {
        let mut parts = Vec::from_iter(self.models.iter().map(|model| vary(&**model, schema, cells, None)));
        Box::new(move |attribute, changes, out| {
            self.mix.apply(schema.target(), schema.outputs(), out, |part, own| parts[part](attribute, changes, own));
        })
    }
}
