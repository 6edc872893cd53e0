use super::*;

impl Scheduler {
    /// `elsewhere` open runs are rightly neither ready nor out.
    pub(crate) fn check_invariants(&self, elsewhere: usize) {
        let Self { runs, ready, jobs, waiting, leases, workers, .. } = self;
        assert!(workers.values().all(|worker| worker.leases.len() <= worker.slots));
        assert_eq!(workers.values().map(|worker| worker.leases.len()).sum::<usize>(), leases.len());
        assert!(leases.iter().all(|(number, lease)| jobs[&lease.job].leases.contains(number)));
        assert!(jobs.iter().all(|(id, open)| open.leases.is_empty() == waiting.contains(id)));
        let out: BTreeSet<RunId> = jobs.values().flat_map(|open| open.job.runs()).copied().collect();
        let all_jobs: usize = jobs.values().map(|open| open.job.runs().len()).sum();
        assert_eq!(runs.iter().map(|run| run.jobs).sum::<usize>(), all_jobs);
        let is_suspect = |run: &Run| !run.closed && run.standing() != Standing::Clear;
        assert!(runs.iter().enumerate().all(|(id, run)| is_suspect(run) == self.suspects.contains(&id)));
        let open = runs.iter().filter(|run| !run.closed).count();
        assert_eq!(out.len() + ready.len() + elsewhere, open, "a run is lost, or in two places");
    }
}

fn at(seconds: u64) -> Time {
    Time::from_secs(seconds)
}

/// A scheduler with a ready run for each (data, seconds), and workers with these numbers of threads.
fn setup(runs: &[(DataId, f64)], threads: &[usize]) -> Scheduler {
    let mut scheduler = Scheduler::new(Config::default());
    for &(data, seconds) in runs {
        let run = scheduler.add(RunInfo { data, algorithm: 0, learner: 0, batch: 1, seconds });
        scheduler.resume(run, None);
    }
    (0..).zip(threads).for_each(|(id, &threads)| scheduler.join(id, threads, at(0)));
    scheduler
}

fn leases(scheduler: &mut Scheduler, now: Time) -> Vec<(WorkerId, LeaseId, Job)> {
    let lease =
        |action| if let Action::Lease { worker, lease, job } = action { Some((worker, lease, job)) } else { None };
    scheduler.poll(now).into_iter().filter_map(lease).collect()
}

fn placed(scheduler: &mut Scheduler, now: Time) -> Vec<(WorkerId, RunId)> {
    leases(scheduler, now).into_iter().map(|(worker, _, job)| (worker, job.runs()[0])).collect()
}

#[test]
fn long_runs_go_first_and_to_who_holds_their_data() {
    assert_eq!(placed(&mut setup(&[(0, 1.0), (1, 9.0), (2, 5.0)], &[2]), at(0)), [(0, 1), (0, 2)]);
    let mut scheduler = setup(&[(0, 6.0), (1, 5.0)], &[1, 1]);
    scheduler.heartbeat(0, &[], [1], at(0));
    scheduler.heartbeat(1, &[], [0], at(0));
    assert_eq!(placed(&mut scheduler, at(0)), [(1, 0), (0, 1)]);
}

#[test]
fn quick_runs_go_first_only_while_workers_warm_up() {
    for (now, expected) in [(0, [(0, 2), (0, 0), (0, 1)]), (1, [(0, 1), (0, 3), (0, 0)])] {
        let mut scheduler = setup(&[(0, 0.1), (1, 9.0), (2, 0.01), (3, 5.0)], &[3]);
        scheduler.config.warm_up = at(1);
        assert_eq!(placed(&mut scheduler, at(now)), expected);
    }
}

#[test]
fn a_lease_lives_on_heartbeats_and_a_late_answer_is_ignored() {
    let mut scheduler = setup(&[(0, 1e3)], &[1]);
    let first = leases(&mut scheduler, at(0))[0].1;
    scheduler.heartbeat(0, &[first], [], at(10));
    assert_eq!((scheduler.poll(at(24)), scheduler.deadline(at(24))), (vec![], Some(at(25))));
    assert_eq!(scheduler.poll(at(25)), [Action::Cancel { worker: 0, lease: first }]);
    assert_eq!(scheduler.why_waiting(at(25)).unwrap(), "1 waiting: every worker has stopped sending heartbeats");
    scheduler.heartbeat(0, &[first], [], at(26));
    let second = leases(&mut scheduler, at(26))[0].1;
    let accepted = [first, second, second].map(|lease| scheduler.answer(0, lease, at(27)).is_some());
    assert_eq!((second > first, accepted), (true, [false, true, false]));
}

#[test]
fn a_long_message_keeps_a_lease_alive() {
    let mut scheduler = setup(&[(0, 1e3)], &[1]);
    let lease = leases(&mut scheduler, at(0))[0].1;
    scheduler.renew_all(0, at(14));
    assert!(scheduler.poll(at(28)).is_empty() && scheduler.answer(0, lease, at(28)).is_some());
}

#[test]
fn a_straggler_is_doubled_and_the_first_answer_wins() {
    let mut scheduler = setup(&[(0, 1.0)], &[1, 1]);
    let slow = leases(&mut scheduler, at(0))[0].1;
    let overdue = scheduler.deadline(at(0)).unwrap();
    let (worker, fast, _) = leases(&mut scheduler, overdue).remove(0);
    assert!(overdue < at(15) && worker == 1 && scheduler.answer(1, fast, overdue).is_some());
    assert_eq!(scheduler.poll(overdue), [Action::Cancel { worker: 0, lease: slow }]);
}

#[test]
fn only_the_runs_that_kill_workers_fail() {
    for (runs, killers) in [(3, 1..2), (30, 1..30)] {
        let mut scheduler = setup(&vec![(0, 1.0); runs], &[]);
        let (mut failed, mut finished) = (BTreeSet::new(), Vec::new());
        for worker in 0..200 {
            scheduler.join(worker, 3, at(0));
            let held = leases(&mut scheduler, at(0));
            let is_killed = held.iter().any(|lease| killers.contains(&lease.2.runs()[0]));
            for (_, lease, job) in held.into_iter().filter(|_| !is_killed) {
                scheduler.answer(worker, lease, at(0));
                scheduler.close(job.runs()[0], &[]);
                finished.push(job.runs()[0]);
            }
            scheduler.leave(worker, !is_killed);
            for action in scheduler.poll(at(0)) {
                let Action::Fail { run } = action else { panic!("{action:?}") };
                failed.insert(run);
            }
        }
        assert_eq!((failed.len() + finished.len(), failed), (runs, killers.collect()));
    }
}

/// Lets a worker fail all that it is given, until it gets no more. Returns its leases, and the runs that failed.
fn fail_all(scheduler: &mut Scheduler, faulty: WorkerId, now: Time) -> (usize, usize) {
    let (mut leases, mut failed) = (0, 0);
    scheduler.heartbeat(faulty, &[], [], now);
    loop {
        let before = leases;
        for action in scheduler.poll(now) {
            match action {
                Action::Lease { worker, lease, .. } if worker == faulty => {
                    scheduler.reject(worker, lease, now);
                    leases += 1;
                }
                Action::Fail { .. } => failed += 1,
                _ => {}
            }
        }
        if leases == before {
            return (leases, failed);
        }
    }
}

#[test]
fn a_faulty_worker_is_set_aside_and_tried_now_and_then() {
    let mut scheduler = setup(&[(0, 1e3); 20], &[1, 1]);
    assert_eq!((fail_all(&mut scheduler, 1, at(0)), scheduler.is_set_aside(1, at(0))), ((3, 0), true));
    let held = Vec::from_iter(scheduler.workers[&0].leases.clone());
    scheduler.heartbeat(0, &held, [], at(14));
    assert_eq!([14, 15, 16].map(|seconds| fail_all(&mut scheduler, 1, at(seconds))), [(0, 0), (1, 0), (0, 0)]);

    scheduler.heartbeat(0, &held, [], at(28));
    let (worker, lease, _) = leases(&mut scheduler, at(30)).remove(0);
    scheduler.answer(worker, lease, at(30));
    assert!(worker == 1 && !scheduler.is_set_aside(1, at(30)));
}

#[test]
fn runs_that_the_only_worker_fails_are_given_up_after_the_grace() {
    let mut scheduler = setup(&[(0, 1.0); 20], &[1]);
    scheduler.config.grace = at(60);
    assert_eq!([0, 59].map(|seconds| fail_all(&mut scheduler, 0, at(seconds))), [(3, 0), (0, 0)]);
    assert_eq!(scheduler.why_waiting(at(59)).unwrap(), "20 waiting: every worker is set aside for failing its leases");
    assert_eq!((scheduler.deadline(at(59)), fail_all(&mut scheduler, 0, at(60)).1), (Some(at(60)), 20));
}

#[test]
fn a_worker_that_failed_what_another_passed_fails_no_run_once_it_is_alone() {
    let mut scheduler = setup(&[(0, 1.0); 20], &[1]);
    scheduler.config.grace = at(60);
    assert_eq!(fail_all(&mut scheduler, 0, at(0)), (3, 0));
    scheduler.join(1, 1, at(0));
    let (_, lease, job) = leases(&mut scheduler, at(0)).remove(0);
    scheduler.answer(1, lease, at(0));
    scheduler.close(job.runs()[0], &[]);
    scheduler.leave(1, true);
    assert!((1..100).all(|minute| fail_all(&mut scheduler, 0, at(60 * minute)) == (1, 0)));
}

#[test]
fn a_worker_that_keeps_crashing_fails_no_run() {
    let mut scheduler = setup(&[(0, 1e3); 5], &[1]);
    assert_eq!(leases(&mut scheduler, at(0)).len(), 1);
    for worker in 1..100 {
        scheduler.join(worker, 1, at(0));
        scheduler.poll(at(0));
        scheduler.leave(worker, false);
    }
    assert!(scheduler.runs.iter().all(|run| !run.closed && run.losses <= 2));
}

#[test]
fn one_outage_is_one_loss_however_many_workers_had_the_run() {
    let mut scheduler = setup(&[], &[1; 8]);
    let run = scheduler.add(RunInfo { data: 0, algorithm: 0, learner: 0, batch: 1, seconds: 9.0 });
    scheduler.resume(run, Some(Phase::new(8).with_seconds(1.0, 9.0)));
    assert_eq!(leases(&mut scheduler, at(0)).len(), 8);
    for worker in 0..8 {
        scheduler.leave(worker, false);
        assert_eq!(scheduler.poll(at(0)), []);
    }
    assert_eq!(scheduler.runs[run].losses, 1);
}

#[test]
fn orderly_stops_never_fail_a_run() {
    let mut scheduler = setup(&[(0, 1.0)], &[]);
    for worker in 0..50 {
        scheduler.join(worker, 1, at(0));
        assert_eq!(placed(&mut scheduler, at(0)), [(worker, 0)]);
        scheduler.leave(worker, true);
    }
}

#[test]
fn ants_spread_over_idle_threads_in_whole_vectors() {
    let mut scheduler = setup(&[], &[2, 2]);
    let run = scheduler.add(RunInfo { data: 0, algorithm: 0, learner: 0, batch: 16, seconds: 9.0 });
    scheduler.resume(run, Some(Phase::new(40).with_lanes(16).with_seconds(0.1, 9.0)));
    let jobs: Vec<Job> = leases(&mut scheduler, at(0)).into_iter().map(|lease| lease.2).collect();
    assert_eq!(jobs, [0..16, 16..32, 32..40].map(|tasks| Job::Ants { run, tasks }));
}

#[test]
fn shards_wait_for_more_workers_and_then_stay_put() {
    let mut scheduler = Scheduler::new(Config { join_window: at(2), ..Config::default() });
    let run = scheduler.add(RunInfo { data: 0, algorithm: 0, learner: 0, batch: 1, seconds: 9.0 });
    scheduler.join(0, 4, at(0));
    scheduler.ask(run, &[1, 2]);
    let mut held = leases(&mut scheduler, at(0));
    scheduler.join(1, 4, at(1));
    held.extend(leases(&mut scheduler, at(1)));
    held.iter().for_each(|&(worker, lease, _)| assert!(scheduler.answer(worker, lease, at(1)).is_some()));
    scheduler.ask(run, &[1, 2]);
    for round in [held, leases(&mut scheduler, at(1))] {
        let homes: Vec<_> = round.into_iter().map(|(worker, _, job)| (worker, job)).collect();
        assert_eq!(homes, [(0, Job::Shard { run, shard: 0, data: 1 }), (1, Job::Shard { run, shard: 1, data: 2 })]);
    }
}

#[test]
fn a_long_phase_is_cut_even_for_one_thread_and_not_begun_within_a_slice() {
    let mut scheduler = setup(&[(0, 30.0)], &[1]);
    let (_, lease, job) = leases(&mut scheduler, at(0)).remove(0);
    assert!(matches!(job, Job::Runs { phase_seconds: Some(2.0), .. }));
    scheduler.answer(0, lease, at(0));
    scheduler.resume(0, Some(Phase::new(300).with_seconds(30.0, 30.0)));
    for first in (0..300).step_by(10) {
        let (_, lease, job) = leases(&mut scheduler, at(0)).remove(0);
        assert_eq!(job, Job::Ants { run: 0, tasks: first..first + 10 });
        scheduler.answer(0, lease, at(0));
    }
}

#[test]
fn runs_share_a_lease_only_while_their_phases_stay_short() {
    let mut scheduler = setup(&[], &[1]);
    for _ in 0..16 {
        let run = scheduler.add(RunInfo { data: 0, algorithm: 0, learner: 0, batch: 16, seconds: 90.0 });
        scheduler.resume(run, Some(Phase::new(10).with_lanes(16).with_seconds(0.6, 90.0)));
    }
    assert_eq!(leases(&mut scheduler, at(0))[0].2.runs().len(), 3);
}

/// A scheduler with ready runs of these algorithms, the longest first, which could all share a lease.
fn of_algorithms(algorithms: &[AlgorithmId], batch: u32) -> Scheduler {
    let mut scheduler = setup(&[], &[1]);
    for (place, &algorithm) in algorithms.iter().enumerate() {
        let run = scheduler.add(RunInfo { data: 0, algorithm, learner: 0, batch, seconds: 1e3 - place as f64 });
        scheduler.resume(run, None);
    }
    scheduler
}

#[test]
fn a_worker_gets_the_runs_that_it_has_not_declined_and_the_rest_wait_unblamed() {
    let mut scheduler = of_algorithms(&[7, 8, 7, 8], 2);
    let (_, lease, job) = leases(&mut scheduler, at(0)).remove(0);
    assert_eq!(job.runs(), [0, 1]);
    scheduler.decline(0, lease, &[0], at(0));
    let (_, lease, job) = leases(&mut scheduler, at(0)).remove(0);
    assert!(job.runs() == [1, 3] && !scheduler.is_all_declined());
    scheduler.answer(0, lease, at(0));
    job.runs().iter().for_each(|&run| scheduler.close(run, &[]));
    assert!(scheduler.poll(at(0)).is_empty() && scheduler.is_all_declined());
    assert_eq!((scheduler.declined_by_all(), scheduler.why_waiting(at(0))), ([(7, 2)].into(), None));
    assert!(scheduler.lost() == 0 && scheduler.runs.iter().all(|run| run.losses == 0));

    scheduler.join(1, 1, at(0));
    assert_eq!(placed(&mut scheduler, at(0)), [(1, 0)]);
    scheduler.check_invariants(0);
}

#[test]
fn a_worker_that_declines_bad_runs_does_not_put_off_their_failure() {
    let mut scheduler = of_algorithms(&[7; 20], 1);
    let (_, lease, _) = leases(&mut scheduler, at(0)).remove(0);
    scheduler.decline(0, lease, &[0], at(0));
    scheduler.join(1, 1, at(0));
    assert!(scheduler.is_last_hope(1, 0, at(0)));
    assert_eq!(fail_all(&mut scheduler, 1, at(0)).1, 20);
}
