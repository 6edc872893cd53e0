//! Computes leases, on threads apart from those that talk to the coordinator.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use eciton_data::Dataset;
use eciton_learn::{Cancel, Invalid, Shard, contain, ensure, lending};
use eciton_proto as proto;
use eciton_proto::answer::Result as Reply;
use eciton_proto::lease::Grain;
use eciton_proto::{Advance, Advances, Answer, Client, Declined, Lease, advance};
use eciton_runs::{Advanced, PreparedRun, Registry, Run, Step, advance_runs};
use tokio::sync::{OnceCell, Semaphore};
use tokio_util::sync::CancellationToken;
use tonic::Status;

use crate::cache::Cache;
use crate::config::Given;
use crate::copies::Copies;
use crate::fetch::fetch;
use crate::loans::Loans;

/// A run asks all its shards in every round trip, so one that was pushed out would be fetched again at once.
const SHARD_HOLD: Duration = Duration::from_secs(10);

enum Held {
    Dataset(Arc<Dataset>),
    Shard(Box<dyn Shard>),
}

type Slot = OnceCell<Result<Held, Invalid>>;

/// Ends a computation once no one waits for it, even in the middle of a task or of an outside program.
struct StopOnDrop(Cancel);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

pub struct Pool {
    registry: Registry,
    threads: Arc<Semaphore>,
    data: Cache<Slot>,
    given: Option<Given>,
    copies: Copies,
    /// Runs that may well come again, one for each thread, as sorting their rows can cost more than a lease.
    prepared: Cache<OnceLock<Result<Arc<PreparedRun>, Invalid>>>,
}

impl Pool {
    pub fn new(registry: Registry, threads: usize, cache_bytes: usize, given: Option<Given>) -> Self {
        let (data, prepared) = (Cache::new(cache_bytes), Cache::new(threads));
        Self { registry, threads: Semaphore::new(threads).into(), data, given, copies: Copies::default(), prepared }
    }

    pub fn cached(&self) -> Vec<String> {
        self.data.keys()
    }

    /// Declines a lease if this program lacks a kind or a setting that it needs, or may not run it.
    pub fn declines(&self, lease: &Lease) -> Option<Declined> {
        let check = |run: &proto::RunState| Run::from_json(&run.run, &self.registry).err();
        let faults = match &lease.grain {
            Some(Grain::Runs(leased)) => leased.runs.iter().map(check).collect(),
            Some(Grain::Ants(ants)) => ants.run.iter().map(check).collect(),
            // A shard's fingerprint names its kind, so one that is in the cache has been checked.
            Some(Grain::Shard(_)) if !self.data.contains(&lease.data) => {
                vec![self.registry.resolve_json(&lease.shard_of).err()]
            }
            _ => Vec::new(),
        };
        let cause = |fault: Option<Invalid>| fault.map_or_else(String::new, |Invalid(cause)| cause);
        faults.iter().any(Option::is_some).then(|| Declined { causes: faults.into_iter().map(cause).collect() })
    }

    /// `None` if the lease was cancelled. An error ends the connection.
    pub async fn compute(
        self: Arc<Self>,
        client: Client,
        lease: Lease,
        cancel: CancellationToken,
    ) -> Result<Option<Answer>, Status> {
        let is_shard = matches!(lease.grain, Some(Grain::Shard(_)));
        let slot = self.data.slot(&lease.data, if is_shard { SHARD_HOLD } else { Duration::ZERO });
        let ready = async {
            let provided = self.provide(&client, &lease).await?;
            slot.get_or_try_init(|| self.fetch(client, &lease)).await?;
            let thread = self.threads.clone().acquire_owned().await;
            thread.map(|thread| (thread, provided)).map_err(|error| Status::internal(error.to_string()))
        };
        let Some((thread, provided)) = cancel.run_until_cancelled(ready).await.transpose()? else { return Ok(None) };
        let stop = StopOnDrop(Cancel::new());
        let watched = stop.0.clone();
        let computed = tokio::task::spawn_blocking(move || {
            let (clock, loans) = (ThreadTime::now(), Arc::new(Loans::new(self.threads.clone(), watched.clone())));
            let reply = contain(|| match provided.map(|()| slot.get().expect("it was just filled"))? {
                Ok(held) => watched.watch(|| lending(loans.clone(), || self.reply(held, lease.grain, &watched))),
                Err(cause) => {
                    self.data.remove(&lease.data);
                    Err(cause.clone())
                }
            });
            drop(thread);
            let result = Some(reply.unwrap_or_else(|Invalid(cause)| Reply::Error(cause)));
            Answer { lease: lease.number, cpu_seconds: (clock.elapsed() + loans.cpu()).as_secs_f64(), result }
        });
        cancel.run_until_cancelled(computed).await.transpose().map_err(|error| Status::internal(error.to_string()))
    }

    /// Makes sure of the files of a lease's programs.
    async fn provide(&self, client: &Client, lease: &Lease) -> Result<Result<(), Invalid>, Status> {
        let runs = match &lease.grain {
            Some(Grain::Runs(leased)) if self.registry.allows_programs() => &leased.runs[..],
            Some(Grain::Ants(ants)) if self.registry.allows_programs() => ants.run.as_slice(),
            _ => &[],
        };
        for run in runs.iter().flat_map(|run| Run::from_json(&run.run, &self.registry)) {
            if let Err(cause) = self.copies.provide(client, &run).await? {
                return Ok(Err(cause));
            }
        }
        Ok(Ok(()))
    }

    async fn fetch(&self, client: Client, lease: &Lease) -> Result<Result<Held, Invalid>, Status> {
        if let Some(given) = self.given.as_ref().filter(|given| given.fingerprint == lease.data) {
            return Ok(Ok(Held::Dataset(given.dataset.clone())));
        }
        let (wanted, is_shard) = (lease.data.clone(), matches!(lease.grain, Some(Grain::Shard(_))));
        let bytes = match fetch(client, &wanted).await? {
            Ok(bytes) => bytes,
            Err(cause) => return Ok(Err(cause)),
        };
        // A shard's counts and orders of rows take about as much room again as its codes.
        self.data.weigh(&wanted, bytes.len() * if is_shard { 3 } else { 1 });
        let shard_of = is_shard.then(|| self.registry.resolve_json(&lease.shard_of));
        let parse = move || {
            let (found, held) = if let Some(algorithm) = shard_of.transpose()? {
                (algorithm.shard_fingerprint(&bytes), Held::Shard(algorithm.open_shard(&bytes)?))
            } else {
                let dataset = Dataset::from_bytes(&bytes).map_err(|error| Invalid(error.cause))?;
                (dataset.fingerprint(), Held::Dataset(dataset.into()))
            };
            ensure(found == wanted, "the data arrived with another hash than it was sent with").map(|()| held)
        };
        tokio::task::spawn_blocking(parse).await.map_err(|error| Status::internal(error.to_string()))
    }

    fn reply(&self, held: &Held, grain: Option<Grain>, cancel: &Cancel) -> Result<Reply, Invalid> {
        match (held, grain) {
            (Held::Dataset(dataset), Some(Grain::Runs(leased))) => {
                Ok(Reply::Advances(self.advance_runs(dataset, &leased, cancel)))
            }
            (Held::Dataset(dataset), Some(Grain::Ants(proto::Ants { run: Some(run), first, end }))) => {
                self.prepare_cached(&run.run, dataset)?.tasks(run.state(), first..end).map(Reply::Part)
            }
            (Held::Shard(shard), Some(Grain::Shard(question))) => shard.answer(&question).map(Reply::Part),
            _ => Err(Invalid("the lease does not fit its data".into())),
        }
    }

    fn prepare(&self, run: &str, dataset: &Arc<Dataset>) -> Result<Arc<PreparedRun>, Invalid> {
        PreparedRun::new(self.copies.place(Run::from_json(run, &self.registry)?), dataset.clone(), None).map(Arc::new)
    }

    fn prepare_cached(&self, run: &str, dataset: &Arc<Dataset>) -> Result<Arc<PreparedRun>, Invalid> {
        let slot = self.prepared.slot(run, Duration::ZERO);
        self.prepared.weigh(run, 1);
        slot.get_or_init(|| self.prepare(run, dataset)).clone()
    }

    fn advance_runs(&self, dataset: &Arc<Dataset>, lease: &proto::Runs, cancel: &Cancel) -> Advances {
        let prepare = |run: &proto::RunState| {
            if lease.runs.len() == 1 { self.prepare_cached(&run.run, dataset) } else { self.prepare(&run.run, dataset) }
        };
        let prepared: Vec<_> = lease.runs.iter().map(prepare).collect();
        let pairs = prepared.iter().zip(&lease.runs);
        let runs = pairs.filter_map(|(prepared, run)| Some((&**prepared.as_ref().ok()?, run.state.as_deref())));
        // The slice starts with the first phase, so that even the shortest makes progress.
        let (slice, mut start) = (Duration::from_micros(lease.slice_micros), None::<Instant>);
        let mut proceed = |divisible_seconds: f64| {
            let spent = start.map_or(Duration::ZERO, |start| start.elapsed());
            start.get_or_insert_with(Instant::now);
            spent < slice && lease.phase_seconds.is_none_or(|most| divisible_seconds <= most) && !cancel.is_cancelled()
        };
        let mut advances = advance_runs(&runs.collect::<Vec<_>>(), 1, &mut proceed).into_iter();
        let advance = |(prepared, run): (&Result<_, Invalid>, &proto::RunState)| {
            let advanced = prepared.as_ref().map(|_| advances.next().expect("each prepared run was advanced"));
            let Advanced { step, effort } = advanced.unwrap_or_else(|cause| Advanced::failed(cause.clone()));
            if !matches!(step, Ok(Step::Paused(_))) {
                self.prepared.remove(&run.run);
            }
            let progress = match step {
                Ok(Step::Paused(state)) => advance::Progress::State(state),
                Ok(Step::Done(outcome)) => advance::Progress::Outcome(outcome.to_bytes()),
                Err(Invalid(cause)) => advance::Progress::Failure(cause),
            };
            Advance { effort, progress: Some(progress) }
        };
        Advances { runs: prepared.iter().zip(&lease.runs).map(advance).collect() }
    }
}
