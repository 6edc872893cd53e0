use super::*;
use crate::policy::{AntSystem, Depositor, Graph, MaxMin, Rank, Update};

/// Solutions are numbers, whose hundreds are their size. The pheromone is a log of the deposits.
struct Log;

impl Problem for Log {
    type Solution = u64;
    type Pheromone = Vec<(u64, f64)>;

    fn pheromone(&self) -> Self::Pheromone {
        Vec::new()
    }

    fn size(&self, solution: &u64) -> [usize; 2] {
        [*solution as usize / 100, 0]
    }

    fn fingerprint(&self, solution: &u64) -> u64 {
        *solution
    }
}

impl Graph for Log {
    fn lay(&self, log: &mut Self::Pheromone, update: &Update<'_, u64>) {
        log.extend(update.deposits.iter().map(|&(&solution, amount)| (solution, amount)));
    }

    fn decisions_and_choices(&self, _: &u64) -> (f64, f64) {
        (10.0, 5.0)
    }
}

type Logged = Search<Vec<(u64, f64)>, u64>;

const PLAIN: AntSystem = AntSystem { depositor: Depositor::IterationBest, evaporation: 0.0 };

fn iterate(search: &mut Logged, policy: &dyn Policy<Log>, ants: &[(f64, u64)]) {
    let colonies = ants.chunks(search.schedule.ants as usize);
    let ants = colonies.map(|own| own.iter().map(|&(quality, solution)| Ant { quality, solution }).collect());
    search.merge(&Log, policy, ants.flat_map(|own| reports(&Log, policy, own))).unwrap();
}

fn bests(search: &Logged) -> Vec<u64> {
    search.colonies.iter().map(|colony| colony.best.as_ref().unwrap().solution).collect()
}

#[test]
fn islands_meet_on_schedule_and_a_converged_one_stops() {
    let schedule =
        Schedule { converge_on: Convergence::Same, colonies: 2, exchange_every: 2, ..Schedule::new(2, 9, 3) };
    let mut search = Search::new(&Log, schedule);
    iterate(&mut search, &PLAIN, &[(0.5, 1), (0.5, 2), (0.1, 3), (0.9, 4)]);
    assert_eq!((bests(&search), search.trace()), (vec![1, 4], &[TracePoint { best: 0.9, mean: 0.5 }][..]));
    iterate(&mut search, &PLAIN, &[(0.5, 1), (0.2, 2), (0.1, 5), (0.0, 4)]);
    assert_eq!(bests(&search), [4, 4]);
    iterate(&mut search, &PLAIN, &[(0.5, 1), (0.2, 2), (0.1, 6), (0.0, 4)]);
    assert_eq!((search.tasks(), search.ant(1).map(|(colony, ant)| (colony.number, ant))), (2, Ok((1, 1))));
    iterate(&mut search, &PLAIN, &[(0.1, 7), (0.0, 4)]);
    assert_eq!([0, 1].map(|colony| search.colonies[colony].pheromone.len()), [3, 4]);
}

#[test]
fn the_policy_says_who_deposits_and_how_much() {
    let check = |policy: &dyn Policy<Log>, expected: &[(u64, f64)]| {
        let mut search = Search::new(&Log, Schedule::new(2, 9, 3));
        iterate(&mut search, policy, &[(0.1, 1), (0.9, 2)]);
        iterate(&mut search, policy, &[(0.5, 3), (0.2, 4)]);
        assert_eq!((&search.colonies[0].pheromone[..], bests(&search)), (expected, vec![2]));
    };
    check(&PLAIN, &[(2, 0.9), (3, 0.5)]);
    check(&AntSystem { depositor: Depositor::BestSoFar, ..PLAIN }, &[(2, 0.9), (2, 0.9)]);
    check(&AntSystem { depositor: Depositor::All, ..PLAIN }, &[(1, 0.1), (2, 0.9), (3, 0.5), (4, 0.2)]);
    check(&Rank { evaporation: 0.0 }, &[(1, 1.0 / 3.0), (2, 2.0 / 3.0), (4, 1.0 / 3.0), (3, 2.0 / 3.0)]);
}

#[test]
fn a_colony_stops_once_its_condition_has_held_for_convergence_iterations() {
    let length = |schedule: Schedule, quality: fn(u32) -> f64| {
        let mut search = Search::new(&Log, schedule);
        while search.tasks() > 0 {
            let ant = (quality(search.iterations()), 7);
            iterate(&mut search, &PLAIN, &[ant]);
        }
        search.iterations()
    };
    let schedule = Schedule::new(1, 20, 3);
    assert_eq!(length(schedule, |_| 0.5), 4);
    assert_eq!(length(Schedule { converge_on: Convergence::Same, ..schedule }, |_| 0.5), 3);
    assert_eq!(length(Schedule { converge_on: Convergence::Equal, ..schedule }, |at| -f64::from(at % 2)), 7);
    assert_eq!(length(Schedule { restarts: 2, ..schedule }, |_| 0.5), 10);
    assert_eq!(length(schedule, f64::from), 20);
    assert_eq!(length(Schedule { least_improvement: 1.0, ..schedule }, f64::from), 4);
}

#[test]
fn a_smaller_solution_wins_a_tie_and_a_restart_keeps_the_best_and_the_limits() {
    let policy = MaxMin { depositor: Depositor::IterationBest, evaporation: 0.25, p_best: 0.05, is_exact: true };
    let mut search = Search::new(&Log, Schedule { restarts: 1, ..Schedule::new(2, 9, 1) });
    iterate(&mut search, &policy, &[(0.5, 300), (0.5, 200)]);
    iterate(&mut search, &policy, &[(0.5, 100), (0.1, 1)]);
    assert_eq!(search.colonies[0].pheromone, [(200, 0.5), (100, 0.5)]);
    iterate(&mut search, &policy, &[(0.2, 2), (0.1, 1)]);
    let colony = &search.colonies[0];
    assert_eq!((bests(&search), colony.pheromone.len(), colony.limits.most), (vec![100], 0, 2.0));
}

/// Looks for the number nearest to 3. Its pheromone is an archive of the best ants, as in ACO_R.
struct Archive;

impl Problem for Archive {
    type Solution = f64;
    type Pheromone = Vec<Ant<f64>>;

    fn pheromone(&self) -> Self::Pheromone {
        Vec::new()
    }
}

impl Policy<Archive> for Archive {
    fn update(&self, _: &Archive, archive: &mut Vec<Ant<f64>>, iteration: &Iteration<'_, f64>) {
        archive.extend_from_slice(iteration.ants);
        archive.sort_by(|one, other| other.quality.total_cmp(&one.quality));
        archive.truncate(3);
    }
}

#[test]
fn pheromone_may_be_an_archive_of_solutions() {
    let mut search = Search::new(&Archive, Schedule::new(5, 100, 20));
    while search.tasks() > 0 {
        let ants = Vec::from_iter((0..search.tasks()).map(|task| {
            let ((colony, ant), seed) = (search.ant(task).unwrap(), Seed::new(1));
            let random = &mut search.seed(seed, ant).stream();
            let solution = colony.pheromone.get(random.below(3)).map_or(0.0, |ant| ant.solution) + random.unit() - 0.5;
            Ant { quality: -(solution - 3.0).abs(), solution }
        }));
        search.merge(&Archive, &Archive, ants).unwrap();
    }
    assert!((search.best().unwrap().solution - 3.0).abs() < 0.05);
}

#[test]
fn reports_that_do_not_fit_are_refused() {
    let merge = |policy: &dyn Policy<Log>, reports: &[(f64, Option<u64>)]| {
        let reports = reports.iter().map(|&(quality, solution)| Report { quality, solution });
        Search::new(&Log, Schedule::new(2, 9, 3)).merge(&Log, policy, reports)
    };
    assert_eq!(merge(&PLAIN, &[(0.5, Some(1))]), Err(MergeError::AntCount));
    assert_eq!(merge(&PLAIN, &[(0.5, Some(1)), (f64::NAN, None)]), Err(MergeError::Quality));
    assert_eq!(merge(&PLAIN, &[(0.5, Some(1)), (0.6, None)]), Err(MergeError::NoSolution));
    assert_eq!(merge(&Rank { evaporation: 0.0 }, &[(0.5, Some(1)), (0.4, None)]), Err(MergeError::NoSolution));
}
