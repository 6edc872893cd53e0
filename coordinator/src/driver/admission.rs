//! How requests become runs: each key once, and only what the store lacks.

use std::collections::HashMap;

use eciton_learn::Invalid;
use eciton_runs::Keep;

use super::Driver;
use super::runs::Entry;
use crate::RunRequest;
use crate::blob::Blob;
use crate::handle::Rows;
use crate::scheduler::{RunId, RunInfo};
use crate::store::{Checkpoint, StoreError};

/// What is known while one list of requests is admitted.
pub(super) struct Admission {
    /// The finished runs, and what each has kept.
    pub stored: HashMap<String, Keep>,
    checkpoints: HashMap<String, Checkpoint>,
    pub admitted: HashMap<String, RunId>,
}

impl Driver {
    pub(super) fn admit(&mut self, requests: Vec<RunRequest>) -> Result<(), StoreError> {
        let (stored, checkpoints) = (self.store.kept()?, self.store.checkpoints()?);
        let mut admission = Admission { stored, checkpoints, admitted: HashMap::new() };
        self.admitted += requests.len() as u64;
        for mut request in requests {
            let (key, run) = (request.run.key(), &mut request.run);
            self.status.runs += 1;
            if let Some(entry) = admission.admitted.get(&key).and_then(|&id| self.runs[id].as_mut()) {
                (entry.cells, entry.run.keep) = (entry.cells + 1, entry.run.keep.with(run.keep));
                continue;
            }
            match admission.stored.get(&key) {
                Some(kept) if kept.covers(run.keep) => {
                    (self.status.finished, self.admitted) = (self.status.finished + 1, self.admitted - 1);
                    continue;
                }
                kept => run.keep = run.keep.with(kept.copied().unwrap_or_default()),
            }
            self.open(request, key, &mut admission)?;
        }
        Ok(())
    }

    pub(super) fn open(
        &mut self,
        request: RunRequest,
        key: String,
        admission: &mut Admission,
    ) -> Result<RunId, StoreError> {
        let RunRequest { run, data, label, recipient } = request;
        if let Rows::Bytes(bytes) = &data.rows {
            self.handle.blobs().entry(run.data.clone()).or_insert_with(|| Blob::Held(bytes.clone()));
        }
        let estimate = run.algorithm.estimate(&data.size);
        let (seconds, batch) = estimate.as_ref().map_or((0.0, 1), |estimate| (estimate.seconds, estimate.batch));
        let info = RunInfo {
            data: self.hashes.insert_full(run.data.clone()).0,
            algorithm: self.algorithms.insert_full(run.algorithm.to_toml()).0,
            learner: self.learners.insert_full(run.algorithm.learner_type()).0,
            batch,
            seconds,
        };
        let id = self.scheduler.add(info);
        self.sharded.datasets.entry(info.data).or_insert_with(|| data.rows.clone());
        self.forecast.expect(info.algorithm, seconds);
        let (checkpoint, is_tuned) = (admission.checkpoints.remove(&key), run.algorithm.tuning().is_some());
        admission.admitted.insert(key.clone(), id);
        let mut entry = Entry::new(run, key, label, &info, checkpoint);
        entry.recipient = recipient;
        self.runs.push(Some(entry.into()));
        self.open += 1;
        match estimate {
            Err(Invalid(cause)) => self.fail(id, cause),
            Ok(_) if is_tuned => self.open_inner_runs(id, data, admission)?,
            Ok(_) => self.start(id, &data.size),
        }
        Ok(id)
    }
}
