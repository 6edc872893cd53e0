//! From a kind and the settings that a user gives it to an algorithm.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use eciton_data::Size;
use eciton_data::words::suggest;
use eciton_learn::settings::{self, Field, Values, value};
use eciton_learn::{Invalid, SettingError};
use serde_json::Value;

use crate::algorithm::{Algorithm, AlgorithmSpec, Method, Suiting, Tuning};
use crate::any_kind::{AnyKind, Built, FAST, PARTS, SHARDS, UsualPart};
use crate::blend_model::DEPTH;
use crate::registry::Registry;
use crate::threshold::{self, Wanted};
use crate::tune::Tune;

const PRESET: &str = "preset";
/// The limit on one blend's parts.
const MOST_PARTS: usize = 100;

type Given = [(String, Value)];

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
        let is_table = |field: &&Field| field.takes.is_table() && kind.about.is_program && !name.contains('.');
        let table = kind.fields.iter().find(is_table);
        let entry = table.map(|table| format!("; or write `{}.{name}`", table.name)).unwrap_or_default();
        let of_part = kind.field(PARTS).map_or("", |_| "; a part's settings go beside its `kind`, in `parts`");
        return Err(SettingError::new(
            name,
            format!("`{}` has no setting `{name}`; {choices}{entry}{of_part}", kind.name()),
        ));
    };
    field.takes.accept(given).ok_or_else(|| {
        let formula =
            kind.field(&format!("{name}_formula")).map(|other| format!("; a formula goes in `{}`", other.name));
        refusal(name, given, format_args!("it takes {}{}", field.takes, formula.unwrap_or_default()))
    })
}

fn refusal(name: &str, given: &Value, why: impl fmt::Display) -> SettingError {
    SettingError::new(name, format!("`{name}` cannot be {}; {why}", value::to_toml(given)))
}

/// What a kind builds from some settings, and all its settings as it has understood them. A `preset` is applied first.
fn build(kind: &AnyKind, given: Vec<&(String, Value)>) -> Result<(Built, Value), SettingError> {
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
    build(&accepted).map_err(|error| {
        // serde does not say which field it has refused, so the settings are added one by one.
        let culprit = (1..=accepted.len()).find(|&count| build(&accepted[..count]).is_err());
        match culprit.map(|count| &accepted[count - 1]) {
            Some((name, value)) => refusal(name, value, error),
            None => SettingError::of_kind(error.to_string()),
        }
    })
}

/// A table that is no setting itself holds nested ones, which get dotted names.
fn flatten(kind: &AnyKind, key: String, value: &Value, all: &mut Vec<(String, Value)>) {
    match value.as_object().filter(|table| !table.is_empty() && kind.field(&key).is_none()) {
        Some(table) => table.iter().for_each(|(inner, value)| flatten(kind, format!("{key}.{inner}"), value, all)),
        None => all.push((key, value.clone())),
    }
}

impl Registry {
    pub fn algorithm(&self, kind: &str, given: &Given) -> Result<Algorithm, SettingError> {
        self.configure(self.find(kind)?, given, 0)
    }

    /// Likewise, from settings as a command line has them.
    pub fn algorithm_from_text(
        &self,
        kind: &str,
        given: &[(impl AsRef<str>, impl AsRef<str>)],
    ) -> Result<Algorithm, SettingError> {
        let kind = self.find(kind)?;
        let read = |name: &str, text: &str| (name.to_owned(), kind.read(name, text));
        self.configure(kind, &Vec::from_iter(given.iter().map(|(name, text)| read(name.as_ref(), text.as_ref()))), 0)
    }

    /// Likewise, with more settings that each run chooses for itself.
    pub fn tuned(&self, kind: &str, given: &Given, tune: Tune) -> Result<Algorithm, SettingError> {
        tune.check(given)?;
        let candidate = |number| {
            let own = tune.candidate(number).map(|(name, value)| (name.clone(), value.clone()));
            self.algorithm(kind, &Vec::from_iter(given.iter().cloned().chain(own))).map_err(|mut error| {
                error.setting =
                    error.setting.map(|name| if tune.grid.contains_key(&name) { Tune::key(&name) } else { name });
                error
            })
        };
        let candidates: Vec<Algorithm> = (0..tune.candidates()).map(candidate).collect::<Result<_, _>>()?;
        let mut seen = HashSet::new();
        if let Some(twin) = candidates.iter().position(|candidate| !seen.insert(candidate.key_words())) {
            let why = format!("the candidate `{}` is the same as an earlier one", tune.describe(twin));
            return Err(SettingError::new("tune", why));
        }
        Ok(Algorithm::of_tuning(Tuning { tune, given: Values::from_iter(given.iter().cloned()), candidates }))
    }

    /// `depth` counts the blends that the algorithm is within.
    fn configure(&self, kind: &Arc<AnyKind>, given: &Given, depth: usize) -> Result<Algorithm, SettingError> {
        let (thresholds, given): (Vec<_>, Vec<_>) =
            given.iter().partition(|(name, _)| name == threshold::KEY && kind.field(name).is_none());
        let threshold = thresholds.last().map(|(_, given)| Wanted::read(given)).transpose()?;
        let ((built, mut understood), mut numerics) = (build(kind, given)?, kind.version.clone());
        let method = match built {
            Built::Learner(learner) => {
                learner.check()?;
                if kind.field(SHARDS).is_some() && understood[SHARDS] != learner.shards() {
                    let why = "a setting named `shards` must be what `Learner::shards` returns";
                    return Err(SettingError::new(SHARDS, why));
                }
                Method::Learner(learner)
            }
            Built::Program(program) => program.check().map(|()| Method::Program(program))?,
            Built::Blend(blend) => {
                let usual = if understood[FAST] == true { blend.fast } else { blend.usual };
                let given = &mut understood[PARTS];
                let parts = self.parts(given, usual, depth).map_err(|why| refusal(PARTS, given, why))?;
                // A blend's version lists its parts', unless all of those are the first.
                let versions = Vec::from_iter(parts.iter().map(|(part, _)| &*part.spec.numerics));
                if versions.iter().any(|&version| version != "1") {
                    numerics = format!("{numerics}+{}", versions.join("+"));
                }
                if given.is_array() {
                    *given = parts.iter().map(|(part, _)| part.as_table(false)).collect();
                }
                Method::Blend(parts)
            }
        };
        let mut spec =
            AlgorithmSpec { kind: kind.name().into(), settings: kind.changed(&understood), numerics, site: None };
        spec.settings.extend(threshold.map(|wanted| (threshold::KEY.into(), wanted.to_value())));
        Ok(Algorithm { kind: kind.clone(), spec: spec.into(), method, tuning: None })
    }

    /// Parts that are given suit any data.
    fn parts(&self, given: &Value, usual: &[UsualPart], depth: usize) -> Result<Arc<[Suiting]>, String> {
        let read = |&(json, suits): &UsualPart| (serde_json::from_str(json).expect("a usual part is JSON"), suits);
        let always: fn(&Size) -> bool = |_| true;
        let given: Vec<(Value, _)> = match given.as_array() {
            Some(given) => given.iter().map(|part| (part.clone(), always)).collect(),
            None => usual.iter().map(read).collect(),
        };
        if depth >= DEPTH {
            return Err("a blend within a blend cannot have another as a part".into());
        } else if !(1..=MOST_PARTS).contains(&given.len()) {
            return Err(format!("a blend has 1 to {MOST_PARTS} parts"));
        }
        let part = |given: &Value| {
            let name = given.as_str().or(given["kind"].as_str());
            let name = name.ok_or("each part is a kind's name, or a table with a `kind`")?;
            let (kind, mut settings) = (self.find_allowed(name).map_err(|error| error.message)?, Vec::new());
            for (key, value) in given.as_object().into_iter().flatten().filter(|(key, _)| *key != "kind") {
                match &**key {
                    "tune" | "inner_folds" => {
                        return Err("a part is not tuned; tune among whole lists: tune.parts = [[...], [...]]".into());
                    }
                    threshold::KEY if kind.field(key).is_none() => return Err(format!("`{key}` goes beside `parts`")),
                    _ => flatten(kind, key.clone(), value, &mut settings),
                }
            }
            self.configure(kind, &settings, depth + 1).map_err(|error| error.message)
        };
        given.iter().map(|(given, suits)| Ok((part(given)?, *suits))).collect()
    }

    /// The algorithm that another process has sent, if this one computes the same for it.
    pub(crate) fn resolve(&self, spec: &AlgorithmSpec) -> Result<Algorithm, Invalid> {
        let AlgorithmSpec { kind: name, settings, numerics, site } = spec;
        self.find(name).map_err(|_| Invalid(format!("this program has no kind `{name}`")))?;
        let kind = self.find_allowed(name).map_err(|error| Invalid(error.message))?;
        let algorithm = self.configure(kind, &Vec::from_iter(settings.clone()), 0);
        // Another version is the likelier cause of a setting that is not understood.
        let own = algorithm.as_ref().map_or(&kind.version, |algorithm| &algorithm.spec().numerics);
        if own != numerics && (algorithm.is_ok() || !numerics.starts_with(&format!("{own}+"))) {
            return Err(Invalid(format!("this program's `{name}` has numerics version {own}, not {numerics}")));
        }
        Ok(algorithm.map_err(|error| Invalid(error.message))?.at(site.clone()))
    }

    /// Likewise, from [`Algorithm::to_json`].
    pub fn resolve_json(&self, json: &str) -> Result<Algorithm, Invalid> {
        let unreadable = |error| Invalid(format!("this program cannot read an algorithm: {error}"));
        self.resolve(&serde_json::from_str(json).map_err(unreadable)?)
    }
}
