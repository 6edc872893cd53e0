//! Checks the settings that are given to a kind, and has the kind build what they describe.

use std::fmt;

use eciton_data::words::suggest;
use eciton_learn::SettingError;
use eciton_learn::settings::{self, Field, value};
use serde_json::Value;

use crate::any_kind::{AnyKind, Built, PARTS, search_fields};
use crate::search::SearchSettings;
use crate::threshold;

pub(crate) const PRESET: &str = "preset";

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
pub(crate) fn accept(kind: &AnyKind, name: &str, given: &Value) -> Result<Value, SettingError> {
    let Some(field) = kind.field(name) else {
        if kind.is_entry(name) {
            return Ok(given.clone());
        }
        let names =
            Vec::from_iter(kind.fields.iter().map(|field| &*field.name).chain(kind.presets.first().map(|_| PRESET)));
        let choices = if names.is_empty() {
            "it has none".into()
        } else {
            suggest(
                name,
                names.into_iter().chain([threshold::KEY]).chain(search_fields(kind).map(|field| &*field.name)),
            )
        };
        let is_table = |field: &&Field| field.takes.is_table() && kind.about.is_program && !name.contains('.');
        let table = kind.fields.iter().find(is_table);
        let entry = table.map(|table| format!("; or write `{}.{name}`", table.name)).unwrap_or_default();
        if kind.is_auto && SearchSettings::NOT_OF_AUTO.iter().any(|own| name.split('.').next() == Some(own)) {
            let why =
                format!("`{}` chooses what to search, and has no `{name}`; its budget is `evaluations`", kind.name());
            return Err(SettingError::new(name, why));
        }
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

pub(crate) fn refusal(name: &str, given: &Value, why: impl fmt::Display) -> SettingError {
    SettingError::new(name, format!("`{name}` cannot be {}; {why}", value::to_toml(given)))
}

/// What a kind builds from some settings, and all its settings as it has understood them. A `preset` is applied first.
pub(crate) fn build(kind: &AnyKind, given: Vec<&(String, Value)>) -> Result<(Built, Value), SettingError> {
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
