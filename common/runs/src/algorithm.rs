//! An algorithm: a kind with checked settings.

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use eciton_data::words::suggest;
use eciton_data::{Schema, Size, hash};
use eciton_learn::settings::{self, Takes, Values, value};
use eciton_learn::{Estimate, Invalid, Phase, SettingError, Shard, contain, ensure};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::any_kind::{AnyKind, SHARDS};
use crate::erased::AnyLearner;
use crate::program::{Hashes, Program, Site};
use crate::threshold::{self, Wanted};
use crate::tuning::{Tune, Tuning};

const PRESET: &str = "preset";

/// An algorithm as it is stored and sent. Reading one needs no registry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AlgorithmSpec {
    pub kind: String,
    /// Only those that differ from the kind's defaults.
    pub settings: Values,
    /// The kind's [numerics version](AnyKind::version).
    #[serde(default = "first_version", skip_serializing_if = "is_first_version")]
    pub numerics: String,
    /// Only an outside program has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site: Option<Site>,
}

pub(crate) fn first_version() -> String {
    "1".into()
}

pub(crate) fn is_first_version(version: &str) -> bool {
    version == "1"
}

#[derive(Clone)]
pub struct Algorithm {
    kind: Arc<AnyKind>,
    spec: Arc<AlgorithmSpec>,
    pub(crate) learner: Arc<dyn AnyLearner>,
    /// With this, the settings above are the first candidate's.
    tuning: Option<Arc<Tuning>>,
}

/// The settings of the preset with this name.
fn preset<'a>(kind: &'a AnyKind, name: &Value) -> Result<&'a [(String, Value)], SettingError> {
    let name = value::to_text(name);
    let found = kind.presets.iter().find(|preset| preset.0.eq_ignore_ascii_case(&name));
    found.map(|preset| &preset.1[..]).ok_or_else(|| {
        let choices = suggest(&name, kind.presets.iter().map(|preset| &*preset.0));
        SettingError::new(PRESET, format!("there is no preset `{name}`; {choices}"))
    })
}

/// A value in the form that serde reads, if the kind has the setting and that takes the value.
fn accept(kind: &AnyKind, name: &str, given: &Value) -> Result<Value, SettingError> {
    let Some(field) = kind.field(name) else {
        if kind.is_entry(name) {
            return Ok(given.clone());
        }
        let names =
            Vec::from_iter(kind.fields.iter().map(|field| &*field.name).chain(kind.presets.first().map(|_| PRESET)));
        let choices = if names.is_empty() {
            "it has none".into()
        } else {
            suggest(name, names.into_iter().chain([threshold::KEY]))
        };
        let table = kind.fields.iter().find(|field| field.takes == Takes::Table && !name.contains('.'));
        let entry = table.map(|table| format!("; or write `{}.{name}`", table.name)).unwrap_or_default();
        return Err(SettingError::new(name, format!("`{}` has no setting `{name}`; {choices}{entry}", kind.name())));
    };
    field.takes.accept(given).ok_or_else(|| {
        let formula =
            kind.field(&format!("{name}_formula")).map(|other| format!("; a formula goes in `{}`", other.name));
        refusal(name, given, format_args!("it takes {}{}", field.takes, formula.unwrap_or_default()))
    })
}

/// A kind's version; and after it those of its parts, unless all are the first.
fn numerics(kind: &AnyKind, parts: &[&Algorithm]) -> String {
    let mut versions = Vec::from_iter(parts.iter().map(|part| &*part.spec.numerics));
    if versions.iter().all(|version| is_first_version(version)) {
        versions.clear();
    }
    [&[&*kind.version], &versions[..]].concat().join("+")
}

fn refusal(name: &str, given: &Value, why: impl fmt::Display) -> SettingError {
    SettingError::new(name, format!("`{name}` cannot be {}; {why}", value::to_toml(given)))
}

impl Algorithm {
    /// A `preset` among the settings is applied first, and the others over it.
    pub fn new(kind: &Arc<AnyKind>, given: &[(String, Value)]) -> Result<Self, SettingError> {
        let algorithm = Self::without_inner_runs(kind, given)?;
        Ok(match algorithm.threshold().and_then(Wanted::goal) {
            Some(_) => {
                Self::of_tuning(Tuning::of(Tune::only_threshold(), algorithm.spec.settings.clone(), vec![algorithm]))
            }
            None => algorithm,
        })
    }

    /// As a worker computes it: all choices are made, or it is an inner run itself.
    pub(crate) fn without_inner_runs(kind: &Arc<AnyKind>, given: &[(String, Value)]) -> Result<Self, SettingError> {
        let (thresholds, given): (Vec<_>, Vec<_>) =
            given.iter().partition(|(name, _)| name == threshold::KEY && kind.field(name).is_none());
        let threshold = thresholds.last().map(|(_, given)| Wanted::read(given)).transpose()?;
        let (presets, given): (Vec<_>, Vec<_>) =
            given.into_iter().partition(|(name, _)| name == PRESET && !kind.presets.is_empty());
        let mut values = Vec::new();
        for (_, name) in presets {
            values.extend(preset(kind, name)?);
        }
        let accepted = values.into_iter().chain(given).map(|(name, value)| Ok((&**name, accept(kind, name, value)?)));
        let accepted: Vec<(&str, Value)> = accepted.collect::<Result<_, SettingError>>()?;
        let build = |values: &[(&str, Value)]| {
            let mut tree = kind.defaults.clone();
            values.iter().for_each(|(name, value)| settings::set(&mut tree, name, value.clone()));
            (kind.build)(&tree)
        };
        let (learner, understood) = build(&accepted).map_err(|error| {
            // serde does not say which field it has refused, so the settings are added one by one.
            let culprit = (1..=accepted.len()).find(|&count| build(&accepted[..count]).is_err());
            match culprit.map(|count| &accepted[count - 1]) {
                Some((name, value)) => refusal(name, value, error),
                None => SettingError::of_kind(error.to_string()),
            }
        })?;
        learner.check()?;
        if kind.field(SHARDS).is_some() && *settings::get(&understood, SHARDS) != learner.shards() {
            return Err(SettingError::new(SHARDS, "a setting named `shards` must be what `Learner::shards` returns"));
        }
        let (name, numerics) = (kind.name().to_owned(), numerics(kind, &learner.parts()));
        let mut spec = AlgorithmSpec { kind: name, settings: kind.changed(&understood), numerics, site: None };
        spec.settings.extend(threshold.map(|wanted| (threshold::KEY.into(), wanted.to_value())));
        Ok(Self { kind: kind.clone(), spec: spec.into(), learner, tuning: None })
    }

    /// Likewise, with more settings that each run chooses for itself.
    pub fn tuned(kind: &Arc<AnyKind>, given: &[(String, Value)], tune: Tune) -> Result<Self, SettingError> {
        Tuning::new(kind, given, tune).map(Self::of_tuning)
    }

    fn of_tuning(tuning: Tuning) -> Self {
        let first = tuning.candidates[0].clone();
        Self { tuning: Some(tuning.into()), ..first }
    }

    /// Likewise, from settings as a command line has them.
    pub fn from_text(kind: &Arc<AnyKind>, given: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<Self, SettingError> {
        let read = |name: &str, text: &str| (name.to_owned(), kind.read(name, text));
        Self::new(kind, &Vec::from_iter(given.iter().map(|(name, text)| read(name.as_ref(), text.as_ref()))))
    }

    /// Ties an outside program to a study's folder, and to its own files there as they are now.
    pub fn in_folder(self, folder: &Path) -> Result<Self, SettingError> {
        let mut hashes = Hashes::new();
        let mut placed = |algorithm: &Self| match algorithm.program() {
            Some(program) => Site::find(program, folder, &mut hashes).map(|site| algorithm.clone().at(Some(site))),
            None => Ok(algorithm.clone()),
        };
        match self.tuning().filter(|_| self.program().is_some()) {
            Some(Tuning { tune, given, candidates, .. }) => {
                let candidates = candidates.iter().map(placed).collect::<Result<_, _>>()?;
                Ok(Self::of_tuning(Tuning::of(tune.clone(), given.clone(), candidates)))
            }
            None => placed(&self),
        }
    }

    /// As it is stored: with no folder of the user's machine.
    #[must_use]
    pub fn without_folder(&self) -> Self {
        match &self.spec.site {
            Some(site) => self.clone().at(Some(Site { folder: String::new(), ..site.clone() })),
            None => self.clone(),
        }
    }

    pub(crate) fn at(mut self, site: Option<Site>) -> Self {
        Arc::make_mut(&mut self.spec).site = site;
        self
    }

    pub fn program(&self) -> Option<&dyn Program> {
        self.learner.program()
    }

    pub fn kind(&self) -> &Arc<AnyKind> {
        &self.kind
    }

    pub fn spec(&self) -> &AlgorithmSpec {
        &self.spec
    }

    pub fn tuning(&self) -> Option<&Tuning> {
        self.tuning.as_deref()
    }

    /// What a user has asked to tune. A threshold alone is chosen by inner runs too, but among no candidates.
    pub fn tune(&self) -> Option<&Tune> {
        self.tuning().map(|tuning| &tuning.tune).filter(|tune| !tune.grid.is_empty())
    }

    /// `None` too if the kind has a setting of that name, which then means what the kind says.
    pub(crate) fn threshold(&self) -> Option<Wanted> {
        let given = self.spec.settings.get(threshold::KEY).filter(|_| self.kind.field(threshold::KEY).is_none());
        Wanted::read(given?).ok()
    }

    /// Refuses data that lacks the positive class or the aspect which a threshold, or the score that tunes, is of.
    pub fn check_positive(&self, schema: &Schema) -> Result<(), Invalid> {
        let advice = "needs one class a row, and the class of interest named as `positive` (--positive)";
        ensure(self.threshold().is_none() || schema.positive.is_some(), &format!("`threshold` {advice}"))?;
        let metric = self.tune().and_then(|tune| tune.metric.as_ref());
        if let Some(metric) = metric.filter(|metric| metric.lacks_aspect(schema)) {
            return Err(Invalid(format!("`{metric}` needs terms of that aspect of the Gene Ontology")));
        }
        let metric = metric.filter(|metric| metric.lacks_positive(schema));
        metric.map_or(Ok(()), |metric| Err(Invalid(format!("`{metric}` {advice}"))))
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.spec.settings.get(name).or_else(|| Some(&self.kind.field(name)?.default))
    }

    /// The settings that bear on the result and differ from the defaults, by name.
    pub fn changes(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.spec
            .settings
            .iter()
            .map(|(name, value)| (&**name, value))
            .filter(|(name, _)| self.kind.bears_on_result(name))
    }

    /// What it adds to the key of a run, beside its kind. These words must never change.
    pub(crate) fn key_words(&self) -> Vec<String> {
        if let Some(tuning) = self.tuning() {
            return vec![format!("tune {}", tuning.fingerprint)];
        }
        let file = self.spec.site.iter().flat_map(|site| &site.files).map(|(_, hash)| format!("file {hash}"));
        let used =
            self.spec.site.iter().flat_map(|site| &site.uses).map(|(name, state)| format!("uses {name} {state}"));
        self.changes()
            .map(|(name, value)| format!("{name}={}", value::to_text(value)))
            .chain(file)
            .chain(used)
            .collect()
    }

    /// Every setting that bears on the result, but for what is tuned.
    pub fn all_settings(&self) -> Values {
        let value = |name: &str| match self.tuning() {
            Some(tuning) if tuning.candidates.iter().any(|other| other.get(name) != self.get(name)) => {
                tuning.given.get(name)
            }
            _ => self.get(name),
        };
        let names = self.kind.fields.iter().map(|field| &*field.name).chain([threshold::KEY]);
        names
            .filter(|name| self.kind.bears_on_result(name))
            .filter_map(|name| Some((name.to_owned(), value(name)?.clone())))
            .collect()
    }

    /// Each setting that was changed, and has an effect in no candidate, with what it needs.
    pub fn idle_settings(&self, size: &Size) -> Vec<(&str, &'static str)> {
        let candidates = self.tuning().map_or(std::slice::from_ref(self), |tuning| &tuning.candidates);
        let changed = BTreeSet::from_iter(candidates.iter().flat_map(Self::changes).map(|(name, _)| name));
        let needs = |name| candidates.iter().map(|each| each.learner.needs(name, size)).reduce(|a, b| b.and(a))?;
        changed.into_iter().filter_map(|name| Some((name, needs(name)?))).collect()
    }

    /// Those, as notices.
    pub fn idle_notices(&self, size: &Size) -> Vec<String> {
        let notice = |(setting, lacks)| format!("`{setting}` does nothing; it needs {lacks}");
        self.idle_settings(size).into_iter().map(notice).collect()
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("settings have only text for keys")
    }

    /// A block for a study file.
    pub fn to_toml(&self) -> String {
        let (tuned, given) = (self.tune().map(Tune::to_toml), self.tuning().map(|tuning| &tuning.given));
        let settings = given.unwrap_or(&self.spec.settings).iter();
        let lines = settings.map(|(name, value)| format!("{name} = {}\n", value::to_toml(value))).chain(tuned);
        format!("[[algorithm]]\nkind = \"{}\"\n{}", self.kind.name(), lines.collect::<String>())
    }

    /// Refuses data that the algorithm cannot take.
    pub fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        if let Some(tuning) = self.tuning() {
            return tuning.estimate(size);
        }
        if !self.kind.takes(size.target) {
            return Err(Invalid(format!("the data has {}, which `{}` cannot learn", size.target, self.kind.name())));
        }
        let refusal = format!("the data has row weights, which `{}` cannot learn from", self.kind.name());
        ensure(!size.is_weighted || self.kind.about.takes_weights, &refusal)?;
        let (shards, rows) = (self.shards(), size.rows);
        ensure(shards as usize <= rows, &format!("it has {shards} `shards` for {rows} rows; use fewer"))?;
        ensure(
            !size.target.has_one_class() || size.classes > 1,
            "all rows have the same class; is the `target` (--target) the right column?",
        )?;
        ensure(size.labels > 0 || size.target.is_number(), "no row has any label")?;
        contain(|| self.learner.estimate(size))
    }

    /// Runs can be computed together if this is the same for them.
    pub fn learner_type(&self) -> TypeId {
        (&*self.learner as &dyn Any).type_id()
    }

    /// The number of shards; 0 if its runs are not sharded.
    pub fn shards(&self) -> u32 {
        self.learner.shards()
    }

    /// Whether every run of it is sharded, whatever it chooses. No worker then needs the dataset.
    pub fn is_always_sharded(&self) -> bool {
        self.tuning().map_or(self.shards() > 0, |tuning| tuning.candidates.iter().all(|each| each.shards() > 0))
    }

    /// What a shard is known by. Another kind, or another version of this one, may read the same bytes otherwise.
    pub fn shard_fingerprint(&self, bytes: &[u8]) -> String {
        hash(format!("{} {} {}", self.spec.kind, self.spec.numerics, hash(bytes)).as_bytes())
    }

    pub fn open_shard(&self, bytes: &[u8]) -> Result<Box<dyn Shard>, Invalid> {
        contain(|| self.learner.open_shard(bytes))
    }

    /// Checks a state, and gives its next phase; `None` if only the scoring is left.
    pub fn phase(&self, state: &[u8]) -> Result<Option<Phase>, Invalid> {
        contain(|| self.learner.phase(state))
    }

    /// What to send in place of a state with some of its phase's tasks, if less will do.
    pub fn state_for_tasks(&self, state: &[u8]) -> Option<Vec<u8>> {
        self.learner.state_for_tasks(state)
    }

    /// Checks that bytes hold the answers to so many tasks.
    pub fn check_answers(&self, answers: &[u8], tasks: usize) -> Result<(), Invalid> {
        ensure(self.learner.count_answers(answers)? == tasks, "the answers do not match the lease's tasks")
    }

    /// The state after a phase, from the answers to its tasks in order.
    pub fn merge(&self, state: &[u8], answers: &[Vec<u8>]) -> Result<Vec<u8>, Invalid> {
        contain(|| self.learner.merge(state, answers))
    }
}

impl Serialize for Algorithm {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.spec.serialize(serializer)
    }
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.fmt(out)
    }
}
