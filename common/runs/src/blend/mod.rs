//! The blend: the mean of the predictions of other kinds' models.
//!
//! Each part gets the run's own training rows and seed, so it learns exactly the model that it would learn alone.

mod learner;
mod model;
mod program;

use std::sync::Arc;

use eciton_data::{Size, Target};
use eciton_learn::{About, Estimate, Invalid};
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::algorithm::Algorithm;
use crate::any_kind::{AnyKind, Built, SHARDS, fields};
use crate::program::Outside;
use crate::registry::Registry;
use crate::threshold;

/// The limit on one blend's parts.
const PARTS: usize = 100;

/// A kind that blends, as it is added to a registry.
#[derive(Clone, Copy)]
pub struct BlendKind {
    pub name: &'static str,
    pub summary: &'static str,
    /// The kinds that it blends if it is given none: for one class or number a row, and for several classes.
    pub usual_for_one: &'static [&'static str],
    pub usual_for_several: &'static [&'static str],
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct Settings {
    /// What to blend: each a kind's name, or a table of `kind` and its settings. With "none", good ones for the target.
    parts: Option<Vec<Value>>,
}

impl BlendKind {
    /// The kind that blends those of a registry, and blends of those. Nothing nests deeper.
    pub(crate) fn over(self, registry: Registry) -> AnyKind {
        self.of_parts(registry.clone().with(self.of_parts(registry)))
    }

    fn of_parts(self, registry: Registry) -> AnyKind {
        let (targets, defaults) =
            (vec![Target::Class, Target::Hierarchy, Target::Labels, Target::Number], json!(Settings::default()));
        let (about, for_models) =
            (About { targets, takes_weights: true, ..About::new(self.name, self.summary) }, registry.clone());
        AnyKind {
            fields: fields::<Settings>(&defaults),
            presets: Vec::new(),
            sizes: vec![model::size_name()],
            version: about.numerics.to_string(),
            about,
            defaults,
            build: Box::new(move |settings| self.build(settings, &registry)),
            read_model: Box::new(move |encoded| model::read(encoded, &for_models)),
        }
    }

    fn build(self, settings: &Value, registry: &Registry) -> serde_json::Result<Built> {
        let read = |parts: &[Value]| -> serde_json::Result<Vec<Algorithm>> {
            if !(1..=PARTS).contains(&parts.len()) {
                return Err(Error::custom(format!("a blend has 1 to {PARTS} parts")));
            }
            let is_blend = |given: &Value| given == self.name || given["kind"] == self.name;
            if parts.iter().any(is_blend) && registry.find(self.name).is_err() {
                return Err(Error::custom("a blend within a blend cannot have another as a part"));
            }
            parts.iter().map(|given| part(given, registry).map_err(Error::custom)).collect()
        };
        let Some(given) = Settings::deserialize(settings)?.parts else {
            let usual = |names: &[&str]| read(&Vec::from_iter(names.iter().map(|&name| name.into())));
            let blend =
                learner::Blend { for_one: usual(self.usual_for_one)?, for_several: usual(self.usual_for_several)? };
            return Ok((Arc::new(blend), settings.clone()));
        };
        let parts = read(&given)?;
        let understood = json!(Settings { parts: Some(parts.iter().map(as_table).collect()) });
        if parts.iter().any(|part| part.program().is_some()) {
            return Ok((Arc::new(Outside(program::WithPrograms(parts))), understood));
        }
        Ok((Arc::new(learner::Blend { for_one: parts.clone(), for_several: parts }), understood))
    }
}

fn part(given: &Value, registry: &Registry) -> Result<Algorithm, String> {
    let name = given.as_str().or(given["kind"].as_str());
    let name = name.ok_or("each part is a kind's name, or a table with a `kind`")?;
    let (kind, mut settings) = (registry.find_allowed(name).map_err(|error| error.message)?, Vec::new());
    for (key, value) in given.as_object().into_iter().flatten().filter(|(key, _)| *key != "kind") {
        match &**key {
            "tune" | "inner_folds" => {
                return Err("a part is not tuned; tune among whole lists, as in tune.parts = [[...], [...]]".into());
            }
            threshold::KEY if kind.field(key).is_none() => return Err(format!("`{key}` goes beside `parts`")),
            SHARDS => return Err(format!("a part has no `{SHARDS}`")),
            _ => {}
        }
        flatten(kind, key.clone(), value, &mut settings);
    }
    Algorithm::without_inner_runs(kind, &settings).map_err(|error| error.message)
}

/// A table that is no setting itself holds nested ones, which get dotted names.
fn flatten(kind: &AnyKind, key: String, value: &Value, all: &mut Vec<(String, Value)>) {
    match value.as_object().filter(|table| !table.is_empty() && kind.field(&key).is_none()) {
        Some(table) => table.iter().for_each(|(inner, value)| flatten(kind, format!("{key}.{inner}"), value, all)),
        None => all.push((key, value.clone())),
    }
}

/// One spelling for each part, since it enters the keys of runs.
fn as_table(part: &Algorithm) -> Value {
    let spelt =
        |(name, value): (&String, &Value)| (name.clone(), if value.is_null() { "none".into() } else { value.clone() });
    let kind = ("kind".to_owned(), part.kind().name().into());
    Map::from_iter([kind].into_iter().chain(part.spec().settings.iter().map(spelt))).into()
}

fn blame(part: &Algorithm) -> impl Fn(Invalid) -> Invalid {
    move |cause| Invalid(format!("in the part `{}`: {cause}", part.kind().name()))
}

/// Refuses data that any part cannot take.
fn estimate(parts: &[Algorithm], size: &Size) -> Result<Estimate, Invalid> {
    parts.iter().try_fold(Estimate::new(0.0), |sum, part| {
        let own = part.estimate(size).map_err(blame(part))?;
        Ok(Estimate::new(sum.seconds + own.seconds).with_batch(sum.batch.max(own.batch)))
    })
}
