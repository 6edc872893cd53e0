//! A kind: a learner under a name, with its defaults.

use std::sync::Arc;

use eciton_data::{Dataset, Target, hash};
use eciton_stats::Metric;
use schemars::generate::SchemaSettings;

use crate::erased::{AnyLearner, Erased};
use crate::learner::Learner;
use crate::model::{AnyModel, Model};
use crate::settings::{self, Field, Value, Values, value};

/// The keys of an `[[algorithm]]` block that are no settings.
const RESERVED: [&str; 5] = ["kind", "name", "preset", "tune", "inner_folds"];

/// Which runs a correction changes: all on some datasets, or those with some training rows.
#[derive(Clone, Copy)]
pub enum Marks {
    Datasets(fn(&Dataset) -> bool),
    TrainingRows(fn(&Dataset, &[u32]) -> bool),
}

/// A learner under a name, with its default settings. A study's `kind` and `train --algorithm` pick one.
pub struct Kind<L: Learner> {
    about: About,
    defaults: L,
    presets: Vec<(String, L)>,
    fixed: Vec<String>,
    is_pinned: bool,
}

/// What is known of a kind without its learner.
pub struct About {
    pub name: String,
    pub summary: String,
    pub targets: Vec<Target>,
    pub numerics: u32,
    pub is_random: bool,
    pub counts_iterations: bool,
    pub is_baseline: bool,
    pub key_mark: Option<(&'static str, Marks)>,
}

impl<L: Learner> Kind<L> {
    /// A kind that learns [one class a row](Target::Class). `summary` is a sentence for `eciton settings`.
    pub fn new(name: &str, summary: &str, defaults: L) -> Self {
        let about = About {
            name: name.into(),
            summary: summary.into(),
            targets: vec![Target::Class],
            numerics: 1,
            is_random: true,
            counts_iterations: false,
            is_baseline: false,
            key_mark: None,
        };
        Self { about, defaults, presets: Vec::new(), fixed: Vec::new(), is_pinned: false }
    }

    /// Says which targets it takes. Other data is refused before any work. With a hierarchy it takes a set of labels too,
    /// which is one with only top classes.
    #[must_use]
    pub fn targets(mut self, targets: &[Target]) -> Self {
        let implied = targets.contains(&Target::Hierarchy) && !targets.contains(&Target::Labels);
        self.about.targets = targets.iter().copied().chain(implied.then_some(Target::Labels)).collect();
        self
    }

    /// The version of its results, at first 1. Raise it when a change to its code changes a result or its state: stored
    /// runs of this kind are then computed again, and workers of another version leave. A changed default does the
    /// same by itself.
    #[must_use]
    pub fn numerics(mut self, version: u32) -> Self {
        self.about.numerics = version;
        self
    }

    /// Adds other settings to start from, which users pick by `preset = "name"`.
    #[must_use]
    pub fn preset(mut self, name: &str, settings: L) -> Self {
        self.presets.push((name.into(), settings));
        self
    }

    /// Holds these settings at their defaults, and hides them from users.
    #[must_use]
    pub fn without(mut self, settings: &[&str]) -> Self {
        self.fixed.extend(settings.iter().map(|&name| name.into()));
        self
    }

    /// Says that the seed only ever picks its validation rows. Where a dataset's files fix those and the test rows,
    /// one run then answers for all repeats.
    #[must_use]
    pub fn deterministic(mut self) -> Self {
        self.about.is_random = false;
        self
    }

    /// Gives each run the metric `iterations`: the length of its trace.
    #[must_use]
    pub fn counts_iterations(mut self) -> Self {
        self.about.counts_iterations = true;
        self
    }

    /// Says that it ignores the attributes, so that no one expects a good score of it.
    #[doc(hidden)]
    #[must_use]
    pub fn baseline(mut self) -> Self {
        self.about.is_baseline = true;
        self
    }

    /// For Eciton's own kinds, whose defaults a test ties to their numerics version. The defaults then stay out of the
    /// keys of runs, so that a release can add a setting and recompute nothing.
    #[doc(hidden)]
    #[must_use]
    pub fn pinned(mut self) -> Self {
        self.is_pinned = true;
        self
    }

    /// For a correction that changes results only on some data: those runs get `word` in their keys, and so are
    /// computed again.
    #[doc(hidden)]
    #[must_use]
    pub fn key_mark(mut self, word: &'static str, marks: Marks) -> Self {
        self.about.key_mark = Some((word, marks));
        self
    }
}

/// A learner, and its settings as it has understood them.
type Built = (Arc<dyn AnyLearner>, Value);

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
    pub(crate) build: fn(&Value) -> serde_json::Result<Built>,
    pub(crate) read_model: fn(&str) -> serde_json::Result<Arc<dyn AnyModel>>,
}

/// By way of text, so that an `f32` is the number that was written, and not the nearest `f64`.
fn to_json<L: Learner>(learner: &L) -> serde_json::Result<Value> {
    serde_json::from_str(&serde_json::to_string(learner)?)
}

/// # Panics
///
/// If the kind is declared wrongly. That is a mistake in a program, and shows whenever it starts.
impl<L: Learner> From<Kind<L>> for AnyKind {
    fn from(Kind { about, defaults, presets, fixed, is_pinned }: Kind<L>) -> Self {
        let json = |learner: &L| to_json(learner).unwrap_or_else(|error| panic!("`{}`: {error}", about.name));
        let generator = SchemaSettings::default().with(|settings| settings.inline_subschemas = true).into_generator();
        let (schema, defaults) = (generator.into_root_schema_for::<L>().to_value(), json(&defaults));
        let presets = presets.iter().map(|(name, learner)| (name.clone(), json(learner))).collect();
        let kind = Self {
            fields: settings::fields(&schema, &defaults),
            presets: Vec::new(),
            sizes: L::Model::SIZES.iter().map(|name| Metric::named(name)).collect(),
            version: about.numerics.to_string(),
            about,
            defaults,
            build: |settings| {
                let learner = L::deserialize(settings)?;
                to_json(&learner).map(|understood| (Arc::new(Erased(learner)) as Arc<dyn AnyLearner>, understood))
            },
            read_model: |json| Ok(Arc::new(serde_json::from_str::<L::Model>(json)?)),
        };
        kind.completed(presets, &fixed, is_pinned)
    }
}

impl AnyKind {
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
            let is_free = count.is_count() && is_word(count.name()) && !counts[..place].contains(count);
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
