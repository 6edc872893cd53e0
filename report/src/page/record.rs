//! The last section: what failed, and all that it takes to run the study again.

use eciton_learn::settings::value;
use eciton_study::{Cell, Plan, PlannedAlgorithm};
use itertools::Itertools;
use minijinja::{Value, context};

use super::prose::{count, list};
use crate::Report;
use crate::grid::{Entry, Grid, row};

const CAUSES: usize = 200;

pub fn section(report: &Report<'_>) -> Value {
    let (snapshot, plan) = (report.snapshot, &report.snapshot.plan);
    let causes = snapshot.failures_by_cause();
    let failures = causes
        .iter()
        .take(CAUSES)
        .map(|own| vec![own.cause.into(), which(plan, &own.cells).into(), own.cells.len().to_string().into()]);
    let caption = if causes.len() > CAUSES {
        format!("The {CAUSES} commonest of {} causes.", causes.len())
    } else {
        "By cause, the commonest first.".into()
    };
    let (header, algorithms) = (["algorithm", "kind", "version", "settings"], plan.algorithms.iter().map(settings));
    context! {
        failures => Grid::new(caption, ["cause", "which", "runs"], 2, failures).unless_empty(),
        numerics => snapshot.numerics,
        seed => plan.seed,
        computed_by => snapshot.computed_by,
        source => plan.source,
        settings => Grid::new("The algorithms, with every setting.", header, 4, algorithms),
    }
}

/// One run by its name, and several by their algorithms and datasets.
fn which(plan: &Plan, cells: &[Cell]) -> String {
    let some =
        |names: Vec<&String>, noun: &str| if names.len() > 3 { count(names.len(), noun) } else { list(names, "and") };
    let algorithms = cells.iter().map(|cell| &plan.algorithms[cell.algorithm].name).unique().collect();
    let datasets = cells.iter().map(|cell| &plan.datasets[cell.dataset].name).unique().collect();
    match cells {
        [only] => plan.describe(*only),
        _ => format!("{} on {}", some(algorithms, "algorithm"), some(datasets, "dataset")),
    }
}

fn settings(planned: &PlannedAlgorithm) -> Vec<Entry> {
    let PlannedAlgorithm { name, spec, tune, .. } = planned;
    let settings = planned.settings.iter().map(|(name, value)| format!("{name} = {}", value::to_toml(value)));
    let mut settings = settings.chain(tune.iter().map(|tune| tune.to_toml().trim().replace('\n', ", ")));
    row(name, [spec.kind.clone(), spec.numerics.to_string(), settings.join(", ")])
}
