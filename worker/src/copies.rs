//! Copies of a study's own files, for a worker that lacks its folder. They last as long as the worker.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use eciton_learn::Invalid;
use eciton_proto::Client;
use eciton_runs::{Hashes, Run, Site};
use tempfile::TempDir;
use tonic::Status;

use crate::fetch::fetch;

/// By the study's folder and its files: the temporary folder, and the copy within that.
type Made = BTreeMap<(String, Hashes), (TempDir, PathBuf)>;

#[derive(Default)]
pub struct Copies(Mutex<Made>);

fn key(site: &Site) -> (String, Hashes) {
    (site.folder.clone(), site.travels.clone())
}

impl Copies {
    fn made(&self) -> MutexGuard<'_, Made> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fetches the files of a run's program, unless this machine has them.
    pub async fn provide(&self, client: &Client, run: &Run) -> Result<Result<(), Invalid>, Status> {
        let site = run.algorithm.program().and(run.algorithm.spec().site.as_ref());
        let Some(site) = site.filter(|site| !self.made().contains_key(&key(site)) && site.locate().is_err()) else {
            return Ok(Ok(()));
        };
        let mut contents = Vec::new();
        for (name, hash) in &site.travels {
            match fetch(client.clone(), hash).await? {
                Ok(bytes) => contents.push(bytes),
                Err(_) => return Ok(Err(Invalid(format!("{name} has changed since the study's start")))),
            }
        }
        let unpack = |root: TempDir| site.unpack(root.path(), &contents).map(|folder| (root, folder));
        let copy = tempfile::Builder::new().prefix("eciton-files-").tempdir().and_then(unpack);
        let copy = copy.map_err(|error| Invalid(format!("cannot copy the study's files: {error}")));
        Ok(copy.map(|copy| _ = self.made().entry(key(site)).or_insert(copy)))
    }

    /// The run, with its program in the copy if there is one.
    pub fn place(&self, run: Run) -> Run {
        match run.algorithm.spec().site.as_ref().and_then(|site| Some(self.made().get(&key(site))?.1.clone())) {
            Some(folder) => Run { algorithm: run.algorithm.in_copy(&folder), ..run },
            None => run,
        }
    }
}
