//! Brings a model file of an earlier version to the current one. Nothing else knows that there were earlier versions.
//!
//! | Version | Added |
//! |---|---|
//! | 2 | the `factor` of a network's input |
//! | 3 | the schema's `missing` and `columns` |
//! | 4 | scorecards, more operators, `positive` and `threshold` |
//! | 5 | rule sets and multiway trees |
//! | 6 | networks of full layers, and blends |
//! | 7 | numeric targets, as one class with `is_number` |
//! | 8 | `reads`, `label_order`, units, `dates` and withheld values; a number has no classes |

mod networks;
mod rules;
mod trees;

use eciton_data::ReadColumn;
use serde_json::{Value, json};

use super::error::ModelError;
use super::file::ModelFile;
use crate::any_model::Encoded;

/// All fields but the model.
pub(super) fn fields(file: &mut Value, version: u32) {
    if version >= 8 {
        return;
    }
    file["reads"] = json!([]);
    if file["kind_numerics"].is_null() {
        file["kind_numerics"] = "1".into();
    }
    if let Some(classes) = file.pointer_mut("/schema/classes").filter(|classes| classes["is_number"] == true) {
        classes.take();
    }
    if let Some(Value::Object(hierarchy)) = file.pointer_mut("/schema/classes/hierarchy") {
        hierarchy.entry("columns").or_insert(false.into());
    }
    // The version of a kind from another program has a hash after a dash, and its settings are its own.
    if !file["kind_numerics"].as_str().is_some_and(|version| version.contains('-')) {
        rename_settings(&mut file["settings"]);
    }
}

/// Also those of a blend's parts.
fn rename_settings(settings: &mut Value) {
    let Value::Object(settings) = settings else { return };
    if let Some(weight) = settings.remove("class_weight") {
        settings.insert("level_weight".into(), weight);
    }
    settings.get_mut("parts").and_then(Value::as_array_mut).into_iter().flatten().for_each(rename_settings);
}

/// The model of one kind. Each part of a blend comes here by itself.
pub(super) fn model<'a>(kind: &str, encoded: Encoded<'a>, version: u32) -> Result<Encoded<'a>, ModelError> {
    match kind {
        _ if version >= 8 => Ok(encoded),
        _ if networks::KINDS.contains(&kind) => networks::model(encoded).map_err(ModelError::in_model),
        _ => rules::model(kind, trees::model(kind, encoded)?).map_err(ModelError::in_model),
    }
}

/// What only the model itself can tell.
pub(super) fn complete(file: &mut ModelFile, version: u32) {
    if version < 8 {
        let read = file.needs().iter().enumerate().filter(|(_, need)| need.is_read);
        file.reads = read.map(|(attribute, _)| ReadColumn { attribute, usual: None }).collect();
    }
}
