//! A learner's settings as named values.
//!
//! serde turns the struct into JSON and back, and schemars says what each field takes. A field of a nested struct has
//! a dotted name, such as `colony.ants`.

mod field;
pub mod value;

use std::collections::BTreeMap;

pub use field::{Field, Takes, fields};
pub use serde_json::Value;

pub type Values = BTreeMap<String, Value>;

/// Why an algorithm cannot have its settings.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct SettingError {
    /// The setting at fault, if it is not the kind.
    pub setting: Option<String>,
    pub message: String,
}

impl SettingError {
    /// An error that no one setting is at fault for.
    #[doc(hidden)]
    pub fn of_kind(message: String) -> Self {
        Self { setting: None, message }
    }

    /// In a study file, the message points at the line of this setting.
    pub fn new(setting: &str, message: impl Into<String>) -> Self {
        Self { setting: Some(setting.to_owned()), message: message.into() }
    }
}

/// The value at a dotted name in a struct's JSON. One that serde has left out is null.
pub fn get<'a>(tree: &'a Value, name: &str) -> &'a Value {
    name.split('.').fold(tree, |tree, key| &tree[key])
}

/// An entry makes a table of whatever stood in its place.
pub fn set(tree: &mut Value, name: &str, value: Value) {
    let mut place = tree;
    for key in name.split('.') {
        if !place.is_object() {
            *place = Value::Null;
        }
        place = &mut place[key];
    }
    *place = value;
}
