//! The last section: what failed, and all that it takes to run the study again.

use eciton_learn::settings::value;
use eciton_study::PlannedAlgorithm;
use minijinja::{Value, context};

use crate::Report;
use crate::grid::{Entry, Grid};

/// A fault may fail every run of a study with one message.
const FAILURES: usize = 200;

pub fn section(report: &Report<'_>) -> Value {
    let (snapshot, plan) = (report.snapshot, &report.snapshot.plan);
    let failures =
        Vec::from_iter(snapshot.failures().take(FAILURES).map(|(run, cause)| vec![run.into(), cause.into()]));
    let caption = if snapshot.failures().count() > FAILURES { format!("The first {FAILURES}.") } else { String::new() };
    let header = ["algorithm", "kind", "version", "settings"].map(String::from).to_vec();
    context! {
        failures => (!failures.is_empty()).then(|| Grid::new(caption, vec!["run".into(), "cause".into()], 2, failures)),
        has_programs => report.grid("programs").is_some(),
        numerics => snapshot.numerics,
        seed => plan.seed,
        computed_by => snapshot.computed_by,
        source => plan.source,
        datasets => report.grid("datasets"),
        settings => Grid::new("The algorithms, with every setting.", header, 4, plan.algorithms.iter().map(settings).collect()),
    }
}

fn settings(planned: &PlannedAlgorithm) -> Vec<Entry> {
    let PlannedAlgorithm { name, spec, tune, .. } = planned;
    let settings = planned.details.settings.iter().map(|(name, value)| format!("{name} = {}", value::to_toml(value)));
    let settings = settings.chain(tune.iter().map(|tune| tune.to_toml().trim().replace('\n', ", ")));
    let cells = [name.clone(), spec.kind.clone(), spec.numerics.to_string(), Vec::from_iter(settings).join(", ")];
    cells.map(Entry::from).to_vec()
}
