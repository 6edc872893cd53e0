//! The last section: what failed, and all that it takes to run the study again.

use eciton_learn::settings::value;
use eciton_study::PlannedAlgorithm;
use itertools::Itertools;
use minijinja::{Value, context};

use crate::Report;
use crate::grid::{Entry, Grid, row};

/// A fault may fail every run of a study with one message.
const FAILURES: usize = 200;

pub fn section(report: &Report<'_>) -> Value {
    let (snapshot, plan) = (report.snapshot, &report.snapshot.plan);
    let failures = snapshot.failures().take(FAILURES).map(|(run, cause)| vec![run.into(), cause.into()]);
    let caption = if snapshot.failures().count() > FAILURES { format!("The first {FAILURES}.") } else { String::new() };
    let (header, algorithms) = (["algorithm", "kind", "version", "settings"], plan.algorithms.iter().map(settings));
    context! {
        failures => Grid::new(caption, ["run", "cause"], 2, failures).unless_empty(),
        numerics => snapshot.numerics,
        seed => plan.seed,
        computed_by => snapshot.computed_by,
        source => plan.source,
        settings => Grid::new("The algorithms, with every setting.", header, 4, algorithms),
    }
}

fn settings(planned: &PlannedAlgorithm) -> Vec<Entry> {
    let PlannedAlgorithm { name, spec, tune, .. } = planned;
    let settings = planned.settings.iter().map(|(name, value)| format!("{name} = {}", value::to_toml(value)));
    let mut settings = settings.chain(tune.iter().map(|tune| tune.to_toml().trim().replace('\n', ", ")));
    row(name, [spec.kind.clone(), spec.numerics.to_string(), settings.join(", ")])
}
