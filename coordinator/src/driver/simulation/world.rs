//! One schedule: what happens when, and what must hold meanwhile.

use std::collections::{BTreeMap, HashMap};
use std::sync::mpsc;
use std::time::Duration;

use eciton_colony::{Seed, Stream};
use eciton_proto::{Answer, Goodbye, Heartbeat, Hello, Lease, from_worker, to_worker};
use eciton_runs::Outcome;
use tokio::sync::oneshot;

use super::super::Driver;
use super::study::Study;
use super::workers::{Nature, Worker, declined, spoil};
use crate::Coordinator;
use crate::event::{Event, ShardedEvent};
use crate::request::{Interrupted, RunRequest};
use crate::scheduler::Grain;
use crate::scheduler::Time;
use crate::scheduler::{Config, WorkerId};
use crate::store::{Backlog, Kept, Store, Writer};

/// Faults stop at this time, after which the study must finish.
const CALM: Time = Time::from_secs(200);

/// How often each kind of trouble came about, and how many kinds there are.
pub type Tally = BTreeMap<&'static str, u64>;
pub const TALLIED: usize = 10;

#[derive(Clone)]
enum Happening {
    Join(Nature),
    Deliver(WorkerId, Lease),
    Computed(WorkerId, Answer),
    Beat(WorkerId),
    Arrive(WorkerId, from_worker::Message),
    Commit,
    Fault,
}

/// All that is lost when a coordinator is killed.
struct Process {
    driver: Driver,
    inbox: mpsc::Receiver<Event>,
    backlog: Backlog,
    ending: oneshot::Receiver<Result<(), Interrupted>>,
}

pub struct World<'a> {
    study: &'a Study,
    requests: Vec<&'a (RunRequest, std::sync::Arc<Outcome>)>,
    config: Config,
    /// Without these, the only trouble is faulty workers beside a sound one, and then no run may fail.
    has_accidents: bool,
    random: Stream,
    now: Time,
    agenda: BTreeMap<(Time, u64), Happening>,
    store: Store,
    process: Option<Process>,
    workers: BTreeMap<WorkerId, Worker>,
    tally: Tally,
}

impl<'a> World<'a> {
    pub fn new(seed: u64, study: &'a Study) -> Self {
        let mut random = Seed::new(seed).stream();
        let requests = (0..=random.below(10)).map(|_| &study.requests[random.below(study.requests.len())]).collect();
        let config = Config {
            grain: [Grain::Auto, Grain::Runs, Grain::Ants][random.below(3)],
            // A sharded run then pauses after every phase, whatever the real clock says.
            slice: Duration::ZERO,
            // With the short one, every phase of several tasks is long.
            part: [Duration::from_secs(1), Duration::from_nanos(100)][random.below(2)],
            join_window: Duration::from_secs(2),
            grace: Duration::from_secs(60),
            ..Config::default()
        };
        Self {
            study,
            requests,
            config,
            has_accidents: random.below(4) > 0,
            random,
            now: Time::ZERO,
            agenda: BTreeMap::new(),
            store: Store::in_memory().unwrap(),
            process: None,
            workers: BTreeMap::new(),
            tally: Tally::new(),
        }
    }

    fn count(&mut self, what: &'static str, count: usize) {
        *self.tally.entry(what).or_default() += count as u64;
    }

    fn process(&mut self) -> &mut Process {
        self.process.as_mut().unwrap()
    }

    fn hear(&mut self, event: Event) {
        let now = self.now;
        self.process().driver.hear(event, now);
    }

    fn after(&mut self, up_to_millis: usize, happening: Happening) {
        let time = self.now + Duration::from_millis(1 + self.random.below(up_to_millis) as u64);
        self.agenda.insert((time, self.random.bits()), happening);
    }

    fn is_stormy(&self) -> bool {
        self.has_accidents && self.now < CALM
    }

    /// A message is lost, held up or sent twice, now and then.
    fn send(&mut self, happening: Happening) {
        match if self.is_stormy() { self.random.below(25) } else { 24 } {
            0 => {}
            1 => self.after(40_000, happening),
            2 => [10, 20_000].into_iter().for_each(|delay| self.after(delay, happening.clone())),
            _ => self.after(10, happening),
        }
    }

    /// A new coordinator knows only what is on disk, and its workers are on new connections.
    fn start(&mut self) {
        let lost = self.process.take().map_or(0, |process| process.driver.scheduler.lost());
        self.count("leases lost", lost as usize);
        self.store.limit_growth(false);
        let (finished, checkpoints) =
            (self.store.finished(std::iter::empty()).unwrap(), self.store.checkpoints().unwrap());
        let ((events, inbox), (reply, ending)) = (mpsc::channel(), oneshot::channel());
        let (handle, (writer, backlog)) =
            (Coordinator { events, blobs: Default::default() }, Writer::new(self.store.clone()));
        let driver = Driver::new("study", self.store.clone(), writer, self.config, handle);
        self.process = Some(Process { driver, inbox, backlog, ending });
        self.hear(Event::Execute {
            requests: self.requests.iter().map(|(request, _)| request.clone()).collect(),
            reply,
        });

        for (key, (state, answered)) in self.states() {
            assert!(!finished.contains_key(&key), "a finished run is computed again");
            // A blend whose parts have finished starts from them, with no checkpoint.
            let mut open = self.process().driver.runs.iter().flatten();
            let is_blend = open.any(|entry| entry.key == key && entry.run.algorithm.kind().name() == "blend");
            let saved = checkpoints.get(&key).map(|saved| &saved.state);
            assert!(is_blend || state.as_ref() == saved, "a run ignores its checkpoint");
            self.count("runs resumed from a checkpoint", usize::from(state.is_some()));
            self.count("runs resumed within a phase", usize::from(answered > 0));
        }
        self.workers.clear();
        self.agenda.clear();
        self.handle(Happening::Join(Nature::Sound));
        let lacking = Nature::Lacking(["kind", "ant-miner", "mlp", "\"min_rows\":5"][self.random.below(4)]);
        for nature in [Nature::Sound, Nature::Sound, Nature::Broken, Nature::Flaky, Nature::Crashing, lacking] {
            if self.random.below(3) == 0 {
                self.after(3000, Happening::Join(nature));
            }
        }
        self.after(2000, Happening::Commit);
        self.after(12_000, Happening::Fault);
    }

    /// The states of the open runs by key, each with the number of its phase's tasks that are answered.
    fn states(&mut self) -> HashMap<String, (Option<Vec<u8>>, usize)> {
        self.process()
            .driver
            .runs
            .iter()
            .flatten()
            .map(|entry| (entry.key.clone(), (entry.state.clone(), entry.parts.tasks())))
            .collect()
    }

    fn commit(&mut self) {
        let Process { driver, backlog, .. } = self.process();
        backlog.commit(|error| driver.handle.send(Event::StoreFailed(error)));
    }

    fn handle(&mut self, happening: Happening) {
        if let Happening::Deliver(id, _) | Happening::Computed(id, _) | Happening::Beat(id) = happening {
            let Some(worker) = self.workers.get(&id) else { return };
            if worker.frozen_until > self.now {
                return drop(self.agenda.insert((worker.frozen_until, self.random.bits()), happening));
            }
        }
        match happening {
            Happening::Join(nature) => {
                let ((outbox, inbox), (reply, mut id)) = (tokio::sync::mpsc::unbounded_channel(), oneshot::channel());
                let hello = Hello { threads: 1 + self.random.below(3) as u32, ..Hello::default() };
                self.hear(Event::Join { hello, outbox, reply });
                let id = id.try_recv().unwrap();
                self.workers.insert(id, Worker { nature, inbox, leases: Default::default(), frozen_until: self.now });
                self.after(3000, Happening::Beat(id));
            }
            Happening::Deliver(id, lease) => self.compute(id, &lease),
            Happening::Computed(id, answer) => {
                self.workers.get_mut(&id).unwrap().leases.remove(&answer.lease);
                self.send(Happening::Arrive(id, from_worker::Message::Answer(answer)));
            }
            Happening::Beat(id) => {
                let beat =
                    Heartbeat { leases: self.workers[&id].leases.iter().copied().collect(), ..Default::default() };
                self.send(Happening::Arrive(id, from_worker::Message::Heartbeat(beat)));
                self.after(5000, Happening::Beat(id));
            }
            Happening::Arrive(id, message) => {
                let is_aside =
                    |world: &Self| world.process.as_ref().unwrap().driver.scheduler.is_set_aside(id, world.now);
                let was_aside = is_aside(self);
                self.hear(Event::Worker(id, Some(message)));
                self.count("workers set aside", usize::from(is_aside(self) && !was_aside));
                let is_sound = |worker: &Worker| matches!(worker.nature, Nature::Sound | Nature::Lacking(_));
                assert!(!is_aside(self) || !self.workers.get(&id).is_some_and(is_sound));
            }
            Happening::Commit => {
                self.commit();
                self.after(2000, Happening::Commit);
            }
            Happening::Fault if self.is_stormy() => {
                self.after(12_000, Happening::Fault);
                self.fault();
            }
            Happening::Fault => {}
        }
    }

    fn compute(&mut self, id: WorkerId, lease: &Lease) {
        let worker = self.workers.get_mut(&id).unwrap();
        worker.leases.insert(lease.number);
        if let Nature::Lacking(lacked) = worker.nature
            && let result @ Some(_) = declined(lease, lacked)
        {
            self.count("leases declined", 1);
            return self.after(5, Happening::Computed(id, Answer { lease: lease.number, cpu_seconds: 0.0, result }));
        }
        let is_spoilt = match worker.nature {
            Nature::Sound | Nature::Lacking(_) => false,
            Nature::Broken => true,
            Nature::Flaky => self.random.below(2) == 0,
            Nature::Crashing => return self.end_worker(id, false),
        };
        let (phases, cpu_seconds) = (1 + self.random.below(4) as u32, 2.0 * self.random.unit());
        let result = Some(self.study.answer(lease, phases, &self.process.as_ref().unwrap().driver.handle));
        let mut answer = Answer { lease: lease.number, cpu_seconds, result };
        let pace = if self.random.below(20) == 0 { 30_000 } else { 1000 };
        if is_spoilt {
            spoil(&mut answer, lease, &mut self.random);
            self.count("answers spoilt", 1);
        }
        self.after(if is_spoilt { 5 } else { pace }, Happening::Computed(id, answer));
    }

    /// It is started again soon after.
    fn end_worker(&mut self, id: WorkerId, orderly: bool) {
        let nature = self.workers.remove(&id).unwrap().nature;
        self.hear(Event::Worker(id, orderly.then_some(from_worker::Message::Goodbye(Goodbye::default()))));
        self.after(if nature == Nature::Crashing { 1000 } else { 9000 }, Happening::Join(nature));
    }

    fn fault(&mut self) {
        let victim = self.workers.keys().nth(self.random.below(self.workers.len())).copied();
        match (self.random.below(10), victim) {
            (0, _) => {
                self.count("coordinators killed", 1);
                self.start();
            }
            (1, _) => self.stop(),
            (2, _) => self.store.limit_growth(true),
            (kind @ 3..=6, Some(id)) => self.end_worker(id, kind == 3),
            (_, Some(id)) => {
                let frozen_until = self.now + Duration::from_secs(self.random.below(40) as u64);
                self.workers.get_mut(&id).unwrap().frozen_until = frozen_until;
            }
            _ => {}
        }
    }

    /// An orderly stop loses no progress.
    fn stop(&mut self) {
        let (before, (reply, mut saved)) = (self.states(), oneshot::channel());
        self.hear(Event::Stop(reply));
        self.commit();
        self.start();
        if saved.try_recv().unwrap().is_ok() {
            let after = self.states();
            assert!(before.iter().all(|(key, state)| after[key] == *state), "a stop has lost a state");
            self.count("coordinators stopped", 1);
        }
    }

    /// Lets the driver act, and waits until the thread of each sharded run has had its say. They are heard in the
    /// order of their runs, and at a fixed cost, so that the real clock decides nothing.
    fn advance(&mut self) {
        let now = self.now;
        let Process { driver, inbox, .. } = self.process();
        loop {
            driver.advance(now);
            let unasked = driver.sharded.active.iter().filter(|(_, active)| active.round.is_none());
            let (mut computing, mut events) = (Vec::from_iter(unasked.map(|(&run, _)| run)), Vec::new());
            while let Some(event) = if computing.is_empty() { inbox.try_recv().ok() } else { inbox.recv().ok() } {
                match event {
                    Event::Sharded(run, _) if !computing.contains(&run) => {}
                    Event::Sharded(run, ShardedEvent::Spent(_)) => events.push((run, ShardedEvent::Spent(0.7))),
                    Event::Sharded(run, event) => {
                        computing.retain(|&other| {
                            other != run || !matches!(event, ShardedEvent::Ask { .. } | ShardedEvent::Ended(_))
                        });
                        events.push((run, event));
                    }
                    other => driver.hear(other, now),
                }
            }
            if events.is_empty() {
                break;
            }
            events.sort_by_key(|&(run, _)| run);
            events.into_iter().for_each(|(run, event)| driver.hear(Event::Sharded(run, event), now));
        }
        let waiting = (0..driver.runs.len()).filter(|&run| driver.graph.is_waiting(run)).count();
        driver.scheduler.check_invariants(driver.sharded.queue.len() + waiting);

        let mut leases = Vec::new();
        for (&id, worker) in &mut self.workers {
            while let Ok(message) = worker.inbox.try_recv() {
                if let Some(to_worker::Message::Lease(lease)) = message.unwrap().message {
                    leases.push(Happening::Deliver(id, lease));
                }
            }
        }
        leases.into_iter().for_each(|lease| self.send(lease));
    }

    /// Gives the same command again, as a user would, until it succeeds.
    pub fn run(mut self) -> Tally {
        self.start();
        loop {
            self.advance();
            let (now, process) = (self.now, self.process());
            let (failed, deadline) = (process.driver.status.failed, process.driver.scheduler.deadline(now));
            match process.ending.try_recv() {
                Ok(Ok(())) if failed == 0 => break,
                Ok(ending) => {
                    assert!(self.has_accidents, "a faulty worker has failed a run");
                    self.count(if ending.is_ok() { "studies with a failed run" } else { "disks filled" }, 1);
                    self.start();
                    continue;
                }
                Err(_) => assert!(self.now < 20 * CALM, "the study does not finish"),
            }
            let next = self.agenda.first_key_value().unwrap().0.0;
            self.now = deadline.map_or(next, |deadline| deadline.min(next));
            if self.now == next {
                let happening = self.agenda.pop_first().unwrap().1;
                self.handle(happening);
            }
        }
        self.check_results();
        self.tally
    }

    fn check_results(&self) {
        assert!(self.store.checkpoints().unwrap().is_empty());
        self.store.verify().unwrap();
        for (RunRequest { run, label, .. }, quiet) in &self.requests {
            let (key, mut metrics) = (run.key(), quiet.metrics.clone());
            metrics.sort_by_key(|(metric, _)| metric.to_string());
            assert_eq!(self.store.metrics(&key).unwrap(), metrics, "{label}");
            assert_eq!(self.store.choice(&key).unwrap(), quiet.choice, "{label}");
            assert_eq!(
                self.store.get(Kept::Model, &key).unwrap(),
                quiet.model_json(run).unwrap().map(Into::into),
                "{label}"
            );
            assert_eq!(self.store.get(Kept::Predictions, &key).unwrap(), quiet.predictions, "{label}");
        }
    }
}
