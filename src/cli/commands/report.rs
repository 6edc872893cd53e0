//! `eciton report`.

use std::path::PathBuf;

use eciton_coordinator::store::{Kept, Store};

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
