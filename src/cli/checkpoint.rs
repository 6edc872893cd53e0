//! Where `train` keeps its progress: in memory at first, and once there is something to lose, beside the model file.
//!
//! Trainings with other data or settings may name the same model file. So each has a folder of its own, named by its
//! run's key, within `MODEL.checkpoint`. Searches that differ only in their budgets share one.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::time::Duration;

use eciton_coordinator::store::{DATABASE, Store, StoreError};
use eciton_data::Size;
use eciton_runs::graph::finished_evaluations;
use eciton_runs::{Algorithm, Run};

use crate::cli::{Failure, Result, console, files};

/// A shorter training leaves the disk alone.
const WORTH_SAVING: Duration = Duration::from_secs(10);

pub struct Checkpoint {
    pub store: Store,
    /// The folder of all checkpoints for the model file, and this one's. `None` if the model goes to a pipe or a device.
    folders: Option<(PathBuf, PathBuf)>,
    is_on_disk: bool,
}

fn unusable(folder: &Path) -> impl Fn(StoreError) -> Failure {
    move |error| match error {
        StoreError::Unusable { .. } => Failure::Input(format!(
            "the checkpoint {} is damaged, or is another release's; delete it to train from the start",
            folder.join(DATABASE).display()
        )),
        other => other.into(),
    }
}

impl Checkpoint {
    /// That of all checkpoints for a model file.
    pub fn folder(model: &Path) -> PathBuf {
        model.with_added_extension("checkpoint")
    }

    /// With what an earlier command has left of this run, for this model file.
    pub fn open(model: &Path, run: &Run) -> Result<Self> {
        if !files::is_plain(model) {
            return Ok(Self { store: Store::in_memory()?, folders: None, is_on_disk: false });
        }
        let all = Self::folder(model);
        let any_budget =
            Run { algorithm: run.algorithm.with_evaluations(1).unwrap_or(run.algorithm.clone()), ..run.clone() };
        let own = all.join(&any_budget.key()[..16]);
        let mut within = std::fs::read_dir(&all).into_iter().flatten().flatten().map(|entry| entry.path());
        if within.any(|other| other != own && other.join(DATABASE).exists()) {
            let all = all.display();
            console::notice(&format!("{all} has the progress of a training with other data or settings; it is kept"));
        }
        let is_on_disk = own.join(DATABASE).exists();
        let store = if is_on_disk { Store::open(&own).map_err(unusable(&own))? } else { Store::in_memory()? };
        Ok(Self { store, folders: Some((all, own)), is_on_disk })
    }

    /// From now on, progress goes to the disk. The training can do without, so a failure is only a notice.
    pub fn move_to_disk(&mut self) {
        if let Some((_, folder)) = self.folders.as_ref().filter(|_| !self.is_on_disk) {
            match self.store.move_to(folder) {
                Ok(()) => self.is_on_disk = true,
                Err(error) => {
                    console::notice(&format!("this training cannot be resumed: {error}"));
                    self.folders = None;
                }
            }
        }
    }

    /// Moves to the disk after a while, and never returns.
    pub async fn attend(&mut self) -> Infallible {
        tokio::time::sleep(WORTH_SAVING).await;
        self.move_to_disk();
        std::future::pending().await
    }

    pub fn is_on_disk(&self) -> bool {
        self.is_on_disk
    }

    /// The run's algorithm with the budget that its search has finished here.
    pub fn best_so_far(&self, run: &Run, size: &Size) -> Result<Algorithm> {
        if !run.algorithm.searches() {
            return Err(Failure::input("--best-so-far needs `auto`, --search or `search_columns`"));
        }
        match finished_evaluations(run, size, &self.store.finished(std::iter::empty())?) {
            0 => Err(Failure::input(
                "this --out has no checkpoint of this search with a whole iteration; one that ends within ten seconds keeps none",
            )),
            evaluations => Ok(run.algorithm.with_evaluations(evaluations)?),
        }
    }

    /// Once the model is written, removes this training's checkpoint, and `MODEL.checkpoint` if it has nothing else. That of a
    /// search stays, for a larger budget.
    pub fn close(self, run: &Run) {
        let Some((all, own)) = self.folders.filter(|_| self.is_on_disk) else { return };
        if run.algorithm.searches() {
            return console::say(&format!(
                "{} has the ants' scores, so that more evaluations go on from them",
                all.display()
            ));
        }
        Store::remove(&own);
        let _ = std::fs::remove_dir(all);
    }
}
