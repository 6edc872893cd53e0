//! A kind of learner with checked settings.

use std::collections::BTreeMap;

use eciton_colony::settings::Value;
use eciton_data::words::suggest;
use serde::{Deserialize, Serialize};

use crate::Kind;
use crate::engine::Engine;
use crate::kinds::assignments;

/// Changes where a run is computed, and never its result.
const SHARDS: &str = "shards";
const PRESET: &str = "preset";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct SettingError {
    /// The setting at fault, if it is not the kind.
    pub setting: Option<String>,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Algorithm {
    kind: String,
    /// Only those that differ from the kind's defaults, so that a new setting changes no run's key.
    settings: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
struct Unchecked {
    kind: String,
    settings: BTreeMap<String, Value>,
}

impl TryFrom<Unchecked> for Algorithm {
    type Error = SettingError;

    fn try_from(unchecked: Unchecked) -> Result<Self, SettingError> {
        Self::new(&unchecked.kind, &Vec::from_iter(unchecked.settings))
    }
}

impl Algorithm {
    /// A `preset` among the settings is applied first, and the others over it.
    pub fn new(kind: &str, given: &[(String, Value)]) -> Result<Self, SettingError> {
        let kind = Kind::find(kind).map_err(|message| SettingError { setting: None, message })?;
        let fault = |name: &str, message: String| SettingError { setting: Some(name.to_owned()), message };
        let (presets, given): (Vec<_>, Vec<_>) =
            given.iter().cloned().partition(|(name, _)| name == PRESET && !kind.presets.is_empty());
        let mut values = Vec::new();
        for (_, value) in presets {
            let (word, names) = (value.to_string(), kind.presets.iter().map(|preset| preset.0));
            let preset = kind.presets.iter().find(|preset| preset.0.eq_ignore_ascii_case(&word));
            let unknown = || fault(PRESET, format!("there is no preset `{word}`; {}", suggest(&word, names)));
            values.extend(assignments(preset.ok_or_else(unknown)?.1));
        }
        let mut settings = BTreeMap::new();
        for (name, value) in values.into_iter().chain(given) {
            let Some(field) = kind.fields().find(|field| field.name == name) else {
                let names: Vec<&str> =
                    kind.fields().map(|field| field.name).chain(kind.presets.first().map(|_| PRESET)).collect();
                let choices = if names.is_empty() { "it has none".into() } else { suggest(&name, names) };
                return Err(fault(&name, format!("`{}` has no setting `{name}`; {choices}", kind.name)));
            };
            let invalid =
                || fault(&name, format!("`{name}` cannot be {}; it takes {}", value.to_toml(), field.takes()));
            let value = (kind.family.get)(&[(name.clone(), value.clone())], &name).ok_or_else(invalid)?;
            settings.insert(name, value);
        }
        settings.retain(|name, value| kind.default(name).as_ref() != Some(value));
        let algorithm = Self { kind: kind.name.to_owned(), settings };
        algorithm.engine().conflict().map_or(Ok(algorithm), |(name, message)| Err(fault(name, message.to_owned())))
    }

    pub fn kind(&self) -> &'static Kind {
        Kind::find(&self.kind).expect("an Algorithm holds only a valid kind")
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        self.settings.get(name).cloned().or_else(|| self.kind().default(name))
    }

    /// The settings that bear on the result and differ from the defaults, by name.
    pub fn changes(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.settings.iter().map(|(name, value)| (&**name, value)).filter(|&(name, _)| name != SHARDS)
    }

    /// Every setting that bears on the result.
    pub fn all_settings(&self) -> BTreeMap<String, Value> {
        let names = self.kind().fields().map(|field| field.name).filter(|&name| name != SHARDS);
        names.filter_map(|name| Some((name.to_owned(), self.get(name)?))).collect()
    }

    /// The number of shards; 0 if the run is not sharded.
    pub fn shards(&self) -> u32 {
        self.settings.get(SHARDS).and_then(Value::number).map_or(0, |shards| shards as u32)
    }

    /// A block for a study file.
    pub fn to_toml(&self) -> String {
        let lines = self.settings.iter().map(|(name, value)| format!("{name} = {}\n", value.to_toml()));
        format!("[[algorithm]]\nkind = \"{}\"\n{}", self.kind, lines.collect::<String>())
    }

    pub(crate) fn engine(&self) -> Box<dyn Engine> {
        let kind = self.kind();
        let mut values = assignments(kind.defaults);
        values.extend(self.settings.clone());
        (kind.family.engine)(&values)
    }
}
