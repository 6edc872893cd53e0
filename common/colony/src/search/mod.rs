//! The colony loop: iterations of ants, the best-so-far, stopping, restarts, islands and the trace.
//!
//! The loop is a value that can be saved between iterations. A learner builds [`Search::tasks`] ants from their
//! colonies' pheromone, wherever it likes, and hands them to [`Search::merge`], until no task is left.

#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ant::{Ant, Report};
use crate::bounds::Limits;
use crate::policy::{Iteration, Policy};
use crate::problem::Problem;
use crate::random::{Purpose, Seed};
use crate::trace::TracePoint;

/// Why an iteration's reports cannot be merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MergeError {
    #[error("an iteration has the wrong number of ants")]
    AntCount,
    #[error("an ant's quality is not a number")]
    Quality,
    #[error("an ant came without its solution")]
    NoSolution,
}

/// Which iterations count toward [`Schedule::convergence`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Convergence {
    /// Those in a row that have the same best solution.
    Same,
    /// Those since the last improvement whose best is as good and as small as the best-so-far.
    Equal,
    /// All since the last improvement.
    NoImprovement,
}

/// How large a search is, and when it ends.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Schedule {
    /// Ants in an iteration of one colony.
    pub ants: u32,
    /// The most iterations.
    pub iterations: u32,
    /// A colony has converged once `converge_on` has held for this many iterations.
    pub convergence: u32,
    pub converge_on: Convergence,
    /// A new best-so-far counts as an improvement only if it gains more than this. With 0, each one does.
    pub least_improvement: f64,
    /// How often a converged colony starts again from new pheromone, before it stops.
    pub restarts: u32,
    /// Islands that search side by side.
    pub colonies: u32,
    /// Iterations between the meetings at which all islands take the best of their best-so-fars.
    pub exchange_every: u32,
}

impl Schedule {
    /// One colony, which stops for lack of any improvement.
    pub fn new(ants: u32, iterations: u32, convergence: u32) -> Self {
        let converge_on = Convergence::NoImprovement;
        let (least_improvement, restarts) = (0.0, 0);
        Self { ants, iterations, convergence, converge_on, least_improvement, restarts, colonies: 1, exchange_every: 1 }
    }

    /// With a budget of evaluations, it searches until that is spent, and passes it by less than an iteration. A colony that
    /// restarts at all then does so whenever it has converged.
    #[must_use]
    pub fn spending(self, budget: Option<u32>) -> Self {
        let Some(budget) = budget else { return self };
        let iterations = budget.div_ceil(self.ants * self.colonies).max(1);
        match self.restarts {
            0 => Self { iterations, convergence: u32::MAX, ..self },
            _ => Self { iterations, restarts: u32::MAX, ..self },
        }
    }
}

/// What the next of a series of searches may spend, such as that for a list's next rule. No one knows how many will follow,
/// so the first gets a quarter of the budget, the second a fifth of what is left, and so on. It is 0 once all is spent.
pub fn next_share(budget: u32, spent: u64, searches: usize) -> u32 {
    u64::from(budget).saturating_sub(spent).div_ceil(searches as u64 + 4) as u32
}

/// One island.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Colony<P, S> {
    pub number: u32,
    pub pheromone: P,
    pub best: Option<Ant<S>>,
    limits: Limits,
    /// The fingerprint of the last iteration's best.
    leader: u64,
    /// The iterations that count toward convergence.
    streak: u32,
    restarts: u32,
    has_stopped: bool,
}

/// A search by one or more colonies, with pheromone `P` and solutions `S`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Search<P, S> {
    schedule: Schedule,
    colonies: Vec<Colony<P, S>>,
    /// The number of the colony that has the best-so-far of all.
    champion: usize,
    /// A point for each iteration so far.
    trace: Vec<TracePoint>,
    evaluations: u64,
}

impl<P, S: Clone> Search<P, S> {
    pub fn new(problem: &impl Problem<Pheromone = P, Solution = S>, schedule: Schedule) -> Self {
        let colony = |number| {
            let (pheromone, limits) = (problem.pheromone(), Limits::NONE);
            Colony { number, pheromone, best: None, limits, leader: 0, streak: 0, restarts: 0, has_stopped: false }
        };
        Self {
            schedule,
            colonies: (0..schedule.colonies).map(colony).collect(),
            champion: 0,
            trace: Vec::new(),
            evaluations: 0,
        }
    }

    /// The iterations so far.
    pub fn iterations(&self) -> u32 {
        self.trace.len() as u32
    }

    /// The ants so far, of all colonies.
    pub fn evaluations(&self) -> u64 {
        self.evaluations
    }

    pub fn iterations_left(&self) -> u32 {
        self.schedule.iterations.saturating_sub(self.iterations())
    }

    pub fn trace(&self) -> &[TracePoint] {
        &self.trace
    }

    /// The best-so-far of all colonies.
    pub fn best(&self) -> Option<&Ant<S>> {
        self.colonies.get(self.champion)?.best.as_ref()
    }

    /// The colonies that still search.
    pub fn running(&self) -> impl Iterator<Item = &Colony<P, S>> {
        self.colonies.iter().filter(|colony| !colony.has_stopped)
    }

    /// The ants of the next iteration, colony by colony; none once the search has ended.
    pub fn tasks(&self) -> u32 {
        self.running().count() as u32 * self.schedule.ants
    }

    /// Changes the ants of each colony, from the next iteration on.
    pub fn set_ants(&mut self, ants: u32) {
        self.schedule.ants = ants;
    }

    /// A task's colony, and its ant's number there.
    pub fn ant(&self, task: u32) -> Result<(&Colony<P, S>, u32), MergeError> {
        let colony = self.running().nth((task / self.schedule.ants) as usize);
        Ok((colony.ok_or(MergeError::AntCount)?, task % self.schedule.ants))
    }

    /// The seed of an ant of the next iteration, from its colony's seed.
    pub fn seed(&self, colony: Seed, ant: u32) -> Seed {
        colony.child(Purpose::Iteration, self.iterations()).child(Purpose::Ant, ant)
    }

    /// Ends an iteration, with a report or an [`Ant`] for each task. The caller has checked that the solutions are sound.
    pub fn merge<G: Problem<Pheromone = P, Solution = S>>(
        &mut self,
        problem: &G,
        policy: &dyn Policy<G>,
        reports: impl IntoIterator<Item = impl Into<Report<S>>>,
    ) -> Result<(), MergeError> {
        let reports: Vec<Report<S>> = reports.into_iter().map(Into::into).collect();
        if reports.is_empty() || reports.len() != self.tasks() as usize {
            return Err(MergeError::AntCount);
        }
        if !reports.iter().all(|report| report.quality.is_finite()) {
            return Err(MergeError::Quality);
        }
        self.evaluations += reports.len() as u64;
        let mean = reports.iter().map(|report| report.quality).sum::<f64>() / reports.len() as f64;
        let (number, mut reports) = (self.iterations() + 1, reports.into_iter());
        for colony in self.colonies.iter_mut().filter(|colony| !colony.has_stopped) {
            let own = reports.by_ref().take(self.schedule.ants as usize).collect();
            colony.iterate(problem, policy, &self.schedule, number, own)?;
        }
        let bests = self.colonies.iter().filter_map(|colony| colony.best.as_ref());
        self.champion = first_best(problem, bests).unwrap_or(0);
        if self.colonies.len() > 1 && number.is_multiple_of(self.schedule.exchange_every) {
            self.exchange(problem);
        }
        self.trace.push(TracePoint { best: self.best().map_or(0.0, |best| best.quality as f32), mean: mean as f32 });
        Ok(())
    }

    fn exchange(&mut self, problem: &impl Problem<Solution = S>) {
        let Some(champion) = self.best().cloned() else { return };
        for colony in &mut self.colonies {
            if colony.best.as_ref().is_none_or(|best| compare(problem, &champion, best).is_gt()) {
                colony.best = Some(champion.clone());
            }
        }
    }
}

impl<P, S: Clone> Colony<P, S> {
    fn iterate<G: Problem<Pheromone = P, Solution = S>>(
        &mut self,
        problem: &G,
        policy: &dyn Policy<G>,
        schedule: &Schedule,
        number: u32,
        reports: Vec<Report<S>>,
    ) -> Result<(), MergeError> {
        let (mut ants, place) = contenders(problem, policy, reports)?;
        let leader = &ants[place];
        let order = self.best.as_ref().map_or(Ordering::Greater, |best| compare(problem, leader, best));
        let gains = |least: f64| self.best.as_ref().is_none_or(|best| leader.quality > best.quality + least);

        let best = self.best.as_ref().filter(|_| order.is_le()).unwrap_or(leader);
        let mut iteration = Iteration { number, ants: &ants, leader, best, limits: self.limits };
        if gains(0.0) {
            iteration.limits = policy.limits(problem, &iteration);
        }
        policy.update(problem, &mut self.pheromone, &iteration);

        let improves = order.is_gt() && (schedule.least_improvement == 0.0 || gains(schedule.least_improvement));
        let fingerprint = problem.fingerprint(&leader.solution);
        self.streak = match schedule.converge_on {
            Convergence::Same if fingerprint != self.leader => 1,
            Convergence::Equal | Convergence::NoImprovement if improves => 0,
            Convergence::Equal if order.is_lt() => self.streak,
            _ => self.streak + 1,
        };
        (self.limits, self.leader) = (iteration.limits, fingerprint);
        if order.is_gt() {
            self.best = Some(ants.swap_remove(place));
        }

        let has_converged = self.streak >= schedule.convergence;
        let restarts = has_converged && self.restarts < schedule.restarts;
        if restarts {
            (self.pheromone, self.streak, self.restarts) = (problem.pheromone(), 0, self.restarts + 1);
        }
        self.has_stopped = (has_converged && !restarts) || number >= schedule.iterations;
        Ok(())
    }
}

/// The better ant is the greater.
fn compare<G: Problem>(problem: &G, one: &Ant<G::Solution>, other: &Ant<G::Solution>) -> Ordering {
    let by_quality = one.quality.partial_cmp(&other.quality).unwrap_or(Ordering::Equal);
    by_quality.then_with(|| problem.size(&other.solution).cmp(&problem.size(&one.solution)))
}

/// The place of the best ant. A tie goes to the first.
fn first_best<'a, G: Problem<Solution: 'a>>(
    problem: &G,
    ants: impl IntoIterator<Item = &'a Ant<G::Solution>>,
) -> Option<usize> {
    ants.into_iter().enumerate().min_by(|one, other| compare(problem, other.1, one.1)).map(|best| best.0)
}

/// The ants that the policy gets to see, and the place of the best among them.
fn contenders<S, G: Problem<Solution = S>>(
    problem: &G,
    policy: &dyn Policy<G>,
    reports: Vec<Report<S>>,
) -> Result<(Vec<Ant<S>>, usize), MergeError> {
    let (count, top) = (reports.len(), reports.iter().map(|report| report.quality).fold(f64::MIN, f64::max));
    let whole =
        reports.into_iter().filter_map(|Report { quality, solution }| Some(Ant { quality, solution: solution? }));
    let mut ants = Vec::from_iter(whole);
    match first_best(problem, &ants).filter(|&place| ants[place].quality >= top) {
        Some(place) if !policy.needs_all_ants() => Ok((vec![ants.swap_remove(place)], 0)),
        Some(place) if ants.len() == count => Ok((ants, place)),
        _ => Err(MergeError::NoSolution),
    }
}

/// Reports on consecutive ants of one colony. Unless the policy needs all, only the best is sent whole.
pub fn reports<G: Problem>(
    problem: &G,
    policy: &dyn Policy<G>,
    ants: Vec<Ant<G::Solution>>,
) -> Vec<Report<G::Solution>> {
    let best = first_best(problem, &ants);
    let report = |(place, ant): (usize, Ant<G::Solution>)| Report {
        quality: ant.quality,
        solution: (policy.needs_all_ants() || Some(place) == best).then_some(ant.solution),
    };
    ants.into_iter().enumerate().map(report).collect()
}
