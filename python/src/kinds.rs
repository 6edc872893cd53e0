//! The registry, described so that Python can make a class of each kind.

use std::sync::LazyLock;

use eciton_data::Target;
use eciton_learn::settings::{Field, Takes, Value};
use eciton_runs::{AnyKind, Registry, search_fields};
use pyo3::prelude::*;
use serde_json::{Map, json};

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(|| eciton::Registry::new().into_inner());

/// As JSON, with the fields of `Kind` in `_registry.py`.
#[pyfunction]
pub fn kinds() -> String {
    Value::from_iter(REGISTRY.kinds().iter().map(|kind| describe(kind))).to_string()
}

#[pyfunction]
pub fn is_size_name(name: &str) -> bool {
    eciton_runs::is_count_name(&eciton_stats::Metric::named(name))
}

fn describe(kind: &AnyKind) -> Value {
    let setting = |Field { name, doc, takes, default, .. }: &Field| {
        let annotation = annotation(takes);
        json!({"key": name, "doc": doc, "takes": takes.to_string(), "annotation": annotation, "default": default})
    };
    let presets = kind.presets.iter().map(|(name, values)| (name.clone(), Map::from_iter(values.clone()).into()));
    json!({
        "name": kind.name(),
        "summary": kind.about.summary,
        "targets": Vec::from_iter(kind.about.targets.iter().filter(|target| !target.is_number()).map(ToString::to_string)),
        "takes_class": kind.takes(Target::Class),
        "takes_labels": kind.takes(Target::Labels),
        "takes_hierarchy": kind.takes(Target::Hierarchy),
        "takes_number": kind.takes(Target::Number),
        "takes_weights": kind.about.takes_weights,
        "takes_sparse": kind.about.takes_sparse,
        "is_baseline": kind.about.is_baseline,
        "settings": Vec::from_iter(kind.fields.iter().chain(search_fields(kind)).map(setting)),
        "presets": Map::from_iter(presets),
    })
}

/// The Python type of a setting.
fn annotation(takes: &Takes) -> String {
    match takes {
        Takes::Switch => "bool".into(),
        Takes::Number { is_whole, .. } => if *is_whole { "int" } else { "float" }.into(),
        Takes::Word(words) => {
            format!("Literal[{}]", Vec::from_iter(words.iter().map(|word| json!(word).to_string())).join(", "))
        }
        Takes::Text => "str".into(),
        Takes::List(each) => format!("Sequence[{}]", annotation(each)),
        Takes::Optional(inner) => format!("{} | None", annotation(inner)),
        Takes::Seconds | Takes::Table | Takes::TableOr(_) | Takes::Other => "object".into(),
    }
}
