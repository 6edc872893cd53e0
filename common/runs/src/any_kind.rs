//! A kind as a registry holds it: its settings described, and its types erased.

use std::sync::Arc;

use eciton_data::{Target, hash};
use eciton_learn::settings::{self, Field, Takes, Values, value};
use eciton_learn::{About, Kind, Learner, Model};
use eciton_stats::Metric;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::any_model::{AnyModel, Encoded};
use crate::erased::{AnyLearner, Erased};
use crate::model_file::ModelError;
use crate::program::{Outside, Program};

/// The keys of an `[[algorithm]]` block that are no settings.
const RESERVED: [&str; 5] = ["kind", "name", "preset", "tune", "inner_folds"];

/// This setting changes where a run is computed, and never its result.
pub(crate) const SHARDS: &str = "shards";

/// A learner, and its settings as it has understood them.
pub(crate) type Built = (Arc<dyn AnyLearner>, Value);
type Build = dyn Fn(&Value) -> serde_json::Result<Built> + Send + Sync;
type ReadModel = dyn Fn(&Encoded<'_>) -> Result<Arc<dyn AnyModel>, ModelError> + Send + Sync;

/// A [`Kind`] with its learner's type erased.
pub struct AnyKind {
    pub about: About,
    /// The settings that users may change.
    pub fields: Vec<Field>,
    /// Each preset's name, and the settings in which it differs from the defaults.
    pub presets: Vec<(String, Vec<(String, Value)>)>,
    /// The model's measures of size.
    pub sizes: Vec<Metric>,
    /// The numerics version as keys and workers know it. Unless the kind is pinned, a hash of its defaults is added.
    pub version: String,
    pub(crate) defaults: Value,
    pub(crate) build: Box<Build>,
    pub(crate) read_model: Box<ReadModel>,
}

/// By way of text, so that an `f32` is the number that was written, and not the nearest `f64`.
fn to_json(settings: &impl Serialize) -> serde_json::Result<Value> {
    serde_json::from_str(&serde_json::to_string(settings)?)
}

pub(crate) fn fields<S: JsonSchema>(defaults: &Value) -> Vec<Field> {
    let generator = SchemaSettings::default().with(|settings| settings.inline_subschemas = true).into_generator();
    settings::fields(&generator.into_root_schema_for::<S>().to_value(), defaults)
}

/// # Panics
///
/// If the kind is declared wrongly. That is a mistake in a program, and shows whenever it starts.
impl<L: Learner> From<Kind<L>> for AnyKind {
    fn from(Kind { about, defaults, presets, fixed, is_pinned }: Kind<L>) -> Self {
        let json = |learner: &L| to_json(learner).unwrap_or_else(|error| panic!("`{}`: {error}", about.name));
        let defaults = json(&defaults);
        let presets = presets.iter().map(|(name, learner)| (name.clone(), json(learner))).collect();
        let kind = Self {
            fields: fields::<L>(&defaults),
            presets: Vec::new(),
            sizes: L::Model::SIZES.iter().map(|name| Metric::named(name)).collect(),
            version: about.numerics.to_string(),
            about,
            defaults,
            build: Box::new(|settings| {
                let learner = L::deserialize(settings)?;
                to_json(&learner).map(|understood| (Arc::new(Erased(learner)) as Arc<dyn AnyLearner>, understood))
            }),
            read_model: Box::new(|encoded| {
                Ok(Arc::new(match encoded {
                    Encoded::Json(json) => serde_json::from_str::<L::Model>(json).map_err(ModelError::in_model)?,
                    Encoded::Binary(bytes) => L::Model::from_binary(bytes).map_err(ModelError::in_model)?,
                }))
            }),
        };
        kind.completed(presets, &fixed, is_pinned)
    }
}

impl AnyKind {
    /// The kind of an outside program, which takes any target.
    pub fn of_program<P: Program + Serialize + DeserializeOwned + JsonSchema>(
        name: &str,
        summary: &str,
        defaults: &P,
    ) -> Self {
        let numerics = defaults.numerics();
        let (targets, defaults) =
            (vec![Target::Class, Target::Hierarchy, Target::Labels, Target::Number], to_json(defaults));
        let (about, defaults) = (
            About { targets, numerics, is_program: true, takes_weights: true, ..About::new(name, summary) },
            defaults.expect("the defaults are JSON"),
        );
        let kind = Self {
            fields: fields::<P>(&defaults),
            presets: Vec::new(),
            sizes: Vec::new(),
            version: about.numerics.to_string(),
            about,
            defaults,
            build: Box::new(|settings| {
                let program = P::deserialize(settings)?;
                to_json(&program).map(|understood| (Arc::new(Outside(program)) as Arc<dyn AnyLearner>, understood))
            }),
            read_model: Box::new(|_| Err(ModelError::in_model("an outside program has no model"))),
        };
        kind.completed(Vec::new(), &[], true)
    }

    fn completed(mut self, presets: Vec<(String, Value)>, fixed: &[String], is_pinned: bool) -> Self {
        let name = self.about.name.clone();
        let is_word =
            |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        assert!(is_word(&name), "`{name}`: a kind's name is made of letters, digits, - and _");
        for setting in fixed {
            assert!(self.field(setting).is_some(), "`{name}` has no setting `{setting}` to go without");
        }
        for (preset, settings) in presets {
            let changed = self.changed(&settings);
            assert!(
                fixed.iter().all(|name| !changed.contains_key(name)),
                "`{name}`: `{preset}` changes a hidden setting"
            );
            let in_order =
                self.fields.iter().filter_map(|field| Some((field.name.clone(), changed.get(&field.name)?.clone())));
            self.presets.push((preset, in_order.collect()));
        }
        self.fields.retain(|field| !fixed.contains(&field.name));
        for Field { name: setting, takes, default, .. } in &self.fields {
            assert!(!RESERVED.contains(&&**setting), "`{name}`: no setting may be named `{setting}`");
            assert!(takes.accept(default).is_some(), "`{name}`: the default of `{setting}` is not {takes}");
        }
        let counts = Vec::from_iter(self.counts());
        for (place, count) in counts.iter().enumerate() {
            let is_free = count.is_whole() && is_word(count.name()) && !counts[..place].contains(count);
            assert!(is_free, "`{name}`: no size may be named `{count}`");
        }
        if !is_pinned {
            self.version += &format!("-{}", &hash(value::to_toml(&self.defaults).as_bytes())[..8]);
        }
        self
    }

    pub fn name(&self) -> &str {
        &self.about.name
    }

    pub fn takes(&self, target: Target) -> bool {
        self.about.targets.contains(&target)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// Whether a dotted name is that of an entry in a table, as `params.depth` is.
    pub(crate) fn is_entry(&self, name: &str) -> bool {
        let table = name.split_once('.').filter(|(_, entry)| !entry.is_empty() && !entry.contains('.'));
        table.and_then(|(table, _)| self.field(table)).is_some_and(|field| field.takes == Takes::Table)
    }

    /// Whether a setting can change a result, and so is a part of a run's key.
    pub(crate) fn bears_on_result(&self, name: &str) -> bool {
        name != SHARDS && !(self.about.is_program && ["timeout", "version_command"].contains(&name))
    }

    /// Reads a setting's value from a command line.
    pub fn read(&self, name: &str, text: &str) -> Value {
        self.field(name).map_or_else(|| value::from_text(text), |field| field.takes.read(text))
    }

    /// The metrics that its runs have beside their scores.
    pub fn counts(&self) -> impl Iterator<Item = Metric> {
        self.sizes.iter().cloned().chain(self.about.counts_iterations.then_some(Metric::ITERATIONS))
    }

    /// Those of a learner's settings that differ from the defaults.
    pub(crate) fn changed(&self, settings: &Value) -> Values {
        let values = self.fields.iter().map(|field| (field, settings::get(settings, &field.name)));
        let changed = values.filter(|(field, value)| field.default != **value);
        changed.map(|(field, value)| (field.name.clone(), value.clone())).collect()
    }
}
