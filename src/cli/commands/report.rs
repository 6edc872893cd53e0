//! `eciton report`.

use std::path::PathBuf;
use std::sync::Arc;

use eciton_coordinator::http::Render;
use eciton_coordinator::store::Store;
use eciton_learn::Registry;
use eciton_report::{Live, Report};

use crate::cli::{Failure, console, folder};

/// Write a study's report, tables and CSV files from its database, finished or not
#[derive(clap::Args)]
#[command(after_help = "Example:\n  eciton report results/quickstart")]
pub struct Args {
    /// The study's folder
    dir: PathBuf,
}

pub fn execute(args: &Args, registry: &Registry) -> Result<(), Failure> {
    let store = Store::read(&args.dir)?;
    store.verify()?;
    folder::derive(&args.dir, &store, registry).map(drop)
}

/// The report as it stands, with the coordinator's progress and workers; without a study, only those.
pub fn live_page(study: Option<Store>, registry: &Registry) -> Render {
    let registry = registry.clone();
    Arc::new(move |status| {
        let snapshot =
            study.as_ref().map(|store| store.snapshot(&registry)).transpose().map_err(|error| error.to_string())?;
        let live = Live { status, progress: console::describe(status) };
        let report = snapshot.as_ref().map(|snapshot| Report::new(snapshot, &registry));
        Report::html(report.as_ref(), Some(live)).map_err(|error| error.to_string())
    })
}
