//! Sharded runs. Each has a thread in the coordinator, which builds the ants and asks the workers that
//! hold the rows for every count.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use eciton_colony::Invalid;
use eciton_data::{Dataset, Size};
use eciton_learn::{Algorithm, Check, Outcome, Phase, PreparedRun, Run, ShardHost, Step, advance_runs, contain};

use super::{Driver, Event};
use crate::Coordinator;
use crate::scheduler::{DataId, RunId};

/// A sharded run holds its rows here and on the workers, so only a few are active at once, and a large one alone.
const AT_ONCE: usize = 8;
const CELLS_AT_ONCE: usize = 10_000_000;

/// What a sharded run's thread tells the driver.
pub(crate) enum ShardedEvent {
    Shards(Vec<(String, Vec<u8>)>),
    Ask { question: Vec<u8>, check: Check, reply: mpsc::Sender<Vec<Vec<u8>>> },
    Spent(f64),
    Paused(Vec<u8>, Option<Phase>),
    Ended(Result<Box<Outcome>, Invalid>),
}

struct Round {
    question: Vec<u8>,
    check: Check,
    answers: Vec<Option<Vec<u8>>>,
    reply: mpsc::Sender<Vec<Vec<u8>>>,
}

#[derive(Default)]
struct Active {
    cells: usize,
    shards: Vec<DataId>,
    round: Option<Round>,
}

#[derive(Default)]
pub(super) struct ShardedRuns {
    queue: VecDeque<(RunId, usize)>,
    active: BTreeMap<RunId, Active>,
}

impl ShardedRuns {
    pub fn enqueue(&mut self, run: RunId, size: &Size) {
        self.queue.push_back((run, size.rows * size.attributes));
    }

    pub fn question(&self, run: RunId) -> Option<Vec<u8>> {
        Some(self.active.get(&run)?.round.as_ref()?.question.clone())
    }

    pub fn check(&self, run: RunId, answer: &[u8]) -> Result<(), Invalid> {
        let round = self.active.get(&run).and_then(|active| active.round.as_ref());
        (round.expect("a shard's lease has a question").check)(answer)
    }

    /// The runs whose threads are computing, and not waiting for answers.
    #[cfg(test)]
    pub fn computing(&self) -> Vec<RunId> {
        self.active.iter().filter(|(_, active)| active.round.is_none()).map(|(&run, _)| run).collect()
    }

    #[cfg(test)]
    pub fn queued(&self) -> usize {
        self.queue.len()
    }

    pub fn collect(&mut self, run: RunId, shard: u32, answer: Vec<u8>) {
        let Some(active) = self.active.get_mut(&run) else { return };
        let is_last = |round: &mut Round| {
            round.answers[shard as usize] = Some(answer);
            round.answers.iter().all(Option::is_some)
        };
        if let Some(round) = active.round.take_if(is_last) {
            let _ = round.reply.send(round.answers.into_iter().flatten().collect());
        }
    }

    pub fn why_waiting(&self) -> Option<String> {
        (!self.queue.is_empty())
            .then(|| format!("{} waiting: sharded runs take turns, to bound the memory", self.queue.len()))
    }
}

impl Driver {
    pub(super) fn start_sharded(&mut self) {
        let ShardedRuns { queue, active } = &mut self.sharded;
        while let Some(&(id, cells)) = queue.front() {
            let held: usize = active.values().map(|active| active.cells).sum();
            if !active.is_empty() && (active.len() >= AT_ONCE || held + cells > CELLS_AT_ONCE) {
                return;
            }
            queue.pop_front();
            let Some(entry) = &self.runs[id] else { continue };
            let (run, state, bytes) =
                (entry.run.clone(), entry.state.clone(), self.handle.blobs()[&entry.run.data].clone());
            let remote =
                Arc::new(RemoteShards { run: id, algorithm: run.algorithm.clone(), coordinator: self.handle.clone() });
            active.insert(id, Active { cells, ..Active::default() });
            let slice = self.config.slice;
            std::thread::spawn(move || {
                remote.tell(ShardedEvent::Ended(contain(|| compute(&remote, &run, &bytes, state, slice))))
            });
        }
    }

    pub(super) fn hear_sharded(&mut self, run: RunId, event: ShardedEvent) {
        let Some(active) = self.sharded.active.get_mut(&run) else { return };
        match event {
            ShardedEvent::Shards(shards) => {
                for (hash, bytes) in shards {
                    active.shards.push(self.hashes.insert_full(hash.clone()).0);
                    self.handle.blobs().insert(hash, bytes.into());
                }
            }
            ShardedEvent::Ask { question, check, reply } => {
                active.round = Some(Round { question, check, answers: vec![None; active.shards.len()], reply });
                self.scheduler.ask(run, &active.shards);
            }
            ShardedEvent::Spent(cpu_seconds) => self.charge(run, 1.0, cpu_seconds, cpu_seconds),
            ShardedEvent::Paused(state, phase) => self.pause(run, state, phase, f64::INFINITY),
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
}

impl RemoteShards {
    fn tell(&self, event: ShardedEvent) {
        self.coordinator.send(Event::Sharded(self.run, event));
    }
}

impl ShardHost for RemoteShards {
    fn store(&self, shards: Vec<Vec<u8>>) {
        let named = shards.into_iter().map(|bytes| (self.algorithm.shard_fingerprint(&bytes), bytes));
        self.tell(ShardedEvent::Shards(named.collect()));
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
    dataset: &[u8],
    mut state: Option<Vec<u8>>,
    slice: Duration,
) -> Result<Box<Outcome>, Invalid> {
    let mut clock = ThreadTime::now();
    let dataset = Dataset::from_bytes(dataset).map_err(|error| Invalid(error.cause))?;
    let prepared = PreparedRun::new(run.clone(), dataset.into(), Some(remote.clone()))?;
    loop {
        let (start, mut is_first) = (Instant::now(), true);
        let mut proceed = |_| std::mem::take(&mut is_first) || start.elapsed() < slice;
        let step = advance_runs(&[(&prepared, state.as_deref())], 1, &mut proceed).remove(0).step;
        remote.tell(ShardedEvent::Spent(std::mem::replace(&mut clock, ThreadTime::now()).elapsed().as_secs_f64()));
        match step? {
            Step::Done(outcome) => return Ok(outcome),
            Step::Paused(next) => {
                remote.tell(ShardedEvent::Paused(next.clone(), run.algorithm.phase(&next)?));
                state = Some(next);
            }
        }
    }
}
