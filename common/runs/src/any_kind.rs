//! A kind as a registry holds it: its settings described, and its types erased.

use std::sync::{Arc, LazyLock};

use eciton_data::{Size, Target, hash};
use eciton_learn::settings::{self, Field, Values, value};
use eciton_learn::{About, Kind, Learner, Model};
use eciton_stats::Metric;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::any_model::{Encoded, ReadModel};
use crate::blend_model::size_name;
use crate::erased::{AnyLearner, Erased};
use crate::model_file::error::ModelError;
use crate::program::Program;
use crate::search::{AutoPlan, AutoSettings, EVALUATIONS, SEARCH, SearchSettings};

/// The keys of an `[[algorithm]]` block that are no settings.
const RESERVED: [&str; 5] = ["kind", "name", "preset", "tune", "inner_folds"];

/// The contract of a [`Learner`] reserves this setting for its number of shards.
pub const SHARDS: &str = "shards";

/// The settings of a blend.
pub(crate) const PARTS: &str = "parts";
pub(crate) const FAST: &str = "fast";

/// What a kind makes of its settings.
pub(crate) enum Built {
    Learner(Arc<dyn AnyLearner>),
    Program(Arc<dyn Program>),
    /// The parts are kinds of the registry, which builds them.
    Blend(BlendKind),
    Auto(AutoKind),
    /// Settings that belong to no kind.
    Nothing,
}

/// A kind that blends others, as it is added to a registry.
#[derive(Clone, Copy)]
pub struct BlendKind {
    pub name: &'static str,
    pub summary: &'static str,
    pub numerics: u32,
    /// What it blends if it is given no parts: as a rule, and with the preset `fast`.
    pub usual: &'static [UsualPart],
    pub fast: &'static [UsualPart],
}

/// A kind that searches among others and blends the best, as it is added to a registry.
#[derive(Clone, Copy)]
pub struct AutoKind {
    pub name: &'static str,
    pub summary: &'static str,
    pub numerics: u32,
    /// What it blends beside its best ants, whatever those score. Each kind of an ant is among them.
    pub usual: &'static [UsualPart],
    /// For training rows of this size.
    pub plan: fn(&Size) -> AutoPlan,
}

/// A part as JSON, and whether it suits training rows of some size. Their classes and inputs should only keep it within its
/// limits.
pub type UsualPart = (&'static str, fn(&Size) -> bool);

#[derive(Default, Serialize, JsonSchema)]
struct BlendSettings {
    /// What to blend: each a kind's name, or a table of `kind` and its settings. With "none", those that suit the data.
    parts: Option<Vec<Value>>,
    /// Without `parts`, picks quicker ones.
    fast: bool,
}

/// It also returns the settings as they were understood.
type Build = dyn Fn(&Value) -> serde_json::Result<(Built, Value)> + Send + Sync;
type Reader = dyn Fn(&Encoded<'_>) -> ReadModel + Send + Sync;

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
    pub is_auto: bool,
    pub(crate) defaults: Value,
    pub(crate) build: Box<Build>,
    /// Only a learner has one.
    pub(crate) read_model: Option<Box<Reader>>,
}

/// By way of text, so that an `f32` is the number that was written, and not the nearest `f64`.
fn to_json(settings: &impl Serialize) -> serde_json::Result<Value> {
    serde_json::from_str(&serde_json::to_string(settings)?)
}

/// # Panics
///
/// If the kind is declared wrongly. That is a mistake in a program, and shows whenever it starts.
impl<L: Learner> From<Kind<L>> for AnyKind {
    fn from(Kind { about, defaults, presets, fixed, is_pinned }: Kind<L>) -> Self {
        let build = |settings: &Value| {
            let learner = L::deserialize(settings)?;
            to_json(&learner).map(|understood| (Built::Learner(Arc::new(Erased(learner))), understood))
        };
        let mut kind = Self::new(about, &defaults, build);
        kind.sizes = L::Model::SIZES.iter().map(|name| Metric::named(name)).collect();
        kind.read_model = Some(Box::new(|encoded| {
            Ok(Arc::new(match encoded {
                Encoded::Json(json) => serde_json::from_str::<L::Model>(json).map_err(ModelError::in_model)?,
                Encoded::Binary(bytes) => L::Model::from_binary(bytes).map_err(ModelError::in_model)?,
            }))
        }));
        kind.fields.iter_mut().for_each(|field| field.bears_on_result &= field.name != SHARDS);
        let presets = presets.into_iter().map(|(name, learner)| (name, declared(&kind.about, &learner))).collect();
        kind.completed(presets, &fixed, is_pinned)
    }
}

impl From<BlendKind> for AnyKind {
    fn from(blend: BlendKind) -> Self {
        let build = move |settings: &Value| Ok((Built::Blend(blend), settings.clone()));
        let about = About { numerics: blend.numerics, holds_out: true, ..for_any_data(blend.name, blend.summary) };
        let presets = vec![(FAST.into(), vec![(FAST.into(), true.into())])];
        Self { sizes: vec![size_name()], presets, ..Self::new(about, &BlendSettings::default(), build) }
    }
}

impl From<AutoKind> for AnyKind {
    fn from(auto: AutoKind) -> Self {
        let build = move |settings: &Value| Ok((Built::Auto(auto), settings.clone()));
        let about = About { numerics: auto.numerics, holds_out: true, ..for_any_data(auto.name, auto.summary) };
        Self { sizes: vec![size_name()], is_auto: true, ..Self::new(about, &AutoSettings::default(), build) }
    }
}

/// The settings of a search. They are read and checked as a kind's are.
pub static SEARCH_SETTINGS: LazyLock<AnyKind> =
    LazyLock::new(|| AnyKind::of_settings(SEARCH, &SearchSettings::default()));

/// The settings of a search that a kind takes. It has none that shares a name with one of its own.
pub fn search_fields(kind: &AnyKind) -> impl Iterator<Item = &Field> {
    let is_taken =
        |name: &str| kind.field(name).is_some() || kind.is_auto && SearchSettings::NOT_OF_AUTO.contains(&name);
    SEARCH_SETTINGS.fields.iter().filter(move |field| !is_taken(&field.name))
}

fn is_word(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

/// Whether a size may have this name. A score's is taken.
pub fn is_count_name(metric: &Metric) -> bool {
    metric.is_whole() && is_word(metric.name())
}

fn declared(about: &About, settings: &impl Serialize) -> Value {
    to_json(settings).unwrap_or_else(|error| panic!("`{}`: {error}", about.name))
}

fn for_any_data(name: &str, summary: &str) -> About {
    let targets = vec![Target::Class, Target::Hierarchy, Target::Labels, Target::Number];
    About { targets, takes_weights: true, ..About::new(name, summary) }
}

impl AnyKind {
    fn new<S: Serialize + JsonSchema>(
        about: About,
        defaults: &S,
        build: impl Fn(&Value) -> serde_json::Result<(Built, Value)> + Send + Sync + 'static,
    ) -> Self {
        let generator = SchemaSettings::default().with(|settings| settings.inline_subschemas = true).into_generator();
        let (defaults, version) = (declared(&about, defaults), about.numerics.to_string());
        let fields = settings::fields(&generator.into_root_schema_for::<S>().to_value(), &defaults);
        let (presets, sizes, read_model) = Default::default();
        Self { about, fields, presets, sizes, version, is_auto: false, defaults, build: Box::new(build), read_model }
    }

    /// Not a kind, but settings that are to be read as a kind's are.
    fn of_settings(name: &str, defaults: &(impl Serialize + JsonSchema)) -> Self {
        Self::new(About::new(name, ""), defaults, |settings| Ok((Built::Nothing, settings.clone())))
    }

    /// The kind of an outside program.
    pub fn of_program<P: Program + Serialize + DeserializeOwned + JsonSchema>(
        name: &str,
        summary: &str,
        defaults: &P,
    ) -> Self {
        let build = |settings: &Value| {
            let program = P::deserialize(settings)?;
            to_json(&program).map(|understood| (Built::Program(Arc::new(program)), understood))
        };
        let about = About { numerics: defaults.numerics(), is_program: true, ..for_any_data(name, summary) };
        Self::new(about, defaults, build)
    }

    fn completed(mut self, presets: Vec<(String, Value)>, fixed: &[String], is_pinned: bool) -> Self {
        let name = self.about.name.clone();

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
            let is_free = is_count_name(count) && !counts[..place].contains(count);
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
        table.and_then(|(table, _)| self.field(table)).is_some_and(|field| field.takes.is_table())
    }

    /// Whether a setting can change a result, and so is a part of a run's key.
    pub(crate) fn bears_on_result(&self, name: &str) -> bool {
        self.field(name).is_none_or(|field| field.bears_on_result)
    }

    /// Reads a setting's value from a command line.
    pub fn read(&self, name: &str, text: &str) -> Value {
        let field = self.field(name).or_else(|| search_fields(self).find(|field| field.name == name));
        field.map_or_else(|| value::from_text(text), |field| field.takes.read(text))
    }

    /// The metrics that its runs have beside their scores.
    pub fn counts(&self) -> impl Iterator<Item = Metric> {
        let (iterations, budget) = (self.about.counts_iterations, self.field(EVALUATIONS));
        self.sizes
            .iter()
            .cloned()
            .chain(iterations.then_some(Metric::ITERATIONS))
            .chain(budget.map(|_| Metric::EVALUATIONS))
    }

    /// Those of a learner's settings that differ from the defaults.
    pub(crate) fn changed(&self, settings: &Value) -> Values {
        let values = self.fields.iter().map(|field| (field, settings::get(settings, &field.name)));
        let changed = values.filter(|(field, value)| field.default != **value);
        changed.map(|(field, value)| (field.name.clone(), value.clone())).collect()
    }
}
