//! The files that a study's folder derives from its database.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use eciton_coordinator::store::{Kept, Store, StoreError};
use eciton_learn::Registry;
use eciton_report::page::{self, Samples};
use eciton_report::{Report, csv_files};
use eciton_study::folders::component;
use eciton_study::{Cell, Plan, Snapshot};

use crate::cli::files::{self, sweep, write, write_within};
use crate::cli::{Failure, console};

/// Those that every study has.
const FILES: [&str; 5] = ["results.csv", "summary.csv", "timings.csv", "folds.csv", "report.html"];

pub fn model_file(store: &Store, key: &str) -> Result<Option<Vec<u8>>, StoreError> {
    Ok(store.get(Kept::Model, key)?.map(String::into_bytes))
}

/// Where an algorithm's runs on a dataset put their `models` or `predictions`.
fn kept_folder(folder: &Path, kind: &str, dataset: &str, algorithm: &str) -> PathBuf {
    folder.join(kind).join(component(dataset)).join(component(algorithm))
}

/// Refuses a folder in which the study's files could not be written.
pub fn check(folder: &Path, plan: &Plan) -> Result<(), Failure> {
    for name in FILES.into_iter().chain(plan.is_tuned().then_some("tuning.csv")) {
        files::check(&folder.join(name), &[])?;
    }
    let mut folders = vec![folder.join("tables")];
    for (kind, is_kept) in [("models", plan.keep.models), ("predictions", plan.keep.predictions)] {
        for dataset in plan.datasets.iter().filter(|_| is_kept) {
            folders.extend(plan.algorithms.iter().map(|each| kept_folder(folder, kind, &dataset.name, &each.name)));
        }
    }
    // A folder that is yet to be made needs room in the nearest one that exists.
    let nearest = folders.iter().filter_map(|path| path.ancestors().find(|path| path.symlink_metadata().is_ok()));
    HashSet::<&Path>::from_iter(nearest).into_iter().try_for_each(files::check_folder)
}

/// Removes files that would pass for the results of a study that has changed, or is not yet done.
pub fn withdraw_results(folder: &Path) {
    let tables = Report::file_names().map(|name| folder.join("tables").join(name));
    FILES.map(|name| folder.join(name)).into_iter().chain(tables).for_each(|path| drop(std::fs::remove_file(path)));
    withdraw_tuning(folder);
    withdraw_kept(folder, &HashSet::new());
}

/// Most studies have no `tuning.csv`, so one with another header is the user's own, and stays.
fn withdraw_tuning(folder: &Path) {
    let path = folder.join("tuning.csv");
    if path.is_file()
        && std::fs::read(&path).is_ok_and(|bytes| bytes.starts_with(csv_files::TUNING.join(",").as_bytes()))
    {
        let _ = std::fs::remove_file(path);
    }
}

/// Removes the runs' own files but for the `current` ones, and the folders that this empties. Whatever else a user has
/// put there stays.
fn withdraw_kept(folder: &Path, current: &HashSet<PathBuf>) {
    let within = |path: &Path| std::fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_ours = |file: &PathBuf, ending: &str| {
        let numbers = || file.file_name()?.to_str()?.strip_prefix("repeat")?.strip_suffix(ending)?.split_once("-fold");
        numbers().is_some_and(|(repeat, fold)| repeat.parse::<u32>().is_ok() && fold.parse::<u32>().is_ok())
    };
    for (kind, ending) in [("models", ".json"), ("predictions", ".csv")] {
        for dataset in within(&folder.join(kind)) {
            for algorithm in within(&dataset) {
                within(&algorithm)
                    .filter(|file| is_ours(file, ending) && !current.contains(file))
                    .for_each(|file| drop(std::fs::remove_file(file)));
                sweep(&algorithm);
                let _ = std::fs::remove_dir(algorithm);
            }
            let _ = std::fs::remove_dir(dataset);
        }
    }
}

/// Writes all that derives from the database, and prints the summary.
pub fn derive(folder: &Path, store: &Store, registry: &Registry) -> Result<Snapshot, Failure> {
    let snapshot = store.snapshot(registry)?;
    check(folder, &snapshot.plan)?;
    let report = Report::new(&snapshot);
    write(&folder.join("results.csv"), |out| csv_files::results(&snapshot, out))?;
    write(&folder.join("timings.csv"), |out| csv_files::timings(&snapshot, out))?;
    write(&folder.join("summary.csv"), |out| csv_files::summary(&report.summary, out))?;
    let folds = |dataset: &str, repeat| store.folds(dataset, repeat).map_err(io::Error::other);
    write(&folder.join("folds.csv"), |out| csv_files::folds(&snapshot, folds, out))?;
    let is_tuned = snapshot.plan.is_tuned();
    if is_tuned {
        write(&folder.join("tuning.csv"), |out| csv_files::tuning(&snapshot, out))?;
    } else {
        // It may be left from the study as it was before a change.
        withdraw_tuning(folder);
    }
    withdraw_kept(folder, &write_kept(folder, store, &snapshot)?);
    let mut samples = Samples::default();
    samples.update(&snapshot, registry, |key| model_file(store, key))?;
    let page = page::stored(&report, &samples);
    write(&folder.join("report.html"), |out| out.write_all(page.as_bytes()))?;
    for (name, text) in report.files() {
        let path = folder.join("tables").join(name);
        match text {
            Some(text) => write_within(&path, |out| out.write_all(text.as_bytes()))?,
            // It may be left from the study as it was before a change.
            None => drop(std::fs::remove_file(path)),
        }
    }

    let (plan, finished) = (&snapshot.plan, snapshot.finished());
    let mut text = report.to_text();
    if finished < snapshot.runs.len() {
        text += &format!("\nThe study is unfinished: {finished} of {} runs have finished.\n", snapshot.runs.len());
    }
    let kept = [(is_tuned, ", tuning.csv"), (plan.keep.predictions, ", predictions/"), (plan.keep.models, ", models/")]
        .map(|(kept, name)| if kept { name } else { "" });
    let files = format!("report.html, results.csv, summary.csv, timings.csv, folds.csv, tables/{}", kept.concat());
    console::print(&format!("{text}\nFiles in {}: {files}\n", folder.display())).or_else(|failure| match failure {
        Failure::ClosedPipe => Ok(()),
        other => Err(other),
    })?;
    Ok(snapshot)
}

/// Returns the files that it has written.
fn write_kept(folder: &Path, store: &Store, snapshot: &Snapshot) -> Result<HashSet<PathBuf>, Failure> {
    let (plan, mut written) = (&snapshot.plan, HashSet::new());
    for run in &snapshot.runs {
        let Cell { dataset, algorithm, repeat, fold } = run.cell;
        let mut path = |kind: &str, extension: &str| {
            let within = kept_folder(folder, kind, &plan.datasets[dataset].name, &plan.algorithms[algorithm].name);
            let path = within.join(format!("repeat{repeat}-fold{fold}.{extension}"));
            written.insert(path.clone());
            path
        };
        if plan.keep.models
            && let Some(json) = store.get(Kept::Model, &run.key)?
        {
            write_within(&path("models", "json"), |out| out.write_all(json.as_bytes()))?;
        }
        if plan.keep.predictions
            && let Some(json) = store.get(Kept::Predictions, &run.key)?
        {
            write_within(&path("predictions", "csv"), |out| {
                csv_files::predictions(&serde_json::from_str(&json)?, out)
            })?;
        }
    }
    Ok(written)
}
