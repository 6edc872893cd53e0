//! `eciton report`.

use std::path::PathBuf;
use std::sync::Arc;

use eciton_coordinator::http::Render;
use eciton_coordinator::store::Store;

use crate::{Failure, folder};

/// Write a study's report, tables and CSV files from its database, finished or not
#[derive(clap::Args)]
#[command(after_help = "Example:\n  eciton report results/quickstart")]
pub struct Args {
    /// The study's folder
    dir: PathBuf,
}

pub fn execute(args: &Args) -> Result<(), Failure> {
    folder::derive(&args.dir, &Store::read(&args.dir)?).map(drop)
}

pub fn live_page(_store: Store) -> Render {
    Arc::new(move |_| Ok(String::new()))
}
