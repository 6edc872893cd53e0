//! The settings in which a study's algorithms differ.

use std::collections::{BTreeMap, BTreeSet};

use eciton_learn::settings::{Value, value};
use eciton_study::{Plan, PlannedAlgorithm};
use itertools::{Itertools, chain};

use crate::Summary;
use crate::grid::{Grid, row};

/// Values by the names of their settings.
pub type Settings = BTreeMap<String, Value>;

/// With its kind, and each entry of an outside program's `params` as a setting of its own.
pub fn of(planned: &PlannedAlgorithm) -> Settings {
    let mut all = Settings::from_iter(planned.settings.clone());
    if let Some(Value::Object(params)) = all.remove("params") {
        all.extend(params.into_iter().map(|(name, value)| (format!("params.{name}"), value)));
    }
    all.extend(planned.tune.iter().flat_map(|tune| tune.grid.keys()).map(|name| (name.clone(), "tuned".into())));
    all.insert("kind".into(), planned.spec.kind.clone().into());
    all
}

/// Those that differ within one kind.
pub fn varied(all: &[Settings]) -> BTreeSet<&String> {
    let kinds = all.iter().into_group_map_by(|own| own.get("kind").and_then(Value::as_str));
    let differs = |kin: &[&Settings], name: &String| !kin.iter().map(|own| own.get(name)).all_equal();
    let names = kinds.values().flat_map(|kin| {
        BTreeSet::from_iter(kin.iter().flat_map(|&own| own.keys())).into_iter().filter(|name| differs(kin, name))
    });
    names.collect()
}

/// A column for each setting that differs, beside the algorithms' scores.
pub fn table(plan: &Plan, summary: &Summary) -> Option<Grid> {
    let all = plan.algorithms.iter().map(of).collect_vec();
    let (varied, overall) = (Some(varied(&all)).filter(|names| !names.is_empty())?, summary.overall());
    let line = |(number, own): (usize, &Settings)| {
        let values = chain!(["kind"], varied.iter().map(|name| name.as_str()));
        let values = values.map(|name| own.get(name).map(value::as_typed).unwrap_or_default());
        row(&plan.algorithms[number].name, values.chain(overall.iter().map(|all| summary.format(all.0[number]))))
    };
    let header =
        chain!(["algorithm", "kind"], varied.iter().map(|name| name.as_str()), overall.iter().map(|own| &*own.1));
    Some(Grid::new("The settings that differ within a kind.", header, 2, all.iter().enumerate().map(line)))
}

/// The cells for some settings' columns.
pub fn cells<'a>(
    names: &'a BTreeSet<&String>,
    get: impl Fn(&str) -> Option<&'a Value>,
) -> impl Iterator<Item = String> {
    names.iter().map(move |name| get(name).map(value::as_typed).unwrap_or_default())
}

/// The heading of a setting's column, in a file that has other columns too.
pub fn column(name: &&String) -> String {
    format!("setting.{name}")
}
