//! `eciton report`.

use std::path::PathBuf;
use std::sync::Arc;

use eciton_coordinator::http::Render;
use eciton_coordinator::store::Store;
use eciton_report::{Live, Report};

use crate::cli::{Failure, console, folder};

/// Write a study's report, tables and CSV files from its database, finished or not
#[derive(clap::Args)]
#[command(after_help = "Example:\n  eciton report results/quickstart")]
pub struct Args {
    /// The study's folder
    dir: PathBuf,
}

pub fn execute(args: &Args) -> Result<(), Failure> {
    let store = Store::read(&args.dir)?;
    store.verify()?;
    folder::derive(&args.dir, &store).map(drop)
}

/// The report as it stands, with the coordinator's progress and workers; without a study, only those.
pub fn live_page(study: Option<Store>) -> Render {
    Arc::new(move |status| {
        let snapshot =
            study.as_ref().map(|store| store.snapshot(true)).transpose().map_err(|error| error.to_string())?;
        let live = Live { status, progress: console::describe(status) };
        Report::html(snapshot.as_ref().map(Report::new).as_ref(), Some(live)).map_err(|error| error.to_string())
    })
}
