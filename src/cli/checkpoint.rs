//! Where `train` keeps its progress: in memory at first, and once there is something to lose, beside the model file.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::time::Duration;

use eciton_coordinator::store::{DATABASE, Store, StoreError};

use crate::cli::{Failure, console, files};

/// A shorter training leaves the disk alone.
const WORTH_SAVING: Duration = Duration::from_secs(10);

pub struct Checkpoint {
    pub store: Store,
    /// `None` if the model goes to a pipe or a device.
    folder: Option<PathBuf>,
    is_on_disk: bool,
}

impl Checkpoint {
    /// With what an earlier command has left for this model file. That is of use only to the same data and settings.
    pub fn open(model: &Path) -> Result<Self, Failure> {
        let folder = files::is_plain(model).then(|| model.with_added_extension("checkpoint"));
        let store = match &folder {
            Some(folder) if folder.join(DATABASE).exists() => {
                Some(Store::open(folder).map_err(|error| match error {
                    StoreError::Unusable { .. } => Failure::Input(format!(
                        "the checkpoint {} is damaged, or is another release's; delete it to train from the start",
                        folder.display()
                    )),
                    other => other.into(),
                })?)
            }
            _ => None,
        };
        Ok(Self { is_on_disk: store.is_some(), store: store.map_or_else(Store::in_memory, Ok)?, folder })
    }

    /// From now on, progress goes to the disk. The training can do without, so a failure is only a notice.
    pub fn move_to_disk(&mut self) {
        if let Some(folder) = self.folder.as_ref().filter(|_| !self.is_on_disk) {
            match self.store.move_to(folder) {
                Ok(()) => self.is_on_disk = true,
                Err(error) => {
                    console::notice(&format!("this training cannot be resumed: {error}"));
                    self.folder = None;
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

    pub fn remove(self) {
        self.folder.filter(|_| self.is_on_disk).inspect(|folder| Store::remove(folder));
    }
}
