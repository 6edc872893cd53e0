//! The files that a study's folder derives from its database.

mod unlisted;
pub mod written;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use eciton_coordinator::store::{DATABASE, Kept, Store, StoreError};
use eciton_report::page::{self, Samples, Source};
use eciton_report::{Report, csv_files, searches};
use eciton_runs::Registry;
use eciton_study::folders::component;
use eciton_study::{Cell, Plan, Snapshot};

use crate::cli::files::{self, Inputs};
use crate::cli::{Failure, Result, console};
use unlisted::{FILES, TUNING};
use written::{Renewal, Written};

const SEARCH: &str = "search.csv";

pub fn update_samples(
    samples: &mut Samples,
    store: &Store,
    snapshot: &Snapshot,
    registry: &Registry,
) -> Result<(), StoreError> {
    samples.update(snapshot, registry, |key| match store.description(key)? {
        Some(text) => Ok(Some(Source::Description(text))),
        None => Ok(store.get(Kept::Model, key)?.map(|json| Source::File(json.into_bytes()))),
    })
}

/// What the runs keep, each with its folder and its files' ending.
fn kept(plan: &Plan) -> impl Iterator<Item = (Kept, &'static str, &'static str)> {
    let models = plan.keep.models.then_some((Kept::Model, "models", "json"));
    models.into_iter().chain(plan.keep.predictions.then_some((Kept::Predictions, "predictions", "csv")))
}

fn kept_name(plan: &Plan, Cell { dataset, algorithm, repeat, fold }: Cell, within: &str, ending: &str) -> PathBuf {
    let [dataset, algorithm] =
        [&plan.datasets[dataset].name, &plan.algorithms[algorithm].name].map(|name| component(name));
    [within, &dataset, &algorithm, &format!("repeat{repeat}-fold{fold}.{ending}")].iter().collect()
}

/// All files that a study may write, as paths from its folder. Which of the tables it gets is known only at its end.
fn names(plan: &Plan) -> Vec<PathBuf> {
    let top = FILES
        .into_iter()
        .chain(plan.is_tuned().then_some(TUNING))
        .chain(plan.searches().then_some(SEARCH))
        .map(PathBuf::from);
    let tables = Report::file_names().map(|name| Path::new("tables").join(name));
    let of_runs =
        kept(plan).flat_map(|(_, within, ending)| plan.cells().map(move |cell| kept_name(plan, cell, within, ending)));
    top.chain(tables).chain(of_runs).collect()
}

/// Refuses a folder in which the study's files could not be written, or would replace an input or a user's file.
fn check(folder: &Path, plan: &Plan, written: &Written, inputs: &Inputs) -> Result<()> {
    let names = names(plan);
    names.iter().chain(written.names()).try_for_each(|name| inputs.check(&folder.join(name)))?;
    FILES.into_iter().try_for_each(|name| files::check(&folder.join(name), &[]))?;
    names.iter().try_for_each(|name| written.check(name))?;
    // A folder that is yet to be made needs room in the nearest one that exists.
    let folders = Vec::from_iter(
        BTreeSet::from_iter(names.iter().flat_map(|name| name.parent())).iter().map(|own| folder.join(own)),
    );
    let nearest = folders.iter().filter_map(|path| path.ancestors().find(|path| path.symlink_metadata().is_ok()));
    BTreeSet::from_iter(nearest).into_iter().try_for_each(files::check_folder)
}

/// Opens the folder's database for a study. A folder that is refused is left as it was, and gets no database.
pub fn open(folder: &Path, plan: &Plan, inputs: &Inputs) -> Result<Store> {
    std::fs::create_dir_all(folder).map_err(|error| Failure::file(folder, &error))?;
    let store = folder.join(DATABASE).exists().then(|| Store::open(folder)).transpose()?;
    check(folder, plan, &Written::open(folder, store.as_ref())?, inputs)?;
    store.map_or_else(|| open_database(folder), Ok)
}

/// A new database first clears away what a killed one has left. Where no coordinator ever was, those files are a user's.
pub fn open_database(folder: &Path) -> Result<Store> {
    let is_new = [DATABASE, "study.lock"].iter().all(|name| !folder.join(name).exists());
    let leftovers = [".new", ".new-journal", "-journal"].map(|ending| folder.join(format!("{DATABASE}{ending}")));
    match leftovers.iter().find(|path| is_new && path.exists()) {
        Some(path) => Err(written::refusal(path)),
        None => Ok(Store::open(folder)?),
    }
}

/// Removes the files that would pass for the results of a study that has changed, or is not yet done.
pub fn withdraw_results(folder: &Path, store: &Store) -> Result<()> {
    Written::open(folder, Some(store))?.renew(|_| Ok(()))
}

/// Writes all that derives from the database, and prints the summary.
pub fn derive(folder: &Path, store: &Store, registry: &Registry) -> Result<Snapshot> {
    let (written, snapshot) = (Written::open(folder, Some(store))?, store.snapshot()?);
    check(folder, &snapshot.plan, &written, &Inputs::new(&[]))?;
    let (report, is_tuned) = (Report::new(&snapshot), snapshot.plan.is_tuned());
    let tables = written.bytes_of("tables", report.files())?;
    written.renew(|files| {
        files.write("results.csv", |out| csv_files::results(&snapshot, out))?;
        files.write("timings.csv", |out| csv_files::timings(&snapshot, out))?;
        files.write("summary.csv", |out| csv_files::summary(&report.summary, out))?;
        let folds = |dataset: &str, repeat| store.folds(dataset, repeat).map_err(io::Error::other);
        files.write("folds.csv", |out| csv_files::folds(&snapshot, folds, out))?;
        if is_tuned {
            files.write(TUNING, |out| csv_files::tuning(&snapshot, out))?;
        }
        if snapshot.plan.searches() {
            files.write(SEARCH, |out| searches::csv(&snapshot, out))?;
        }
        write_kept(files, store, &snapshot)?;
        let mut samples = Samples::default();
        update_samples(&mut samples, store, &snapshot, registry)?;
        let page = page::stored(&report, &samples);
        files.write("report.html", |out| out.write_all(page.as_bytes()))?;
        tables.iter().try_for_each(|(name, bytes)| files.write(name, |out| out.write_all(bytes)))
    })?;

    let (plan, finished) = (&snapshot.plan, snapshot.finished());
    let mut text = report.to_text();
    if finished < snapshot.runs.len() {
        text += &format!("\nThe study is unfinished: {finished} of {} runs have finished.\n", snapshot.runs.len());
    }
    let kept = [
        (is_tuned, ", tuning.csv"),
        (plan.searches(), ", search.csv"),
        (plan.keep.predictions, ", predictions/"),
        (plan.keep.models && folder.join("models").is_dir(), ", models/"),
    ]
    .map(|(kept, name)| if kept { name } else { "" });
    let files = format!("report.html, results.csv, summary.csv, timings.csv, folds.csv, tables/{}", kept.concat());
    console::print(&format!("{text}\nFiles in {}: {files}\n", folder.display())).or_else(|failure| match failure {
        Failure::ClosedPipe => Ok(()),
        other => Err(other),
    })?;
    Ok(snapshot)
}

fn write_kept(files: &mut Renewal<'_>, store: &Store, Snapshot { plan, runs, .. }: &Snapshot) -> Result<()> {
    for (what, within, ending) in kept(plan) {
        for run in runs {
            let Some(json) = store.get(what, &run.key)? else { continue };
            files.write(kept_name(plan, run.cell, within, ending), |out| match what {
                Kept::Model => out.write_all(json.as_bytes()),
                Kept::Predictions => csv_files::predictions(&json, out),
            })?;
        }
    }
    Ok(())
}
