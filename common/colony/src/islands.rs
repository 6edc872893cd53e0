//! Colonies that search side by side and pass on their best-so-far. One colony is the papers' case.

use serde::{Deserialize, Serialize};

use crate::ant::{Ant, Report};
use crate::bounds::Limits;
use crate::policy::Depositor;
use crate::search::{Convergence, MergeError};
use crate::trace::TracePoint;

pub type MaxMin = Limits;

impl Limits {
    pub fn new(deposit: f64, evaporation: f64, p_best: f64, decisions: f64, choices: f64) -> Self {
        crate::policy::max_min::limits_for(deposit, evaporation, p_best, decisions, choices)
    }
}

/// One ant's turn to lay pheromone.
pub struct Deposit<'a, S> {
    pub ant: &'a Ant<S>,
    /// The quality of its colony's best-so-far.
    pub best: f64,
    /// Numbered from 1.
    pub iteration: u32,
    /// How many ants deposit in this iteration.
    turns: usize,
}

impl<S> Deposit<'_, S> {
    /// The share of pheromone that the choices of other ants keep. An iteration's turns share its evaporation.
    pub fn kept(&self, evaporation: f64) -> f64 {
        if self.turns == 1 { 1.0 - evaporation } else { libm::pow(1.0 - evaporation, 1.0 / self.turns as f64) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub ants: u32,
    pub iterations: u32,
    pub convergence: u32,
    pub converge_on: Convergence,
    pub exchange_every: u32,
    pub depositor: Depositor,
}

/// Reports on consecutive ants, each given with a label that tells colonies apart. Unless all deposit, only the best
/// of each colony is sent whole; ties go to the first.
pub fn reports<S, C: PartialEq>(ants: impl IntoIterator<Item = (C, Ant<S>)>, depositor: Depositor) -> Vec<Report<S>> {
    let mut reports: Vec<Report<S>> = Vec::new();
    let mut leader: Option<(C, usize)> = None;
    for (colony, Ant { quality, solution }) in ants {
        if let Some((_, at)) = leader.as_ref().filter(|(led, _)| *led == colony && depositor != Depositor::All) {
            if quality <= reports[*at].quality {
                reports.push(Report { quality, solution: None });
                continue;
            }
            reports[*at].solution = None;
        }
        leader = Some((colony, reports.len()));
        reports.push(Report { quality, solution: Some(solution) });
    }
    reports
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Colony<P, S> {
    pub pheromone: P,
    pub best: Option<Ant<S>>,
    /// The fingerprint of the last iteration's best.
    winner: u64,
    streak: u32,
    resting: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Islands<P, S> {
    colonies: Vec<Colony<P, S>>,
    iteration: u32,
}

impl<P: Clone, S: Clone> Islands<P, S> {
    pub fn new(colonies: u32, pheromone: P) -> Self {
        let colony = Colony { pheromone, best: None, winner: 0, streak: 0, resting: false };
        Self { colonies: vec![colony; colonies as usize], iteration: 0 }
    }

    pub fn iteration(&self) -> u32 {
        self.iteration
    }

    /// The colonies that still search, with their numbers.
    pub fn awake(&self) -> impl Iterator<Item = (u32, &Colony<P, S>)> {
        (0..).zip(&self.colonies).filter(|(_, colony)| !colony.resting)
    }

    /// The ants of the next iteration; none once the search has ended.
    pub fn tasks(&self, schedule: &Schedule) -> u32 {
        self.awake().count() as u32 * schedule.ants
    }

    /// The best-so-far of all colonies.
    pub fn best(&self) -> Option<&Ant<S>> {
        let bests = self.colonies.iter().filter_map(|colony| colony.best.as_ref());
        bests.reduce(|best, ant| if ant.quality > best.quality { ant } else { best })
    }

    /// Ends an iteration. `inspect` checks a solution, and returns a fingerprint of it, by which convergence is judged.
    /// `deposit` gets a colony's pheromone for each ant that lays some.
    pub fn merge<E: From<MergeError>>(
        &mut self,
        schedule: &Schedule,
        reports: Vec<Report<S>>,
        inspect: impl Fn(&S) -> Result<u64, E>,
        mut deposit: impl FnMut(&mut P, Deposit<'_, S>),
    ) -> Result<TracePoint, E> {
        if reports.len() != self.tasks(schedule) as usize {
            return Err(MergeError::AntCount.into());
        }
        if !reports.iter().all(|report| report.quality.is_finite()) {
            return Err(MergeError::Quality.into());
        }
        let mean = reports.iter().map(|report| report.quality).sum::<f64>() / reports.len() as f64;
        self.iteration += 1;
        let mut reports = reports.into_iter();
        for colony in self.colonies.iter_mut().filter(|colony| !colony.resting) {
            let own = Vec::from_iter(reports.by_ref().take(schedule.ants as usize));
            let mut ants = Self::contenders(own, schedule.depositor)?;
            let fingerprints: Vec<u64> = ants.iter().map(|ant| inspect(&ant.solution)).collect::<Result<_, _>>()?;
            let leader = first_best(ants.iter().map(|ant| ant.quality));
            let (ant, winner) = (&ants[leader], fingerprints[leader]);
            let beaten = colony.best.as_ref().is_none_or(|best| ant.quality > best.quality);
            let best = colony.best.as_ref().filter(|_| !beaten).unwrap_or(ant);
            let depositing =
                if schedule.depositor == Depositor::BestSoFar { std::slice::from_ref(best) } else { &ants };
            for ant in depositing {
                let turn = Deposit { ant, best: best.quality, iteration: self.iteration, turns: depositing.len() };
                deposit(&mut colony.pheromone, turn);
            }
            colony.streak = match schedule.converge_on {
                Convergence::Same if winner != colony.winner => 1,
                Convergence::NoImprovement if beaten => 0,
                _ => colony.streak + 1,
            };
            colony.winner = winner;
            colony.resting = colony.streak >= schedule.convergence || self.iteration >= schedule.iterations;
            if beaten {
                colony.best = Some(ants.swap_remove(leader));
            }
        }
        if self.colonies.len() > 1 && self.iteration.is_multiple_of(schedule.exchange_every) {
            self.exchange();
        }
        Ok(TracePoint { best: self.best().map_or(0.0, |best| best.quality as f32), mean: mean as f32 })
    }

    /// Those of a colony's ants that matter: all if all deposit, and otherwise the best.
    fn contenders(mut reports: Vec<Report<S>>, depositor: Depositor) -> Result<Vec<Ant<S>>, MergeError> {
        if depositor != Depositor::All {
            reports = vec![reports.swap_remove(first_best(reports.iter().map(|report| report.quality)))];
        }
        let ants = reports.into_iter().map(|Report { quality, solution }| Some(Ant { quality, solution: solution? }));
        ants.collect::<Option<_>>().ok_or(MergeError::NoSolution)
    }

    fn exchange(&mut self) {
        let Some(champion) = self.best().cloned() else { return };
        for colony in &mut self.colonies {
            if colony.best.as_ref().is_none_or(|best| champion.quality > best.quality) {
                colony.best = Some(champion.clone());
            }
        }
    }
}

fn first_best(qualities: impl Iterator<Item = f64>) -> usize {
    qualities.enumerate().reduce(|best, next| if next.1 > best.1 { next } else { best }).map_or(0, |best| best.0)
}
