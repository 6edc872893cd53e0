//! Sharded runs. Each has a thread in the coordinator, which builds the ants and asks the workers that
//! hold the rows for every count.

use std::collections::BTreeMap;
use std::fs::File;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use eciton_data::Dataset;
use eciton_learn::{Check, Invalid, ShardHost, contain};
use eciton_runs::{Advanced, Algorithm, Outcome, PreparedRun, Run, Step, advance_runs};

use super::Driver;
use super::shard_rounds::{Active, Round, ShardedRuns};
use crate::Coordinator;
use crate::blob::Blob;
use crate::event::{Event, ShardedEvent};
use crate::request::Rows;
use crate::scheduler::{DataId, RunId};

/// A sharded run holds its labels here and its rows on the workers, so only a few are active at once, and a large one alone.
const AT_ONCE: usize = 8;
const CELLS_AT_ONCE: usize = 10_000_000;

impl Driver {
    pub(super) fn start_sharded(&mut self) {
        let ShardedRuns { datasets, queue, active } = &mut self.sharded;
        while let Some(&(id, cells)) = queue.front() {
            let held: usize = active.values().map(|active| active.cells).sum();
            if !active.is_empty() && (active.len() >= AT_ONCE || held + cells > CELLS_AT_ONCE) {
                return;
            }
            queue.pop_front();
            let Some(entry) = &self.runs[id] else { continue };
            let (run, state, rows) = (entry.run.clone(), entry.state.clone(), datasets[&entry.data].clone());
            let (algorithm, coordinator) = (run.algorithm.clone(), self.handle.clone());
            let remote = Arc::new(RemoteShards { run: id, algorithm, coordinator, file: OnceLock::new() });
            active.insert(id, Active { cells, ..Active::default() });
            let slice = self.config.slice;
            std::thread::spawn(move || {
                remote.tell(ShardedEvent::Ended(contain(|| compute(&remote, &run, rows, state, slice))))
            });
        }
    }

    pub(super) fn hear_sharded(&mut self, run: RunId, event: ShardedEvent) {
        let Some(active) = self.sharded.active.get_mut(&run) else { return };
        match event {
            ShardedEvent::Shard(hash, blob) => {
                active.shards.push(self.hashes.insert_full(hash.clone()).0);
                self.handle.blobs().insert(hash, blob);
            }
            ShardedEvent::Ask { question, check, reply } => {
                active.round = Some(Round { question, check, answers: BTreeMap::new(), reply });
                self.scheduler.ask(run, &active.shards);
            }
            ShardedEvent::Spent(cpu_seconds) => self.charge(run, 1.0, cpu_seconds, cpu_seconds),
            ShardedEvent::Paused(state, phase, effort) => self.pause(run, state, phase, effort),
            ShardedEvent::Ended(Ok(outcome)) => self.complete(run, *outcome),
            ShardedEvent::Ended(Err(Invalid(cause))) => self.fail(run, cause),
        }
    }

    /// Forgets a run's shards, and returns those that no other run has. Its thread ends at its next question.
    pub(super) fn end_sharded(&mut self, run: RunId) -> Vec<DataId> {
        let mut shards = self.sharded.active.remove(&run).map_or_else(Vec::new, |active| active.shards);
        shards.retain(|shard| self.sharded.active.values().all(|other| !other.shards.contains(shard)));
        shards.iter().for_each(|&shard| drop(self.handle.blobs().remove(&self.hashes[shard])));
        shards
    }
}

/// A run's shards, as its thread reaches them through the driver.
struct RemoteShards {
    run: RunId,
    algorithm: Algorithm,
    coordinator: Coordinator,
    /// It holds them until workers fetch them.
    file: OnceLock<Result<Arc<File>, String>>,
}

impl RemoteShards {
    fn tell(&self, event: ShardedEvent) {
        self.coordinator.send(Event::Sharded(self.run, event));
    }
}

impl ShardHost for RemoteShards {
    fn add(&self, bytes: Vec<u8>) {
        let file = self.file.get_or_init(|| tempfile::tempfile().map(Arc::new).map_err(|error| error.to_string()));
        self.tell(match file.clone().and_then(|file| Blob::spill(&bytes, &file).map_err(|error| error.to_string())) {
            Ok(blob) => ShardedEvent::Shard(self.algorithm.shard_fingerprint(&bytes), blob),
            Err(cause) => {
                ShardedEvent::Ended(Err(Invalid(format!("a shard cannot be written to the folder of TMPDIR: {cause}"))))
            }
        });
    }

    fn ask(&self, question: Vec<u8>, check: Check) -> Result<Vec<Vec<u8>>, Invalid> {
        let (reply, answers) = mpsc::channel();
        self.tell(ShardedEvent::Ask { question, check, reply });
        answers.recv().map_err(|_| Invalid("the run was stopped".into()))
    }
}

fn compute(
    remote: &Arc<RemoteShards>,
    run: &Run,
    rows: Rows,
    mut state: Option<Vec<u8>>,
    slice: Duration,
) -> Result<Box<Outcome>, Invalid> {
    let mut clock = ThreadTime::now();
    let dataset = match rows {
        Rows::Bytes(bytes) => Dataset::from_bytes(&bytes).map_err(|error| Invalid(error.cause))?.into(),
        Rows::Unsent(dataset) => dataset,
    };
    let prepared = PreparedRun::new(run.clone(), dataset, Some(remote.clone()))?;
    loop {
        let (start, mut is_first) = (Instant::now(), true);
        let mut proceed = |_| std::mem::take(&mut is_first) || start.elapsed() < slice;
        let Advanced { step, effort } = advance_runs(&[(&prepared, state.as_deref())], 1, &mut proceed).remove(0);
        remote.tell(ShardedEvent::Spent(std::mem::replace(&mut clock, ThreadTime::now()).elapsed().as_secs_f64()));
        match step? {
            Step::Done(outcome) => return Ok(outcome),
            Step::Paused(next) => {
                remote.tell(ShardedEvent::Paused(next.clone(), run.algorithm.phase(&next)?, effort));
                state = Some(next);
            }
        }
    }
}
