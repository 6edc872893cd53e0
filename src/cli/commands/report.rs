//! `eciton report`.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use eciton_coordinator::http::Render;
use eciton_coordinator::store::Store;
use eciton_report::Report;
use eciton_report::page::{self, Live, Samples};
use eciton_runs::Registry;

use crate::cli::{Result, console, folder};

/// Write a study's report, tables and CSV files from its database, finished or not
#[derive(clap::Args)]
#[command(after_help = "Example:\n  eciton report results/quickstart")]
pub struct Args {
    /// The study's folder
    dir: PathBuf,
}

pub fn execute(args: &Args, registry: &Registry) -> Result<()> {
    let store = Store::read(&args.dir)?;
    store.verify()?;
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
