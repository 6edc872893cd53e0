//! `eciton report`.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use eciton_coordinator::http::Render;
use eciton_coordinator::store::{Kept, Store};
use eciton_report::Report;
use eciton_report::page::{self, Live, Samples};
use eciton_runs::Registry;
use eciton_study::{Recorded, Snapshot};
use serde_json::json;

use crate::cli::{Result, console, folder};

/// Write a study's report, tables and CSV files from its database, finished or not
#[derive(clap::Args)]
#[command(after_help = "Example:\n  eciton report results/quickstart")]
pub struct Args {
    /// The study's folder
    dir: PathBuf,
    /// For the Python package: print this as lines of JSON, and write nothing
    #[arg(long, hide = true)]
    json: Option<Table>,
    /// With that, only this dataset's runs
    #[arg(long, hide = true, requires = "json")]
    dataset: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Table {
    Plan,
    Scores,
    Traces,
    Predictions,
}

/// A line has a finished run's dataset, algorithm, repeat and fold, and what it has of the table.
fn print_json(store: &Store, table: Table, dataset: Option<&String>) -> Result<()> {
    let Snapshot { plan, runs, .. } = store.progress()?;
    if let Table::Plan = table {
        return console::print_json(&plan);
    }
    let wanted = runs.iter().filter(|run| dataset.is_none_or(|name| *name == plan.datasets[run.cell.dataset].name));
    for (Recorded { cell, key, .. }, finished) in wanted.filter_map(|run| Some((run, run.finished.as_ref()?))) {
        let own = match table {
            Table::Traces => json!(store.trace(key)?).to_string(),
            Table::Predictions => store.get(Kept::Predictions, key)?.unwrap_or("null".into()),
            _ => json!(finished.metrics).to_string(),
        };
        let names =
            json!([plan.datasets[cell.dataset].name, plan.algorithms[cell.algorithm].name, cell.repeat, cell.fold]);
        console::print(&format!("[{names},{own}]\n"))?;
    }
    Ok(())
}

pub fn execute(args: &Args, registry: &Registry) -> Result<()> {
    let store = Store::read(&args.dir)?;
    store.verify()?;
    if let Some(table) = args.json {
        return print_json(&store, table, args.dataset.as_ref());
    }
    let snapshot = folder::derive(&args.dir, &store, registry)?;
    console::notices(&snapshot.plan.notices);
    Ok(())
}

/// The report as it stands, with the coordinator's progress and workers; without a study, only those.
pub fn live_page(study: Option<Store>, registry: &Registry) -> Render {
    let (registry, samples) = (registry.clone(), Mutex::new(Samples::default()));
    Arc::new(move |status| {
        let live = Live { status, progress: console::describe(status) };
        let Some(store) = &study else { return Ok(page::live(None, live)) };
        // The lock also keeps many readers from taking more than one core.
        let mut samples = samples.lock().unwrap_or_else(PoisonError::into_inner);
        let snapshot = store.snapshot().map_err(|error| error.to_string())?;
        let updated = samples.update(&snapshot, &registry, |key| folder::model_file(store, key));
        updated.map_err(|error| error.to_string())?;
        Ok(page::live(Some((&Report::new(&snapshot), &samples)), live))
    })
}
