//! What a study has to do with results that exist already: its folder's own, another folder's, and expected ones.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use eciton_coordinator::RunRequest;
use eciton_coordinator::store::Store;
use eciton_data::words::count;
use eciton_report::csv_files;
use eciton_report::differences::Results;
use eciton_study::{Cell, Plan, PlannedAlgorithm, Snapshot};

use crate::cli::{Failure, Result, console, files};

/// How many of the runs the store has. It says which of the others have finished before, and why they are computed again.
pub fn count_finished(store: &Store, plan: &Plan, requests: &[RunRequest]) -> Result<usize> {
    let finished = store.finished(requests.iter().map(|request| (&request.run, request.data.size)))?;
    let stored = requests.iter().filter_map(|request| Some(finished.get(&request.run.key())?.serves(&request.run)));
    let (served, lacking): (Vec<bool>, _) = stored.partition(|&serves| serves);
    if !lacking.is_empty() {
        let why = "they were stored without the study's `metric`, or what it is to `keep`";
        console::say(&format!("{} to be computed again: {why}", count(lacking.len(), "runs")));
    }
    let Ok(before) = store.progress() else { return Ok(served.len()) };
    for (number, PlannedAlgorithm { name, spec: old, .. }) in before.plan.algorithms.iter().enumerate() {
        let runs = before.runs.iter().filter(|run| run.cell.algorithm == number && run.finished.is_some()).count();
        let same = plan.algorithms.iter().find(|new| new.name == *name && new.spec.kind == old.kind);
        if let Some(new) = same.map(|new| &new.spec.numerics).filter(|&new| runs > 0 && *new != old.numerics) {
            let why = format!("its results have changed from numerics version {} to {new}", old.numerics);
            console::say(&format!("{} of {name} to be computed again: {why}", count(runs, "runs")));
        }
    }
    Ok(served.len())
}

/// Takes the runs that another folder has finished. It says which have the same names there, and yet are other runs.
pub fn reuse(store: &Store, (folder, other): (&Path, &Store), plan: &Plan, requests: &[RunRequest]) -> Result<()> {
    let (taken, lacking) =
        store.reuse(other, &Vec::from_iter(requests.iter().map(|request| (&request.run, request.data.size))))?;
    console::say(&format!("{} taken from {}", count(taken, "runs"), folder.display()));
    let why = "were stored there without the study's `metric`, or what it is to `keep`";
    console::notices((lacking > 0).then(|| format!("{} {why}, and are not taken", count(lacking, "runs"))));
    let Ok(theirs) = other.progress() else { return Ok(()) };
    let names = |plan: &Plan, cell: Cell| (plan.describe(cell), plan.algorithms[cell.algorithm].name.clone());
    let keys = HashMap::<_, _>::from_iter(theirs.runs.iter().map(|run| (names(&theirs.plan, run.cell), &run.key)));
    let mut unlike = BTreeMap::<String, usize>::new();
    for (own, request) in plan.cells().map(|cell| names(plan, cell)).zip(requests) {
        if keys.get(&own).is_some_and(|&key| *key != request.run.key()) {
            *unlike.entry(own.1).or_default() += 1;
        }
    }
    let why = "their settings, code, versions, data, folds or seed differ";
    console::notices(unlike.iter().map(|(name, runs)| {
        format!(
            "{} of {name} in {} only share its name, and are not taken: {why}",
            count(runs, "runs"),
            folder.display()
        )
    }));
    Ok(())
}

pub fn expected(path: &Path) -> Result<Results> {
    Results::parse(&files::read(path)?).map_err(|why| Failure::Input(format!("{}: {why}", path.display())))
}

pub fn check_expected(snapshot: &Snapshot, expected: &Results) -> Result<()> {
    let mut bytes = Vec::new();
    csv_files::results(snapshot, &mut bytes)?;
    match &Results::parse(&bytes).map_err(Failure::Other)?.differences(expected)[..] {
        [] => console::print(&format!("\nAll {} are as expected.\n", count(expected.values(), "values"))),
        lines => Err(Failure::Other(format!("the results differ from the expected ones\n  {}", lines.join("\n  ")))),
    }
}
