//! The scheduler in a seeded world of lost, late and repeated messages, dying workers and restarts.

use eciton_colony::{Seed, Stream};

use super::super::*;

/// Faults stop at this time, after which the study must finish.
const CALM: Time = Time::from_secs(400);

#[derive(Clone, Copy, PartialEq, Debug)]
struct Colony {
    done: u32,
    /// Of every task's answer in order, so that any slip in merging shows.
    digest: u64,
}

#[derive(Clone, Copy)]
struct Plan {
    phases: u32,
    tasks: u32,
    sharded: bool,
}

impl Colony {
    fn answers(self, tasks: Range<u32>) -> Vec<u64> {
        tasks.map(|task| Seed::new(self.digest ^ u64::from(task)).stream().bits()).collect()
    }

    fn merged(self, answers: impl IntoIterator<Item = u64>) -> Self {
        Self {
            done: self.done + 1,
            digest: answers.into_iter().fold(self.digest, |digest, answer| digest.rotate_left(7) ^ answer),
        }
    }

    fn advanced(self, plan: Plan, steps: u32) -> Self {
        (0..steps.min(plan.phases - self.done)).fold(self, |colony, _| colony.merged(colony.answers(0..plan.tasks)))
    }
}

#[derive(Clone)]
enum Reply {
    Colonies(Vec<Colony>),
    Part(Vec<u64>),
}

#[derive(Clone)]
enum Event {
    Deliver(WorkerId, LeaseId, Reply),
    Computed(WorkerId, LeaseId, Reply),
    Answer(WorkerId, LeaseId, Reply),
    Beat(WorkerId),
    Heard(WorkerId, Vec<LeaseId>),
    Join,
    Fault,
}

struct World {
    random: Stream,
    now: Time,
    events: BTreeMap<(Time, u64), Event>,
    config: Config,
    scheduler: Scheduler,
    plans: Vec<Plan>,
    /// What survives a restart.
    checkpoints: Vec<Colony>,
    records: Vec<Vec<Colony>>,
    colonies: Vec<Colony>,
    parts: Vec<BTreeMap<u32, Vec<u64>>>,
    /// The leases that each worker believes it has, and until when it is frozen or cut off.
    workers: BTreeMap<WorkerId, (BTreeSet<LeaseId>, Time)>,
    joined: WorkerId,
    has_failure: bool,
}

fn shards(run: RunId, plan: Plan) -> Vec<DataId> {
    (0..plan.tasks as usize).map(|shard| 100 * (run + 1) + shard).collect()
}

impl World {
    fn new(seed: u64) -> Self {
        let mut random = Seed::new(seed).stream();
        let plan = |_| Plan {
            phases: 1 + random.below(30) as u32,
            tasks: 1 + random.below(6) as u32,
            sharded: random.below(6) == 0,
        };
        let plans: Vec<Plan> = (0..1 + seed % 14).map(plan).collect();
        let config = Config {
            grain: [Grain::Auto, Grain::Stride, Grain::Ants][random.below(3)],
            muster: Duration::from_secs(2),
            ..Config::default()
        };
        let checkpoints: Vec<Colony> = (0..plans.len() as u64).map(|digest| Colony { done: 0, digest }).collect();
        let (records, scheduler, colonies, parts) =
            (vec![Vec::new(); plans.len()], Scheduler::default(), Vec::new(), Vec::new());
        let (events, workers) = Default::default();
        let mut world = Self {
            random,
            now: Time::ZERO,
            events,
            config,
            scheduler,
            plans,
            checkpoints,
            records,
            colonies,
            parts,
            workers,
            joined: 0,
            has_failure: false,
        };
        world.restart();
        world.after(1000, Event::Fault);
        world
    }

    fn after(&mut self, up_to_millis: usize, event: Event) {
        let time = self.now + Duration::from_millis(1 + self.random.below(up_to_millis) as u64);
        self.events.insert((time, self.random.bits()), event);
    }

    /// A message is lost, held up or sent twice, now and then.
    fn send(&mut self, event: Event) {
        match if self.now < CALM { self.random.below(25) } else { 24 } {
            0 => {}
            1 => self.after(40_000, event),
            2 => [10, 20_000].into_iter().for_each(|delay| self.after(delay, event.clone())),
            _ => self.after(10, event),
        }
    }

    /// A new coordinator knows only what is on disk, and its workers are on new connections.
    fn restart(&mut self) {
        (self.scheduler, self.has_failure) = (Scheduler::new(self.config), false);
        (self.colonies, self.parts) = (self.checkpoints.clone(), vec![BTreeMap::new(); self.plans.len()]);
        for run in 0..self.plans.len() {
            self.scheduler.add(RunInfo {
                data: run % 3,
                family: run % 2,
                batch: 4,
                seconds: self.plans[run].phases.into(),
            });
            if self.records[run].is_empty() {
                self.go_on(run, self.colonies[run], false)
            } else {
                self.scheduler.close(run, &[])
            }
        }
        self.workers.clear();
        self.events.retain(|_, event| !matches!(event, Event::Join));
        (0..=self.random.below(4)).for_each(|_| self.after(3000, Event::Join));
    }

    fn go_on(&mut self, run: RunId, colony: Colony, may_score: bool) {
        let plan = self.plans[run];
        self.colonies[run] = colony;
        if self.random.below(3) == 0 {
            self.checkpoints[run] = colony;
        }
        let left = plan.phases - colony.done;
        match left {
            0 if may_score || plan.sharded => {
                self.records[run].push(colony);
                self.scheduler.close(run, &shards(run, plan));
            }
            _ if plan.sharded => self.scheduler.ask(run, &shards(run, plan)),
            _ => {
                let phase = Phase {
                    tasks: plan.tasks,
                    lanes: 2,
                    stage: u8::from(left < 3),
                    seconds: 1.0,
                    remaining: left.into(),
                };
                self.scheduler.resume(run, (left > 0).then_some(phase));
            }
        }
    }

    fn handle(&mut self, event: Event) {
        if let Event::Deliver(worker, ..) | Event::Computed(worker, ..) | Event::Beat(worker) = event {
            match self.workers.get(&worker) {
                None => return,
                Some(&(_, until)) if until > self.now => {
                    return drop(self.events.insert((until, self.random.bits()), event));
                }
                Some(_) => {}
            }
        }
        match event {
            Event::Join => {
                self.joined += 1;
                self.workers.insert(self.joined, Default::default());
                self.scheduler.join(self.joined, 1 + self.random.below(3), self.now);
                self.after(3000, Event::Beat(self.joined));
            }
            Event::Deliver(worker, lease, reply) => {
                self.workers.get_mut(&worker).unwrap().0.insert(lease);
                let pace = if self.random.below(20) == 0 { 30_000 } else { 1000 };
                self.after(pace, Event::Computed(worker, lease, reply));
            }
            Event::Computed(worker, lease, reply) => {
                self.workers.get_mut(&worker).unwrap().0.remove(&lease);
                self.send(Event::Answer(worker, lease, reply));
            }
            Event::Beat(worker) => {
                self.send(Event::Heard(worker, self.workers[&worker].0.iter().copied().collect()));
                self.after(5000, Event::Beat(worker));
            }
            Event::Heard(worker, leases) => self.scheduler.heartbeat(worker, &leases, [], self.now),
            Event::Answer(worker, lease, reply) => self.answer(worker, lease, reply),
            Event::Fault if self.now < CALM => self.fault(),
            Event::Fault => {}
        }
    }

    fn answer(&mut self, worker: WorkerId, lease: LeaseId, reply: Reply) {
        match (self.scheduler.answer(worker, lease, self.now), reply) {
            (None, _) => {}
            (Some(job), Reply::Colonies(colonies)) => {
                job.runs().iter().zip(colonies).for_each(|(&run, colony)| self.go_on(run, colony, true))
            }
            (
                Some(Job::Ants { run, tasks: Range { start, .. } } | Job::Shard { run, shard: start, .. }),
                Reply::Part(part),
            ) => {
                assert!(self.parts[run].insert(start, part).is_none(), "a part was taken twice");
                if self.parts[run].values().flatten().count() == self.plans[run].tasks as usize {
                    let merged =
                        self.colonies[run].merged(std::mem::take(&mut self.parts[run]).into_values().flatten());
                    self.go_on(run, merged, false);
                }
            }
            _ => panic!("an answer was taken for another lease's"),
        }
    }

    fn fault(&mut self) {
        let victim = self.workers.keys().nth(self.random.below(self.workers.len())).copied();
        match (self.random.below(8), victim) {
            (0, _) => self.restart(),
            (kind @ 1..=4, Some(worker)) => {
                self.workers.remove(&worker);
                self.scheduler.leave(worker, kind == 1);
                self.after(9000, Event::Join);
            }
            (_, Some(worker)) => {
                self.workers.get_mut(&worker).unwrap().1 = self.now + Duration::from_secs(self.random.below(40) as u64)
            }
            _ => {}
        }
        self.after(12_000, Event::Fault);
    }

    fn poll(&mut self) {
        for action in self.scheduler.poll(self.now) {
            let Action::Lease { worker, lease, job } = action else {
                self.has_failure |= matches!(action, Action::Fail { .. });
                continue;
            };
            let reply = match job {
                Job::Stride { runs, slice } => {
                    let steps = if slice.is_zero() { 0 } else { 1 + self.random.below(4) as u32 };
                    Reply::Colonies(
                        runs.iter().map(|&run| self.colonies[run].advanced(self.plans[run], steps)).collect(),
                    )
                }
                Job::Ants { run, tasks } => Reply::Part(self.colonies[run].answers(tasks)),
                Job::Shard { run, shard, .. } => Reply::Part(self.colonies[run].answers(shard..shard + 1)),
            };
            self.send(Event::Deliver(worker, lease, reply));
        }
    }

    fn check_invariants(&self) {
        let Scheduler { runs, ready, jobs, waiting, leases, workers, .. } = &self.scheduler;
        assert!(workers.values().all(|worker| worker.leases.len() <= worker.slots));
        assert_eq!(workers.values().map(|worker| worker.leases.len()).sum::<usize>(), leases.len());
        assert!(leases.iter().all(|(number, lease)| jobs[&lease.job].leases.contains(number)));
        assert!(jobs.iter().all(|(id, open)| open.leases.is_empty() == waiting.contains(id)));
        let out: BTreeSet<RunId> = jobs.values().flat_map(|open| open.job.runs()).copied().collect();
        assert_eq!(
            out.len() + ready.len(),
            runs.iter().filter(|run| !run.closed).count(),
            "a run is lost, or in two places"
        );
    }

    fn run(&mut self) {
        while self.records.iter().any(Vec::is_empty) {
            assert!(self.now < 20 * CALM, "the study does not finish");
            let next = self.events.first_key_value().unwrap().0.0;
            self.now = self.scheduler.deadline(self.now).map_or(next, |deadline| deadline.min(next));
            if self.now == next {
                let event = self.events.pop_first().unwrap().1;
                self.handle(event);
            }
            self.poll();
            self.check_invariants();
            // Bad luck can fail a run. The user then gives the same command.
            if self.has_failure && self.scheduler.runs.iter().all(|run| run.closed) {
                self.restart();
            }
        }
    }
}

#[test]
fn every_schedule_records_each_run_once_with_the_quiet_result() {
    let mut lost = 0;
    for seed in 0..2000 {
        let mut world = World::new(seed);
        world.run();
        for (digest, (records, &plan)) in (0..).zip(world.records.iter().zip(&world.plans)) {
            assert_eq!(records, &[Colony { done: 0, digest }.advanced(plan, u32::MAX)], "seed {seed}");
        }
        lost += world.scheduler.lost();
    }
    assert!(lost > 2000, "the faults hardly bit: {lost}");
}
